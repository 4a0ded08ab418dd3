#include "inspector/analysis/desync/GameRun.h"

#include <algorithm>

namespace orrery {

GameRun::GameRun(Timeline timeline, std::int64_t first) : m_timeline(std::move(timeline))
{
    Part& whole = m_parts.emplace_back(Part{.begin = m_timeline.front()->position,
                                            .shift = static_cast<std::int64_t>(m_timeline.front()->frame()) - first,
                                            .first = first});
    whole.last = whole.numberOf(*m_timeline.back());
}

GameRun::GameRun(const Timeline& timeline, const std::stop_token& stop)
    : GameRun(timeline, static_cast<std::int64_t>(timeline.front()->state.schedule.frame))
{
    // Thinning may have dropped the moment of a restore, which then shows only in the count of frames.
    const Interest::Sign sign = timeline.firstUnbroken() == 0 ? Interest::Sign::Incident : Interest::Sign::Any;
    timeline.scan(
        {.interest = Interest::inFacts(sign), .stop = stop}, [this](const MomentPtr& earlier, const MomentPtr& moment) {
            const bool isJump = moment->cause.kind == Cause::Kind::Jump;
            if (earlier && (isJump || moment->framesRewound != earlier->framesRewound)) {
                breakAt(moment->position, moment->frame(), static_cast<std::int64_t>(moment->state.schedule.frame),
                        isJump && !moment->inFrame() ? Entry::Restore : Entry::Gap);
            }
            return true;
        });
}

bool GameRun::isOnAnotherEngine() const
{
    // A game that uses the bare probe may tell nothing of its engine, nor of what any system touches.
    const SnapshotPtr last = m_timeline.back()->snapshot();
    const auto& systems = last->schedule().systems;
    return last->info().provenance != Provenance() ||
           (!systems.empty() &&
            std::ranges::all_of(systems, [](const SystemInfo& system) { return system.access.exclusive; }));
}

void GameRun::leaveOutFrom(std::uint64_t position, std::int64_t last)
{
    Part& open = m_parts.back();
    if (position < open.end) {
        open.end = position;
        open.last = std::min(open.last, open.numberOf(*m_timeline.factsAt(m_timeline.indexAt(position - 1))));
    }
    m_rollbackCount += open.last > last ? 1U : 0U;
    while (m_parts.size() > 1 && m_parts.back().first > last)
        m_parts.pop_back();
    m_parts.back().last = std::min(m_parts.back().last, last);
}

void GameRun::breakAt(std::uint64_t position, std::uint64_t recorded, std::int64_t number, Entry entry)
{
    leaveOutFrom(position, entry == Entry::Restore ? number : number - 1);
    if (m_parts.back().last < m_parts.back().first)
        m_parts.pop_back();
    Part& part = m_parts.emplace_back(Part{
        .begin = position, .shift = static_cast<std::int64_t>(recorded) - number, .first = number, .entry = entry});
    part.last = part.numberOf(*m_timeline.back());
}

GameRun::Reader::Reader(const GameRun& run, std::int64_t from) : m_run(&run), m_from(from)
{
    while (m_part + 1 < run.m_parts.size() && run.m_parts[m_part].last < from)
        ++m_part;
    enterPart();
    advance();
}

void GameRun::Reader::enterPart()
{
    const Part& part = m_run->m_parts[m_part];
    m_index = m_run->m_timeline.indexAt(part.begin);
    if (m_from > part.first)
        m_index =
            std::max(m_index, m_run->m_timeline.indexAtFrame(static_cast<std::uint64_t>(m_from + part.shift - 1)));
}

void GameRun::Reader::advance()
{
    const Timeline& timeline = m_run->m_timeline;
    const MomentPtr earlier = std::exchange(m_moment, nullptr);
    while (!m_moment) {
        const Part& part = m_run->m_parts[m_part];
        MomentPtr moment = m_index < timeline.size() ? timeline[m_index++] : nullptr;
        if (!moment || moment->position >= part.end || part.numberOf(*moment) > part.last) {
            if (m_part + 1 == m_run->m_parts.size())
                return;
            ++m_part;
            enterPart();
            continue;
        }
        // Where there is damage, the last sound moment comes again.
        if (part.numberOf(*moment) < m_from || moment->position < part.begin ||
            (earlier && moment->position <= earlier->position))
            continue;
        m_opensPart = moment->position == part.begin;
        const bool resumes = m_opensPart && m_part != 0 && part.entry == Entry::Restore;
        m_follows = !earlier || (resumes ? m_run->m_parts[m_part - 1].last == part.first
                                         : !m_opensPart && moment->directlyFollows(*earlier));
        m_moment = std::move(moment);
    }
}

std::optional<GameFrame> GameRun::Reader::next()
{
    if (!m_moment)
        return std::nullopt;
    GameFrame frame{.number = m_run->m_parts[m_part].numberOf(*m_moment)};
    for (; m_moment && m_run->m_parts[m_part].numberOf(*m_moment) == frame.number; advance()) {
        const Entry entry = m_opensPart ? m_run->m_parts[m_part].entry : Entry::Gap;
        frame.onlyEndCounts = frame.onlyEndCounts || entry == Entry::RestoreInFrame;
        if (entry == Entry::Restore) {
            // What was put in for the next frame, such as a guess at the inputs, has been taken back.
            frame.isRestored = true;
            while (!frame.steps.empty() && frame.steps.back().moment->cause.isOutsideSystems())
                frame.steps.pop_back();
        }
        frame.steps.push_back({m_moment, m_follows});
    }
    return frame;
}

} // namespace orrery
