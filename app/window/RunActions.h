#pragma once

#include "inspector/sdk/Session.h"

class QAction;
class QComboBox;
class QMainWindow;
class QMenu;
class QSpinBox;
class QToolBar;

namespace orrery {

/// Undo and redo, play and step, the speed and the number of threads.
class RunActions final : public QObject {
    Q_OBJECT

public:
    RunActions(QMainWindow& window, Session& session);

    void addTo(QMenu& editMenu, QMenu& runMenu, QToolBar& toolBar);

    bool eventFilter(QObject* object, QEvent* event) override;

private:
    void run(Request request);
    void update();
    void listScenes(QMenu& menu) const;

    Session& m_session;
    QAction* m_undo;
    QAction* m_redo;
    QAction* m_play;
    QAction* m_restart;
    QAction* m_stepFrame;
    QAction* m_stepSystem;
    QList<QAction*> m_scriptSteps;
    QAction* m_stop = nullptr;
    QAction* m_applyQueues;
    QMenu* m_scenes;
    QComboBox* m_speed;
    QSpinBox* m_threads;
    // The places of widgets in the toolbar.
    QList<QAction*> m_scriptButtons;
    QAction* m_speedSlot = nullptr;
    QAction* m_threadsSlot = nullptr;
};

} // namespace orrery
