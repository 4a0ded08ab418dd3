#include "inspector/analysis/order/FrameSwaps.h"

#include "ecs/history/Diff.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>

namespace orrery {
namespace {

std::vector<SystemInfo>::iterator slotOfSystem(ScheduleState& schedule, const std::string& name)
{
    return std::ranges::find(schedule.systems, name, &SystemInfo::name);
}

bool hasHadItsTurn(const ScheduleState& schedule, const std::string& name)
{
    const SystemInfo* system = schedule.find(name);
    return !system || system->passed;
}

} // namespace

FrameSwaps::FrameSwaps(Rerun& rerun, SnapshotPtr start, std::stop_token stop)
    : m_rerun(rerun), m_stop(std::move(stop)), m_steps{std::move(start)}
{
    m_rerun.restore(*m_steps.front());
    do {
        step();
        const std::vector<CommandGroup>& groups = m_steps.emplace_back(m_rerun.registry().capture())->queuedCommands();
        if (groups.empty() || m_queued.contains(groups.back().origin))
            continue;
        auto& targets = m_queued[groups.back().origin];
        for (const Command& command : groups.back().commands) {
            if (command.action == Command::Action::Spawn)
                targets.emplace(Entity(), intrinsic::alive);
            if ((command.action == Command::Action::Add || command.action == Command::Action::Remove) &&
                !command.entity.isPlaceholder())
                targets.emplace(command.entity, command.type);
        }
    } while (m_steps.back()->schedule().inFrame);
}

std::vector<FrameSwaps::Names> FrameSwaps::conflicts() const
{
    const Snapshot& start = *m_steps.front();
    const std::vector<SystemInfo>& systems = start.schedule().systems;
    std::vector<Names> pairs;
    for (auto first = systems.begin(); first != systems.end(); ++first) {
        for (auto second = first + 1; first->canRun() && !first->passed && second != systems.end(); ++second) {
            if (second->canRun() && (first->access.conflictsWith(second->access, start.schema()) ||
                                     queueAlike({first->name, second->name})))
                pairs.emplace_back(first->name, second->name);
        }
    }
    return pairs;
}

bool FrameSwaps::queueAlike(const Names& pair) const
{
    const auto first = m_queued.find(pair.first);
    const auto second = m_queued.find(pair.second);
    return first != m_queued.end() && second != m_queued.end() &&
           std::ranges::any_of(first->second, [&](const auto& target) { return second->second.contains(target); });
}

OutcomeDifferences FrameSwaps::runSwapped(const Names& pair)
{
    const Snapshot& from = before(pair.first);
    ScheduleState schedule = from.schedule();
    const auto first = slotOfSystem(schedule, pair.first);
    const auto second = slotOfSystem(schedule, pair.second);
    if (second == schedule.systems.end() || second < first) // An earlier system has rearranged them.
        return {};
    const bool staysDeclared =
        std::none_of(first, second + 1, [](const SystemInfo& system) { return system.access.runsAlone(); });
    std::iter_swap(first, second);
    m_rerun.restore(from, std::move(schedule));
    const ScheduleState& now = m_rerun.registry().schedule().state();
    do {
        step();
    } while (now.inFrame && !hasHadItsTurn(now, pair.first));
    if (staysDeclared && hasRejoined(from))
        return {};
    m_swapped = finishFrame();
    return differences(*m_steps.back(), *m_swapped);
}

/// Whether the world is again just as it was at this point, so that the rest of the frame need not run.
bool FrameSwaps::hasRejoined(const Snapshot& from)
{
    const ScheduleState& now = m_rerun.registry().schedule().state();
    const SystemInfo* next = now.inFrame ? now.next() : nullptr;
    const auto asItWas = std::ranges::find_if(m_steps, [next](const SnapshotPtr& step) {
        const SystemInfo* then = step->schedule().inFrame ? step->schedule().next() : nullptr;
        return next && then && then->name == next->name;
    });
    if (asItWas == m_steps.end())
        return false;
    const auto addsNothing = [&from](const Snapshot& world) {
        const auto hasFailed = [](const SystemInfo& system) { return !system.failure.empty(); };
        return world.queuedCommands().size() == from.queuedCommands().size() && world.schedule().tasks.empty() &&
               world.events().size() == (from.schedule().inFrame ? from.events().size() : 0) &&
               std::ranges::none_of(world.schedule().systems, hasFailed);
    };
    if (!addsNothing(**asItWas))
        return false;
    const SnapshotPtr world = m_rerun.registry().capture();
    return addsNothing(*world) && Diff(**asItWas, *world, 0, m_stop).empty();
}

bool FrameSwaps::repeats(const Names& pair)
{
    m_rerun.restore(before(pair.first));
    step();
    return areAlike(*m_steps.back(), *finishFrame());
}

FrameSwaps::Reason FrameSwaps::reasonFor(const Names& pair)
{
    const Snapshot& from = before(pair.first);
    ScheduleState schedule = from.schedule();
    const auto first = slotOfSystem(schedule, pair.first);
    const auto second = slotOfSystem(schedule, pair.second);
    std::vector<std::string> others;
    for (auto other = first + 1; other < second; ++other) {
        if (other->canRun() && (other->access.conflictsWith(first->access, from.schema()) ||
                                other->access.conflictsWith(second->access, from.schema()) ||
                                queueAlike({other->name, pair.first}) || queueAlike({other->name, pair.second})))
            others.push_back(other->name);
    }
    if (others.empty())
        return {};
    bool isOwn = false;
    for (const bool inPlaceOfFirst : {true, false}) {
        const auto [inOrder, swapped] = runAsNeighbours(pair, inPlaceOfFirst);
        if (areAlike(*inOrder, *swapped))
            continue;
        if (areAlike(*inOrder, *m_steps.back()) && areAlike(*swapped, *m_swapped))
            return {};
        isOwn = true;
    }
    return {isOwn, std::move(others)};
}

std::array<SnapshotPtr, 2> FrameSwaps::runAsNeighbours(const Names& pair, bool inPlaceOfFirst)
{
    const Snapshot& from = before(pair.first);
    ScheduleState schedule = from.schedule();
    auto first = slotOfSystem(schedule, pair.first);
    const auto second = slotOfSystem(schedule, pair.second);
    if (inPlaceOfFirst) {
        std::rotate(first + 1, second, second + 1);
    } else {
        first = std::rotate(first, first + 1, second);
    }
    std::array<SnapshotPtr, 2> ends;
    for (SnapshotPtr& end : ends) {
        m_rerun.restore(from, schedule);
        step();
        end = finishFrame();
        std::iter_swap(first, first + 1);
    }
    return ends;
}

OutcomeDifferences FrameSwaps::differences(const Snapshot& one, const Snapshot& other)
{
    OutcomeDifferences found = compareOutcomes(*m_steps.front(), one, other, m_stop);
    if (!found.listed.empty() || Diff(one, other, 0, m_stop).empty())
        return found;
    const auto runOn = [this](const Snapshot& end) {
        m_rerun.restore(end, m_steps.back()->schedule());
        m_rerun.runFrame();
        return m_rerun.registry().capture();
    };
    const SnapshotPtr next = runOn(one);
    found = compareOutcomes(*m_steps.front(), *next, *runOn(other), m_stop);
    // A frame that never ends the same way twice says nothing about the ids.
    if (found.listed.empty() || !compareOutcomes(*m_steps.front(), *next, *runOn(one), m_stop).listed.empty())
        return {};
    found.areOfNextFrame = true;
    return found;
}

bool FrameSwaps::areAlike(const Snapshot& one, const Snapshot& other)
{
    return differences(one, other).listed.empty();
}

const Snapshot& FrameSwaps::before(const std::string& system) const
{
    std::size_t last = 0;
    while (m_steps[last + 1]->schedule().inFrame && !hasHadItsTurn(m_steps[last + 1]->schedule(), system))
        ++last;
    return *m_steps[last];
}

SnapshotPtr FrameSwaps::finishFrame()
{
    if (m_rerun.registry().schedule().state().inFrame)
        m_rerun.runFrame();
    return m_rerun.registry().capture();
}

void FrameSwaps::step()
{
    Schedule& schedule = m_rerun.registry().schedule();
    schedule.step();
    std::ignore = schedule.takeFailures();
    throwIfStopped(m_stop);
}

} // namespace orrery
