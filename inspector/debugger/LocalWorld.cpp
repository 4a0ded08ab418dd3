// The part of LocalWorld that runs and travels. LocalWorldEdits.cpp edits, forks and undoes, and LocalWorldSharing.cpp
// takes what games bring.

#include "inspector/debugger/LocalWorld.h"

#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {

LocalWorld::LocalWorld(std::shared_ptr<Registry> registry, std::size_t budget, const Catalog* catalog,
                       const std::function<void()>& whilePaused)
    : m_registry(std::move(registry)), m_recorder(std::make_unique<Recorder>(*m_registry)),
      m_playhead(History(m_recorder->take().front(), budget)), m_catalog(catalog),
      m_edits(std::make_unique<EditLog>(*m_registry, catalog)), m_stepper(whilePaused)
{
    if (whilePaused) {
        m_registry->schedule().setScriptDebugger(&m_stepper);
        m_recorder->assumeNoWritesBetweenRuns();
    }
}

QString LocalWorld::whyNotInRecording(Source::Ability ability)
{
    using enum Source::Ability;
    if (ability != Change && ability != Restructure && ability != StepScript && ability != ChooseThreads &&
        ability != Restart)
        return {};
    return tr("A recording holds no code, so it can only be looked at. Save a moment as a world to run on from it.");
}

void LocalWorld::handle(const Request& request)
{
    reportingErrors([&] {
        if (mayCarryOut(request))
            std::visit([this](const auto& specific) { perform(specific); }, request);
    });
}

bool LocalWorld::handleWhilePaused(const Request& request)
{
    const auto* playing = std::get_if<request::SetPlaying>(&request);
    const auto goOn = [this](Goal goal, std::optional<request::StepScript::Depth> depth = {}) {
        m_goal = goal;
        m_stepper.resume(depth);
    };
    if (const auto* step = std::get_if<request::StepScript>(&request)) {
        goOn(Goal::System, step->depth);
    } else if (isAnyOf<request::StepSystem>(request)) {
        goOn(Goal::System);
    } else if (isAnyOf<request::StepFrame>(request)) {
        goOn(Goal::Frame);
    } else if (playing && playing->playing) {
        goOn(Goal::Play);
    } else if (playing || isAnyOf<request::Hold, request::SetSpeed, request::SetBreakpoints, request::SetBookmark,
                                  request::SetBudget>(request)) {
        handle(request);
    } else {
        m_goal = Goal::System;
        if (isAnyOf<request::Stop>(request))
            m_stepper.abort();
        else
            m_stepper.finish();
        return false;
    }
    return true;
}

void LocalWorld::interrupt()
{
    if (m_registry)
        m_registry->schedule().setInterrupted(true);
}

void LocalWorld::run(Goal goal)
{
    m_status.playing = false; // Stays so if the frame throws, which would only happen again.
    m_goal = goal;
    reportingErrors([this] {
        // Breakpoints are tested between systems, so those then run one at a time.
        const bool isArmed = std::ranges::any_of(m_breakpoints, &Breakpoint::enabled);
        const bool stepwise = isArmed || m_goal == Goal::System;
        if (m_registry)
            prepareToRun();
        m_playhead.beginStep();
        do {
            if (!advance(stepwise ? request::Stride::Moment : request::Stride::Frame))
                return;
        } while (m_goal != Goal::System && !m_playhead.current()->endsFrame());
        m_status.playing = m_goal == Goal::Play;
    });
}

Duration LocalWorld::framePeriod() const
{
    if (m_status.speed <= 0)
        return {};
    // A world may bring its own Time, or a dt that is no pace to play at.
    const double dt = frameSeconds(*m_playhead.current());
    const double seconds = (dt > 0 && dt <= 10 ? dt : Time().dt) / m_status.speed;
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(std::min(seconds, 3600.0)));
}

std::optional<LocalWorld::Clock::time_point> LocalWorld::nextFrameAfter(Clock::time_point last) const
{
    return isPlaying() && !(m_isOpenEnded && isAtEnd()) ? std::optional(last + framePeriod()) : std::nullopt;
}

bool LocalWorld::playIfDue(Clock::time_point& last)
{
    const std::optional<Clock::time_point> due = nextFrameAfter(last);
    const Clock::time_point now = Clock::now();
    if (!due || now < *due)
        return false;
    // Keep the beat through small delays, but never race to make up for a long one.
    last = now < *due + framePeriod() ? *due : now;
    playFrame();
    return true;
}

SourceUpdate LocalWorld::takeUpdate()
{
    const RecordedMoment& current = *m_playhead.current();
    const History& history = m_playhead.history();
    m_status.historyBytes = history.bytes();
    m_status.budget = history.budget();
    m_status.threads = m_registry ? m_registry->schedule().executor().threadCount() : current.frameTrace->threadCount;
    m_status.cannotFork = m_registry ? QString() : whyNotInRecording(Source::Ability::Change);
    if (m_registry) {
        if (m_recorder->latest() != m_playhead.current())
            m_status.cannotFork = toQt(m_registry->whyNotRestorable(current));
        m_status.undoText = m_edits->newest() ? m_edits->newest()->made.label : QString();
        m_status.redoText = m_undone.empty() ? QString() : m_undone.back().entries.front().made.label;
    }
    Moment moment = m_playhead.moment();
    moment.work = m_edits ? m_edits->work(moment.timeline) : nullptr;
    m_stepper.showPauseIn(moment);
    return {.moment = std::move(moment),
            .status = m_status,
            .notices = std::exchange(m_notices, {}),
            .created = std::exchange(m_created, {}),
            .hit = std::exchange(m_hit, {}),
            .question = std::exchange(m_question, {}),
            .renamings = std::exchange(m_renamings, {})};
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
    run(Goal::Frame);
}

void LocalWorld::perform(const request::StepSystem& /*request*/)
{
    run(Goal::System);
}

void LocalWorld::perform(const request::StepScript& request)
{
    m_stepper.resume(request.depth);
    run(Goal::System);
    m_stepper.resume(std::nullopt);
}

void LocalWorld::perform(const request::Stop& /*request*/)
{
    m_status.playing = false;
    if (m_registry)
        m_registry->schedule().setInterrupted(false);
}

void LocalWorld::perform(const request::Hold& /*request*/)
{
    m_status.playing = false;
}

void LocalWorld::perform(const request::Detach& /*request*/)
{
    m_playhead.seek(m_playhead.history().last()->position);
    m_status.playing = true;
}

void LocalWorld::perform(const request::Seek& request)
{
    m_playhead.seek(request.position, request.stride);
    stopAndLook();
}

void LocalWorld::perform(const request::Move& request)
{
    m_playhead.move(request.direction, request.stride);
    stopAndLook();
}

void LocalWorld::perform(const request::SetBookmark& request)
{
    m_playhead.history().setBookmark(request.mark.position, request.mark.label);
}

void LocalWorld::perform(const request::SwapFutures& /*request*/)
{
    History& history = m_playhead.history();
    const Timeline abandoned = history.abandoned();
    history.swapFutures();
    if (m_edits)
        m_edits->fork(abandoned.front()->position, true);
    m_playhead.seek(history.last()->position);
    m_undone.clear();
    stopAndLook();
}

void LocalWorld::perform(const request::SetBudget& request)
{
    m_playhead.history().setBudget(request.bytes);
}

void LocalWorld::perform(const request::SetBreakpoints& request)
{
    m_breakpoints = request.breakpoints;
    m_stepper.setBreakpoints(m_breakpoints);
}

void LocalWorld::reportingErrors(const std::function<void()>& work)
{
    try {
        work();
    } catch (const std::exception& error) {
        m_notices.push_back({Notice::Level::Error, toQt(error.what())});
    }
}

bool LocalWorld::advance(request::Stride stride)
{
    const MomentPtr earlier = m_playhead.current();
    if (m_registry) {
        m_stepper.during([&] {
            if (stride == request::Stride::Frame)
                m_registry->schedule().runFrame();
            else
                m_registry->schedule().step();
        });
        const std::optional<std::string> failedScript = collectFailures();
        std::optional<std::uint64_t> failedAt;
        for (MomentPtr& moment : m_recorder->take()) {
            if (!failedAt && moment->cause.system == failedScript)
                failedAt = moment->position;
            m_playhead.history().append(std::move(moment));
        }
        m_playhead.followToEnd();
        if (failedAt) {
            m_playhead.seek(*failedAt);
            return false;
        }
    } else if (!m_playhead.advance()) {
        m_playhead.seek(earlier->position);
        m_notices.push_back({Notice::Level::Info,
                             m_isOpenEnded ? tr("The recording has no more yet.") : tr("The recording ends here.")});
        return false;
    }
    std::optional<BreakpointHit> hit = testBreakpoints(m_breakpoints, earlier.get(), *m_playhead.current());
    if (!hit)
        return true;
    m_playhead.seek(hit->position);
    m_hit = std::move(hit);
    return false;
}

std::optional<std::string> LocalWorld::collectFailures()
{
    std::optional<std::string> script;
    for (const Failure& failure : m_registry->schedule().takeFailures()) {
        m_notices.push_back({Notice::Level::Error, toQt(failure.text())});
        const SystemInfo* system = m_registry->schedule().state().find(failure.system);
        if (!script && failure.source == Failure::Source::System && system && m_catalog &&
            m_catalog->host({}).makeSystem(system->definition))
            script = failure.system;
    }
    return script;
}

void LocalWorld::stopAndLook()
{
    m_status.playing = false;
    m_gesture = 0;
}

} // namespace orrery
