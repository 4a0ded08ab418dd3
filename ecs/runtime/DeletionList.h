#pragma once

#include "ecs/base/Entity.h"

#include <mutex>
#include <vector>

namespace orrery {

class Registry;

/// Destroys its entities when it goes out of scope. Where that is not allowed, such as inside a system that declares
/// its access, it queues them instead.
class DeletionList {
public:
    explicit DeletionList(Registry& registry) : m_registry(registry) {}
    DeletionList(const DeletionList&) = delete;
    DeletionList& operator=(const DeletionList&) = delete;
    ~DeletionList();

    /// Callable from batches. Duplicates and stale ids are harmless.
    void add(Entity entity);

private:
    Registry& m_registry;
    std::mutex m_mutex;
    std::vector<Entity> m_entities;
};

} // namespace orrery
