#pragma once

#include "ecs/history/History.h"
#include "inspector/sdk/Request.h"

namespace orrery {

/// A history, and the place in it that is on show. Moving never changes the history.
class Playhead {
public:
    /// It starts at the first moment.
    explicit Playhead(History history);

    [[nodiscard]] History& history() { return m_history; }
    [[nodiscard]] const MomentPtr& current() const { return m_current; }
    [[nodiscard]] bool isAtEnd() const { return m_current->id() == m_history.last()->id(); }

    /// Valid until the history or the place changes.
    [[nodiscard]] Moment moment();

    void seek(std::uint64_t position, request::Stride stride = request::Stride::Moment);

    /// It passes over uneventful moments. False if there is nowhere to go.
    bool move(Direction direction, request::Stride stride);

    /// What follows counts as one step, until this is called again.
    void beginStep() { m_since = m_current; }

    /// Goes on to a moment that was just added, or to the next one, within the same step.
    void followToEnd() { show(m_history.last()); }
    bool advance();

private:
    void show(MomentPtr moment);

    History m_history;
    MomentPtr m_current;
    MomentPtr m_since;
    SnapshotPtr m_snapshot; // Of the current moment, once asked for.
};

} // namespace orrery
