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
    bool isGuess = false; ///< The system that it led to could read it, but is not known to have used it.
};

/// Which of a script's non-finite inputs made one of its outputs non-finite.
struct Dependence {
    enum class Kind : std::uint8_t {
        Unknown, ///< The replay did not settle it.
        None,    ///< The script makes it from finite values.
        Inputs,
    };

    Kind kind = Kind::Unknown;
    bool flows = false; ///< An input's value goes into it, and does not merely choose what does.
    // For each bit of an input's position: whether those inputs that have it set, or clear, are enough.
    std::size_t whereSet = 0;
    std::size_t whereClear = 0;

    [[nodiscard]] bool mayBeOn(std::size_t input) const;
    /// Empty where several inputs would each do, or none by itself.
    [[nodiscard]] std::optional<std::size_t> onlyInput() const;

    std::size_t bits = 0; ///< Those that were tried.
};

/// Finds that for each output. `after` directly follows `before`, and is the moment after the script. Empty for a
/// system that it cannot run.
using ScriptReplayer = std::function<std::vector<Dependence>(const RecordedMoment& before, const RecordedMoment& after,
                                                             const SystemInfo& system, std::vector<Subject> inputs,
                                                             std::vector<Subject> outputs)>;

/// The types that a system can reach only on the entity that it is at.
std::vector<TypeId> rowTypesOf(const RecordedMoment& world, const SystemInfo& system);

/// Follows non-finite values from field to field. A script is run again to see which of them it used. For any other
/// system the source is a guess, from what it declares that it reads.
/// Its memory follows the fields that are non-finite, not the length of the run.
class OriginTracker {
public:
    /// The longest trail. A longer one loses steps from its middle, and says so.
    static constexpr std::size_t longestTrail = 32;

    struct Trail {
        std::vector<Appearance> steps; ///< From the field that was asked about back to the origin.
        std::size_t leftOut = 0;       ///< Just before the origin.
    };

    explicit OriginTracker(ScriptReplayer replay = {}) : m_replay(std::move(replay)) {}

    /// Takes the moments in order.
    void add(const MomentPtr& moment);
    /// In place of `add`: the moments up to that index, but for those that cannot bear on any trail.
    void addUpTo(const Timeline& timeline, std::size_t index, const std::stop_token& stop = {});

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
    [[nodiscard]] std::vector<Subject> replacedByScript(const RecordedMoment& moment) const;
    [[nodiscard]] Link guessedLink(Subject subject, const RecordedMoment& moment) const;
    void settleByReplay(std::span<Link> links, const RecordedMoment& moment) const;
    [[nodiscard]] LinkPtr sourceOf(const Subject& subject, const SystemInfo& system) const;
    [[nodiscard]] LinkPtr bestAmong(std::span<const TypeId> types, std::optional<Entity> entity,
                                    const FieldPath& like) const;
    [[nodiscard]] bool isCurrent(const Subject& subject) const;

    ScriptReplayer m_replay;
    MomentPtr m_last;
    std::map<Key, LinkPtr> m_links; // Some are of fields that have since become finite, until the next tidying.
    std::size_t m_tidiedSize = 0;
};

/// The trail of a field as of the moment at that index.
OriginTracker::Trail findOrigin(const Timeline& timeline, std::size_t index, const Subject& subject,
                                const std::stop_token& stop = {}, const ScriptReplayer& replay = {});

} // namespace orrery
