#include "plugins/arena/Scenes.h"

#include "plugins/arena/Classes.h"

namespace arena {
namespace {

using namespace orrery;

void spawnScoreBar(Registry& registry)
{
    const Parent bar{registry.spawn(Name{"score bar"})};
    registry.spawn(Name{"blue end"}, bar, Unit{Team::Blue, {50, 18}}, ScreenSpace());
    registry.spawn(Name{"red end"}, bar, Unit{Team::Red, {210, 18}}, ScreenSpace());
    registry.spawn(Name{"lead"}, bar, Position{130, 18}, ScreenSpace(), LeadMarker{.centre = 130});
}

void spawnTeams(Registry& registry, int captains, std::uint32_t mostAlive)
{
    for (const Team team : {Team::Red, Team::Blue}) {
        const std::string colour = team == Team::Red ? "red" : "blue";
        const float side = team == Team::Red ? -1 : 1;
        const Entity base = registry.spawn(Name{colour + " base"}, Base{{team, {side * 320, 0}}, mostAlive});
        for (int number = 1; number <= captains; ++number) {
            const Unit post{team, {side * 220, static_cast<float>((2 * number) - captains - 1) * 55}};
            const Entity captain =
                registry.spawn(Name{colour + " captain " + std::to_string(number)}, Parent{base}, Captain{{post, 20}});
            registry.spawn(Drone{post, captain});
        }
    }
    spawnScoreBar(registry);
}

} // namespace

void addScenes(Registry& registry)
{
    registry.addScene("Battle", [](Registry& world) { spawnTeams(world, 5, 60); });
    registry.addScene("Duel", [](Registry& world) { spawnTeams(world, 1, 1); });
}

} // namespace arena
