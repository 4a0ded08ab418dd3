// The part of Registry that works on many entities at once, a word of a mask at a time where nothing needs more care.

#include "ecs/runtime/Registry.h"
#include "ecs/runtime/query/detail/RowCursor.h"

#include <algorithm>

namespace orrery {
namespace {

template <class Visit>
void forEachGroup(const EntityTable& table, std::span<const Entity> entities, const Visit& visit)
{
    while (!entities.empty()) {
        const detail::Neighbours group = table.neighboursAt(entities);
        visit(group);
        entities = entities.subspan(group.entities.size());
    }
}

} // namespace

void Registry::createMany(std::span<Entity> entities)
{
    m_guard.beginChange("create entities");
    m_entities.createMany(entities);
}

void Registry::destroyMany(std::span<const Entity> entities)
{
    m_guard.beginChange("destroy entities");
    forEachGroup(m_entities, entities, [this](const detail::Neighbours& group) {
        if (!arePlainToDestroy(group)) {
            for (const Entity entity : group.entities)
                destroy(entity);
            return;
        }
        for (const detail::PageColumn& held : m_tables.columnsOn(group.page))
            held.column->erasePlain(*held.page, group.word, group.bits);
        m_entities.release(group);
    });
}

bool Registry::arePlainToDestroy(const detail::Neighbours& group)
{
    const auto needsCare = [&group](const detail::PageColumn& held) {
        return !held.isPlain && (held.page->mask.words[group.word] & group.bits) != 0;
    };
    const auto isParent = [this](Entity entity) { return m_hierarchy.hasChildren(entity); };
    return group.areAlive && !m_queries.persistent.watchesRemovals() && m_queries.watchers->empty() &&
           std::ranges::none_of(m_tables.columnsOn(group.page), needsCare) &&
           (m_hierarchy.isFlat() || std::ranges::none_of(group.entities, isParent));
}

std::pair<detail::Column*, std::vector<detail::Neighbours>> Registry::prepareAdding(std::span<const Entity> entities,
                                                                                    const detail::NativeType& native)
{
    m_guard.beginChange("add a component");
    std::vector<detail::Neighbours> groups;
    groups.reserve((entities.size() / wordBits) + 2);
    forEachGroup(m_entities, entities, [&](const detail::Neighbours& group) {
        for (const Entity entity : group.areAlive ? std::span<const Entity>() : group.entities)
            requireAlive(entity, "add", native.name);
        groups.push_back(group);
    });
    return {&m_tables[detail::requireNative(*this, native, Role::Component)], std::move(groups)};
}

void Registry::removeMany(std::span<const Entity> entities, const detail::NativeType& native)
{
    m_guard.beginChange("remove a component");
    const std::optional<TypeId> type = m_tables.findForPresence(native, Role::Component);
    if (!type)
        return;
    forEachGroup(m_entities, entities, [&](const detail::Neighbours& group) {
        detail::Column& column = m_tables[*type];
        detail::Column::Page* page = column.pageAt(group.page);
        if (!page)
            return;
        if (group.areAlive && page->isPlain && type != intrinsic::parent && !m_queries.persistent.watchesRemovals()) {
            column.erasePlain(*page, group.word, group.bits);
            return;
        }
        for (const Entity entity : group.entities)
            removeType(entity, *type);
    });
}

void Registry::requireOneForEach(std::size_t entities, std::size_t values)
{
    if (entities != values) {
        throw Error("Cannot add a component: there are " + std::to_string(entities) + " entities and " +
                    std::to_string(values) + " values.");
    }
}

} // namespace orrery
