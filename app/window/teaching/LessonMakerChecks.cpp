#include "app/window/teaching/LessonMakerChecks.h"

#include "inspector/lessons/making/CheckWords.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/QueryLine.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

#include <cmath>

namespace orrery {
namespace {

enum CheckColumn : std::uint8_t { WordsColumn, BeforeColumn, TeacherColumn, HintColumn };
enum CheckComparison : std::uint8_t { IsExactly, IsAtLeast, IsAtMost, IsBetween };

CheckComparison comparisonIn(const Value& rule)
{
    if (rule.find("is"))
        return IsExactly;
    if (!rule.find("atLeast"))
        return IsAtMost;
    return rule.find("atMost") ? IsBetween : IsAtLeast;
}

} // namespace

LessonMakerChecks::LessonMakerChecks(QWidget& parent, DraftEditor& editor, const Session& session, std::size_t step)
    : QDialog(&parent), m_editor(editor), m_step(step), m_table(new QTableWidget(0, HintColumn + 1)),
      m_comparison(new QComboBox), m_low(new QLineEdit), m_high(new QLineEdit), m_verdict(makeCaption("makerVerdict"))
{
    setObjectName("makerChecksDialog");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Checks of “%1”").arg(editor.draft()->steps[step].heading));
    m_table->setObjectName("makerChecks");
    m_table->setAccessibleName(tr("Checks"));
    m_table->setHorizontalHeaderLabels({tr("Check"), tr("Before the task"), tr("Teacher only"), tr("Hint")});
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setStyleSheet("QTableView::item { padding: 3px; }");
    m_table->setTabKeyNavigation(false);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    for (const int column : {WordsColumn, HintColumn})
        m_table->horizontalHeader()->setSectionResizeMode(column, QHeaderView::Stretch);
    auto* guide =
        new QLabel(tr("The task is done when every ticked check holds. A student sees the hint of the first "
                      "that fails: double-click one to change it. In it, {found} stands for what was found."));
    guide->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok);
    buttons->button(QDialogButtonBox::Ok)->setObjectName("makerChecksOk");
    auto* column = new QVBoxLayout(this);
    column->addWidget(guide);
    column->addWidget(m_table, 1);
    column->addLayout(makeComparisonRow());
    column->addLayout(makeQueryRow(session));
    column->addWidget(m_verdict);
    column->addWidget(buttons);
    resize((QSize(76, 38) * fontMetrics().height()).boundedTo(parent.window()->size()));

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(m_table, &QTableWidget::itemChanged, this, &LessonMakerChecks::takeItem);
    connect(m_table, &QTableWidget::currentCellChanged, this, &LessonMakerChecks::showComparison);
    connect(m_table->horizontalHeader(), &QHeaderView::sectionResized, m_table, &QTableView::resizeRowsToContents);
    connect(&editor, &DraftEditor::statusChanged, this, &LessonMakerChecks::showReview);
    connect(&editor, &DraftEditor::noticed, this, [this](const Notice& notice) {
        m_verdict->setText(notice.text);
        setTextColor(*m_verdict, errorColor());
    });
    showChecks();
    m_table->setCurrentCell(0, WordsColumn);
    showComparison();
}

/// Return belongs to the line that it is typed in.
void LessonMakerChecks::keyPressEvent(QKeyEvent* event)
{
    if (!qobject_cast<QLineEdit*>(focusWidget()) || (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter))
        QDialog::keyPressEvent(event);
}

QLayout* LessonMakerChecks::makeComparisonRow()
{
    m_comparison->setObjectName("makerComparison");
    m_comparison->addItems({tr("exactly"), tr("at least"), tr("at most"), tr("between")});
    m_low->setObjectName("makerNumber");
    m_low->setAccessibleName(tr("Number"));
    m_high->setObjectName("makerUpperNumber");
    m_high->setAccessibleName(tr("Upper number"));
    auto* label = new QLabel(tr("The selected check's &number must be"));
    label->setBuddy(m_comparison);
    auto* row = new QHBoxLayout;
    for (QWidget* part : std::initializer_list<QWidget*>{label, m_comparison, m_low, m_high})
        row->addWidget(part);
    row->addStretch(1);
    connect(m_comparison, &QComboBox::activated, this, [this](int comparison) {
        if (comparison == IsAtMost && !m_high->isHidden())
            m_low->setText(m_high->text());
        m_high->setVisible(comparison == IsBetween);
        takeComparison();
    });
    for (const QLineEdit* line : {m_low, m_high})
        connect(line, &QLineEdit::textEdited, this, &LessonMakerChecks::takeComparison);
    return row;
}

QLayout* LessonMakerChecks::makeQueryRow(const Session& session)
{
    auto* query = new QueryLine(session);
    query->setObjectName("makerQuery");
    query->setPlaceholderText(tr("It must then give what it gives after your solution"));
    auto* label = new QLabel(tr("A further check, from a &query"));
    label->setBuddy(query);
    auto* add = new QPushButton(tr("Add"));
    add->setObjectName("makerAddQuery");
    add->setAutoDefault(false);
    auto* row = new QHBoxLayout;
    row->addWidget(label);
    row->addWidget(query, 1);
    row->addWidget(add);
    connect(query, &QLineEdit::returnPressed, add, &QPushButton::click);
    connect(add, &QPushButton::clicked, this,
            [this, query] { m_editor.addQueryCheck(m_step, query->text().trimmed()); });
    connect(&m_editor, &DraftEditor::checkAdded, this, [this, query] {
        query->clear();
        showChecks();
        m_table->setCurrentCell(m_table->rowCount() - 1, WordsColumn);
    });
    return row;
}

void LessonMakerChecks::showChecks()
{
    const auto added = [this](int column, const QString& text, Qt::ItemFlags flags, std::optional<bool> tick = {}) {
        auto* item = new QTableWidgetItem(text);
        item->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | flags);
        if (tick)
            item->setCheckState(*tick ? Qt::Checked : Qt::Unchecked);
        const QSignalBlocker quiet(m_table);
        m_table->setItem(m_table->rowCount() - 1, column, item);
    };
    for (const DraftCheck& check : std::span(checks()).subspan(static_cast<std::size_t>(m_table->rowCount()))) {
        m_table->insertRow(m_table->rowCount());
        added(WordsColumn, CheckWords::describe(check.rule), Qt::ItemIsUserCheckable, check.isChosen);
        added(BeforeColumn, {}, {});
        added(TeacherColumn, {}, Qt::ItemIsUserCheckable, check.isTeacherOnly);
        added(HintColumn, check.hint, Qt::ItemIsEditable);
    }
    showReview();
}

void LessonMakerChecks::showReview()
{
    if (!m_editor.draft())
        return;
    const StepReview review = m_editor.reviewOf(m_step);
    const QSignalBlocker quiet(m_table);
    for (int row = 0; row < m_table->rowCount() && row < std::ssize(review.checks); ++row) {
        const CheckVerdict& verdict = review.checks[static_cast<std::size_t>(row)];
        QString text = verdict.failsBefore ? tr("Fails") : tr("Holds already");
        if (!verdict.lasts)
            text += '\n' + (verdict.holdsAfter ? tr("Playing undoes it") : tr("Fails after it"));
        m_table->item(row, BeforeColumn)->setText(text);
    }
    if (checks().empty()) {
        m_verdict->setText(tr("No check could be worked out from what you changed. Add one from a query."));
    } else if (review.remark().isEmpty()) {
        m_verdict->setText(review.checks.empty()
                               ? tr("Testing…")
                               : tr("✓ The task is not done before your solution, and is done after it."));
    } else {
        m_verdict->setText(review.remark());
    }
    setTextColor(*m_verdict, review.remark().isEmpty() ? goodColor() : warningColor());
}

void LessonMakerChecks::showComparison()
{
    const int row = m_table->currentRow();
    const Value rule = row < 0 ? Value() : checks()[static_cast<std::size_t>(row)].rule;
    QStringList numbers;
    for (const char* key : {"is", "atLeast", "atMost"}) {
        if (const Value* given = rule.find(key); given && given->isNumber())
            numbers << toQt(numberText(*given));
    }
    m_comparison->setCurrentIndex(numbers.isEmpty() ? -1 : comparisonIn(rule));
    m_comparison->setEnabled(!numbers.isEmpty());
    m_low->setEnabled(!numbers.isEmpty());
    m_low->setText(numbers.value(0));
    m_high->setText(numbers.value(1, numbers.value(0)));
    m_high->setVisible(m_comparison->currentIndex() == IsBetween);
}

void LessonMakerChecks::takeItem(const QTableWidgetItem* item)
{
    m_editor.edit(item->column() == HintColumn ? DraftEditor::Change::Texts : DraftEditor::Change::Checks,
                  [&](LessonDraft& draft) {
                      DraftCheck& check = draft.steps[m_step].checks[static_cast<std::size_t>(item->row())];
                      check.isChosen = m_table->item(item->row(), WordsColumn)->checkState() == Qt::Checked;
                      check.isTeacherOnly = m_table->item(item->row(), TeacherColumn)->checkState() == Qt::Checked;
                      check.hint = m_table->item(item->row(), HintColumn)->text();
                  });
}

void LessonMakerChecks::takeComparison()
{
    const int comparison = m_comparison->currentIndex();
    const auto numberIn = [](const QLineEdit& line) {
        return parseNumber(line.text().trimmed().toStdString()).value_or(Value());
    };
    const Value low = numberIn(*m_low);
    const Value high = comparison == IsBetween ? numberIn(*m_high) : low;
    if (!std::isfinite(low.toDouble().value_or(NAN)) || !std::isfinite(high.toDouble().value_or(NAN))) {
        m_verdict->setText(tr("Type a number, such as 12 or 0.5. Until then the check stays as the list has it."));
        setTextColor(*m_verdict, warningColor());
        return;
    }
    m_editor.edit(DraftEditor::Change::Checks, [&](LessonDraft& draft) {
        Value& rule = draft.steps[m_step].checks[static_cast<std::size_t>(m_table->currentRow())].rule;
        for (const char* key : {"is", "atLeast", "atMost"})
            rule.take(key);
        if (comparison == IsExactly)
            rule["is"] = low;
        if (comparison == IsAtLeast || comparison == IsBetween)
            rule["atLeast"] = low;
        if (comparison == IsAtMost || comparison == IsBetween)
            rule["atMost"] = high;
        const QSignalBlocker quiet(m_table);
        m_table->item(m_table->currentRow(), WordsColumn)->setText(CheckWords::describe(rule));
    });
}

} // namespace orrery
