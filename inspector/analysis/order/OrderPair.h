#pragma once

#include "inspector/analysis/order/Outcomes.h"

namespace orrery {

/// What is known of the order of two systems.
struct OrderPair {
    enum class Verdict : std::uint8_t {
        Matters,   ///< With the two swapped, a frame ends otherwise.
        BothWrote, ///< It could not be tested, but both changed one field of one entity in a frame.
        Untested,  ///< In some frame.
        Same,
    };

    std::string first; ///< The one that ran first.
    std::string second;
    Verdict verdict = Verdict::Same;

    std::uint64_t frame = 0;    ///< The first that shows it.
    std::uint64_t position = 0; ///< Of the moment at which to look.
    /// As it ran and swapped; or where both wrote, after the first and after the second.
    OutcomeDifferences differences = {};

    /// Where some of the difference in that frame comes from their passing other systems: those it can be due to.
    std::vector<std::string> between = {};
    /// The first frame in which it also matters with the two next to each other.
    std::optional<std::uint64_t> ownFrame = {};

    std::string whyUntested = {}; ///< A sentence that begins with the frame.
};

} // namespace orrery
