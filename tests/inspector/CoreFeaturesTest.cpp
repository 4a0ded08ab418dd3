#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Outline.h"
#include "inspector/widgets/SystemsModel.h"
#include "tests/support/WindowDriver.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

namespace orrery::test {
namespace {

/// Classes, scenes, bases, paces, events, persistent queries and tasks, as the window shows them.
class CoreFeaturesTest : public QObject {
    Q_OBJECT

    static void openSpawnDialog(const WindowDriver& ui, const QString& entityClass)
    {
        ui.chooseFromMenuBar({"Edit", "Spawn from Class…"});
        ui.find<QComboBox>("entityClass").setFocus();
        ui.type(entityClass);
    }

private Q_SLOTS:
    void aClassSpawnsWithItsArgumentsAndItsBases()
    {
        WindowDriver ui;
        ui.open(exampleFile("arena"));
        const QString before = ui.bytes();
        openSpawnDialog(ui, "Captain");
        ui.replaceText("argument health", "500");
        ui.replaceText("argument position.x", "-7");
        ui.find<QSpinBox>("spawnCount").stepUp();
        ui.press(Qt::Key_Return);
        QCOMPARE(ui.selection(), "27,28");
        QCOMPARE(matching(ui.world(), "Red, Weapon, Position, Health where Health.max == 500 and Position.x == -7"),
                 "27,28");
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.bytes(), before);
    }

    void aBadArgumentKeepsTheDialogOpenAndIsNamed()
    {
        WindowDriver ui;
        ui.open(exampleFile("arena"));
        openSpawnDialog(ui, "Base");
        ui.replaceText("argument mostAlive", "-1");
        ui.press(Qt::Key_Return);
        VERIFY_CONTAINS(ui.label("spawnProblem"), "mostAlive");
        QCOMPARE(ui.world().count(intrinsic::alive), 26U);
    }

    void aTypeGivesItsStorageAndBase()
    {
        WindowDriver ui;
        ui.open(exampleFile("arena"));
        const auto described = [&ui](const QString& type) {
            ui.click("typeList", {"Components*", type});
            const auto fact = [&ui](const char* name) { return ui.window().findChild<QLabel*>(name)->text(); };
            return QStringList{type, fact("typeBase"), fact("typeStorage"),
                               ui.text("typeList", {"Components*", type}, 1)}
                .join(" | ");
        };
        QCOMPARE(described("Red"), "Red | Faction | marker | 12");
        QCOMPARE(described("Spawner"), "Spawner |  | map | 2");
        QCOMPARE(described("Health"), "Health |  | vector | 10");
        QVERIFY(ui.cell("typeList", {"Entity classes (4)", "Captain, from Fighter"}).isValid());
        QCOMPARE(ui.text("typeList", {"Entity types (2)", "RedBase"}, 1), "1");
    }

    void aQueryForABaseShowsItsSubtypesAsPresent()
    {
        WindowDriver ui;
        ui.open(exampleFile("arena"));
        ui.debugger().show({"query", "Maybe(Faction)"});
        ui.settle();
        QCOMPARE(ui.text("queryResults", {"blue base"}, 2), "yes");
        QCOMPARE(ui.text("queryResults", {"lead"}, 2), "–");
    }

    void switchingSceneTellsTheSystemsAndCanBeUndone()
    {
        WindowDriver ui;
        ui.open(exampleFile("arena"));
        ui.edit("resourceTree", {"Score", "red"}, 1, "9");
        const QString before = ui.bytes();
        ui.chooseFromMenuBar({"Run", "Switch Scene", "Duel"});
        QCOMPARE(ui.label("entityCount"), "10 entities");
        QCOMPARE(ui.text("resourceTree", {"Score", "red"}, 1), "0");
        QCOMPARE(ui.world().info().scene, "Duel");
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.bytes(), before);
    }

    void aOnceSystemIsMarkedAndThenGone()
    {
        WindowDriver ui;
        ui.open(exampleFile("arena"));
        QCOMPARE(ui.text("systemList", {"StaggerWeapons"}, SystemsModel::PaceColumn), "once");
        QCOMPARE(ui.text("systemList", {"ShowLead"}, SystemsModel::PaceColumn), "1/6");
        ui.press(Qt::Key_F11);
        QCOMPARE(errorOf([&ui] { std::ignore = ui.cell("systemList", {"StaggerWeapons"}); }),
                 "systemList has no row StaggerWeapons; its first is SpawnFighters");
    }

    void aPaceCanBeTypedAndOutlastsOtherSettings()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "plugins": ["probe"], "entities": [{"id": 1, "components": {"Position": {}}}]})");
        ui.edit("profileTable", {"Drift"}, SystemsModel::PaceColumn, "3");
        ui.edit("profileTable", {"Drift"}, SystemsModel::PhaseColumn, "50");
        for (int frame = 1; frame <= 4; ++frame)
            ui.press(Qt::Key_F10);
        QCOMPARE(fieldOf(ui.world(), {1}, "Position.x"), Value(2.F));
        ui.edit("profileTable", {"Drift"}, SystemsModel::PaceColumn, "often");
        VERIFY_CONTAINS(ui.label("notice"), "\"often\" is none of those");
        ui.edit("profileTable", {"Drift"}, SystemsModel::PaceColumn, "0.5s, Once");
        QCOMPARE(ui.text("profileTable", {"Drift"}, SystemsModel::PaceColumn), "once, 0.5 s");
    }

    void queuedSpawnsShowUntilTheSyncPoint()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "systems": [{"name": "Spawner", "spawn": 3}, {"name": "Idle", "spawn": 0}]})");
        ui.click("systemList", {"Spawner"}, SystemsModel::RowsColumn);
        ui.clickAction("Add a Sync Point After It");
        QCOMPARE(ui.cell("systemList", {"Sync"}).row(), 1);
        ui.showTab("Activity");
        ui.press(Qt::Key_F11);
        QCOMPARE(ui.rowText("activity", {"Queued changes (3)", "Spawn"}).section(" | ", 0, 1), "Spawn | Spawner");
        QCOMPARE(ui.text("activity", {"Queued changes (3)", "Spawn", "Position"}, 2), "x: 0, y: 0");
        QCOMPARE(ui.label("queryCount"), "0 matches");
        ui.press(Qt::Key_F11);
        QVERIFY(ui.cell("activity", {"Queued changes (0)"}).isValid());
        QCOMPARE(ui.label("queryCount"), "3 matches");

        ui.showTab("Systems");
        ui.click("systemList", {"Sync"}, SystemsModel::RowsColumn);
        ui.press(Qt::Key_Delete);
        QCOMPARE(ui.cell("systemList", {"Idle"}).row(), 1);
    }

    void eventsOfTheFrameLeadToTheirEntities()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "plugins": ["arena"], "entities": [{"id": 1},
            {"id": 2, "name": "victim", "components": {"Blue": {}, "Health": {"current": 0}}}]})");
        ui.showTab("Activity");
        for (int step = 0; step < 20 && ui.world().events().empty(); ++step)
            ui.press(Qt::Key_F11);
        QCOMPARE(ui.rowText("activity", {"Events (1)", "Died"}), "Died | victim (#2) | team: Blue");
        QCOMPARE(ui.rowText("activity", {"Queued changes (1)", "Destroy"}), "Destroy | Death | victim (#2)");
        ui.click("activity", {"Events (1)", "Died"});
        QCOMPARE(ui.selection(), "2");
    }

    void aTrackedQueryReportsWhoJoinedAndLeft()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "queries": [{"name": "q", "text": "Position"}],
            "entities": [{"id": 1, "name": "one", "components": {"Position": {"x": 4}}}]})");
        ui.choose(ui.find<QToolButton>("savedQueries"), {"Track as a Persistent Query"});
        const QStringList query{"Persistent queries (1)", "Position"};
        QCOMPARE(ui.text("activity", query, 1), "0 matches");
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.rowText("activity", query), "Position | 1 match | 1 added, 0 removed");
        ui.click("activity", query + QStringList{"Entities added (1)", "one (#1)"});
        ui.chooseFromMenuBar({"Edit", "Destroy Now"});
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.text("activity", query + QStringList{"Position removed (1)", "#1 (dead)"}, 2), "x: 4, y: 0");
        ui.chooseFromContextMenu("activity", query, "Stop Tracking");
        QVERIFY(ui.cell("activity", {"Persistent queries (0)"}).isValid());
    }

    void runningTasksSayWhatTheyAwaitAndCanBeCancelled()
    {
        WindowDriver ui;
        ui.open(exampleFile("couriers"));
        ui.showTab("Activity");
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.text("activity", {"Tasks (2)", "DropParcels"}, 2), "waits about 0.25 s; launched in frame 1");
        QCOMPARE(ui.text("activity", {"Tasks (2)", "Dispatch"}, 2),
                 "waits for access to the world; launched in frame 1");
        ui.chooseFromContextMenu("activity", {"Tasks (2)", "Dispatch"}, "Cancel All Tasks");
        QVERIFY(ui.cell("activity", {"Tasks (0)"}).isValid());
    }

    void couriersCollectParcels()
    {
        WindowDriver ui;
        ui.open(exampleFile("couriers"));
        ui.debugger().submit(request::SetSpeed{0});
        ui.press(Qt::Key_F5);
        QVERIFY(QTest::qWaitFor(
            [&ui] { return !matching(ui.world(), "Courier where Courier.collected > 1").isEmpty(); }, 60'000));
    }

    void aVeryLongListIsGrouped()
    {
        OutlineModel model({"Name"});
        model.show(
            OutlineRow().withChildren(2'000'001, [](std::size_t i) { return OutlineRow{{QString::number(i)}}; }));
        QCOMPARE(model.rowCount({}), 3);
        const QModelIndex thousand = model.index(999, 0, model.index(1, 0, {}));
        QCOMPARE(model.rowCount(thousand), 1000);
        QCOMPARE(thousand.data().toString(), "1999001 to 2000000");
        QCOMPARE(model.index(999, 0, thousand).data().toString(), "1999999");
        QCOMPARE(model.index(0, 0, model.index(2, 0, {})).data().toString(), "2000000");
    }
};

ORRERY_SUITE(CoreFeaturesTest)

} // namespace
} // namespace orrery::test

#include "CoreFeaturesTest.moc"
