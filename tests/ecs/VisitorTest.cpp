#include "tests/support/Checks.h"
#include "tests/support/Extensions.h"

namespace orrery::test {
namespace {

/// A term that matches everything, and counts the entities whose mask bits it is shown.
struct Examined {
    using Operands = TermList<Entity>;

    static inline int count = 0;

    static RowBits combine(RowBits shown)
    {
        count += std::popcount(shown);
        return shown;
    }
};

/// Counts the pages on which a type's presence is looked up.
class WatchedWorld final : public WorldView {
public:
    WatchedWorld(const WorldView& world, TypeId watched) : m_world(world), m_watched(watched) {}

    [[nodiscard]] int lookUps() const { return m_lookUps; }

    [[nodiscard]] const Schema& schema() const override { return m_world.schema(); }
    [[nodiscard]] const WorldInfo& info() const override { return m_world.info(); }
    [[nodiscard]] PageIndex pageCount() const override { return m_world.pageCount(); }
    [[nodiscard]] const void* valueAt(TypeId type, EntityIndex index) const override
    {
        return m_world.valueAt(type, index);
    }
    [[nodiscard]] std::size_t count(TypeId type) const override { return m_world.count(type); }

    [[nodiscard]] const PageMask* presence(TypeId type, PageIndex page) const override
    {
        m_lookUps += type == m_watched;
        return m_world.presence(type, page);
    }

private:
    const WorldView& m_world;
    TypeId m_watched;
    mutable int m_lookUps = 0;
};

class VisitorTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Registry> m_world;

    template <class... Parameters>
    QString visited()
    {
        std::vector<Entity> entities;
        m_world->visit([&](Parameters..., Entity entity) { entities.push_back(entity); });
        return ids(entities);
    }

    /// The errors of creating, adding, removing and destroying, where those differ from the refusal of a change.
    QString unrefusedChanges()
    {
        QStringList errors{errorOf([&] { m_world->create(); }),
                           errorOf([&] { m_world->spawn(); }),
                           errorOf([&] { m_world->add(Entity{1}, A{}); }),
                           errorOf([&] { m_world->remove<A>({2}); }),
                           errorOf([&] { m_world->destroy({2}); }),
                           errorOf([&] { m_world->clearEntities(); })};
        errors.removeIf([](const QString& error) { return error.endsWith("queue the change instead."); });
        return errors.join('\n');
    }

private Q_SLOTS:
    void init()
    {
        m_world = std::make_unique<Registry>();
        fillSixEntities(*m_world);
    }

    void componentsComeByValueReferenceOrConstReference()
    {
        m_world->visit([](A& a, const B& b) { a.value += b.value; });
        m_world->visit([](A copy, B& b) { b.value = ++copy.value; });
        QCOMPARE(matching(*m_world, "A, B where A.value == 44 and B.value == 45"), "4");
    }

    void theParametersFormTheQuery()
    {
        QCOMPARE(visited<>(), "1,2,3,4,5,6");
        QCOMPARE((visited<const C&, const Entity&>()), "5");
        QCOMPARE((visited<Require<A>, Not<C>>()), "2,4");
        QCOMPARE((visited<const Not<A>&, Maybe<Link>>()), "1,3,6");
        QCOMPARE((visited<A, Greater<&A::value, 2>>()), "4,5");
    }

    void anOptionalHoldsAComponentOrForATagABoolean()
    {
        QString seen;
        m_world->visit([&](Require<A>, Maybe<B> b, const Maybe<C>& c) {
            seen += QString("%1:%2 ").arg(b ? ++b->value : 0).arg(static_cast<bool>(c));
        });
        QCOMPARE(seen, "0:0 41:0 51:1 ");
        QCOMPARE(m_world->require<B>({4}).value, 41);
    }

    void functionsAndMutableObjectsAreVisitors()
    {
        m_world->visit(+[](A& a) { a.value = 0; });
        m_world->visit([count = 0](A& a) mutable { a.value += ++count; });
        QCOMPARE(matching(*m_world, "A where A.value == 3"), "5");
    }

    void theOrderOfParametersDoesNotChangeTheVisits()
    {
        QCOMPARE((visited<C, A>()), "5");
        QCOMPARE((visited<A, C>()), "5");
        QCOMPARE(visited<Require<C>>(), "5");
    }

    void oneEntityAmongAMillionIsFoundWithoutAScan()
    {
        m_world->clearEntities();
        for (int i = 0; i < 1'000'000; ++i)
            m_world->createBare();
        m_world->add(Entity{654'321}, A{});
        for (EntityIndex index = 321; index < 1'000'000; index += 1000)
            m_world->add(m_world->entityAt(index), B{});

        Examined::count = 0;
        QCOMPARE((visited<A&, Examined>()), "654321");
        QCOMPARE(Examined::count, 1);

        const WatchedWorld watched(*m_world, m_world->schema().require("B"));
        QCOMPARE(matching(watched, "B, A"), "654321");
        QCOMPARE(watched.lookUps(), 1);
    }

    void candidatesAreFixedAtTheStartAndRecheckedOnArrival()
    {
        std::vector<Entity> entities;
        m_world->visit([&](Entity entity, const A&) {
            entities.push_back(entity);
            if (entity.index == 2) {
                m_world->destroy({4});
                m_world->add(Entity{3}, A{});
            }
        });
        QCOMPARE(ids(entities), "2,5");
    }

    void anEntityThatStoppedMatchingOrWhoseIndexWasRecycledIsSkipped()
    {
        m_world->createAt({9000});
        m_world->add(Entity{9000}, A{});
        std::vector<Entity> entities;
        m_world->visit([&](Entity entity, const A&, Not<Link>) {
            entities.push_back(entity);
            m_world->add(Entity{4}, Link{});
            for (const EntityIndex index : {5U, 9000U}) {
                m_world->destroy(m_world->entityAt(index));
                m_world->createAt(m_world->entityAt(index));
                m_world->add(m_world->entityAt(index), A{});
            }
        });
        QCOMPARE(ids(entities), "2");
    }

    void nestedLoopsSeeEachOthersDestroys()
    {
        QStringList pairs;
        m_world->visit([&](Entity outer, Require<A>) {
            m_world->visit([&](Entity inner, Require<B>) {
                pairs << ids({outer, inner});
                m_world->destroy({4});
            });
        });
        QCOMPARE(pairs.join(' '), "2,3 2,5 5,3 5,5");
    }

    void theCurrentEntityMayBeChangedOrDestroyed()
    {
        m_world->visit([&](Entity entity, const A& a) {
            if (a.value == 2)
                m_world->remove<A>(entity);
            else
                m_world->destroy(entity);
        });
        QCOMPARE(matching(*m_world, "Not(A)"), "1,2,3,6");
        QCOMPARE(matching(*m_world, "A"), "");
    }

    void aRowsReferencesSurviveOtherChanges()
    {
        m_world->registerComponent<Link>({.storage = mapStorage()});
        m_world->add(Entity{4}, Link{});
        m_world->visit([&](Entity entity, A& a, Link& link) {
            for (int i = 0; i < 5000; ++i)
                m_world->spawn(A{}, Link{});
            m_world->remove<B>(entity);
            m_world->add(entity, Circle{});
            m_world->destroy({2});
            a.value = 99;
            link.to = entity;
        });
        QCOMPARE(matching(*m_world, "A, Link, Circle where A.value == 99 and Link.to == 4"), "4");
    }

    void aSubtypeThatAppearsDuringTheLoopIsFetched()
    {
        m_world->add(Entity{1}, Shape{1});
        m_world->add(Entity{2}, Shape{2});
        QList<int> values;
        m_world->visit([&](const Shape& shape) {
            values << shape.value;
            m_world->remove<Shape>({2});
            m_world->add(Entity{2}, Square{{}, {20}});
        });
        QCOMPARE(values, (QList<int>{1, 20}));
    }

    void eachBatchesAndDeclaringSystemsRefuseImmediateChanges()
    {
        const QString before = saved(*m_world);
        QStringList unrefused;
        const auto attempt = [&] { unrefused << unrefusedChanges(); };
        m_world->query<Require<C>>().each(attempt);
        m_world->query<Require<C>>().splitThreads(1, attempt);
        QCOMPARE(saved(*m_world), before);
        m_world->addSystem("Declaring", [&](Write<A>) { attempt(); });
        runFrames(*m_world);
        QCOMPARE(unrefused, (QStringList{"", "", ""}));
        QCOMPARE(m_world->createBare(), Entity{7});
    }

    void queuingIsLegalEverywhereEvenForANewType()
    {
        const auto holders = m_world->query<Entity, Require<A>>();
        holders.each([&](Entity entity) { m_world->commands().add(entity, Link{}); });
        VERIFY_CONTAINS(saved(*m_world), R"("component": "Link")");
        holders.each([&](Entity entity) { m_world->commands().add(entity, Square{}); });
        holders.splitThreads(1, [&](Entity entity) { m_world->commands().spawn(Circle{}, Parent{entity}); });
        m_world->addSystem("Declaring", [&](Read<A>) { m_world->commands().add(Entity{1}, Ring{}); });
        runFrames(*m_world);
        QCOMPARE(failuresOf(*m_world), "");
        QCOMPARE(matching(*m_world, "Link, Square"), "2,4,5");
        QCOMPARE(matching(*m_world, "Circle"), "1,7,8,9");
        QCOMPARE(m_world->parentOf({8}), Entity{4});
    }
};

ORRERY_SUITE(VisitorTest)

} // namespace
} // namespace orrery::test

#include "VisitorTest.moc"
