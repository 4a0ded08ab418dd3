#include "app/window/Learning.h"

#include "app/window/DockLayout.h"
#include "app/window/FileActions.h"
#include "app/window/LearnPanel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/MessageBoxes.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QMainWindow>
#include <QMenu>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

namespace orrery {

Learning::Learning(QMainWindow& window, DockLayout& docks, FileActions& files, Document& document, Tutor& tutor,
                   Debugger& debugger, const QSettings& settings)
    : m_window(window), m_docks(docks), m_files(files), m_document(document), m_tutor(tutor), m_debugger(debugger)
{
    auto* panel = new LearnPanel(tutor, settings);
    docks.add("learn", tr("Learn"), panel);
    connect(panel, &LearnPanel::requested, this, &Learning::follow);
    connect(&docks, &DockLayout::glossaryRequested, this,
            [this](const QString& term) { showManual("glossary", term); });
    // Queued, since one from the command line is chosen before the window is on show.
    connect(&files, &FileActions::lessonChosen, this, &Learning::openLesson, Qt::QueuedConnection);
    connect(&tutor, &Tutor::lessonChanged, this, &Learning::arrangePanels);
    connect(&tutor, &Tutor::stepChanged, this, [this] { m_docks.pointAt(m_tutor.step().panels); });
    connect(&tutor, &Tutor::attemptChanged, this, [this] {
        if (m_tutor.lesson() && m_tutor.showsAnswer() && !m_tutor.step().answerPanels.isEmpty())
            m_docks.pointAt(m_tutor.step().answerPanels);
    });
}

void Learning::addTo(QMenu& menu)
{
    menu.addAction(tr("&Welcome and Lessons"), this, &Learning::showWelcome);
    menu.addAction(tr("Open a &Lesson…"), this, &Learning::chooseLesson);
    menu.addSeparator();
    menu.addAction(makeAction(m_window, "", tr("&Manual"), Qt::Key_F1, [this] { showManual("index"); }));
    menu.addAction(tr("&Glossary"), this, [this] { showManual("glossary"); });
}

void Learning::showWelcome()
{
    if (m_tutor.lesson())
        m_tutor.leave();
    m_docks.reveal("learn");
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
        m_docks.pointAt({name});
    else if (kind == "glossary")
        showManual("glossary", name);
    else if (kind == "manual")
        showManual(name);
    else if (kind == "http" || kind == "https")
        QDesktopServices::openUrl(link);
    else if (link == QUrl("do:open"))
        m_files.chooseFilesToOpen();
    else if (link == QUrl("do:open-lesson"))
        chooseLesson();
    else if (link == QUrl("do:reset") && m_tutor.hasLessonWorld())
        confirmReset();
    else if (link == QUrl("do:reset"))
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
        m_docks.showAllAgain();
        m_docks.reveal("learn");
        return;
    }
    QStringList wanted{"learn"};
    for (const LessonStep& step : m_tutor.lesson()->steps)
        wanted << step.panels;
    m_docks.showOnly(wanted);
}

void Learning::showManual(const QString& page, const QString& heading)
{
    auto* manual = m_window.findChild<QTextBrowser*>("manual");
    if (!manual) {
        manual = new QTextBrowser(&m_window);
        manual->setObjectName("manual");
        manual->setWindowFlag(Qt::Window);
        manual->setWindowTitle(tr("Orrery Manual"));
        manual->setAccessibleName(manual->windowTitle());
        manual->document()->setDocumentMargin(18);
        manual->resize(860, 720);
    }
    manual->setSource(QUrl("qrc:/docs/" + page + ".md"));
    followTheme(*manual->document());
    manual->show();
    manual->raise();
    manual->activateWindow();
    // Qt gives Markdown headings no anchors.
    for (QTextBlock block = manual->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() != 0 &&
            block.text().compare(QString(heading).replace('-', ' '), Qt::CaseInsensitive) == 0) {
            QTextCursor cursor(block);
            cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            manual->setTextCursor(cursor);
            manual->verticalScrollBar()->setValue(manual->verticalScrollBar()->value() + manual->cursorRect().top() -
                                                  8);
        }
    }
}

} // namespace orrery
