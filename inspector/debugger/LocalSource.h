#pragma once

#include "inspector/debugger/LocalWorld.h"
#include "inspector/debugger/MailboxSource.h"

#include <thread>

namespace orrery {

/// Runs a registry, or plays a recording, on a thread of its own.
class LocalSource final : public MailboxSource {
    Q_OBJECT

public:
    explicit LocalSource(std::unique_ptr<Registry> registry, std::size_t budget = History::defaultBudget,
                         const Catalog* catalog = nullptr);

    /// Plays a recording.
    explicit LocalSource(History recording);

    [[nodiscard]] QString whyNot(Ability ability) const override;
    void submit(Request request) override;

private:
    void start();
    void simulate(const std::stop_token& stop);
    void serveWhilePaused();
    void publishWorld();

    LocalWorld m_world;
    bool m_isRecording = false;
    bool m_isFlatOut = false;
    std::stop_token m_stop;
    std::jthread m_thread; // Last, so that it has ended before the rest is destroyed.
};

} // namespace orrery
