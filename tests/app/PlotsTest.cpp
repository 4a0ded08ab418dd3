#include "inspector/files/PlotList.h"
#include "inspector/panels/plots/PlotChart.h"
#include "inspector/panels/plots/PlotText.h"
#include "inspector/panels/timeline/FrameChart.h"
#include "inspector/widgets/Appearance.h"
#include "tests/support/Program.h"
#include "tests/support/WindowDriver.h"

#include <QLabel>
#include <QLineEdit>
#include <QLineSeries>
#include <QMimeData>
#include <QStatusBar>

namespace orrery::test {
namespace {

/// The hero walks, and has a shield at the ends of frames 3 and 4. The orc speeds up, loses health and gives chase from
/// frame 4. The imp is gone after frame 5. The hero's y is NaN in frame 7.
constexpr const char* skirmish = R"json({"orrery": 1, "plugins": ["lua"],
    "components": [
        {"name": "Enemy"}, {"name": "Shield"},
        {"name": "Velocity", "fields": [{"name": "x", "type": "f32"}, {"name": "y", "type": "f32"}]},
        {"name": "Health", "fields": [{"name": "hp", "type": "i32"}]},
        {"name": "Brain", "fields": [{"name": "state", "type": "enum", "values": ["Idle", "Chase"]}]}],
    "systems": [
        {"name": "Walk", "query": "Position", "writes": ["Position"], "lua":
         "Position.x = Position.x + 2 Position.y = frame == 7 and 0 / 0 or 1 if frame == 3 then world:add(entity, 'Shield', {}) elseif frame == 5 then world:remove(entity, 'Shield') end"},
        {"name": "Hunt", "query": "Velocity, Health, Brain", "writes": ["Velocity", "Health", "Brain"], "lua":
         "Velocity.x = Velocity.x + 2 Health.hp = Health.hp - 10 if frame == 4 then Brain.state = 'Chase' end"},
        {"name": "Reap", "query": "Enemy, Not(Brain)", "lua": "if frame == 6 then world:destroy(entity) end"}],
    "entities": [
        {"id": 1, "name": "hero", "components": {"Position": {"y": 1}, "Health": {"hp": 50}}},
        {"id": 2, "name": "orc", "components": {"Enemy": {}, "Velocity": {"x": 1}, "Health": {"hp": 100}, "Brain": {}}},
        {"id": 3, "name": "imp", "components": {"Enemy": {}, "Velocity": {"x": 3, "y": 4}, "Health": {"hp": 5}}}]})json";

class PlotsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    [[nodiscard]] QString recording() const { return m_folder.filePath("skirmish.orrery"); }

    static PlotChart& chart(const WindowDriver& ui) { return ui.find<PlotChart>("plotChart"); }

    static void plot(const WindowDriver& ui, const QString& text)
    {
        ui.find<QLineEdit>("plotText").setText(text);
        ui.find<QLineEdit>("plotText").setFocus();
        ui.press(Qt::Key_Return);
    }

    /// Hands a row of the Selection to a widget, as the window system does.
    static void drag(const WindowDriver& ui, const QStringList& path, QWidget& target,
                     const QString& view = "componentTree")
    {
        const QModelIndex row = ui.cell(view, path);
        QVERIFY(ui.find<QAbstractItemView>(view).dragEnabled() && row.flags().testFlag(Qt::ItemIsDragEnabled));
        const std::unique_ptr<QMimeData> data(row.model()->mimeData({row}));
        QDragEnterEvent enter(target.rect().center(), Qt::CopyAction, data.get(), Qt::LeftButton, {});
        QCoreApplication::sendEvent(&target, &enter);
        QVERIFY(enter.isAccepted());
        QDropEvent drop(target.rect().center(), Qt::CopyAction, data.get(), Qt::LeftButton, {});
        QCoreApplication::sendEvent(&target, &drop);
        ui.settle();
    }

    /// "name: 1 2 | 5" for each line, with a bar where it breaks.
    static QStringList lines(const WindowDriver& ui)
    {
        QStringList all;
        for (const PlotPicture::Line& line : chart(ui).picture().lines) {
            QStringList runs;
            for (const QList<QPointF>& run : line.runs) {
                QStringList values;
                for (const QPointF& point : run)
                    values << QString::number(point.y());
                runs << values.join(' ');
            }
            all << line.series.facts().name + ": " + runs.join(" | ");
        }
        return all;
    }

    /// "name: Idle 0-3, Chase 4-8".
    static QStringList lanes(const WindowDriver& ui)
    {
        QStringList all;
        for (const PlotPicture::Lane& lane : chart(ui).picture().lanes) {
            QStringList states;
            for (const auto& [span, value] : lane.states)
                states << QString("%1 %2-%3").arg(plottedValueText(ui.world(), &value)).arg(span.from).arg(span.to - 1);
            all << lane.series.facts().name + ": " + states.join(", ");
        }
        return all;
    }

    static QString queries(const WindowDriver& ui)
    {
        QStringList all;
        for (const SavedPlot& one : PlotList::of(ui.debugger()).plots()) {
            for (const std::string& query : one.queries)
                all << QString::fromStdString(one.name + ": " + query);
        }
        return all.join("; ");
    }

    static std::uint64_t frameShown(const WindowDriver& ui) { return ui.debugger().moment().recorded()->frame(); }

    static void turnWheel(const WindowDriver& ui, QPointF point, int turns)
    {
        QWheelEvent event(point, chart(ui).mapToGlobal(point), {}, {0, 120 * turns}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(chart(ui).viewport(), &event);
        ui.settle();
    }

    static QString readout(const WindowDriver& ui, QPointF point)
    {
        QMouseEvent move(QEvent::MouseMove, point, chart(ui).mapToGlobal(point), {}, {}, {});
        QCoreApplication::sendEvent(chart(ui).viewport(), &move);
        return chart(ui).findChild<QLabel*>("chartReadout")->text();
    }

    static bool showsColorNear(const WindowDriver& ui, QPointF point, const QColor& color)
    {
        const QImage part = chart(ui).grab(QRect(point.toPoint() - QPoint(3, 1), QSize(7, 3))).toImage();
        for (int i = 0; i < part.width() * part.height(); ++i) {
            const QColor found = part.pixelColor(i % part.width(), i / part.width());
            if (std::abs(found.red() - color.red()) + std::abs(found.green() - color.green()) +
                    std::abs(found.blue() - color.blue()) <
                70)
                return true;
        }
        return false;
    }

    static QString exported(const WindowDriver& ui, const QString& item, const QString& name)
    {
        for (QAction* action : chart(ui).actions()) {
            if (action->text() == item)
                action->trigger();
        }
        ui.settle();
        ui.chooseFile(ui.scratchFile(name));
        return ui.scratchFile(name);
    }

private Q_SLOTS:
    void initTestCase()
    {
        const QString world = writeFile(m_folder.filePath("skirmish.world.json"), skirmish);
        QCOMPARE(runOrrery({"run", world, "--frames", "8", "--record", recording()}).status, 0);
    }

    void oneLineGivesTheEnemiesMeanSpeedOverTime()
    {
        WindowDriver ui;
        ui.open(recording());
        ui.press(Qt::Key_5, Qt::AltModifier);
        ui.replaceText("plotText", "Enemy, Velocity select mean(length(Velocity))");
        ui.press(Qt::Key_Return);
        QCOMPARE(lines(ui), QStringList{"mean(length(Velocity)) of Enemy, Velocity: 3 4 5 6 7 8 13 15 17"});
        const auto* drawn = qobject_cast<QLineSeries*>(chart(ui).chart()->series().value(0));
        QVERIFY(drawn);
        QCOMPARE(drawn->points().size(), 9);
        QCOMPARE(drawn->at(6), QPointF(6.5, 13));
        QCOMPARE(chart(ui).picture().span, ui.find<FrameChart>().picture().span);

        const QPointF sixth = chart(ui).pointOf({6.5, 13});
        QCOMPARE(readout(ui, sixth), "Frame 6\nmean(length(Velocity)) of Enemy, Velocity: 13");
        ui.click(*chart(ui).viewport(), sixth.toPoint());
        QCOMPARE(frameShown(ui), 6U);
        QCOMPARE(ui.text("plotLegend", {"mean*"}, 1), "13");
        ui.press(Qt::Key_Left);
        QCOMPARE(ui.text("plotLegend", {"mean*"}, 1), "8");
    }

    void aDragEachPutsTwoFieldsInOnePlot()
    {
        WindowDriver ui;
        ui.open(recording());
        ui.click("entityTree", {"hero"});
        QVERIFY(ui.all<PlotChart>().isEmpty());
        drag(ui, {"Position", "x"}, *ui.window().statusBar());
        QCOMPARE(ui.all<PlotChart>().size(), 1);
        ui.click("entityTree", {"orc"});
        drag(ui, {"Health", "hp"}, *chart(ui).viewport());
        QCOMPARE(lines(ui), (QStringList{"@hero.Position.x: 0 2 4 6 8 10 12 14 16",
                                         "@orc.Health.hp: 100 90 80 70 60 50 40 30 20"}));
    }

    void vectorsResourcesAndComponentsComeFromTheSelection()
    {
        WindowDriver ui;
        ui.open(recording());
        ui.click("entityTree", {"orc"});
        ui.chooseFromContextMenu("componentTree", {"Velocity"}, "Plot");
        ui.chooseFromContextMenu("componentTree", {"Enemy"}, "Plot");
        ui.chooseFromContextMenu("componentTree", {"Brain"}, "Plot Whether It Is There");
        QCOMPARE(lines(ui),
                 (QStringList{"@orc.Velocity.x: 1 3 5 7 9 11 13 15 17", "@orc.Velocity.y: 0 0 0 0 0 0 0 0 0"}));
        QCOMPARE(lanes(ui), (QStringList{"has(@orc.Enemy): true 0-8", "has(@orc.Brain): true 0-8"}));
        ui.debugger().pick({Picked::Kind::Resources});
        ui.settle();
        drag(ui, {"Time", "dt"}, *chart(ui).viewport(), "resourceTree");
        VERIFY_CONTAINS(lines(ui).back(), "Time.dt: 0.0166667 0.0166667");
    }

    void anEntityGoesByItsIdUnlessItsNameIsItsOwn()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "entities": [
            {"id": 1, "name": "twin", "components": {"Position": {"x": 1}}},
            {"id": 2, "name": "twin", "parent": 1, "components": {"Position": {"x": 2}}},
            {"id": 3, "name": "<b>a. b</b>", "components": {"Position": {"x": 3}}},
            {"id": 4, "name": "1", "components": {"Position": {"x": 4}}}]})");
        for (const EntityIndex index : {1U, 2U, 3U, 4U}) {
            ui.debugger().select({Entity{index, 0}});
            ui.settle();
            ui.chooseFromContextMenu("componentTree", {"Position", "x"}, "Plot");
        }
        QCOMPARE(lines(ui), (QStringList{"@#1.Position.x: 1", "@#2.Position.x: 2", "@`<b>a. b</b>`.Position.x: 3",
                                         "@#4.Position.x: 4"}));
    }

    void everyComponentOfAnEnginesFileCanBeDragged()
    {
        REQUIRE_CORPUS();
        WindowDriver ui;
        ui.stopTestingModels();
        QStringList failures;
        for (const char* file : {"flecs/v4.1.6-game.json", "flecs/v4.1.6-types.json", "bevy/bevy-0.17.scn.ron",
                                 "bevy/modal_editor-scene.scn.ron"}) {
            ui.open(corpusFile(file));
            std::set<QString> seen;
            for (const Entity entity : ui.world().holdersOf(intrinsic::alive)) {
                ui.debugger().select({entity});
                ui.settle();
                const QAbstractItemModel& model = *ui.find<QAbstractItemView>("componentTree").model();
                for (int row = 0; row < model.rowCount(); ++row) {
                    const QString name = model.index(row, 0).data().toString();
                    if (!seen.insert(name).second)
                        continue;
                    ui.debugger().apply(edit::SetPlots{});
                    drag(ui, {name}, *ui.window().statusBar());
                    if (lines(ui).isEmpty() && lanes(ui).isEmpty())
                        failures << name + ' ' + queries(ui) + ' ' + ui.label("plotNotes");
                }
            }
            QVERIFY(seen.size() > 1 && !ui.window().isWindowModified());
        }
        QVERIFY2(failures.isEmpty(), qPrintable(failures.join('\n')));
    }

    void entitiesAndGroupsEachHaveASeries()
    {
        WindowDriver ui;
        ui.open(recording());
        plot(ui, "Enemy, Health select Health.hp");
        plot(ui, "Health select count() as n by Health.hp < 45 as low");
        plot(ui, "Enemy");
        QCOMPARE(lines(ui),
                 (QStringList{"Health.hp of orc (#2): 100 90 80 70 60 50 40 30 20",
                              "Health.hp of imp (#3): 5 5 5 5 5 5", "n, for low = false: 2 2 2 2 2 2 1 1 1",
                              "n, for low = true: 1 1 1 1 1 1 1 1 1", "count() of Enemy: 2 2 2 2 2 2 1 1 1"}));
        QCOMPARE(chart(ui).picture().lines[1].ends, QList<QPointF>{QPointF(5.5, 5)});

        ui.open(exampleFile("motion"));
        plot(ui, "Position select Position.x");
        QCOMPARE(lines(ui).size(), 24);
        VERIFY_CONTAINS(ui.label("plotNotes"), "Only its first 24 entities or groups are plotted.");
    }

    void escapeKeepsWhatIsBeingTyped()
    {
        const WindowDriver ui;
        ui.debugger().show({"plots"});
        ui.find<QLineEdit>("plotText").setText("Position select");
        ui.find<QLineEdit>("plotText").setFocus();
        ui.press(Qt::Key_Escape);
        QCOMPARE(ui.find<QLineEdit>("plotText").text(), "Position select");
    }

    void enumsAndPresenceAreLanes()
    {
        WindowDriver ui;
        ui.open(recording());
        plot(ui, "@orc.Brain.state, has(@hero.Shield)");
        QCOMPARE(lanes(ui), (QStringList{"@orc.Brain.state: Idle 0-3, Chase 4-8",
                                         "has(@hero.Shield): false 0-2, true 3-4, false 5-8"}));
        QCOMPARE(readout(ui, chart(ui).pointOf({4.5, 0})), "Frame 4\n@orc.Brain.state: Chase\nhas(@hero.Shield): true");
    }

    void whatIsMissingBreaksTheLineAndIsExplained()
    {
        WindowDriver ui;
        ui.open(recording());
        plot(ui, "@hero.Position.y");
        plot(ui, "select was(@orc.Health.hp, 3) as old");
        QCOMPARE(lines(ui), (QStringList{"@hero.Position.y: 1 1 1 1 1 1 1 | 1", "old: 100 90 80 70 60 50"}));
        QCOMPARE(chart(ui).picture().lines[0].nonFinite, (std::vector{FrameSpan{7, 8}}));
        QCOMPARE(chart(ui).picture().unknown, (std::vector{FrameSpan{0, 3}}));
        VERIFY_CONTAINS(ui.label("plotNotes"), "No answer for frames 0 to 2");
        QCOMPARE(readout(ui, chart(ui).pointOf({1.5, 50})), "Frame 1\n@hero.Position.y: 1\nold: not known");

        plot(ui, "@hero.Positon.x");
        VERIFY_CONTAINS(ui.label("plotNotes"), "Position");
        QCOMPARE(ui.find<QLineEdit>("plotText").text(), "@hero.Positon.x");
        QCOMPARE(PlotList::of(ui.debugger()).plots().front().queries.size(), 2U);
        plot(ui, "@heor.Position.x");
        VERIFY_CONTAINS(ui.label("plotNotes"), "no living entity has the id or name \"heor\"");
    }

    void thinnedFramesDoNotPassForKnown()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        ui.debugger().submit(request::SetBudget{{1, 0}});
        ui.stepFrames(40);
        plot(ui, "@hero.Position.x");
        const Timeline& timeline = ui.debugger().moment().timeline;
        const PlotPicture& picture = chart(ui).picture();
        QVERIFY(!picture.unknown.empty() && picture.lines.at(0).runs.size() > 1);
        for (std::uint64_t frame = 0; frame <= 40; ++frame) {
            const MomentPtr kept = timeline[timeline.indexAtFrame(frame)];
            const bool isKept = kept->frame() == frame && !kept->inFrame();
            QCOMPARE(std::ranges::any_of(picture.unknown,
                                         [place = endOfFrame(frame)](const FrameSpan& span) {
                                             return span.from < place && place < span.to;
                                         }),
                     !isKept);
        }
        VERIFY_CONTAINS(ui.label("plotNotes"), "is thinned");
    }

    void aOneFrameSpikeStaysVisibleAtAnyZoom()
    {
        const QString world = writeFile(m_folder.filePath("spike.world.json"), R"({"orrery": 1, "plugins": ["lua"],
            "entities": [{"name": "a", "components": {"Position": {}}}],
            "systems": [{"name": "Blip", "query": "Position", "writes": ["Position"],
                         "lua": "Position.x = frame == 23456 and 90 or frame == 777 and -40 or frame % 3"}]})");
        const QString file = m_folder.filePath("spike.orrery");
        QCOMPARE(runOrrery({"run", world, "--frames", "36000", "--record", file}).status, 0);
        WindowDriver ui;
        ui.open(file);
        plot(ui, "@a.Position.x, @a.Position.x > 50");
        QCOMPARE(chart(ui).picture().low, -40);
        QVERIFY(chart(ui).picture().lines.at(0).runs.at(0).size() < qsizetype{2} * chart(ui).width());
        const QPointF aim = chart(ui).pointOf({23456.5, 85}) + QPointF(2, 0);
        for (int turns = 0; turns < 8; ++turns) {
            QVERIFY(chart(ui).picture().lines.at(0).runs.at(0).contains(QPointF(23456.5, 90)));
            QCOMPARE(chart(ui).picture().span, ui.find<FrameChart>().picture().span);
            const QPointF tip = chart(ui).pointOf({23456.5, 88});
            QVERIFY(showsColorNear(ui, tip, categoryColor(0)));
            QVERIFY(showsColorNear(ui, {tip.x(), chart(ui).laneRect(0).top() + 2}, categoryColor(1)));
            turnWheel(ui, aim, 2);
        }
        QVERIFY(chart(ui).picture().span.length() < 60);
        ui.clickAction("Show the Whole Run");
        QCOMPARE(chart(ui).picture().span, (FrameSpan{0.5, 36000.5}));
        ui.click(*chart(ui).viewport(), aim.toPoint());
        QCOMPARE(frameShown(ui), 23456U);
    }

    void aPlotFollowsTheRunAndItsForks()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        plot(ui, "@hero.Position.x");
        ui.stepFrames(2);
        ui.debugger().submit(request::StepSystem{});
        ui.settle();
        QCOMPARE(lines(ui), QStringList{"@hero.Position.x: 0 2 4 6"});
        ui.stepFrames(2);
        QCOMPARE(lines(ui), QStringList{"@hero.Position.x: 0 2 4 6 8"});
        ui.click(*chart(ui).viewport(), chart(ui).pointOf({2.5, 4}).toPoint());
        ui.debugger().apply(edit::SetFields{Entity{1, 0}, ui.world().schema().require("Position"), {{{"x"}, 100}}});
        ui.stepFrames(1);
        QCOMPARE(lines(ui), QStringList{"@hero.Position.x: 0 2 100 102"});
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(lines(ui).front().left(23), "@hero.Position.x: 0 2 4");
        ui.debugger().submit(request::Restart{});
        ui.settle();
        QCOMPARE(lines(ui), QStringList{"@hero.Position.x: 0"});

        ui.debugger().submit(request::SetSpeed{0});
        ui.debugger().submit(request::SetPlaying{true});
        QTRY_VERIFY(chart(ui).picture().high >= 1200);
        ui.debugger().show({"plots", "Time.dt"});
        QTRY_COMPARE(chart(ui).picture().lines.size(), 2U);
        QVERIFY(ui.debugger().status().playing);
        ui.debugger().submit(request::SetPlaying{false});
        QTRY_VERIFY(!ui.debugger().status().playing);
        ui.settle();
        const PlottedSeries series = chart(ui).picture().lines.front().series;
        for (std::uint64_t frame = 0; frame <= frameShown(ui); ++frame)
            QCOMPARE(plottedValueText(ui.world(), series.valueAt(frame)).toULongLong(), 2 * frame);
    }

    void changingPlotsLeavesTheRunAlone()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        ui.stepFrames(6);
        ui.debugger().submit(request::Seek{4});
        ui.settle();
        const Moment before = ui.debugger().moment();
        plot(ui, "@hero.Position.x, @orc.Health.hp");
        ui.clickCheckBox("plotLegend", {"@orc.Health.hp"}, 0);
        QCOMPARE(lines(ui), QStringList{"@hero.Position.x: 0 2 4 6 8 10 12"});
        QCOMPARE(chart(ui).picture().high, 12);
        ui.click("plotLegend", {"@orc.Health.hp"}, 1);
        ui.press(Qt::Key_Delete);
        QCOMPARE(queries(ui), "Plot 1: select @hero.Position.x");
        ui.click("plotLegend", {"@hero.Position.x"}, 1);
        ui.press(Qt::Key_F2);
        ui.type(" * 10");
        ui.press(Qt::Key_Return);
        QCOMPARE(lines(ui), QStringList{"@hero.Position.x * 10: 0 20 40 60 80 100 120"});

        ui.clickAction("New Plot");
        plot(ui, "Enemy");
        ui.clickAction("Rename Plot…");
        ui.type("Foes");
        ui.press(Qt::Key_Return);
        const QString both = "Plot 1: select @hero.Position.x * 10; Foes: Enemy select count()";
        QCOMPARE(queries(ui), both);
        ui.clickAction("Remove Plot");
        VERIFY_CONTAINS(lines(ui).front(), "@hero");
        ui.clickAction("Undo the Last Change of Plots");
        QCOMPARE(queries(ui), both);
        QCOMPARE(lines(ui), QStringList{"count() of Enemy: 2 2 2 2 2 2 1"});

        const Moment& after = ui.debugger().moment();
        QVERIFY(after.recorded() == before.recorded() && after.timeline.back() == before.timeline.back());
        QCOMPARE(after.abandoned.size(), 0U);
    }

    void plotsAreSavedWithTheWorldAndFollowRenaming()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        const QString path = ui.window().document().path();
        ui.stepFrames(2);
        plot(ui, "@orc.Health.hp");
        QVERIFY(ui.window().isWindowModified());
        ui.press(Qt::Key_S, Qt::ControlModifier);
        QVERIFY(!ui.window().isWindowModified());
        VERIFY_CONTAINS(QString(contentsOf(path)), R"({"name": "Plot 1", "queries": ["select @orc.Health.hp"]})");

        WindowDriver other;
        other.open(path);
        QCOMPARE(lines(other), QStringList{"@orc.Health.hp: 100"});
        const TypeId health = other.world().schema().require("Health");
        edit::RedefineType rename;
        rename.change.type = health;
        rename.change.layout = other.world().schema()[health].type;
        rename.change.name = "Life";
        other.debugger().apply(rename);
        other.settle();
        QCOMPARE(lines(other), QStringList{"@orc.Life.hp: 100"});
        VERIFY_CONTAINS(other.bytes(), "select @orc.Life.hp");
        other.debugger().submit(request::Undo{});
        other.settle();
        QCOMPARE(queries(other), "Plot 1: select @orc.Health.hp");
        QVERIFY(!other.window().isWindowModified());

        const QString run = m_folder.filePath("saved.orrery");
        QCOMPARE(runOrrery({"run", path, "--frames", "1", "--record", run}).status, 0);
        other.open(run);
        QCOMPARE(lines(other), QStringList{"@orc.Health.hp: 100 90"});
    }

    void anUnknownKeyNamedPlotsIsKept()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "plots": [{"name": "allotment", "acres": 3}]})");
        const QString path = ui.window().document().path();
        QCOMPARE(ui.debugger().fileBehind().damageCount, 0U);
        plot(ui, "Time.dt");
        ui.press(Qt::Key_S, Qt::ControlModifier);
        ui.open(path);
        VERIFY_CONTAINS(ui.bytes(), R"("plots": [{"name": "allotment", "acres": 3}])");
        QCOMPARE(queries(ui), "Plot 1: select Time.dt");

        ui.openText(R"({"orrery": 1, "plots": [{"name": "p", "queries": ["Position", "select ("], "log": true}]})");
        VERIFY_CONTAINS(ui.bytes(), R"({"name": "p", "queries": ["Position", "select ("], "log": true})");
        VERIFY_CONTAINS(ui.label("plotNotes"), "Position: a series needs \"select\"");
    }

    void thePlotsOfARecordingComeBackAndGoWithACopy()
    {
        WindowDriver ui;
        ui.open(recording());
        const QByteArray bytes = contentsOf(recording());
        plot(ui, "@imp.Health.hp");
        QVERIFY(!ui.window().isWindowModified());
        const QString copy = m_folder.filePath("copy.orrery");
        ui.window().document().exportTimeline(Document::Export::Recording, copy);
        ui.settle();
        ui.window().document().runFromHere();
        ui.settle();
        QCOMPARE(queries(ui), "Plot 1: select @imp.Health.hp");
        ui.restart();
        ui.open(exampleFile("drag"));
        QCOMPARE(queries(ui), "");
        ui.open(recording());
        QCOMPARE(lines(ui), QStringList{"@imp.Health.hp: 5 5 5 5 5 5"});
        QCOMPARE(contentsOf(recording()), bytes);

        WindowDriver colleague;
        colleague.open(copy);
        QCOMPARE(lines(colleague), QStringList{"@imp.Health.hp: 5 5 5 5 5 5"});
        QCOMPARE(runOrrery({"diff", recording(), copy}).status, 0);
    }

    void exportsAsCsvAndPng()
    {
        WindowDriver ui;
        ui.open(recording());
        plot(ui,
             "select @hero.Position.y as y, @imp.Health.hp as `imp, hp`, @orc.Brain.state, has(@hero.Shield) as on");
        QCOMPARE(contentsOf(exported(ui, "Export as CSV…", "plot.csv")),
                 "frame,y,\"imp, hp\",'@orc.Brain.state,on\n"
                 "0,1,5,Idle,false\n1,1,5,Idle,false\n2,1,5,Idle,false\n3,1,5,Idle,true\n4,1,5,Chase,true\n"
                 "5,1,5,Chase,false\n6,1,,Chase,false\n7,NaN,,Chase,false\n8,1,,Chase,false\n");
        const QImage picture(exported(ui, "Export as PNG…", "plot.png"));
        QCOMPARE(picture.width(), 2 * chart(ui).width());
        QVERIFY(picture.height() >= 2 * (chart(ui).height() + (4 * chart(ui).fontMetrics().height())));
        QCOMPARE(picture.pixelColor((2 * chart(ui).pointOf({2.5, 5})).toPoint()), categoryColor(1));
    }
};

ORRERY_SUITE(PlotsTest)

} // namespace
} // namespace orrery::test

#include "PlotsTest.moc"
