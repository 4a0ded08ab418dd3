#include "tests/support/Checks.h"

namespace orrery::test {
namespace {

class FilterTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theTargetIsFetchedWhereAllAnyAndNoneHold()
    {
        Registry registry;
        fillSixEntities(registry);
        QList<int> values;
        registry.query<A, AnyOf<B, C>, NoneOf<C>>().each([&](const A& a) { values << a.value; });
        QCOMPARE(values, QList<int>{4});
        QCOMPARE(ids(registry.query<A, AllOf<B, C>>()), "5");
        QCOMPARE(ids(registry.query<AnyOf<A, C>>()), "2,4,5");
        QCOMPARE(ids(registry.query<NoneOf<A, B>>()), "1,6");
    }

    void emptyListsImposeNothing()
    {
        Registry registry;
        fillSixEntities(registry);
        QCOMPARE(ids(registry.query<A, AllOf<>, AnyOf<>, NoneOf<>>()), "2,4,5");
    }

    void exactlyAllowsNoOtherComponent()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.setName({4}, "names and parents do not count");
        registry.setParent({4}, {1});
        QCOMPARE(ids(registry.query<A, Exactly<B, A>>()), "4");
        QCOMPARE(ids(registry.query<Exactly<>>()), "1,6");
        QCOMPARE(ids(registry.query<Exactly<A, Link>>()), "");
    }

    void exactlyNests()
    {
        Registry registry;
        fillSixEntities(registry);
        QList<bool> alone;
        registry.query<A, Maybe<Exactly<A>>>().each([&](const A&, bool isAlone) { alone << isAlone; });
        QCOMPARE(alone, (QList<bool>{true, false, false}));
    }

    void exactlyNoticesATypeThatIsRegisteredDuringTheLoop()
    {
        Registry registry;
        registry.spawn(A{});
        registry.spawn(A{});
        std::vector<Entity> visited;
        registry.visit([&](Entity entity, Exactly<A>) {
            visited.push_back(entity);
            registry.add(Entity{2}, B{});
        });
        QCOMPARE(ids(visited), "1");
    }

    void rowsAreGroupedByComponentSetAndNamed()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.declareEntityType<A, B>("Pair");
        registry.spawn(B{}, A{});
        QStringList groups;
        for (const EntityGroup& group : registry.query<A>().groups())
            groups << QString("%1/%2=%3").arg(group.name.c_str()).arg(group.components.size()).arg(ids(group.entities));
        QCOMPARE(groups.join(' '), "/1=2 Pair/2=4,7 /3=5");
    }
};

ORRERY_SUITE(FilterTest)

} // namespace
} // namespace orrery::test

#include "FilterTest.moc"
