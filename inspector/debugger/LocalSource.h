#pragma once

#include "inspector/debugger/LocalWorld.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace orrery {

/// Runs a registry on a thread of its own. The GUI thread only ever holds the lock of the mailbox between them.
class LocalSource final : public Source {
public:
    explicit LocalSource(std::unique_ptr<Registry> registry);

    [[nodiscard]] QString whyNot(Ability /*ability*/) const override { return {}; }
    void submit(Request request) override;
    [[nodiscard]] SourceUpdate takeUpdate() override;

private:
    void simulate(const std::stop_token& stop);
    void publish(std::size_t handledRequests);

    LocalWorld m_world;

    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    std::vector<Request> m_requests;
    SourceUpdate m_update;
    bool m_announced = false;

    std::jthread m_thread; // Last, so that it has ended before the rest is destroyed.
};

} // namespace orrery
