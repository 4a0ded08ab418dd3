#pragma once

#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/query/detail/QueryCore.h"

#include <tuple>

/// How each kind of term is fetched. A `Term` has the `Value` that it yields, void for none; `plan`, which says the
/// rest as data; `contains` and `fetch` for one row; and `enter`, which is true when `fetchInPage` will do instead.
namespace orrery::detail {

template <class T>
concept IsCondition = requires { typename T::ConditionSides; };

/// Lets a debugger spell the built-in modifiers as query text. It is no member of theirs, since a class that derives
/// from one may combine its operands otherwise.
template <class M>
inline constexpr TermKind modifierKind = TermKind::CustomModifier;

/// For the terms that have nothing to gain from knowing the page.
struct PagelessTerm {
    static bool enter(PageIndex /*page*/) { return true; }
};

/// A component; `const` makes it read-only.
template <class T>
class Term {
    using Component = std::remove_const_t<T>;
    static_assert(Storable<Component>, "A query's term is a plain or const type, never a reference.");
    static_assert(!IsCondition<Component>, "A condition must be a top-level term; it cannot go inside a modifier.");
    static_assert(
        !requires { typename Component::Operands; },
        "A modifier needs a static combine function that takes one RowBits for each operand.");

public:
    using Value = Accessed<T>&;

    explicit Term(const QueryCore& query)
    {
        Registry& registry = query.registry();
        if (const auto type = lookUpNative(registry, nativeType<Component>(), Role::Component))
            m_columns = {RegistryAccess::tables(registry), *type};
    }

    static TermPlan plan() { return {.kind = TermKind::Component, .type = &nativeType<Component>(), .use = useOf<T>}; }

    [[nodiscard]] bool contains(EntityIndex index) const { return m_columns.has(index); }

    [[nodiscard]] Value fetch(EntityIndex index) const
    {
        static_assert(!std::same_as<T, Parent>, "Query for const Parent, and change it with setParent or a command.");
        if constexpr (Tag<T>) {
            static const Component tag{};
            return tag;
        } else {
            return *static_cast<T*>(m_columns.find(index, useOf<T>));
        }
    }

    bool enter(PageIndex page)
    {
        if constexpr (!Tag<T>)
            m_array = static_cast<T*>(m_columns.pageArray(page, useOf<T>));
        return Tag<T> || m_array;
    }

    [[nodiscard]] Value fetchInPage(std::size_t slot) const
        requires(!Tag<T> && !std::is_abstract_v<T>)
    {
        return m_array[slot];
    }

private:
    FamilyColumns m_columns;
    T* m_array = nullptr;
};

template <class T>
    requires std::same_as<const T, const Entity> || std::same_as<const T, const EntityTable>
class Term<T> : public PagelessTerm {
public:
    using Value = Entity;

    explicit Term(const QueryCore& query) : m_entities(&query.registry().resource<EntityTable>()) {}

    static TermPlan plan() { return {TermKind::Id}; }
    static bool contains(EntityIndex /*index*/) { return true; }
    [[nodiscard]] Entity fetch(EntityIndex index) const { return m_entities->at(index); }

private:
    const EntityTable* m_entities;
};

template <class T>
    requires Queryable<std::remove_const_t<T>>
class Term<T> : public PagelessTerm {
    using Source = std::remove_const_t<T>;
    static_assert(Queryable<T>, "A const Queryable needs const contains and fetch functions.");
    static constexpr Use use = std::is_const_v<T> ? Use::Read : Use::Write;

public:
    using Value = decltype(std::declval<T&>().fetch(EntityIndex()));

    /// `use` is Read where a modifier above it never fetches.
    explicit Term(const QueryCore& query, Use most = Use::Write)
        : m_source(static_cast<T*>(query.source(nativeType<Source>(), std::min(use, most))))
    {
    }

    static TermPlan plan()
    {
        TermPlan made{.kind = TermKind::Source, .type = &nativeType<Source>(), .use = use};
        made.contains = [](void* source, EntityIndex index) -> bool {
            return static_cast<T*>(source)->contains(index);
        };
        if constexpr (Lockable<Source>)
            made.lock = &lockFunctionsOf<Source>;
        return made;
    }

    [[nodiscard]] bool contains(EntityIndex index) const { return m_source->contains(index); }
    [[nodiscard]] Value fetch(EntityIndex index) const { return m_source->fetch(index); }

private:
    T* m_source;
};

/// What a term yields, as a tuple of one element or of none.
template <class AnyTerm>
auto yieldOf(const AnyTerm& term, [[maybe_unused]] EntityIndex index)
{
    if constexpr (std::is_void_v<typename AnyTerm::Value>)
        return std::tuple();
    else
        return std::tuple<typename AnyTerm::Value>(term.fetch(index));
}

/// One operand of a modifier, at one row.
template <class T>
class Operand {
public:
    using Value = Term<T>::Value;

    Operand(const Term<T>& term, EntityIndex index) : m_term(term), m_index(index) {}

    [[nodiscard]] bool present() const { return m_term.contains(m_index); }
    [[nodiscard]] Value value() const { return m_term.fetch(m_index); }
    [[nodiscard]] auto values() const { return yieldOf(m_term, m_index); }

    /// A Boolean for a tag or a term that yields nothing, a pointer for a reference, and otherwise a std::optional.
    [[nodiscard]] auto maybe() const
    {
        if constexpr (modifierKind<std::remove_const_t<T>> == TermKind::Optionally)
            return value();
        else if constexpr (std::is_void_v<Value> || (std::is_reference_v<Value> && Tag<std::remove_reference_t<Value>>))
            return present();
        else if constexpr (std::is_reference_v<Value>)
            return present() ? std::addressof(value()) : nullptr;
        else
            return present() ? std::optional<Value>(value()) : std::nullopt;
    }

private:
    const Term<T>& m_term;
    EntityIndex m_index;
};

template <class M, class... Operands>
struct ModifierValue {
    using Type = void;
};

template <class M, class... Operands>
    requires requires(const Operand<Operands>&... operands) { M::fetch(operands...); }
struct ModifierValue<M, Operands...> {
    using Type = decltype(M::fetch(std::declval<const Operand<Operands>&>()...));
};

template <class M, class List = M::Operands>
class ModifierTerm;

template <class M, class... Operands>
class ModifierTerm<M, TermList<Operands...>> : public PagelessTerm {
public:
    using Value = ModifierValue<M, Operands...>::Type;

    explicit ModifierTerm([[maybe_unused]] const QueryCore& query, [[maybe_unused]] Use most = Use::Write)
        : m_operands(operandTerm<Operands>(query, std::is_void_v<Value> ? Use::Read : most)...)
    {
    }

    static TermPlan plan()
    {
        TermPlan made{modifierKind<M>, {Term<Operands>::plan()...}, !std::is_void_v<Value>, &typeid(M)};
        if constexpr (modifierKind<M> == TermKind::CustomModifier)
            made.combine = combinePages;
        return made;
    }

    [[nodiscard]] bool contains([[maybe_unused]] EntityIndex index) const
    {
        const auto combined = [&](const auto&... operand) { return M::combine(RowBits{operand.contains(index)}...); };
        return (std::apply(combined, m_operands) & 1U) != 0;
    }

    [[nodiscard]] Value fetch(EntityIndex index) const
    {
        return std::apply(
            [index](const Term<Operands>&... operand) -> Value { return M::fetch(Operand(operand, index)...); },
            m_operands);
    }

private:
    template <class T>
    static Term<T> operandTerm(const QueryCore& query, [[maybe_unused]] Use most)
    {
        if constexpr (std::constructible_from<Term<T>, const QueryCore&, Use>)
            return Term<T>(query, most);
        else
            return Term<T>(query);
    }

    static void combinePages([[maybe_unused]] std::span<const PageMask> operands, PageMask& result)
    {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            for (std::size_t word = 0; word < pageWords; ++word)
                result.words[word] = M::combine(operands[I].words[word]...);
        }(std::index_sequence_for<Operands...>());
    }

    std::tuple<Term<Operands>...> m_operands;
};

template <class T>
    requires Modifier<std::remove_const_t<T>>
class Term<T> : public ModifierTerm<std::remove_const_t<T>> {
public:
    using ModifierTerm<std::remove_const_t<T>>::ModifierTerm;
};

} // namespace orrery::detail
