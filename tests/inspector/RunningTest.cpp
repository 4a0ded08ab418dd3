#include "app/window/BuiltInPanels.h"
#include "inspector/lessons/Lesson.h"
#include "inspector/panels/profile/ProfileModel.h"
#include "inspector/panels/timeline/BatchChart.h"
#include "inspector/panels/timeline/FrameChart.h"
#include "inspector/sdk/CountText.h"
#include "inspector/session/RegistryDriver.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/SystemsModel.h"
#include "tests/support/WindowDriver.h"

#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace orrery::test {
namespace {

/// Run control, and the systems with their timings and batches.
class RunningTest : public QObject {
    Q_OBJECT

    static QList<BatchChart::Bar> batchesOf(const WindowDriver& ui, const std::string& system)
    {
        QList<BatchChart::Bar> bars;
        std::ranges::copy_if(ui.find<BatchChart>().bars(), std::back_inserter(bars),
                             [&](const BatchChart::Bar& bar) { return bar.batch && bar.run->name == system; });
        return bars;
    }

private Q_SLOTS:
    void steppingEverySystemEqualsOneFreeFrame_data()
    {
        QTest::addColumn<int>("steps");
        QTest::newRow("motion") << 3;
        QTest::newRow("arena") << 14;
    }

    void steppingEverySystemEqualsOneFreeFrame()
    {
        QFETCH(const int, steps);
        WindowDriver ui;
        ui.open(exampleFile(QTest::currentDataTag()));
        ui.press(Qt::Key_F10);
        const QString free = ui.bytes();
        ui.open(exampleFile(QTest::currentDataTag()));
        for (int step = 0; step < steps; ++step) {
            QVERIFY(ui.bytes() != free);
            ui.press(Qt::Key_F11);
        }
        QCOMPARE(ui.bytes(), free);
    }

    void playRunsUntilPausedAndUndoRewindsIt()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        const QString start = ui.bytes();
        ui.chooseFromMenuBar({"Edit", "Spawn"});
        ui.press(Qt::Key_F5);
        QVERIFY(QTest::qWaitFor([&ui] { return ui.world().schedule().frame >= 5; }, 30'000));
        ui.press(Qt::Key_F5);
        QVERIFY(QTest::qWaitFor([&ui] { return !ui.debugger().status().playing; }, 30'000));
        const QString paused = ui.bytes();
        const std::uint64_t frame = ui.world().schedule().frame;
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.bytes(), start);
        QCOMPARE(ui.label("notice"),
                 QString("Undid: Spawn 1 entity. That went back from frame %1 to frame 0.").arg(frame));
        QCOMPARE(ui.text("profileTable", {"Movement"}, ProfileModel::LastColumn), "–");
        ui.press(Qt::Key_Y, Qt::ControlModifier);
        QCOMPARE(ui.bytes(), paused);
        QCOMPARE(Timings::of(ui.debugger().moment(), {}).frameCount, frame);
    }

    void speedDividesTheTimeBetweenFrames()
    {
        const WindowDriver ui;
        ui.find<QComboBox>("speed").setFocus();
        ui.press(Qt::Key_Down);
        QCOMPARE(ui.debugger().status().speed, 2.0);

        auto registry = std::make_unique<Registry>();
        registry->resource<Time>().dt = 0.5;
        Source world(std::make_unique<RegistryDriver>(std::move(registry)), Source::Turns::ByTheCaller);
        world.submit(request::SetSpeed{2});
        world.takeTurn();
        QCOMPARE(milliseconds(world.framePeriod()), 250.0);
        world.submit(request::SetSpeed{0});
        world.takeTurn();
        QCOMPARE(world.framePeriod().count(), 0);
    }

    void undoInMidFrameKeepsWhatHadRunOfIt()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        ui.press(Qt::Key_F11);
        ui.chooseFromMenuBar({"Edit", "Spawn"});
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.debugger().moment().trace->runs.size(), 3U);
    }

    void systemsCanBeDisabledReorderedAndRunAlone()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        QCOMPARE(ui.text("systemList", {"Movement"}, SystemsModel::RowsColumn), "167");
        QCOMPARE(ui.text("systemList", {"Movement"}, SystemsModel::WritesColumn), "Position");
        QCOMPARE(ui.text("systemList", {"Movement"}, SystemsModel::ReadsColumn), "Velocity, Time, Workload");
        const Value start = fieldOf(ui.world(), {1}, "Position");
        ui.clickCheckBox("systemList", {"Movement"}, SystemsModel::NameColumn);
        ui.press(Qt::Key_F10);
        QCOMPARE(fieldOf(ui.world(), {1}, "Position"), start);
        ui.click("systemList", {"Movement"}, SystemsModel::RowsColumn);
        ui.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(fieldOf(ui.world(), {1}, "Position") != start);
        QCOMPARE(ui.world().schedule().frame, 1U);
        for (int i = 0; i < 2; ++i)
            ui.press(Qt::Key_Down, Qt::ControlModifier);
        QCOMPARE(ui.cell("systemList", {"Movement"}).row(), 2);
        QCOMPARE(ui.text("systemList", {"Movement"}, SystemsModel::PhaseColumn), "OnValidate");
        ui.edit("profileTable", {"Bounce"}, SystemsModel::PhaseColumn, "50");
        QCOMPARE(ui.cell("profileTable", {"Bounce"}).row(), 0);
    }

    void batchesFollowTheirSettingsAndSelectTheirEntities()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        ui.edit("profileTable", {"Movement"}, SystemsModel::BatchColumn, "82");
        ui.click(ui.find<QSpinBox>("threadCount"));
        ui.press(Qt::Key_A, Qt::ControlModifier);
        ui.type("3");
        ui.press(Qt::Key_Return);
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.debugger().moment().trace->threadCount, 3U);
        const QList<BatchChart::Bar> bars = batchesOf(ui, "Movement");
        QCOMPARE(bars.size(), 3);
        QCOMPARE(bars[2].batch->range.count, 3U);
        // A long bar, whose middle no neighbour's minimum width can cover.
        auto& chart = ui.find<BatchChart>();
        ui.click(*chart.viewport(), chart.rectOf(bars[1]).center().toPoint());
        QVERIFY(ui.selection().startsWith("83,84,") && ui.selection().endsWith(",164"));
        QCOMPARE(ui.find<QAbstractItemView>("entityTree").selectionModel()->selectedRows().size(), 82);
    }

    void hoveringOverTheTimingsGivesAFramesValues()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        ui.press(Qt::Key_F10);
        const auto& chart = ui.find<FrameChart>();
        const QPointF point(chart.xOf(1), chart.chart()->plotArea().center().y());
        QMouseEvent move(QEvent::MouseMove, point, point, Qt::NoButton, {}, {});
        QCoreApplication::sendEvent(chart.viewport(), &move);
        const QString readout = ui.label("chartReadout");
        QVERIFY(readout.startsWith("Frame 1\n"));
        VERIFY_CONTAINS(readout, ui.text("profileTable", {"Movement"}, ProfileModel::LastColumn) + "   Movement");
    }

    void theTimingTableGivesLastMeanP95AndMax()
    {
        std::vector<double> times;
        for (int frame = 1; frame <= 100; ++frame)
            times.push_back(101 - frame);
        const TimeFigures figures = TimeFigures::of(times);
        QCOMPARE((QList{figures.last, figures.mean, figures.p95, figures.max}), (QList<double>{1, 50.5, 95, 100}));
        QCOMPARE(QStringList({timeText(0.0004), timeText(0.12), timeText(0.9996), timeText(50.5), timeText(1500)})
                     .join(", "),
                 "0.40 µs, 120 µs, 1.00 ms, 50.5 ms, 1.50 s");
    }

    void aThrowingSystemIsReportedWhileTheRestGoOn()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "plugins": ["probe"], "entities": [{"id": 1, "components": {"Position": {}}}]})");
        ui.press(Qt::Key_F10);
        ui.press(Qt::Key_F10);
        QCOMPARE(fieldOf(ui.world(), {1}, "Position.x"), Value(2.F));
        QCOMPARE(ui.cell("systemList", {"Thrower"}).data(Qt::CheckStateRole), Qt::Unchecked);
        QCOMPARE(ui.window().findChild<QPlainTextEdit*>("messages")->toPlainText(),
                 "Error: System Thrower failed in frame 1 and was disabled: <b>on purpose</b>");
    }

    void pluginsAddSystemKindsAndPanels()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "systems": [{"name": "Three", "spawn": 3}]})");
        ui.press(Qt::Key_F11);
        VERIFY_CONTAINS(ui.label("position"), "next: end of frame");
        QCOMPARE(ui.label("queryCount"), "0 matches");
        ui.press(Qt::Key_F11);
        QCOMPARE(ui.label("queryCount"), "3 matches");
        const QLabel* frame = ui.window().findChild<QLabel*>("probeFrame");
        ui.debugger().show({.panel = "probe", .system = "Three"});
        QTRY_COMPARE(frame->text(), "1");
        QCOMPARE(frame->parentWidget()->toolTip(), "Three");
        VERIFY_CONTAINS(ui.bytes(), R"("spawn": 3)");
    }

    void showingAnUnknownPanelSaysSo()
    {
        const WindowDriver ui;
        ui.debugger().show({"Query"});
        QCOMPARE(ui.window().findChild<QPlainTextEdit*>("messages")->toPlainText(),
                 "Error: There is no panel with the id \"Query\".");
    }

    void aBinaryFileReachesItsPlugin()
    {
        WindowDriver ui;
        ui.openText(QByteArray("\1\0\0\0\3\0\0\0", 8));
        QCOMPARE(ui.world().count(intrinsic::alive), 3U);
    }

    void lessonsKnowEveryBuiltInPanel()
    {
        Catalog catalog;
        addBuiltInPanels(catalog);
        QSet<QString> ids{"schedule"}; // A part of the profile's table.
        for (const PanelKind& panel : catalog.panels)
            ids << panel.id;
        const QStringList known = builtInPanelIds();
        QCOMPARE(QSet(known.begin(), known.end()), ids);
    }

    void countsHaveTheirNounsNumber()
    {
        const WindowDriver ui;
        QCOMPARE(Counts::entities(0), "0 entities");
        QCOMPARE(Counts::entities(1), "1 entity");
        QCOMPARE(Counts::entities(5000), "5,000 entities");
        QCOMPARE(Counts::queuedChanges(1), "1 queued change");
    }
};

ORRERY_SUITE(RunningTest)

} // namespace
} // namespace orrery::test

#include "RunningTest.moc"
