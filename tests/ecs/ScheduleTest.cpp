#include "tests/support/Checks.h"
#include "tests/support/Meeting.h"

namespace orrery::test {
namespace {

class ScheduleTest : public QObject {
    Q_OBJECT

    /// Spawns, links, raises and destroys from batches, all by chance.
    static void installChurn(Registry& registry)
    {
        registry
            .addSystem("Breed",
                       [](const Query<Entity, A>& parents, Random random, Commands commands, EventWrite<B> events) {
                           parents.splitThreads([&](Entity entity, A& a) {
                               a.value = static_cast<int>(random.stream(entity).next() % 100);
                               if (a.value < 12) {
                                   const Entity child = commands.spawn(A{a.value});
                                   commands.spawn(Parent{child}, Link{child, {"twin"}});
                                   events.raise(entity, {a.value});
                               }
                           });
                       })
            .inBatchesOf(7);
        registry.addSystem("Tally", [](EventRead<B> events, ResWrite<A> total) {
            events.each([&](Entity, const B& event) { total->value = ((total->value * 31) + event.value) % 100'003; });
        });
        registry
            .addSystem("Cull",
                       [](const Query<Entity, const A>& all, Commands commands) {
                           all.splitThreads([&](Entity entity, const A& a) {
                               if (a.value >= 88)
                                   commands.destroy(entity);
                           });
                       })
            .inBatchesOf(5);
        registry.ensureResource<A>();
    }

    static QString churned(const std::function<void(Registry&)>& drive)
    {
        Registry registry;
        installChurn(registry);
        for (int i = 0; i < 200; ++i)
            registry.add(registry.createBare(), A{});
        drive(registry);
        return registry.schedule().takeFailures().empty() ? saved(registry) : "failed";
    }

private Q_SLOTS:
    void systemsRunByPhaseThenByRegistration()
    {
        Registry registry;
        QString order;
        const auto add = [&](char name) {
            return registry.addSystem(std::string(1, name), [&order, name](Registry&) { order += name; });
        };
        add('a');
        add('b').inPhase(Phase::OnStore);
        add('c').inPhase(static_cast<Phase>(399));
        add('d');
        add('e').setEnabled(false);
        registry.schedule().runFrame();
        QCOMPARE(std::exchange(order, {}), "cadb");
        registry.schedule().move("b", 0);
        registry.schedule().runFrame();
        QCOMPARE(order, "bcad");
        QCOMPARE(phaseName(registry.schedule().require("b").settings.phase), "399");
    }

    void parametersDeclareAccessAndPublishQueries()
    {
        Registry registry;
        const SystemInfo info =
            registry.addSystem("S", [](const Query<Entity, A, Maybe<const B>, Not<C>>&, ResRead<Time>) {}).info();
        const Schema& schema = registry.schema();
        QCOMPARE(info.queries, std::vector<PublishedQuery>{{"A, Maybe(B), Not(C)"}});
        QCOMPARE(info.access.writes, std::vector{schema.require("A")});
        QCOMPARE(info.access.reads, (std::vector{schema.require("B"), schema.require("Time", Role::Resource)}));
        VERIFY_CONTAINS(errorOf([&] { registry.addSystem("T", [](const Query<A>&, Read<A>) {}); }), "declares A twice");
        QVERIFY(!registry.schedule().state().find("T"));
    }

    void systemsWithoutConflictsRunSideBySide()
    {
        Registry registry;
        registry.schedule().setExecutor(makeExecutor(2));
        Meeting meeting(2);
        registry.addSystem("First", [&](Write<A>, Read<C>) { meeting.attend(); });
        registry.addSystem("Second", [&](Write<B>, Read<C>) { meeting.attend(); });
        registry.addSystem("After", [](Read<A>, Read<B>) {});
        registry.schedule().runFrame();
        QCOMPARE(meeting.threadCount(), 2U);
        const std::vector<SystemRun>& runs = registry.schedule().trace().runs;
        for (const std::size_t earlier : {0U, 1U})
            QVERIFY(runs[2].time.start >= runs[earlier].time.start + runs[earlier].time.duration);
    }

    void eightThreadsReallyAreEight()
    {
        Registry registry;
        registry.schedule().setExecutor(makeExecutor(8));
        Meeting meeting(8);
        for (int i = 0; i < 8; ++i)
            registry.add(registry.createBare(), A{});
        registry.addSystem("Meet", [&](const Query<A>& rows) { rows.splitThreads([&](A&) { meeting.attend(); }); })
            .inBatchesOf(1);
        registry.schedule().runFrame();
        QCOMPARE(meeting.threadCount(), 8U);
        std::set<unsigned> lanes;
        for (const BatchRun& batch : registry.schedule().trace().runs.front().batches)
            lanes.insert(batch.time.thread);
        QCOMPARE(lanes, (std::set<unsigned>{0, 1, 2, 3, 4, 5, 6, 7}));
    }

    void threadsAndSteppingDoNotChangeTheResult()
    {
        const auto onThreads = [](unsigned count) {
            return churned([count](Registry& registry) {
                registry.schedule().setExecutor(makeExecutor(count));
                runFrames(registry, 40);
            });
        };
        const QString serial = onThreads(1);
        VERIFY_CONTAINS(serial, "twin");
        QVERIFY(!serial.contains("\"new"));
        QCOMPARE(onThreads(2), serial);
        QCOMPARE(onThreads(8), serial);
        QCOMPARE(churned([](Registry& registry) {
                     while (registry.schedule().state().frame < 40 || registry.schedule().state().inFrame)
                         registry.schedule().step();
                 }),
                 serial);
    }

    void aRunContinuedFromASaveInMidFrameEqualsTheUninterruptedOne()
    {
        const QString halfway = churned([](Registry& registry) {
            runFrames(registry, 10);
            registry.schedule().step();
        });
        VERIFY_CONTAINS(halfway, R"("do": "spawn")");
        Registry resumed;
        const WorldHost host{[](const std::string&, Registry& registry) {
            installChurn(registry);
            return true;
        }};
        const QString plugins = "  \"plugins\": [\"churn\"],\n";
        QCOMPARE(load(resumed, QString(halfway).insert(halfway.indexOf("  \"frame\""), plugins).toStdString(), host),
                 "");
        QCOMPARE(saved(resumed).remove(plugins), halfway);
        runFrames(resumed, 10);
        QCOMPARE(saved(resumed).remove(plugins), churned([](Registry& registry) { runFrames(registry, 20); }));
    }

    void queuedChangesAreAStepOfTheirOwn()
    {
        Registry registry;
        registry.addSystem("Spawner", [](Commands commands) { commands.spawn(A{}); });
        registry.schedule().step();
        QVERIFY(registry.schedule().state().inFrame);
        QCOMPARE(matching(registry, "A"), "");
        registry.schedule().step();
        QVERIFY(!registry.schedule().state().inFrame);
        QCOMPARE(matching(registry, "A"), "1");
    }

    void aThrowingSystemIsDisabledAndKeepsOnlyItsWrites()
    {
        Registry registry;
        fillSixEntities(registry);
        int eventsSeen = -1;
        registry.addSystem("Broken", [](Write<A> values, Commands commands, EventWrite<B> events) {
            values.find({2})->value = 99;
            commands.spawn(A{});
            events.raise({2});
            throw std::runtime_error("boom");
        });
        registry.addSystem("Fine", [&](EventRead<B> events) {
            eventsSeen = 0;
            events.each([&](Entity, const B&) { ++eventsSeen; });
        });
        runFrames(registry, 1);
        QCOMPARE(eventsSeen, 0);
        runFrames(registry, 1);
        const std::vector<Failure> failures = registry.schedule().takeFailures();
        QCOMPARE(failures.size(), 1U);
        QCOMPARE(failures.front().text(), "System Broken failed in frame 1 and was disabled: boom");
        QCOMPARE(matching(registry, "A"), "2,4,5");
        QCOMPARE(registry.require<A>({2}).value, 99);
    }

    void aFailingCommandIsReportedAndTheRestApply()
    {
        Registry registry;
        registry.addSystem("Late", [](Commands commands) {
            commands.add(Entity{7}, A{});
            commands.spawn(B{});
        });
        runFrames(registry, 1);
        QCOMPARE(registry.schedule().takeFailures().at(0).text(),
                 "A command queued by Late failed in frame 1: Cannot add A to entity 7: it does not exist.");
        QCOMPARE(matching(registry, "B"), "1");
    }

    void batchesCannotWriteResources()
    {
        Registry registry;
        fillSixEntities(registry);
        const SystemHandle system = registry.addSystem(
            "Racy", [](const Query<A>& rows, ResWrite<Time> time) { rows.splitThreads([&](A&) { time->dt = 1; }); });
        runFrames(registry, 1);
        VERIFY_CONTAINS(QString::fromStdString(system.info().failure), "inside a batch");
    }

    void batchesKnowTheIdsThatTheirRowsHad()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.schedule().setTracingEntities(true);
        registry
            .addSystem("Kill",
                       [](const Query<Entity, Require<A>>& rows, Commands commands) {
                           rows.splitThreads([&](Entity entity) { commands.destroy(entity); });
                       })
            .inBatchesOf(2);
        runFrames(registry, 1);
        const SystemRun& run = registry.schedule().trace().runs.front();
        QCOMPARE(run.rows, 3U);
        QCOMPARE(run.entitiesOf(run.batches.at(0)), (std::vector<Entity>{{2}, {4}}));
        QCOMPARE(run.entitiesOf(run.batches.at(1)), std::vector<Entity>{{5}});
    }
};

ORRERY_SUITE(ScheduleTest)

} // namespace
} // namespace orrery::test

#include "ScheduleTest.moc"
