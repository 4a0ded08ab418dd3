#include "ecs/world/BuiltIns.h"
#include "inspector/panels/inspect/ValueTreeModel.h"
#include "inspector/panels/timeline/FrameChart.h"
#include "inspector/session/RegistryDriver.h"
#include "tests/support/Clicks.h"
#include "tests/support/Suite.h"

#include <QLabel>
#include <QLineEdit>

#include <thread>

namespace orrery::test {
namespace {

struct Fuel {
    float litres = 5;
};
ORRERY_REFLECT(Fuel, litres)

/// What the everyday jobs and questions cost, on a small screen.
class FewClicksTest : public QObject {
    Q_OBJECT

    /// Twenty frames, of which the twelfth is slow.
    static void openFleet(WindowDriver& ui, bool asRecording)
    {
        auto registry = std::make_unique<Registry>();
        registry->spawn(Name{"ship"}, Position(), Fuel());
        registry->spawn(Name{"buoy"}, Position());
        registry->addSystem("Fly", [](const Query<Position, const Fuel>& rows) {
            rows.each([](Position& position, const Fuel&) { ++position.x; });
        });
        registry->addSystem("Plan", [](const Query<const Position, const Fuel>& rows) {
            rows.each([](const Position& position, const Fuel&) {
                std::this_thread::sleep_for(std::chrono::milliseconds(position.x == 12 ? 400 : 1));
            });
        });
        ui.window().resize(1366, 700);
        ui.debugger().setSource(std::make_unique<Source>(std::make_unique<RegistryDriver>(std::move(registry))));
        ui.stepFrames(20);
        if (!asRecording)
            return;
        ui.window().document().exportTimeline(Document::Export::Recording, ui.scratchFile("fleet.orrery"));
        ui.settle();
        ui.open(ui.scratchFile("fleet.orrery"));
        ui.press(Qt::Key_End, Qt::AltModifier);
        if (ui.debugger().whyNot(Ability::Change).isEmpty())
            throw Error("the recording did not open");
    }

private Q_SLOTS:
    void aHundredEntitiesMoveInBatchesAfterTwentyClicks()
    {
        const WindowDriver ui;
        ui.window().resize(1366, 700);
        ui.settle();
        Clicks clicks(ui);
        clicks.button("Spawn Many");
        clicks.button("New Component");
        ui.type("Velocity");
        for (const char* field : {"x", "y"}) {
            clicks.button("Add Field");
            ui.type(field);
            ui.press(Qt::Key_Return);
        }
        clicks.button("Create");
        clicks.button("spawnMany");
        clicks.button("Query");
        clicks.button("Term", {"Position"});
        clicks.button("Term", {"Velocity"});
        clicks.button("Term", {"Not", "ScreenSpace"});
        clicks.button("Condition", {"Velocity.x"});
        const QString query = clicks.inSight<QLineEdit>("queryText").text();
        QCOMPARE(query, "Position, Velocity, Not(ScreenSpace) where Velocity.x > 0");
        clicks.button("New System from This Query");
        ui.type("Move");
        clicks.button("Create");
        const SnapshotPtr before = ui.debugger().moment().world;
        clicks.button("Step Frame");
        QVERIFY2(clicks.count() <= 20, qPrintable(QString::number(clicks.count())));

        QCOMPARE(ui.world().count(intrinsic::alive), 100U);
        std::set<double> places;
        std::size_t moved = 0;
        for (EntityIndex index = 1; index <= 100; ++index) {
            const double was = fieldOf(*before, {index}, "Position.x").toDouble().value_or(0);
            const double speed = fieldOf(*before, {index}, "Velocity.x").toDouble().value_or(0);
            const double now = fieldOf(ui.world(), {index}, "Position.x").toDouble().value_or(0);
            QVERIFY(std::abs(now - was - (std::max(speed, 0.0) / 60)) < 1e-4);
            moved += now == was ? 0 : 1;
            places.insert(was);
        }
        QCOMPARE(places.size(), 100U);
        QVERIFY(moved > 25 && moved < 75);
        QVERIFY(ui.debugger().moment().trace->runs.at(0).batches.size() > 1);
        QCOMPARE(clicks.inSight<QLineEdit>("scriptWrites").text(), "Position");
        QVERIFY(clicks.inSight<QWidget>("viewport").isVisible() && clicks.inSight<QWidget>("batchChart").isVisible());
    }

    void eachQuestionTakesAtMostThreeClicks_data()
    {
        QTest::addColumn<bool>("asRecording");
        QTest::newRow("a world") << false;
        QTest::newRow("a recording") << true;
    }

    void eachQuestionTakesAtMostThreeClicks()
    {
        QFETCH(const bool, asRecording);
        WindowDriver ui;
        openFleet(ui, asRecording);

        Clicks whySkipped(ui);
        whySkipped.row("entityTree", {"buoy"});
        QCOMPARE(whySkipped.cell("explanation", {"Fly"}, 2), "has no Fuel");

        Clicks whoSet(ui);
        whoSet.row("entityTree", {"ship"});
        QCOMPARE(whoSet.cell("componentTree", {"Position", "x"}, ValueTreeModel::SetByColumn), "Fly · 20");
        QCOMPARE(whoSet.cell("componentTree", {"Position", "y"}, ValueTreeModel::SetByColumn),
                 asRecording ? "earlier" : "the start");

        Clicks whySlow(ui);
        const auto& chart = whySlow.inSight<FrameChart>();
        whySlow.at(*chart.viewport(), {static_cast<int>(chart.xOf(12)), chart.height() / 2});
        const QString summary = whySlow.inSight<QLabel>("frameSummary").text();
        QVERIFY2(QRegularExpression("^Frame 12: .* times the usual. Plan took .*, and usually takes")
                     .match(summary)
                     .hasMatch(),
                 qPrintable(summary));
        QVERIFY(chart.picture().top < 200); // The spike has not flattened the rest.
        QCOMPARE(whoSet.cell("componentTree", {"Position", "x"}, ValueTreeModel::SetByColumn), "Fly · 12");

        Clicks whatChanged(ui);
        whatChanged.button("Changes");
        QCOMPARE(whatChanged.cell("changes", {"Fly", "Position (1)", "ship*"}, 2), "12");
        QVERIFY(std::max({whySkipped.count(), whoSet.count(), whySlow.count(), whatChanged.count()}) <= 3);
    }
};

ORRERY_SUITE(FewClicksTest)

} // namespace
} // namespace orrery::test

#include "FewClicksTest.moc"
