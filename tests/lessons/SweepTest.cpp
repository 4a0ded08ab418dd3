#include "inspector/analysis/sweep/Sweep.h"

#include "ecs/Ecs.h"
#include "ecs/history/Recorder.h"
#include "inspector/files/RowTables.h"
#include "inspector/panels/sweep/SweepChart.h"
#include "inspector/panels/sweep/SweepPanel.h"
#include "inspector/panels/sweep/SweepText.h"
#include "tests/support/TapeFiles.h"
#include "tests/support/WindowDriver.h"

#include <QToolButton>

namespace orrery::test {
namespace {

class SweepTest : public QObject {
    Q_OBJECT

    /// Twelve rows. `extra` is more of Grow's entry.
    static QString growingWorld(const QString& body = "Position.x = Position.x + 1", const QString& extra = {})
    {
        return QString(R"({"orrery": 1, "plugins": ["lua"], "systems": [
            {"name": "Seed", "once": true, "lua": "for i = 1, 12 do world:spawn{Position = {}} end"},
            {"name": "Grow", "query": "Position", "writes": ["Position"], "lua": "%1"%2},
            {"name": "Idle", "lua": "local nothing = frame"}]})")
            .arg(body, extra);
    }

    static std::shared_ptr<const SweepReport> sweep(const WindowDriver& ui, const QString& system)
    {
        ui.chooseInBox("sweepSystem", system);
        ui.click(ui.find<QToolButton>("sweepStart"));
        return ui.find<SweepPanel>().report();
    }

    static SweepReport sweepBriefly(const WindowDriver& ui, const std::string& system,
                                    Duration mostTime = std::chrono::hours(1))
    {
        return sweepSettings(ui.debugger().moment().world, ui.debugger().catalog().host({}),
                             {.system = system, .threads = 1, .cores = 2, .usualTime = {}, .mostTime = mostTime});
    }

    /// "size:batches" for each point of one thread count.
    static QString batchesOf(const SweepReport& report, unsigned threads)
    {
        QStringList parts;
        for (const SweepPoint& point : report.points) {
            if (point.threads == threads)
                parts << QString("%1:%2")
                             .arg(point.batchSize)
                             .arg(point.failure.empty() ? QString::number(point.batches) : "fails");
        }
        return parts.join(' ');
    }

    /// Batch sizes 1, 2 and so on, with those times.
    static SweepReport reportOf(const std::vector<std::vector<double>>& times)
    {
        SweepReport report;
        for (std::uint32_t size = 0; const std::vector<double>& own : times)
            report.points.push_back({.batchSize = ++size, .times = own, .frameTimes = own});
        return report;
    }

    static QString verdictOn(const std::vector<std::vector<double>>& times)
    {
        const SweepReport report = reportOf(times);
        return SweepText::verdict(report, report.points.data());
    }

private Q_SLOTS:
    void settingsFollowTheRowsAndTheMachine()
    {
        using Sizes = std::vector<std::uint32_t>;
        using Counts = std::vector<unsigned>;
        QCOMPARE(batchSizesToTry(167, 0), (Sizes{1, 2, 5, 10, 20, 50, 100, 0}));
        QCOMPARE(batchSizesToTry(10, 25), (Sizes{1, 2, 5, 25, 0}));
        QCOMPARE(batchSizesToTry(1'000'000, 125'000),
                 (Sizes{1000, 2000, 5000, 10'000, 20'000, 50'000, 100'000, 125'000, 200'000, 500'000, 0}));
        QCOMPARE(threadCountsToTry(1, 1), (Counts{1, 2}));
        QCOMPARE(threadCountsToTry(12, 3), (Counts{1, 2, 3, 4, 8, 12}));
    }

    void theFastestIsNamedOnlyBeyondTheNoise()
    {
        const QString none = "No setting beats the current one by more than the noise.";
        const std::vector<double> steady(7, 10);
        QCOMPARE(verdictOn({steady, std::vector<double>(7, 5)}),
                 "Fastest: batches of 2 on 1 thread, at 5.00 ms against the current 10.0 ms.");
        QCOMPARE(verdictOn({steady, std::vector<double>(7, 9.7)}), none);
        QCOMPARE(verdictOn({steady, {5, 12, 5, 11, 5, 5, 14}}), none);
        QCOMPARE(verdictOn({steady, steady}), none);
        VERIFY_CONTAINS(verdictOn({{10, 10, 10}, {1, 1, 1}}), "too few repeats");
        // The machine slows down far more than the two differ.
        VERIFY_CONTAINS(verdictOn({{10, 20, 30, 40, 50, 60, 70}, {9, 18, 27, 36, 45, 54, 63}}),
                        "Fastest: batches of 2");
        std::vector<double> withSpike(11, 5);
        withSpike[3] = 500;
        QCOMPARE(verdictOn({std::vector<double>(11, 10), withSpike, std::vector<double>(11, 5.1)}),
                 "Fastest: batches of 2 on 1 thread, at 5.00 ms against the current 10.0 ms. "
                 "1 other is as fast, within the noise.");
    }

    void aSystemIsTimedFromItsFirstRunWithRows()
    {
        WindowDriver ui;
        ui.openText(growingWorld("Position.x = Position.x + 1", R"(, "rate": 4)"));
        const SweepReport report = sweepBriefly(ui, "Grow");
        QCOMPARE(report.firstFrame, 5U);
        QCOMPARE(report.rows, 12U);
        QCOMPARE(report.rounds(), SweepReport::fewestRounds);
        QCOMPARE(batchesOf(report, 1), "1:12 2:6 5:3 10:2 0:1");
        QCOMPARE(batchesOf(report, 2), "1:12 2:6 5:3 10:2 0:1");
    }

    void aSweepEndsWhenItsTimeIsUp()
    {
        WindowDriver ui;
        ui.openText(growingWorld());
        ui.stepFrames(1);
        const SweepReport report = sweepBriefly(ui, "Grow", {});
        QCOMPARE(report.rounds(), 0U);
        QCOMPARE(SweepText::note(report, report.points.front(), nullptr), "not reached");
        VERIFY_CONTAINS(SweepText::verdict(report, nullptr), "Time ran out");
    }

    void aPluginsSystemIsSwept()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        const SweepReport report = sweepBriefly(ui, "Movement");
        QVERIFY(report.isSplit && report.points.size() > 6);
        for (const SweepPoint& point : report.points)
            QCOMPARE(point.batches, point.batchSize == 0 ? 1 : (report.rows + point.batchSize - 1) / point.batchSize);
    }

    void aSizeThatAScriptCannotTakeIsShownAsFailing()
    {
        WindowDriver ui;
        ui.openText(growingWorld("for other, at in world:query('Position') do at.y = 1 end"));
        const SweepReport report = sweepBriefly(ui, "Grow");
        QCOMPARE(batchesOf(report, 2), "1:fails 2:fails 5:fails 10:fails 0:1");
        VERIFY_CONTAINS(SweepText::verdict(report, report.find(0, 1)), "With batches of 1 on 1 thread it fails: ");
    }

    void theWorldIsUntouchedUntilAPointIsUsed()
    {
        WindowDriver ui;
        ui.openText(growingWorld());
        ui.debugger().submit(request::SetThreads{1});
        ui.stepFrames(2);
        const QString before = ui.bytes();
        const std::size_t moments = ui.debugger().moment().timeline.size();
        const auto report = sweep(ui, "Grow");
        QCOMPARE(ui.bytes(), before);
        QCOMPARE(ui.debugger().moment().timeline.size(), moments);
        QCOMPARE(ui.debugger().status().threads, 1U);
        VERIFY_CONTAINS(ui.label("sweepScope"), "Grow, with 12 rows. Each setting ran frames 3 to ");
        VERIFY_CONTAINS(ui.text("sweepTable", {"one batch"}, SweepModel::NoteColumn), "current");

        std::string csv;
        writeModelAsCsv(*ui.find<QAbstractItemView>("sweepTable").model(),
                        [&csv](std::string_view piece) { csv += piece; });
        QVERIFY2(csv.starts_with("Batch size,Batches,Threads,System ms,Frame ms,Noise %,Note\n1,12,1,"), csv.c_str());

        auto& chart = ui.find<SweepChart>();
        const auto& table = ui.find<QAbstractItemView>("sweepTable");
        ui.click(*chart.viewport(), chart.placeOf(*report->find(5, 2)).toPoint());
        QCOMPARE(table.currentIndex().data().toString(), "5");
        ui.click(*table.viewport(), table.visualRect(table.model()->index(7, 0)).center());
        ui.click(ui.find<QToolButton>("sweepApply"));
        QCOMPARE(ui.world().schedule().find("Grow")->settings.batchSize, 5U);
        QCOMPARE(ui.debugger().status().threads, 2U);
        VERIFY_CONTAINS(table.model()->index(7, SweepModel::NoteColumn).data().toString(), "current");
        QVERIFY(ui.all<QWidget>("sweepOutdated").isEmpty());
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.bytes(), before);
    }

    void aResultSaysWhenItIsOfAnotherProgram()
    {
        WindowDriver ui;
        ui.openText(growingWorld());
        QVERIFY(sweep(ui, "Grow"));
        ui.stepFrames(2);
        QVERIFY(ui.all<QWidget>("sweepOutdated").isEmpty());
        ui.debugger().apply(edit::ConfigureSystem{.name = "Idle", .enabled = false});
        ui.settle();
        VERIFY_CONTAINS(ui.label("sweepOutdated"), "an earlier program");
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(ui.all<QWidget>("sweepOutdated").isEmpty());
        ui.debugger().apply(edit::Spawn{});
        ui.settle();
        VERIFY_CONTAINS(ui.label("sweepOutdated"), "before the entities were edited");
        QCOMPARE(sweep(ui, "Grow")->rows, 13U);
        QVERIFY(ui.all<QWidget>("sweepOutdated").isEmpty());
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        ui.openText(growingWorld());
        ui.chooseInBox("sweepSystem", "Grow");
        QVERIFY(!ui.find<SweepPanel>().report());
    }

    void aSystemWithoutRowsSweepsThreadsByTheWholeFrame()
    {
        WindowDriver ui;
        ui.openText(growingWorld());
        const auto report = sweep(ui, "Idle");
        QCOMPARE(report->points.size(), report->threadCounts.size());
        QCOMPARE(&report->comparedTimes(report->points.front()), &report->points.front().frameTimes);
        VERIFY_CONTAINS(ui.label("sweepScope"), "Idle has no rows to split, so these are whole frames.");
    }

    void playPausesAndASweepCanBeCancelled()
    {
        WindowDriver ui;
        ui.openText(growingWorld());
        ui.chooseInBox("sweepSystem", "Grow");
        // Nothing is delivered between the two clicks, so the sweep cannot have finished.
        ui.find<QToolButton>("sweepStart").click();
        ui.find<QToolButton>("sweepCancel").click();
        ui.settle();
        QCOMPARE(ui.label("sweepStatus"), "The sweep was cancelled.");
        QVERIFY(!ui.find<SweepPanel>().report());
        ui.press(Qt::Key_F5);
        EVENTUALLY(ui.debugger().status().playing);
        ui.find<QToolButton>("sweepStart").click();
        EVENTUALLY(ui.find<SweepPanel>().report() != nullptr);
        QVERIFY(!ui.debugger().status().playing);
    }

    void whatCannotBeSweptSaysWhy()
    {
        WindowDriver ui;
        ui.openText(growingWorld("error('no room')"));
        QVERIFY(!sweep(ui, "Grow"));
        VERIFY_CONTAINS(ui.label("sweepStatus"), "Grow fails: ");
        ui.openText(growingWorld("Position.x = 1", R"(, "enabled": false)"));
        QVERIFY(!sweep(ui, "Grow"));
        QCOMPARE(ui.label("sweepStatus"), "Grow is switched off.");
    }

    void aRecordingIsSweptOnlyIfItsCodeIsHere()
    {
        WindowDriver ui;
        ui.openText(growingWorld());
        ui.stepFrames(2);
        ui.open(writeFile(ui.scratchFile("own.orrery"),
                          QByteArray::fromStdString(packed(ui.debugger().moment().timeline))));
        QCOMPARE(batchesOf(*sweep(ui, "Grow"), 2), "1:12 2:6 5:3 10:2 0:1");
        ui.click("sweepTable", {"5"});
        QVERIFY(!ui.find<QToolButton>("sweepApply").isEnabled());

        Registry game;
        game.addSystem("Move", [](const Query<Position>&) {});
        Recorder recorder(game);
        game.schedule().runFrame();
        ui.open(writeFile(ui.scratchFile("game.orrery"), QByteArray::fromStdString(packed(Timeline(recorder.take())))));
        VERIFY_CONTAINS(ui.label("sweepStatus"), "the code of these is in their game");
        QVERIFY(!ui.find<QToolButton>("sweepStart").isEnabled());
    }
};

ORRERY_SUITE(SweepTest)

} // namespace
} // namespace orrery::test

#include "SweepTest.moc"
