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

    /// Called for each `Session::show` that names this panel, before it comes to the front.
    virtual void goTo(const Place& /*place*/) {}

    /// False while it has nothing to say of this world or selection. It then takes no room, unless it is asked for.
    [[nodiscard]] virtual bool applies() const { return true; }

    /// For the row of its title.
    [[nodiscard]] const QList<QAction*>& titleActions() const { return m_titleActions; }

Q_SIGNALS:
    /// For when `applies` changes by itself, and not with the moment or the selection.
    void appliesChanged();

protected:
    // Shares of the machine. With every panel open they add up to about a tenth.
    static constexpr double detailShare = 0.005;
    static constexpr double listShare = 0.015;
    static constexpr double pictureShare = 0.04;

    [[nodiscard]] Session& session() const { return m_session; }

    /// Stacks the panel's widgets, with no margins.
    [[nodiscard]] QVBoxLayout& column() const { return *m_column; }
    QToolBar* addToolBar();

    /// Only while it is being constructed.
    void addTitleAction(QAction* action) { m_titleActions << action; }

    /// Shows the session's moment, now or when next in sight.
    void requestRefresh();
    virtual void refresh() = 0;

    /// For one whose work grows with the world: while that plays, the job rests between its turns so as to take no more
    /// than this share of the machine, or a multiple of it when the simulation has time to spare. The other panels wait
    /// for it, up to a point. Beyond that it falls behind, and says which frame it shows.
    void setShareWhilePlaying(BackgroundJob& job, double share);

    /// Refreshes when it comes into sight, and when the theme or the size of the text changes.
    bool event(QEvent* event) override;

    /// For the errors of background jobs.
    [[nodiscard]] std::function<void(const QString&)> errorReporter() const;

private:
    void followMoment();
    [[nodiscard]] std::chrono::milliseconds restWhilePlaying() const;
    void showLag();

    Session& m_session;
    QVBoxLayout* m_column;
    QLabel* m_lag;
    QList<QAction*> m_titleActions;
    bool m_stale = true;
    const BackgroundJob* m_job = nullptr;
    double m_share = 1;
    std::chrono::steady_clock::time_point m_lastRefresh;
    std::uint64_t m_askedFrame = 0; // That of the last refresh,
    std::uint64_t m_shownFrame = 0; // and of the last whose job has finished.
    QTimer m_pacing;
};

} // namespace orrery
