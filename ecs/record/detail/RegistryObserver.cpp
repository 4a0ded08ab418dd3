#include "ecs/record/detail/RegistryObserver.h"

#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/detail/ApplyCommands.h"
#include "ecs/world/detail/ChangedRows.h"

#include <cstdlib>
#include <iostream>

namespace orrery::detail {
namespace {

using CaptureClock = std::chrono::steady_clock;

} // namespace

RegistryObserver::RegistryObserver(Registry& registry) : m_registry(registry)
{
    RegistryAccess::guard(registry).beginChange("start recording");
    if (registry.schedule().observer())
        throw Error("Cannot start recording: the world already has a recorder.");
    RegistryAccess::tables(registry).suspectKeptWrites();
    const MomentBuilder::Draft start = capture({}, RegistryAccess::queues(registry).eventRuns);
    start->frameTrace = std::make_shared<const FrameTrace>(registry.schedule().trace());
    m_moments.add(start);
    registry.schedule().setTracingEntities(true);
    registry.schedule().setObserver(this);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the library never changes the environment.
    m_checksMarks = std::getenv("ORRERY_CHECK_WRITES") != nullptr;
}

RegistryObserver::~RegistryObserver()
{
    m_registry.schedule().setObserver(nullptr);
}

std::vector<MomentPtr> RegistryObserver::take()
{
    m_registry.schedule().requireIdle("take the recorded moments");
    if (m_error)
        std::rethrow_exception(std::exchange(m_error, {}));
    return release();
}

std::vector<MomentPtr> RegistryObserver::release()
{
    m_lastTaken = latest();
    return m_moments.take();
}

MomentPtr RegistryObserver::takeEdit(std::string words, Recorder::EditPart part)
{
    m_registry.schedule().requireIdle("record an edit");
    if (!m_lastTaken)
        throw Error("Cannot record an edit before the first moment has been taken.");
    findUnmarkedWrites();
    Cause cause{Cause::Kind::Edit, {}, std::move(words)};
    std::shared_ptr<const Credits> credits;
    if (m_moments.untaken().size() == 1) {
        cause.system = latest()->cause.system;
        cause.failed = latest()->cause.failed;
        credits = latest()->credits;
    }
    const MomentBuilder::Draft moment = captureEdit(std::move(cause));
    for (const auto& earlier : m_moments.untaken()) {
        moment->log.insert(moment->log.end(), earlier->log.begin(), earlier->log.end());
        moment->shapes.insert(moment->shapes.end(), earlier->shapes.begin(), earlier->shapes.end());
        moment->failures.insert(moment->failures.end(), earlier->failures.begin(), earlier->failures.end());
    }
    if (part != Recorder::EditPart::Always && m_moments.untaken().empty() && moment->log.empty() &&
        moment->shapes.empty() && moment->snapshot()->sharesEverything(*latest()->snapshot()))
        return nullptr;
    if (credits)
        moment->credits = std::move(credits);
    moment->position = m_lastTaken->position + (part == Recorder::EditPart::Continued ? 0 : 1);
    m_moments.add(moment);
    return release().back();
}

void RegistryObserver::returnTo(const MomentPtr& moment)
{
    restoreUnseen(*moment->snapshot());
    m_registry.schedule().resumeTrace(*moment->trace());
    m_moments.resumeFrom(moment);
    std::ignore = m_credits.take();
    std::ignore = m_registry.schedule().takeShapes();
    m_failures.clear();
    m_framesRewound = moment->framesRewound;
    m_lastTaken = moment;
}

void RegistryObserver::restoreUnseen(const Snapshot& world)
{
    const auto observeAgain = [this](Schedule* schedule) { schedule->setObserver(this); };
    const std::unique_ptr<Schedule, decltype(observeAgain)> unobserved(&m_registry.schedule(), observeAgain);
    unobserved->setObserver(nullptr);
    m_registry.restore(world);
}

template <class Work>
void RegistryObserver::guarded(const Work& work)
{
    const CaptureClock::time_point start = CaptureClock::now();
    try {
        work();
    } catch (...) {
        m_error = std::current_exception();
        m_moments.leaveGap();
    }
    m_time += CaptureClock::now() - start;
}

template <class Work>
void RegistryObserver::guardedIn(Writes& writes, const Work& work)
{
    const CaptureClock::time_point start = CaptureClock::now();
    try {
        work();
    } catch (...) {
        writes.error = std::current_exception();
    }
    writes.time += CaptureClock::now() - start;
}

void RegistryObserver::handOver()
{
    if (!m_listener)
        return;
    m_listener(release());
    try {
        if (m_error)
            std::rethrow_exception(std::exchange(m_error, {}));
    } catch (const std::exception& error) {
        std::cerr << "orrery: error: " << error.what() << '\n'; // Nobody will call `take`.
    }
}

void RegistryObserver::recordOutsideChanges()
{
    if (m_expectsWritesBetweenRuns || m_comparesEverything)
        findUnmarkedWrites();
    if (freezeValues().sharedTables() != latest()->sharedTables() || !m_failures.empty())
        m_moments.add(captureEdit({Cause::Kind::Edit, {}, std::string(changedOutside)}));
}

void RegistryObserver::recordChanges()
{
    if (m_registry.schedule().isRunning())
        return;
    guarded([this] {
        recordOutsideChanges();
        handOver();
    });
}

void RegistryObserver::afterRestore()
{
    guarded([this] {
        const std::uint64_t frame = m_registry.schedule().state().frame;
        m_framesRewound = latest()->frame() - std::min(frame, latest()->frame());
        m_moments.add(captureEdit({Cause::Kind::Jump, {}, "Restored the game's frame " + std::to_string(frame)}));
        handOver();
    });
}

void RegistryObserver::noteFailure(const Failure& failure)
{
    guarded([&] { m_failures.emplace_back(failure).frame += m_framesRewound; });
}

void RegistryObserver::beforeRun()
{
    guarded([this] { recordOutsideChanges(); });
    m_moments.beginRun();
}

void RegistryObserver::afterRun(FrameTrace& trace)
{
    guarded([&] {
        shareRows(trace);
        trace.frame = m_registry.schedule().state().frame + m_framesRewound;
        trace.capture += std::exchange(m_time, {});
        m_moments.endRun(trace);
        handOver();
    });
}

void RegistryObserver::beforeSystems(std::span<const SystemTask> tasks)
{
    m_tasks = tasks;
    m_writes.clear();
    if (tasks.size() == 1)
        return;
    guarded([&] {
        m_writes.resize(tasks.size());
        for (std::size_t task = 0; task < tasks.size(); ++task) {
            for (const TypeId declared : tasks[task].info.access.writes) {
                for (const TypeId type : m_registry.schema().familyOf(declared))
                    m_writes[task].columns[type] = m_held[type] = RegistryAccess::tables(m_registry)[type].freeze();
            }
        }
    });
}

void RegistryObserver::beforeSystem(std::size_t task)
{
    if (task >= m_writes.size())
        return;
    guardedIn(m_writes[task], [&] {
        for (const auto& [type, column] : m_writes[task].columns) {
            if (Column& live = RegistryAccess::tables(m_registry)[type]; live.findKeptWrites())
                m_writes[task].stray[type] = live.freeze();
        }
    });
}

void RegistryObserver::afterSystem(std::size_t task)
{
    if (task >= m_writes.size())
        return;
    guardedIn(m_writes[task], [&] {
        for (auto& [type, column] : m_writes[task].columns) {
            Column& live = RegistryAccess::tables(m_registry)[type];
            live.findKeptWrites();
            column = live.freeze();
        }
    });
}

void RegistryObserver::afterMerge(std::size_t task)
{
    const bool isLast = task + 1 == m_tasks.size();
    Tables& tables = RegistryAccess::tables(m_registry);
    guarded([&] {
        if (task < m_writes.size()) {
            Writes& writes = m_writes[task];
            m_time += writes.time;
            for (const auto& [type, column] : writes.stray)
                m_held[type] = column;
            if (!writes.stray.empty())
                addStray();
            for (auto& [type, column] : writes.columns)
                m_held[type] = std::move(column);
        } else if (!m_checksMarks) {
            tables.findKeptWrites(); // It ran alone, so whatever has changed is its own.
        }
        if (isLast)
            m_held.clear();
        if (task < m_writes.size() && m_writes[task].error)
            std::rethrow_exception(m_writes[task].error);
        const SystemRun& run = m_registry.schedule().trace().runs.back();
        m_moments.add(capture({Cause::Kind::System, run.name, {}, !run.failure.empty()},
                              isLast ? RegistryAccess::queues(m_registry).eventRuns
                                     : static_cast<std::uint32_t>(m_tasks[task].firstEvent >> 32U)));
        if (!isLast || task >= m_writes.size())
            return;
        if (m_checksMarks)
            markEverything();
        tables.findKeptWrites();
        if (freezeValues().sharedTables() != latest()->sharedTables())
            addStray();
    });
}

void RegistryObserver::addStray()
{
    MomentBuilder::Draft moment = m_moments.draft(
        freezeValues(), {Cause::Kind::Stray, {}, m_tasks.front().info.name + " to " + m_tasks.back().info.name});
    moment->state = latest()->state;
    if (m_checksMarks)
        reportUntracked(*latest()->sharedTables(), *moment->sharedTables(), moment->cause);
    m_moments.add(std::move(moment));
}

void RegistryObserver::afterFrame(bool wasIdle)
{
    guarded([&] {
        if (RecordedMoment* last = wasIdle ? m_moments.lastOfRun() : nullptr)
            last->state.schedule =
                m_moments.schedules.store(m_registry.schedule().state(), m_registry.schedule().progress());
        else
            m_moments.add(capture({Cause::Kind::FrameEnd}, RegistryAccess::queues(m_registry).eventRuns));
    });
}

void RegistryObserver::noteCommand(const std::string& origin, Entity entity, TypeId type)
{
    try {
        m_credits.credit(origin, entity, type);
    } catch (...) {
        guarded([] { throw; });
    }
}

void RegistryObserver::beforeCode()
{
    guarded([this] {
        std::optional<FrozenView>& before = m_beforeCode.emplace_back();
        before = freezeValues();
    });
}

void RegistryObserver::afterCode(const std::string& origin)
{
    guarded([&] {
        if (m_beforeCode.empty())
            return;
        const std::optional<FrozenView> before = std::move(m_beforeCode.back());
        m_beforeCode.pop_back();
        RegistryAccess::tables(m_registry).findKeptWrites();
        if (before)
            m_credits.creditAll(origin, *before, freezeValues());
    });
}

void RegistryObserver::beforeDestroy(Entity entity)
{
    guarded([&] { m_credits.creditDestroy(m_registry, entity); });
}

void RegistryObserver::findUnmarkedWrites()
{
    if (m_comparesEverything)
        markEverything();
    RegistryAccess::tables(m_registry).findKeptWrites();
}

void RegistryObserver::markEverything()
{
    for (std::size_t i = 0; i < m_registry.schema().size(); ++i) {
        // What cannot be compared would count as changed every time.
        if (Column& column = RegistryAccess::tables(m_registry)[static_cast<TypeId>(i)];
            column.type()->fullyVisible && column.type()->copyable)
            column.markAllDirty();
    }
}

void RegistryObserver::findUntrackedWrites(const Cause& cause)
{
    Tables& tables = RegistryAccess::tables(m_registry);
    const FrozenTables marked = tables.freeze();
    markEverything();
    reportUntracked(marked, tables.freeze(), cause);
}

/// The moment is sound all the same, so this leaves no gap.
void RegistryObserver::reportUntracked(const FrozenTables& before, const FrozenTables& after, const Cause& cause)
{
    for (std::size_t i = 0; i < std::min(before.columns.size(), after.columns.size()); ++i) {
        const RowSet rows = changedRows(before.columns[i].get(), after.columns[i].get());
        if (rows.count() == 0)
            continue;
        const EntityIndex first = rows.indices().front();
        m_error = std::make_exception_ptr(
            Error("An untracked write to " + m_registry.schema().displayName(static_cast<TypeId>(i)) +
                  (first == 0 ? "" : " of entity " + toText(m_registry.entityAt(first))) + " was found after " +
                  cause.text() + ". It went through a pointer or reference from an earlier run."));
        return;
    }
}

FrozenView RegistryObserver::freezeValues()
{
    FrozenTables tables = RegistryAccess::tables(m_registry).freeze();
    for (const auto& [type, column] : m_held) {
        // Merging a command may have given the type another layout, and with it another column.
        if (latest()->knows(type) && latest()->schema()[type].type == tables.types->schema[type].type)
            tables.columns[indexOf(type)] = column;
    }
    return m_moments.values(std::move(tables), m_registry.sharedInfo());
}

MomentBuilder::Draft RegistryObserver::capture(Cause cause, std::uint32_t eventRuns)
{
    registerQueuedTypes(m_registry);
    if (m_checksMarks && (cause.kind != Cause::Kind::System || m_writes.empty()))
        findUntrackedWrites(cause);
    MomentBuilder::Draft moment = m_moments.draft(freezeValues(), std::move(cause));
    Schedule& schedule = m_registry.schedule();
    moment->log = schedule.takeLog();
    moment->shapes = schedule.takeShapes();
    moment->failures = std::exchange(m_failures, {});
    moment->framesRewound = m_framesRewound;

    moment->state.schedule = m_moments.schedules.store(schedule.state(), schedule.progress());
    moment->state.queues =
        StoredQueues::of(RegistryAccess::queues(m_registry), eventRuns, (latest() ? *latest() : *moment).state.queues);
    moment->state.persistent = RegistryAccess::queries(m_registry).persistent.share();
    moment->credits = m_credits.take();
    moment->runCount = schedule.trace().runs.size();
    return moment;
}

MomentBuilder::Draft RegistryObserver::captureEdit(Cause cause)
{
    MomentBuilder::Draft moment = capture(std::move(cause), RegistryAccess::queues(m_registry).eventRuns);
    moment->revision = ++m_lastRevision;
    moment->runCount = latest()->runCount;
    return moment;
}

/// A system mostly matches the same rows frame after frame, and at a million entities those outweigh all the rest.
void RegistryObserver::shareRows(FrameTrace& trace)
{
    for (SystemRun& run : trace.runs) {
        if (run.batches.empty())
            continue;
        std::weak_ptr<const RowSet>& last = m_lastRows[run.name];
        const std::shared_ptr<const RowSet> rows = run.batches.front().rows;
        const std::shared_ptr<const RowSet> kept = last.lock();
        if (!kept || (kept != rows && *kept != *rows)) {
            last = rows;
            continue;
        }
        for (BatchRun& batch : run.batches) {
            if (batch.rows == rows)
                batch.rows = kept;
        }
    }
}

} // namespace orrery::detail
