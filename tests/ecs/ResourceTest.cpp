#include "tests/support/Checks.h"

namespace orrery::test {
namespace {

struct CountingPlugin {
    int step = 1;

    void install(Registry& registry) const
    {
        registry.registerComponent<Link>();
        registry.addResource<B>();
        registry.addSystem("Count", [by = step](ResWrite<B> count) { count->value += by; });
    }
};

Task<> spawnNextFrame(Commands commands, int value)
{
    co_await afterFrames();
    commands.spawn(A{value});
}

struct BrokenPlugin {
    static void install(Registry& registry)
    {
        registry.install<CountingPlugin>();
        registry.spawn(C{});
        registry.commands().launch("Its own", spawnNextFrame(registry.commands(), 2));
        throw Error("boom");
    }
};

class ResourceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void replacingAResourceIsExplicit()
    {
        Registry registry;
        VERIFY_REFUSED(registry, "no A resource", registry.resource<const A>());
        QCOMPARE(registry.replaceResource(A{1}).value, 1);
        VERIFY_REFUSED(registry, "Cannot add the A resource", registry.addResource(A{2}));
        registry.ensureResource<A>();
        QCOMPARE(registry.resource<A>().value, 1);
        registry.replaceResource(A{3});
        registry.spawn(A{4});
        QCOMPARE(registry.resource<A>().value, 3);
    }

    void anyTypeCanBeAResource()
    {
        Registry registry;
        registry.addResource<C>();
        registry.emplaceResource<std::atomic<int>>(4);
        registry.addResource(std::make_unique<int>(1));
        registry.replaceResource(std::make_unique<int>(2));
        QVERIFY(registry.hasResource<C>());
        QCOMPARE(registry.resource<std::atomic<int>>() + *registry.resource<std::unique_ptr<int>>(), 6);
    }

    void askingWhetherThereIsOneNeverThrows()
    {
        Registry registry;
        load(registry,
             R"({"orrery": 1, "resourceTypes": [{"name": "A", "type": "string"}], "resources": {"A": "text"}})");
        QVERIFY(registry.hasResource<A>() && !registry.hasResource<B>());
        VERIFY_REFUSED(registry, "needs A to be", registry.resource<A>());
    }

    void theEntityTableIsAResource()
    {
        Registry registry;
        fillSixEntities(registry);
        QVERIFY(registry.hasResource<EntityTable>());
        VERIFY_REFUSED(registry, "already has one", registry.addResource(registry.resource<EntityTable>()));
        std::size_t count = 0;
        registry.addSystem("Count", [&](ResRead<EntityTable> table) { count = table->count(); });
        runFrames(registry);
        QCOMPARE(count, 6U);
    }

    void aSystemFailsForAMissingResource()
    {
        Registry registry;
        registry.addSystem("Needy", [](ResRead<A>) {});
        runFrames(registry);
        VERIFY_CONTAINS(failuresOf(registry), "no A resource");
    }

    void contextsAreNamedValuesThatEntitiesReach()
    {
        Registry registry;
        const EntityHandle entity = registry.handle(registry.spawn());
        registry.setContext("level", 1);
        registry.setContext("level", "cave");
        QCOMPARE(entity.context("level"), Value("cave"));
        QVERIFY(entity.context("unknown").isNull());
        registry.setContext("level", {});
        QVERIFY(registry.info().contexts.empty());
    }

    void aPluginRegistersEverythingTogetherAndOnce()
    {
        Registry registry;
        registry.install(CountingPlugin{5});
        registry.install<CountingPlugin>();
        runFrames(registry);
        QCOMPARE(registry.resource<B>().value, 5);
        QVERIFY(registry.schema().find("Link"));
    }

    void aPluginThatThrowsChangesNothing()
    {
        Registry registry;
        registry.commands().launch("Earlier", spawnNextFrame(registry.commands(), 1));
        runFrames(registry);
        VERIFY_REFUSED(registry, "boom", registry.install<BrokenPlugin>());
        QCOMPARE(registry.schedule().state().tasks.size(), 1U);

        registry.install<CountingPlugin>();
        runFrames(registry, 3);
        QCOMPARE(registry.resource<B>().value, 3);
        QCOMPARE(matching(registry, ""), "1");
        QCOMPARE(registry.require<A>({1}).value, 1);
    }

    void aSceneSwitchCallsEveryHookInOrderAndThenClears()
    {
        Registry registry;
        fillSixEntities(registry);
        QStringList calls;
        const auto add = [&](const char* name) {
            return registry.addSystem(name, [] {}).on(sceneUnloaded, [&calls, name](Registry& world) {
                calls << name + matching(world, "A");
                world.commands().spawn();
            });
        };
        add("a");
        add("b").setEnabled(false);
        add("c").inPhase(Phase::OnLoad);
        registry.addScene("Cave", [](Registry& world) { world.spawn(B{}); });

        VERIFY_REFUSED(registry, R"(did you mean "Cave"?)", registry.switchScene("Cove"));
        VERIFY_REFUSED(registry, "already a scene", registry.addScene("Cave", [](Registry&) {}));
        registry.switchScene("Cave");
        runFrames(registry);
        QCOMPARE(ids(registry.query<>()), "1v1");
        QCOMPARE(registry.info().scene, "Cave");

        registry.clearEntities();
        QCOMPARE(calls.join(' '), "c2,4,5 a2,4,5 b2,4,5");
    }

    void aQueuedSceneSwitchDropsTheCommandsBehindIt()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.addScene("Cave", [](Registry& world) { world.spawn(B{}); });
        registry.addSystem("Leave",
                           [](Commands commands) { commands.run([](Registry& world) { world.switchScene("Cave"); }); });
        registry.addSystem("Spawn", [](Commands commands) { commands.spawn(A{}); });
        runFrames(registry);
        QCOMPARE(ids(registry.query<>()) + failuresOf(registry), "1v1");
    }
};

ORRERY_SUITE(ResourceTest)

} // namespace
} // namespace orrery::test

#include "ResourceTest.moc"
