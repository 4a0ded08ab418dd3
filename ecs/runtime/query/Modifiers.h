#pragma once

// The built-in modifiers. They nest freely, and are written as a user's would be.

#include "ecs/runtime/query/detail/Term.h"

namespace orrery {

/// Always matches. It yields a pointer for a component, a Boolean for a tag, and otherwise a std::optional.
/// As a visitor's parameter it holds that.
template <class T>
class Maybe {
public:
    using Operands = TermList<T>;
    static constexpr RowBits combine(RowBits /*operand*/) { return ~RowBits(); }
    static auto fetch(const detail::Operand<T>& operand) { return operand.maybe(); }

    using Optional = decltype(std::declval<detail::Operand<T>>().maybe());

    explicit Maybe(Optional optional) : m_optional(std::move(optional)) {}
    explicit operator bool() const { return static_cast<bool>(m_optional); }
    auto* operator->() const { return std::addressof(**this); }

    auto& operator*() const
    {
        static_assert(!std::same_as<Optional, bool>, "An optional tag is only a Boolean; it has no value.");
        return *m_optional;
    }

private:
    Optional m_optional;
};

/// Matches the living entities that the operand does not, and yields nothing.
template <class T>
struct Not {
    using Operands = TermList<T>;
    static constexpr RowBits combine(RowBits operand) { return ~operand; }
};

/// Matches where every operand does, and yields nothing. An empty list imposes nothing, here and in the next two.
template <class... Terms>
struct AllOf {
    using Operands = TermList<Terms...>;
    static constexpr RowBits combine(std::same_as<RowBits> auto... operands) { return (~RowBits() & ... & operands); }
};

template <class... Terms>
struct AnyOf {
    using Operands = TermList<Terms...>;

    static constexpr RowBits combine(std::same_as<RowBits> auto... operands)
    {
        return ((sizeof...(Terms) == 0 ? ~RowBits() : 0) | ... | operands);
    }
};

template <class... Terms>
using NoneOf = AllOf<Not<Terms>...>;

/// Matches without fetching.
template <class T>
using Require = AllOf<T>;

/// Yields a tuple of what its operands yield.
template <class... Terms>
struct And : AllOf<Terms...> {
    static_assert(sizeof...(Terms) >= 2, "And takes two or more operands.");
    static auto fetch(const auto&... operands) { return std::tuple_cat(operands.values()...); }
};

/// Yields a tuple of what Maybe would for each operand.
template <class... Terms>
struct Or : AnyOf<Terms...> {
    static_assert(sizeof...(Terms) >= 2, "Or takes two or more operands.");
    static auto fetch(const auto&... operands)
    {
        return std::tuple<decltype(operands.maybe())...>(operands.maybe()...);
    }
};

/// Matches where an odd number of operands do, and yields as Or does.
template <class... Terms>
struct Xor : Or<Terms...> {
    static constexpr RowBits combine(std::same_as<RowBits> auto... operands) { return (RowBits() ^ ... ^ operands); }
};

namespace detail {

template <class T>
inline constexpr TermKind modifierKind<Maybe<T>> = TermKind::Optionally;
template <class T>
inline constexpr TermKind modifierKind<Not<T>> = TermKind::Complement;
template <class... Terms>
inline constexpr TermKind modifierKind<AllOf<Terms...>> = TermKind::Every;
template <class... Terms>
inline constexpr TermKind modifierKind<AnyOf<Terms...>> = sizeof...(Terms) == 0 ? TermKind::Every : TermKind::Some;
template <class... Terms>
inline constexpr TermKind modifierKind<And<Terms...>> = TermKind::Every;
template <class... Terms>
inline constexpr TermKind modifierKind<Or<Terms...>> = TermKind::Some;
template <class... Terms>
inline constexpr TermKind modifierKind<Xor<Terms...>> = TermKind::Odd;

} // namespace detail

/// Matches the entities that have these exact types and no other component, and yields nothing.
/// It takes the place of AllOf, AnyOf and NoneOf.
template <class... Components>
struct Exactly {};

template <class... Components>
class detail::Term<Exactly<Components...>> : public PagelessTerm {
    static_assert((!Modifier<std::remove_const_t<Components>> && ...), "Exactly lists plain components.");

public:
    using Value = void;

    explicit Term(const QueryCore& query) : m_registry(&query.registry()) {}

    static TermPlan plan() { return {TermKind::ExactSet, {Term<Components>::plan()...}, false}; }

    [[nodiscard]] bool contains(EntityIndex index) const
    {
        return passes(*m_registry, QueryCore(*m_registry, exactPlan(), {Locking::Off, {}}).filter(), index);
    }

private:
    static const TermPlan& exactPlan()
    {
        static const TermPlan made = plan();
        return made;
    }

    Registry* m_registry;
};

} // namespace orrery
