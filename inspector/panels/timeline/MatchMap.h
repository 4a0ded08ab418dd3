#pragma once

#include "ecs/history/Series.h"
#include "inspector/widgets/FrameAxis.h"

namespace orrery {

/// Where on the axis of frames a query has matches, and where that is not known. Each list is in order.
struct MatchMap {
    struct Stretch {
        MatchingStretch moments;
        FrameSpan span;
        std::uint64_t positionBefore = 0; ///< Of the moment that is kept before its first, or else 0.
    };

    /// Both frames are included.
    struct Gap {
        std::uint64_t firstFrame = 0;
        std::uint64_t lastFrame = 0;
        FrameSpan span;
        std::string cause;
    };

    std::vector<Stretch> stretches;
    std::vector<Gap> unanswered;
    std::vector<Gap> missing;   ///< Moments were thinned out, or are damaged.
    std::optional<Gap> failure; ///< It reaches to the end of any run.

    /// Asks at every moment of those frames, so it is for a background job. Throws QueryError if they begin with the
    /// timeline, and the query's names mean nothing at any of them.
    static MatchMap scan(const Timeline& timeline, const std::string& query, const SeriesScan& how);

    /// Takes the map of the frames that follow, which may begin by repeating the last of these.
    void append(const MatchMap& later);
};

} // namespace orrery
