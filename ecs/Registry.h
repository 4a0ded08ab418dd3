#pragma once

#include "ecs/BuiltIns.h"
#include "ecs/Error.h"
#include "ecs/WorldView.h"
#include "ecs/entity/Hierarchy.h"
#include "ecs/reflect/Box.h"
#include "ecs/schedule/Schedule.h"
#include "ecs/storage/Tables.h"

namespace orrery {

class Commands;
class Snapshot;
template <class... Terms>
class Query;

namespace detail {
class RegistryAccess;
class RowWatchers;
} // namespace detail

/// Any class or enum can be a component, a resource or an event, with no base class.
template <class T>
concept Storable = std::same_as<T, std::remove_cvref_t<T>> && std::move_constructible<T>;

/// A live world. Include "ecs/Ecs.h" for queries, commands and systems as well.
/// One thread uses a registry at a time; the schedule lends it to others under the access that systems declare.
class Registry final : public WorldView {
public:
    Registry();
    Registry(const Registry&) = delete;
    Registry& operator=(const Registry&) = delete;
    ~Registry() override;

    // Types

    /// Registering again changes nothing. If the world already has a type of that name, T binds to it when their
    /// fields agree; otherwise using T throws, and systems that need it cannot run.
    template <Storable T>
    TypeId registerComponent(const TypeOptions& options = {})
    {
        return registerNative(detail::nativeType<T>(), Role::Component, options);
    }

    /// Adds a type made at run time. It may take the place of a built-in type that no entity has.
    TypeId declareType(TypeInfo info);

    // Entities

    /// With the world's default components.
    Entity create();
    Entity createBare();

    /// For loaders, which must keep ids. Throws if the index is in use.
    void createAt(Entity entity);

    /// For loaders: makes sure that no later entity gets this id, whose index is free.
    void retire(Entity entity);

    /// Copies an entity and its descendants. References among them lead to the copies.
    Entity duplicate(Entity original);

    /// Destroys its descendants first. A stale id is ignored.
    void destroy(Entity entity);

    /// An empty name removes it.
    void setName(Entity entity, std::string name);

    /// A null parent makes the child a root. Throws for a dead parent or a cycle.
    void setParent(Entity child, Entity parent);

    /// For loaders: like `setParent`, but a parent that does not exist is kept as it is.
    void loadParent(Entity child, Entity parent);

    [[nodiscard]] std::vector<Entity> childrenOf(Entity parent) const;

    // Components. A mutable pointer or reference is tracked until the next capture; fetch it again after that.

    /// Inserts or replaces, and registers T if need be.
    template <Storable T>
        requires(!std::same_as<T, Parent>)
    decltype(auto) add(Entity entity, T value = {})
    {
        detail::Column& column = columnForAdding(entity, detail::nativeType<T>());
        if constexpr (std::is_empty_v<T> && std::is_trivially_copyable_v<T>) {
            column.insertTag(entity.index);
        } else {
            return *static_cast<T*>(
                column.emplace(entity.index, [&value](void* target) { new (target) T(std::move(value)); }));
        }
    }

    /// Null when absent. Ask for `const T` when only reading.
    template <class T>
        requires(!std::same_as<T, Parent>)
    [[nodiscard]] T* find(Entity entity)
    {
        const std::optional<TypeId> type = lookUp(detail::nativeType<std::remove_const_t<T>>(), Role::Component);
        if (!type || !m_entities.contains(entity))
            return nullptr;
        detail::Column& column = m_tables[*type];
        return static_cast<T*>(std::is_const_v<T> ? column.find(entity.index) : column.modify(entity.index));
    }

    template <class T>
    [[nodiscard]] const T* find(Entity entity) const
    {
        const std::optional<TypeId> type = m_tables.find(detail::nativeType<std::remove_const_t<T>>(), Role::Component);
        return type && m_entities.contains(entity) ? static_cast<const T*>(m_tables[*type].find(entity.index))
                                                   : nullptr;
    }

    /// Throws when absent.
    template <class T>
    [[nodiscard]] T& require(Entity entity)
    {
        T* component = find<T>(entity);
        if (!component)
            throwAbsent(entity, detail::nativeType<std::remove_const_t<T>>().name);
        return *component;
    }

    template <Storable T>
    [[nodiscard]] bool has(Entity entity) const
    {
        const std::optional<TypeId> type = m_tables.findForPresence(detail::nativeType<T>(), Role::Component);
        return type && m_entities.contains(entity) && m_tables[*type].has(entity.index);
    }

    template <Storable T>
    void remove(Entity entity)
    {
        if (const std::optional<TypeId> type = m_tables.findForPresence(detail::nativeType<T>(), Role::Component))
            removeType(entity, *type);
    }

    /// Inserts or replaces a component known by its id. The box must be of that type.
    void addValue(Entity entity, TypeId type, Box value);
    void removeType(Entity entity, TypeId type);

    /// Changes one part of a component. Throws if the entity lacks it or the value does not fit.
    void setField(Entity entity, TypeId type, const FieldPath& path, const Value& value);

    // Resources

    /// Throws if the world already has one.
    template <Storable T>
    T& addResource(T value = {})
    {
        return *static_cast<T*>(addNativeResource(detail::nativeType<T>(), &value));
    }

    /// Adds the resource with its defaults unless the world has it. Plugins use this, since a file may get there first.
    template <Storable T>
    void ensureResource()
    {
        ensureResourceValue(registerNative(detail::nativeType<T>(), Role::Resource, {}));
    }

    template <Storable T>
    [[nodiscard]] bool hasResource() const
    {
        const std::optional<TypeId> type = m_tables.findForPresence(detail::nativeType<T>(), Role::Resource);
        return type && hasAt(*type, 0);
    }

    /// Throws when missing. Ask for `const T` when only reading.
    template <class T>
    [[nodiscard]] T& resource()
    {
        detail::Column& column = resourceColumn(detail::nativeType<std::remove_const_t<T>>());
        return *static_cast<T*>(std::is_const_v<T> ? column.find(0) : column.modify(0));
    }

    /// Adds or replaces a resource known by its id.
    void setResource(TypeId type, Box value);
    void setResourceField(TypeId type, const FieldPath& path, const Value& value);

    // Queries, queued changes and systems

    template <class... Terms>
    [[nodiscard]] Query<Terms...> query()
    {
        return Query<Terms...>(*this);
    }

    [[nodiscard]] Commands commands();

    /// Marks the entity for the next flush; inside a system, once its commands are applied.
    /// Descendants are determined at the flush, not now.
    void queueDestroy(Entity entity);

    /// A function's parameters say what it reads and writes; see "ecs/schedule/Parameters.h".
    template <class Function>
    SystemHandle addSystem(std::string name, Function function)
    {
        return m_schedule.add(std::move(name), std::make_shared<detail::FunctionSystem<Function>>(std::move(function)));
    }

    [[nodiscard]] Schedule& schedule() { return m_schedule; }
    [[nodiscard]] const Schedule& schedule() const { return m_schedule; }

    // The whole world

    /// The reference must not be kept across a capture.
    [[nodiscard]] WorldInfo& editInfo() { return m_info.edit(); }

    /// An immutable copy that any thread may read. Its cost follows what changed since the last one.
    [[nodiscard]] std::shared_ptr<const Snapshot> capture();

    /// Returns to a snapshot of this registry. Throws if values that cannot be copied have changed since.
    void restore(const Snapshot& snapshot);

    [[nodiscard]] const Schema& schema() const override { return m_tables.schema(); }
    [[nodiscard]] const WorldInfo& info() const override { return *m_info; }
    [[nodiscard]] PageIndex pageCount() const override { return m_tables[intrinsic::alive].pageCount(); }
    [[nodiscard]] const PageMask* presence(TypeId type, PageIndex page) const override;
    [[nodiscard]] const void* valueAt(TypeId type, EntityIndex index) const override;
    [[nodiscard]] std::size_t count(TypeId type) const override { return m_tables[type].count(); }

private:
    friend class detail::RegistryAccess;

    /// Never adds a type, but binds to one that a file declared where that is safe.
    std::optional<TypeId> lookUp(const detail::NativeType& native, Role role)
    {
        if (!m_tables.isBound(native, role) && m_structureLocks == 0 && schema().find(native.name, role))
            registerNative(native, role, {});
        return m_tables.find(native, role);
    }

    TypeId registerNative(const detail::NativeType& native, Role role, const TypeOptions& options);
    TypeId requireNative(const detail::NativeType& native, Role role);
    detail::Column& columnForAdding(Entity entity, const detail::NativeType& native);
    void* addNativeResource(const detail::NativeType& native, void* value);

    detail::Column& resourceColumn(const detail::NativeType& native);
    void ensureResourceValue(TypeId type);
    void store(TypeId type, EntityIndex index, Box value);
    void changePart(TypeId type, EntityIndex index, const FieldPath& path, const Value& value);
    void destroyAlone(Entity entity);

    void requireUnlocked(std::string_view action) const;
    void requireAlive(Entity entity, std::string_view action, std::string_view object = {}) const;
    void requireEditable(TypeId type) const;
    [[noreturn]] void throwAbsent(Entity entity, const std::string& component) const;

    detail::Tables m_tables;
    detail::EntityTable m_entities;
    detail::Hierarchy m_hierarchy;
    detail::Versioned<WorldInfo> m_info;
    std::unique_ptr<detail::RowWatchers> m_watchers;
    std::atomic<int> m_structureLocks = 0;
    Schedule m_schedule;
};

} // namespace orrery
