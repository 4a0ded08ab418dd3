#include "inspector/panels/inspect/ValueTreeModel.h"
#include "inspector/panels/profile/ProfileModel.h"
#include "inspector/panels/script/ScriptEditor.h"
#include "inspector/widgets/SystemsModel.h"
#include "tests/support/LessonDriver.h"

#include <QComboBox>
#include <QToolButton>

namespace orrery::test {
namespace {

/// Plays each lesson by hand, through the panels that it points at.
class LessonsTest : public QObject {
    Q_OBJECT

    static void attach(const WindowDriver& ui, const QString& entity, const QString& component)
    {
        ui.click("entityTree", {entity});
        ui.choose(ui.find<QToolButton>("attachComponent"), {component});
    }

    static void setField(const WindowDriver& ui, const QString& entity, const QStringList& path, const QString& text)
    {
        ui.click("entityTree", {entity});
        ui.edit("componentTree", path, ValueTreeModel::ValueColumn, text);
    }

    static void writeBody(const WindowDriver& ui, const QString& system, const QString& code)
    {
        ui.chooseInBox("scriptSystem", system);
        ui.find<ScriptEditor>().setFocus();
        ui.press(Qt::Key_A, Qt::ControlModifier);
        ui.type(code);
    }

    static void moveSystem(const WindowDriver& ui, const QString& system, int rows)
    {
        ui.click("systemList", {system}, SystemsModel::RowsColumn);
        for (int i = 0; i < std::abs(rows); ++i)
            ui.clickAction(rows < 0 ? "Run Earlier" : "Run Later");
    }

    static void pressTimes(const WindowDriver& ui, Qt::Key key, int times)
    {
        for (int i = 0; i < times; ++i)
            ui.press(key);
    }

    static void setStorage(const WindowDriver& ui, const QString& type, const QString& storage)
    {
        ui.chooseFromMenuBar({"Define", "Edit Type", type});
        ui.chooseInBox("storage", storage);
        ui.click(ui.find<QPushButton>("define"));
    }

private Q_SLOTS:
    void entitiesAndComponents()
    {
        const LessonDriver ui("01-entities");
        ui.next();
        ui.predict("Only the comet");
        ui.press(Qt::Key_F10);
        QCOMPARE(fieldOf(ui.world(), {1}, "Position.x"), Value(-150.0F));
        QVERIFY(fieldOf(ui.world(), {2}, "Position.x") != Value(-200.0F));
        ui.next();
        VERIFY_CONTAINS(ui.check(), "The rock has no Velocity");
        attach(ui, "rock", "Velocity");
        VERIFY_CONTAINS(ui.check(), "Is its speed still 0");
        setField(ui, "rock", {"Velocity", "y"}, "-4");
        ui.passAndGoOn();
        VERIFY_CONTAINS(ui.check(), "still moves");
        setField(ui, "comet", {"Velocity", "x"}, "0");
        VERIFY_CONTAINS(ui.check(), "both an x and a y");
        setField(ui, "comet", {"Velocity", "y"}, "0");
        ui.passAndFinish();
    }

    void aFirstSystem()
    {
        const LessonDriver ui("02-systems");
        ui.predict("6 times");
        ui.next();
        VERIFY_CONTAINS(ui.check(), "No wax is burnt");
        ui.clickAction("New System…");
        ui.replaceText("definitionName", "Melt");
        ui.click(ui.find<QPushButton>("define"));
        ui.replaceText("scriptQuery", "Candle");
        writeBody(ui, "Melt", "Candle.wax = Candle.wax - 1");
        VERIFY_CONTAINS(ui.check(), "not among the system's writes");
        ui.replaceText("scriptWrites", "Candle");
        ui.passAndGoOn();
        VERIFY_CONTAINS(ui.check(), "still has 3 wax");
        ui.press(Qt::Key_F8);
        QVERIFY(ui.debugger().moment().pause);
        ui.press(Qt::Key_F10);
        VERIFY_CONTAINS(ui.check(), "still has 2 wax");
        pressTimes(ui, Qt::Key_F10, 2);
        ui.passAndGoOn();
        VERIFY_CONTAINS(ui.check(), "it has -3");
        ui.replaceText("scriptQuery", "Candle where Candle.wax >= 0");
        VERIFY_CONTAINS(ui.check(), "it has -1");
        writeBody(ui, "Melt", "Candle.wax = math.max(Candle.wax - 1, 0)");
        ui.passAndFinish();
    }

    void whyItIsSkipped()
    {
        const LessonDriver ui("03-skipped");
        QCOMPARE(ui.text("systemList", {"Fly"}, SystemsModel::RowsColumn), "3");
        ui.predict("All five");
        ui.next();
        VERIFY_CONTAINS(ui.check(), "Cleo stays");
        setField(ui, "Cleo", {"Fuel", "litres"}, "99");
        VERIFY_CONTAINS(ui.check(), "Cleo stays");
        ui.chooseInBox("explained", "Fly");
        QCOMPARE(ui.text("explanation", {"Cleo*", "Velocity"}, 1), "fail");
        attach(ui, "Cleo", "Velocity");
        ui.passAndGoOn();
        VERIFY_CONTAINS(ui.check(), "Dora is stuck");
        ui.click("entityTree", {"Dora"});
        ui.click("componentTree", {"Docked"}, ValueTreeModel::ActionColumn);
        setField(ui, "Finn", {"Velocity", "x"}, "50");
        VERIFY_CONTAINS(ui.check(), "Finn is stuck");
        setField(ui, "Finn", {"Fuel", "litres"}, "0.5");
        ui.passAndFinish();
    }

    void queries()
    {
        const LessonDriver ui("04-queries");
        const auto solve = [&ui](const QString& wrong, const QString& hint, const QString& right) {
            VERIFY_CONTAINS(ui.check(), "Not yet");
            ui.replaceText("queryText", wrong);
            VERIFY_CONTAINS(ui.check(), hint);
            ui.replaceText("queryText", right);
            ui.passAndGoOn();
        };
        ui.next();
        solve("Not(B)", "it matches a, ac, c, none", "!B, A ");
        solve("Or(A, B, C)", "Put an And inside an Or", "Or(A, C), Or(B, C)");
        ui.predict("4");
        QCOMPARE(matching(ui.world(), "Xor(A, B, C)"), "2,3,5,8");
        ui.next();
        solve("A ", "it shows A.", "Maybe(B), A ");
        solve("A where A.value > 1", "it matches ab, abc, ac", "A, Not(C) where A.value >= 2");
        ui.finish();
    }

    void systemOrder()
    {
        const LessonDriver ui("05-order");
        ui.predict("At 20");
        ui.next();
        pressTimes(ui, Qt::Key_F11, 6);
        QCOMPARE(fieldOf(ui.world(), {2}, "Position.x"), Value(20.0F));
        ui.next();
        VERIFY_CONTAINS(ui.check(), "the camera at 20");
        ui.press(Qt::Key_Home, Qt::AltModifier);
        ui.edit("profileTable", {"Follow"}, SystemsModel::PhaseColumn, "PreUpdate");
        VERIFY_CONTAINS(ui.check(), "the camera at 20");
        moveSystem(ui, "Run", -1);
        pressTimes(ui, Qt::Key_F10, 3);
        ui.passAndGoOn();
        ui.predict("The camera's position");
        ui.chooseInBox("diffBefore", "The abandoned future");
        QCOMPARE(ui.rowText("diff", {"Changed (1)", "camera*"}), "camera  Position.x | 20 | 30");
        ui.next();
        ui.finish();
    }

    void queuesAndSyncPoints()
    {
        const LessonDriver ui("06-queues");
        ui.predict("0");
        ui.next();
        ui.press(Qt::Key_F11);
        QVERIFY(ui.cell("activity", {"Queued changes (1)", "Spawn"}).isValid());
        ui.next();
        VERIFY_CONTAINS(ui.check(), "the Tally says 2");
        moveSystem(ui, "Count", 0);
        ui.clickAction("Add a Sync Point After It");
        VERIFY_CONTAINS(ui.check(), "between Lay and Count");
        moveSystem(ui, "Sync", -1);
        ui.passAndGoOn();
        ui.predict("Every egg is visited");
        ui.next();
        VERIFY_CONTAINS(ui.check(), "old, older, young");
        writeBody(ui, "Age", "world:destroy(entity)");
        VERIFY_CONTAINS(ui.check(), "What is left: nothing");
        writeBody(ui, "Age", "if Egg.age > 4 then world:destroy(entity) end Egg.age = Egg.age + 1");
        ui.passAndFinish();
    }

    void staleIds()
    {
        const LessonDriver ui("07-ids");
        ui.predict("4");
        ui.next();
        VERIFY_CONTAINS(ui.check(), "still there");
        ui.click("entityTree", {"ship"});
        ui.press(Qt::Key_Delete);
        QCOMPARE(ui.label("entityCount"), "1 entity");
        VERIFY_CONTAINS(ui.check(), "went down with its parent");
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        ui.click("entityTree", {"ship", "pod"});
        ui.chooseFromContextMenu("entityTree", {"ship", "pod"}, "Move to Top Level");
        ui.click("entityTree", {"ship"});
        ui.chooseFromContextMenu("entityTree", {"ship"}, "Destroy Now");
        ui.passAndGoOn();
        ui.predict("No, the id stays stale");
        ui.next();
        VERIFY_CONTAINS(ui.check(), "no entity named decoy");
        ui.clickAction("Spawn");
        ui.press(Qt::Key_F2);
        ui.type("decoy");
        ui.press(Qt::Key_Return);
        QCOMPARE(ui.selection(), "1v1");
        VERIFY_CONTAINS(ui.check(), "leads to nothing");
        setField(ui, "missile", {"Target", "entity"}, "decoy");
        ui.passAndFinish();
    }

    void resourcesAndEvents()
    {
        const LessonDriver ui("08-events");
        ui.predict("Never");
        ui.next();
        pressTimes(ui, Qt::Key_F10, 4);
        QVERIFY(ui.cell("activity", {"Events (1)", "Hit"}).isValid());
        VERIFY_CONTAINS(ui.check(), "unharmed");
        moveSystem(ui, "Damage", -1);
        VERIFY_CONTAINS(ui.check(), "unharmed");
        moveSystem(ui, "Damage", 2);
        ui.passAndGoOn();
        VERIFY_CONTAINS(ui.check(), "ends at 0");
        moveSystem(ui, "Reward", -3);
        VERIFY_CONTAINS(ui.check(), "ends at 0");
        moveSystem(ui, "Reward", 2);
        ui.passAndFinish();
    }

    void storages()
    {
        const LessonDriver ui("09-storages");
        QCOMPARE(ui.world().count(intrinsic::alive), 20'000U);
        ui.predict("Over 1 MiB");
        ui.next();
        ui.predict("It is slower, and takes more memory");
        ui.click(ui.find<QPushButton>("measureStorages"));
        VERIFY_CONTAINS(ui.rowText("storageCosts", {"Boss"}), "Boss | vector | 10 | 5 | 20,470 | 1.3 MiB | ");
        VERIFY_CONTAINS(ui.rowText("storageCosts", {"Boss", "if it were"}), "map | 10 | 5 | 0 | 3.7 KiB | ");
        QVERIFY(ui.text("storageCosts", {"Velocity", "if it were"}, 6).endsWith(" ns"));
        ui.next();
        VERIFY_CONTAINS(ui.check(), "Boss has vector");
        setStorage(ui, "Boss", "map");
        VERIFY_CONTAINS(ui.check(), "Velocity has map");
        setStorage(ui, "Velocity", "vector");
        ui.passAndGoOn();
        ui.predict("Putting an entity to sleep with a tag");
        ui.next();
        ui.finish();
    }

    void parallelSystems()
    {
        const LessonDriver ui("10-parallel");
        ui.predict("No");
        ui.next();
        VERIFY_CONTAINS(ui.check(), "Define the component first");
        ui.chooseFromMenuBar({"Define", "New Component Type…"});
        ui.replaceText("definitionName", "Mana");
        ui.clickAction("Add Field");
        ui.press(Qt::Key_Return);
        ui.click(ui.find<QPushButton>("define"));
        attach(ui, "wizard", "Mana");
        VERIFY_CONTAINS(ui.check(), "So far: wizard");
        attach(ui, "witch", "Mana");
        ui.passAndGoOn();
        VERIFY_CONTAINS(ui.check(), "it becomes 1");
        writeBody(ui, "Recharge", "Mana.value = Mana.value + 1");
        ui.replaceText("scriptQuery", "Mana");
        ui.replaceText("scriptWrites", "Stats, Mana");
        VERIFY_CONTAINS(ui.check(), "still waits");
        QCOMPARE(ui.text("profileTable", {"Recharge"}, ProfileModel::WaitsColumn), "Heal: both write Stats");
        ui.replaceText("scriptWrites", "Mana");
        ui.passAndFinish();
    }

    void batches()
    {
        const LessonDriver ui("11-batches");
        const auto setBatch = [&ui](const QString& system, const QString& size) {
            ui.edit("profileTable", {system}, SystemsModel::BatchColumn, size);
        };
        ui.predict("50, 50, 50, 17");
        ui.next();
        VERIFY_CONTAINS(ui.check(), "not 1.");
        setBatch("Think", "4");
        VERIFY_CONTAINS(ui.check(), "not 42.");
        setBatch("Think", "50");
        ui.passAndGoOn();
        ui.predict("Slower");
        ui.next();
        VERIFY_CONTAINS(ui.check(), "in 167 batches");
        setBatch("Drift", "10");
        VERIFY_CONTAINS(ui.check(), "in 17 batches");
        setBatch("Drift", "200");
        ui.passAndFinish();
    }

    void aBugHunt()
    {
        const LessonDriver ui("12-bug-hunt");
        const auto report = [&ui](const QString& field, const QString& text) {
            ui.edit("resourceTree", {"Report", field}, ValueTreeModel::ValueColumn, text);
        };
        ui.predict("Any that writes Position or Velocity");
        ui.next();
        ui.chooseInBox("breakpointKind", "Starts to match");
        ui.replaceText("breakpointText", "Position where Position.y < -150");
        ui.clickAction("Add Breakpoint");
        ui.press(Qt::Key_F5);
        EVENTUALLY(!ui.debugger().status().playing);
        VERIFY_CONTAINS(ui.label("notice"), "frame 45, after Wrap: Juno");
        ui.next();
        ui.click("componentTree", {"Position", "y"}, ValueTreeModel::ActionColumn);
        QCOMPARE(ui.label("blameTitle"), "Position.y of Juno (#3)");
        ui.next();
        VERIFY_CONTAINS(ui.check(), "not the first ship");
        ui.clickAction("Resources");
        report("ship", "Juno");
        report("frame", "45");
        report("system", "Sway");
        VERIFY_CONTAINS(ui.check(), "Several systems write");
        report("system", "Wrap");
        ui.passAndGoOn();
        VERIFY_CONTAINS(ui.check(), "jumps to the top: Juno");
        writeBody(ui, "Wrap", "-- nothing");
        VERIFY_CONTAINS(ui.check(), "should have come back");
        writeBody(ui, "Wrap", "if Position.x > 200 then Position.x = Position.x - 400 end ");
        ui.passAndFinish();
    }
};

ORRERY_SUITE(LessonsTest)

} // namespace
} // namespace orrery::test

#include "LessonsTest.moc"
