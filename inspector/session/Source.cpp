#include "inspector/session/Source.h"

#include "ecs/world/BuiltIns.h"
#include "ecs/world/Input.h"
#include "inspector/session/ScriptStepper.h"

#include <algorithm>

namespace orrery {

Source::Source(std::unique_ptr<Driver> driver, Turns turns)
    : m_driver(std::move(driver)), m_playback(m_driver->playback), m_turns(turns)
{
    m_driver->start(*this);
    publish();
    if (turns == Turns::ByTheCaller)
        return;
    m_thread = std::jthread([this](const std::stop_token& stop) {
        m_stop = stop;
        const std::stop_callback interruption(stop, [this] { m_driver->interrupt(); });
        for (waitForRequests(nextFrameTime()); !stop.stop_requested(); waitForRequests(nextFrameTime()))
            takeTurn();
    });
}

void Source::submit(Request request)
{
    if (isAnyOf<request::Stop>(request))
        m_driver->interrupt();
    const std::scoped_lock lock(m_mutex);
    m_requests.push_back(std::move(request));
    m_changed.notify_one();
}

SourceUpdate Source::takeUpdate()
{
    const std::scoped_lock lock(m_mutex);
    m_announced = false;
    return std::exchange(m_update, {m_update.moment, m_update.status, m_update.handledRequests, {}, {}});
}

void Source::wake()
{
    const std::scoped_lock lock(m_mutex);
    m_isWoken = true;
    m_changed.notify_one();
}

void Source::takeTurn()
{
    const std::size_t waiting = waitingCount();
    m_driver->beginTurn(waiting != 0);
    // A paused script may take some of them.
    for (std::size_t i = 0; i < waiting && waitingCount() != 0 && !m_stop.stop_requested(); ++i) {
        const Request request = nextRequest();
        dropRequest();
        handle(request);
    }
    const Duration period = framePeriod();
    const std::optional<Clock::time_point> due = nextFrameTime();
    if (const Clock::time_point now = Clock::now(); due && (now >= *due || m_turns == Turns::ByTheCaller)) {
        // Keep the beat through small delays, but never race to make up for a long one.
        m_lastFrame = now < *due + period ? *due : now;
        run(Goal::Play);
        m_isFlatOut = m_turns == Turns::OnItsOwnThread && Clock::now() >= now + period;
    }
    m_driver->endTurn();
    // No display shows more than this, and a small world can run a hundred frames in that time.
    constexpr Duration shortestInterval = std::chrono::milliseconds(8);
    if (waiting != 0 || m_turns == Turns::ByTheCaller || !nextFrameTime() ||
        Clock::now() + period >= m_lastPublished + shortestInterval)
        publish();
}

Duration Source::framePeriod() const
{
    if (m_playback.status.speed <= 0)
        return {};
    // A world may bring its own Time, or a dt that is no pace to play at.
    const double dt = frameSeconds(*m_playback.playhead.current());
    const double seconds = (dt > 0 && dt <= 10 ? dt : Time().dt) / m_playback.status.speed;
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(std::min(seconds, 3600.0)));
}

void Source::serveWhilePaused(ScriptStepper& stepper)
{
    using namespace request;
    while (stepper.isPaused()) {
        publish();
        waitForRequests(std::nullopt);
        if (waitingCount() == 0)
            return;
        const Request request = nextRequest();
        const auto* playing = std::get_if<SetPlaying>(&request);
        const auto* step = std::get_if<StepScript>(&request);
        m_goal = Goal::System;
        if (playing && playing->playing)
            m_goal = Goal::Play;
        else if (isAnyOf<StepFrame>(request))
            m_goal = Goal::Frame;

        if (m_goal != Goal::System || isAnyOf<StepSystem, StepScript>(request)) {
            stepper.resume(step ? std::optional(step->depth) : std::nullopt);
        } else if (isAnyOf<SetPlaying, Hold, SetSpeed, SetBreakpoints, SetBookmark, SetBudget, SetInput>(request)) {
            handle(request);
        } else {
            // The request waits until the system has ended.
            if (isAnyOf<Stop>(request))
                stepper.abort();
            else
                stepper.finish();
            return;
        }
        dropRequest();
    }
}

void Source::waitForRequests(std::optional<Clock::time_point> until)
{
    std::unique_lock lock(m_mutex);
    const auto hasWork = [this] { return m_isWoken || !m_requests.empty(); };
    if (until)
        m_changed.wait_until(lock, m_stop, *until, hasWork);
    else
        m_changed.wait(lock, m_stop, hasWork);
    m_isWoken = false;
}

std::size_t Source::waitingCount()
{
    const std::scoped_lock lock(m_mutex);
    return m_requests.size();
}

Request Source::nextRequest()
{
    const std::scoped_lock lock(m_mutex);
    return m_requests.front();
}

void Source::dropRequest()
{
    const std::scoped_lock lock(m_mutex);
    m_requests.pop_front();
    ++m_takenRequests;
}

void Source::handle(const Request& request)
{
    m_playback.reportingErrors([&] { m_driver->handle(request, [&] { handleAsUsual(request); }); });
}

void Source::handleAsUsual(const Request& request)
{
    using namespace request;
    Playhead& playhead = m_playback.playhead;
    History& history = playhead.history();
    SourceStatus& status = m_playback.status;
    if (const auto* playing = std::get_if<SetPlaying>(&request))
        status.playing = playing->playing;
    else if (const auto* speed = std::get_if<SetSpeed>(&request))
        status.speed = speed->factor;
    else if (isAnyOf<StepFrame, StepSystem, StepScript>(request))
        run(isAnyOf<StepFrame>(request) ? Goal::Frame : Goal::System);
    else if (const auto* seek = std::get_if<Seek>(&request))
        playhead.seek(seek->position, seek->stride);
    else if (const auto* move = std::get_if<Move>(&request))
        playhead.move(move->direction, move->stride);
    else if (const auto* bookmark = std::get_if<SetBookmark>(&request))
        history.setBookmark(bookmark->mark.position, bookmark->mark.label);
    else if (const auto* budget = std::get_if<SetBudget>(&request))
        history.setBudgets(budget->budgets.memory, budget->budgets.disk);
    else if (const auto* breakpoints = std::get_if<SetBreakpoints>(&request))
        m_playback.breakpoints = breakpoints->breakpoints;
    else if (isAnyOf<SwapFutures>(request))
        history.swapFutures();

    if (isAnyOf<SwapFutures, Detach>(request))
        playhead.seek(history.last()->position);
    if (isAnyOf<Stop, Hold, Seek, Move, SwapFutures, Detach>(request))
        status.playing = isAnyOf<Detach>(request);
}

void Source::run(Goal goal)
{
    m_playback.status.playing = false; // Stays so if the frame throws, which would only happen again.
    m_goal = goal;
    m_playback.reportingErrors([this] {
        Playhead& playhead = m_playback.playhead;
        // Breakpoints are tested between systems, so those then run one at a time.
        const bool stepwise =
            m_goal == Goal::System || std::ranges::any_of(m_playback.breakpoints, &Breakpoint::enabled);
        m_driver->prepareToRun();
        const auto hasArrived = [this](const RecordedMoment& moment) {
            return m_goal == Goal::System ? !moment.isUneventful && !isInputMoment(moment) : moment.endsFrame();
        };
        playhead.beginStep();
        do {
            const MomentPtr earlier = playhead.current();
            if (m_goal == Goal::System && earlier->isUneventful)
                playhead.beginStep();
            if (!m_driver->advance(stepwise ? request::Stride::Moment : request::Stride::Frame))
                return;
            if (std::optional<BreakpointHit> hit = m_playback.testBreakpoints(earlier, playhead.current())) {
                playhead.seek(hit->position);
                m_playback.news.hit = std::move(hit);
                return;
            }
        } while (!hasArrived(*playhead.current()));
        m_playback.status.playing = m_goal == Goal::Play;
    });
}

std::optional<Source::Clock::time_point> Source::nextFrameTime() const
{
    const bool isWaiting = m_driver->waitsAtEnd() && m_playback.playhead.isAtEnd();
    return isPlaying() && !isWaiting ? std::optional(m_lastFrame + framePeriod()) : std::nullopt;
}

void Source::publish()
{
    m_lastPublished = Clock::now();
    History& history = m_playback.history();
    history.settle();
    SourceUpdate fresh = std::exchange(m_playback.news, {});
    fresh.moment = m_playback.playhead.moment();
    fresh.status = m_playback.status;
    fresh.status.isFlatOut = isPlaying() && m_isFlatOut && nextFrameTime();
    fresh.status.historyBytes = history.bytes();
    fresh.status.diskBytes = history.storeState().diskBytes;
    fresh.status.diskProblem = QString::fromStdString(history.storeState().problem);
    fresh.status.budgets = {history.budget(), history.diskBudget()};
    fresh.handledRequests = m_takenRequests - m_playback.unfinishedRequests;
    m_driver->describe(fresh);

    std::unique_lock lock(m_mutex);
    std::swap(m_update, fresh); // The old moment is then freed outside the lock.
    // What has not been taken yet stays, and comes first.
    const SourceUpdate& old = fresh;
    m_update.notices.insert(m_update.notices.begin(), old.notices.begin(), old.notices.end());
    m_update.renamings.insert(m_update.renamings.begin(), old.renamings.begin(), old.renamings.end());
    if (m_update.created.empty())
        m_update.created = std::move(fresh.created);
    if (!m_update.hit)
        m_update.hit = old.hit;
    if (!m_update.question)
        m_update.question = old.question;
    else if (old.question)
        m_update.question->requests.insert(m_update.question->requests.begin(), old.question->requests.begin(),
                                           old.question->requests.end());
    const bool announce = !std::exchange(m_announced, true);
    lock.unlock();
    if (announce)
        Q_EMIT updateReady();
}

} // namespace orrery
