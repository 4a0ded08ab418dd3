#pragma once

#include "inspector/sdk/Source.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace orrery {

/// Carries requests to the thread that owns a world, and its state back. The GUI thread only ever holds this lock.
class MailboxSource : public Source {
public:
    void submit(Request request) override;
    [[nodiscard]] SourceUpdate takeUpdate() override;

protected:
    using Clock = std::chrono::steady_clock;

    /// Also returns when woken, or at that time if one is given.
    void waitForRequests(const std::stop_token& stop, std::optional<Clock::time_point> until = {});
    void wake();

    [[nodiscard]] std::size_t waitingCount();
    [[nodiscard]] std::optional<Request> peekRequest();
    std::optional<Request> takeRequest();

    /// The update reflects the requests taken so far, but for that many.
    void publish(SourceUpdate fresh, std::uint64_t unfinished = 0);

private:
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<Request> m_requests;
    std::uint64_t m_takenRequests = 0;
    SourceUpdate m_update;
    bool m_isWoken = false;
    bool m_announced = false;
};

} // namespace orrery
