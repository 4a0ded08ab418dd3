#pragma once

#include "inspector/sdk/Session.h"

#include <QTimer>
#include <QWidget>

class QAbstractItemModel;
class QLabel;
class QTextDocument;
class QToolBar;
class QTreeView;
class QVBoxLayout;

namespace orrery {

class BackgroundJob;

/// A panel that follows the session's moment, but does no work while it cannot be seen.
class Panel : public QWidget {
    Q_OBJECT

public:
    explicit Panel(Session& session);

    /// A dock that lies behind another's tab still counts as visible to Qt, so its owner must say.
    void setExposed(bool exposed);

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

/// Shows text as it is, and never makes its panel wider.
QLabel* makePlainLabel(const QString& objectName);

void setTextColor(QWidget& widget, const QColor& color);

/// Gives a text's links, code blocks and coloured lines the shades of the present theme.
void followTheme(QTextDocument& document);

/// A view of flat rows in the panels' common style.
QTreeView* makeRowView(QAbstractItemModel& model, const QString& objectName, const QString& accessibleName);
void setUpRowView(QTreeView& view, QAbstractItemModel& model, const QString& objectName, const QString& accessibleName);

/// Shortens a column of paths, such as `game.ai.FindTarget`, at the start, since their ends tell them apart.
void keepEndsInSight(QTreeView& view, int column);

/// The width of a column that fits this text.
int columnWidthFor(const QWidget& view, const QString& sample);

/// Disables the action, with the reason as its status tip, unless that is empty and it `applies`.
void enableUnless(QAction& action, const QString& reason, bool applies = true);

/// The shortcut works while the focus is inside `scope`, and is named in the tooltip.
QAction* makeAction(QWidget& scope, const QString& icon, const QString& text, const QKeySequence& shortcut,
                    const std::function<void()>& trigger);

} // namespace orrery
