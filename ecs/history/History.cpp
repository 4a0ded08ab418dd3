#include "ecs/history/History.h"

#include "ecs/base/Error.h"

#include <algorithm>

namespace orrery {

History::History(MomentPtr first, std::size_t budget) : m_budget(budget)
{
    m_main.append(std::move(first));
}

const Timeline& History::timeline()
{
    if (!m_timeline)
        m_timeline = m_main.timeline();
    return *m_timeline;
}

void History::setBudgets(std::size_t memoryBytes, std::size_t diskBytes)
{
    m_budget = memoryBytes;
    m_diskBudget = diskBytes;
    m_main.forgetResolution();
    m_abandoned.forgetResolution();
    if (m_store)
        m_store->setBudgets(memoryBytes, diskBytes);
    store(ownBytes() > m_budget);
    trim();
}

void History::setStore(std::shared_ptr<MomentStore> store, std::size_t diskBudget)
{
    if (m_store)
        throw Error("The history already has a store.");
    m_store = std::move(store);
    setBudgets(m_budget, diskBudget);
}

void History::settle(bool waits)
{
    if (!m_store)
        return;
    if (waits)
        m_store->wait();
    if (const MomentStore::State now = m_store->state(); std::exchange(m_storeState, now).losses != now.losses)
        forgetLost();
}

std::array<std::uint64_t, 2> History::pinned() const
{
    return {m_held.value_or(0), hasAbandoned() ? m_abandoned.front()->position : 0};
}

void History::forgetLost()
{
    m_main.forgetLost(*m_store, pinned());
    m_abandoned.forgetLost(*m_store, {});
    forgetTimelines();
}

void History::store(bool all)
{
    settle();
    // It begins early, so as to be well ahead by the time that the budget is full.
    if (!m_store || m_diskBudget == 0 ||
        (ownBytes() <= m_budget / 2 && m_storeState.memoryBytes + m_storeState.diskBytes == 0))
        return;
    const std::size_t batch = std::max<std::size_t>(m_budget / 8, 1);
    for (detail::Branch* branch : {&m_main, &m_abandoned}) {
        while (branch->size() > 1 && branch->unstoredBytes() >= (all || branch != &m_main ? 1 : batch)) {
            if (m_storeState.isBehind && !all && !m_waitsForStore)
                return;
            branch->storeSome(*m_store, batch);
            settle(m_storeState.isBehind && m_waitsForStore);
        }
    }
}

void History::append(MomentPtr moment)
{
    if (moment->position < last()->position)
        throw Error("Cannot add a moment before the end of the history; fork first.");
    const std::size_t before = m_main.bytes();
    m_main.append(std::move(moment));
    if (m_store)
        m_store->noteNew(m_main.bytes() - std::min(before, m_main.bytes()));
    trim();
}

void History::adopt(const Timeline& stored)
{
    std::vector<Mark> bookmarks = std::move(m_main.bookmarks);
    m_main = detail::Branch(stored);
    m_main.bookmarks = std::move(bookmarks);
    forgetTimelines();
}

void History::keepOnly(const MomentPtr& moment)
{
    m_main = detail::Branch(moment);
    forgetTimelines();
}

void History::appendEdit(const MomentPtr& moment)
{
    if (moment->position <= last()->position)
        throw Error("Cannot add an edit before the end of the history; fork first.");
    m_main.edits.push_back({moment->position, moment->cause.edit});
    append(moment);
}

void History::forgetEdit(std::uint64_t position)
{
    std::erase_if(m_main.edits, [position](const Mark& edit) { return edit.position == position; });
    forgetTimelines();
}

void History::setBookmark(std::uint64_t position, std::string label)
{
    requireKept(position);
    std::vector<Mark>& marks = m_main.bookmarks;
    std::erase_if(marks, [position](const Mark& mark) { return mark.position == position; });
    if (!label.empty())
        marks.insert(std::ranges::upper_bound(marks, position, {}, &Mark::position), {position, std::move(label)});
    trim();
}

std::vector<Mark> History::forkAfter(std::uint64_t position)
{
    requireKept(position);
    if (position == last()->position)
        return {};
    forgetTimelines();
    return std::exchange(m_abandoned, m_main.splitAfter(position)).bookmarks;
}

const Timeline& History::abandoned()
{
    if (!m_abandonedTimeline)
        m_abandonedTimeline = hasAbandoned() ? m_abandoned.timeline() : Timeline();
    return *m_abandonedTimeline;
}

void History::swapFutures()
{
    if (!hasAbandoned())
        throw Error("There is no abandoned future to return to.");
    const std::uint64_t fork = m_abandoned.front()->position;
    m_main.join(std::exchange(m_abandoned, m_main.splitAfter(fork)));
    forgetTimelines();
}

History::Cut History::cutAfter(std::uint64_t position, std::uint64_t revision)
{
    requireKept(position);
    forgetTimelines();
    Cut cut{m_main.splitAfter(position), {}};
    if (hasAbandoned() && (m_abandoned.front()->position > position || m_abandoned.back()->revision >= revision))
        cut.abandoned = std::exchange(m_abandoned, {});
    return cut;
}

void History::putBack(Cut cut)
{
    m_main.join(std::move(cut.moments));
    if (cut.abandoned)
        m_abandoned = std::move(*cut.abandoned);
    if (m_store)
        forgetLost();
    forgetTimelines();
}

void History::requireKept(std::uint64_t position) const
{
    if (!m_main.contains(position))
        throw Error("That moment is no longer in the history.");
}

void History::forgetTimelines()
{
    m_timeline.reset();
    m_abandonedTimeline.reset();
}

void History::trim()
{
    forgetTimelines();
    store(false);
    if (bytes() <= m_budget)
        return;
    const std::array positions = pinned();
    const bool isStoring = m_store && m_diskBudget != 0 && (m_waitsForStore || !m_storeState.isBehind);
    const std::array<detail::Branch::Keep, 3> steps{{{m_budget / 4, true, positions, isStoring},
                                                     {0, true, positions, isStoring},
                                                     {0, false, positions, isStoring}}};
    for (const detail::Branch::Keep& keep : steps) {
        for (bool thinned = true; thinned && bytes() > m_budget;) {
            detail::Branch& larger = m_abandoned.bytes() > m_main.bytes() ? m_abandoned : m_main;
            thinned = larger.thinOne(keep) || (&larger == &m_main ? m_abandoned : m_main).thinOne(keep);
        }
    }
    if (bytes() > m_budget && m_abandoned.bookmarks.empty() && !isStoring)
        m_abandoned = {};
}

} // namespace orrery
