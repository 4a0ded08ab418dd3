#pragma once

#include "ecs/query/detail/TermParser.h"

namespace orrery::detail {

/// Reads conditions and the values in them.
class ExpressionParser {
public:
    explicit ExpressionParser(QueryScanner& scanner) : m_scanner(scanner), m_terms(scanner) {}

    ExpressionSyntax take();
    /// A constant or a field.
    OperandSyntax takeOperand();

    /// Where the condition begins that was read last, leaving out those in brackets or after `not`.
    [[nodiscard]] std::size_t conditionStart() const { return m_conditionStart; }

private:
    using Op = ExpressionSyntax::Op;
    using Next = ExpressionSyntax (ExpressionParser::*)();

    ExpressionSyntax takeJoined(Op op, std::string_view symbol, std::string_view keyword, Next next);
    ExpressionSyntax takeInTurn(std::span<const std::pair<std::string_view, Op>> operators, Next next);
    ExpressionSyntax takeAll();
    ExpressionSyntax takeCondition();
    ExpressionSyntax takeSum();
    ExpressionSyntax takeProduct();
    ExpressionSyntax takeFactor();
    std::optional<ExpressionSyntax> takeCall();
    bool seesSource();
    TimeBack takeTimeBack();
    std::string_view takeGenericArguments();

    QueryScanner& m_scanner;
    TermParser m_terms;
    std::size_t m_conditionStart = 0;
    int m_openConditions = 0;
};

/// These are the causes of errors.
std::string noSuchFunction(std::string_view name);
inline std::string misplacedTerm(std::string_view term)
{
    return std::string(term) + " is a term, and terms go before \"where\"";
}

} // namespace orrery::detail
