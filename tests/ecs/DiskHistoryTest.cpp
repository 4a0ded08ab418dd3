#include "ecs/base/WholeFile.h"
#include "ecs/stream/DiskStore.h"
#include "tests/support/Recorded.h"

#include <QDir>
#include <QTemporaryDir>

namespace orrery::test {
namespace {

/// Its bytes can be written, though not all are reflected.
struct Seeded {
    int shown = 0;
    std::uint32_t dice = 1;
};
ORRERY_REFLECT(Seeded, shown)

/// This one can only be kept as it is.
struct Diary {
    int shown = 0;
    std::map<int, int> pages;
};
ORRERY_REFLECT(Diary, shown)

/// It takes what it is given, and is always behind.
class SlowStore final : public MomentStore {
public:
    [[nodiscard]] State state() const override { return {.isBehind = true}; }
    void setBudgets(std::size_t /*memoryBytes*/, std::size_t /*diskBytes*/) override {}
    std::vector<Piece> put(const std::vector<MomentPtr>& /*moments*/, std::size_t /*bytes*/) override { return {}; }
    [[nodiscard]] bool hasLost(const Piece& /*piece*/) const override { return false; }
    void wait() override {}
};

class DiskHistoryTest : public QObject {
    Q_OBJECT

    static constexpr std::size_t smallBudget = 400'000;

    /// 300 values that cannot be predicted.
    static void addNoise(Registry& registry)
    {
        for (std::uint32_t i = 0; i < 300; ++i)
            registry.spawn(A(), Seeded{0, i});
        registry.addSystem("Roll", [](const Query<Seeded>& rows) {
            rows.each(
                [](Seeded& own) { own.shown = static_cast<int>((own.dice = (own.dice * 1'664'525U) + 1) >> 20U); });
        });
        registry.addSystem("Count", countUp);
    }

    void start(Recorded& world, std::size_t diskBudget = History::defaultDiskBudget) const
    {
        world.start(smallBudget);
        world.storeIn(m_folder->path(), diskBudget);
    }

    std::unique_ptr<QTemporaryDir> m_folder;

private Q_SLOTS:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void whatLeavesTheMemoryIsOnDiskInFilesThatNeedNoCleaningUp()
    {
        Recorded world;
        addNoise(world.registry);
        start(world);
        world.run(500);
        world.history->settle(true);
        QCOMPARE(world.timeline().size(), 1001U);
        QCOMPARE(blame(world.timeline(), world.subject({7}, "A.value")).size(), 500U);
        QVERIFY(world.history->bytes() <= smallBudget);
        QVERIFY(world.history->storeState().diskBytes > smallBudget);
        // So a crash at this instant would leave nothing.
        QCOMPARE(QDir(m_folder->path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot | QDir::Hidden),
                 QStringList());
    }

    void aWorldRunsOnFromDiskWithAllThatIsNotReflected()
    {
        Recorded world;
        addNoise(world.registry);
        const Entity writer = world.registry.spawn(Diary());
        world.registry.persistentQuery<const Diary>();
        world.registry.addSystem("Write", [writer](const Query<Entity, const A>& rows, Commands commands) {
            rows.each([&](Entity entity, const A& a) {
                if (entity.index > 3 || a.value % 10 != 0)
                    return;
                commands.run([writer, day = a.value](Registry& later) {
                    Diary& diary = later.require<Diary>(writer);
                    diary.pages[day] = 1;
                    diary.shown = static_cast<int>(diary.pages.size());
                });
            });
        });
        world.start(4 * smallBudget);
        world.storeIn(m_folder->path());
        world.run(300);
        const std::string end = textOf(world.history->last());
        world.history->settle(true);
        QCOMPARE(world.timeline().firstUnbroken(), 0U);

        // There the commands are queued, and only memory can have their code.
        const MomentPtr queued = world.timeline()[world.timeline().indexAtFrame(20) - 1];
        QCOMPARE(queued->snapshot()->queuedChangeCount(), 3U);
        world.forkAt(queued->position);
        world.run(281);
        QCOMPARE(textOf(world.history->last()), end);
        QCOMPARE(world.registry.require<const Diary>(writer).shown, 30);
        QCOMPARE(world.history->abandoned().firstUnbroken(), 0U);
    }

    void aFullDiskThinsTheOldestButSparesBookmarks()
    {
        constexpr std::size_t diskBudget = 600'000;
        Recorded world;
        addNoise(world.registry);
        start(world, diskBudget);
        world.run(150);
        world.history->settle(true);
        world.history->setBookmark(5, "early"); // It is on disk alone by now.
        const std::string marked = textOf(world.timeline().at(5));
        world.run(900);
        world.history->settle(true);
        const Timeline timeline = world.timeline();
        QVERIFY(world.history->storeState().diskBytes <= diskBudget);
        QVERIFY(timeline.firstUnbroken() != 0);
        QVERIFY(timeline.back()->frame() - timeline[timeline.firstUnbroken()]->frame() > 150);
        QCOMPARE(timeline.at(5)->position, 5U);
        QCOMPARE(textOf(timeline.at(5)), marked);
        for (std::size_t index = 0; index < timeline.size(); ++index) {
            if (const MomentPtr moment = timeline[index]; moment->endsFrame())
                QCOMPARE(world.subject({1}, "A.value").in(*moment).read(), Value(moment->frame()));
        }
    }

    void aDiskThatFailsOrLagsCostsOnlyResolution()
    {
        const QString blocked = m_folder->filePath("file");
        detail::replaceFileBytes(blocked.toStdString(), "not a folder");
        for (const bool lags : {false, true}) {
            Recorded world;
            addNoise(world.registry);
            world.start(smallBudget);
            if (lags)
                world.history->setStore(std::make_shared<SlowStore>());
            else
                world.storeIn(blocked);
            world.run(300);
            world.history->settle(true);
            QVERIFY(world.timeline().firstUnbroken() != 0);
            QVERIFY(world.history->bytes() <= smallBudget + (smallBudget / 2));
            QCOMPARE(world.timeline().back()->frame(), 300U);
            QCOMPARE(world.history->storeState().problem.starts_with(blocked.toStdString()), !lags);
        }
    }

    void loweringTheMemoryBudgetLosesNothing()
    {
        Recorded world;
        addNoise(world.registry);
        world.start();
        world.history->setStore(makeDiskStore(m_folder->path().toStdString()));
        world.run(200);
        QCOMPARE(world.history->storeState().diskBytes, 0U);
        world.history->setBudget(1);
        world.history->settle(true);
        QCOMPARE(world.timeline().size(), 401U);
        QCOMPARE(blame(world.timeline(), world.subject({7}, "A.value")).at(3).author.text(), "Count");
    }
};

ORRERY_SUITE(DiskHistoryTest)

} // namespace
} // namespace orrery::test

#include "DiskHistoryTest.moc"
