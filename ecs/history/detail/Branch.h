#pragma once

#include "ecs/world/Timeline.h"

namespace orrery::detail {

/// A line of moments with their marks, which knows its memory and how to thin itself.
class Branch {
public:
    /// What thinning must leave alone, besides the first and last moments, the start and the bookmarks.
    struct Keep {
        std::size_t recentBytes = 0; ///< The newest moments, up to this much.
        bool edits = true;           ///< Each edit, and the moment before it.
        std::span<const std::uint64_t> positions;
    };

    Branch() = default;
    explicit Branch(const MomentPtr& only)
        : m_entries{{only->position, {only, 0}}}, m_start(only->position), m_swept(m_start)
    {
    }

    std::vector<Mark> bookmarks;
    std::vector<Mark> edits;

    [[nodiscard]] std::size_t size() const { return m_entries.size(); }
    [[nodiscard]] std::size_t bytes() const { return m_bytes; }
    [[nodiscard]] const MomentPtr& front() const { return m_entries.begin()->second.moment; }
    [[nodiscard]] const MomentPtr& back() const { return m_entries.rbegin()->second.moment; }
    [[nodiscard]] const MomentPtr& start() const { return m_entries.at(m_start).moment; }
    [[nodiscard]] bool contains(std::uint64_t position) const { return m_entries.contains(position); }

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

private:
    struct Entry {
        MomentPtr moment;
        std::size_t bytes = 0;
    };
    using Entries = std::map<std::uint64_t, Entry>;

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
    std::map<std::uint64_t, Timeline::Chunk> m_chunks; // By first position: stretches that are as last handed out.
};

} // namespace orrery::detail
