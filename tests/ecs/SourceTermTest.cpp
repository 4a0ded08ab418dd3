#include "ecs/query/Explain.h"
#include "ecs/reflect/Convert.h"
#include "tests/support/Worlds.h"

namespace orrery::test {
namespace {

/// Terms that look beyond the entity itself, in a world of our own.
class SourceTermTest : public QObject {
    Q_OBJECT

    /// 1 fleet{A=1} > 2 ship{B=20} > 3 gun{A=3}; 4 hero{A=4, likes 5 and 2}; 5 orc{B=50, C, likes 4}; 6{likes 2}
    static void fill(Registry& registry)
    {
        for (const char* name : {"fleet", "ship", "gun", "hero", "orc"})
            registry.setName(registry.createBare(), name);
        registry.createBare();
        registry.setParent({2}, {1});
        registry.setParent({3}, {2});
        for (const int index : {1, 3, 4})
            registry.add(Entity{static_cast<EntityIndex>(index)}, A{index});
        registry.add(Entity{2}, B{20});
        registry.add(Entity{5}, B{50});
        registry.add<C>(Entity{5});
        const TypeId likes = registry.declareType({relationshipTypeName("Likes"), relationshipType(nullptr)});
        for (const auto& [source, targets] :
             std::map<EntityIndex, std::vector<EntityIndex>>{{4, {5, 2}}, {5, {4}}, {6, {2}}}) {
            Value::List pairs;
            for (const EntityIndex target : targets)
                pairs.emplace_back(Value::Object{{"target", Entity{target}}});
            registry.addValue({source}, likes, makeBox(registry.schema()[likes].type, pairs));
        }
    }

    static QString reasons(const WorldView& world, Entity entity, std::string_view query)
    {
        QStringList lines;
        for (const Verdict& term : explain(world, entity, query).terms)
            lines << (term.passed == true ? "pass " : "fail ") + QString::fromStdString(term.detail);
        return lines.join('\n');
    }

private Q_SLOTS:
    void termsMatch_data()
    {
        QTest::addColumn<QString>("expected");
        for (const auto& [query, expected] : std::vector<std::pair<const char*, const char*>>{
                 {"A(self)", "1,3,4"},
                 {"A(up)", "2,3"},
                 {"B(self|up)", "2,3,5"},
                 {"A(cascade|desc ChildOf)", "2,3"},
                 {"A, !A(up)", "1,4"},
                 {"C(up Likes)", "4,5"},
                 {"B, A(hero)", "2,5"},
                 {"B, C(hero)", ""},
                 {"B, A(#4), Time($)", "2,5"},
                 {"B, C(_), A()", "2,5"},
                 {"(Likes, $friend), C($friend)", "4"},
                 {"C($friend), (Likes, $friend)", "4"},
                 {"(Likes, $friend), !C($friend)", "4,5,6"},
                 {"(Likes, *), !{ (Likes, $friend), C($friend) }", "5,6"},
                 {"(Likes, $a), ChildOf($a, $b), A($b)", "4,6"},
                 {"Likes($this, $a, hero)", "4"},
                 {"Likes($this, orc || hero)", "4,5"},
                 {"Likes($fan, $this)", "2,4,5"},
                 {"Likes($fan, $this), A($fan)", "2,5"},
                 {"Likes(hero, $this)", "2,5"},
                 {"(ChildOf, $p), B($p)", "3"},
                 {"A, ?(Likes, $f), B($f)", "1,3,4"},
                 {"(Likes, $a), (Likes, $b), $a != $b", "4"},
                 {"(Likes, $a), Likes($a, $b), $b == $this", "4,5"},
                 {"(*, ship)", "3,4,6"},
                 {"A, (ChildOf, #0)", "1,4"},
                 {"$this == hero", "4"},
                 {"A, $this != hero", "1,3"},
                 {"$this == \"nobody\" || $this == orc", "5"},
                 {"$this ~= \"R\"", "4,5"},
                 {"$this ~= \"!r\"", "1,2,3,6"},
                 {"[in] A, [inout] !B, [none] ?C", "1,3,4"},
                 {"A // owned\n/* and */ A(up)", "3"},
                 {"or|orc", "2,5"},
                 {"A, B($this.ship)", "1"},
                 {"A, B($this.shi)", ""},
                 {"A, A($this.ship.gun) where A($this.ship.gun).value == 3", "1"},
                 {"A, !B($this.ship)", "3,4"},
                 {"(Likes, $f), A($f.gun)", "4,6"},
                 {"A(up) where A.value == 1", "2,3"},
                 {"A, A(up) where A.value > A(up).value", "3"},
                 {"B, A(hero) where B.value > 30 and A.value == 4", "5"},
                 {"(Likes, $f), B($f) where B.value == 20", "4,6"},
                 {"(Likes, $f), B($f), C($f) where B.value == 20", ""},
                 {"(Likes, $f), B($f) where B.value > 30 and B.value < 40", ""}})
            QTest::newRow(query) << expected;
    }

    void termsMatch()
    {
        QFETCH(const QString, expected);
        Registry registry;
        fill(registry);
        const std::string query = QTest::currentDataTag();
        QCOMPARE(matching(registry, QString::fromStdString(query)), expected);
        const std::string canonical = toText(parseQuery(query));
        QCOMPARE(toText(parseQuery(canonical)), canonical);
        QCOMPARE(matching(*registry.capture(), QString::fromStdString(canonical)), expected);
        for (EntityIndex index = 1; index <= 6; ++index)
            QCOMPARE(explain(registry, {index}, query).matches(), expected.contains(QString::number(index)));
    }

    void aConditionReadsAResourceOrOnePairsData()
    {
        Registry registry;
        fill(registry);
        const TypeId eats = registry.declareType({relationshipTypeName("Eats"), relationshipType(typeOf<A>())});
        const auto pair = [](EntityIndex food, int amount) {
            return Value::Object{{"target", Entity{food}}, {"data", Value::Object{{"value", amount}}}};
        };
        registry.addValue({4}, eats, makeBox(registry.schema()[eats].type, Value::List{pair(1, 3), pair(2, 1)}));
        registry.addValue({5}, eats, makeBox(registry.schema()[eats].type, Value::List{pair(2, 9)}));
        QCOMPARE(matching(registry, "(Eats, ship) where Eats.value > 2"), "5");
        QCOMPARE(matching(registry, "(Eats, $food) where Eats.value < 2"), "4");
        QCOMPARE(reasons(registry, {4}, "(Eats, ship) where Eats.value > 2"),
                 "pass has (Eats, ship)\nfail Eats.value is 1");
        for (const char* terms : {"(Eats, *)", "(Eats, ship), (Eats, fleet)"})
            VERIFY_CONTAINS(errorOf([&] { matching(registry, terms + QString(" where Eats.value > 2")); }),
                            "which pair");
        QCOMPARE(matching(registry, "B, Time($) where Time.dt > 0"), "2,5");
        QCOMPARE(matching(registry, "B, Time($) where Time.dt > 1"), "");
        QCOMPARE(matching(registry, "Parent where Parent.entity == fleet.ship"), "3");
    }

    void aFieldServesAsARelationship()
    {
        Registry registry;
        fill(registry);
        const TypeId aim = registry.declareType({"Aim", structType({{"at", primitiveType(Kind::Entity)}})});
        for (const auto& [source, target] : {std::pair(4U, 5U), {5U, 2U}, {6U, 0U}})
            registry.addValue({source}, aim,
                              makeBox(registry.schema()[aim].type, Value::Object{{"at", Entity{target}}}));
        QCOMPARE(matching(registry, "(Aim.at, orc)"), "4");
        QCOMPARE(matching(registry, "Aim.at($this, $t), B($t) where B.value == 20"), "5");
        QCOMPARE(matching(registry, "Aim.at($hunter, $this)"), "2,5");
        QCOMPARE(reasons(registry, {5}, "(Aim.at, orc)"), "fail has (Aim.at, ship), but no (Aim.at, orc)");
        VERIFY_CONTAINS(errorOf([&] { matching(registry, "(A.value, orc)"); }), "no entity; compare it after");
    }

    void mistakesAreNamed()
    {
        Registry registry;
        fill(registry);
        const auto errorIn = [&](const char* query) { return errorOf([&] { matching(registry, query); }); };
        VERIFY_CONTAINS(errorIn("(Likes, $a), Likes($a, $this)"), "a cycle through $this, $a");
        VERIFY_CONTAINS(errorIn("(Likes, $a), (ChildOf, $b), Likes($a, $b)"), "a cycle through $b, $this, $a");
        VERIFY_CONTAINS(errorIn("A(hera)"), "did you mean \"hero\"");
        VERIFY_CONTAINS(errorIn("A(up Like)"), "(Likes,*)");
        VERIFY_CONTAINS(errorIn("A where A(up).value > 0"), "no term A(up)");
        VERIFY_CONTAINS(errorIn("[read] A"), "expected in, out, inout or none");
        VERIFY_CONTAINS(errorIn("$this ~= hero"), "in quotes");
    }

    void aColumnComesFromItsTermsSource()
    {
        Registry registry;
        fill(registry);
        const TextQuery query = compileQuery(registry, "A, ?A(up), ?(Likes, $f), B($f)");
        QStringList cells;
        for (const QueryField& field : leafFields(registry.schema(), query.fetches)) {
            for (const EntityIndex index : {3U, 4U}) {
                if (const Value value = field.at(registry, index).read(); value.isNumber())
                    cells << QString::fromStdString(field.text(registry.schema()) + '=' + numberText(value));
            }
        }
        QCOMPARE(cells.join(' '), "A.value=3 A.value=4 A(up).value=1 B($f).value=50");
    }

    void explainNamesTheEntityThatDecided()
    {
        Registry registry;
        fill(registry);
        QCOMPARE(reasons(registry, {3}, "B(up), C(up), C(hero)"), "pass gets B {\"value\": 20} from ship, above it\n"
                                                                  "fail has no ancestor with C\nfail hero has no C");
        QCOMPARE(reasons(registry, {4}, "(Likes, $f), A($f)"),
                 "pass has (Likes, orc)\nfail orc has no A; ship has no A");
        QCOMPARE(reasons(registry, {4}, "(Likes, $f), !C($f)"), "pass has (Likes, ship)\npass ship has no C");
        QCOMPARE(explain(registry, {4}, "(Likes, $f), !C($f)").terms[1].operands[0].passed, false);
        QCOMPARE(reasons(registry, {4}, "(Likes, gun)"), "fail has (Likes, orc and ship), but no (Likes, gun)");
    }

    void cascadeTakesParentsFirst()
    {
        Registry registry;
        fill(registry);
        registry.setParent({1}, {5});
        const auto orderOf = [&](std::string_view text) {
            const TextQuery query = compileQuery(registry, text);
            std::vector<EntityIndex> order;
            for (const RowSet& turn : query.inTurns(registry, selectRows(registry, query.filter)))
                std::ranges::copy(turn.indices(), std::back_inserter(order));
            return order;
        };
        QCOMPARE(orderOf("?A(cascade)"), (std::vector<EntityIndex>{4, 5, 6, 1, 2, 3}));
        QCOMPARE(orderOf("C(cascade|desc)"), (std::vector<EntityIndex>{3, 2, 1}));
    }

    void aVeryDeepHierarchyIsSearched()
    {
        Registry registry;
        Entity parent = registry.createBare();
        registry.add(parent, A{7});
        for (int depth = 0; depth < 3000; ++depth) {
            const Entity child = registry.createBare();
            registry.setParent(child, std::exchange(parent, child));
        }
        QCOMPARE(selectRows(registry, compileQuery(registry, "A(up)").filter).count(), std::size_t{3000});
    }

    void sourcesAreCompleted()
    {
        Registry registry;
        fill(registry);
        using Words = std::vector<std::string>;
        QCOMPARE(completeQuery(registry.schema(), "A(").candidates, (Words{"self", "up", "cascade"}));
        QCOMPARE(completeQuery(registry.schema(), "A(self|up L").candidates, Words{"Likes"});
        QCOMPARE(completeQuery(registry.schema(), "Not(C").candidates, Words{"C"});
    }
};

ORRERY_SUITE(SourceTermTest)

} // namespace
} // namespace orrery::test

#include "SourceTermTest.moc"
