#pragma once

#include "inspector/debugger/LocalWorld.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace orrery {

/// Runs a registry, or plays a recording, on a thread of its own. The GUI thread only ever holds the lock of the
/// mailbox between them.
class LocalSource final : public Source {
public:
    explicit LocalSource(std::unique_ptr<Registry> registry, std::size_t budget = History::defaultBudget,
                         SystemMaker makeSystem = {});

    /// Plays a recording.
    explicit LocalSource(History recording);

    [[nodiscard]] QString whyNot(Ability ability) const override;
    void submit(Request request) override;
    [[nodiscard]] SourceUpdate takeUpdate() override;

private:
    void simulate(const std::stop_token& stop);
    [[nodiscard]] std::optional<Request> takeRequest();
    void serveWhilePaused();
    void publish();

    LocalWorld m_world;
    bool m_isRecording = false;
    bool m_isFlatOut = false;
    std::uint64_t m_takenRequests = 0;
    std::stop_token m_stop;

    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    std::deque<Request> m_requests;
    SourceUpdate m_update;
    bool m_announced = false;

    std::jthread m_thread; // Last, so that it has ended before the rest is destroyed.
};

} // namespace orrery
