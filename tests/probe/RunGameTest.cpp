#include "ecs/base/Bytes.h"
#include "inspector/games/ProbeLink.h"
#include "inspector/games/RunningGame.h"
#include "tests/probe/Games.h"
#include "tests/probe/LiveGames.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QToolButton>

#include <random>

#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

namespace orrery::test {
namespace {

class RunGameTest : public QObject {
    Q_OBJECT

    static void start(WindowDriver& ui, const QString& arguments, bool waits = true)
    {
        ui.chooseFromMenuBar({"File", "Run Game…"});
        ui.find<QLineEdit>("gameProgram").setText(testGame("scripted_game"));
        ui.find<QLineEdit>("gameArguments").setText(arguments);
        ui.find<QCheckBox>("gameWaits").setChecked(waits);
        ui.press(Qt::Key_Return);
        if (!QTest::qWaitFor([&] { return !ui.world().schema().candidates("Unit").empty(); }, 60'000))
            throw Error("the game did not start");
        if (waits)
            awaitWaiting(ui);
    }

    static QString refusalOf(const WindowDriver& ui, const FieldPath& path, const Value& value,
                             const char* type = "Unit")
    {
        QString said;
        const QObject scope;
        connect(&ui.debugger(), &Session::noticed, &scope, [&said](const Notice& notice) { said += notice.text; });
        ui.debugger().apply(edit::SetFields{{1}, ui.world().schema().require(type), {{path, value}}});
        ui.settle();
        return said;
    }

private Q_SLOTS:
    void stepsStopTheRealGameAndAnEditLandsInItsMemory()
    {
        WindowDriver ui;
        const QString done = ui.scratchFile("done");
        start(ui, "6 slow " + done);
        QCOMPARE(place(ui), "0 Start");
        QCOMPARE(placeAfter(ui, Qt::Key_F11), "1 count");
        QCOMPARE(placeAfter(ui, Qt::Key_F11), "1 point");
        QCOMPARE(placeAfter(ui, Qt::Key_F10), "1 End of frame");
        QCOMPARE(placeAfter(ui, Qt::Key_F11), "2 count");

        ui.debugger().select({{1}});
        ui.settle();
        ui.edit("componentTree", {"Unit", "steps"}, 1, "100");
        QCOMPARE(place(ui), "2 Set Unit.steps of #1");
        QCOMPARE(refusalOf(ui, {"level"}, -3) + refusalOf(ui, {"code"}, "xyz") + refusalOf(ui, {"mood"}, "Cross"), "");
        VERIFY_CONTAINS(refusalOf(ui, {"level"}, 4), "too large for its bit field");
        VERIFY_CONTAINS(refusalOf(ui, {"code"}, "four"), "too long for its array");
        VERIFY_CONTAINS(refusalOf(ui, {"text"}, "other", "Label"), "only the game can change");
        QCOMPARE(refusalOf(ui, {"rank"}, 8, "Label"), "");
        QCOMPARE(placeAfter(ui, Qt::Key_F10), "2 End of frame");
        QCOMPARE(recordedJson(ui.world(), "1", "Unit"),
                 R"({"steps": 100, "mood": "Cross", "twice": 200, "level": -3, "code": "xyz"})");

        ui.press(Qt::Key_F5);
        QCOMPARE(resultIn(done), "104");
        EVENTUALLY(!ui.debugger().status().holdsGame);
        QCOMPARE(ui.debugger().moment().recorded()->frame(), 6U);
        QVERIFY(!ui.debugger().status().playing);
    }

    void aStepPassesOverTheEnginesSystemsThatChangeNothing()
    {
        WindowDriver ui;
        QStringList said;
        connect(&ui.debugger(), &Session::noticed, &ui.window(),
                [&said](const Notice& notice) { said << notice.text; });
        start(ui, "100000 engine");
        QCOMPARE(placeAfter(ui, Qt::Key_F10), "1 End of frame");
        QCOMPARE(placeAfter(ui, Qt::Key_F11), "2 count");
        QCOMPARE(placeAfter(ui, Qt::Key_F11), "2 double");
        QCOMPARE(said.join(' '), "One at a time. No names.");
        ui.chooseFromMenuBar({"File", "End Game"});
        EVENTUALLY(!ui.debugger().status().holdsGame);
        disconnect(&ui.debugger(), &Session::noticed, &ui.window(), nullptr);
    }

    void aBuildShowsItsProgressAndThenAllOfItsErrors()
    {
        WindowDriver ui;
        const QString tool = writeFile(ui.scratchFile("build-tool"), R"(#!/bin/sh
echo "in $(pwd -P) with $1 $ORRERY_TIMINGS_ONLY"
printf '\033[1;32m   Compiling\033[0m <b>game</b>\n'
for turn in $(seq 1200); do [ -e "$0.go" ] || sleep 0.05; done
seq 100
exit 101
)");
        QFile::setPermissions(tool, QFile::permissions(tool) | QFile::ExeOwner);
        const QByteArray path = qgetenv("PATH");
        const auto restore = qScopeGuard([&path] { qputenv("PATH", path); });
        qputenv("PATH", QFileInfo(tool).path().toUtf8() + ':' + path);
        const Document& document = ui.window().document();
        const auto run = [&ui](const QString& program, const QString& arguments) {
            ui.chooseFromMenuBar({"File", "Run Game…"});
            ui.find<QLineEdit>("gameProgram").setText(program);
            ui.find<QLineEdit>("gameArguments").setText(arguments);
            ui.find<QCheckBox>("gameTimingsOnly").setChecked(true);
            ui.find<QDialog>().accept();
        };
        run("build-tool run", "");
        EVENTUALLY(document.activity() == "build-tool: Compiling <b>game</b>");
        ui.click(ui.find<QToolButton>("cancelWork"));
        QCOMPARE(document.activity(), "");

        writeFile(tool + ".go", "");
        run(tool, "run");
        EVENTUALLY(!ui.all<QPlainTextEdit>("programOutput").isEmpty());
        const QString output = ui.find<QPlainTextEdit>("programOutput").toPlainText();
        VERIFY_CONTAINS(output,
                        "in " + QDir::current().canonicalPath() + " with run 1\n   Compiling <b>game</b>\n1\n2\n");
        VERIFY_CONTAINS(ui.answer(QMessageBox::Ok), "it ended with status 101 before any probe had connected");
    }

    void breakpointsHoldTheGameAtThatVerySystem()
    {
        WindowDriver ui;
        start(ui, "100000 slow");
        Debugger& debugger = ui.debugger();
        using enum Breakpoint::Kind;
        debugger.addBreakpoint({AfterSystem, "rename"}); // The game has not told of it yet.
        QCOMPARE(placeAfter(ui, Qt::Key_F5), "4 rename");
        QVERIFY(!errorOf([&] { debugger.addBreakpoint({StartsMatching, "Unit where"}); }).isEmpty());
        debugger.setBreakpoints({{StartsMatching, "Unit where Unit.twice > 41"}});
        QCOMPARE(placeAfter(ui, Qt::Key_F5), "21 double");
        QVERIFY(debugger.moment().isLatest());

        // It runs only in every fourth frame, though it is listed in all. No debugger is attached to trap into.
        debugger.setBreakpoints({{BeforeSystem, "rename"}});
        ui.find<QListWidget>("breakpointList").setCurrentRow(0);
        ui.clickAction("Trap into Debugger");
        QVERIFY(debugger.breakpoints().front().traps);
        QCOMPARE(placeAfter(ui, Qt::Key_F5), "24 point");
        QCOMPARE(placeAfter(ui, Qt::Key_F5), "28 point");
        QCOMPARE(placeAfter(ui, Qt::Key_F11), "28 rename");
        ui.chooseFromMenuBar({"File", "End Game"});
        EVENTUALLY(!debugger.status().holdsGame);
        QCOMPARE(place(ui), "28 rename");
    }

    void goingBackLeavesTheGameWaiting()
    {
        WindowDriver ui;
        start(ui, "100000 slow", false);
        Debugger& debugger = ui.debugger();
        EVENTUALLY(debugger.moment().recorded()->frame() > 5);
        debugger.submit(request::Seek{1});
        awaitWaiting(ui);
        QCOMPARE(place(ui), "1 count");
        const MomentPtr latest = debugger.moment().timeline.back();
        VERIFY_CONTAINS(refusalOf(ui, {"steps"}, 5), "The past of a game cannot be edited");
        QCOMPARE(placeAfter(ui, Qt::Key_F11), "1 point");
        QTest::qWait(200);
        QCOMPARE(debugger.moment().timeline.back()->position, latest->position);

        // Play replays the last moments, and then lets the game go on.
        debugger.submit(request::Seek{latest->position - 3});
        ui.press(Qt::Key_F5);
        EVENTUALLY(debugger.moment().recorded()->frame() > latest->frame() + 2);
        placeAfter(ui, Qt::Key_F5);
        QVERIFY(debugger.moment().isLatest());
        ui.chooseFromMenuBar({"File", "End Game"});
        EVENTUALLY(!debugger.status().holdsGame);
    }

    void aGameThatRunsAgainHasItsBreakpointsFromTheStart()
    {
        WindowDriver ui;
        start(ui, "5", false);
        EVENTUALLY(!ui.debugger().status().holdsGame);
        ui.debugger().setBreakpoints({{Breakpoint::Kind::AfterSystem, "count"}});
        ui.debugger().show({"query", "select count()"});
        ui.chooseFromMenuBar({"File", "Run Game Again"});
        EVENTUALLY(ui.debugger().status().holdsGame);
        awaitWaiting(ui);
        QCOMPARE(place(ui), "1 count");
        QCOMPARE(ui.debugger().shownQuery(), "select count()");
        QCOMPARE(placeAfter(ui, Qt::Key_F5), "2 count");
    }

    void aBreakpointThatLooksBackStopsTheRealGame()
    {
        WindowDriver ui;
        start(ui, "6");
        ui.debugger().setBreakpoints({{Breakpoint::Kind::StartsMatching, "Unit where was(Unit.steps, 2) == 2"}});
        QCOMPARE(placeAfter(ui, Qt::Key_F5), "4 count");
        ui.chooseFromMenuBar({"File", "End Game"});
        EVENTUALLY(!ui.debugger().status().holdsGame);
    }

    void aWaitingGameRunsOnWhenTheWindowLetsGo()
    {
        for (const QString item : {"Detach", "New"}) {
            WindowDriver ui;
            const QString done = ui.scratchFile("done");
            start(ui, "6 slow " + done);
            ui.chooseFromMenuBar({"File", item});
            QCOMPARE(resultIn(done), "6");
        }
    }

    void aCrashShowsTheSystemThatWasRunning()
    {
        WindowDriver ui;
        start(ui, "9 crash", false);
        EVENTUALLY(place(ui) == "3 double (failed)");
        EVENTUALLY(!ui.debugger().whyNot(Ability::Change).isEmpty());
        ui.chooseFromMenuBar({"File", "New"});
        VERIFY_CONTAINS(ui.answer(QMessageBox::Cancel), "The history of this crash is not saved");
        QCOMPARE(place(ui), "3 double (failed)");
    }

    void anotherUserGetsNothingFromTheLink()
    {
        using namespace std::chrono_literals;
        if (geteuid() != 0)
            QSKIP("Only root can be another user.");
        const GameOutput output({});
        ProbeLink link(output.file());
        sockaddr_un address{AF_UNIX, {}};
        const std::size_t size = offsetof(sockaddr_un, sun_path) + 1 + link.name().copy(&address.sun_path[1], 100);
        const auto bytesReadBy = [&](uid_t user) {
            const pid_t child = fork();
            if (char byte = 0; child == 0) {
                const int end = setuid(user) == 0 ? socket(AF_UNIX, SOCK_STREAM, 0) : -1;
                const bool isConnected =
                    ::connect(end, reinterpret_cast<sockaddr*>(&address), static_cast<socklen_t>(size)) == 0;
                _exit(isConnected ? static_cast<int>(read(end, &byte, 1)) : 99);
            }
            int status = 0;
            while (waitpid(child, &status, WNOHANG) == 0)
                link.read(10ms);
            return WEXITSTATUS(status);
        };
        QCOMPARE(bytesReadBy(65534), 0);
        QCOMPARE(link.peer(), 0);
        QCOMPARE(bytesReadBy(0), 1);
    }

    void noCommandsHarmTheGame()
    {
        using namespace std::chrono_literals;
        const QTemporaryDir folder;
        for (unsigned seed = 0; seed < 40; ++seed) {
            const GameOutput output({});
            ProbeLink link(output.file());
            const QString done = folder.filePath(QString::number(seed));
            GameProcess game({{testGame("scripted_game").toStdString(), "20", "fast", done.toStdString()}}, link.name(),
                             output.file());
            std::mt19937 random(seed);
            // First come the game's questions. Some get a layout that lies far outside the type.
            for (int answers = 0; answers < 4; ++answers) {
                detail::ByteWriter layout;
                layout.text("");
                layout.varint(0);
                layout.text("");
                for (const std::uint64_t number :
                     {std::uint64_t{ORRERY_BYTES}, std::uint64_t{seed % 4 == 0 ? random() : 0}, 2UL, 0UL, 0UL})
                    layout.varint(number);
                link.send(ProbeLink::Command::Layout, layout.bytes);
            }
            for (int commands = 0; commands < 200; ++commands) {
                std::string payload(random() % 12, '\0');
                std::ranges::generate(
                    payload, [&random] { return static_cast<char>(random() % (random() % 4 == 0 ? 256 : 4)); });
                link.send(static_cast<ProbeLink::Command>(random() % 9), payload);
            }
            while (link.peer() == 0 || !link.read(20ms).empty())
                link.read(20ms);
            link.close();
            EVENTUALLY(game.hasExited());
            QCOMPARE(game.failure(), "");
            QVERIFY(QFile::exists(done));
        }
    }
};

ORRERY_SUITE(RunGameTest)

} // namespace
} // namespace orrery::test

#include "RunGameTest.moc"
