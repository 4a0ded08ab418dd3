#include "tests/support/ComparedFiles.h"
#include "tests/support/EngineFiles.h"

namespace orrery::test {
namespace {

class SnapshotsAndListsTest : public QObject {
    Q_OBJECT

    /// "ID=VALUE" for each holder of Hp, and then any damage.
    static QString healthIn(const LoadedWorld& loaded)
    {
        const Registry& world = *loaded.registry;
        const TypeId type = world.schema().require("Hp");
        QStringList parts;
        world.forEachHolder(type, [&](EntityIndex index) {
            const Entity entity = world.entityAt(index);
            parts << toQt(idText(world, entity) + '=' + valueText(world, world.valueOf(entity, type)));
        });
        return parts.join(' ') + linesOf(loaded.report->damage);
    }

    LoadedWorld snapshot(const QByteArray& schema, const QByteArray& values, const QByteArray& named = {})
    {
        writeFile(m_files.path("entt.schema.json"), R"({"entt": 1, )" + schema + '}');
        QByteArrayList members;
        for (const QByteArray& value : values.split(' '))
            members << "\"value" + QByteArray::number(members.size()) + "\": " + value;
        return m_files.open('{' + named + members.join(", ") + '}');
    }

    QString formatOf(const QByteArray& text)
    {
        const Format* format = formatOfFile(m_files.catalog, writeFile(m_files.path(), text));
        return format ? toQt(format->name()) : "none";
    }

    EngineFiles m_files;
    const QByteArray m_numbers = R"("components": [{"name": "Hp", "type": "i32"}, {"name": "Foe"}])";

private Q_SLOTS:
    void theCasesOpenOrAreRefused() const
    {
        REQUIRE_CORPUS();
        QCOMPARE(healthIn(loadWorld(m_files.catalog, smallCase("entt/header.json"))), R"(0={"v": 5})");
        QCOMPARE(healthIn(loadWorld(m_files.catalog, smallCase("entt/deleted-in-place.json"))), R"(1={"v": 11})");
        for (const char* name : {"other/another-ecs.json", "other/shopping-list.json"})
            VERIFY_CONTAINS(errorOf([&] { loadWorld(m_files.catalog, smallCase(name)); }),
                            "not a world in a known format");
    }

    void aHeaderIsFoundOrDeclared()
    {
        const LoadedWorld found = snapshot(m_numbers, R"(3 "cave" 1 2 2 0 1 1 1 9 0)");
        QCOMPARE(healthIn(found), "1=9");
        VERIFY_CONTAINS(linesOf(found.report->warnings), R"("header": 3 in the schema)");
        const LoadedWorld declared =
            snapshot(R"("header": 1, )" + m_numbers, "7 1 1 0 1 0 9 0", R"("title": "cave", )");
        QCOMPARE(healthIn(declared) + linesOf(declared.report->warnings), "0=9");
        QCOMPARE(declared.registry->info().provenance.fromPlugin("header"),
                 Value(Value::Object{{"title", "cave"}, {"value0", 7}}));
    }

    void deletedSlotsArePassedOverInEitherStyle()
    {
        // The second hole of the older style holds the position of the first.
        QCOMPARE(healthIn(snapshot(m_numbers, "1 1 2 3 4294967295 10 4293918720 11 2 12 2 4294967295 2")), "2=12");
        QCOMPARE(healthIn(snapshot(m_numbers, "1 1 2 3 4294967295 4294967295 2 12 2 4294967295 2")), "2=12");
        QCOMPARE(healthIn(snapshot(R"("indexBits": 32, )" + m_numbers, "1 1 2 2 18446744069414584320 10 2 12 0")),
                 "2=12");
    }

    void onlyAListKeyedByTypeNamesIsEcstasys()
    {
        for (const char* own : {R"([{"Position": {"x": 1}, "Health": 5}, {}])", R"([3, {"game::pos": [1, 2]}])",
                                R"([{"Position": {"x": 1}}, {"Position": {"x)"})
            QCOMPARE(formatOf(own), "ecstasy");
        for (const char* other :
             {R"([{"marker": [0], "components": [{"x": 1}, null]}])", R"([{"Title": "milk", "Done": false}])",
              R"([{"Id": 1, "Address": {"Town": "Ely"}}])", R"([{"user": {"name": "a"}}])", "[{}]", "[1, 2]"})
            QCOMPARE(formatOf(other), "none");
    }
};

ORRERY_SUITE(SnapshotsAndListsTest)

} // namespace
} // namespace orrery::test

#include "SnapshotsAndListsTest.moc"
