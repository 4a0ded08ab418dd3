#include "ecs/query/TextQuery.h"
#include "tests/probe/Games.h"
#include "tests/probe/Judge.h"
#include "tests/support/DrawnShapes.h"
#include "tests/support/TapeFiles.h"
#include "tests/support/WindowDriver.h"

#include <QCheckBox>
#include <QLineEdit>

#include <set>

namespace orrery::test {
namespace {

/// Records the games of tests/flecs, which are built against a real Flecs.
class FlecsProbeTest : public QObject {
    Q_OBJECT

    static constexpr const char* randomFrames = "12";

    static QString game(const QString& name) { return qEnvironmentVariable("ORRERY_FLECS_GAMES") + '/' + name; }

    static int setting(const char* name, int otherwise)
    {
        return qEnvironmentVariableIsEmpty(name) ? otherwise : qEnvironmentVariableIntValue(name);
    }

    static void addSeeds()
    {
        QTest::addColumn<QString>("seed");
        for (int i = 0; i < setting("ORRERY_FLECS_WORLDS", 8); ++i) {
            const int seed = setting("ORRERY_FLECS_SEED", 1) + i;
            QTest::addRow("%d", seed) << QString::number(seed);
        }
    }

    /// The game's output.
    static QString runAlone(const QStringList& command, const std::string& recording = {})
    {
        const ProgramResult result =
            runOrrery(QStringList{QString::fromStdString("ORRERY_RECORD=" + recording)} + command, "env");
        if (result.status != 0 || !result.err.isEmpty())
            throw Error("the game failed: " + result.err.toStdString());
        return result.out;
    }

    static std::set<EntityIndex> matchesOf(const WorldView& world, const std::string& query)
    {
        const RowSet rows = selectRows(world, compileQuery(world, query, QueryUse::System).filter, Definitions::Shown);
        std::set<EntityIndex> indices;
        for (const RowSet::Page& page : rows.pages())
            page.mask.forEachSlot([&](std::uint32_t slot) { indices.insert((page.index * pageSize) + slot); });
        return indices;
    }

    static QString listed(const std::set<EntityIndex>& indices)
    {
        QStringList texts;
        for (const EntityIndex slot : indices)
            texts << QString::number(slot);
        return texts.join(' ');
    }

    static QString changesOf(const Timeline& timeline, const std::string& entity, std::string_view field)
    {
        const RecordedMoment& last = *timeline.back();
        QStringList changes;
        for (const Revision& change : blame(
                 timeline, Subject::named(last.schema(), entity.empty() ? Entity() : findEntity(last, entity), field)))
            changes << QString::fromStdString(std::to_string(change.frame) + ' ' + change.author.text());
        return changes.join(", ");
    }

    static const SystemRun& firstRunOf(const Timeline& timeline, std::string_view system)
    {
        for (std::size_t i = 0; i < timeline.size(); ++i) {
            if (timeline[i]->cause.system == system)
                return timeline[i]->frameTrace->runs.at(timeline[i]->runCount - 1);
        }
        throw Error("it never ran");
    }

    static void awaitWaiting(const WindowDriver& ui)
    {
        const SourceStatus& status = ui.debugger().status();
        if (!QTest::qWaitFor(
                [&] { return !status.playing && status.feed.endsWith("waits") && ui.debugger().isSettled(); }, 60'000))
            throw Error("the game does not wait");
    }

    Timeline m_small;

private Q_SLOTS:
    void initTestCase()
    {
        if (qEnvironmentVariableIsEmpty("ORRERY_FLECS_GAMES"))
            QSKIP("It needs an installed Flecs: tests/run flecs");
        m_small = recordGame({game("flecs_small_game")});
    }

    void everyMomentIsTheEnginesOwnState_data() { addSeeds(); }
    void everyMomentIsTheEnginesOwnState()
    {
        QFETCH(const QString, seed);
        const QTemporaryDir folder;
        const QString truth = folder.filePath("truth");
        const Verdict verdict =
            judge(recordGame({game("flecs_random_game"), seed, randomFrames, truth}), truth, Exactness::EveryMoment);
        QCOMPARE(verdict.fault, "");
        QVERIFY(verdict.states > 60 && verdict.changes > 100);
        QCOMPARE(verdict.ranges, 0U);
    }

    void withNoBudgetNoWrongSystemIsBlamed_data() { addSeeds(); }
    void withNoBudgetNoWrongSystemIsBlamed()
    {
        QFETCH(const QString, seed);
        const QTemporaryDir folder;
        const QString truth = folder.filePath("truth");
        const Verdict verdict =
            judge(recordGame({game("flecs_random_game"), seed, randomFrames, truth, "0"}), truth, Exactness::FrameEnds);
        QCOMPARE(verdict.fault, "");
        QCOMPARE(QString::number(verdict.states), randomFrames);
        QVERIFY(verdict.changes > 100);
    }

    void theGameComputesTheSameAndQueriesMatchTheSame_data() { addSeeds(); }
    void theGameComputesTheSameAndQueriesMatchTheSame()
    {
        QFETCH(const QString, seed);
        const TapeFile file;
        const QStringList command{game("flecs_random_game"), seed, "60"};
        const QString output = runAlone(command);
        const ProgramResult recorded =
            runOrrery(QStringList{"record", QString::fromStdString(file.path()), "--"} + command);
        QCOMPARE(recorded.status, 0);
        QCOMPARE(recorded.out.left(output.size()), output);
        const SnapshotPtr world = file.timeline().back()->snapshot();
        const QStringList lines = output.split('\n').filter("matches ");
        QVERIFY(lines.size() > 5);
        for (const QString& line : lines) {
            const QStringList words = line.split(' ');
            const SystemInfo* system = world->schedule().find(words[1].toStdString());
            QVERIFY(system && system->queries.size() == 1 && system->queries[0].needsCode.empty());
            std::set<EntityIndex> expected;
            for (const QString& word : words.mid(2))
                expected.insert(word.toUInt());
            const QString query = QString::fromStdString(system->queries[0].text) + ": ";
            QCOMPARE(query + listed(matchesOf(*world, system->queries[0].text)), query + listed(expected));
        }
    }

    void fieldsComeFromReflectionOrElseFromTheDebugInfo()
    {
        const RecordedMoment& last = *m_small.back();
        const auto idOf = [&last](const char* name) {
            return '"' + QString::number(findEntity(last, name).index) + '"';
        };
        QCOMPARE(recordedJson(last, "ship", "fleet.Log"),
                 R"({"title": "Maiden \"voyage\"??!!", "days": [0, 1, 2, 3], "mood": "Angry", "orders": "Fire|Hold", )"
                 R"("marks": [-1, 2], "phase": )" +
                     idOf("flecs.pipeline.OnUpdate") + '}');
        QCOMPARE(recordedJson(last, "ship", "fleet.Velocity"), R"({"x": 1, "y": 2, "towards": )" + idOf("port") + '}');
        QCOMPARE(recordedJson(last, "ship", "fleet.Gun"), R"({"interval": 3, "waited": 4})");
        QCOMPARE(recordedJson(last, "ship", "(fleet.Start,fleet.Position)"), R"({"x": 7, "y": 8})");
        QCOMPARE(recordedJson(last, "ship", "(fleet.Convoy,*)"), R"([{"target": )" + idOf("port") + "}]");
        QCOMPARE(recordedJson(last, "", "fleet.Weather"), R"({"wind": 5})");
        QCOMPARE(entityPath(last, findEntity(last, "boat")), "port.ship.boat");
    }

    void flecsOwnEntitiesAreHiddenAndNothingDangles()
    {
        const TapeFile file;
        const QString path = QString::fromStdString(file.path());
        QCOMPARE(runAlone({game("flecs_small_game")}, file.path()), "4 8\n");
        QCOMPARE(runOrrery({"check", path}).out, "No problems found.\n");
        const QString names = runOrrery({"query", path, "Name, ?Prefab, ?Disabled", "--csv"}).out;
        VERIFY_CONTAINS(names, "ship");
        for (const char* hidden : {"OnUpdate", "flecs", "Weather", "Angry"})
            QVERIFY2(!names.contains(hidden), hidden);
        const ProgramResult why = runOrrery({"why", path, "port", "--system", "fleet.Move"});
        QCOMPARE(why.status, 1);
        VERIFY_CONTAINS(why.out, "fleet.Velocity");
        QCOMPARE(runOrrery({"why", path, "ship", "--system", "fleet.Move"}).status, 0);
    }

    void systemsHaveTheirOrderQueriesAndAccess()
    {
        const SnapshotPtr world = m_small.back()->snapshot();
        QStringList names;
        for (const SystemInfo& system : world->schedule().systems) {
            if (!system.isSync)
                names << QString::fromStdString(system.name + ' ' + phaseName(system.settings.phase));
        }
        QCOMPARE(names.join(", "), "fleet.Move OnUpdate, Launch OnUpdate, Write 401, Sign OnStore, Odd 0");
        const SystemInfo& move = *world->schedule().find("fleet.Move");
        QCOMPARE(move.queries.at(0).text, "fleet.Position, [in] fleet.Velocity");
        QVERIFY(move.access.writes == std::vector{world->schema().require("fleet.Position")});
        QVERIFY(move.access.reads == std::vector{world->schema().require("fleet.Velocity")});
        QCOMPARE(firstRunOf(m_small, "fleet.Move").rows, 10U);
        QVERIFY(world->schedule().find("Odd")->queries.at(0).needsCode == std::vector<std::string>{"$kind"});
        QVERIFY(world->schedule().find("merge after Sign")->isSync);
    }

    void flecsClockStandsStillWhileTheGameIsHeld()
    {
        QStringList words;
        for (std::size_t i = 0; i < m_small.size(); ++i) {
            for (const LogLine& line : m_small[i]->log)
                words = line.text.starts_with("held") ? QString::fromStdString(line.text).split(' ') : words;
        }
        QCOMPARE(words.size(), 4);
        // Reading the debug info holds it.
        QVERIFY2(words[3].toDouble() < words[1].toDouble() / 2, qPrintable(words.join(' ')));
    }

    void eachWorkerHasItsBatch()
    {
        const Timeline timeline = recordGame({game("flecs_small_game"), "threads"});
        const SystemRun& run = firstRunOf(timeline, "fleet.Move");
        QCOMPARE(run.batches.size(), 2U);
        QCOMPARE(run.batches[1].time.thread, 1U);
        QCOMPARE(run.entitiesOf(run.batches[0]).size() + run.entitiesOf(run.batches[1]).size(), 10U);
        QVERIFY(!run.entitiesOf(run.batches[1]).empty());
    }

    void shapesBelongToTheirSystemsOnAnyThread()
    {
        for (const Timeline& timeline : {m_small, recordGame({game("flecs_small_game"), "threads"})}) {
            QStringList shapes = shapesIn(timeline);
            QCOMPARE(shapes.size(), 45);
            shapes.removeIf([](const QString& shape) { return !shape.startsWith("3 "); });
            QCOMPARE(shapes.removeAll("3 fleet.Move, fleet.Move: sphere 0 3 0 to 1 0 0"), 9);
            QCOMPARE(shapes, QStringList({"3 fleet.Move, : line 0 0 0 to 1 1 1",
                                          "3 fleet.Move, fleet.Move: sphere 3 6 0 to 1 0 0",
                                          "3 Sign, Sign: text 0 0 0 #00ff00 !"}));
        }
    }

    void everyKindOfLoopHasFrames_data()
    {
        QTest::addColumn<QString>("moves");
        QTest::addColumn<QString>("winds");
        const QString moves = "1 fleet.Move, 2 fleet.Move, 3 fleet.Move, 4 fleet.Move";
        QTest::newRow("threads") << moves << "";
        QTest::newRow("own-pipeline") << moves << "";
        QTest::newRow("by-hand") << moves << "1 user, 2 user, 3 user, 4 user";
        QTest::newRow("own-threads") << "1 user, 2 user, 3 user" << "";
    }

    void everyKindOfLoopHasFrames()
    {
        QFETCH(const QString, moves);
        QFETCH(const QString, winds);
        const Timeline timeline = recordGame({game("flecs_small_game"), QTest::currentDataTag()});
        QCOMPARE(timeline.back()->frame(), 4U);
        QCOMPARE(recordedJson(*timeline.back(), "ship", "fleet.Position"), R"({"x": 4, "y": 8})");
        QCOMPARE(changesOf(timeline, "ship", "fleet.Position.x"), moves);
        QCOMPARE(changesOf(timeline, "", "fleet.Weather.wind"), winds);
    }

    void anEditReachesTheGameAndItsObservers()
    {
        WindowDriver ui;
        ui.chooseFromMenuBar({"File", "Run Game…"});
        ui.find<QLineEdit>("gameProgram").setText(game("flecs_small_game"));
        ui.find<QLineEdit>("gameArguments").setText("threads");
        ui.find<QCheckBox>("gameWaits").setChecked(true);
        ui.press(Qt::Key_Return);
        QVERIFY(QTest::qWaitFor([&] { return !ui.world().schema().candidates("Gun").empty(); }, 60'000));
        awaitWaiting(ui);
        const auto setAndFinishFrame = [&ui](int x) {
            const TypeId position = ui.world().schema().require("fleet.Position");
            ui.debugger().apply(edit::SetFields{findEntity(ui.world(), "ship"), position, {{{"x"}, x}}});
            ui.settle();
            ui.press(Qt::Key_F10);
            awaitWaiting(ui);
        };
        // Within a frame, observers hear of it at the next merge. Between two, they hear at once.
        setAndFinishFrame(10);
        QCOMPARE(recordedJson(ui.world(), "ship", "fleet.Position"), R"({"x": 11, "y": 2})");
        QCOMPARE(recordedJson(ui.world(), "ship", "fleet.Gun"), R"({"interval": 11, "waited": 0})");
        setAndFinishFrame(20);
        QCOMPARE(recordedJson(ui.world(), "ship", "fleet.Position"), R"({"x": 21, "y": 4})");
        QCOMPARE(recordedJson(ui.world(), "ship", "fleet.Gun"), R"({"interval": 20, "waited": 0})");
    }

    void withOrreryOffNothingIsRecorded()
    {
        const TapeFile file;
        QCOMPARE(runAlone({game("flecs_small_game_off")}, file.path()), "4 8\n");
        QVERIFY(!QFile::exists(QString::fromStdString(file.path())));
    }

    void theBenchmarksWorldsStayAlike()
    {
        const TapeFile file;
        const ProgramResult result =
            runOrrery({"record", QString::fromStdString(file.path()), "--", game("flecs_workload")});
        QCOMPARE(result.status, 0);
        QVERIFY(result.out.startsWith("workload "));
        qInfo("Milliseconds a frame, unrecorded and recorded: %s", qPrintable(result.out.section('\n', 0, 0).mid(9)));
    }
};

ORRERY_SUITE(FlecsProbeTest)

} // namespace
} // namespace orrery::test

#include "FlecsProbeTest.moc"
