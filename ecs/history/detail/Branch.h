#pragma once

#include "ecs/world/MomentStore.h"
#include "ecs/world/Timeline.h"

namespace orrery::detail {

/// A line of moments with their marks, which knows its memory and how to thin itself. Pieces that are stored elsewhere
/// lie over what it has in memory, so that it is thinned only where there are none.
class Branch {
public:
    /// What thinning must leave alone, besides the first and last moments, the start and the bookmarks.
    struct Keep {
        std::size_t recentBytes = 0; ///< The newest moments, up to this much.
        bool edits = true;           ///< Each edit, and the moment before it.
        std::span<const std::uint64_t> positions;
        bool unstored = false; ///< The newest, which no store has been given yet.
    };

    Branch() = default;
    explicit Branch(const MomentPtr& only)
        : m_entries{{only->position, {only, 0}}}, m_start(only->position), m_swept(m_start)
    {
    }

    /// All of its moments count as stored.
    explicit Branch(const Timeline& stored);

    std::vector<Mark> bookmarks;
    std::vector<Mark> edits;
    std::vector<Mark> damage;

    [[nodiscard]] std::size_t size() const { return m_entries.size(); }
    [[nodiscard]] std::size_t bytes() const { return m_bytes; }
    [[nodiscard]] const MomentPtr& front() const { return m_entries.begin()->second.moment; }
    [[nodiscard]] const MomentPtr& back() const { return m_entries.rbegin()->second.moment; }
    [[nodiscard]] const MomentPtr& start() const { return m_entries.at(m_start).moment; }
    [[nodiscard]] bool contains(std::uint64_t position) const { return momentAt(position) != nullptr; }

    /// A moment at the last one's position takes its place.
    void append(MomentPtr moment);

    /// Moves out what comes after a kept moment. The result begins with that moment, and does not count its memory.
    Branch splitAfter(std::uint64_t position);

    /// Takes what `splitAfter` gave at the last moment.
    void join(Branch future);

    /// Drops the oldest moment that the present resolution does not need, and lowers the resolution when there is none.
    /// False if nothing is left to drop.
    bool thinOne(const Keep& keep);

    /// Thinning starts over, from frame ends.
    void forgetResolution();

    [[nodiscard]] Timeline timeline();

    /// About what the moments take that no store has been given.
    [[nodiscard]] std::size_t unstoredBytes() const { return m_unstoredBytes; }
    /// Gives it the oldest of those, up to about so many bytes.
    void storeSome(MomentStore& store, std::size_t bytes);
    /// Lets go of the pieces that it has lost, but for their bookmarks and the moments at these positions.
    void forgetLost(const MomentStore& store, std::span<const std::uint64_t> positions);

private:
    struct Entry {
        MomentPtr moment;
        std::size_t bytes = 0;
    };
    using Entries = std::map<std::uint64_t, Entry>;

    [[nodiscard]] std::vector<Piece>::const_iterator storedFrom(std::uint64_t position) const;
    /// Null if it is not kept.
    [[nodiscard]] MomentPtr momentAt(std::uint64_t position) const;
    void bringBack(std::uint64_t position);
    std::vector<Piece> takeStoredAfter(std::uint64_t position);
    void addChunks(std::vector<Piece>& pieces, Entries::iterator entry, Entries::iterator end);
    [[nodiscard]] bool isPinned(std::uint64_t position, const Keep& keep) const;
    bool sweep(const Keep& keep);
    void restartSweep();
    void erase(Entries::iterator entry);
    void forgetChunkAt(std::uint64_t position);

    Entries m_entries;
    std::size_t m_bytes = 0;
    std::uint64_t m_start = 0;      // As in Timeline.
    std::uint64_t m_stride = 1;     // Old history keeps the end of each frame whose number is a multiple of this.
    std::uint64_t m_swept = 0;      // The position up to which it does.
    std::size_t m_unsweptBytes = 0; // Of the moments after that.
    std::map<std::uint64_t, Piece> m_chunks; // By first position: stretches that are as last handed out.

    std::vector<Piece> m_stored;
    std::uint64_t m_storedUpTo = 0; // Nothing up to here is to be stored any more.
    std::size_t m_unstoredBytes = 0;
    std::uint64_t m_thinnedUpTo = 0; // After this, memory has all that is stored, and is quicker.
};

} // namespace orrery::detail
