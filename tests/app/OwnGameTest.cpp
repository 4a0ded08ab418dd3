#include "app/embed/EmbeddedInspector.h"
#include "ecs/record/GameRecorder.h"
#include "ecs/stream/RecordingWriter.h"
#include "inspector/panels/profile/ProfileModel.h"
#include "tests/support/EngineFiles.h"
#include "tests/support/MockFlecs.h"
#include "tests/support/Program.h"
#include "tests/support/WindowDriver.h"

#include <QInputDialog>
#include <QLibrary>
#include <QPlainTextEdit>
#include <QToolBar>

namespace orrery::test {
namespace {

class OwnGameTest : public QObject {
    Q_OBJECT

    using Fault = MockFlecs::Fault;

    static QString field(const WindowDriver& ui, std::string_view entity, std::string_view name)
    {
        return shownField(ui.world(), entity, name);
    }

    static void runFrames(MockFlecs& game, int count)
    {
        game.with([count](MockFlecs::Game& state) {
            for (int frame = 0; frame < count; ++frame)
                state.runFrame();
        });
    }

    static bool isMoveEnabled(MockFlecs& game)
    {
        return game.with([](MockFlecs::Game& state) {
            return !state.find("Move")->value("tags").toArray().contains("flecs.core.Disabled");
        });
    }

    static void attach(WindowDriver& ui, const MockFlecs& game)
    {
        ui.chooseFromMenuBar({"File", "Attach…"});
        ui.find<QInputDialog>().setTextValue(game.address().remove("http://"));
        ui.press(Qt::Key_Return);
        if (!QTest::qWaitFor([&ui] { return ui.label("position").contains("attached to"); }, 60'000))
            throw Error("the window did not attach");
    }

    static void addDrift(Registry& registry)
    {
        registry.spawn(Name{"leaf"}, Position());
        registry.addSystem("Drift",
                           [](const Query<Position>& rows) { rows.each([](Position& position) { ++position.x; }); });
    }

    /// What the file of such a world holds after each frame, and then once it is finished.
    static QByteArrayList growingRecording(int frames)
    {
        Registry registry;
        addDrift(registry);
        Recorder recorder(registry);
        QByteArray bytes;
        QByteArrayList stages;
        RecordingWriter writer([&bytes](std::string_view piece) { bytes += QByteArrayView(piece).toByteArray(); });
        for (int frame = 0; frame <= frames; ++frame) {
            for (const MomentPtr& moment : recorder.take())
                writer.add(moment);
            stages << bytes;
            registry.schedule().runFrame();
        }
        writer.finish();
        return stages << bytes;
    }

    static void grow(const QString& path, const QByteArray& whole)
    {
        QFile file(path);
        if (!file.open(QIODevice::Append) || file.write(whole.mid(file.size())) < 0)
            throw Error("cannot append");
    }

private Q_SLOTS:
    void attachOffersTheLoopbackAddress()
    {
        const WindowDriver ui;
        ui.chooseFromMenuBar({"File", "Attach…"});
        QCOMPARE(ui.find<QInputDialog>().textValue(), "127.0.0.1:27750");
        ui.press(Qt::Key_Escape);
    }

    void theProfileOfSamplesClaimsNoCostOfRecording()
    {
        MockFlecs::Game state = MockFlecs::smallGame();
        state.hasStats = true;
        const MockFlecs game(state);
        WindowDriver ui;
        attach(ui, game);
        const QAbstractItemModel& rows = *ui.find<QAbstractItemView>("profileTable").model();
        EVENTUALLY(!rows.match(rows.index(0, 0), Qt::DisplayRole, "Move").isEmpty());
        EVENTUALLY(ui.text("profileTable", {"Move"}, ProfileModel::MaxColumn) == "2.00 ms");
        QCOMPARE(ui.text("profileTable", {"Recording"}, ProfileModel::MaxColumn), "–");
        VERIFY_CONTAINS(ui.label("timedFrames"), "sample");
    }

    void samplesBecomeATimelineThatCanBeTravelledWithoutWriting()
    {
        MockFlecs game(MockFlecs::smallGame());
        WindowDriver ui;
        attach(ui, game);
        runFrames(game, 4);
        EVENTUALLY(field(ui, "hero", "Position.x") == "4");
        ui.press(Qt::Key_Home, Qt::AltModifier);
        EVENTUALLY(ui.label("position").startsWith("Sample 0"));
        QCOMPARE(field(ui, "hero", "Position.x"), "0");
        const std::size_t kept = ui.debugger().moment().timeline.size();
        EVENTUALLY(ui.debugger().moment().timeline.size() > kept + 1);
        QCOMPARE(ui.debugger().moment().index, 0U);
        ui.debugger().findFirstMatch("Position where Position.x == 4");
        EVENTUALLY(field(ui, "hero", "Position.x") == "4");
        ui.press(Qt::Key_End, Qt::AltModifier);
        runFrames(game, 1);
        EVENTUALLY(field(ui, "hero", "Position.x") == "5");
        QCOMPARE(game.writes(), "");

        QVERIFY(ui.all<QWidget>("batchChart").isEmpty());
        EVENTUALLY(ui.label("frameSummary").contains("FlecsStats"));
        ui.debugger().submit(request::StepFrame{});
        VERIFY_CONTAINS(ui.label("notice"), "no exact step");
    }

    void aGameIsEditedPausedAndResumedOnDetaching()
    {
        MockFlecs game(MockFlecs::smallGame());
        WindowDriver ui;
        attach(ui, game);
        ui.press(Qt::Key_F5);
        EVENTUALLY(ui.label("position").contains("is paused"));
        QVERIFY(!isMoveEnabled(game));
        ui.click("entityTree", {"hero"});
        ui.edit("componentTree", {"Health", "max"}, 1, "120");
        QCOMPARE(ui.text("componentTree", {"Health", "max"}, 1), "120");
        QCOMPARE(ui.label("notice"), "Set Health.max of hero: done, and read back from the game.");
        ui.click("entityTree", {"rock"});
        ui.press(Qt::Key_Insert);
        QCOMPARE(ui.label("inspectorTitle").left(9), "spawned_1");
        ui.press(Qt::Key_Delete);
        QVERIFY(game.with([](MockFlecs::Game& state) { return !state.find("spawned_1"); }));

        const std::size_t kept = ui.debugger().moment().timeline.size();
        ui.chooseFromMenuBar({"File", "Detach"});
        QVERIFY(isMoveEnabled(game));
        QCOMPARE(ui.debugger().moment().timeline.size(), kept);
        VERIFY_CONTAINS(ui.label("position"), "a recording");
    }

    void closingTheWindowResumesTheGame()
    {
        MockFlecs game(MockFlecs::smallGame());
        WindowDriver ui;
        attach(ui, game);
        ui.press(Qt::Key_F5);
        EVENTUALLY(!isMoveEnabled(game));
        ui.restart();
        QVERIFY(isMoveEnabled(game));
    }

    void aBreakpointPausesTheGame()
    {
        MockFlecs game(MockFlecs::smallGame());
        WindowDriver ui;
        attach(ui, game);
        ui.debugger().addBreakpoint({Breakpoint::Kind::StartsMatching, "Position where Position.x > 5"});
        EVENTUALLY(ui.debugger().isSettled());
        runFrames(game, 6);
        EVENTUALLY(ui.label("position").contains("is paused"));
        VERIFY_CONTAINS(ui.label("notice"), "Stopped at sample");
        QCOMPARE(ui.debugger().current(), findEntity(ui.world(), "hero"));
        QVERIFY(!isMoveEnabled(game));
    }

    void theHistoryOutlastsEveryFault()
    {
        MockFlecs game(MockFlecs::smallGame());
        WindowDriver ui;
        attach(ui, game);
        int moved = 0;
        for (const Fault fault : {Fault::Stall, Fault::Hangup, Fault::Nonsense, Fault::CutShort}) {
            game.setFault(fault);
            EVENTUALLY(ui.label("position").contains("no answer"));
            ui.press(Qt::Key_Home, Qt::AltModifier);
            EVENTUALLY(ui.debugger().moment().index == 0);
            QCOMPARE(field(ui, "hero", "Position.x"), "0");
            ui.press(Qt::Key_End, Qt::AltModifier);
            game.with([](MockFlecs::Game& restarted) { restarted = MockFlecs::smallGame(); });
            runFrames(game, ++moved);
            EVENTUALLY(field(ui, "hero", "Position.x").toInt() == moved && ui.label("position").contains("attached"));
        }
    }

    void aRecordingIsFollowedWhileItIsWritten()
    {
        const QByteArrayList stages = growingRecording(6);
        WindowDriver ui;
        const QString path = writeFile(ui.scratchFile("game.orrery"), stages[2].chopped(3));
        ui.open(path);
        EVENTUALLY(ui.label("notice").contains("still running, or was killed"));
        QCOMPARE(field(ui, "leaf", "Position.x"), "1");
        grow(path, stages[3]);
        EVENTUALLY(field(ui, "leaf", "Position.x") == "3");
        ui.debugger().addBreakpoint({Breakpoint::Kind::StartsMatching, "Position where Position.x == 5"});
        EVENTUALLY(ui.debugger().isSettled());
        grow(path, stages.back());
        EVENTUALLY(ui.label("position").endsWith("a recording") && ui.debugger().moment().timeline.size() == 7);
        QCOMPARE(field(ui, "leaf", "Position.x"), "5");
        QVERIFY(ui.all<QToolBar>("reloadBar").isEmpty());

        writeFile(path, growingRecording(1).back());
        EVENTUALLY(!ui.all<QToolBar>("reloadBar").isEmpty());
        QCOMPARE(ui.debugger().moment().timeline.size(), 7U);
    }

    void theEnttExampleIsCaughtAndSurvivesBeingKilled()
    {
#ifdef ORRERY_ENTT_GAME
        const QTemporaryDir folder;
        const QString path = folder.filePath("game.orrery");
        QProcess game;
        game.start(ORRERY_ENTT_GAME, {path, "1000000"});
        EVENTUALLY(runOrrery({"run", path, "--json"}).json()["frames"].toInt() > 25);
        game.kill();
        QVERIFY(game.waitForFinished());

        const ProgramResult blamed = runOrrery({"blame", path, "knight", "Health.current", "--frames", "22", "--json"});
        const QJsonValue last = blamed.json()["changes"].toArray().last();
        QCOMPARE(last["system"], "heal");
        QCOMPARE(last["new"], 102);
        const QJsonValue stop =
            runOrrery({"run", path, "--break", "Health where Health.current > Health.max", "--json"}).json()["stopped"];
        QCOMPARE(stop, QJsonObject({{"frame", 22}, {"system", "heal"}, {"entity", "0"}}));
        const QJsonValue arrow = runOrrery({"query", path, "Arrow", "--frames", "22", "--json"}).json()[0];
        QCOMPARE(arrow["id"], "1v1");
        QCOMPARE(arrow["components"]["Arrow"]["target"], "0");
        VERIFY_CONTAINS(runOrrery({"info", path}).err, "cut short");
#else
        QSKIP("EnTT was not found; tests/run installs it where micromamba is on the PATH.");
#endif
    }

    void anEmbeddingGameIsPausedSteppedEditedAndRewound()
    {
        Registry registry;
        addDrift(registry);
        const Entity leaf = findEntity(registry, "leaf");
        Position& held = registry.require<Position>(leaf);
        const QTemporaryDir folder;
        QSettings settings(folder.filePath("settings.ini"), QSettings::IniFormat);
        EmbeddedInspector inspector(registry, &settings);
        auto& window = dynamic_cast<MainWindow&>(inspector.window());
        window.show();
        Debugger& debugger = window.debugger();
        const auto turnAfter = [&](const Request& request) {
            debugger.submit(request);
            inspector.runFrame();
            return QTest::qWaitFor([&debugger] { return debugger.isSettled(); }) ? held.x : -1;
        };
        inspector.runFrame();
        inspector.runFrame();
        QCOMPARE(turnAfter(request::SetPlaying{false}), 2);
        QVERIFY(!inspector.isPlaying());
        QCOMPARE(turnAfter(request::StepFrame{}), 3);
        const edit::SetFields jump{leaf, registry.schema().require("Position"), {{{"x"}, 50}}};
        held.y = 7; // The game's own, through a reference that nothing tracks.
        QCOMPARE(turnAfter(request::Apply{jump}), 50);
        QCOMPARE(turnAfter(request::Undo{}), 3);
        QCOMPARE(held.y, 7);
        QCOMPARE(turnAfter(request::Seek{1}), 1);
        QCOMPARE(held.y, 0);
        QCOMPARE(turnAfter(request::SetPlaying{true}), 2);

        QCOMPARE(turnAfter(request::SetPlaying{false}), 2);
        QCOMPARE(turnAfter(request::Apply{jump}), 50);
        QCOMPARE(turnAfter(request::Undo{}), 2);
        QCOMPARE(turnAfter(request::Seek{0}), 0);
        QVERIFY(window.close());
        inspector.runFrame();
        QCOMPARE(held.x, 3);
    }

    void aPluginOfAnotherVersionIsListedAndNeverRun()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("broken." + QFileInfo(ORRERY_STALE_PLUGIN).suffix()), "no library");
        Catalog catalog;
        const QStringList problems =
            fillCatalog(catalog, {ORRERY_TEST_PLUGINS, QFileInfo(ORRERY_STALE_PLUGIN).path(), folder.path()});
        QCOMPARE(problems.size(), 2);
        VERIFY_CONTAINS(problems[0], "built for Orrery.Plugin/0");
        QVERIFY(!qEnvironmentVariableIsSet("ORRERY_STALE_PLUGIN_RAN"));
        QVERIFY(QLibrary(ORRERY_STALE_PLUGIN).load());
        QVERIFY(qEnvironmentVariableIsSet("ORRERY_STALE_PLUGIN_RAN"));
        QCOMPARE(catalog.pluginReports.at(0).additions.join(", "),
                 "the format probe, spawn systems, the panel Probe, a field editor");

        const WindowDriver ui({QFileInfo(ORRERY_STALE_PLUGIN).path()});
        ui.chooseFromMenuBar({"Help", "Plugins…"});
        QCOMPARE(ui.text("pluginList", {"flecs"}, 1), "Loaded");
        QCOMPARE(ui.text("pluginList", {"stale"}, 1), "Not loaded");
        VERIFY_CONTAINS(ui.find<QPlainTextEdit>("pluginDetails").toPlainText(), "this Orrery needs Orrery.Plugin/12");
    }
};

ORRERY_SUITE(OwnGameTest)

} // namespace
} // namespace orrery::test

#include "OwnGameTest.moc"
