#pragma once

#include "ecs/query/QuerySyntax.h"
#include "ecs/world/Timeline.h"

namespace orrery {

/// The frames before one moment, which `was` looks at. Copies share what they have read, and any thread may use one.
class Past {
public:
    /// Of a world that has no history.
    Past() = default;
    /// As seen from a moment in that frame.
    Past(Timeline timeline, std::uint64_t frame);

    [[nodiscard]] bool empty() const { return !m_ends; }
    [[nodiscard]] std::uint64_t frame() const { return m_frame; }
    [[nodiscard]] Past from(std::uint64_t frame) const;

    /// For going forwards through moments that no timeline has yet, or that are quicker to keep than to read again.
    /// It holds on to the ends of frames within reach.
    void follow(const MomentPtr& earlier, const MomentPtr& moment, const TimeBack& reach);

    /// The last moment of a frame. Where a game was only looked at now and then, the last look by then.
    /// Null if it is not kept.
    [[nodiscard]] MomentPtr endOf(std::uint64_t frame) const;

    /// The earliest that it may have.
    [[nodiscard]] std::uint64_t firstFrame() const;

private:
    struct Ends;

    std::shared_ptr<Ends> m_ends;
    std::uint64_t m_frame = 0;
};

/// The frames that it spans, with seconds going by the world's `Time.dt`. Empty for seconds where there is none.
std::optional<std::uint64_t> framesIn(const TimeBack& span, const WorldView& world);

} // namespace orrery
