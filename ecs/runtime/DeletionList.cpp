#include "ecs/runtime/DeletionList.h"

#include "ecs/runtime/detail/RegistryAccess.h"

#include <algorithm>

namespace orrery {

// NOLINTNEXTLINE(bugprone-exception-escape): only a locked registry refuses, and that one gets a queue.
DeletionList::~DeletionList()
{
    // Batches add in any order, which must not show in the queue.
    std::ranges::sort(m_entities);
    const bool mustQueue = detail::RegistryAccess::guard(m_registry).isLocked();
    for (const Entity entity : m_entities) {
        if (mustQueue)
            m_registry.queueDestroy(entity);
        else
            m_registry.destroy(entity);
    }
}

void DeletionList::add(Entity entity)
{
    const std::scoped_lock lock(m_mutex);
    m_entities.push_back(entity);
}

} // namespace orrery
