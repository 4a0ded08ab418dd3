#include "app/window/teaching/Learning.h"

#include "app/window/FileActions.h"
#include "app/window/ManualWindow.h"
#include "app/window/Welcome.h"
#include "app/window/Workspace.h"
#include "app/window/teaching/GradesWindow.h"
#include "app/window/teaching/HandInDialog.h"
#include "app/window/teaching/LearnPanel.h"
#include "app/window/teaching/LessonChooser.h"
#include "app/window/teaching/LessonMaker.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/MessageBoxes.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QMainWindow>
#include <QMenu>

namespace orrery {
namespace {

/// The glossary's entry that says most about a panel.
QString termFor(const QString& panel)
{
    static const QHash<QString, QString> terms = {{"entities", "Entity"},
                                                  {"viewport", "World"},
                                                  {"table", "Component"},
                                                  {"types", "Component"},
                                                  {"query", "Query"},
                                                  {"script", "Script"},
                                                  {"inspector", "Component"},
                                                  {"systems", "System"},
                                                  {"timings", "Schedule"},
                                                  {"batches", "Batch"},
                                                  {"sweep", "Batch"},
                                                  {"blame", "Blame"},
                                                  {"causes", "Cause"},
                                                  {"order", "Schedule"},
                                                  {"story", "Story"},
                                                  {"diff", "Diff"},
                                                  {"problems", "Stale id"},
                                                  {"changes", "Moment"},
                                                  {"explain", "Term"},
                                                  {"log", "Script"},
                                                  {"activity", "Queued change"},
                                                  {"breakpoints", "Breakpoint"},
                                                  {"plots", "Plot"},
                                                  {"messages", "World"},
                                                  {"masks", "Mask"},
                                                  {"storage", "Storage"}};
    return terms.value(panel);
}

} // namespace

Learning::Learning(QMainWindow& window, Workspace& workspace, FileActions& files, Document& document, Tutor& tutor,
                   Debugger& debugger, QSettings& settings)
    : m_window(window), m_workspace(workspace), m_files(files), m_document(document), m_tutor(tutor),
      m_debugger(debugger), m_settings(settings)
{
    files.setKeeper([&tutor] { return tutor.keepWork(); });
    connect(qobject_cast<LearnPanel*>(workspace.panel("learn")), &LearnPanel::requested, this, &Learning::follow);
    connect(&workspace, &Workspace::glossaryRequested, this,
            [this](const QString& panel) { showManual("glossary", termFor(panel)); });
    // Queued, since one from the command line is chosen before the window is on show.
    connect(&files, &FileActions::lessonChosen, this, &Learning::openLesson, Qt::QueuedConnection);
    for (const auto signal : {&Tutor::lessonChanged, &Tutor::stepChanged, &Tutor::attemptChanged})
        connect(&tutor, signal, this, &Learning::arrangePanels);
    // Queued, since the document learns of its files after the session has the world.
    connect(&debugger, &Session::worldOpened, this, &Learning::makeWayForWorld, Qt::QueuedConnection);
}

Learning::~Learning() = default;

/// A file may be the learner's saved work for the lesson, so only an example ends it.
void Learning::makeWayForWorld()
{
    if (!m_tutor.lesson() || !m_document.files().lesson.isEmpty() || !m_document.activity().isEmpty())
        return;
    if (m_document.isExample()) {
        m_tutor.leave();
        m_workspace.showRail(false);
    }
    m_arranged.clear();
    m_workspace.showFirstMode();
}

void Learning::addTo(QMenu& menu)
{
    menu.addAction(tr("&Welcome and Lessons"), this, &Learning::showLessons);
    menu.addAction(tr("Open a &Lesson…"), this, &Learning::chooseLesson);
    QAction* handIn = menu.addAction(tr("&Hand In…"), this, [this] { doCommand("hand-in"); });
    handIn->setEnabled(false);
    connect(&m_tutor, &Tutor::lessonChanged, handIn, [this, handIn] { handIn->setEnabled(m_tutor.lesson()); });
    menu.addSeparator();
    menu.addAction(tr("M&ake a Lesson…"), this, &Learning::showMaker);
    menu.addAction(tr("G&rade Hand-Ins…"), this, &Learning::showGrades);
    menu.addSeparator();
    menu.addAction(makeAction(m_window, "", tr("&Manual"), Qt::Key_F1, [this] { showManual("index"); }));
    menu.addAction(tr("&Glossary"), this, [this] { showManual("glossary"); });
}

void Learning::showLessons()
{
    if (m_tutor.lesson())
        m_tutor.leave();
    m_workspace.reveal("learn");
}

void Learning::greet()
{
    auto* card =
        new WelcomeCard(m_tutor.lessonToGoOnWith().isEmpty() ? QString() : lessonTitle(m_tutor.lessonToGoOnWith()));
    QLayout& overViewport = *m_workspace.panel("viewport")->layout();
    overViewport.setContentsMargins(12, 12, 12, 12);
    overViewport.addWidget(card);
    overViewport.setAlignment(card, Qt::AlignLeft | Qt::AlignTop);
    connect(card, &WelcomeCard::requested, this, &Learning::follow);
    connect(&m_debugger, &Session::worldOpened, card, &QObject::deleteLater);
}

void Learning::openLesson(const QString& path)
{
    const auto reporting = [this](const auto& work) {
        try {
            work();
        } catch (const Error& error) {
            m_document.reportFailure(toQt(error.what()));
        }
    };
    reporting([&] {
        m_files.confirmLeaving([this, reporting, lesson = Lesson::load(m_debugger.catalog(), path)] {
            reporting([&] { m_tutor.begin(lesson.package.isEmpty() ? lesson : m_tutor.shelf().add(lesson)); });
        });
    });
}

void Learning::follow(const QUrl& link)
{
    const QString kind = link.scheme();
    const QString name = link.path();
    if (kind == "lesson")
        openLesson(":/lessons/" + name);
    else if (kind == "shelf")
        openLesson(m_tutor.shelf().folderNamed(name));
    else if (kind == "unshelve")
        confirmUnshelving(name);
    else if (kind == "step" && m_tutor.lesson() && name.toUInt() < m_tutor.lesson()->steps.size())
        m_tutor.goToStep(name.toUInt());
    else if (kind == "example")
        m_files.playExample(name);
    else if (kind == "panel")
        m_debugger.show({name});
    else if (kind == "glossary")
        showManual("glossary", name);
    else if (kind == "manual")
        showManual(name);
    else if (kind == "http" || kind == "https")
        QDesktopServices::openUrl(link);
    else if (kind == "do")
        doCommand(name);
}

void Learning::doCommand(const QString& command)
{
    if (command == "new")
        m_files.openEmpty();
    else if (command == "open")
        m_files.offerFileOrGame();
    else if (command == "examples")
        m_files.showExamples();
    else if (command == "open-lesson")
        chooseLesson();
    else if (command == "close" && m_tutor.lesson())
        m_tutor.leave();
    else if (command == "close")
        m_workspace.showRail(false);
    else if (command == "go-on")
        openLesson(m_tutor.lessonToGoOnWith());
    else if (command == "lessons")
        showLessons();
    else if (command == "hand-in" && m_tutor.lesson())
        openHandInDialog(m_window, m_tutor, m_files, m_document, m_settings);
    else if ((command == "reset" || command == "start-over") && m_tutor.lesson())
        confirmReset(command == "start-over");
}

void Learning::confirmReset(bool startsOver)
{
    const auto reset = [this, startsOver] {
        if (startsOver && m_tutor.lesson())
            m_tutor.goToStep(0);
        if (m_tutor.lesson())
            m_tutor.resetWorld();
    };
    const QString question =
        (startsOver || m_tutor.lesson()->isAssignment
             ? tr("Put the world back to the lesson's start? That takes away your work on every task.")
             : tr("Put the world back as this step expects it?")) +
        ' ' + tr("Undo brings yours back, until you quit or open another.");
    if (!m_tutor.hasLessonWorld()) {
        confirmLoss(m_window, question, {}, tr("Reset"), [this, reset] { m_files.confirmLeaving(reset); });
        return;
    }
    Q_EMIT m_debugger.commitRequested();
    m_debugger.whenSettled([this, question, reset] {
        const QStringList edits = editLines(m_tutor.learnersEdits());
        confirmLoss(m_window, edits.isEmpty() ? question : question + ' ' + tr("It has these edits:"), edits,
                    tr("Reset"), reset);
    });
}

void Learning::chooseLesson()
{
    askForLesson(m_window, tr("Open a Lesson"), [this](const QString& path) { openLesson(path); });
}

void Learning::confirmUnshelving(const QString& name)
{
    confirmLoss(m_window, tr("Take this lesson off your list? Opening its file brings it back, with your work."), {},
                tr("Remove"), [this, name] {
                    m_tutor.shelf().remove(name);
                    if (auto* rail = qobject_cast<LearnPanel*>(m_workspace.panel("learn")); !m_tutor.lesson())
                        rail->showWelcome();
                });
}

void Learning::showGrades()
{
    m_grades = m_grades ? m_grades : new GradesWindow(m_window, m_debugger.catalog(), m_files);
    m_grades->present(m_tutor.shelf(), m_tutor.lesson() ? m_tutor.lesson()->folder : QString());
}

void Learning::showMaker()
{
    if (!m_maker) {
        m_maker = std::make_unique<LessonMaker>(m_window, m_debugger, m_document, m_files,
                                                dataFolderFor(m_settings) + "/lesson-drafts");
        connect(m_maker.get(), &LessonMaker::trialWanted, this, &Learning::tryLesson);
        // There is room for one rail.
        connect(&m_tutor, &Tutor::lessonChanged, m_maker.get(), [this] {
            const bool wasTrying = std::exchange(m_isTrying, false);
            if (m_tutor.lesson())
                m_maker->hide();
            else if (wasTrying)
                showMaker();
        });
    }
    m_isTrying = false;
    if (m_tutor.lesson())
        m_tutor.leave();
    m_workspace.showRail(false);
    m_maker->reveal();
}

void Learning::tryLesson(const QString& folder)
{
    m_files.confirmLeaving([this, folder] {
        try {
            const Lesson lesson = Lesson::load(m_debugger.catalog(), folder);
            LessonProgress().store(m_settings, lesson.folder);
            QFile::remove(m_tutor.shelf().worldPath(lesson));
            m_tutor.begin(lesson);
            m_isTrying = true;
        } catch (const Error& error) {
            m_document.reportFailure(toQt(error.what()));
        }
    });
}

void Learning::arrangePanels()
{
    if (!m_tutor.lesson()) {
        if (!std::exchange(m_arranged, {}).isEmpty())
            m_workspace.showFirstMode();
        return;
    }
    // A step that names no panel goes on with those of the step before.
    QStringList panels;
    for (std::size_t index = m_tutor.stepIndex() + 1; panels.isEmpty() && index-- > 0;) {
        const LessonStep& step = m_tutor.lesson()->steps[index];
        panels = index != m_tutor.stepIndex() || m_tutor.showsAnswer() ? step.answerPanels + step.panels : step.panels;
    }
    // A task that has been given no panels still needs those to do it with.
    if (const std::optional<LessonTask>& task = m_tutor.step().task; task && m_tutor.step().panels.isEmpty()) {
        if (!task->savesQueryAs.empty() && !panels.contains("query"))
            panels = {"query"};
        else if (panels.count("viewport") == panels.size())
            panels << "viewport" << "systems" << "inspector" << "script";
    }
    if (const QStringList wanted = QStringList(m_tutor.step().heading) + panels;
        std::exchange(m_arranged, wanted) != wanted)
        m_workspace.showOnly(panels);
}

void Learning::showManual(const QString& page, const QString& heading)
{
    m_manual = m_manual ? m_manual : new ManualWindow(&m_window);
    m_manual->showPage(page, heading);
}

} // namespace orrery
