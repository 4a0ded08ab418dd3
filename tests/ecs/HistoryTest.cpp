#include "ecs/history/Breakpoint.h"
#include "tests/support/Recorded.h"

namespace orrery::test {
namespace {

struct Sealed {
    std::unique_ptr<int> secret;
};

/// Recording moments, keeping them within a budget, forking, and breakpoints.
class HistoryTest : public QObject {
    Q_OBJECT

    /// Three systems, so three moments a frame, of which two change a full page.
    static void fillBusyWorld(Registry& registry)
    {
        for (int i = 0; i < 2000; ++i)
            registry.spawn(A{i}, B{i});
        registry.addSystem("First", countUp);
        registry.addSystem("Second", [](const Query<B>& rows) { rows.each([](B& b) { ++b.value; }); });
        registry.addSystem("Third", [](const Query<const B>&) {});
    }

    /// Entity 1 counts up from 0. In frame 2 it gets a child and a B, and in frame 4 it is destroyed.
    static void fillStory(Registry& registry)
    {
        registry.spawn(A(), Name{"hero"});
        registry.registerComponent<B>();
        registry.addSystem("Count", countUp);
        registry.addSystem("Fate", [](const Query<Entity, const A>& rows, Commands commands) {
            rows.each([&](Entity entity, const A& a) {
                if (a.value == 2) {
                    commands.spawn(Parent{entity}, Position{std::numeric_limits<float>::infinity(), 0});
                    commands.add<B>(entity);
                }
                if (a.value == 4)
                    commands.destroy(entity);
            });
        });
    }

private Q_SLOTS:
    void aMomentFollowsEachSystemEachApplicationAndEachEdit()
    {
        Recorded world;
        fillStory(world.registry);
        world.start();
        world.run(2);
        world.edit([&] { world.registry.require<A>({1}).value = 9; });
        world.edit([&] { world.registry.require<A>({1}).value = 9; });
        QCOMPARE(causesIn(world.timeline()), "0:Start 1:Count 1:Fate 2:Count 2:Fate 2:End of frame 2:Edit");
        QCOMPARE(world.timeline()[4]->snapshot()->queuedChangeCount(), 4U);
        QCOMPARE(world.timeline()[3]->trace()->runs.size(), 1U);
        QCOMPARE(world.timeline()[4]->trace()->runs.size(), 2U);
    }

    void aChangeNobodyAnnouncedIsNotBlamedOnTheNextSystem()
    {
        Recorded world;
        fillStory(world.registry);
        world.start();
        world.registry.add<B>({1});
        world.run();
        QCOMPARE(causesIn(world.timeline()), "0:Start 0:Changed outside the systems 1:Count 1:Fate");
    }

    void aWriteThroughAKeptPointerIsReportedWhereWritesAreChecked()
    {
        QVERIFY(qEnvironmentVariableIsSet("ORRERY_CHECK_WRITES"));
        Recorded world;
        world.registry.spawn(A());
        A* kept = &world.registry.require<A>(world.registry.spawn(A()));
        world.registry.addSystem("Sneak", [kept](const Query<const A>&) { kept->value = 5; });
        world.start();
        VERIFY_CONTAINS(errorOf([&] { world.run(); }), "An untracked write to A of entity 2 was found after Sneak.");
        world.run();
        QCOMPARE(world.timeline().back()->frame(), 2U);
    }

    void aFailedSystemMarksItsMoment()
    {
        Recorded world;
        world.registry.addSystem("Bad", [](const Query<A>&) { throw Error("no"); });
        world.start();
        world.run();
        QCOMPARE(causesIn(world.timeline()), "0:Start 1:Bad (failed)");
    }

    void aWorldHasOneRecorderAtATime()
    {
        Registry registry;
        auto first = std::make_unique<Recorder>(registry);
        VERIFY_CONTAINS(errorOf([&] { const Recorder second(registry); }), "already has a recorder");
        first.reset();
        registry.schedule().runFrame();
        QCOMPARE(Recorder(registry).latest()->frame(), 1U);
    }

    void runningOnFromThePastGivesTheSameFuture()
    {
        Recorded world;
        fillStory(world.registry);
        world.start();
        world.run(5);
        const Timeline first = world.timeline();
        world.forkAt(3);
        world.run(4);
        QCOMPARE(world.timeline().size(), first.size());
        for (std::size_t index = 0; index < first.size(); ++index)
            QCOMPARE(textOf(world.timeline()[index]), textOf(first[index]));
        QVERIFY(world.timeline().back() != first.back());
        world.history->swapFutures();
        QCOMPARE(world.timeline().back(), first.back());
    }

    void theBudgetHoldsAndThinsToFrameEndsBeforeEveryNthFrame()
    {
        constexpr std::size_t budget = 1'000'000;
        Recorded world;
        fillBusyWorld(world.registry);
        world.registry.addSystem("Fourth", countUp);
        world.start(budget);
        world.run(2);
        world.history->setBookmark(5, "kept");
        std::vector<std::uint64_t> strides{0};
        for (int frame = 0; frame < 400; ++frame) {
            world.run();
            QVERIFY(world.history->bytes() <= budget);
            const Timeline timeline = world.timeline();
            const std::uint64_t stride = timeline.strideAt(timeline.indexAt(8) + 2);
            if (timeline.size() > 12 && stride > strides.back())
                strides.push_back(stride);
        }
        QCOMPARE(strides, (std::vector<std::uint64_t>{0, 1, 2, 4, 8, 16}));
        const Timeline timeline = world.timeline();
        QCOMPARE(timeline.front()->cause.kind, Cause::Kind::Start);
        QCOMPARE(timeline.at(5)->position, 5U);
        QVERIFY(timeline.size() - timeline.firstUnbroken() > 20);
        for (std::size_t index = 0; index < timeline.size(); ++index)
            QCOMPARE(timeline[index]->valueOf({1}, timeline[index]->schema().require("B")).read(),
                     Value(Value::Object{{"value", (timeline[index]->position + 2) / 4}}));
    }

    void editsAreKeptUntilNothingElseIsLeftToDrop()
    {
        Recorded world;
        fillBusyWorld(world.registry);
        world.start(400'000);
        world.run(3);
        world.edit([&] { world.registry.require<A>({1}).value = -1; });
        world.run(200);
        QVERIFY(world.timeline().at(10)->directlyFollows(*world.timeline().at(9)));
        world.history->setBudget(1);
        QCOMPARE(causesIn(world.timeline()), "0:Start 203:Third");
    }

    void theAbandonedFutureCountsTowardsTheBudget()
    {
        constexpr std::size_t budget = 600'000;
        Recorded world;
        fillBusyWorld(world.registry);
        world.start(budget);
        world.run(60);
        const MomentPtr end = world.history->last();
        world.forkAt(0);
        world.run(60);
        QVERIFY(world.history->bytes() <= budget);
        QCOMPARE(world.history->abandoned().back(), end);
        world.history->setBookmark(world.history->last()->position, "mine");
        world.history->swapFutures();
        QCOMPARE(world.history->forkAfter(0), std::vector<Mark>({{180, "mine"}}));
    }

    void whatDoesNotChangeIsNotKeptAgain()
    {
        Recorded world;
        for (int i = 0; i < 50'000; ++i)
            world.registry.spawn(A{i});
        world.registry.addSystem("Same", [](const Query<A>& rows) { rows.each([](A& a) { a.value = a.value + 0; }); });
        world.start();
        world.run();
        const std::size_t before = world.history->bytes();
        world.run(10);
        QVERIFY(world.history->bytes() - before < 20'000);
    }

    void aWorldThatCannotBeCopiedCanStillBeLookedAt()
    {
        Recorded world;
        world.registry.spawn(A(), Sealed());
        world.registry.addSystem("Touch",
                                 [](const Query<A, Sealed>& rows) { rows.each([](A& a, Sealed&) { ++a.value; }); });
        world.start();
        world.run(3);
        QCOMPARE(fieldOf(*world.timeline()[1], {1}, "A.value"), Value(1));
        VERIFY_CONTAINS(QString::fromStdString(world.registry.whyNotRestorable(*world.timeline()[1])), "Sealed");
        VERIFY_CONTAINS(errorOf([&] { world.forkAt(1); }), "cannot be copied");
        world.run();
        QCOMPARE(world.timeline().size(), 5U);
    }

    void aBreakpointIsFoundAtItsExactMoment_data()
    {
        using enum Breakpoint::Kind;
        QTest::addColumn<Breakpoint::Kind>("kind");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("last");
        QTest::newRow("before") << BeforeSystem << "Fate" << "1:Count null" << "5:Count null";
        QTest::newRow("after") << AfterSystem << "Count" << "1:Count null" << "5:Count null";
        QTest::newRow("match") << StartsMatching << "A where A.value >= 3" << "3:Count 1" << "3:Count 1";
        QTest::newRow("field") << FieldChanges << "A.value" << "1:Count 1" << "4:End of frame 1";
        QTest::newRow("spawn") << Spawn << "" << "2:End of frame 2" << "2:End of frame 2";
        QTest::newRow("destroy") << Destroy << "Parent" << "4:End of frame 2" << "4:End of frame 2";
        QTest::newRow("no such spawn") << Spawn << "B" << "none" << "none";
        QTest::newRow("infinity") << NonFinite << "" << "2:End of frame 2" << "2:End of frame 2";
    }

    void aBreakpointIsFoundAtItsExactMoment()
    {
        QFETCH(const Breakpoint::Kind, kind);
        QFETCH(const QString, text);
        Recorded world;
        fillStory(world.registry);
        world.start();
        world.run(5);
        const Timeline timeline = world.timeline();
        const auto found = [&](std::size_t from, Direction direction) -> QString {
            const auto hit =
                searchBreakpoints(std::vector{Breakpoint{kind, text.toStdString(), {1}}}, timeline, from, direction)
                    .hit;
            if (!hit)
                return "none";
            const RecordedMoment& moment = *timeline.at(hit->position);
            return QString("%1:%2 %3").arg(moment.frame()).arg(moment.cause.text().c_str(), ids({hit->entity}));
        };
        QTEST(found(0, Direction::Forwards), "first");
        QTEST(found(timeline.size() - 1, Direction::Backwards), "last");
    }

    void anEntityThatReusesAnIndexStartsToMatch()
    {
        Recorded world;
        world.registry.spawn(A());
        world.start();
        world.edit([&] {
            world.registry.destroy({1});
            world.registry.spawn(A());
        });
        const std::vector breakpoints{Breakpoint{Breakpoint::Kind::StartsMatching, "A"}};
        const auto hit = BreakpointTester().test(breakpoints, world.timeline()[0], world.timeline()[1]);
        QCOMPARE(ids({hit.value_or(BreakpointHit()).entity}), "1v1");
    }

    void aHitAcrossAGapIsNotExact()
    {
        Recorded world;
        fillStory(world.registry);
        world.start(1);
        world.run(3);
        const auto hit = searchBreakpoints(std::vector{Breakpoint{Breakpoint::Kind::Spawn}}, world.timeline(), 0,
                                           Direction::Forwards)
                             .hit;
        QVERIFY(hit && !hit->exact);
    }
};

ORRERY_SUITE(HistoryTest)

} // namespace
} // namespace orrery::test

#include "HistoryTest.moc"
