#include "tests/support/Checks.h"
#include "tests/support/Extensions.h"
#include "tests/support/Property.h"

namespace orrery::test {
namespace {

struct alignas(256) Aligned {
    int value = 0;
};

class Anchored {
public:
    explicit Anchored(int number) : m_number(number < 0 ? throw Error("negative") : number) {}
    Anchored(const Anchored&) = delete;
    Anchored& operator=(const Anchored&) = delete;
    ~Anchored() = default;

    /// 0 if its bytes were moved after all.
    [[nodiscard]] int number() const { return m_self == this ? m_number : 0; }

private:
    int m_number;
    const Anchored* m_self = this;
};

/// Applies random operations both to a registry and to a map, which must then agree.
class StorageModel {
public:
    /// The indices on either side of the edges of words and pages.
    static constexpr std::array<EntityIndex, 10> places = {1, 63, 64, 65, 4095, 4096, 4097, 8191, 8192, 20'000};

    explicit StorageModel(const StorageKind& storage) : m_hasValues(storage.name != "marker")
    {
        m_registry.registerComponent<C>({.storage = storage});
        m_registry.registerComponent<Link>({.storage = m_hasValues ? storage : vectorStorage()});
        for (const EntityIndex index : places)
            m_registry.createAt({index});
    }

    void apply(unsigned operation, unsigned number)
    {
        const EntityIndex index = places.at(number % places.size());
        const Entity entity = m_registry.entityAt(index);
        // Too long to fit inside the string, so that a sanitizer sees each lifetime.
        const std::string note = "a note that is numbered " + std::to_string(number);
        if (operation < 3) {
            m_registry.add<C>(entity);
            m_registry.add(entity, Link{{}, {note}});
            m_expected[index] = note;
        } else if (operation == 3) {
            m_registry.remove<C>(entity);
            m_registry.remove<Link>(entity);
            m_expected.erase(index);
        } else if (operation == 4) {
            m_registry.destroy(entity);
            m_registry.createAt(m_registry.entityAt(index));
            m_expected.erase(index);
        } else if (operation == 5 && m_expected.contains(index)) {
            m_registry.require<Link>(entity).notes = {note};
            m_expected[index] = note;
        } else if (operation == 6) {
            m_registry.query<Link>().each([](Link& link) { link.notes.at(0) += '+'; });
            for (auto& entry : m_expected)
                entry.second += '+';
        } else if (operation == 7) {
            m_history.emplace_back(m_registry.capture(), m_expected);
        } else if (operation == 8 && !m_history.empty()) {
            const auto& [snapshot, expected] = m_history[number % m_history.size()];
            m_registry.restore(*snapshot);
            m_expected = expected;
        }
    }

    void checkThePresent()
    {
        Notes queried;
        for (auto [entity, link, tag] : m_registry.query<Entity, const Link, C>())
            queried[entity.index] = link.notes.at(0);
        RC_ASSERT(queried == m_expected);
        check(m_registry, m_expected);
    }

    void checkThePast() const
    {
        for (const auto& [snapshot, expected] : m_history)
            check(*snapshot, expected);
    }

private:
    using Notes = std::map<EntityIndex, std::string>;

    static void check(const WorldView& world, const Notes& expected)
    {
        const TypeId tag = world.schema().require("C");
        const TypeId data = world.schema().require("Link");
        Notes found;
        for (const EntityIndex index : places) {
            RC_ASSERT(world.hasAt(tag, index) == expected.contains(index));
            if (const auto* link = static_cast<const Link*>(world.valueAt(data, index)))
                found[index] = link->notes.at(0);
        }
        RC_ASSERT(found == expected);
        RC_ASSERT(world.count(tag) == expected.size());
        RC_ASSERT(world.count(data) == expected.size());
    }

    bool m_hasValues;
    Registry m_registry;
    Notes m_expected;
    std::vector<std::pair<SnapshotPtr, Notes>> m_history;
};

/// Each test runs once for every storage.
class StorageTest : public QObject {
    Q_OBJECT

    static StorageKind storage()
    {
        QFETCH_GLOBAL(const QString, name);
        return storageCalled(name.toStdString());
    }

    /// Marker storage cannot hold values, so where a test has some, they take the default.
    static TypeOptions forValues() { return storage().name == "marker" ? TypeOptions() : TypeOptions{{}, storage()}; }

private Q_SLOTS:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"vector", "map", "marker", "tree"})
            QTest::newRow(name) << name;
    }

    void aTypeGetsTheStorageItPicksOrElseTheDefault()
    {
        Registry registry;
        const auto nameOf = [&](TypeId type) { return registry.schema()[type].storage.value_or(StorageKind()).name; };
        QCOMPARE(nameOf(registry.registerComponent<C>({.storage = storage()})), storage().name);
        QCOMPARE(nameOf(registry.registerComponent<A>()), "vector");
        QCOMPARE(nameOf(registry.registerComponent<std::monostate>()), "marker");
        VERIFY_REFUSED(registry, "holds no data", registry.registerComponent<Circle>({.storage = markerStorage()}));
    }

    void addInsertsOrReplacesAndRemoveToleratesAbsence()
    {
        Registry registry;
        registry.registerComponent<C>({.storage = storage()});
        registry.registerComponent<A>(forValues());
        const Entity entity = registry.spawn(A{1}, C{});
        registry.add<C>(entity);
        QCOMPARE(registry.add(entity, A{2}).value, 2);
        QCOMPARE(registry.array<A>().size() + registry.array<C>().size(), 2U);
        QCOMPARE(registry.require<A>(entity).value, 2);
        static_assert(std::same_as<decltype(registry.require<C>(entity)), const C&>, "A tag has no writable value.");

        for (int i = 0; i < 2; ++i) {
            registry.remove<A>(entity);
            registry.remove<C>(entity);
            QVERIFY(!registry.find<A>(entity) && !registry.find<C>(entity));
        }
        VERIFY_REFUSED(registry, "Entity 1 has no A.", registry.require<A>(entity));
        VERIFY_REFUSED(registry, "Entity 1 has no C.", registry.require<C>(entity));
    }

    void queriesGiveTheSameRowsAndValues()
    {
        Registry registry;
        registry.registerComponent<C>({.storage = storage()});
        registry.registerComponent<A>(forValues());
        fillSixEntities(registry);
        QCOMPARE(matching(registry, "Xor(A, B, C)"), "2,3,5");
        QStringList rows;
        registry.query<const A, Maybe<const B>, Maybe<C>>().each([&](const A& a, const B* b, bool c) {
            rows << QString("%1:%2:%3").arg(a.value).arg(b ? b->value : 0).arg(c);
        });
        QCOMPARE(rows.join(' '), "2:0:0 4:40:0 5:50:1");
    }

    void everyValueIsDestroyedExactlyOnce()
    {
        using Token = std::shared_ptr<int>;
        const Token token = std::make_shared<int>();
        {
            Registry registry;
            registry.registerComponent<Token>(forValues());
            for (int i = 0; i < 5; ++i)
                registry.spawn(token);
            registry.add(Entity{1}, token);
            QCOMPARE(token.use_count(), 6);
            registry.remove<Token>({2});
            registry.destroy({3});
            QCOMPARE(token.use_count(), 4);
            const SnapshotPtr three = registry.capture();
            registry.clearEntities();
            QCOMPARE(token.use_count(), 4);
            registry.restore(*three);
            QCOMPARE(token.use_count(), 7);
        }
        QCOMPARE(token.use_count(), 1);
    }

    void overAlignedValuesAreAligned()
    {
        const auto isAligned = [](const void* value) {
            return value && std::bit_cast<std::uintptr_t>(value) % 256 == 0;
        };
        Registry registry;
        const TypeId type = registry.registerComponent<Aligned>(forValues());
        for (int i = 1; i <= 9; ++i)
            registry.commands().spawn(Aligned{i});
        runFrames(registry);
        const SnapshotPtr snapshot = registry.capture();
        int sum = 0;
        for (auto [entity, aligned] : registry.query<Entity, const Aligned>()) {
            QVERIFY(isAligned(&aligned) && isAligned(snapshot->valueAt(type, entity.index)));
            sum += aligned.value;
        }
        QCOMPARE(sum, 45);
    }

    void valuesThatCannotMoveAreMadeInPlaceAndStayThere()
    {
        Registry registry;
        registry.registerComponent<Anchored>(forValues());
        registry.registerComponent<std::unique_ptr<int>>(forValues());
        for (int i = 1; i <= 100; ++i)
            registry.emplace<Anchored>(registry.spawn(std::make_unique<int>(i)), i);
        registry.destroy({1});
        const Entity late = registry.spawn();
        VERIFY_REFUSED(registry, "negative", registry.emplace<Anchored>(late, -1));
        registry.emplace<Anchored>(late, 1);
        registry.add(late, std::make_unique<int>(1));

        int intact = 0;
        registry.visit([&](const Anchored& anchored, const std::unique_ptr<int>& number) {
            intact += anchored.number() == *number;
        });
        QCOMPARE(intact, 100);
    }

    void randomOperationsAgreeWithAMap()
    {
        VERIFY_PROPERTY([kind = storage()](const std::vector<std::uint16_t>& operations) {
            StorageModel model(kind);
            for (const unsigned operation : operations) {
                model.apply(operation % 9, operation / 9);
                model.checkThePresent();
            }
            model.checkThePast();
        });
    }
};

ORRERY_SUITE(StorageTest)

} // namespace
} // namespace orrery::test

#include "StorageTest.moc"
