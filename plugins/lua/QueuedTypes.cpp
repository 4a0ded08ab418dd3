#include "plugins/lua/QueuedTypes.h"

namespace orrery::lua {
namespace {

/// Follows the brackets of a script, to tell which argument of which method of `world` a token begins.
class WorldCalls {
public:
    explicit WorldCalls(const std::vector<Token>& tokens) : m_tokens(tokens), m_open(1) {}

    /// For each token in turn, after it has been asked about.
    void pass(std::size_t at)
    {
        const Bracket inner = m_open.back();
        if (isSymbol(at, "({[")) {
            const bool isSpawn = methodBefore(at) == "spawn" || (inner.method == "spawn" && beginsItem(at));
            m_open.push_back({.method = isSymbol(at, "(") ? methodBefore(at) : std::string_view(),
                              .isSpawnsTable = isSymbol(at, "{") && isSpawn});
        } else if (isSymbol(at, ")}]") && m_open.size() > 1) {
            m_open.pop_back();
        } else if (isSymbol(at, ",")) {
            ++m_open.back().argument;
        }
    }

    [[nodiscard]] bool namesQueuedType(std::size_t at) const
    {
        const Bracket& inner = m_open.back();
        if (inner.isSpawnsTable)
            return beginsItem(at) && m_tokens[at].kind == Token::Kind::Word && isSymbol(at + 1, "=");
        return (inner.method == "add" || inner.method == "remove") && inner.argument == 1 && beginsItem(at) &&
               isWholeText(at);
    }

    [[nodiscard]] bool mayReadByComputedName(std::size_t at) const
    {
        if (m_tokens[at].kind == Token::Kind::Word && m_tokens[at].text == "world")
            return !isSymbol(at + 1, ":");
        const Bracket& inner = m_open.back();
        const bool isName =
            inner.method == "get" ? inner.argument == 1 : inner.method == "query" && inner.argument == 0;
        return isName && beginsItem(at) && !isWholeText(at);
    }

private:
    struct Bracket {
        std::string_view method = {}; ///< Of `world`, if these are its arguments.
        bool isSpawnsTable = false;
        int argument = 0;
    };

    [[nodiscard]] bool isSymbol(std::size_t at, std::string_view anyOf) const
    {
        return at < m_tokens.size() && m_tokens[at].kind == Token::Kind::Symbol && m_tokens[at].text.size() == 1 &&
               anyOf.find(m_tokens[at].text) != std::string_view::npos;
    }

    [[nodiscard]] bool beginsItem(std::size_t at) const { return at != 0 && isSymbol(at - 1, "({,;"); }

    [[nodiscard]] bool isWholeText(std::size_t at) const
    {
        return m_tokens[at].kind == Token::Kind::Text && isSymbol(at + 1, ",)");
    }

    [[nodiscard]] std::string_view methodBefore(std::size_t at) const
    {
        return at >= 3 && m_tokens[at - 3].text == "world" && isSymbol(at - 2, ":") ? m_tokens[at - 1].text
                                                                                    : std::string_view();
    }

    const std::vector<Token>& m_tokens;
    std::vector<Bracket> m_open; // The first stands for the script itself.
};

} // namespace

std::vector<Token> withoutQueuedTypes(const std::vector<Token>& tokens)
{
    std::vector<Token> kept;
    WorldCalls calls(tokens);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (calls.mayReadByComputedName(at))
            return tokens;
        if (!calls.namesQueuedType(at))
            kept.push_back(tokens[at]);
        calls.pass(at);
    }
    return kept;
}

} // namespace orrery::lua
