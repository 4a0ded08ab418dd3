#include "ecs/schedule/SystemInfo.h"

#include "ecs/detail/Text.h"

#include <algorithm>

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

bool overlap(const std::vector<TypeId>& left, const std::vector<TypeId>& right)
{
    return std::ranges::find_first_of(left, right) != left.end();
}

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

bool Access::conflictsWith(const Access& other) const
{
    return exclusive || other.exclusive || overlap(writes, other.writes) || overlap(writes, other.reads) ||
           overlap(reads, other.writes);
}

const SystemInfo* ScheduleState::find(std::string_view name) const
{
    const auto found = std::ranges::find(systems, name, &SystemInfo::name);
    return found == systems.end() ? nullptr : &*found;
}

const SystemInfo* ScheduleState::next() const
{
    const auto found =
        std::ranges::find_if(systems, [](const SystemInfo& system) { return system.canRun() && !system.passed; });
    return found == systems.end() ? nullptr : &*found;
}

} // namespace orrery
