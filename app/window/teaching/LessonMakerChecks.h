#pragma once

#include "inspector/lessons/making/DraftEditor.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QTableWidget;
class QTableWidgetItem;

namespace orrery {

/// Lets a teacher choose among a task's checks. Each change goes into the draft at once.
class LessonMakerChecks final : public QDialog {
    Q_OBJECT

public:
    LessonMakerChecks(QWidget& parent, DraftEditor& editor, const Session& session, std::size_t step);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] const std::vector<DraftCheck>& checks() const { return m_editor.draft()->steps[m_step].checks; }
    [[nodiscard]] QLayout* makeComparisonRow();
    [[nodiscard]] QLayout* makeQueryRow(const Session& session);
    void showChecks();
    void showReview();
    void showComparison();
    void takeItem(const QTableWidgetItem* item);
    void takeComparison();

    DraftEditor& m_editor;
    std::size_t m_step;
    QTableWidget* m_table;
    QComboBox* m_comparison;
    QLineEdit* m_low;
    QLineEdit* m_high;
    QLabel* m_verdict;
};

} // namespace orrery
