#include "inspector/models/TimingsModel.h"

#include "inspector/models/Appearance.h"
#include "inspector/sdk/ValueText.h"

#include <numeric>

namespace orrery {
namespace {

std::vector<double> figuresOf(const QList<QPointF>& points)
{
    if (points.isEmpty())
        return {};
    std::vector<double> times;
    for (const QPointF& point : points)
        times.push_back(point.y());
    const double last = times.back();
    std::ranges::sort(times);
    const std::size_t nearestRank = ((times.size() * 95) + 99) / 100;
    return {last, std::reduce(times.begin(), times.end()) / static_cast<double>(times.size()), times[nearestRank - 1],
            times.back()};
}

} // namespace

std::vector<TimingSeries> timingSeriesOf(const Moment& moment)
{
    const ScheduleState& schedule = moment.world->schedule();
    std::vector<TimingSeries> series;
    std::map<std::string_view, std::size_t> positions;
    for (const SystemInfo& system : schedule.systems) {
        positions[system.name] = series.size();
        series.push_back({toQt(printable(system.name)), systemColor(schedule, system.name), {}});
    }
    TimingSeries whole{TimingsModel::tr("Whole frame"), {}, {}};
    TimingSeries capture{TimingsModel::tr("Snapshot"), {}, {}};
    for (const auto& times : *moment.timings) {
        const auto frame = static_cast<double>(times->frame);
        for (const auto& [name, duration] : times->systems) {
            if (const auto position = positions.find(name); position != positions.end())
                series[position->second].points.emplace_back(frame, milliseconds(duration));
        }
        whole.points.emplace_back(frame, milliseconds(times->total));
        capture.points.emplace_back(frame, milliseconds(times->capture));
    }
    series.insert(series.end(), {whole, capture});
    return series;
}

void TimingsModel::setSeries(const std::vector<TimingSeries>& series)
{
    std::vector<Row> rows;
    rows.reserve(series.size());
    for (const TimingSeries& line : series)
        rows.push_back({line.name, line.color, figuresOf(line.points)});
    if (!rows.empty() && std::ranges::equal(rows, m_rows, {}, &Row::name, &Row::name)) {
        m_rows = std::move(rows);
        Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, ColumnCount - 1));
    } else {
        beginResetModel();
        m_rows = std::move(rows);
        endResetModel();
    }
}

int TimingsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

QVariant TimingsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Row& row = m_rows[static_cast<std::size_t>(index.row())];
    if (role == Qt::ForegroundRole && !row.color.isValid())
        return mutedColor();
    if (index.column() == NameColumn) {
        if (role == Qt::DecorationRole && row.color.isValid())
            return namedIcon("swatch", row.color);
        if (role == Qt::ToolTipRole)
            return plainToolTip(row.name);
        return role == Qt::DisplayRole ? row.name : QVariant();
    }
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    return row.figures.empty() ? QString("–")
                               : millisecondsText(row.figures[static_cast<std::size_t>(index.column() - LastColumn)]);
}

QVariant TimingsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("ms"), tr("Last"), tr("Mean"), tr("p95"), tr("Max")}.value(section);
}

} // namespace orrery
