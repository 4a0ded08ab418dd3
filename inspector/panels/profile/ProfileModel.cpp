#include "inspector/panels/profile/ProfileModel.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QFont>

namespace orrery {

const ScheduleGraph::Node* ProfileModel::nodeAt(int row) const
{
    return m_profile && systemAt(row) && row < std::ssize(m_profile->graph.nodes())
               ? &m_profile->graph.nodes()[static_cast<std::size_t>(row)]
               : nullptr;
}

int ProfileModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : endRow() + 3;
}

int ProfileModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : WaitsColumn + 1;
}

QVariant ProfileModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || (index.column() < LastColumn && index.row() <= endRow()))
        return SystemsModel::data(index, role);
    switch (role) {
    case Qt::DisplayRole:
        return cellText(index.row(), index.column());
    case Qt::ToolTipRole:
        return index.column() == WaitsColumn ? plainToolTip(cellText(index.row(), WaitsColumn)) : QVariant();
    case Qt::ForegroundRole:
        return systemAt(index.row()) && systemAt(index.row())->canRun() ? QVariant() : mutedColor();
    case Qt::TextAlignmentRole:
        return index.column() >= LastColumn && index.column() <= MaxColumn
                   ? static_cast<int>(Qt::AlignRight | Qt::AlignVCenter)
                   : QVariant();
    case Qt::FontRole: {
        const std::optional<TimeFigures> own =
            index.column() == MeanColumn && systemAt(index.row()) ? figuresAt(index.row()) : std::nullopt;
        QFont font;
        font.setBold(own && std::ranges::none_of(m_profile->timings.systems,
                                                 [&own](const auto& other) { return other.second.mean > own->mean; }));
        return font;
    }
    default:
        return {};
    }
}

QVariant ProfileModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role == Qt::TextAlignmentRole &&
        (section == RowsColumn || section == BatchColumn || (section >= LastColumn && section <= MaxColumn)))
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    if (section < LastColumn || orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return SystemsModel::headerData(section, orientation, role);
    return QStringList{tr("Last"), tr("Mean"), tr("p95"), tr("Max"), tr("Order"), tr("Waits for")}.value(section -
                                                                                                         LastColumn);
}

std::optional<TimeFigures> ProfileModel::figuresAt(int row) const
{
    if (!m_profile || row == endRow())
        return std::nullopt;
    const Timings& timings = m_profile->timings;
    if (row > endRow())
        return row == endRow() + 1 ? timings.wholeFrame : timings.recording;
    const auto found = timings.systems.find(systemAt(row)->name);
    return found == timings.systems.end() ? std::nullopt : std::optional(found->second);
}

QString ProfileModel::cellText(int row, int column) const
{
    if (column == NameColumn)
        return row == endRow() + 1 ? tr("Whole frame") : tr("Recording");
    if (column >= LastColumn && column <= MaxColumn && row != endRow()) {
        const std::optional<TimeFigures> figures = figuresAt(row);
        return figures ? timeText(std::array{figures->last, figures->mean, figures->p95,
                                             figures->max}[static_cast<std::size_t>(column - LastColumn)])
                       : QString("–");
    }
    if (column != WaitsColumn)
        return {};
    if (const ScheduleGraph::Node* node = nodeAt(row))
        return m_profile->graph.waitsOf(*node).join("; ");
    return row == endRow() ? tr("all; then queued changes are applied") : QString();
}

} // namespace orrery
