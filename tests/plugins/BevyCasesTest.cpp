#include "tests/support/BevyScenes.h"
#include "tests/support/Program.h"

namespace orrery::test {
namespace {

/// Bevy's references, ids and enums, and the files of it that are not RON.
class BevyCasesTest : public QObject {
    Q_OBJECT

    /// Each of the values is the component `g::T` of one entity, and their keys count from `first` in such steps.
    [[nodiscard]] LoadedWorld sceneOf(const QStringList& values, qint64 first = 4294967296, int step = 1) const
    {
        QString entities;
        for (qsizetype i = 0; i < values.size(); ++i)
            entities += QString("%1: (components: {\"g::T\": %2}),\n").arg(first + (i * step)).arg(values[i]);
        return m_files.open(("(resources: {}, entities: {\n" + entities + "})").toUtf8());
    }

    static QString danglingIn(const LoadedWorld& world)
    {
        QStringList messages;
        for (const Problem& problem : findProblems(*world.registry->capture()))
            messages << toQt(problem.message).section(' ', 1, 1);
        return messages.join(',');
    }

    [[nodiscard]] QString refusalOf(const QByteArray& contents) const
    {
        const ProgramResult result = runOrrery({"info", writeFile(m_files.path(), contents)});
        return result.status == 2 ? result.err : "it was opened";
    }

    EngineFiles m_files;

private Q_SLOTS:
    void aNameTellsAMaskFromAnId()
    {
        const qint64 first = 4294967295;
        QCOMPARE(danglingIn(sceneOf({"(filters: (4294967294))", "(filters: (4294967289))"}, first, -1)), "");
        QCOMPARE(danglingIn(sceneOf({"(argb: 4294967295)", "(argb: 4294901760)"}, first, -1)), "");
        QCOMPARE(danglingIn(sceneOf({"(next: 4294967294)", "(next: 4294967289)"}, first, -1)), "4294967289");
        QCOMPARE(danglingIn(sceneOf({"(entity: 4294967399)"})), "4294967399");
        QCOMPARE(danglingIn(sceneOf({"(bytes: 4294967399)"})), "");
    }

    void everySpellingOfAnIdWorksInAQuery()
    {
        const LoadedWorld world = sceneOf({"(to: 4294967297)", "(to: 4294967296)"});
        for (const QString id : {"0v1", "#0v1", "0v1#4294967296", "4294967296", "#4294967296"}) {
            QCOMPARE(matching(*world.registry, "T where T.to == " + id), "2");
            QCOMPARE(matching(*world.registry, "$this == " + id), "1");
        }
        QCOMPARE(runOrrery({"query", m_files.path(), "T"}).out.simplified(), "id name parent T.to 0v1 1v1 1v1 0v1");
        VERIFY_CONTAINS(runOrrery({"query", m_files.path(), "T", "--csv"}).out, "\n4294967296,,,4294967297\n");
    }

    void aVariantIsNotComparedWithANumber()
    {
        const LoadedWorld world = sceneOf({"(ammo: Some(3))", "(ammo: None)"});
        VERIFY_CONTAINS(errorOf([&] { matching(*world.registry, "T where T.ammo == 3"); }), "such as .0");
        QCOMPARE(matching(*world.registry, "T where T.ammo.0 == 3"), "1");
    }

    void variantsInJsonGoByTheirNames()
    {
        const LoadedWorld world = m_files.open(R"([
            {"entity": 4294967294, "components": {"g::Mode": {"Walk": 2.0}, "g::Bag": {"Gold": 1}, "g::Word": "Hi"}},
            {"entity": 4294967293, "components": {"g::Mode": "Rest", "g::Bag": {"Gold": 2}, "g::Word": "Ho"}},
            {"entity": 4294967292, "components": {"g::Mode": {"Run": {"speed": 5.0}}}}])");
        QCOMPARE(matching(*world.registry, "Mode where Mode == Walk and Mode.0 == 2"), "1");
        QCOMPARE(matching(*world.registry, "Mode where Mode != Walk"), "2,3");
        QCOMPARE(matching(*world.registry, "Mode where Mode.speed > 4"), "3");
        VERIFY_CONTAINS(errorOf([&] { matching(*world.registry, "Mode where Mode == Wlak"); }),
                        "did you mean \"Walk\"");
        QCOMPARE(typeNamed(*world.registry, "Bag") + typeNamed(*world.registry, "Word"), "{Gold: i64}string");
    }

    void theSharedCasesGiveTheirAnswers()
    {
        REQUIRE_CORPUS();
        const ProgramResult dangling = runOrrery({"check", bevyCase("dangling.scn.ron"), "--json"});
        QCOMPARE(dangling.json()["problems"].toArray().size(), 1);
        QCOMPARE(dangling.json()["problems"][0]["kind"], "dangling-reference");
        VERIFY_CONTAINS(dangling.json()["problems"][0]["message"].toString(), "4294967399");

        const ProgramResult option =
            runOrrery({"diff", bevyCase("option-before.scn.ron"), bevyCase("option-after.scn.ron"), "--json"});
        QCOMPARE(option.json()["changed"].toArray().size(), 1);
        QCOMPARE(option.json()["changed"][0]["field"], "Ai.target");

        const LoadedWorld variants = loadWorld(m_files.catalog, bevyCase("variants.scn.ron"));
        QCOMPARE(matching(*variants.registry, "Mode where Mode == Rest"), "3");
        VERIFY_CONTAINS(runOrrery({"query", bevyCase("variants.scn.ron"), "Mode where Mode == Wlak"}).err,
                        "did you mean \"Walk\"");

        for (const char* name : {"scene.json", "remote-reply.json"}) {
            const LoadedWorld world = loadWorld(m_files.catalog, bevyCase(name));
            QCOMPARE(matching(*world.registry, "Hp"), "1");
            QCOMPARE(shownField(*world.registry, "0v1", "Hp.now"), "4");
            QVERIFY(!world.format->writesOwnDialect(*world.registry));
        }
        const ProgramResult lamp = runOrrery({"why", bevyCase("lamp.scn.ron"), "1v1", "Name"});
        QCOMPARE(lamp.status, 0);
        VERIFY_CONTAINS(lamp.out, "lamp");

        const ProgramResult source = runOrrery({"info", bevyCase("source.bsn")});
        QCOMPARE(source.status, 2);
        VERIFY_CONTAINS(source.err, "Bevy Scene Notation");
        VERIFY_CONTAINS(source.err, "world.query");
        VERIFY_CONTAINS(refusalOf(contentsOf(bevyCase("source.bsn"))), "Bevy Scene Notation");
    }

    void variantsThatOnlyOneFileHasChangeNoOtherValue()
    {
        const auto scene = [this](const QString& name, const QByteArray& last) {
            return writeFile(m_files.path(name), R"((resources: {}, entities: {1: (components: {"g::T": Idle}),
                2: (components: {"g::T": Walk((1.0, 2.0))}), 3: (components: {"g::T": )" +
                                                     last + "})})");
        };
        const ProgramResult diff = runOrrery({"diff", scene("a", "Idle"), scene("b", "Rgb(red: Some(0.5))"), "--json"});
        QCOMPARE(diff.json()["changed"].toArray().size(), 1);
        QCOMPARE(diff.json()["changed"][0]["entity"], "3");
    }

    void aDanglingReferenceIsFoundWhereverItLies_data()
    {
        QTest::addColumn<QStringList>("values");
        QTest::addColumn<QString>("dangling");
        const QList<std::pair<QStringList, const char*>> rows = {
            {{"(to: Some(4294967297))", "(to: None)", "(to: Some(4294967399))"}, "4294967399"},
            {{"([4294967297, 4294967400])", "([])"}, "4294967400"},
            {{"(Some([(who: 4294967296), (who: 4294967401)]))", "(None)"}, "4294967401"},
            {{"Follow(4294967297)", "Wait(2.5)", "Idle", "Follow(4294967402)"}, "4294967402"},
            {{"({4294967296: 1.0, 4294967403: 2.0})"}, "4294967403"},
            {{"(8589934593)", "(8589934593)"}, "8589934593,8589934593"},
            {{"(4294967297)", "(8589934591)"}, ""},
            {{"(4294967296)", "(17179869184)"}, ""},
            {{"(4294967297)", "(1024)"}, ""}};
        for (const auto& [values, dangling] : rows)
            QTest::newRow(qPrintable(values.join(' '))) << values << dangling;
    }

    void aDanglingReferenceIsFoundWhereverItLies()
    {
        QFETCH(const QStringList, values);
        QFETCH(const QString, dangling);
        const LoadedWorld world = sceneOf(values);
        QCOMPARE(danglingIn(world), dangling);
        QVERIFY(m_files.survives(*world.registry, "orrery"));
        const LoadedWorld withoutSource = m_files.reopen();
        QCOMPARE(danglingIn(withoutSource), dangling);
        QCOMPARE(m_files.save(*withoutSource.registry, "bevy"), "");
        const auto bare = [](QString text) { return text.remove(QRegularExpression(R"([\s,])")); };
        QCOMPARE(bare(contentsOf(m_files.path("out"))), bare(contentsOf(m_files.path())));
    }

    void idsReadAsTheirVersionPrintsThem()
    {
        const auto secondId = [this](qint64 first, int step) {
            return shownId(*sceneOf({"()", "()"}, first, step).registry, {2});
        };
        QCOMPARE(secondId(4294967296, 1), "1v1");
        QCOMPARE(secondId(4294967295, -1), "1v0");
        QCOMPARE(secondId(8589934591, -7), "7v1");
        QCOMPARE(secondId(1, 1), "2");
        QCOMPARE(secondId(4294967295, 1), "4294967296");

        const LoadedWorld world = sceneOf({"(4294967297)", "(4294967296)"});
        for (const char* id : {"1v1", "#1v1", "1v1#4294967297", "4294967297"})
            QCOMPARE(findEntity(*world.registry, id), Entity{2});
        for (const char* id : {"1v2", "1v0", "1", "0v1#4294967297"})
            QVERIFY2(!entityWithId(*world.registry, id), id);
        QCOMPARE(shownField(*world.registry, "0v1", "T.0"), "1v1");
        QCOMPARE(valueJson(*world.registry, Entity{2}), "\"4294967297\"");
    }

    void aPathMayHaveDoubleColons()
    {
        Registry registry;
        load(registry, R"({"orrery": 1, "entities": [{"id": 1, "name": "ship"}, {"id": 2, "name": "gun", "parent": 1},
            {"id": 3, "name": "gun"}]})");
        QCOMPARE(findEntity(registry, "ship::gun"), Entity{2});
        QCOMPARE(findEntity(registry, "::gun"), Entity{3});
    }

    void whatAVariantLacksMatchesNoCondition()
    {
        const LoadedWorld world = sceneOf({"Idle", "Walk(2.0)", "Rgb(red: 0.25)"});
        QCOMPARE(matching(*world.registry, "T where T.0 < 5"), "2");
        QCOMPARE(matching(*world.registry, "T where T.red < 5 and T.enum == Rgb"), "3");
        QCOMPARE(shownField(*world.registry, "1v1", "T"), "Walk(2.0)");
    }

    void onlyVectorsGetAxes()
    {
        QCOMPARE(
            typeNamed(*sceneOf({"(at: (1.0, 2.0), cell: (1, 2), slot: (1, 0.5), scale: (1, 1, 1))"}).registry, "T"),
            "{at: {x: f32, y: f32}, cell: {0: i64, 1: i64}, slot: {0: i64, 1: f32}, scale: {x: i64, y: i64, z: i64}}");
        QCOMPARE(typeNamed(*sceneOf({"(1.0, 2.0)"}).registry, "T"), "{0: f32, 1: f32}");
        QCOMPARE(shownField(*sceneOf({"((1.0, 2.5))"}).registry, "0v1", "T.0.1"), "2.5");
    }

    void onlyBevysDisabledIsSkipped()
    {
        const LoadedWorld world =
            m_files.open(R"((resources: {}, entities: {1: (components: {"g::T": (), "g::Disabled": ()}),
            2: (components: {"g::T": (), "bevy_ecs::entity_disabling::Disabled": ()})}))");
        QCOMPARE(matching(*world.registry, "T"), "1");
        QCOMPARE(matching(*sceneOf({"()"}).registry, "T, ?Disabled"), "1");
    }

    void repliesOfEveryFormOpen()
    {
        const auto reply = [](const QByteArray& result) -> QByteArray {
            return R"({"jsonrpc": "2.0", "id": 1, "result": )" + result + '}';
        };
        for (const char* result :
             {R"({"components": {"g::Hp": {"now": 4}}, "errors": {}})", R"({"g::Hp": {"now": 4}})"})
            QCOMPARE(matching(*m_files.open(reply(result)).registry, "Hp where Hp.now == 4"), "1");
        QCOMPARE(matching(*m_files.open(reply("[]")).registry, ""), "");

        const QByteArray failure =
            R"({"jsonrpc": "2.0", "id": 3, "error": {"code": -23401, "message": "Entity 9v0 not found"}})";
        const LoadedWorld batch = m_files.open(
            '[' +
            reply(
                R"([{"entity": 4294967294, "components": {"bevy_ecs::name::Name": "a", "bevy_ecs::hierarchy::Children": [4294967293, 4294967200]}},
                {"entity": 4294967293, "components": {"bevy_ecs::hierarchy::ChildOf": 4294967294}, "has": {"g::Boss": true, "g::Pet": false}}])") +
            ',' + reply(R"([{"entity": 4294967293, "components": {"g::At": {"translation": [1.0, 2.5, 3.0]}}}])") +
            ',' + failure + ']');
        QCOMPARE(matching(*batch.registry, "Boss, At, (ChildOf, a) where At.translation.y == 2.5"), "2");
        QCOMPARE(shownId(*batch.registry, {2}), "2v0");
        QCOMPARE(danglingIn(batch), "");
        QCOMPARE(batch.report->damage.size(), 1U);
        VERIFY_CONTAINS(refusalOf(failure), ":1:38: the game answered with an error (-23401): Entity 9v0 not found");
        for (const char* result : {R"(["g::Hp"])", "null", R"({"entity": 5})", R"({"value": 3})"})
            VERIFY_CONTAINS(refusalOf(reply(result)), "save the reply to world.query");
    }

    void damageInAJsonSceneCostsOnlyItsEntry()
    {
        const LoadedWorld world = m_files.open(R"({"entities": {
  "4294967296": {"components": {"g::Hp": {"now": 4x}, "g::To": null}},
  "first": {"components": {}},
  "4294967297": {"components": {"g::Hp": {"now": 5}, "g::To": 4294967296, "bevy_hierarchy::components::parent::Parent": [4294967296]}}
}, "resources": {"g::Score": 3}})");
        QCOMPARE(world.report->damage.size(), 2U);
        QCOMPARE(matching(*world.registry, "Hp, (ChildOf, `0v1`)"), "2");
        QCOMPARE(typeNamed(*world.registry, "To"), "entity");
        VERIFY_CONTAINS(m_files.save(*world.registry, "bevy"), "JSON does not tell tuples from lists");
    }
};

ORRERY_SUITE(BevyCasesTest)

} // namespace
} // namespace orrery::test

#include "BevyCasesTest.moc"
