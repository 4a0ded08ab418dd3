#pragma once

#include "inspector/sdk/Session.h"

#include <QToolBar>

class QMainWindow;
class QSettings;
class QToolButton;

namespace orrery {

/// The ways through recorded time: stepping back and forth, scrubbing, bookmarks, futures and the memory budget.
class TimelineBar final : public QToolBar {
    Q_OBJECT

public:
    /// The budget is kept in `settings`.
    TimelineBar(QMainWindow& window, Session& session, QSettings& settings);

    void addTo(QMenu& menu);

private:
    void askForBookmark();
    void askForBudget();
    void listBookmarks(QMenu& menu);
    void showState();
    [[nodiscard]] QString historyText() const;

    Session& m_session;
    QSettings& m_settings;
    QList<QAction*> m_backwards;
    QList<QAction*> m_forwards;
    QAction* m_toBreakpoint;
    QAction* m_bookmark;
    QAction* m_swap;
    QAction* m_budget;
    QToolButton* m_memory;
};

} // namespace orrery
