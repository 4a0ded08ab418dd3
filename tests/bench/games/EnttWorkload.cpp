// The game of Workload.h in EnTT.

#include "Workload.h"
#include "orrery_entt.hpp"

#include <array>
#include <utility>

namespace {

template <int Number>
struct Component {
    std::array<float, 4> values;
};

struct World {
    entt::registry registry;
    std::vector<entt::entity> entities;
    std::uint32_t random = 1;
};

World& worldOf(int isRecorded)
{
    static std::array<World, 2> worlds;
    return worlds.at(isRecorded ? 0 : 1);
}

template <int... Numbers>
entt::entity spawn(World& world, std::integer_sequence<int, Numbers...> /*types*/)
{
    const entt::entity entity = world.registry.create();
    const std::uint32_t types = workload_archetype(workload_random(&world.random) % WORKLOAD_ARCHETYPES);
    const auto start = static_cast<float>(workload_random(&world.random) % 100);
    const std::array<float, 4> values = {start, 1, 2, 3};
    (((types >> Numbers) & 1U ? void(world.registry.emplace<Component<Numbers>>(entity, values)) : void()), ...);
    return entity;
}

constexpr std::make_integer_sequence<int, WORKLOAD_TYPES> allTypes;

template <int System>
void runSystem(entt::registry& registry, bool isRecorded)
{
    using Written = Component<WORKLOAD_WRITES(System)>;
    using Read = Component<WORKLOAD_READS(System)>;
    static const std::string name = "System" + std::to_string(System);
    if (isRecorded)
        orrery_system(name.c_str());
    registry.view<Written, const Read>().each([](Written& written, const Read& read) {
        for (std::size_t i = 0; i < 4; ++i)
            written.values[i] += read.values[i] * 0.001F;
    });
}

template <int... Systems>
void runSystems(entt::registry& registry, bool isRecorded, std::integer_sequence<int, Systems...> /*systems*/)
{
    (runSystem<Systems>(registry, isRecorded), ...);
}

void runFrame(int isRecorded)
{
    World& world = worldOf(isRecorded);
    runSystems(world.registry, isRecorded, std::make_integer_sequence<int, WORKLOAD_SYSTEMS>());
    if (isRecorded)
        orrery_system("Respawn");
    for (int count = 0; count < WORKLOAD_RESPAWNS; ++count) {
        entt::entity& entity = world.entities[workload_random(&world.random) % WORKLOAD_ENTITIES];
        world.registry.destroy(entity);
        entity = spawn(world, allTypes);
    }
    if (isRecorded)
        orrery_end_frame();
}

template <int... Numbers>
double sumOf(entt::registry& registry, std::integer_sequence<int, Numbers...> /*types*/)
{
    double sum = 0;
    const auto add = [&sum](const auto& storage) {
        for (const auto& component : storage)
            sum += component.values[0];
    };
    (add(registry.storage<Component<Numbers>>()), ...);
    return sum;
}

} // namespace

int main()
{
    for (const int isRecorded : {0, 1}) {
        World& world = worldOf(isRecorded);
        while (world.entities.size() < WORKLOAD_ENTITIES)
            world.entities.push_back(spawn(world, allTypes));
    }
    orrery_entt_attach(worldOf(1).registry);
    return workload_run(runFrame, [](int isRecorded) { return sumOf(worldOf(isRecorded).registry, allTypes); });
}
