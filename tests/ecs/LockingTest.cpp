#include "tests/support/Checks.h"
#include "tests/support/Meeting.h"

#include <shared_mutex>

namespace orrery::test {
namespace {

/// A lockable queryable that writes down what is done to its lock: "+" for locking, "-" for unlocking, and "r" after
/// either where that is shared.
template <char Letter>
struct Noted {
    using Value = int;

    QStringList* log = nullptr;

    static bool contains(EntityIndex /*index*/) { return true; }
    static int fetch(EntityIndex /*index*/) { return 0; }

    void lock() const { note("+"); }
    void unlock() const { note("-"); }
    void lock_shared() const { note("+r"); }   // NOLINT(readability-identifier-naming): the standard's name.
    void unlock_shared() const { note("-r"); } // NOLINT(readability-identifier-naming): the standard's name.
    void note(const char* what) const { *log << QString(QChar(Letter)) + what; }
};

class LockingTest : public QObject {
    Q_OBJECT

    using X = Noted<'x'>;
    using Y = Noted<'y'>;

    QStringList m_log;
    X m_x{&m_log};
    Y m_y{&m_log};

    QString takeLog() { return std::exchange(m_log, {}).join(' '); }

    static bool isFree(std::mutex& mutex)
    {
        bool locked = false;
        std::jthread([&] { locked = std::unique_lock(mutex, std::try_to_lock).owns_lock(); }).join();
        return locked;
    }

private Q_SLOTS:
    void init() { m_log.clear(); }

    void lockAndUnlockAreEnoughToBeLockable()
    {
        static_assert(Lockable<std::mutex> && Lockable<const std::shared_mutex> && !Lockable<A>);
        std::mutex mutex;
        {
            const LockableView<const std::mutex> reading(mutex);
            const LockableView<std::mutex> writing(mutex);
            QVERIFY(!isFree(mutex));
        }
        QVERIFY(isFree(mutex));
    }

    void aViewHoldsTheLockWhileAnyCopyLives()
    {
        auto first = std::make_unique<LockableView<X>>(m_x);
        auto copy = std::make_unique<LockableView<X>>(*first);
        first.reset();
        QCOMPARE(&**copy, &m_x);
        QCOMPARE(takeLog(), "x+");
        copy.reset();
        QCOMPARE(takeLog(), "x-");
    }

    void constAccessIsSharedAndAThreadMayReEnter()
    {
        {
            const LockableView<const X> outer(m_x);
            const LockableView<const X> inner(m_x);
        }
        QCOMPARE(takeLog(), "x+r x-r");
        {
            const LockableView<X> outer(m_x);
            const LockableView<X> again(m_x);
            const LockableView<const X> reading(m_x);
        }
        QCOMPARE(takeLog(), "x+ x-");
    }

    void upgradingLetsGoInBetween()
    {
        {
            const LockableView<const X> reading(m_x);
            const LockableView<X> writing(m_x);
            QCOMPARE(takeLog(), "x+r x-r x+");
        }
        QCOMPARE(takeLog(), "x- x+r x-r");
    }

    void autoLockingIsPerWorldAndAQueryMayOverrideIt()
    {
        Registry registry;
        std::ignore = registry.query<X>(m_x);
        QCOMPARE(takeLog(), "");
        std::ignore = registry.query<X>(m_x, Locking::On);
        QCOMPARE(takeLog(), "x+ x-");
        registry.setAutoLocking(true);
        std::ignore = registry.query<const X>(m_x);
        QCOMPARE(takeLog(), "x+r x-r");
        std::ignore = registry.query<X>(Locking::Off, m_x);
        QCOMPARE(takeLog(), "");
    }

    void aQueryLocksNestedOperandsForItsLifetime()
    {
        Registry registry;
        registry.spawn();
        {
            const auto query = registry.query<Or<Maybe<X>, Not<Y>>, const X>(m_x, m_y, Locking::On);
            QCOMPARE(query.count(), 1U);
            QCOMPARE(takeLog(), "x+ y+r");
        }
        QCOMPARE(takeLog(), "y-r x-");
    }

    void locksAreTakenInOneOrderWhateverTheOrderOfTerms()
    {
        Registry registry;
        registry.setAutoLocking(true);
        std::ignore = registry.query<X, Y>(m_x, m_y);
        const QString forwards = takeLog();
        std::ignore = registry.query<Y, X>(m_y, m_x);
        QCOMPARE(takeLog(), forwards);
        QCOMPARE(forwards, "x+ y+ y- x-");
    }

    void aViewCanBeAQuerysOperand()
    {
        Registry registry;
        registry.spawn();
        QCOMPARE(registry.query<X>(LockableView(m_x), Locking::On).count(), 1U);
        QCOMPARE(takeLog(), "x+ x-");
    }

    void threadsThatNameComponentsInOppositeOrdersTakeTurns()
    {
        Registry registry;
        registry.spawn(A{}, B{});
        registry.setAutoLocking(true);
        Meeting start(2);
        const auto count = [&]<class First, class Second>(First, Second) {
            start.attend();
            for (int i = 0; i < 1000; ++i) {
                registry.visit([](First& first, Second& second) {
                    const int seen = second.value;
                    std::this_thread::yield();
                    first.value = second.value = seen + 1;
                });
            }
        };
        {
            const std::jthread other([&] { count(A{}, B{}); });
            count(B{}, A{});
        }
        QCOMPARE(registry.require<A>({1}).value, 2000);
    }

    void readersOfAComponentShareItsLock()
    {
        Registry registry;
        registry.spawn(A{});
        Meeting meeting(2);
        std::atomic<int> left = 0;
        std::atomic<int> cameTooLate = 0;
        const auto read = [&] {
            const auto query = registry.query<const A>(Locking::On);
            cameTooLate += left;
            meeting.attend();
            ++left;
        };
        {
            const std::jthread other(read);
            read();
        }
        QCOMPARE(cameTooLate.load(), 0);
    }

    void batchesBorrowTheirQuerysLocks()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.setAutoLocking(true);
        registry.schedule().setExecutor(makeExecutor(3));
        Meeting meeting(3);
        std::atomic<std::size_t> rows = 0;
        registry.query<A, X>(m_x).splitThreads(1, [&](A&, int) {
            meeting.attend();
            rows += registry.query<A, const X>(m_x).count();
        });
        QCOMPARE(meeting.threadCount(), 3U);
        QCOMPARE(rows.load(), 9U);
        QCOMPARE(takeLog(), "x+ x-");
    }

    void aBatchCannotWriteWhatItsQueryLockedForReading()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.setAutoLocking(true);
        const auto upgrade = [&](const A&) { std::ignore = registry.query<A>(); };
        VERIFY_REFUSED(registry, "locked for reading", registry.query<const A>().splitThreads(1, upgrade));
    }
};

ORRERY_SUITE(LockingTest)

} // namespace
} // namespace orrery::test

#include "LockingTest.moc"
