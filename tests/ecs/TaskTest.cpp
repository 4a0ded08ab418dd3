#include "tests/support/Checks.h"

#include <condition_variable>
#include <latch>
#include <thread>

namespace orrery::test {
namespace {

class TaskTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Registry> m_world;

    Schedule& schedule() { return m_world->schedule(); }

    template <class Result>
    void launch(Task<Result> task)
    {
        m_world->commands().launch("Job", std::move(task));
    }

    static Task<> spawnAfterWaits(Commands commands)
    {
        commands.spawn(A{1});
        co_await afterFrames(2);
        commands.spawn(A{2});
        co_await afterSeconds(1);
        commands.spawn(A{3});
    }

    template <class Work>
    static Task<int> compute(Work work)
    {
        co_return co_await inBackground(std::ref(work));
    }

    template <class Work>
    static Task<WorldCommand> spawnComputed(Work work)
    {
        const int value = co_await compute(std::move(work));
        co_return [value](Registry& world) { world.spawn(A{value}); };
    }

    template <class Function>
    static Task<> reportGrant(Function function, QString* error)
    {
        try {
            co_await withAccess(function);
        } catch (const Error& caught) {
            *error = caught.what();
        }
    }

    /// Background work that returns only when it is asked to stop.
    static auto waitForStop(std::latch& started, bool& stopped)
    {
        return [&started, &stopped](const std::stop_token& stop) {
            started.count_down();
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any().wait_for(lock, stop, std::chrono::seconds(60), [] { return false; });
            stopped = stop.stop_requested();
            return 0;
        };
    }

private Q_SLOTS:
    void init()
    {
        m_world = std::make_unique<Registry>();
        m_world->registerComponent<A>();
        schedule().setExecutor(makeExecutor(2));
    }

    void aTaskWaitsForFramesAndSimulatedTime()
    {
        m_world->resource<Time>().dt = 0.4;
        m_world->addSystem("Launch", [](Commands commands) { commands.launch("Job", spawnAfterWaits(commands)); })
            .once();
        QString counts;
        for (int frame = 0; frame < 7; ++frame) {
            runFrames(*m_world);
            counts += QString::number(m_world->query<A>().count());
        }
        QCOMPARE(counts, "1122233");
        QVERIFY(schedule().state().tasks.empty());
    }

    void backgroundWorkSpansFramesAndReturnsACommand()
    {
        std::latch release(1);
        launch(spawnComputed([&release] {
            release.wait();
            return 42;
        }));
        runFrames(*m_world, 5);
        const std::vector<TaskInfo> running = schedule().state().tasks;
        const QString early = matching(*m_world, "A");
        release.count_down();
        schedule().runToCompletion();
        QCOMPARE(running.at(0).awaits, TaskInfo::Awaits::Work);
        QCOMPARE(early, "");
        QCOMPARE(matching(*m_world, "A where A.value == 42"), "1");
    }

    void withoutWorkersBackgroundWorkRunsOnTheCaller()
    {
        schedule().setExecutor(makeExecutor(1));
        launch(spawnComputed([caller = std::this_thread::get_id(), one = std::make_unique<int>(1)] {
            return std::this_thread::get_id() == caller ? *one : 0;
        }));
        runFrames(*m_world, 2);
        QCOMPARE(matching(*m_world, "A where A.value == 1"), "1");
    }

    void aGrantGivesAccessAtTheEndOfAFrameAndAResult()
    {
        m_world->spawn(A{1});
        m_world->addSystem("Double", [](Write<A> values) { values.require({1}).value *= 2; });
        launch([](Commands commands) -> Task<> {
            const int seen = co_await withAccess([](Write<A> values) { return values.require({1}).value++; });
            commands.spawn(B{seen});
        }(m_world->commands()));
        schedule().runToCompletion();
        QCOMPARE(m_world->require<A>({1}).value, 5);
        QCOMPARE(m_world->require<B>({2}).value, 4);
    }

    void aGrantObeysItsDeclaration()
    {
        m_world->spawn(A{});
        std::array<QString, 4> errors;
        launch(reportGrant([this](Read<A>) { m_world->require<A>({1}).value = 1; }, errors.data()));
        launch(reportGrant([this](Write<A>) { m_world->spawn(); }, &errors[1]));
        launch(reportGrant([](Write<A>, Read<A>) {}, &errors[2]));
        launch(reportGrant([](Registry& world) { world.spawn(); }, &errors[3]));
        schedule().runToCompletion();
        QCOMPARE(errors[0], "Job writes the component A without declaring it.");
        VERIFY_CONTAINS(errors[1], "queue the change instead");
        VERIFY_CONTAINS(errors[2], "declares A twice");
        QCOMPARE(errors[3] + failuresOf(*m_world), "");
        QCOMPARE(matching(*m_world, ""), "1,2");
    }

    void aTaskCannotReachTheWorldInOtherWays()
    {
        m_world->spawn(A{});
        launch([](Registry* world) -> Task<> {
            world->require<A>({1}).value = 1;
            co_return;
        }(m_world.get()));
        runFrames(*m_world);
        VERIFY_CONTAINS(failuresOf(*m_world), "without declaring it");
        QCOMPARE(m_world->require<A>({1}).value, 0);
    }

    void whatATaskAwaitsMayOwnWhatItCaptures()
    {
        const auto token = std::make_shared<int>(3);
        launch([](std::shared_ptr<int> number, Commands commands) -> Task<> {
            const auto work = [number] { return *number; };
            const auto read = [number](Read<A>) { return *number; };
            const int first = co_await inBackground(work);
            const int second = co_await withAccess(read);
            commands.spawn(A{first + second});
        }(token, m_world->commands()));
        schedule().runToCompletion();
        QCOMPARE(m_world->require<A>({1}).value, 6);
        QCOMPARE(token.use_count(), 1);
    }

    void aCoroutineSystemStartsAgainOnlyOnceItHasFinished()
    {
        m_world->addSystem("Slow", [](Commands commands) -> Task<> {
            co_await afterFrames(2);
            commands.spawn(A{});
        });
        runFrames(*m_world, 8);
        QCOMPARE(m_world->query<A>().count(), 2U);
        schedule().runToCompletion();
        QCOMPARE(schedule().state().frame, 9U);
        QCOMPARE(m_world->query<A>().count(), 3U);
    }

    void runningToCompletionRefusesToWaitForTimeThatCannotPass()
    {
        m_world->resource<Time>().dt = 0;
        launch(spawnAfterWaits(m_world->commands()));
        VERIFY_CONTAINS(errorOf([&] { schedule().runToCompletion(); }), "Job waits for simulated time");
    }

    void failuresOfWorkAndOfReturnedCommandsAreCollected()
    {
        schedule().setExecutor(makeExecutor(1));
        m_world
            ->addSystem("Launch",
                        [](Commands commands) {
                            commands.launch("Job", spawnComputed([]() -> int { throw Error("no result"); }));
                            commands.launch("Other", []() -> Task<WorldCommand> {
                                co_return [](Registry& world) { world.add(Entity{9}, A{}); };
                            }());
                            commands.launch("Fine", spawnComputed([] { return 1; }));
                        })
            .once();
        schedule().runToCompletion();
        QCOMPARE(failuresOf(*m_world),
                 "A command queued by Launch failed in frame 1: Cannot add A to entity 9: it does not exist.\n"
                 "A task launched by Launch failed in frame 2: Job: no result");
        QCOMPARE(matching(*m_world, "A"), "1");
    }

    void aFailingCoroutineSystemIsDisabledAndLosesItsCommands()
    {
        m_world->addSystem("Slow", [](Commands commands) -> Task<> {
            co_await afterFrames();
            commands.spawn(A{});
            throw Error("boom");
        });
        runFrames(*m_world, 5);
        QCOMPARE(failuresOf(*m_world), "System Slow failed in frame 2 and was disabled: boom");
        QCOMPARE(matching(*m_world, ""), "");
    }

    void aFailingSystemsTasksNeverStart()
    {
        m_world->addSystem("Broken", [](Commands commands) {
            commands.launch("Job", spawnAfterWaits(commands));
            throw Error("boom");
        });
        schedule().runToCompletion();
        QCOMPARE(matching(*m_world, ""), "");
    }

    void destroyingTheWorldCancelsItsTasks()
    {
        std::latch started(1);
        bool stopped = false;
        const auto token = std::make_shared<int>();
        launch(spawnComputed(waitForStop(started, stopped)));
        launch(spawnComputed([token] { return 0; }));
        runFrames(*m_world);
        started.wait();
        m_world.reset();
        QVERIFY(stopped);
        QCOMPARE(token.use_count(), 1);
    }

    void restoringCancelsRunningTasks()
    {
        std::latch started(1);
        bool stopped = false;
        launch(spawnComputed(waitForStop(started, stopped)));
        runFrames(*m_world);
        started.wait();
        m_world->restore(*m_world->capture());
        QVERIFY(stopped);
        schedule().runToCompletion();
        QCOMPARE(matching(*m_world, ""), "");
    }
};

ORRERY_SUITE(TaskTest)

} // namespace
} // namespace orrery::test

#include "TaskTest.moc"
