#include "ecs/world/SystemInfo.h"

#include "ecs/base/Named.h"

#include <cmath>

namespace orrery {
namespace {

constexpr std::array<std::pair<Phase, std::string_view>, 8> phaseNames = {{{Phase::OnLoad, "OnLoad"},
                                                                           {Phase::PostLoad, "PostLoad"},
                                                                           {Phase::PreUpdate, "PreUpdate"},
                                                                           {Phase::OnUpdate, "OnUpdate"},
                                                                           {Phase::OnValidate, "OnValidate"},
                                                                           {Phase::PostUpdate, "PostUpdate"},
                                                                           {Phase::PreStore, "PreStore"},
                                                                           {Phase::OnStore, "OnStore"}}};

} // namespace

std::string phaseName(Phase phase)
{
    for (const auto& [named, name] : phaseNames) {
        if (named == phase)
            return std::string(name);
    }
    return std::to_string(static_cast<std::int32_t>(phase));
}

std::optional<Phase> parsePhase(std::string_view text)
{
    for (const auto& [phase, name] : phaseNames) {
        if (detail::equalIgnoringCase(name, text))
            return phase;
    }
    if (const auto number = detail::parseExactly<std::int32_t>(text))
        return static_cast<Phase>(*number);
    return std::nullopt;
}

std::vector<Phase> namedPhases()
{
    std::vector<Phase> phases(phaseNames.size());
    std::ranges::transform(phaseNames, phases.begin(), [](const auto& entry) { return entry.first; });
    return phases;
}

bool Access::allows(const Schema& schema, TypeId type, Use use) const
{
    const auto covers = [&](TypeId declared) { return declared == type || schema.isA(type, declared); };
    return exclusive || std::ranges::any_of(writes, covers) || (use == Use::Read && std::ranges::any_of(reads, covers));
}

bool Access::conflictsWith(const Access& other, const Schema& schema) const
{
    const auto overlap = [&schema](const std::vector<TypeId>& left, const std::vector<TypeId>& right) {
        const auto related = [&schema](TypeId one, TypeId another) { return schema.overlap(one, another); };
        return std::ranges::find_first_of(left, right, related) != left.end();
    };
    return runsAlone() || other.runsAlone() || overlap(writes, other.writes) || overlap(writes, other.reads) ||
           overlap(reads, other.writes);
}

bool Pace::isDue(const std::optional<Waited>& waited) const
{
    return !waited || (waited->turns >= rate && waited->seconds >= interval * (1 - detail::timeTolerance));
}

void Pace::validate() const
{
    if (rate == 0)
        throw Error("A rate is 1 or more; disable a system to stop it.");
    if (!std::isfinite(interval) || interval < 0)
        throw Error("An interval is 0 or more seconds, not " + numberText(interval) + '.');
}

const SystemInfo* ScheduleState::find(std::string_view name) const
{
    return detail::findNamed(systems, name);
}

bool ScheduleState::isDue(Phase phase) const
{
    const auto paced = phases.find(phase);
    return paced == phases.end() || paced->second.pace.isDue(paced->second.waited);
}

bool ScheduleState::isDue(const SystemInfo& system) const
{
    return isDue(system.settings.phase) && system.settings.pace.value_or(Pace()).isDue(system.waited);
}

const SystemInfo* ScheduleState::next() const
{
    const auto found = std::ranges::find_if(systems, [this](const SystemInfo& system) { return isWaiting(system); });
    return found == systems.end() ? nullptr : &*found;
}

} // namespace orrery
