#include "ecs/world/EntityNames.h"
#include "tests/support/Worlds.h"

namespace orrery::test {
namespace {

class RegistryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void reusesTheLowestFreeIndexWithAHigherGeneration()
    {
        Registry registry;
        for (int i = 0; i < 5000; ++i)
            registry.createBare();
        for (const EntityIndex index : {4500U, 70U, 3U})
            registry.destroy({index});
        for (const char* expected : {"3v1", "70v1", "4500v1", "5001"})
            QCOMPARE(toText(registry.createBare()), expected);
    }

    void staleIdsAreAbsentAndCannotBeAddedTo()
    {
        Registry registry;
        const Entity stale = registry.createBare();
        registry.destroy(stale);
        const Entity fresh = registry.createBare();
        registry.add(fresh, A{1});
        QVERIFY(!registry.isAlive(stale) && !registry.has<A>(stale) && !registry.find<A>(stale));
        registry.remove<A>(stale);
        registry.destroy(stale);
        QCOMPARE(registry.require<A>(fresh).value, 1);
        QCOMPARE(errorOf([&] { registry.add(stale, B{}); }),
                 "Cannot add B to entity 1: it was destroyed (index 1 is now 1v1).");
    }

    void createAttachesTheDefaultComponents()
    {
        Registry registry;
        registry.create();
        registry.createBare();
        QCOMPARE(matching(registry, "Position, Rotation"), "1");
        QCOMPARE(matching(registry, ""), "1,2");
    }

    void destructionFollowsParentsAndCyclesThrow()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.setParent({2}, {1});
        registry.setParent({3}, {2});
        VERIFY_CONTAINS(errorOf([&] { registry.setParent({1}, {3}); }), "its own ancestor");
        VERIFY_CONTAINS(errorOf([&] { registry.setParent({4}, {4}); }), "its own ancestor");
        QVERIFY(registry.parentOf({1}).isNull());
        registry.destroy({2});
        QCOMPARE(matching(registry, ""), "1,4,5,6");
        QVERIFY(registry.childrenOf({1}).empty());
    }

    void queuedDestroyWaitsForTheFlushAndTakesLaterChildren()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.queueDestroy({2});
        registry.queueDestroy({2});
        registry.setParent({4}, {2});
        QCOMPARE(matching(registry, "A"), "2,4,5");
        registry.schedule().applyQueues();
        QCOMPARE(matching(registry, "A"), "5");
    }

    void everyStorageInsertsReplacesAndRemoves_data()
    {
        QTest::addColumn<bool>("map");
        QTest::newRow("vector") << false;
        QTest::newRow("map") << true;
    }

    void everyStorageInsertsReplacesAndRemoves()
    {
        QFETCH(const bool, map);
        Registry registry;
        registry.registerComponent<Link>({.storage = map ? mapStorage() : vectorStorage()});
        const Link* first = &registry.add(registry.createBare(), Link{{}, {"kept"}});
        for (int i = 2; i <= 9000; ++i)
            registry.add(registry.createBare(), Link{{}, {std::to_string(i)}});
        registry.add(Entity{5000}, Link{{}, {"replaced"}});
        registry.remove<Link>({2});
        QCOMPARE(registry.find<const Link>({1}), first);
        QCOMPARE(registry.query<Link>().count(), 8999U);
        std::string notes;
        registry.query<Entity, const Link>().each([&](Entity entity, const Link& link) {
            notes += entity.index <= 3 || entity.index == 5000 ? link.notes.front() + ' ' : "";
        });
        QCOMPARE(notes, "kept 3 replaced ");
    }

    void moveOnlyTypesAreComponents()
    {
        Registry registry;
        const Entity entity = registry.createBare();
        registry.add(entity, std::make_unique<int>(4));
        QCOMPARE(*registry.require<std::unique_ptr<int>>(entity), 4);
        VERIFY_CONTAINS(errorOf([&] { registry.duplicate(entity); }), "cannot be copied");
        QCOMPARE(matching(registry, ""), "1");
    }

    void duplicateCopiesDescendantsAndRedirectsTheirReferences()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.setParent({2}, {1});
        registry.setParent({3}, {2});
        registry.add(Entity{3}, Link{{2}, {"inside"}});
        registry.add(Entity{2}, Link{{6}, {"outside"}});
        QCOMPARE(registry.duplicate({2}), Entity{7});
        QCOMPARE(registry.parentOf({7}), Entity{1});
        QCOMPARE(registry.parentOf({8}), Entity{7});
        QCOMPARE(registry.require<Link>({7}).to, Entity{6});
        QCOMPARE(registry.require<Link>({8}).to, Entity{7});
    }

    void aFieldThatDoesNotFitChangesNothing()
    {
        Registry registry;
        fillSixEntities(registry);
        const TypeId type = registry.schema().require("A");
        QCOMPARE(errorOf([&] { registry.setField({2}, type, {"value"}, 3e9); }),
                 "A.value: 3e+09 does not fit i32, which holds -2147483648 to 2147483647");
        VERIFY_CONTAINS(errorOf([&] { registry.setField({2}, type, {"value"}, 1.5); }), "expected a whole number");
        QCOMPARE(registry.require<A>({2}).value, 2);
    }

    void resourcesAreSingleAndMustExist()
    {
        Registry registry;
        QVERIFY(!registry.hasResource<A>());
        VERIFY_CONTAINS(errorOf([&] { std::ignore = registry.resource<A>(); }), "no A resource");
        registry.addResource(A{3});
        VERIFY_CONTAINS(errorOf([&] { registry.addResource(A{4}); }), "already has one");
        QCOMPARE(registry.resource<A>().value, 3);
    }

    void entitiesAreFoundByIdNameOrPath()
    {
        Registry registry;
        load(registry, R"({"orrery": 1, "entities": [{"id": 1, "name": "Earth"}, {"id": 2, "name": "Mars"},
            {"id": "3v2", "name": "Moon", "parent": 1}, {"id": 4, "name": "Moon", "parent": 2}]})");
        QCOMPARE(findEntity(registry, "3v2"), (Entity{3, 2}));
        QCOMPARE(findEntity(registry, "Mars.Moon"), Entity{4});
        QCOMPARE(findEntity(registry, "Earth/Moon"), (Entity{3, 2}));
        VERIFY_CONTAINS(errorOf([&] { findEntity(registry, "Moon"); }), "2 entities are named");
        VERIFY_CONTAINS(errorOf([&] { findEntity(registry, "Marz"); }), R"(did you mean "Mars"?)");
    }
};

ORRERY_SUITE(RegistryTest)

} // namespace
} // namespace orrery::test

#include "RegistryTest.moc"
