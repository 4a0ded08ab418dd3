#pragma once

#include "ecs/world/Queues.h"

#include <map>
#include <mutex>

namespace orrery::detail {

/// Finds one entity's events without going through everyone's. Systems and batches may ask at the same time.
class EventIndex {
public:
    /// Adds those of the log, which is that of one type, in its order.
    void collect(const std::vector<Event>& log, Entity owner, std::vector<Event>& found);

private:
    struct Positions {
        std::multimap<Entity, std::size_t> byOwner;
        std::shared_ptr<const Box> last; ///< While the log has this in its place, it has only grown.
    };

    std::mutex m_mutex;
    std::map<TypeId, Positions> m_logs;
};

} // namespace orrery::detail
