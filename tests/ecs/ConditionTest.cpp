#include "tests/support/Checks.h"
#include "tests/support/Extensions.h"

namespace orrery::test {
namespace {

struct Life {
    int value = 0;

    [[nodiscard]] int get() const { return value; }
    [[nodiscard]] int negated() const { return -value; }
};
ORRERY_REFLECT(Life, value)

struct Shield {
    unsigned value = 0;

    [[nodiscard]] unsigned get() const noexcept { return value; }
};
ORRERY_REFLECT(Shield, value)

struct Divides {
    bool operator()(int divisor, int number) const { return number % divisor == 0; }
};

class ConditionTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Registry> m_world;

    template <class... Conditions>
    QString passing()
    {
        return ids(m_world->query<Life, Shield, Conditions...>());
    }

private Q_SLOTS:
    void init()
    {
        m_world = std::make_unique<Registry>();
        m_world->spawn(Life{3}, Shield{5});
        m_world->spawn(Life{4}, Shield{4});
        m_world->spawn(Life{5}, Shield{3});
    }

    void allSixComparisonsWork()
    {
        QCOMPARE((passing<Equal<&Life::value, 4>>()), "2");
        QCOMPARE((passing<NotEqual<&Life::value, 4>>()), "1,3");
        QCOMPARE((passing<Less<&Life::value, 4>>()), "1");
        QCOMPARE((passing<LessOrEqual<&Life::value, 4>>()), "1,2");
        QCOMPARE((passing<Greater<&Life::value, 4>>()), "3");
        QCOMPARE((passing<GreaterOrEqual<&Life::value, 4>>()), "2,3");
    }

    void constantsMembersAndGettersPairInEveryWay()
    {
        QCOMPARE((passing<Less<1, 2>>()), "1,2,3");
        QCOMPARE((passing<Less<2, 1>>()), "");
        QCOMPARE((passing<Less<4, &Life::value>>()), "3");
        QCOMPARE((passing<Less<3, &Shield::get>>()), "1,2");
        QCOMPARE((passing<Less<&Shield::value, 4>>()), "3");
        QCOMPARE((passing<Less<&Shield::value, &Life::value>>()), "3");
        QCOMPARE((passing<Less<&Life::value, &Shield::get>>()), "1");
        QCOMPARE((passing<Less<&Life::get, 5>>()), "1,2");
#if !defined(__clang__) || __clang_major__ >= 18 // Earlier ones take no fraction as a template argument.
        QCOMPARE((passing<Less<&Life::get, 4.5>>()), "1,2");
#endif
        QCOMPARE((passing<Less<&Life::get, &Shield::value>>()), "1");
        QCOMPARE((passing<Less<&Shield::get, &Life::get>>()), "3");
    }

    void aComparisonCanBeCustom() { QCOMPARE((passing<Condition<2, Divides, &Life::value>>()), "2"); }

    void aNegativeNumberIsLessThanAnyUnsignedOne()
    {
        QCOMPARE((passing<Less<&Life::negated, &Shield::value>>()), "1,2,3");
    }

    void conditionsAreAnded()
    {
        QCOMPARE(ids(m_world->select<Life>().where<Shield, Greater<&Life::value, 3>, Greater<&Shield::get, 3>>()), "2");
    }

    void textIdsAndInheritedMembersCanBeCompared()
    {
        m_world->spawn(Name{"hero"}, Square{{}, {7}});
        m_world->spawn(Name{"her"}, Circle{{8}});
        QCOMPARE(ids(m_world->query<const Name, Equal<&Name::value, Text("hero")>>()), "4");
        QCOMPARE(ids(m_world->query<Square, Equal<&Square::value, 7>>()), "4");
        QCOMPARE(ids(m_world->query<Shape, Greater<&Shape::value, 7>>()), "5");
        QCOMPARE(ids(m_world->query<Entity, Greater<&Entity::index, 3>>()), "4,5");
    }

    void aConditionIsEvaluatedAsItsRowIsReached()
    {
        const auto query = m_world->query<Entity, Require<Life>, Less<&Life::value, 5>>();
        std::vector<Entity> visited;
        const auto visit = [&](Entity entity) {
            visited.push_back(entity);
            m_world->require<Life>({2}).value = 9;
            m_world->require<Life>({3}).value = 0;
        };
        query.each(visit);
        QCOMPARE(ids(std::exchange(visited, {})), "1,3");

        m_world->require<Life>({2}).value = 4;
        m_world->require<Life>({3}).value = 5;
        for (const auto [entity] : query)
            visit(entity);
        QCOMPARE(ids(visited), "1,3");
    }

    void textIsRefusedUnlessATermAsksForTheComponent()
    {
        for (const QString terms : {"Life", "Not(Shield)"})
            VERIFY_REFUSED(*m_world, "add Shield as a plain term",
                           matching(*m_world, terms + " where Shield.value > 0"));
        for (const QString terms : {"Maybe(Shield)", "Or(Life, Shield)"})
            QCOMPARE(matching(*m_world, terms + " where Shield.value != -1"), matching(*m_world, "Shield"));
    }

    void aSystemReadsWhatItsConditionsCompareAndPublishesThem()
    {
        using Rows = Query<Life, Require<Shield>, Less<&Life::value, &Shield::value>, Greater<&Life::get, 0>>;
        const SystemInfo info = m_world->addSystem("S", [](const Rows&) {}).info();
        QCOMPARE(info.access.reads, std::vector{m_world->schema().require("Shield")});
        QCOMPARE(info.queries.at(0).summary(),
                 "Life, Shield where Life.value < Shield.value; in C++: a value of Life > 0");
        QCOMPARE(matching(*m_world, QString::fromStdString(info.queries.at(0).text)), "1");
    }

    void onlyRowsThatPassAreSplitIntoBatches()
    {
        m_world->clearEntities();
        for (int i = 0; i < 334; ++i)
            m_world->spawn(Life{i % 2});
        const auto heal = [](const Query<Life, Equal<&Life::value, 1>>& rows) {
            rows.splitThreads([](Life& life) { life.value = 2; });
        };
        m_world->addSystem("Heal", heal).inBatchesOf(50);
        runFrames(*m_world);
        QStringList batches;
        for (const BatchRun& batch : m_world->schedule().trace().runs.at(0).batches)
            batches << QString("%1 from %2").arg(batch.range.count).arg(batch.range.first);
        QCOMPARE(batches.join(", "), "50 from 2, 50 from 102, 50 from 202, 17 from 302");
        QCOMPARE((m_world->query<Life, Equal<&Life::value, 2>>().count()), 167U);
    }

    void persistentQueriesThatDifferOnlyInTheirCodeAreKeptApart()
    {
        const auto positive = m_world->persistentQuery<Life, Greater<&Life::get, 0>>();
        const auto negative = m_world->persistentQuery<Life, Greater<&Life::negated, 0>>();
        m_world->schedule().refresh();
        QCOMPARE(positive.count(), 3U);
        QCOMPARE(negative.count(), 0U);
        VERIFY_REFUSED(*m_world, "already a persistent query",
                       m_world->persistentQuery<Life, Greater<&Life::negated, 0>>(positive.name()));
    }
};

ORRERY_SUITE(ConditionTest)

} // namespace
} // namespace orrery::test

#include "ConditionTest.moc"
