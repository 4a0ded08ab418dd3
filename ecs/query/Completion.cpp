#include "ecs/base/Text.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/BuiltIns.h"

namespace orrery {
namespace {

/// The offset of the first "where" outside quotes.
std::optional<std::size_t> findWhere(std::string_view text)
{
    constexpr std::string_view keyword = "where";
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (quote != 0)
            quote = text[i] == quote ? '\0' : quote;
        else if (text[i] == '`' || text[i] == '"')
            quote = text[i];
        else if (detail::equalIgnoringCase(text.substr(i, keyword.size()), keyword) &&
                 i + keyword.size() < text.size() && !detail::isWordCharacter(text[i + keyword.size()]) &&
                 (i == 0 || !detail::isWordCharacter(text[i - 1])))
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
        return {"where "};
    std::vector<std::string> words;
    for (const TypeId type : schema.withRole(Role::Component))
        words.push_back(toText(TermSyntax::component(schema.displayName(type))));
    for (const TypeId type : {intrinsic::name, intrinsic::parent})
        words.push_back(schema.displayName(type));
    for (const TermSyntax::Op modifier : termModifiers)
        words.push_back(std::string(toText(modifier)) + '(');
    return words;
}

std::vector<std::string> conditionWords(const Schema& schema, std::string_view terms)
{
    std::vector<TypeId> types;
    try {
        for (const TermSyntax& term : parseQuery(terms).terms) {
            if (term.op == TermSyntax::Op::Component)
                types.push_back(resolveComponent(schema, term.name));
        }
    } catch (const QueryError&) {
        types.assign(schema.withRole(Role::Component).begin(), schema.withRole(Role::Component).end());
    }
    std::vector<std::string> words;
    for (const FieldRef& field : leafFields(schema, types)) {
        const Type& type = *typeAt(*schema[field.type].type, field.path);
        if (type.size != 0)
            words.push_back(field.text(schema));
        for (const Constant& constant : type.constants)
            words.push_back(quotedName(constant.name));
    }
    words.insert(words.end(), {"and ", "or ", "not ", "finite("});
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
    const std::optional<std::size_t> where = findWhere(before);
    for (std::string& word :
         where ? conditionWords(schema, before.substr(0, *where)) : termWords(schema, detail::trimmed(before))) {
        const std::string_view bare =
            std::string_view(word).substr(word.starts_with('`') || word.starts_with('(') ? 1 : 0);
        if (detail::equalIgnoringCase(bare.substr(0, typed.size()), typed) &&
            std::ranges::count(completions.candidates, word) == 0)
            completions.candidates.push_back(std::move(word));
    }
    return completions;
}

} // namespace orrery
