#include "ecs/query/Explain.h"
#include "tests/support/ComparedFiles.h"
#include "tests/support/EngineFiles.h"
#include "tests/support/Program.h"

namespace orrery::test {
namespace {

/// Queries on an engine's world give that engine's answers.
class EngineQueryTest : public QObject {
    Q_OBJECT

    static constexpr const char* army = R"({"results": [
        {"name": "Armor", "id": 1, "pairs": {"flecs.core.OnInstantiate": "flecs.core.Inherit"},
         "components": {"flecs.core.Component": {"size": 4, "alignment": 4}}},
        {"name": "Hp", "id": 2, "components": {"flecs.core.Component": {"size": 4, "alignment": 4}}},
        {"name": "Rules", "id": 3, "tags": ["flecs.core.Singleton"],
         "components": {"flecs.core.Component": {"size": 4, "alignment": 4}, "Rules": {"limit": 7}}},
        {"name": "Unit", "id": 4}, {"name": "Archer", "id": 5, "pairs": {"flecs.core.IsA": "Unit"}},
        {"name": "In", "id": 6, "tags": ["flecs.core.Transitive"]}, {"name": "Unused", "id": 7},
        {"name": "Tank", "id": 10, "tags": ["flecs.core.Prefab"], "components": {"Armor": {"v": 5}, "Hp": {"v": 9}}},
        {"name": "a", "id": 11, "pairs": {"flecs.core.IsA": "Tank", "In": "b"}, "components": {"Hp": {"v": 1}}},
        {"name": "b", "id": 12, "tags": ["Archer"], "pairs": {"In": "c"},
         "components": {"Armor": {"v": 3}, "Hp": {"v": 2}}},
        {"name": "c", "id": 13, "tags": ["Unit", "game.Disabled"], "components": {"Armor": {"v": 8}, "Hp": {"v": 3}}},
        {"name": "d", "id": 14, "tags": ["toggle|Hp", "toggled_off|Hp"], "components": {"Hp": {"v": 4}}}]})";

    static QString idsFor(const WorldView& world, const QString& query)
    {
        std::vector<int> ids;
        for (const Entity entity : selectRows(world, compileQuery(world, query.toStdString()).filter).entities(world))
            ids.push_back(std::stoi(idText(world, entity)));
        std::ranges::sort(ids);
        QStringList texts;
        for (const int id : ids)
            texts << QString::number(id);
        return texts.join(',');
    }

    [[nodiscard]] QString output(const QString& subcommand, const QStringList& arguments) const
    {
        const ProgramResult result = runOrrery(QStringList{subcommand, writeFile(m_files.path(), army)} + arguments);
        return result.out;
    }

    /// The army as an Orrery world with one script, after a frame.
    [[nodiscard]] ProgramResult afterScript(const QJsonObject& system, const QString& query) const
    {
        QJsonObject world = QJsonDocument::fromJson(saved(*m_files.open(army).registry).toUtf8()).object();
        world["systems"] = QJsonArray{system};
        return runOrrery({"query", writeFile(m_files.path("script.world.json"), QJsonDocument(world).toJson()), query,
                          "--frames", "1", "--csv"});
    }

    EngineFiles m_files;

private Q_SLOTS:
    void everyJudgedQueryHasFlecssAnswer() const
    {
        REQUIRE_CORPUS();
        const LoadedWorld loaded = loadWorld(m_files.catalog, smallCase("flecs/judged.json"));
        const QJsonObject answers =
            QJsonDocument::fromJson(contentsOf(smallCase("flecs/judged.answers.json"))).object();
        QCOMPARE(answers.size(), 31);
        for (const QString& query : answers.keys()) {
            QCOMPARE(query + ": " + idsFor(*loaded.registry, query),
                     query + ": " + answers[query].toVariant().toStringList().join(','));
        }
    }

    void traitsDecide_data()
    {
        QTest::addColumn<QString>("expected");
        for (const auto& [query, expected] : std::vector<std::pair<const char*, const char*>>{
                 {"Armor", "11,12,13"},
                 {"Armor(self), ?Prefab, ?Disabled", "10,12,13"},
                 {"[in] Armor($this|self|up flecs.core.IsA), [out] Unused()", "11,12,13"},
                 {"Armor where Armor.v > 4", "11,13"},
                 {"Hp", "11,12,13"},
                 {"toggle|Hp, !Hp", "14"},
                 {"Hp, Rules where Hp.v < Rules.limit and Hp.v > 2", "13"},
                 {"Hp, Rules(Rules)", "11,12,13"},
                 {"Rules", ""},
                 {"Unit", "12,13"},
                 {"Unit|self", "13"},
                 {"(In, c)", "11,12"},
                 {"(In, c|self)", "12"},
                 {"(In, $place), Unit|self($place)", "11,12"},
                 {"(IsA, Tank), ?Prefab", "10,11"},
                 {"Hp, !Unused, !(Unused, *), !(DependsOn, *)", "11,12,13"},
                 {"Disabled", ""},
                 {"game.Disabled", "13"},
                 {"game::Disabled", "13"},
                 {"Hp, (Identifier, Name)", "11,12,13"},
                 {"Hp, !(flecs.core.Identifier, flecs.core.Name)", ""},
                 {"Unit, (*, *)", "12,13"},
                 {"", "4,5,6,7,10,11,12,13,14"}})
            QTest::newRow(*query == 0 ? " " : query) << expected;
    }

    void traitsDecide()
    {
        QFETCH(const QString, expected);
        const LoadedWorld loaded = m_files.open(army);
        QCOMPARE(idsFor(*loaded.registry, QTest::currentDataTag()), expected);
        Registry reopened;
        load(reopened, saved(*loaded.registry).toStdString());
        QCOMPARE(idsFor(reopened, QTest::currentDataTag()), expected);
    }

    void aSystemSkipsPrefabsWhereAQuestionDoesNot()
    {
        const LoadedWorld loaded =
            m_files.open(R"({"results": [{"name": "Tower", "id": 1, "tags": ["flecs.core.Prefab"]},
            {"parent": "Tower", "name": "gun", "id": 2, "tags": ["flecs.core.Prefab", "Armed"]}]})");
        QCOMPARE(explain(*loaded.registry, {2}, "(ChildOf, *), Armed").matches(), true);
        QCOMPARE(explain(*loaded.registry, {2}, "(ChildOf, *), Armed", QueryUse::System).matches(), false);
    }

    void resultsShowAndSortByInheritedValues()
    {
        QCOMPARE(output("query", {"Armor", "--sort", "Armor.v", "--csv"}),
                 "id,name,parent,Armor.v\n12,b,,3\n11,a,,5\n13,c,,8\n");
    }

    void guessesAreNotedWhereTheyCount()
    {
        const QString file = writeFile(m_files.path(), army);
        const QString note = "orrery: note: field types are guessed for Hp\n";
        QCOMPARE(runOrrery({"query", file, "Hp, Unit"}).err, note);
        QCOMPARE(runOrrery({"query", file, "Hp", "--count"}).err, "");
        QCOMPARE(runOrrery({"query", file, "Hp where Hp.v > 1", "--count"}).err, note);
        QCOMPARE(runOrrery({"why", file, "a", "Hp where Hp.v > 1"}).err, note);
    }

    void blameFollowsAnInheritedValue()
    {
        ComparedFiles files;
        const ProgramResult result =
            runOrrery({"blame", files.series({army, QByteArray(army).replace(R"("v": 5)", R"("v": 6)")}), "a",
                       "Armor.v", "--json"});
        QCOMPARE(result.json()["changes"].toArray().size(), 1);
        QCOMPARE(result.json()["changes"][0]["new"], 6);
        QCOMPARE(result.err, "orrery: note: a inherits it from Tank\n");
    }

    void whySaysWhatTheEngineDoes()
    {
        VERIFY_CONTAINS(output("why", {"a", "Armor where Armor.v > 5"}), "Armor.v is 5, inherited from Tank");
        VERIFY_CONTAINS(output("why", {"a", "Armor(self)"}), "of its own, but inherits one from Tank");
        VERIFY_CONTAINS(output("why", {"Tank", "Armor"}), "left out because it is a prefab");
        VERIFY_CONTAINS(output("why", {"Tank", "Armor, ?Prefab"}), " matches.");
        VERIFY_CONTAINS(output("why", {"d", "Hp"}), "but it is switched off");
    }

    void aScriptReadsWhatIsInheritedAndSkipsPrefabs()
    {
        const ProgramResult result =
            afterScript({{"name", "Heal"},
                         {"query", "Hp, Armor, Rules"},
                         {"writes", QJsonArray{"Hp"}},
                         {"lua", "Hp.v = Armor.v + Rules.limit + world:get(entity, 'Armor').v"}},
                        "Hp, ?Prefab");
        QCOMPARE(result.out,
                 "id,name,parent,Hp.v,Prefab\n10,Tank,,9,true\n11,a,,17,false\n12,b,,13,false\n13,c,,23,false\n");
    }

    void aScriptCannotChangeAPrefabThroughItsInstance()
    {
        const ProgramResult result =
            afterScript({{"name", "Rust"}, {"query", "Armor"}, {"writes", QJsonArray{"Armor"}}, {"lua", "Armor.v = 0"}},
                        "Armor, Prefab");
        VERIFY_CONTAINS(result.err, "cannot write Armor.v: it is inherited");
        VERIFY_CONTAINS(result.out, "10,Tank,,5");
    }

    void aCascadingScriptSeesWhatItWroteAbove()
    {
        const ProgramResult result = afterScript({{"name", "Sum"},
                                                  {"query", "Hp, Hp(cascade In)"},
                                                  {"writes", QJsonArray{"Hp"}},
                                                  {"lua", "Hp.v = Hp.v + row['Hp(cascade In)'].v"}},
                                                 "Hp");
        QCOMPARE(result.out, "id,name,parent,Hp.v\n11,a,,6\n12,b,,5\n13,c,,3\n");
    }

    void aScriptMayNameAnEntityThatLoadsLaterOrIsGone()
    {
        const auto after = [this](const char* query) {
            return afterScript(
                {{"name", "Copy"}, {"query", query}, {"writes", QJsonArray{"Hp"}}, {"lua", "Hp.v = Armor.v"}},
                "Hp where Hp.v == 8");
        };
        QCOMPARE(after("Hp, !Unused, Armor(c)").out, "id,name,parent,Hp.v\n11,a,,8\n12,b,,8\n13,c,,8\n");
        QCOMPARE(after("Hp, Armor(gone)").out, "id,name,parent,Hp.v\n");
        QCOMPARE(after("Hp, Armor(gone)").status, 0);
    }

    void aBevySceneHasAncestorsAndDisabledEntities()
    {
        const LoadedWorld loaded = m_files.open(R"((resources: {}, entities: {
            1: (components: {"g::Hp": (1), "bevy_ecs::entity_disabling::Disabled": ()}), 2: (components: {"g::Hp": (2)})}))");
        QCOMPARE(matching(*loaded.registry, "Hp"), "2");
        QCOMPARE(matching(*loaded.registry, "Hp, ?Disabled"), "1,2");
        QCOMPARE(matching(*m_files.open(R"((resources: {}, entities: {1: (components: {"g::Hp": (1)})}))").registry,
                          "Hp, !Disabled"),
                 "1");
        REQUIRE_CORPUS();
        const ProgramResult lamp = runOrrery(
            {"query", smallCase("bevy/lamp.scn.ron"), "InheritedVisibility, !InheritedVisibility(up)", "--json"});
        const QJsonArray rows = QJsonDocument::fromJson(lamp.out.toUtf8()).array();
        QCOMPARE(rows.size(), 1);
        QCOMPARE(rows[0]["name"], "lamp");
    }
};

ORRERY_SUITE(EngineQueryTest)

} // namespace
} // namespace orrery::test

#include "EngineQueryTest.moc"
