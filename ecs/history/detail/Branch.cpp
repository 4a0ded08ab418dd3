#include "ecs/history/detail/Branch.h"

#include "ecs/history/detail/Footprint.h"

#include <algorithm>

namespace orrery::detail {
namespace {

std::vector<Mark> takeMarksAfter(std::vector<Mark>& marks, std::uint64_t position)
{
    const auto first = std::ranges::upper_bound(marks, position, {}, &Mark::position);
    std::vector<Mark> taken(first, marks.end());
    marks.erase(first, marks.end());
    return taken;
}

} // namespace

void Branch::append(MomentPtr moment)
{
    const std::uint64_t position = moment->position;
    if (const auto replaced = m_entries.find(position); replaced != m_entries.end()) {
        m_bytes -= replaced->second.bytes;
        m_unsweptBytes -= position > m_swept ? replaced->second.bytes : 0;
        m_entries.erase(replaced);
        forgetChunkAt(position);
    }
    const std::size_t added = footprintOf(*moment, m_entries.empty() ? nullptr : back().get());
    if (m_entries.empty())
        m_swept = position;
    if (m_entries.empty() || (moment->cause.kind == Cause::Kind::Edit && position == m_start + 1))
        m_start = position;
    m_entries.emplace_hint(m_entries.end(), position, Entry{std::move(moment), added});
    m_bytes += added;
    m_unsweptBytes += position > m_swept ? added : 0;
}

Branch Branch::splitAfter(std::uint64_t position)
{
    Branch future;
    future.m_entries[position] = {m_entries.at(position).moment, 0};
    for (auto entry = m_entries.upper_bound(position); entry != m_entries.end();) {
        future.m_bytes += entry->second.bytes;
        future.m_entries.insert(future.m_entries.end(), m_entries.extract(entry++));
    }
    future.m_start = std::exchange(m_start, std::min(m_start, position));
    m_bytes -= future.m_bytes;
    m_chunks.erase(m_chunks.upper_bound(position), m_chunks.end());
    forgetChunkAt(position);
    future.bookmarks = takeMarksAfter(bookmarks, position);
    future.edits = takeMarksAfter(edits, position);
    future.forgetResolution();
    forgetResolution();
    return future;
}

void Branch::join(Branch future)
{
    m_entries.merge(future.m_entries);
    m_start = std::max(m_start, future.m_start);
    m_bytes += future.m_bytes;
    bookmarks.insert(bookmarks.end(), future.bookmarks.begin(), future.bookmarks.end());
    edits.insert(edits.end(), future.edits.begin(), future.edits.end());
    forgetResolution();
}

bool Branch::thinOne(const Keep& keep)
{
    if (m_entries.size() < 3)
        return false;
    const std::uint64_t stride = m_stride;
    while (!sweep(keep)) {
        restartSweep();
        if (m_stride > back()->frame() && sweep(keep))
            return true;
        if (m_stride > back()->frame()) {
            m_stride = stride;
            restartSweep();
            return false;
        }
        m_stride *= 2;
    }
    return true;
}

void Branch::forgetResolution()
{
    m_stride = 1;
    restartSweep();
}

Timeline Branch::timeline()
{
    constexpr std::size_t chunkSize = 512;
    std::vector<Timeline::Chunk> chunks;
    auto known = m_chunks.begin();
    for (auto entry = m_entries.begin(); entry != m_entries.end();) {
        if (known != m_chunks.end() && known->first == entry->first) {
            chunks.push_back((known++)->second);
            entry = m_entries.upper_bound(chunks.back()->back()->position);
            continue;
        }
        std::vector<MomentPtr> moments;
        for (; entry != m_entries.end() && moments.size() < chunkSize; ++entry) {
            if (known != m_chunks.end() && known->first == entry->first) {
                if (moments.size() + known->second->size() > chunkSize)
                    break;
                known = m_chunks.erase(known); // Thinning has left both small enough to be one.
            }
            moments.push_back(entry->second.moment);
        }
        const bool isGrowing = entry == m_entries.end();
        chunks.push_back(std::make_shared<const std::vector<MomentPtr>>(std::move(moments)));
        if (!isGrowing)
            m_chunks.emplace_hint(known, chunks.back()->front()->position, chunks.back());
    }
    return Timeline(std::move(chunks), bookmarks, edits, m_start);
}

bool Branch::isPinned(std::uint64_t position, const Keep& keep) const
{
    const auto isMarked = [](const std::vector<Mark>& marks, std::uint64_t marked) {
        return std::ranges::binary_search(marks, marked, {}, &Mark::position);
    };
    return position == m_start || std::ranges::count(keep.positions, position) != 0 || isMarked(bookmarks, position) ||
           (keep.edits && (isMarked(edits, position) || isMarked(edits, position + 1)));
}

bool Branch::sweep(const Keep& keep)
{
    for (auto entry = m_entries.upper_bound(m_swept);
         entry != m_entries.end() && std::next(entry) != m_entries.end() && m_unsweptBytes > keep.recentBytes;
         ++entry) {
        const RecordedMoment& moment = *entry->second.moment;
        const bool isOnStride = moment.endsFrame() && moment.frame() % m_stride == 0;
        if (!isOnStride && !isPinned(entry->first, keep)) {
            erase(entry);
            return true;
        }
        m_swept = entry->first;
        m_unsweptBytes -= entry->second.bytes;
    }
    return false;
}

void Branch::restartSweep()
{
    m_swept = m_entries.empty() ? 0 : m_entries.begin()->first;
    m_unsweptBytes = m_entries.empty() ? 0 : m_bytes - m_entries.begin()->second.bytes;
}

void Branch::erase(Entries::iterator entry)
{
    Entry& next = std::next(entry)->second;
    const std::size_t before = entry->second.bytes + next.bytes;
    next.bytes = footprintOf(*next.moment, std::prev(entry)->second.moment.get());
    m_bytes = m_bytes - before + next.bytes;
    m_unsweptBytes = m_unsweptBytes - before + next.bytes;
    forgetChunkAt(entry->first);
    m_entries.erase(entry);
}

void Branch::forgetChunkAt(std::uint64_t position)
{
    const auto later = m_chunks.upper_bound(position);
    if (later != m_chunks.begin() && std::prev(later)->second->back()->position >= position)
        m_chunks.erase(std::prev(later));
}

} // namespace orrery::detail
