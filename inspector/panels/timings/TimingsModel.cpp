#include "inspector/panels/timings/TimingsModel.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QFont>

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

std::vector<MomentPtr> timedFramesOf(const Moment& moment)
{
    // The window moves in steps, so that a click on the chart does not shift it under the pointer.
    constexpr std::uint64_t span = 600;
    constexpr std::uint64_t step = span / 2;
    const Timeline& timeline = moment.timeline;
    const std::uint64_t behind = timeline.back()->frame() - moment.recorded()->frame();
    const std::uint64_t last = timeline.back()->frame() - (behind < span ? 0 : ((behind / step) - 1) * step);
    std::vector<MomentPtr> frames;
    for (std::size_t index = timeline.indexAtFrame(last); index > 0 && timeline[index]->frame() + span > last;
         --index) {
        if (timeline[index]->endsFrame())
            frames.push_back(timeline[index]);
    }
    std::ranges::reverse(frames);
    return frames;
}

std::vector<TimingSeries> timingSeriesOf(std::span<const MomentPtr> frames, const ScheduleState& schedule)
{
    std::vector<TimingSeries> series;
    std::map<std::string_view, std::size_t> positions;
    for (const SystemInfo& system : schedule.systems) {
        positions[system.name] = series.size();
        series.push_back({toQt(printable(system.name)), systemColor(schedule, system.name), {}});
    }
    TimingSeries whole{TimingsModel::tr("Whole frame"), {}, {}};
    TimingSeries capture{TimingsModel::tr("Recording"), {}, {}};
    for (const MomentPtr& end : frames) {
        const std::shared_ptr<const FrameTrace> trace = end->trace();
        const auto frame = static_cast<double>(end->frame());
        for (const SystemRun& run : trace->runs) {
            const auto position = positions.find(run.name);
            if (position == positions.end())
                continue;
            // A system that was also run by hand has both runs in one point.
            QList<QPointF>& points = series[position->second].points;
            if (points.isEmpty() || points.back().x() != frame)
                points.emplace_back(frame, 0);
            points.back().ry() += milliseconds(run.time.duration);
        }
        if (!end->inFrame()) {
            whole.points.emplace_back(frame, milliseconds(trace->duration));
            capture.points.emplace_back(frame, milliseconds(trace->capture));
        }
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
    if (role == Qt::FontRole && index.column() == NameColumn) {
        const auto meanOf = [](const Row& one) {
            return one.color.isValid() && !one.figures.empty() ? one.figures[1] : 0;
        };
        QFont font;
        font.setBold(meanOf(row) > 0 && &row == &*std::ranges::max_element(m_rows, {}, meanOf));
        return font;
    }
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
