#pragma once

#include "ecs/world/Timeline.h"
#include "inspector/widgets/FrameAxis.h"

#include <QColor>
#include <QImage>
#include <QStringList>

#include <map>
#include <stop_token>

namespace orrery {

/// Frames as bars of their systems' times. Where a bar must stand for several frames, it is the slowest of them.
struct FramePicture {
    struct Look {
        FrameSpan span;
        QSizeF size;
        double pixelRatio = 1;
        double scale = 1;
        double topBefore = 0;
        std::map<std::string, QColor, std::less<>> colors = {}; ///< By system.
        QColor other = {};                                      ///< For a system that has none.
        QColor kept = {};                                       ///< For the line under the bars.
    };

    struct Bar {
        FrameSpan span;
        std::uint64_t frame = 0;
        std::uint64_t position = 0; ///< Of its last moment.
        std::shared_ptr<const FrameTrace> trace;
        double height = 0; ///< In milliseconds.
        bool isThinned = false;
    };

    /// A mark, and where on the axis it lies.
    using Placed = std::pair<Mark, double>;

    /// The changes of settings that lie too close together to tell apart, at the first of them.
    struct SettingMark {
        std::uint64_t position = 0;
        double place = 0;
        double barStart = 0;
        QStringList changes = {}; ///< The first few.
        std::size_t count = 0;
    };

    FrameSpan span;
    double top = 0; ///< Of the scale, in milliseconds. It suits most bars; a spike goes through it.
    std::vector<Bar> bars;
    std::vector<Placed> failures;
    std::vector<Placed> restarts;
    std::vector<SettingMark> settings;
    QImage image;

    // What the bars were gathered from.
    double framesInBar = 0;
    MomentId last;
    std::size_t momentCount = 0;

    /// It goes through every moment of the span that `earlier` has not, so it is for a background job.
    static FramePicture paint(const Timeline& timeline, const Look& look, const std::stop_token& stop = {},
                              const FramePicture* earlier = nullptr);
};

} // namespace orrery
