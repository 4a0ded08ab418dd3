#include "inspector/panels/entities/EntitiesPanel.h"

#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/CellDelegate.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/EntityActions.h"
#include "inspector/widgets/SelectionLink.h"

#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeView>
#include <QVBoxLayout>

namespace orrery {
namespace {

/// A QLineEdit would otherwise cut a very long name short.
class WholeNameDelegate final : public CellDelegate {
public:
    using CellDelegate::CellDelegate;

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                          const QModelIndex& /*index*/) const override
    {
        auto* editor = new QLineEdit(parent);
        editor->setMaxLength(std::numeric_limits<int>::max());
        return editor;
    }
};

} // namespace

EntitiesPanel::EntitiesPanel(Session& session)
    : Panel(session), m_model(session), m_search(new QLineEdit), m_offer(new QPushButton),
      m_view(makeRowView(m_model, "entityTree", tr("Entities"))), m_count(makePlainLabel("entityCount")),
      m_link(new SelectionLink(session, *m_view, m_model)), m_job(errorReporter()), m_pastJob(errorReporter())
{
    setShareWhilePlaying(m_job, listShare);
    m_search->setObjectName("entitySearch");
    m_search->setPlaceholderText(tr("Search by name or id"));
    m_search->setAccessibleName(m_search->placeholderText());
    m_search->setClearButtonEnabled(true);
    m_pastJob.giveWay();
    m_offer->setObjectName("entityFromPast");
    m_offer->setToolTip(tr("Go to that moment, and show the entity's story (Return)"));
    m_offer->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_offer->hide();
    m_view->setRootIsDecorated(true);
    m_view->setIndentation(14);
    m_view->setItemDelegate(new WholeNameDelegate(m_view));
    m_view->setEditTriggers(QAbstractItemView::DoubleClicked);
    m_view->setExpandsOnDoubleClick(false);
    m_view->setDragDropMode(QAbstractItemView::DragDrop);
    m_view->setDefaultDropAction(Qt::MoveAction);
    m_view->header()->setSectionResizeMode(EntityTreeModel::NameColumn, QHeaderView::Stretch);
    m_view->setHeaderHidden(true);
    m_view->setFrameShape(QFrame::NoFrame);
    m_count->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_count->setContentsMargins(0, 0, 2, 0);
    setTextColor(*m_count, mutedColor());
    setFocusProxy(m_search);

    const auto* actions = new EntityActions(session, *this);
    addTitleAction(widgetAction(*this, m_count));
    for (QAction* action : actions->spawning()) {
        addTitleAction(action);
        // The keys for renaming and the like then apply to what was just spawned.
        connect(action, &QAction::triggered, m_view, qOverload<>(&QWidget::setFocus));
    }
    QAction* rename = makeAction(*this, "", tr("&Rename"), Qt::Key_F2, [this] {
        if (const QModelIndex index = m_model.indexOfEntity(this->session().current()); index.isValid())
            m_view->edit(index);
    });
    actions->serveContextMenu(*m_view, {rename});
    column().addWidget(m_search);
    column().addWidget(m_offer);
    column().addWidget(m_view);

    connect(m_search, &QLineEdit::returnPressed, m_offer, &QPushButton::click);
    connect(m_offer, &QPushButton::clicked, this, [this] {
        if (const std::optional<PastEntity> offered = m_offered) {
            this->session().submit(request::Seek{offered->moment.position});
            this->session().select({offered->entity});
            this->session().show({.panel = "story"});
        }
    });
    connect(m_search, &QLineEdit::textChanged, this, [this] {
        forgetTree();
        requestRefresh();
    });
    connect(&session, &Session::worldOpened, this, [this] {
        forgetTree();
        m_link->updateModel([this] { m_model.clear(); });
        m_idWidth = 0;
        m_search->clear();
    });
}

void EntitiesPanel::refresh()
{
    const SnapshotPtr& world = session().moment().world;
    m_view->viewport()->update(); // A label may list components.
    if (m_requested && EntityTree::sameHierarchy(*world, *m_requested) && m_definitions == session().definitions())
        return;
    m_requested = world;
    m_definitions = session().definitions();
    m_job.refresh([this, world, search = m_search->text().trimmed(),
                   definitions = m_definitions](const std::stop_token& stop) {
        return
            [this, tree = freedInBackground(EntityTree::build(world, search, definitions, stop))] { showTree(*tree); };
    });
}

void EntitiesPanel::forgetTree()
{
    m_job.cancel();
    m_requested.reset();
    m_mustExpand = true;
    offerFromPast({});
}

void EntitiesPanel::offerFromPast(const QString& search)
{
    if (std::exchange(m_pastSearch, search) == search &&
        (!m_offered || session().moment().timeline.holds(m_offered->moment)))
        return;
    m_pastJob.cancel();
    m_offered.reset();
    m_offer->hide();
    if (search.isEmpty())
        return;
    m_pastJob.restart([this, search, timeline = session().moment().timeline](const std::stop_token& stop) {
        return [this, found = searchPast(timeline, search, stop)] {
            m_offered = found;
            m_offer->setText(found ? QString(found->text).replace('&', "&&") : QString());
            m_offer->setVisible(found.has_value());
        };
    });
}

/// It only grows, since a width that followed each frame would make the names jump. Ids that would crowd out the names
/// are left to the tooltips.
void EntitiesPanel::fitIdColumn()
{
    m_idWidth = std::max(m_idWidth, columnWidthFor(*m_view, toQt(m_model.tree().longestId)));
    m_view->setColumnHidden(EntityTreeModel::IdColumn, m_idWidth > width() / 4);
    m_view->setColumnWidth(EntityTreeModel::IdColumn, m_idWidth);
}

void EntitiesPanel::resizeEvent(QResizeEvent* /*event*/)
{
    fitIdColumn();
}

void EntitiesPanel::showTree(EntityTree& tree)
{
    const auto parentOfCurrent = [this] { return m_model.entityAt(m_view->currentIndex().parent()); };
    const Entity oldParent = parentOfCurrent();
    m_link->updateModel([&] { m_model.swapTree(tree); });
    fitIdColumn();
    // Otherwise an entity dropped on a collapsed row would seem to vanish.
    if (parentOfCurrent() != oldParent && m_model.entityAt(m_view->currentIndex()) == session().current())
        m_view->scrollTo(m_view->currentIndex());
    const EntityTree& shown = m_model.tree();
    for (const int position : shown.groups) {
        if (const QModelIndex group = m_model.indexOfNode(position);
            !m_view->isFirstColumnSpanned(group.row(), group.parent()))
            m_view->setFirstColumnSpanned(group.row(), group.parent(), true);
    }
    const bool searching = !m_search->text().trimmed().isEmpty();
    constexpr std::size_t mostExpanded = 5000;
    if (std::exchange(m_mustExpand, false) && shown.nodes.size() <= mostExpanded) {
        if (searching)
            m_view->expandAll();
        else if (shown.nodes.size() <= 40)
            m_view->expandToDepth(0);
    }
    const QString total = Counts::entities(shown.total);
    m_count->setText(searching ? tr("%1 of %2").arg(shown.matchCount).arg(total) : total);
    offerFromPast(shown.matchCount == 0 ? m_search->text().trimmed() : QString());
}

} // namespace orrery
