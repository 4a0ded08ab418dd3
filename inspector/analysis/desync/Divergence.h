#pragma once

#include "ecs/history/Blame.h"
#include "inspector/analysis/ChangeFilter.h"

namespace orrery {

class RunDiffer;

/// Stands for the recordings' own frames, where a field that counts them may be named.
inline constexpr std::string_view recordedFrames = "recorded";

struct RunQuestion {
    DiffRules rules = {};
    ChangeFilter filter = {};
    /// Frame F of the second run is frame F + `offset` of the first. Without one it is found from the worlds.
    std::optional<std::int64_t> offset = {};
    /// The field in which the game counts its frames. Without one it is looked for.
    std::string frameField = {};
};

/// Two moments that were compared. Each array in this file has the first run's, and then the second's.
struct RunPlace {
    std::int64_t frame = 0;                     ///< The game's own, as the first run counts.
    std::array<std::uint64_t, 2> recorded = {}; ///< The frames as the recordings count them.
    std::array<std::uint64_t, 2> positions = {};
    std::size_t step = 0; ///< Counts the comparisons.
};

/// Where one field comes to differ, or an entity is in only one run.
struct Reach {
    RunPlace place;
    Cause cause;
    std::string system; ///< The one that made the change or queued it. Empty where none is known.
    bool exact = true;  ///< False after a gap, in which it may have come about, and where a run begins.
    std::string field;  ///< Empty for an entity that only one run has.
    std::array<Entity, 2> entities = {}; ///< Null for a resource, and in the run that lacks it.
    std::string entityId;                ///< These two are of the second run, if it has the entity.
    std::string entityText;
    std::array<std::optional<Subject>, 2> subjects = {};
};

/// What differs at the last moment of a frame. An entity that only one run has counts as one field.
struct Spread {
    RunPlace place;
    std::size_t entities = 0;
    std::size_t fields = 0;
};

/// A diff together with the moments that it points into.
struct DiffAtPlace {
    std::array<MomentPtr, 2> moments;
    FilteredDiff diff;
};

/// Where two runs part, and how the difference spreads.
struct RunComparison {
    std::array<Timeline, 2> timelines;
    std::optional<RunPlace> first = {}; ///< These two are empty if the runs have no frame in common.
    std::optional<RunPlace> last = {};
    std::vector<Reach> reached = {}; ///< Each field's first, in order, and `lasting`. Empty if the runs agree.
    /// Which of those parts the runs for good. Empty unless they met again before that, and end apart.
    std::optional<std::size_t> lasting = {};
    std::vector<Spread> spread = {}; ///< From the frame of the first difference on.

    std::int64_t offset = 0;
    bool isOffsetFound = false;
    std::optional<std::int64_t> closestOffset = {}; ///< One that is only a guess. It may be the one used.
    bool agreesAtClosest = false;                   ///< It was not used, but nothing would differ with it.
    std::string frameField = {};                    ///< Empty unless one was used.
    std::array<std::size_t, 2> rollbacks = {};
    std::array<std::int64_t, 2> firstFrames = {}; ///< These two are counted as in a RunPlace.
    std::array<std::int64_t, 2> lastFrames = {};
    std::vector<std::string> localTypes = {}; ///< The ignored components for which entities were left out.
    std::vector<std::string> reordered = {};  ///< The first systems that ran in another order, and their frame.
    std::int64_t reorderedFrame = 0;
    /// Empty unless the runs differ, before anything that was found, at a moment where the query cannot be asked.
    std::string doubt = {};
    std::shared_ptr<const RunDiffer> differ = {};

    /// The first frame that ends alike after they have parted.
    [[nodiscard]] std::optional<std::int64_t> meetsAgain() const;
    /// "id", "name", "values" or a field.
    [[nodiscard]] std::string pairedBy(const RunPlace& place) const;
    /// Sorted by entity. It may read from disk.
    [[nodiscard]] DiffAtPlace diffAt(const RunPlace& place, const std::stop_token& stop = {}) const;
};

/// Compares every moment that both runs have, by the game's own frames, of which the last run of each counts.
/// `progress` hears what share is done. Throws as a FilteredDiff does, and for a `frameField` that is not there.
RunComparison compareRuns(const Timeline& left, const Timeline& right, const RunQuestion& question = {},
                          const std::stop_token& stop = {}, const std::function<void(double)>& progress = {});

} // namespace orrery
