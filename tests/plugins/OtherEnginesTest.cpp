#include "tests/support/EngineFiles.h"

namespace orrery::test {
namespace {

class OtherEnginesTest : public QObject {
    Q_OBJECT

    /// With its keys sorted as text, as a JSON tool would leave them.
    static QByteArray archiveOf(const QByteArrayList& values)
    {
        QByteArrayList members;
        for (const QByteArray& value : values)
            members << "\"value" + QByteArray::number(members.size()) + "\": " + value;
        std::ranges::sort(members);
        return "{\n" + members.join(",\n") + "\n}";
    }

    static QByteArrayList kites()
    {
        return QByteArray(R"(3 2 0 1048577 2 )"
                          R"(3 0 {"x":1.5,"y":2} 4294967295 1048577 {"value0":3,"value1":4} )"
                          R"(2 0 {"value0":1048577} 1048577 {"value0":4294967295} )"
                          R"(1 1048577)")
            .split(' ');
    }

    EngineFiles m_files;

private Q_SLOTS:
    void anEcstasyListGivesItsObjectsAsEntities()
    {
        const LoadedWorld world = m_files.open(
            R"([7, {"Lamp": {"watts": 40.0, "lit": true}}, {"Lamp": {"lit": false, "watts": "60"}, "Cord": [1, 2]}])");
        QCOMPARE(world.format->name(), "ecstasy");
        QCOMPARE(typeNamed(*world.registry, "Lamp"), "{watts: f64, lit: bool}");
        QCOMPARE(shownField(*world.registry, "2", "Lamp.watts"), "60");
        VERIFY_CONTAINS(linesOf(world.report->warnings), "1 of the list's values are not entities");
        VERIFY_CONTAINS(saved(*world.registry), R"("otherValues": {"0": 7})");
    }

    void anEnttSnapshotIsReadWithTheSchemaBesideIt()
    {
        VERIFY_CONTAINS(errorOf([&] { std::ignore = m_files.open(archiveOf(kites())); }),
                        "list its components in a schema: file.schema.json beside it");
        writeFile(m_files.path("file.schema.json"), contentsOf(fixtureFile("kites.schema.json")));
        const LoadedWorld world = m_files.open(archiveOf(kites()));
        QCOMPARE(problemsOf(world), "");
        QCOMPARE(matching(*world.registry, ""), "1,2");
        QCOMPARE(shownField(*world.registry, "1048577", "Position"), R"({"x": 3, "y": 4})");
        QCOMPARE(shownField(*world.registry, "0", "Owner.entity"), "1048577");
        QCOMPARE(matching(*world.registry, "Enemy, Owner where Owner.entity == null"), "2");
    }

    void aSchemaThatDoesNotMatchIsNamed()
    {
        const auto damageWith = [this](const QByteArray& components) {
            writeFile(m_files.path("file.schema.json"), R"({"entt": 1, "components": [)" + components + "]}");
            return linesOf(m_files.open(archiveOf(kites())).report->damage);
        };
        VERIFY_CONTAINS(damageWith(R"({"name": "Enemy"})"),
                        "value7 should be the id of an entity with Enemy, if the schema is right");
        VERIFY_CONTAINS(damageWith(R"({"name": "Spot", "type": "any"})"),
                        "the schema lists no more components, but the snapshot goes on");
        VERIFY_CONTAINS(damageWith(R"({"name": "Spot", "fields": [{"name": "x", "type": "f32"}]})"),
                        "the schema has no field for y");
        VERIFY_CONTAINS(errorOf([&] { damageWith(R"({"name": "Spot", "type": "vec2"})"); }),
                        "file.schema.json: line 1, column 45: components.0.type: unknown type");
    }
};

ORRERY_SUITE(OtherEnginesTest)

} // namespace
} // namespace orrery::test

#include "OtherEnginesTest.moc"
