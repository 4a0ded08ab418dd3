#pragma once

#include "inspector/lessons/making/DraftEditor.h"

#include <QDockWidget>

class QFileDialog;
class QLabel;
class QLineEdit;
class QListWidget;
class QMainWindow;
class QScrollArea;
class QStackedWidget;

namespace orrery {

class FileActions;

/// A rail beside the workspace in which a teacher makes a lesson. Hiding it keeps the draft.
class LessonMaker final : public QDockWidget {
    Q_OBJECT

public:
    LessonMaker(QMainWindow& window, Debugger& debugger, Document& document, FileActions& files,
                const QString& draftsFolder);

    void reveal();

Q_SIGNALS:
    void trialWanted(const QString& folder);

private:
    [[nodiscard]] QWidget* makeTitleRow();
    [[nodiscard]] QWidget* makeFirstPage();
    [[nodiscard]] QWidget* makeDraftPage();
    [[nodiscard]] QLayout* makeStepButtons();
    [[nodiscard]] QLayout* makeSaveButtons();
    [[nodiscard]] std::optional<std::size_t> currentStep() const;
    void showSteps();
    void showStep();
    void showStatus();
    void showNotice(const Notice& notice);
    void showChecks();
    void addStep(DraftStep::Kind kind);
    void moveStep(int by);
    void deleteStep();
    void askWhereToSave(const QString& title, const QString& suggestion,
                        const std::function<void(const QString&)>& then);
    [[nodiscard]] QString suggestedPath(const QString& ending) const;
    void saveAsAssignment();

    QMainWindow& m_window;
    Debugger& m_debugger;
    FileActions& m_files;
    DraftEditor m_editor;
    QStackedWidget* m_pages;
    QListWidget* m_drafts;
    QLineEdit* m_title;
    QListWidget* m_steps;
    QScrollArea* m_form;
    QLabel* m_problem = nullptr;
    QLabel* m_notice = nullptr;
    QAction* m_more = nullptr;
    int m_wantedStep = 0;
};

} // namespace orrery
