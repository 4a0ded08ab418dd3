#pragma once

#include "ecs/world/Timeline.h"

#include <QStringList>

namespace orrery {

/// "once", "1/3" for a rate, "0.5 s" for an interval, or several of those; empty for every turn.
QString paceText(const std::optional<Pace>& pace, bool once);
/// The number, or "one batch".
QString batchSizeText(std::uint32_t size);

/// Whether two frames had the same threads and batch sizes, so that their times can be pooled.
bool isSplitAlike(const RecordedMoment& one, const RecordedMoment& other);

/// Follows a forward scan of a timeline, and tells which settings each moment changed.
class SettingWatch {
public:
    explicit SettingWatch(const Timeline& timeline) : m_timeline(timeline) {}

    /// A line of plain text for each, such as "Batch size of Think: one batch → 50". The thread count is no part of a
    /// world, so a change of it shows where systems first run with the new one.
    [[nodiscard]] QStringList changesAt(const RecordedMoment& earlier, const RecordedMoment& moment);

private:
    [[nodiscard]] unsigned threadsUpTo(const RecordedMoment& moment) const;

    const Timeline& m_timeline;
    unsigned m_threads = 0; // 0 until a moment has told.
};

} // namespace orrery
