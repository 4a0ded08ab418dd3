#include "ecs/history/Snapshot.h"

#include "ecs/BuiltIns.h"
#include "ecs/storage/FrozenColumn.h"

#include <algorithm>

namespace orrery {

std::size_t Snapshot::queuedChangeCount() const
{
    return m_world.queues.commandCount() + count(intrinsic::pending);
}

bool Snapshot::sharesColumn(const Snapshot& other, TypeId type) const
{
    return indexOf(type) < std::min(schema().size(), other.schema().size()) && &column(type) == &other.column(type);
}

bool Snapshot::sharesEverything(const Snapshot& other) const
{
    return m_world.tables.types == other.m_world.tables.types &&
           m_world.tables.columns == other.m_world.tables.columns && info() == other.info() &&
           schedule() == other.schedule() && m_world.queues == other.m_world.queues &&
           m_world.persistent == other.m_world.persistent;
}

PageIndex Snapshot::pageCount() const
{
    return std::max(column(intrinsic::alive).pageCount(), column(intrinsic::generation).pageCount());
}

const PageMask* Snapshot::presence(TypeId type, PageIndex page) const
{
    const detail::FrozenPage* found = column(type).page(page);
    return found ? &found->mask() : nullptr;
}

const void* Snapshot::valueAt(TypeId type, EntityIndex index) const
{
    return column(type).find(index);
}

std::size_t Snapshot::count(TypeId type) const
{
    return column(type).count();
}

const detail::FrozenColumn& Snapshot::column(TypeId type) const
{
    return *m_world.tables.columns.at(indexOf(type));
}

} // namespace orrery
