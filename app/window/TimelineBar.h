#pragma once

#include "inspector/sdk/Session.h"

#include <QToolBar>

class QLabel;
class QLineEdit;
class QMainWindow;

namespace orrery {

class MatchFinder;

/// The row above the timeline: where in time the world is, and the ways through it.
class TimelineBar final : public QToolBar {
    Q_OBJECT

public:
    TimelineBar(QMainWindow& window, Session& session, MatchFinder& matches, QWidget& queryPanel);

    void addTo(QMenu& menu);

    bool eventFilter(QObject* object, QEvent* event) override;

Q_SIGNALS:
    /// Of the selected range.
    void clipWanted();
    /// One that starts as the moment on show.
    void worldWanted();

private:
    void addMatchActions(QMainWindow& window, QWidget& queryPanel);
    void addControls();
    void goToTyped();
    void clip();
    void askForBookmark();
    void listBookmarks(QMenu& menu);
    void showState();
    [[nodiscard]] QString positionText() const;

    Session& m_session;
    MatchFinder& m_matches;
    QList<QAction*> m_backwards;
    QList<QAction*> m_forwards;
    QList<QAction*> m_toMatches;
    QList<QAction*> m_matchButtons;
    QAction* m_markMatches = nullptr;
    QAction* m_goTo;
    QAction* m_toBreakpoint;
    QAction* m_bookmark;
    QAction* m_swap;
    QAction* m_clearRange;
    QAction* m_clip;
    QAction* m_runFromHere;
    QAction* m_clipButton = nullptr;
    QAction* m_toLatest = nullptr;
    QLineEdit* m_frame;
    QLabel* m_position;
};

} // namespace orrery
