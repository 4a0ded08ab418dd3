#include "inspector/lessons/Checks.h"
#include "inspector/panels/profile/ProfileModel.h"
#include "inspector/widgets/SystemsModel.h"
#include "tests/support/Learner.h"

#include <QSpinBox>
#include <QTabBar>

namespace orrery::test {
namespace {

/// Lessons 6 to 10 and 12, each done as its sentences say, with the mistakes that its hints foresee.
class LaterLessonsTest : public QObject {
    Q_OBJECT

    static void setStorage(const Learner& ui, const QString& type, const QString& storage)
    {
        ui.chooseFromMenuBar({"Define", "Edit Type", type});
        ui.chooseFrom("storage", storage);
        ui.confirm("Apply");
    }

    static void typeThreads(const Learner& ui, const QString& count)
    {
        auto& box = ui.inSight<QSpinBox>("threadCount");
        ui.click(*box.findChild<QLineEdit*>());
        ui.press(Qt::Key_A, Qt::ControlModifier);
        ui.type(count);
    }

    /// In the frame on show.
    static bool rechargesWhileHealing(const Learner& ui)
    {
        const std::vector<SystemRun>& runs = ui.debugger().moment().trace->runs;
        const TimeSpan& heal = runs.at(0).time;
        const TimeSpan& recharge = runs.at(1).time;
        return recharge.start < heal.start + heal.duration && heal.start < recharge.start + recharge.duration;
    }

    static void restartAndStep(const Learner& ui, int frames)
    {
        ui.clickAction("Restart");
        ui.pressTimes(Qt::Key_F10, frames);
    }

private Q_SLOTS:
    void queuesAndSyncPoints()
    {
        const Learner ui("06-queues");
        QCOMPARE(ui.sees("systemList", {"Lay"}), "Lay");
        ui.predict("0");
        ui.next();

        ui.reads("Press F11 once, to run only Lay. Activity lists the queued spawn, and Entities has no egg.");
        ui.press(Qt::Key_F11);
        QCOMPARE(ui.sees("activity", {"Queued changes (1)", "Spawn"}, 2),
                 "#new0 (not spawned yet) with Egg, Name, Position");
        QVERIFY(ui.seesLabel("position").endsWith(" 1 queued change"));
        QCOMPARE(ui.seesLabel("entityCount"), "3 entities");
        ui.reads("Press F11 three more times: for Count, for Age, and for the end of the frame. Only then does the "
                 "egg appear.");
        ui.pressTimes(Qt::Key_F11, 2);
        QCOMPARE(ui.seesLabel("entityCount"), "3 entities");
        ui.press(Qt::Key_F11);
        QCOMPARE(ui.sees("entityTree", {"egg 1"}), "egg 1");
        QVERIFY(ui.seesInViewport("egg 1"));
        QCOMPARE(ui.seesValue({"Tally", "eggs"}, "resourceTree"), "0");
        ui.reads("Press F10 for another frame. The Tally, under Resources in the Selection, ends each frame one egg "
                 "behind.");
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.sees("entityTree", {"egg 2"}), "egg 2");
        QCOMPARE(ui.seesValue({"Tally", "eggs"}, "resourceTree"), "1");
        ui.next();

        VERIFY_CONTAINS(ui.check(), "the Tally says 2");
        QCOMPARE(ui.sees("profileTable", {"Age"}, ProfileModel::WaitsColumn), "Count: it reads Egg, which this writes");
        ui.reads("Make Count see the egg that was just laid: right-click a system in Systems, and choose Add a Sync "
                 "Point After It. It shows as a dotted line in the Order column of Profile.");
        ui.rightClick("systemList", {"Count"}, "Add a Sync Point After It");
        VERIFY_CONTAINS(ui.check(), "between Lay and Count");
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        ui.rightClick("systemList", {"Lay"}, "Add a Sync Point After It");
        QCOMPARE(ui.sees("profileTable", {"Sync"}), "Sync");
        ui.passAndGoOn();

        ui.predict("Every egg is visited");
        ui.next();

        VERIFY_CONTAINS(ui.check(), "old, older, young");
        ui.reads("Choose Age at the top of Script. Make it destroy an egg whose age has reached 5, with:");
        ui.chooseFrom("scriptSystem", "Age");
        ui.writeBody("world:destroy(entity)");
        VERIFY_CONTAINS(ui.check(), "What is left: nothing");
        ui.writeBody("Egg.age = Egg.age + 1 if Egg.age >= 5 then world:destroy(entity) end ");
        ui.reads("Press Apply and Play, and see the number at the top of Entities level off.");
        ui.clickAction("Apply");
        ui.clickAction("Play");
        ui.watchAndPause(10);
        QCOMPARE(ui.seesLabel("entityCount"), "7 entities");
        ui.passAndFinish();
    }

    void staleIds()
    {
        const Learner ui("07-ids");
        QCOMPARE(ui.sees("entityTree", {"ship", "pod"}), "pod");
        ui.reads("Click the arrow before turret to see its own child, the barrel.");
        ui.clickArrowBefore("entityTree", {"ship", "turret"});
        ui.reads("Click barrel, and the Selection shows its Parent at the top.");
        ui.clickOn("entityTree", {"ship", "turret", "barrel"});
        QCOMPARE(ui.inSight<QToolButton>("goToParent").text(), "Parent: turret (#2)");
        ui.predict("4");
        ui.next();

        VERIFY_CONTAINS(ui.check(), "still there");
        ui.reads("In Entities, right-click an entity for Move to Top Level and Destroy Now. Ctrl+Z undoes a mistake.");
        ui.rightClick("entityTree", {"ship"}, "Destroy Now");
        QCOMPARE(ui.seesLabel("entityCount"), "1 entity");
        VERIFY_CONTAINS(ui.check(), "went down with its parent");
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        ui.clickArrowBefore("entityTree", {"ship"});
        ui.rightClick("entityTree", {"ship", "pod"}, "Move to Top Level");
        ui.rightClick("entityTree", {"ship"}, "Destroy Now");
        ui.passAndGoOn();

        ui.reads("Select the missile. In the Selection, its Target still holds the ship's id, 1.");
        ui.select("missile");
        QCOMPARE(ui.seesValue({"Target", "entity"}), "#1 (dead)");
        ui.predict("No, the id stays stale");
        ui.next();

        VERIFY_CONTAINS(ui.check(), "no entity named decoy");
        ui.reads("Spawn an entity with + in Entities. Press F2, type decoy and press Return. Storage shows that "
                 "index 1 is alive again, in generation 1.");
        ui.clickAction("Spawn");
        ui.press(Qt::Key_F2);
        ui.type("decoy");
        ui.press(Qt::Key_Return);
        QCOMPARE(ui.selection(), "1v1");
        QCOMPARE(ui.seesBits("storageColumns").mid(0, 2), (QStringList{"alive 10011", "generation 11100"}));
        VERIFY_CONTAINS(ui.check(), "leads to nothing");
        ui.reads("Then select the missile, double-click entity under its Target in the Selection, type decoy and "
                 "press Return.");
        ui.select("missile");
        ui.typeInto({"Target", "entity"}, "decoy");
        QCOMPARE(ui.seesValue({"Target", "entity"}), "decoy (#1v1)");
        ui.pass();
        ui.reads("Keep ids in components, never pointers");
        ui.next();
        ui.finish();
    }

    void resourcesAndEvents()
    {
        const Learner ui("08-events");
        ui.reads("like the Score under Resources in the Selection");
        QCOMPARE(ui.seesValue({"Score", "points"}, "resourceTree"), "0");
        ui.reads("Look at their order in Systems.");
        QCOMPARE(ui.sees("systemList", {"Reward"}), "Reward");
        ui.predict("Never");
        ui.next();

        ui.reads("Press F10 four times. In frame 4, Activity lists a Hit that nobody reads, and in the Viewport the "
                 "asteroid stays.");
        ui.pressTimes(Qt::Key_F10, 4);
        QCOMPARE(ui.sees("activity", {"Events (1)", "Hit"}, 1), "asteroid (#2)");
        QVERIFY(ui.seesInViewport("asteroid"));
        VERIFY_CONTAINS(ui.check(), "unharmed");
        ui.reads("Mend the order in Systems, by dragging. To try it, press Restart in the toolbar, and F10 four times");
        ui.dragAbove("Damage", "Fly");
        VERIFY_CONTAINS(ui.check(), "unharmed");
        ui.dragAbove("Damage", "Death");
        restartAndStep(ui, 4);
        QCOMPARE(matching(ui.world(), "Health"), "");
        ui.passAndGoOn();

        VERIFY_CONTAINS(ui.check(), "ends at 0");
        ui.reads("Choose Reward at the top of Script, and read it.");
        ui.chooseFrom("scriptSystem", "Reward");
        VERIFY_CONTAINS(ui.seesBody(), "if dead.alive then");
        ui.reads("Press Restart, and F10 three times. Then press F11 until Reward is next, in bold, and watch "
                 "Entities.");
        restartAndStep(ui, 3);
        ui.pressTimes(Qt::Key_F11, 5);
        QCOMPARE(ui.sees("entityTree", {"asteroid"}), "asteroid");
        ui.press(Qt::Key_F11);
        QVERIFY(ui.seesInBold("systemList", {"Reward"}));
        QCOMPARE(ui.seesLabel("entityCount"), "0 entities");
        ui.reads("Change the order in Systems so that the Score becomes 100, and the asteroid is still cleaned up. "
                 "To try it, press Restart, F10 four times, and Resources in the Selection.");
        ui.dragAbove("Reward", "Death");
        VERIFY_CONTAINS(ui.check(), "ends at 0");
        ui.dragAbove("Reward", "Cleanup");
        restartAndStep(ui, 4);
        ui.clickAction("Resources");
        QCOMPARE(ui.seesValue({"Score", "points"}, "resourceTree"), "100");
        ui.passAndFinish();
    }

    void storages()
    {
        const Learner ui("09-storages");
        QCOMPARE(ui.world().count(intrinsic::alive), 20'000U);
        ui.reads("Turn the wheel over the rows to zoom in.");
        const auto& columns = ui.inSight<BitView>("storageColumns");
        const auto apart = [&columns] { return columns.cellOf(0, 1280).x() - columns.cellOf(0, 640).x(); };
        const int before = apart();
        const QPoint point = columns.cellOf(2, 640).center();
        QWheelEvent wheel(point, point, {}, {0, 120}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(columns.viewport(), &wheel);
        QVERIFY(apart() > before);
        QVERIFY(ui.all<QTreeView>("storageCosts").isEmpty());
        ui.predict("Over 1 MiB");
        ui.next();

        ui.predict("It is slower, and takes more memory");
        ui.reads("Press Measure in Storage.");
        ui.click(ui.inSight<QPushButton>("measureStorages"));
        ui.reads("Compare the two lines of Position, and then those of Boss.");
        QCOMPARE(ui.sees("storageCosts", {"Position"}, 5), "162.6 KiB");
        QCOMPARE(ui.sees("storageCosts", {"Position", "if it were"}, 5), "1.1 MiB");
        VERIFY_CONTAINS(ui.rowText("storageCosts", {"Boss"}), "Boss | vector | 10 | 5 | 20,470 | 1.3 MiB | ");
        VERIFY_CONTAINS(ui.rowText("storageCosts", {"Boss", "if it were"}), "map | 10 | 5 | 0 | 3.7 KiB | ");
        QVERIFY(ui.sees("storageCosts", {"Boss", "if it were"}, 6).endsWith(" ns"));
        QCOMPARE(ui.sees("storageCosts", {"Asleep"}, 1), "marker");
        ui.next();

        VERIFY_CONTAINS(ui.check(), "Boss has vector");
        ui.reads("Give Boss and Velocity each the storage that suits it.");
        ui.reads("Choose each under Define > Edit Type in the menu bar, change its Storage, and press Apply. The "
                 "Costs tab of Storage shows the memory that you save.");
        setStorage(ui, "Boss", "map");
        QCOMPARE(ui.sees("storageCosts", {"Boss"}, 5), "3.7 KiB");
        VERIFY_CONTAINS(ui.check(), "Velocity has map");
        setStorage(ui, "Velocity", "vector");
        QCOMPARE(ui.sees("storageCosts", {"Velocity"}, 5), "162.6 KiB");
        ui.passAndGoOn();

        ui.reads("Click the Archetypes tab of Storage to see this world that way.");
        ui.showTab("Archetypes");
        QVERIFY(ui.inSight<QTreeView>("archetypes").model()->rowCount() >= 3);
        ui.predict("Putting an entity to sleep with a tag");
        ui.next();
        ui.finish();
    }

    void parallelSystems()
    {
        const Learner ui("10-parallel");
        ui.debugger().submit(request::SetThreads{1}); // As on a machine with one core.
        ui.settle();
        QVERIFY(ui.all<QTreeView>("profileTable").isEmpty() && ui.all<QLabel>("systemWaits").isEmpty());
        ui.predict("No");
        ui.reads("As Profile shows, Recharge waits for Heal, because both write Stats. Fly waits for neither.");
        QCOMPARE(ui.sees("profileTable", {"Recharge"}, ProfileModel::WaitsColumn), "Heal: both write Stats");
        QCOMPARE(ui.sees("profileTable", {"Fly"}, ProfileModel::WaitsColumn), "nothing");
        ui.reads("Set Threads, in the toolbar, to 2, and press F10. The chart at the bottom right has a lane for "
                 "each thread. There, Recharge starts only when Heal has ended.");
        typeThreads(ui, "2");
        ui.press(Qt::Key_F10);
        QVERIFY(ui.inSight<QWidget>("batchChart").height() > 80);
        QCOMPARE(ui.debugger().moment().trace->threadCount, 2U);
        QVERIFY(!rechargesWhileHealing(ui));
        ui.next();

        VERIFY_CONTAINS(ui.check(), "Define the component first");
        ui.reads("Give mana a component of its own. Choose Define > New Component Type, and name it Mana.");
        ui.chooseFromMenuBar({"Define", "New Component Type…"});
        ui.type("Mana");
        ui.reads("Press Add Field, keep the name value, and press Create.");
        ui.clickAction("Add Field");
        ui.confirm("Create");
        ui.reads("Select the wizard in Entities, press Attach in the Selection, and choose Mana. Do the same for the "
                 "witch.");
        ui.select("wizard");
        ui.attach("Mana");
        VERIFY_CONTAINS(ui.check(), "So far: wizard");
        ui.select("witch");
        ui.attach("Mana");
        QCOMPARE(ui.seesValue({"Mana", "value"}), "0");
        ui.passAndGoOn();

        VERIFY_CONTAINS(ui.check(), "it becomes 1");
        ui.reads("Choose Recharge at the top of Script. Make it add 1 to Mana.value, and leave no mention of Stats in "
                 "its Query, its Writes or its body. Press Apply, and watch Profile.");
        ui.chooseFrom("scriptSystem", "Recharge");
        ui.writeBody("Mana.value = Mana.value + 1 " + ui.seesBody().section('\n', 1, 1));
        VERIFY_CONTAINS(ui.check(), "wizard");
        ui.typeLine("scriptQuery", "Mana");
        ui.typeLine("scriptWrites", "Stats, Mana");
        VERIFY_CONTAINS(ui.check(), "still waits");
        QCOMPARE(ui.sees("profileTable", {"Recharge"}, ProfileModel::WaitsColumn), "Heal: both write Stats");
        ui.typeLine("scriptWrites", "Mana");
        ui.clickAction("Apply");
        QCOMPARE(ui.sees("profileTable", {"Recharge"}, ProfileModel::WaitsColumn), "nothing");
        ui.pass();
        QVERIFY(!ui.seesLabel("criticalPath").contains("→"));
        ui.reads("With Threads at 2, press F10 a few times. In the chart at the bottom right, Heal and Recharge now "
                 "lie one above the other");
        const auto stepsSideBySide = [&ui] {
            ui.press(Qt::Key_F10);
            return rechargesWhileHealing(ui);
        };
        EVENTUALLY(stepsSideBySide());
        ui.next();
        ui.finish();
    }

    void aBugHunt()
    {
        const Learner ui("12-bug-hunt");
        const auto report = [&ui](const QString& field, const QString& text) {
            ui.typeInto({"Report", field}, text, "resourceTree");
        };
        ui.reads("Press F5 and watch the Viewport for a few seconds. Then press F5 to pause, and Alt+Home to go back");
        ui.press(Qt::Key_F5);
        ui.watchAndPause(50);
        for (const char* ship : {"Hera", "Iris", "Juno", "Kore"})
            QVERIFY2(ui.seesInViewport(ship), ship);
        ui.press(Qt::Key_Home, Qt::AltModifier);
        ui.predict("Any that writes Position or Velocity");
        ui.next();

        ui.reads("In Breakpoints, change Before system to Starts to match, type this query beside it, and press + "
                 "there: Position, Velocity where Position.y < -150");
        QCOMPARE(ui.inSight<QComboBox>("breakpointKind").currentText(), "Before system");
        ui.chooseFrom("breakpointKind", "Starts to match");
        ui.typeLine("breakpointText", "Position, Velocity where Position.y < -150");
        ui.clickAction("Add Breakpoint");
        ui.reads("From the start, press F5. Play stops at the very moment of the jump, and the ship is selected in "
                 "Entities.");
        ui.press(Qt::Key_F5);
        EVENTUALLY(ui.selection() == "3");
        ui.waitForPause();
        VERIFY_CONTAINS(ui.seesLabel("notice"), "frame 45, after Wrap: Juno");
        QCOMPARE(ui.sees("entityTree", {"Juno"}), "Juno");
        QVERIFY(ui.seesInViewport("Juno"));
        ui.next();

        ui.reads("Press Shift+F11 to go back one system, and see the ship as it was in the Selection. Ctrl+F11 goes "
                 "forward again.");
        ui.press(Qt::Key_F11, Qt::ShiftModifier);
        QCOMPARE(ui.seesValue({"Position", "x"}), "202");
        QVERIFY(ui.seesValue({"Position", "y"}).toDouble() > 40);
        ui.press(Qt::Key_F11, Qt::ControlModifier);
        QCOMPARE(ui.seesValue({"Position", "y"}), "-200");
        ui.reads("Now click the clock beside Position's y.");
        ui.clickOn("componentTree", {"Position", "y"}, ValueTreeModel::ActionColumn);
        QCOMPARE(ui.seesLabel("blameTitle"), "Position.y of Juno (#3)");
        ui.reads("The last line is the jump.");
        const auto lastLine = [&ui] {
            const auto& blame = ui.inSight<QTreeView>("blame");
            const QModelIndex line = blame.model()->index(blame.model()->rowCount() - 1, 0);
            return blame.viewport()->rect().contains(blame.visualRect(line).center())
                       ? line.data().toString() + ' ' + line.siblingAtColumn(1).data().toString()
                       : QString();
        };
        QCOMPARE(lastLine(), "45 Wrap");
        ui.next();

        VERIFY_CONTAINS(ui.check(), "not the first ship");
        ui.reads("Press Resources in the Selection, and fill in the Report from what Blame told you: the name of the "
                 "first ship to jump, the frame, and the guilty system. Double-click a field, type, and press Return.");
        ui.clickAction("Resources");
        report("ship", "jun");
        VERIFY_CONTAINS(ui.check(), "not the first ship");
        report("ship", " juno ");
        QCOMPARE(lastLine(), "45 Wrap");
        report("frame", "45");
        report("system", "Sway");
        VERIFY_CONTAINS(ui.check(), "Several systems write");
        report("system", "WRAP");
        ui.passAndGoOn();

        VERIFY_CONTAINS(ui.check(), "jumps to the top: Juno");
        ui.reads("Choose the guilty system at the top of Script.");
        ui.chooseFrom("scriptSystem", "Wrap");
        ui.writeBody("-- nothing");
        VERIFY_CONTAINS(ui.check(), "should have come back");
        ui.writeBody("if Position.x > 200 then Position.x = -200 Position.y = 0 end ");
        VERIFY_CONTAINS(ui.check(), "keep her height");
        ui.reads("Mend it, and press Apply.");
        ui.writeBody("if Position.x > 200 then Position.x = Position.x - 400 end ");
        ui.clickAction("Apply");
        ui.pass();
        ui.reads("File > Open takes those of Flecs, Bevy and EnTT.");
        ui.next();
        ui.finish();
    }

    void onlyTextHasACase()
    {
        const JsonText check(std::string(R"({"field": "Report.frame", "is": 45, "anyCase": true, "hint": "No."})"));
        QVERIFY_THROWS_EXCEPTION(PathError, parseLessonCheck(check.parse()));
    }
};

ORRERY_SUITE(LaterLessonsTest)

} // namespace
} // namespace orrery::test

#include "LaterLessonsTest.moc"
