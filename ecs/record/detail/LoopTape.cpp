#include "ecs/record/detail/LoopTape.h"

#include "ecs/base/Error.h"
#include "ecs/world/detail/Footprint.h"

#include <algorithm>
#include <random>

namespace orrery::detail {

LoopTape::LoopTape(const KeepLast& limits) : m_limits(limits)
{
    if (!std::is_gt(limits.time.count() <=> 0))
        throw Error("KeepLast needs a time of more than 0 seconds.");
}

void LoopTape::add(const std::vector<MomentPtr>& moments)
{
    const Clock::time_point now = Clock::now();
    for (const MomentPtr& moment : moments) {
        const std::size_t bytes = m_entries.empty() ? 0 : footprintOf(*moment, m_entries.back().moment.get());
        m_entries.push_back({moment, now, bytes});
        m_bytes += bytes;
    }
    // The oldest that stays lies between two frames, and the newest frame always stays.
    while (true) {
        const auto next = std::ranges::find_if(m_entries.begin() + 1, m_entries.end(),
                                               [](const Entry& entry) { return !entry.moment->inFrame(); });
        if (m_entries.end() - next < 2)
            return;
        const bool isOld = now - next->time >= m_limits.time;
        if (!isOld && m_bytes <= m_limits.bytes)
            return;
        m_isCutBySize = !isOld;
        std::for_each(m_entries.begin() + 1, next + 1, [this](const Entry& entry) { m_bytes -= entry.bytes; });
        m_entries.erase(m_entries.begin(), next);
    }
}

std::vector<std::string> LoopTape::save(const std::filesystem::path& path, const std::vector<MomentPtr>& latest) const
{
    std::vector<std::string> warnings = saveKeptFrames(path, !m_entries.empty(), [&](RecordingFile& file) {
        for (const Entry& entry : m_entries)
            file.add(entry.moment);
        for (const MomentPtr& moment : latest)
            file.add(moment);
    });
    if (m_isCutBySize)
        warnings.push_back(cutBySizeText(m_entries.back().time - m_entries.front().time, m_limits));
    return warnings;
}

std::string cutBySizeText(Duration kept, const KeepLast& limits)
{
    return "only the last " + std::to_string(std::chrono::round<std::chrono::milliseconds>(kept).count()) +
           " ms fit into the " + std::to_string(limits.bytes) + " bytes of KeepLast";
}

std::vector<std::string> saveKeptFrames(const std::filesystem::path& path, bool hasAny,
                                        const std::function<void(RecordingFile&)>& write)
{
    if (!hasAny)
        throw Error("Cannot save " + path.string() + ": no frame has been recorded yet.");
    std::optional<FileClaim> claim;
    try {
        claim.emplace(path);
    } catch (const Error& error) {
        throw Error("Cannot save " + path.string() + ": " + error.what());
    }
    std::filesystem::path unfinished = path;
    unfinished += '.' + std::to_string(std::random_device()()) + ".part";
    std::vector<std::string> warnings;
    std::error_code failure;
    try {
        RecordingFile file(unfinished);
        write(file);
        warnings = file.finish();
        std::filesystem::rename(unfinished, path, failure);
        if (failure)
            throw Error("Cannot write " + path.string() + ": " + failure.message());
    } catch (...) {
        std::filesystem::remove(unfinished, failure);
        throw;
    }
    return warnings;
}

} // namespace orrery::detail
