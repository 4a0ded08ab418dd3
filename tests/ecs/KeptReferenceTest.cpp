#include "ecs/record/GameRecorder.h"
#include "tests/support/Property.h"
#include "tests/support/Recorded.h"
#include "tests/support/TapeFiles.h"

namespace orrery::test {
namespace {

/// What a game may do with no switch set: keep references, restore snapshots, and record all the while.
class KeptReferenceTest : public QObject {
    Q_OBJECT

    static constexpr EntityIndex entityCount = 3;
    using Values = std::array<int, entityCount>;

    /// Each is on a page of its own.
    static Entity entityAt(std::size_t number) { return {static_cast<EntityIndex>(1 + (number * pageSize))}; }

    static Values valuesIn(const WorldView& world)
    {
        Values values{};
        for (std::size_t i = 0; i < entityCount; ++i)
            values[i] = static_cast<int>(fieldOf(world, entityAt(i), "A.value").toDouble().value_or(-1));
        return values;
    }

    static int* keepReference(Registry& registry, Entity entity, bool isFromLoop)
    {
        if (!isFromLoop)
            return &registry.require<A>(entity).value;
        int* kept = nullptr;
        registry.query<Entity, A>().each([&](Entity one, A& a) { kept = one == entity ? &a.value : kept; });
        return kept;
    }

    /// The plain copies are made by doing the same to an array.
    static void mix(const std::vector<std::pair<std::uint8_t, std::uint8_t>>& steps, bool isRecorded)
    {
        const TapeFile file;
        Registry registry;
        for (EntityIndex i = 0; i < entityCount * pageSize; ++i)
            registry.createBare();
        for (std::size_t i = 0; i < entityCount; ++i)
            registry.add(entityAt(i), A());
        registry.addSystem("Count", countUp);
        std::optional<GameRecorder> recorder;
        if (isRecorded)
            recorder.emplace(registry, file.path());
        Values plain{};
        std::array<int*, entityCount> kept{};
        std::vector<std::pair<SnapshotPtr, Values>> captures;
        std::vector<Values> afterFrames;
        for (const auto& [kind, number] : steps) {
            const std::size_t which = number % entityCount;
            if (kind % 6 == 0) {
                kept[which] = keepReference(registry, entityAt(which), number % 2 == 0);
            } else if (kind % 6 <= 2 && kept[which]) {
                *kept[which] = plain[which] = number;
            } else if (kind % 6 == 3) {
                captures.emplace_back(registry.capture(), plain);
            } else if (kind % 6 == 4 && !captures.empty()) {
                registry.restore(*captures[number % captures.size()].first);
                plain = captures[number % captures.size()].second;
            } else if (kind % 6 == 5) {
                registry.schedule().runFrame();
                std::ranges::transform(plain, plain.begin(), [](int value) { return value + 1; });
                afterFrames.push_back(plain);
            }
            RC_ASSERT(valuesIn(registry) == plain);
        }
        for (const auto& [snapshot, values] : captures)
            RC_ASSERT(valuesIn(*snapshot) == values);
        if (!recorder)
            return;
        recorder->finish();
        const Timeline timeline = file.timeline();
        std::vector<Values> recorded;
        for (std::size_t i = 0; i < timeline.size(); ++i) {
            if (timeline[i]->cause.kind != Cause::Kind::System)
                continue;
            recorded.push_back(valuesIn(*timeline[i]));
            RC_ASSERT(recorded.back()[0] == valuesIn(*timeline[i - 1])[0] + 1); // Nothing else is blamed on it.
        }
        RC_ASSERT(recorded == afterFrames);
        RC_ASSERT(valuesIn(*timeline.back()) == plain);
    }

private Q_SLOTS:
    void initTestCase() { qunsetenv("ORRERY_CHECK_WRITES"); }

    void everyCaptureEqualsAPlainCopy() { VERIFY_PROPERTY(mix); }

    void aWriteAfterACaptureIsSeenAndRestored()
    {
        Registry registry;
        const Entity entity = registry.spawn(A{100});
        A& kept = registry.require<A>(entity);
        const SnapshotPtr before = registry.capture();
        kept.value = 1;
        QCOMPARE(fieldOf(*registry.capture(), entity, "A.value"), Value(1));
        kept.value = 2;
        registry.restore(*before);
        QCOMPARE(kept.value, 100);
    }

    void anUnknownWriterIsARangeAndNotAName()
    {
        const TapeFile file;
        Registry registry;
        const Entity entity = registry.spawn(A(), B());
        A* kept = &registry.require<A>(entity);
        registry.addSystem("Sneak", [kept](const Query<const B>&) { kept->value = 5; });
        registry.addSystem("Innocent", [](const Query<B>&) {});
        GameRecorder recorder(registry, file.path());
        runFrames(registry);
        recorder.finish();
        VERIFY_CONTAINS(file.changesOf(entity, "A.value"), "Sneak to Innocent");
    }

    void checkingWritesReportsOneAndBlamesNoInnocentSystem()
    {
        Recorded world;
        const Entity entity = world.registry.spawn(A(), B());
        A* kept = &world.registry.require<A>(entity);
        world.registry.addSystem("Sneak", [kept](const Query<const B>&) { kept->value = 5; });
        world.registry.addSystem("Heal", [](const Query<A>&) {});
        qputenv("ORRERY_CHECK_WRITES", "1");
        world.registry.schedule().setExecutor(makeExecutor(1));
        world.start();
        qunsetenv("ORRERY_CHECK_WRITES");
        VERIFY_CONTAINS(errorOf([&] { world.run(); }), "An untracked write to A of entity 1");
        world.run();
        QCOMPARE(blame(world.timeline(), world.subject(entity, "A.value")).at(0).author.among, "Sneak to Heal");
    }

    void aRestoreIsAMarkedJumpAndTheRestOfTheFileIsSound()
    {
        const TapeFile file;
        Registry registry;
        const Entity entity = registry.spawn(A());
        registry.addSystem("Count", countUp);
        GameRecorder recorder(registry, file.path());
        runFrames(registry);
        const SnapshotPtr quickSave = registry.capture();
        runFrames(registry, 2);
        registry.restore(*quickSave);
        runFrames(registry);
        registry.require<A>(entity).value = 9;
        recorder.finish();
        QCOMPARE(file.changesOf(entity, "A.value"),
                 "1 Count 1, 2 Count 2, 3 Count 3, 3 restore 1, 4 Count 2, 4 user 9");
    }

    void aFailureIsInTheRecording()
    {
        const TapeFile file;
        Registry registry;
        registry.addSystem("Break", [](const Query<A>&) { throw Error("no fuel"); });
        GameRecorder recorder(registry, file.path());
        runFrames(registry);
        VERIFY_CONTAINS(failuresOf(registry), "no fuel");
        recorder.finish();
        const Timeline timeline = file.timeline();
        VERIFY_CONTAINS(QString::fromStdString(timeline[1]->failuresSince(timeline[0].get()).at(0)), "no fuel");
    }

    void theFirstEventOfATypeMayComeFromABatch()
    {
        Registry registry;
        for (int i = 0; i < 4; ++i)
            registry.spawn(A{i});
        registry
            .addSystem("Tell",
                       [](const Query<Entity, const A>& rows, EventWrite<B> events) {
                           rows.each([&](Entity entity, const A& a) { events.raise(entity, {a.value}); });
                       })
            .inBatchesOf(1);
        runFrames(registry);
        QCOMPARE(failuresOf(registry), "");
        QCOMPARE(eventsIn(registry.events<B>()), "1:0 2:1 3:2 4:3");
    }

    void twoRecordersCannotShareAPath()
    {
        const TapeFile file;
        Registry one;
        Registry other;
        GameRecorder first(one, file.path());
        VERIFY_CONTAINS(errorOf([&] { const GameRecorder second(other, file.path()); }),
                        "another recorder is writing it");
        runFrames(one, 2);
        first.finish();
        QCOMPARE(file.timeline().back()->frame(), 2U);
    }

    void manySystemsAreRecordedWithTheirPlaceInTheFrame()
    {
        const TapeFile file;
        Registry registry;
        registry.spawn(A());
        for (int i = 0; i < 100; ++i)
            registry.addSystem("Count", countUp).atRate(i % 3 == 0 ? 2 : 1);
        std::vector<std::string> stepped;
        const SnapshotPtr start = registry.capture();
        while (registry.schedule().state().frame < 3 || registry.schedule().state().inFrame) {
            registry.schedule().step();
            stepped.push_back(worldText(*registry.capture()));
        }
        registry.restore(*start);
        GameRecorder recorder(registry, file.path());
        runFrames(registry, 3);
        recorder.finish();
        const Timeline timeline = file.timeline();
        QCOMPARE(timeline.size(), stepped.size() + 1);
        for (std::size_t i = 0; i < stepped.size(); ++i)
            QCOMPARE(textOf(timeline[i + 1]), stepped[i]);
    }
};

ORRERY_SUITE(KeptReferenceTest)

} // namespace
} // namespace orrery::test

#include "KeptReferenceTest.moc"
