#pragma once

#include "inspector/sdk/Session.h"

#include <map>

namespace orrery {

/// In milliseconds. The p95 is by nearest rank.
struct TimeFigures {
    double last = 0;
    double mean = 0;
    double p95 = 0;
    double max = 0;

    /// `times` are oldest first, and not empty.
    static TimeFigures of(std::vector<double> times);
};

struct Timings {
    std::map<std::string, TimeFigures, std::less<>> systems; ///< Those that ran.
    std::optional<TimeFigures> wholeFrame;
    std::optional<TimeFigures> recording;
    std::size_t frameCount = 0;

    /// Over the range. Without one, over the 600 frames up to the moment, or since a batch size or the thread count
    /// last changed.
    static Timings of(const Moment& moment, const std::optional<FrameRange>& range, const std::stop_token& stop = {});
};

} // namespace orrery
