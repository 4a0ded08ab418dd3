#include "tests/support/Program.h"
#include "tests/support/ScheduledGame.h"
#include "tests/support/WindowDriver.h"

#include <QLabel>
#include <QMenu>
#include <QTreeView>

namespace orrery::test {
namespace {

/// The window and the subcommands, on a game whose engine has schedules and systems of its own.
class ManySystemsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_file =
        writeFile(m_folder.filePath("game.orrery"), QByteArray::fromStdString(ScheduledGame::threeFrames()));

    void openAtEnd(WindowDriver& ui) const
    {
        ui.open(m_file);
        ui.debugger().submit(request::Seek{25, request::Stride::Frame});
        ui.settle();
    }

    static QString topRowsOf(const WindowDriver& ui, const QString& name)
    {
        const auto& view = ui.find<QTreeView>(name);
        QStringList rows;
        for (int row = 0; row < view.model()->rowCount(); ++row) {
            if (!view.isRowHidden(row, {}))
                rows << view.model()->index(row, 0).data().toString();
        }
        return rows.join(", ");
    }

    static QString causesAfter(const WindowDriver& ui, int presses, Qt::KeyboardModifiers modifiers)
    {
        QStringList causes;
        for (int press = 0; press < presses; ++press) {
            ui.press(Qt::Key_F11, modifiers);
            causes << QString::fromStdString(ui.debugger().moment().recorded()->cause.text());
        }
        return causes.join(", ");
    }

private Q_SLOTS:
    void blameGivesPlacesAndTheOriginOfCommands()
    {
        const ProgramResult result = runOrrery({"blame", m_file, "20v3", "Health.hp"});
        QCOMPARE(result.out, "Frame  System          Old  New  Place\n"
                             "1      spawn (queued)  -    1    spawn.rs:7:5\n"
                             "2      spawn (queued)  1    -    spawn.rs:8:5\n");
        QCOMPARE(result.err, "orrery: note: Turn on places.\n");
        const QJsonValue first = runOrrery({"blame", m_file, "20v3", "Health.hp", "--json"}).json()["changes"][0];
        QCOMPARE(first["system"].toString() + ' ' + first["place"].toString(), "spawn spawn.rs:7:5");
        QCOMPARE(runOrrery({"query", m_file, "Enemy", "--json"}).json()[0]["id"].toString(), "13v0");
        VERIFY_CONTAINS(runOrrery({"query", m_file, "Enemy", "--csv"}).out, "\n13v0,");
    }

    void theGamesOwnComponentsComeFirstAndStandForNames()
    {
        WindowDriver ui;
        openAtEnd(ui);
        QCOMPARE(topRowsOf(ui, "entityTree"), "Brain, Enemy");
        ui.debugger().select({ScheduledGame::hero});
        ui.settle();
        VERIFY_CONTAINS(topRowsOf(ui, "componentTree"), "Brain, Health");
    }

    void whatAnotherVariantCarriesIsNotThere()
    {
        ScheduledGame game;
        const auto mode = static_cast<ScheduledGame::Type>(9);
        game.declare(mode, 0, R"({"name": "Mode", "fields": [
            {"name": "enum", "type": "enum", "of": "u8", "values": ["Rest", "Walk"]},
            {"name": "0", "type": "u8", "imported": {"variants": ["Walk"]}}]})");
        game.row(mode, ScheduledGame::hero, {'\0', '\0'});
        game.row(mode, ScheduledGame::orc, {'\1', '\0'});
        game.message(15, "");
        const QString file = writeFile(m_folder.filePath("modes.orrery"), QByteArray::fromStdString(game.bytes));
        const QJsonArray rows = runOrrery({"query", file, "Mode where Mode.0 < 1", "--json"}).json().array();
        QCOMPARE(rows.size(), 1);
        QCOMPARE(rows[0]["id"].toString(), "13v0");
        VERIFY_CONTAINS(runOrrery({"why", file, "12v0", "Mode"}).out, R"({"enum": "Rest"})");
    }

    void blameDoesNotCallAnUnseenValueUnchanged()
    {
        const ProgramResult result = runOrrery({"blame", m_file, "12v0", "Brain"});
        QCOMPARE(result.out, "");
        VERIFY_CONTAINS(result.err, "only its coming and going can be told. It is not reflected.");
        QCOMPARE(runOrrery({"blame", m_file, "12v0", "Brain", "--json"}).json()["exact"], false);

        WindowDriver ui;
        openAtEnd(ui);
        ui.debugger().show(
            {.panel = "blame", .field = Subject::named(ui.world().schema(), ScheduledGame::hero, "Brain")});
        ui.settle();
        VERIFY_CONTAINS(topRowsOf(ui, "blame"), "Its value is not recorded");
    }

    void explainGivesTheReasonOfTheNearestQuery()
    {
        ScheduledGame game;
        const std::string systems =
            R"({"systems": [{"name": "aim", "queries": [{"text": "Enemy"}, {"text": "Health, !Brain"}]}]})";
        game.message(3, static_cast<char>(systems.size()) + systems);
        game.message(15, "");
        WindowDriver ui;
        ui.open(writeFile(m_folder.filePath("aim.orrery"), QByteArray::fromStdString(game.bytes)));
        ui.debugger().select({ScheduledGame::hero});
        ui.settle();
        VERIFY_CONTAINS(ui.text("explanation", {"aim"}, 2), "has Brain");
    }

    void whyTakesAPathAndTellsOfSkips()
    {
        const auto why = [this](const QString& system) {
            return runOrrery({"why", m_file, "12v0", "--system", system});
        };
        QCOMPARE(why("game::combat::strike").status, 0);
        VERIFY_CONTAINS(why("game::heal").err,
                        "2 systems have the path \"game::heal\"; give one of their names: heal, spawn");
        const QString skipped = why("heal").out.simplified();
        VERIFY_CONTAINS(skipped, "#12v0 matches, and the system did not run.");
        VERIFY_CONTAINS(skipped, "FAIL ran at its last turn its run condition was false");
        VERIFY_CONTAINS(runOrrery({"info", m_file}).out.simplified(), "hurt Update heal Update did not run");
    }

    void theEnginesSystemsAreListedOnRequest()
    {
        WindowDriver ui;
        openAtEnd(ui);
        QCOMPARE(topRowsOf(ui, "systemList"), "hurt, heal, spawn, End of frame");
        QCOMPARE(ui.text("systemList", {"hurt"}, 3), "≤2");
        const QModelIndex heal = ui.cell("systemList", {"heal"});
        VERIFY_CONTAINS(heal.data(Qt::ToolTipRole).toString(), "Did not run: its run condition was false");
        QVERIFY(heal.data(Qt::ForegroundRole) != ui.cell("systemList", {"hurt"}).data(Qt::ForegroundRole));
        const auto& list = ui.find<QTreeView>("systemList");
        QVERIFY(list.visualRect(ui.cell("systemList", {"hurt"})).height() >
                list.visualRect(heal).height()); // Its heading.
        QCOMPARE(ui.label("namesHint"), "Turn on names.");
        QCOMPARE(ui.label("threadsHint"), "One <b>at a time</b>.");
        QCOMPARE(ui.find<QLabel>("threadsHint").textFormat(), Qt::PlainText);
        ui.clickAction("Show the Engine's Systems");
        QCOMPARE(topRowsOf(ui, "systemList"), "tick, idle, hurt, heal, spawn, rest, End of frame");

        ui.click("systemList", {"hurt"});
        QCOMPARE(ui.label("systemSchedule") + ' ' + ui.label("systemPath"), "Update game::combat::strike");
        QCOMPARE(ui.label("systemWaits"), "idle: its schedule comes first");
        ui.clickAction("Show Its Query");
        const QList<QAction*> queries = ui.find<QMenu>().actions();
        QCOMPARE(queries.size(), 2);
        QCOMPARE(queries.back()->text(), "Health, Enemy");
        ui.find<QMenu>().close();
    }

    void theSelectionExplainAndBlameTellWhatTheGameSaid()
    {
        WindowDriver ui;
        openAtEnd(ui);
        ui.debugger().select({ScheduledGame::hero});
        ui.settle();
        QCOMPARE(topRowsOf(ui, "explanation"),
                 "hurt, heal, spawn, The engine's that do not (1), The engine's others (2)");
        QCOMPARE(ui.text("explanation", {"heal"}, 2), "it did not run: its run condition was false");
        QCOMPARE(ui.text("explanation", {"spawn"}, 2), "it has no query");
        QCOMPARE(ui.text("componentTree", {"Brain"}, 1), "It is not reflected.");
        VERIFY_CONTAINS(ui.cell("componentTree", {"Health", "hp"}, 5).data(Qt::ToolTipRole).toString(),
                        "at main.rs:4:9");
        ui.chooseInBox("explained", "hurt");
        QCOMPARE(ui.text("explanation", {"#12v0 matches", "Health, Enemy, Changed<Health>", "Enemy"}, 1), "fail");

        ui.debugger().show(
            {.panel = "blame", .field = Subject::named(ui.world().schema(), ScheduledGame::orc, "Health.hp")});
        ui.settle();
        QCOMPARE(ui.rowText("blame", {"2"}), "2 | hurt | 10 | 11 | main.rs:5:9");
        QVERIFY(!ui.find<QTreeView>("blame").isColumnHidden(4));
        QCOMPARE(ui.label("placesHint"), "Turn on places.");
        QCOMPARE(topRowsOf(ui, "changes"),
                 "tick, hurt, spawn: no change, commands of spawn: no change, End of frame: no change");
        QCOMPARE(ui.text("changes", {"hurt", "Health*", "#12v0*"}, 0), "#12v0  Health.hp, at main.rs:4:9");
    }

    void stepsPassOverTheEnginesSystemsThatChangedNothing()
    {
        WindowDriver ui;
        ui.open(m_file);
        ui.debugger().submit(request::Seek{0});
        QCOMPARE(causesAfter(ui, 6, {}), "tick, hurt, heal, spawn, commands of spawn, End of frame");
        QCOMPARE(causesAfter(ui, 5, Qt::ShiftModifier), "commands of spawn, spawn, heal, hurt, tick");
        QCOMPARE(causesAfter(ui, 1, Qt::ControlModifier), "hurt");
    }

    void aThreadKeepsItsLaneInAFrameWithoutWork()
    {
        ScheduledGame game;
        for (char frame = 1; frame <= 2; ++frame) {
            game.message(4, {frame});
            game.endSystem("hurt", "", frame == 1 ? 2 : 1);
            game.endSystem("heal");
            game.row(ScheduledGame::Type::Health, ScheduledGame::hero, {frame});
            game.message(11, std::string("\6\0\14hurt to heal", 15));
            game.message(10, "");
        }
        game.message(15, "");
        WindowDriver ui;
        ui.open(writeFile(ui.scratchFile("threads.orrery"), QByteArray::fromStdString(game.bytes)));
        ui.debugger().submit(request::Seek{8});
        ui.settle();
        const FrameTrace& trace = *ui.debugger().moment().trace;
        QCOMPARE(trace.threadCount, 3U);
        QCOMPARE(trace.runs.front().time.thread, 1U);
        QVERIFY(ui.find<QWidget>("batchChart").isVisible());
    }
};

ORRERY_SUITE(ManySystemsTest)

} // namespace
} // namespace orrery::test

#include "ManySystemsTest.moc"
