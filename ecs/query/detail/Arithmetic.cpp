#include "ecs/query/detail/Arithmetic.h"

#include <limits>

namespace orrery::detail {
namespace {

std::optional<Value> calculateWhole(ExpressionSyntax::Op op, WideInteger left, WideInteger right)
{
    using enum ExpressionSyntax::Op;
    switch (op) {
    case Add:
        return narrowed(left + right);
    case Subtract:
        return narrowed(left - right);
    case Multiply: {
        // Two of the largest would overflow even the wide type.
        constexpr double surelyTooLarge = 0x1p65;
        return std::abs(static_cast<double>(left) * static_cast<double>(right)) > surelyTooLarge
                   ? std::nullopt
                   : narrowed(left * right);
    }
    case Remainder:
        return right == 0 ? std::nullopt : narrowed(left % right);
    case Negate:
        return narrowed(-left);
    case Abs:
        return narrowed(left < 0 ? -left : left);
    case Min:
        return narrowed(right < left ? right : left);
    case Max:
        return narrowed(right > left ? right : left);
    default:
        return narrowed(left);
    }
}

} // namespace

WideInteger widened(const Value& integer)
{
    const auto* small = integer.as<std::int64_t>();
    return small ? WideInteger{*small} : WideInteger{std::get<std::uint64_t>(integer.variant())};
}

std::optional<Value> narrowed(WideInteger integer)
{
    if (integer < std::numeric_limits<std::int64_t>::min() || integer >= WideInteger{1} << 64U)
        return std::nullopt;
    return integer < 0 ? Value(static_cast<std::int64_t>(integer)) : Value(static_cast<std::uint64_t>(integer));
}

std::optional<Value> asNumber(std::optional<Value> value)
{
    if (!value || value->isNumber())
        return value;
    const auto* text = value->as<std::string>();
    return text && containsNonFinite(*value) ? parseNumber(*text) : std::nullopt;
}

std::optional<Value> calculate(ExpressionSyntax::Op op, const Value& left, const Value& right)
{
    using enum ExpressionSyntax::Op;
    const bool givesReal = op == Divide || op == Sqrt;
    if (left.isInteger() && right.isInteger() && !givesReal)
        return calculateWhole(op, widened(left), widened(right));
    const double real = withOperator(op, [&]<ExpressionSyntax::Op known>() {
        return calculateReal<known>(left.toDouble().value_or(0), right.toDouble().value_or(0));
    });
    const bool staysSingle = op >= Negate && !givesReal && left.as<float>() && right.as<float>();
    return staysSingle ? Value(static_cast<float>(real)) : Value(real);
}

bool holds(Comparison comparison, std::partial_ordering order)
{
    switch (comparison) {
    case Comparison::Equal:
        return std::is_eq(order);
    case Comparison::NotEqual:
        return std::is_neq(order);
    case Comparison::Less:
        return std::is_lt(order);
    case Comparison::LessOrEqual:
        return std::is_lteq(order);
    case Comparison::Greater:
        return std::is_gt(order);
    case Comparison::GreaterOrEqual:
        break;
    }
    return std::is_gteq(order);
}

Comparison mirrored(Comparison comparison)
{
    for (const auto& [one, other] :
         {std::pair(Comparison::Less, Comparison::Greater), {Comparison::LessOrEqual, Comparison::GreaterOrEqual}}) {
        if (comparison == one || comparison == other)
            return comparison == one ? other : one;
    }
    return comparison;
}

} // namespace orrery::detail
