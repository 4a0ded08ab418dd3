#include "app/window/RunActions.h"

#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenu>
#include <QSpinBox>
#include <QToolBar>
#include <QToolButton>

namespace orrery {

RunActions::RunActions(QMainWindow& window, Session& session)
    : m_session(session), m_undo(makeAction(window, "undo", tr("&Undo"), QKeySequence::Undo,
                                            [this] { m_session.submit(request::Undo{}); })),
      m_redo(makeAction(window, "redo", tr("&Redo"), Qt::CTRL | Qt::SHIFT | Qt::Key_Z,
                        [this] { m_session.submit(request::Redo{}); })),
      m_play(makeAction(window, "play", tr("Play or Pause"), Qt::Key_F5,
                        [this] { run(request::SetPlaying{!m_session.status().playing}); })),
      m_restart(makeAction(window, "restart", tr("&Restart"), Qt::CTRL | Qt::SHIFT | Qt::Key_F5,
                           [this] { m_session.submit(request::Restart{}); })),
      m_stepFrame(
          makeAction(window, "step-frame", tr("Step &Frame"), Qt::Key_F10, [this] { run(request::StepFrame{}); })),
      m_stepSystem(makeAction(window, "step-system", tr("Step &System"), Qt::Key_F11,
                              [this] { m_session.submit(request::StepSystem{}); })),
      m_applyQueues(
          makeAction(window, "", tr("&Apply Queued Changes"), {}, [this] { m_session.apply(edit::ApplyQueues{}); })),
      m_scenes(new QMenu(tr("Switch Sce&ne"), &window)), m_speed(new QComboBox(&window)),
      m_threads(new QSpinBox(&window))
{
    using Depth = request::StepScript::Depth;
    const auto stepScript = [&](const QString& icon, const QString& text, const QKeySequence& key, Depth depth) {
        return makeAction(window, icon, text, key, [this, depth] { m_session.submit(request::StepScript{depth}); });
    };
    m_scriptSteps = {stepScript("step-batch", tr("Step &Batch"), Qt::Key_F6, Depth::Batch),
                     stepScript("step-entity", tr("Step &Entity"), Qt::Key_F7, Depth::Entity),
                     stepScript("step-line", tr("Step &Line"), Qt::Key_F8, Depth::Line)};
    m_stop = makeAction(window, "stop", tr("S&top"), Qt::CTRL | Qt::Key_Period,
                        [this] { m_session.submit(request::Stop{}); });
    m_redo->setShortcuts({m_redo->shortcut(), Qt::CTRL | Qt::Key_Y});
    m_speed->setObjectName("speed");
    m_speed->setAccessibleName(tr("Speed"));
    m_speed->setToolTip(tr("Speed of play. It changes how often frames run, never their result."));
    for (const double factor : {0.02, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0})
        m_speed->addItem(QString("%1×").arg(factor), factor);
    m_speed->addItem(tr("Max"), 0.0);
    m_threads->setObjectName("threadCount");
    m_threads->setAccessibleName(tr("Threads"));
    m_threads->setPrefix(tr("Threads: "));
    m_threads->setRange(1, maxThreadCount);
    m_threads->setKeyboardTracking(false);
    connect(m_threads, &QSpinBox::valueChanged, this,
            [this](int count) { m_session.submit(request::SetThreads{static_cast<unsigned>(count)}); });

    connect(m_scenes, &QMenu::aboutToShow, this, [this] { listScenes(*m_scenes); });
    connect(m_speed, &QComboBox::activated, this,
            [this] { m_session.submit(request::SetSpeed{m_speed->currentData().toDouble()}); });
    connect(&session, &Session::worldOpened, this,
            [this] { m_speed->setCurrentIndex(m_speed->findData(m_session.status().speed)); });
    m_speed->setCurrentIndex(m_speed->findData(session.status().speed));
    QApplication::instance()->installEventFilter(this);
}

void RunActions::run(Request request)
{
    // A key leaves the focus in the box, whose typed count would show and yet not be used.
    if (m_threads->hasFocus())
        m_threads->interpretText();
    m_session.submit(std::move(request));
}

bool RunActions::eventFilter(QObject* object, QEvent* event)
{
    // A text box claims the undo keys even when it has no typing to undo.
    const auto* key = event->type() == QEvent::ShortcutOverride ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    const QLineEdit* line = key && qobject_cast<QAbstractSpinBox*>(object) ? object->findChild<QLineEdit*>()
                                                                           : qobject_cast<QLineEdit*>(object);
    if (!key || !line)
        return false;
    const QKeySequence pressed(key->keyCombination());
    return (m_undo->shortcuts().contains(pressed) && !line->isUndoAvailable()) ||
           (m_redo->shortcuts().contains(pressed) && !line->isRedoAvailable());
}

void RunActions::addTo(QMenu& editMenu, QMenu& runMenu, QToolBar& toolBar)
{
    editMenu.addActions({m_undo, m_redo});
    runMenu.addActions({m_play, m_restart, m_stop, m_stepFrame, m_stepSystem});
    runMenu.addActions(m_scriptSteps);
    runMenu.addSeparator();
    runMenu.addAction(m_applyQueues);
    runMenu.addMenu(m_scenes);
    toolBar.addSeparator();
    toolBar.addActions({m_undo, m_redo});
    toolBar.addSeparator();
    for (QAction* action : {m_restart, m_play, m_stepFrame, m_stepSystem}) {
        toolBar.addAction(action);
        qobject_cast<QToolButton*>(toolBar.widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    // These show only where they apply, though the menu always has them.
    for (QAction* action : m_scriptSteps + QList{m_stop}) {
        QToolButton* button = makeTextButton(action);
        button->setToolButtonStyle(Qt::ToolButtonIconOnly);
        m_scriptButtons << toolBar.addWidget(button);
    }
    // So that its neighbours stay put when its text changes.
    toolBar.widgetForAction(m_play)->setMinimumWidth(columnWidthFor(toolBar, tr("Pause")) + toolBar.iconSize().width() +
                                                     10);
    m_speedSlot = toolBar.addWidget(m_speed);
    m_threadsSlot = toolBar.addWidget(m_threads);
    connect(&m_session, &Session::statusChanged, this, &RunActions::update);
    update();
}

void RunActions::update()
{
    const SourceStatus& status = m_session.status();
    m_undo->setEnabled(!status.undoText.isEmpty());
    m_undo->setText(tr("&Undo %1").arg(plainMenuText(status.undoText.toStdString())).trimmed());
    m_redo->setEnabled(!status.redoText.isEmpty());
    m_redo->setText(tr("&Redo %1").arg(plainMenuText(status.redoText.toStdString())).trimmed());
    if (const QString text = status.playing ? tr("&Pause") : tr("&Play"); text != m_play->text()) {
        m_play->setText(text);
        m_play->setIcon(namedIcon(status.playing ? "pause" : "play"));
    }
    enableUnless(*m_play, m_session.whyNot(Ability::Play));
    enableUnless(*m_restart, m_session.whyNot(Ability::Restart));
    for (QAction* action : {m_stepFrame, m_stepSystem})
        enableUnless(*action, m_session.whyNot(Ability::Step));
    m_speedSlot->setVisible(m_session.whyNot(Ability::ChooseSpeed).isEmpty());
    m_threadsSlot->setVisible(m_session.whyNot(Ability::ChooseThreads).isEmpty());
    if (const QSignalBlocker blocker(m_threads); !m_threads->hasFocus())
        m_threads->setValue(static_cast<int>(status.threads));
    const bool hasScripts = std::ranges::any_of(m_session.world().schedule().systems, [this](const SystemInfo& system) {
        return m_session.catalog().scriptKindOf(system) != nullptr;
    });
    for (QAction* action : m_scriptSteps)
        enableUnless(*action, m_session.whyNot(Ability::StepScript), hasScripts);
    m_applyQueues->setEnabled(m_session.world().queuedChangeCount() != 0);
    for (QAction* button : std::as_const(m_scriptButtons))
        button->setVisible(hasScripts && m_session.whyNot(Ability::Change).isEmpty());
}

void RunActions::listScenes(QMenu& menu) const
{
    menu.clear();
    const WorldInfo& info = m_session.world().info();
    for (const SceneInfo& scene : info.scenes) {
        QAction* action = menu.addAction(plainMenuText(scene.name), this,
                                         [this, change = edit::SwitchScene{scene.name}] { m_session.apply(change); });
        action->setCheckable(true);
        action->setChecked(scene.name == info.scene);
    }
    menu.addSeparator();
    menu.addAction(tr("Empty Scene"), this, [this] { m_session.apply(edit::SwitchScene{}); });
}

} // namespace orrery
