#include "ecs/runtime/Registry.h"

#include "ecs/reflect/Convert.h"
#include "ecs/runtime/CopyEntities.h"
#include "ecs/runtime/query/detail/RowCursor.h"
#include "ecs/runtime/query/detail/SelectionCache.h"
#include "ecs/runtime/schedule/Commands.h"

namespace orrery {

Registry::Registry()
    : m_entities(m_tables[intrinsic::alive], m_tables[intrinsic::generation]),
      m_hierarchy(m_tables[intrinsic::parent], m_entities),
      m_queries{std::make_unique<detail::RowWatchers>(), std::make_unique<detail::SelectionCache>(), {}},
      m_guard(*this), m_schedule(*this)
{
    ensureResource<Time>();
}

// NOLINTNEXTLINE(bugprone-exception-escape): it throws only if destroyed while in use, which cannot go on.
Registry::~Registry()
{
    // A task's coroutine may hold things that need the world when they are destroyed.
    m_schedule.cancelTasks();
}

Entity Registry::create()
{
    std::vector<std::pair<TypeId, Box>> defaults;
    for (const std::string& name : info().defaultComponents) {
        const TypeId type = schema().require(name);
        defaults.emplace_back(type, makeBox(schema()[type].type));
    }
    const Entity entity = createBare();
    for (auto& [type, value] : defaults)
        store(type, entity.index, std::move(value));
    return entity;
}

Entity Registry::spawnByName(std::string_view className, const Value& arguments)
{
    return builder().withClass(className, arguments).build();
}

void Registry::createAt(Entity entity)
{
    m_guard.beginChange("create an entity");
    m_entities.createAt(entity);
}

void Registry::retire(Entity entity)
{
    m_guard.beginChange("retire an id");
    if (entity.index != 0 && entity.index <= maxEntityIndex)
        m_entities.retire(entity);
}

Entity Registry::duplicate(Entity original)
{
    m_guard.beginChange("duplicate an entity");
    requireAlive(original, "duplicate");
    const std::vector<Entity> originals = m_hierarchy.subtree(original);
    for (const Entity entity : originals) {
        for (const TypeId type : componentsOf(entity)) {
            if (!schema()[type].type->copyable)
                throw Error("Cannot duplicate entity " + toText(entity) + ": " + schema()[type].name +
                            " cannot be copied.");
        }
    }
    return copyEntities(*this, originals, *this, std::identity()).front();
}

[[gnu::flatten]] void Registry::destroy(Entity entity)
{
    m_guard.beginChange("destroy an entity");
    if (!m_entities.contains(entity))
        return;
    if (m_hierarchy.hasChildren(entity))
        destroyWithDescendants(entity);
    else
        destroyAlone(entity);
}

[[gnu::noinline]] void Registry::destroyWithDescendants(Entity entity)
{
    for (std::vector<Entity> doomed = m_hierarchy.subtree(entity); !doomed.empty(); doomed.pop_back())
        destroyAlone(doomed.back());
}

void Registry::setName(Entity entity, std::string name)
{
    requireAlive(entity, "name");
    if (name.empty())
        removeType(entity, intrinsic::name);
    else
        columnForAdding(entity, learn<Name>()).put(entity.index, Name{std::move(name)});
}

void Registry::setParent(Entity child, Entity parent)
{
    if (!parent.isNull())
        requireAlive(parent, "give a child to");
    loadParent(child, parent);
}

void Registry::loadParent(Entity child, Entity parent)
{
    m_guard.beginChange("change a parent");
    requireAlive(child, "give a parent to");
    if (parent.isNull())
        erase(child, intrinsic::parent);
    else
        m_hierarchy.link(child, parent);
}

std::vector<Entity> Registry::childrenOf(Entity parent) const
{
    return m_entities.contains(parent) ? m_hierarchy.childrenOf(parent) : std::vector<Entity>();
}

void Registry::addValue(Entity entity, TypeId type, Box value)
{
    m_guard.beginChange("add a component");
    requireEditable(type);
    requireAlive(entity, "add", schema()[type].name);
    store(type, entity.index, std::move(value));
}

void Registry::removeType(Entity entity, TypeId type)
{
    m_guard.beginChange("remove a component");
    requireEditable(type);
    if (m_entities.contains(entity))
        erase(entity, type);
}

void Registry::setField(Entity entity, TypeId type, const FieldPath& path, const Value& value)
{
    requireEditable(type);
    if (!hasType(entity, type))
        throwAbsent(entity, schema()[type].name);
    changePart(type, entity.index, path, value);
}

Commands Registry::commands()
{
    return Commands(*this);
}

void Registry::queueDestroy(Entity entity)
{
    if (detail::Scope::current(*this) || entity.isPlaceholder())
        commands().destroy(entity);
    else if (m_entities.contains(entity))
        m_tables[intrinsic::pending].insertTag(entity.index);
}

const PageMask* Registry::presence(TypeId type, PageIndex page) const
{
    return m_tables[type].presence(page);
}

const void* Registry::valueAt(TypeId type, EntityIndex index) const
{
    if (type > intrinsic::extra || type == intrinsic::name)
        m_guard.check(type, Use::Read);
    return m_tables[type].find(index);
}

PageValues Registry::valuesOn(TypeId type, PageIndex page) const
{
    if (type > intrinsic::extra || type == intrinsic::name)
        m_guard.check(type, Use::Read);
    return {m_tables[type].pageArray(page)};
}

detail::Column& Registry::columnForAdding(Entity entity, const detail::NativeType& native)
{
    m_guard.beginChange("add a component");
    requireAlive(entity, "add", native.name);
    return m_tables[detail::requireNative(*this, native, Role::Component)];
}

void Registry::store(TypeId type, EntityIndex index, Box value)
{
    const TypeInfo& info = schema()[type];
    if (value.type() != info.type) {
        if (!sameShape(*value.type(), *info.type))
            throw Error("A value of type " + typeText(*value.type()) + " cannot be stored as " + info.name + '.');
        if (!info.type->lifetime || value.type()->lifetime != info.type->lifetime) {
            store(type, index, makeBox(info.type, value.ref().read()));
            return;
        }
    }
    if (type == intrinsic::parent)
        m_hierarchy.link(m_entities.at(index), static_cast<const Parent*>(value.data())->entity);
    else
        m_tables[type].insert(index, value.data());
}

void Registry::changePart(TypeId type, EntityIndex index, const FieldPath& path, const Value& value)
{
    m_guard.beginChange("set a field by name");
    underPath(schema().displayName(type), [&] {
        Box changed = Box::copyOf(schema()[type].type, valueAt(type, index));
        assignPart(changed, path, value);
        store(type, index, std::move(changed));
    });
}

void Registry::erase(Entity entity, TypeId type)
{
    detail::Column& column = m_tables[type];
    if (!column.has(entity.index))
        return;
    m_queries.persistent.noteRemoval(entity, type, column);
    if (type == intrinsic::parent)
        m_hierarchy.link(entity, {});
    else
        column.erase(entity.index);
}

void Registry::removeNative(Entity entity, const detail::NativeType& native)
{
    if (const std::optional<TypeId> type = m_tables.findForPresence(native, Role::Component))
        removeType(entity, *type);
}

[[gnu::noinline]] void Registry::eraseAllWithCare(Entity entity)
{
    // A destructor may do anything, so the list is asked for each time. It only grows.
    for (std::size_t i = 0; i < m_tables.columnsOn(pageOf(entity.index)).size(); ++i)
        erase(entity, m_tables.columnsOn(pageOf(entity.index))[i].type);
    m_queries.persistent.noteRemoval(entity, intrinsic::alive, m_tables[intrinsic::alive]);
}

void Registry::destroyAlone(Entity entity)
{
    bool needsCare = m_queries.persistent.watchesRemovals();
    for (const detail::PageColumn& held : m_tables.columnsOn(pageOf(entity.index))) {
        if (!held.page->mask.test(slotOf(entity.index)))
            continue;
        needsCare = needsCare || !held.isPlain;
        if (needsCare) [[unlikely]]
            break;
        held.column->erasePlain(*held.page, entity.index);
    }
    if (needsCare) [[unlikely]]
        eraseAllWithCare(entity);
    m_entities.release(entity);
    m_queries.watchers->forget(entity.index);
}

void Registry::requireAlive(Entity entity, std::string_view action, std::string_view object) const
{
    if (m_entities.contains(entity))
        return;
    std::string message = "Cannot " + std::string(action) + ' ' + (object.empty() ? "" : std::string(object) + " to ");
    message += "entity " + toText(entity) + ": ";
    if (entity.isPlaceholder())
        throw Error(message + "it is only queued, so use it in commands alone.");
    if (m_entities.at(entity.index).generation <= entity.generation)
        throw Error(message + "it does not exist.");
    if (!hasAt(intrinsic::alive, entity.index))
        throw Error(message + "it was destroyed.");
    throw Error(message + "it was destroyed (index " + std::to_string(entity.index) + " is now " +
                toText(m_entities.at(entity.index)) + ").");
}

void Registry::requireEditable(TypeId type) const
{
    const TypeInfo& info = schema()[type];
    if (info.role == Role::Resource || info.role == Role::Event || type < intrinsic::name)
        throw Error(info.name + " is not a component.");
}

void Registry::throwAbsent(Entity entity, const std::string& component) const
{
    requireAlive(entity, "get " + component + " of");
    throw Error("Entity " + toText(entity) + " has no " + component + '.');
}

} // namespace orrery
