#include "tests/support/Checks.h"
#include "tests/support/Extensions.h"
#include "tests/support/Meeting.h"

namespace orrery::test {
namespace {

class Stepper : public System {
public:
    explicit Stepper(int step) : m_step(step) {}

    [[nodiscard]] int step() const { return m_step; }

    void update(const Query<A>& rows) const
    {
        rows.each([this](A& a) { a.value += m_step; });
    }

private:
    int m_step;
};

class EarlyStepper : public Stepper {
public:
    using Stepper::Stepper;

    void setUp(SystemHandle& self) override { self.inPhase(Phase::PreUpdate); }
};

class Populator final : public System {
public:
    void run(SystemContext& context) override { context.registry.spawn(A{}); }
};

/// Runs everything on the caller, and keeps each graph as text: the dependants of each task.
class GraphRecorder final : public Executor {
public:
    QStringList graphs;

    [[nodiscard]] unsigned threadCount() const override { return 1; }
    [[nodiscard]] unsigned currentThread() const override { return 0; }

    void runGraph(const TaskGraph& graph, const Task& task) override
    {
        QStringList edges;
        for (std::size_t i = 0; i < graph.size(); ++i) {
            for (const std::size_t dependant : graph[i].dependants)
                edges << QString("%1>%2").arg(i).arg(dependant);
        }
        graphs << QString("%1 tasks %2").arg(graph.size()).arg(edges.join(' ')).trimmed();
        runBatches(graph.size(), task);
    }

    void runBatches(std::size_t count, const Task& task) override
    {
        for (std::size_t i = 0; i < count; ++i)
            task(i);
    }
};

class SystemTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Registry> m_world;
    QStringList m_log;

    Schedule& schedule() { return m_world->schedule(); }
    QString takeLog() { return std::exchange(m_log, {}).join(' '); }

    SystemHandle addLogger(const char* name)
    {
        return m_world->addSystem(name, [this, name] { m_log << name; });
    }

    SystemHandle addFrameLogger()
    {
        return m_world->addSystem("Frames", [this] { m_log << QString::number(schedule().state().frame); });
    }

    SystemHandle addCensus()
    {
        return m_world->addSystem("Census", [this](Registry& world) { m_log << '[' + ids(world.query<>()) + ']'; });
    }

    /// The graphs that one frame of systems with these parameters gives the executor.
    template <class... Parameters>
    static QString graphsOf()
    {
        Registry registry;
        registry.addResource<A>();
        registry.declareEntityType<A>("Thing");
        const auto recorder = std::make_shared<GraphRecorder>();
        registry.schedule().setExecutor(recorder);
        (registry.addSystem("S", [](Parameters) {}), ...);
        runFrames(registry);
        return recorder->graphs.join(", ") + failuresOf(registry);
    }

private Q_SLOTS:
    void init()
    {
        m_world = std::make_unique<Registry>();
        m_log.clear();
    }

    void aFrameRefreshesRunsAppliesCommandsAndThenFlushes()
    {
        const Entity doomed = m_world->spawn(A{});
        const auto held = m_world->persistentQuery<A>();
        m_world->addSystem("S", [&](Commands commands) {
            m_log << QString("held %1").arg(held.count());
            commands.destroy(doomed);
            commands.run([&](Registry& world) { m_log << (world.isAlive(doomed) ? "alive" : "dead"); });
            commands.spawn(Parent{doomed});
        });
        runFrames(*m_world);
        QCOMPARE(takeLog(), "held 1 alive");
        QCOMPARE(matching(*m_world, "") + failuresOf(*m_world), "");
    }

    void commandsApplyInSystemThenSubmissionOrder()
    {
        const auto spawner = [](int first) {
            return [first](Commands commands) {
                commands.spawn(A{first});
                commands.spawn(A{first + 1});
            };
        };
        m_world->addSystem("Late", spawner(30));
        m_world->addSystem("Early", spawner(20)).inPhase(Phase::OnLoad);
        m_world->commands().spawn(A{10});
        runFrames(*m_world);
        m_world->visit([this](const A& a) { m_log << QString::number(a.value); });
        QCOMPARE(takeLog(), "10 20 21 30 31");
    }

    void eachPartOfAFrameCanBeInvokedAlone()
    {
        m_world->addSystem("Replace", [doomed = m_world->spawn()](Commands commands) {
            commands.destroy(doomed);
            commands.spawn();
        });
        addLogger("a").inPhase(Phase::OnStore);
        addLogger("b").inPhase(Phase::OnStore).setEnabled(false);
        addLogger("c").inPhase(Phase::OnStore);
        schedule().runPhase(Phase::OnStore);
        schedule().runSystem("b");
        QCOMPARE(takeLog(), "a c b");

        schedule().runSystem("Replace");
        QCOMPARE(matching(*m_world, ""), "1");
        schedule().applyCommands();
        QCOMPARE(matching(*m_world, ""), "1,2");
        schedule().flushDestroys();
        QCOMPARE(matching(*m_world, ""), "2");
        QCOMPARE(schedule().state().frame, 0U);
        VERIFY_REFUSED(*m_world, R"(did you mean "Replace"?)", schedule().runSystem("Replase"));
    }

    void aSyncAppliesTheQueuesWhereItStands()
    {
        m_world->addSystem("Replace", [doomed = m_world->spawn()](Commands commands) {
            commands.destroy(doomed);
            commands.spawn();
        });
        addCensus();
        schedule().addSync();
        addCensus();
        runFrames(*m_world);
        QCOMPARE(takeLog(), "[1] [2]");
    }

    void phasesRunByAscendingNumber()
    {
        for (const char* name :
             {"OnStore", "PreStore", "650", "PostUpdate", "OnValidate", "PreUpdate", "PostLoad", "OnLoad", "-1"})
            addLogger(name).inPhase(parsePhase(name).value_or(Phase::OnUpdate));
        addLogger("default");
        runFrames(*m_world);
        QCOMPARE(takeLog(), "-1 OnLoad PostLoad PreUpdate default OnValidate PostUpdate 650 PreStore OnStore");
        for (const SystemInfo& system : schedule().state().systems)
            m_log << QString::number(static_cast<int>(system.settings.phase));
        QCOMPARE(takeLog(), "-1 100 200 300 400 500 600 650 700 800");
    }

    void overlapInvolvingAWriteOrdersSystems()
    {
        QCOMPARE((graphsOf<Read<A>, Read<A>, Write<B>, Write<A>, Read<A>>()), "5 tasks 0>3 1>3 3>4");
        QCOMPARE((graphsOf<Write<A>, ResWrite<A>, EventWrite<A>, ResRead<A>, EventRead<A>>()), "5 tasks 1>3 2>4");
        QCOMPARE((graphsOf<Write<Circle>, Write<Square>, Read<Shape>, Read<Ring>>()), "4 tasks 0>2 0>3 1>2");
        QCOMPARE((graphsOf<Write<A>, const Query<Not<A>>&, const Query<Maybe<const A>>&>()), "3 tasks 0>2");
    }

    void containerWritersAndUndeclaredSystemsRunAlone()
    {
        QCOMPARE((graphsOf<Read<B>, Read<B>, const EntWrite<A>&, Read<B>, Read<B>>()), "2 tasks, 2 tasks");
        QCOMPARE((graphsOf<Read<B>, Read<B>, Registry&, Read<B>, Read<B>>()), "2 tasks, 2 tasks");
    }

    void aContainerWriterAddsAndRemovesAtOnce()
    {
        m_world->declareEntityType<A>("Thing").add({});
        m_world->addSystem("Replace", [this](const EntWrite<A>& things) {
            things.add({});
            things.remove({1});
            m_log << errorOf([this] { m_world->spawn(); }).left(13);
        });
        addCensus();
        runFrames(*m_world);
        QCOMPARE(takeLog(), "Cannot create [2]");
    }

    void undeclaredAccessThrows()
    {
        fillSixEntities(*m_world);
        m_world->raise(Entity{1}, A{});
        m_world->addSystem("Sly", [this](Read<A>) {
            Registry& world = *m_world;
            m_log = QStringList{errorOf([&] { std::ignore = world.find<const A>({2}); }),
                                errorOf([&] { std::ignore = world.find<A>({2}); }),
                                errorOf([&] { std::ignore = world.array<const B>(); }),
                                errorOf([&] { world.visit([](Maybe<B>) {}); }),
                                errorOf([&] { std::ignore = world.resource<const Time>(); }),
                                errorOf([&] { std::ignore = world.events<A>().count(); }),
                                errorOf([&] { world.raise(Entity{1}, A{}); })};
        });
        runFrames(*m_world);
        QCOMPARE(m_log.replaceInStrings(" without declaring it.", ""),
                 (QStringList{"no error", "Sly writes the component A", "Sly reads the component B",
                              "Sly writes the component B", "Sly reads the resource Time", "Sly reads the event A",
                              "Sly writes the event A"}));
    }

    void selfConflictingDeclarationsThrow()
    {
        VERIFY_REFUSED(*m_world, "declares A twice", m_world->addSystem("S", [](Write<A>, Write<A>) {}));
        VERIFY_REFUSED(*m_world, "declares Time twice", m_world->addSystem("S", [](ResRead<Time>, ResWrite<Time>) {}));
        VERIFY_REFUSED(*m_world, "both Shape and the related Circle",
                       m_world->addSystem("S", [](const PersistentQuery<A>&, Read<Shape>, Write<Circle>) {}));
        QCOMPARE(errorOf([&] { m_world->addSystem("S", [](Read<Shape>, Read<Circle>) {}); }), "no error");
    }

    void onceSystemsRunInOrderInTheNextFrameAndDisappear()
    {
        const auto print = [this](const Query<const A>& rows) {
            rows.each([this](const A& x) { m_log << QString::number(x.value); });
        };
        m_world->addSystem("Create", [](Registry& world) { world.spawn(A{3}); }).once();
        const SystemHandle first = m_world->addSystem("Print", print).once();
        m_world->addSystem<Stepper>(10).once();
        m_world->addSystem("Print", print).once();
        runFrames(*m_world);
        QCOMPARE(takeLog(), "3 13");
        QVERIFY(schedule().state().systems.empty() && !first.exists());
    }

    void aSystemAddedDuringAFrameWaitsForTheNext()
    {
        m_world->addSystem("Add", [this] { addFrameLogger().once(); }).once();
        runFrames(*m_world, 3);
        QCOMPARE(takeLog(), "2");
    }

    void copiesOfAHandleDisableEnableAndRemoveOneSystem()
    {
        SystemHandle handle = addFrameLogger();
        SystemHandle copy = handle;
        copy.setEnabled(false);
        runFrames(*m_world);
        handle.setEnabled(true);
        runFrames(*m_world);
        copy.remove();
        runFrames(*m_world);
        QCOMPARE(takeLog(), "2");

        const SystemHandle namesake = addFrameLogger();
        handle.remove();
        QVERIFY(namesake.exists());
        VERIFY_REFUSED(*m_world, "Frames was removed", handle.setEnabled(false));
    }

    void aFunctionMayRepeatButAClassMayNot()
    {
        addLogger("f");
        QCOMPARE(addLogger("f").name(), "f 2");
        SystemHandle populator = m_world->addSystem<Populator>();
        QCOMPARE(populator.name(), "Populator");
        VERIFY_REFUSED(*m_world, "Cannot add system Populator", m_world->addSystem<Populator>());
        populator.remove();
        m_world->addSystem<Populator>();
        runFrames(*m_world);
        QCOMPARE(takeLog(), "f f");
        QCOMPARE(matching(*m_world, "A"), "1");
    }

    void lookUpByBaseFindsTheFirstSubclass()
    {
        addLogger("f");
        QVERIFY(!m_world->findSystem<Stepper>());
        m_world->addSystem<EarlyStepper>(2);
        m_world->addSystem<Stepper>(1);
        QCOMPARE(m_world->findSystem<Stepper>()->step(), 2);
        QCOMPARE(schedule().require("EarlyStepper").settings.phase, Phase::PreUpdate);
    }

    void ratesMultiply()
    {
        schedule().setPace(Phase::OnUpdate, {.rate = 2});
        addFrameLogger().atRate(3);
        runFrames(*m_world, 14);
        QCOMPARE(takeLog(), "1 7 13");
    }

    void aPacedSystemRunsAtItsFirstOpportunity()
    {
        runFrames(*m_world, 4);
        addFrameLogger().atRate(3);
        runFrames(*m_world, 7);
        QCOMPARE(takeLog(), "5 8 11");
    }

    void intervalsCountSimulatedTime()
    {
        SystemHandle logger = addFrameLogger().atInterval(0.1);
        runFrames(*m_world, 13);
        QCOMPARE(takeLog(), "1 7 13");

        logger.atInterval(0);
        m_world->resource<Time>().dt = 1;
        schedule().setPace(Phase::OnUpdate, {.interval = 2.5});
        runFrames(*m_world, 7);
        QCOMPARE(takeLog(), "14 17 20");
    }

    void impossiblePacesAreRefused()
    {
        SystemHandle logger = addLogger("f");
        VERIFY_REFUSED(*m_world, "A rate is 1 or more", logger.atRate(0));
        VERIFY_REFUSED(*m_world, "not -1", logger.atInterval(-1));
        VERIFY_REFUSED(*m_world, "not NaN", schedule().setPace(Phase::OnLoad, {.interval = std::nan("")}));
    }

    void notifyingCallsHandlersInRunOrderAndDoesNotRefresh()
    {
        const auto draw = [](const char* name) {
            return [name](QString& canvas, int scale) { canvas += name + QString::number(scale); };
        };
        addLogger("a").on("render", draw("a"));
        addLogger("b").on("other", draw("b"));
        addLogger("c").on("render", draw("c")).setEnabled(false);
        addLogger("d").on("render",
                          [](Registry& world, QString& canvas, int) { canvas += 'd' + eventsIn(world.events<A>()); });
        addLogger("e").on("render", draw("e")).inPhase(Phase::OnLoad);
        const auto held = m_world->persistentQuery<A>();
        m_world->raise(m_world->spawn(A{}), A{5});

        QString canvas;
        m_world->notifySystems("render", canvas, 2);
        QCOMPARE(canvas, "e2a2d1:5");
        QCOMPARE(held.count(), 0U);
        QCOMPARE(takeLog(), "");
    }

    void noHandlerRunsUnlessAllTakeTheArguments()
    {
        addLogger("a").on("hit", [](Registry& world, int) { world.spawn(); });
        addLogger("b").on("hit", [](double) {});
        VERIFY_REFUSED(*m_world, "b's hit handler: it takes (double)", m_world->notifySystems("hit", 1));
    }

    void aThrowingHandlerDisablesItsSystemAndTheOthersContinue()
    {
        const SystemHandle broken = addLogger("a").on("render", [] { throw Error("boom"); });
        addLogger("b").on("render", [this] { m_log << "drawn"; });
        m_world->notifySystems("render");
        QCOMPARE(takeLog(), "drawn");
        QVERIFY(!broken.info().settings.enabled);
        VERIFY_CONTAINS(failuresOf(*m_world), "boom");
    }

    void aFailureMarksItsMomentUntilTheSystemIsEnabledAgain()
    {
        m_world->spawn(A{});
        SystemHandle broken = m_world->addSystem("Broken", [](const Query<A>& rows, Commands commands) {
            commands.destroy({1});
            rows.splitThreads([](A& a) { throw Error("boom " + std::to_string(++a.value)); });
        });
        addLogger("next");
        schedule().step();
        const SnapshotPtr moment = m_world->capture();
        QCOMPARE(moment->schedule().systems.at(0).failure, "boom 1");
        QCOMPARE(schedule().trace().runs.at(0).failure, "boom 1");
        QCOMPARE(matching(*moment, "A where A.value == 1"), "1");
        QCOMPARE(moment->queuedChangeCount(), 0U);

        runFrames(*m_world, 2);
        QCOMPARE(takeLog(), "next next");
        QCOMPARE(broken.setEnabled(true).info().failure, "");
        runFrames(*m_world);
        QCOMPARE(broken.info().failure, "boom 2");
    }

    void aSystemCannotRunTheSchedule()
    {
        m_world->addSystem("Nested", [](Registry& world) { world.schedule().runFrame(); });
        runFrames(*m_world);
        VERIFY_CONTAINS(failuresOf(*m_world), "Cannot run the schedule from inside a system");
    }

    void withoutWorkersEverythingRunsOnTheCaller()
    {
        fillSixEntities(*m_world);
        schedule().setExecutor(makeExecutor(1));
        std::atomic<int> onTheCaller = 0;
        const auto note = [&onTheCaller, caller = std::this_thread::get_id()] {
            onTheCaller += std::this_thread::get_id() == caller;
        };
        for (int i = 0; i < 3; ++i)
            m_world->addSystem("S", [&](const Query<>& rows) { rows.splitThreads(1, note); }).inGroup("audio");
        runFrames(*m_world);
        QCOMPARE(onTheCaller.load(), 18);
    }

    void aSystemAndItsNestedBatchesKeepToTheirWorkerGroup()
    {
        fillSixEntities(*m_world);
        schedule().setExecutor(makeExecutor(2, {{"audio", 2}}));
        Meeting meeting(2);
        std::atomic<int> inTheGroup = 0;
        const auto mix = [&](const Query<>& rows) {
            rows.splitThreads(3, [&] {
                meeting.attend();
                rows.splitThreads(2, [&] { inTheGroup += schedule().executor().currentThread() >= 2; });
            });
        };
        m_world->addSystem("Mix", mix).inGroup("audio");
        runFrames(*m_world);
        QCOMPARE(meeting.threadCount(), 2U);
        QCOMPARE(inTheGroup.load(), 36);
    }
};

ORRERY_SUITE(SystemTest)

} // namespace
} // namespace orrery::test

#include "SystemTest.moc"
