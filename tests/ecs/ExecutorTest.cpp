#include "ecs/runtime/schedule/Executor.h"
#include "tests/support/Property.h"

#include <QDir>

#include <array>
#include <atomic>
#include <future>
#include <latch>
#include <mutex>
#include <set>
#include <thread>

// Tasks prove that they run at once by waiting for each other, so a broken executor shows as a test that times out.

namespace orrery::test {
namespace {

using Lanes = std::set<unsigned>;

/// Which threads have called `note`, and under which lane numbers.
class LaneLog {
public:
    void note(const Executor& executor)
    {
        const std::scoped_lock lock(m_mutex);
        m_lanes.insert(executor.currentThread());
        m_threads.insert(std::this_thread::get_id());
    }

    [[nodiscard]] const Lanes& lanes() const { return m_lanes; }
    [[nodiscard]] const std::set<std::thread::id>& threads() const { return m_threads; }

private:
    std::mutex m_mutex;
    Lanes m_lanes;
    std::set<std::thread::id> m_threads;
};

/// Returns only if that many threads take a batch each.
void occupyThreads(Executor& executor, unsigned count, LaneLog& log)
{
    std::latch together(count);
    executor.runBatches(count, [&](std::size_t) {
        log.note(executor);
        together.arrive_and_wait();
    });
}

TaskGraph arbitraryGraph()
{
    TaskGraph graph(*rc::gen::inRange<std::size_t>(0, 30));
    for (std::size_t node = 0; node < graph.size(); ++node) {
        graph[node].group = std::array{"", "one", "two", "unknown"}.at(*rc::gen::inRange<std::size_t>(0, 4));
        for (std::size_t later = node + 1; later < graph.size(); ++later) {
            if (*rc::gen::inRange(0, 6) == 1)
                graph[node].dependants.push_back(later);
        }
    }
    return graph;
}

class ExecutorTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void oneThreadRunsEverythingOnTheCallerInOrder()
    {
        const auto executor = makeExecutor(1);
        LaneLog log;
        std::vector<std::size_t> order;
        const auto task = [&](std::size_t index) {
            log.note(*executor);
            order.push_back(index);
        };
        executor->runGraph(TaskGraph(2), task);
        executor->runBatches(3, task);
        executor->runInBackground([&] { task(9); });
        QCOMPARE(order, (std::vector<std::size_t>{0, 1, 0, 1, 2, 9}));
        QCOMPARE(log.threads(), std::set{std::this_thread::get_id()});
    }

    void everyBatchRunsOnce()
    {
        const auto executor = makeExecutor(4);
        for (const std::size_t count : {0U, 1U, 3U, 1000U}) {
            std::vector<int> runs(count);
            executor->runBatches(count, [&](std::size_t batch) { ++runs.at(batch); });
            QCOMPARE(runs, std::vector<int>(count, 1));
        }
    }

    void everyTaskRunsOnceInItsGroupAfterThoseItWaitsFor()
    {
        for (const unsigned mainCount : {1U, 3U}) {
            const auto executor = makeExecutor(mainCount, {{"one", 1}, {"two", 2}});
            const auto groupAt = [&](unsigned lane) -> std::string {
                if (lane < mainCount)
                    return "";
                return lane == mainCount ? "one" : "two";
            };
            VERIFY_PROPERTY([&] {
                const TaskGraph graph = arbitraryGraph();
                std::atomic<int> clock = 0;
                std::vector<std::vector<int>> times(graph.size());
                std::vector<LaneLog> logs(graph.size());
                executor->runGraph(graph, [&](std::size_t node) {
                    times[node].push_back(++clock);
                    executor->runBatches(3, [&](std::size_t) {
                        executor->runBatches(2, [&](std::size_t) { logs[node].note(*executor); });
                    });
                    times[node].push_back(++clock);
                });
                for (std::size_t node = 0; node < graph.size(); ++node) {
                    RC_ASSERT(times[node].size() == 2U);
                    for (const std::size_t dependant : graph[node].dependants)
                        RC_ASSERT(times[node].back() < times[dependant].at(0));
                    const std::string group = graph[node].group == "unknown" ? "" : graph[node].group;
                    for (const unsigned lane : logs[node].lanes())
                        RC_ASSERT(groupAt(lane) == group);
                }
            });
        }
    }

    void tasksFreedByOneTaskRunSideBySide()
    {
        const auto executor = makeExecutor(3, {{"io", 1}});
        for (const char* firstGroup : {"", "io"}) {
            LaneLog log;
            std::latch together(3);
            executor->runGraph({{{1, 2, 3}, firstGroup}, {}, {}, {}}, [&](std::size_t node) {
                if (node == 0)
                    return;
                log.note(*executor);
                together.arrive_and_wait();
            });
            QCOMPARE(log.lanes(), (Lanes{0, 1, 2}));
        }
    }

    void theCallerHelpsWithTheBatchesOfAWorkersTask()
    {
        const auto executor = makeExecutor(2);
        LaneLog log;
        std::latch together(2);
        executor->runGraph(TaskGraph(2), [&](std::size_t) {
            together.arrive_and_wait();
            if (executor->currentThread() == 1)
                occupyThreads(*executor, 2, log);
        });
        QCOMPARE(log.lanes(), (Lanes{0, 1}));
    }

    void aThreadWaitingForItsBatchesTakesUpNoOtherTask()
    {
        const auto executor = makeExecutor(4);
        static thread_local bool insideTask = false;
        std::atomic<int> intrusions = 0;
        for (int round = 0; round < 20; ++round) {
            executor->runGraph(TaskGraph(40), [&](std::size_t) {
                intrusions += std::exchange(insideTask, true) ? 1 : 0;
                executor->runBatches(8, [](std::size_t) { std::this_thread::yield(); });
                insideTask = false;
            });
        }
        QCOMPARE(intrusions.load(), 0);
    }

    void eachGroupHasThreadsAndLanesOfItsOwn()
    {
        const auto executor = makeExecutor(3, {{"audio", 1}, {"physics", 4}});
        QCOMPARE(executor->threadCount(), 8U);
        const std::array sizes{3U, 1U, 4U};
        std::array<LaneLog, 3> logs;
        for (int round = 0; round < 5; ++round) {
            executor->runGraph({{}, {{}, "audio"}, {{}, "physics"}},
                               [&](std::size_t node) { occupyThreads(*executor, sizes.at(node), logs.at(node)); });
        }
        QCOMPARE(logs[0].lanes(), (Lanes{0, 1, 2}));
        QCOMPARE(logs[1].lanes(), Lanes{3});
        QCOMPARE(logs[2].lanes(), (Lanes{4, 5, 6, 7}));
        QCOMPARE(logs[1].threads().size(), 1U);
        QCOMPARE(logs[2].threads().size(), 4U);
        std::set<std::thread::id> all;
        for (const LaneLog& log : logs)
            all.insert(log.threads().begin(), log.threads().end());
        QCOMPARE(all.size(), logs[0].threads().size() + 5);
    }

    void aGroupMovesOnWhileTheMainGroupIsBusy()
    {
        const auto executor = makeExecutor(2, {{"a", 1}, {"b", 1}});
        LaneLog log;
        std::latch together(3);
        executor->runGraph({{}, {}, {{3}, "a"}, {{}, "b"}}, [&](std::size_t node) {
            log.note(*executor);
            if (node != 2)
                together.arrive_and_wait();
        });
        QCOMPARE(log.lanes(), (Lanes{0, 1, 2, 3}));
    }

    void aTaskMayRunAGraphOfItsOwn()
    {
        const auto executor = makeExecutor(2, {{"io", 1}});
        const TaskGraph graph{{{2}, "io"}, {}, {}};
        std::atomic<int> runs = 0;
        executor->runGraph(graph, [&](std::size_t) { executor->runGraph(graph, [&](std::size_t) { ++runs; }); });
        QCOMPARE(runs.load(), 9);
    }

    void twoCallersMayShareAnExecutor()
    {
        const auto executor = makeExecutor(2, {{"io", 1}});
        std::atomic<int> runs = 0;
        const auto runFrames = [&] {
            for (int frame = 0; frame < 100; ++frame) {
                executor->runGraph({{{2}, "io"}, {}, {}},
                                   [&](std::size_t) { executor->runBatches(2, [&](std::size_t) { ++runs; }); });
            }
        };
        std::thread other(runFrames);
        runFrames();
        other.join();
        QCOMPARE(runs.load(), 1200);
    }

    void badSizesAndGroupsThrow()
    {
        const auto errorFor = [](unsigned count, const std::vector<WorkerGroup>& groups) {
            return errorOf([&] { makeExecutor(count, groups); });
        };
        VERIFY_CONTAINS(errorFor(0, {{"io", 1}}), "Cannot run on 0 threads");
        VERIFY_CONTAINS(errorFor(257, {}), "Cannot run on 257 threads");
        VERIFY_CONTAINS(errorFor(2, {{"io", 255}}), "Cannot run on 257 threads");
        VERIFY_CONTAINS(errorFor(2, {{"io", 0xFFFFFFFFU}}), "Cannot run on 4294967297 threads");
        VERIFY_CONTAINS(errorFor(2, {{"", 1}}), "without a name");
        VERIFY_CONTAINS(errorFor(2, {{"io", 0}}), "\"io\" with no threads");
        VERIFY_CONTAINS(errorFor(2, {{"io", 1}, {"io", 1}}), "two worker groups named \"io\"");
    }

    void backgroundWorkTakesNoThreadFromFrames()
    {
        std::latch started(3);
        std::latch released(1);
        LaneLog background;
        LaneLog frame;
        const auto executor = makeExecutor(2, {{"io", 1}});
        for (int i = 0; i < 3; ++i) {
            executor->runInBackground([&] {
                background.note(*executor);
                started.count_down();
                released.wait();
            });
        }
        started.wait();
        executor->runGraph({{}, {{}, "io"}},
                           [&](std::size_t node) { occupyThreads(*executor, node == 0 ? 2 : 1, frame); });
        released.count_down();
        QCOMPARE(frame.lanes(), (Lanes{0, 1, 2}));
        QCOMPARE(background.threads().size(), 3U);
    }

    void destructionWaitsForQueuedBackgroundWorkOnBoundedThreads()
    {
        std::latch released(1);
        std::atomic<int> finished = 0;
        LaneLog log;
        auto owner = makeExecutor(2);
        Executor& executor = *owner;
        for (int i = 0; i < 50; ++i) {
            executor.runInBackground([&] {
                released.wait();
                log.note(executor);
                executor.runInBackground([&] { ++finished; });
            });
        }
        released.count_down();
        owner.reset();
        QCOMPARE(finished.load(), 50);
        QVERIFY(log.threads().size() <= 2);
    }

    void backgroundWorkMayHoldTheLastReference()
    {
        auto executor = makeExecutor(2);
        const std::weak_ptr<Executor> watched = executor;
        std::promise<void> released;
        const auto destroyed = std::make_shared<std::promise<void>>();
        executor->runInBackground([held = executor, release = released.get_future().share(), destroyed]() mutable {
            release.wait();
            held.reset();
            destroyed->set_value();
        });
        executor.reset();
        released.set_value();
        destroyed->get_future().wait();
        QVERIFY(watched.expired());
    }

    void plainThreadsStartOnlyWhenNeeded()
    {
        const auto runningThreads = [] {
            const QStringList ids = QDir("/proc/self/task").entryList(QDir::Dirs | QDir::NoDotAndDotDot);
            return QSet<QString>(ids.begin(), ids.end());
        };
        const QSet<QString> before = runningThreads();
        if (before.isEmpty())
            QSKIP("This system does not list a process's threads.");
        const auto executor = makeThreadExecutor(64);
        executor->runGraph({{{1}}, {}}, [&](std::size_t) { executor->runBatches(1, [](std::size_t) {}); });
        QVERIFY((runningThreads() - before).isEmpty());
    }
};

ORRERY_SUITE(ExecutorTest)

} // namespace
} // namespace orrery::test

#include "ExecutorTest.moc"
