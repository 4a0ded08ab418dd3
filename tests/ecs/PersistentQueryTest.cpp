#include "tests/support/Checks.h"
#include "tests/support/Extensions.h"

namespace orrery::test {
namespace {

class PersistentQueryTest : public QObject {
    Q_OBJECT

    template <class... Terms>
    static QString changes(const PersistentQuery<Terms...>& query)
    {
        return '+' + ids(query.added()) + " -" + ids(query.removed());
    }

private Q_SLOTS:
    void itChangesOnlyAtARefresh()
    {
        Registry registry;
        const auto query = registry.persistentQuery<A>();
        registry.spawn(A{});
        registry.spawn(A{});
        QCOMPARE(query.count(), 0U);
        QCOMPARE(ids(registry.query<A>()), "1,2");
        QVERIFY(registry.has<A>({1}));
        registry.schedule().refresh();
        QCOMPARE(query.count(), 2U);
    }

    void itCanStartAtAnyTimeFromTypesOrText()
    {
        Registry registry;
        fillSixEntities(registry);
        runFrames(registry, 2);
        const auto typed = registry.persistentQuery<A, Not<C>>();
        const auto text = registry.persistentQuery("Rich", "B where B.value > 30");
        runFrames(registry);
        QCOMPARE(changes(typed), "+2,4 -");
        QCOMPARE(changes(text), "+4,5 -");
        registry.require<B>({4}).value = 1;
        runFrames(registry);
        QCOMPARE(lastValues(text.removed<B>()), "4:1");
        QCOMPARE(ids(registry.persistentQuery<A, Not<C>>().entities()), "2,4");
    }

    void itHoldsStaleIdsBetweenRefreshes()
    {
        Registry registry;
        const auto query = registry.persistentQuery<A>();
        registry.spawn(A{1});
        registry.schedule().refresh();
        for (int i = 2; i < 4; ++i) {
            registry.destroy(registry.entityAt(1));
            registry.spawn(A{i});
        }
        QCOMPARE(ids(query.entities()), "1");
        registry.schedule().refresh();
        QCOMPARE(changes(query), "+1v2 -1");
        QCOMPARE(lastValues(query.removed<A>()), "1:1");
    }

    void addedAndRemovedAreTheNetDifferenceOfTheLastTwoRefreshes()
    {
        Registry registry;
        fillSixEntities(registry);
        const auto query = registry.persistentQuery<A>();
        registry.schedule().refresh();
        registry.add(Entity{1}, A{});
        registry.remove<A>({4});
        registry.destroy(registry.spawn(A{}));
        QCOMPARE(changes(query), "+2,4,5 -");
        registry.schedule().refresh();
        QCOMPARE(changes(query), "+1 -4");
        QCOMPARE(lastValues(query.removed<A>()), "4:4");
        registry.schedule().refresh();
        QCOMPARE(changes(query), "+ -");
        QVERIFY(query.added<A>().empty() && query.removed<A>().empty());
    }

    void leavingAndJoiningReportEveryQueriedComponent()
    {
        Registry registry;
        fillSixEntities(registry);
        const auto query = registry.persistentQuery<A, B>();
        registry.schedule().refresh();
        registry.require<A>({4}).value = 44;
        registry.remove<A>({4});
        registry.destroy({5});
        registry.add(Entity{2}, B{});
        registry.schedule().refresh();
        QCOMPARE(lastValues(query.removed<A>()), "4:44 5:5");
        QCOMPARE(lastValues(query.removed<B>()), "4:40 5:50");
        QVERIFY(query.removed<C>().empty());
        QCOMPARE(ids(query.added<A>()), "2");
        QCOMPARE(ids(query.added<B>()), "2");
    }

    void removingAndAddingAgainChangesTheComponentButNotTheEntity()
    {
        Registry registry;
        fillSixEntities(registry);
        const auto query = registry.persistentQuery<A, B>();
        registry.schedule().refresh();
        registry.remove<A>({4});
        registry.add(Entity{4}, A{400});
        registry.schedule().refresh();
        QCOMPARE(changes(query), "+ -");
        QCOMPARE(lastValues(query.removed<A>()), "4:4");
        QCOMPARE(ids(query.added<A>()), "4");
        QVERIFY(query.added<B>().empty() && query.removed<B>().empty());
    }

    void theLastValuesOfSubtypesAndMoveOnlyTypesAreReadable()
    {
        Registry registry;
        const auto query = registry.persistentQuery<Shape, std::unique_ptr<int>>();
        const auto second = registry.persistentQuery<std::unique_ptr<int>>();
        registry.spawn(Square{{}, {7}}, std::make_unique<int>(8));
        registry.schedule().refresh();
        registry.clearEntities();
        registry.schedule().refresh();
        QCOMPARE(lastValues(query.removed<Shape>()), "1:7");
        QCOMPARE(**query.removed<std::unique_ptr<int>>().at(0).value, 8);
        QCOMPARE(**second.removed<std::unique_ptr<int>>().at(0).value, 8);
    }

    void aSystemSeesWhatTheLastFrameChanged()
    {
        Registry registry;
        QStringList seen;
        registry.addSystem("Spawn", [](Commands commands) { commands.spawn(A{}); });
        registry.addSystem("Watch", [&](const PersistentQuery<A>& query) { seen << changes(query); });
        runFrames(registry, 3);
        QCOMPARE(seen, (QStringList{"+ -", "+1 -", "+2 -"}));
    }

    void systemsMaySpellTheSameQueryInDifferentWays()
    {
        Registry registry;
        fillSixEntities(registry);
        std::atomic<std::size_t> total = 0;
        registry.addSystem("Plain", [&](const PersistentQuery<A>& query) { total += query.count(); });
        registry.addSystem("Const", [&](const PersistentQuery<Entity, const A>& query) { total += query.count(); });
        runFrames(registry);
        QCOMPARE(failuresOf(registry), "");
        QCOMPARE(total.load(), 6U);
    }

    void aNameStandsForOneQueryUntilItIsRemoved()
    {
        Registry registry;
        const auto query = registry.persistentQuery<A>("Mine");
        VERIFY_REFUSED(registry, R"(already a persistent query named "Mine")", registry.persistentQuery<B>("Mine"));
        VERIFY_REFUSED(registry, "unknown component", registry.persistentQuery("Other", "Missing"));
        registry.removePersistentQuery("Mine");
        VERIFY_REFUSED(registry, "was removed", query.count());
    }
};

ORRERY_SUITE(PersistentQueryTest)

} // namespace
} // namespace orrery::test

#include "PersistentQueryTest.moc"
