#pragma once

#include "ecs/history/Problems.h"
#include "ecs/world/Timeline.h"

#include <QString>

#include <set>

namespace orrery {

class Catalog;
class FlowReader;
class FlowRule;

struct FlowFindings {
    std::vector<Problem> hints = {};    ///< By kind.
    std::set<std::string> hadRows = {}; ///< The systems that had any, in the frames looked at.
    QString skipped = {};               ///< A line on the frames and scripts that were not looked at, if any.

    /// Adds the hints to a moment's problems, and takes out those that say of such a system that it matches nothing.
    void applyTo(std::vector<Problem>& problems) const;
};

/// Finds the hints that show only in how data flowed over many frames. It keeps one frame's moments, and its work is
/// bounded. A gap, or a change of the systems, makes it start anew.
class FlowHints {
public:
    FlowHints(const Catalog& catalog, std::vector<Problem::Kind> ignored = {}, std::stop_token stop = {});
    FlowHints(const FlowHints&) = delete;
    FlowHints& operator=(const FlowHints&) = delete;
    ~FlowHints();

    /// Takes the moments in order. False once it has no use for more.
    bool add(const MomentPtr& moment);
    /// In place of that: looks at the latest frames, as many as its work allows.
    void addLatestOf(const Timeline& timeline);
    /// Or runs so many frames of a copy of the world, but no more than it has a use for.
    void addRunOf(const Snapshot& start, std::uint64_t frames, unsigned threads);

    [[nodiscard]] FlowFindings findings() const;

private:
    /// Whether any kind that frames bear on is not ignored.
    [[nodiscard]] bool isWanted() const;
    [[nodiscard]] QString skipped() const;
    /// Notes that the frames go on to there.
    void reach(const RecordedMoment& moment);
    void noteRows(const RecordedMoment& moment);
    void restart(const RecordedMoment& moment);
    void lookAtFrame();

    const Catalog& m_catalog;
    std::vector<Problem::Kind> m_ignored;
    std::stop_token m_stop;
    std::unique_ptr<FlowReader> m_flow;
    std::vector<std::unique_ptr<FlowRule>> m_rules;
    std::vector<MomentPtr> m_moments; // From the end of the last frame on.
    std::set<std::string> m_hadRows;
    std::optional<std::uint64_t> m_startFrame; // The whole frames that there are follow this one,
    std::uint64_t m_endFrame = 0;              // and end with this.
    std::string m_whyNotRun;
    std::uint64_t m_firstFrame = 0; // Of those looked at.
    std::size_t m_cost = 0;
    bool m_isDone = false;
};

} // namespace orrery
