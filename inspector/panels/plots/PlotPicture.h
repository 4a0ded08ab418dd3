#pragma once

#include "inspector/panels/plots/QuerySeries.h"
#include "inspector/widgets/FrameAxis.h"

#include <QPointF>

#include <set>

namespace orrery {

/// One of a plot's series.
struct PlottedSeries {
    using Key = std::pair<std::string, QString>;

    QuerySeriesPtr source;
    std::size_t index = 0;
    std::size_t color = 0; ///< For `categoryColor`. Hiding others does not change it.

    [[nodiscard]] const QuerySeries::Series& facts() const { return source->series()[index]; }
    [[nodiscard]] const Value* valueAt(std::uint64_t frame) const { return source->valueAt(index, frame); }
    /// Stays the same when its query is read anew.
    [[nodiscard]] Key key() const { return {source->text(), facts().name}; }
};

std::vector<PlottedSeries> seriesOf(const std::vector<QuerySeriesPtr>& queries,
                                    const std::set<PlottedSeries::Key>& hidden = {});

/// What is drawn of some series. A frame's value lies where that frame ends on the axis. Where a column of pixels
/// stands for many frames it keeps what stands out, so that no zoom hides a single frame.
struct PlotPicture {
    struct Line {
        PlottedSeries series;
        std::vector<QList<QPointF>> runs = {}; ///< It breaks between them.
        QList<QPointF> ends = {};              ///< After which the value is no longer there.
        std::vector<FrameSpan> nonFinite = {};
    };

    struct State {
        FrameSpan span;
        Value value; ///< Null where it is not there.
    };

    struct Lane {
        PlottedSeries series;
        std::vector<State> states = {}; ///< Brief ones come last, to be drawn wider, over the others.
    };

    FrameSpan span;
    double low = 0;
    double high = 0;
    std::vector<Line> lines;
    std::vector<Lane> lanes;
    std::vector<FrameSpan> unknown; ///< Frames that are not kept, or have no answer.

    /// It goes through every frame of the span that lies in `run`, so it is for a background job.
    static PlotPicture of(const std::vector<PlottedSeries>& series, FrameSpan span, FrameRange run, double columns,
                          const std::stop_token& stop = {});
};

inline double endOfFrame(std::uint64_t frame)
{
    return static_cast<double>(frame) + 0.5;
}

} // namespace orrery
