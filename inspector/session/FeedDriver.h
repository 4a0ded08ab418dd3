#pragma once

#include "inspector/session/FeedRunner.h"
#include "inspector/session/RecordingDriver.h"
#include "inspector/session/RecordingFollower.h"

namespace orrery {

/// A history that a feed adds to. The window follows its end for as long as it stays there.
/// Travelling in it waits for no game, and never pauses one.
class FeedDriver final : public RecordingDriver {
    Q_DECLARE_TR_FUNCTIONS(FeedDriver)

public:
    FeedDriver(History start, std::unique_ptr<Feed> feed);

    [[nodiscard]] QString whyNot(Ability ability) const override;
    void start(Source& source) override;
    void handle(const Request& request, const std::function<void()>& usual) override;
    void endTurn() override;
    [[nodiscard]] bool waitsAtEnd() const override { return !m_hasEnded; }
    void describe(SourceUpdate& update) override;

private:
    void follow();

    /// Play that has come to the end goes on to the new one. True if a moment set off a breakpoint; it is then shown.
    bool extend(const std::vector<MomentPtr>& moments, bool testsBreakpoints);
    /// The same for the moments from that index on, which a recording has gained.
    void showNew(std::size_t first, bool isFollowing);

    std::optional<RecordingFollower> m_follower;
    std::atomic<bool> m_controlsGame;
    bool m_isPausing = false; // A breakpoint has asked for that, and the game has yet to answer.
    bool m_hasEnded = false;
    MomentId m_latestSought;
    mutable std::mutex m_stateMutex;
    Feed::State m_state;
    FeedRunner m_runner;
};

} // namespace orrery
