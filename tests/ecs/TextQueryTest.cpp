#include "tests/support/Worlds.h"

#include <bitset>

namespace orrery::test {
namespace {

class TextQueryTest : public QObject {
    Q_OBJECT

    static void addRows(const QList<std::pair<const char*, const char*>>& rows)
    {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("expected");
        for (const auto& [query, expected] : rows)
            QTest::addRow("[%s]", query) << query << expected;
    }

    static void fillValues(Registry& registry)
    {
        load(registry, std::string(R"({"orrery": 1, "components": [)") + everythingType + R"(,
            {"name": "game.Speed", "type": "f32"}, {"name": "odd name"}, {"name": "a.Twin"}, {"name": "b.Twin"}],
          "entities": [
            {"id": 1, "name": "hero", "components": {"game.Speed": 2, "odd name": {}, "Everything": {"single": 0.1,
              "big": 9007199254740993, "huge": 18446744073709551615, "mood": "Angry", "names": ["x"], "blob": {"k": 4}}}},
            {"id": 2, "parent": 1, "components": {"Everything": {"single": "NaN", "big": 9007199254740992,
              "text": "say \"hi\"", "other": 1, "flag": true, "layers": "Air|Ground", "pair": [1, 2]}}},
            {"id": 3, "components": {"Everything": {"single": "-Inf", "big": -1, "blob": [NaN], "other": 9}}}]})");
    }

    static QString randomTerm(RandomStream& dice, int depth, std::bitset<8>& truth)
    {
        const std::uint64_t choice = dice.next() % (depth == 0 ? 3 : 8);
        if (choice < 3) {
            truth = std::array{0xAAU, 0xCCU, 0xF0U}[choice];
            return QString("ABC").mid(static_cast<int>(choice), 1);
        }
        QStringList operands{randomTerm(dice, depth - 1, truth)};
        if (choice < 5)
            truth = choice == 3 ? std::bitset<8>(0xFF) : ~truth;
        for (std::uint64_t more = choice < 5 ? 0 : 1 + (dice.next() % 2); more > 0; --more) {
            std::bitset<8> other;
            operands << randomTerm(dice, depth - 1, other);
            truth = std::array{truth & other, truth | other, truth ^ other}[choice - 5];
        }
        return QStringList{"Maybe", "Not", "And", "Or", "Xor"}[static_cast<int>(choice - 3)] + '(' +
               operands.join(", ") + ')';
    }

private Q_SLOTS:
    void modifiersAreBooleanAlgebra_data()
    {
        addRows({{"", "1,2,3,4,5,6"},
                 {"A, B", "4,5"},
                 {"Maybe(A)", "1,2,3,4,5,6"},
                 {"Not(A)", "1,3,6"},
                 {"Or(A, B)", "2,3,4,5"},
                 {"Xor(A, B)", "2,3"},
                 {"Xor(A, B, C)", "2,3,5"},
                 {"Or(A, Maybe(B))", "1,2,3,4,5,6"},
                 {"Not(Or(A, B))", "1,6"},
                 {"Or(A, Not(B))", "1,2,4,5,6"},
                 {"Not(Maybe(A))", ""},
                 {"Xor(A, Maybe(B))", "1,3,6"},
                 {"Not<Or<A, B>>", "1,6"},
                 {"!A, ?B", "1,3,6"},
                 {"A || B, NOT(C)", "2,3,4"},
                 {"A and not B", "2"},
                 {"Entity, C,", "5"},
                 {"A, B WHERE A.value < B.value AND 4 < A.value", "5"}});
    }

    void modifiersAreBooleanAlgebra()
    {
        QFETCH(const QString, query);
        Registry registry;
        fillSixEntities(registry);
        QTEST(matching(registry, query), "expected");
        QTEST(matching(*registry.capture(), query), "expected");
    }

    void randomNestedQueriesAgreeWithTruthTables()
    {
        Registry registry;
        for (EntityIndex index = 1; index <= 4200; ++index) {
            const Entity entity = registry.createBare();
            if ((index & 1U) != 0)
                registry.add(entity, A{});
            if ((index & 2U) != 0)
                registry.add(entity, B{});
            if ((index & 4U) != 0)
                registry.add<C>(entity);
        }
        RandomStream dice(1);
        for (int round = 0; round < 200; ++round) {
            std::bitset<8> truth;
            const std::string text = randomTerm(dice, 3, truth).toStdString();
            QCOMPARE(toText(parseQuery(text)), text);
            const Filter filter = compileQuery(registry, text).filter;
            const RowSet rows = selectRows(registry, filter);
            QCOMPARE(rows.count(), truth.count() * 525);
            for (EntityIndex index = 4090; index < 4106; ++index)
                QVERIFY2(rows.contains(index) == truth[index % 8] &&
                             passes(registry, filter, index) == truth[index % 8],
                         text.c_str());
        }
    }

    void conditionsCompareExactly_data()
    {
        addRows({{"Everything.single == 0.1", "1"},
                 {"Everything.single != 0.1", "2,3"},
                 {"Everything.single <= Inf", "1,3"},
                 {"Everything.single == NaN", ""},
                 {"not finite(Everything.single)", "2,3"},
                 {"Everything.big == 9007199254740993", "1"},
                 {"Everything.big > 9007199254740992.0", "1"},
                 {"Everything.big == 9007199254740993.0", "1"},
                 {"-9223372036854775808 > -9223372036854775809", "1,2,3"},
                 {"not finite(Everything.blob)", "3"},
                 {"Everything.huge > 18446744073709551614", "1"},
                 {"Everything.big < Everything.huge", "1,3"},
                 {"Everything.mood == Angry", "1"},
                 {"'Calm' = Everything.mood", "2,3"},
                 {R"(Everything.text == "say \"hi\"")", "2"},
                 {"Everything.flag == true", "2"},
                 {R"(Everything.layers == "Ground|Air")", "2"},
                 {"Everything.other == hero", "2"},
                 {"Everything.other == null", "1"},
                 {"Everything.other == 9", "3"},
                 {"Everything.pair[1] >= 2 or (Everything.names.0 == 'x' and Everything.blob.k > 3)", "1,2"}});
    }

    void conditionsCompareExactly()
    {
        QFETCH(const QString, query);
        Registry registry;
        fillValues(registry);
        const QString text = "Everything where " + query;
        QTEST(matching(registry, text), "expected");
        QTEST(matching(registry, QString::fromStdString(toText(parseQuery(text.toStdString())))), "expected");
    }

    void typesGoByFullShortOrQuotedName()
    {
        Registry registry;
        fillValues(registry);
        QCOMPARE(matching(registry, "Speed, `odd name` where game.Speed > 1 and Speed < 3"), "1");
        QCOMPARE(matching(registry, "(ChildOf, hero), Parent"), "2");
        QCOMPARE(matching(registry, "Name where Name.value == 'hero'"), "1");
    }

    void errorsPointAtTheirCause_data()
    {
        addRows(
            {{"Position, Not(Rotaton)", R"(14: unknown component "Rotaton"; did you mean "Rotation"?)"},
             {"Twin", R"(0: "Twin" is ambiguous; write one of a.Twin, b.Twin)"},
             {"Position where not", "18: expected a field or a value, found the end of the query"},
             {"Or(Position)", "0: Or needs two or more operands"},
             {"Not(Position", R"x(12: expected ")", found the end of the query)x"},
             {"Position Rotation",
              R"(9: expected a comma, "where", "select" or the end of the query, found "Rotation")"},
             {"Position where Position.z > 1", R"(15: Position has no field "z"; its type is {x: f32, y: f32})"},
             {"Not(Position) where Position.x > 1",
              R"(20: a condition can use only components that a term asks for; add Position as a plain term before "where")"},
             {"Position where Position.x > 'a'", "28: cannot compare Position.x, which is a number, with text"},
             {"Position where Position.x > 1e999", R"(28: "1e999" is not a number within range)"},
             {"Everything where Everything.mood == Sad", R"(36: "Sad" is not one of Calm, Angry)"},
             {"Everything where Everything.text == \"a", "36: this quote is never closed"}});
        QTest::newRow("deep") << QString(100'000, '!') << "64: a query can nest at most 64 levels deep";
    }

    void errorsPointAtTheirCause()
    {
        QFETCH(const QString, query);
        Registry registry;
        fillValues(registry);
        QString actual = "no error";
        try {
            matching(registry, query);
        } catch (const QueryError& error) {
            actual = QString("%1: %2").arg(error.offset()).arg(error.what());
        }
        QTEST(actual, "expected");
    }

    void theCaretCountsCharactersNotBytes()
    {
        QCOMPARE(QueryError(6, "why").pointInto("Zoë, X"), "Zoë, X\n     ^ why");
    }

    void sortingPutsNaNLastInBothDirections()
    {
        Registry registry;
        fillValues(registry);
        std::vector<EntityIndex> rows{1, 2, 3};
        const FieldRef field = resolveField(registry.schema(), "Everything.single");
        sortRows(rows, registry, field, SortOrder::Ascending);
        QCOMPARE(rows, (std::vector<EntityIndex>{3, 1, 2}));
        sortRows(rows, registry, field, SortOrder::Descending);
        QCOMPARE(rows, (std::vector<EntityIndex>{1, 3, 2}));
    }

    void completionOffersTermsThenFields()
    {
        const Registry registry;
        using Words = std::vector<std::string>;
        QCOMPARE(completeQuery(registry.schema(), "Not(ro").candidates, Words{"Rotation"});
        QCOMPARE(completeQuery(registry.schema(), "Position w").candidates, Words{"where "});
        QCOMPARE(completeQuery(registry.schema(), "Position where Position.").candidates,
                 (Words{"Position.x", "Position.y"}));
    }
};

ORRERY_SUITE(TextQueryTest)

} // namespace
} // namespace orrery::test

#include "TextQueryTest.moc"
