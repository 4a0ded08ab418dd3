#include "ecs/entity/Imported.h"
#include "tests/support/EngineFiles.h"

namespace orrery::test {
namespace {

class FlecsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] LoadedWorld dump(const QByteArray& rows) const
    {
        return m_files.open("{\"results\":[" + rows + "]}");
    }
    [[nodiscard]] LoadedWorld orchard() const { return m_files.open(contentsOf(fixtureFile("orchard.flecs.json"))); }

    static QString inheritedBy(const WorldView& world, std::string_view entity)
    {
        QStringList parts;
        for (const auto& [type, prefab] : inheritedComponents(world, findEntity(world, entity)))
            parts << toQt(world.schema()[type].name + " from " + entityLabel(world, prefab));
        return parts.join(", ");
    }

    EngineFiles m_files;

private Q_SLOTS:
    void aLargeDumpKeepsItsOrderAroundRowsThatAreReadApart()
    {
        QByteArray rows;
        for (int id = 1; id <= 30'000; ++id) {
            const QByteArray text = id == 9000 ? '"' + QByteArray(600'000, 'a') + '"' : R"("")";
            rows += R"({"name":"e)" + QByteArray::number(id) + R"(", "components":{"T":{"n":)" +
                    QByteArray::number(id) + R"(, "text":)" + text + (id == 20'000 ? "/* odd */" : "") +
                    (id == 25'000 ? ":" : "") + "}}},\n";
        }
        const LoadedWorld world = dump(rows.chopped(2));
        QCOMPARE(world.report->damage.size(), 1U);
        VERIFY_CONTAINS(linesOf(world.report->damage), ":25000:");
        QCOMPARE(world.registry->count(intrinsic::alive), 29'999U);
        for (const int id : {1, 8999, 9000, 9001, 20'000, 25'001, 30'000})
            QCOMPARE(shownField(*world.registry, 'e' + std::to_string(id), "T.n").toInt(), id);
    }

    void fieldTypesAreGuessedFromAllTheirValues()
    {
        const LoadedWorld world = dump(R"(
            {"name":"a", "id":7, "components":{"T":{"real":1, "big":2, "link":"b", "word":"b", "odd":null, "round":"1e5", "code":"12"}, "Blob":null}},
            {"name":"b", "id":8, "components":{"T":{"big":"18446744073709551615", "real":"-.1e6", "link":"#0", "word":"z", "odd":"s", "round":"NaN", "code":"7"}}})");
        const Schema& schema = world.registry->schema();
        QCOMPARE(typeNamed(*world.registry, "T"),
                 "{real: f64, big: u64, link: entity, word: string, odd: any, round: f64, code: string}");
        QCOMPARE(schema[schema.require("T")].origin, Origin::Inferred);
        QCOMPARE(typeNamed(*world.registry, "Blob"), "opaque");
        QCOMPARE(matching(*world.registry, "T where T.real == -100000 or T.link == 8"), "1,2");
        QVERIFY(m_files.survives(*world.registry, "flecs"));
    }

    void awkwardNamesResolve()
    {
        const LoadedWorld world = dump(
            R"x({"name":"kid", "parent":"a\.b", "id":1, "components":{"(Likes,x,y)":{"much":2}, "game.Position":{"x":1}, "(x,y,Likes)":null}},
            {"name":"a.b", "id":2.0, "pairs":{"Likes":["x,y", "module.Gone"]}}, {"name":"x,y", "id":"3"}, {"name":"Likes", "id":4},)x");
        QCOMPARE(world.registry->parentOf({1}), Entity{2});
        QCOMPARE(matching(*world.registry, "(Likes, `x,y`)"), "1,2");
        QCOMPARE(matching(*world.registry, "(`x,y`, Likes)"), "1");
        QCOMPARE(matching(*world.registry, "(Likes, Gone)"), "2");
        QCOMPARE(matching(*world.registry, "Position"), "1");
        QCOMPARE(matching(*world.registry, "orrery.Position"), "");
        QVERIFY(m_files.survives(*world.registry, "flecs"));
        QCOMPARE(idText(*world.registry, world.registry->create()), "+5");
    }

    void onlyTypesThatSaySoAreInherited()
    {
        const LoadedWorld world = orchard();
        QCOMPARE(inheritedBy(*world.registry, "cox"), "Ripeness from Fruit");
        QCOMPARE(inheritedBy(*world.registry, "Apple"), "Ripeness from Fruit");
        QCOMPARE(matching(*world.registry, "Ripeness"), "5");
        QCOMPARE(problemsOf(world), "");
    }

    void tablesOfFlecsThreeBecomeEntities()
    {
        const LoadedWorld world = dump(R"(
            {"ids":[["flecs.core.Component"]], "entities":["Mesh"], "values":[[{"size":16}]]},
            {"ids":[["flecs.core.Prefab"], ["Life"], ["Mesh"], ["Life"]], "entities":["Base"], "values":[0, [{"hp":9}], 0, 0]},
            {"ids":[["Aim"], ["flecs.core.IsA","Base"], ["flecs.core.ChildOf","a.b"]], "parent":"a.b", "entities":["v1.2", 600],
             "values":[[{"at":"a.b.600"}, {"at":0}], 0, 0]},
            {"ids":[["flecs.core.Identifier","flecs.core.Name"]], "entities":["a.b"], "values":[0]})");
        const Registry& registry = *world.registry;
        QCOMPARE(shownField(registry, "a.b.v1.2", "Aim.at"), "600");
        QCOMPARE(shownField(registry, "600", "Aim.at"), "null");
        QCOMPARE(shownField(registry, "Base", "Life.hp"), "9");
        QCOMPARE(matching(registry, "(ChildOf, `a.b`)"), "3,4");
        QCOMPARE(matching(registry, "(auto_override, Life)"), "2");
        QCOMPARE(typeNamed(registry, "Mesh"), "opaque");
        QCOMPARE(inheritedBy(registry, "600"), "Life from Base, Mesh from Base");
        QVERIFY(!world.format->writesOwnDialect(registry));
    }

    void anEditedDumpKeepsWhatWasNotTouched()
    {
        const LoadedWorld world = orchard();
        Registry& registry = *world.registry;
        registry.setName(findEntity(registry, "tree"), "old.oak");
        registry.setField(findEntity(registry, "cox"), registry.schema().require("Position"), {"y"}, 3e10);
        registry.setParent(registry.create(), findEntity(registry, "cox"));
        QCOMPARE(m_files.save(registry, "flecs"), "");
        const QString text = contentsOf(m_files.path("out"));
        VERIFY_CONTAINS(
            text,
            R"x({"name":"old.oak", "id":502, "version":2, "components":{"Position":{"x":100000, "y":-3.5}, "(Shades,#504)":{"hours":3}}})x");
        VERIFY_CONTAINS(text, R"({"parent":"old\\.oak", "name":"cox", "id":503, "pairs":{"flecs.core.IsA":"Apple"}, )");
        VERIFY_CONTAINS(text, R"("Position":{"x":0.1, "y":"3e10"})");
        VERIFY_CONTAINS(text, R"("tags":["Ladder", "toggle|Position"], "components":{"Mesh":null}})");
        VERIFY_CONTAINS(text, R"("Season":{"day":12})");
        VERIFY_CONTAINS(text, R"({"parent":"old\\.oak.cox", "name":"#1010", "id":1010})");
    }

    void whatADumpCannotHoldIsListed()
    {
        const LoadedWorld world = orchard();
        Registry& registry = *world.registry;
        registry.duplicate(findEntity(registry, "Apple"));
        registry.destroy(findEntity(registry, "504"));
        registry.resource<Time>().dt = 1;
        registry.addSystem("Grow", [] {});
        QCOMPARE(m_files.save(registry, "flecs"),
                 "systems are left out: Grow\n"
                 "the resource Time is left out\n"
                 "names that a sibling already has, or that begin with #, are left out: Apple\n"
                 "pairs without a target are left out: tree\n"
                 "references to destroyed entities are cleared: tree, cox");
    }

    void problemsLeadToTheirPlaces()
    {
        const LoadedWorld world = dump(R"({"name":"Age", "id":1, "components":{"flecs.core.Component":{"size":1}}},
{"parent":"Age", "name":"years", "id":2, "components":{"flecs.meta.member":{"type":"flecs.meta.u8"}}},
{"name":"lost", "parent":"gone", "id":3, "components":{"Age":{"years":300}}},
{"name":"#4", "parent":"#5", "id":4, "components":{"Aim":{"at":"gone.lost"}}},
{"name":"#5", "parent":"#4", "id":5, "components":{"Aim":{"at":"#77"}, "Heat":{"level":NaN}}},
{"name":"twin", "id":5})");
        QCOMPARE(problemsOf(world),
                 "6:1 duplicate-id 5\n5:15 parent-cycle 5\n3:17 missing-parent 3\n5:59 dangling-reference 5\n"
                 "3:63 unfit-value 3\n5:80 non-finite 5");
        QCOMPARE(shownField(*world.registry, "lost", "Age.years"), "300");
    }

    void aDamagedDumpOpensAsFarAsItCan()
    {
        const LoadedWorld world = m_files.open(
            R"({"results":[{"name":"a"}, {"name":"b", "tags":[5]}, {"name":"c", "id":-}, {"name":"d"}, {"name":"e", "i)");
        const QStringList damage = linesOf(world.report->damage).split('\n');
        QCOMPARE(damage.size(), 3);
        VERIFY_CONTAINS(damage[0],
                        "file:1:48: results.1.tags.0: expected text, found 5; results.1 (name \"b\") is left out");
        VERIFY_CONTAINS(damage[1], "file:1:72: invalid number");
        VERIFY_CONTAINS(damage[2], "the text ends too early");
        QCOMPARE(world.registry->count(intrinsic::alive), 2U);
        QCOMPARE(world.registry->nameOf({2}), "d");
    }
};

ORRERY_SUITE(FlecsTest)

} // namespace
} // namespace orrery::test

#include "FlecsTest.moc"
