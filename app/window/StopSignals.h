#pragma once

#include <QSocketNotifier>

#include <optional>

namespace orrery {

/// Makes Ctrl+C, a closed terminal and `kill` end the event loop instead of the process, so that a paused game is
/// resumed and unsaved work is kept. There is at most one, and outside Unix it does nothing.
class StopSignals {
public:
    StopSignals();
    Q_DISABLE_COPY_MOVE(StopSignals)

    /// If a signal came, the process now dies of it, as whoever sent it expects.
    ~StopSignals();

    [[nodiscard]] static bool received();

private:
    std::optional<QSocketNotifier> m_wakeUp;
};

} // namespace orrery
