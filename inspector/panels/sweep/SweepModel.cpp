#include "inspector/panels/sweep/SweepModel.h"

#include "inspector/analysis/sweep/SettingChanges.h"
#include "inspector/panels/sweep/SweepText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QFont>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

/// Three digits, and never an exponent.
QString sweptTimeText(double milliseconds)
{
    const double magnitude = std::floor(std::log10(std::max(milliseconds, 1e-6)));
    return QString::number(milliseconds, 'f', std::clamp(2 - static_cast<int>(magnitude), 0, 6));
}

int sweepAlignmentOf(int column)
{
    return static_cast<int>((column == SweepModel::NoteColumn ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
}

} // namespace

void SweepModel::showReport(std::shared_ptr<const SweepReport> report, const SweepPoint* current)
{
    if (report != m_report) {
        beginResetModel();
        m_report = std::move(report);
        m_current = current;
        endResetModel();
    } else if (std::exchange(m_current, current) != current) {
        Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, NoteColumn));
    }
}

int SweepModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_report ? 0 : static_cast<int>(m_report->points.size());
}

QVariant SweepModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const SweepPoint& point = m_report->points[static_cast<std::size_t>(index.row())];
    switch (role) {
    case Qt::DisplayRole:
        return cellText(point, index.column());
    case Qt::TextAlignmentRole:
        return sweepAlignmentOf(index.column());
    case Qt::ForegroundRole:
        return point.times.empty() ? mutedColor() : QVariant();
    case Qt::ToolTipRole:
        return point.failure.empty() ? QVariant() : plainToolTip(toQt(point.failure));
    case Qt::FontRole: {
        QFont font;
        font.setBold(&point == m_current);
        return font;
    }
    default:
        return {};
    }
}

QVariant SweepModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return sweepAlignmentOf(section);
    if (role == Qt::ToolTipRole && section == NoiseColumn)
        return tr("Half of the repeats lie about this near to the median");
    if (role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Batch size"), tr("Batches"), tr("Threads"), tr("System ms"),
                       tr("Frame ms"),   tr("Noise %"), tr("Note")}
        .value(section);
}

QString SweepModel::cellText(const SweepPoint& point, int column) const
{
    if (column == SizeColumn)
        return m_report->isSplit ? batchSizeText(point.batchSize) : QString();
    if (column == ThreadsColumn)
        return QString::number(point.threads);
    if (column == NoteColumn)
        return SweepText::note(*m_report, point, m_current);
    if (point.times.empty())
        return {};
    if (column == BatchesColumn)
        return QString::number(point.batches);
    if (column != NoiseColumn)
        return sweptTimeText(quantileOf(column == TimeColumn ? point.times : point.frameTimes, 0.5));
    const std::vector<double>& times = m_report->comparedTimes(point);
    const double spread = (quantileOf(times, 0.75) - quantileOf(times, 0.25)) / 2;
    return times.size() < 2 ? QString()
                            : QString::number(100 * spread / std::max(quantileOf(times, 0.5), 1e-6), 'f', 0);
}

} // namespace orrery
