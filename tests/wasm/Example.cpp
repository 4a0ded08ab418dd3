// Prints a saved world that must be the same on every platform. It keeps to arithmetic that IEEE 754 fixes exactly.

#include "ecs/Ecs.h"
#include "ecs/serial/WorldFile.h"

#include <condition_variable>
#include <iostream>
#include <mutex>
#include <set>
#include <thread>

namespace orrery::test {
namespace {

struct Velocity {
    float x = 0;
    float y = 0;
};
ORRERY_REFLECT(Velocity, x, y)

struct Bounced {
    float speed = 0;
};
ORRERY_REFLECT(Bounced, speed)

/// The sum depends on the order of the events.
struct Tally {
    std::uint64_t bounces = 0;
    double weightedSpeed = 0;
};
ORRERY_REFLECT(Tally, bounces, weightedSpeed)

/// Counts the threads that run batches. The first waits for a second, or it could finish them all by itself.
class ThreadCensus {
public:
    void attend()
    {
        std::unique_lock lock(m_mutex);
        if (!m_threads.insert(std::this_thread::get_id()).second)
            return;
        m_arrived.notify_all();
        m_arrived.wait_for(lock, std::chrono::seconds(30), [this] { return m_threads.size() > 1; });
    }

    [[nodiscard]] std::size_t count() const { return m_threads.size(); }

private:
    std::mutex m_mutex;
    std::condition_variable m_arrived;
    std::set<std::thread::id> m_threads;
};

void bounce(const Query<Entity, const Position, Velocity>& balls, Random random, Commands commands,
            EventWrite<Bounced> events)
{
    balls.splitThreads(16, [&](Entity entity, const Position& position, Velocity& velocity) {
        if (position.y >= 0 || velocity.y >= 0)
            return;
        RandomStream numbers = random.stream(entity);
        velocity.y *= -numbers.between(0.5F, 0.9F);
        events.raise(entity, {velocity.y});
        const std::uint64_t fate = numbers.next() % 5;
        if (fate == 0)
            commands.destroy(entity);
        else if (fate == 1)
            commands.spawn(Position{position.x, 1}, Velocity{numbers.between(-1, 1), 0});
    });
}

void countBounces(EventRead<Bounced> events, ResWrite<Tally> tally)
{
    events.each([&](Entity, const Bounced& event) {
        ++tally->bounces;
        tally->weightedSpeed = (tally->weightedSpeed * 0.99) + event.speed;
    });
}

void install(Registry& registry, ThreadCensus& census)
{
    registry.schedule().setExecutor(makeExecutor(4));
    registry.ensureResource<Tally>();
    registry.addSystem("Fall", [&census](const Query<Position, Velocity>& balls, ResRead<Time> time) {
        const auto dt = static_cast<float>(time->dt);
        balls.splitThreads(16, [&](Position& position, Velocity& velocity) {
            census.attend();
            velocity.y -= 9.81F * dt;
            position.x += velocity.x * dt;
            position.y += velocity.y * dt;
        });
    });
    registry.addSystem("Bounce", bounce);
    registry.addSystem("CountBounces", countBounces);
    // Exceptions must work on workers too.
    registry.addSystem("Fail", [](const Query<const Position>& balls) {
        balls.splitThreads(16, [](const Position&) { throw Error("This system fails on purpose."); });
    });
}

std::string runAndSave(Registry& registry)
{
    for (int frame = 0; frame < 60; ++frame)
        registry.schedule().runFrame();
    for (const Failure& failure : registry.schedule().takeFailures()) {
        if (failure.system != "Fail")
            throw Error(failure.text());
    }
    return worldText(*registry.capture());
}

/// Emscripten reads numbers with code of its own, which must accept and refuse the same texts.
std::string awkwardNumbers()
{
    std::string readings;
    for (const char* text : {"0.1", "-0", ".5", "5e-324", "1e-400", "1e400", "1.7976931348623157e308",
                             "9007199254740993.0", "0x10", " 1.5", "++1.5", "1e", "", "NaN", "-Inf"}) {
        const std::optional<Value> number = parseNumber(text);
        readings += (number ? numberText(*number) : "none") + ' ';
    }
    return readings;
}

Task<> compareThreads(std::shared_ptr<bool> differed)
{
    const std::thread::id own = std::this_thread::get_id();
    const std::thread::id worker =
        co_await inBackground([](const std::stop_token&) { return std::this_thread::get_id(); });
    *differed = worker != own;
}

/// In a world of its own, since the frame in which background work ends is not the same from run to run.
void checkBackgroundWork()
{
    const auto differed = std::make_shared<bool>(false);
    Registry registry;
    registry.schedule().setExecutor(makeExecutor(2));
    registry.commands().launch("CompareThreads", compareThreads(differed));
    registry.schedule().runToCompletion();
    if (!*differed)
        throw Error("Background work did not run on a thread of its own.");
}

std::string firstHalf(ThreadCensus& census)
{
    Registry registry;
    registry.editInfo().plugins = {"balls"};
    registry.editInfo().description = awkwardNumbers();
    install(registry, census);
    RandomStream numbers(7);
    for (int i = 0; i < 300; ++i) {
        const Entity ball = registry.createBare();
        registry.add(ball, Position{numbers.between(-10, 10), numbers.between(0, 3)});
        registry.add(ball, Velocity{numbers.between(-1, 1), 0});
    }
    return runAndSave(registry);
}

/// Going through a save puts the reading of numbers to the test as well.
std::string secondHalf(const std::string& saved, ThreadCensus& census)
{
    Registry registry;
    const WorldHost host{[&census](const std::string&, Registry& loading) {
        install(loading, census);
        return true;
    }};
    if (const std::vector<std::string> warnings = readWorld(JsonText(saved), registry, host); !warnings.empty())
        throw Error(warnings.front());
    return runAndSave(registry);
}

} // namespace
} // namespace orrery::test

int main()
try {
    orrery::test::checkBackgroundWork();
    orrery::test::ThreadCensus before;
    orrery::test::ThreadCensus after;
    std::cout << secondHalf(firstHalf(before), after) << std::flush;
    const std::size_t threads = std::min(before.count(), after.count());
    std::cerr << "Batches ran on " << threads << " threads.\n";
    return threads > 1 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
