#pragma once

#include "ecs/record/Tape.h"
#include "ecs/record/detail/ColdBytes.h"

#include <deque>

namespace orrery::detail {

/// The newest bytes of a plain recording, within a time and a size. They become moments only when they are saved, so
/// that the game does not pay for that.
class StreamLoop {
public:
    explicit StreamLoop(const KeepLast& limits) : m_limits(limits) {}

    /// Adds to the frame that was begun last.
    void add(std::string_view bytes);

    /// Comes right after BeginFrame. Now and then it asks for a keyframe, which is to come through `add`.
    void beginFrame(const std::function<void()>& writeKeyframe);

    [[nodiscard]] std::vector<std::string> save(const std::filesystem::path& path) const;

private:
    using Clock = std::chrono::steady_clock;

    /// A keyframe, and the frames that follow it.
    struct Segment {
        ColdBytes bytes;
        std::size_t keyframeSize = 0;
        std::vector<Clock::time_point> frameStarts;
    };

    void trim(Clock::time_point now);

    KeepLast m_limits;
    std::deque<Segment> m_segments = std::deque<Segment>(1);
    std::size_t m_size = 0;
    bool m_isCutBySize = false;
};

} // namespace orrery::detail
