#include "inspector/panels/changes/SpreadChart.h"
#include "tests/analysis/PeerGame.h"
#include "tests/support/WindowDriver.h"

#include <QComboBox>
#include <QLineSeries>

namespace orrery::test {
namespace {

class DesyncPanelTest : public QObject {
    Q_OBJECT

    static QString firstRowOfDiff(const WindowDriver& ui)
    {
        return ui.find<QAbstractItemView>("diff").model()->index(0, 0).data().toString();
    }

    static void compareWith(WindowDriver& ui, const peer::Plan& own, const peer::Plan& other)
    {
        ui.open(peer::Game(own).save(ui.scratchFile("own.orrery")));
        ui.chooseInBox("diffBefore", "A file…");
        ui.chooseFile(peer::Game(other).save(ui.scratchFile("other.orrery")));
    }

private Q_SLOTS:
    void theExampleIsSolvedByClicksAlone()
    {
        WindowDriver ui;
        ui.chooseFromMenuBar({"File", "Open Example", "lockstep"});
        EVENTUALLY(ui.debugger().moment().recorded()->frame() > 40);
        ui.clickAction("Pause");
        EVENTUALLY(!ui.debugger().status().playing);
        ui.chooseInBox("diffBefore", "Run its peer");
        QCOMPARE(firstRowOfDiff(ui), "They first differ at frame 31, after Aim");
        QCOMPARE(ui.rowText("diff", {"Changed (1)", "Ada*"}), "Ada  Target.coin | ducat (#3) | dime (#4)");
        QCOMPARE(ui.label("diffAlignment"), "Entities are paired by name, since they have other ids now.");
        ui.clickAction("Blame It");
        QCOMPARE(ui.selection(), "1");
        QCOMPARE(ui.debugger().moment().recorded()->frame(), 31U);
        QCOMPARE(ui.debugger().moment().recorded()->cause.system, "Aim");
        QCOMPARE(ui.all<QWidget>("blameTitle").size(), 1);
        VERIFY_CONTAINS(ui.label("blameTitle"), "Target.coin of Ada");
    }

    void openingTheOtherRecordingGivesTheAnswer()
    {
        WindowDriver ui;
        compareWith(ui, {.rollbacks = {{8, 3}}}, {.attachAt = 4, .countsAnew = true, .shuffle = 3, .bugAt = 10});
        QCOMPARE(firstRowOfDiff(ui), "They first differ at frame 10 (recorded as 13), after Move");
        QCOMPARE(ui.rowText("diff", {"Changed (1)", "#3*"}), "#3  Position.y | 0.5 | 0");
        const QAbstractItemModel& headings = *ui.find<QAbstractItemView>("diff").model();
        QCOMPARE(headings.headerData(1, Qt::Horizontal), "other.orrery");
        QCOMPARE(headings.headerData(2, Qt::Horizontal), "This run");
        VERIFY_CONTAINS(ui.label("diffAlignment"), "an offset of -4, found");
        VERIFY_CONTAINS(ui.label("diffAlignment"), "This run rolled back 1 time");
        VERIFY_CONTAINS(ui.label("spreadSummary"), "The runs do not meet again.");

        ui.click("reached", {"Unit.hp"});
        QCOMPARE(firstRowOfDiff(ui), "At frame 14 (recorded as 17), after Hit");
        QCOMPARE(ui.selection(), "4");
        QCOMPARE(ui.debugger().moment().recorded()->frame(), 17U);
        QCOMPARE(ui.debugger().moment().recorded()->cause.system, "Hit");

        ui.replaceText("diffIgnored", "Position.y");
        QCOMPARE(firstRowOfDiff(ui), "They first differ at frame 14 (recorded as 17), after Hit");
        ui.replaceText("diffOffset", "0");
        QCOMPARE(firstRowOfDiff(ui), "They first differ at the start, frame 0");
        ui.clickAction("Moments");
        QVERIFY(ui.all<QWidget>("spreadChart").isEmpty());
    }

    void theChartAndTheArrowsLeadToLaterFrames()
    {
        WindowDriver ui;
        compareWith(ui, {}, {.bugAt = 10});
        ui.clickAction("Later Frame");
        ui.clickAction("Later Frame");
        QCOMPARE(firstRowOfDiff(ui), "At the end of frame 12");
        QVERIFY(ui.cell("diff", {"Changed (2)"}).isValid());
        ui.clickAction("Earlier Frame");
        ui.clickAction("Earlier Frame");
        QCOMPARE(firstRowOfDiff(ui), "They first differ at frame 10, after Move");

        auto& chart = ui.find<SpreadChart>("spreadChart");
        QAbstractSeries* line = chart.chart()->series().front();
        QVERIFY(qobject_cast<QLineSeries*>(line)->points().contains(QPointF(16, 3)));
        ui.click(*chart.viewport(), chart.chart()->mapToPosition({16, 1}, line).toPoint());
        QCOMPARE(firstRowOfDiff(ui), "At the end of frame 16");
        QCOMPARE(ui.debugger().moment().recorded()->frame(), 16U);
    }

    void aClickLeadsToWhereTheyPartForGood()
    {
        WindowDriver ui;
        compareWith(ui, {.bugAt = 5, .mendAt = 6, .liftAt = 18}, {});
        QCOMPARE(firstRowOfDiff(ui), "They first differ at frame 5, after Move");
        ui.click("diff", {"They part for good at frame 18, after Lift"});
        QCOMPARE(firstRowOfDiff(ui), "They part for good at frame 18, after Lift");
        QCOMPARE(ui.selection(), "1");
        QCOMPARE(ui.debugger().moment().recorded()->cause.system, "Lift");
    }

    void thePeerGoesWithItsWorld()
    {
        WindowDriver ui;
        ui.open(exampleFile("lockstep"));
        ui.stepFrames(5);
        ui.chooseInBox("diffBefore", "Run its peer");
        QCOMPARE(ui.find<QComboBox>("diffBefore").currentText(), "Its peer");
        ui.open(exampleFile("armor"));
        QCOMPARE(ui.find<QComboBox>("diffBefore").currentText(), "As opened");
        QCOMPARE(ui.find<QComboBox>("diffBefore").findText("Its peer"), -1);
    }

    void aWorldFileRunsOnlyWhenAskedTo()
    {
        WindowDriver ui;
        ui.open(exampleFile("lockstep"));
        ui.stepFrames(40);
        ui.chooseInBox("diffBefore", "A file…");
        ui.chooseFile(exampleFile("peers/lockstep"));
        QVERIFY(ui.all<QWidget>("spreadChart").isEmpty());
        ui.clickAction("Run It");
        QCOMPARE(firstRowOfDiff(ui), "They first differ at frame 31, after Aim");
    }
};

ORRERY_SUITE(DesyncPanelTest)

} // namespace
} // namespace orrery::test

#include "DesyncPanelTest.moc"
