#include "inspector/analysis/sweep/SweepReport.h"

#include "ecs/storage/Storage.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace orrery {

double quantileOf(std::span<const double> values, double share)
{
    std::vector<double> sorted(values.begin(), values.end());
    std::ranges::sort(sorted);
    const double place = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - std::floor(place));
}

std::size_t SweepReport::rounds() const
{
    std::size_t most = 0;
    for (const SweepPoint& point : points)
        most = std::max(most, point.times.size());
    return most;
}

const SweepPoint* SweepReport::find(std::uint32_t batchSize, unsigned threads) const
{
    const auto found = std::ranges::find_if(points, [&](const SweepPoint& point) {
        return (!isSplit || point.batchSize == batchSize) && point.threads == threads;
    });
    return found == points.end() ? nullptr : &*found;
}

bool SweepReport::beats(const SweepPoint& one, const SweepPoint& other) const
{
    const std::vector<double>& own = comparedTimes(one);
    const std::vector<double>& others = comparedTimes(other);
    if (own.size() < fewestRounds || others.size() != own.size())
        return false;
    // Round by round, so that drift cancels out. Chance passes this sign test less than once in a hundred times.
    std::size_t losses = 0;
    for (std::size_t round = 0; round < own.size(); ++round)
        losses += own[round] >= others[round] ? 1U : 0U;
    return losses <= (own.size() - fewestRounds) / 4 && quantileOf(own, 0.5) <= 0.95 * quantileOf(others, 0.5);
}

const SweepPoint* SweepReport::winnerOver(const SweepPoint* current) const
{
    const auto fastest = std::ranges::min_element(points, {}, [this](const SweepPoint& point) {
        return point.times.empty() ? std::numeric_limits<double>::infinity() : quantileOf(comparedTimes(point), 0.5);
    });
    const auto losesToIt = [&](const SweepPoint& point) { return beats(*fastest, point); };
    const bool isKnown = current && !current->times.empty();
    const bool wins = isKnown ? losesToIt(*current) : std::ranges::any_of(points, losesToIt);
    return wins ? &*fastest : nullptr;
}

bool SweepReport::hasSameProgramAs(const Snapshot& other) const
{
    const auto stays = std::views::filter([](const SystemInfo& one) { return !one.settings.once; });
    const auto isSameSystem = [this](const SystemInfo& then, const SystemInfo& now) {
        SystemSettings settings = now.settings;
        if (now.name == system)
            settings.batchSize = then.settings.batchSize;
        return then.name == now.name && then.definition == now.definition && then.settings == settings;
    };
    if (!std::ranges::equal(world->schedule().systems | stays, other.schedule().systems | stays, isSameSystem))
        return false;
    const Schema& schema = world->schema();
    for (std::size_t i = 0; &schema != &other.schema() && i < schema.size(); ++i) {
        const TypeInfo& then = schema[static_cast<TypeId>(i)];
        const std::optional<TypeId> namesake = other.schema().find(then.name, then.role);
        if (!namesake) {
            if (world->count(static_cast<TypeId>(i)) != 0)
                return false;
            continue;
        }
        const TypeInfo& now = other.schema()[*namesake];
        if (!sameShape(*then.type, *now.type) ||
            then.storage.value_or(vectorStorage()).name != now.storage.value_or(vectorStorage()).name)
            return false;
    }
    return true;
}

} // namespace orrery
