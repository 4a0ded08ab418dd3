#pragma once

#include "ecs/history/Problems.h"
#include "ecs/world/Timeline.h"

namespace orrery {

class Catalog;
class FlowReader;
class FlowRule;

/// Finds the hints that show only in how data flowed over many frames. It keeps one frame's moments, and its work is
/// bounded. A gap, or a change of the systems, makes it start anew.
class FlowHints {
public:
    FlowHints(const Catalog& catalog, std::vector<Problem::Kind> ignored = {}, std::stop_token stop = {});
    FlowHints(const FlowHints&) = delete;
    FlowHints& operator=(const FlowHints&) = delete;
    ~FlowHints();

    /// Whether so many frames could give any hint that is not ignored.
    [[nodiscard]] bool canFindAnyIn(std::uint64_t frames) const;

    /// Takes the moments in order. False once it has no use for more.
    bool add(const MomentPtr& moment);
    /// In place of that: looks at the latest frames, as many as its work allows.
    void addLatestOf(const Timeline& timeline);
    /// Or runs so many frames of a copy of the world, but no more than it has a use for.
    void addRunOf(const Snapshot& start, std::uint64_t frames, unsigned threads);

    /// By kind.
    [[nodiscard]] std::vector<Problem> hints() const;

private:
    void restart(const RecordedMoment& moment);
    void lookAtFrame();

    const Catalog& m_catalog;
    std::vector<Problem::Kind> m_ignored;
    std::stop_token m_stop;
    std::unique_ptr<FlowReader> m_flow;
    std::vector<std::unique_ptr<FlowRule>> m_rules;
    std::vector<MomentPtr> m_moments; // From the end of the last frame on.
    std::uint64_t m_firstFrame = 0;
    std::size_t m_cost = 0;
    bool m_isDone = false;
};

} // namespace orrery
