#include "inspector/widgets/EntityActions.h"

#include "ecs/world/DataClasses.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/EntityClipboard.h"
#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/SpawnClassDialog.h"
#include "inspector/widgets/SpawnManyDialog.h"

#include <QAbstractScrollArea>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace orrery {

EntityActions::EntityActions(Session& session, QWidget& scope) : QObject(&scope), m_session(session), m_scope(scope)
{
    using When = edit::Destroy::When;
    m_creating = {
        makeAction(scope, "add", tr("&Spawn"), Qt::Key_Insert, [this] { m_session.apply(edit::Spawn{}); }),
        makeAction(scope, "add-many", tr("Spawn &Many…"), Qt::SHIFT | Qt::Key_Insert,
                   [this] { (new SpawnManyDialog(m_session, m_scope.window()))->open(); }),
        makeAction(scope, "add-class", tr("Spawn from C&lass…"), Qt::CTRL | Qt::SHIFT | Qt::Key_Insert,
                   [this] { (new SpawnClassDialog(m_session, m_scope.window()))->open(); }),
    };
    m_duplicate = makeAction(scope, "duplicate", tr("D&uplicate"), Qt::CTRL | Qt::Key_D,
                             [this] { m_session.apply(edit::Duplicate{m_session.livingSelection()}); });
    m_destroyLater = makeAction(scope, "trash-later", tr("Destroy at &End of Frame"), Qt::SHIFT | Qt::Key_Delete,
                                [this] { m_session.apply(edit::Destroy{m_session.livingSelection(), When::AtFlush}); });
    m_onSelection = {
        m_duplicate,
        makeAction(scope, "trash", tr("&Destroy Now"), QKeySequence::Delete,
                   [this] { m_session.apply(edit::Destroy{m_session.livingSelection(), When::Now}); }),
        m_destroyLater,
        makeAction(scope, "", tr("Spawn &Child"), {}, [this] { m_session.apply(edit::Spawn{1, m_session.current()}); }),
        makeAction(scope, "", tr("Move to &Top Level"), {},
                   [this] { m_session.apply(edit::Reparent{m_session.livingSelection(), {}}); }),
    };
    m_story = makeAction(scope, "story", tr("Stor&y"), {}, [this] { m_session.show({"story"}); });
    m_copy = makeAction(scope, "", tr("C&opy"), QKeySequence::Copy, [this] { copy(); });
    m_paste = makeAction(scope, "", tr("&Paste"), QKeySequence::Paste,
                         [this] { m_session.apply(edit::Paste{QGuiApplication::clipboard()->text().toStdString()}); });

    connect(&session, &Session::selectionChanged, this, &EntityActions::updateEnabled);
    connect(&session, &Session::statusChanged, this, &EntityActions::updateEnabled);
    updateEnabled();
}

void EntityActions::addTo(QMenu& menu) const
{
    menu.addActions(m_creating + QList{m_copy, m_paste} + m_onSelection + QList{m_story});
}

void EntityActions::serveContextMenu(QWidget& widget, const QList<QAction*>& others) const
{
    auto* menu = new QMenu(&widget);
    menu->addActions(others);
    menu->addSeparator();
    addTo(*menu);
    widget.setContextMenuPolicy(Qt::CustomContextMenu);
    connect(&widget, &QWidget::customContextMenuRequested, menu, [menu, &widget](QPoint point) {
        const auto* view = qobject_cast<QAbstractScrollArea*>(&widget);
        menu->popup((view ? view->viewport() : &widget)->mapToGlobal(point));
    });
}

void EntityActions::copy() const
{
    try {
        const std::vector<Entity> entities = m_session.livingSelection();
        QGuiApplication::clipboard()->setText(toQt(entitiesAsJson(m_session.world(), entities)));
        m_session.notify(Notice::Level::Info, tr("Copied %1 as JSON.").arg(Counts::entities(entities.size())));
    } catch (const Error& error) {
        m_session.notify(Notice::Level::Error, tr("Cannot copy: %1").arg(toQt(error.what())));
    }
}

void EntityActions::updateEnabled()
{
    const QString noChange = m_session.whyNot(Ability::Change);
    const QString noRestructuring = m_session.whyNot(Ability::Restructure);
    constexpr std::size_t mostChecked = 1000;
    const bool anyAlive =
        m_session.selection().size() > mostChecked ||
        std::ranges::any_of(m_session.selection(), [this](Entity entity) { return m_session.world().isAlive(entity); });
    for (QAction* action : m_creating)
        enableUnless(*action, noChange);
    enableUnless(*m_creating.back(), noRestructuring, !classNames(*m_session.moment().program()).empty());
    enableUnless(*m_paste, noRestructuring);
    m_copy->setEnabled(anyAlive);
    m_story->setEnabled(!m_session.selection().empty());
    for (QAction* action : m_onSelection)
        enableUnless(*action, action == m_duplicate || action == m_destroyLater ? noRestructuring : noChange, anyAlive);
}

} // namespace orrery
