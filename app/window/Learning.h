#pragma once

#include "inspector/lessons/Tutor.h"

class QMainWindow;
class QMenu;

namespace orrery {

class DockLayout;
class FileActions;

/// Joins lessons to the window: the Learn panel, what its links do, the panels that a lesson needs, and the Help menu.
class Learning final : public QObject {
    Q_OBJECT

public:
    Learning(QMainWindow& window, DockLayout& docks, FileActions& files, Document& document, Tutor& tutor,
             Debugger& debugger, const QSettings& settings);

    void addTo(QMenu& menu);
    void showWelcome();

    /// Asks first if there are unsaved changes.
    void openLesson(const QString& folder);

private:
    void follow(const QUrl& link);
    void confirmReset();
    void chooseLesson();
    void arrangePanels();
    void showManual(const QString& page, const QString& heading = {});

    QMainWindow& m_window;
    DockLayout& m_docks;
    FileActions& m_files;
    Document& m_document;
    Tutor& m_tutor;
    Debugger& m_debugger;
};

} // namespace orrery
