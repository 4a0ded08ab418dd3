#include "ecs/runtime/Redefinition.h"
#include "ecs/reflect/Convert.h"
#include "ecs/runtime/schedule/Commands.h"
#include "ecs/world/DataClasses.h"
#include "tests/support/Recorded.h"
#include "tests/support/TapeFiles.h"

namespace orrery::test {
namespace {

/// Types and classes that change while the world runs.
class RedefinitionTest : public QObject {
    Q_OBJECT

    static constexpr const char* creatures = R"({"orrery": 1,
        "components": [{"name": "Life", "fields": [{"name": "value", "type": "i32"}, {"name": "note", "type": "string"}]},
            {"name": "Boss", "base": "Life", "fields": [{"name": "value", "type": "i32", "default": 80}, {"name": "note", "type": "string"}, {"name": "rage", "type": "f32"}]}],
        "classes": [{"name": "Tough", "base": "Mortal", "components": {"Life": {"value": 99}}},
            {"name": "Mortal", "components": {"Life": {"value": 5, "note": "born"}, "Position": {"x": 2}}}],
        "entities": [{"id": 1, "components": {"Life": {"value": 300, "note": "old"}}}, {"id": 2, "components": {"Boss": {"value": 7, "rage": 0.5}}}]})";

    /// `value` becomes a narrower `hp`, and `note` goes.
    static Redefinition narrowing(const Registry& registry)
    {
        return {
            registry.schema().require("Life"), structType({{"hp", primitiveType(Kind::I8), 1}}), {{{"hp"}, "value"}}};
    }

private Q_SLOTS:
    void lossesAreListedBeforehand()
    {
        Registry registry;
        QCOMPARE(load(registry, creatures), "");
        QStringList losses;
        for (const std::string& sentence : lossesOf(*registry.capture(), narrowing(registry)))
            losses << QString::fromStdString(sentence);
        VERIFY_CONTAINS(losses.join('\n'), "Life.value: 1 value (300) will not fit, and will take the default.");
        VERIFY_CONTAINS(losses.join('\n'), R"(Life.note: 2 values (such as "old") will be removed.)");
    }

    void subtypesClassesAndQueuesFollow()
    {
        Registry registry;
        load(registry, creatures);
        const TypeId life = registry.schema().require("Life");
        const Entity waiting = registry.createBare();
        Commands(registry).addValue(waiting, life, makeBox(registry.schema()[life].type, Value::Object{{"value", 42}}));
        registry.redefineType(narrowing(registry));
        registry.schedule().applyQueues();
        QCOMPARE(fieldOf(registry, {1}, "Life.hp"), Value(1));
        QCOMPARE(fieldOf(registry, {2}, "Boss.hp"), Value(7));
        QCOMPARE(fieldOf(registry, {2}, "Boss.rage"), Value(0.5F));
        QCOMPARE(registry.schema()[registry.schema().require("Boss")].type->field("hp")->initial, Value(80));
        QCOMPARE(fieldOf(registry, waiting, "Life.hp"), Value(42));
        QCOMPARE(fieldOf(registry, registry.spawnByName("Tough"), "Life.hp"), Value(99));
    }

    void earlierMomentsKeepTheirFieldsAlsoInARecording()
    {
        Recorded world;
        load(world.registry, creatures);
        world.start();
        const QString before = saved(world.registry);
        world.edit([&world] { world.registry.redefineType(narrowing(world.registry)); });
        world.run();
        const Timeline read = readBack(world.timeline());
        QCOMPARE(QString::fromStdString(textOf(read[0])), before);
        QCOMPARE(textOf(read[1]), textOf(world.timeline()[1]));
        QCOMPARE(fieldOf(*world.timeline()[0], {1}, "Life.note"), Value("old"));
        world.forkAt(0);
        QCOMPARE(saved(world.registry), before);
    }

    void whatCannotBeDoneChangesNothing()
    {
        Registry registry;
        load(registry, creatures);
        Redefinition change = narrowing(registry);
        change.storage = markerStorage();
        VERIFY_REFUSED(registry, "marker", registry.redefineType(change));
        change = narrowing(registry);
        change.type = registry.schema().require("Position");
        VERIFY_REFUSED(registry, "is a C++ type", registry.redefineType(change));
        VERIFY_REFUSED(registry, "its own ancestor", registry.defineClass({"Mortal", "Tough", {}}));
        VERIFY_REFUSED(registry, "Tough derives from it", registry.removeClass("Mortal"));
    }

    void classesInheritFieldByFieldAndAreSaved()
    {
        Registry first;
        load(first, creatures);
        Registry registry;
        QCOMPARE(load(registry, saved(first).toStdString()), "");
        QCOMPARE(saved(registry), saved(first));
        const Entity tough = registry.spawnByName("Tough");
        QCOMPARE(fieldOf(registry, tough, "Life.note"), Value("born"));
        QCOMPARE(fieldOf(registry, tough, "Position.x"), Value(2.0F));
        QCOMPARE(classFromEntity(registry, tough, "Copy", "Mortal").components,
                 Value(Value::Object{{"Life", Value::Object{{"value", 99}}}}));
    }
};

ORRERY_SUITE(RedefinitionTest)

} // namespace
} // namespace orrery::test

#include "RedefinitionTest.moc"
