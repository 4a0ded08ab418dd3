#include "tests/support/Checks.h"
#include "tests/support/Extensions.h"

namespace orrery::test {
namespace {

/// What a world holds besides its entities, in files and in snapshots.
class SavedStateTest : public QObject {
    Q_OBJECT

    static void note(Link& journal, const QString& text) { journal.notes.push_back(text.toStdString()); }

    /// Uses every kind of state, and writes what its systems see into a resource.
    static void installGame(Registry& registry)
    {
        registry.ensureResource<Link>();
        registry.declareEntityType<A, Circle>("Ball");
        registry.setContext("level", 0);
        registry.addScene("Cave", [](Registry& world) { world.spawn(A{100}, Square{{}, {5}}); });
        registry.addSystem("Start", [](Commands commands) { commands.spawn(A{}, Circle{{1}}); }).once();
        registry
            .addSystem("Breed",
                       [](const Query<Entity, A>& rows, Commands commands, EventWrite<Square> squares,
                          EventWrite<Circle> circles) {
                           rows.each([&](Entity entity, A& a) {
                               squares.raise(entity, {{}, {++a.value}});
                               circles.raise(entity, {{-a.value}});
                               if (a.value % 2 == 0) {
                                   commands.destroy(entity);
                                   commands.spawn(A{a.value}, Circle{{a.value}});
                               }
                           });
                       })
            .atRate(2)
            .inGroup("workers");
        registry.schedule().addSync();
        registry.addSystem("Watch",
                           [](const PersistentQuery<A, Shape>& held, EventRead<Shape> events, ResWrite<Link> journal) {
                               note(*journal, ids(held.entities()) + '+' + ids(held.added()) + '-' +
                                                  lastValues(held.removed<Shape>()) + '!' + eventsIn(events));
                           });
        registry
            .addSystem("Advance",
                       [](Registry& world) {
                           const std::uint64_t frame = world.schedule().state().frame;
                           world.setContext("level", Value::List{world.context("level"), frame});
                           if (frame > 4 && world.info().scene.empty())
                               world.switchScene("Cave");
                       })
            .atInterval(0.05);
        registry.addSystem("Late", [](ResWrite<Link> journal) { note(*journal, "late"); }).inPhase(Phase{450});
        registry.schedule().setPace(Phase{450}, {.rate = 3});
        registry.addSystem("Dormant", [](Commands commands) { commands.spawn(); }).once().setEnabled(false);
    }

    static QString loadGame(Registry& registry, const QString& text = R"({"orrery": 1, "plugins": ["game"]})")
    {
        const auto install = [](const std::string&, Registry& world) {
            installGame(world);
            return true;
        };
        return load(registry, text.toStdString(), {install});
    }

    static void finish(Registry& registry)
    {
        while (registry.schedule().state().frame < 10 || registry.schedule().state().inFrame)
            runFrames(registry);
    }

    /// Calls `visit` before each step of the first eight frames, and returns the world after ten.
    static QString playGame(Registry& registry, const std::function<void()>& visit)
    {
        loadGame(registry);
        while (registry.schedule().state().frame <= 8) {
            visit();
            registry.schedule().step();
        }
        finish(registry);
        return saved(registry) + failuresOf(registry);
    }

    static QString resaved(const QString& text)
    {
        Registry registry;
        load(registry, text.toStdString());
        return saved(registry);
    }

    static QStringList warningsOfSaving(Registry& registry)
    {
        QStringList warnings;
        for (const std::string& warning : writeWorld(*registry.capture(), [](std::string_view) {}))
            warnings << QString::fromStdString(warning);
        return warnings;
    }

private Q_SLOTS:
    void aSaveFromAnyMomentReadsBackAndContinuesAlike()
    {
        Registry original;
        QStringList saves;
        const QString end = playGame(original, [&] { saves << saved(original); });
        for (const char* key :
             {"base", "entityTypes", "contexts", "scene", "phases", "removedSystems", "persistentQueries", "taken",
              "rate", "interval", "waited", "once", "group", "sync", "events", "commands"})
            QVERIFY2(saves.join("").contains('"' + QString(key) + "\": "), key);

        for (const QString& save : std::as_const(saves)) {
            Registry resumed;
            QCOMPARE(loadGame(resumed, save), "");
            QCOMPARE(saved(resumed), save);
            finish(resumed);
            QCOMPARE(saved(resumed), end);
        }
    }

    void aSaveSurvivesAProgramThatLacksItsPlugin()
    {
        Registry original;
        QStringList saves;
        const QString end = playGame(original, [&] { saves << saved(original); });
        for (qsizetype i = 0; i < saves.size(); i += 3) {
            QCOMPARE(resaved(saves[i]), saves[i]);
        }
        QCOMPARE(resaved(end), end);
    }

    void aSnapshotOfAnyMomentRestoresAndContinuesAlike()
    {
        Registry registry;
        std::vector<SnapshotPtr> moments;
        const QString end = playGame(registry, [&] { moments.push_back(registry.capture()); });
        for (const SnapshotPtr& moment : moments) {
            registry.restore(*moment);
            QCOMPARE(saved(registry).toStdString(), worldText(*moment));
            finish(registry);
            QCOMPARE(saved(registry), end);
        }
    }

    void settingsThatWereTakenBackStayOffThoughThePluginSetsThem()
    {
        Registry original;
        loadGame(original);
        for (const char* name : {"Start", "Breed", "Advance"})
            original.schedule().configure(name, {});
        const QString save = saved(original);

        Registry resumed;
        loadGame(resumed, save);
        QCOMPARE(saved(resumed), save);
        QCOMPARE(resaved(save), save);
        QCOMPARE(resumed.schedule().require("Breed").settings.group, "");
        finish(original);
        finish(resumed);
        QCOMPARE(saved(resumed), saved(original));
    }

    void aHandWrittenFileSetsEveryKey()
    {
        const QString text = R"({"orrery": 1, "scene": "Cave", "contexts": {"level": {"depth": 3}},
            "components": [{"name": "Circle", "base": "Shape", "fields": [{"name": "radius", "type": "i32"}]},
                           {"name": "Shape", "fields": [{"name": "value", "type": "i32", "default": 6}]}],
            "eventTypes": [{"name": "Shape", "fields": [{"name": "value", "type": "i32"}]}, {"name": "Circle", "base": "Shape"}],
            "entityTypes": [{"name": "Ball", "components": ["Position", "Circle"]}],
            "phases": [{"phase": "OnStore", "rate": 2, "waited": {"turns": 1, "seconds": 0}}],
            "systems": [{"name": "Apply", "sync": true, "phase": "OnStore", "once": true, "group": "io", "interval": 0.5}],
            "persistentQueries": [{"name": "Big", "text": "Shape where Shape.value > 5"}],
            "events": [{"type": "Circle", "entity": 2, "value": {"value": 1}}, {"type": "Shape", "entity": 1, "value": {"value": 2}},
                       {"type": "Circle", "entity": 1, "value": {"value": 3}}],
            "entities": [{"id": 1, "components": {"Circle": {}, "Position": {}}}, {"id": 2}]})";
        QCOMPARE(resaved(resaved(text)), resaved(text));

        Registry registry;
        QCOMPARE(load(registry, text.toStdString()), "");
        QCOMPARE(registry.info().scene, "Cave");
        QCOMPARE(registry.context("level"), Value(Value::Object{{"depth", 3}}));
        QCOMPARE(entityTypeOf(registry, Entity{1})->name, "Ball");
        QCOMPARE(registry.require<Shape>({1}).value, 6);
        QCOMPARE(eventsIn(registry.events<Shape>()), "2:1 1:2 1:3");
        QCOMPARE(registry.schedule().require("Apply").settings,
                 (SystemSettings{true, Phase::OnStore, {}, Pace{1, 0.5}, true, "io"}));

        runFrames(registry);
        QCOMPARE(ids(registry.persistentQuery("Big", "Shape where Shape.value > 5").entities()), "1");
        QCOMPARE(registry.schedule().trace().runs.size(), 0U);
        runFrames(registry);
        QCOMPARE(registry.schedule().trace().runs.size(), 1U);
    }

    void savingWarnsOfRunningTasksAndQueuedFunctions()
    {
        Registry registry;
        registry.addSystem("Slow", []() -> Task<> { co_await afterFrames(9); });
        registry.addSystem("Defer", [](Commands commands) { commands.run([](Registry&) {}); });
        runFrames(registry);
        registry.schedule().runSystem("Defer");
        registry.commands().run([](Registry&) {});
        QCOMPARE(warningsOfSaving(registry), (QStringList{"the task Slow is still running, and is not saved",
                                                          "a C++ function queued by Defer is not saved",
                                                          "a C++ function queued by the program is not saved"}));
        QCOMPARE(resaved(saved(registry)), saved(registry));
    }

    void savingWarnsOfUnreflectedValuesWhereverTheyAre()
    {
        const auto warningsAfter = [](const std::function<void(Registry&, Entity)>& change) {
            Registry registry;
            change(registry, registry.spawn());
            return warningsOfSaving(registry).join('\n');
        };
        const QString expected = "orrery::test::Outline holds data that is not reflected, which is not saved";
        QCOMPARE(warningsAfter([](Registry& world, Entity entity) { world.raise(entity, Outline{}); }), expected);
        QCOMPARE(warningsAfter([](Registry& world, Entity entity) { world.commands().add(entity, Outline{}); }),
                 expected);
        QCOMPARE(warningsAfter([](Registry& world, Entity entity) {
                     world.persistentQuery<Outline>();
                     world.add(entity, Outline{});
                     runFrames(world);
                     world.destroy(entity);
                 }),
                 expected);
    }

    void badValuesGiveErrorsThatNameThePlace_data()
    {
        QTest::addColumn<QString>("member");
        QTest::addColumn<QString>("expected");
        const QList<std::pair<const char*, const char*>> rows = {
            {R"("components": [{"name": "L", "base": "Positon"}])",
             R"(components.0.base: no component is declared as "Positon"; did you mean)"},
            {R"("components": [{"name": "L", "base": "M"}, {"name": "M", "base": "L"}])",
             "components.0.base: a type cannot be its own ancestor"},
            {R"("components": [{"name": "L", "base": 3}])", "components.0.base: expected"},
            {R"("components": [{"name": "L", "base": "Rotation", "fields": [{"name": "angle", "type": "i8"}]}])",
             "components.0.base: Rotation cannot be the base of L"},
            {R"("entityTypes": [{"name": "T", "components": []}])", "entityTypes.0: Cannot declare the entity type"},
            {R"("entityTypes": [{"name": "T", "components": "Position"}])",
             "entityTypes.0.components: expected a list"},
            {R"("contexts": [1])", "contexts: expected an object"},
            {R"("scene": 4)", "scene: expected"},
            {R"("phases": [{"phase": "Soon"}])", "phases.0.phase: expected a whole number or one of"},
            {R"("phases": [{"phase": 400}, {"phase": "OnUpdate"}])", "phases.1: the phase OnUpdate is listed twice"},
            {R"("phases": [{"phase": 1, "rate": 0}])", "phases.0.rate: A rate is 1 or more"},
            {R"("removedSystems": "S")", "removedSystems: expected a list"},
            {R"("systems": [{"name": "S", "rate": -1}])", "systems.0.rate: -1 does not fit"},
            {R"("systems": [{"name": "S", "interval": -1}])", "systems.0.interval: An interval is 0 or more"},
            {R"("systems": [{"name": "S", "waited": {"turns": 1, "seconds": "NaN"}}])",
             "systems.0.waited.seconds: expected 0 or more"},
            {R"("systems": [{"name": "S", "once": "often"}])", "systems.0.once: expected"},
            {R"("systems": [{"name": "S", "group": []}])", "systems.0.group: expected"},
            {R"("systems": [{"name": "S", "sync": "now"}])", "systems.0.sync: expected"},
            {R"("events": [{"type": "E", "entity": "first"}])", "events.0.entity: expected an entity id"},
            {R"("persistentQueries": [{"name": "Q", "text": "Not("}])", "persistentQueries.0.text: expected"},
            {R"("persistentQueries": [{"name": "Q", "text": ""}, {"name": "Q", "text": ""}])",
             R"(persistentQueries.1: the persistent query "Q" is listed twice)"},
            {R"("persistentQueries": [{"name": "Q", "text": "", "sets": [{"component": "Position"}]}])",
             "persistentQueries.0.sets.0: the first set"}};
        for (const auto& [member, expected] : rows)
            QTest::newRow(expected) << member << expected;
    }

    void badValuesGiveErrorsThatNameThePlace()
    {
        QFETCH(const QString, member);
        QFETCH(const QString, expected);
        const QString error = errorOf([&] { resaved("{\"orrery\": 1,\n" + member + '}'); });
        VERIFY_CONTAINS(error, "line 2, column ");
        VERIFY_CONTAINS(error, expected);
    }
};

ORRERY_SUITE(SavedStateTest)

} // namespace
} // namespace orrery::test

#include "SavedStateTest.moc"
