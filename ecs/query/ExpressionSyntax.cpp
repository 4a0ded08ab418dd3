// The parts of "ecs/query/QuerySyntax.h" that are about expressions.

#include "ecs/base/Text.h"
#include "ecs/query/QuerySyntax.h"

#include <algorithm>

namespace orrery {
namespace {

/// How tightly it holds its operands.
int precedenceOf(ExpressionSyntax::Op op)
{
    using enum ExpressionSyntax::Op;
    switch (op) {
    case Or:
    case And:
        return 1;
    case Not:
        return 2;
    case Compare:
        return 3;
    case Add:
    case Subtract:
        return 4;
    case Multiply:
    case Divide:
    case Remainder:
        return 5;
    default:
        return op == Negate ? 6 : 7;
    }
}

std::string operandText(const ExpressionSyntax& operand, int leastPrecedence)
{
    const std::string text = toText(operand);
    return precedenceOf(operand.op) < leastPrecedence ? '(' + text + ')' : text;
}

std::string listText(const ExpressionSyntax& whole, std::string_view separator, int leastPrecedence)
{
    std::vector<std::string> parts(whole.operands.size());
    std::ranges::transform(whole.operands, parts.begin(),
                           [=](const ExpressionSyntax& operand) { return operandText(operand, leastPrecedence); });
    return detail::joined(parts, separator);
}

bool isNumberConstant(const ExpressionSyntax& expression)
{
    return expression.op == ExpressionSyntax::Op::Operand && expression.operand.constant.isNumber();
}

std::string comparedText(const ExpressionSyntax& side)
{
    return isNumberConstant(side) ? toText(side.operand) : operandText(side, precedenceOf(ExpressionSyntax::Op::Add));
}

std::string backText(const TimeBack& back)
{
    if (back.empty())
        return {};
    return ", " + (back.frames != 0 ? std::to_string(back.frames) : numberText(back.seconds) + 's');
}

TimeBack reachOf(const ExpressionSyntax& expression)
{
    TimeBack reach;
    for (const ExpressionSyntax& operand : expression.operands) {
        const TimeBack inner = reachOf(operand);
        reach = {std::max(reach.frames, inner.frames), std::max(reach.seconds, inner.seconds)};
    }
    // Seconds are rounded to frames, which adds less than one.
    if (expression.looksBack())
        reach = {reach.frames + std::max<std::uint64_t>(expression.back.frames, 1),
                 reach.seconds + expression.back.seconds};
    return reach;
}

} // namespace

ExpressionSyntax ExpressionSyntax::of(OperandSyntax operand)
{
    ExpressionSyntax expression;
    expression.offset = operand.offset;
    expression.operand = std::move(operand);
    return expression;
}

ExpressionSyntax ExpressionSyntax::of(Op op, std::vector<ExpressionSyntax> operands)
{
    ExpressionSyntax expression;
    expression.op = op;
    expression.offset = operands.empty() ? 0 : operands.front().offset;
    expression.operands = std::move(operands);
    return expression;
}

ExpressionSyntax ExpressionSyntax::comparing(ExpressionSyntax left, Comparison comparison, ExpressionSyntax right)
{
    ExpressionSyntax expression = of(Op::Compare, {});
    expression.offset = left.offset;
    expression.comparison = comparison;
    expression.operands.push_back(std::move(left));
    expression.operands.push_back(std::move(right));
    return expression;
}

std::span<const QueryFunction> queryFunctions()
{
    using enum ExpressionSyntax::Op;
    static constexpr std::array<QueryFunction, 19> functions{{
        {Abs, "abs", 1, "abs(X)", "a number without its sign"},
        {Floor, "floor", 1, "floor(X)", "a number rounded down"},
        {Sqrt, "sqrt", 1, "sqrt(X)", "the square root"},
        {Min, "min", 2, "min(X, Y)", "the lesser of two numbers"},
        {Max, "max", 2, "max(X, Y)", "the greater of two numbers"},
        {Length, "length", 1, "length(V)", "how long a vector is"},
        {Distance, "distance", 2, "distance(V, W)", "how far apart two vectors are"},
        {Contains, "contains", 2, "contains(TEXT, PART)", "whether a text has that in it"},
        {Size, "size", 1, "size(LIST)", "how many elements a list has"},
        {Finite, "finite", 1, "finite(X)", "whether it has no NaN and no infinity"},
        {Has, "has", 1, "has(X)", "whether a component or a field is there"},
        {Was, "was", 1, "was(X, N)", "its value at the end of an earlier frame"},
        {Changed, "changed", 1, "changed(X, N)", "whether it differs from what it was"},
        {Ever, "ever", 1, "ever(CONDITION, N)", "whether it holds, or held at the end of a recent frame"},
        {Count, "count", 1, "count()", "the number of matches"},
        {Sum, "sum", 1, "sum(X)", "the sum over all matches"},
        {Mean, "mean", 1, "mean(X)", "the mean over all matches"},
        {Least, "min", 1, "min(X)", "the least among all matches"},
        {Greatest, "max", 1, "max(X)", "the greatest among all matches"},
    }};
    return functions;
}

const QueryFunction& queryFunction(ExpressionSyntax::Op call)
{
    return *std::ranges::find(queryFunctions(), call, &QueryFunction::op);
}

std::string ColumnSyntax::heading() const
{
    if (!name.empty())
        return name;
    return written.empty() ? toText(value) : written;
}

TimeBack QuerySyntax::reach() const
{
    TimeBack reach;
    const auto add = [&reach](const ExpressionSyntax& expression) {
        const TimeBack own = reachOf(expression);
        reach = {std::max(reach.frames, own.frames), std::max(reach.seconds, own.seconds)};
    };
    std::ranges::for_each(conditions, add);
    std::ranges::for_each(columns, add, &ColumnSyntax::value);
    std::ranges::for_each(groups, add, &ColumnSyntax::value);
    return reach;
}

std::string toText(const ExpressionSyntax& expression)
{
    using Op = ExpressionSyntax::Op;
    const std::vector<ExpressionSyntax>& operands = expression.operands;
    const int precedence = precedenceOf(expression.op);
    if (expression.isCall())
        return std::string(queryFunction(expression.op).name) + '(' + listText(expression, ", ", 0) +
               backText(expression.back) + ')';
    switch (expression.op) {
    case Op::Operand: {
        // In arithmetic, 2 and 2.0 differ.
        const std::string text = toText(expression.operand);
        const bool looksWhole =
            expression.operand.constant.as<double>() && text.find_first_not_of("-0123456789") == std::string::npos;
        return looksWhole ? text + ".0" : text;
    }
    case Op::Tuple:
        return '(' + listText(expression, ", ", 0) + ')';
    case Op::Or:
    case Op::And:
        return listText(expression, expression.op == Op::And ? " and " : " or ", precedence + 1);
    case Op::Not:
        return "not " + operandText(operands.front(), precedence);
    case Op::Compare:
        return comparedText(operands[0]) + ' ' + std::string(toText(expression.comparison)) + ' ' +
               comparedText(operands[1]);
    case Op::Negate:
        return '-' + operandText(operands.front(), precedence + (isNumberConstant(operands.front()) ? 2 : 1));
    default:
        break;
    }
    const char symbol =
        std::string_view("+-*/%")[static_cast<std::size_t>(expression.op) - static_cast<std::size_t>(Op::Add)];
    return operandText(operands[0], precedence) + ' ' + symbol + ' ' + operandText(operands[1], precedence + 1);
}

} // namespace orrery
