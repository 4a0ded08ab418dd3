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

void History::setBudget(std::size_t bytes)
{
    m_budget = bytes;
    m_main.forgetResolution();
    m_abandoned.forgetResolution();
    trim();
}

void History::append(MomentPtr moment)
{
    if (moment->position < last()->position)
        throw Error("Cannot add a moment before the end of the history; fork first.");
    m_main.append(std::move(moment));
    trim();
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
    if (bytes() <= m_budget)
        return;
    const std::array pinned{m_held.value_or(0), hasAbandoned() ? m_abandoned.front()->position : 0};
    const std::array<detail::Branch::Keep, 3> steps{
        {{m_budget / 4, true, pinned}, {0, true, pinned}, {0, false, pinned}}};
    for (const detail::Branch::Keep& keep : steps) {
        for (bool thinned = true; thinned && bytes() > m_budget;) {
            detail::Branch& larger = m_abandoned.bytes() > m_main.bytes() ? m_abandoned : m_main;
            thinned = larger.thinOne(keep) || (&larger == &m_main ? m_abandoned : m_main).thinOne(keep);
        }
    }
    if (bytes() > m_budget && m_abandoned.bookmarks.empty())
        m_abandoned = {};
}

} // namespace orrery
