#pragma once

#include "inspector/session/Driver.h"

#include <QObject>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace orrery {

class ScriptStepper;

/// Where moments come from and edits go, for the window and the subcommands alike. It takes requests, plays and
/// travels; its driver does the rest. `submit` and `takeUpdate` never wait for a turn.
class Source final : public QObject {
    Q_OBJECT

public:
    enum class Turns : bool {
        OnItsOwnThread,
        ByTheCaller, ///< Who also sets the pace.
    };

    explicit Source(std::unique_ptr<Driver> driver, Turns turns = Turns::OnItsOwnThread);

    [[nodiscard]] QString whyNot(Ability ability) const { return m_driver->whyNot(ability); }

    /// Requests are handled in order. One that fails leaves the world as it was, and comes back as a notice.
    void submit(Request request);

    /// The newest state. Moments that came and went since the last call are skipped.
    [[nodiscard]] SourceUpdate takeUpdate();

    /// Asks for a turn, from any thread.
    void wake();

    // For the thread that takes the turns.

    /// Handles the waiting requests, and plays a frame if one is due.
    void takeTurn();
    [[nodiscard]] bool isPlaying() const { return m_playback.status.playing; }

    /// The real time between frames of play.
    [[nodiscard]] Duration framePeriod() const;

    /// Called inside a script. Handles requests until the pause is over.
    void serveWhilePaused(ScriptStepper& stepper);

Q_SIGNALS:
    /// Emitted from any thread, once between calls to `takeUpdate`.
    void updateReady();

private:
    using Clock = std::chrono::steady_clock;
    enum class Goal : std::uint8_t { System, Frame, Play };

    void waitForRequests(std::optional<Clock::time_point> until);
    [[nodiscard]] std::size_t waitingCount();
    [[nodiscard]] Request nextRequest();
    void dropRequest();
    void handle(const Request& request);
    void handleAsUsual(const Request& request);
    void run(Goal goal);

    /// Empty if only a request or a new moment can cause one.
    [[nodiscard]] std::optional<Clock::time_point> nextFrameTime() const;
    void publish();

    std::mutex m_mutex; // For these, which both threads use.
    std::condition_variable_any m_changed;
    std::deque<Request> m_requests;
    SourceUpdate m_update;
    bool m_isWoken = false;
    bool m_announced = false;

    std::unique_ptr<Driver> m_driver;
    Playback& m_playback;
    Turns m_turns;
    std::uint64_t m_takenRequests = 0;
    Goal m_goal = Goal::System; // Of the run in progress. A request during a pause may change it.
    bool m_isFlatOut = false;
    Clock::time_point m_lastFrame;
    Clock::time_point m_lastPublished;
    std::stop_token m_stop;
    std::jthread m_thread; // Last, so that it has ended before the rest is destroyed.
};

} // namespace orrery
