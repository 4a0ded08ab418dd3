#include "ecs/Ecs.h"
#include "inspector/sdk/Plugin.h"
#include "plugins/boids/SpatialGrid.h"
#include "plugins/examples/Common.h"

#include <cmath>

namespace boids {
namespace {

using namespace orrery;
using examples::Velocity;

struct Flocking {
    float width = 2000;
    float height = 1250;
    float sight = 30;
    float personalSpace = 12;
    float separation = 900;
    float alignment = 2.5F;
    float cohesion = 1.5F;
    float minSpeed = 60;
    float maxSpeed = 120;
};
ORRERY_REFLECT(Flocking, width, height, sight, personalSpace, separation, alignment, cohesion, minSpeed, maxSpeed)

void buildGrid(const Query<const Position, const Velocity>& flock, ResRead<Flocking> rules, ResWrite<SpatialGrid> grid)
{
    std::vector<Sample> samples;
    flock.each([&](const Position& position, const Velocity& velocity) {
        samples.push_back({position.x, position.y, velocity.x, velocity.y});
    });
    *grid = SpatialGrid::of(samples, rules->width, rules->height, rules->sight);
}

Velocity pullOfNeighbours(const Position& position, const Velocity& velocity, const SpatialGrid& grid,
                          const Flocking& rules)
{
    Velocity together;
    Velocity apart;
    float neighbours = 0;
    grid.forEachNear(position.x, position.y, [&](const Sample& other) {
        const float dx = other.x - position.x;
        const float dy = other.y - position.y;
        const float squared = (dx * dx) + (dy * dy);
        if (squared > 0 && squared < rules.sight * rules.sight) {
            ++neighbours;
            together.x += (dx * rules.cohesion) + ((other.velocityX - velocity.x) * rules.alignment);
            together.y += (dy * rules.cohesion) + ((other.velocityY - velocity.y) * rules.alignment);
            if (squared < rules.personalSpace * rules.personalSpace) {
                apart.x -= dx * rules.separation / squared;
                apart.y -= dy * rules.separation / squared;
            }
        }
    });
    neighbours = std::max(neighbours, 1.0F);
    return {(together.x / neighbours) + apart.x, (together.y / neighbours) + apart.y};
}

void steer(const Query<const Position, Velocity>& flock, ResRead<SpatialGrid> grid, ResRead<Flocking> rules,
           ResRead<Time> time)
{
    grid->validate();
    const auto dt = static_cast<float>(time->dt);
    flock.splitThreads([&](const Position& position, Velocity& velocity) {
        const Velocity pull = pullOfNeighbours(position, velocity, *grid, *rules);
        const Velocity wanted{velocity.x + (pull.x * dt), velocity.y + (pull.y * dt)};
        const float speed = std::sqrt((wanted.x * wanted.x) + (wanted.y * wanted.y));
        const float scale = speed > 0 ? std::min(std::max(speed, rules->minSpeed), rules->maxSpeed) / speed : 1;
        velocity = {wanted.x * scale, wanted.y * scale};
    });
}

void fly(const Query<Position, const Velocity>& flock, ResRead<Flocking> rules, ResRead<Time> time)
{
    const auto dt = static_cast<float>(time->dt);
    const auto wrapped = [](float coordinate, float length) {
        return coordinate - (length * std::floor(coordinate / length));
    };
    flock.splitThreads([&](Position& position, const Velocity& velocity) {
        position = {wrapped(position.x + (velocity.x * dt), rules->width),
                    wrapped(position.y + (velocity.y * dt), rules->height)};
    });
}

void face(const Query<Rotation, const Velocity>& flock)
{
    flock.splitThreads(
        [](Rotation& rotation, const Velocity& velocity) { rotation.angle = std::atan2(velocity.y, velocity.x); });
}

/// A flock that finds its neighbours through a grid.
class BoidsPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(Registry& registry) const override
    {
        registry.ensureResource<Flocking>();
        registry.ensureResource<SpatialGrid>();
        registry.addSystem("BuildGrid", buildGrid).inPhase(Phase::PreUpdate);
        registry.addSystem("Steer", steer).inBatchesOf(500);
        registry.addSystem("Fly", fly).inBatchesOf(2500);
        registry.addSystem("Face", face).inBatchesOf(2500);
    }
};

} // namespace
} // namespace boids

#include "BoidsPlugin.moc"
