#pragma once

#include "inspector/lessons/making/DraftEditor.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace orrery {

class FileActions;

/// The form for one step of a draft. It must go when the steps change.
class LessonMakerStep final : public QWidget {
    Q_OBJECT

public:
    LessonMakerStep(DraftEditor& editor, const Session& session, FileActions& files, std::size_t step);

Q_SIGNALS:
    void checksWanted();

private:
    [[nodiscard]] const DraftStep& step() const { return m_editor.draft()->steps[m_step]; }
    void edit(DraftEditor::Change change, const std::function<void(DraftStep&)>& apply);
    QPlainTextEdit* addText(const char* name, const QString& title, QString DraftStep::* text, int lines);
    void addPanelLinks(QPlainTextEdit& text, const Catalog& catalog);
    void addChoices();
    void addChoice(qsizetype choice);
    void addTask();
    void addTaskInProgress();

    DraftEditor& m_editor;
    FileActions& m_files;
    std::size_t m_step;
    QBoxLayout* m_column;
};

/// Parts that the maker's pages share.
QPushButton* addMakerButton(QLayout& layout, const char* name, const QString& text, const std::function<void()>& press);
QLabel* addMakerNote(QLayout& layout, const char* name, const QString& text);

} // namespace orrery
