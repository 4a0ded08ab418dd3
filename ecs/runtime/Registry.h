#pragma once

#include "ecs/base/Error.h"
#include "ecs/reflect/Storable.h"
#include "ecs/runtime/EntityBuilder.h"
#include "ecs/runtime/detail/AccessGuard.h"
#include "ecs/runtime/detail/FamilyColumns.h"
#include "ecs/runtime/detail/Hierarchy.h"
#include "ecs/runtime/detail/NativeTypes.h"
#include "ecs/runtime/query/detail/PersistentQueries.h"
#include "ecs/runtime/schedule/Schedule.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/WorldView.h"

namespace orrery {

class Commands;
class EntityHandle;
class FrozenView;
struct Redefinition;
class Snapshot;
template <class T>
class ComponentArray;
template <Storable... Components>
class EntityContainer;
template <Storable T>
class EventRead;
template <Storable T>
class EventWrite;
template <class... Terms>
class PersistentQuery;
template <class... Terms>
class Query;

namespace detail {

class RegistryAccess;
class RowWatchers;
class SelectionCache;
template <class Signature>
struct Visitor;

struct QueryState {
    std::unique_ptr<RowWatchers> watchers;
    std::unique_ptr<SelectionCache> selections;
    PersistentQueries persistent;
};

/// A component that needs no rollback and no hooks, so spawn can skip the builder.
template <class T>
concept IsPlainPart = !IsEntityClass<T> && !std::same_as<T, Parent> && std::is_nothrow_move_constructible_v<T>;
} // namespace detail

/// A live world. Include "ecs/Ecs.h" for queries, commands and systems as well.
/// One thread uses a registry at a time; the schedule lends it to others under the access that systems declare,
/// and locking queries let several threads read and write values.
class Registry final : public WorldView {
public:
    Registry();
    Registry(const Registry&) = delete;
    Registry& operator=(const Registry&) = delete;

    /// Cancels running tasks, and waits for their background work to return.
    ~Registry() override;

    // Types

    /// Registering again changes nothing. If the world already has a type of that name, T binds to it when their
    /// fields agree; otherwise using T throws, and systems that need it cannot run.
    template <Storable T>
    TypeId registerComponent(const TypeOptions& options = {})
    {
        return detail::registerNative(*this, detail::nativeType<T>(), Role::Component, options);
    }

    /// Adds a type made at run time. It may take the place of a built-in type that no entity has.
    TypeId declareType(TypeInfo info);

    /// Gives a type made at run time another name, other fields, another storage or another base. Its values,
    /// classes and queries follow.
    void redefineType(const Redefinition& change);
    /// Takes a type made at run time out of the world, with all its values. Its id is not used again.
    void deleteType(TypeId type);

    /// For types made at run time; C++ types use ORRERY_BASE. The type must have all of the base's fields.
    void setBase(TypeId type, TypeId base);

    /// Throws if the name stands for another set, or the set has another name.
    template <Storable... Components>
    EntityContainer<Components...> declareEntityType(std::string name)
    {
        declareNativeEntityType(std::move(name), {&detail::nativeType<Components>()...});
        return EntityContainer<Components...>(*this);
    }
    void declareEntityType(EntityType type);

    /// Lets the class be spawned by its name.
    template <IsEntityClass Class>
    void registerClass()
    {
        registerClass(detail::entityClassOf<Class>());
    }

    /// Adds a class made of data, or replaces the one of that name. Throws if a value does not fit.
    void defineClass(DataClass recipe);

    /// Throws if another class derives from it.
    void removeClass(std::string_view name);

    // Entities

    /// With the world's default components.
    Entity create();

    Entity createBare()
    {
        m_guard.beginChange("create an entity");
        return m_entities.create();
    }

    /// An entity with just these parts: components, `Name`, `Parent` and entity classes.
    template <Storable... Parts>
    Entity spawn(Parts... parts)
    {
        if constexpr ((detail::IsPlainPart<Parts> && ...)) {
            if (((m_tables.directColumn<Parts>() != nullptr) && ...)) [[likely]] {
                const Entity entity = createBare();
                (m_tables.directColumn<Parts>()->put(entity.index, std::move(parts)), ...);
                return entity;
            }
        }
        return spawnWithBuilder(std::move(parts)...);
    }

    /// The arguments are an object with any of the fields of a C++ class, or of the one that a class of data derives
    /// from.
    Entity spawnByName(std::string_view className, const Value& arguments = {});

    [[nodiscard]] EntityBuilder builder() { return EntityBuilder(*this); }
    [[nodiscard]] EntityHandle handle(Entity entity);

    /// For loaders, which must keep ids. Throws if the index is in use.
    void createAt(Entity entity);

    /// For loaders: makes sure that no later entity gets this id, whose index is free.
    void retire(Entity entity);

    /// Copies an entity and its descendants. References among them lead to the copies.
    Entity duplicate(Entity original);

    /// Destroys its descendants first. A stale id is ignored.
    void destroy(Entity entity);

    /// Marks the entity for the next flush; inside a system, once its commands are applied.
    /// Descendants are determined at the flush, not now.
    void queueDestroy(Entity entity);

    /// Drops every entity, queued change and event. Types, systems and resources stay, and old ids stay stale.
    void clearEntities();

    /// An empty name removes it.
    void setName(Entity entity, std::string name);

    /// A null parent makes the child a root. Throws for a dead parent or a cycle.
    void setParent(Entity child, Entity parent);

    /// For loaders: like `setParent`, but a parent that does not exist is kept as it is.
    void loadParent(Entity child, Entity parent);

    [[nodiscard]] std::vector<Entity> childrenOf(Entity parent) const;

    // Components. Asking for a type also finds its subtypes; adding and removing mean the exact type.
    // A pointer or reference may be kept until its value is removed. Captures see what is written through it.

    /// Inserts or replaces, and registers T if need be.
    template <Storable T>
    decltype(auto) add(Entity entity, T value = {})
    {
        static_assert(!std::same_as<T, Parent>, "Change a parent with setParent, which refuses cycles.");
        m_guard.beginChange("add a component");
        detail::Column* column = m_tables.directColumn<T>();
        if (!column || !m_entities.contains(entity)) [[unlikely]]
            column = &columnForAdding(entity, learn<T>());
        return static_cast<detail::Accessed<T>&>(
            *column->put<detail::Column::DirtyAndLent>(entity.index, std::move(value)));
    }

    /// Like `add`, for a type that cannot be moved. Any old value is gone before the new one is made.
    template <Storable T, class... Arguments>
        requires(!std::move_constructible<T>)
    T& emplace(Entity entity, Arguments&&... arguments)
    {
        const auto construct = [&](void* target) { new (target) T(std::forward<Arguments>(arguments)...); };
        return *static_cast<T*>(columnForAdding(entity, detail::nativeType<T>())
                                    .emplace(entity.index, construct, detail::Column::DirtyAndLent));
    }

    /// Null when absent. Ask for `const T` when only reading.
    template <class T>
    [[nodiscard]] detail::Accessed<T>* find(Entity entity)
    {
        if (detail::Column* column = directColumnFor<T>()) [[likely]]
            return isCurrent(entity) ? column->reach<detail::Accessed<T>>(entity.index) : nullptr;
        return findInFamily<T>(entity);
    }

    template <class T>
    [[nodiscard]] const T* find(Entity entity) const
    {
        if (detail::Column* column = directColumnFor<const T>()) [[likely]]
            return isCurrent(entity) ? column->reach<const T>(entity.index) : nullptr;
        const detail::FamilyColumns columns =
            columnsOf(m_tables.find(learn<std::remove_const_t<T>>(), Role::Component), Use::Read);
        return static_cast<const T*>(m_entities.contains(entity) ? columns.find(entity.index, Use::Read) : nullptr);
    }

    /// The exact type first, then its subtypes in order of registration.
    template <class T>
    [[nodiscard]] std::vector<detail::Accessed<T>*> findAll(Entity entity)
    {
        return m_entities.contains(entity)
                   ? columnsOf<T>().template findAll<detail::Accessed<T>>(entity.index, detail::useOf<T>)
                   : std::vector<detail::Accessed<T>*>();
    }

    /// Throws when absent.
    template <class T>
    [[nodiscard]] detail::Accessed<T>& require(Entity entity)
    {
        detail::Accessed<T>* component = find<T>(entity);
        if (!component)
            throwAbsent(entity, detail::nativeType<std::remove_const_t<T>>().name);
        return *component;
    }

    template <Storable T>
    [[nodiscard]] bool has(Entity entity) const
    {
        if (const detail::Column* column = m_tables.directColumn<T>()) [[likely]]
            return column->has(entity.index) && isCurrent(entity);
        const std::optional<TypeId> type = m_tables.findForPresence(learn<T>(), Role::Component);
        return type && m_entities.contains(entity) && actualType(*type, entity.index);
    }

    template <Storable T>
    void remove(Entity entity)
    {
        m_guard.beginChange("remove a component");
        detail::Column* column = m_tables.directColumn<T>();
        if (!column || std::same_as<T, Parent> || m_queries.persistent.watchesRemovals()) [[unlikely]]
            removeNative(entity, learn<T>());
        else if (isCurrent(entity))
            column->erase(entity.index);
    }

    /// Every value of exactly this type. Throws unless the type is registered.
    template <class T>
    [[nodiscard]] ComponentArray<T> array()
    {
        return ComponentArray<T>(*this);
    }

    /// Inserts or replaces a component known by its id. The box must be of that type.
    void addValue(Entity entity, TypeId type, Box value);
    void removeType(Entity entity, TypeId type);

    /// Changes one part of a component. Throws if the entity lacks it or the value does not fit.
    void setField(Entity entity, TypeId type, const FieldPath& path, const Value& value);

    // Many entities at once. Each does what a loop would, and is fastest where neighbouring ids follow each other.

    /// Fills the span with new bare entities.
    void createMany(std::span<Entity> entities);

    /// Gives each entity the value at its position. Throws, having added none, unless all are alive.
    template <std::ranges::contiguous_range Values>
    void addEach(std::span<const Entity> entities, const Values& values)
    {
        requireOneForEach(entities.size(), std::ranges::size(values));
        addMany(entities, [first = std::ranges::data(values)](std::size_t position) { return first[position]; });
    }

    /// Gives them all the same value. Throws, having added none, unless all are alive.
    template <Storable T>
    void addToAll(std::span<const Entity> entities, const T& value = {})
    {
        addMany(entities, [value](std::size_t /*position*/) { return value; });
    }

    template <Storable T>
    void removeFromAll(std::span<const Entity> entities)
    {
        removeMany(entities, learn<T>());
    }

    void destroyMany(std::span<const Entity> entities);

    // Resources and contexts

    /// Throws if the world already has one.
    template <Storable T>
    T& addResource(T value = {})
    {
        return emplaceResource<T>(std::move(value));
    }

    template <Storable T, class... Arguments>
    T& emplaceResource(Arguments&&... arguments)
    {
        const auto construct = [&]([[maybe_unused]] void* target) {
            if constexpr (!Tag<T>)
                new (target) T(std::forward<Arguments>(arguments)...);
        };
        return *static_cast<T*>(
            columnForNewResource(detail::nativeType<T>()).emplace(0, construct, detail::Column::DirtyAndLent));
    }

    /// Adds the resource with its defaults unless the world has it. Plugins use this, since a file may get there first.
    template <Storable T>
    void ensureResource()
    {
        ensureResourceValue(detail::registerNative(*this, detail::nativeType<T>(), Role::Resource, {}));
    }

    /// Adds the resource, or takes the place of the one that is there.
    template <Storable T>
    T& replaceResource(T value)
    {
        static_assert(!std::same_as<T, EntityTable>, "The entity table cannot be replaced; use clearEntities.");
        setResource(detail::requireNative(*this, detail::nativeType<T>(), Role::Resource),
                    Box::movedFrom(typeOf<T>(), &value));
        return resource<T>();
    }

    template <Storable T>
    [[nodiscard]] bool hasResource() const
    {
        const std::optional<TypeId> type = m_tables.findForPresence(detail::nativeType<T>(), Role::Resource);
        return std::same_as<T, EntityTable> || (type && hasAt(*type, 0));
    }

    /// Throws when missing. Ask for `const T` when only reading.
    template <class T>
    [[nodiscard]] auto& resource()
    {
        if constexpr (std::same_as<const T, const EntityTable>)
            return std::as_const(m_entities);
        else
            return *static_cast<T*>(
                detail::nativeResource(*this, detail::nativeType<std::remove_const_t<T>>(), detail::useOf<T>));
    }

    /// Adds or replaces a resource known by its id.
    void setResource(TypeId type, Box value);
    void setResourceField(TypeId type, const FieldPath& path, const Value& value);

    /// A named value of the world. Null for an unknown name, and setting null removes it.
    [[nodiscard]] Value context(std::string_view name) const;
    void setContext(std::string name, Value value);

    // Queries and events

    /// An option is a `Locking`, or the object behind a Queryable term.
    template <class... Terms, class... Options>
    [[nodiscard]] Query<Terms...> query(Options&&... options)
    {
        return Query<Terms...>(*this, std::forward<Options>(options)...);
    }

    /// The same as `query`; it reads better before `where`.
    template <class... Terms, class... Options>
    [[nodiscard]] Query<Terms...> select(Options&&... options)
    {
        return query<Terms...>(std::forward<Options>(options)...);
    }

    /// Calls the function for each entity that its parameters match. It may create, add, remove and destroy.
    template <class Function>
    void visit(Function&& function)
    {
        static_assert(detail::HasOneSignature<Function>,
                      "A visitor's parameters are its query, so they must be spelled out, not auto.");
        detail::Visitor<detail::SignatureOf<Function>>::run(*this, std::forward<Function>(function));
    }

    /// Whether queries lock their operands unless told otherwise. Off at first.
    void setAutoLocking(bool locking) { m_autoLocking = locking; }
    [[nodiscard]] bool isAutoLocking() const { return m_autoLocking; }

    /// Finds or starts a query whose matches change only at a refresh. It is named by its text unless given a name.
    template <class... Terms>
    PersistentQuery<Terms...> persistentQuery(std::string name = {})
    {
        return PersistentQuery<Terms...>(*this, std::move(name));
    }
    PersistentQuery<> persistentQuery(std::string name, std::string text);
    void removePersistentQuery(std::string_view name);

    /// Throws unless the entity is alive. The event lasts until the next refresh.
    template <Storable T>
    void raise(Entity entity, T event = {})
    {
        if (!m_entities.contains(entity)) // Before the type is registered.
            requireAlive(entity, "raise " + detail::nativeType<T>().name + " on");
        EventWrite<T>(*this).raise(entity, std::move(event));
    }

    template <Storable T>
    [[nodiscard]] EventRead<T> events()
    {
        return EventRead<T>(*this);
    }

    // Systems

    [[nodiscard]] Commands commands();

    /// A function's parameters say what it reads and writes; see "ecs/runtime/schedule/Parameters.h".
    template <class Function>
    SystemHandle addSystem(std::string name, Function function)
    {
        return m_schedule.add(std::move(name), std::make_shared<detail::FunctionSystem<Function>>(std::move(function)));
    }

    /// A subclass of System with an `update` that takes such parameters, or with its own `run`.
    /// It is named after its class, and adding the class again throws.
    template <std::derived_from<System> Class, class... Arguments>
    SystemHandle addSystem(Arguments&&... arguments)
    {
        using Complete = std::conditional_t<std::is_abstract_v<Class>, detail::ClassSystem<Class>, Class>;
        return m_schedule.addOnly(typeid(Class), std::make_shared<Complete>(std::forward<Arguments>(arguments)...));
    }

    /// The first system in run order that is a Class or derives from it, or null.
    template <class Class>
    [[nodiscard]] Class* findSystem() const
    {
        for (const SystemInfo& system : m_schedule.state().systems) {
            if (auto* found = dynamic_cast<Class*>(m_schedule.objectOf(system)))
                return found;
        }
        return nullptr;
    }

    /// Calls the enabled systems' handlers of that name, one at a time in run order.
    template <class... Arguments>
    void notifySystems(std::string_view name, Arguments&&... arguments)
    {
        detail::withArguments([&](auto given) { m_schedule.notify(name, given); },
                              std::forward<Arguments>(arguments)...);
    }

    [[nodiscard]] Schedule& schedule() { return m_schedule; }
    [[nodiscard]] const Schedule& schedule() const { return m_schedule; }

    // The whole world

    /// Calls `plugin.install(*this)`, unless a plugin of its type is installed. If that throws, nothing of it stays.
    template <class Plugin>
    void install(const Plugin& plugin = {})
    {
        installOnce(typeid(plugin), [&] { plugin.install(*this); });
    }

    void addScene(std::string name, std::function<void(Registry&)> load);

    /// Calls every system's `sceneUnloaded` handler, clears the entities, and loads the scene if one is named.
    void switchScene(std::string_view name = {});

    /// The reference must not be kept across a capture.
    [[nodiscard]] WorldInfo& editInfo();

    /// A copy that stays as it is, and is the same one until the next edit.
    [[nodiscard]] const std::shared_ptr<const WorldInfo>& sharedInfo() { return m_info.share(); }

    /// An immutable copy that any thread may read. It copies what has changed since the last one.
    [[nodiscard]] std::shared_ptr<const Snapshot> capture();

    /// Returns to a snapshot of this registry, and cancels running tasks. A recorder marks that as a jump.
    /// Throws if values that cannot be copied have changed since.
    void restore(const Snapshot& snapshot);

    /// What restoring those values would throw; empty if it would work.
    [[nodiscard]] std::string whyNotRestorable(const FrozenView& values);

    [[nodiscard]] const Schema& schema() const override { return m_tables.schema(); }
    [[nodiscard]] const WorldInfo& info() const override { return *m_info; }
    [[nodiscard]] PageIndex pageCount() const override { return m_tables[intrinsic::alive].pageCount(); }
    [[nodiscard]] const PageMask* presence(TypeId type, PageIndex page) const override;
    [[nodiscard]] const void* valueAt(TypeId type, EntityIndex index) const override;
    [[nodiscard]] PageValues valuesOn(TypeId type, PageIndex page) const override;
    [[nodiscard]] std::size_t count(TypeId type) const override { return m_tables[type].count(); }

private:
    friend class EntityBuilder;
    friend class detail::RegistryAccess;

    /// Enough where a column is asked too, since only a living entity has a value.
    [[nodiscard]] bool isCurrent(Entity entity) const { return m_entities.at(entity.index) == entity; }

    /// Null where the long way has more to check.
    template <class T>
    [[nodiscard]] detail::Column* directColumnFor() const
    {
        return !m_guard.isLocked() ? m_tables.directColumn<std::remove_const_t<T>>() : nullptr;
    }

    // The long ways are out of line, so that the short ones stay small enough to be inlined.

    template <class T>
    [[gnu::noinline]] static const detail::NativeType& learn()
    {
        detail::Tables::cacheSlotOf<T>();
        return detail::nativeType<T>();
    }

    template <class T>
    [[gnu::noinline]] detail::Accessed<T>* findInFamily(Entity entity)
    {
        const detail::FamilyColumns columns = columnsOf<T>();
        return static_cast<T*>(m_entities.contains(entity) ? columns.find(entity.index, detail::useOf<T>) : nullptr);
    }

    template <Storable... Parts>
    [[gnu::noinline]] Entity spawnWithBuilder(Parts... parts)
    {
        (learn<Parts>(), ...);
        EntityBuilder entity = builder();
        (entity.with(std::move(parts)), ...);
        return entity.build();
    }

    template <class ValueFor>
    void addMany(std::span<const Entity> entities, const ValueFor& valueFor)
    {
        using T = decltype(valueFor(0));
        static_assert(!std::same_as<T, Parent>, "Change a parent with setParent, which refuses cycles.");
        const auto [column, groups] = prepareAdding(entities, learn<T>());
        std::size_t position = 0;
        for (const detail::Neighbours& group : groups) {
            detail::Column::Page& page = column->ensurePage(group.page);
            if (!std::is_trivially_copyable_v<T> || !page.isPlain) {
                for (const Entity entity : group.entities)
                    column->put(entity.index, valueFor(position++));
                continue;
            }
            if constexpr (!Tag<T>) {
                std::byte* const array = page.array;
                for (const Entity entity : group.entities)
                    new (array + (slotOf(entity.index) * sizeof(T))) T(valueFor(position++));
            }
            column->markInserted(page, group.word, group.bits);
        }
    }

    std::pair<detail::Column*, std::vector<detail::Neighbours>> prepareAdding(std::span<const Entity> entities,
                                                                              const detail::NativeType& native);
    void removeMany(std::span<const Entity> entities, const detail::NativeType& native);
    [[nodiscard]] bool arePlainToDestroy(const detail::Neighbours& group);
    static void requireOneForEach(std::size_t entities, std::size_t values);

    template <class T>
    detail::FamilyColumns columnsOf()
    {
        static_assert(!std::same_as<T, Parent>, "Ask for const Parent, and change it with setParent or a command.");
        const detail::NativeType& native = learn<std::remove_const_t<T>>();
        return columnsOf(m_tables.isBound(native, Role::Component)
                             ? m_tables.find(native, Role::Component)
                             : detail::lookUpNative(*this, native, Role::Component),
                         detail::useOf<T>);
    }

    [[nodiscard]] detail::FamilyColumns columnsOf(std::optional<TypeId> type, Use use) const
    {
        if (!type)
            return {};
        m_guard.check(*type, use);
        return {m_tables, *type};
    }

    void declareNativeEntityType(std::string name, std::initializer_list<const detail::NativeType*> components);
    void registerClass(EntityClass entityClass);
    /// Like `restore`, but tasks up to that id go on.
    void returnTo(const Snapshot& snapshot, std::uint64_t lastKeptTask);
    void installOnce(const std::type_info& plugin, const std::function<void()>& install);

    detail::Column& columnForAdding(Entity entity, const detail::NativeType& native);
    detail::Column& columnForNewResource(const detail::NativeType& native);

    void ensureResourceValue(TypeId type);
    void store(TypeId type, EntityIndex index, Box value);
    void changePart(TypeId type, EntityIndex index, const FieldPath& path, const Value& value);
    void erase(Entity entity, TypeId type);
    void removeNative(Entity entity, const detail::NativeType& native);
    void destroyAlone(Entity entity);
    void destroyWithDescendants(Entity entity);
    void eraseAllWithCare(Entity entity);

    void requireAlive(Entity entity, std::string_view action, std::string_view object = {}) const;
    void requireEditable(TypeId type) const;

    [[noreturn]] void throwAbsent(Entity entity, const std::string& component) const;

    detail::Tables m_tables;
    EntityTable m_entities;
    detail::Hierarchy m_hierarchy;
    detail::Versioned<WorldInfo> m_info;
    detail::QueryState m_queries;
    detail::AccessGuard m_guard;
    bool m_autoLocking = false;
    Schedule m_schedule;
};

} // namespace orrery
