#include "inspector/debugger/LocalWorld.h"

#include "inspector/debugger/ApplyEdit.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {
namespace {

FrameTimes timesOf(const FrameTrace& trace, Duration capture)
{
    FrameTimes times{trace.frame, trace.stepped, trace.duration, capture, {}};
    for (const SystemRun& run : trace.runs) {
        const auto earlier = std::ranges::find(times.systems, run.name, &std::pair<std::string, Duration>::first);
        if (earlier == times.systems.end())
            times.systems.emplace_back(run.name, run.time.duration);
        else
            earlier->second += run.time.duration;
    }
    return times;
}

} // namespace

LocalWorld::LocalWorld(std::unique_ptr<Registry> registry)
    : m_registry(std::move(registry)), m_moment{m_registry->capture()}
{
    m_registry->schedule().setTracingEntities(true);
}

void LocalWorld::handle(const Request& request)
{
    reportingErrors([&] { std::visit([this](const auto& specific) { perform(specific); }, request); });
}

void LocalWorld::playFrame()
{
    m_status.playing = false; // Stays so if the frame throws, which would only happen again.
    reportingErrors([this] {
        m_registry->schedule().runFrame();
        captureRun();
        m_status.playing = true;
    });
}

Duration LocalWorld::framePeriod() const
{
    if (m_status.speed <= 0)
        return {};
    // A world may bring its own Time, or a dt that is no pace to play at.
    const double dt = frameSeconds(*m_registry);
    const double seconds = (dt > 0 && dt <= 10 ? dt : Time().dt) / m_status.speed;
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(std::min(seconds, 3600.0)));
}

SourceUpdate LocalWorld::takeUpdate()
{
    m_status.threads = m_registry->schedule().executor().threadCount();
    m_status.undoText = m_undo.empty() ? QString() : m_undo.back().label;
    m_status.redoText = m_redo.empty() ? QString() : m_redo.back().label;
    return {m_moment, m_status, 0, std::exchange(m_notices, {}), std::exchange(m_created, {})};
}

void LocalWorld::perform(const request::SetPlaying& request)
{
    m_status.playing = request.playing;
}

void LocalWorld::perform(const request::SetSpeed& request)
{
    m_status.speed = request.factor;
}

void LocalWorld::perform(const request::SetThreads& request)
{
    if (request.count != m_registry->schedule().executor().threadCount())
        m_registry->schedule().setExecutor(makeExecutor(request.count));
}

void LocalWorld::perform(const request::StepFrame& /*request*/)
{
    playFrame();
    m_status.playing = false;
}

void LocalWorld::perform(const request::StepSystem& /*request*/)
{
    m_status.playing = false;
    m_registry->schedule().step();
    captureRun();
}

void LocalWorld::perform(const request::Undo& /*request*/)
{
    swapWith(m_undo, m_redo, tr("Undid: %1."));
}

void LocalWorld::perform(const request::Redo& /*request*/)
{
    swapWith(m_redo, m_undo, tr("Redid: %1."));
}

void LocalWorld::perform(const request::Apply& request)
{
    const Moment before = m_moment;
    EditOutcome outcome;
    try {
        outcome = applyEdit(*m_registry, request.edit);
    } catch (...) {
        if (!m_registry->capture()->sharesEverything(*before.world))
            restore(before);
        throw;
    }
    collectFailures();
    m_moment.world = m_registry->capture();
    if (std::holds_alternative<edit::RunSystem>(request.edit))
        m_moment.trace = std::make_shared<const FrameTrace>(m_registry->schedule().trace());
    if (m_moment.world->sharesEverything(*before.world))
        return;
    if (request.gesture == 0 || m_undo.empty() || m_undo.back().gesture != request.gesture)
        m_undo.push_back({before, m_status.revision, outcome.label, request.gesture});
    m_redo.clear();
    m_status.revision = ++m_lastRevision;
    if (!outcome.created.empty())
        m_created = std::move(outcome.created);
}

void LocalWorld::reportingErrors(const std::function<void()>& work)
{
    try {
        work();
    } catch (const std::exception& error) {
        m_notices.push_back({Notice::Level::Error, toQt(error.what())});
    }
}

void LocalWorld::captureRun()
{
    collectFailures();
    const auto start = std::chrono::steady_clock::now();
    m_moment.world = m_registry->capture();
    const Duration capture = std::chrono::steady_clock::now() - start;
    m_moment.trace = std::make_shared<const FrameTrace>(m_registry->schedule().trace());
    if (m_moment.world->schedule().inFrame)
        return;
    const std::span kept = std::span(*m_moment.timings).last(std::min(m_moment.timings->size(), timedFrames - 1));
    TimingHistory timings(kept.begin(), kept.end());
    timings.push_back(std::make_shared<const FrameTimes>(timesOf(*m_moment.trace, capture)));
    m_moment.timings = std::make_shared<const TimingHistory>(std::move(timings));
}

void LocalWorld::restore(const Moment& moment)
{
    const std::size_t tasks = m_registry->schedule().state().tasks.size();
    m_registry->restore(*moment.world);
    if (tasks != 0) {
        m_notices.push_back(
            {Notice::Level::Warning,
             tr("Going back cancelled %1.").arg(counted(tasks, tr("running task"), tr("running tasks")))});
    }
    if (moment.world->schedule().inFrame && moment.trace->frame == moment.world->schedule().frame)
        m_registry->schedule().resumeTrace(*moment.trace);
}

void LocalWorld::collectFailures()
{
    for (const Failure& failure : m_registry->schedule().takeFailures())
        m_notices.push_back({Notice::Level::Error, toQt(failure.text())});
}

void LocalWorld::swapWith(std::vector<UndoEntry>& from, std::vector<UndoEntry>& to, const QString& report)
{
    if (from.empty())
        return;
    restore(from.back().moment);
    const UndoEntry entry = std::move(from.back());
    from.pop_back();
    QString text = report.arg(entry.label);
    const ScheduleState& left = m_moment.world->schedule();
    const ScheduleState& reached = entry.moment.world->schedule();
    if (left.frame != reached.frame) {
        text += ' ' + (reached.frame < left.frame ? tr("That went back from frame %1 to frame %2.")
                                                  : tr("That went on from frame %1 to frame %2."))
                          .arg(left.frame)
                          .arg(reached.frame);
    } else if (entry.moment.trace != m_moment.trace) {
        text += ' ' + tr("That includes the systems run since, within frame %1.").arg(left.frame);
    }
    m_notices.push_back({Notice::Level::Info, text});
    to.push_back(
        {std::exchange(m_moment, entry.moment), std::exchange(m_status.revision, entry.revision), entry.label});
    m_status.playing = false;
}

} // namespace orrery
