#pragma once

// What a query's terms can be besides components. The built-in modifiers are in "ecs/runtime/query/Modifiers.h".

#include "ecs/base/Entity.h"

#include <concepts>

namespace orrery {

/// A source of values by entity index. A query takes it from its options, or else from the world's resources.
/// `contains` is asked only about rows that the component terms let through.
template <class Source>
concept Queryable = requires(Source& source, EntityIndex index) {
    typename Source::Value;
    { source.contains(index) } -> std::convertible_to<bool>;
    { source.fetch(index) } -> std::convertible_to<const std::remove_reference_t<typename Source::Value>&>;
};

template <class... Terms>
struct TermList {};

/// One bit for each of 64 entities.
using RowBits = std::uint64_t;

namespace detail {

template <class M, class... Operands>
consteval bool combinesBitsOf(TermList<Operands...> /*operands*/)
{
    return requires {
        {
            M::combine((static_cast<void>(std::type_identity<Operands>()), RowBits())...)
        } -> std::convertible_to<RowBits>;
    };
}

} // namespace detail

/// A term made of others, which it lists as `using Operands = TermList<...>`.
///
/// `static RowBits combine(RowBits...)` says which rows match, given those that match each operand.
/// `static auto fetch(const auto&... operands)` gives what a row yields; without it the term only filters.
/// Each operand offers `present()`, `value()` where it is present, and `maybe()`, which is what Maybe would yield.
template <class M>
concept Modifier = requires { typename M::Operands; } && detail::combinesBitsOf<M>(typename M::Operands());

/// Whether a query holds the locks of its operands while it lives.
enum class Locking : std::uint8_t { Off, On };

} // namespace orrery
