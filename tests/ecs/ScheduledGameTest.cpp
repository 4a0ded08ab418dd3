#include "tests/support/ScheduledGame.h"
#include "ecs/history/Breakpoint.h"
#include "ecs/history/Problems.h"
#include "ecs/query/Explain.h"
#include "ecs/stream/DiskStore.h"
#include "ecs/stream/LiveStream.h"
#include "ecs/world/EntityNames.h"
#include "tests/support/Suite.h"
#include "tests/support/TapeFiles.h"

namespace orrery::test {
namespace {

class ScheduledGameTest : public QObject {
    Q_OBJECT

    using Game = ScheduledGame;

    static std::vector<MomentPtr> momentsIn(const std::string& bytes)
    {
        LiveStream stream;
        stream.add(bytes);
        return stream.take();
    }

    static std::size_t memoryOf(const std::string& bytes)
    {
        const std::vector<MomentPtr> moments = momentsIn(bytes);
        History history(moments.front());
        for (const MomentPtr& moment : std::span(moments).subspan(1))
            history.append(moment);
        return history.bytes();
    }

    static QString blameOf(const Timeline& timeline, Entity entity, std::string_view field)
    {
        QStringList changes;
        for (const Revision& change : blame(timeline, Subject::named(timeline.back()->schema(), entity, field)))
            changes << QString::fromStdString(change.author.text() + '@' + change.author.place);
        return changes.join(", ");
    }

    /// A letter for each moment: x where the test holds.
    static QString marksIn(const Timeline& timeline, const std::function<bool(const RecordedMoment&)>& test)
    {
        QString marks;
        for (std::size_t index = 0; index < timeline.size(); ++index)
            marks += test(*timeline[index]) ? 'x' : '.';
        return marks;
    }

    static Explanation explained(Entity entity, const char* system)
    {
        const SnapshotPtr world = momentsIn(Game::threeFrames()).back()->snapshot();
        return explain(*world, entity, world->schedule(), *world->schedule().find(system));
    }

private Q_SLOTS:
    void borrowedMomentsShareTheirTimingsUntilTheyAreShared()
    {
        Game game;
        LiveStream stream;
        game.message(4, {1});
        const auto after = [&](const char* system) {
            game.endSystem(system);
            stream.add(std::exchange(game.bytes, {}));
            return stream.borrow(true).back();
        };
        const MomentPtr first = after("tick");
        const MomentPtr second = after("idle");
        QCOMPARE(first->frameTrace, second->frameTrace);
        QCOMPARE(first->trace()->runs.size(), 1U);
        stream.share();
        QCOMPARE(after("hurt")->trace()->runs.size(), 3U);
        QCOMPARE(second->frameTrace->runs.size(), 2U);
    }

    void everyFormKeepsAllThatTheGameSaid_data()
    {
        QTest::addColumn<QString>("form");
        for (const char* form : {"plain", "packed", "chunks", "disk"})
            QTest::newRow(form) << form;
    }

    void everyFormKeepsAllThatTheGameSaid()
    {
        const QFETCH(QString, form);
        const std::vector<MomentPtr> moments = momentsIn(Game::threeFrames());
        Timeline timeline(moments);
        const QTemporaryDir folder;
        const std::shared_ptr<MomentStore> store = makeDiskStore(folder.path().toStdString());
        if (form == "packed") {
            timeline = readBack(timeline);
        } else if (form == "chunks") {
            timeline = Recording(ByteSource::inMemory(packed(timeline, &RecordedMoment::endsFrame))).timeline();
        } else if (form == "disk") {
            store->setBudgets(1U << 24U, 1U << 24U);
            std::vector<Piece> pieces = store->put(moments, 0);
            store->wait();
            QVERIFY(store->state().diskBytes != 0);
            pieces.insert(pieces.begin(), Piece::of({moments.front()}));
            timeline = Timeline(pieces, {moments.front(), moments.front(), moments.back()});
        }

        QCOMPARE(blameOf(timeline, Game::hero, "Health.hp"), "hurt@main.rs:4:9, hurt@main.rs:4:9, hurt@main.rs:4:9");
        QCOMPARE(blameOf(timeline, Game::orc, "Health.hp"), "hurt@main.rs:5:9, hurt@main.rs:5:9, hurt@main.rs:5:9");
        QCOMPARE(blameOf(timeline, Game::imp, "Health.hp"), "spawn (queued)@spawn.rs:7:5, spawn (queued)@spawn.rs:8:5");
        QCOMPARE(blameOf(timeline, {}, "Clock<()>.ticks"), "tick@time.rs:1:1, tick@time.rs:1:1, tick@time.rs:1:1");
        const auto skipsHeal = [](const RecordedMoment& moment) {
            return moment.snapshot()->schedule().find("heal")->skipReason == "its run condition was false";
        };
        QCOMPARE(marksIn(timeline, skipsHeal), QString(13, '.') + QString(13, 'x'));
        QCOMPARE(marksIn(timeline, &RecordedMoment::isUneventful), "..x....xx..x...xx..x...xx.");

        const MomentPtr middle = timeline[5];
        QCOMPARE(middle->system("hurt")->stage(), "Update");
        QCOMPARE(middle->system("hurt")->path, "game::combat::strike");
        QVERIFY(middle->system("idle")->isBuiltIn && !middle->system("hurt")->isBuiltIn);
        QCOMPARE(middle->info().provenance.hint("places"), "Turn on places.");
        QVERIFY(middle->info().provenance.queries.hasNoMainQuery);
        QCOMPARE(timeline[6]->systemBehind(Game::imp), "spawn");
    }

    void idsAreThoseThatTheEnginePrints()
    {
        const MomentPtr world = momentsIn(Game::threeFrames())[6];
        QCOMPARE(idText(*world, Game::hero), "12v0");
        QCOMPARE(shownId(*world, Game::imp), "20v3");
        for (const char* id : {"12v0", "#12v0", "12v0#4294967283", "4294967283", "12"})
            QVERIFY2(entityWithId(*world, id) == Game::hero, id);
        QVERIFY(entityWithId(*world, "17179869163") == Game::imp);
        QVERIFY(hasId(*world, Game::imp, "20v3#17179869163") && !hasId(*world, Game::imp, "20v0"));
        for (const char* id : {"12v1", "12v0#4294967282", "20", "4294967295v0", "v"})
            QVERIFY2(!entityWithId(*world, id), id);
    }

    void anyOfEqualQueriesIsEnough()
    {
        const Explanation hero = explained(Game::hero, "hurt");
        QCOMPARE(hero.matches(), true);
        QCOMPARE(hero.terms.size(), 2U);
        QCOMPARE(hero.terms[1].text, "Health, Enemy, Changed<Health>");
        QCOMPARE(hero.terms[1].passed, false);
        const Explanation orc = explained(Game::orc, "hurt");
        QVERIFY(!orc.matches());
        QCOMPARE(orc.terms[1].operands.back().detail, "cannot be evaluated here: only the game can test it");
        QCOMPARE(explained(Game::orc, "rest").matches(), false);
        QCOMPARE(explained(Game::orc, "spawn").terms.front().detail, "it has no query");
        QVERIFY(!explained(Game::orc, "idle").matches());
        const Verdict turn = explained(Game::orc, "heal").schedule.back();
        QCOMPARE(turn.passed, false);
        QCOMPARE(turn.detail, "its run condition was false");
        QVERIFY(findProblems(*momentsIn(Game::threeFrames()).back()->snapshot()).empty());
    }

    void aSkippedSystemIsNotExpectedNext()
    {
        const Timeline timeline(momentsIn(Game::threeFrames()));
        const std::vector<Breakpoint> before{{Breakpoint::Kind::BeforeSystem, "spawn"}};
        const auto stops = [&](const RecordedMoment& moment) {
            return BreakpointTester().test(before, nullptr, std::make_shared<RecordedMoment>(moment)).has_value();
        };
        QVERIFY(stops(*timeline[4]) && !stops(*timeline[3]));
        QCOMPARE(timeline[20]->cause.system, "hurt");
        QVERIFY(stops(*timeline[20]));
    }

    void aBreakpointComesBeforeASystemThatHadBeenSkippedAndBeforeEachRepeat()
    {
        Game game;
        game.skip("heal", "its run condition was false");
        game.message(4, {1});
        game.endSystem("hurt");
        game.skip("heal", "");
        for (const char* system : {"heal", "heal", "rest"})
            game.endSystem(system);
        game.message(10, "");
        const std::vector<Breakpoint> before{{Breakpoint::Kind::BeforeSystem, "heal"}};
        QCOMPARE(
            marksIn(
                Timeline(momentsIn(game.bytes)),
                [&](const RecordedMoment& one) {
                    return BreakpointTester().test(before, nullptr, std::make_shared<RecordedMoment>(one)).has_value();
                }),
            ".xx...");
    }

    void aFlipCostsLittleWhileManyReasonsStand()
    {
        constexpr std::size_t frames = 100;
        const auto recording = [](bool flips) {
            Game game;
            for (int i = 0; i < 100; ++i)
                game.skip("standing system " + std::to_string(i), std::string(60, 'r'));
            for (std::size_t frame = 1; frame <= frames; ++frame) {
                game.message(4, {static_cast<char>(frame)});
                game.skip("heal", flips && frame % 2 == 0 ? "its run condition was false" : "");
                game.message(10, "");
            }
            return game.bytes;
        };
        const std::size_t memory = memoryOf(recording(true)) - memoryOf(recording(false));
        QVERIFY2(memory > frames * 200 && memory < frames * 1000, qPrintable(QString::number(memory)));
        const Timeline flipping(momentsIn(recording(true)));
        QVERIFY(packed(flipping).size() < packed(Timeline(momentsIn(recording(false)))).size() + (frames * 50));
        QCOMPARE(readBack(flipping)[99]->snapshot()->schedule().find("heal")->skipReason, "");
    }

    void placesCountAsMemoryAndBelongToOneMoment()
    {
        const auto recording = [](std::size_t ids) {
            Game game;
            game.message(4, "\1");
            game.row(Game::Type::Health, Game::hero, "\1");
            game.place(Game::Type::Health, "here", std::vector(ids, Game::orc));
            game.endSystem("hurt");
            game.message(10, "");
            game.place(Game::Type::Health, "between the frames, where nothing changed");
            game.message(4, "\2");
            game.row(Game::Type::Health, Game::hero, "\2");
            game.endSystem("hurt");
            return game.bytes;
        };
        QVERIFY(memoryOf(recording(1001)) >= memoryOf(recording(1)) + 8000);
        QCOMPARE(blameOf(readBack(Timeline(momentsIn(recording(1001)))), Game::hero, "Health.hp"), "hurt@, hurt@");
    }

    void aCrashInARunThatIsNotListedNamesIt()
    {
        Game game;
        game.message(4, "\1");
        game.message(16, "\3cmd");
        LiveStream stream;
        stream.add(game.bytes);
        stream.finish("it panicked");
        QCOMPARE(stream.take().back()->failuresSince(nullptr).at(0), "System cmd failed in frame 1: it panicked");
    }

    void wrongMessagesAreNamed()
    {
        const auto refusal = [](std::uint64_t tag, const std::string& payload) {
            Game game;
            game.message(tag, payload);
            return errorOf([&game] { momentsIn(game.bytes); });
        };
        VERIFY_CONTAINS(refusal(18, "\x63\1p"), "Places: no type has the number 99");
        VERIFY_CONTAINS(refusal(18, "\2\1p\1\2\3"), "Places: the data ends too early");
        VERIFY_CONTAINS(refusal(19, std::string(2, '\0')), "Skipped: a system needs a name");
        VERIFY_CONTAINS(refusal(3, "\x1D"
                                   R"({"systems": [{"builtIn": 3}]})"),
                        "builtIn");
    }
};

ORRERY_SUITE(ScheduledGameTest)

} // namespace
} // namespace orrery::test

#include "ScheduledGameTest.moc"
