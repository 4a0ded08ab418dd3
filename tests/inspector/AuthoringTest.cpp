#include "ecs/query/TextQuery.h"
#include "inspector/panels/script/ScriptEditor.h"
#include "inspector/sdk/ValueText.h"
#include "tests/support/WindowDriver.h"

#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>

namespace orrery::test {
namespace {

/// Making types, classes and scripts in the window, and stepping through those.
class AuthoringTest : public QObject {
    Q_OBJECT

    static void openLives(WindowDriver& ui, const QString& body)
    {
        ui.openText(R"({"orrery": 1, "plugins": ["lua"],
            "components": [{"name": "Life", "fields": [{"name": "value", "type": "f32"}, {"name": "note", "type": "string"}]}],
            "systems": [{"name": "Decay", "query": "Life", "writes": ["Life"], "batch": 2, "lua": ")" +
                    body + R"("}],
            "entities": [{"id": 1, "name": "a", "components": {"Position": {}, "Life": {"value": 2.5, "note": "kept"}}},
                {"id": 2, "name": "b", "components": {"Life": {"value": 20}}}, {"id": 3, "name": "c", "components": {"Life": {"value": 30}}}]})");
        ui.showTab("Script");
    }

    static QString lifeOf(const WindowDriver& ui, EntityIndex index)
    {
        return toQt(valueJson(ui.world(), ui.world().valueOf({index}, ui.world().schema().require("Life")).read()));
    }

    static int matches(const WindowDriver& ui, const char* query)
    {
        return static_cast<int>(selectRows(ui.world(), compileQuery(ui.world(), query).filter).count());
    }

    static void writeCode(const WindowDriver& ui, const QString& code)
    {
        ui.find<ScriptEditor>().setFocus();
        ui.press(Qt::Key_A, Qt::ControlModifier);
        ui.type(code);
    }

    static void confirm(const WindowDriver& ui) { ui.click(ui.find<QPushButton>("define")); }
    static QString place(const WindowDriver& ui) { return ui.rowText("locals", {"Line*"}); }

private Q_SLOTS:
    void oneClickCreatesATypeWhileACellIsOpenButNeverLosesData()
    {
        WindowDriver ui;
        openLives(ui, "");
        const auto confirmAtOnce = [&ui] {
            ui.find<QPushButton>("define").setFocus();
            QTest::mouseClick(&ui.find<QPushButton>("define"), Qt::LeftButton);
            ui.settle();
        };
        ui.chooseFromMenuBar({"Define", "New Component Type…"});
        ui.replaceText("definitionName", "Mass");
        ui.clickAction("Add Field");
        ui.type("kg");
        confirmAtOnce();
        QCOMPARE(matches(ui, "Mass where Mass.kg > 0"), 0);

        ui.chooseFromMenuBar({"Define", "Edit Type", "Life"});
        ui.doubleClick("fields", {"value"}, 1);
        ui.type("i16");
        confirmAtOnce();
        QCOMPARE(ui.find<QPushButton>("define").text(), "Apply and Lose Data");
        VERIFY_CONTAINS(lifeOf(ui, 1), "2.5");
        confirm(ui);
        QVERIFY(!lifeOf(ui, 1).contains("2.5"));
    }

    void aFieldIsEditedFromItsNameToo()
    {
        WindowDriver ui;
        openLives(ui, "");
        ui.click("entityTree", {"a"});
        ui.edit("componentTree", {"Life", "value"}, 0, "30");
        QCOMPARE(matches(ui, "Life where Life.value == 30"), 2);
    }

    void aWorldIsMadeFromNothingSteppedSavedAndReopened()
    {
        WindowDriver ui;
        ui.chooseFromMenuBar({"Define", "New Component Type…"});
        ui.replaceText("definitionName", "Life");
        ui.clickAction("Add Field");
        ui.press(Qt::Key_Return);
        ui.edit("fields", {"value"}, 1, "i32");
        ui.edit("fields", {"value"}, 2, "3");
        confirm(ui);
        ui.click(ui.find<QAbstractItemView>("entityTree"));
        ui.press(Qt::Key_Insert);
        ui.chooseFromMenuBar({"Define", "New Class from Entity…"});
        ui.replaceText("definitionName", "Mortal");
        ui.chooseInBox("addClassComponent", "Life");
        confirm(ui);
        ui.chooseFromMenuBar({"Edit", "Spawn from Class…"});
        ui.find<QSpinBox>("spawnCount").setValue(167);
        ui.chooseInBox("spreadField0", "Position.x");
        ui.replaceText("spreadFrom0", "0");
        ui.replaceText("spreadTo0", "332");
        ui.press(Qt::Key_Return);
        QCOMPARE(matches(ui, "Life where Life.value == 3"), 167);
        QCOMPARE(matches(ui, "Position, Life where Position.x > 165"), 84);

        ui.chooseFromMenuBar({"Define", "New System…"});
        ui.replaceText("definitionName", "Decay");
        ui.find<QSpinBox>("systemBatch").setValue(50);
        confirm(ui);
        ui.replaceText("scriptQuery", "Life");
        writeCode(ui, "Life.value = Life.value - 1");
        QCOMPARE(ui.label("scriptStatus"), "Life is not among the system's writes");
        ui.click(ui.find<QPushButton>("declareWrite"));
        QCOMPARE(ui.label("scriptStatus"), "");
        ui.press(Qt::Key_F8);
        VERIFY_CONTAINS(place(ui), "Line 1, batch 1 of 4, #2");
        QCOMPARE(ui.text("locals", {"Life"}, 1), R"({"value": 3})");
        ui.press(Qt::Key_F10);
        QCOMPARE(matches(ui, "Life where Life.value == 2"), 167);

        const QString bytes = ui.bytes();
        ui.press(Qt::Key_S, Qt::ControlModifier);
        ui.chooseFile(ui.scratchFile("decay.world.json"));
        ui.restart();
        ui.open(ui.scratchFile("decay.world.json"));
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.bytes(), bytes);
        ui.press(Qt::Key_F10);
        QCOMPARE(matches(ui, "Life where Life.value == 1"), 167);
    }

    void steppingGoesAllTheWayDownAndEqualsAFreeRun()
    {
        WindowDriver ui;
        openLives(ui, "local loss = random(5)\\nLife.value = Life.value - loss\\nprint('lost', loss)");
        ui.press(Qt::Key_F10);
        const QString freeRun = ui.bytes();
        ui.press(Qt::Key_F10, Qt::ShiftModifier);
        ui.press(Qt::Key_F8);
        ui.press(Qt::Key_F8);
        VERIFY_CONTAINS(place(ui), "Line 2, batch 1 of 2, a (#1)");
        QVERIFY(ui.text("locals", {"loss"}, 1).toInt() >= 1);
        ui.press(Qt::Key_F7);
        VERIFY_CONTAINS(place(ui), "Line 1, batch 1 of 2, b (#2)");
        QCOMPARE(ui.selection(), "2");
        QVERIFY(!lifeOf(ui, 1).contains(": 2.5"));
        VERIFY_CONTAINS(lifeOf(ui, 2), "20");
        ui.press(Qt::Key_F6);
        VERIFY_CONTAINS(place(ui), "Line 1, batch 2 of 2, c (#3)");
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.bytes(), freeRun);

        ui.press(Qt::Key_F10);
        ui.press(Qt::Key_Home, Qt::AltModifier);
        ui.showTab("Log");
        ui.click("log", {"2"});
        QCOMPARE(ui.selection(), "1");
        QCOMPARE(ui.world().schedule().frame, 2U);
    }

    void aLineBreakpointMayWaitForOneEntity()
    {
        WindowDriver ui;
        openLives(ui, "Life.value = Life.value - 1");
        ui.debugger().select({Entity{3}});
        ui.choose(ui.find<QToolButton>("scriptMenu"), {"Break Here for the Selected Entity"});
        ui.press(Qt::Key_F5);
        QTRY_VERIFY(ui.debugger().moment().pause);
        VERIFY_CONTAINS(place(ui), "c (#3)");
        ui.press(Qt::Key_F10);
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.text("locals", {"Life", "value"}, 1).toDouble(), 29.0);
        ui.press(Qt::Key_F10, Qt::ShiftModifier);
        QVERIFY(!ui.debugger().moment().pause);
        QCOMPARE(matches(ui, "Life where Life.value == 29"), 1);
        ui.press(Qt::Key_F10); // The window closes with the script still paused.
        QVERIFY(ui.debugger().moment().pause);
    }

    void aPausedScriptIsMarkedAsTheSystemToRun()
    {
        WindowDriver ui;
        openLives(ui, "Life.value = Life.value - 1");
        ui.press(Qt::Key_F8);
        QVERIFY(ui.debugger().moment().pause);
        const QString name = QString::fromStdString(ui.world().schedule().systems.front().name);
        QVERIFY(ui.cell("systemList", {name}).data(Qt::FontRole).value<QFont>().bold());
        VERIFY_CONTAINS(ui.cell("profileTable", {name}).data(Qt::ToolTipRole).toString(), "Paused at a line");
    }

    void aBugIsFixedOneStepBack()
    {
        WindowDriver ui;
        openLives(ui, "Life.value = 0\\nif entity.name == 'b' then error('oops') end");
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.label("scriptStatus"), "line 2, entity b (#2): oops");
        VERIFY_CONTAINS(ui.find<ScriptEditor>().annotation(1), "oops");
        ui.press(Qt::Key_F11, Qt::ShiftModifier);
        QCOMPARE(matches(ui, "Life where Life.value == 0"), 0);
        writeCode(ui, "Life.value = = 1");
        VERIFY_CONTAINS(ui.find<ScriptEditor>().annotation(0), "unexpected symbol");
        ui.window().move(-5000, 0); // A list there would be on no screen.
        writeCode(ui, "Life.va");
        QVERIFY(!ui.find<ScriptEditor>().isListActive());
        ui.window().move(ui.window().pos() - ui.find<ScriptEditor>().mapToGlobal(QPoint()));
        writeCode(ui, "Life.va");
        QVERIFY(ui.find<ScriptEditor>().isListActive());
        ui.press(Qt::Key_Tab);
        ui.type(" = 9 local x = Life.value");
        QVERIFY(!ui.find<ScriptEditor>().isListActive());
        ui.press(Qt::Key_Return, Qt::ControlModifier);
        ui.press(Qt::Key_F10);
        QCOMPARE(matches(ui, "Life where Life.value == 9"), 3);
    }

    void stopEndsAScriptThatRunsOrWaits()
    {
        WindowDriver ui;
        openLives(ui, "while true do end");
        ui.debugger().submit(request::StepFrame{});
        ui.debugger().submit(request::Stop{});
        ui.settle();
        VERIFY_CONTAINS(ui.label("scriptStatus"), "it was stopped");
        ui.press(Qt::Key_Home, Qt::AltModifier);
        ui.press(Qt::Key_F8);
        ui.clickAction("Stop");
        VERIFY_CONTAINS(ui.label("scriptStatus"), "it was stopped");
    }

    void savingTakesAlongWhatWasTyped()
    {
        WindowDriver ui;
        openLives(ui, "Life.value = 0");
        writeCode(ui, "Life.value = 77");
        ui.press(Qt::Key_S, Qt::ControlModifier);
        VERIFY_CONTAINS(QString(contentsOf(ui.window().document().path())), "Life.value = 77");
    }

    void aDraftOutlivesItsOnceSystem()
    {
        const WindowDriver ui;
        ui.chooseFromMenuBar({"Define", "New System…"});
        ui.replaceText("definitionName", "Seed");
        ui.find<QCheckBox>().setChecked(true);
        confirm(ui);
        writeCode(ui, "world:spawn{Position = {}}");
        ui.press(Qt::Key_F10);
        ui.press(Qt::Key_Return, Qt::ControlModifier);
        VERIFY_CONTAINS(ui.label("notice"), "Seed has already left this run. Restart runs it");
        ui.clickAction("Restart");
        ui.stepFrames(3);
        QCOMPARE(matches(ui, "Position"), 1);
    }

    void editingATypeSaysWhatIsLostMigratesAndUndoes()
    {
        WindowDriver ui;
        openLives(ui, "Life.value = Life.value - 1");
        const QString before = ui.bytes();
        ui.chooseFromMenuBar({"Define", "Edit Type", "Life"});
        ui.edit("fields", {"note"}, 0, "remark");
        QCOMPARE(ui.label("definitionNote"), "");
        ui.edit("fields", {"value"}, 1, "lsit of f32");
        VERIFY_CONTAINS(ui.label("definitionNote"), "is no type");
        QVERIFY(!ui.find<QPushButton>("define").isEnabled());
        ui.edit("fields", {"value"}, 1, "i16");
        VERIFY_CONTAINS(ui.label("definitionNote"), "2.5");
        QCOMPARE(ui.find<QPushButton>("define").text(), "Apply and Lose Data");
        ui.clickAction("Add Field");
        ui.press(Qt::Key_Return);
        ui.edit("fields", {"value3"}, 1, "list of enum (Red, Blue)");
        ui.edit("fields", {"value3"}, 2, R"(["Blue"])");
        ui.chooseInBox("storage", "map");
        ui.chooseInBox("base", "Rotation");
        confirm(ui);
        VERIFY_CONTAINS(lifeOf(ui, 1), R"("remark": "kept", "value3": ["Blue"])");
        QCOMPARE(matches(ui, "Rotation"), 3);
        VERIFY_CONTAINS(ui.bytes(), R"("storage": "map")");
        ui.press(Qt::Key_F10);
        QCOMPARE(matches(ui, "Life where Life.value == 19"), 1);
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.bytes(), before);
        ui.press(Qt::Key_F10);
        VERIFY_CONTAINS(lifeOf(ui, 1), R"({"value": 1.5, "note": "kept"})");
    }

    void aDerivedClassOverridesOnlyWhatItSays()
    {
        WindowDriver ui;
        openLives(ui, "");
        ui.debugger().select({Entity{1}});
        ui.chooseFromMenuBar({"Define", "New Class from Entity…"});
        ui.replaceText("definitionName", "Plain");
        confirm(ui);
        ui.chooseFromMenuBar({"Define", "Classes", "Plain", "Derive a Class…"});
        ui.replaceText("definitionName", "Plain");
        confirm(ui);
        VERIFY_CONTAINS(ui.label("definitionNote"), "already a class");
        ui.replaceText("definitionName", "Tough");
        ui.chooseInBox("addClassComponent", "Life");
        ui.edit("classComponents", {"Life"}, 1, R"({"value": 99})");
        confirm(ui);
        ui.chooseFromMenuBar({"Edit", "Spawn from Class…"});
        ui.chooseInBox("entityClass", "Tough");
        ui.find<QSpinBox>("spawnCount").setValue(40);
        ui.chooseInBox("spreadField0", "Position.y");
        ui.replaceText("spreadFrom0", "10");
        ui.replaceText("spreadTo0", "20");
        ui.find<QCheckBox>("spreadRandom0").setChecked(true);
        ui.press(Qt::Key_Return);
        QCOMPARE(
            matches(
                ui,
                R"(Position, Life where Life.value == 99 and Life.note == "kept" and Position.y >= 10 and Position.y <= 20)"),
            40);
        QVERIFY(matches(ui, "Position where Position.y > 15") % 40 != 0);
    }

    void aNewResourceHasItsDefaults()
    {
        const WindowDriver ui;
        ui.chooseFromMenuBar({"Define", "New Resource Type…"});
        ui.clickAction("Add Field");
        ui.press(Qt::Key_Return);
        ui.edit("fields", {"value"}, 2, "0.25");
        confirm(ui);
        QCOMPARE(ui.label("definitionNote"), "It needs a name.");
        ui.replaceText("definitionName", "Wind");
        confirm(ui);
        VERIFY_CONTAINS(ui.bytes(), R"("Wind": {"value": 0.25})");
    }
};

ORRERY_SUITE(AuthoringTest)

} // namespace
} // namespace orrery::test

#include "AuthoringTest.moc"
