#include "tests/support/Checks.h"
#include "tests/support/Extensions.h"

namespace orrery::test {
namespace {

/// Borrows what Or yields, but matches otherwise.
template <class Left, class Right>
struct Implies : Or<Left, Right> {
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): a modifier has no virtual functions.
    static constexpr RowBits combine(RowBits left, RowBits right) { return ~left | right; }
};

/// A queryable that computes what it yields.
struct EvenHalves {
    using Value = EntityIndex;

    static bool contains(EntityIndex index) { return index % 2 == 0; }
    static EntityIndex fetch(EntityIndex index) { return index / 2; }
};

class ModifierTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Registry> m_world;

    static QString spelled(const A& a) { return QString::number(a.value); }
    static QString spelled(const B& b) { return QString::number(b.value); }
    static QString spelled(C /*tag*/) { return "C"; }
    static QString spelled(Entity entity) { return '#' + ids({entity}); }
    static QString spelled(bool present) { return present ? "yes" : "no"; }
    static QString spelled(int number) { return QString::number(number); }
    static QString spelled(unsigned number) { return QString::number(number); }

    template <class T>
    static QString spelled(T* value)
    {
        return value ? spelled(*value) : "-";
    }

    template <class T>
    static QString spelled(const std::optional<T>& value)
    {
        return value ? spelled(*value) : "-";
    }

    template <class... Values>
    static QString spelled(const std::tuple<Values...>& values)
    {
        return std::apply(
            [](const auto&... value) { return QString('(' + QStringList{spelled(value)...}.join(' ') + ')'); }, values);
    }

    template <class... Terms>
    static QString rowsOf(const Query<Terms...>& query)
    {
        QString rows;
        for (const auto& row : query)
            rows += spelled(row);
        return rows;
    }

    template <class... Terms>
    QString rows()
    {
        return rowsOf(m_world->query<Terms...>());
    }

    template <class... Terms>
    QString matches()
    {
        return ids(m_world->query<Terms...>());
    }

private Q_SLOTS:
    void init()
    {
        m_world = std::make_unique<Registry>();
        fillSixEntities(*m_world);
    }

    void termsAreAndedAndTheEntityTableYieldsIds()
    {
        m_world->destroy({2});
        m_world->spawn(A{7}, B{70});
        QCOMPARE((rows<EntityTable, A, const B>()), "(#2v1 7 70)(#4 4 40)(#5 5 50)");
    }

    void whereFiltersWithoutFetching()
    {
        QCOMPARE(rowsOf(m_world->select<A>().where<C>()), "(5)");
        const auto all = m_world->select<A>();
        QCOMPARE(rowsOf(all.where<B>().where<Not<C>>()), "(4)");
        QCOMPARE(ids(all.where<Or<Not<B>, C>>()), "2,5");
        QCOMPARE(ids(all), "2,4,5");
    }

    void maybeAlwaysMatches()
    {
        QCOMPARE(rows<Maybe<A>>(), "(-)(2)(-)(4)(5)(-)");
        QCOMPARE((rows<A, Maybe<C>>()), "(2 no)(4 no)(5 yes)");
    }

    void notYieldsNothingAndComplementsTheLiving()
    {
        QCOMPARE((rows<Entity, Not<A>>()), "(#1)(#3)(#6)");
        m_world->destroy({1});
        QCOMPARE(matches<Not<A>>(), "3,6");
    }

    void andYieldsATupleOfValues()
    {
        QCOMPARE((rows<And<A, B>>()), "((4 40))((5 50))");
        QCOMPARE((rows<And<A, B, Not<C>>>()), "((4 40))");
    }

    void orYieldsATupleOfOptionals()
    {
        QCOMPARE((rows<Entity, Or<A, B>>()), "(#2 (2 -))(#3 (- 30))(#4 (4 40))(#5 (5 50))");
    }

    void xorIsOddParity()
    {
        QCOMPARE((matches<Xor<A, B>>()), "2,3");
        QCOMPARE((rows<Xor<A, B, C>>()), "((2 - no))((- 30 no))((5 50 yes))");
    }

    void modifiersNestAsBooleanAlgebra()
    {
        QCOMPARE((matches<Not<Or<A, B>>>()), "1,6");
        QCOMPARE((matches<Or<A, Not<B>>>()), "1,2,4,5,6");
        QCOMPARE(matches<Not<Maybe<A>>>(), "");
        QCOMPARE((matches<Xor<A, Maybe<B>>>()), "1,3,6");
        QCOMPARE((rows<B, Maybe<And<A, C>>>()), "(30 -)(40 -)(50 (5 C))");
    }

    void nestedOptionalsFlatten()
    {
        static_assert(std::same_as<decltype(*m_world->query<Or<A, Maybe<B>>, Maybe<Maybe<const A>>>().begin()),
                                   std::tuple<std::tuple<A*, B*>, const A*>>);
        QCOMPARE((rows<Or<A, Maybe<B>>>()), "((- -))((2 -))((- 30))((4 40))((5 50))((- -))");
    }

    void aWriteThroughAModifierIsCaptured()
    {
        std::ignore = m_world->capture();
        m_world->query<Xor<A, B>>().each([](std::tuple<A*, B*> either) {
            const auto [a, b] = either;
            (a ? a->value : b->value) = 0;
        });
        QCOMPARE(matching(*m_world->capture(), "A where A.value == 0"), "2");
        QCOMPARE(matching(*m_world->capture(), "B where B.value == 0"), "3");
    }

    void aQueryableIsGivenDirectlyConstOrWrapped()
    {
        Scores scores{{{1, 100}, {4, 400}, {9, 900}}};
        m_world->query<Scores, const A>(scores).each([](int& score, const A& a) { score += a.value; });
        const auto read = [&]<class Given>(Given&& given) {
            return rowsOf(m_world->query<const Scores>(std::forward<Given>(given)));
        };
        for (const QString& result : {read(scores), read(std::as_const(scores)), read(&scores), read(std::cref(scores)),
                                      read(std::make_unique<Scores>(scores)), read(Scores(scores))})
            QCOMPARE(result, "(100)(404)");
    }

    void whereTakesTheQueryablesOfItsOwnTerms()
    {
        const Scores scores{{{4, 400}}};
        QCOMPARE(rowsOf(m_world->select<A>().where<Not<Scores>>(scores)), "(2)(5)");
    }

    void aQueryableIsOtherwiseAResource()
    {
        VERIFY_REFUSED(*m_world, "no Scores resource", matches<const Scores>());
        m_world->addResource(Scores{{{3, 300}}});
        QCOMPARE((rows<B, Maybe<const Scores>>()), "(30 300)(40 -)(50 -)");

        const Access access = m_world->addSystem("Score", [](const Query<Scores>&) {}).info().access;
        QCOMPARE(access.writes, std::vector{m_world->schema().require("Scores", Role::Resource)});
    }

    void aQueryableThatDoesNotFitTheTermsIsRefused()
    {
        const Scores scores;
        VERIFY_REFUSED(*m_world, "must be const too", m_world->query<Scores>(scores).count());
        VERIFY_REFUSED(*m_world, "not among its terms", m_world->query<A>(scores));
    }

    void aQueryableMayComputeItsValuesAndNests()
    {
        QCOMPARE(rowsOf(m_world->query<Xor<A, EvenHalves>>(EvenHalves())), "((5 -))((- 3))");
    }

    void aCustomModifierNestsLikeTheBuiltInOnes()
    {
        QCOMPARE((rows<Entity, Majority<A, B, C>>()), "(#4 2)(#5 3)");
        QCOMPARE((rows<A, Maybe<Majority<A, B, C>>>()), "(2 -)(4 2)(5 3)");
        QCOMPARE((matches<Not<Majority<A, Not<B>, Or<B, C>>>>()), "1,3,6");
    }

    void aModifierThatDerivesFromABuiltInOneKeepsItsOwnRule()
    {
        QCOMPARE((rows<Entity, Implies<B, C>>()), "(#1 (- no))(#2 (- no))(#5 (50 yes))(#6 (- no))");
    }

    void whatOnlyCppCanEvaluateIsPublishedApart()
    {
        const SystemHandle system = m_world->addSystem("S", [](const Query<And<A, Not<C>>, Majority<A, B, C>>&) {});
        QCOMPARE(system.info().queries.at(0).summary(), "A, Not(C); in C++: Majority(A, B, C)");
    }
};

ORRERY_SUITE(ModifierTest)

} // namespace
} // namespace orrery::test

#include "ModifierTest.moc"
