#include "inspector/analysis/desync/Divergence.h"
#include "inspector/panels/blame/FieldChart.h"
#include "inspector/panels/inspect/ValueTreeModel.h"
#include "inspector/panels/profile/ProfileModel.h"
#include "inspector/panels/timeline/BatchChart.h"
#include "inspector/panels/timeline/FrameChart.h"
#include "inspector/session/RegistryDriver.h"
#include "inspector/widgets/Appearance.h"
#include "tests/support/WindowDriver.h"

#include <QComboBox>
#include <QInputDialog>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QToolButton>

namespace orrery::test {
namespace {

struct Handle {
    std::unique_ptr<int> owned;
};

/// The timeline, and what the other panels show of the past.
class TimeTravelTest : public QObject {
    Q_OBJECT

    static void back(const WindowDriver& ui, Qt::Key key) { ui.press(key, Qt::ShiftModifier); }

    static void openSealedWorld(const WindowDriver& ui)
    {
        auto registry = std::make_unique<Registry>();
        registry->spawn(Name{"one"}, Position(), Rotation(), Handle());
        registry->addSystem("Touch", [](const Query<Position, Handle>& rows) {
            rows.each([](Position& position, Handle&) { ++position.x; });
        });
        ui.debugger().setSource(std::make_unique<Source>(std::make_unique<RegistryDriver>(std::move(registry))));
        ui.settle();
    }

private Q_SLOTS:
    void steppingBackShowsEachEarlierMomentInEveryPanel()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        QStringList seen;
        for (int step = 0; step < 6; ++step) {
            seen << ui.bytes() + ui.label("frameSummary").left(7) +
                        ui.text("profileTable", {"Spinning"}, ProfileModel::LastColumn) +
                        ui.text("queryResults", {"*"}, 2);
            ui.press(Qt::Key_F11);
        }
        for (int step = 6; step-- > 0;) {
            back(ui, Qt::Key_F11);
            QCOMPARE(ui.bytes() + ui.label("frameSummary").left(7) +
                         ui.text("profileTable", {"Spinning"}, ProfileModel::LastColumn) +
                         ui.text("queryResults", {"*"}, 2),
                     seen[step]);
        }
        ui.press(Qt::Key_F10, Qt::ControlModifier);
        QCOMPARE(ui.label("position"), "Frame 1  ·  next: Movement  ·  running or editing forks");
        ui.press(Qt::Key_End, Qt::AltModifier);
        back(ui, Qt::Key_F10);
        QCOMPARE(ui.debugger().moment().index, 3U);
        QVERIFY(!ui.window().isWindowModified());
    }

    void futuresThatForkAfterLikeEditsAgree()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.debugger().apply(edit::Spawn{});
        ui.debugger().apply(edit::Spawn{});
        ui.stepFrames(2);
        back(ui, Qt::Key_F10);
        back(ui, Qt::Key_F10);
        ui.stepFrames(2);
        const Moment& moment = ui.debugger().moment();
        QVERIFY(compareRuns(moment.abandoned, moment.timeline, {.offset = 0}).reached.empty());
        QVERIFY(compareRuns(moment.timeline, moment.abandoned, {.offset = 0}).reached.empty());
    }

    void anOriginGoesWithItsFuture()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.stepFrames(3);
        ui.debugger().show(
            {.panel = "blame", .field = Subject::named(ui.world().schema(), {3}, "Position.x"), .findsOrigin = true});
        ui.settle();
        VERIFY_CONTAINS(ui.rowText("blame", {"*"}), "Likely origin");
        ui.press(Qt::Key_Home, Qt::AltModifier);
        ui.debugger().apply(edit::SetFields{{3}, ui.world().schema().require("Mass"), {{{"value"}, 2}}});
        ui.stepFrames(3);
        QCOMPARE(ui.find<QAbstractItemView>("blame").model()->rowCount(), 0);
    }

    void theTimelineScrubsAndBookmarksLeadBack()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.stepFrames(10);
        const auto& chart = ui.find<FrameChart>();
        ui.click(*chart.viewport(), {static_cast<int>(chart.xOf(4)), chart.height() / 2});
        VERIFY_CONTAINS(ui.label("position"), "Frame 4  ·  next: Drag");
        ui.press(Qt::Key_Left);
        VERIFY_CONTAINS(ui.label("position"), "In frame 4  ·  next: Move");
        ui.press(Qt::Key_B, Qt::ControlModifier);
        ui.type("<b>odd & all");
        ui.press(Qt::Key_Return);
        ui.press(Qt::Key_Home, Qt::AltModifier);
        ui.choose(ui.find<QToolButton>("bookmarks"), {"<b>odd  all"});
        QCOMPARE(ui.debugger().moment().index, 7U);
        ui.choose(ui.find<QToolButton>("bookmarks"), {"Remove \"<b>odd  all\""});
        QVERIFY(ui.debugger().moment().timeline.bookmarks().empty());
    }

    void aDoubleClickOnASystemsBarGoesToItsMoment()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        ui.stepFrames(10);
        ui.debugger().submit(request::Seek{12});
        ui.settle();
        const auto& chart = ui.find<BatchChart>();
        const Timeline timeline = ui.debugger().moment().timeline;
        const double time = milliseconds(timeline.at(12)->frameTrace->runs[0].time.duration);
        QTest::mouseDClick(chart.viewport(), Qt::LeftButton, {}, chart.rectOf(chart.bars().front()).center().toPoint());
        ui.settle();
        VERIFY_CONTAINS(ui.label("position"), "In frame 4  ·  next: Spinning");
        QCOMPARE(ui.text("profileTable", {"Movement"}, ProfileModel::LastColumn), timeText(time));
    }

    void runningFromThePastRepeatsItAndEditingItForks()
    {
        WindowDriver ui;
        ui.open(exampleFile("arena"));
        ui.stepFrames(12);
        const QString future = ui.bytes();
        ui.debugger().submit(request::Seek{35});
        ui.stepFrames(10);
        QCOMPARE(ui.bytes(), future);

        ui.debugger().submit(request::Seek{35});
        ui.settle();
        ui.edit("resourceTree", {"Rules", "speed"}, 1, "500");
        VERIFY_CONTAINS(ui.label("notice"), "The future that reached frame 12 can be returned to");
        ui.stepFrames(10);
        const QString forked = ui.bytes();
        QVERIFY(forked != future && ui.window().isWindowModified());
        ui.clickAction("Return to the Abandoned Future");
        VERIFY_CONTAINS(ui.answer(QMessageBox::Ok), "Set Rules.speed");
        QCOMPARE(ui.bytes(), future);
        ui.clickAction("Return to the Abandoned Future");
        QCOMPARE(ui.bytes(), forked);
    }

    void anEditThatFailsInThePastDoesNotFork()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.stepFrames(3);
        back(ui, Qt::Key_F10);
        ui.debugger().apply(edit::Reparent{{{1}, {2}}, {2}});
        ui.settle();
        VERIFY_CONTAINS(ui.label("notice"), "its own ancestor");
        QCOMPARE(ui.debugger().moment().timeline.size(), 7U);
        ui.press(Qt::Key_End, Qt::AltModifier);
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.world().schedule().frame, 4U);
        QVERIFY(ui.world().parentOf({1}).isNull());
    }

    void editsThatLieAheadStillCountAsUnsaved()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.chooseFromMenuBar({"Edit", "Spawn"});
        ui.press(Qt::Key_Home, Qt::AltModifier);
        QVERIFY(ui.window().isWindowModified());
    }

    void theBudgetIsShownKeptAndRemembered()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        QVERIFY(ui.find<QToolButton>("memory").text().endsWith("of 512 MiB"));
        ui.click(ui.find<QToolButton>("memory"));
        ui.type("1");
        ui.press(Qt::Key_Tab);
        ui.type("0");
        ui.press(Qt::Key_Return);
        ui.stepFrames(1000);
        QVERIFY(ui.debugger().status().historyBytes <= 1U << 20U);
        QVERIFY(QRegularExpression("of 1 MiB, keeping every [0-9]+ frames")
                    .match(ui.find<QToolButton>("memory").text())
                    .hasMatch());
        ui.restart();
        ui.open(exampleFile("motion"));
        VERIFY_CONTAINS(ui.find<QToolButton>("memory").text(), "of 1 MiB");
    }

    void aWorldThatCannotGoBackSaysWhyAndUndoesOnlyFields()
    {
        const WindowDriver ui;
        openSealedWorld(ui);
        ui.chooseFromMenuBar({"Edit", "Spawn"});
        ui.click("entityTree", {"one"});
        ui.edit("componentTree", {"Rotation", "angle"}, 1, "3");
        ui.stepFrames(3);
        back(ui, Qt::Key_F10);
        QCOMPARE(ui.text("componentTree", {"Position", "x"}, 1), "2");
        VERIFY_CONTAINS(ui.label("position"), "Handle may have changed since, and its values cannot be copied");
        ui.press(Qt::Key_F10);
        VERIFY_CONTAINS(ui.label("notice"), "Cannot go back");
        ui.press(Qt::Key_End, Qt::AltModifier);
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.text("componentTree", {"Rotation", "angle"}, 1), "0");
        QCOMPARE(ui.text("componentTree", {"Position", "x"}, 1), "3");
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        VERIFY_CONTAINS(ui.label("notice"), "Only edits of fields can be undone");
    }

    void changedFieldsAreHighlightedWithTheirOldValues()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        ui.click("entityTree", {"ball"});
        ui.showTab("Changes");
        ui.press(Qt::Key_F11);
        const auto was = [&ui](const QStringList& field) {
            return ui.text("componentTree", field, ValueTreeModel::WasColumn);
        };
        QCOMPARE(was({"Velocity", "x"}), "160");
        QCOMPARE(was({"Velocity", "y"}) + was({"Position", "x"}), "");
        QCOMPARE(ui.cell("componentTree", {"Velocity", "x"}, 1).data(Qt::BackgroundRole), changedColor());
        QCOMPARE(ui.cell("queryResults", {"ball"}, 4).data(Qt::BackgroundRole), changedColor());
        QVERIFY(!ui.cell("queryResults", {"ball"}, 2).data(Qt::BackgroundRole).isValid());
        QCOMPARE(ui.rowText("changes", {"Drag", "Velocity (4)", "feather*"}), "feather  Velocity.x | 0 | NaN");
        ui.press(Qt::Key_F11);
        QCOMPARE(was({"Velocity", "x"}) + was({"Position", "x"}), "-300");
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.label("changesTitle"), "In frame 2");
        QVERIFY(ui.cell("changes", {"Drag", "Velocity (3)"}).isValid() &&
                ui.cell("changes", {"Move", "Position (4)"}).isValid());
    }

    void changesNameWhoQueuedASpawnOrBeganACascade()
    {
        WindowDriver ui;
        ui.openText(
            R"({"orrery": 1, "plugins": ["arena"], "systems": [{"name": "Three", "spawn": 3, "phase": 900}], "entities": [
            {"id": 1, "name": "victim", "components": {"Health": {"current": 0}}}, {"id": 2, "name": "pet", "parent": 1}]})");
        ui.showTab("Changes");
        ui.press(Qt::Key_F10);
        QVERIFY(ui.cell("changes", {"End of frame", "Spawned (3)", "#3, by Three"}).isValid());
        ui.click("changes", {"End of frame", "Destroyed (2)", "pet (#2), by Death, with victim"});
        QCOMPARE(ui.selection(), "2");
        QVERIFY(ui.cell("changes", {"Movement: no change"}).isValid());
    }

    void changesNameWhoseCommandChangedEachField()
    {
        WindowDriver ui;
        ui.openText(R"json({"orrery": 1, "plugins": ["lua"],
            "components": [{"name": "P", "fields": [{"name": "x", "type": "i32"}, {"name": "y", "type": "i32"}]}],
            "systems": [{"name": "First", "query": "P", "lua": "world:add(entity, 'P', {x = 1, y = 0})"},
                        {"name": "Second", "query": "P", "lua": "world:add(entity, 'P', {x = 1, y = P.y * 2})"}],
            "entities": [{"id": 1, "name": "a", "components": {"P": {}}},
                         {"id": 2, "name": "b", "components": {"P": {"y": 2}}}]})json");
        ui.showTab("Changes");
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.rowText("changes", {"End of frame", "P (2)", "a*"}), "a  P.x, by First | 0 | 1");
        QCOMPARE(ui.rowText("changes", {"End of frame", "P (2)", "b  P", "P.x*"}), "P.x, by First | 0 | 1");
        QCOMPARE(ui.rowText("changes", {"End of frame", "P (2)", "b  P", "P.y*"}), "P.y, by Second | 2 | 4");
    }

    void aLongHistoryIsPlottedByItsExtremes()
    {
        std::vector<double> values(100'000, 1);
        values[777] = 50;
        values[88'888] = std::numeric_limits<double>::quiet_NaN();
        const std::vector<std::size_t> kept = FieldChart::worthPlotting(values);
        QVERIFY(kept.size() <= 3000 && std::ranges::is_sorted(kept));
        QCOMPARE(std::ranges::count(kept, 777) + std::ranges::count(kept, 88'888), 2);
    }
};

ORRERY_SUITE(TimeTravelTest)

} // namespace
} // namespace orrery::test

#include "TimeTravelTest.moc"
