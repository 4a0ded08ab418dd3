#include "ecs/world/EntityNames.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/files/WorldFiles.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/session/Definitions.h"
#include "tests/support/Checks.h"
#include "tests/support/Program.h"

#include <QTemporaryDir>

namespace orrery::test {
namespace {

class LuaTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::unique_ptr<Registry> worldWith(const QByteArray& systems) const
    {
        const QByteArray text = R"({"orrery": 1, "plugins": ["lua"],
            "components": [{"name": "Life", "fields": [{"name": "value", "type": "i8", "default": 3}]}, {"name": "Frozen"},
                {"name": "Bag", "fields": [{"name": "owner", "type": "entity"}, {"name": "label", "type": "string"},
                    {"name": "loose", "type": "any"}, {"name": "items", "type": "list", "of": "i32"}, {"name": "mood", "type": "enum", "values": ["Calm", "Wild"]}]}],
            "resourceTypes": [{"name": "Score", "fields": [{"name": "total", "type": "i32"}]}],
            "eventTypes": [{"name": "Hit", "fields": [{"name": "damage", "type": "i32"}]}],
            "resources": {"Score": {}},
            "classes": [{"name": "Sack", "components": {"Bag": {"label": "of the class"}}}],
            "entities": [{"id": 1, "name": "hero", "components": {"Life": {"value": 7}}},
                {"id": 2, "components": {"Life": {}, "Frozen": {}, "Bag": {"owner": 1, "items": [4, 5]}}}],
            "systems": [)" + systems +
                                "]}";
        return std::move(loadWorld(m_catalog, writeFile(m_folder.filePath("world.json"), text)).registry);
    }

    static QByteArray script(const QString& name, const QString& query, const QStringList& writes, const QString& body,
                             int batch = 0)
    {
        QJsonObject entry{
            {"name", name}, {"writes", QJsonArray::fromStringList(writes)}, {"lua", body}, {"batch", batch}};
        if (!query.isEmpty())
            entry["query"] = query;
        return QJsonDocument(entry).toJson();
    }

    /// What a frame printed, and then how it failed.
    static QString outputOf(Registry& registry)
    {
        registry.schedule().runFrame();
        QStringList lines;
        for (const LogLine& line : registry.schedule().takeLog())
            lines << toQt(line.text);
        return lines.join('|') + failuresOf(registry);
    }

    Catalog m_catalog;
    QTemporaryDir m_folder;

private Q_SLOTS:
    void initTestCase() { QCOMPARE(fillCatalog(m_catalog), QStringList()); }

    void aHandWrittenWorldRuns()
    {
        const QString file = writeFile(m_folder.filePath("decay.json"), R"json({
            "orrery": 1, "plugins": ["lua"],
            "components": [
              {"name": "Life", "storage": "vector", "fields": [{"name": "value", "type": "i32", "default": 3}]},
              {"name": "Frozen"}],
            "resources": {"Time": {"dt": 0.5}},
            "systems": [{"name": "Decay", "query": "Life, Not(Frozen)", "writes": ["Life"], "batch": 50,
               "lua": "Life.value = Life.value - 1 print(entity.name, dt)"}],
            "entities": [
              {"id": 1, "name": "hero", "components": {"Position": {"x": 1, "y": 2}, "Life": {"value": 3}}},
              {"id": "2v1", "parent": 1, "components": {"Frozen": {}}}]})json");
        const ProgramResult result = runOrrery({"query", file, "Life where Life.value == 1", "--frames", "2"});
        VERIFY_CONTAINS(result.out, "hero");
        VERIFY_CONTAINS(result.err, "frame 2, Decay, #1: hero 0.5");
        QCOMPARE(
            runOrrery({"blame", file, "hero", "Life.value", "--frames", "1", "--json"}).json()["changes"][0]["system"],
            "Decay");
    }

    void scriptsSeeTheWorld_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("printed");
        QTest::newRow("reference") << "print(world:get(Bag.owner, 'Life').value, Bag.owner.name)" << "7 hero";
        QTest::newRow("second query") << "for e, life in world:query('Life') do print(life.value) end" << "7|3";
        QTest::newRow("absent") << "print(Position, Frozen ~= nil)" << "nil true";
        QTest::newRow("resource") << "Score.total = Score.total + 2 print(Score.total, frame)" << "2 1";
        QTest::newRow("list") << "Bag.items = {1, 2, 3} Bag.items[2] = 9 print(#Bag.items, Bag.items[2])" << "3 9";
        QTest::newRow("text and enum") << "Bag.label = 'é' Bag.mood = 'Wild' print(Bag.label, Bag.mood)" << "é Wild";
        QTest::newRow("swap")
            << "Bag.loose = {{k = 1}, {k = 2}} local l = Bag.loose l[1], l[2] = l[2], l[1] print(l[1].k, l[2].k)"
            << "2 1";
        QTest::newRow("remove") << "Bag.loose = {{k = {1}}, {k = {2}}, {k = {3}}} local gone = table.remove(Bag.loose, "
                                   "1) print(gone.k[1], Bag.loose[1].k[1], #Bag.loose)"
                                << "1 2 2";
        QTest::newRow("whole float in any") << "Bag.loose = 2.0 print(Bag.loose)" << "2";
        QTest::newRow("sorted pairs") << "for k in pairs{b = 1, a = 1, [2] = 1, c = 1} do print(k) end" << "2|a|b|c";
        QTest::newRow("plain search") << "print(('a.c abc'):find('.c'))" << "2 3";
        QTest::newRow("caught error") << "print((pcall(error, 'x')))" << "false";
    }

    void scriptsSeeTheWorld()
    {
        QFETCH(const QString, body);
        QFETCH(const QString, printed);
        QCOMPARE(outputOf(*worldWith(script("S", "Bag, Frozen, Maybe(Position)", {"Bag", "Score"}, body))), printed);
    }

    void mistakesAndRunawaysNameTheirPlace_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("cause");
        for (const char* name : {"io", "os", "require", "load", "dofile", "debug", "package", "coroutine", "_G",
                                 "getmetatable", "rawset", "next", "collectgarbage"})
            QTest::newRow(name) << QString("local x = ") + name << "there is nothing named";
        QTest::newRow("bytecode") << "string.dump(print)" << "attempt to call a nil value";
        QTest::newRow("global") << "count = 1" << "use a resource";
        QTest::newRow("library state") << "math.count = 1" << "use a resource";
        QTest::newRow("pattern") << "('a'):match('a')" << "patterns are not available";
        QTest::newRow("too large") << "Life.value = 128" << "128";
        QTest::newRow("fraction") << "Life.value = 1.5" << "1.5";
        QTest::newRow("no such field") << "Life.valeu = 1" << "has no field";
        QTest::newRow("undeclared") << "Score.total = 1" << "Score is not among the system's writes";
        QTest::newRow("long query") << "world:query(('Life, '):rep(100))" << "at most 500 bytes";
        QTest::newRow("queued id in any") << "world:add(entity, 'Bag', {loose = {world:spawn{}}})" << "has no id yet";
        QTest::newRow("loop") << "while true do end" << "1 second on one row";
        QTest::newRow("loop in pcall") << "while true do pcall(function() while true do end end) end"
                                       << "1 second on one row";
        QTest::newRow("loop behind a comment") << "--[[ ]]while(true)do end" << "1 second on one row";
        QTest::newRow("slow comparisons")
            << "local a, b = ('\\0'):rep(1000000) " + QString("b = a < a ").repeated(900) << "1 second on one row";
        QTest::newRow("recursion") << "local function f() return 1 + f() end pcall(f)" << "which is the limit";
        QTest::newRow("memory") << "local t, s = {}, ('x'):rep(9000) while true do t[#t + 1] = s .. #t end" << "64 MiB";
        QTest::newRow("string") << "local s = 'x' while true do s = s .. s end" << "1 MiB";
        QTest::newRow("spawning") << "while true do world:spawn{} end" << "which is the limit";
    }

    void mistakesAndRunawaysNameTheirPlace()
    {
        QFETCH(const QString, body);
        QFETCH(const QString, cause);
        const auto registry = worldWith(script("Risky", "Life", {"Life"}, "do end\n" + body));
        const QString failure = outputOf(*registry);
        VERIFY_CONTAINS(failure, cause);
        VERIFY_CONTAINS(failure, "Risky");
        VERIFY_CONTAINS(failure, "line 2, entity hero (#1)");
        QVERIFY(!registry->schedule().require("Risky").settings.enabled);
        QCOMPARE(registry->valueOf({1}, registry->schema().require("Life")).read(), Value(Value::Object{{"value", 7}}));
        QCOMPARE(registry->count(registry->schema().require("Life")), 2U);
    }

    void eventsReachLaterSystemsAndChangesAreQueued()
    {
        const auto registry = worldWith(
            script("Strike", "Life", {"Hit"}, "world:raise(entity, 'Hit', {damage = Life.value})", 1) + ',' +
            script("Count", {}, {}, "for e, hit in world:events('Hit') do print(e.id, hit.damage) end") + ',' +
            script("Own", "Frozen", {}, "for e, hit in world:events('Hit', entity) do print(hit.damage) end") + ',' +
            script("Change", "Bag", {},
                   "world:add(Bag.owner, 'Frozen') world:remove(Bag.owner, 'Life') world:destroy(entity) "
                   "world:spawn{Life = {value = 1}} print(entity.alive)"));
        QCOMPARE(outputOf(*registry), "1 7|2 3|3|true");
        QVERIFY(!registry->isAlive({2}));
        QVERIFY(registry->hasType({1}, registry->schema().require("Frozen")));
        QCOMPARE(selectRows(*registry, compileQuery(*registry, "Life where Life.value == 1").filter).count(), 1U);
        QCOMPARE(registry->count(registry->schema().require("Life")), 1U);
    }

    void aSpawnChangesOnlyTheFieldsOfItsClassThatItGives()
    {
        const auto registry = worldWith(script("S", {}, {}, "world:spawn('Sack', {Bag = {mood = 'Wild'}})"));
        QCOMPARE(outputOf(*registry), "");
        QCOMPARE(fieldOf(*registry, {3}, "Bag.label"), Value("of the class"));
        QCOMPARE(fieldOf(*registry, {3}, "Bag.mood"), Value("Wild"));
    }

    void storedValuesStayWithinWhatAFileCanHold()
    {
        VERIFY_CONTAINS(
            outputOf(*worldWith(script("S", "Bag", {"Bag"}, "for i = 1, 300 do Bag.loose = {Bag.loose} end"))),
            "nested more than 32");
        VERIFY_CONTAINS(outputOf(*worldWith(script(
                            "S", "Bag", {"Bag"}, "Bag.loose = {{}} local old = Bag.loose[1] Bag.loose = 1 old.k = 1"))),
                        "has been replaced");
    }

    void batchesMayNotRace()
    {
        VERIFY_CONTAINS(outputOf(*worldWith(script("S", "Life", {"Score"}, "Score.total = 1", 1))), "batch size to 0");
        VERIFY_CONTAINS(outputOf(*worldWith(script("S", "Bag", {"Bag"}, "print(world:get(Bag.owner, 'Bag'))", 1))),
                        "batch size to 0");
    }

    void handlersAnswerAndOnceSystemsLeave()
    {
        const auto registry = worldWith(
            R"({"name": "Keeper", "writes": ["Score"], "lua": "", "handlers": {"goal": "Score.total = Score.total + 10"}},
            {"name": "Once", "once": true, "lua": "print(Score.total, 'once')  "})");
        registry->notifySystems("goal");
        QCOMPARE(outputOf(*registry), "10 once");
        QCOMPARE(outputOf(*registry), "");
    }

    void aLongSystemIsNotCutOff()
    {
        const auto registry =
            worldWith(script("Long", "Position", {"Position"}, "for i = 1, 150 do local x = i * i end Position.x = 1"));
        for (int i = 0; i < 1'000'000; ++i)
            registry->spawn(Position());
        QCOMPARE(outputOf(*registry), "");
        QCOMPARE(selectRows(*registry, compileQuery(*registry, "Position where Position.x == 1").filter).count(),
                 1'000'000U);
    }

    void spawningAndRandomGiveTheSameBytesOnAnyThreads()
    {
        const QString file = writeFile(
            m_folder.filePath("seeds.json"),
            contentsOf(exampleFile("sparks"))
                .replace("world:destroy(entity)", "world:destroy(entity) world:spawn{Life = {value = random(5, 40)}}")
                .replace("\"batch\": 50", "\"batch\": 7"));
        const auto savedAfter = [this](const QString& from, const QString& frames, const QString& threads) {
            const QString path = m_folder.filePath("saved.json");
            const ProgramResult result =
                runOrrery({"run", from, "--frames", frames, "--threads", threads, "--save", path});
            return result.status == 0 ? contentsOf(path) : throw Error(result.err.toStdString());
        };
        const QByteArray serial = savedAfter(file, "220", "1");
        QVERIFY(serial.count("\"Life\"") > 400);
        QCOMPARE(savedAfter(file, "220", "2"), serial);
        QCOMPARE(savedAfter(file, "220", "8"), serial);
        QCOMPARE(savedAfter(writeFile(m_folder.filePath("half.json"), savedAfter(file, "170", "2")), "50", "2"),
                 serial);
    }

    void aScriptMovesTheEntitiesOfAFlecsDump()
    {
        REQUIRE_CORPUS();
        const auto registry = std::move(loadWorld(m_catalog, corpusFile("flecs/v4.1.6-game.json")).registry);
        const SnapshotPtr before = registry->capture();
        const ScriptDefinition move{
            "Position, Velocity", {}, {"Position"}, "Position.x = Position.x + Velocity.x + 1", {}, {}};
        defineSystem(*registry, {"Move", "lua", move.entry("lua")}, m_catalog.host({}).makeSystem);
        QCOMPARE(outputOf(*registry), "");
        const auto x = [](const WorldView& world, EntityIndex index, const char* type) {
            return world.valueOf(world.entityAt(index), world.schema().require(type))
                .at(FieldPath{"x"})
                .read()
                .toDouble()
                .value_or(NAN);
        };
        const std::vector<EntityIndex> movers =
            selectRows(*before, compileQuery(*before, "Position, Velocity").filter).indices();
        QVERIFY(!movers.empty());
        for (const EntityIndex index : movers)
            QCOMPARE(static_cast<float>(x(*registry, index, "Position")),
                     static_cast<float>(x(*before, index, "Position") + x(*before, index, "Velocity") + 1));
    }
};

ORRERY_SUITE(LuaTest)

} // namespace
} // namespace orrery::test

#include "LuaTest.moc"
