#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Session.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QToolBar;
class QVBoxLayout;

namespace orrery {

/// A panel that follows the session's moment, but does no work while it cannot be seen.
/// A plugin that has one links `orrery::panel`.
class Panel : public QWidget {
    Q_OBJECT

public:
    explicit Panel(Session& session);

    /// A dock that lies behind another's tab still counts as visible to Qt, so its owner must say.
    void setExposed(bool exposed);

    /// Called for each `Session::show` that names this panel, before it comes to the front.
    virtual void goTo(const Place& /*place*/) {}

protected:
    // Shares of the machine. With every panel open they add up to about a tenth.
    static constexpr double detailShare = 0.005;
    static constexpr double listShare = 0.015;
    static constexpr double pictureShare = 0.04;

    [[nodiscard]] Session& session() const { return m_session; }

    /// Stacks the panel's widgets, with no margins.
    [[nodiscard]] QVBoxLayout& column() const { return *m_column; }
    QToolBar* addToolBar();

    /// Shows the session's moment, now or when next exposed.
    void requestRefresh();
    virtual void refresh() = 0;

    /// For a panel that is costly to refresh: while the world plays, it follows no more often than this.
    void setPaceWhilePlaying(std::chrono::milliseconds interval) { m_shortestPace = interval; }

    /// For one whose work grows with the world: while that plays, the job rests between its turns so as to take no more
    /// than this share of the machine, or a multiple of it when the simulation has time to spare.
    void setShareWhilePlaying(const BackgroundJob& job, double share);

    /// Refreshes when the theme changes.
    void changeEvent(QEvent* event) override;

    /// For the errors of background jobs.
    [[nodiscard]] std::function<void(const QString&)> errorReporter() const;

private:
    void followMoment();

    Session& m_session;
    QVBoxLayout* m_column;
    bool m_exposed = false;
    bool m_stale = true;
    std::chrono::milliseconds m_shortestPace{};
    const BackgroundJob* m_job = nullptr;
    double m_share = 1;
    std::chrono::steady_clock::time_point m_lastRefresh;
    QTimer m_pacing;
};

} // namespace orrery
