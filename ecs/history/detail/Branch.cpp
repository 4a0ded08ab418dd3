#include "ecs/history/detail/Branch.h"

#include "ecs/world/Input.h"
#include "ecs/world/detail/Footprint.h"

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

Branch::Branch(const Timeline& stored) : Branch(stored.front())
{
    m_entries[stored.back()->position] = {stored.back(), 0};
    bookmarks = stored.bookmarks();
    damage = stored.damage();
    m_stored = stored.pieces();
    m_storedUpTo = m_thinnedUpTo = stored.back()->position;
}

void Branch::append(MomentPtr moment)
{
    const std::uint64_t position = moment->position;
    if (const auto replaced = m_entries.find(position); replaced != m_entries.end()) {
        m_bytes -= replaced->second.bytes;
        m_unsweptBytes -= position > m_swept ? replaced->second.bytes : 0;
        m_entries.erase(replaced);
        forgetChunkAt(position);
        if (position != 0)
            takeStoredAfter(position - 1);
    }
    const std::size_t added = footprintOf(*moment, m_entries.empty() ? nullptr : back().get());
    if (m_entries.empty())
        m_swept = position;
    if (m_entries.empty() ||
        (moment->cause.kind == Cause::Kind::Edit && position == m_start + 1 && !isInputMoment(*moment)))
        m_start = position;
    m_entries.emplace_hint(m_entries.end(), position, Entry{std::move(moment), added});
    m_bytes += added;
    m_unstoredBytes += added;
    m_unsweptBytes += position > m_swept ? added : 0;
}

Branch Branch::splitAfter(std::uint64_t position)
{
    bringBack(position);
    Branch future;
    future.m_storedUpTo = std::max(m_storedUpTo, position);
    future.m_thinnedUpTo = m_thinnedUpTo;
    future.m_stored = takeStoredAfter(position);
    m_thinnedUpTo = std::min(m_thinnedUpTo, position);
    future.m_entries[position] = {m_entries.at(position).moment, 0};
    for (auto entry = m_entries.upper_bound(position); entry != m_entries.end();) {
        future.m_bytes += entry->second.bytes;
        future.m_entries.insert(future.m_entries.end(), m_entries.extract(entry++));
    }
    future.m_start = std::exchange(m_start, std::min(m_start, position));
    m_bytes -= future.m_bytes;
    future.m_unstoredBytes = std::min(m_unstoredBytes, future.m_bytes);
    m_unstoredBytes -= future.m_unstoredBytes;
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
    std::ranges::move(future.m_stored, std::back_inserter(m_stored));
    m_unstoredBytes += future.m_unstoredBytes;
    if (future.m_thinnedUpTo > back()->position)
        m_thinnedUpTo = future.m_thinnedUpTo;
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
    std::vector<Piece> pieces;
    auto entry = m_entries.begin();
    for (auto stored = m_stored.begin(); stored != m_stored.end() && stored->firstPosition <= m_thinnedUpTo;) {
        const std::uint64_t first = stored->firstPosition;
        forgetChunkAt(first);
        addChunks(pieces, entry, m_entries.lower_bound(first));
        do {
            pieces.push_back(*stored++);
        } while (stored != m_stored.end() && stored->firstPosition <= m_thinnedUpTo &&
                 stored->firstPosition == pieces.back().lastPosition + 1);
        m_chunks.erase(m_chunks.lower_bound(first), m_chunks.upper_bound(pieces.back().lastPosition));
        entry = m_entries.upper_bound(pieces.back().lastPosition);
    }
    addChunks(pieces, entry, m_entries.end());
    // A future may have forked after the start.
    return {std::move(pieces),
            {front(), m_start < front()->position ? front() : start(), back(), bookmarks, edits, damage}};
}

void Branch::addChunks(std::vector<Piece>& pieces, Entries::iterator entry, Entries::iterator end)
{
    constexpr std::size_t chunkSize = 512;
    for (auto known = entry == end ? m_chunks.end() : m_chunks.lower_bound(entry->first); entry != end;) {
        if (known != m_chunks.end() && known->first == entry->first) {
            pieces.push_back((known++)->second);
            entry = m_entries.upper_bound(pieces.back().lastPosition);
            continue;
        }
        std::vector<MomentPtr> moments;
        for (; entry != end && moments.size() < chunkSize; ++entry) {
            if (known != m_chunks.end() && known->first == entry->first) {
                if (moments.size() + known->second.size() > chunkSize)
                    break;
                known = m_chunks.erase(known); // Thinning has left both small enough to be one.
            }
            moments.push_back(entry->second.moment);
        }
        pieces.push_back(Piece::of(std::move(moments)));
        if (const bool isGrowing = entry == m_entries.end(); !isGrowing)
            m_chunks.emplace_hint(known, pieces.back().firstPosition, pieces.back());
    }
}

std::vector<Piece>::const_iterator Branch::storedFrom(std::uint64_t position) const
{
    return std::ranges::lower_bound(m_stored, position, {}, &Piece::lastPosition);
}

MomentPtr Branch::momentAt(std::uint64_t position) const
{
    if (const auto entry = m_entries.find(position); entry != m_entries.end())
        return entry->second.moment;
    const auto piece = storedFrom(position);
    const std::size_t count = piece == m_stored.end() ? 0 : piece->countUpTo(position);
    const MomentPtr moment = count == 0 ? nullptr : piece->stretch->at(piece->begin + count - 1);
    return moment && moment->position == position ? moment : nullptr;
}

void Branch::bringBack(std::uint64_t position)
{
    const MomentPtr moment = m_entries.contains(position) ? nullptr : momentAt(position);
    if (!moment)
        return;
    const std::size_t bytes = footprintOf(*moment, std::prev(m_entries.upper_bound(position))->second.moment.get());
    m_entries[position] = {moment, bytes};
    m_bytes += bytes;
    m_unsweptBytes += position > m_swept ? bytes : 0;
    forgetChunkAt(position);
}

std::vector<Piece> Branch::takeStoredAfter(std::uint64_t position)
{
    m_storedUpTo = std::min(m_storedUpTo, position);
    const auto first = storedFrom(position + 1);
    std::vector<Piece> taken(first, m_stored.cend());
    m_stored.erase(first, m_stored.cend());
    if (taken.empty() || taken.front().firstPosition > position)
        return taken;
    if (const std::optional<Piece> before = taken.front().upTo(position))
        m_stored.push_back(*before);
    if (const std::optional<Piece> after = taken.front().after(position))
        taken.front() = *after;
    else
        taken.erase(taken.begin());
    return taken;
}

void Branch::storeSome(MomentStore& store, std::size_t bytes)
{
    auto next = storedFrom(m_storedUpTo + 1);
    auto entry = m_entries.upper_bound(std::max(m_storedUpTo, front()->position));
    // A future that was joined on has brought pieces of its own.
    for (; next != m_stored.end() && (entry == m_entries.end() || entry->first >= next->firstPosition); ++next) {
        m_storedUpTo = next->lastPosition;
        entry = m_entries.upper_bound(m_storedUpTo);
    }
    const MomentPtr leadIn = momentAt(m_storedUpTo);
    std::vector<MomentPtr> moments{leadIn ? leadIn : std::prev(entry)->second.moment};
    // Each piece begins with a whole world, and is read from there.
    const std::size_t least = 4 * m_entries.begin()->second.bytes;
    constexpr std::size_t usualBytes = std::size_t{24} << 20U;
    constexpr std::size_t usualCount = 2048;
    std::size_t taken = 0;
    // An edit may yet take the place of the last moment.
    const auto end = next == m_stored.end() ? std::prev(m_entries.end()) : m_entries.lower_bound(next->firstPosition);
    for (; entry != m_entries.end() && entry != end && taken < bytes; ++entry) {
        if (taken >= least && (taken >= usualBytes || moments.size() > usualCount))
            break;
        moments.push_back(entry->second.moment);
        taken += entry->second.bytes;
    }
    const bool isAll = next == m_stored.end() && (entry == end || entry == m_entries.end());
    m_unstoredBytes = isAll ? 0 : std::max<std::size_t>(m_unstoredBytes - std::min(m_unstoredBytes, taken), 1);
    if (moments.size() == 1)
        return;
    m_storedUpTo = moments.back()->position;
    const std::vector<Piece> pieces = store.put(moments, taken);
    m_stored.insert(next, pieces.begin(), pieces.end());
}

void Branch::forgetLost(const MomentStore& store, std::span<const std::uint64_t> positions)
{
    std::vector<std::uint64_t> needed(positions.begin(), positions.end());
    std::ranges::transform(bookmarks, std::back_inserter(needed), &Mark::position);
    for (const std::uint64_t position : needed) {
        if (const auto piece = storedFrom(position); piece != m_stored.end() && store.hasLost(*piece))
            bringBack(position);
    }
    std::erase_if(m_stored, [&store](const Piece& piece) { return store.hasLost(piece); });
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
         entry != m_entries.end() && std::next(entry) != m_entries.end() && m_unsweptBytes > keep.recentBytes &&
         (!keep.unstored || entry->first < m_storedUpTo);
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
    m_thinnedUpTo = std::max(m_thinnedUpTo, entry->first);
    m_entries.erase(entry);
}

void Branch::forgetChunkAt(std::uint64_t position)
{
    const auto later = m_chunks.upper_bound(position);
    if (later != m_chunks.begin() && std::prev(later)->second.lastPosition >= position)
        m_chunks.erase(std::prev(later));
}

} // namespace orrery::detail
