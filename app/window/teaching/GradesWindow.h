#pragma once

#include "app/window/FileActions.h"
#include "inspector/lessons/GradeTables.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QTabWidget;
class QTreeView;

namespace orrery {

class LessonShelf;

/// Grades a folder of hand-ins. It is a window of its own, so that it stays while their worlds are looked at.
class GradesWindow final : public QWidget {
    Q_OBJECT

public:
    GradesWindow(QWidget& window, const Catalog& catalog, FileActions& files);

    /// Offers Orrery's lessons and those on the shelf. `current` is the folder to propose, or empty.
    void present(const LessonShelf& shelf, const QString& current);

private:
    struct Result {
        Lesson lesson;
        std::vector<Grade> grades;
        std::array<GradeTable, 3> tables;
    };

    void chooseLesson();
    void chooseFolder();
    void grade();
    void showResult(std::shared_ptr<const Result> result, const QString& state);
    [[nodiscard]] const Grade* currentGrade() const;
    void showCurrent();
    void openWorld();
    void exportCsv();

    QWidget& m_window;
    const Catalog& m_catalog;
    FileActions& m_files;
    QComboBox* m_lesson;
    QLineEdit* m_folder;
    QLabel* m_state;
    QTabWidget* m_tabs;
    std::array<QTreeView*, 3> m_views{};
    QPlainTextEdit* m_details;
    QPushButton* m_open = nullptr;
    QPushButton* m_export = nullptr;
    QPushButton* m_grade = nullptr;
    std::shared_ptr<const Result> m_result;
    BackgroundJob m_job;
};

} // namespace orrery
