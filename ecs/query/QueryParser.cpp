#include "ecs/base/Text.h"
#include "ecs/query/detail/TermParser.h"

namespace orrery {
namespace {

class QueryParser {
public:
    explicit QueryParser(std::string_view text) : m_scanner(text) {}

    QuerySyntax query()
    {
        QuerySyntax query;
        while (!m_scanner.atEnd() && !m_scanner.seesKeyword("where")) {
            query.terms.push_back(alternatives());
            if (!m_scanner.take(",") && !m_scanner.seesNewLine())
                break;
        }
        if (!m_scanner.takeKeyword("where")) {
            expectEnd("a comma, \"where\" or the end of the query");
            return query;
        }
        do {
            ConditionSyntax condition = anyCondition();
            if (condition.op == ConditionSyntax::Op::And)
                std::ranges::move(condition.operands, std::back_inserter(query.conditions));
            else
                query.conditions.push_back(std::move(condition));
        } while (m_scanner.take(","));
        expectEnd(R"("and", "or" or the end of the query)");
        return query;
    }

    OperandSyntax loneOperand()
    {
        OperandSyntax result = operand();
        // With nothing to compare it to, a "<" can only begin a generic type's arguments.
        if (!result.words.empty() && m_scanner.touches("<")) {
            result.words.back() += m_scanner.takeTemplateArguments();
            if (m_scanner.touches(".") && m_scanner.take("."))
                std::ranges::move(m_scanner.takeWords(), std::back_inserter(result.words));
        }
        expectEnd("nothing more");
        return result;
    }

private:
    /// Bounds recursion, here and in everything that walks the result.
    class Nesting {
    public:
        explicit Nesting(QueryParser& parser) : m_depth(parser.m_depth)
        {
            constexpr int deepest = 64;
            if (++m_depth > deepest)
                throw QueryError(parser.m_scanner.position(), "a query can nest at most 64 levels deep");
        }
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --m_depth; }

    private:
        int& m_depth;
    };

    void expectEnd(std::string_view expected)
    {
        if (!m_scanner.atEnd())
            m_scanner.failExpecting(expected);
    }

    /// One operand, or several joined by an infix operator, which has a symbol and a keyword.
    template <class Node>
    Node chain(Node::Op op, std::string_view symbol, std::string_view keyword, Node (QueryParser::*next)())
    {
        Node whole{.op = op};
        do {
            whole.operands.push_back((this->*next)());
        } while (m_scanner.take(symbol) || m_scanner.takeKeyword(keyword));
        if (whole.operands.size() == 1)
            return std::move(whole.operands.front());
        return whole;
    }

    TermSyntax alternatives() { return chain(TermSyntax::Op::Or, "||", "or", &QueryParser::conjunction); }
    TermSyntax conjunction() { return chain(TermSyntax::Op::And, "&&", "and", &QueryParser::term); }

    TermSyntax term()
    {
        const Nesting nesting(*this);
        const std::size_t offset = m_scanner.position();
        if (m_scanner.take("!"))
            return TermSyntax::modifier(TermSyntax::Op::Not, {term()});
        if (m_scanner.take("?"))
            return TermSyntax::modifier(TermSyntax::Op::Maybe, {term()});
        if (m_scanner.take("["))
            return withAccess();
        if (m_scanner.take("{"))
            return scope();
        if (std::optional<TermSyntax> special = m_terms.takePairOrPrefixed())
            return std::move(*special);
        if (m_scanner.take("(")) {
            TermSyntax inner = alternatives();
            m_scanner.expect(")");
            return inner;
        }
        for (const TermSyntax::Op op : termModifiers) {
            if (m_scanner.takeKeyword(toText(op)))
                return modifier(op, offset);
        }
        if (m_scanner.seesKeyword("where"))
            m_scanner.failExpecting("a component");
        return m_terms.take();
    }

    TermSyntax withAccess()
    {
        for (const char* access : {"in", "out", "inout", "none", "filter", "default"}) {
            if (m_scanner.takeKeyword(access)) {
                m_scanner.expect("]");
                TermSyntax result = term();
                result.access = access;
                return result;
            }
        }
        m_scanner.failExpecting("in, out, inout or none");
    }

    /// `{A, B}` is And(A, B).
    TermSyntax scope()
    {
        std::vector<TermSyntax> terms;
        do {
            terms.push_back(alternatives());
        } while ((m_scanner.take(",") || m_scanner.seesNewLine()) && !m_scanner.sees("}"));
        m_scanner.expect("}");
        return terms.size() == 1 ? std::move(terms.front())
                                 : TermSyntax::modifier(TermSyntax::Op::And, std::move(terms));
    }

    TermSyntax modifier(TermSyntax::Op op, std::size_t offset)
    {
        TermSyntax result{.op = op, .offset = offset};
        const std::string keyword(toText(op));
        const bool angled = m_scanner.take("<");
        if (!angled && !m_scanner.take("(")) {
            if (result.takesManyOperands())
                m_scanner.failExpecting("\"(\" after " + keyword);
            result.operands.push_back(term());
            return result;
        }
        do {
            result.operands.push_back(alternatives());
        } while (m_scanner.take(","));
        m_scanner.expect(angled ? ">" : ")");
        if (result.takesManyOperands() && result.operands.size() < 2)
            throw QueryError(offset, keyword + " needs two or more operands");
        if (!result.takesManyOperands() && result.operands.size() > 1)
            throw QueryError(offset, keyword + " takes one operand; combine several with Or or And inside it");
        return result;
    }

    ConditionSyntax anyCondition() { return chain(ConditionSyntax::Op::Or, "||", "or", &QueryParser::allConditions); }
    ConditionSyntax allConditions() { return chain(ConditionSyntax::Op::And, "&&", "and", &QueryParser::condition); }

    ConditionSyntax condition()
    {
        const Nesting nesting(*this);
        if (m_scanner.takeKeyword("not") || m_scanner.take("!"))
            return ConditionSyntax::group(ConditionSyntax::Op::Not, {condition()});
        ConditionSyntax result;
        if (m_scanner.take("(")) {
            result = anyCondition();
            m_scanner.expect(")");
        } else if (m_scanner.takeKeyword("finite")) {
            m_scanner.expect("(");
            result = {ConditionSyntax::Op::Finite, operand()};
            m_scanner.expect(")");
        } else {
            result.left = operand();
            result.comparison = comparison();
            result.right = operand();
        }
        return result;
    }

    Comparison comparison()
    {
        // Longer symbols come first, so that "<=" is not read as "<".
        constexpr std::array<std::pair<std::string_view, Comparison>, 8> spellings = {
            {{"==", Comparison::Equal},
             {"!=", Comparison::NotEqual},
             {"<>", Comparison::NotEqual},
             {"<=", Comparison::LessOrEqual},
             {">=", Comparison::GreaterOrEqual},
             {"<", Comparison::Less},
             {">", Comparison::Greater},
             {"=", Comparison::Equal}}};
        for (const auto& [symbol, meaning] : spellings) {
            if (m_scanner.take(symbol))
                return meaning;
        }
        m_scanner.failExpecting("one of == != < <= > >=");
    }

    OperandSyntax operand()
    {
        OperandSyntax result{.offset = m_scanner.position()};
        if (std::optional<Value> constant = m_scanner.takeConstant()) {
            result.constant = std::move(*constant);
            return result;
        }
        result.words = m_scanner.takeWords();
        if (result.words.empty())
            m_scanner.failExpecting("a field or a value");
        if (m_scanner.touches("(")) {
            m_scanner.expect("(");
            result.words = {detail::joined(result.words, ".")};
            result.source = toText(m_terms.takeSource());
            m_scanner.expect(")");
            if (m_scanner.touches(".") && m_scanner.take("."))
                std::ranges::move(m_scanner.takeWords(), std::back_inserter(result.words));
        }
        return result;
    }

    detail::QueryScanner m_scanner;
    detail::TermParser m_terms{m_scanner};
    int m_depth = 0;
};

} // namespace

QuerySyntax parseQuery(std::string_view text)
{
    return QueryParser(text).query();
}

OperandSyntax parseOperand(std::string_view text)
{
    return QueryParser(text).loneOperand();
}

} // namespace orrery
