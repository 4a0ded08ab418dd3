#include "ecs/reflect/Convert.h"
#include "ecs/world/Prefabs.h"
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
        QCOMPARE(world.registry->count(intrinsic::alive), 30'000U);
        for (const int id : {1, 8999, 9000, 9001, 20'000, 25'000, 25'001, 30'000})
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

    void whatIsWrittenIsWhatFlecsLoads()
    {
        const LoadedWorld world = dump(R"x({"name":"Color", "id":1, "components":{"flecs.core.Component":{"size":4}}},
            {"parent":"Color", "name":"Red", "id":2, "components":{"(flecs.core.constant,flecs.meta.i32)":0}},
            {"name":"Enemy", "id":3}, {"name":"ann", "id":4, "tags":["Enemy"], "components":{"Look":{"color":"Red", "word":"hi"}}},
            {"name":"bob", "id":5})x");
        Registry& registry = *world.registry;
        const TypeId look = registry.schema().require("Look");
        registry.addValue({5}, look, makeBox(registry.schema()[look].type));
        registry.setName({5}, "bob.v2");
        registry.setName({3}, "Foe");
        VERIFY_CONTAINS(m_files.save(registry, "flecs"), "have Enemy keep it, though its entity is now Foe");
        VERIFY_CONTAINS(QString(contentsOf(m_files.path("out"))), R"("name":"bob\\.v2")");
        VERIFY_CONTAINS(QString(contentsOf(m_files.path("out"))), R"({"color":"Red", "word":""})");
        QCOMPARE(m_files.reopen().registry->nameOf({5}), "bob.v2");
    }

    void aTableOfResultsLeavesEntitiesOut()
    {
        QCOMPARE(problemsOf(dump(R"({"name":"ann", "pairs":{"flecs.core.IsA":"Ship"}})")), "");
        VERIFY_CONTAINS(problemsOf(dump(R"({"name":"ann", "id":500, "pairs":{"flecs.core.IsA":"Ship"}})")), "dangling");
        VERIFY_CONTAINS(errorOf([this] { std::ignore = dump(R"({"name":"bulbasaur", "url":"x"})"); }), "not a world");
    }

    void aPathMayBeginAtAnEntityWithoutAName()
    {
        const LoadedWorld world = dump(R"({"name":"#500", "id":500}, {"parent":"#500", "name":"gun", "id":501},
            {"name":"ann", "id":502, "pairs":{"Likes":"#500.gun"}})");
        QCOMPARE(matching(*world.registry, "(Likes, gun)"), "3");
        QCOMPARE(problemsOf(world), "");
    }

    void onlyTypesThatSaySoAreInherited()
    {
        const LoadedWorld world = orchard();
        QCOMPARE(inheritedBy(*world.registry, "cox"), "Ripeness from Fruit");
        QCOMPARE(inheritedBy(*world.registry, "Apple"), "Ripeness from Fruit");
        QCOMPARE(matching(*world.registry, "Ripeness"), "8");
        QCOMPARE(matching(*world.registry, "Ripeness(self), ?Prefab, ?Disabled"), "5");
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
        QCOMPARE(matching(registry, "(auto_override, Life), ?Prefab"), "2");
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
            R"x({"name":"old\\.oak", "id":502, "version":2, "components":{"Position":{"x":"1e5", "y":-3.5}, "(Shades,#504)":{"hours":3}}})x");
        VERIFY_CONTAINS(text, R"({"parent":"old\\.oak", "name":"cox", "id":503, "pairs":{"flecs.core.IsA":"Apple"}, )");
        VERIFY_CONTAINS(text, R"("Position":{"x":0.1000000015, "y":"3e10"})");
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
            R"({"results":[{"name":"a"}, {"name":"b", "tags":[5, "T"]}, {"name":"c", "id":-}, {"name":"d"}, {"name":"e", "i)");
        const QStringList damage = linesOf(world.report->damage).split('\n');
        QCOMPARE(damage.size(), 3);
        VERIFY_CONTAINS(damage[0], "file:1:48: results.1.tags.0: expected text, found 5; results.1.tags.0 is left out");
        VERIFY_CONTAINS(damage[1], "file:1:76: - is not a JSON value");
        VERIFY_CONTAINS(damage[2], "the text ends too early");
        QCOMPARE(world.registry->count(intrinsic::alive), 4U);
        QCOMPARE(matching(*world.registry, "T"), "2");
    }

    void aBrokenValueCostsOnlyItself()
    {
        for (const QByteArray broken : {R"({"x":1.2.3, "n":7})", R"({"x":, "n":7})", R"({"x":[1 2}, "n":7})",
                                        R"({"x" 1, "n":7})", "{x:1, n:7}", "oops"}) {
            const LoadedWorld world = dump(R"({"name":"a", "components":{"T":{"x":0.5, "n":1}}},
                {"name":"b", "components":{"T":)" +
                                           broken + R"(, "U":{"n":2}}}, {"name":"c", "tags":["V"]})");
            VERIFY_CONTAINS(linesOf(world.report->damage), "file:2:");
            QCOMPARE(typeNamed(*world.registry, "T"), "{x: f64, n: i64}");
            QCOMPARE(shownField(*world.registry, "b", "U.n"), "2");
            QCOMPARE(shownField(*world.registry, "b", "T.n") == "7", broken.contains("\"x\":"));
            QCOMPARE(matching(*world.registry, "V"), "3");
        }
    }

    void namesThatFlecsLeftRawAreRead()
    {
        const std::array<std::pair<QByteArray, QByteArray>, 7> names = {{{R"(6" gun)", R"(6\" gun)"},
                                                                         {R"(the "Boss")", R"(the \"Boss\")"},
                                                                         {R"(dir\file)", R"(dir\\file)"},
                                                                         {R"(end\)", R"(end\\)"},
                                                                         {R"(a\d\n)", R"(a\\d\\n)"},
                                                                         {R"(x", y)", R"(x\", y)"},
                                                                         {"caf\xE9", "caf\xE9"}}};
        for (const auto& [raw, escaped] : names) {
            const LoadedWorld world =
                dump(R"({"name":"first"}, {"name":")" + raw + R"(", "id":501}, {"parent":")" + raw +
                     R"(", "name":"kid", "pairs":{"Likes":")" + escaped + R"("}}, {"name":"last", "tags":["T"]})");
            QCOMPARE(linesOf(world.report->damage), "");
            QCOMPARE(toQt(world.registry->nameOf({2})), QString::fromLatin1(raw));
            QCOMPARE(world.registry->parentOf({3}), Entity{2});
            QCOMPARE(matching(*world.registry, "(Likes, 501)"), "3");
            QCOMPARE(matching(*world.registry, "T"), "4");
        }
    }

    void valuesThatFlecsWritesOddlyAreRead()
    {
        const LoadedWorld world = dump(R"({"name":"T", "components":{"flecs.core.Component":{"size":24}}},
{"parent":"T", "name":"c", "components":{"flecs.meta.member":{"type":"flecs.meta.char"}}},
{"name":"a", "components":{"T":{"c":0, "big":-'..--).0-*(+,))+(0(, "s":"\a\n"}}},
{"name":"b", "components":{"T":{"c":"q", "big":1, "s":"na)"
                                       "\xEF"
                                       R"(ve"}}})");
        QCOMPARE(shownField(*world.registry, "a", "T.big"), "-9223372036854775808");
        QCOMPARE(resolveField(world.registry->schema(), "T.s").at(*world.registry, 3).read(), Value("\a\n"));
        QCOMPARE(resolveField(world.registry->schema(), "T.s").at(*world.registry, 4).read(), Value("naïve"));
        QCOMPARE(problemsOf(world), "");
        VERIFY_CONTAINS(linesOf(world.report->warnings), "line 3, column 46");
        VERIFY_CONTAINS(linesOf(world.report->warnings), "not UTF-8");
    }

    void whatFlecsMayHaveWrittenWronglyIsSaid()
    {
        const LoadedWorld world = dump(R"(
            {"name":"Wet", "tags":["flecs.core.DontFragment"], "components":{"flecs.core.Component":{"size":4}}},
            {"name":"Hot", "tags":["flecs.core.DontFragment"], "components":{"flecs.core.Component":{"size":4}}},
            {"name":"a", "components":{"Hot":{"v":1}, "Hot":{"v":2}}},
            {"parent":"a", "name":"b", "pairs":{"flecs.core.ParentDepth":"@1"}, "components":{"flecs.core.Parent":{"value":"a"}}})");
        const QString warnings = linesOf(world.report->warnings);
        VERIFY_CONTAINS(warnings, "Hot is given twice for a");
        VERIFY_CONTAINS(warnings, "under the name of another (Wet, Hot)");
        VERIFY_CONTAINS(warnings, "may have left entities out");
        QCOMPARE(shownField(*world.registry, "a", "Hot.v"), "2");
        QCOMPARE(typeNamed(*world.registry, "flecs.core.Parent"), "{value: entity}");
        QCOMPARE(problemsOf(world), "");
    }

    void onlyTypesAndTheirPartsAreDefinitions()
    {
        const LoadedWorld world = dump(R"x({"name":"herd", "components":{"flecs.core.Component":{"size":4}}},
            {"parent":"herd", "name":"size", "components":{"flecs.meta.member":{"type":"flecs.meta.i32"}}},
            {"parent":"herd", "name":"Big", "components":{"(flecs.core.constant,flecs.meta.i32)":1}},
            {"parent":"herd", "name":"ewe", "tags":["Disabled", "Prefab", "flecs.game.Tame"]}, {"parent":"herd.ewe", "name":"bell"})x");
        const Schema& schema = world.registry->schema();
        for (EntityIndex index = 1; index <= 5; ++index)
            QCOMPARE(world.registry->hasAt(intrinsic::definition, index), index <= 3);
        for (const TypeId type : world.registry->componentsOf({4}))
            QCOMPARE(schema[type].meaning, Meaning::Inherited);
    }

    void danglingReferencesAreProblemsUnlessTheyLeadIntoAModule()
    {
        const LoadedWorld world = dump(R"({"name":"chest", "id":505, "version":1},
{"name":"a", "id":506, "components":{"Squad":{"all":["#505", "#900", "chest", "game.Boss"]}, "game.Paint":{"rgb":"#336699", "rank":"#2"}}},
{"name":"b", "id":507, "pairs":{"Uses":["game", "flecs.systems.physics.Move", "chest.lid"]}})");
        QCOMPARE(typeNamed(*world.registry, "Paint"), "{rgb: string, rank: string}");
        QCOMPARE(shownField(*world.registry, "a", "Squad.all"), R"(["?#505", "?#900", "505", "?game.Boss"])");
        QCOMPARE(problemsOf(world),
                 "2:47 dangling-reference 506\n2:47 dangling-reference 506\n3:33 dangling-reference 507");
    }
};

ORRERY_SUITE(FlecsTest)

} // namespace
} // namespace orrery::test

#include "FlecsTest.moc"
