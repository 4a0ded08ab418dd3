#pragma once

#include "ecs/stream/LiveStream.h"
#include "inspector/games/FieldFinder.h"
#include "inspector/games/GameOutput.h"
#include "inspector/games/GameProcess.h"
#include "inspector/games/ProbeLink.h"

#include <deque>

namespace orrery {

/// A game that has the probe, from its start to its end. It waits whenever nobody reads it, and runs on without this.
class RunningGame {
    Q_DECLARE_TR_FUNCTIONS(RunningGame)

public:
    /// Throws if it cannot be started.
    explicit RunningGame(const GameCommand& command, GameOutput::Echo echo = {});

    /// Takes in some of what it has sent, or else waits that long for it.
    void read(std::chrono::milliseconds patience);
    /// A frame comes whole, unless the game has stopped within it or is slow over it.
    std::vector<MomentPtr> takeMoments();
    /// As in LiveStream.
    std::vector<MomentPtr> borrowMoments();
    void shareMoments() { m_stream.share(); }
    std::vector<Notice> takeNotices();

    [[nodiscard]] int process() const { return m_link.peer(); }
    /// Whether it stands still, with all its moments read and all commands carried out.
    [[nodiscard]] bool isWaiting() const { return m_link.isOpen() && m_waitsAfter == m_link.sentCount(); }
    /// The one that it waits before. Empty if it waits after a moment.
    [[nodiscard]] const std::string& nextSystem() const { return m_nextSystem; }
    [[nodiscard]] const std::string& runningSystem() const { return m_stream.runningSystem(); }

    /// No more moments will come.
    [[nodiscard]] bool hasEnded() const { return m_hasEnded; }
    /// What was wrong with its end, or with what it sent. Empty for nothing.
    [[nodiscard]] const std::string& failure() const { return m_failure; }
    /// For a game that has ended before its first moment. It does not quote the output.
    [[nodiscard]] std::string whyNothingCame() const;
    /// What it printed last, such as a compiler's progress before the game itself starts.
    [[nodiscard]] std::string latestLine() const { return m_output.latestLine(); }
    /// ". Its last output: " and a few lines, or nothing.
    [[nodiscard]] std::string lastOutput() const;
    /// Once it has ended, the end of its output: enough for a failed build's errors.
    [[nodiscard]] const std::deque<std::string>& lastLines() const { return m_lastLines; }

    void run() { m_link.send(ProbeLink::Command::Run); }
    void pause() { m_link.send(ProbeLink::Command::Pause); }
    /// To the next place where it can wait.
    void step() { m_link.send(ProbeLink::Command::Step); }
    void trap() { m_link.send(ProbeLink::Command::Trap); }
    /// While it waits. Throws if it refuses.
    void edit(TypeId type, Entity entity, const Ref& value, const std::string& words, const std::stop_token& stop);

    /// Both end the recording with what has been sent.
    void detach();
    void end();

private:
    void hear(std::uint64_t tag, std::string_view payload);
    void addLines(std::optional<std::uint64_t> upTo);
    bool readSome(std::chrono::milliseconds patience);
    void noticeLostProbe();
    void passOnHints(const Provenance& facts);
    void stopFor(const std::string& cause);
    void finish(const std::string& failure);

    GameOutput m_output;
    ProbeLink m_link{m_output.file()};
    GameProcess m_process;
    LiveStream m_stream{[this](std::uint64_t tag, std::string_view payload) { hear(tag, payload); }};
    FieldFinder m_fields;
    std::vector<Notice> m_notices;
    std::optional<std::uint64_t> m_waitsAfter; // So many commands.
    std::string m_nextSystem;
    std::optional<std::string> m_answer;
    std::deque<std::string> m_lastLines;
    std::set<std::string> m_toldHints;
    std::chrono::steady_clock::time_point m_lastMoment = std::chrono::steady_clock::now();
    std::optional<std::chrono::steady_clock::time_point> m_closedAt;
    bool m_isDamaged = false;
    bool m_hasEnded = false;
    std::string m_failure;
};

} // namespace orrery
