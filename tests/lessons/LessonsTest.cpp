#include "inspector/panels/profile/ProfileModel.h"
#include "inspector/widgets/SystemsModel.h"
#include "tests/support/Learner.h"

namespace orrery::test {
namespace {

/// Lessons 1 to 5, each done as its sentences say, with the mistakes that its hints foresee.
class LessonsTest : public QObject {
    Q_OBJECT

    static void ask(const Learner& ui, const QString& wrong, const QString& hint, const QString& right)
    {
        VERIFY_CONTAINS(ui.check(), "Not yet");
        ui.typeLine("queryText", wrong);
        VERIFY_CONTAINS(ui.check(), hint);
        ui.typeLine("queryText", right);
    }

private Q_SLOTS:
    void anInstructionThatNoTestQuotesIsNoticed()
    {
        const Learner ui("01-entities");
        QVERIFY_THROWS_EXCEPTION(Error, ui.reads("Click the moon."));
        ui.reads("Click comet   and\nthen rock");
        QCOMPARE(ui.unreadInstructions(), QStringList{"Then press Next, below."});
        QVERIFY_THROWS_EXCEPTION(Error, ui.next());
    }

    void entitiesAndComponents()
    {
        const Learner ui("01-entities");
        ui.reads("Click comet and then rock in Entities, and compare what each has in the Selection.");
        ui.select("comet");
        QCOMPARE(ui.seesValue({"Velocity", "x"}), "25");
        ui.select("rock");
        QCOMPARE(ui.seesValue({"Position", "x"}), "-150");
        QCOMPARE(ui.inSight<QTreeView>("componentTree").model()->rowCount(), 1);
        ui.reads("Every dot in the Viewport is an entity with a Position.");
        QVERIFY(ui.seesInViewport("comet") && ui.seesInViewport("rock"));
        ui.reads("Then press Next, below.");
        QCOMPARE(ui.mainButton(), "Next");
        ui.next();

        ui.predict("Only the comet");
        ui.reads("Press Play (F5) to watch, and F5 again to pause.");
        ui.clickAction("Play");
        ui.watchAndPause(3);
        QCOMPARE(ui.number("rock", "Position.x"), -150);
        QVERIFY(ui.number("comet", "Position.x") > -200);
        ui.stepFrames(1500);
        QVERIFY(!ui.seesInViewport("comet"));
        ui.reads("If the comet flies out of sight, click the Viewport and press F.");
        ui.click(ui.inSight<ViewportPanel>("viewport"));
        ui.press(Qt::Key_F);
        QVERIFY(ui.seesInViewport("comet"));
        ui.next();

        VERIFY_CONTAINS(ui.check(), "The rock has no Velocity");
        ui.reads("Select rock in Entities. In the Selection, press Attach and choose Velocity.");
        ui.select("rock");
        ui.attach("Velocity");
        VERIFY_CONTAINS(ui.check(), "Is its speed still 0");
        ui.reads("Double-click its x, type a speed such as 30, and press Return.");
        ui.typeInto({"Velocity", "x"}, "30");
        QCOMPARE(ui.seesValue({"Velocity", "x"}), "30");
        ui.reads("Press Play to see it go, and then Check, below.");
        ui.clickAction("Play");
        ui.watchAndPause(3);
        QVERIFY(ui.number("rock", "Position.x") > -150);
        ui.passAndGoOn();

        VERIFY_CONTAINS(ui.check(), "still moves");
        ui.reads("Now make the comet stand still, but keep it in the world. Select it: there are two ways, and both "
                 "are in the Selection.");
        ui.select("comet");
        ui.typeInto({"Velocity", "x"}, "0");
        VERIFY_CONTAINS(ui.check(), "both an x and a y");
        ui.typeInto({"Velocity", "y"}, "0");
        ui.passAndFinish();
    }

    void aFirstSystem()
    {
        const Learner ui("02-systems");
        ui.reads("Click each of the Entities, and look at the Selection: three have a Candle");
        for (const char* candle : {"short candle", "middle candle", "tall candle"}) {
            ui.select(candle);
            QVERIFY(ui.seesValue({"Candle", "wax"}).toInt() > 0);
        }
        ui.select("table");
        QCOMPARE(ui.inSight<QTreeView>("componentTree").model()->rowCount(), 1);
        ui.predict("6 times");
        ui.next();

        VERIFY_CONTAINS(ui.check(), "No wax is burnt");
        ui.reads("Write a system that takes 1 from the wax of each candle in each frame.");
        ui.reads("Press + in Script, give the system a name, and press Create.");
        ui.clickAction("New System…");
        ui.type("Melt");
        ui.confirm("Create");
        ui.reads("Type Candle as its Query, and also under Writes.");
        ui.typeLine("scriptQuery", "Candle");
        ui.reads("In the big box below those, write the body: Candle.wax = Candle.wax - 1");
        ui.writeBody("Candle.wax = Candle.wax - 1");
        VERIFY_CONTAINS(ui.check(), "not among the system's writes");
        ui.typeLine("scriptWrites", "Candle");
        ui.reads("Press Apply, and then Check.");
        ui.clickAction("Apply");
        ui.passAndGoOn();

        VERIFY_CONTAINS(ui.check(), "still has 3 wax");
        ui.reads("Press F8. The system stops before its first line, and Script shows the variables of its first row");
        ui.press(Qt::Key_F8);
        QCOMPARE(ui.sees("locals", {"entity"}, 1), "short candle (#1)");
        QCOMPARE(ui.sees("locals", {"Candle"}, 1), R"({"wax": 3})");
        ui.reads("Press F8 again to run that line. It is the only one, so the system goes on to the middle candle. "
                 "Under the variables, Script says how the short candle's wax changed.");
        ui.press(Qt::Key_F8);
        QCOMPARE(ui.sees("locals", {"entity"}, 1), "middle candle (#2)");
        QCOMPARE(ui.sees("locals", {"Candle.wax*"}), "Candle.wax of short candle (#1) went from 3 to 2");
        ui.reads("F7 runs a whole row");
        ui.press(Qt::Key_F7);
        QCOMPARE(ui.sees("locals", {"Candle.wax*"}), "Candle.wax of middle candle (#2) went from 20 to 19");
        ui.reads("Now click short candle in Entities. Press F10, which runs to the end of the frame, until the "
                 "Selection shows 0 wax or less. Then press Check.");
        ui.select("short candle");
        ui.press(Qt::Key_F10);
        VERIFY_CONTAINS(ui.check(), "still has 2 wax");
        ui.pressTimes(Qt::Key_F10, 2);
        QCOMPARE(ui.seesValue({"Candle", "wax"}), "0");
        ui.pass();
        ui.reads("Shift+F10 goes back a frame.");
        ui.press(Qt::Key_F10, Qt::ShiftModifier);
        QCOMPARE(ui.seesValue({"Candle", "wax"}), "1");
        ui.press(Qt::Key_F10);
        ui.next();

        VERIFY_CONTAINS(ui.check(), "it has -3");
        ui.reads("Change your system in Script so that a candle with no wax is left alone, and press Apply.");
        ui.typeLine("scriptQuery", "Candle where Candle.wax >= 0");
        VERIFY_CONTAINS(ui.check(), "it has -1");
        ui.writeBody("Candle.wax = math.max(Candle.wax - 1, 0)");
        ui.clickAction("Apply");
        ui.passAndFinish();
    }

    void whyItIsSkipped()
    {
        const Learner ui("03-skipped");
        ui.reads("Press F5 to play, and again to pause. In the Viewport, three ships fly and three do not.");
        ui.press(Qt::Key_F5);
        ui.watchAndPause(3);
        QCOMPARE(matching(ui.world(), "Fuel, Position where Position.x > -200"), "1,2,5");
        QVERIFY(ui.seesInViewport("Ada") && ui.seesInViewport("Finn"));
        ui.reads("Systems shows a 3 beside Fly");
        QCOMPARE(ui.sees("systemList", {"Fly"}, SystemsModel::RowsColumn), "3");
        ui.predict("All five");
        ui.next();

        VERIFY_CONTAINS(ui.check(), "Cleo stays");
        ui.reads("Select Cleo in Entities. In Explain, click the arrow before Fly. It shows each term");
        ui.select("Cleo");
        QCOMPARE(ui.sees("explanation", {"Fly"}, 2), "has no Velocity");
        ui.clickArrowBefore("explanation", {"Fly"});
        QCOMPARE(ui.sees("explanation", {"Fly", "Velocity"}, 2), "has no Velocity");
        QCOMPARE(ui.text("explanation", {"Fly", "Velocity"}, 1), "fail");
        QCOMPARE(ui.sees("explanation", {"Fly", "Fuel.litres > 0"}, 2), "Fuel.litres is 30");
        ui.reads("Mend what fails in the Selection, so that Cleo flies.");
        ui.typeInto({"Fuel", "litres"}, "99");
        VERIFY_CONTAINS(ui.check(), "Cleo stays");
        ui.attach("Velocity");
        ui.passAndGoOn();

        VERIFY_CONTAINS(ui.check(), "Dora is stuck");
        ui.reads("Select each ship in Entities until Explain shows a cross, and mend that in the Selection. The × at "
                 "the end of a component's row removes it.");
        ui.select("Dora");
        VERIFY_CONTAINS(ui.sees("explanation", {"Fly"}, 2), "has Docked");
        ui.clickOn("componentTree", {"Docked"}, ValueTreeModel::ActionColumn);
        ui.select("Finn");
        VERIFY_CONTAINS(ui.sees("explanation", {"Fly"}, 2), "Fuel.litres is 0");
        ui.typeInto({"Velocity", "x"}, "50");
        VERIFY_CONTAINS(ui.check(), "Finn is stuck");
        ui.typeInto({"Fuel", "litres"}, "0.5");
        ui.passAndFinish();
    }

    void queries()
    {
        const Learner ui("04-queries");
        ui.reads("Each is named after what it has: ab has A and B.");
        ui.reads("Type A, B into the line at the top of Query.");
        ui.typeLine("queryText", "A, B");
        QCOMPARE(ui.seesBits("maskRows"),
                 (QStringList{"alive 11111111", "A 01010101", "B 00110011", "= matches 00010001"}));
        ui.reads("Point at a column, and the line below says whether that entity matches.");
        const auto& masks = ui.inSight<BitView>("maskRows");
        const QPoint column = masks.cellOf(1, 2).center();
        QMouseEvent move(QEvent::MouseMove, column, column, Qt::NoButton, Qt::NoButton, {});
        QCoreApplication::sendEvent(masks.viewport(), &move);
        VERIFY_CONTAINS(ui.seesLabel("maskCaption"), "a (#2) does not match");
        ui.next();

        ui.reads("In Query, write the query for entities that have A but not B, watch Masks, and press Check.");
        ask(ui, "Not(B)", "it matches a, ac, c, none", "A, Not(B)");
        QVERIFY(ui.seesBits("maskRows").contains("Not(B) 11001100"));
        ui.passAndGoOn();

        ui.reads("In Query, ask for the entities that have C, together with those that have both A and B.");
        ask(ui, "Or(A, B, C)", "Put an And inside an Or", "Or(C, And(A, B))");
        ui.reads("Masks shows each inner part above its whole.");
        QCOMPARE(ui.seesBits("maskRows").mid(4, 2), (QStringList{"And(A, B) 00010001", "Or(C, And(A, B)) 00011111"}));
        ui.typeLine("queryText", "Or(A, C), Or(B, C)");
        ui.passAndGoOn();

        ui.predict("4");
        ui.reads("so abc matches as well as a, b and c. Try it in Query, and watch Masks.");
        ui.typeLine("queryText", "Xor(A, B, C)");
        QCOMPARE(ui.seesBits("maskRows").back(), "= matches 01101001");
        QCOMPARE(ui.seesLabel("queryCount"), "4 matches");
        ui.next();

        ui.reads("In Query, list everything that has A, with a column for B where there is one. See what its row "
                 "looks like in Masks.");
        ask(ui, "A ", "it shows A.", "Maybe(B), A ");
        QVERIFY(ui.seesBits("maskRows").contains("Maybe(B) 11111111"));
        ui.passAndGoOn();

        ui.reads("In Query, find those whose A.value is above 1 and that do not have C. Masks gives the condition a "
                 "row too.");
        ask(ui, "A where A.value > 1", "it matches ab, abc, ac", "A, Not(C) where A.value >= 2");
        QCOMPARE(ui.seesBits("maskRows").filter("A.value >= 2").size(), 1);
        ui.passAndFinish();
    }

    void systemOrder()
    {
        const Learner ui("05-order");
        QCOMPARE(ui.sees("systemList", {"Follow"}), "Follow");
        ui.predict("At 20");
        ui.next();

        ui.reads("F11 runs a single system. Press it six times, and watch the Viewport: the runner moves, and the "
                 "camera catches up only in the next frame. Profile has the next system in bold, and says why Run "
                 "waits for Follow.");
        QStringList places;
        for (int press = 0; press < 6; ++press) {
            QVERIFY(ui.seesInBold("profileTable", {press % 2 == 0 ? "Follow" : "Run"}));
            ui.press(Qt::Key_F11);
            QVERIFY(ui.seesInViewport("runner") && ui.seesInViewport("camera"));
            places << QString("%1/%2").arg(ui.number("runner", "Position.x")).arg(ui.number("camera", "Position.x"));
        }
        QCOMPARE(places.join(' '), "0/0 10/0 10/10 20/10 20/20 30/20");
        QCOMPARE(ui.sees("profileTable", {"Run"}, ProfileModel::WaitsColumn), "Follow: both write Position");
        ui.reads("The line under Profile then says Frame 3.");
        QVERIFY(ui.seesLabel("position").startsWith("Frame 3"));
        ui.next();

        VERIFY_CONTAINS(ui.check(), "the camera at 20");
        ui.reads("Press Alt+Home to go back to the start. Then drag Run above Follow in Systems. Press F10 three "
                 "times, and see the camera keep up in the Viewport.");
        ui.press(Qt::Key_Home, Qt::AltModifier);
        ui.dragAbove("Run", "Follow");
        ui.pressTimes(Qt::Key_F10, 3);
        QCOMPARE(ui.number("camera", "Position.x"), 30);
        QVERIFY(ui.seesInViewport("camera"));
        ui.passAndGoOn();

        QVERIFY(ui.all<QTreeView>("diff").isEmpty());
        ui.predict("The camera's position");
        ui.reads("See for yourself. In Diff, choose The abandoned future on the left and This moment on the right.");
        ui.chooseFrom("diffBefore", "The abandoned future");
        ui.chooseFrom("diffAfter", "This moment");
        QCOMPARE(ui.sees("diff", {"Changed (1)", "camera*"}), "camera  Position.x");
        QCOMPARE(ui.rowText("diff", {"Changed (1)", "camera*"}), "camera  Position.x | 20 | 30");
        ui.reads("If that is not offered, go back two steps, press Reset, and make both runs.");
        ui.next();
        ui.finish();
    }

    void anEarlierPhaseDoesNotMendTheOrder()
    {
        const LessonDriver ui("05-order");
        ui.next();
        ui.next();
        ui.edit("profileTable", {"Follow"}, SystemsModel::PhaseColumn, "PreUpdate");
        VERIFY_CONTAINS(ui.check(), "the camera at 20");
    }
};

ORRERY_SUITE(LessonsTest)

} // namespace
} // namespace orrery::test

#include "LessonsTest.moc"
