#include "tests/support/Worlds.h"

namespace orrery::test {
namespace {

class SnapshotTest : public QObject {
    Q_OBJECT

    static void changeAtRandom(Registry& registry, RandomStream& dice)
    {
        const Entity entity = registry.entityAt(static_cast<EntityIndex>(4080 + (dice.next() % 40)));
        const Entity other = registry.entityAt(static_cast<EntityIndex>(4080 + (dice.next() % 40)));
        const int number = static_cast<int>(dice.next() % 100);
        const std::array<std::function<void()>, 9> changes = {
            [&] { registry.create(); },
            [&] { registry.destroy(entity); },
            [&] { registry.add(entity, A{number}); },
            [&] { registry.add(entity, Link{other, {std::to_string(number)}}); },
            [&] { registry.remove<A>(entity); },
            [&] { registry.setParent(entity, other); },
            [&] { registry.commands().spawn(B{number}); },
            [&] { registry.query<A>().each([](A& a) { ++a.value; }); },
            [&] { registry.schedule().runFrame(); }};
        errorOf(changes[dice.next() % changes.size()]); // Dead entities and cycles are refused, which is fine here.
    }

private Q_SLOTS:
    void aSnapshotOutlivesChangesAndItsRegistry()
    {
        SnapshotPtr snapshot;
        {
            Registry registry;
            fillSixEntities(registry);
            snapshot = registry.capture();
            registry.require<A>({4}).value = -1;
            registry.destroy({2});
        }
        QCOMPARE(matching(*snapshot, "A where A.value > 0"), "2,4,5");
    }

    void onlyPagesThatReallyChangedAreCopied()
    {
        Registry registry;
        for (int i = 0; i < 9000; ++i)
            registry.create();
        const TypeId position = registry.schema().require("Position");
        const SnapshotPtr before = registry.capture();
        registry.query<Position, Rotation>().each([](Position& same, Rotation&) { same.x = 0; });
        QVERIFY(registry.capture()->sharesEverything(*before));
        registry.require<Position>({5000}).x = -0.0F;
        const SnapshotPtr after = registry.capture();
        QVERIFY(after->sharesColumn(*before, registry.schema().require("Rotation")));
        QCOMPARE(after->valueAt(position, 1), before->valueAt(position, 1));
        QVERIFY(after->valueAt(position, 5000) != before->valueAt(position, 5000));
    }

    void restoringAnySnapshotGivesBackItsBytesAndItsFuture()
    {
        Registry registry;
        registry.registerComponent<Link>({.storage = mapStorage()});
        for (int i = 0; i < 4110; ++i)
            registry.createBare();
        struct Past {
            SnapshotPtr snapshot;
            QString bytes;
            RandomStream dice;
        };
        std::vector<Past> history;
        RandomStream dice(5);
        const auto advance = [&registry](RandomStream& source) {
            for (int i = 0; i < 25; ++i)
                changeAtRandom(registry, source);
        };
        for (int i = 0; i < 20; ++i, advance(dice))
            history.push_back({registry.capture(), saved(registry), dice});
        for (int i = 0; i < 30; ++i) {
            const std::size_t position = dice.next() % (history.size() - 1);
            Past past = history[position];
            registry.restore(*past.snapshot);
            QCOMPARE(saved(registry), past.bytes);
            advance(past.dice);
            QCOMPARE(saved(registry), history[position + 1].bytes);
        }
    }

    void undeclaredSystemsAreComparedInFull()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.addSystem("Sneaky", [kept = &registry.require<A>({2})](Registry&) { kept->value = 50; });
        std::ignore = registry.capture();
        registry.schedule().runFrame();
        QCOMPARE(matching(*registry.capture(), "A where A.value == 50"), "2");
    }

    void moveOnlyValuesAllowRestoringOnlyWhileUntouched()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.add(Entity{1}, std::make_unique<int>(1));
        const SnapshotPtr before = registry.capture();
        registry.require<A>({2}).value = 8;
        registry.restore(*before);
        QCOMPARE(registry.require<A>({2}).value, 2);
        registry.destroy({1});
        VERIFY_CONTAINS(errorOf([&] { registry.restore(*before); }), "cannot be copied");
        QVERIFY(!registry.isAlive({1}));
    }
};

ORRERY_SUITE(SnapshotTest)

} // namespace
} // namespace orrery::test

#include "SnapshotTest.moc"
