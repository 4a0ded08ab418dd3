#include "plugins/lua/Plan.h"

#include "ecs/reflect/Convert.h"
#include "ecs/world/BuiltIns.h"
#include "plugins/lua/QueuedTypes.h"
#include "plugins/lua/Tokens.h"

#include <QRegularExpression>

#include <set>

namespace orrery::lua {
namespace {

constexpr std::array declarableRoles{Role::Component, Role::Resource, Role::Event};

void note(std::vector<TypeId>& types, TypeId type)
{
    if (std::ranges::count(types, type) == 0)
        types.push_back(type);
}

void noteReads(const TextQuery& query, std::vector<TypeId>& reads)
{
    for (const std::vector<TypeId>* types : {&query.fetched, &query.consulted}) {
        for (const TypeId type : *types)
            note(reads, type);
    }
}

/// Reading a type that it only names costs a script nothing but the chance to run beside that type's writers.
void noteNamedTypes(const WorldView& world, const std::set<Token, bool (*)(const Token&, const Token&)>& tokens,
                    std::vector<TypeId>& reads)
{
    for (const Token& token : tokens) {
        for (const Role role : declarableRoles) {
            for (const TypeId type : world.schema().candidates(token.text, role))
                note(reads, type);
        }

        try {
            if (token.kind == Token::Kind::Text)
                noteReads(compileQuery(world, token.text, QueryUse::System), reads);
        } catch (const QueryError&) {
            continue; // Most strings are not queries.
        }
    }
}

std::optional<Fetch> fetchElsewhere(const TextQuery& query, TypeId type)
{
    const Fetch* own = fetchOf(query.fetches, type, "self");
    const Fetch* fetch = own ? own : fetchOf(query.fetches, type);
    return fetch && fetch->search ? std::optional(*fetch) : std::nullopt;
}

/// It searches the raw text, comments too, so that nothing which Lua reads differently can hide a loop.
bool isLongOrRepeats(std::string_view code)
{
    static const QRegularExpression repetition(R"((for|while|repeat|goto|function)\b)");
    constexpr std::size_t longestShortCode = 10'000;
    return code.size() > longestShortCode || repetition.match(QString::fromLatin1(QByteArrayView(code))).hasMatch();
}

} // namespace

Plan::Plan(const WorldView& world, const ScriptDefinition& script, const std::string& handler, bool isTraced)
{
    const Schema& schema = world.schema();
    const std::string& code = handler.empty() ? script.body : script.handlers.at(handler);
    if (script.query && handler.empty())
        query = underPath("query", [&] { return compileQuery(world, *script.query, QueryUse::System); });
    for (const std::string& name : script.writes)
        note(writes, underPath("writes", [&] { return resolveDeclared(schema, name); }));
    if (std::ranges::count(writes, intrinsic::parent) != 0)
        throw Error(
            "writes: a parent is changed with world:add(entity, \"Parent\", other), which needs no declaration");
    for (const std::string& name : script.reads)
        note(reads, underPath("reads", [&] { return resolveDeclared(schema, name); }));

    const std::vector<Token> all = withoutQueuedTypes(tokensOf(code));
    const std::set<Token, bool (*)(const Token&, const Token&)> tokens(
        all.begin(), all.end(), [](const Token& left, const Token& right) {
            return std::pair(left.kind, left.text) < std::pair(right.kind, right.text);
        });
    mayRunLong = isLongOrRepeats(code);
    const auto addVariable = [&](TypeId type) {
        std::string name = schema.displayName(type);
        if (isIdentifier(name) && tokens.contains({Token::Kind::Word, name}) &&
            std::ranges::count(variables, name, &Variable::name) == 0)
            variables.push_back(
                {std::move(name), type,
                 query && schema[type].role != Role::Resource ? fetchElsewhere(*query, type) : std::nullopt});
    };
    if (query) {
        noteReads(*query, reads);
        std::ranges::for_each(query->fetched, addVariable);
    }
    std::ranges::for_each(schema.withRole(Role::Resource), addVariable);
    noteNamedTypes(world, tokens, reads);
    if (const std::optional<TypeId> time = schema.find("Time", Role::Resource))
        note(reads, *time);
    for (const TypeId prefabs : schema.withMeaning(Meaning::Prefab))
        note(reads, prefabs);     // world:get follows them.
    note(reads, intrinsic::name); // A failure names its entity.

    source = "local _ENV <const>, entity <const>, dt <const>";
    for (const Variable& variable : variables)
        source += ", " + variable.name + " <const>";
    source += " = ...;\n";
    if (!isTraced) {
        source += code;
        return;
    }
    flow = std::make_shared<const Flow>(code);
    source = "local " + flow->marker + " <const> = step; " + source + flow->marked;
    if (query)
        conditionFields = fieldsInConditions(schema, script.query.value_or(""), *query);
}

TypeId resolveDeclared(const Schema& schema, std::string_view name)
{
    for (const Role role : declarableRoles) {
        if (!schema.candidates(name, role).empty())
            return schema.require(name, role);
    }
    for (const Role role : declarableRoles) {
        if (const std::string prefix = roleName(role) + ' '; name.starts_with(prefix))
            return schema.require(name.substr(prefix.size()), role);
    }
    const TypeId type = resolveComponent(schema, name);
    if (type != intrinsic::name && type != intrinsic::parent)
        throw Error(std::string(name) + " is not a component, a resource or an event");
    return type;
}

std::string declaredName(const Schema& schema, TypeId type)
{
    const std::string name = schema.displayName(type);
    return resolveDeclared(schema, name) == type ? name : roleName(schema[type].role) + ' ' + name;
}

} // namespace orrery::lua
