#include "ecs/record/detail/StreamLoop.h"

#include "ecs/record/detail/LoopTape.h"
#include "ecs/stream/LiveStream.h"

namespace orrery::detail {

void StreamLoop::add(std::string_view bytes)
{
    m_segments.back().bytes.add(bytes);
    m_size += bytes.size();
}

void StreamLoop::beginFrame(const std::function<void()>& writeKeyframe)
{
    const Clock::time_point now = Clock::now();
    Segment& last = m_segments.back();
    const std::size_t sinceKeyframe = last.bytes.size() - last.keyframeSize;
    // Only whole segments can go, so each is a small part of what is kept.
    if (!last.frameStarts.empty() &&
        (sinceKeyframe >= m_limits.bytes / 4 ||
         (sinceKeyframe >= 8 * last.keyframeSize && now - last.frameStarts.front() >= m_limits.time / 4))) {
        m_segments.emplace_back().bytes.takeSpareMemory(last.bytes);
        writeKeyframe();
    }
    Segment& current = m_segments.back();
    if (current.frameStarts.empty())
        current.keyframeSize = current.bytes.size();
    current.frameStarts.push_back(now);
    trim(now);
}

void StreamLoop::trim(Clock::time_point now)
{
    // The frame that has ended last always stays.
    while (m_segments.size() > (m_segments.back().frameStarts.size() == 1 ? 2 : 1)) {
        const bool isOld = now - m_segments[1].frameStarts.front() >= m_limits.time;
        if (!isOld && m_size <= m_limits.bytes)
            return;
        m_isCutBySize = !isOld;
        ColdBytes& oldest = m_segments.front().bytes;
        m_size -= oldest.size();
        oldest.clear();
        m_segments.back().bytes.takeSpareMemory(oldest);
        m_segments.pop_front();
    }
}

std::vector<std::string> StreamLoop::save(const std::filesystem::path& path) const
{
    const std::vector<Clock::time_point>& latest = m_segments.back().frameStarts;
    const auto write = [&](RecordingFile& file) {
        std::ptrdiff_t tooOld = 0; // A frame lasts until the next one starts.
        for (const Segment& segment : m_segments) {
            tooOld += std::ranges::count_if(
                segment.frameStarts, [&](Clock::time_point start) { return latest.back() - start >= m_limits.time; });
        }
        std::optional<std::uint64_t> firstFrame;
        LiveStream stream;
        const auto writeMoments = [&](bool isLast) {
            for (const MomentPtr& moment : stream.take(isLast)) {
                firstFrame = firstFrame.value_or(moment->frame() +
                                                 static_cast<std::uint64_t>(std::max<std::ptrdiff_t>(tooOld - 1, 0)));
                if (moment->frame() > firstFrame || (moment->frame() == firstFrame && !moment->inFrame()))
                    file.add(moment);
            }
        };
        for (const Segment& segment : m_segments) {
            const std::size_t skipped = &segment == &m_segments.front() ? 0 : segment.keyframeSize;
            for (const std::string_view piece : segment.bytes.pieces(skipped)) {
                stream.add(piece);
                writeMoments(false);
            }
        }
        writeMoments(true);
    };
    std::vector<std::string> warnings = saveKeptFrames(path, !latest.empty(), write);
    if (m_isCutBySize)
        warnings.push_back(cutBySizeText(latest.back() - m_segments.front().frameStarts.front(), m_limits));
    return warnings;
}

} // namespace orrery::detail
