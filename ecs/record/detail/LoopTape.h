#pragma once

#include "ecs/record/Tape.h"
#include "ecs/stream/RecordingFile.h"

#include <deque>

namespace orrery::detail {

/// The newest moments, within a time and a size.
class LoopTape {
public:
    /// Throws unless the time is positive.
    explicit LoopTape(const KeepLast& limits);

    void add(const std::vector<MomentPtr>& moments);

    /// With further moments that it does not keep.
    [[nodiscard]] std::vector<std::string> save(const std::filesystem::path& path,
                                                const std::vector<MomentPtr>& latest) const;

private:
    using Clock = std::chrono::steady_clock;

    struct Entry {
        MomentPtr moment;
        Clock::time_point time;
        std::size_t bytes = 0; ///< Beyond those of the moment before it.
    };

    KeepLast m_limits;
    std::deque<Entry> m_entries;
    std::size_t m_bytes = 0;
    bool m_isCutBySize = false;
};

/// Replaces the file only once the new one is whole.
std::vector<std::string> saveKeptFrames(const std::filesystem::path& path, bool hasAny,
                                        const std::function<void(RecordingFile&)>& write);
std::string cutBySizeText(Duration kept, const KeepLast& limits);

} // namespace orrery::detail
