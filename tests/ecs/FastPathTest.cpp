#include "ecs/base/Vectors.h"
#include "ecs/reflect/Convert.h"
#include "ecs/runtime/query/detail/SlotWalk.h"
#include "tests/support/Checks.h"

#include <random>

namespace orrery::test {
namespace {

/// Each short cut must give what the long way gives, with and without wide vectors.
class FastPathTest : public QObject {
    Q_OBJECT

    const bool m_hasWideVectors = detail::usesWideVectors();

    static std::vector<Value> awkwardNumbers()
    {
        std::vector<Value> numbers;
        for (const char* text : {"0",
                                 "-0.0",
                                 "1",
                                 "-1",
                                 "0.1",
                                 "0.5",
                                 "-2.5",
                                 "127",
                                 "128",
                                 "-128",
                                 "255",
                                 "65535",
                                 "16777217",
                                 "-2147483648",
                                 "4294967295",
                                 "9007199254740993",
                                 "9223372036854775807",
                                 "-9223372036854775808",
                                 "18446744073709551615",
                                 "1e30",
                                 "1e300",
                                 "1e-320",
                                 "inf",
                                 "-inf",
                                 "nan"})
            numbers.push_back(parseNumber(text).value_or(Value()));
        return numbers;
    }

    /// Whole words of holders, then scattered ones, and then some on the next page.
    static void fillWithNumbers(Registry& world, Kind kind, std::size_t fieldCount, const StorageKind& storage)
    {
        std::vector<Field> fields;
        for (std::size_t i = 1; i <= fieldCount; ++i)
            fields.push_back({i == fieldCount ? "n" : "pad" + std::to_string(i), primitiveType(kind)});
        const TypePtr layout = structType(fields);
        const TypeId type = world.declareType({.name = "T", .type = layout, .storage = storage});
        std::vector<Box> values;
        for (const Value& number : awkwardNumbers())
            errorOf([&] { values.push_back(makeBox(layout, Value::Object{{"n", number}})); });
        for (EntityIndex index = 1; index < 4300; index = index == 330 ? 4090 : index + 1) {
            world.createAt({index});
            if (index % 1000 < 200 || index % 3 != 0)
                world.addValue({index}, type, Box::copyOf(layout, values[index % values.size()].data()));
        }
    }

    static void compareConditions(const WorldView& world, const std::string& constant)
    {
        for (const char* comparison : {" < ", " <= ", " == ", " != ", " >= ", " > "}) {
            for (const std::string& condition : {"T.n" + (comparison + constant), constant + comparison + "T.n"}) {
                Filter filter = compileQuery(world, "T where " + condition).filter;
                QVERIFY(filter.operands.back().testPage);
                const RowSet byPage = selectRows(world, filter);
                filter.operands.back().testPage = {};
                QVERIFY2(byPage == selectRows(world, filter), condition.c_str());
            }
        }
    }

    static void addNumberKinds()
    {
        QTest::addColumn<Kind>("kind");
        QTest::addColumn<int>("fieldCount");
        for (auto kind = Kind::I8; kind <= Kind::F64; kind = static_cast<Kind>(static_cast<int>(kind) + 1)) {
            for (int count = kind == Kind::F32 ? 1 : 2; count <= (kind == Kind::F32 ? 5 : 2); ++count)
                QTest::addRow("%s of %d", std::string(kindName(kind)).c_str(), count) << kind << count;
        }
    }

private Q_SLOTS:
    void cleanup() const { detail::usesWideVectors() = m_hasWideVectors; }

    void conditionsByPageAgreeWithThoseByRow_data() { addNumberKinds(); }

    void conditionsByPageAgreeWithThoseByRow() const
    {
        QFETCH(const Kind, kind);
        QFETCH(const int, fieldCount);
        Registry world;
        fillWithNumbers(world, kind, static_cast<std::size_t>(fieldCount),
                        kind == Kind::I16 ? mapStorage() : vectorStorage());
        const auto snapshot = world.capture();
        for (const Value& constant : awkwardNumbers()) {
            if (containsNonFinite(constant))
                continue;
            detail::usesWideVectors() = m_hasWideVectors;
            compareConditions(*snapshot, numberText(constant));
            detail::usesWideVectors() = false;
            compareConditions(world, numberText(constant));
        }
    }

    void sortingNumbersAgreesWithSortingValues_data() { addNumberKinds(); }

    void sortingNumbersAgreesWithSortingValues()
    {
        QFETCH(const Kind, kind);
        QFETCH(const int, fieldCount);
        Registry world;
        fillWithNumbers(world, kind, static_cast<std::size_t>(fieldCount), vectorStorage());
        const FieldRef field = resolveField(world.schema(), "T.n");
        const auto keyOf = [&](EntityIndex index) {
            return field.at(world, index) ? std::optional(field.at(world, index).read()) : std::nullopt;
        };
        for (const SortOrder order : {SortOrder::Ascending, SortOrder::Descending}) {
            std::vector<EntityIndex> byNumber = selectRows(world, {}).indices();
            std::vector<EntityIndex> byValue = byNumber;
            sortRows(byNumber, world, field, order);
            sortRows(byValue, keyOf, order);
            QCOMPARE(byNumber, byValue);
        }
    }

    void aWalkVisitsEachSlotInOrder() const
    {
        std::mt19937_64 dice(m_hasWideVectors ? 1 : 2);
        for (std::size_t round = 0; round < 400; ++round) {
            detail::usesWideVectors() = m_hasWideVectors && round % 2 == 0;
            PageMask mask;
            for (std::uint64_t& word : mask.words) {
                const std::array<std::uint64_t, 5> kinds{~0ULL, 0, dice(), PageMask::bit(dice() % 64),
                                                         ~PageMask::bit(dice() % 64)};
                word = kinds.at(dice() % (1 + (round % kinds.size())));
            }
            mask.summarise();
            std::vector<std::size_t> walked;
            std::vector<std::size_t> listed;
            detail::SlotWalk(mask).forEach([&walked](std::size_t slot) { walked.push_back(slot); });
            mask.forEachSlot([&listed](std::size_t slot) { listed.push_back(slot); });
            QCOMPARE(walked, listed);
            QCOMPARE(mask.count(), listed.size());
        }
    }

    void keptMatchesFollowEveryKindOfChange()
    {
        Registry world;
        fillSixEntities(world);
        const auto matches = [&world] { return ids(world.query<const A, Not<C>>()); };
        QCOMPARE(matches(), "2,4");
        const auto start = world.capture();
        world.remove<C>(Entity{5});
        QCOMPARE(matches(), "2,4,5");
        world.remove<A>(Entity{2});
        world.add<A>(Entity{1});
        QCOMPARE(matches(), "1,4,5");
        world.destroy(Entity{4});
        QCOMPARE(matches(), "1,5");
        world.restore(*start);
        QCOMPARE(matches(), "2,4");
        const TypeId kind = world.declareType({.name = "KindOfC", .type = structType({})});
        world.addValue(Entity{2}, kind, makeBox(world.schema()[kind].type));
        QCOMPARE(matches(), "2,4");
        world.setBase(kind, world.schema().require("C"));
        QCOMPARE(matches(), "4");
        world.addValue(Entity{4}, kind, makeBox(world.schema()[kind].type));
        QCOMPARE(matches(), "");
    }
};

ORRERY_SUITE(FastPathTest)

} // namespace
} // namespace orrery::test

#include "FastPathTest.moc"
