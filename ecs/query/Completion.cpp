#include "ecs/base/Text.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/BuiltIns.h"

#include <set>

namespace orrery {
namespace {

/// The offset of the first such keyword outside quotes.
std::optional<std::size_t> findKeyword(std::string_view text, std::string_view keyword)
{
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (quote != 0)
            quote = text[i] == quote ? '\0' : quote;
        else if (text[i] == '`' || text[i] == '"')
            quote = text[i];
        else if (detail::equalIgnoringCase(text.substr(i, keyword.size()), keyword) &&
                 i + keyword.size() < text.size() && !detail::isWordCharacter(text[i + keyword.size()]) &&
                 (i == 0 || (!detail::isWordCharacter(text[i - 1]) && text[i - 1] != '.')))
            return i;
    }
    return std::nullopt;
}

/// What stands between the bracket after a component and the cursor, if the cursor is in there.
std::optional<std::string_view> openSource(std::string_view before)
{
    const std::size_t open = before.find_last_of("(),");
    if (open == std::string_view::npos || open == 0 || before[open] != '(')
        return std::nullopt;
    std::size_t start = open;
    while (start > 0 && detail::isWordCharacter(before[start - 1]))
        --start;
    const auto isThatWord = [word = before.substr(start, open - start)](TermSyntax::Op modifier) {
        return detail::equalIgnoringCase(word, toText(modifier));
    };
    if (start == open ? before[open - 1] != '`' : std::ranges::any_of(termModifiers, isThatWord))
        return std::nullopt;
    return before.substr(open + 1);
}

std::vector<std::string> sourceWords(const Schema& schema, std::string_view source)
{
    if (!source.ends_with("up") && !source.ends_with("cascade"))
        return {"self", "up", "cascade"};
    std::vector<std::string> words{"ChildOf"};
    for (const TypeId type : schema.withRole(Role::Component)) {
        if (const std::string name = schema.displayName(type); !relationshipIn(name).empty())
            words.push_back(quotedName(relationshipIn(name)));
    }
    return words;
}

std::vector<std::string> termWords(const Schema& schema, std::string_view before)
{
    if (const std::optional<std::string_view> source = openSource(before))
        return sourceWords(schema, *source);
    if (before.ends_with('$'))
        return {"this"};
    if (!before.empty() && std::string_view(",(<!?|&]{").find(before.back()) == std::string_view::npos)
        return {"where ", "select "};
    std::vector<std::string> words;
    for (const TypeId type : schema.withRole(Role::Component))
        words.push_back(toText(TermSyntax::component(schema.displayName(type))));
    for (const TypeId type : {intrinsic::name, intrinsic::parent})
        words.push_back(schema.displayName(type));
    for (const TermSyntax::Op modifier : termModifiers)
        words.push_back(std::string(toText(modifier)) + '(');
    if (before.empty())
        words.emplace_back("select ");
    return words;
}

void addTypesOf(const Schema& schema, const TermSyntax& term, std::vector<TypeId>& types)
{
    if (term.op == TermSyntax::Op::Component)
        types.push_back(resolveComponent(schema, term.name));
    for (const TermSyntax& operand :
         term.op == TermSyntax::Op::Not ? std::span<const TermSyntax>() : std::span(term.operands))
        addTypesOf(schema, operand, types);
}

/// With `wholes`, the parts that have parts come too, as vectors and `changed` need them.
void addFields(const Schema& schema, std::span<const TypeId> types, const std::string& prefix, bool wholes,
               std::vector<std::string>& words)
{
    for (FieldRef& field : leafFields(schema, types)) {
        const Type& type = *typeAt(*schema[field.type].type, field.path);
        for (std::size_t count = 0; wholes && count < std::max<std::size_t>(field.path.size(), 1); ++count)
            words.push_back(
                prefix +
                FieldRef{field.type, {field.path.begin(), field.path.begin() + static_cast<std::ptrdiff_t>(count)}}
                    .text(schema));
        if (type.size != 0)
            words.push_back(prefix + field.text(schema));
        for (const Constant& constant : prefix.empty() ? std::span(type.constants) : std::span<const Constant>())
            words.push_back(quotedName(constant.name));
    }
}

/// What is typed up to an entity whose components could follow: `hero.` after an `@`, or `Target.entity.`.
std::string referenceIn(const Schema& schema, std::string_view typed, bool namesEntity)
{
    std::size_t end = namesEntity ? typed.find('.') + 1 : 0;
    for (std::size_t dot = typed.find('.', end); dot != std::string_view::npos; dot = typed.find('.', dot + 1)) {
        try {
            const FieldRef field = resolveField(schema, typed.substr(end, dot - end));
            end = typeAt(*schema[field.type].type, field.path)->kind == Kind::Entity ? dot + 1 : end;
        } catch (const QueryError&) {
            continue; // A type's name may have dots.
        }
    }
    return std::string(typed.substr(0, end));
}

/// `before` ends with the keyword's part of the query, and `terms` is what precedes all keywords.
std::vector<std::string> expressionWords(const Schema& schema, std::string_view terms, std::string_view before,
                                         std::string_view typed)
{
    const bool selects = findKeyword(before, "select").has_value();
    const bool namesEntity = before.ends_with('@') || before.ends_with("@#");
    const bool isInCall = std::ranges::count(before, '(') > std::ranges::count(before, ')');
    const std::span components = schema.withRole(Role::Component);
    std::vector<std::string> words;
    if (before.ends_with('$') || (selects && detail::trimmed(before).ends_with(" as")))
        return words; // The name is the user's own.
    if (const std::string reference = referenceIn(schema, typed, namesEntity); namesEntity || !reference.empty()) {
        addFields(schema, reference.empty() ? components.first(0) : components, reference, isInCall, words);
        return words;
    }
    std::vector<TypeId> types;
    try {
        for (const TermSyntax& term : parseQuery(terms).terms)
            addTypesOf(schema, term, types);
    } catch (const QueryError&) {
        types.assign(components.begin(), components.end());
    }
    if (selects)
        types.insert(types.end(), components.begin(), components.end());
    std::ranges::copy(schema.withRole(Role::Resource), std::back_inserter(types));
    addFields(schema, types, "", isInCall, words);
    words.insert(words.end(), {"and ", "or ", "not "});
    for (const QueryFunction& function : queryFunctions()) {
        if (selects || function.op < ExpressionSyntax::Op::Count)
            words.push_back(std::string(function.name) + (function.op == ExpressionSyntax::Op::Count ? "()" : "("));
    }
    if (selects)
        words.insert(words.end(), {"as ", "by "});
    else
        words.emplace_back("select ");
    return words;
}

} // namespace

Completions completeQuery(const Schema& schema, std::string_view textBeforeCursor)
{
    Completions completions{textBeforeCursor.size(), {}};
    while (completions.start > 0 && (detail::isWordCharacter(textBeforeCursor[completions.start - 1]) ||
                                     textBeforeCursor[completions.start - 1] == '.'))
        --completions.start;
    const std::string_view typed = textBeforeCursor.substr(completions.start);
    const std::string_view before = textBeforeCursor.substr(0, completions.start);
    const std::size_t keyword = std::min(findKeyword(before, "where").value_or(before.size()),
                                         findKeyword(before, "select").value_or(before.size()));
    std::set<std::string> offered;
    for (std::string& word : keyword != before.size()
                                 ? expressionWords(schema, before.substr(0, keyword), before, typed)
                                 : termWords(schema, detail::trimmed(before))) {
        const std::string_view bare =
            std::string_view(word).substr(word.starts_with('`') || word.starts_with('(') ? 1 : 0);
        if (detail::equalIgnoringCase(bare.substr(0, typed.size()), typed) && offered.insert(word).second)
            completions.candidates.push_back(std::move(word));
    }
    return completions;
}

} // namespace orrery
