#pragma once

#include "inspector/sdk/Session.h"

class QAction;
class QComboBox;
class QLabel;
class QMainWindow;
class QMenu;
class QToolBar;

namespace orrery {

/// Undo and redo, play and step, and the readout of where in time the world is.
class RunActions final : public QObject {
    Q_OBJECT

public:
    RunActions(QMainWindow& window, Session& session);

    void addTo(QMenu& editMenu, QMenu& runMenu, QToolBar& toolBar) const;

    bool eventFilter(QObject* object, QEvent* event) override;

private:
    void update();
    void listScenes(QMenu& menu) const;
    [[nodiscard]] QString positionText() const;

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
    QLabel* m_position;
};

} // namespace orrery
