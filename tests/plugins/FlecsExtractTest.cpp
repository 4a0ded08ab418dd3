#include "ecs/world/Prefabs.h"
#include "inspector/files/Outputs.h"
#include "tests/support/EngineFiles.h"

namespace orrery::test {
namespace {

class FlecsExtractTest : public QObject {
    Q_OBJECT

    /// One line for each entity: its path and its types.
    static QString outlineOf(const LoadedWorld& loaded)
    {
        const Registry& world = *loaded.registry;
        QStringList lines;
        world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            lines << toQt(idText(world, world.entityAt(index))) + ':';
            for (const TypeId type : world.componentsOf(world.entityAt(index)))
                lines.back() += ' ' + toQt(world.schema()[type].name);
        });
        return lines.join('\n') + linesOf(loaded.report->damage) + problemsOf(loaded);
    }

    [[nodiscard]] QString refusalOf(const QByteArray& text) const
    {
        try {
            return toQt(m_files.open(text).format->name());
        } catch (const Error& error) {
            return toQt(error.what());
        }
    }

    EngineFiles m_files;

private Q_SLOTS:
    void aQueryResultOfFlecsFourGivesEachFieldToItsHolder()
    {
        const LoadedWorld world = m_files.open(R"x({"field_info":[
            {"id":"Speed", "type":"Speed", "schema":{"v":["float"]}}, {"id":"Life", "optional":true, "type":"Life", "schema":["int"]},
            {"id":"Mesh", "optional":true, "type":"Mesh"}, {"id":"Dead", "not":true}, {"id":"(Likes,*)"}], "results":[
            {"parent":"pen", "name":"ewe", "fields":{"is_set":[true, true, true, false, true], "ids":[0, 0, 0, 0, ["Likes","#600"]], "values":[{"v":1}, 0, 0, 0, 0]}},
            {"parent":"pen", "name":"ewe", "fields":{"is_set":[true, true, true, false, true], "ids":[0, 0, 0, 0, ["Likes","hay"]], "values":[{"v":1}, 0, 0, 0, 0]}},
            {"name":"#600", "fields":{"is_set":[true, true, false, false, true], "ids":[0, 0, 0, 0, ["Likes","pen.ewe"]],
             "sources":[0, "Sheep", 0, 0, 0], "values":[{"v":2}, 9, 0, 0, 0]}}]})x");
        QCOMPARE(outlineOf(world), "pen.ewe: Life Mesh Speed (Likes,*)\n600: Speed (Likes,*)\nSheep: Life");
        QCOMPARE(shownField(*world.registry, "ewe", "Life"), "0");
        QCOMPARE(shownField(*world.registry, "ewe", "Speed.v"), "1");
        QCOMPARE(typeNamed(*world.registry, "Mesh"), "opaque");
        QCOMPARE(matching(*world.registry, "(Likes, ewe)"), "2");
        QCOMPARE(matching(*world.registry, "(Likes, hay)"), "1");
        VERIFY_CONTAINS(linesOf(world.report->warnings), "is shown on that entity");
    }

    void aQueryResultOfFlecsThreeIsReadByTables()
    {
        const LoadedWorld world = m_files.open(R"({"ids":[["Speed"], ["Life"], ["Tame"]], "results":[
            {"ids":[["Speed"], ["Life"], ["Tame"]], "sources":[0, 0, 0], "is_set":[true, false, true], "parent":"pen",
             "entities":["ewe", 600], "values":[[{"v":1}, {"v":2}], [], 0]},
            {"ids":[["Speed"], ["Life"], ["Tame"]], "sources":[0, "kinds.Ram", 0], "is_set":[true, true, false],
             "entities":["ram"], "entity_ids":[601], "values":[[{"v":3}], {"hp":9}, 0]}]})");
        QCOMPARE(outlineOf(world), "pen.ewe: Speed Tame\n600: Speed Tame\n601: Speed\nkinds.Ram: Life");
        QCOMPARE(shownField(*world.registry, "600", "Speed.v"), "2");
        QCOMPARE(shownField(*world.registry, "Ram", "Life.hp"), "9");
        VERIFY_CONTAINS(refusalOf(R"({"results":[{"entities":["a"], "values":[[{"v":1}]]}]})"), "serialize_field_info");
    }

    void aSingletonInAQueryResultIsAResource()
    {
        const LoadedWorld world = m_files.open(R"({"field_info":[{"id":"game.Clock", "type":"Clock"}],
            "results":[{"fields":{"sources":["game.Clock"], "values":[{"hour":7}]}}]})");
        const TypeId clock = world.registry->schema().require("game.Clock", Role::Resource);
        QCOMPARE(world.registry->resourceValue(clock).child(0).read(), Value(7));
    }

    void entitiesOpenAloneOrInARow()
    {
        const QByteArray ewe = R"({"name":"ewe", "pairs":{"flecs.core.IsA":"Sheep"},
            "inherited":{"Sheep":{"components":{"Life":{"hp":9}}}}, "type_info":{"Speed":{"v":["float"]}}, "components":{"Speed":{"v":1}}})";
        const QByteArray lamb = R"({"parent":"ewe", "name":"#600", "tags":["Young"]})";
        QCOMPARE(outlineOf(m_files.open(ewe)), "ewe: Speed (flecs.core.IsA,*)\nSheep: Life");
        for (const QByteArray& text : QByteArrayList{ewe + lamb, ewe + "\r\n" + lamb + '\n', ewe + ',' + lamb}) {
            const LoadedWorld world = m_files.open(text);
            QCOMPARE(outlineOf(world), "ewe: Speed (flecs.core.IsA,*)\nSheep: Life\n600: Young");
            QCOMPARE(world.registry->parentOf({3}), Entity{1});
            QCOMPARE(inheritedComponents(*world.registry, {1}).size(), 1U);
        }
        VERIFY_CONTAINS(outlineOf(m_files.open(lamb + "\n?")), "file:2:1: expected an entity");
    }

    void anEntityOfFlecsThreeOpens()
    {
        const LoadedWorld world =
            m_files.open(R"({"path":"pen.ewe", "is_a":[{"path":"Sheep", "ids":[["Life"]], "values":[{"hp":9}]}],
            "ids":[["Speed"], ["Likes", "554"]], "values":[{"v":1}, 0]})");
        QCOMPARE(outlineOf(world), "pen.ewe: Speed (Likes,*) (flecs.core.IsA,*)\nSheep: Life");
        VERIFY_CONTAINS(linesOf(m_files.open(R"({"path":"a", "ids":[["Speed"]]})").report->warnings),
                        "serialize_values");
    }

    void anExtractIsNeverReplacedByAWorld()
    {
        const QByteArray text = R"({"name":"ewe", "tags":["Tame"]})";
        const LoadedWorld world = m_files.open(text);
        QVERIFY(!world.format->writesOwnDialect(*world.registry));
        QVERIFY_THROWS_EXCEPTION(Error, saveWorld(*world.registry->capture(), *world.format, m_files.path()));
        QCOMPARE(contentsOf(m_files.path()), text);
        VERIFY_CONTAINS(m_files.save(*world.registry, "flecs"), "is written as a world");
        QCOMPARE(outlineOf(m_files.reopen()), "ewe: Tame");
    }

    void scriptsAreToldFromOtherTexts()
    {
        for (const char* script :
             {"using flecs.components.*\n", "// A ship\r\nprefab Ship {\r\n}", "ship : Frigate {\n  Enemy\n}",
              "sun { Position: {1, 2} }", "struct Position(x: f32, y: f32)"})
            VERIFY_CONTAINS(refusalOf(script), "this is a Flecs script");
        for (const char* other : {"struct Health {\n  int hp;\n};", "body {\n  color: red\n}", "Dear reader",
                                  R"({"name":"left-pad", "tags":["text"], "license":"MIT"})"})
            VERIFY_CONTAINS(refusalOf(other), "not a world in a known format");
    }
};

ORRERY_SUITE(FlecsExtractTest)

} // namespace
} // namespace orrery::test

#include "FlecsExtractTest.moc"
