#include "app/window/MainWindow.h"

#include "app/window/Area.h"
#include "app/window/CommandPalette.h"
#include "app/window/MemoryButton.h"
#include "app/window/PluginsDialog.h"
#include "app/window/Recovery.h"
#include "app/window/ReloadBar.h"
#include "app/window/StatusBar.h"
#include "app/window/TimelineBar.h"
#include "app/window/teaching/LearnPanel.h"
#include "inspector/lessons/Shelf.h"
#include "inspector/panels/breakpoints/BreakpointsPanel.h"
#include "inspector/panels/timeline/TimelinePanel.h"
#include "inspector/panels/viewport/ViewportPanel.h"
#include "inspector/sdk/Panel.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/EntityActions.h"
#include "inspector/widgets/MessageBoxes.h"
#include "inspector/widgets/define/DefineMenu.h"

#include <QCloseEvent>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolBar>

namespace orrery {
namespace {

constexpr const char* geometryKey = "window/geometry";

/// Empty unless all are local.
QStringList droppedFiles(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls())
        paths << url.toLocalFile();
    return paths.contains(QString()) ? QStringList() : paths;
}

} // namespace

MainWindow::MainWindow(const Catalog& catalog, QSettings& settings, std::unique_ptr<Source> game)
    : m_settings(settings), m_isEmbedded(game != nullptr), m_theme(*this, settings),
      m_debugger(catalog, std::move(game)), m_document(m_debugger), m_tutor(m_debugger, m_document, settings),
      m_workspace(*this, m_debugger, settings, new LearnPanel(m_tutor, settings)),
      m_files(*this, m_debugger, m_document, settings), m_exports(m_workspace, m_document, m_files),
      m_run(*this, m_debugger), m_learning(*this, m_workspace, m_files, m_document, m_tutor, m_debugger, settings),
      m_textSize(*this, settings)
{
    setWindowIcon(namedIcon("orrery"));
    setAcceptDrops(!m_isEmbedded);
    if (m_isEmbedded)
        m_files.keepWorld();
    else
        m_autosave.emplace(m_debugger, m_document, dataFolderFor(settings) + "/unsaved");
    setCentralWidget(&m_workspace);
    if (auto* viewport = qobject_cast<ViewportPanel*>(m_workspace.panel("viewport")))
        viewport->rememberIn(settings);
    buildMenus();
    setStatusBar(new StatusBar(m_debugger, m_document, m_workspace));
    auto* reload = new ReloadBar(m_debugger, m_document, m_files);
    addToolBarBreak();
    addToolBar(reload);
    restoreSize();
    m_textSize.restore();
    reload->hide();
    updateTitle();

    connect(&m_debugger, &Session::noticed, this, [this](const Notice& notice) {
        // Or the game would stand still with nothing on the screen to say why.
        if (m_isEmbedded && notice.level == Notice::Level::Error && !m_debugger.status().playing)
            show();
    });
    connect(&m_document, &Document::changed, this, &MainWindow::updateTitle);
    connect(&m_debugger, &Debugger::questionRaised, this, &MainWindow::askBeforeDropping);
    connect(qobject_cast<BreakpointsPanel*>(m_workspace.panel("breakpoints")), &BreakpointsPanel::openingWanted, this,
            [this](const QString& path, const Breakpoint& breakpoint) {
                if (m_isEmbedded)
                    m_debugger.notify(Notice::Level::Warning,
                                      tr("This window shows only its game. Open the test in Orrery itself."));
                else
                    m_files.open(path, [this, breakpoint] { m_debugger.setBreakpoints({breakpoint}); });
            });
}

void MainWindow::offerRecovery()
{
    if (m_autosave)
        orrery::offerRecovery(*this, *m_autosave, m_files);
}

void MainWindow::keepUnsavedWork()
{
    if (m_autosave)
        m_autosave->leaveCopy();
}

bool MainWindow::isIdle() const
{
    return m_debugger.isSettled() && !BackgroundJob::anyBusy();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_settings.setValue(geometryKey, saveGeometry());
    if (m_isEmbedded) {
        m_debugger.setBreakpoints({});
        m_debugger.submit(request::Detach{});
    }
    event->setAccepted(m_mayClose || m_isEmbedded);
    if (event->isAccepted())
        return;
    m_files.confirmLeaving([this] {
        m_mayClose = true;
        QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!droppedFiles(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction); // A move would tell the file manager to delete the file.
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    if (const QStringList paths = droppedFiles(*event->mimeData()); !paths.isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
        m_files.open(Document::Files{paths});
    }
}

void MainWindow::buildMenus()
{
    QToolBar* toolBar = addToolBar(tr("Toolbar"));
    toolBar->setObjectName("toolBar");
    toolBar->setMovable(false);
    toolBar->setIconSize({16, 16});
    toolBar->toggleViewAction()->setVisible(false);
    toolBar->addActions(m_workspace.modeActions());
    for (QAction* mode : m_workspace.modeActions()) {
        toolBar->widgetForAction(mode)->setStyleSheet(
            "QToolButton { border: none; border-radius: 3px; padding: 5px 8px; } QToolButton:hover { background: "
            "palette(midlight); } "
            "QToolButton:checked { background: palette(highlight); color: palette(highlighted-text); }");
    }
    QMenu* fileMenu = menuBar()->addMenu(tr("&File"));
    m_files.addTo(*fileMenu);
    m_exports.addTo(*fileMenu);
    fileMenu->addSeparator();
    fileMenu->addAction(
        makeAction(*this, "", m_isEmbedded ? tr("&Close") : tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { close(); }));
    QMenu* editMenu = menuBar()->addMenu(tr("&Edit"));
    m_run.addTo(*editMenu, *menuBar()->addMenu(tr("&Run")), *toolBar);
    editMenu->addSeparator();
    new EntityActions(m_debugger, *editMenu);
    fillDefineMenu(*menuBar()->addMenu(tr("&Define")), m_debugger);
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    toolBar->addWidget(gap);
    auto* memory = new MemoryButton(m_debugger, m_settings);
    toolBar->addWidget(memory);
    auto* timeline =
        new TimelineBar(*this, m_debugger, dynamic_cast<TimelinePanel&>(*m_workspace.panel("batches")).matches(),
                        *m_workspace.panel("query"));
    m_workspace.areaOf("batches")->setHeading(timeline);
    connect(timeline, &TimelineBar::clipWanted, this, [this] { m_files.exportAs(Document::Export::Clip); });
    connect(timeline, &TimelineBar::worldWanted, &m_document, &Document::runFromHere);
    QMenu* timeMenu = menuBar()->addMenu(tr("&Time"));
    timeline->addTo(*timeMenu);
    timeMenu->addAction(
        makeAction(*this, "swap", tr("Does Order Matter?"), {}, [this] { m_debugger.show({"order"}); }));
    timeMenu->addAction(tr("&Memory and Disk Budgets…"), memory, [memory] { Q_EMIT memory->clicked(); });
    buildViewMenu(*menuBar()->addMenu(tr("&View")));
    QMenu* help = menuBar()->addMenu(tr("&Help"));
    m_learning.addTo(*help);
    help->addSeparator();
    help->addAction(tr("&Plugins…"), this, [this] { (new PluginsDialog(m_debugger.catalog(), this))->open(); });
}

void MainWindow::buildViewMenu(QMenu& menu)
{
    menu.addAction(makeAction(*this, "", tr("&Commands…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P,
                              [this] { (new CommandPalette(*menuBar(), this))->open(); }));
    menu.addAction(makeAction(*this, "search", tr("&Find Entity"), QKeySequence::Find,
                              [this] { m_workspace.reveal("entities"); }));
    menu.addAction(
        makeAction(*this, "", tr("Write a &Query"), Qt::CTRL | Qt::Key_L, [this] { m_workspace.reveal("query"); }));
    QAction* definitions = menu.addAction(tr("Show Type &Definitions"));
    definitions->setCheckable(true);
    definitions->setStatusTip(tr("Include the entities that only define an imported engine's types"));
    connect(definitions, &QAction::toggled, this,
            [this](bool shown) { m_debugger.setDefinitions(shown ? Definitions::Shown : Definitions::Hidden); });
    connect(&m_debugger, &Session::momentChanged, definitions,
            [this, definitions] { definitions->setChecked(m_debugger.definitions() == Definitions::Shown); });
    menu.addSeparator();
    if (!m_isEmbedded) { // The game's own widgets would change too.
        m_theme.addTo(menu);
        m_textSize.addTo(menu);
    }
    menu.addSeparator();
    m_workspace.addTo(menu);
}

void MainWindow::restoreSize()
{
    constexpr QSize roomy(1520, 920);
    constexpr QSize frame(16, 48); // The real one is not known until the window is shown.
    // The screen of the offscreen platform is only nominal.
    const bool hasRealScreen = QGuiApplication::platformName() != "offscreen";
    if (!restoreGeometry(m_settings.value(geometryKey).toByteArray()))
        resize(hasRealScreen ? roomy.boundedTo(screen()->availableSize() - frame) : roomy);
}

void MainWindow::askBeforeDropping(const Question& question)
{
    if (m_question && m_question->isVisible())
        return;
    const auto proceed = [this, question] {
        request::AllowDropping allowed;
        std::ranges::transform(question.edits, std::back_inserter(allowed.revisions), &MadeEdit::revision);
        m_debugger.submit(allowed);
        for (const Request& request : question.requests)
            m_debugger.submit(request);
    };
    m_question =
        confirmLoss(*this,
                    tr("That leaves behind these edits, which were made later in the run. The next Save leaves them "
                       "out of the file, even if they are in it now. Types, systems and the start stay as they are."),
                    editLines(question.edits), tr("Leave Them Behind"), proceed);
}

void MainWindow::updateTitle()
{
    const QString path = m_document.path();
    QString name = path.isEmpty() ? tr("Untitled") : QFileInfo(path).fileName();
    if (m_isEmbedded)
        name = QGuiApplication::applicationDisplayName();
    if (m_document.isExample())
        name = m_tutor.hasLessonWorld() ? m_tutor.lesson()->title : tr("%1 (example)").arg(QFileInfo(path).baseName());
    setWindowTitle(name.replace("[*]", "[*][*]") + "[*] – Orrery");
    setWindowModified(!m_isEmbedded && m_document.isModified());
}

} // namespace orrery
