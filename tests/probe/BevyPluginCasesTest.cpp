#include "tests/probe/BevyGames.h"
#include "tests/support/DrawnShapes.h"

#include <QRegularExpression>

namespace orrery::test {
namespace {

/// Records the plugin's example, and the scripts of tests/bevy's small game.
class BevyPluginCasesTest : public QObject {
    Q_OBJECT

    static BevyRecording script(const QString& name, int frames, const QStringList& options = {})
    {
        return BevyRecording({bevyGame("small_game"), name, QString::number(frames)}, options);
    }

    /// With the options of one of the builds in tests/bevy/run, so that Cargo has nothing to compile.
    static BevyRecording arena(const QStringList& options)
    {
        const QString manifest = ORRERY_SOURCE_DIR "/Cargo.toml";
        return BevyRecording(
            QStringList{"cargo", "run", "--locked", "--manifest-path", manifest, "--example", "arena"} + options);
    }

    static QString systemsOf(const RecordedMoment& moment)
    {
        const SnapshotPtr world = moment.snapshot();
        QStringList names;
        for (const SystemInfo& system : world->schedule().systems) {
            if (!system.isBuiltIn && !system.isSync)
                names << QString::fromStdString(system.name);
        }
        return names.join(", ");
    }

private Q_SLOTS:
    void initTestCase()
    {
        if (!hasBevyGames())
            QSKIP(needsBevy);
    }

    void blameFindsTheExamplesBug()
    {
        const BevyRecording game = arena({"--features", "game/places"});
        QCOMPARE(game.result.status, 0);
        VERIFY_CONTAINS(game.result.out, "Cleo has 125 hit points");
        VERIFY_CONTAINS(game.result.err, "Systems run one at a time");
        QVERIFY2(!game.result.err.contains("Cargo feature"), qPrintable(game.result.err));

        QCOMPARE(systemsOf(*game.timeline().front()),
                 "enter_arena, strike, rest, choose_stances, hand_out_potion, drink_potions, carry_off_fallen");

        const QString blamed = runOrrery({"blame", game.path, "Cleo", "Health.points"}).out;
        const auto first = QRegularExpression(R"(\n\d+ +(\w+) +\d\d +1\d[1-9] +(\S+):(\d+):\d+\n)").match(blamed);
        QCOMPARE(first.captured(1), "drink_potions");
        const QByteArrayList source = contentsOf(ORRERY_SOURCE_DIR "/" + first.captured(2)).split('\n');
        VERIFY_CONTAINS(source.value(first.captured(3).toInt() - 1), "health.points += potion.strength");

        const ProgramResult why = runOrrery({"why", game.path, "Cleo", "--system", "drink_potions"});
        QCOMPARE(why.status, 1);
        QVERIFY2(why.out.contains(QRegularExpression("FAIL +Potion")), qPrintable(why.out));
        VERIFY_CONTAINS(runOrrery({"why", game.path, "Cleo", "--system", "choose_stances"}).out,
                        "its run condition on_timer was false");
    }

    void aBuildWithoutNamesOrPlacesSaysWhichFeaturesItLacks()
    {
        const BevyRecording game = arena({"--package", "orrery_bevy", "--no-default-features"});
        VERIFY_CONTAINS(game.result.err, "Cargo feature debug");
        VERIFY_CONTAINS(game.authorsOf("Cleo", "Health.points"), "83 PostUpdate_1");
        const ProgramResult blamed = runOrrery({"blame", game.path, "Cleo", "Health.points"});
        VERIFY_CONTAINS(blamed.out + blamed.err + game.result.err, "Cargo feature track_location");
    }

    void valuesHaveTheirTrueTypes()
    {
        const BevyRecording game = script("values", 1);
        const MomentPtr last = game.timeline().back();
        QCOMPARE(recordedJson(*last, "sample", "Plain"),
                 R"({"small": 200, "large": -5, "place": {"x": 1, "y": 2.5, "z": 3}, )"
                 R"("pair": {"0": true, "1": [-1, 2]}})");
        QCOMPARE(
            recordedJson(*last, "sample", "Rich"),
            R"({"wait": {"secs": 1, "nanos": 500000000}, "maybe": {"enum": "Some", "0": 4}, )"
            R"("prices": {"map entries": [{"key": "ale", "value": 2}]}, "trees": [{"branches": [1, 2]}], "nobody": null, )"
            R"("letter": "'x'", "chain": {"links": ["small_game::values::Chain { links: [] }"]}})");
        QCOMPARE(recordedJson(*last, "sample", "Unregistered"), "null");
        VERIFY_CONTAINS(recordedJson(*last, "sample", "RenderEntity"), "900v0");
        QCOMPARE(runOrrery({"check", game.path}).out, "No problems found.\n");
        // Those that hold resources are hidden.
        VERIFY_CONTAINS(runOrrery({"info", game.path}).out, "Entities  7\n");
    }

    void namesakesAreToldApart()
    {
        QCOMPARE(systemsOf(*script("values", 1).timeline().back()),
                 "north::patrol, south::patrol, twice, tie_ring, twice in Last");
    }

    void aRingOfParentsLacksLinksOnlyWhileItLasts()
    {
        const MomentPtr tied = script("values", 2).timeline().back();
        QCOMPARE(tied->frame(), 2U);
        QCOMPARE(entityPath(*tied, findEntity(*tied, "down")).ends_with("chick.down"), true);
        const MomentPtr cut = script("values", 9).timeline().back();
        QCOMPARE(entityPath(*cut, findEntity(*cut, "hen")), "sample.egg.chick.hen");
    }

    void aBypassingWriteIsNeverBlamedOnAnotherSystem_data()
    {
        QTest::addColumn<QString>("field");
        QTest::newRow("still") << "Still.smuggled";
        QTest::newRow("moved") << "Moved.smuggled";
        QTest::newRow("swapped") << "Swapped.smuggled";
        QTest::newRow("sack") << "Sack.0";
    }

    void aBypassingWriteIsNeverBlamedOnAnotherSystem()
    {
        QFETCH(const QString, field);
        QCOMPARE(script("bypass", 35).authorsOf(QTest::currentDataTag(), field), "10 smuggle, 20 smuggle, 30 smuggle");
    }

    void anExclusiveSystemsFirstBypassingWriteIsFoundBySweeping()
    {
        const QString authors = script("bypass", 35).authorsOf("hoarded", "Hoarded.smuggled");
        const QRegularExpression expected(
            R"(^1\d one of the systems that bypass change detection, 20 hoard, 30 hoard$)");
        QVERIFY2(authors.contains(expected), qPrintable(authors));
    }

    void itIsNotBlamedOnTheNextSystemThatCouldHaveMadeIt()
    {
        const QString expected = "10 one of the systems that bypass change detection, 20 hoard, 30 hoard";
        QCOMPARE(script("bypass", 35).authorsOf("planted", "Planted.smuggled"), expected);
        QCOMPARE(script("bypass", 35).authorsOf("chest", "Chest.0"), expected);
    }

    void schedulesMayChangeAsTheGameRuns_data()
    {
        QTest::addColumn<QStringList>("options");
        QTest::newRow("exact") << QStringList();
        QTest::newRow("timings only") << QStringList{"--timings-only"};
    }

    void schedulesMayChangeAsTheGameRuns()
    {
        QFETCH(const QStringList, options);
        const BevyRecording game = script("schedules", 8, options);
        const QString pair = options.isEmpty() ? "5 original, 5 added" : "5 one of original to added";
        // The commands of `postpone` wait until `rebuild` applies them.
        QCOMPARE(game.authorsOf("", "Log.count"),
                 "1 original, 2 original, 2 newcomer, 3 original, 3 replacement, 4 original, 4 replacement, " + pair +
                     ", 5 replacement, 6 added, 6 replacement, 7 rebuild, 7 added, 7 replacement, "
                     "8 added, 8 replacement");
        QCOMPARE(systemsOf(*game.timeline().back()), "rebuild, added, run_own, replacement, postpone");
    }

    void anErrorIsAFailedMomentAndAPanicIsTheLast_data() { schedulesMayChangeAsTheGameRuns_data(); }
    void anErrorIsAFailedMomentAndAPanicIsTheLast()
    {
        QFETCH(const QStringList, options);
        const BevyRecording game = script("failures", 9, options);
        QCOMPARE(game.result.status, 1);
        VERIFY_CONTAINS(game.result.err, "System stumble failed in frame 2: a loose stone");
        VERIFY_CONTAINS(game.result.err, "System explode failed in frame 4: it panicked: the fuse has burnt down");
        const MomentPtr last = game.file.timeline().back();
        QCOMPARE(last->frame(), 4U);
        QCOMPARE(last->cause.text(), "explode (failed)");
    }

    void withTimingsOnlySystemsRunSideBySide()
    {
        const BevyRecording game = script("lanes", 3, {"--timings-only"});
        const auto trace = game.timeline().back()->trace();
        const auto host = std::ranges::find(trace->runs, "host", &SystemRun::name);
        const auto guest = std::ranges::find(trace->runs, "guest", &SystemRun::name);
        QVERIFY(host != trace->runs.end() && guest != trace->runs.end());
        QVERIFY(host->time.thread != guest->time.thread);
        QVERIFY(trace->threadCount > std::max(host->time.thread, guest->time.thread));
        QVERIFY(host->time.start < guest->time.start + guest->time.duration);
        QVERIFY(guest->time.start < host->time.start + host->time.duration);
        QCOMPARE(game.authorsOf("", "Meetings.0").replace("guest to host", "host to guest"),
                 "1 one of host to guest, 2 one of host to guest, 3 one of host to guest");
        VERIFY_CONTAINS(game.result.err, "Timings only");
        QCOMPARE(shapesIn(game.timeline()).filter("host"),
                 QStringList({"1 host, host: text 1 0 0 welcome", "2 host, host: text 1 0 0 welcome",
                              "3 host, host: text 1 0 0 welcome"}));
        QCOMPARE(shapesIn(game.timeline()).filter("guest, guest: text 2 0 0 thanks").size(), 3);
    }

    void shapesBelongToWhatDrewThem()
    {
        for (const QStringList& options : {QStringList(), QStringList{"--timings-only"}}) {
            QCOMPARE(shapesIn(script("shapes", 1, options).timeline()),
                     QStringList({"1 aim, aim: line 1 2 3 to 1 1 1 #ff8800", "1 aim, aim: arrow 0 0 0 to 1 0 0",
                                  "1 commands of aim, commands of aim: box 1 2 0 to 3 4 0 #000000",
                                  "1 hit, : sphere 0 0 1 to 2.5 0 0", "1 hit, hit: text 0 1 0 7 points"}));
        }
    }

    void withoutOrreryTheGameKeepsItsThreads()
    {
        QCOMPARE(runOrrery({"lanes", "3"}, bevyGame("small_game")).status, 0);
    }
};

ORRERY_SUITE(BevyPluginCasesTest)

} // namespace
} // namespace orrery::test

#include "BevyPluginCasesTest.moc"
