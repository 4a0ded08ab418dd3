#include "ecs/base/Text.h"
#include "ecs/query/detail/ExpressionParser.h"

namespace orrery {
namespace {

class QueryParser {
public:
    explicit QueryParser(std::string_view text) : m_scanner(text) {}

    QuerySyntax query()
    {
        QuerySyntax query;
        while (!m_scanner.atEnd() && !m_scanner.seesKeyword("where") && !seesSelection()) {
            query.terms.push_back(alternatives());
            if (!m_scanner.take(",") && !m_scanner.seesNewLine())
                break;
        }
        std::string_view expected = R"(a comma, "where", "select" or the end of the query)";
        if (m_scanner.takeKeyword("where")) {
            query.conditions = conditions();
            expected = R"("and", "or", "select" or the end of the query)";
        }
        if (m_scanner.takeKeyword("select")) {
            query.columns = columns();
            expected = R"(a comma, "as", "by" or the end of the query)";
            if (m_scanner.takeKeyword("by")) {
                query.groups = columns();
                expected = R"(a comma, "as" or the end of the query)";
            }
            if (m_scanner.seesKeyword("where"))
                throw QueryError(m_scanner.position(), R"("where" and its conditions go before "select")");
        }
        expectEnd(expected);
        return query;
    }

    ExpressionSyntax loneExpression()
    {
        ExpressionSyntax result = m_expressions.take();
        expectEnd("nothing more");
        return result;
    }

    OperandSyntax loneOperand()
    {
        OperandSyntax result = m_expressions.takeOperand();
        if (result.namesEntity)
            throw QueryError(result.offset, "expected a field such as Position.x, without an entity");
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
    void expectEnd(std::string_view expected)
    {
        if (!m_scanner.atEnd())
            m_scanner.failExpecting(expected);
    }

    /// Where a term could begin: whether "select" is the keyword, and not a type of that name.
    bool seesSelection()
    {
        const std::size_t start = m_scanner.position();
        if (!m_scanner.takeKeyword("select"))
            return false;
        bool isType = m_scanner.touches("(") || m_scanner.touches("<") || m_scanner.sees("|") || m_scanner.sees("&&") ||
                      m_scanner.seesKeyword("and") || m_scanner.seesKeyword("or") || seesEndOfPart();
        // On the next line, a lone word is another term.
        if (!isType && m_scanner.seesNewLine())
            isType = m_scanner.takeWords().size() == 1 && (seesEndOfPart() || m_scanner.seesNewLine());
        m_scanner.rewind(start);
        return !isType;
    }

    bool seesEndOfPart()
    {
        return m_scanner.atEnd() || m_scanner.sees(",") || m_scanner.seesKeyword("where") ||
               m_scanner.seesKeyword("select");
    }

    std::vector<ExpressionSyntax> conditions()
    try {
        std::vector<ExpressionSyntax> all;
        do {
            ExpressionSyntax condition = m_expressions.take();
            if (condition.op == ExpressionSyntax::Op::And)
                std::ranges::move(condition.operands, std::back_inserter(all));
            else
                all.push_back(std::move(condition));
        } while (m_scanner.take(","));
        if (!m_scanner.atEnd() && !m_scanner.seesKeyword("select"))
            m_scanner.failExpecting(R"(a comparison, "and", "or", "select" or the end of the query)");
        return all;
    } catch (const QueryError&) {
        refuseTermAt(m_expressions.conditionStart());
        throw;
    }

    /// Throws if what is no condition would have been a term.
    void refuseTermAt(std::size_t start)
    {
        m_scanner.rewind(start);
        TermSyntax found;
        try {
            found = term();
            // `lenght(A, B)` reads as a relationship, but is more likely a slip.
            const bool looksLikeCall = found.op == TermSyntax::Op::Relationship && found.source.entity &&
                                       found.source.entity->kind == EntitySyntax::Kind::Named;
            if (looksLikeCall || (!seesEndOfPart() && !m_scanner.seesKeyword("and") && !m_scanner.seesKeyword("or")) ||
                (found.op == TermSyntax::Op::Component && m_scanner.seesKeyword("where")))
                return;
        } catch (const QueryError&) {
            return;
        }
        throw QueryError(start, detail::misplacedTerm(m_scanner.textFrom(start)));
    }

    std::vector<ColumnSyntax> columns()
    {
        std::vector<ColumnSyntax> all;
        do {
            const std::size_t start = m_scanner.position();
            ColumnSyntax& column = all.emplace_back();
            column.value = m_expressions.take();
            column.written = m_scanner.textFrom(start);
            if (m_scanner.takeKeyword("as"))
                column.name = columnName();
        } while (m_scanner.take(","));
        return all;
    }

    std::string columnName()
    {
        const std::size_t start = m_scanner.position();
        const std::optional<Value> quoted =
            m_scanner.sees("\"") || m_scanner.sees("'") ? m_scanner.takeConstant() : std::nullopt;
        std::string name =
            quoted ? std::get<std::string>(quoted->variant()) : detail::joined(m_scanner.takeWords(), ".");
        if (name.empty()) {
            m_scanner.rewind(start);
            m_scanner.failExpecting("a name for the column");
        }
        return name;
    }

    /// One operand, or several joined by an infix operator, which has a symbol and a keyword.
    TermSyntax chain(TermSyntax::Op op, std::string_view symbol, std::string_view keyword,
                     TermSyntax (QueryParser::*next)())
    {
        TermSyntax whole{.op = op};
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
        detail::QueryScanner::Nesting nesting(m_scanner);
        nesting.deepen();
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

    detail::QueryScanner m_scanner;
    detail::TermParser m_terms{m_scanner};
    detail::ExpressionParser m_expressions{m_scanner};
};

} // namespace

QuerySyntax parseQuery(std::string_view text)
{
    return QueryParser(text).query();
}

ExpressionSyntax parseExpression(std::string_view text)
{
    return QueryParser(text).loneExpression();
}

OperandSyntax parseOperand(std::string_view text)
{
    return QueryParser(text).loneOperand();
}

} // namespace orrery
