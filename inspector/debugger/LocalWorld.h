#pragma once

#include "ecs/Registry.h"
#include "ecs/history/Recorder.h"
#include "inspector/debugger/EditLog.h"
#include "inspector/debugger/Playhead.h"
#include "inspector/debugger/ScriptStepper.h"

#include <QCoreApplication>

namespace orrery {

/// A registry with its history, or a recording: the state that the simulation thread owns.
/// Looking at the past leaves the registry where it is. It goes back only when something runs or is edited there.
/// It is then given the current program, which the EditLog keeps apart from time.
class LocalWorld {
    Q_DECLARE_TR_FUNCTIONS(LocalWorld)

public:
    using Clock = std::chrono::steady_clock;

    /// `whilePaused` is called inside a script. It passes requests to `handleWhilePaused` until the pause is over.
    /// Without it, scripts never pause, and a game is taken to use the registry between the calls.
    explicit LocalWorld(std::shared_ptr<Registry> registry, std::size_t budget = History::defaultBudget,
                        const Catalog* catalog = nullptr, const std::function<void()>& whilePaused = {});
    explicit LocalWorld(History recording) : m_playhead(std::move(recording)) {}

    /// Empty for what a recording can do.
    static QString whyNotInRecording(Source::Ability ability);

    /// Never throws: a request that fails leaves the world as it was, and a notice.
    void handle(const Request& request);

    /// False if the request must wait until the system has finished, which it is then left to do.
    bool handleWhilePaused(const Request& request);
    [[nodiscard]] bool isPausedInScript() const { return m_stepper.isPaused(); }

    /// Makes a script that runs for long fail, until a Stop is handled. Callable from any thread.
    void interrupt();

    /// Runs the next frame of play.
    void playFrame() { run(Goal::Play); }

    [[nodiscard]] bool isPlaying() const { return m_status.playing; }
    [[nodiscard]] bool isAtEnd() const { return m_playhead.isAtEnd(); }

    /// The real time between frames of play.
    [[nodiscard]] Duration framePeriod() const;

    /// When play needs its next frame, given the time of the last. Empty if only a request or a new moment can cause
    /// one.
    [[nodiscard]] std::optional<Clock::time_point> nextFrameAfter(Clock::time_point last) const;

    /// Plays that frame if its time has come, and moves `last` on.
    bool playIfDue(Clock::time_point& last);

    // For a recording that grows.

    /// While it is, play waits at the end instead of stopping there.
    void setOpenEnded(bool isOpenEnded);

    /// Play that has come to the end goes on to the new one. True if a moment set off a breakpoint; it is then shown.
    bool extend(const std::vector<MomentPtr>& moments, bool testsBreakpoints);

    // For a registry that a game uses too.

    /// Makes a moment of what the game has changed since the latest one, if that is on show.
    void recordHostChanges();

    /// Brings the registry to the moment on show, where it can go back.
    void showInRegistry();

    /// The present state, and the notices since the last call.
    SourceUpdate takeUpdate();

private:
    enum class Goal : std::uint8_t { System, Frame, Play };

    struct Undone {
        std::vector<EditLog::Entry> entries;
        History::Cut cut;
        std::uint64_t from = 0; ///< The position that the undo left,
        std::uint64_t to = 0;   ///< and the last that it kept.
    };

    void perform(const request::SetPlaying& request);
    void perform(const request::SetSpeed& request);
    void perform(const request::SetThreads& request);
    void perform(const request::StepFrame& request);
    void perform(const request::StepSystem& request);
    void perform(const request::StepScript& request);
    void perform(const request::Stop& request);
    void perform(const request::Hold& request);
    void perform(const request::Detach& request);
    void perform(const request::Undo& request);
    void perform(const request::Redo& request);
    void perform(const request::Apply& request);
    void perform(const request::Seek& request);
    void perform(const request::Move& request);
    void perform(const request::SetBookmark& request);
    void perform(const request::SwapFutures& request);
    void perform(const request::SetBudget& request);
    void perform(const request::SetBreakpoints& request);
    void perform(const request::Restart& request);
    void perform(const request::AllowDropping& request);

    void reportingErrors(const std::function<void()>& work);

    void run(Goal goal);

    /// Runs or replays at least one moment. False if that set off a breakpoint or a script failed, or there was none to
    /// replay.
    bool advance(request::Stride stride);

    /// The moment that running or editing goes on from. An edit before the first frame is never left behind.
    [[nodiscard]] MomentPtr footing();
    [[nodiscard]] bool isStart(const MomentPtr& moment) { return moment == m_playhead.history().start(); }
    /// After a return to a future from before the start was last edited.
    [[nodiscard]] bool replacesStart(const MomentPtr& moment)
    {
        return isStart(moment) && m_edits->hasStartEditsAfter(moment->revision);
    }
    /// False, having asked, if the request would leave edits behind that it may not.
    bool mayCarryOut(const Request& request);
    void bringRegistryTo(const MomentPtr& moment);
    void bringProgramTo(const MomentPtr& moment);
    /// Shows the footing, with the current program and nothing after it.
    void prepareToRun();
    /// Leaves the registry there with the current program. Null if that moment has it already.
    MomentPtr withCurrentProgram(const MomentPtr& from);
    void forkAfter(const MomentPtr& moment);
    EditLog::Entry makeEdit(const request::Apply& request, const MomentPtr& before, EditOutcome& outcome);
    /// Returns the first script among them, if any.
    std::optional<std::string> collectFailures();
    void stopAndLook();
    void revertFields(const EditLog::Entry& entry, const RecordedMoment& before);
    void announceRenaming(const EditLog::Entry& entry, bool isUndone);
    void reportJump(const QString& text, const RecordedMoment& left);

    std::shared_ptr<Registry> m_registry;
    std::unique_ptr<Recorder> m_recorder;
    Playhead m_playhead;
    const Catalog* m_catalog = nullptr;
    std::unique_ptr<EditLog> m_edits;
    ScriptStepper m_stepper;
    Goal m_goal = Goal::System; // Of the run in progress. A request during a pause may change it.
    SourceStatus m_status;
    bool m_isOpenEnded = false;
    std::vector<Breakpoint> m_breakpoints;
    std::vector<Undone> m_undone;
    std::uint64_t m_gesture = 0; // Of the latest edit.
    std::vector<std::uint64_t> m_mayDrop;
    std::optional<Question> m_question;
    std::vector<std::shared_ptr<const Renaming>> m_renamings;
    std::vector<Notice> m_notices;
    std::vector<Entity> m_created;
    std::optional<BreakpointHit> m_hit;
};

} // namespace orrery
