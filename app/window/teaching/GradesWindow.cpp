#include "app/window/teaching/GradesWindow.h"

#include "app/window/teaching/LessonChooser.h"
#include "inspector/lessons/Shelf.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/MessageBoxes.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QStandardItemModel>
#include <QTabWidget>
#include <QTreeView>

namespace orrery {
namespace {

constexpr int gradeOrderRole = Qt::UserRole;
constexpr int gradeRowRole = Qt::UserRole + 1;

void fillGradeView(QTreeView& view, const GradeTable& table)
{
    auto& model = *qobject_cast<QStandardItemModel*>(view.model());
    model.clear();
    view.header()->setSortIndicator(-1, Qt::AscendingOrder);
    for (std::size_t row = 0; row < table.size(); ++row) {
        QList<QStandardItem*> items;
        for (const Value& cell : table[row]) {
            const QString text = toQt(printable(gradeCellText(cell).toStdString()));
            auto* item = new QStandardItem(text);
            item->setEditable(false);
            item->setToolTip(text.isEmpty() ? QString() : plainToolTip(text));
            item->setData(cell.as<std::string>() ? QVariant(text.toCaseFolded()) : cell.toDouble().value_or(-1),
                          gradeOrderRole);
            item->setData(static_cast<int>(row) - 1, gradeRowRole);
            items << item;
        }
        for (int column = 0; row == 0 && column < items.size(); ++column)
            model.setHorizontalHeaderItem(column, items[column]);
        if (row != 0)
            model.appendRow(items);
    }
    for (int column = 0; column < model.columnCount(); ++column) {
        const bool isText = model.index(0, column).data(gradeOrderRole).typeId() == QMetaType::QString;
        view.resizeColumnToContents(column);
        if (column + 1 != model.columnCount()) {
            view.setColumnWidth(
                column, std::min(view.columnWidth(column), columnWidthFor(view, QString(isText ? 52 : 22, 'n'))));
        }
    }
}

QString gradeDetails(const Lesson& lesson, const Grade& grade)
{
    QStringList lines{grade.file};
    if (!grade.error.isEmpty())
        lines << GradesWindow::tr("Not graded in full: %1").arg(grade.error);
    for (const LessonStep& step : lesson.steps) {
        const auto verdict = std::ranges::find(grade.tasks, step.heading, &TaskVerdict::step);
        const QString said = grade.record ? grade.record->predictions.value(step.heading) : QString();
        const int hints = grade.record ? grade.record->hints.value(step.heading) : 0;
        QString line;
        if (verdict != grade.tasks.end())
            line = verdict->isDone() ? "✓ " + step.heading : "✗ " + step.heading + ": " + verdict->hint.simplified();
        else if (!said.isEmpty() || grade.wasShown(step.heading))
            line = GradesWindow::tr("? %1: %2").arg(step.heading, said);
        if (step.rightChoice >= 0 && !said.isEmpty())
            line[0] = said == step.choices[step.rightChoice] ? u'✓' : u'✗';
        if (grade.wasShown(step.heading))
            line += GradesWindow::tr(" (shown)");
        if (hints != 0)
            line += GradesWindow::tr(" (hints: %1)").arg(hints);
        if (!line.isEmpty())
            lines << line;
    }
    if (!grade.record && grade.error.isEmpty())
        lines << GradesWindow::tr("This is a saved world and no hand-in, so the help that was used is not known.");
    return lines.join('\n');
}

} // namespace

GradesWindow::GradesWindow(QWidget& window, const Catalog& catalog, FileActions& files)
    : QWidget(&window, Qt::Window), m_window(window), m_catalog(catalog), m_files(files), m_lesson(new QComboBox),
      m_folder(new QLineEdit), m_state(makePlainLabel("gradesState")), m_tabs(new QTabWidget),
      m_details(new QPlainTextEdit), m_job([this](const QString& message) { showResult({}, message); })
{
    setWindowTitle(tr("Grade Hand-Ins"));
    resize(1100, 620);
    m_job.setTitle(tr("Grading"), [this] { showResult({}, tr("Cancelled.")); });
    m_lesson->setObjectName("gradesLesson");
    m_lesson->setPlaceholderText(tr("Choose one, or browse for the teacher's copy"));
    m_lesson->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_folder->setObjectName("gradesFolder");
    m_state->setWordWrap(true);
    m_details->setObjectName("gradeDetails");
    m_details->setAccessibleName(tr("The chosen hand-in"));
    m_details->setReadOnly(true);
    const auto button = [this](const char* name, const QString& text, void (GradesWindow::*press)()) {
        auto* made = new QPushButton(text);
        made->setObjectName(name);
        connect(made, &QPushButton::clicked, this, press);
        return made;
    };
    m_grade = button("gradesAgain", tr("&Grade"), &GradesWindow::grade);
    m_open = button("gradesOpen", tr("&Open World"), &GradesWindow::openWorld);
    m_export = button("gradesExport", tr("&Export CSV…"), &GradesWindow::exportCsv);

    auto* choices = new QGridLayout;
    const auto addChoice = [choices](int row, const QString& text, QWidget* field, QWidget* browse) {
        auto* label = new QLabel(text);
        label->setBuddy(field);
        choices->addWidget(label, row, 0);
        choices->addWidget(field, row, 1);
        choices->addWidget(browse, row, 2);
    };
    addChoice(0, tr("&Lesson:"), m_lesson, button("gradesBrowseLesson", tr("Browse…"), &GradesWindow::chooseLesson));
    addChoice(1, tr("&Folder:"), m_folder, button("gradesBrowseFolder", tr("Browse…"), &GradesWindow::chooseFolder));
    choices->setColumnStretch(1, 1);

    const std::array titles{tr("Students"), tr("Tasks"), tr("Wrong Predictions")};
    const std::array names{"gradeStudents", "gradeTasks", "gradePredictions"};
    auto* students = new QSplitter(Qt::Vertical);
    for (std::size_t tab = 0; tab < m_views.size(); ++tab) {
        auto* model = new QStandardItemModel(this);
        model->setSortRole(gradeOrderRole);
        m_views[tab] = makeRowView(*model, names[tab], titles[tab]);
        m_views[tab]->setTextElideMode(Qt::ElideRight);
        m_views[tab]->header()->setTextElideMode(Qt::ElideRight);
        m_views[tab]->setSortingEnabled(true);
        m_tabs->addTab(tab == 0 ? static_cast<QWidget*>(students) : m_views[tab], titles[tab]);
    }
    students->addWidget(m_views.front());
    students->addWidget(m_details);
    students->setSizes({360, 120});

    auto* bottom = new QHBoxLayout;
    bottom->addWidget(m_state, 1);
    for (QPushButton* one : {m_grade, m_open, m_export})
        bottom->addWidget(one);
    auto* column = new QVBoxLayout(this);
    column->addLayout(choices);
    column->addWidget(m_tabs, 1);
    column->addLayout(bottom);

    connect(m_lesson, &QComboBox::activated, this, &GradesWindow::grade);
    connect(m_folder, &QLineEdit::returnPressed, this, &GradesWindow::grade);
    connect(m_views.front(), &QTreeView::activated, this, &GradesWindow::openWorld);
    connect(m_views.front()->selectionModel(), &QItemSelectionModel::currentChanged, this, &GradesWindow::showCurrent);
    grade();
}

void GradesWindow::present(const LessonShelf& shelf, const QString& current)
{
    for (const QString& folder : QStringList(current) + shelf.folders() + builtInLessonFolders()) {
        if (folder.isEmpty() || m_lesson->findData(folder) >= 0 || !QFile::exists(folder + "/lesson.md"))
            continue;
        const QString title = toQt(printable(lessonTitle(folder).toStdString()));
        m_lesson->addItem(LessonShelf::holdsAssignment(folder) ? tr("%1 (the students' copy)").arg(title) : title,
                          folder);
    }
    if (m_lesson->currentIndex() < 0)
        m_lesson->setCurrentIndex(m_lesson->findData(current));
    show();
    raise();
    activateWindow();
}

void GradesWindow::chooseLesson()
{
    askForLesson(*this, tr("The Teacher's Copy"), [this](const QString& lesson) {
        if (m_lesson->findData(lesson) < 0)
            m_lesson->insertItem(0, toQt(printable(lesson.toStdString())), lesson);
        m_lesson->setCurrentIndex(m_lesson->findData(lesson));
        grade();
    });
}

void GradesWindow::chooseFolder()
{
    QFileDialog* dialog = m_files.makeFileDialog(tr("The Folder of Hand-Ins"), {}, this);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
        m_folder->setText(path);
        grade();
    });
    dialog->open();
}

void GradesWindow::grade()
{
    if (m_lesson->currentIndex() < 0 || m_folder->text().isEmpty()) {
        m_job.cancel();
        showResult({}, tr("Choose the lesson, and the folder of hand-ins."));
        return;
    }
    showResult({}, tr("Grading…"));
    m_job.restart(
        [this, path = m_lesson->currentData().toString(), folder = m_folder->text()](const std::stop_token& stop) {
            const auto showProgress = [this, stop](double share) {
                BackgroundJob::reportProgress(share);
                QMetaObject::invokeMethod(this, [this, stop, share] {
                    if (!stop.stop_requested())
                        m_state->setText(tr("Grading… %1%").arg(qRound(100 * share)));
                });
            };
            const auto result = std::make_shared<Result>();
            result->lesson = Lesson::load(m_catalog, path);
            const Lesson& lesson = result->lesson;
            result->grades = gradeFiles(lesson, m_catalog, {folder}, stop, showProgress);
            result->tables = {studentTable(lesson, result->grades), taskTable(lesson, result->grades),
                              wrongPredictionTable(lesson, result->grades)};
            return [this, result] {
                const auto failed =
                    std::ranges::count_if(result->grades, [](const Grade& one) { return !one.error.isEmpty(); });
                showResult(result, tr("Files: %1. With an error: %2. Double-click a row to open its world.")
                                       .arg(result->grades.size())
                                       .arg(failed));
            };
        });
}

void GradesWindow::showResult(std::shared_ptr<const Result> result, const QString& state)
{
    m_result.reset();
    for (std::size_t tab = 0; tab < m_views.size(); ++tab)
        fillGradeView(*m_views[tab], result ? result->tables[tab] : GradeTable());
    const auto& model = *qobject_cast<QStandardItemModel*>(m_views.front()->model());
    for (int row = 0; result && row < model.rowCount(); ++row) {
        if (!result->grades[static_cast<std::size_t>(row)].error.isEmpty())
            model.item(row)->setForeground(warningColor());
    }
    // What went wrong comes before the many columns of tasks.
    if (const int count = model.columnCount(); count != 0) {
        QHeaderView& header = *m_views.front()->header();
        for (const int column : {count - 2, count - 3})
            header.moveSection(header.visualIndex(column), firstTaskColumn);
    }
    m_result = std::move(result);
    m_state->setText(toQt(printable(state.toStdString())));
    m_export->setEnabled(m_result != nullptr);
    showCurrent();
}

const Grade* GradesWindow::currentGrade() const
{
    const QModelIndex current = m_views.front()->currentIndex();
    return m_result && current.isValid() ? &m_result->grades[current.data(gradeRowRole).toUInt()] : nullptr;
}

void GradesWindow::showCurrent()
{
    const Grade* chosen = currentGrade();
    m_details->setPlainText(chosen ? gradeDetails(m_result->lesson, *chosen) : QString());
    m_open->setEnabled(chosen != nullptr);
}

void GradesWindow::openWorld()
{
    if (const Grade* chosen = currentGrade()) {
        m_files.open(chosen->file);
        m_window.raise();
        m_window.activateWindow();
    }
}

void GradesWindow::exportCsv()
{
    const auto tab = static_cast<std::size_t>(m_tabs->currentIndex());
    QFileDialog* dialog = m_files.makeFileDialog(tr("Export CSV"), {tr("CSV tables (*.csv)")}, this);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("csv");
    dialog->selectFile(std::array{tr("grades.csv"), tr("tasks.csv"), tr("predictions.csv")}[tab]);
    connect(dialog, &QFileDialog::fileSelected, this, [this, result = m_result, tab](const QString& path) {
        try {
            QStringList read = result->lesson.files();
            std::ranges::transform(result->grades, std::back_inserter(read), &Grade::file);
            if (std::ranges::any_of(read, [&path](const QString& file) { return isSameFile(path, file); }))
                throw Error(tr("%1 was not written, because the grades were read from it.").arg(path).toStdString());
            saveFile(path, writerOf(gradeTableAsCsv(result->tables[tab])));
            m_state->setText(tr("Saved %1.").arg(path));
        } catch (const Error& error) {
            makeMessageBox(*this, QMessageBox::Critical, toQt(error.what()), QMessageBox::Ok)->open();
        }
    });
    dialog->open();
}

} // namespace orrery
