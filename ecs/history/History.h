#pragma once

#include "ecs/history/detail/Branch.h"

namespace orrery {

/// Keeps moments within a memory budget. One thread uses it; others read its `timeline`.
///
/// When the budget is full, old history is thinned to frame ends, and then to every 2nd, 4th, 8th frame and so on. The
/// newest quarter of the budget goes after all of that, and last the moments that undo needs. The first moment, the
/// start, the last, bookmarks and the one that is held always stay, even if they alone exceed the budget.
///
/// With a store, moments go there before that happens, and the timeline still has them all. It shows the thinned ones
/// only where the store has given up its oldest, or could not keep up.
class History {
public:
    static constexpr std::size_t defaultBudget = std::size_t{512} << 20U;
    static constexpr std::size_t defaultDiskBudget = std::min<std::uint64_t>(std::uint64_t{4} << 30U, SIZE_MAX);

    explicit History(MomentPtr first, std::size_t budget = defaultBudget);
    /// Of moments that lie elsewhere, as those of a Recording do.
    explicit History(const Timeline& stored, std::size_t budget = defaultBudget) : m_main(stored), m_budget(budget) {}

    [[nodiscard]] const Timeline& timeline();
    [[nodiscard]] const MomentPtr& last() const { return m_main.back(); }
    /// As in Timeline.
    [[nodiscard]] const MomentPtr& start() const { return m_main.start(); }
    [[nodiscard]] std::size_t bytes() const { return ownBytes() + std::min(m_storeState.memoryBytes, m_budget / 2); }
    [[nodiscard]] std::size_t budget() const { return m_budget; }
    void setBudget(std::size_t bytes) { setBudgets(bytes, m_diskBudget); }
    void setBudgets(std::size_t memoryBytes, std::size_t diskBytes);

    /// "ecs/stream/DiskStore.h" makes one. A history takes no second.
    void setStore(std::shared_ptr<MomentStore> store, std::size_t diskBudget = defaultDiskBudget);
    [[nodiscard]] std::size_t diskBudget() const { return m_diskBudget; }
    /// As of the last change, or the last call of `settle`.
    [[nodiscard]] const MomentStore::State& storeState() const { return m_storeState; }
    /// Takes note of what the store has done since. With `waits`, that is all that it has been given.
    void settle(bool waits = false);
    /// For moments that are in no hurry, such as a file's: `append` then waits for the store, and so drops none.
    void setWaitsForStore(bool waits) { m_waitsForStore = waits; }

    /// A moment at the last one's position takes its place; one before that throws.
    void append(MomentPtr moment);

    /// Takes a later state of the timeline that it was made of. Its own bookmarks stay.
    void adopt(const Timeline& stored);

    /// Drops all else. Its memory is not counted, which would take time for each value.
    void keepOnly(const MomentPtr& moment);

    /// Like `append`, for an edit that can be undone: the moment before it is kept too.
    void appendEdit(const MomentPtr& moment);

    /// The edit at that position is no longer offered for undoing.
    void forgetEdit(std::uint64_t position);

    /// Keeps the moment that someone is looking at, until another is held.
    void hold(std::optional<std::uint64_t> position) { m_held = position; }

    /// Adds or renames one, or removes it when the label is empty. Throws unless the moment is kept.
    void setBookmark(std::uint64_t position, std::string label);

    /// Sets aside whatever follows a kept moment, in place of the future that was abandoned before.
    /// Returns the bookmarks that were lost with that one.
    std::vector<Mark> forkAfter(std::uint64_t position);

    /// It begins with the moment that it forked from. Empty when there is none.
    [[nodiscard]] const Timeline& abandoned();

    /// Returns to the abandoned future, and abandons the present one instead.
    void swapFutures();

    /// What `cutAfter` took out.
    struct Cut {
        detail::Branch moments;
        std::optional<detail::Branch> abandoned;
    };
    /// Takes out whatever follows a kept moment. The abandoned future goes too if it forks from there, or has that
    /// revision.
    Cut cutAfter(std::uint64_t position, std::uint64_t revision);
    /// Nothing may have been added since the cut.
    void putBack(Cut cut);

private:
    void requireKept(std::uint64_t position) const;
    [[nodiscard]] std::size_t ownBytes() const { return m_main.bytes() + m_abandoned.bytes(); }
    [[nodiscard]] std::array<std::uint64_t, 2> pinned() const;
    void forgetLost();
    /// `all` leaves nothing for later, however far behind the store is.
    void store(bool all);
    void trim();
    [[nodiscard]] bool hasAbandoned() const { return m_abandoned.size() > 1; }
    void forgetTimelines();

    detail::Branch m_main;
    detail::Branch m_abandoned;
    std::size_t m_budget;
    std::shared_ptr<MomentStore> m_store;
    std::size_t m_diskBudget = 0;
    MomentStore::State m_storeState;
    bool m_waitsForStore = false;
    std::optional<std::uint64_t> m_held;
    std::optional<Timeline> m_timeline;
    std::optional<Timeline> m_abandonedTimeline;
};

} // namespace orrery
