#include "ecs/query/Renaming.h"
#include "ecs/runtime/Redefinition.h"
#include "inspector/files/PluginLoader.h"
#include "tests/support/Worlds.h"

namespace orrery::test {
namespace {

/// Life becomes Health, and its `value` and `parts.size` become `points` and `parts.mass`.
class LuaRenamingTest : public QObject {
    Q_OBJECT

    static Renaming renamingTo(const std::string& name, const std::string& field)
    {
        Registry registry;
        load(registry, R"({"orrery": 1, "components": [{"name": "Gold", "fields": [{"name": "value", "type": "i32"}]},
            {"name": "Life", "fields": [{"name": "value", "type": "i32"},
                {"name": "parts", "type": "list", "of": {"type": "struct", "fields": [{"name": "size", "type": "i32"}]}}]}]})");
        const TypePtr number = primitiveType(Kind::I32);
        return renamingOf(*registry.capture(),
                          {.type = registry.schema().require("Life"),
                           .layout = structType({{field, number}, {"parts", listType(structType({{"mass", number}}))}}),
                           .sources = {{{field}, "value"}, {{"parts"}, "parts"}, {{"parts", "mass"}, "size"}},
                           .name = name});
    }

    Catalog m_catalog;

private Q_SLOTS:
    void initTestCase() { QCOMPARE(fillCatalog(m_catalog), QStringList()); }

    void codeGetsTheNewNames_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<int>("left");
        const auto row = [](const char* before, const char* after, int left = 0) {
            QTest::newRow(before) << before << (after ? after : before) << left;
        };
        row("Life.value = Gold.value -- Life.value", "Health.points = Gold.value -- Life.value");
        row("Life.parts[i + Life.value].size = row['Life']['value']",
            "Health.parts[i + Health.points].mass = row['Health']['points']");
        row("print(world:get(e, 'Life').value .. row.Life.value)",
            "print(world:get(e, 'Health').points .. row.Health.points)");
        row("world:spawn{Gold = {value = 1}, Life = {value = 2, parts = {{size = 3}}}}",
            "world:spawn{Gold = {value = 1}, Health = {points = 2, parts = {{mass = 3}}}}");
        row("world:add(e, 'Life', {value = 1}) world:remove(e, 'Life')",
            "world:add(e, 'Health', {points = 1}) world:remove(e, 'Health')");
        row("for e, g, l in world:query('Gold, Life where Life.value > 0') do g.value = l.value end",
            "for e, g, l in world:query('Gold, Health where Health.points > 0') do g.value = l.points end");
        row("local mine = Life mine.value = 1", "local mine = Health mine.points = 1");
        row("local Health = 1 Life.value = Health", "local Health = 1 row[\"Health\"].points = Health");
        row("local p = Life p = Gold p.value = 1", "local p = Health p = Gold p.value = 1", 1);
        row("local Life = {value = 1}", nullptr, 2);
        row("local name = 'Life' local value = 2", nullptr, 1);
        row("world:get(e, ", nullptr);
        row("]] world:spawn{ [ row.", nullptr);
    }

    void codeGetsTheNewNames()
    {
        QFETCH(const QString, before);
        ScriptDefinition script{.query = "Gold, Not(Life)",
                                .reads = {"Gold"},
                                .writes = {"Life"},
                                .body = before.toStdString(),
                                .handlers = {},
                                .extra = {}};
        QTEST(static_cast<int>(m_catalog.systemKinds.at(0).rename(script, renamingTo("Health", "points")).size()),
              "left");
        QTEST(QString::fromStdString(script.body), "after");
        QCOMPARE(script.query, "Gold, Not(Health)");
        QCOMPARE(script.writes.front(), "Health");
        QCOMPARE(script.reads.front(), "Gold");
    }

    void aNameThatLuaCannotSpellIsQuoted()
    {
        ScriptDefinition script;
        script.handlers["heal"] = "Life.value = 1 world:spawn{Life = {value = 2}}";
        QVERIFY(m_catalog.systemKinds.at(0).rename(script, renamingTo("hit points", "end")).empty());
        QCOMPARE(script.handlers["heal"],
                 R"(row["hit points"]["end"] = 1 world:spawn{["hit points"] = {["end"] = 2}})");
    }
};

ORRERY_SUITE(LuaRenamingTest)

} // namespace
} // namespace orrery::test

#include "LuaRenamingTest.moc"
