#pragma once

#include "ecs/world/DebugShape.h"
#include "ecs/world/RowSet.h"

#include <chrono>
#include <memory>

namespace orrery {
namespace detail {
class FrozenColumn;
} // namespace detail

inline constexpr unsigned maxThreadCount = 256;

using Duration = std::chrono::nanoseconds;

inline double milliseconds(Duration duration)
{
    return std::chrono::duration<double, std::milli>(duration).count();
}

/// A stretch of work on one thread. It starts this long after its frame, leaving out any time spent paused.
struct TimeSpan {
    unsigned thread = 0;
    Duration start{};
    Duration duration{};
};

struct BatchRun {
    TimeSpan time;
    RowRange range;
    std::shared_ptr<const RowSet> rows; ///< The rows of the whole loop, of which `range` picks this batch's.
};

struct SystemRun {
    std::string name;
    TimeSpan time;
    std::size_t rows = 0;          ///< Of its main query.
    std::vector<BatchRun> batches; ///< A system that does not split its rows has them as one batch.
    std::string failure;
    std::shared_ptr<const detail::FrozenColumn> generations;

    /// The entities that a batch worked on, with the ids they had then. Needs `Schedule::setTracingEntities`.
    [[nodiscard]] std::vector<Entity> entitiesOf(const BatchRun& batch) const;
};

/// What ran in one frame, or in the part of it that has run so far.
struct FrameTrace {
    std::uint64_t frame = 0;
    unsigned threadCount = 1;
    bool stepped = false; ///< Systems ran one at a time rather than side by side.
    Duration duration{};
    std::vector<SystemRun> runs; ///< In schedule order.
    Duration
        capture{}; ///< What a Recorder spent. It is part of no system's time, but most of it is part of `duration`.
};

/// Something that a system printed.
struct LogLine {
    std::string system;
    Entity entity; ///< The row that it was at, if any.
    std::string text;
};

/// A system or task that threw, or a queued command that could not be applied.
struct Failure {
    enum class Source : std::uint8_t { System, Command, Task };

    std::uint64_t frame = 0;
    std::string system;
    std::string message;
    Source source = Source::System;
    bool disabledSystem = false;

    /// The whole report, as a sentence for users.
    [[nodiscard]] std::string text() const;
};

} // namespace orrery
