#pragma once

#include "ecs/history/Blame.h"

#include <map>

namespace orrery {

/// Who last set each field of one entity, or of the resources, as of one moment.
struct LastWrites {
    using Key = std::pair<TypeId, FieldPath>;

    std::optional<Entity> entity;
    MomentId moment;
    std::map<Key, std::optional<Revision>> fields; ///< Empty for one that no kept moment changed.
    bool isThinned = false;

    /// It searches back through the history, as far as `known` does not tell it, so it is for a background job.
    static LastWrites find(const Timeline& timeline, std::size_t index, std::optional<Entity> entity,
                           const LastWrites& known, const std::stop_token& stop = {});
};

} // namespace orrery
