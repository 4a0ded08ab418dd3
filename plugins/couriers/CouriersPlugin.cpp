#include "ecs/Ecs.h"
#include "inspector/sdk/Plugin.h"

#include <cmath>

namespace couriers {
namespace {

using namespace orrery;

struct Courier {
    float speed = 120;
    std::uint32_t collected = 0;
};
ORRERY_REFLECT(Courier, speed, collected)

/// The parcels that a courier has still to collect, the next one last.
struct Round {
    std::vector<Entity> parcels;
};
ORRERY_REFLECT(Round, parcels)

struct Parcel {};
ORRERY_REFLECT(Parcel)

struct Claimed {};
ORRERY_REFLECT(Claimed)

struct Stop {
    Entity entity;
    Position position;
};

float distanceBetween(const Position& from, const Position& to)
{
    return std::hypot(to.x - from.x, to.y - from.y);
}

/// Tries every order, which is why it is not done within a frame. The first stop is the courier's own.
Round shortestRound(std::vector<Stop> stops)
{
    Round best;
    float shortest = std::numeric_limits<float>::infinity();
    const std::span parcels = std::span(stops).subspan(1);
    std::ranges::sort(parcels, {}, &Stop::entity);
    do {
        float length = 0;
        for (std::size_t i = 1; i < stops.size(); ++i)
            length += distanceBetween(stops[i - 1].position, stops[i].position);
        if (length < shortest) {
            shortest = length;
            best.parcels.resize(parcels.size());
            std::ranges::transform(parcels, best.parcels.rbegin(), &Stop::entity);
        }
    } while (std::ranges::next_permutation(parcels, {}, &Stop::entity).found);
    return best;
}

std::vector<Stop> findWork(const Query<Entity, const Position, Require<Courier>, Not<Round>>& idle,
                           const Query<Entity, const Position, Require<Parcel>, Not<Claimed>>& waiting)
{
    constexpr std::size_t mostStops = 10;
    std::vector<Stop> stops;
    for (const auto [courier, start] : idle) {
        stops.push_back({courier, start});
        for (const auto [parcel, position] : waiting) {
            if (stops.size() < mostStops)
                stops.push_back({parcel, position});
        }
        break;
    }
    return stops;
}

Task<> dropParcels(Random random, Commands commands)
{
    co_await afterSeconds(0.25);
    RandomStream dice = random.stream();
    const Position position{dice.between(-300, 300), dice.between(-200, 200)};
    commands.spawn(Parcel(), position);
}

/// Nothing is claimed until the plan is done, so a cancelled task leaves nothing half made.
Task<WorldCommand> dispatch()
{
    const std::vector<Stop> stops = co_await withAccess(findWork);
    if (stops.size() < 2)
        co_return nullptr;
    const Round round = co_await inBackground([&stops] { return shortestRound(stops); });
    co_await afterSeconds(1.5); // The courier reads the plan.
    co_return [courier = stops.front().entity, round](Registry& registry) {
        if (!registry.isAlive(courier))
            return;
        for (const Entity parcel : round.parcels) {
            if (registry.isAlive(parcel))
                registry.add<Claimed>(parcel);
        }
        registry.add(courier, round);
    };
}

void collect(const Query<Entity, Courier, Round, Rotation>& couriers, Write<Position> positions, ResRead<Time> time,
             Commands commands)
{
    couriers.each([&](Entity entity, Courier& courier, Round& round, Rotation& rotation) {
        std::erase_if(round.parcels, [&](Entity parcel) { return !positions.find(parcel); });
        if (round.parcels.empty()) {
            commands.remove<Round>(entity);
            return;
        }
        Position& at = positions.require(entity);
        const Position& goal = positions.require(round.parcels.back());
        const float stride = courier.speed * static_cast<float>(time->dt);
        rotation.angle = std::atan2(goal.y - at.y, goal.x - at.x);
        if (distanceBetween(at, goal) > stride) {
            at = {at.x + (std::cos(rotation.angle) * stride), at.y + (std::sin(rotation.angle) * stride)};
        } else {
            commands.destroy(round.parcels.back());
            ++courier.collected;
        }
    });
}

/// Systems that are coroutines: they wait for timers, background work and access to the world.
class CouriersPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(Registry& registry) const override
    {
        registry.registerComponent<Parcel>();
        registry.registerComponent<Claimed>();
        registry.addSystem("DropParcels", dropParcels);
        registry.addSystem("Dispatch", dispatch);
        registry.addSystem("Collect", collect);
    }
};

} // namespace
} // namespace couriers

#include "CouriersPlugin.moc"
