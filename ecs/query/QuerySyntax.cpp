#include "ecs/query/QuerySyntax.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/world/Schema.h"

#include <algorithm>

namespace orrery {
namespace {

bool isPlainWord(std::string_view word)
{
    return !word.empty() && std::ranges::all_of(word, detail::isWordCharacter) &&
           word.find("\u00A0") == std::string_view::npos;
}

bool isKeyword(std::string_view word)
{
    constexpr std::array keywords = {"where", "maybe", "not",   "and",  "or",  "xor", "finite",
                                     "_",     "true",  "false", "null", "nan", "inf", "infinity"};
    return std::ranges::any_of(keywords,
                               [word](const char* keyword) { return detail::equalIgnoringCase(word, keyword); });
}

/// Words joined by "." or "::", the first being no keyword and no number.
bool isPlainName(std::string_view name)
{
    for (bool first = true;; first = false) {
        const std::string_view word = name.substr(0, name.find_first_of(".:"));
        if (!isPlainWord(word) || (first && (isKeyword(word) || (word.front() >= '0' && word.front() <= '9'))))
            return false;
        name.remove_prefix(word.size());
        if (name.empty())
            return true;
        if (name.starts_with(':') && !name.starts_with("::"))
            return false;
        name.remove_prefix(name.starts_with('.') ? 1 : 2);
    }
}

std::string inBackticks(std::string_view name)
{
    std::string text = "`";
    for (const char byte : name)
        text.append(byte == '`' ? 2 : 1, byte);
    return text + '`';
}

template <class Node, class Print>
std::string joinedText(const std::vector<Node>& nodes, std::string_view separator, const Print& print)
{
    std::vector<std::string> parts(nodes.size());
    std::ranges::transform(nodes, parts.begin(), print);
    return detail::joined(parts, separator);
}

std::string termsText(const std::vector<TermSyntax>& terms)
{
    return joinedText(terms, ", ", [](const TermSyntax& term) { return toText(term); });
}

std::string leafText(const TermSyntax& term)
{
    const std::string source = toText(term.source);
    if (!term.namesType())
        return source + ' ' + std::string(toText(term.op)) + ' ' + toText(term.target);
    const std::string name = (term.name.empty() ? "*" : quotedName(term.name)) + (term.isExact ? "|self" : "");
    const std::string prefix = term.prefix.empty() ? "" : term.prefix + '|';
    if (term.op == TermSyntax::Op::Component)
        return prefix + name + (source.empty() ? "" : '(' + source + ')');
    return (source.empty() ? '(' + name : name + '(' + source) + ", " + toText(term.target) + ')';
}

std::string columnsText(const std::vector<ColumnSyntax>& columns)
{
    return joinedText(columns, ", ", [](const ColumnSyntax& column) { return toText(column); });
}

std::string stepsText(std::span<const std::string> path)
{
    std::string text;
    for (const std::string& step : path)
        text += '.' + (isPlainWord(step) ? step : inBackticks(step));
    return text;
}

} // namespace

bool detail::isWordCharacter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           byte == '_' || static_cast<unsigned char>(byte) >= 0x80U;
}

std::string QueryError::pointInto(std::string_view text) const
{
    const std::size_t offset = std::min(m_offset, text.size());
    const std::size_t start = text.substr(0, offset).rfind('\n') + 1;
    std::string line(text.substr(start, text.find('\n', offset) - start));
    std::ranges::replace(line, '\t', ' ');
    return line + '\n' + std::string(detail::characterCount(text.substr(start, offset - start)), ' ') + "^ " + what();
}

TermSyntax TermSyntax::component(std::string_view typeName)
{
    const std::string_view relationship = relationshipIn(typeName);
    if (relationship.empty())
        return {Op::Component, std::string(typeName)};
    return {Op::Relationship, std::string(relationship)};
}

std::string toText(const QuerySyntax& query)
{
    std::string text = termsText(query.terms);
    const auto add = [&text](std::string_view keyword, const std::string& part) {
        if (!part.empty())
            text.append(text.empty() ? "" : " ").append(keyword).append(" ").append(part);
    };
    add("where",
        toText(query.conditions.size() == 1 ? query.conditions.front()
                                            : ExpressionSyntax::of(ExpressionSyntax::Op::And, query.conditions)));
    add("select", columnsText(query.columns));
    add("by", columnsText(query.groups));
    return text;
}

std::string toText(const ColumnSyntax& column)
{
    if (column.name.empty())
        return toText(column.value);
    return toText(column.value) + " as " + (isPlainWord(column.name) ? column.name : inBackticks(column.name));
}

std::string toText(const TermSyntax& term)
{
    const std::string access = term.access.empty() ? "" : '[' + term.access + "] ";
    if (term.isModifier())
        return access + std::string(toText(term.op)) + '(' + termsText(term.operands) + ')';
    return access + leafText(term);
}

std::string toText(const EntitySyntax& entity)
{
    const std::string exact = entity.isExact ? "|self" : "";
    const std::string& name = entity.name;
    switch (entity.kind) {
    case EntitySyntax::Kind::Any:
        return '*' + exact;
    case EntitySyntax::Kind::AnyOne:
        return '_' + exact;
    case EntitySyntax::Kind::Variable:
        return '$' + name + exact;
    case EntitySyntax::Kind::None:
        return "#0";
    case EntitySyntax::Kind::Text:
        return toJson(name);
    case EntitySyntax::Kind::Named:
        break;
    }
    if (name.starts_with('#') && name != "#0" && isPlainWord(name.substr(1)))
        return name + exact;
    const bool isReachWord = name == "self" || name == "up" || name == "cascade" || name == "desc";
    return (isReachWord ? inBackticks(name) : quotedName(name)) + exact;
}

std::string toText(const SourceSyntax& source)
{
    std::vector<std::string> parts;
    if (source.entity)
        parts.push_back(toText(*source.entity));
    if (source.self)
        parts.emplace_back("self");
    if (source.up)
        parts.emplace_back(source.cascade ? "cascade" : "up");
    if (source.desc)
        parts.emplace_back("desc");
    return detail::joined(parts, "|") + (source.along.empty() ? "" : ' ' + quotedName(source.along));
}

std::string toText(const OperandSyntax& operand)
{
    if (operand.namesEntity && !operand.source.empty())
        return operand.source + stepsText(std::span(operand.words).subspan(1));
    if (operand.namesEntity && !operand.words.empty()) {
        const std::string& name = operand.words.front();
        return '@' +
               (isPlainWord(std::string_view(name).substr(name.starts_with('#') ? 1 : 0)) ? name : inBackticks(name)) +
               stepsText(std::span(operand.words).subspan(1));
    }
    if (!operand.words.empty())
        return fieldText(operand.words.front(), {operand.words.begin() + 1, operand.words.end()}, operand.source);
    return operand.constant.isNumber() ? numberText(operand.constant) : toJson(operand.constant);
}

std::string_view toText(TermSyntax::Op modifier)
{
    constexpr std::array<std::string_view, 10> names = {"", "", "==", "!=", "~=", "Maybe", "Not", "And", "Or", "Xor"};
    return names[static_cast<std::size_t>(modifier)];
}

std::string_view toText(Comparison comparison)
{
    constexpr std::array<std::string_view, 6> symbols = {"==", "!=", "<", "<=", ">", ">="};
    return symbols[static_cast<std::size_t>(comparison)];
}

std::string quotedName(std::string_view name)
{
    return isPlainName(name) ? std::string(name) : inBackticks(name);
}

std::string fieldText(std::string_view typeName, const FieldPath& path, std::string_view source)
{
    return quotedName(typeName) + (source.empty() ? "" : '(' + std::string(source) + ')') + stepsText(path);
}

} // namespace orrery
