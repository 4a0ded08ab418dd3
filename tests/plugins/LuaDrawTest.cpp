#include "inspector/files/PluginLoader.h"
#include "inspector/files/WorldFiles.h"
#include "tests/support/Checks.h"
#include "tests/support/DrawnShapes.h"
#include "tests/support/Program.h"
#include "tests/support/TapeFiles.h"

#include <QTemporaryDir>

namespace orrery::test {
namespace {

class LuaDrawTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::unique_ptr<Registry> worldWith(const QString& query, const QString& body, int batch = 0) const
    {
        const QJsonObject system{{"name", "S"}, {"query", query}, {"lua", body}, {"batch", batch}};
        const QByteArray text = R"({"orrery": 1, "plugins": ["lua"],
            "components": [{"name": "draw", "fields": [{"name": "line", "type": "i32", "default": 7}]},
                {"name": "Path", "fields": [{"name": "steps", "type": "list", "of": "f64"}, {"name": "loose", "type": "any"},
                    {"name": "goal", "type": "struct", "fields": [{"name": "z", "type": "i8"}, {"name": "y", "type": "u8"},
                                                                  {"name": "x", "type": "f64"}]}]}],
            "entities": [{"id": 1, "components": {"Position": {"x": 1, "y": 2}, "draw": {},
                "Path": {"steps": [3, 4], "loose": {"x": 8, "y": 9}, "goal": {"x": 5, "y": 6, "z": -7}}}}],
            "systems": [)" + QJsonDocument(system).toJson() +
                                "]}";
        return std::move(loadWorld(m_catalog, writeFile(m_folder.filePath("world.json"), text)).registry);
    }

    /// What a frame drew, and then how it failed.
    static QString drawingOf(Registry& registry)
    {
        registry.schedule().runFrame();
        return shapeTexts(registry.schedule().takeShapes()).join('|') + failuresOf(registry);
    }

    Catalog m_catalog;
    QTemporaryDir m_folder;

private Q_SLOTS:
    void initTestCase() { QCOMPARE(fillCatalog(m_catalog), QStringList()); }

    void scriptsDraw_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("drawn");
        QTest::newRow("line") << "draw.line(Position, {x = 0, y = -1})" << "S: line 1 2 0 to 0 -1 0";
        QTest::newRow("arrow") << "draw.arrow({1, 2, 3}, Path.goal, 0xff8800)" << "S: arrow 1 2 3 to 5 6 -7 #ff8800";
        QTest::newRow("box") << "draw.box(Path.steps, {2, 0.5}, '#00Ff0a')" << "S: box 3 4 0 to 2 0.5 0 #00ff0a";
        QTest::newRow("sphere") << "draw.sphere(Path.loose, 2.5, 0)" << "S: sphere 8 9 0 to 2.5 0 0 #000000";
        QTest::newRow("text") << "draw.text(Position, 'é', nil) draw.text({0, 0}, entity)"
                              << "S: text 1 2 0 é|S: text 0 0 0 #1";
        QTest::newRow("long text") << "draw.text(Position, ('a'):rep(2000))"
                                   << "S: text 1 2 0 " + QString(1000, 'a') + "… (cut at 1,000 bytes)";
        QTest::newRow("not finite") << "draw.sphere({0 / 0, 1 / 0}, 1)" << "S: sphere nan inf 0 to 1 0 0";
        QTest::newRow("own draw") << "local text = draw.text local function draw(x) text({x, 0}, 'a') end draw(4)"
                                  << "S: text 4 0 0 a";
    }

    void scriptsDraw()
    {
        QFETCH(const QString, body);
        QFETCH(const QString, drawn);
        QCOMPARE(drawingOf(*worldWith("Position, Path", body)), drawn);
    }

    void mistakesAreNamed_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("error");
        const QString point = " must be a point, such as {x = 1, y = 2} or {1, 2, 3}, but is ";
        QTest::newRow("numbers") << "draw.line(1, 2, 3, 4)" << "line 1, entity #1: draw.line: argument 1" + point + "1";
        QTest::newRow("missing") << "draw.arrow(Position)" << "draw.arrow: argument 2" + point + "missing";
        QTest::newRow("entity") << "draw.box(entity, {1, 1})" << point + "an entity";
        QTest::newRow("component") << "draw.box(Path, {1, 1})" << point + "without a number for x";
        QTest::newRow("short") << "draw.box({1}, {1, 1})" << point + "without a number for y";
        QTest::newRow("z") << "draw.box({1, 2, 'up'}, {1, 1})" << point + "without a number for z";
        QTest::newRow("radius") << "draw.sphere(Position, {1})" << "argument 2 must be a number, but is a table";
        QTest::newRow("no text") << "draw.text(Position)" << "argument 2 must be a text, but is missing";
        QTest::newRow("name") << "draw.sphere(Position, 1, 'red')" << R"(or "#ff8800", but is "red")";
        QTest::newRow("digits") << "draw.sphere(Position, 1, '#12345g')" << "argument 3 must be a colour";
        QTest::newRow("alpha") << "draw.sphere(Position, 1, 0x1000000)" << "argument 3 must be a colour";
        QTest::newRow("fraction") << "draw.sphere(Position, 1, 0.5)" << "argument 3 must be a colour";
        QTest::newRow("colon") << "draw:line(Position, Position)" << "call it with a dot";
        QTest::newRow("unknown") << "draw.circle(Position, 1)" << R"(sphere and text, but no "circle")";
        QTest::newRow("kept") << "draw.sphere(Position, 1) error('no')" << "S: sphere 1 2 0 to 1 0 0System S failed";
    }

    void mistakesAreNamed()
    {
        QFETCH(const QString, body);
        QFETCH(const QString, error);
        VERIFY_CONTAINS(drawingOf(*worldWith("Position, Path", body)), error);
    }

    void aComponentNamedDrawComesFirst()
    {
        const std::unique_ptr<Registry> world = worldWith("draw", "print(draw.line)");
        QCOMPARE(drawingOf(*world), "");
        QCOMPARE(world->schedule().takeLog().at(0).text, "7");
    }

    void anyThreadCountKeepsTheFirstInRowOrder()
    {
        for (const unsigned threads : {1U, 4U}) {
            const std::unique_ptr<Registry> world =
                worldWith("Position", "for i = 1, 3 do draw.sphere(Position, i) end", 7);
            world->schedule().setExecutor(makeExecutor(threads));
            for (int x = 2; x <= 4000; ++x)
                world->spawn(Position{static_cast<float>(x), 0});
            world->schedule().runFrame();
            const std::vector<DebugShape> shapes = world->schedule().takeShapes();
            QCOMPARE(shapes.size(), 10'000U);
            for (std::size_t i = 0; i < shapes.size(); ++i) {
                QCOMPARE(static_cast<std::size_t>(shapes[i].at[0]), (i / 3) + 1);
                QCOMPARE(static_cast<std::size_t>(shapes[i].extent[0]), (i % 3) + 1);
            }
            QCOMPARE(world->schedule().takeLog().at(0).text, "2000 more shapes; a run keeps its first 10000");
        }
    }

    void theSkirmishsArrowsAreRecordedAndClipped()
    {
        const TapeFile whole;
        const TapeFile part;
        const QString path = QString::fromStdString(whole.path());
        QCOMPARE(runOrrery({"run", exampleFile("skirmish"), "--frames", "80", "--record", path}).status, 0);
        QCOMPARE(runOrrery({"clip", path, QString::fromStdString(part.path()), "--from", "69", "--to", "73"}).err, "");
        QCOMPARE(shapesIn(part.timeline()), QStringList({"72 Burn, Burn: arrow 0 0 0 to 6.5 0 0 #ff8800",
                                                         "72 Burn, Burn: arrow 0 0 0 to 0 -5 0 #ff8800"}));
    }
};

ORRERY_SUITE(LuaDrawTest)

} // namespace
} // namespace orrery::test

#include "LuaDrawTest.moc"
