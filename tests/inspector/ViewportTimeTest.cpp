#include "tests/support/ViewportDriver.h"

namespace orrery::test {
namespace {

/// What the viewport shows of the frames before the one on show, and of what systems drew.
class ViewportTimeTest : public QObject {
    Q_OBJECT

    /// The runner goes 10 to the right in each frame, casts a ray at 30, and dies at 50.
    static constexpr const char* race = R"json({"orrery": 1, "plugins": ["lua"],
        "components": [{"name": "Runner"}], "systems": [
        {"name": "Run", "query": "Position, Runner", "writes": ["Position"], "lua": "Position.x = Position.x + 10"},
        {"name": "Cast", "query": "Position, Runner where Position.x == 30",
         "lua": "draw.line(Position, {30, 90}, 0xff0000)"},
        {"name": "End", "query": "Position, Runner where Position.x == 50", "lua": "world:destroy(entity)"}],
        "entities": [{"id": 1, "components": {"Position": {"x": 0, "y": 13}, "Runner": {}}},
            {"id": 2, "components": {"Position": {"x": -40, "y": -40}}},
            {"id": 3, "components": {"Position": {"x": 100, "y": 100}}}]})json";

    static QString trailOf(const ViewportDriver& ui)
    {
        QStringList steps;
        for (const Tracks::Step& step : ui.view().tracks()->trails.at(0))
            steps << (step.position ? QString::number(step.position->x) : "gone");
        return steps.join(' ');
    }

private Q_SLOTS:
    void aTrailEndsAtTheMomentOnShow()
    {
        ViewportDriver ui;
        ui.openText(race);
        ui.click(ui.view(), ui.pixelOf({0, 13, 0}));
        ui.stepFrames(2);
        QCOMPARE(trailOf(ui), "0 10 20");
        ui.stepFrames(4);
        QCOMPARE(trailOf(ui), "0 10 20 30 40 50 gone");
        QCOMPARE_GT(ui.contrastAt(ui.pixelOf({35, 13, 0})), 70);
        ui.debugger().submit(request::Seek{ui.debugger().moment().timeline.indexAtFrame(1)});
        ui.settle();
        QCOMPARE(trailOf(ui), "0 10");
        QCOMPARE_LT(ui.contrastAt(ui.pixelOf({35, 13, 0})), 30);
    }

    void aDeathIsMarkedForAWhile()
    {
        ViewportDriver ui;
        ui.openText(race);
        ui.stepFrames(4);
        QVERIFY(ui.view().tracks()->deaths.empty());
        ui.stepFrames(2);
        QCOMPARE(ui.view().tracks()->deaths.size(), 1U);
        QCOMPARE(spelled(ui.view().tracks()->deaths.front().position), "50 13 0");
        QCOMPARE_GT(ui.contrastAt(ui.pixelOf({50, 13, 0})), 70);
        ui.click(ui.view(), ui.pixelOf({50, 13, 0}));
        QCOMPARE(ui.selection(), "1");
        ui.stepFrames(130);
        QVERIFY(ui.view().tracks()->deaths.empty());
        const Tracks::Death end = ui.view().tracks()->ends.at({1}).value_or(Tracks::Death());
        QCOMPARE(spelled(end.position) + " in " + QString::number(end.frame), "50 13 0 in 5");
    }

    void onlyTheDeathsOfMatchesAreMarked()
    {
        ViewportDriver ui;
        ui.openText(race);
        ui.stepFrames(6);
        ui.replaceText("queryText", "Position, !Runner");
        QVERIFY(ui.view().tracks()->deaths.empty());
        ui.replaceText("queryText", "Runner");
        QCOMPARE(ui.view().tracks()->deaths.size(), 1U);
    }

    void theLastStepsMovementIsShown()
    {
        ViewportDriver ui;
        ui.openText(race);
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.legend(), "moved in the last step");
        const QPoint halfway = ui.pixelOf({4, 13, 0});
        QCOMPARE_GT(std::max(ui.contrastAt(halfway), ui.contrastAt(halfway - QPoint(0, 1))), 40);
        ui.choose(ui.find<QToolButton>("viewButton"), {"Movement in the Last Step"});
        QCOMPARE(ui.legend(), "");
    }

    void aDrawingStaysWithItsFrameAndCanBeFound()
    {
        ViewportDriver ui;
        ui.openText(race);
        const auto isRed = [&ui] {
            const QColor color = ui.colorAt(ui.pixelOf({30, 63, 0}));
            return color.red() > color.blue() + 60;
        };
        ui.stepFrames(3);
        QVERIFY(isRed());
        ui.stepFrames(7);
        QVERIFY(!isRed());
        ui.pressInView(Qt::Key_P);
        QCOMPARE(ui.debugger().moment().recorded()->cause.system, "Cast");
        QCOMPARE(ui.debugger().moment().recorded()->frame(), 3U);
        QVERIFY(isRed());
        VERIFY_CONTAINS(ui.legend(), "drawn by Cast");
        ui.debugger().submit(request::Seek{ui.debugger().moment().recorded()->position - 1});
        ui.settle();
        QVERIFY(!isRed());
        ui.pressInView(Qt::Key_N);
        QVERIFY(isRed());
        ui.choose(ui.find<QToolButton>("viewButton"), {"Drawn By", "Cast"});
        QVERIFY(!isRed());
    }

    void theViewFollowsTheSelectionUntilItIsPanned()
    {
        ViewportDriver ui;
        ui.openText(race);
        ui.click(ui.view(), ui.pixelOf({0, 13, 0}));
        ui.pressInView(Qt::Key_L);
        ui.stepFrames(2);
        QCOMPARE(spelled(ui.view().camera().centre), "20 13 0");
        ui.pressInView(Qt::Key_Right);
        const glm::dvec3 panned = ui.view().camera().centre;
        QCOMPARE_GT(panned.x, 20);
        ui.stepFrames(1);
        QCOMPARE(spelled(ui.view().camera().centre), spelled(panned));
    }

    void theViewKeepsUpWithAWorldThatSpreadsUntilItIsMoved()
    {
        ViewportDriver ui;
        ui.openText(R"({"orrery": 1, "plugins": ["lua"],
        "systems": [
            {"name": "Spread", "query": "Position", "writes": ["Position"], "lua": "Position.x = Position.x * 10"}],
            "entities": [{"components": {"Position": {"x": -1}}}, {"components": {"Position": {"x": 1, "y": 1}}}]})");
        ui.stepFrames(2);
        QCOMPARE(ui.view().picture()->inView, 2U);
        ui.pressInView(Qt::Key_Minus);
        ui.stepFrames(1);
        QCOMPARE(ui.view().picture()->inView, 0U);
    }
};

ORRERY_SUITE(ViewportTimeTest)

} // namespace
} // namespace orrery::test

#include "ViewportTimeTest.moc"
