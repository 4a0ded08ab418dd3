#pragma once

#include "inspector/analysis/desync/GameRun.h"

namespace orrery {

/// A moment of each of two runs, at which both have done the same so far.
struct MomentPair {
    std::array<MomentPtr, 2> moments;
    std::array<MomentPtr, 2> earlier = {}; ///< The one just before. Null for a run that has not moved.
    MomentPtr culprit = {};                ///< The one whose system or edit is behind a new difference.
    bool exact = true;                     ///< False if the runs have done more than that since the last pair.
    /// Where the runs took several systems in another order: the moment before them, and then the one after each.
    std::array<std::vector<MomentPtr>, 2> reordered = {};
};

/// Goes through two runs side by side, and pairs their moments by frame and system. They must outlive it.
class MomentPairs {
public:
    /// Frame F of the second run is frame F + `offset` of the first.
    MomentPairs(const std::array<GameRun, 2>& runs, std::int64_t offset);

    /// Those of the next frame that has any. None at the end of either run.
    std::vector<MomentPair> nextFrame();
    /// Of the last pairs, as the first run counts.
    [[nodiscard]] std::int64_t frame() const { return m_frame; }

private:
    using Steps = std::span<const GameFrame::Step>;

    void addFrame(const std::array<GameFrame, 2>& frames);
    void addBySystem(Steps left, Steps right);
    void addReordered(Steps left, Steps right);
    void addEnds(Steps left, Steps right, bool exact);
    void passBy(std::size_t side, const GameFrame::Step& step);
    void passUnpaired(std::size_t side, const GameFrame::Step& step);
    void pairLast(const MomentPtr& culprit);

    std::int64_t m_offset;
    std::array<GameRun::Reader, 2> m_readers;
    std::array<std::optional<GameFrame>, 2> m_next;
    std::int64_t m_frame = 0;
    std::vector<MomentPair> m_pairs;
    std::array<MomentPtr, 2> m_last;
    std::array<MomentPtr, 2> m_earlier;
    std::array<bool, 2> m_isWhole{}; // Of the frame at hand.
    bool m_hadGap = false;           // Since the last pair.
    bool m_areLevel = false;
};

} // namespace orrery
