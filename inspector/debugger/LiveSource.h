#pragma once

#include "inspector/debugger/FeedRunner.h"
#include "inspector/debugger/LocalWorld.h"
#include "inspector/debugger/MailboxSource.h"

namespace orrery {

/// A history that a feed adds to. The window follows its end for as long as it stays there.
/// Travelling in it waits for no game, and never pauses one.
class LiveSource final : public MailboxSource {
    Q_OBJECT

public:
    LiveSource(History start, std::unique_ptr<Feed> feed);

    [[nodiscard]] QString whyNot(Ability ability) const override;

private:
    void serve(const std::stop_token& stop);
    void handle(const Request& request);
    void follow();
    void absorbReport();

    LocalWorld m_world;
    std::atomic<bool> m_controlsGame;
    bool m_isPausing = false; // A breakpoint has asked for that, and the game has yet to answer.

    mutable std::mutex m_limitsMutex;
    std::map<Ability, QString> m_limits;

    FeedRunner m_runner;
    std::jthread m_thread; // Last, so that it has ended before the rest is destroyed.
};

} // namespace orrery
