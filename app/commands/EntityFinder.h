#pragma once

#include "ecs/world/Timeline.h"

#include <exception>

namespace orrery::cli {

/// Looks for an entity by its id or name as the moments go by, since it may live only during a part of the run.
class EntityFinder {
public:
    explicit EntityFinder(std::string text) : m_text(std::move(text)) {}

    /// The first that was found. `neighbour` is the moment that was looked at last, or null.
    const std::optional<Entity>& find(const RecordedMoment* neighbour, const RecordedMoment& moment);

    /// The first that it meets going that way. Failing that, one with that id which died unseen.
    const std::optional<Entity>& findIn(const Timeline& timeline, Direction direction);

    /// Throws what stood in the way.
    [[nodiscard]] Entity require() const;

    /// A name can pass to another entity, as when a scene is loaded anew.
    void warnOfNamesake(const WorldView& last) const;

private:
    std::string m_text;
    std::optional<Entity> m_entity;
    std::exception_ptr m_error;
    bool m_wasAmbiguous = false;
};

} // namespace orrery::cli
