#include "inspector/panels/blame/FieldChart.h"
#include "inspector/panels/inspect/ValueTreeModel.h"
#include "inspector/widgets/SystemsModel.h"
#include "tests/support/WindowDriver.h"

#include <QComboBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QListWidget>
#include <QToolButton>

namespace orrery::test {
namespace {

/// Blame, Explain, Breakpoints, Diff and recordings in the window.
class BugHuntTest : public QObject {
    Q_OBJECT

    static void addBreakpoint(const WindowDriver& ui, const QString& kind, const QString& text = {})
    {
        ui.showTab("Breakpoints");
        ui.chooseInBox("breakpointKind", kind);
        if (!text.isEmpty())
            ui.replaceText("breakpointText", text);
        ui.clickAction("Add Breakpoint");
    }

    static bool playsUntilStopped(const WindowDriver& ui)
    {
        ui.debugger().submit(request::SetSpeed{0});
        ui.press(Qt::Key_F5);
        return QTest::qWaitFor([&ui] { return !ui.debugger().status().playing && ui.window().isIdle(); }, 60'000);
    }

private Q_SLOTS:
    void clicksAloneFindWhereTheNanBegan()
    {
        const WindowDriver ui;
        ui.chooseFromMenuBar({"File", "Open Example", "drag"});
        QVERIFY(QTest::qWaitFor([&ui] { return ui.world().schedule().frame >= 50; }, 60'000));
        ui.clickAction("Pause");
        QVERIFY(QTest::qWaitFor([&ui] { return !ui.debugger().status().playing; }));
        ui.click("entityTree", {"feather"});
        ui.click("componentTree", {"Position", "x"}, ValueTreeModel::ActionColumn);
        const QString origin =
            "Likely origin: Drag, frame 1, Velocity.x of feather (#3) (a guess from what the next system may read)";
        QVERIFY(ui.cell("blame", {origin, "Move, frame 1, Position.x of feather (#3)"}).isValid());
        QCOMPARE(ui.rowText("blame", {"1"}), "1 | Move | -300 | NaN | ");
        ui.click("blame", {origin});
        VERIFY_CONTAINS(ui.label("position"), "In frame 1  ·  next: Move");
        QCOMPARE(ui.rowText("componentTree", {"Velocity", "x"}), "x | NaN | 0 | f32 |  | Drag · 1");
        QCOMPARE(ui.text("componentTree", {"Position", "x"}, 1), "-300");
    }

    void aFieldsHistoryIsAListAndAPlotThatLeadThere()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.click("entityTree", {"ball"});
        ui.edit("componentTree", {"Velocity", "x"}, 1, "120");
        ui.stepFrames(10);
        ui.chooseFromContextMenu("componentTree", {"Velocity", "x"}, "Show History");
        QCOMPARE(ui.label("blameTitle"), "Velocity.x of ball (#2)");
        QCOMPARE(ui.rowText("blame", {"0"}), "0 | user | 160 | 120 | ");
        QCOMPARE(ui.rowText("blame", {"1"}), "1 | Drag | 120 | 119 | ");
        ui.click("blame", {"3"});
        VERIFY_CONTAINS(ui.label("position"), "In frame 3  ·  next: Move");
        const auto& chart = ui.find<FieldChart>();
        ui.click(*chart.viewport(), chart.chart()->mapToPosition({7, 130}).toPoint());
        VERIFY_CONTAINS(ui.label("position"), "In frame 7  ·  next: Move");
    }

    void blameIsNotExactAcrossAGap()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.debugger().submit(request::SetBudget{{1, 0}});
        ui.stepFrames(20);
        ui.click("entityTree", {"feather"});
        ui.chooseFromContextMenu("componentTree", {"Position", "x"}, "Find Origin");
        QVERIFY(ui.cell("blame", {"The trail ends in thinned history: unknown, frame 0 to*"}).isValid());
        QVERIFY(ui.cell("blame", {"History before frame*"}).isValid());
        QCOMPARE(ui.text("blame", {"0 to*"}, 1), "unknown");
    }

    void explainGivesEveryFailureOfASystemOrAQuery()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.click("entityTree", {"goal"});
        ui.clickCheckBox("systemList", {"Drag"}, SystemsModel::NameColumn);
        ui.click("systemList", {"Drag"}, SystemsModel::RowsColumn);
        ui.clickAction("Explain It for the Selected Entity");
        QCOMPARE(ui.rowText("explanation", {"goal (#5) does not match", "Velocity"}),
                 "Velocity | fail | has no Velocity");
        QCOMPARE(ui.text("explanation", {"goal (#5) does not match", "Mass"}, 1), "fail");
        QCOMPARE(ui.text("explanation", {"The system does not run", "enabled"}, 2), "it is disabled");

        ui.debugger().show({"query", "Mass, Or(Rotation, Not(Velocity)) where Mass.value > 2"});
        ui.click("entityTree", {"ball"});
        QCOMPARE(ui.label("whyEmpty"),
                 "Mass rules out 1, leaving 4.\nOr(Rotation, Not(Velocity)) rules out 4, leaving 0.\n"
                 "Mass.value > 2 rules out 3, leaving 0.");
        ui.clickAction("Explain for the Selected Entity");
        QCOMPARE(ui.text("explanation", {"ball*", "Or*", "Not(Velocity)", "Velocity"}, 1), "pass");
        QCOMPARE(ui.text("explanation", {"ball*", "Mass.value > 2"}, 2), "Mass.value is 1");
        ui.replaceText("explainedQuery", "Mass ");
        QVERIFY(ui.cell("explanation", {"ball (#2) matches"}).isValid());
    }

    void playStopsAtTheExactMomentAndSelectsTheEntity()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        addBreakpoint(ui, "NaN or infinity");
        QVERIFY(playsUntilStopped(ui));
        QCOMPARE(ui.label("notice"), "Stopped at frame 1, after Drag: Velocity.x of feather became NaN.");
        QCOMPARE(ui.selection(), "3");

        ui.clickCheckBox("breakpointList", {"NaN or infinity"}, 0);
        addBreakpoint(ui, "Starts to match", "Velocity where Velocity.x < 60 ");
        QVERIFY(playsUntilStopped(ui));
        QCOMPARE(ui.selection(), "4");
        QVERIFY(fieldOf(ui.world(), {4}, "Velocity.x").toDouble() < 60);
        back(ui);
        QVERIFY(fieldOf(ui.world(), {4}, "Velocity.x").toDouble() >= 60);
    }

    void aBreakpointIsSearchedForBackwards()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.stepFrames(30);
        ui.click("entityTree", {"feather"});
        ui.chooseFromContextMenu("componentTree", {"Position", "x"}, "Break When It Changes");
        ui.click("entityTree", {"rock"});
        ui.press(Qt::Key_F5, Qt::ShiftModifier);
        QCOMPARE(ui.label("notice"), "Stopped at frame 1, after Move: Position.x of feather changed.");
        QCOMPARE(ui.selection(), "3");
        ui.press(Qt::Key_F5, Qt::ShiftModifier);
        QCOMPARE(ui.label("notice"), "No earlier moment sets off a breakpoint.");
    }

    void systemBreakpointsToggleAndBadOnesAreRefused()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.click("systemList", {"Move"}, SystemsModel::RowsColumn);
        ui.press(Qt::Key_F9);
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.label("notice"), "Stopped at frame 1, after Drag: Move is about to run.");
        addBreakpoint(ui, "After system", "Drug");
        QCOMPARE(ui.label("breakpointHint"), R"(unknown system "Drug"; did you mean "Drag"?)");
        ui.click("breakpointList", {"Before system: Move"});
        ui.press(Qt::Key_Delete);
        QVERIFY(ui.debugger().breakpoints().empty());
    }

    void diffComparesMomentsAndFindsWhereTwoFuturesPart()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.stepFrames(6);
        ui.showTab("Diff");
        QCOMPARE(ui.text("diff", {"Changed (8)", "rock  Velocity.x"}, 1), "70");
        ui.replaceText("diffTolerance", "1000");
        QCOMPARE(ui.rowText("diff", {"Changed (2)", "feather  Position.x"}), "feather  Position.x | -300 | NaN");
        ui.replaceText("diffTolerance", "");

        ui.debugger().submit(request::Seek{6});
        ui.settle();
        ui.clickCheckBox("systemList", {"Move"}, SystemsModel::NameColumn);
        ui.stepFrames(3);
        ui.chooseInBox("diffBefore", "The abandoned future");
        ui.clickAction("First Divergence");
        QVERIFY(ui.cell("diff", {"Changed (4)", "ball  Position.x"}).isValid());
        ui.click("diff", {"They first differ at frame 4, after Move"});
        VERIFY_CONTAINS(ui.label("position"), "Frame 4");
    }

    void diffComparesWithAFile()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.click("entityTree", {"goal"});
        ui.chooseFromMenuBar({"Edit", "Destroy Now"});
        ui.showTab("Diff");
        ui.chooseInBox("diffBefore", "A file…");
        ui.chooseFile(exampleFile("drag"));
        QCOMPARE(ui.find<QComboBox>("diffBefore").currentText(), "drag.world.json");
        QCOMPARE(ui.text("diff", {"Removed (1)", "goal (#5)", "Position"}, 1), "x: 300, y: 0");
    }

    void aSavedRecordingReplaysButCannotBeChanged()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.stepFrames(5);
        ui.debugger().submit(request::SetBookmark{{3, "third"}});
        ui.settle();
        const QString end = ui.bytes();
        ui.chooseFromMenuBar({"File", "Export Timings…"});
        ui.chooseFile(ui.scratchFile("run.trace.json"));
        QVERIFY(QJsonDocument::fromJson(contentsOf(ui.scratchFile("run.trace.json")))["traceEvents"].toArray().size() >=
                15);
        ui.chooseFromMenuBar({"File", "Save Recording…"});
        ui.chooseFile(ui.scratchFile("run.orrery"));

        ui.open(ui.scratchFile("run.orrery"));
        QCOMPARE(ui.label("position"), "Frame 0  ·  next: Drag  ·  a recording");
        QCOMPARE(ui.debugger().moment().timeline.bookmarks().at(0).label, "third");
        addBreakpoint(ui, "NaN or infinity");
        QVERIFY(playsUntilStopped(ui));
        QCOMPARE(ui.selection(), "3");
        ui.clickCheckBox("breakpointList", {"NaN or infinity"}, 0);
        QVERIFY(playsUntilStopped(ui));
        QCOMPARE(ui.bytes(), end);
        ui.edit("componentTree", {"Mass", "value"}, 1, "2");
        VERIFY_CONTAINS(ui.label("notice"), "A recording can only be looked at");
        ui.chooseFromContextMenu("componentTree", {"Position", "x"}, "Find Origin");
        QVERIFY(ui.cell("blame", {"Likely origin: Drag, frame 1, Velocity.x*"}).isValid());
    }

private:
    static void back(const WindowDriver& ui) { ui.press(Qt::Key_F11, Qt::ShiftModifier); }
};

ORRERY_SUITE(BugHuntTest)

} // namespace
} // namespace orrery::test

#include "BugHuntTest.moc"
