#include "inspector/panels/entities/EntityTreeModel.h"

#include "ecs/base/Text.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QFont>
#include <QMimeData>

namespace orrery {
namespace {

constexpr const char* entitiesMimeType = "application/x-orrery-entities";

/// Ids mean something only in the model that they came from, so they are never turned into bytes.
class DraggedEntities final : public QMimeData {
public:
    const EntityTreeModel* origin = nullptr;
    std::vector<Entity> entities;
};

int positionOf(const QModelIndex& index)
{
    return index.isValid() ? static_cast<int>(index.internalId()) : 0;
}

/// On a large engine most entities have no name, but a few components of the game's own that say what they are.
std::string labelOfNameless(const WorldView& world, Entity entity)
{
    const Schema& schema = world.schema();
    const auto isEngines = [&schema](TypeId type) { return schema[type].isEngines; };
    if (!world.isAlive(entity) || std::ranges::none_of(schema.withRole(Role::Component), isEngines))
        return '#' + shownId(world, entity);
    std::vector<TypeId> types = world.componentsOf(entity);
    if (!std::ranges::all_of(types, isEngines))
        std::erase_if(types, isEngines);
    std::vector<std::string> names;
    names.reserve(types.size());
    for (const TypeId type : types)
        names.push_back(schema.displayName(type));
    return names.empty() ? '#' + shownId(world, entity) : detail::joined(names, ", ");
}

} // namespace

void EntityTreeModel::swapTree(EntityTree& tree)
{
    Q_EMIT layoutAboutToBeChanged();
    std::swap(m_tree, tree);
    const QModelIndexList before = persistentIndexList();
    QModelIndexList after;
    for (const QModelIndex& index : before)
        after << indexOfNode(m_tree.find(tree, positionOf(index)), index.column());
    changePersistentIndexList(before, after);
    Q_EMIT layoutChanged();
}

void EntityTreeModel::clear()
{
    beginResetModel();
    const auto old = freedInBackground(std::exchange(m_tree, {}));
    endResetModel();
}

void EntityTreeModel::addEntitiesOf(const QItemSelectionRange& rows, std::vector<Entity>& entities) const
{
    for (int position = positionOf(rows.topLeft()); position <= positionOf(rows.bottomRight()); ++position) {
        if (m_tree.isGroup(position))
            std::ranges::transform(m_tree.childrenOf(position), std::back_inserter(entities),
                                   &EntityTree::Node::entity);
        else
            entities.push_back(m_tree.node(position).entity);
    }
}

QModelIndex EntityTreeModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? indexOfNode(nodeAt(parent).firstChild + row, column) : QModelIndex();
}

QModelIndex EntityTreeModel::parent(const QModelIndex& child) const
{
    return indexOfNode(nodeAt(child).parent);
}

int EntityTreeModel::rowCount(const QModelIndex& parent) const
{
    return parent.column() > 0 ? 0 : nodeAt(parent).childCount;
}

QVariant EntityTreeModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    if (m_tree.isGroup(positionOf(index)))
        return groupData(index, role);
    const Snapshot& world = *m_tree.world;
    const Entity entity = entityAt(index);
    const std::string_view name = world.nameOf(entity);
    const bool isId = index.column() == IdColumn;
    switch (role) {
    case Qt::DisplayRole:
        if (isId)
            return toQt(printable(shownId(world, entity)));
        return toQt(printable(name.empty() ? labelOfNameless(m_session.world(), entity) : std::string(name)));
    case Qt::EditRole:
        return toQt(name);
    case Qt::ForegroundRole:
        return isId || name.empty() || !nodeAt(index).matches ? mutedColor() : QVariant();
    case Qt::FontRole: {
        QFont font;
        font.setStrikeOut(world.hasAt(intrinsic::pending, entity.index));
        return font;
    }
    case Qt::ToolTipRole:
        return toolTip(entity);
    default:
        return {};
    }
}

QVariant EntityTreeModel::groupData(const QModelIndex& index, int role) const
{
    const std::span members = m_tree.childrenOf(positionOf(index));
    const auto idOf = [this](const EntityTree::Node& node) {
        // Without the generation, which would make the text flicker as entities are replaced.
        const Snapshot& world = *m_tree.world;
        if (world.hasAt(intrinsic::sourceId, node.entity.index))
            return toQt(printable(shownId(world, node.entity)));
        return QString::number(node.entity.index - (world.info().provenance.countsFromZero ? 1 : 0));
    };
    if (role == Qt::DisplayRole && index.column() == NameColumn)
        return tr("%1 to %2").arg(idOf(members.front()), idOf(members.back()));
    if (role == Qt::ToolTipRole)
        return tr("A group of %1").arg(Counts::entities(members.size()));
    return role == Qt::ForegroundRole ? mutedColor() : QVariant();
}

QVariant EntityTreeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return section == NameColumn ? tr("Name") : tr("Id");
}

Qt::ItemFlags EntityTreeModel::flags(const QModelIndex& index) const
{
    if (!index.isValid())
        return Qt::ItemIsDropEnabled;
    if (m_tree.isGroup(positionOf(index)))
        return Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsDropEnabled;
    const Qt::ItemFlags usual =
        Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsDragEnabled | Qt::ItemIsDropEnabled;
    return index.column() == NameColumn ? usual | Qt::ItemIsEditable : usual;
}

bool EntityTreeModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (entityAt(index).isNull() || role != Qt::EditRole || value == data(index, role))
        return false;
    m_session.apply(edit::Rename{entityAt(index), value.toString().toStdString()});
    return true;
}

QStringList EntityTreeModel::mimeTypes() const
{
    return {entitiesMimeType};
}

QMimeData* EntityTreeModel::mimeData(const QModelIndexList& indexes) const
{
    auto* dragged = new DraggedEntities;
    dragged->setData(entitiesMimeType, {});
    dragged->origin = this;
    for (const QModelIndex& index : indexes) {
        if (index.column() == NameColumn)
            addEntitiesOf(QItemSelectionRange(index), dragged->entities);
    }
    // A view has only a part of a large selection.
    if (const Selection& selection = *m_session.sharedSelection();
        selection.isLarge() && !dragged->entities.empty() && selection.contains(dragged->entities.front()))
        dragged->entities = m_session.livingSelection();
    return dragged;
}

bool EntityTreeModel::dropMimeData(const QMimeData* data, Qt::DropAction /*action*/, int /*row*/, int /*column*/,
                                   const QModelIndex& parent)
{
    const auto* dragged = dynamic_cast<const DraggedEntities*>(data);
    if (!dragged || dragged->origin != this)
        return false;
    m_session.apply(edit::Reparent{dragged->entities, m_tree.ownerOf(positionOf(parent))});
    return true;
}

const EntityTree::Node& EntityTreeModel::nodeAt(const QModelIndex& index) const
{
    return m_tree.node(positionOf(index));
}

QModelIndex EntityTreeModel::indexOfNode(int position, int column) const
{
    if (position == 0)
        return {};
    return createIndex(position - m_tree.node(m_tree.node(position).parent).firstChild, column,
                       static_cast<quintptr>(position));
}

QString EntityTreeModel::toolTip(Entity entity) const
{
    // The tree is not rebuilt when only components change, so these come from the moment on show.
    const Snapshot& world = m_session.world();
    QStringList components;
    for (const TypeId type : world.componentsOf(entity))
        components << toQt(world.schema().displayName(type));
    QStringList lines{referenceText(world, entity), components.isEmpty() ? tr("No components") : components.join(", ")};
    if (world.hasType(entity, intrinsic::pending))
        lines << tr("Queued for destruction");
    return plainToolTip(lines.join('\n'));
}

} // namespace orrery
