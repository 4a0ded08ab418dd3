#include "inspector/panels/inspect/ValueTreeModel.h"

#include "ecs/history/Diff.h"
#include "ecs/history/NonFinite.h"
#include "ecs/query/QuerySyntax.h"
#include "ecs/reflect/Convert.h"
#include "ecs/reflect/References.h"
#include "ecs/reflect/Variants.h"
#include "ecs/world/EntityNames.h"
#include "inspector/panels/inspect/PlotQuery.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/sdk/VariantText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/DeathLink.h"
#include "inspector/widgets/PlotDrag.h"
#include "inspector/widgets/ValueRoles.h"

#include <QFont>
#include <QMimeData>

namespace orrery {

void ValueTreeModel::show(const Moment& moment, std::optional<Entity> entity)
{
    const SnapshotPtr& world = moment.world;
    m_before = moment.atSince;
    m_pause = moment.pause;
    m_recorded = moment.recorded();
    if (entity != m_entity || (m_world && &world->schema() != &m_world->schema()))
        clear();
    m_entity = entity;
    // Nodes point into the old snapshot until they are rebound.
    const SnapshotPtr old = std::exchange(m_world, world);
    const std::vector<ComponentRow> parts = componentRows(*m_world, entity);
    const auto isShownBy = [](const Node& node, const ComponentRow& part) {
        return node.type == part.type && node.prefab == part.prefab && node.pair == part.pair;
    };
    for (auto row = static_cast<int>(m_topLevel.size()); row-- > 0;) {
        if (std::ranges::none_of(parts,
                                 std::bind_front(isShownBy, std::cref(*m_topLevel[static_cast<std::size_t>(row)]))))
            removeTopLevel(row);
    }
    for (std::size_t row = 0; row < parts.size(); ++row) {
        if (row < m_topLevel.size() && isShownBy(*m_topLevel[row], parts[row]))
            rebind(*m_topLevel[row], parts[row].value);
        else
            insertTopLevel(static_cast<int>(row), parts[row]);
    }
}

void ValueTreeModel::clear()
{
    beginResetModel();
    m_topLevel.clear();
    m_root.childCount = 0;
    endResetModel();
}

QString ValueTreeModel::fieldName(const QModelIndex& index) const
{
    const Node& node = nodeAt(index);
    return toQt(fieldText(m_world->schema().displayName(node.type), pathOf(node)));
}

void ValueTreeModel::setValue(const QModelIndex& index, Value value)
{
    const Node& node = nodeAt(index);
    m_session.apply(
        edit::SetFields{m_entity.value_or(Entity()), node.type, {{pathOf(node), std::move(value)}}, othersFor(node)});
}

std::vector<Entity> ValueTreeModel::othersFor(const Node& node) const
{
    if (!m_entity || !relationshipIn(m_world->schema()[node.type].name).empty())
        return {};
    std::vector<Entity> others = m_session.selectedWith(*m_entity, node.type);
    std::erase_if(others, [&world = m_session.world(), type = node.type, path = pathOf(node)](Entity other) {
        return !path.empty() && !world.valueOf(other, type).at(path);
    });
    return others;
}

std::vector<ValueTreeModel::Action> ValueTreeModel::actionsAt(const QModelIndex& index) const
{
    std::vector<Action> actions;
    const Node& node = nodeAt(index);
    if (!index.isValid())
        return actions;
    if (node.pair && node.prefab.isNull())
        actions.push_back(Action::RemoveElement);
    if (isTopLevel(node) && m_entity)
        actions.push_back(node.prefab.isNull() ? Action::RemoveComponent : Action::GoToPrefab);
    if (m_world->isAlive(referenceAt(node)))
        actions.push_back(Action::Follow);
    else if (diedInHistory(m_session.moment(), referenceAt(node)))
        actions.push_back(Action::GoToDeath);
    if (!node.prefab.isNull()) {
        actions.insert(actions.end(), {Action::Override, Action::ShowHistory, Action::ShowCauses, Action::Plot});
        if (!isTopLevel(node))
            actions.push_back(Action::GoToPrefab);
        return actions;
    }
    if (node.pair || (node.ref && node.ref.type->kind == Kind::List))
        actions.push_back(Action::AppendElement);
    if (!isTopLevel(node) && node.parent->ref.type->kind == Kind::List)
        actions.push_back(Action::RemoveElement);
    if (holdsNonFinite(node.ref))
        actions.push_back(Action::FindOrigin);
    actions.insert(actions.end(), {Action::ShowHistory, Action::ShowCauses, Action::Watch, Action::Plot});
    if (isTopLevel(node) && m_entity && !node.ref.type->isTag())
        actions.push_back(Action::PlotPresence);
    if (isGuess(node) && m_session.whyNot(Ability::Restructure).isEmpty())
        actions.push_back(Action::CorrectType);
    return actions;
}

void ValueTreeModel::perform(Action action, const QModelIndex& index)
{
    if (std::ranges::count(actionsAt(index), action) == 0)
        return; // The row has changed since the action was offered.
    const Node& node = nodeAt(index);
    if (action == Action::Follow) {
        m_session.select({referenceAt(node)});
    } else if (action == Action::GoToDeath) {
        goToDeath(m_session, referenceAt(node));
    } else if (action == Action::ShowHistory || action == Action::FindOrigin) {
        m_session.show({.panel = "blame", .field = subjectOf(node), .findsOrigin = action == Action::FindOrigin});
    } else if (action == Action::ShowCauses) {
        m_session.show({.panel = "causes", .field = subjectOf(node)});
    } else if (action == Action::GoToPrefab) {
        m_session.select({node.prefab});
    } else if (action == Action::Override) {
        m_session.apply(edit::Attach{m_entity.value_or(Entity()), node.type});
    } else if (action == Action::CorrectType) {
        m_session.show({.panel = {}, .type = node.type});
    } else if (action == Action::Watch) {
        m_session.watch(subjectOf(node));
    } else if (action == Action::Plot) {
        m_session.show({"plots", plotQueryFor(m_session.moment(), subjectOf(node))});
    } else if (action == Action::PlotPresence) {
        m_session.show({"plots", presenceQueryFor(m_session.moment(), subjectOf(node))});
    } else if (action == Action::RemoveComponent) {
        m_session.apply(edit::Detach{m_entity.value_or(Entity()), node.type, othersFor(node)});
    } else {
        editList(action, node);
    }
}

void ValueTreeModel::editList(Action action, const Node& node)
{
    const Entity entity = m_entity.value_or(Entity());
    const bool appends = action == Action::AppendElement;
    const Node& owner = appends || node.pair ? node : *node.parent;
    const Ref list = node.pair ? m_world->valueOf(entity, node.type) : owner.ref;
    Value elements = list.read();
    Value::List& items = *elements.as<Value::List>();
    if (appends)
        items.push_back(defaultValue(*list.type->element));
    else
        items.erase(items.begin() + (node.pair ? static_cast<int>(*node.pair) : node.row));
    if (node.pair && items.empty())
        m_session.apply(edit::Detach{entity, node.type});
    else
        m_session.apply(
            edit::SetFields{entity, node.type, {{node.pair ? FieldPath() : pathOf(owner), std::move(elements)}}});
}

/// From the row's own value, since the world may already have lost the pair.
Ref ValueTreeModel::targetOf(const Node& pair)
{
    return pair.ref.type->kind == Kind::Struct ? pair.ref.child(0) : pair.ref;
}

/// Null unless the row stands for just one.
Entity ValueTreeModel::referenceAt(const Node& node)
{
    const Ref value = node.pair ? targetOf(node) : node.ref;
    if (!value || (value.type->kind != Kind::Entity && !isSmallVariant(value)))
        return {};
    std::vector<Entity> references = referencesIn(value);
    std::erase(references, Entity());
    return references.size() == 1 ? references.front() : Entity();
}

QString ValueTreeModel::actionText(Action action)
{
    const std::array texts = {tr("Go to Entity"),
                              tr("Go to Its Death"),
                              tr("Add Element"),
                              tr("Remove Element"),
                              tr("Remove Component"),
                              tr("Override"),
                              tr("Go to Prefab"),
                              tr("Correct Type…"),
                              tr("Show History"),
                              tr("Why Is It This Value?"),
                              tr("Find Origin"),
                              tr("Break When It Changes"),
                              tr("Plot"),
                              tr("Plot Whether It Is There")};
    return texts[static_cast<std::size_t>(action)];
}

QIcon ValueTreeModel::actionIcon(Action action)
{
    constexpr std::array names = {"follow", "story",   "add", "minus",  "close",      "duplicate", "up",
                                  "check",  "history", "why", "origin", "breakpoint", "plot",      "plot"};
    return namedIcon(names[static_cast<std::size_t>(action)]);
}

QModelIndex ValueTreeModel::index(int row, int column, const QModelIndex& parent) const
{
    if (!hasIndex(row, column, parent))
        return {};
    if (!parent.isValid())
        return indexOfNode(*m_topLevel[static_cast<std::size_t>(row)], column);
    Node& owner = *static_cast<Node*>(parent.internalPointer());
    std::unique_ptr<Node>& child = owner.children[row];
    if (!child) {
        const Ref ref = owner.ref.child(partInRow(owner.ref, row));
        child = std::make_unique<Node>(Node{&owner, row, owner.type, ref, rowsUnder(ref), {}, owner.prefab});
    }
    return indexOfNode(*child, column);
}

QModelIndex ValueTreeModel::parent(const QModelIndex& child) const
{
    return child.isValid() ? indexOfNode(*nodeAt(child).parent) : QModelIndex();
}

int ValueTreeModel::rowCount(const QModelIndex& parent) const
{
    return parent.column() > 0 ? 0 : nodeAt(parent).childCount;
}

QVariant ValueTreeModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Node& node = nodeAt(index);
    if (index.column() == ActionColumn)
        return actionData(index, role);
    if (index.column() == SetByColumn)
        return setByData(node, role);
    if (role == Qt::ToolTipRole)
        return toolTip(node);
    if (role == Qt::BackgroundRole && (index.column() == ValueColumn || index.column() == WasColumn))
        return oldText(node) ? changedColor() : QVariant();
    if (index.column() == WasColumn && role == Qt::ForegroundRole)
        return mutedColor();
    if (index.column() == WasColumn)
        return role == Qt::DisplayRole ? oldText(node).value_or(QString()) : QVariant();
    if (index.column() == ValueColumn)
        return valueData(node, role);
    return index.column() == TypeColumn ? typeData(node, role) : nameData(node, role);
}

QVariant ValueTreeModel::typeData(const Node& node, int role) const
{
    if (role != Qt::DisplayRole)
        return role == Qt::ForegroundRole ? mutedColor() : QVariant();
    const Kind kind = node.ref.type->kind == Kind::Struct && variantName(node.ref) ? Kind::Enum : node.ref.type->kind;
    if (kind != Kind::Struct)
        return toQt(kindName(kind)) + (isGuess(node) ? "?" : "");
    return node.ref.type->isTag() ? tr("tag") : QVariant();
}

QVariant ValueTreeModel::nameData(const Node& node, int role) const
{
    if (role == Qt::DisplayRole && node.pair)
        return pairText(*m_world, node.type, targetOf(node));
    if (role == Qt::DisplayRole)
        return toQt(printable(isTopLevel(node) ? m_world->schema().displayName(node.type) : pathOf(node).back()));
    if (role == Qt::DecorationRole && isTopLevel(node))
        return namedIcon("swatch", typeColor(m_world->schema(), node.type));
    if (role == Qt::ForegroundRole && !node.prefab.isNull())
        return mutedColor();
    if (role != Qt::FontRole)
        return {};
    QFont font;
    font.setBold(isTopLevel(node));
    font.setItalic(!node.prefab.isNull());
    return font;
}

/// A relationship's list and its targets are certain, whatever its data is.
bool ValueTreeModel::isGuess(const Node& node) const
{
    const TypeInfo& info = m_world->schema()[node.type];
    const FieldPath path = pathOf(node);
    return info.origin == Origin::Inferred &&
           (relationshipIn(info.name).empty() || (path.size() > 1 && path[1] != "target"));
}

QVariant ValueTreeModel::setByData(const Node& node, int role) const
{
    if (role == Qt::ForegroundRole)
        return mutedColor();
    if ((role != Qt::DisplayRole && role != Qt::ToolTipRole) || !m_writes || m_writes->entity != m_entity ||
        !node.prefab.isNull())
        return {};
    const auto found = m_writes->fields.find({node.type, node.pair ? FieldPath() : pathOf(node)});
    if (found == m_writes->fields.end() || (isTopLevel(node) && node.childCount != 0 && role == Qt::DisplayRole))
        return {};
    // What a paused script has written is in no moment yet.
    if (m_pause && valuesDiffer(subjectOf(node).in(*m_recorded), node.ref))
        return role == Qt::DisplayRole ? tr("%1 · now").arg(toQt(printable(m_pause->place.system))) : QVariant();
    const std::optional<Revision>& last = found->second;
    if (!last && (m_writes->isThinned || !node.ref.type->fullyVisible))
        return tr("unknown");
    if (!last)
        return m_session.whyNot(Ability::Restart).isEmpty() ? tr("the start") : tr("earlier");
    const QString author = authorText(*m_world, last->author);
    const QString frame = frameText(last->author, last->sinceFrame, last->frame);
    if (role == Qt::DisplayRole)
        return author + " · " + frame;
    const QString place = toQt(printable(last->author.place));
    return plainToolTip(place.isEmpty()
                            ? tr("Set by %1 in frame %2. Click for its history.").arg(author, frame)
                            : tr("Set by %1 in frame %2, at %3. Click for its history.").arg(author, frame, place));
}

QVariant ValueTreeModel::actionData(const QModelIndex& index, int role) const
{
    const std::vector<Action> actions = actionsAt(index);
    if (actions.empty())
        return {};
    if (role == Qt::DecorationRole)
        return actionIcon(actions.front());
    return role == Qt::ToolTipRole || role == Qt::AccessibleTextRole ? actionText(actions.front()) : QVariant();
}

QVariant ValueTreeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Name"), tr("Value"), tr("Was"), tr("Type"), "", tr("Set by · frame")}.value(section);
}

Qt::ItemFlags ValueTreeModel::flags(const QModelIndex& index) const
{
    Qt::ItemFlags flags = QAbstractItemModel::flags(index);
    flags.setFlag(Qt::ItemIsDragEnabled, index.isValid());
    if (const Ref ref = refAt(index); ref && index.column() == ValueColumn && nodeAt(index).prefab.isNull()) {
        flags.setFlag(Qt::ItemIsUserCheckable, ref.type->kind == Kind::Bool);
        flags.setFlag(Qt::ItemIsEditable,
                      m_session.catalog().editorFor(*ref.type) != nullptr &&
                          (ref.type->kind != Kind::Struct || !variantName(ref) || isSmallVariant(ref)));
    }
    return flags;
}

bool ValueTreeModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::CheckStateRole || !flags(index).testFlag(Qt::ItemIsUserCheckable))
        return false;
    setValue(index, value.toInt() == Qt::Checked);
    return true;
}

QStringList ValueTreeModel::mimeTypes() const
{
    return {plotMimeType};
}

QMimeData* ValueTreeModel::mimeData(const QModelIndexList& indexes) const
{
    if (!indexes.value(0).isValid())
        return nullptr;
    auto* drag = new QMimeData;
    drag->setData(plotMimeType, plotQueryFor(m_session.moment(), subjectOf(nodeAt(indexes.front()))).toUtf8());
    return drag;
}

const ValueTreeModel::Node& ValueTreeModel::nodeAt(const QModelIndex& index) const
{
    return index.isValid() ? *static_cast<const Node*>(index.internalPointer()) : m_root;
}

QModelIndex ValueTreeModel::indexOfNode(const Node& node, int column) const
{
    return &node == &m_root ? QModelIndex() : createIndex(node.row, column, &node);
}

FieldPath ValueTreeModel::pathOf(const Node& node) const
{
    if (node.pair && node.ref.type->kind == Kind::Entity)
        return {std::to_string(*node.pair), "target"};
    if (isTopLevel(node))
        return node.pair ? FieldPath{std::to_string(*node.pair)} : FieldPath();
    FieldPath path = pathOf(*node.parent);
    path.push_back(node.parent->ref.childName(partInRow(node.parent->ref, node.row)));
    return path;
}

Subject ValueTreeModel::subjectOf(const Node& node) const
{
    return {node.prefab.isNull() ? m_entity.value_or(Entity()) : node.prefab, {node.type, pathOf(node)}};
}

std::optional<QString> ValueTreeModel::oldText(const Node& node) const
{
    const Subject subject = subjectOf(node);
    const bool hadType = m_before->knows(node.type) && m_before->hasAt(node.type, subject.entity.index);
    const Ref old = hadType ? subject.in(*m_before) : Ref();
    if (!valuesDiffer(old, node.ref))
        return std::nullopt;
    return old ? valueSummary(*m_before, old) : QString("–");
}

QVariant ValueTreeModel::valueData(const Node& node, int role) const
{
    if (role == Qt::CheckStateRole && node.ref && node.ref.type->kind == Kind::Bool)
        return *static_cast<const bool*>(node.ref.data) ? Qt::Checked : Qt::Unchecked;
    // The name of a pair's row has its target already.
    const Ref shown = node.pair && node.ref.type->kind == Kind::Struct ? node.ref.child(1) : node.ref;
    if (role == Qt::DisplayRole && isTopLevel(node) && !node.prefab.isNull())
        return (tr("from %1").arg(toQt(printable(entityLabel(*m_world, node.prefab)))) + "  " +
                valueSummary(*m_world, shown))
            .trimmed();
    if (const QString hint = fieldsHint(node); !hint.isEmpty() && role == Qt::DisplayRole)
        return hint;
    if (role == repeatsChildrenRole)
        return node.childCount != 0 && node.prefab.isNull() && node.ref.type->kind == Kind::Struct &&
               !variantName(node.ref);
    const QVariant usual = valueRole(*m_world, shown, role);
    return role == Qt::ForegroundRole && !usual.isValid() && (node.childCount != 0 || !fieldsHint(node).isEmpty())
               ? mutedColor()
               : usual;
}

/// Why a game shows no fields for this component or resource, if its adapter says.
QString ValueTreeModel::fieldsHint(const Node& node) const
{
    const bool isOpaque = isTopLevel(node) && node.ref.type->kind == Kind::Opaque;
    return isOpaque ? toQt(printable(m_world->info().provenance.hint("fields"))) : QString();
}

QString ValueTreeModel::toolTip(const Node& node) const
{
    const TypeInfo& info = m_world->schema()[node.type];
    QStringList lines{toQt(fieldText(info.name, pathOf(node)) + ": " + typeText(*node.ref.type)),
                      valueSummary(*m_world, node.ref)};
    if (const std::optional<QString> old = oldText(node))
        lines << tr("Before the last step: %1").arg(*old);
    if (!node.prefab.isNull())
        lines << tr("Inherited from %1.").arg(referenceText(*m_world, node.prefab));
    if (isGuess(node))
        lines << tr("The file does not give this type; it is a guess from the values.");
    if (isGuess(node) && m_session.whyNot(Ability::Restructure).isEmpty())
        lines << tr("Right-click to correct it.");
    if (info.origin == Origin::Undeclared)
        lines << tr("Nothing declares this type, so its values are kept as they are.");
    lines << fieldsHint(node);
    lines.removeAll(QString());
    return plainToolTip(lines.join('\n'));
}

void ValueTreeModel::removeTopLevel(int row)
{
    beginRemoveRows({}, row, row);
    m_topLevel.erase(m_topLevel.begin() + row);
    renumberTopLevel();
    endRemoveRows();
}

void ValueTreeModel::insertTopLevel(int row, const ComponentRow& part)
{
    beginInsertRows({}, row, row);
    m_topLevel.insert(m_topLevel.begin() + row,
                      std::make_unique<Node>(Node{
                          &m_root, row, part.type, part.value, rowsUnder(part.value), {}, part.prefab, part.pair}));
    renumberTopLevel();
    endInsertRows();
}

void ValueTreeModel::renumberTopLevel()
{
    m_root.childCount = 0;
    for (const auto& node : m_topLevel)
        node->row = m_root.childCount++;
}

void ValueTreeModel::rebind(Node& node, const Ref& ref)
{
    const int count = rowsUnder(ref);
    if (count < node.childCount) {
        beginRemoveRows(indexOfNode(node), count, node.childCount - 1);
        node.children.erase(node.children.lower_bound(count), node.children.end());
        node.childCount = count;
        endRemoveRows();
    }
    node.ref = ref;
    for (const auto& [row, child] : node.children)
        rebind(*child, ref.child(partInRow(ref, row)));
    if (count > node.childCount) {
        beginInsertRows(indexOfNode(node), node.childCount, count - 1);
        node.childCount = count;
        endInsertRows();
    }
    if (isTopLevel(node))
        Q_EMIT dataChanged(indexOfNode(node), indexOfNode(node, ColumnCount - 1));
    if (count != 0)
        Q_EMIT dataChanged(index(0, NameColumn, indexOfNode(node)),
                           index(count - 1, ColumnCount - 1, indexOfNode(node)));
}

} // namespace orrery
