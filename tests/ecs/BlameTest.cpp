#include "ecs/history/Origin.h"
#include "ecs/json/JsonWriter.h"
#include "tests/support/Recorded.h"

namespace orrery::test {
namespace {

struct Speed {
    float x = 0;
    float y = 0;
};
ORRERY_REFLECT(Speed, x, y)

struct Weight {
    float value = 1;
};
ORRERY_REFLECT(Weight, value)

/// Who changed a field, and where a NaN came from.
class BlameTest : public QObject {
    Q_OBJECT

    static constexpr float nan = std::numeric_limits<float>::quiet_NaN();

    static QString historyOf(const Recorded& world, Entity entity, std::string_view field)
    {
        QStringList lines;
        for (const Revision& revision : blame(world.timeline(), world.subject(entity, field))) {
            const Entity root = revision.author.cascadeFrom;
            lines << QString::fromStdString(std::to_string(revision.frame) + ' ' + revision.author.text() +
                                            (root.isNull() ? "" : " from " + toText(root)) + ": " +
                                            toJson(revision.before.value_or(Value())) + '>' +
                                            toJson(revision.after.value_or(Value())));
        }
        return lines.join("; ");
    }

    static QString trailOf(const Recorded& world, Entity entity, std::string_view field)
    {
        QStringList steps;
        for (const Appearance& step :
             findOrigin(world.timeline(), world.timeline().size() - 1, world.subject(entity, field)).steps) {
            steps << QString::fromStdString(
                step.author.text() + ' ' + std::to_string(step.frame) + ' ' + toText(step.subject.entity) + ' ' +
                step.subject.field.text(world.registry.schema()) + (step.isGuess ? "?" : ""));
        }
        return steps.join(" < ");
    }

    static void addDragAndMove(Registry& registry)
    {
        registry.addSystem("Drag", [](const Query<Speed, const Weight>& rows) {
            rows.each([](Speed& speed, const Weight& weight) { speed.x -= speed.x / weight.value; });
        });
        registry.addSystem("Move", [](const Query<Position, const Speed>& rows) {
            rows.each([](Position& position, const Speed& speed) {
                position = {position.x + speed.x, position.y + speed.y};
            });
        });
    }

private Q_SLOTS:
    void systemsAndTheUserAreCreditedAndTheSameValueIsNoChange()
    {
        Recorded world;
        world.registry.spawn(A());
        world.registry.addSystem("Count", countUp).atRate(2);
        world.registry.addSystem("Rewrite", [](const Query<A>& rows) { rows.each([](A& a) { a = A{a.value}; }); });
        world.start();
        world.run(2);
        world.edit([&] { world.registry.require<A>({1}).value = 7; });
        world.run();
        QCOMPARE(historyOf(world, {1}, "A.value"), "1 Count: 0>1; 2 user: 1>7; 3 Count: 7>8");
    }

    void queuedChangesGoToWhoeverQueuedThem()
    {
        Recorded world;
        for (int i = 0; i < 3; ++i)
            world.registry.spawn(A());
        world.registry
            .addSystem("One",
                       [](Commands commands) {
                           commands.add(Entity{1}, A{1});
                           commands.add(Entity{2}, A{1});
                           commands.spawn(A{5});
                       })
            .once();
        world.registry
            .addSystem("Two",
                       [](Commands commands) {
                           commands.add(Entity{2}, A{2});
                           commands.remove<B>(Entity{1});
                       })
            .once();
        world.registry.schedule().addSync();
        world.registry
            .addSystem(
                "Three",
                [](Commands commands) { commands.run([](Registry& registry) { registry.require<A>({3}).value = 3; }); })
            .once();
        world.registry.addSystem("Four", [](Commands commands) { commands.remove<A>(Entity{4}); }).once();
        world.start();
        world.run();
        QCOMPARE(historyOf(world, {1}, "A.value"), "1 One (queued): 0>1");
        QCOMPARE(historyOf(world, {2}, "A.value"), "1 Two (queued): 0>2");
        QCOMPARE(historyOf(world, {3}, "A.value"), "1 Three (queued): 0>3");
        QCOMPARE(historyOf(world, {4}, "A.value"), "1 One (queued): null>5; 1 Four (queued): 5>null");
    }

    void aTasksWritesGoToTheSystemThatLaunchedIt()
    {
        Recorded world;
        world.registry.spawn(A());
        world.registry.addSystem("Later", []() -> Task<> { co_await withAccess(countUp); });
        world.start();
        world.run(2);
        QCOMPARE(historyOf(world, {1}, "A.value"), "2 Later (queued): 0>1");
    }

    void aCascadeGoesToTheDestroyThatBeganIt()
    {
        Recorded world;
        for (const EntityIndex parent : {0U, 1U, 2U, 0U, 4U, 5U})
            world.registry.setParent(world.registry.spawn(A()), {parent});
        world.registry.addSystem("Kill", [](Commands commands) { commands.destroy({1}); });
        world.registry.addSystem("Bystander", [](Commands commands) { commands.spawn(B()); });
        world.start();
        world.run();
        world.edit([&] { world.registry.destroy({4}); });
        QCOMPARE(historyOf(world, {1}, "A.value"), "1 Kill (queued): 0>null");
        QCOMPARE(historyOf(world, {3}, "A.value"), "1 Kill (queued) from 1: 0>null");
        QCOMPARE(historyOf(world, {6}, "A.value"), "1 user from 4: 0>null");
    }

    void aResourceHasAHistoryToo()
    {
        Recorded world;
        world.registry.addResource<A>();
        world.registry.addSystem("Tally", [](ResWrite<A> total) { total->value += 2; });
        world.start();
        world.run();
        QCOMPARE(historyOf(world, {}, "A.value"), "1 Tally: 0>2");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = world.subject({}, "A.valu"); }), "A has no field \"valu\"");
    }

    void nobodyIsBlamedAcrossAGap()
    {
        Recorded world;
        world.registry.spawn(Position(), Speed(), Weight{0});
        addDragAndMove(world.registry);
        world.start(1);
        world.run(9);
        QCOMPARE(historyOf(world, {1}, "Position.x"), R"(9 unknown: 0>"NaN")");
        QCOMPARE(trailOf(world, {1}, "Position.x"), "unknown 9 1 Position.x");
    }

    void aTypeFetchedFromElsewhereIsNotOnlyOfTheRow()
    {
        Recorded world;
        world.registry.spawn(Position(), Speed(), Weight());
        world.start();
        const auto rowTypes = [now = world.timeline()[0]](const char* query) {
            SystemInfo system;
            system.queries.emplace_back().text = query;
            QStringList names;
            for (const TypeId type : rowTypesOf(*now, system))
                names << QString::fromStdString(now->schema().displayName(type));
            return names.join(' ');
        };
        QCOMPARE(rowTypes("Speed, Weight"), "Speed Weight");
        QCOMPARE(rowTypes("Speed, Weight(up)"), "Speed");
        QCOMPARE(rowTypes("Speed, Weight, Weight(up)"), "Speed");
    }

    void theOriginLiesWhereTheNanFirstAppeared()
    {
        Recorded world;
        world.registry.spawn(Position(), Speed(), Weight{0});
        world.registry.spawn(Position(), Speed(), Weight{1});
        addDragAndMove(world.registry);
        world.start();
        world.run(9);
        world.edit([&] { world.registry.require<Weight>({2}).value = 0; });
        world.run(41);
        QCOMPARE(trailOf(world, {1}, "Position.x"), "Move 1 1 Position.x < Drag 1 1 Speed.x?");
        QCOMPARE(trailOf(world, {1}, "Position"), "Move 1 1 Position.x < Drag 1 1 Speed.x?");
        QCOMPARE(trailOf(world, {1}, "Position.y"), "");
        // The other entity's NaN is older, but neither system can read it from here.
        QCOMPARE(trailOf(world, {2}, "Position.x"), "Move 10 2 Position.x < Drag 10 2 Speed.x?");
    }

    void theTrailSurvivesItsSourceBeingMended()
    {
        Recorded world;
        world.registry.spawn(Position(), Speed{0, nan});
        addDragAndMove(world.registry);
        world.start();
        world.run();
        world.edit([&] { world.registry.require<Speed>({1}) = {nan, 0}; });
        world.run();
        QCOMPARE(trailOf(world, {1}, "Position.y"), "Move 1 1 Position.y < start 0 1 Speed.y?");
        QCOMPARE(trailOf(world, {1}, "Position.x"), "Move 2 1 Position.x < user 1 1 Speed.x?");
    }

    void theTrailCrossesReferencesEventsAndResources()
    {
        Recorded world;
        world.registry.spawn(Weight{nan});
        world.registry.spawn(Weight{nan});
        world.registry.spawn(Speed(), Link{{2}, {}});
        world.registry.spawn(Position());
        world.registry.addResource<Weight>();
        world.registry.addSystem("Follow", [](const Query<Speed, const Link>& rows, Read<Weight> weights) {
            rows.each([&](Speed& speed, const Link& link) { speed.x = weights.require(link.to).value; });
        });
        world.registry.addSystem("Tell", [](const Query<Entity, const Speed>& rows, EventWrite<Rotation> events) {
            rows.each([&](Entity entity, const Speed& speed) { events.raise(entity, {speed.x}); });
        });
        world.registry.addSystem("Sum", [](EventRead<Rotation> events, ResWrite<Weight> total) {
            events.each([&](Entity, const Rotation& turn) { total->value += turn.angle; });
        });
        world.registry.addSystem("Place", [](const Query<Position>& rows, ResRead<Weight> total) {
            rows.each([&](Position& position) { position.y = total->value; });
        });
        world.start();
        world.run(3);
        QCOMPARE(trailOf(world, {4}, "Position.y"), "Place 1 4 Position.y < Sum 1 null Weight.value? < Tell 1 3 "
                                                    "Rotation.angle? < Follow 1 3 Speed.x? < start 0 2 Weight.value?");
    }

    void aVeryLongTrailKeepsItsEnds()
    {
        Recorded world;
        world.registry.spawn(Position{nan, 0}, Speed());
        const auto trade = [](const Query<Position, Speed>& rows) {
            rows.each([](Position& position, Speed& speed) { std::swap(position.x, speed.x); });
        };
        world.registry.addSystem("Trade", trade);
        world.start();
        world.run(100);
        const OriginTracker::Trail trail = findOrigin(world.timeline(), 100, world.subject({1}, "Position.x"));
        QVERIFY(trail.steps.size() <= OriginTracker::longestTrail);
        QCOMPARE(trail.steps.size() + trail.leftOut, 101U);
        QCOMPARE(trail.steps.back().author.kind, Author::Kind::Start);
    }
};

ORRERY_SUITE(BlameTest)

} // namespace
} // namespace orrery::test

#include "BlameTest.moc"
