#pragma once

#include "ecs/history/NonFinite.h"

namespace orrery {

/// The moment at which one field became NaN or infinite.
struct Appearance {
    Subject subject; ///< Its type may be an event's.
    std::uint64_t position = 0;
    std::uint64_t frame = 0;
    std::uint64_t sinceFrame = 0; ///< Across a gap it happened after this frame, by an unknown author.
    Author author;
    bool isGuess = false; ///< It was on another entity, which the system that it led to could read but may not have.
};

/// Follows non-finite values from field to field, through what each system declares that it reads.
/// Its memory follows the fields that are non-finite, not the length of the run.
class OriginTracker {
public:
    /// The longest trail. A longer one loses steps from its middle, and says so.
    static constexpr std::size_t longestTrail = 32;

    struct Trail {
        std::vector<Appearance> steps; ///< From the field that was asked about back to the origin.
        std::size_t leftOut = 0;       ///< Just before the origin.
    };

    /// Takes the moments in order.
    void add(const MomentPtr& moment);

    /// As of the last moment. Without steps if no part of the field is non-finite then.
    [[nodiscard]] Trail trailOf(const Subject& subject) const;

private:
    struct Link {
        Appearance appearance;
        std::shared_ptr<const Link> source = {};
        bool sourceIsGuess = false;
        std::size_t depth = 1;
        std::size_t leftOut = 0;
    };
    using LinkPtr = std::shared_ptr<const Link>;
    using Key = std::tuple<TypeId, Entity, FieldPath>;

    [[nodiscard]] std::vector<Subject> newInEvents(const RecordedMoment& moment) const;
    [[nodiscard]] LinkPtr linkFor(Subject subject, const RecordedMoment& moment) const;
    [[nodiscard]] std::pair<LinkPtr, bool> sourceOf(const Subject& subject, const SystemInfo& system) const;
    [[nodiscard]] LinkPtr bestAmong(std::span<const TypeId> types, std::optional<Entity> entity,
                                    const FieldPath& like) const;
    [[nodiscard]] bool isCurrent(const Subject& subject) const;

    MomentPtr m_last;
    std::map<Key, LinkPtr> m_links; // Some are of fields that have since become finite, until the next tidying.
    std::size_t m_tidiedSize = 0;
};

/// The trail of a field as of the moment at that index.
OriginTracker::Trail findOrigin(const Timeline& timeline, std::size_t index, const Subject& subject,
                                const std::stop_token& stop = {});

} // namespace orrery
