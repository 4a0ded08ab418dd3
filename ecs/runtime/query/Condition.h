#pragma once

#include "ecs/runtime/query/detail/Term.h"

#include <algorithm>

namespace orrery {

/// A string as a condition's constant: `Equal<&Name::value, Text("hero")>`.
template <std::size_t Size>
struct Text {
    std::array<char, Size> letters{};

    // NOLINTNEXTLINE(modernize-avoid-c-arrays): that is the type of a string literal.
    explicit consteval Text(const char (&literal)[Size]) { std::ranges::copy(literal, letters.begin()); }
};

/// A term that passes the rows for which `Compare()(left, right)` is true, and yields nothing. Each side is a
/// constant, or a pointer to a member or const getter of a component that the query requires at its top level.
template <auto Left, class Compare, auto Right>
struct Condition {
    using ConditionSides = void;
};

namespace detail {

template <Comparison How>
struct Comparing {
    static constexpr Comparison comparison = How;

    template <class Left, class Right>
    constexpr bool operator()(const Left& left, const Right& right) const
    {
        // The usual conversions would make -1 greater than an unsigned 0.
        if constexpr (std::is_integral_v<Left> && std::is_integral_v<Right> &&
                      std::is_signed_v<Left> != std::is_signed_v<Right>)
            return (*this)(std::cmp_greater(+left, +right) - std::cmp_less(+left, +right), 0);
        else if constexpr (std::is_arithmetic_v<Left> && std::is_arithmetic_v<Right> && !std::same_as<Left, Right>)
            return (*this)(static_cast<std::common_type_t<Left, Right, long long>>(left),
                           static_cast<std::common_type_t<Left, Right, long long>>(right));
        else if constexpr (How == Comparison::Equal)
            return left == right;
        else if constexpr (How == Comparison::NotEqual)
            return left != right;
        else if constexpr (How == Comparison::Less)
            return left < right;
        else if constexpr (How == Comparison::LessOrEqual)
            return left <= right;
        else if constexpr (How == Comparison::Greater)
            return left > right;
        else
            return left >= right;
    }
};

} // namespace detail

template <auto Left, auto Right>
using Equal = Condition<Left, detail::Comparing<Comparison::Equal>, Right>;
template <auto Left, auto Right>
using NotEqual = Condition<Left, detail::Comparing<Comparison::NotEqual>, Right>;
template <auto Left, auto Right>
using Less = Condition<Left, detail::Comparing<Comparison::Less>, Right>;
template <auto Left, auto Right>
using LessOrEqual = Condition<Left, detail::Comparing<Comparison::LessOrEqual>, Right>;
template <auto Left, auto Right>
using Greater = Condition<Left, detail::Comparing<Comparison::Greater>, Right>;
template <auto Left, auto Right>
using GreaterOrEqual = Condition<Left, detail::Comparing<Comparison::GreaterOrEqual>, Right>;

} // namespace orrery
