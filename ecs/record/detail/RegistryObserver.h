#pragma once

#include "ecs/history/Recorder.h"
#include "ecs/record/detail/CreditLog.h"
#include "ecs/runtime/schedule/detail/Observer.h"
#include "ecs/world/MomentBuilder.h"

namespace orrery::detail {

/// The work behind a Recorder. Of systems that run side by side, each captures its own writes as it ends, and the
/// moments are put together from those in schedule order.
class RegistryObserver final : public Observer {
public:
    explicit RegistryObserver(Registry& registry);
    RegistryObserver(const RegistryObserver&) = delete;
    RegistryObserver& operator=(const RegistryObserver&) = delete;
    ~RegistryObserver() override;

    std::vector<MomentPtr> take();
    void handTo(std::function<void(std::vector<MomentPtr>)> listener) { m_listener = std::move(listener); }
    void compareEverything() { m_comparesEverything = true; }
    void assumeNoWritesBetweenRuns() { m_expectsWritesBetweenRuns = false; }
    void recordChanges();
    [[nodiscard]] const MomentPtr& latest() const { return m_moments.latest(); }
    MomentPtr takeEdit(std::string words, Recorder::EditPart part);
    void returnTo(const MomentPtr& moment);
    void restoreUnseen(const Snapshot& world);

    void beforeRun() override;
    void afterRun(FrameTrace& trace) override;
    void beforeSystems(std::span<const SystemTask> tasks) override;
    void beforeSystem(std::size_t task) override;
    void afterSystem(std::size_t task) override;
    void afterMerge(std::size_t task) override;
    void afterFrame(bool wasIdle) override;
    void noteCommand(const std::string& origin, Entity entity, TypeId type) override;
    void beforeCode() override;
    void afterCode(const std::string& origin) override;
    void beforeDestroy(Entity entity) override;
    void noteFailure(const Failure& failure) override;
    void beforeRestore() override { recordChanges(); }
    void afterRestore() override;

private:
    using Columns = std::map<TypeId, std::shared_ptr<const FrozenColumn>>;

    struct Writes {
        Columns columns;
        Columns stray = {}; ///< Those that another system had changed through a kept reference before this one ran.
        Duration time{};
        std::exception_ptr error = {};
    };

    /// Counts the work as capturing, and keeps what it throws for `take`.
    template <class Work>
    void guarded(const Work& work);

    std::vector<MomentPtr> release();
    /// The same, on a task's own thread.
    template <class Work>
    void guardedIn(Writes& writes, const Work& work);
    void handOver();
    void recordOutsideChanges();
    void findUnmarkedWrites();

    void addStray();
    void markEverything();
    void findUntrackedWrites(const Cause& cause);
    void reportUntracked(const FrozenTables& before, const FrozenTables& after, const Cause& cause);
    [[nodiscard]] FrozenView freezeValues();
    [[nodiscard]] MomentBuilder::Draft capture(Cause cause, std::uint32_t eventRuns);
    [[nodiscard]] MomentBuilder::Draft captureEdit(Cause cause);

    void shareRows(FrameTrace& trace);

    Registry& m_registry;
    MomentBuilder m_moments;
    MomentPtr m_lastTaken;
    std::uint64_t m_lastRevision = 0;
    std::uint64_t m_framesRewound = 0;
    std::vector<Failure> m_failures; // For the next moment.
    std::exception_ptr m_error;
    Duration m_time{};
    std::function<void(std::vector<MomentPtr>)> m_listener;
    bool m_comparesEverything = false;
    bool m_expectsWritesBetweenRuns = true;
    bool m_checksMarks = false;

    std::span<const SystemTask> m_tasks;
    std::vector<Writes> m_writes; // For each task.
    Columns m_held;               // What the types that those tasks write were at the moment being made.

    CreditLog m_credits;
    std::vector<std::optional<FrozenView>> m_beforeCode;
    std::map<std::string, std::weak_ptr<const RowSet>> m_lastRows;
};

} // namespace orrery::detail
