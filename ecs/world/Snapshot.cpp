#include "ecs/world/Snapshot.h"

#include "ecs/world/BuiltIns.h"

namespace orrery {

std::size_t Snapshot::queuedChangeCount() const
{
    return m_queues.commandCount() + count(intrinsic::pending);
}

bool Snapshot::sharesEverything(const Snapshot& other) const
{
    return *sharedTables() == *other.sharedTables() && info() == other.info() && schedule() == other.schedule() &&
           m_queues == other.m_queues && m_persistent == other.m_persistent;
}

} // namespace orrery
