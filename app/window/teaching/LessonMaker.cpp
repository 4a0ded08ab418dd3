#include "app/window/teaching/LessonMaker.h"

#include "app/window/FileActions.h"
#include "app/window/teaching/LessonChooser.h"
#include "app/window/teaching/LessonMakerChecks.h"
#include "app/window/teaching/LessonMakerStep.h"
#include "inspector/lessons/Package.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/MessageBoxes.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMainWindow>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QStackedWidget>
#include <QToolButton>

namespace orrery {
namespace {

constexpr QLatin1StringView teachersEnding("-with-solutions");
constexpr QLatin1StringView studentsEnding("-for-students");

QToolButton* addMakerIcon(QLayout& row, const char* name, QAction* action)
{
    QToolButton* button = makeTextButton(action);
    button->setObjectName(name);
    button->setToolButtonStyle(Qt::ToolButtonIconOnly);
    row.addWidget(button);
    return button;
}

QVBoxLayout* makeMakerColumn(QWidget& page)
{
    auto* column = new QVBoxLayout(&page);
    column->setContentsMargins({});
    column->setSpacing(4);
    return column;
}

QString teachersStemBeside(const QString& assignment)
{
    const QFileInfo file(assignment);
    return file.path() + '/' + file.completeBaseName().remove(studentsEnding) + teachersEnding;
}

/// Beside the students' file, under a name that no file has yet.
QString teachersPathBeside(const QString& assignment)
{
    const QString stem = teachersStemBeside(assignment);
    QString path = stem + packageSuffix;
    for (int number = 2; QFileInfo::exists(path); ++number)
        path = stem + '-' + QString::number(number) + packageSuffix;
    return path;
}

} // namespace

LessonMaker::LessonMaker(QMainWindow& window, Debugger& debugger, Document& document, FileActions& files,
                         const QString& draftsFolder)
    : QDockWidget(tr("Make a Lesson"), &window), m_window(window), m_debugger(debugger), m_files(files),
      m_editor(debugger, document, draftsFolder), m_pages(new QStackedWidget), m_drafts(new QListWidget),
      m_title(new QLineEdit), m_steps(new QListWidget), m_form(new QScrollArea)
{
    setObjectName("lessonMaker");
    setFeatures(NoDockWidgetFeatures);
    setTitleBarWidget(makeTitleRow());
    m_pages->addWidget(makeFirstPage());
    m_pages->addWidget(makeDraftPage());
    auto* body = new QWidget;
    QVBoxLayout* column = makeMakerColumn(*body);
    column->setContentsMargins(6, 2, 2, 4);
    column->addWidget(m_pages, 1);
    m_notice = addMakerNote(*column, "makerNotice", {});
    m_notice->hide();
    setWidget(body);
    window.addDockWidget(Qt::LeftDockWidgetArea, this);
    window.resizeDocks({this}, {17 * fontMetrics().height()}, Qt::Horizontal);

    connect(&m_editor, &DraftEditor::stepsChanged, this, &LessonMaker::showSteps);
    connect(&m_editor, &DraftEditor::statusChanged, this, &LessonMaker::showStatus);
    connect(&m_editor, &DraftEditor::noticed, this, &LessonMaker::showNotice);
    connect(&m_editor, &DraftEditor::taskFinished, this, &LessonMaker::showChecks);
    connect(&m_editor, &DraftEditor::readyToTry, this, &LessonMaker::trialWanted);
}

void LessonMaker::reveal()
{
    show();
    showSteps();
}

QWidget* LessonMaker::makeTitleRow()
{
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(6, 2, 2, 0);
    row->setSpacing(0);
    auto* title = new QLabel(windowTitle());
    QFont bold;
    bold.setBold(true);
    title->setFont(bold);
    row->addWidget(title, 1);
    auto* menu = new QMenu(this);
    menu->addAction(tr("Open the Lesson's Start"), this,
                    [this] { m_files.confirmLeaving([this] { m_editor.openStart(); }); });
    menu->addAction(tr("Make the Open World Its Start…"), this, [this] {
        confirmLoss(m_window, tr("Replace the world that the lesson starts with by the one that is open?"), {},
                    tr("Replace"), [this] { m_editor.takeOpenWorldAsStart(); });
    });
    menu->addAction(tr("Delete This Draft…"), this, [this] {
        confirmLoss(m_window, tr("Delete this draft? Files that you have saved stay as they are."), {}, tr("Delete"),
                    [this] { m_editor.discard(); });
    });
    m_more = new QAction(namedIcon("more"), tr("Options of the Lesson"), this);
    m_more->setMenu(menu);
    QToolButton* more = addMakerIcon(*row, "makerMore", m_more);
    more->setPopupMode(QToolButton::InstantPopup);
    more->setStyleSheet("QToolButton::menu-indicator { image: none; }");
    addMakerIcon(*row, "makerClose", makeAction(*bar, "close", tr("Close, and Keep the Draft"), {}, [this] {
        if (m_editor.close())
            hide();
    }));
    return bar;
}

QWidget* LessonMaker::makeFirstPage()
{
    auto* page = new QWidget;
    QVBoxLayout* column = makeMakerColumn(*page);
    addMakerNote(*column, "makerIntroduction",
                 tr("A lesson begins with a world. Open or build the one that your students are to get."));
    page->setFocusProxy(addMakerButton(*column, "makerNew", tr("Start from the Open World"),
                                       [this] { m_editor.beginFromOpenWorld(); }));
    addMakerButton(*column, "makerOpenFile", tr("Edit a Saved Lesson…"), [this] {
        askForLesson(*this, tr("Edit a Saved Lesson"), [this](const QString& path) { m_editor.beginFromLesson(path); });
    });
    column->addSpacing(8);
    addMakerNote(*column, "makerDraftsNote", tr("What you have not saved is kept here as a draft."));
    m_drafts->setObjectName("makerDrafts");
    m_drafts->setAccessibleName(tr("Drafts"));
    m_drafts->setWordWrap(true);
    column->addWidget(m_drafts, 1);
    QPushButton* resume = addMakerButton(*column, "makerResume", tr("Go On with This Draft"), [this] {
        m_editor.resume(m_drafts->currentItem()->data(Qt::UserRole).toString());
    });
    resume->setEnabled(false);
    connect(m_drafts, &QListWidget::currentRowChanged, resume, [resume](int row) { resume->setEnabled(row >= 0); });
    connect(m_drafts, &QListWidget::itemActivated, resume, &QPushButton::click);
    return page;
}

QWidget* LessonMaker::makeDraftPage()
{
    auto* page = new QWidget;
    QVBoxLayout* column = makeMakerColumn(*page);
    m_title->setObjectName("makerTitle");
    m_title->setAccessibleName(tr("The lesson's title"));
    m_title->setPlaceholderText(tr("The lesson's title"));
    page->setFocusProxy(m_title);
    m_steps->setObjectName("makerSteps");
    m_steps->setAccessibleName(tr("Steps"));
    m_steps->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_steps->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_steps->setFixedHeight(8 * fontMetrics().height());
    m_steps->setIconSize(QSize(1, 1) * fontMetrics().height());
    m_form->setWidgetResizable(true);
    m_form->setFrameShape(QFrame::NoFrame);
    m_form->setFocusPolicy(Qt::NoFocus);
    m_form->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    column->addWidget(m_title);
    column->addWidget(m_steps);
    column->addLayout(makeStepButtons());
    column->addWidget(m_form, 1);
    m_problem = addMakerNote(*column, "makerProblem", {});
    column->addLayout(makeSaveButtons());
    connect(m_title, &QLineEdit::textEdited, this, [this](const QString& text) {
        m_editor.edit(DraftEditor::Change::Texts, [&text](LessonDraft& draft) { draft.title = text.simplified(); });
    });
    connect(m_steps, &QListWidget::currentRowChanged, this, &LessonMaker::showStep);
    return page;
}

QLayout* LessonMaker::makeStepButtons()
{
    auto* row = new QHBoxLayout;
    QPushButton* add = addMakerButton(*row, "makerAdd", tr("Add a Step"), {});
    auto* kinds = new QMenu(add);
    kinds->addAction(tr("Text"), this, [this] { addStep(DraftStep::Kind::Text); });
    kinds->addAction(tr("Prediction"), this, [this] { addStep(DraftStep::Kind::Prediction); });
    kinds->addAction(tr("Task"), this, [this] { addStep(DraftStep::Kind::Task); });
    add->setMenu(kinds);
    row->addStretch();
    addMakerIcon(*row, "makerUp",
                 makeAction(*m_steps, "up", tr("Move the Step Up"), Qt::CTRL | Qt::Key_Up, [this] { moveStep(-1); }));
    addMakerIcon(
        *row, "makerDown",
        makeAction(*m_steps, "down", tr("Move the Step Down"), Qt::CTRL | Qt::Key_Down, [this] { moveStep(1); }));
    addMakerIcon(*row, "makerDelete",
                 makeAction(*m_steps, "trash", tr("Delete the Step"), {}, [this] { deleteStep(); }));
    return row;
}

QLayout* LessonMaker::makeSaveButtons()
{
    auto* row = new QHBoxLayout;
    addMakerButton(*row, "makerTry", tr("Try It"), [this] { m_editor.prepareTrial(); });
    addMakerButton(*row, "makerSave", tr("Save…"), [this] {
        const QString& saved = m_editor.draft()->savedPath;
        askWhereToSave(tr("Save the Lesson, with Its Solutions"),
                       saved.isEmpty() ? suggestedPath(teachersEnding) : saved,
                       [this](const QString& path) { m_editor.save(path); });
    })->setToolTip(tr("One file with the solutions: a lesson to learn from, or your copy of an assignment"));
    auto* column = new QVBoxLayout;
    column->addLayout(row);
    addMakerButton(*column, "makerSaveAssignment", tr("Save as Assignment…"), [this] {
        saveAsAssignment();
    })->setToolTip(tr("A file for students, without solutions and answers, and your own copy too"));
    return column;
}

std::optional<std::size_t> LessonMaker::currentStep() const
{
    const int row = m_steps->currentRow();
    if (!m_editor.draft() || row < 0 || row >= std::ssize(m_editor.draft()->steps))
        return std::nullopt;
    return static_cast<std::size_t>(row);
}

void LessonMaker::showSteps()
{
    const LessonDraft* draft = m_editor.draft();
    const bool isNew = m_pages->currentIndex() == 0;
    m_pages->setCurrentIndex(draft ? 1 : 0);
    m_notice->hide();
    {
        const QSignalBlocker quiet(m_steps);
        m_steps->clear();
        for (std::size_t step = 0; draft && step < draft->steps.size(); ++step) {
            m_steps->addItem(QString());
            m_wantedStep = isNew && draft->steps[step].isBeingDone ? static_cast<int>(step) : m_wantedStep;
        }
        m_steps->setCurrentRow(std::min(m_wantedStep, m_steps->count() - 1));
    }
    showStep();
    if (draft) {
        m_title->setText(draft->title);
    } else {
        m_drafts->clear();
        for (const DraftStore::Entry& entry : m_editor.keptDrafts()) {
            const QString title = entry.title.isEmpty() ? tr("Untitled") : entry.title;
            (new QListWidgetItem(title + '\n' + QLocale().toString(entry.time, QLocale::ShortFormat), m_drafts))
                ->setData(Qt::UserRole, entry.path);
        }
        m_drafts->setCurrentRow(0);
    }
    (isNew || !m_form->widget() ? m_pages->currentWidget() : m_form->widget())->setFocus();
}

void LessonMaker::showStep()
{
    // One of its buttons may be what is calling.
    if (QWidget* old = m_form->takeWidget()) {
        old->setParent(this);
        old->deleteLater();
    }
    m_wantedStep = std::max(m_steps->currentRow(), 0);
    if (const std::optional<std::size_t> step = currentStep()) {
        auto* form = new LessonMakerStep(m_editor, m_debugger, m_files, *step);
        connect(form, &LessonMakerStep::checksWanted, this, &LessonMaker::showChecks);
        m_form->setWidget(form);
        // Its fields were made last, and belong in the middle.
        auto* previous = findChild<QWidget*>("makerDelete");
        for (QWidget* field : form->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            if ((field->focusPolicy() & Qt::TabFocus) != 0)
                setTabOrder(std::exchange(previous, field), field);
        }
    }
    showStatus();
}

void LessonMaker::showStatus()
{
    const LessonDraft* draft = m_editor.draft();
    m_pages->setEnabled(!m_editor.isWorking());
    m_more->setEnabled(draft && !m_editor.isWorking());
    if (m_editor.isWorking())
        m_notice->hide();
    if (!draft)
        return;
    QString problem = draft->steps.empty() ? tr("Add the first step.") : QString();
    for (int row = 0; row < m_steps->count() && row < std::ssize(draft->steps); ++row) {
        const DraftStep& step = draft->steps[static_cast<std::size_t>(row)];
        const QString own = step.isBeingDone ? QString() : m_editor.reviewOf(static_cast<std::size_t>(row)).remark();
        const std::array kinds{tr("Text"), tr("Prediction"), tr("Task")};
        m_steps->item(row)->setText(
            tr("%1. %2: %3")
                .arg(QString::number(row + 1), kinds.at(static_cast<std::size_t>(step.kind)), step.heading));
        m_steps->item(row)->setIcon(own.isEmpty() ? namedIcon(step.isBeingDone ? "edit" : "check")
                                                  : namedIcon("warning", warningColor()));
        if (!own.isEmpty() && row == m_steps->currentRow())
            problem = own;
        else if (!own.isEmpty() && problem.isEmpty())
            problem = tr("Step %1: %2").arg(QString::number(row + 1), own);
    }
    m_problem->setText(problem);
    m_problem->setVisible(!problem.isEmpty());
    setTextColor(*m_problem, warningColor());
}

void LessonMaker::showNotice(const Notice& notice)
{
    m_notice->setText(notice.text);
    setTextColor(*m_notice, notice.level == Notice::Level::Info ? goodColor() : errorColor());
    m_notice->show();
}

void LessonMaker::showChecks()
{
    if (const std::optional<std::size_t> step = currentStep())
        (new LessonMakerChecks(*this, m_editor, m_debugger, *step))->open();
}

void LessonMaker::addStep(DraftStep::Kind kind)
{
    m_wantedStep = m_steps->currentRow() + 1;
    m_editor.edit(DraftEditor::Change::Steps, [this, kind](LessonDraft& draft) {
        draft.steps.insert(
            draft.steps.begin() + m_wantedStep,
            DraftStep{.kind = kind, .choices = QStringList(kind == DraftStep::Kind::Prediction ? 2 : 0)});
    });
}

void LessonMaker::moveStep(int by)
{
    const int row = m_steps->currentRow();
    if (row < 0 || row + by < 0 || row + by >= m_steps->count())
        return;
    m_wantedStep = row + by;
    m_editor.edit(DraftEditor::Change::Steps, [row, by](LessonDraft& draft) {
        std::iter_swap(draft.steps.begin() + row, draft.steps.begin() + row + by);
    });
    m_steps->setFocus();
}

void LessonMaker::deleteStep()
{
    if (!currentStep())
        return;
    confirmLoss(m_window, tr("Delete this step?"), {m_steps->currentItem()->text()}, tr("Delete"),
                [this, row = m_steps->currentRow()] {
                    m_editor.edit(DraftEditor::Change::Steps,
                                  [row](LessonDraft& draft) { draft.steps.erase(draft.steps.begin() + row); });
                });
}

void LessonMaker::askWhereToSave(const QString& title, const QString& suggestion,
                                 const std::function<void(const QString&)>& then)
{
    QFileDialog* dialog = m_files.makeFileDialog(title, {tr("Lessons (*%1)").arg(packageSuffix)});
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(packageSuffix);
    dialog->selectFile(suggestion);
    connect(dialog, &QFileDialog::fileSelected, this, then);
    dialog->open();
}

QString LessonMaker::suggestedPath(const QString& ending) const
{
    const LessonDraft& draft = *m_editor.draft();
    const QString name = fileStemFor(draft.title) + ending + packageSuffix;
    return draft.savedPath.isEmpty() ? name : QFileInfo(draft.savedPath).dir().filePath(name);
}

void LessonMaker::saveAsAssignment()
{
    const LessonDraft& draft = *m_editor.draft();
    askWhereToSave(tr("Save the Students' File"),
                   draft.assignmentPath.isEmpty() ? suggestedPath(studentsEnding) : draft.assignmentPath,
                   [this, saved = draft.savedPath, last = draft.assignmentPath](const QString& path) {
                       // Under another name it is another pair of files.
                       const bool isOfPair = path == last || teachersStemBeside(path) + packageSuffix == saved ||
                                             (last.isEmpty() && !saved.contains(teachersEnding));
                       m_editor.save(isOfPair && !saved.isEmpty() ? saved : teachersPathBeside(path), path);
                   });
}

} // namespace orrery
