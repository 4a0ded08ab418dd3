#pragma once

#include "ecs/query/FieldRef.h"
#include "ecs/world/Timeline.h"

#include <functional>

namespace orrery {

/// One field of one entity, or of a resource when the entity is null.
struct Subject {
    Entity entity;
    FieldRef field;

    /// Takes "Position.x" or, for no entity, "Score.red". Throws for an unknown name.
    static Subject named(const Schema& schema, Entity entity, std::string_view field);

    /// Empty where the entity, its component or the field is not there.
    [[nodiscard]] Ref in(const FrozenView& world) const;

    friend bool operator==(const Subject&, const Subject&) = default;
};

/// A change of one field.
struct Revision {
    std::uint64_t position = 0;
    std::uint64_t frame = 0;
    std::uint64_t sinceFrame = 0; ///< Of the moment kept before. Across a gap, it changed somewhere between the two.
    Author author;
    std::optional<Value> before; ///< Empty where the field was not there.
    std::optional<Value> after;
};

/// Who changed it. Of several commands for its component, that is the last that changed this field.
Author authorBetween(const RecordedMoment& earlier, const RecordedMoment& later, const Subject& subject);

/// Empty if the field is the same at both moments.
std::optional<Revision> revisionBetween(const RecordedMoment& earlier, const RecordedMoment& later,
                                        const Subject& subject);

/// What a scan needs to find the changes of these.
Interest interestIn(std::span<const Subject> subjects);
/// For the moments that such a scan of the timeline gives.
std::optional<Revision> revisionBetween(const Timeline& timeline, const RecordedMoment& earlier,
                                        const RecordedMoment& later, const Subject& subject);

/// Oldest first. Before `Timeline::firstUnbroken`, changes that cancelled out may be missing.
/// `progress` hears what share has been searched.
std::vector<Revision> blame(const Timeline& timeline, const Subject& subject, const std::stop_token& stop = {},
                            const std::function<void(double)>& progress = {});

} // namespace orrery
