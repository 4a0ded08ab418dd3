#include "tests/support/Checks.h"
#include "tests/support/Extensions.h"
#include "tests/support/Property.h"

namespace orrery::test {
namespace {

/// Runs on the caller, always taking the latest task that may start. A missing
/// dependency therefore shows every time, rather than when threads happen to race.
class ContraryExecutor final : public Executor {
public:
    [[nodiscard]] unsigned threadCount() const override { return 1; }
    [[nodiscard]] unsigned currentThread() const override { return 0; }

    void runGraph(const TaskGraph& graph, const Task& task) override
    {
        std::vector<int> waitsFor(graph.size());
        for (const TaskNode& node : graph) {
            for (const std::size_t dependant : node.dependants)
                ++waitsFor[dependant];
        }
        for (std::size_t done = 0; done < graph.size(); ++done) {
            std::size_t next = graph.size() - 1;
            while (waitsFor[next] != 0)
                --next;
            task(next);
            waitsFor[next] = -1;
            for (const std::size_t dependant : graph[next].dependants)
                --waitsFor[dependant];
        }
    }

    void runBatches(std::size_t count, const Task& task) override { runGraph(TaskGraph(count), task); }
};

class SchedulePropertyTest : public QObject {
    Q_OBJECT

    /// The order of calls shows in the result.
    static void mix(int& into, int number) { into = ((into * 31) + number + 1) % 10'007; }

    template <class Target, class Source>
    static void blend(const Query<Target, const Source>& rows)
    {
        rows.splitThreads([](Target& target, const Source& source) { mix(target.value, source.value); });
    }

    template <class Signal>
    static void announce(const Query<Entity, const A>& rows, EventWrite<Signal> events)
    {
        rows.splitThreads([&](Entity entity, const A& a) {
            Signal signal;
            signal.value = a.value;
            events.raise(entity, signal);
        });
    }

    static void listen(EventRead<Shape> events, ResWrite<A> total)
    {
        events.each([&](Entity, const Shape& event) { mix(total->value, event.value); });
    }

    static void spread(const Query<B>& rows, ResRead<A> total)
    {
        rows.splitThreads([&](B& b) { mix(b.value, total->value); });
    }

    static void replace(const Query<Entity, const B>& rows, Commands commands, Random random)
    {
        rows.splitThreads([&](Entity entity, const B& b) {
            if ((random.stream(entity).next() + static_cast<unsigned>(b.value)) % 5 == 0) {
                commands.destroy(entity);
                commands.add(commands.spawn(A{b.value}, B{}), Square{});
            }
        });
    }

    static void fail(Write<A> values, Commands commands, EventWrite<Circle> events, ResRead<EntityTable> table)
    {
        commands.spawn(A{});
        if (A* first = values.find(table->at(1))) {
            events.raise(table->at(1));
            mix(first->value, 1);
            throw Error("boom");
        }
    }

    static void populate(Registry& world) { world.spawn(A{world.resource<A>().value}, B{}, Circle{}); }

    static SystemHandle addSystemOfKind(Registry& registry, unsigned kind)
    {
        switch (kind) {
        case 0:
            return registry.addSystem("AFromB", blend<A, B>);
        case 1:
            return registry.addSystem("BFromShape", blend<B, Shape>);
        case 2:
            return registry.addSystem("CircleFromA", blend<Circle, A>);
        case 3:
            return registry.addSystem("Circles", announce<Circle>);
        case 4:
            return registry.addSystem("Squares", announce<Square>);
        case 5:
            return registry.addSystem("Listen", listen);
        case 6:
            return registry.addSystem("Spread", spread);
        case 7:
            return registry.addSystem("Replace", replace);
        case 8:
            return registry.addSystem("Fail", fail);
        case 9:
            return registry.addSystem("Populate", populate);
        default:
            return registry.schedule().addSync();
        }
    }

    /// With no executor, it steps through one system at a time.
    static std::string resultOf(const std::vector<std::uint16_t>& choices, const std::shared_ptr<Executor>& executor)
    {
        Registry registry;
        Schedule& schedule = registry.schedule();
        schedule.setExecutor(executor);
        registry.addResource<A>();
        for (int i = 0; i < 8; ++i)
            registry.spawn(A{i}, B{-i + 9}, Circle{{i}});
        for (const unsigned choice : choices) {
            RandomStream dice(choice);
            const auto roll = [&dice](unsigned sides) { return static_cast<unsigned>(dice.next() % sides); };
            SystemHandle system = addSystemOfKind(registry, roll(11));
            system.inBatchesOf(roll(4));
            system.inPhase(roll(3) == 0 ? Phase::PreUpdate : Phase::OnUpdate);
            system.atRate(roll(4) == 0 ? 2 : 1);
            system.inGroup(roll(4) == 0 ? "apart" : "");
        }
        while (schedule.state().frame < 3 || schedule.state().inFrame) {
            if (executor)
                schedule.runFrame();
            else
                schedule.step();
        }
        return (saved(registry) + failuresOf(registry)).toStdString();
    }

private Q_SLOTS:
    void parallelRunsGiveTheSerialResult()
    {
        const auto threads = makeExecutor(3, {{"apart", 1}});
        VERIFY_PROPERTY([&threads] {
            const auto count = *rc::gen::inRange<std::size_t>(2, 14);
            const auto choices = *rc::gen::container<std::vector<std::uint16_t>>(
                count, rc::gen::resize(100, rc::gen::arbitrary<std::uint16_t>()));
            const std::string serial = resultOf(choices, nullptr);
            RC_ASSERT(resultOf(choices, std::make_shared<ContraryExecutor>()) == serial);
            RC_ASSERT(resultOf(choices, threads) == serial);
        });
    }
};

ORRERY_SUITE(SchedulePropertyTest)

} // namespace
} // namespace orrery::test

#include "SchedulePropertyTest.moc"
