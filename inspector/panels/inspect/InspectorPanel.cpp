#include "inspector/panels/inspect/InspectorPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/panels/inspect/ValueView.h"
#include "inspector/panels/inspect/WorldOutline.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"
#include "inspector/widgets/SystemsModel.h"

#include <QLabel>
#include <QMenu>
#include <QTabWidget>
#include <QToolButton>
#include <QVBoxLayout>

namespace orrery {
namespace {
constexpr int entityTab = 0;
constexpr int resourcesTab = 1;
constexpr int worldTab = 2;
} // namespace

InspectorPanel::InspectorPanel(Session& session)
    : Panel(session), m_tabs(new QTabWidget), m_components(new ValueView(session, "componentTree", tr("Components"))),
      m_resources(new ValueView(session, "resourceTree", tr("Resources"))),
      m_declarations(new OutlineView(session, "worldOutline", tr("World"),
                                     {tr("Name"), tr("Base"), tr("Storage"), tr("Count")},
                                     {"", QString(12, '0'), "Storage", "00000000"})),
      m_title(makePlainLabel("inspectorTitle")), m_systems(makePlainLabel("matchingSystems")),
      m_parent(new QToolButton), m_attach(new QToolButton)
{
    m_tabs->setObjectName("inspectorTabs");
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(makeEntityTab(), tr("Entity"));
    m_tabs->addTab(m_resources, tr("Resources"));
    m_tabs->setCurrentIndex(resourcesTab);
    m_tabs->addTab(m_declarations, tr("World"));
    column().addWidget(m_tabs);

    connect(m_tabs, &QTabWidget::currentChanged, this, &InspectorPanel::requestRefresh);
    connect(&session, &Session::worldOpened, this, [this] { m_tabs->setCurrentIndex(resourcesTab); });
    connect(&session, &Session::selectionChanged, this, [this] {
        if (!this->session().selection().empty())
            m_tabs->setCurrentIndex(entityTab);
        requestRefresh();
    });
}

QWidget* InspectorPanel::makeEntityTab()
{
    auto* attachable = new QMenu(m_attach);
    attachable->setStyleSheet("QMenu { menu-scrollable: 1; }");
    connect(attachable, &QMenu::aboutToShow, this, [this, attachable] { listAttachable(*attachable); });
    m_attach->setObjectName("attachComponent");
    m_attach->setText(tr("Attach"));
    m_attach->setToolTip(tr("Attach a component"));
    m_attach->setIcon(namedIcon("add"));
    m_attach->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_attach->setPopupMode(QToolButton::InstantPopup);
    m_attach->setMenu(attachable);
    m_parent->setObjectName("goToParent");
    m_parent->setIcon(namedIcon("up"));
    m_parent->setAccessibleName(tr("Go to the parent"));
    m_parent->setAutoRaise(true);
    connect(m_parent, &QToolButton::clicked, this,
            [this] { session().select({session().world().parentOf(session().current())}); });
    m_title->setWordWrap(true);
    m_systems->setWordWrap(true);

    auto* header = new QHBoxLayout;
    header->setContentsMargins(0, 2, 2, 2);
    header->addWidget(m_title, 1);
    header->addWidget(m_parent);
    header->addWidget(m_attach);
    auto* tab = new QWidget;
    auto* layout = new QVBoxLayout(tab);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addLayout(header);
    layout->addWidget(m_components, 1);
    layout->addWidget(m_systems);
    return tab;
}

void InspectorPanel::refresh()
{
    const SnapshotPtr& world = session().moment().world;
    if (m_tabs->currentIndex() == resourcesTab) {
        m_resources->showValues(session().moment(), std::nullopt);
        return;
    }
    if (m_tabs->currentIndex() == worldTab) {
        m_declarations->showRows(worldOutline(session()));
        return;
    }
    const Entity entity = session().current();
    const Entity parent = world->parentOf(entity);
    m_components->showValues(session().moment(), entity);
    m_title->setText(titleText());
    m_attach->setEnabled(world->isAlive(entity));
    m_parent->setVisible(!parent.isNull());
    m_parent->setEnabled(world->isAlive(parent));
    m_parent->setToolTip(plainToolTip(tr("Parent: %1").arg(referenceText(*world, parent))));
    m_systems->setVisible(world->isAlive(entity));
    m_systems->setText(matchingSystemsText());
}

void InspectorPanel::listAttachable(QMenu& menu)
{
    menu.clear();
    const Snapshot& world = session().world();
    const Entity entity = session().current();
    std::map<std::pair<bool, std::string>, TypeId> byName; // Relationships come last.
    const SnapshotPtr program = session().moment().program();
    for (const TypeId type : offeredTypes(*program, Role::Component)) {
        const std::string name = program->schema().displayName(type);
        if (const std::optional<TypeId> shown = world.schema().find(program->schema()[type].name);
            !shown || !world.hasType(entity, *shown))
            byName.emplace(std::pair(!relationshipIn(name).empty(), name), type);
    }
    for (const auto& [key, type] : byName)
        menu.addAction(plainMenuText(key.second), this, [this, program, change = edit::Attach{entity, type}] {
            session().applyWithTypesOf(program, change);
        });
    if (byName.empty())
        menu.addAction(tr("It has every component"))->setEnabled(false);
}

QString InspectorPanel::titleText() const
{
    if (session().selection().empty())
        return tr("Select an entity to inspect it.");
    QStringList parts{referenceText(session().world(), session().current())};
    if (session().world().hasType(session().current(), intrinsic::pending))
        parts << tr("queued for destruction");
    if (session().selection().size() > 1)
        parts << tr("1 of %1 selected").arg(session().selection().size());
    return parts.join(", ");
}

QString InspectorPanel::matchingSystemsText() const
{
    const Snapshot& world = session().world();
    const Entity entity = session().current();
    if (QString skipped = inactivityText(world, entity); !skipped.isEmpty())
        return skipped;
    QStringList names;
    for (const SystemInfo& system : world.schedule().systems) {
        const std::optional<Filter> filter = mainFilterOf(world, system);
        if (!filter || !world.isAlive(entity) || world.hasType(entity, intrinsic::definition) ||
            !passes(world, *filter, entity.index))
            continue;
        QString name = toQt(system.name);
        if (!system.queries.front().needsCode.empty())
            name = tr("%1 (perhaps)").arg(name);
        names << toQt(printable((system.canRun() ? name : tr("%1 (off)").arg(name)).toStdString()));
    }
    // A game that was recorded or attached to does not tell them.
    const auto isUntold = [](const SystemInfo& system) {
        return system.queries.empty() && system.access.exclusive && !system.isSync;
    };
    if (names.isEmpty() && std::ranges::any_of(world.schedule().systems, isUntold))
        return tr("No system whose query is known matches it.");
    return names.isEmpty() ? tr("No system matches it.") : tr("Matching systems: %1").arg(names.join(", "));
}

} // namespace orrery
