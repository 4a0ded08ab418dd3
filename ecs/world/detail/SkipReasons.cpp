#include "ecs/world/detail/SkipReasons.h"

#include <algorithm>

namespace orrery::detail {
namespace {

/// What the allocator and a shared pointer's counts add to an object.
constexpr std::size_t sharingOverhead = 64;

constexpr auto systemOfEntry = [](const auto& entry) { return std::string_view(entry->system); };

} // namespace

std::size_t SkipReasons::bucketOf(std::string_view system) const
{
    return std::hash<std::string_view>()(system) % m_buckets.size();
}

const SkipReasons::Bucket& SkipReasons::bucket(std::size_t position) const
{
    static const Bucket none;
    return m_buckets[position] ? *m_buckets[position] : none;
}

const SkipReasons::Entry* SkipReasons::find(const Bucket& bucket, std::string_view system)
{
    const auto found = std::ranges::lower_bound(bucket, system, {}, systemOfEntry);
    return found != bucket.end() && (*found)->system == system ? found->get() : nullptr;
}

std::size_t SkipReasons::bytesOf(const Entry& entry)
{
    return sizeof entry + entry.system.size() + entry.reason.size() + (2 * sharingOverhead);
}

std::string_view SkipReasons::reasonOf(std::string_view system) const
{
    const Entry* entry = find(bucket(bucketOf(system)), system);
    return entry ? entry->reason : std::string_view();
}

std::size_t SkipReasons::set(const std::string& system, const std::string& reason)
{
    const Entry entry{system, reason};
    Bucket entries = bucket(bucketOf(system));
    std::erase_if(entries, [&system](const auto& old) { return old->system == system; });
    if (!reason.empty())
        entries.insert(std::ranges::lower_bound(entries, std::string_view(system), {}, systemOfEntry),
                       std::make_shared<const Entry>(entry));
    entries.shrink_to_fit();
    const std::size_t bytes = bytesOf(entry) + (entries.size() * sizeof(Bucket::value_type));
    m_buckets[bucketOf(system)] = std::make_shared<const Bucket>(std::move(entries));
    return bytes;
}

void SkipReasons::forEachChange(const SkipReasons* earlier,
                                const std::function<void(const std::string&, const std::string&)>& visit) const
{
    const SkipReasons none;
    for (std::size_t i = 0; i < m_buckets.size(); ++i) {
        const Bucket& before = (earlier ? *earlier : none).bucket(i);
        if (&before == &bucket(i))
            continue;
        for (const auto& entry : before) {
            if (!find(bucket(i), entry->system))
                visit(entry->system, {});
        }
        for (const auto& entry : bucket(i)) {
            if (const Entry* old = find(before, entry->system); !old || old->reason != entry->reason)
                visit(entry->system, entry->reason);
        }
    }
}

std::size_t SkipReasons::bytesBeyond(const SkipReasons* earlier) const
{
    std::size_t bytes = sizeof *this + sharingOverhead;
    for (std::size_t i = 0; i < m_buckets.size(); ++i) {
        if (!m_buckets[i] || (earlier && earlier->m_buckets[i] == m_buckets[i]))
            continue;
        bytes += (2 * sharingOverhead) + (bucket(i).size() * sizeof(Bucket::value_type));
        for (const auto& entry : bucket(i))
            bytes += earlier && find(earlier->bucket(i), entry->system) == entry.get() ? 0 : bytesOf(*entry);
    }
    return bytes;
}

} // namespace orrery::detail
