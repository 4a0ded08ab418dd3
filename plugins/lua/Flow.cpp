#include "plugins/lua/Flow.h"

#include "plugins/lua/Tokens.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace orrery::lua {
namespace {

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words)
{
    return std::ranges::count(words, word) != 0;
}

/// What is noted of a statement until all have been read.
struct Signs {
    bool hasFunction = false; ///< It makes one, or lies in one.
    bool makesTable = false;
    bool callsUnknown = false;
    bool storesInLocal = false;
    std::optional<std::size_t> condition = {}; ///< The statement that decides whether it runs.
    bool leaves = false;
    std::set<Flow::Variable> assigns = {};
};

class FlowReader {
public:
    FlowReader(std::string_view code, Flow& flow) : m_code(code), m_tokens(tokensOf(code)), m_flow(flow)
    {
        for (flow.marker = "step"; code.find(flow.marker) != std::string_view::npos;)
            flow.marker += '_';
    }

    void read()
    {
        block();
        m_flow.marked += m_code.substr(m_copied);
        findHeapUses();
        for (std::size_t inner = m_signs.size(); inner-- > 0;)
            passToCondition(inner);
    }

private:
    struct Local {
        std::string_view name;
        Flow::Variable variable;
        int functionDepth;
    };
    struct Condition {
        std::size_t statement;
        Flow::Variable outcome;
    };

    /// Empty for a string, and at the end.
    [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const
    {
        const std::size_t at = m_next + ahead;
        return at < m_tokens.size() && m_tokens[at].kind != Token::Kind::Text ? m_tokens[at].text : "";
    }
    [[nodiscard]] bool isAtEnd() const { return m_next >= m_tokens.size(); }
    /// Whether the token touches the one before it, as the parts of ".." and of "1.5" do.
    [[nodiscard]] bool touches(std::size_t ahead) const
    {
        const std::string_view before = m_tokens[m_next + ahead - 1].text;
        return !peek(ahead).empty() && peek(ahead).data() == std::to_address(before.end());
    }
    bool take(std::string_view text)
    {
        const bool isThere = peek() == text;
        m_next += isThere ? 1 : 0;
        return isThere;
    }
    std::string_view takeAny() { return isAtEnd() ? "" : m_tokens[m_next++].text; }

    void insertAt(const char* place, const std::string& text)
    {
        const auto offset = static_cast<std::size_t>(place - m_code.data());
        m_flow.marked.append(m_code.substr(m_copied, offset - m_copied)).append(1, ' ').append(text).append(1, ' ');
        m_copied = offset;
    }
    void insertBeforeNext(const std::string& text)
    {
        insertAt(std::to_address(m_tokens.at(m_next).text.begin()), text);
    }
    void insertAfterLast(const std::string& text) { insertAt(std::to_address(m_tokens[m_next - 1].text.end()), text); }

    /// Starts a statement, and returns the call that marks it.
    std::string begin()
    {
        m_current = m_flow.statements.size();
        m_flow.statements.push_back({.line = m_tokens.at(m_next).line, .uses = {Flow::reached}});
        m_signs.push_back({.hasFunction = m_functionDepth != 0});
        if (const std::optional<Condition> under = m_condition) {
            current().uses.insert(under->outcome);
            signs().condition = under->statement;
        }
        return markOf(m_current) + ')';
    }
    /// The start of that call.
    [[nodiscard]] std::string markOf(std::size_t statement) const
    {
        return m_flow.marker + '(' + std::to_string(statement);
    }
    Flow::Statement& current() { return m_flow.statements[m_current]; }
    Signs& signs() { return m_signs[m_current]; }

    /// Makes the current statement decide whether those that follow run.
    Flow::Variable decide()
    {
        const Flow::Variable outcome = m_flow.variableCount++;
        current().sets.insert(outcome);
        m_outcomes.insert(outcome);
        m_condition = {m_current, outcome};
        return outcome;
    }

    void declare(std::string_view name)
    {
        m_locals.push_back({name, m_flow.variableCount, m_functionDepth});
        current().sets.insert(m_flow.variableCount++);
    }

    std::optional<Flow::Variable> localNamed(std::string_view name)
    {
        const auto found = std::ranges::find(m_locals.rbegin(), m_locals.rend(), name, &Local::name);
        if (found == m_locals.rend())
            return std::nullopt;
        if (found->functionDepth != m_functionDepth)
            m_captured.insert(found->variable);
        return found->variable;
    }

    void statements()
    {
        while (!isAtEnd() && !isOneOf(peek(), {"end", "else", "elseif", "until"})) {
            if (peek() == ":") {
                m_next += 5; // ::label::
            } else if (!take(";")) {
                const std::optional<Condition> outer = m_condition;
                insertBeforeNext(begin() + ';');
                statement();
                m_condition = outer;
            }
        }
    }

    void block()
    {
        const std::size_t outer = m_locals.size();
        statements();
        m_locals.resize(outer);
    }

    void statement()
    {
        if (take("if")) {
            branches();
        } else if (take("for")) {
            forLoop();
        } else if (peek() == "while" || peek() == "repeat") {
            conditionalLoop();
        } else if (take("do")) {
            block();
            take("end");
        } else if (take("local")) {
            locals();
        } else if (take("function")) {
            if (peek(1) == "(")
                assignedTo(takeAny());
            function();
        } else if (isOneOf(peek(), {"return", "break", "goto"})) {
            signs().leaves = m_functionDepth == 0;
            if (const std::string_view word = takeAny(); word == "return")
                expressions();
            else if (word == "goto")
                takeAny();
        } else {
            assignmentOrCall();
        }
    }

    void branches()
    {
        for (bool goesOn = true; goesOn;) {
            expression();
            decide();
            take("then");
            block();
            goesOn = take("elseif");
            if (goesOn)
                insertAfterLast(begin() + " or");
        }
        if (take("else"))
            block();
        take("end");
    }

    void conditionalLoop()
    {
        const bool testsFirst = takeAny() == "while";
        const Flow::Variable outcome = decide();
        const std::size_t outer = m_locals.size();
        const std::size_t firstOfBody = m_signs.size();
        const auto test = [&] {
            insertAfterLast(begin() + " or");
            current().sets.insert(outcome);
            expression();
        };
        if (testsFirst) {
            test();
            m_condition = {m_current, outcome};
            take("do");
            statements();
            take("end");
        } else {
            statements();
            take("until");
            const std::size_t endOfBody = m_signs.size();
            test();
            // The test decides whether the body runs again.
            for (std::size_t inner = firstOfBody; inner < endOfBody; ++inner)
                m_repeated.emplace_back(inner, m_current);
        }
        m_locals.resize(outer);
    }

    void forLoop()
    {
        std::vector<std::string_view> names;
        for (bool goesOn = true; goesOn; goesOn = take(","))
            names.push_back(takeAny());
        const std::size_t outer = m_locals.size();
        const bool callsIterator = takeAny() == "in";
        decide();
        if (callsIterator)
            iterator();
        else
            expressions();
        for (const std::string_view name : names)
            declare(name);
        const std::size_t turn = m_current;
        take("do");
        insertAfterLast("do");
        block();
        insertBeforeNext(callsIterator ? "end " + markOf(turn) + ')' : "end");
        take("end");
        m_locals.resize(outer);
    }

    /// Each turn of the loop is a statement of its own, which begins before the iterator is called for it.
    void iterator()
    {
        const std::size_t head = m_current;
        signs().callsUnknown = !isOneOf(peek(), {"world", "pairs", "ipairs"});
        begin();
        const std::size_t turn = std::exchange(m_current, head);
        insertAfterLast(markOf(turn) + ',');
        expressions();
        insertBeforeNext(")");
        m_current = turn;
        current().uses.insert(m_flow.statements[head].uses.begin(), m_flow.statements[head].uses.end());
        signs() = m_signs[head];
        signs().condition = head;
        decide();
    }

    void locals()
    {
        if (take("function")) {
            declare(takeAny());
            function();
            return;
        }
        std::vector<std::string_view> names;
        for (bool goesOn = true; goesOn; goesOn = take(",")) {
            names.push_back(takeAny());
            m_next += peek() == "<" ? 3U : 0U;
        }
        if (take("="))
            expressions();
        for (const std::string_view name : names)
            declare(name);
    }

    void assignedTo(std::string_view name)
    {
        if (const std::optional<Flow::Variable> local = localNamed(name)) {
            current().sets.insert(*local);
            signs().assigns.insert(*local);
        }
    }

    void assignmentOrCall()
    {
        const std::size_t start = m_next;
        for (bool goesOn = true; goesOn; goesOn = take(",")) {
            if (peek(1) == "=" || (peek(1) == "," && peek() != "(")) {
                assignedTo(takeAny());
                continue;
            }
            const bool isWorlds = !localNamed(peek()) && peek(1) != "(" && !isOneOf(peek(), {"(", "math", "table"});
            expression();
            signs().storesInLocal = signs().storesInLocal || (!isWorlds && isOneOf(peek(), {"=", ","}));
        }
        if (take("="))
            expressions();
        m_next = std::max(m_next, start + 1);
    }

    /// From after its name.
    void function()
    {
        const std::size_t outerLocals = m_locals.size();
        const std::size_t outerStatement = m_current;
        const std::optional<Condition> outerCondition = std::exchange(m_condition, std::nullopt);
        signs().hasFunction = true;
        ++m_functionDepth;
        while (!isAtEnd() && takeAny() != "(") {
        }
        while (!isAtEnd() && !take(")"))
            declare(takeAny());
        block();
        take("end");
        --m_functionDepth;
        m_locals.resize(outerLocals);
        m_current = outerStatement;
        m_condition = outerCondition;
    }

    void expressions()
    {
        for (bool goesOn = true; goesOn; goesOn = take(","))
            expression();
    }

    /// Operators need no grammar here: it ends where two operands would meet.
    void expression()
    {
        while (!isAtEnd()) {
            while (takeOperator()) {
            }
            if (!operand() || !takeOperator())
                return;
        }
    }

    bool takeOperator()
    {
        const bool isJoin = peek() == "." && peek(1) == "." && touches(1) && !(peek(2) == "." && touches(2));
        const bool isOperator = isJoin || isOneOf(peek(), {"and", "or", "not", "+", "-", "*", "/", "%", "^", "#", "&",
                                                           "|", "~", "<", ">", "<=", ">=", "==", "~="});
        m_next += (isJoin ? 1U : 0U) + (isOperator ? 1U : 0U);
        return isOperator;
    }

    bool operand()
    {
        if (isAtEnd() || isOneOf(peek(), {"end", "else", "elseif", "until", ";", ")", "]", "}"}))
            return false;
        const std::string_view word = peek();
        if (take("function")) {
            function();
        } else if (word == "{") {
            brackets();
        } else if (word.empty() || isOneOf(word, {"nil", "true", "false"})) {
            ++m_next;
        } else if (word == "." && peek(1) == ".") {
            m_next += 3;
        } else if (word == "." || (word.front() >= '0' && word.front() <= '9')) {
            for (++m_next; touches(0) && (peek() == "." || m_tokens[m_next].kind == Token::Kind::Word);)
                ++m_next;
        } else {
            chain();
        }
        return true;
    }

    /// A name or parentheses, with any fields and calls.
    void chain()
    {
        bool isKnown = false;
        if (peek() == "(") {
            brackets();
        } else if (const std::string_view name = takeAny(); const auto local = localNamed(name)) {
            current().uses.insert(*local);
        } else {
            isKnown = !isOneOf(name, {"pcall", "table"});
            signs().makesTable = signs().makesTable || name == "table";
            if (!isAtField() && peek() != "[")
                current().bareNames.emplace(name);
        }
        while (!isAtEnd()) {
            if (isAtField()) {
                m_next += 2;
            } else if (peek() == "[") {
                brackets();
            } else if (peek().empty() || peek() == "(" || peek() == "{") {
                signs().callsUnknown = signs().callsUnknown || !std::exchange(isKnown, false);
                if (peek().empty())
                    ++m_next;
                else
                    brackets();
            } else {
                return;
            }
        }
    }

    [[nodiscard]] bool isAtField() const { return (peek() == "." || peek() == ":") && peek(1) != peek(); }

    void brackets()
    {
        if (takeAny() == "{")
            signs().makesTable = true;
        while (!isAtEnd() && !take(")") && !take("]") && !take("}")) {
            const std::size_t start = m_next;
            if (peek() == "[")
                brackets();
            else if (peek(1) != "=" && !isOneOf(peek(), {",", ";", "="}))
                expression();
            m_next = std::max(m_next, start + 1);
        }
    }

    void findHeapUses()
    {
        const bool hasFunctions = std::ranges::any_of(m_signs, &Signs::hasFunction);
        const bool swapsGlobals = std::ranges::count(m_tokens, "_ENV", &Token::text) != 0;
        const auto anyIn = [](const std::set<Flow::Variable>& some, const std::set<Flow::Variable>& others) {
            return std::ranges::any_of(some, [&](Flow::Variable variable) { return others.contains(variable); });
        };
        const auto isLocal = [this](Flow::Variable variable) { return !m_outcomes.contains(variable); };
        std::set<Flow::Variable> tables; // Those that may lead into the heap.
        for (std::optional<std::size_t> known; std::exchange(known, tables.size()) != tables.size();) {
            for (std::size_t i = 0; i < m_signs.size(); ++i) {
                Flow::Statement& statement = m_flow.statements[i];
                const Signs& its = m_signs[i];
                const bool runsFunction = its.hasFunction || (its.callsUnknown && hasFunctions) || swapsGlobals;
                const bool usesTable = anyIn(statement.uses, tables);
                if (its.makesTable || usesTable || runsFunction)
                    std::ranges::copy_if(statement.sets, std::inserter(tables, tables.end()), isLocal);
                statement.usesHeap = runsFunction || usesTable || anyIn(statement.uses, m_captured);
                if (runsFunction || (usesTable && (its.callsUnknown || its.storesInLocal)) ||
                    anyIn(statement.sets, m_captured))
                    statement.amends.insert(Flow::heap);
            }
        }
    }

    /// A condition bears on what a statement under it would have changed, also when it keeps that from running.
    void passToCondition(std::size_t inner)
    {
        const auto pass = [&](std::size_t outer) {
            std::set<Flow::Variable>& amends = m_flow.statements[outer].amends;
            amends.insert(m_flow.statements[inner].amends.begin(), m_flow.statements[inner].amends.end());
            amends.insert(m_signs[inner].assigns.begin(), m_signs[inner].assigns.end());
            if (m_signs[inner].leaves)
                amends.insert(Flow::reached);
        };
        if (const std::optional<std::size_t> outer = m_signs[inner].condition)
            pass(*outer);
        for (const auto& [body, test] : m_repeated) {
            if (body == inner)
                pass(test);
        }
    }

    std::string_view m_code;
    std::vector<Token> m_tokens;
    Flow& m_flow;
    std::size_t m_next = 0;
    std::size_t m_copied = 0;
    std::size_t m_current = 0;
    std::vector<Signs> m_signs; // One for each statement.
    std::vector<Local> m_locals;
    std::optional<Condition> m_condition;
    int m_functionDepth = 0;
    std::set<Flow::Variable> m_captured;
    std::set<Flow::Variable> m_outcomes;
    std::vector<std::pair<std::size_t, std::size_t>> m_repeated; // A statement, and the test after it.
};

} // namespace

Flow::Flow(std::string_view code)
{
    FlowReader(code, *this).read();
}

} // namespace orrery::lua
