#include "inspector/panels/query/QueryResultModel.h"

#include "ecs/base/Text.h"
#include "ecs/history/Blame.h"
#include "ecs/history/Diff.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/ValueRoles.h"

#include <QFont>

namespace orrery {

QueryResult QueryResult::build(SnapshotPtr world, const TextQuery& query, const Order& order, Definitions definitions,
                               const std::stop_token& stop, std::size_t mostColumns)
{
    QueryResult result;
    result.world = std::move(world);
    const Snapshot& snapshot = *result.world;
    result.fields = leafFields(snapshot.schema(), query.fetches);
    for (const Fetch& fetch : query.fetches) {
        const auto isOfIt = [&fetch](const QueryField& field) { return field.fetch.type == fetch.type; };
        if (std::cmp_greater(std::ranges::count_if(result.fields, isOfIt), mostColumns)) {
            const auto first = std::ranges::find_if(result.fields, isOfIt);
            *first = {fetch, {}};
            result.fields.erase(std::remove_if(first + 1, result.fields.end(), isOfIt), result.fields.end());
        }
    }
    result.headings = QStringList{QueryResultModel::tr("Entity"), QueryResultModel::tr("Id")};
    for (const QueryField& field : result.fields)
        result.headings << toQt(printable(field.text(snapshot.schema())));
    result.rows = selectRows(snapshot, query.filter, definitions, stop).indices();

    if (result.headings.contains(order.column))
        result.sortColumn = static_cast<int>(result.headings.indexOf(order.column));
    if (result.sortColumn >= firstFieldColumn) {
        sortRows(result.rows, snapshot, result.fields[static_cast<std::size_t>(result.sortColumn - firstFieldColumn)],
                 order.direction, stop);
    } else if (result.sortColumn == nameColumn) {
        sortRows(result.rows, snapshot, FieldRef{intrinsic::name, {"value"}}, order.direction, stop);
    } else if (snapshot.count(intrinsic::sourceId) != 0) {
        const auto shownId = [&snapshot](EntityIndex index) {
            const std::string id = idText(snapshot, snapshot.entityAt(index));
            return snapshot.hasAt(intrinsic::sourceId, index) ? std::optional(parseNumber(id).value_or(id))
                                                              : std::nullopt;
        };
        sortRows(result.rows, shownId, order.direction, stop);
    } else if (order.direction == SortOrder::Descending) {
        std::ranges::reverse(result.rows);
    }

    result.rowOfIndex.assign(std::size_t{snapshot.pageCount()} * pageSize, -1);
    for (std::size_t row = 0; row < result.rows.size(); ++row)
        result.rowOfIndex[result.rows[row]] = static_cast<int>(row);
    return result;
}

void QueryResultModel::clear()
{
    swapResult(*freedInBackground(QueryResult()));
}

void QueryResultModel::swapResult(QueryResult& result)
{
    const auto count = static_cast<int>(result.rows.size());
    if (result.headings != m_result.headings) {
        beginResetModel();
        std::swap(m_result, result);
        m_rowCount = count;
        endResetModel();
        return;
    }
    if (count < m_rowCount) {
        beginRemoveRows({}, count, m_rowCount - 1);
        m_rowCount = count;
        endRemoveRows();
    }
    std::swap(m_result, result);
    if (m_rowCount != 0)
        Q_EMIT dataChanged(index(0, 0), index(m_rowCount - 1, columnCount({}) - 1));
    if (count > m_rowCount) {
        beginInsertRows({}, m_rowCount, count - 1);
        m_rowCount = count;
        endInsertRows();
    }
}

bool QueryResultModel::holdsNumbers(int column) const
{
    if (column < QueryResult::firstFieldColumn)
        return false;
    const QueryField& field = m_result.fields[static_cast<std::size_t>(column - QueryResult::firstFieldColumn)];
    return field.type(m_result.world->schema()).isNumber();
}

Entity QueryResultModel::entityAt(const QModelIndex& index) const
{
    return index.isValid() ? m_result.world->entityAt(m_result.rows[static_cast<std::size_t>(index.row())]) : Entity();
}

QModelIndex QueryResultModel::indexOfEntity(Entity entity) const
{
    return m_result.world && m_result.world->isAlive(entity) ? index(m_result.rowOfIndex[entity.index], 0)
                                                             : QModelIndex();
}

void QueryResultModel::addEntitiesOf(const QItemSelectionRange& rows, std::vector<Entity>& entities) const
{
    const std::span indices =
        std::span(m_result.rows).subspan(static_cast<std::size_t>(rows.top()), static_cast<std::size_t>(rows.height()));
    for (const EntityIndex index : indices)
        entities.push_back(m_result.world->entityAt(index));
}

const QueryField* QueryResultModel::fieldAt(int column) const
{
    const int field = column - QueryResult::firstFieldColumn;
    return field >= 0 && field < std::ssize(m_result.fields) ? &m_result.fields[static_cast<std::size_t>(field)]
                                                             : nullptr;
}

std::optional<FieldRef> QueryResultModel::ownFieldAt(const QModelIndex& index) const
{
    const QueryField* field = fieldAt(index.column());
    const EntityIndex row = entityAt(index).index;
    const std::optional<Held> held = field && !field->isPairData ? field->fetch.at(world(), row) : std::nullopt;
    return held && held->index == row ? std::optional(FieldRef{held->type, field->path}) : std::nullopt;
}

Ref QueryResultModel::refAt(const QModelIndex& index) const
{
    const std::optional<FieldRef> field = ownFieldAt(index);
    return field ? field->at(world(), entityAt(index).index) : Ref();
}

QString QueryResultModel::fieldName(const QModelIndex& index) const
{
    return m_result.headings.value(index.column());
}

bool QueryResultModel::reachesOthers(const QModelIndex& index) const
{
    const std::optional<FieldRef> field = ownFieldAt(index);
    return field && !m_session.selectedWith(entityAt(index), field->type).empty();
}

void QueryResultModel::setValue(const QModelIndex& index, Value value)
{
    if (const std::optional<FieldRef> field = ownFieldAt(index)) {
        m_session.apply(edit::SetFields{entityAt(index),
                                        field->type,
                                        {{field->path, std::move(value)}},
                                        m_session.selectedWith(entityAt(index), field->type)});
    }
}

Qt::ItemFlags QueryResultModel::flags(const QModelIndex& index) const
{
    Qt::ItemFlags flags = QAbstractTableModel::flags(index);
    if (const Ref value = refAt(index))
        flags.setFlag(Qt::ItemIsEditable, m_session.catalog().editorFor(*value.type) != nullptr &&
                                              m_session.whyNot(Ability::Change).isEmpty());
    return flags;
}

int QueryResultModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : m_rowCount;
}

int QueryResultModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_result.headings.size());
}

QVariant QueryResultModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    if (role == Qt::ToolTipRole && index.column() < QueryResult::firstFieldColumn)
        return plainToolTip(data(index, Qt::DisplayRole).toString());
    if (role == Qt::TextAlignmentRole && holdsNumbers(index.column()))
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    const Snapshot& world = *m_result.world;
    const Entity entity = entityAt(index);
    if (const int field = index.column() - QueryResult::firstFieldColumn; field >= 0)
        return fieldData(m_result.fields[static_cast<std::size_t>(field)], entity, role);
    const bool isId = index.column() == QueryResult::idColumn;
    if (role == Qt::ForegroundRole && isId)
        return mutedColor();
    if (role == Qt::DisplayRole)
        return toQt(printable(isId ? shownId(world, entity) : entityLabel(world, entity)));
    return {};
}

QVariant QueryResultModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Horizontal && role == Qt::DecorationRole && fieldAt(section) && !m_isTinted)
        return namedIcon("swatch", typeColor(world().schema(), fieldAt(section)->fetch.type));
    if (const QueryField* field = fieldAt(section);
        field && m_isTinted && orientation == Qt::Horizontal && role == Qt::DisplayRole) {
        const std::string type = world().schema().displayName(field->fetch.type);
        return toQt(printable(type)) + '\n' + toQt(printable(detail::joined(field->path, ".")));
    }
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_result.headings.value(section) : QVariant();
}

QVariant QueryResultModel::background(TypeId type, bool isHeld, bool hasChanged) const
{
    if (!isHeld || !m_isTinted)
        return hasChanged ? changedColor() : QVariant();
    QColor tint = typeColor(world().schema(), type);
    tint.setAlpha(hasChanged ? 105 : 45);
    return tint;
}

QVariant QueryResultModel::fieldData(const QueryField& field, Entity entity, int role) const
{
    const Snapshot& world = *m_result.world;
    const std::optional<Held> held = field.fetch.at(world, entity.index);
    const Ref value = held ? held->in(world).at(field.path) : Ref();
    const Held place = held.value_or(Held{field.fetch.type, entity.index});
    const Entity holder = place.index == 0 ? Entity() : world.entityAt(place.index);
    const bool isInherited = holder != entity && field.fetch.source.empty() && !holder.isNull();
    if (role == Qt::FontRole && isInherited) {
        QFont font;
        font.setItalic(true);
        return font;
    }
    if (role == Qt::BackgroundRole || role == Qt::ToolTipRole) {
        const FieldRef part{place.type, field.path};
        const Ref old = m_result.before ? Subject{holder, part}.in(*m_result.before) : value;
        const bool changed = valuesDiffer(old, value);
        if (role == Qt::BackgroundRole)
            return background(field.fetch.type, held.has_value(), changed);
        QString text = fieldData(field, entity, Qt::DisplayRole).toString();
        if (holder != entity && !holder.isNull())
            text = (isInherited ? tr("%1\nInherited from %2") : tr("%1\nHeld by %2"))
                       .arg(text, referenceText(world, holder));
        return plainToolTip(
            changed ? tr("%1\nBefore the last step: %2").arg(text, old ? valueSummary(*m_result.before, old) : "–")
                    : text);
    }
    if (role == Qt::DisplayRole && !held)
        return m_isTinted ? QString() : QString("–");
    if (role == Qt::DisplayRole &&
        (!value || value.type->size == 0 || world.schema()[field.fetch.type].type->size == 0))
        return tr("yes");

    return valueRole(world, value, role);
}

} // namespace orrery
