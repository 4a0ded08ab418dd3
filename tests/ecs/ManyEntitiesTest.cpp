#include "tests/support/Checks.h"

#include <random>

namespace orrery::test {
namespace {

class ManyEntitiesTest : public QObject {
    Q_OBJECT

    /// Runs of neighbours, with some ids twice, and in part backwards.
    static std::vector<Entity> someOf(const std::vector<Entity>& all, std::mt19937& dice)
    {
        std::vector<Entity> chosen;
        for (int run = 0; run < 4 && !all.empty(); ++run) {
            const std::size_t first = dice() % all.size();
            const std::size_t length = std::min<std::size_t>(dice() % 200, all.size() - first);
            std::ranges::copy(std::span(all).subspan(first, length), std::back_inserter(chosen));
            if (run == 1)
                std::ranges::reverse(chosen);
        }
        return chosen;
    }

    static void changeBoth(Registry& atOnce, Registry& singly, std::vector<Entity>& everMade, std::mt19937& dice)
    {
        std::vector<Entity> made(dice() % 1100);
        atOnce.createMany(made);
        for (const Entity entity : made)
            QCOMPARE(toText(singly.createBare()), toText(entity));
        everMade.insert(everMade.end(), made.begin(), made.end());

        const std::vector<Entity> living = someOf(singly.query<Entity>().entities(), dice);
        std::vector<A> values(living.size());
        for (std::size_t i = 0; i < living.size(); ++i) {
            values[i] = singly.add(living[i], A{static_cast<int>(dice() % 1000)});
            singly.add(living[i], B{7});
            singly.add<C>(living[i]);
        }
        atOnce.addEach(living, values);
        atOnce.addToAll(living, B{7});
        atOnce.addToAll<C>(living);
        for (Registry* world : {&atOnce, &singly}) {
            world->addToAll(std::span(living).first(living.size() / 50),
                            Link{{}, {"a text too long to lie in its string"}});
            if (made.size() > 1)
                world->setParent(made.back(), made.front());
        }

        const std::vector<Entity> stripped = someOf(everMade, dice);
        atOnce.removeFromAll<A>(stripped);
        atOnce.removeFromAll<B>(stripped);
        for (const Entity entity : stripped) {
            singly.remove<A>(entity);
            singly.remove<B>(entity);
        }
        const std::vector<Entity> doomed = someOf(everMade, dice);
        atOnce.destroyMany(doomed);
        for (const Entity entity : doomed)
            singly.destroy(entity);
    }

private Q_SLOTS:
    void rangesDoWhatLoopsDo_data()
    {
        QTest::addColumn<bool>("isTracked");
        QTest::newRow("plain") << false;
        QTest::newRow("with a persistent query") << true;
    }

    void rangesDoWhatLoopsDo()
    {
        QFETCH(const bool, isTracked);
        Registry atOnce;
        Registry singly;
        for (Registry* world : {&atOnce, &singly}) {
            world->registerComponent<A>();
            world->registerComponent<B>({.storage = mapStorage()});
            world->registerComponent<C>();
            if (isTracked)
                world->persistentQuery<const A>();
        }
        std::mt19937 dice(isTracked ? 1 : 2);
        std::vector<Entity> everMade;
        for (int round = 0; round < 25; ++round) {
            changeBoth(atOnce, singly, everMade, dice);
            QCOMPARE(atOnce.query<const A>().count(), singly.query<const A>().count());
            QCOMPARE(atOnce.array<const A>().size(), singly.array<const A>().size());
            QCOMPARE(saved(atOnce), saved(singly));
            atOnce.schedule().runFrame();
            singly.schedule().runFrame();
        }
        QVERIFY(atOnce.pageCount() > 1);
    }

    void addingToARangeWithADeadEntityAddsNothing()
    {
        Registry world;
        std::vector<Entity> entities(200);
        world.createMany(entities);
        world.destroy(entities[150]);
        world.createBare();
        QCOMPARE(errorOf([&] { world.addToAll(entities, A{1}); }),
                 "Cannot add A to entity 151: it was destroyed (index 151 is now 151v1).");
        QCOMPARE(errorOf([&] { world.addEach(entities, std::vector<A>(3)); }),
                 "Cannot add a component: there are 200 entities and 3 values.");
        QCOMPARE(world.query<const A>().count(), 0U);
    }

    void destroyingInsideARangeForSkipsThoseRows()
    {
        Registry world;
        std::vector<Entity> entities(100);
        world.createMany(entities);
        world.addToAll(entities, A{1});
        int visits = 0;
        for (const auto [value] : world.query<const A>()) {
            if (visits == 0) {
                world.destroyMany(std::span(entities).subspan(10));
                world.createMany(std::span(entities).subspan(10));
                world.addToAll(entities, A{1});
            }
            visits += value.value;
        }
        QCOMPARE(visits, 10);
    }

    void rangesAreRefusedInsideEach()
    {
        Registry world;
        std::vector<Entity> entities{world.spawn(A{1})};
        world.query<const A>().each([&](const A&) {
            VERIFY_CONTAINS(errorOf([&] { world.createMany(entities); }), "queue the change");
            VERIFY_CONTAINS(errorOf([&] { world.addToAll<B>(entities); }), "queue the change");
            VERIFY_CONTAINS(errorOf([&] { world.removeFromAll<A>(entities); }), "queue the change");
            VERIFY_CONTAINS(errorOf([&] { world.destroyMany(entities); }), "queue the change");
        });
    }

    void anArrayFindsOnlyLivingHolders()
    {
        Registry world;
        const Entity old = world.spawn(A{1});
        const Entity bare = world.createBare();
        world.destroy(old);
        const Entity fresh = world.spawn(A{2});
        const auto before = world.capture();
        const auto values = world.array<A>();
        QVERIFY(!values.find(old) && !values.find(bare) && !values.find(Entity{900'000}));
        values.find(fresh)->value = 3;
        QCOMPARE(fieldOf(*world.capture(), fresh, "A.value"), Value(3));
    }

    void theLowestFreeIndexIsFoundOnPagesThatWereFull()
    {
        Registry world;
        std::vector<Entity> entities(std::size_t{70} * pageSize);
        world.createMany(entities);
        for (const EntityIndex index : {5U, 280'000U, 9000U, 3U, 9001U}) {
            world.destroy(Entity{index});
            QCOMPARE(toText(world.createBare()), toText(Entity{index, 1}));
            QVERIFY(world.createBare().index > entities.size());
        }
        world.destroy(Entity{20'000});
        const auto withHole = world.capture();
        world.createMany(std::span(entities).first(2));
        world.restore(*withHole);
        QCOMPARE(toText(world.createBare()), "20000v1");
    }

    void aColumnOfHugePagesKeepsItsValues()
    {
        Registry world;
        std::vector<Entity> entities(900'000);
        world.createMany(entities);
        std::vector<A> values(entities.size());
        std::ranges::transform(entities, values.begin(),
                               [](Entity entity) { return A{static_cast<int>(entity.index)}; });
        world.addEach(entities, values);
        std::size_t right = 0;
        world.query<Entity, const A>().each(
            [&right](Entity entity, const A& a) { right += std::cmp_equal(entity.index, a.value) ? 1U : 0U; });
        QCOMPARE(right, entities.size());
    }
};

ORRERY_SUITE(ManyEntitiesTest)

} // namespace
} // namespace orrery::test

#include "ManyEntitiesTest.moc"
