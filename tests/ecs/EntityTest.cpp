#include "tests/support/Checks.h"

namespace orrery::test {
namespace {

/// Notes its number when the entity that has it is destroyed.
struct Epitaph {
    std::shared_ptr<void> writer;
};

struct Creature {
    int life = 10;

    void initialise(EntityBuilder& entity) const { entity.with(A{life}).with(Link{{}, {"creature"}}); }
};
ORRERY_REFLECT(Creature, life)

struct Goblin : Creature {
    int gold = 1;

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): each class has its own, and the base's runs first.
    void initialise(EntityBuilder& entity) const
    {
        entity.with(B{gold});
        entity.require<Link>().notes.emplace_back("goblin");
    }
};
ORRERY_BASE(Goblin, Creature)
ORRERY_REFLECT(Goblin, gold)

struct Hobgoblin : Goblin {};
ORRERY_BASE(Hobgoblin, Goblin)
ORRERY_REFLECT(Hobgoblin)

class EntityTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void idsStartAtOneAndCountTheirReuse()
    {
        Registry registry;
        for (const char* expected : {"1", "1v1", "1v2"}) {
            const Entity entity = registry.createBare();
            QCOMPARE(toText(entity), expected);
            registry.destroy(entity);
        }
        QVERIFY(!registry.isAlive({}));
    }

    void callsThatNeedALivingEntityRefuseAStaleOne()
    {
        Registry registry;
        const Entity stale = registry.spawn(A{1});
        registry.destroy(stale);
        const Entity fresh = registry.spawn(A{2});
        VERIFY_REFUSED(registry, "entity 1: it was destroyed", registry.require<A>(stale));
        VERIFY_REFUSED(registry, "Cannot add B to entity 1", registry.add(stale, B{}));
        VERIFY_REFUSED(registry, "entity 1: it was destroyed", registry.setParent(fresh, stale));
        VERIFY_REFUSED(registry, "entity 1: it was destroyed", registry.setName(stale, "ghost"));
        VERIFY_REFUSED(registry, "entity 1: it was destroyed", registry.spawn(B{}, Parent{stale}));
        registry.queueDestroy(stale);
        registry.schedule().flushDestroys();
        QVERIFY(registry.isAlive(fresh) && registry.findAll<A>(stale).empty());
    }

    void theDefaultComponentsAreZeroedAndCanBeChosen()
    {
        Registry registry;
        registry.create();
        QCOMPARE(
            matching(registry, "Position, Rotation where Position.x == 0 and Position.y == 0 and Rotation.angle == 0"),
            "1");

        const TypeId type = registry.registerComponent<A>();
        registry.editInfo().defaultComponents = {"A"};
        QCOMPARE(registry.componentsOf(registry.create()), std::vector{type});
        registry.editInfo().defaultComponents = {"A", "Missing"};
        VERIFY_REFUSED(registry, "Missing", registry.create());
    }

    void everyOtherWayOfCreatingSkipsTheDefaults()
    {
        Registry registry;
        load(registry, R"({"orrery": 1, "entities": [{"id": 1}]})");
        registry.createBare();
        registry.builder().build();
        registry.spawn();
        registry.spawn(Creature{});
        registry.commands().spawn();
        runFrames(registry);
        QCOMPARE(matching(registry, "Not(Position), Not(Rotation)"), "1,2,3,4,5,6");
    }

    void anEntityOutlivesItsLastComponent()
    {
        Registry registry;
        const Entity entity = registry.spawn(A{});
        registry.remove<A>(entity);
        QVERIFY(registry.isAlive(entity));
    }

    void aBuildersEntityAppearsAtBuildAndOnlyOnce()
    {
        Registry registry;
        EntityBuilder builder = registry.builder();
        builder.with(A{1}).with<C>().with(A{2}).with(Name{"built"});
        QCOMPARE(matching(registry, ""), "");
        QCOMPARE(registry.nameOf(builder.build()), "built");
        QCOMPARE(matching(registry, "A, C where A.value == 2"), "1");
        VERIFY_REFUSED(registry, "already built", builder.build());
        VERIFY_REFUSED(registry, "already built", builder.with(B{}));
        VERIFY_REFUSED(registry, "already built", registry.commands().spawn(builder));
    }

    void copiesOfABuilderAreIndependent()
    {
        Registry registry;
        EntityBuilder original = registry.builder().with(Link{{}, {"shared"}});
        EntityBuilder(original).build();
        EntityBuilder changed = original;
        changed.require<Link>().notes = {"changed"};
        changed.build();
        EntityBuilder queued = original;
        registry.commands().spawn(queued);
        original.build();
        runFrames(registry);
        QCOMPARE(matching(registry, "Link where Link.notes.0 == 'shared'"), "1,3,4");
        QCOMPARE(matching(registry, "Link where Link.notes.0 == 'changed'"), "2");

        EntityBuilder unique = registry.builder().with(std::make_unique<int>(7));
        VERIFY_REFUSED(registry, "cannot be copied", EntityBuilder(unique).build());
        QCOMPARE(*registry.require<std::unique_ptr<int>>(unique.build()), 7);
    }

    void descendantsAreDestroyedBeforeTheirAncestors()
    {
        QString order;
        Registry registry;
        for (const char number : {'1', '2', '3', '4'})
            registry.spawn(Epitaph{{nullptr, [&order, number](void*) { order += number; }}});
        registry.setParent({4}, {2});
        registry.setParent({1}, {4});
        registry.setParent({3}, {1});
        registry.destroy({2});
        QCOMPARE(order, "3142");
    }

    void aChildThatMovedAwayIsSpared()
    {
        Registry registry;
        fillSixEntities(registry);
        for (const EntityIndex child : {2U, 3U, 4U, 5U})
            registry.setParent({child}, {1});
        registry.setParent({2}, {6});
        registry.setParent({3}, {});
        registry.remove<Parent>({4});
        registry.destroy({1});
        QCOMPARE(matching(registry, ""), "2,3,4,6");
    }

    void cyclesAreRefusedFromTheQueueToo()
    {
        Registry registry;
        const Entity root = registry.spawn();
        const Entity leaf = registry.spawn(Parent{root});
        VERIFY_REFUSED(registry, "its own ancestor", registry.setParent(root, leaf));
        registry.commands().add(root, Parent{leaf});
        runFrames(registry);
        VERIFY_CONTAINS(failuresOf(registry), "its own ancestor");
        QVERIFY(registry.parentOf(root).isNull());
    }

    void aPendingEntityTakesOnlyTheDescendantsItHasAtTheFlush()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.setParent({3}, {2});
        registry.queueDestroy({2});
        QVERIFY(registry.hasType({2}, intrinsic::pending) && !registry.hasType({3}, intrinsic::pending));
        registry.setParent({3}, {});
        registry.schedule().flushDestroys();
        QCOMPARE(matching(registry, ""), "1,3,4,5,6");
    }

    void anEntityThatReusesAPendingIndexIsNotPending()
    {
        Registry registry;
        registry.queueDestroy(registry.spawn());
        registry.destroy({1});
        const Entity fresh = registry.spawn();
        registry.schedule().flushDestroys();
        QVERIFY(registry.isAlive(fresh));
    }

    void aDeletionListDestroysOnScopeExit()
    {
        Registry registry;
        fillSixEntities(registry);
        {
            DeletionList doomed(registry);
            registry.query<Entity, Require<A>>().splitThreads(1, [&](Entity entity) { doomed.add(entity); });
            doomed.add({2});
            doomed.add({99});
            QCOMPARE(matching(registry, "A"), "2,4,5");
        }
        QCOMPARE(matching(registry, ""), "1,3,6");
    }

    void aDeletionListQueuesWhereDestroyingIsNotAllowed()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.addSystem("Reap", [&registry](Read<A>) { DeletionList(registry).add({2}); });
        registry.schedule().runSystem("Reap");
        QCOMPARE(matching(registry, "A"), "2,4,5");
        registry.schedule().applyQueues();
        QCOMPARE(matching(registry, "A"), "4,5");
    }

    void clearingDropsEntitiesQueuesAndEventsButKeepsTheRest()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.setParent({1}, {6});
        registry.addResource(B{8});
        registry.addSystem("Count", [](ResWrite<B> count) { ++count->value; });
        registry.commands().spawn(A{});
        registry.queueDestroy({1});
        registry.raise(Entity{2}, A{});

        registry.clearEntities();
        QCOMPARE(registry.events<A>().count(), 0U);
        QCOMPARE(matching(registry, "Or(A, B, C, Entity)"), "");
        QCOMPARE(registry.createBare(), (Entity{1, 1}));
        QVERIFY(!registry.isAlive({1}));
        runFrames(registry);
        QCOMPARE(ids(registry.query<>()), "1v1");
        QCOMPARE(registry.resource<B>().value, 9);
    }

    void aContainerHoldsTheEntitiesWithExactlyItsComponents()
    {
        Registry registry;
        const auto objects = registry.declareEntityType<Position>("Object");
        const auto movables = registry.declareEntityType<C, Position>("MovableObject");
        const Entity first = objects.add({1, 2});
        const Entity second = objects.add({});
        registry.create();
        registry.setName(first, "names do not count");
        QCOMPARE(ids(objects.entities()), "1,2");

        registry.add<C>(first);
        QCOMPARE(ids(objects.entities()), "2");
        QCOMPARE(movables.entities(), std::vector{first});
        QCOMPARE(entityTypeOf(registry, first)->name, "MovableObject");
        QCOMPARE(registry.require<Position>(first).y, 2.F);

        VERIFY_REFUSED(registry, "entity 1 from Object", objects.remove(first));
        objects.remove(second);
        objects.remove(second);
        QCOMPARE(matching(registry, ""), "1,3");
    }

    void anEntityTypeNamesOneSetThatIsNotEmpty()
    {
        Registry registry;
        registry.declareEntityType<A, B>("Pair");
        registry.declareEntityType<B, A>("Pair");
        QCOMPARE(registry.info().entityTypes.size(), 1U);
        VERIFY_REFUSED(registry, "Pair is already {A, B}", registry.declareEntityType<B, A>("Couple"));
        VERIFY_REFUSED(registry, "Pair is already {A, B}", registry.declareEntityType<C>("Pair"));
        VERIFY_REFUSED(registry, "at least one component", registry.declareEntityType({"Void", {}}));
        VERIFY_REFUSED(registry, "lists A twice", registry.declareEntityType<A, A>("Twins"));
        VERIFY_REFUSED(registry, "No entity type is {A}", EntityContainer<A>(registry));
    }

    void aClassRunsItsBasesInitialisersFirstAndOnce()
    {
        Registry registry;
        const Entity entity = registry.spawn(Hobgoblin{{{7}, 3}}, C{});
        QCOMPARE(matching(registry, "A, B, C where A.value == 7 and B.value == 3"), "1");
        QCOMPARE(registry.require<Link>(entity).notes, (std::vector<std::string>{"creature", "goblin"}));
    }

    void aClassIsSpawnedByNameWithArguments()
    {
        Registry registry;
        registry.registerClass<Goblin>();
        registry.registerClass<Goblin>();
        registry.spawnByName("Goblin");
        registry.spawnByName("Goblin", Value::Object{{"life", 4}, {"gold", 5}});
        QCOMPARE(matching(registry, "A, B where A.value == 10 and B.value == 1"), "1");
        QCOMPARE(matching(registry, "A, B where A.value == 4 and B.value == 5"), "2");
        VERIFY_REFUSED(registry, R"(did you mean "Goblin"?)", registry.spawnByName("Gobblin"));
        VERIFY_REFUSED(registry, "Goblin.gold", registry.spawnByName("Goblin", Value::Object{{"gold", "lots"}}));
        VERIFY_REFUSED(registry, "silver", registry.spawnByName("Goblin", Value::Object{{"silver", 1}}));
    }
};

ORRERY_SUITE(EntityTest)

} // namespace
} // namespace orrery::test

#include "EntityTest.moc"
