#pragma once

#include "inspector/analysis/Rerun.h"
#include "inspector/analysis/order/Outcomes.h"

namespace orrery {

/// One frame, run again as it was, and then with two of its systems in other places.
class FrameSwaps {
public:
    using Names = std::pair<std::string, std::string>; ///< In the order in which they ran.

    /// Runs the frame that follows `start`, or the rest of its own.
    FrameSwaps(Rerun& rerun, SnapshotPtr start, std::stop_token stop);

    /// The start, and the world after each step.
    [[nodiscard]] const std::vector<SnapshotPtr>& steps() const { return m_steps; }

    /// The pairs that conflict by their access, that both queued spawns, or changes of one component of one entity.
    [[nodiscard]] std::vector<Names> conflicts() const;

    /// What is different at the frame's end if each takes the other's place. Each keeps its own pace.
    [[nodiscard]] OutcomeDifferences runSwapped(const Names& pair);

    /// Whether running them as they were gives the same end once more.
    [[nodiscard]] bool repeats(const Names& pair);

    struct Reason {
        bool isOwn = true; ///< Their order also matters with the two next to each other, in the place of either.
        std::vector<std::string> others = {}; ///< Those between them that can have a part in it. Empty if none has.
    };

    /// For the pair that was swapped last, if that made a difference.
    [[nodiscard]] Reason reasonFor(const Names& pair);

private:
    /// The last step before the system's turn.
    [[nodiscard]] const Snapshot& before(const std::string& system) const;
    [[nodiscard]] bool queueAlike(const Names& pair) const;
    [[nodiscard]] bool hasRejoined(const Snapshot& from);
    /// The frame's ends with the two next to each other, in their order and in the other.
    [[nodiscard]] std::array<SnapshotPtr, 2> runAsNeighbours(const Names& pair, bool inPlaceOfFirst);
    /// Of two ends of the frame. Where only ids differ, both run one more frame, in the usual order.
    [[nodiscard]] OutcomeDifferences differences(const Snapshot& one, const Snapshot& other);
    [[nodiscard]] bool areAlike(const Snapshot& one, const Snapshot& other);
    SnapshotPtr finishFrame();
    void step();

    Rerun& m_rerun;
    std::stop_token m_stop;
    std::vector<SnapshotPtr> m_steps;
    SnapshotPtr m_swapped;
    std::map<std::string, std::set<std::pair<Entity, TypeId>>> m_queued; // By system. A spawn has no entity.
};

} // namespace orrery
