#pragma once

#include "ecs/world/RecordedMoment.h"

namespace orrery {

/// Makes the moments of one history in order, whatever they come from. Each shares with the one before it all that has
/// not changed.
class MomentBuilder {
public:
    using Draft = std::shared_ptr<RecordedMoment>;

    detail::ScheduleStore schedules;

    /// Null before the first.
    [[nodiscard]] const MomentPtr& latest() const { return m_latest; }

    /// With the latest moment's own tables if these are the same, so that comparing pointers tells.
    [[nodiscard]] FrozenView values(detail::FrozenTables tables, std::shared_ptr<const WorldInfo> info) const;

    /// The next moment, with the latest one's revision and trace. The caller fills in its state.
    [[nodiscard]] Draft draft(FrozenView values, Cause cause) const;
    void add(Draft moment);

    /// Stands for a moment that is missing, so that the next is not blamed for it.
    void leaveGap() { ++m_nextPosition; }

    /// These enclose the systems that share a trace, which is whole only at their end.
    void beginRun() { m_firstOfRun = m_untaken.size(); }
    void endRun(FrameTrace trace);

    /// The last moment since `beginRun`, which may still be changed. Null if there is none, or a gap follows it.
    [[nodiscard]] RecordedMoment* lastOfRun() const;

    [[nodiscard]] const std::vector<Draft>& untaken() const { return m_untaken; }
    std::vector<MomentPtr> take();

    /// Drops what is untaken. The next moment follows this one.
    void resumeFrom(const MomentPtr& moment);

private:
    MomentPtr m_latest;
    std::vector<Draft> m_untaken;
    std::size_t m_firstOfRun = 0;
    std::uint64_t m_nextPosition = 0;
    std::uint64_t m_lineage = MomentId::newLineage();
};

} // namespace orrery
