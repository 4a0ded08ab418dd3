#include "tests/probe/BevyGames.h"
#include "tests/probe/LiveGames.h"

#include <QCheckBox>
#include <QElapsedTimer>
#include <QLineEdit>

namespace orrery::test {
namespace {

/// Steps and edits a real Bevy game in the window.
class BevyLiveTest : public QObject {
    Q_OBJECT

    static void launch(WindowDriver& ui, const QString& arguments, const QStringList& ticks)
    {
        ui.chooseFromMenuBar({"File", "Run Game…"});
        ui.find<QLineEdit>("gameProgram").setText(bevyGame("small_game"));
        ui.find<QLineEdit>("gameArguments").setText(arguments);
        for (const QString name : {"gameWaits", "gameTimingsOnly"})
            ui.find<QCheckBox>(name).setChecked(ticks.contains(name));
        ui.press(Qt::Key_Return);
        if (!QTest::qWaitFor([&] { return !ui.world().schema().candidates("Schedules", Role::Resource).empty(); },
                             60'000))
            throw Error("the game did not start");
    }

    static void start(WindowDriver& ui)
    {
        launch(ui, "live 100000000", {"gameWaits"});
        awaitWaiting(ui);
    }

    static QJsonObject resource(const WindowDriver& ui, const char* name)
    {
        return QJsonDocument::fromJson(recordedJson(ui.world(), "", name).toUtf8()).object();
    }

    /// What the game's change detection has shown it by the end of the frame.
    static QString seenNext(const WindowDriver& ui)
    {
        placeAfter(ui, Qt::Key_F10);
        return resource(ui, "Seen")["0"].toString();
    }

    /// Returns the refusal, if any. A resource has no entity.
    static QString set(const WindowDriver& ui, const std::string& entity, const char* type,
                       const std::vector<std::pair<FieldPath, Value>>& values)
    {
        QString said;
        const QObject scope;
        connect(&ui.debugger(), &Session::noticed, &scope, [&said](const Notice& notice) { said += notice.text; });
        const TypeId id = ui.world().schema().require(type, entity.empty() ? Role::Resource : Role::Component);
        ui.debugger().apply(edit::SetFields{entity.empty() ? Entity() : findEntity(ui.world(), entity), id, values});
        ui.settle();
        return said;
    }

    static void end(const WindowDriver& ui)
    {
        ui.chooseFromMenuBar({"File", "End Game"});
        EVENTUALLY(!ui.debugger().status().holdsGame);
    }

private Q_SLOTS:
    void initTestCase()
    {
        if (!hasBevyGames())
            QSKIP(needsBevy);
    }

    void stepsAndBreakpointsHoldTheRealGame()
    {
        WindowDriver ui;
        start(ui);
        QCOMPARE(place(ui), "0 Start");
        QCOMPARE(placeAfter(ui, Qt::Key_F10), "1 End of frame");
        using enum Breakpoint::Kind;
        ui.debugger().setBreakpoints({{AfterSystem, "tick"}});
        QCOMPARE(placeAfter(ui, Qt::Key_F5), "2 tick");

        // The game has not run on, or `watch` would miss this in the same frame.
        QCOMPARE(set(ui, "", "Gold", {{{"0"}, 3}}), "");
        QCOMPARE(placeAfter(ui, Qt::Key_F11), "2 watch");
        QCOMPARE(resource(ui, "Seen")["0"].toString(), "gold 3");
        // An edit just after a system is news to its next run.
        QCOMPARE(set(ui, "", "Gold", {{{"0"}, 4}}), "");
        QCOMPARE(placeAfter(ui, Qt::Key_F5), "3 tick");
        QCOMPARE(placeAfter(ui, Qt::Key_F11), "3 watch");
        QCOMPARE(resource(ui, "Seen")["0"].toString(), "gold 4");

        ui.debugger().setBreakpoints({});
        ui.press(Qt::Key_F5);
        EVENTUALLY(ui.debugger().moment().recorded()->frame() > 20);
        placeAfter(ui, Qt::Key_F5);
        placeAfter(ui, Qt::Key_F10);
        const int frame = resource(ui, "Clock")["frame"].toInt();
        QCOMPARE(placeAfter(ui, Qt::Key_F10), QString("%1 End of frame").arg(frame + 1));
        end(ui);
    }

    void theGameSeesEachKindOfEditAsAChange()
    {
        WindowDriver ui;
        start(ui);
        VERIFY_CONTAINS(seenNext(ui), "level: 1");
        QCOMPARE(seenNext(ui), "");

        ui.debugger().select({findEntity(ui.world(), "hero")});
        ui.settle();
        ui.edit("componentTree", {"Hero", "level"}, 1, "7");
        QCOMPARE(seenNext(ui),
                 "Hero { level: 7, title: 'page', order: Wait, loot: [1], skills: {'bow': 1}, rune: 'a' }");
        const auto seenAfter = [&ui](const std::string& entity, const char* type, const FieldPath& path,
                                     const Value& value) {
            const QString refusal = set(ui, entity, type, {{path, value}});
            return refusal.isEmpty() ? seenNext(ui) : refusal;
        };
        VERIFY_CONTAINS(seenAfter("hero", "Hero", {"title"}, "knight of Ærø"), "title: 'knight of Ærø'");
        VERIFY_CONTAINS(seenAfter("hero", "Hero", {"order", "enum"}, "March"), "order: March { miles: 0 }");
        VERIFY_CONTAINS(seenAfter("hero", "Hero", {"order", "miles"}, 9), "order: March { miles: 9 }");
        VERIFY_CONTAINS(seenAfter("hero", "Hero", {"order", "enum"}, "Wait"), "order: Wait");
        VERIFY_CONTAINS(seenAfter("hero", "Hero", {"loot"}, Value::List{4, 5, 6}), "loot: [4, 5, 6]");
        VERIFY_CONTAINS(seenAfter("hero", "Hero", {"loot"}, Value::List{}), "loot: []");
        VERIFY_CONTAINS(seenAfter("hero", "Hero", {"skills", "map entries", "0", "value"}, 8), "skills: {'bow': 8}");
        QCOMPARE(seenAfter("", "Gold", {"0"}, 50), "gold 50");
        QCOMPARE(seenAfter("hero", "Rank", {"0"}, 2), "rank 2");

        const Entity fort = findEntity(ui.world(), "fort");
        QCOMPARE(seenAfter("hero", "Friend", {"0"}, fort), "friend fort");
        QCOMPARE(seenAfter("hero", "ChildOf", {"0"}, fort), "children of fort");
        QCOMPARE(entityPath(ui.world(), findEntity(ui.world(), "hero")), "fort.hero");
        QCOMPARE(seenNext(ui), "");
        end(ui);
    }

    void aRefusedEditChangesNothing()
    {
        WindowDriver ui;
        start(ui);
        seenNext(ui);
        const QString before = recordedJson(ui.world(), "hero", "Hero");
        VERIFY_CONTAINS(set(ui, "hero", "Hero", {{{"level"}, 9}, {{"rune"}, "'b'"}}), "but not set it");
        VERIFY_CONTAINS(set(ui, "hero", "Hero", {{{"level"}, 9}, {{"skills", "map entries", "0", "key"}, "axe"}}),
                        "not its keys");
        VERIFY_CONTAINS(set(ui, "hero", "Hero", {{{"order", "miles"}, 2}}), "order.miles");
        VERIFY_CONTAINS(set(ui, "camp", "Children", {{{"0"}, Value::List{}}}), "edit the other");
        QCOMPARE(seenNext(ui), "");
        QCOMPARE(recordedJson(ui.world(), "hero", "Hero"), before);
        QCOMPARE(entityPath(ui.world(), findEntity(ui.world(), "hero")), "camp.hero");
        end(ui);
    }

    void aPauseIsNoPartOfTheGamesTime()
    {
        WindowDriver ui;
        start(ui);
        seenNext(ui);
        ui.debugger().setBreakpoints({{Breakpoint::Kind::AfterSystem, "tick"}});
        placeAfter(ui, Qt::Key_F5);
        // However slow the machine is, the game can have run only while a key's step was under way.
        QElapsedTimer whole;
        whole.start();
        qint64 paused = 0;
        for (const Qt::Key key : {Qt::Key_F10, Qt::Key_F5}) {
            QElapsedTimer pause;
            pause.start();
            QTest::qWait(1000);
            paused += pause.elapsed();
            placeAfter(ui, key);
        }
        QCOMPARE(place(ui), "3 tick");
        const double delta = resource(ui, "Clock")["delta"].toDouble();
        const auto unpaused = static_cast<double>(whole.elapsed() - paused) / 1000;
        QVERIFY2(delta > 0 && delta < unpaused + 0.9, qPrintable(QString::number(delta)));
        end(ui);
    }

    /// Such a game is mostly asleep, so the pause comes as a frame begins.
    void stepsAfterAPauseBetweenFramesAreOrdinaryFrames()
    {
        WindowDriver ui;
        QElapsedTimer running;
        running.start();
        launch(ui, "paced 100000000", {});
        EVENTUALLY(ui.debugger().moment().recorded()->frame() > 15);
        placeAfter(ui, Qt::Key_F5);
        const qint64 beforePause = running.elapsed();
        QTest::qSleep(static_cast<int>(beforePause));
        std::vector<double> deltas;
        for (int step = 0; step < 3; ++step) {
            placeAfter(ui, Qt::Key_F10);
            deltas.push_back(resource(ui, "Clock")["delta"].toDouble());
        }
        QVERIFY(deltas[0] * 1000 < static_cast<double>(beforePause));
        QVERIFY(deltas[1] >= 0.04);
        QCOMPARE(deltas[2], deltas[1]);
        end(ui);
    }

    void aPanicShowsItsSystem()
    {
        WindowDriver ui;
        launch(ui, "failures 9", {});
        EVENTUALLY(place(ui) == "4 explode (failed)");
        EVENTUALLY(!ui.debugger().status().holdsGame);
    }

    void withTimingsOnlyAFrameHasLanes()
    {
        WindowDriver ui;
        launch(ui, "lanes 100000000", {"gameWaits", "gameTimingsOnly"});
        awaitWaiting(ui);
        QCOMPARE(placeAfter(ui, Qt::Key_F10), "1 End of frame");
        QVERIFY(ui.debugger().moment().recorded()->trace()->threadCount > 1);
        QCOMPARE(set(ui, "", "Meetings", {{{"0"}, 40}}), "");
        QCOMPARE(placeAfter(ui, Qt::Key_F10), "2 End of frame");
        QCOMPARE(resource(ui, "Meetings")["0"].toInt(), 41);
        end(ui);
    }
};

ORRERY_SUITE(BevyLiveTest)

} // namespace
} // namespace orrery::test

#include "BevyLiveTest.moc"
