#pragma once

#include "inspector/session/FeedRunner.h"
#include "inspector/session/RecordingDriver.h"

namespace orrery {

/// A game that can be stopped at any system. Play and steps replay the history up to its end, and from there they run
/// the game. It waits whenever the window shows its past.
class HeldGameDriver final : public RecordingDriver {
    Q_DECLARE_TR_FUNCTIONS(HeldGameDriver)

public:
    HeldGameDriver(History start, std::unique_ptr<Feed> feed);

    [[nodiscard]] QString whyNot(Ability ability) const override;
    void start(Source& source) override;
    void handle(const Request& request, const std::function<void()>& usual) override;
    bool advance(request::Stride stride) override;
    void endTurn() override;
    [[nodiscard]] bool waitsAtEnd() const override { return !m_hasEnded; }
    void describe(SourceUpdate& update) override;

private:
    void sendToGame(const Request& request, bool isCounted = true);
    void take(Feed::News news);

    const std::map<Ability, QString> m_limits;
    std::atomic<bool> m_hasEnded = false;
    bool m_isFollowing = true; // The window goes along as moments come.
    request::Stride m_stride = request::Stride::Frame;
    Request m_replayed; // The game takes it over where the history ends.
    Feed::State m_state;
    FeedRunner m_runner;
};

} // namespace orrery
