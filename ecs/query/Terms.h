#pragma once

#include "ecs/detail/RegistryAccess.h"
#include "ecs/query/Filter.h"
#include "ecs/query/QuerySyntax.h"

#include <tuple>

namespace orrery {

/// Always matches, and yields a pointer that is null where the component is absent.
template <class T>
struct Maybe {};

/// Matches entities without T, and yields nothing.
template <class T>
struct Not {};

/// Matches entities with T, and yields nothing.
template <class T>
struct Require {};

namespace detail {

/// How a query matches, publishes and fetches one term. This one is a component; `const` makes it read-only.
template <class T>
class Term {
public:
    using Component = std::remove_const_t<T>;
    using Yielded = std::conditional_t<std::is_empty_v<T>, const T, T>;
    static_assert(Storable<Component>, "A query term must be a component, Entity, Maybe, Not or Require.");
    static_assert(!std::same_as<T, Parent>, "Query for const Parent, and change it with setParent or a command.");

    explicit Term(Registry& registry) : m_type(RegistryAccess::lookUp(registry, nativeType<Component>()))
    {
        if (m_type)
            m_column = &RegistryAccess::tables(registry)[*m_type];
    }

    static TermSyntax describeFor(SystemDeclaration& declaration)
    {
        const TypeId type = declaration.registerType<Component>();
        return TermSyntax::component(declaration.registry().schema().displayName(type));
    }

    static TermSyntax declare(SystemDeclaration& declaration)
    {
        declaration.use(declaration.registerType<Component>(), std::is_const_v<Yielded> ? Use::Read : Use::Write);
        return describeFor(declaration);
    }

    [[nodiscard]] Filter filter() const { return m_type ? Filter::has(*m_type) : Filter::of(Filter::Op::Any, {}); }

    /// Prepares to fetch from a page. True when its values lie in one array.
    bool enter(PageIndex page)
    {
        if (!m_column)
            return true;
        if constexpr (!std::is_const_v<Yielded>)
            m_column->markDirty(page);
        m_array = static_cast<Yielded*>(m_column->pageArray(page));
        return m_array != nullptr;
    }

    template <bool InArray>
    [[nodiscard]] std::tuple<Yielded&> fetch(EntityIndex base, std::size_t slot) const
    {
        if constexpr (InArray && !std::is_empty_v<T>)
            return {m_array[slot]};
        else
            return {*find(base + static_cast<EntityIndex>(slot))};
    }

    [[nodiscard]] Yielded* find(EntityIndex index) const
    {
        return m_column ? static_cast<Yielded*>(m_column->find(index)) : nullptr;
    }

private:
    std::optional<TypeId> m_type;
    Column* m_column = nullptr;
    Yielded* m_array = nullptr;
};

template <>
class Term<Entity> {
public:
    explicit Term(Registry& registry) : m_entities(&RegistryAccess::entities(registry)) {}

    static std::optional<TermSyntax> declare(SystemDeclaration& /*declaration*/) { return std::nullopt; }
    static Filter filter() { return {}; }
    static bool enter(PageIndex /*page*/) { return true; }

    template <bool InArray>
    [[nodiscard]] std::tuple<Entity> fetch(EntityIndex base, std::size_t slot) const
    {
        return {m_entities->at(base + static_cast<EntityIndex>(slot))};
    }

private:
    const EntityTable* m_entities;
};

template <class T>
class Term<Maybe<T>> {
public:
    explicit Term(Registry& registry) : m_inner(registry) {}

    static TermSyntax declare(SystemDeclaration& declaration)
    {
        return TermSyntax::modifier(TermSyntax::Op::Maybe, {Term<T>::declare(declaration)});
    }

    static Filter filter() { return {}; }

    bool enter(PageIndex page)
    {
        m_inner.enter(page);
        return true;
    }

    template <bool InArray>
    [[nodiscard]] auto fetch(EntityIndex base, std::size_t slot) const
    {
        return std::tuple(m_inner.find(base + static_cast<EntityIndex>(slot)));
    }

private:
    Term<T> m_inner;
};

/// Presence cannot change while declaring systems run, so these terms declare no access.
template <class T, bool Wanted>
class PresenceTerm {
public:
    explicit PresenceTerm(Registry& registry) : m_inner(registry) {}

    static TermSyntax declare(SystemDeclaration& declaration)
    {
        if constexpr (Wanted)
            return Term<const T>::describeFor(declaration);
        else
            return TermSyntax::modifier(TermSyntax::Op::Not, {Term<const T>::describeFor(declaration)});
    }

    [[nodiscard]] Filter filter() const { return Wanted ? m_inner.filter() : Filter::negation(m_inner.filter()); }
    static bool enter(PageIndex /*page*/) { return true; }

    template <bool InArray>
    static std::tuple<> fetch(EntityIndex /*base*/, std::size_t /*slot*/)
    {
        return {};
    }

private:
    Term<const T> m_inner;
};

template <class T>
class Term<Not<T>> : public PresenceTerm<T, false> {
    using PresenceTerm<T, false>::PresenceTerm;
};

template <class T>
class Term<Require<T>> : public PresenceTerm<T, true> {
    using PresenceTerm<T, true>::PresenceTerm;
};

} // namespace detail
} // namespace orrery
