#include "app/window/teaching/Learning.h"

#include "app/window/FileActions.h"
#include "app/window/ManualWindow.h"
#include "app/window/Welcome.h"
#include "app/window/Workspace.h"
#include "app/window/teaching/LearnPanel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/MessageBoxes.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QFileDialog>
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
                   Debugger& debugger)
    : m_window(window), m_workspace(workspace), m_files(files), m_document(document), m_tutor(tutor),
      m_debugger(debugger)
{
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
    auto* card = new WelcomeCard;
    QLayout& overViewport = *m_workspace.panel("viewport")->layout();
    overViewport.setContentsMargins(12, 12, 12, 12);
    overViewport.addWidget(card);
    overViewport.setAlignment(card, Qt::AlignLeft | Qt::AlignTop);
    connect(card, &WelcomeCard::requested, this, &Learning::follow);
    connect(&m_debugger, &Session::worldOpened, card, &QObject::deleteLater);
}

void Learning::openLesson(const QString& folder)
{
    try {
        m_files.confirmLeaving([this, lesson = Lesson::load(m_debugger.catalog(), folder)] { m_tutor.begin(lesson); });
    } catch (const Error& error) {
        m_document.reportFailure(toQt(error.what()));
    }
}

void Learning::follow(const QUrl& link)
{
    const QString kind = link.scheme();
    const QString name = link.path();
    if (kind == "lesson")
        openLesson(":/lessons/" + name);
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
    else if (command == "reset" && m_tutor.hasLessonWorld())
        confirmReset();
    else if (command == "reset")
        m_files.confirmLeaving([this] { m_tutor.resetWorld(); });
}

void Learning::confirmReset()
{
    Q_EMIT m_debugger.commitRequested();
    m_debugger.whenSettled([this] {
        const QStringList edits = editLines(m_tutor.learnersEdits());
        const QString question =
            tr("Put the world back as this step expects it? Undo brings yours back, until you quit or open another.");
        confirmLoss(m_window, edits.isEmpty() ? question : question + ' ' + tr("It has these edits:"), edits,
                    tr("Reset"), [this] { m_tutor.resetWorld(); });
    });
}

void Learning::chooseLesson()
{
    auto* dialog = new QFileDialog(&m_window, tr("Open a Lesson's Folder"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, &Learning::openLesson, Qt::QueuedConnection);
    dialog->open();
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
