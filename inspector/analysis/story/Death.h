#pragma once

#include "ecs/world/Timeline.h"

#include <QString>

namespace orrery {

/// The step in which an entity was destroyed. Both moments are whole.
struct Death {
    Entity entity;
    MomentPtr last;   ///< The last at which it was alive.
    MomentPtr moment; ///< The one kept after that.

    [[nodiscard]] Author author() const;
    /// The descendants that died because it did, in ascending order.
    [[nodiscard]] std::vector<Entity> takenAlong() const;
    /// "destroyed in frame 40 by Reap (queued), with its ancestor ship (#2)".
    [[nodiscard]] QString text() const;
};

/// Whether the id has been given up for good, and is not merely yet to come.
bool hasDied(const WorldView& world, Entity entity);

/// Its latest death up to the moment at that index. Empty if it was alive at no moment before.
std::optional<Death> deathOf(const Timeline& timeline, Entity entity, std::size_t index,
                             const std::stop_token& stop = {});

/// For one that has died, but at no moment of the timeline.
QString unseenDeathText(const Timeline& timeline, Entity entity);

} // namespace orrery
