#include "ecs/history/detail/MomentMaker.h"

#include "ecs/detail/RegistryAccess.h"
#include "ecs/history/detail/ChangedRows.h"
#include "ecs/query/detail/PersistentQueries.h"
#include "ecs/schedule/detail/ApplyCommands.h"

#include <cstdlib>
#include <iostream>

namespace orrery::detail {
namespace {

using CaptureClock = std::chrono::steady_clock;

} // namespace

MomentMaker::MomentMaker(Registry& registry) : m_registry(registry)
{
    RegistryAccess::beginChange(registry, "start recording");
    Observer*& observer = RegistryAccess::observer(registry);
    if (observer)
        throw Error("Cannot start recording: the world already has a recorder.");
    RegistryAccess::tables(registry).suspectKeptWrites();
    const std::shared_ptr<RecordedMoment> start = capture({}, RegistryAccess::queues(registry).eventRuns);
    start->frameTrace = std::make_shared<const FrameTrace>(registry.schedule().trace());
    add(start);
    registry.schedule().setTracingEntities(true);
    observer = this;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the library never changes the environment.
    m_checksMarks = std::getenv("ORRERY_CHECK_WRITES") != nullptr;
}

MomentMaker::~MomentMaker()
{
    RegistryAccess::observer(m_registry) = nullptr;
}

std::vector<MomentPtr> MomentMaker::take()
{
    RegistryAccess::requireIdle(m_registry, "take the recorded moments");
    if (m_error)
        std::rethrow_exception(std::exchange(m_error, {}));
    return release();
}

std::vector<MomentPtr> MomentMaker::release()
{
    std::vector<MomentPtr> moments(m_made.begin(), m_made.end());
    m_made.clear();
    m_lastTaken = m_latest;
    return moments;
}

MomentPtr MomentMaker::takeEdit(std::string words, Recorder::EditPart part)
{
    RegistryAccess::requireIdle(m_registry, "record an edit");
    if (!m_lastTaken)
        throw Error("Cannot record an edit before the first moment has been taken.");
    findUnmarkedWrites();
    Cause cause{Cause::Kind::Edit, {}, std::move(words)};
    std::shared_ptr<const Credits> credits;
    if (m_made.size() == 1) {
        cause.system = m_latest->cause.system;
        cause.failed = m_latest->cause.failed;
        credits = m_latest->credits;
    }
    const std::shared_ptr<RecordedMoment> moment = captureEdit(std::move(cause));
    for (const auto& earlier : m_made) {
        moment->log.insert(moment->log.end(), earlier->log.begin(), earlier->log.end());
        moment->failures.insert(moment->failures.end(), earlier->failures.begin(), earlier->failures.end());
    }
    if (part != Recorder::EditPart::Always && m_made.empty() && moment->log.empty() &&
        moment->snapshot()->sharesEverything(*m_latest->snapshot()))
        return nullptr;
    if (credits)
        moment->credits = std::move(credits);
    m_nextPosition = m_lastTaken->position + (part == Recorder::EditPart::Continued ? 0 : 1);
    add(moment);
    m_made.clear();
    return m_lastTaken = m_latest;
}

void MomentMaker::returnTo(const MomentPtr& moment)
{
    RegistryAccess::returnTo(m_registry, *moment->snapshot());
    m_registry.schedule().resumeTrace(*moment->trace());
    m_schedules.resumeFrom(moment->state.schedule);
    std::ignore = m_ledger.take();
    m_made.clear();
    m_failures.clear();
    m_framesRewound = moment->framesRewound;
    m_latest = m_lastTaken = moment;
    m_nextPosition = moment->position + 1;
}

template <class Work>
void MomentMaker::guarded(const Work& work)
{
    const CaptureClock::time_point start = CaptureClock::now();
    try {
        work();
    } catch (...) {
        m_error = std::current_exception();
        ++m_nextPosition; // The gap keeps the next moment from being blamed for this one.
    }
    m_time += CaptureClock::now() - start;
}

template <class Work>
void MomentMaker::guardedIn(Writes& writes, const Work& work)
{
    const CaptureClock::time_point start = CaptureClock::now();
    try {
        work();
    } catch (...) {
        writes.error = std::current_exception();
    }
    writes.time += CaptureClock::now() - start;
}

void MomentMaker::handOver()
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

void MomentMaker::recordOutsideChanges()
{
    if (m_expectsWritesBetweenRuns || m_comparesEverything)
        findUnmarkedWrites();
    if (freezeValues().sharedTables() != m_latest->sharedTables() || !m_failures.empty())
        add(captureEdit({Cause::Kind::Edit, {}, std::string(changedOutside)}));
}

void MomentMaker::recordChanges()
{
    if (RegistryAccess::isRunning(m_registry))
        return;
    guarded([this] {
        recordOutsideChanges();
        handOver();
    });
}

void MomentMaker::afterRestore()
{
    guarded([this] {
        const std::uint64_t frame = m_registry.schedule().state().frame;
        m_framesRewound = m_latest->frame() - std::min(frame, m_latest->frame());
        add(captureEdit({Cause::Kind::Jump, {}, "Restored the game's frame " + std::to_string(frame)}));
        handOver();
    });
}

void MomentMaker::noteFailure(const Failure& failure)
{
    guarded([&] { m_failures.emplace_back(failure).frame += m_framesRewound; });
}

void MomentMaker::beforeRun()
{
    guarded([this] { recordOutsideChanges(); });
    m_firstOfRun = m_made.size();
}

void MomentMaker::afterRun(FrameTrace& trace)
{
    guarded([&] {
        shareRows(trace);
        trace.frame = m_registry.schedule().state().frame + m_framesRewound;
        trace.capture += std::exchange(m_time, {});
        const auto shared = std::make_shared<const FrameTrace>(trace);
        for (const std::shared_ptr<RecordedMoment>& moment : std::span(m_made).subspan(m_firstOfRun)) {
            moment->frameTrace = shared;
            moment->runCount = std::min(moment->runCount, trace.runs.size());
        }
        handOver();
    });
}

void MomentMaker::beforeSystems(std::span<const SystemTask> tasks)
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

void MomentMaker::beforeSystem(std::size_t task)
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

void MomentMaker::afterSystem(std::size_t task)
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

void MomentMaker::afterMerge(std::size_t task)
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
        add(capture({Cause::Kind::System, run.name, {}, !run.failure.empty()},
                    isLast ? RegistryAccess::queues(m_registry).eventRuns
                           : static_cast<std::uint32_t>(m_tasks[task].firstEvent >> 32U)));
        if (!isLast || task >= m_writes.size())
            return;
        if (m_checksMarks)
            markEverything();
        tables.findKeptWrites();
        if (freezeValues().sharedTables() != m_latest->sharedTables())
            addStray();
    });
}

void MomentMaker::addStray()
{
    auto moment = std::make_shared<RecordedMoment>(freezeValues());
    moment->cause = {Cause::Kind::Stray, {}, m_tasks.front().info.name + " to " + m_tasks.back().info.name};
    moment->revision = m_latest->revision;
    moment->framesRewound = m_framesRewound;
    moment->state = m_latest->state;
    moment->frameTrace = m_latest->frameTrace;
    moment->runCount = m_latest->runCount;
    if (m_checksMarks)
        reportUntracked(*m_latest->sharedTables(), *moment->sharedTables(), moment->cause);
    add(std::move(moment));
}

void MomentMaker::afterFrame(bool wasIdle)
{
    guarded([&] {
        if (wasIdle && m_made.size() > m_firstOfRun && m_latest->position + 1 == m_nextPosition)
            m_made.back()->state.schedule = m_schedules.store(m_registry.schedule());
        else
            add(capture({Cause::Kind::FrameEnd}, RegistryAccess::queues(m_registry).eventRuns));
    });
}

void MomentMaker::noteCommand(const std::string& origin, Entity entity, TypeId type)
{
    try {
        m_ledger.credit(origin, entity, type);
    } catch (...) {
        guarded([] { throw; });
    }
}

void MomentMaker::beforeCode()
{
    guarded([this] {
        std::optional<FrozenView>& before = m_beforeCode.emplace_back();
        before = freezeValues();
    });
}

void MomentMaker::afterCode(const std::string& origin)
{
    guarded([&] {
        if (m_beforeCode.empty())
            return;
        const std::optional<FrozenView> before = std::move(m_beforeCode.back());
        m_beforeCode.pop_back();
        RegistryAccess::tables(m_registry).findKeptWrites();
        if (before)
            m_ledger.creditAll(origin, *before, freezeValues());
    });
}

void MomentMaker::beforeDestroy(Entity entity)
{
    guarded([&] { m_ledger.creditDestroy(m_registry, entity); });
}

void MomentMaker::findUnmarkedWrites()
{
    if (m_comparesEverything)
        markEverything();
    RegistryAccess::tables(m_registry).findKeptWrites();
}

void MomentMaker::markEverything()
{
    for (std::size_t i = 0; i < m_registry.schema().size(); ++i) {
        // What cannot be compared would count as changed every time.
        if (Column& column = RegistryAccess::tables(m_registry)[static_cast<TypeId>(i)];
            column.type()->fullyVisible && column.type()->copyable)
            column.markAllDirty();
    }
}

void MomentMaker::findUntrackedWrites(const Cause& cause)
{
    Tables& tables = RegistryAccess::tables(m_registry);
    const FrozenTables marked = tables.freeze();
    markEverything();
    reportUntracked(marked, tables.freeze(), cause);
}

/// The moment is sound all the same, so this leaves no gap.
void MomentMaker::reportUntracked(const FrozenTables& before, const FrozenTables& after, const Cause& cause)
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

FrozenView MomentMaker::freezeValues()
{
    FrozenTables tables = RegistryAccess::tables(m_registry).freeze();
    for (const auto& [type, column] : m_held) {
        // Merging a command may have given the type another layout, and with it another column.
        if (m_latest->knows(type) && m_latest->schema()[type].type == tables.types->schema[type].type)
            tables.columns[indexOf(type)] = column;
    }
    return {m_latest && tables == *m_latest->sharedTables() ? m_latest->sharedTables()
                                                            : std::make_shared<const FrozenTables>(std::move(tables)),
            RegistryAccess::sharedInfo(m_registry)};
}

std::shared_ptr<RecordedMoment> MomentMaker::capture(Cause cause, std::uint32_t eventRuns)
{
    registerQueuedTypes(m_registry);
    if (m_checksMarks && (cause.kind != Cause::Kind::System || m_writes.empty()))
        findUntrackedWrites(cause);
    auto moment = std::make_shared<RecordedMoment>(freezeValues());
    Schedule& schedule = m_registry.schedule();
    moment->log = schedule.takeLog();
    moment->failures = std::exchange(m_failures, {});
    moment->framesRewound = m_framesRewound;
    moment->cause = std::move(cause);
    moment->state.schedule = m_schedules.store(schedule);
    moment->state.queues =
        StoredQueues::of(RegistryAccess::queues(m_registry), eventRuns, (m_latest ? *m_latest : *moment).state.queues);
    moment->state.persistent = RegistryAccess::persistent(m_registry).share();
    moment->credits = m_ledger.take();
    moment->runCount = schedule.trace().runs.size();
    if (m_latest) {
        moment->revision = m_latest->revision;
        moment->frameTrace = m_latest->frameTrace;
    }
    return moment;
}

std::shared_ptr<RecordedMoment> MomentMaker::captureEdit(Cause cause)
{
    std::shared_ptr<RecordedMoment> moment = capture(std::move(cause), RegistryAccess::queues(m_registry).eventRuns);
    moment->revision = ++m_lastRevision;
    moment->runCount = m_latest->runCount;
    return moment;
}

void MomentMaker::add(std::shared_ptr<RecordedMoment> moment)
{
    moment->position = m_nextPosition;
    m_latest = m_made.emplace_back(std::move(moment));
    ++m_nextPosition;
}

/// A system mostly matches the same rows frame after frame, and at a million entities those outweigh all the rest.
void MomentMaker::shareRows(FrameTrace& trace)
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
