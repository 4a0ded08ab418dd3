#include "ecs/json/JsonWriter.h"
#include "inspector/sdk/NamesInUse.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/SystemsModel.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

namespace orrery::test {
namespace {

/// How the window tells of what a script only queues.
class QueuedChangesTest : public QObject {
    Q_OBJECT

    static void openHen(WindowDriver& ui, const QString& body)
    {
        ui.openText(R"({"orrery": 1, "plugins": ["lua"], "entities": [{"components": {"Hen": {}}}],
            "components": [{"name": "Hen"}, {"name": "Egg", "fields": [{"name": "age", "type": "i32"}]}],
            "systems": [{"name": "Lay", "query": "Hen", "lua": )" +
                    toQt(toJson(Value(body.toStdString()))) + "}]}");
    }

private Q_SLOTS:
    void queueingIsNoRead_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<bool>("readsEgg");
        QTest::newRow("spawn") << "world:spawn{Egg = {age = 1}}" << false;
        QTest::newRow("spawn in brackets") << "world:spawn({Position = {x = math.max(1, 2)}; Egg = {}})" << false;
        QTest::newRow("add") << "world:add(world:spawn{Hen = {}, Position = {}}, 'Egg', {age = 1})" << false;
        QTest::newRow("remove") << "world:remove(entity, 'Egg')" << false;
        QTest::newRow("read too") << "world:spawn{Egg = world:get(entity, 'Egg') or {}}" << true;
        QTest::newRow("queried too") << "world:spawn{Egg = {}} for _ in world:query('Egg') do end" << true;
        QTest::newRow("computed name") << "world:spawn{Egg = {}} world:get(entity, 'E' .. 'gg')" << true;
        QTest::newRow("other table") << "local kinds = {Egg = 1}" << true;
        QTest::newRow("alias") << "world:spawn{Egg = {}} local w = world w:get(entity, 'E' .. 'gg')" << true;
    }

    void queueingIsNoRead()
    {
        QFETCH(const QString, body);
        QFETCH(const bool, readsEgg);
        WindowDriver ui;
        openHen(ui, body);
        ui.press(Qt::Key_F10);
        const SystemInfo& lay = ui.world().schedule().systems.front();
        const TypeId egg = ui.world().schema().require("Egg");
        QCOMPARE(toQt(lay.problem + lay.failure), "");
        QCOMPARE(std::ranges::count(lay.access.reads, egg) != 0, readsEgg);
        QCOMPARE(usesOf(ui.world(), egg, &ui.debugger().catalog()), QStringList{"The system Lay uses Egg."});
    }

    void allCountsOfTheQueueAgree()
    {
        WindowDriver ui;
        openHen(ui, "world:add(world:spawn{Egg = {}}, 'Hen') world:add(entity, 'Egg') world:destroy(entity)");
        ui.press(Qt::Key_F11);
        VERIFY_CONTAINS(ui.label("position"), "3 queued changes");
        QCOMPARE(ui.text("systemList", {"End of frame"}, SystemsModel::RowsColumn), "3 queued");
        QCOMPARE(ui.text("activity", {"Queued changes (3)", "Spawn"}, 2), "#new0 (not spawned yet) with Egg, Hen");
    }
};

ORRERY_SUITE(QueuedChangesTest)

} // namespace
} // namespace orrery::test

#include "QueuedChangesTest.moc"
