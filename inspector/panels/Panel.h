#pragma once

#include "inspector/sdk/Session.h"

#include <QTimer>
#include <QWidget>

class QAbstractItemModel;
class QLabel;
class QToolBar;
class QTreeView;
class QVBoxLayout;

namespace orrery {

/// A panel that follows the session's moment, but does no work while it cannot be seen.
class Panel : public QWidget {
    Q_OBJECT

public:
    explicit Panel(Session& session);

    /// A dock that lies behind another's tab still counts as visible to Qt, so its owner must say.
    void setExposed(bool exposed);

protected:
    [[nodiscard]] Session& session() const { return m_session; }

    /// Stacks the panel's widgets, with no margins.
    [[nodiscard]] QVBoxLayout& column() const { return *m_column; }
    QToolBar* addToolBar();

    /// Shows the session's moment, now or when next exposed.
    void requestRefresh();
    virtual void refresh() = 0;

    /// For a panel that is costly to refresh: while the world plays, it does so no more often than this.
    void setPaceWhilePlaying(std::chrono::milliseconds interval) { m_pacing.setInterval(interval); }

    /// For the errors of background jobs.
    [[nodiscard]] std::function<void(const QString&)> errorReporter() const;

private:
    Session& m_session;
    QVBoxLayout* m_column;
    bool m_exposed = false;
    bool m_stale = true;
    QTimer m_pacing;
};

/// Shows text as it is, and never makes its panel wider.
QLabel* makePlainLabel(const QString& objectName);

void setTextColor(QWidget& widget, const QColor& color);

/// A view of flat rows in the panels' common style.
QTreeView* makeRowView(QAbstractItemModel& model, const QString& objectName, const QString& accessibleName);
void setUpRowView(QTreeView& view, QAbstractItemModel& model, const QString& objectName, const QString& accessibleName);

/// The width of a column that fits this text.
int columnWidthFor(const QWidget& view, const QString& sample);

/// The shortcut works while the focus is inside `scope`, and is named in the tooltip.
QAction* makeAction(QWidget& scope, const QString& icon, const QString& text, const QKeySequence& shortcut,
                    const std::function<void()>& trigger);

} // namespace orrery
