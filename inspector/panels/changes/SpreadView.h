#pragma once

#include "inspector/analysis/desync/Divergence.h"

#include <QWidget>

class QLabel;

namespace orrery {

class OutlineView;
class Session;
class SpreadChart;

/// How a difference between two runs spreads: a chart, the fields in the order that it reached them, and the way from
/// each to its moment, its entity and its blame.
class SpreadView final : public QWidget {
    Q_OBJECT

public:
    explicit SpreadView(Session& session);

    /// For runs that differ. `ownSide` is the one that the session has, if either is. Under the same question as
    /// before, it stays at the place on show.
    void showRuns(std::shared_ptr<const RunComparison> runs, std::optional<std::size_t> ownSide, bool isSameQuestion);
    void clear();

    [[nodiscard]] const RunPlace& place() const { return m_place; }
    /// Null where the place is only the end of a frame.
    [[nodiscard]] const Reach* reach() const { return m_reach ? &m_runs->reached[*m_reach] : nullptr; }

    void pickReach(std::size_t index);
    /// Takes the session to the place on show.
    void goThere() const;
    void showBlame(const Subject& subject) const;

Q_SIGNALS:
    void placeChanged();

private:
    void pick(const RunPlace& place, std::optional<std::size_t> reach);
    void pickFrame(const RunPlace& place);
    void step(Direction direction);
    void showPlace();
    /// That of the place on show, or else of the first difference. Empty if the session's run has none.
    [[nodiscard]] std::optional<Subject> subject() const;

    Session& m_session;
    QAction* m_earlier;
    QAction* m_later;
    QAction* m_blame;
    QLabel* m_summary;
    SpreadChart* m_chart;
    OutlineView* m_reached;
    std::shared_ptr<const RunComparison> m_runs;
    std::optional<std::size_t> m_ownSide;
    RunPlace m_place;
    std::optional<std::size_t> m_reach;
};

} // namespace orrery
