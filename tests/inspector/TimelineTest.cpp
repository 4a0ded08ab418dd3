#include "inspector/panels/inspect/ValueTreeModel.h"
#include "inspector/panels/timeline/BatchChart.h"
#include "inspector/panels/timeline/FrameChart.h"
#include "inspector/widgets/Appearance.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QToolButton>
#include <QTreeView>
#include <QValueAxis>

namespace orrery::test {
namespace {

/// The timeline's charts and the row above them.
class TimelineTest : public QObject {
    Q_OBJECT

    static void goTo(const WindowDriver& ui, const QString& text)
    {
        ui.press(Qt::Key_G, Qt::ControlModifier);
        ui.press(Qt::Key_A, Qt::ControlModifier);
        ui.type(text);
        ui.press(Qt::Key_Return);
    }

    static void turnWheel(const WindowDriver& ui, const QChartView& chart, QPointF point, int turn)
    {
        QWheelEvent event(point, point, {}, {0, 120 * turn}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(chart.viewport(), &event);
        ui.settle();
    }

    static QString readoutAt(const WindowDriver& ui, double place)
    {
        const auto& chart = ui.find<FrameChart>();
        const QPointF point(chart.xOf(place), 8);
        QMouseEvent move(QEvent::MouseMove, point, point, Qt::NoButton, {}, {});
        QCoreApplication::sendEvent(chart.viewport(), &move);
        return ui.label("chartReadout");
    }

private Q_SLOTS:
    void aFrameIsReachedByItsNumberAndOneClickLeadsBack()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.stepFrames(30);
        QVERIFY(ui.all<QToolButton>("backToLatest").isEmpty());
        goTo(ui, "17");
        QCOMPARE(ui.world().schedule().frame, 17U);
        goTo(ui, "soon");
        VERIFY_CONTAINS(ui.label("notice"), R"("soon" is neither)");
        ui.click(ui.find<QToolButton>("backToLatest"));
        QCOMPARE(ui.world().schedule().frame, 30U);
        goTo(ui, "99");
        QCOMPARE(ui.label("notice"), "The history has no frame 99, so frame 30 is shown.");
    }

    void aRangeDecidesWhatChangesAndTheProfileCover()
    {
        WindowDriver ui;
        ui.openText(
            R"({"orrery": 1, "plugins": ["lua"], "entities": [{"id": 1, "name": "a", "components": {"Position": {}}}],
            "systems": [{"name": "Walk", "query": "Position", "writes": ["Position"], "lua": "Position.x = frame"}]})");
        ui.stepFrames(20);
        const auto& chart = ui.find<FrameChart>();
        const QPointF end(chart.xOf(5), 40);
        QTest::mousePress(chart.viewport(), Qt::LeftButton, Qt::ShiftModifier, {static_cast<int>(chart.xOf(9)), 40});
        QMouseEvent move(QEvent::MouseMove, end, end, Qt::NoButton, Qt::LeftButton, Qt::ShiftModifier);
        QCoreApplication::sendEvent(chart.viewport(), &move);
        QTest::mouseRelease(chart.viewport(), Qt::LeftButton, Qt::ShiftModifier, end.toPoint());
        QCOMPARE(ui.debugger().range(), (FrameRange{5, 9}));
        QCOMPARE(ui.world().schedule().frame, 20U);
        QCOMPARE(ui.rowText("changes", {"Changed*", "a*"}), "a  Position.x | 4 | 9");
        ui.press(Qt::Key_3, Qt::ControlModifier);
        QCOMPARE(ui.label("timedFrames"), "Times of 5 frames, from 5 to 9");
        goTo(ui, "18-400");
        QCOMPARE(ui.label("timedFrames"), "Times of 3 frames, from 18 to 20");
        ui.chooseFromMenuBar({"Time", "Clear the Range"});
        QCOMPARE(ui.label("timedFrames"), "Times of 20 frames, up to the moment on show");
        goTo(ui, "2-3");
        ui.press(Qt::Key_Escape);
        QVERIFY(!ui.debugger().range());
    }

    void aBookmarkShowsItsWholeFrameWithALineForEachSystem()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        ui.stepFrames(2);
        ui.debugger().submit(request::SetBookmark{{ui.debugger().moment().recorded()->position, "here"}});
        ui.stepFrames(2);
        ui.choose(ui.find<QToolButton>("bookmarks"), {"here"});
        QCOMPARE(ui.text("changes", {"Spinning*"}, 0), "Spinning: Rotation (111)"); // One of 112 has no speed.
        QCOMPARE(ui.label("changesTitle"), "In frame 2");
        QVERIFY(!ui.find<QTreeView>("changes").isExpanded(ui.cell("changes", {"Movement*"})));
    }

    void anEntityOfTheFutureIsNotCalledDead()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "entities": [{"id": 1}]})");
        ui.stepFrames(2);
        ui.debugger().apply(edit::Destroy{{{1}}});
        ui.stepFrames(2);
        ui.debugger().apply(edit::Spawn{});
        ui.stepFrames(2);
        ui.debugger().select({{1, 1}});
        goTo(ui, "1");
        QCOMPARE(ui.label("inspectorTitle"), "#1v1, not spawned yet");
        ui.debugger().select({{1}});
        goTo(ui, "3");
        QCOMPARE(ui.label("inspectorTitle"), "#1 (dead)");
    }

    void theWheelStaysOnASpikeThatIsNarrowerThanThePointersAim()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "plugins": ["lua"], "systems": [{"name": "Tick", "lua": ""}]})");
        ui.stepFrames(600);
        const auto& frames = ui.find<FrameChart>();
        const QPoint point(qRound(frames.xOf(348)) + 2, 50);
        ui.click(*frames.viewport(), point);
        const std::uint64_t clicked = ui.world().schedule().frame;
        turnWheel(ui, frames, point, 1);
        frames.chart()->setMargins(frames.chart()->margins() + QMargins(40, 0, 0, 0)); // As wider labels do.
        ui.settle();
        for (int turn = 0; turn < 20 && frames.isVisible(); ++turn)
            turnWheel(ui, frames, point, 1);
        QCOMPARE(ui.world().schedule().frame, clicked);
    }

    void theWheelGoesFromTheWholeRunIntoOneFrameAndBack()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.stepFrames(200);
        const auto& frames = ui.find<FrameChart>();
        const auto& batches = ui.find<BatchChart>();
        const QPointF point(frames.xOf(77), 50);
        for (int turn = 0; turn < 20 && frames.isVisible(); ++turn)
            turnWheel(ui, frames, point, 1);
        QCOMPARE(frames.picture().span.length(), 5.0);
        QCOMPARE(ui.world().schedule().frame, 77U);
        QVERIFY(!frames.isVisible() && batches.width() > ui.window().width() - 20);
        turnWheel(ui, batches, point, -1);
        turnWheel(ui, frames, point, -20);
        QVERIFY(frames.isVisible() && frames.picture().span.length() >= 200);
        const auto* axis = qobject_cast<QValueAxis*>(frames.chart()->axes(Qt::Horizontal).front());
        QVERIFY((QList<double>{10, 20, 50}).contains(axis->tickInterval()));
    }

    void editsHitsBookmarksFailuresAndRestartsAreMarked()
    {
        WindowDriver ui;
        ui.openText(
            R"({"orrery": 1, "plugins": ["lua"], "systems": [{"name": "Tick", "lua": "if frame == 15 then error('late') end"}]})");
        ui.stepFrames(2);
        ui.press(Qt::Key_F5, Qt::ControlModifier | Qt::ShiftModifier);
        ui.stepFrames(3);
        ui.debugger().apply(edit::Spawn{});
        ui.stepFrames(3);
        ui.debugger().submit(request::SetBookmark{{ui.debugger().moment().recorded()->position, "here"}});
        ui.stepFrames(3);
        ui.debugger().addBreakpoint({Breakpoint::Kind::AfterSystem, "Tick"});
        ui.press(Qt::Key_F5);
        EVENTUALLY(!ui.debugger().hits().empty());
        ui.debugger().setBreakpoints({});
        ui.stepFrames(5);
        VERIFY_CONTAINS(readoutAt(ui, 0.5), "Restart: ");
        QCOMPARE(readoutAt(ui, 3.5), "Edit: Spawn 1 entity");
        QCOMPARE(readoutAt(ui, 6.5), "Bookmark: here");
        VERIFY_CONTAINS(readoutAt(ui, 10.5), "Hit: ");
        VERIFY_CONTAINS(readoutAt(ui, 15.5), "Failure: System Tick failed in frame 15");
    }

    void theBatchThatIsBeingSteppedIsMarked()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "plugins": ["lua"], "entities": [{"id": 1}, {"id": 2}, {"id": 3}],
            "systems": [{"name": "Each", "query": "Entity", "batch": 1, "lua": "local a = 1"}]})");
        ui.press(Qt::Key_F6);
        ui.press(Qt::Key_F6);
        QCOMPARE(ui.label("frameSummary"), "Paused in Each, in batch 2 of 3.");
        auto& chart = ui.find<BatchChart>();
        const QImage picture = chart.viewport()->grab().toImage();
        for (std::size_t batch = 0; batch < 3; ++batch) {
            const QColor shown = picture.pixelColor(chart.rectOfPausedBatch(batch).center().toPoint());
            QCOMPARE(shown.rgb() == systemColor(ui.world().schedule(), "Each").rgb(), batch == 1);
        }
    }

    void whatAPausedScriptHasWrittenIsCreditedToIt()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "plugins": ["lua"], "entities": [{"id": 1, "components": {"Position": {}}}],
            "systems": [{"name": "Walk", "query": "Position", "writes": ["Position"], "lua": "Position.x = frame\nPosition.y = frame"}]})");
        ui.press(Qt::Key_F10);
        ui.press(Qt::Key_F8);
        ui.press(Qt::Key_F8);
        QCOMPARE(ui.text("componentTree", {"Position", "x"}, ValueTreeModel::SetByColumn), "Walk · now");
        QCOMPARE(ui.text("componentTree", {"Position", "y"}, ValueTreeModel::SetByColumn), "Walk · 1");
        QVERIFY(ui.find<BatchChart>().bars().empty());
    }

    void threeDozenSystemsHaveAColourEach()
    {
        ScheduleState schedule;
        for (int number = 0; number < 36; ++number)
            schedule.systems.push_back({std::to_string(number)});
        std::set<QRgb> colors;
        for (const SystemInfo& system : schedule.systems)
            colors.insert(systemColor(schedule, system.name).rgb());
        QCOMPARE(colors.size(), 36U);
    }

    void aFieldsHistoryOpensAtTheMomentOnShow()
    {
        WindowDriver ui;
        ui.stopTestingModels();
        ui.openText(
            R"({"orrery": 1, "plugins": ["lua"], "entities": [{"id": 1, "name": "a", "components": {"Position": {}}}],
            "systems": [{"name": "Walk", "query": "Position", "writes": ["Position"], "lua": "Position.x = frame"}]})");
        ui.stepFrames(1500);
        goTo(ui, "1234");
        ui.debugger().show({.panel = "blame", .field = Subject::named(ui.world().schema(), {1}, "Position.x")});
        ui.settle();
        const auto& view = ui.find<QTreeView>("blame");
        QVERIFY(view.viewport()->rect().contains(view.visualRect(ui.cell("blame", {"1001 to 1500", "1234"})).center()));
    }
};

ORRERY_SUITE(TimelineTest)

} // namespace
} // namespace orrery::test

#include "TimelineTest.moc"
