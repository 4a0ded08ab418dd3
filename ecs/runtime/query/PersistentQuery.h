#pragma once

#include "ecs/runtime/query/Query.h"
#include "ecs/world/PersistentState.h"

namespace orrery {

/// A component that an entity lost, or took with it when it stopped matching.
template <class T>
struct Removed {
    Entity entity;
    std::shared_ptr<const T> value; ///< Its last one. Null only if it can neither be copied nor was moved out.
};

namespace detail {

class AnyPersistentQuery {
public:
    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] std::size_t count() const { return state().tracked.front().holders.count(); }

    /// The matches at the last refresh, in ascending index. Some may have been destroyed since.
    [[nodiscard]] std::vector<Entity> entities() const { return state().entities(*m_registry); }

    /// The net difference between the last two refreshes.
    [[nodiscard]] std::vector<Entity> added() const { return state().tracked.front().added; }
    [[nodiscard]] std::vector<Entity> removed() const;

    /// The entities that gained a queried component or joined with it, once for each subtype.
    template <Storable T>
    [[nodiscard]] std::vector<Entity> added() const
    {
        return addedOf(nativeType<T>());
    }

    template <Storable T>
    [[nodiscard]] std::vector<Removed<T>> removed() const
    {
        std::vector<Removed<T>> typed;
        for (const auto& [entity, value] : removedOf(nativeType<T>()))
            typed.push_back({entity, std::static_pointer_cast<const T>(value)});
        return typed;
    }

protected:
    using Select = RowSet (*)(Registry&);

    /// These find the query, or start it.
    AnyPersistentQuery(Registry& registry, std::string name, const TermPlan& plan, Select select);
    AnyPersistentQuery(Registry& registry, std::string name, std::string text);

    static void registerTypes(SystemDeclaration& declaration, const TermPlan& plan);

private:
    [[nodiscard]] const PersistentState& state() const;
    [[nodiscard]] std::vector<std::pair<const TrackedType*, std::size_t>> trackedAs(const NativeType& native) const;
    [[nodiscard]] std::vector<Entity> addedOf(const NativeType& native) const;
    [[nodiscard]] std::vector<Removed<void>> removedOf(const NativeType& native) const;

    Registry* m_registry;
    std::string m_name;
};

} // namespace detail

/// A query whose matches change only at a refresh, which begins each frame; it is empty until its first.
/// As a system's parameter it declares no access: look values up through Read or Write.
template <class... Terms>
class PersistentQuery : public detail::AnyPersistentQuery {
public:
    explicit PersistentQuery(Registry& registry, std::string given = {})
        : AnyPersistentQuery(registry, std::move(given), detail::RowFetcher<Terms...>::plan(), select)
    {
    }

    PersistentQuery(Registry& registry, std::string given, std::string text)
        requires(sizeof...(Terms) == 0)
        : AnyPersistentQuery(registry, std::move(given), std::move(text))
    {
    }

    explicit PersistentQuery(SystemContext& context) : PersistentQuery(context.registry) {}

    static void declare(SystemDeclaration& declaration)
    {
        registerTypes(declaration, detail::RowFetcher<Terms...>::plan());
        declaration.onceAdded([](Registry& registry) { std::ignore = PersistentQuery(registry); });
    }

private:
    static RowSet select(Registry& registry) { return Query<Terms...>(registry).rows(); }
};

} // namespace orrery
