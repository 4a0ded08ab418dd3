#include "tests/support/Checks.h"
#include "tests/support/Extensions.h"

namespace orrery::test {
namespace {

class EventTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anEventNeedsALivingEntityButOutlastsIt()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.raise(Entity{2}, A{7});
        registry.destroy({2});
        VERIFY_REFUSED(registry, "Cannot raise B on entity 2", registry.raise(Entity{2}, B{}));
        QCOMPARE(eventsIn(registry.events<A>()), "2:7");
        QVERIFY(registry.events<A>().of(registry.spawn()).empty());
    }

    void eventsAreReadableAtOnceRepeatedlyAndInOrderUntilARefresh()
    {
        Registry registry;
        fillSixEntities(registry);
        const EventRead<A> events = registry.events<A>();
        registry.raise(Entity{3}, A{1});
        registry.raise(Entity{1}, A{2});
        registry.raise(Entity{3}, A{3});
        QCOMPARE(eventsIn(events), "3:1 1:2 3:3");
        QCOMPARE(eventsIn(events), "3:1 1:2 3:3");
        QCOMPARE(events.of({3}).at(1)->value, 3);
        QCOMPARE(matching(registry, "A"), "2,4,5");
        registry.schedule().refresh();
        QCOMPARE(events.count(), 0U);
    }

    void anEventReachesOnlyTheLaterSystemsOfItsFrame()
    {
        Registry registry;
        fillSixEntities(registry);
        QStringList seen;
        const auto listen = [&](EventRead<A> events) { seen << eventsIn(events); };
        registry.addSystem("Before", listen);
        registry.addSystem("Raise", [](EventWrite<A> events) { events.raise({1}, {5}); }).once();
        registry.addSystem("After", listen);
        registry.raise(Entity{2}, A{9});
        runFrames(registry);
        QCOMPARE(seen, (QStringList{"", "1:5"}));
        QCOMPARE(eventsIn(registry.events<A>()), "1:5");
        registry.schedule().setExecutor(makeExecutor(1));
        runFrames(registry);
        QCOMPARE(seen, (QStringList{"", "1:5", "", ""}));
    }

    void aBaseIncludesItsSubtypesInTheOrderRaised()
    {
        Registry registry;
        const Entity entity = registry.spawn();
        registry.raise(entity, Square{{}, {1}});
        registry.raise(entity, Shape{2});
        registry.raise(entity, Ring{{{3}}});
        registry.raise(entity, Square{{}, {4}});
        QCOMPARE(eventsIn(registry.events<Shape>()), "1:1 1:2 1:3 1:4");
        QCOMPARE(eventsIn(registry.events<Circle>()), "1:3");
    }

    void eventsFromBatchesAndParallelSystemsComeInSystemThenRowOrder()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.schedule().setExecutor(makeExecutor(4));
        registry.addSystem("Squares", [](const Query<Entity, Require<A>>& rows, EventWrite<Square> events) {
            rows.splitThreads(1, [&](Entity entity) { events.raise(entity, {{}, {1}}); });
        });
        registry.addSystem("Circles", [](EventWrite<Circle> events) { events.raise({1}, {{2}}); });
        QString seen;
        registry.addSystem("Listen", [&](EventRead<Shape> events) { seen = eventsIn(events); });
        runFrames(registry);
        QCOMPARE(seen, "2:1 4:1 5:1 1:2");
    }

    void aReaderMayRaiseMoreWithoutSeeingThem()
    {
        Registry registry;
        registry.raise(registry.spawn(), std::make_unique<int>(1));
        const auto events = registry.events<std::unique_ptr<int>>();
        events.each(
            [&](Entity entity, const auto& number) { registry.raise(entity, std::make_unique<int>(*number + 1)); });
        QCOMPARE(events.count(), 2U);
        QCOMPARE(*events.of({1}).at(1)->get(), 2);
    }

    void theFirstEventOfATypeCanBeRaisedInsideEach()
    {
        Registry registry;
        registry.spawn(Circle{{1}});
        registry.spawn(Square{{}, {2}});
        registry.query<Entity, const Shape>().each(
            [&](Entity entity, const Shape& shape) { registry.raise(entity, Circle{shape}); });
        QCOMPARE(eventsIn(registry.events<Shape>()), "1:1 2:2");
    }

    void aFailingSystemsEventsAreDroppedEvenAfterItClearedTheWorld()
    {
        Registry registry;
        registry.addSystem("Idle", [](Read<A>) {});
        registry.addSystem("Broken", [](Registry& world) {
            world.clearEntities();
            world.raise(world.spawn(), A{});
            throw Error("boom");
        });
        runFrames(registry);
        QCOMPARE(registry.events<A>().count(), 0U);
    }
};

ORRERY_SUITE(EventTest)

} // namespace
} // namespace orrery::test

#include "EventTest.moc"
