#pragma once

#include "ecs/world/Snapshot.h"

/// The parts of a snapshot besides its values, cut up so that a moment shares all that did not change with the last.
namespace orrery::detail {

class SkipReasons;

/// What changes in a schedule only when someone rearranges it. No system here has passed, waited or been skipped.
struct Arrangement {
    std::vector<SystemInfo> systems;
    std::set<std::string, std::less<>> removed;
};

struct StoredSchedule {
    std::shared_ptr<const Arrangement> arrangement;
    std::uint64_t frame = 0;
    bool inFrame = false;
    std::uint32_t passedCount = 0;          ///< So many of the first systems have passed,
    std::vector<std::uint32_t> passedLater; ///< and these.
    std::vector<std::pair<std::uint32_t, Waited>> waited;
    std::vector<std::pair<Phase, PhaseState>> phases;
    std::vector<TaskInfo> tasks;
    std::shared_ptr<const SkipReasons> skips = {}; ///< Null for none.

    /// They must come in order.
    void markPassed(std::uint32_t position);
    [[nodiscard]] std::vector<bool> passed() const;
    [[nodiscard]] ScheduleState whole() const;
    /// As `ScheduleState::next`, without putting all the systems together.
    [[nodiscard]] const SystemInfo* next() const;
};

/// Makes StoredSchedules, sharing an arrangement for as long as it holds.
class ScheduleStore {
public:
    StoredSchedule store(const ScheduleState& state);
    StoredSchedule store(const ScheduleState& state, const ScheduleProgress& now);

    /// The next one may share with this.
    void resumeFrom(const StoredSchedule& stored);

private:
    std::optional<ScheduleProgress> m_progress; // As of m_last.
    StoredSchedule m_last;
    std::shared_ptr<const Arrangement> m_arrangement;
    std::vector<SystemInfo> m_compared; // A copy to put the progress in, so that comparing allocates nothing.
};

struct StoredQueues {
    std::vector<std::shared_ptr<const CommandGroup>> commands;
    std::vector<std::shared_ptr<const std::vector<Event>>> events; ///< The logs that are not empty.
    std::uint32_t eventRuns = 0;

    /// Takes the events of the first `eventRuns` runs only.
    static StoredQueues of(const Queues& live, std::uint32_t eventRuns, const StoredQueues& earlier);

    [[nodiscard]] Queues whole() const;
};

/// Who caused one change while queues were applied. A spawn or a destroy is a change of `intrinsic::alive`.
struct Credit {
    Entity entity;
    TypeId type = {};
    std::uint32_t origin = 0; ///< A position in `Credits::origins`.
    Entity cascadeFrom = {};
};

struct Credits {
    std::vector<std::string> origins; ///< Systems; an empty name stands for the user.
    std::vector<Credit> entries;      ///< In the order of the changes.

    /// The system that queued all the changes, which is so where there are no entries. Otherwise null.
    [[nodiscard]] const std::string* originOfAll() const
    {
        return entries.empty() && !origins.empty() ? &origins.front() : nullptr;
    }
};

/// Where in a game's code some rows of one type were written.
struct WritePlace {
    TypeId type = {};
    std::string text;             ///< "src/main.rs:42:9"
    std::vector<Entity> entities; ///< Sorted. None stands for all that were written and have no other place.
};

struct StoredState {
    StoredSchedule schedule;
    StoredQueues queues;
    Snapshot::PersistentStates persistent;
};

} // namespace orrery::detail
