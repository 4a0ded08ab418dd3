#include "plugins/flecs/rest/SystemQuery.h"

#include "ecs/base/Text.h"
#include "ecs/query/TextQuery.h"
#include "plugins/flecs/rest/GameRow.h"

#include <algorithm>

namespace flecs {

using namespace orrery;

namespace {

/// One of a term's "src", "first" and "second". Empty where it has none.
std::string operandOf(const Value& term, std::string_view key)
{
    const Value* operand = term.find(key);
    if (const std::string variable = textAt(operand, "var"); !variable.empty()) {
        const std::string name = variable.substr(variable.rfind('.') + 1); // A wildcard may come with its path.
        return name == "*" || name == "_" ? name : '$' + variable;
    }
    return operand && operand->find("name") ? '"' + textAt(operand, "name") + '"' : textAt(operand, "entity");
}

bool isTrue(const Value& term, std::string_view key)
{
    return term.find(key) && *term.find(key) == Value(true);
}

bool hasNoSource(const Value& term)
{
    const std::string source = operandOf(term, "src");
    return source.empty() || source == "#0";
}

/// "$this|self|up Rel", without what Flecs assumes anyway. Empty for a plain term.
std::string sourceOf(const Value& term)
{
    std::vector<std::string> parts = textsAt(&term, "flags");
    std::string relationship = textAt(term.find("trav"), "entity");
    const bool isAssumed = isTrue(term, "can_inherit")
                               ? parts == std::vector<std::string>{"self", "up"} && relationship == "flecs.core.IsA"
                               : parts == std::vector<std::string>{"self"};
    if (isAssumed)
        parts.clear();
    if (parts.empty() || parts.back() == "self" || relationship == "flecs.core.ChildOf")
        relationship.clear();
    if (const std::string source = operandOf(term, "src"); source != "$this")
        parts.insert(parts.begin(), source);
    return detail::joined(parts, "|") + (relationship.empty() ? "" : " ") + relationship;
}

std::string idAndSourceOf(const Value& term)
{
    const std::string first = operandOf(term, "first");
    const std::string second = operandOf(term, "second");
    if (hasNoSource(term))
        return first + (second.empty() ? "()" : "(#0, " + second + ')');
    const std::string source = sourceOf(term);
    if (second.empty())
        return source.empty() ? first : first + '(' + source + ')';
    return source.empty() ? '(' + first + ", " + second + ')' : first + '(' + source + ", " + second + ')';
}

std::string termText(const Value& term, bool startsChain)
{
    const std::string first = operandOf(term, "first");
    const std::string operation = textAt(&term, "oper");
    const bool isNegated = operation == "not";
    if (first == "flecs.core.ScopeOpen")
        return isNegated ? "!{" : "{";
    if (first == "flecs.core.PredEq")
        return operandOf(term, "src") + (isNegated ? " != " : " == ") + operandOf(term, "second");
    if (first == "flecs.core.PredMatch")
        return operandOf(term, "src") + " ~= " + operandOf(term, "second").insert(1, isNegated ? "!" : "");
    // Flecs keeps !(ChildOf, *) in this form.
    if (first == "flecs.core.ChildOf" && operandOf(term, "second") == "#0" && operation == "and" && startsChain)
        return "!flecs.core.ChildOf(" + operandOf(term, "src") + ", _)";

    static const std::map<std::string, std::string> signs = {
        {"not", "!"}, {"optional", "?"}, {"andfrom", "and|"}, {"orfrom", "or|"}, {"notfrom", "not|"}};
    const std::string access = textAt(&term, "inout");
    const bool showsAccess = startsChain && (access == "in" || access == "out" || access == "inout");
    return (showsAccess ? '[' + access + "] " : "") + (signs.contains(operation) ? signs.at(operation) : "") +
           idAndSourceOf(term);
}

bool compiles(const WorldView& world, const std::string& text)
{
    try {
        compileQuery(world, text);
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// A type that no entity has ever held is not in the schema.
std::vector<TypeId> typesNamed(const Schema& schema, const std::vector<std::string>& names)
{
    std::vector<TypeId> types;
    for (const std::string& name : names) {
        for (const Role role : {Role::Component, Role::Resource}) {
            if (const std::optional<TypeId> type = schema.find(name, role); type && !std::ranges::count(types, *type))
                types.push_back(*type);
        }
    }
    return types;
}

} // namespace

SystemQuery::SystemQuery(const Value& info)
{
    const Value* terms = info.find("terms");
    if (!terms || !terms->as<Value::List>())
        return;
    int openScopes = 0;
    bool continuesChain = false;
    for (const Value& term : *terms->as<Value::List>()) {
        const std::string first = operandOf(term, "first");
        if (first == "flecs.core.ScopeClose" && openScopes != 0) {
            m_terms.back() += '}';
            --openScopes;
        } else if (continuesChain) {
            m_terms.back() += " || " + termText(term, false);
        } else if (openScopes != 0) {
            m_terms.back() += (m_terms.back().ends_with('{') ? "" : ", ") + termText(term, true);
        } else {
            m_terms.push_back(termText(term, true));
        }
        openScopes += first == "flecs.core.ScopeOpen" ? 1 : 0;
        continuesChain = textAt(&term, "oper") == "or";
        noteAccess(term);
    }
}

/// As Flecs's pipeline reads it: unless it says, a term writes the entity's own value, and reads anyone else's.
void SystemQuery::noteAccess(const Value& term)
{
    std::string access = textAt(&term, "inout");
    const bool isNegated = textAt(&term, "oper") == "not";
    if (access == "default" && isTrue(term, "has_value") && !isNegated) {
        const bool isOwn =
            operandOf(term, "src") == "$this" && std::ranges::count(textsAt(&term, "flags"), "self") != 0;
        access = isOwn ? "inout" : "in";
    }
    const std::string first = operandOf(term, "first");
    const std::string type = operandOf(term, "second").empty() ? first : relationshipTypeName(first);
    if (access == "inout" || access == "out")
        m_writes.push_back(type);
    else if (access == "in" && !isNegated)
        m_reads.push_back(type);
}

void SystemQuery::describe(SystemInfo& system, const WorldView& world) const
{
    system.access = {typesNamed(world.schema(), m_reads), typesNamed(world.schema(), m_writes), {}};
    std::erase_if(system.access.reads, [&](TypeId type) { return std::ranges::count(system.access.writes, type); });
    if (m_terms.empty())
        return;
    PublishedQuery query{detail::joined(m_terms, ", ")};
    if (!compiles(world, query.text)) {
        query.text.clear();
        for (const std::string& term : m_terms) {
            if (std::string longer = query.text + (query.text.empty() ? "" : ", ") + term; compiles(world, longer))
                query.text = std::move(longer);
            else
                query.needsCode.push_back(term);
        }
    }
    system.queries = {std::move(query)};
}

} // namespace flecs
