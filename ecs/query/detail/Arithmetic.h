#pragma once

#include "ecs/query/QuerySyntax.h"

#include <cmath>

/// What the operators of queries do to single numbers.
namespace orrery::detail {

/// Room for a product or a long sum of 64-bit integers.
__extension__ using WideInteger = __int128;

WideInteger widened(const Value& integer);
/// Empty where neither an `i64` nor a `u64` holds it.
std::optional<Value> narrowed(WideInteger integer);

/// Empty for what is no number. Untyped data has NaN and the infinities as text.
std::optional<Value> asNumber(std::optional<Value> value);

/// An operator with one operand ignores `right`. Empty for an overflow, and for a remainder of a division by zero.
std::optional<Value> calculate(ExpressionSyntax::Op op, const Value& left, const Value& right);

template <ExpressionSyntax::Op op>
double calculateReal(double left, double right)
{
    using enum ExpressionSyntax::Op;
    if constexpr (op == Add)
        return left + right;
    else if constexpr (op == Subtract)
        return left - right;
    else if constexpr (op == Multiply)
        return left * right;
    else if constexpr (op == Divide)
        return left / right;
    else if constexpr (op == Remainder)
        return std::fmod(left, right);
    else if constexpr (op == Negate)
        return -left;
    else if constexpr (op == Abs)
        return std::abs(left);
    else if constexpr (op == Floor)
        return std::floor(left);
    else if constexpr (op == Sqrt)
        return std::sqrt(left);
    else if constexpr (op == Min)
        return right < left || std::isnan(right) ? right : left;
    else
        return right > left || std::isnan(right) ? right : left;
}

/// Calls `use.template operator()<op>()`, for one of the operators from Add to Max.
template <ExpressionSyntax::Op tried = ExpressionSyntax::Op::Add, class Use>
auto withOperator(ExpressionSyntax::Op op, const Use& use)
{
    if constexpr (tried != ExpressionSyntax::Op::Max) {
        if (op != tried)
            return withOperator<static_cast<ExpressionSyntax::Op>(static_cast<int>(tried) + 1)>(op, use);
    }
    return use.template operator()<tried>();
}

bool holds(Comparison comparison, std::partial_ordering order);
/// What says the same with its sides swapped.
Comparison mirrored(Comparison comparison);

} // namespace orrery::detail
