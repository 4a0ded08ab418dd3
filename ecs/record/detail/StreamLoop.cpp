#include "ecs/record/detail/StreamLoop.h"

#include "ecs/record/detail/LoopTape.h"
#include "ecs/stream/LiveStream.h"

namespace orrery::detail {

void StreamLoop::add(std::string_view bytes)
{
    constexpr std::size_t blockSize = std::size_t{64} << 10U;
    Segment& segment = m_segments.back();
    segment.size += bytes.size();
    m_size += bytes.size();
    while (!bytes.empty()) {
        if (segment.blocks.empty() || segment.blocks.back().size() == blockSize) {
            m_spareBlocks.resize(std::max<std::size_t>(m_spareBlocks.size(), 1));
            segment.blocks.push_back(std::move(m_spareBlocks.back()));
            m_spareBlocks.pop_back();
            segment.blocks.back().clear();
        }
        const std::string_view part = bytes.substr(0, blockSize - segment.blocks.back().size());
        segment.blocks.back() += part;
        bytes.remove_prefix(part.size());
    }
}

void StreamLoop::beginFrame(const std::function<void()>& writeKeyframe)
{
    const Clock::time_point now = Clock::now();
    const Segment& last = m_segments.back();
    const std::size_t sinceKeyframe = last.size - last.keyframeSize;
    // Only whole segments can go, so each is a small part of what is kept.
    if (!last.frameStarts.empty() &&
        (sinceKeyframe >= m_limits.bytes / 4 ||
         (sinceKeyframe >= 8 * last.keyframeSize && now - last.frameStarts.front() >= m_limits.time / 4))) {
        m_segments.emplace_back();
        writeKeyframe();
    }
    Segment& current = m_segments.back();
    if (current.frameStarts.empty())
        current.keyframeSize = current.size;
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
        m_size -= m_segments.front().size;
        m_spareBlocks = std::move(m_segments.front().blocks);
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
        for (const Segment& segment : m_segments) {
            std::size_t skipped = &segment == &m_segments.front() ? 0 : segment.keyframeSize;
            for (const std::string_view block : segment.blocks) {
                stream.add(block.substr(std::min(skipped, block.size())));
                skipped -= std::min(skipped, block.size());
                const bool isLast = block.data() == m_segments.back().blocks.back().data();
                for (const MomentPtr& moment : stream.take(isLast)) {
                    firstFrame = firstFrame.value_or(
                        moment->frame() + static_cast<std::uint64_t>(std::max<std::ptrdiff_t>(tooOld - 1, 0)));
                    if (moment->frame() > firstFrame || (moment->frame() == firstFrame && !moment->inFrame()))
                        file.add(moment);
                }
            }
        }
    };
    std::vector<std::string> warnings = saveKeptFrames(path, !latest.empty(), write);
    if (m_isCutBySize)
        warnings.push_back(cutBySizeText(latest.back() - m_segments.front().frameStarts.front(), m_limits));
    return warnings;
}

} // namespace orrery::detail
