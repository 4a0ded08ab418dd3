#include "inspector/panels/plots/PlotPicture.h"

#include "ecs/base/Error.h"

#include <cmath>

namespace orrery {
namespace {

/// The frames in sight, and how many of them share a column.
struct PlotColumns {
    FrameRange frames;
    std::uint64_t length = 1;

    /// Joins it to the last span if no column would show between them.
    void add(std::vector<FrameSpan>& spans, std::uint64_t first, std::uint64_t last) const
    {
        const FrameSpan span{endOfFrame(first) - 0.5, endOfFrame(last) + 0.5};
        if (!spans.empty() && span.from - spans.back().to < static_cast<double>(length))
            spans.back().to = span.to;
        else
            spans.push_back(span);
    }
};

/// Keeps the lowest and the highest point of each column, and breaks a line at most twice in one.
class LineTracer {
public:
    LineTracer(PlotPicture::Line& line, const PlotColumns& columns) : m_line(line), m_columns(columns) {}

    void add(std::uint64_t frame, const Value& value)
    {
        if (const std::uint64_t column = frame / m_columns.length; std::exchange(m_column, column) != column) {
            flush();
            m_isBroken = m_isBroken || m_hidesBreak;
            m_hasBroken = m_hasEnded = m_hidesBreak = false;
        }
        const bool follows = std::exchange(m_next, frame + 1) == frame;
        const std::optional<double> number = value.toDouble();
        const std::optional<QPointF> before = std::exchange(m_before, std::nullopt);
        if (number && std::isfinite(*number)) {
            // Qt Charts cannot lay out an axis whose span is itself too large for a double.
            constexpr double largest = 1e300;
            m_isBroken = m_isBroken || !follows;
            addPoint({endOfFrame(frame), std::clamp(*number, -largest, largest)});
            return;
        }
        m_isBroken = true;
        if (number)
            m_columns.add(m_line.nonFinite, frame, frame);
        else if (before && !std::exchange(m_hasEnded, true))
            m_line.ends << *before;
    }

    void flush()
    {
        if (!std::exchange(m_hasPoints, false))
            return;
        const bool rises = m_lowest.x() < m_highest.x();
        m_line.runs.back() << (rises ? m_lowest : m_highest);
        if (m_lowest.x() != m_highest.x())
            m_line.runs.back() << (rises ? m_highest : m_lowest);
    }

private:
    void addPoint(QPointF point)
    {
        if (std::exchange(m_isBroken, false)) {
            m_hidesBreak = std::exchange(m_hasBroken, true);
            if (!m_hidesBreak) {
                flush();
                m_line.runs.emplace_back();
            }
        }
        m_lowest = !m_hasPoints || point.y() < m_lowest.y() ? point : m_lowest;
        m_highest = !m_hasPoints || point.y() >= m_highest.y() ? point : m_highest;
        m_hasPoints = true;
        m_before = point;
    }

    PlotPicture::Line& m_line;
    const PlotColumns& m_columns;
    std::uint64_t m_next = 0;
    std::optional<QPointF> m_before;
    bool m_isBroken = true;

    // Of the column that is being filled.
    std::uint64_t m_column = 0;
    QPointF m_lowest;
    QPointF m_highest;
    bool m_hasPoints = false;
    bool m_hasBroken = false;
    bool m_hasEnded = false;
    bool m_hidesBreak = false;
};

PlotPicture::Line lineOf(const PlottedSeries& series, const PlotColumns& columns)
{
    PlotPicture::Line line{series};
    LineTracer tracer(line, columns);
    series.source->forEach(series.index, columns.frames.first, columns.frames.last,
                           [&tracer](std::uint64_t frame, const Value& value) { tracer.add(frame, value); });
    tracer.flush();
    return line;
}

PlotPicture::Lane laneOf(const PlottedSeries& series, const PlotColumns& columns)
{
    constexpr std::size_t mostInColumn = 3;
    const auto length = static_cast<double>(columns.length);
    PlotPicture::Lane lane{series};
    std::vector<PlotPicture::State> brief;
    std::optional<PlotPicture::State> open;
    const auto close = [&](const PlotPicture::State& state) {
        if (state.span.length() >= length) {
            lane.states.push_back(state);
            return;
        }
        std::size_t count = 0;
        for (auto other = brief.rbegin(); other != brief.rend() && state.span.from - other->span.from < length;
             ++other) {
            if (other->value == state.value || ++count == mostInColumn)
                return;
        }
        brief.push_back(state);
    };
    series.source->forEach(series.index, columns.frames.first, columns.frames.last,
                           [&](std::uint64_t frame, const Value& value) {
                               const FrameSpan span{endOfFrame(frame) - 0.5, endOfFrame(frame) + 0.5};
                               if (open && open->span.to == span.from && open->value == value) {
                                   open->span.to = span.to;
                                   return;
                               }
                               if (open)
                                   close(*open);
                               open = PlotPicture::State{span, value};
                           });
    if (open)
        close(*open);
    lane.states.insert(lane.states.end(), brief.begin(), brief.end());
    return lane;
}

std::vector<FrameSpan> unknownTo(const QuerySeries& query, const PlotColumns& columns)
{
    std::vector<FrameSpan> spans;
    std::uint64_t next = columns.frames.first;
    query.forEach(0, columns.frames.first, columns.frames.last, [&](std::uint64_t frame, const Value&) {
        if (frame != next)
            columns.add(spans, next, frame - 1);
        next = frame + 1;
    });
    if (next <= columns.frames.last)
        columns.add(spans, next, columns.frames.last);
    return spans;
}

} // namespace

std::vector<PlottedSeries> seriesOf(const std::vector<QuerySeriesPtr>& queries,
                                    const std::set<PlottedSeries::Key>& hidden)
{
    std::vector<PlottedSeries> all;
    for (const QuerySeriesPtr& query : queries) {
        for (std::size_t index = 0; index < query->series().size(); ++index)
            all.push_back({query, index, all.size()});
    }
    std::erase_if(all, [&hidden](const PlottedSeries& series) { return hidden.contains(series.key()); });
    return all;
}

PlotPicture PlotPicture::of(const std::vector<PlottedSeries>& series, FrameSpan span, FrameRange run, double columns,
                            const std::stop_token& stop)
{
    const auto frameAt = [](double end) { return static_cast<std::uint64_t>(std::max(end, 0.0)); };
    const PlotColumns inSight{
        {std::max(frameAt(std::floor(span.from - 0.5)), run.first),
         std::min(frameAt(std::ceil(span.to - 0.5)), run.last)},
        static_cast<std::uint64_t>(std::max(std::round(span.length() / std::max(columns, 1.0)), 1.0))};
    PlotPicture picture;
    picture.span = span;
    const QuerySeries* query = nullptr;
    for (const PlottedSeries& one : series) {
        throwIfStopped(stop);
        if (one.facts().isLane)
            picture.lanes.push_back(laneOf(one, inSight));
        else
            picture.lines.push_back(lineOf(one, inSight));
        if (std::exchange(query, one.source.get()) != one.source.get())
            std::ranges::copy(unknownTo(*query, inSight), std::back_inserter(picture.unknown));
    }
    bool isFirst = true;
    for (const Line& line : picture.lines) {
        for (const QList<QPointF>& points : line.runs) {
            const auto [lowest, highest] = std::ranges::minmax(points, {}, &QPointF::y);
            picture.low = isFirst ? lowest.y() : std::min(picture.low, lowest.y());
            picture.high = isFirst ? highest.y() : std::max(picture.high, highest.y());
            isFirst = false;
        }
    }
    return picture;
}

} // namespace orrery
