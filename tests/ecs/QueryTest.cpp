#include "tests/support/Worlds.h"

namespace orrery::test {
namespace {

class QueryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void termsYieldInOrderOfIndex()
    {
        Registry registry;
        fillSixEntities(registry);
        QStringList rows;
        for (auto [entity, a, b] : registry.query<Entity, A, Maybe<const B>, Not<C>>())
            rows << QString("%1:%2:%3").arg(entity.index).arg(++a.value).arg(b ? b->value : -1);
        QCOMPARE(rows.join(' '), "2:3:-1 4:5:40");
        QCOMPARE((registry.query<const A, Require<C>>().count()), 1U);
    }

    void unregisteredTypesAreAbsent()
    {
        Registry registry;
        fillSixEntities(registry);
        QCOMPARE(registry.query<Link>().count(), 0U);
        QCOMPARE(registry.query<Not<Link>>().count(), 6U);
        QVERIFY(!registry.schema().find("Link"));
    }

    void rangeForRechecksItsCandidatesOnArrival()
    {
        Registry registry;
        fillSixEntities(registry);
        QList<EntityIndex> visited;
        for (auto [entity, a] : registry.query<Entity, A>()) {
            visited << entity.index;
            if (entity.index == 2) {
                registry.destroy({4});
                registry.add(Entity{3}, A{});
                registry.add(registry.createBare(), A{}); // Reuses index 4.
            }
        }
        QCOMPARE(visited, (QList<EntityIndex>{2, 5}));
    }

    void eachRefusesStructuralChangesButAllowsQueuing()
    {
        Registry registry;
        fillSixEntities(registry);
        const auto query = registry.query<Entity, Require<A>>();
        VERIFY_CONTAINS(errorOf([&] { query.each([&](Entity entity) { registry.destroy(entity); }); }),
                        "queue the change instead");
        query.each([&](Entity entity) { registry.commands().destroy(entity); });
        registry.schedule().applyQueues();
        QCOMPARE(matching(registry, ""), "1,3,6");
    }

    void rowsSplitIntoConsecutiveBatches_data()
    {
        QTest::addColumn<int>("rows");
        QTest::addColumn<int>("size");
        QTest::addColumn<QString>("expected");
        QTest::newRow("167 by 50") << 167 << 50 << "1-50 51-100 101-150 151-167";
        QTest::newRow("100 by 50") << 100 << 50 << "1-50 51-100";
        QTest::newRow("no rows") << 0 << 50 << "";
        QTest::newRow("size 0") << 167 << 0 << "1-167";
        QTest::newRow("over pages") << 9000 << 4095 << "1-4095 4096-8190 8191-9000";
    }

    void rowsSplitIntoConsecutiveBatches()
    {
        QFETCH(const int, rows);
        QFETCH(const int, size);
        Registry registry;
        for (int i = 0; i < rows; ++i)
            registry.add(registry.createBare(), A{});
        QStringList ranges;
        for (const RowRange& range : selectRows(registry, {}).split(static_cast<std::size_t>(size))) {
            ranges << QString("%1-%2").arg(range.first).arg(range.last);
            QCOMPARE(range.count, range.last - range.first + 1);
        }
        QTEST(ranges.join(' '), "expected");
        registry.query<A>().splitThreads(static_cast<std::size_t>(size), [](A& a) { ++a.value; });
        QCOMPARE(matching(registry, rows == 0 ? "" : "A where A.value != 1"), "");
    }

    void theEarliestBatchsExceptionWinsAfterAllHaveRun()
    {
        Registry registry;
        for (int i = 0; i < 40; ++i)
            registry.add(registry.createBare(), A{});
        const auto visit = [](Entity entity, A& a) {
            a.value = 1;
            if (entity.index % 10 == 0 && entity.index > 10)
                throw Error(toText(entity));
        };
        QCOMPARE(errorOf([&] { registry.query<Entity, A>().splitThreads(10, visit); }), "20");
        QCOMPARE(matching(registry, "A where A.value == 0"), "");
    }
};

ORRERY_SUITE(QueryTest)

} // namespace
} // namespace orrery::test

#include "QueryTest.moc"
