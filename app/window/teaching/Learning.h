#pragma once

#include "inspector/lessons/Tutor.h"

class QMainWindow;
class QMenu;

namespace orrery {

class FileActions;
class ManualWindow;
class Workspace;

/// Joins lessons to the window: the rail, the welcome card, what their links do, the panels that a lesson needs, and
/// the Help menu.
class Learning final : public QObject {
    Q_OBJECT

public:
    Learning(QMainWindow& window, Workspace& workspace, FileActions& files, Document& document, Tutor& tutor,
             Debugger& debugger);

    void addTo(QMenu& menu);
    void showLessons();

    /// Puts the card of first choices on the viewport, until another world opens.
    void greet();

    /// Asks first if there are unsaved changes.
    void openLesson(const QString& folder);

private:
    void follow(const QUrl& link);
    void confirmReset();
    void chooseLesson();
    void arrangePanels();
    void makeWayForWorld();
    void doCommand(const QString& command);
    void showManual(const QString& page, const QString& heading = {});

    QMainWindow& m_window;
    Workspace& m_workspace;
    FileActions& m_files;
    Document& m_document;
    Tutor& m_tutor;
    Debugger& m_debugger;
    ManualWindow* m_manual = nullptr;
    QStringList m_arranged; // The step and its panels, as last arranged.
};

} // namespace orrery
