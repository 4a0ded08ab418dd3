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
    /// Where a game's merge is credited with it: the systems since the merge before whose queries matched it, or an
    /// ancestor that died with it, at its last moment. One of them may have asked for it.
    [[nodiscard]] std::vector<std::string> candidates() const;
    /// "destroyed in frame 40 by Reap (queued), with its ancestor ship (#2)".
    [[nodiscard]] QString text() const;
};

/// Whether the id has been given up for good, and is not merely yet to come.
bool hasDied(const WorldView& world, Entity entity);

/// Its latest death up to the moment at that index. Empty if it was alive at no moment before.
std::optional<Death> deathOf(const Timeline& timeline, Entity entity, std::size_t index,
                             const std::stop_token& stop = {});

/// An entity that a search of the history has found.
struct PastEntity {
    Entity entity;
    MomentId moment; ///< Of its death, or of its spawn if it lives to the end.
    QString text;    ///< "#2890, died in frame 1139".
};

/// The last to die or be spawned that has this id, or this text in its name.
std::optional<PastEntity> searchPast(const Timeline& timeline, const QString& search, const std::stop_token& stop = {});

} // namespace orrery
