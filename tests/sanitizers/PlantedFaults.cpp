// Commits the fault that its argument names, to show that a sanitizer build would catch one.

#include "ecs/Ecs.h"

#include <atomic>
#include <iostream>
#include <limits>
#include <map>
#include <thread>

namespace orrery::test {
namespace {

/// Two threads write one variable at the same time.
class Race {
public:
    void enter()
    {
        // Relaxed, since any stronger order would make one write come before the other.
        const int arrival = m_steps.fetch_add(1, std::memory_order_relaxed);
        // The writes take turns, because ThreadSanitizer can miss two that land in the same instant.
        waitForSteps(2 + arrival);
        m_shared = arrival;
        m_steps.fetch_add(1, std::memory_order_relaxed);
        waitForSteps(4);
    }

private:
    void waitForSteps(int count) const
    {
        while (m_steps.load(std::memory_order_relaxed) < count)
            std::this_thread::yield();
    }

    std::atomic<int> m_steps = 0;
    alignas(8) int m_shared = 0;
};

void raceBetweenSystems(Registry& registry)
{
    Race race;
    registry.addSystem("First", [&](Read<Position>) { race.enter(); });
    registry.addSystem("Second", [&](Read<Position>) { race.enter(); });
    registry.schedule().runFrame();
}

void raceBetweenBatches(Registry& registry)
{
    Race race;
    registry.create();
    registry.create();
    registry.addSystem("Both",
                       [&](const Query<Position>& rows) { rows.splitThreads(1, [&](Position&) { race.enter(); }); });
    registry.schedule().runFrame();
}

void useAfterFree(Registry& /*registry*/)
{
    const Position* position = nullptr;
    {
        Registry gone;
        position = gone.find<const Position>(gone.create());
    }
    std::cout << position->x << '\n';
}

void signedOverflow(Registry& registry)
{
    const int sum = std::numeric_limits<int>::max() + static_cast<int>(registry.create().index);
    std::cout << sum << '\n';
}

} // namespace
} // namespace orrery::test

int main(int argc, char** argv)
try {
    using namespace orrery::test;
    const std::map<std::string_view, void (*)(orrery::Registry&)> faults{{"race-between-systems", raceBetweenSystems},
                                                                         {"race-between-batches", raceBetweenBatches},
                                                                         {"use-after-free", useAfterFree},
                                                                         {"signed-overflow", signedOverflow}};
    orrery::Registry registry;
    registry.schedule().setExecutor(orrery::makeExecutor(2));
    faults.at(argc == 2 ? argv[1] : "")(registry);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
