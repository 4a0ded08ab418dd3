#include "plugins/lua/Renamer.h"

#include "ecs/query/QuerySyntax.h"
#include "plugins/lua/Tokens.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace orrery::lua {
namespace {

std::string escaped(std::string_view text)
{
    std::string result;
    for (const char letter : text)
        result.append(letter == '"' || letter == '\'' || letter == '\\' ? 1 : 0, '\\') += letter;
    return result;
}

std::optional<TypeId> typeNamed(const Schema& schema, std::string_view name, std::initializer_list<Role> roles)
{
    for (const Role role : roles) {
        if (const std::vector<TypeId> types = schema.candidates(name, role); types.size() == 1)
            return types.front();
    }
    return std::nullopt;
}

class CodeRenamer {
public:
    CodeRenamer(std::string_view code, const Renaming& renaming)
        : m_code(code), m_renaming(renaming), m_schema(renaming.before()), m_tokens(tokensOf(code)),
          m_partner(m_tokens.size(), m_tokens.size()), m_isKey(m_tokens.size()), m_isKnown(m_tokens.size())
    {
        pairBrackets();
        countBindings();
        for (std::size_t i = 0; i < m_tokens.size(); ++i) {
            if (isVariable(i))
                followVariable(i);
        }
    }

    [[nodiscard]] std::string result() const
    {
        std::string text(m_code);
        for (const auto& [start, change] : m_changes | std::views::reverse)
            text.replace(start, change.first - start, change.second);
        return text;
    }

    void listLeft(const std::string& handler, std::vector<ScriptProblem>& left) const
    {
        for (std::size_t i = 0; i < m_tokens.size(); ++i) {
            const Token& token = m_tokens[i];
            if (m_isKnown[i] || token.kind == Token::Kind::Symbol)
                continue;
            const std::optional<TypeId> type = typeNamed(m_schema, token.text, {m_schema[m_renaming.type()].role});
            if ((type && m_renaming.renames(*type)) || (!isVariable(i) && m_renaming.renamesField(token.text)) ||
                (token.kind == Token::Kind::Text && m_renaming.inQuery(token.text) != token.text))
                left.push_back(
                    {'"' + std::string(token.text) + "\" is left as it is, since the code does not show what it means",
                     token.line, handler});
        }
    }

private:
    struct Part {
        TypeId type = {};
        FieldPath path = {};
    };

    [[nodiscard]] bool is(std::size_t i, std::string_view text) const
    {
        return i < m_tokens.size() && m_tokens[i].kind != Token::Kind::Text && m_tokens[i].text == text;
    }
    [[nodiscard]] bool is(std::size_t i, Token::Kind kind) const
    {
        return i < m_tokens.size() && m_tokens[i].kind == kind;
    }
    [[nodiscard]] bool isMember(std::size_t i) const { return (is(i - 1, ".") && !is(i - 2, ".")) || is(i - 1, ":"); }
    [[nodiscard]] bool isVariable(std::size_t i) const
    {
        return is(i, Token::Kind::Word) && !isMember(i) && !m_isKey[i];
    }
    [[nodiscard]] bool isTextIndex(std::size_t i) const
    {
        return is(i, "[") && is(i + 1, Token::Kind::Text) && is(i + 2, "]");
    }
    [[nodiscard]] std::size_t next(std::size_t i) const
    {
        return (is(i, "(") || is(i, "[") || is(i, "{") ? m_partner[i] : i) + 1;
    }
    [[nodiscard]] std::size_t startOf(std::size_t i) const
    {
        return static_cast<std::size_t>(m_tokens[i].text.data() - m_code.data());
    }

    void pairBrackets()
    {
        std::vector<std::size_t> open;
        for (std::size_t i = 0; i < m_tokens.size(); ++i) {
            const bool beginsEntry =
                !open.empty() && is(open.back(), "{") && (is(i - 1, "{") || is(i - 1, ",") || is(i - 1, ";"));
            if (beginsEntry && is(i, Token::Kind::Word) && is(i + 1, "="))
                m_isKey[i] = true;
            else if (beginsEntry && isTextIndex(i))
                m_isKey[i + 1] = true;
            if (is(i, "(") || is(i, "[") || is(i, "{")) {
                open.push_back(i);
            } else if (!open.empty() && (is(i, ")") || is(i, "]") || is(i, "}"))) {
                m_partner[open.back()] = i;
                open.pop_back();
            }
        }
    }

    /// A variable that is given a value in only one place holds the same kind of thing everywhere.
    void countBindings()
    {
        std::set<std::size_t> places;
        for (std::size_t i = 0; i < m_tokens.size(); ++i) {
            std::size_t name = is(i, "local") || is(i, "for") ? i + 1 : m_tokens.size();
            if (is(i, "function"))
                name = is(i + 1, "(") ? i + 2 : i + 3;
            for (; is(name, Token::Kind::Word); name = is(name + 1, ",") ? name + 2 : m_tokens.size())
                places.insert(name);
            if (isVariable(i) && is(i + 1, "="))
                places.insert(i);
        }
        for (const std::size_t place : places)
            ++m_bindings[m_tokens[place].text];
    }

    void replace(std::size_t first, std::size_t last, std::string text)
    {
        m_changes[startOf(first)] = {startOf(last) + m_tokens[last].text.size(), std::move(text)};
    }

    /// For a string, a member or a key.
    void respell(std::size_t i, const std::string& name)
    {
        m_isKnown[i] = true;
        if (name == m_tokens[i].text)
            return;
        if (is(i, Token::Kind::Text))
            replace(i, i, m_code[startOf(i) - 1] == '[' ? name : escaped(name));
        else if (isIdentifier(name))
            replace(i, i, name);
        else
            replace(isMember(i) ? i - 1 : i, i, "[\"" + escaped(name) + "\"]");
    }

    std::optional<TypeId> takeType(std::size_t i, Role role)
    {
        if (i >= m_tokens.size())
            return std::nullopt;
        const std::string_view text = m_tokens[i].text;
        // As in row["Life(up)"].
        const std::string_view name = typeNamed(m_schema, text, {role}) ? text : text.substr(0, text.find('('));
        const std::optional<TypeId> type = typeNamed(m_schema, name, {role});
        if (type)
            respell(i, m_renaming.renames(*type) ? m_renaming.newName() + std::string(text.substr(name.size()))
                                                 : std::string(text));
        return type;
    }

    void followVariable(std::size_t i)
    {
        const std::string_view word = m_tokens[i].text;
        if (const auto alias = m_aliases.find(word); alias != m_aliases.end()) {
            followFields(i, i + 1, alias->second);
        } else if (m_bindings.contains(word)) {
            return;
        } else if (word == "world" && is(i + 1, ":")) {
            followCall(i);
        } else if (word == "row" && (is(i + 1, ".") || isTextIndex(i + 1))) {
            if (const std::optional<TypeId> type = takeType(i + 2, Role::Component))
                followFields(i, is(i + 1, ".") ? i + 3 : i + 4, {*type});
        } else if (const std::optional<TypeId> type = typeNamed(m_schema, word, {Role::Component, Role::Resource})) {
            renameVariable(i, *type);
            followFields(i, i + 1, {*type});
        } else if ((word == "entity" || word == "math" || word == "string" || word == "table") && isMember(i + 2) &&
                   i + 2 < m_tokens.size()) {
            m_isKnown[i + 2] = true;
        }
    }

    void renameVariable(std::size_t i, TypeId type)
    {
        m_isKnown[i] = true;
        if (!m_renaming.renames(type))
            return;
        const std::string name = m_renaming.newName();
        const bool isTaken = m_bindings.contains(name) || name == "math" || name == "string" || name == "table";
        if (isIdentifier(name) && !isTaken)
            replace(i, i, name);
        else
            replace(i, i,
                    m_schema[type].role == Role::Resource ? "world:resource(\"" + escaped(name) + "\")"
                                                          : "row[\"" + escaped(name) + "\"]");
    }

    Part takeField(std::size_t i, Part part)
    {
        part.path.emplace_back(m_tokens[i].text);
        if (typeAt(*m_schema[part.type].type, part.path))
            respell(i, m_renaming.newPath(part.type, part.path).back());
        return part;
    }

    /// The expression that begins at `first` is that part, as far as `i`.
    void followFields(std::size_t first, std::size_t i, Part part)
    {
        for (;;) {
            if (is(i, ".") && is(i + 1, Token::Kind::Word)) {
                part = takeField(i + 1, std::move(part));
                i += 2;
            } else if (isTextIndex(i)) {
                part = takeField(i + 1, std::move(part));
                i += 3;
            } else if (is(i, "[")) {
                part.path.emplace_back("0");
                i = next(i);
            } else {
                break;
            }
        }
        const bool isWholeValue =
            i >= m_tokens.size() || is(i, ";") || (is(i, Token::Kind::Word) && !is(i, "and") && !is(i, "or"));
        if (is(i, "="))
            followTable(i + 1, part);
        else if (isWholeValue && is(first - 1, "=") && is(first - 3, "local"))
            bind(first - 2, std::move(part));
    }

    void bind(std::size_t variable, Part part)
    {
        if (m_bindings[m_tokens[variable].text] == 1)
            m_aliases.emplace(m_tokens[variable].text, std::move(part));
    }

    /// Calls `visit` with the first token of each entry or argument.
    void forEachItem(std::size_t open, const std::function<void(std::size_t)>& visit) const
    {
        for (std::size_t i = open; i + 1 < m_partner[open]; i = i == open ? i + 1 : next(i)) {
            if (i == open || is(i, ",") || is(i, ";"))
                visit(i + 1);
        }
    }

    /// Without a part, its keys are components.
    void followTable(std::size_t open, const std::optional<Part>& part)
    {
        constexpr std::size_t deepest = 32;
        if (!is(open, "{") || (part && part->path.size() > deepest))
            return;
        forEachItem(open, [&](std::size_t entry) {
            const std::size_t key = isTextIndex(entry) ? entry + 1 : entry;
            const std::size_t value = key == entry ? key + 2 : key + 3;
            if (part && m_isKey[key]) {
                followTable(value, takeField(key, *part));
            } else if (part) {
                Part element = *part;
                element.path.emplace_back("0");
                followTable(entry, element);
            } else if (const std::optional<TypeId> type =
                           m_isKey[key] ? takeType(key, Role::Component) : std::nullopt) {
                followTable(value, Part{*type});
            }
        });
    }

    void followCall(std::size_t world)
    {
        const std::size_t open = world + 3;
        if (open >= m_tokens.size())
            return;
        std::vector<std::size_t> arguments;
        if (is(open, "("))
            forEachItem(open, [&arguments](std::size_t first) { arguments.push_back(first); });
        else
            arguments.push_back(open);
        arguments.resize(3, m_tokens.size());
        const auto isText = [&](std::size_t i) {
            return is(i, Token::Kind::Text) && (i == open || is(i + 1, ",") || is(i + 1, ")"));
        };
        const auto typeIn = [&](std::size_t i, Role role) { return isText(i) ? takeType(i, role) : std::nullopt; };

        const std::string_view function = m_tokens[world + 2].text;
        m_isKnown[world + 2] = true;
        if (function == "spawn") {
            followTable(arguments[0], std::nullopt);
        } else if (function == "query" && isText(arguments[0])) {
            respell(arguments[0], m_renaming.inQuery(m_tokens[arguments[0]].text));
            bindLoop(world, leadingTypes(m_tokens[arguments[0]].text));
        } else if (const std::optional<TypeId> event =
                       function == "events" ? typeIn(arguments[0], Role::Event) : std::nullopt) {
            bindLoop(world, {*event});
        } else if (const std::optional<TypeId> type =
                       function == "resource"
                           ? typeIn(arguments[0], Role::Resource)
                           : typeIn(arguments[1], function == "raise" ? Role::Event : Role::Component)) {
            followTable(arguments[2], Part{*type});
            followFields(world, next(open), {*type});
        }
    }

    /// Those of the query's first terms, for as long as each surely gives a value.
    [[nodiscard]] std::vector<TypeId> leadingTypes(std::string_view query) const
    {
        std::vector<TypeId> types;
        try {
            for (const TermSyntax& term : parseQuery(query).terms) {
                const std::optional<TypeId> type =
                    term.namesType() ? typeNamed(m_schema, term.name, {Role::Component}) : std::nullopt;
                if (!type || m_schema[*type].type->isTag() || std::ranges::count(types, *type) != 0)
                    break;
                types.push_back(*type);
            }
        } catch (const QueryError&) {
            types.clear();
        }
        return types;
    }

    /// As in `for e, life in world:query("Life")`.
    void bindLoop(std::size_t world, const std::vector<TypeId>& types)
    {
        if (!is(world - 1, "in"))
            return;
        std::size_t variable = world - 2;
        while (is(variable - 1, ","))
            variable -= 2;
        for (const TypeId type : types) {
            if (variable += 2; variable < world - 1)
                bind(variable, {type});
        }
    }

    std::string_view m_code;
    const Renaming& m_renaming;
    const Schema& m_schema;
    std::vector<Token> m_tokens;
    std::vector<std::size_t> m_partner; // Of each opening bracket.
    std::vector<bool> m_isKey;
    std::vector<bool> m_isKnown;
    std::map<std::string_view, int> m_bindings;
    std::map<std::string_view, Part> m_aliases;
    std::map<std::size_t, std::pair<std::size_t, std::string>> m_changes; // The end and the new text, by start.
};

void renameDeclared(std::string& name, const Renaming& renaming)
{
    const Role role = renaming.before()[renaming.type()].role;
    const std::string prefix = roleName(role) + ' ';
    const bool hasPrefix = name.starts_with(prefix) && !typeNamed(renaming.before(), name, {role});
    const std::optional<TypeId> type =
        hasPrefix ? typeNamed(renaming.before(), name.substr(prefix.size()), {role})
                  : typeNamed(renaming.before(), name, {Role::Component, Role::Resource, Role::Event});
    if (!type || !renaming.renames(*type))
        return;
    const std::optional<TypeId> namesake =
        typeNamed(renaming.before(), renaming.newName(), {Role::Component, Role::Resource});
    name = (hasPrefix || (namesake && role != Role::Component) ? prefix : "") + renaming.newName();
}

} // namespace

std::vector<ScriptProblem> rename(ScriptDefinition& script, const Renaming& renaming)
{
    if (script.query)
        script.query = renaming.inQuery(*script.query);
    for (std::vector<std::string>* names : {&script.reads, &script.writes}) {
        for (std::string& name : *names)
            renameDeclared(name, renaming);
    }
    std::vector<ScriptProblem> left;
    const auto renameIn = [&](std::string& code, const std::string& handler) {
        const CodeRenamer renamer(code, renaming);
        renamer.listLeft(handler, left);
        code = renamer.result();
    };
    renameIn(script.body, {});
    for (auto& [handler, code] : script.handlers)
        renameIn(code, handler);
    return left;
}

} // namespace orrery::lua
