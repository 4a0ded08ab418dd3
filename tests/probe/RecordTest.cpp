#include "tests/probe/Games.h"
#include "tests/probe/Judge.h"
#include "tests/support/DrawnShapes.h"
#include "tests/support/TapeFiles.h"

#include <QRegularExpression>

#include <csignal>

namespace orrery::test {
namespace {

class RecordTest : public QObject {
    Q_OBJECT

    static ProgramResult record(const TapeFile& file, const QStringList& command, const QStringList& options = {})
    {
        return runOrrery(QStringList{"record", QString::fromStdString(file.path())} + options + QStringList{"--"} +
                         command);
    }

    static QString linesOf(const Timeline& timeline)
    {
        QStringList lines;
        for (std::size_t i = 0; i < timeline.size(); ++i) {
            for (const LogLine& line : timeline[i]->log)
                lines << QString::fromStdString(std::to_string(timeline[i]->frame()) + ' ' + line.system + ": " +
                                                line.text);
        }
        return lines.join('\n');
    }

    static ProgramResult runAlone(const QStringList& command, const std::string& recording)
    {
        return runOrrery(QStringList{QString::fromStdString("ORRERY_RECORD=" + recording)} + command, "env");
    }

    /// Returns once the recording has begun.
    static void startRecording(QProcess& orrery, const TapeFile& file, const QStringList& command)
    {
        const QString path = QString::fromStdString(file.path());
        orrery.start(ORRERY_PROGRAM, QStringList{"record", path, "--"} + command);
        if (!QTest::qWaitFor([&path] { return QFile(path).size() > 100; }, 60'000))
            throw Error("the recording did not begin");
    }

private Q_SLOTS:
    void fieldsBlameAndOutputAreRecorded()
    {
        const TapeFile file;
        const ProgramResult result = record(file, {testGame("scripted_game"), "4"});
        QCOMPARE(result.err, "");
        QCOMPARE(result.status, 0);
        QVERIFY(result.out.startsWith("counted <b>two</b>\nsteps 4\nRecorded up to frame 4"));
        const Timeline timeline = file.timeline();
        const RecordedMoment& last = *timeline.back();
        QCOMPARE(recordedJson(last, "3", "Unit"),
                 R"({"steps": 4, "mood": "Calm", "twice": 8, "level": 0, "code": "ab"})");
        QCOMPARE(recordedJson(last, "1", "Label"),
                 R"({"rank": 7, "text": "first!", "path": [{"x": 1, "y": 2}, {"x": 3, "y": 4}]})");
        QCOMPARE(file.changesOf({2}, "Unit.twice"), "1 double 2, 2 double 4, 3 double 6, 4 double 8");
        QCOMPARE(file.changesOf({}, "Score.value"), "1 user 10, 2 user 20, 3 user 30");
        QCOMPARE(linesOf(timeline), "2 count: counted <b>two</b>\n4 rename: renamed in frame 4\n4 : steps 4");
        // It only moves a pointer.
        for (std::size_t i = 1; i < timeline.size(); ++i)
            QVERIFY(timeline[i]->cause.system != "point" ||
                    timeline[i]->sharesColumn(*timeline[i - 1], last.schema().require("Unit")));
        QStringList systems;
        for (const SnapshotPtr world = last.snapshot(); const SystemInfo& system : world->schedule().systems)
            systems << QString::fromStdString(system.name);
        QCOMPARE(systems.join(' '), "count point rename double");
    }

    void shapesBelongToTheirSystemsAndFrames()
    {
        const QStringList command{testGame("scripted_game"), "0", "draw"};
        const TapeFile linked;
        const TapeFile alone;
        const std::string plain = alone.path() + ".plain.orrery";
        QCOMPARE(record(linked, command).status, 0);
        QCOMPARE(runAlone(command, plain).status, 0);
        QCOMPARE(runOrrery({"convert", QString::fromStdString(plain), QString::fromStdString(alone.path())}).err, "");
        for (const Timeline& timeline : {linked.timeline(), alone.timeline()}) {
            QStringList shapes = shapesIn(timeline);
            QCOMPARE(shapes.removeIf([](const QString& shape) { return shape.startsWith("2 flood, flood: "); }),
                     100'000);
            QCOMPARE(shapes, QStringList({"1 aim, : text 0 0 0 before all", "1 aim, aim: line 1 2 3 to 4 5 6 #000000",
                                          "1 aim, aim: arrow 0 0 0 to -1 0.5 0 #ff8800",
                                          "1 hit, hit: box 1 1 0 to 2 4 0", "1 rest, : text 0 0 0 between systems",
                                          "1 End of frame, : sphere 7 8 9 to 2 0 0 #ffffff",
                                          "2 aim, : text 0 0 0 between frames",
                                          "2 Drawn after the last frame, : text 0 0 0 after all"}));
            VERIFY_CONTAINS(linesOf(timeline), "2 flood: 2 more shapes; a run keeps its first 100000");
        }
    }

    void theExampleDrawsEachBounce()
    {
        const TapeFile file;
        QCOMPARE(record(file, {testGame("homemade_game"), "28"}).status, 0);
        QCOMPARE(shapesIn(file.timeline()), QStringList{"28 bounce, bounce: arrow 0 0 0 to 0 -28 0"});
    }

    void framesEndsTheGameExactlyThere()
    {
        const TapeFile file;
        const ProgramResult result = record(file, {testGame("scripted_game"), "1000000"}, {"--frames", "7", "--json"});
        QCOMPARE(result.status, 0);
        QCOMPARE(result.json()["frames"].toInt(), 7);
        QVERIFY(result.json()["failure"].isNull());
        QVERIFY(file.timeline().back()->endsFrame());
        QCOMPARE(file.timeline().back()->frame(), 7U);
    }

    void aCrashKeepsAllBeforeItAndNamesTheSystem()
    {
        for (const auto& [how, cause] :
             {std::pair("crash", "killed by SIGKILL"), std::pair("exit", "ended with status 3")}) {
            const TapeFile file;
            const ProgramResult result = record(file, {testGame("scripted_game"), "9", how});
            QCOMPARE(result.status, 1);
            VERIFY_CONTAINS(result.err, "System double failed in frame 3: it");
            VERIFY_CONTAINS(result.err, cause);
            const Timeline timeline = file.timeline();
            QCOMPARE(timeline.back()->cause.text(), "double (failed)");
            QCOMPARE(file.changesOf({1}, "Unit.steps"), "1 count 1, 2 count 2, 3 count 3");
            QCOMPARE(linesOf(timeline).endsWith("3 double: about to crash"), how == std::string("crash"));
            VERIFY_CONTAINS(record(file, {testGame("scripted_game"), "1"}).err, "ends in a crash, and is kept as");
        }
    }

    void nonsenseEndsTheRecordingAndNotTheGame()
    {
        const TapeFile file;
        const QString done = QString::fromStdString(file.path()) + ".done";
        const ProgramResult result = record(file, {testGame("scripted_game"), "50", "nonsense", done});
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.err, "no type has the number 127");
        QCOMPARE(file.timeline().back()->frame(), 3U);
        QCOMPARE(resultIn(done), "50");
    }

    void aGameThatEndsNoFrameGetsFramesAndIsTold()
    {
        const TapeFile file;
        const ProgramResult result = record(file, {testGame("scripted_game"), "100000", "unframed"}, {"--frames", "3"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.out, "orrery_end_frame() has not been called, so frames now end before count");
        QVERIFY(file.changesOf({1}, "Unit.steps").endsWith("1 count 200, 2 count 201, 3 count 202"));
    }

    void aProbeThatGivesUpSaysWhy()
    {
        const TapeFile file;
        const ProgramResult result = record(file, {testGame("scripted_game"), "3", "endless"});
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.err, "call orrery_end_frame after the last of each frame");
        QCOMPARE(file.timeline().back()->frame(), 3U);
    }

    void aSlowOrreryLosesNoMomentAndADeadOneStopsNoGame()
    {
        for (const int signal : {SIGCONT, SIGKILL}) {
            const TapeFile file;
            const QString done = QString::fromStdString(file.path()) + ".done";
            QProcess orrery;
            startRecording(orrery, file, {testGame("scripted_game"), "25", "wide", done});
            const auto id = static_cast<pid_t>(orrery.processId());
            QCOMPARE(kill(id, SIGSTOP), 0);
            QTest::qWait(1500); // Far more than fills the ring.
            QVERIFY(!QFile::exists(done));
            QCOMPARE(kill(id, signal), 0);
            QVERIFY(orrery.waitForFinished(200'000));
            QCOMPARE(resultIn(done), "25");
            if (signal == SIGCONT)
                QCOMPARE(file.changesOf({100'000}, "Unit.steps").count("count"), 25);
        }
    }

    void anInterruptEndsBothAndTheRecordingIsWhole()
    {
        const TapeFile file;
        QProcess orrery;
        startRecording(orrery, file, {testGame("scripted_game"), "100000", "slow"});
        QCOMPARE(kill(static_cast<pid_t>(orrery.processId()), SIGINT), 0);
        QVERIFY(orrery.waitForFinished(60'000));
        QCOMPARE(orrery.exitCode(), 0);
        QCOMPARE(file.timeline().front()->cause.text(), "Start");
    }

    void aSecondWorldTakesThePlaceOfTheFirst()
    {
        const Timeline timeline = recordGame({testGame("scripted_game"), "4", "again"});
        const RecordedMoment& last = *timeline.back();
        QCOMPARE(last.count(intrinsic::alive), 2U);
        QVERIFY(recordedJson(last, "2", "Unit").startsWith(R"({"steps": 2,)"));
    }

    void aGameThatCannotBeRecordedCostsNoEarlierFile()
    {
        const TapeFile file;
        const QString path = writeFile(QString::fromStdString(file.path()), "int main() { return 0; }");
        VERIFY_CONTAINS(record(file, {testGame("homemade_game"), "1"}).err, "is no recording, so it is not replaced");
        VERIFY_CONTAINS(runAlone({testGame("homemade_game"), "1"}, file.path()).err,
                        "is no recording, so it is not replaced");
        QCOMPARE(contentsOf(path), "int main() { return 0; }");
        VERIFY_CONTAINS(runOrrery({"record", path, "./game"}).err, "follows two dashes");

        QFile::remove(path);
        QCOMPARE(record(file, {testGame("homemade_game"), "1"}).status, 0);
        const QByteArray earlier = contentsOf(path);
        for (const auto& [command, cause] : std::map<QStringList, QString>{
                 {{"/no/such/game"}, "/no/such/game: it cannot be started: No such file"},
                 {{testGame("homemade_game_off"), "1"}, "no probe had connected"},
                 {{testGame("scripted_game"), "0"}, "when its first system does. Its last output: steps 0"},
                 {{}, "the game's command is missing"}}) {
            const ProgramResult result = record(file, command);
            QCOMPARE(result.status, 2);
            VERIFY_CONTAINS(result.err, cause);
            QCOMPARE(contentsOf(path), earlier);
        }
    }

    void anEnginesHintsAreNotedOnceAndItsFunctionsNamed()
    {
        const TapeFile file;
        const ProgramResult result = record(file, {testGame("scripted_game"), "3", "engine"});
        QCOMPARE(result.err, "orrery: note: One at a time.\norrery: note: No names.\n");
        QVERIFY2(result.out.startsWith("addType<") && result.out.contains("Spot>\n"), qPrintable(result.out));
    }

    void timingsOnlyReachesTheGameAndColoursStayOutOfTheLog()
    {
        const TapeFile file;
        const QStringList command{
            "sh", "-c",
            R"(printf '\033[2m\033[1;32mINFO\033[0m \033]8;;x\033\\link\033]8;;\007\033(B %s\n\033[0m\n' "$ORRERY_TIMINGS_ONLY"; exec "$0" 1)",
            testGame("scripted_game")};
        QCOMPARE(record(file, command, {"--timings-only"}).status, 0);
        QCOMPARE(linesOf(file.timeline()).remove(QRegularExpression("\\d+ \\w*: ")), "INFO link 1\nsteps 1");
        QCOMPARE(record(file, command).status, 0);
        VERIFY_CONTAINS(linesOf(file.timeline()), "INFO link \n");
        VERIFY_CONTAINS(runOrrery({"--timings-only"}).err, "--timings-only needs a game's command");
    }

    void withoutDebugInfoTypesArePresentAndTheFlagIsNamed()
    {
        const TapeFile file;
        const ProgramResult result = record(file, {testGame("homemade_game_bare"), "30"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.err, "no debug info for Motion, so no fields are shown. Compile it with -g");
        const MomentPtr last = file.timeline().back();
        QCOMPARE(last->count(last->schema().require("Motion")), 20U);
        QVERIFY(recordedJson(*last, "2", "Position").startsWith(R"({"x": 20,)"));
    }

    void theGameComputesTheSameWithTheProbeWithoutOrreryAndWithoutIt()
    {
        const TapeFile file;
        const QString plain = runOrrery({"300"}, testGame("homemade_game_off")).out;
        VERIFY_CONTAINS(plain, "bounces in all");
        QCOMPARE(runOrrery({"300"}, testGame("homemade_game")).out, plain);
        QVERIFY(record(file, {testGame("homemade_game"), "300"}).out.startsWith(plain));
    }

    void aGameWritesAFileByItselfAndKeepsThatOfACrash()
    {
        const TapeFile file;
        const QString path = QString::fromStdString(file.path());
        QCOMPARE(runAlone({"sh", "-c", R"("$0" 9 crash; true)", testGame("scripted_game")}, file.path()).status, 0);
        const ProgramResult info = runOrrery({"info", path});
        VERIFY_CONTAINS(info.err, "while double was running; it is read up to frame 3");
        const QByteArray crashed = contentsOf(path);

        for (int run = 0; run < 2; ++run)
            QCOMPARE(runAlone({testGame("homemade_game"), "30"}, file.path()).status, 0);
        QCOMPARE(QFileInfo(path).dir().entryList(QDir::Files), QStringList({"game.crash-1.orrery", "game.orrery"}));
        QCOMPARE(contentsOf(QFileInfo(path).dir().filePath("game.crash-1.orrery")), crashed);
        const ProgramResult query = runOrrery({"query", path, "Position, Motion where Position.x > 90", "--count"});
        QCOMPARE(query.err + query.out, "15\n");

        const ProgramResult refused = runAlone({testGame("homemade_game"), "3"}, "/no/such/folder/game.orrery");
        QCOMPARE(refused.status, 0);
        VERIFY_CONTAINS(refused.err, "nothing is recorded: /no/such/folder/game.orrery: No such file");
    }
};

ORRERY_SUITE(RecordTest)

} // namespace
} // namespace orrery::test

#include "RecordTest.moc"
