#include "inspector/panels/query/QueryResultModel.h"

#include "ecs/base/Text.h"
#include "ecs/history/Blame.h"
#include "ecs/history/Diff.h"
#include "ecs/world/EntityNames.h"
#include "inspector/panels/query/CellPlots.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/PlotDrag.h"
#include "inspector/widgets/ValueRoles.h"

#include <QFont>
#include <QMimeData>

#include <cmath>

namespace orrery {
namespace {

/// A quotient or a mean has more digits than anyone reads. None before the point is dropped.
QString roundedText(double number)
{
    constexpr int usualDigits = 7;
    constexpr int allDigits = 17;
    const int wholeDigits = static_cast<int>(std::log10(std::max(std::abs(number), 1.0))) + 1;
    return QString::number(number, 'g',
                           wholeDigits > allDigits ? usualDigits
                                                   : std::max(usualDigits, std::min(wholeDigits + 2, allDigits)));
}

} // namespace

void QueryResultModel::clear()
{
    swapResult(*freedInBackground(QueryResult()));
}

void QueryResultModel::swapResult(QueryResult& result)
{
    const auto count = static_cast<int>(result.rowCount());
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
    if (const std::optional<std::size_t> place = m_result.tableColumn(column)) {
        const TypePtr& type = m_result.table->columns[*place].type;
        return type && type->isNumber();
    }
    const QueryField* field = fieldAt(column);
    return field && field->type(m_result.world->schema()).isNumber();
}

Entity QueryResultModel::entityAt(const QModelIndex& index) const
{
    return index.isValid() && m_result.listsEntities()
               ? m_result.world->entityAt(m_result.rows[static_cast<std::size_t>(index.row())])
               : Entity();
}

QModelIndex QueryResultModel::indexOfEntity(Entity entity) const
{
    return m_result.world && m_result.listsEntities() && m_result.world->isAlive(entity)
               ? index(m_result.rowOfIndex[entity.index], 0)
               : QModelIndex();
}

void QueryResultModel::addEntitiesOf(const QItemSelectionRange& rows, std::vector<Entity>& entities) const
{
    const std::span indices =
        std::span(m_result.rows).subspan(static_cast<std::size_t>(rows.top()), static_cast<std::size_t>(rows.height()));
    for (const EntityIndex index : indices)
        entities.push_back(m_result.world->entityAt(index));
}

QString QueryResultModel::fullText(const QModelIndex& index) const
{
    if (const std::optional<std::size_t> place = m_result.tableColumn(index.column())) {
        const Value& value = m_result.table->at(static_cast<std::size_t>(index.row()), *place);
        if (const auto* text = value.as<std::string>())
            return toQt(*text);
        return value.isNull() ? QString() : toQt(valueText(world(), {primitiveType(Kind::Any).get(), &value}));
    }
    const QueryField* field = fieldAt(index.column());
    const Ref value = field ? field->at(world(), entityAt(index).index) : Ref();
    return value && value.type->size != 0 ? toQt(valueText(world(), value)) : data(index, Qt::DisplayRole).toString();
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
    if (role == Qt::TextAlignmentRole && holdsNumbers(index.column()))
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    if (const std::optional<std::size_t> place = m_result.tableColumn(index.column()))
        return computedData(m_result.table->at(static_cast<std::size_t>(index.row()), *place), role);
    if (role == Qt::ToolTipRole && index.column() < QueryResult::firstFieldColumn)
        return plainToolTip(data(index, Qt::DisplayRole).toString());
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

QMimeData* QueryResultModel::mimeData(const QModelIndexList& indexes) const
{
    const QModelIndex cell = indexes.value(0);
    const std::string query = cellPlotQuery(m_result, cell.column(), entityAt(cell));
    if (query.empty())
        return nullptr;
    auto* plot = new QMimeData;
    plot->setData(plotMimeType, QByteArray::fromStdString(query));
    return plot;
}

QStringList QueryResultModel::mimeTypes() const
{
    return {plotMimeType};
}

QVariant QueryResultModel::computedData(const Value& value, int role) const
{
    if (role == Qt::DisplayRole || role == Qt::ToolTipRole) {
        if (const auto* real = value.as<double>(); real && std::isfinite(*real) && role == Qt::DisplayRole)
            return roundedText(*real);
        const QString text = valueSummary(world(), value.isNull() ? std::nullopt : std::optional(value));
        return role == Qt::DisplayRole ? text : plainToolTip(text);
    }
    if (const auto* entity = value.as<Entity>())
        return valueRole(world(), {primitiveType(Kind::Entity).get(), entity}, role);
    return value.as<std::string>() ? QVariant() : valueRole(world(), {primitiveType(Kind::Any).get(), &value}, role);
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
