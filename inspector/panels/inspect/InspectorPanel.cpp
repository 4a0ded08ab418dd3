#include "inspector/panels/inspect/InspectorPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/panels/inspect/AttachMenu.h"
#include "inspector/panels/inspect/DeathNote.h"
#include "inspector/panels/inspect/SystemPage.h"
#include "inspector/panels/inspect/TypePage.h"
#include "inspector/panels/inspect/ValueView.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace orrery {

InspectorPanel::InspectorPanel(Session& session)
    : Panel(session), m_components(new ValueView(session, "componentTree", tr("Components"))),
      m_resources(new ValueView(session, "resourceTree", tr("Resources"))), m_system(new SystemPage(session)),
      m_type(new TypePage(session)), m_title(makePlainLabel("inspectorTitle")), m_note(makePlainLabel("selectionNote")),
      m_death(new DeathNote(session)),
      m_story(makeTextButton(makeAction(*this, "story", tr("Story"), {}, [this] { this->session().show({"story"}); }))),
      m_parent(new QToolButton), m_attach(new QToolButton), m_showResources(new QAction(tr("Resources"), this)),
      m_job(errorReporter())
{
    setShareWhilePlaying(m_job, listShare);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    m_note->setWordWrap(true);
    setTextColor(*m_note, mutedColor());
    m_showResources->setCheckable(true);
    m_showResources->setToolTip(tr("Show the values that belong to the whole world"));
    m_story->setObjectName("showStory");
    m_story->defaultAction()->setToolTip(tr("List all that happened to this entity"));
    addTitleAction(widgetAction(*this, m_story));
    addTitleAction(m_showResources);
    column().addLayout(makeHeading());
    column().addWidget(m_note);
    column().addWidget(m_death);
    for (QWidget* page : std::initializer_list<QWidget*>{m_components, m_resources, m_system, m_type})
        column().addWidget(page, 1);

    connect(m_showResources, &QAction::triggered, this, [this](bool isShown) {
        this->session().pick({isShown ? Picked::Kind::Resources : Picked::Kind::Entities});
        requestRefresh();
    });
    connect(&session, &Session::selectionChanged, this, [this] {
        m_job.cancel();
        requestRefresh();
    });
    connect(&session, &Session::pickChanged, this, &InspectorPanel::requestRefresh);
    connect(&session, &Session::worldOpened, this, [this] {
        m_job.cancel();
        m_components->showLastWrites(nullptr);
        m_resources->showLastWrites(nullptr);
    });
}

QLayout* InspectorPanel::makeHeading()
{
    m_attach->setObjectName("attachComponent");
    m_attach->setText(tr("Attach"));
    m_attach->setToolTip(tr("Attach a component to all that is selected"));
    m_attach->setIcon(namedIcon("add"));
    m_attach->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_attach->setPopupMode(QToolButton::InstantPopup);
    m_attach->setMenu(new AttachMenu(session(), m_attach));
    m_parent->setObjectName("goToParent");
    m_parent->setIcon(namedIcon("up"));
    m_parent->setAccessibleName(tr("Go to the parent"));
    m_parent->setAutoRaise(true);
    m_parent->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(m_parent, &QToolButton::clicked, this,
            [this] { session().select({session().world().parentOf(session().current())}); });
    m_title->setWordWrap(true);
    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(0, 2, 2, 2);
    heading->addWidget(m_title, 1);
    heading->addWidget(m_parent);
    heading->addWidget(m_attach);
    return heading;
}

void InspectorPanel::refresh()
{
    const Picked& picked = session().picked();
    const bool isEntity = picked.kind <= Picked::Kind::Batch && !session().selection().empty();
    const bool isResources =
        picked.kind == Picked::Kind::Resources || (picked.kind <= Picked::Kind::Batch && !isEntity);
    m_showResources->setChecked(isResources);
    m_components->setVisible(isEntity);
    m_resources->setVisible(isResources);
    m_system->setVisible(picked.kind == Picked::Kind::System);
    m_type->setVisible(picked.kind == Picked::Kind::Type);
    m_attach->setVisible(isEntity);
    m_story->setVisible(isEntity);
    m_death->showFor(isEntity ? session().current() : Entity());
    m_parent->setVisible(isEntity && !session().world().parentOf(session().current()).isNull());
    m_note->clear();
    if (isEntity) {
        showEntity();
    } else if (isResources) {
        m_title->setText(session().selection().empty() ? tr("Click an entity, a system or a type to see it here.")
                                                       : tr("These belong to the whole world."));
        showValues(*m_resources, std::nullopt);
    } else {
        if (picked.kind == Picked::Kind::System)
            m_system->refresh();
        else
            m_type->refresh();
        const QScrollArea* page = picked.kind == Picked::Kind::System ? static_cast<QScrollArea*>(m_system) : m_type;
        m_title->setText(
            (picked.kind == Picked::Kind::System ? tr("System %1") : tr("Type %1")).arg(toQt(printable(picked.name))));
        m_note->setText(page->widget()->isHidden() ? tr("It does not exist at this moment.") : QString());
    }
    m_note->setHidden(m_note->text().isEmpty());
}

void InspectorPanel::showEntity()
{
    const Snapshot& world = session().world();
    const Entity entity = session().current();
    showValues(*m_components, entity);
    m_title->setText(entityTitle());
    m_attach->setEnabled(world.isAlive(entity) && session().whyNot(Ability::Change).isEmpty());
    m_parent->setEnabled(world.isAlive(world.parentOf(entity)));
    const QString parent = tr("Parent: %1").arg(referenceText(world, world.parentOf(entity)));
    const int room = columnWidthFor(*m_parent, QString(17, '0'));
    m_parent->setText(plainMenuText(fontMetrics().elidedText(parent, Qt::ElideRight, room).toStdString()));
    m_parent->setToolTip(plainToolTip(parent));
    QStringList notes{toQt(session().picked().name), world.isAlive(entity) ? inactivityText(world, entity) : QString()};
    if (session().selection().size() > 1 && m_attach->isEnabled())
        notes << tr("Edits go to all that are selected.");
    notes.removeAll(QString());
    m_note->setText(notes.join('\n'));
}

void InspectorPanel::showValues(ValueView& view, std::optional<Entity> entity)
{
    const Moment& moment = session().moment();
    view.showValues(moment, entity);
    m_job.refresh([this, &view, timeline = moment.timeline, index = moment.index, entity,
                   known = m_writes](const std::stop_token& stop) {
        return [this, &view,
                writes = std::make_shared<const LastWrites>(LastWrites::find(timeline, index, entity, *known, stop))] {
            m_writes = writes;
            view.showLastWrites(writes);
        };
    });
}

QString InspectorPanel::entityTitle() const
{
    const Entity entity = session().current();
    const bool isYetToCome = !session().moment().isLatest() && !session().world().isAlive(entity) &&
                             entity.generation >= session().world().entityAt(entity.index).generation;
    const RecordedMoment& latest = *session().moment().timeline.back();
    QStringList parts{referenceText(session().world(), entity)};
    if (isYetToCome)
        parts = {latest.isAlive(entity) ? referenceText(latest, entity) : tr("This entity"), tr("not spawned yet")};
    if (session().world().hasType(session().current(), intrinsic::pending))
        parts << tr("queued for destruction");
    if (session().selection().size() > 1)
        parts << tr("1 of %1 selected").arg(countText(session().selection().size()));
    return parts.join(", ");
}

} // namespace orrery
