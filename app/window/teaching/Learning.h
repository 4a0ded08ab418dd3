#pragma once

#include "inspector/lessons/Tutor.h"

class QMainWindow;
class QMenu;

namespace orrery {

class FileActions;
class GradesWindow;
class LessonMaker;
class ManualWindow;
class Workspace;

/// Joins lessons to the window: the rail, the welcome card, what their links do, the panels that a lesson needs, and
/// the Help menu.
class Learning final : public QObject {
    Q_OBJECT

public:
    Learning(QMainWindow& window, Workspace& workspace, FileActions& files, Document& document, Tutor& tutor,
             Debugger& debugger, QSettings& settings);
    Q_DISABLE_COPY_MOVE(Learning)
    ~Learning() override;

    void addTo(QMenu& menu);
    void showLessons();

    /// Puts the card of first choices on the viewport, until another world opens.
    void greet();

    /// Asks first if there are unsaved changes. A package joins the learner's shelf.
    void openLesson(const QString& path);

private:
    void follow(const QUrl& link);
    void confirmReset(bool startsOver);
    void chooseLesson();
    void confirmUnshelving(const QString& name);
    void showGrades();
    void showMaker();
    void tryLesson(const QString& folder);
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
    QSettings& m_settings;
    GradesWindow* m_grades = nullptr;
    std::unique_ptr<LessonMaker> m_maker; // It must go before the debugger does.
    bool m_isTrying = false;              // The lesson on show is the maker's.
    ManualWindow* m_manual = nullptr;
    QStringList m_arranged; // The step and its panels, as last arranged.
};

} // namespace orrery
