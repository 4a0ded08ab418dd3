#include "tests/support/Checks.h"
#include "tests/support/Extensions.h"
#include "tests/support/Property.h"

#include <bitset>

namespace orrery::test {
namespace {

/// What the naive evaluator knows of one entity.
struct Holder {
    Entity entity;
    bool a = false;
    bool b = false;
    bool c = false;
    bool shape = false;
    bool circle = false;
    bool score = false;
    int value = 0;
};

struct RandomTerm {
    std::string text;
    std::function<bool(const Holder&)> holds;
};

/// A world made from random bits, whose entities straddle the edges of words and pages.
struct RandomWorld {
    Registry registry;
    std::vector<Holder> holders;

    RandomWorld(const std::vector<std::uint16_t>& choices, std::uint8_t storages)
    {
        const auto storage = [storages](unsigned shift) {
            return TypeOptions{
                {}, storageCalled(std::array{"vector", "vector", "map", "tree"}.at((storages >> shift) % 4U))};
        };
        registry.registerComponent<A>(storage(0));
        registry.registerComponent<B>(storage(2));
        registry.registerComponent<Circle>(storage(4));
        registry.registerComponent<C>();
        registry.addResource<Scores>();

        EntityIndex index = 0;
        for (const unsigned choice : choices) {
            // Shuffled, because RapidCheck favours small numbers.
            const std::bitset<16> bits(RandomStream(choice).next());
            index += 1 + (bits[8] * 20U);
            if (holders.size() % 16 == 8)
                index = ((pageOf(index) + 1 + bits[7]) * pageSize) - 1;
            add({{index, bits[9]},
                 bits[0],
                 bits[1],
                 bits[2],
                 bits[3] && bits[4],
                 bits[3] && bits[5],
                 bits[6],
                 static_cast<int>(choice % 5)});
            if (bits[10] && bits[11]) {
                registry.destroy(holders.back().entity);
                holders.pop_back();
            }
        }
    }

    void add(const Holder& holder)
    {
        holders.push_back(holder);
        registry.createAt(holder.entity);
        if (holder.a)
            registry.add(holder.entity, A{holder.value});
        if (holder.b)
            registry.add(holder.entity, B{2});
        if (holder.c)
            registry.add<C>(holder.entity);
        if (holder.shape)
            registry.add<Shape>(holder.entity);
        if (holder.circle)
            registry.add<Circle>(holder.entity);
        if (holder.score)
            registry.resource<Scores>().values[holder.entity.index] = 1;
    }

    [[nodiscard]] std::string expected(const std::function<bool(const Holder&)>& holds) const
    {
        std::vector<Entity> entities;
        for (const Holder& holder : holders) {
            if (holds(holder))
                entities.push_back(holder.entity);
        }
        return ids(entities).toStdString();
    }

    /// Every way to loop must give the rows that `holds` picks, and so must the published text if there is no more to
    /// it.
    template <class... Terms>
    void check(const std::function<bool(const Holder&)>& holds)
    {
        const std::string rows = expected(holds);
        const auto query = registry.query<Entity, Terms...>();
        RC_ASSERT(ids(query).toStdString() == rows);

        std::vector<Entity> visited;
        query.each([&](Entity entity, const auto&...) { visited.push_back(entity); });
        RC_ASSERT(ids(std::exchange(visited, {})).toStdString() == rows);

        for (const auto& row : query) {
            visited.push_back(std::get<0>(row));
            registry.remove<Link>({}); // Any change makes it check each row by itself.
        }
        RC_ASSERT(ids(visited).toStdString() == rows);

        const SystemHandle system = registry.addSystem("S", [](const Query<Entity, Terms...>&) {});
        if (const PublishedQuery& published = system.info().queries.at(0); published.needsCode.empty())
            RC_ASSERT(matchesOf(registry, published.text) == rows);
    }

    static std::string matchesOf(const WorldView& world, const std::string& text)
    {
        return ids(selectRows(world, compileQuery(world, text).filter).entities(world)).toStdString();
    }
};

RandomTerm pickTerm(int depth)
{
    const auto choice = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, depth == 0 ? 5 : 13));
    if (choice < 5) {
        return {std::array{"A", "B", "C", "Shape", "Circle"}.at(choice), [choice](const Holder& has) {
                    return std::array{has.a, has.b, has.c, has.shape || has.circle, has.circle}.at(choice);
                }};
    }
    const std::string name = std::array{"Maybe", "Not", "Not", "And", "Or", "Or", "Xor", "Xor"}.at(choice - 5);
    std::vector<RandomTerm> operands(choice < 8 ? 1 : *rc::gen::element(2U, 3U, 4U));
    std::string text;
    for (RandomTerm& operand : operands) {
        operand = pickTerm(depth - 1);
        text += (text.empty() ? name + '(' : ", ") + operand.text;
    }
    return {text + ')', [name, operands](const Holder& has) {
                const auto count =
                    std::ranges::count_if(operands, [&](const RandomTerm& operand) { return operand.holds(has); });
                return name == "Maybe" || (name == "Not" && count == 0) ||
                       (name == "And" && count == std::ssize(operands)) || (name == "Or" && count > 0) ||
                       (name == "Xor" && count % 2 == 1);
            }};
}

class QueryPropertyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void randomTextAgreesWithANaiveEvaluator()
    {
        VERIFY_PROPERTY([](const std::vector<std::uint16_t>& choices, std::uint8_t storages) {
            RandomWorld world(choices, storages);
            const RandomTerm first = pickTerm(3);
            const RandomTerm second = pickTerm(2);
            const std::string text = first.text + ", " + second.text;
            const std::string rows =
                world.expected([&](const Holder& has) { return first.holds(has) && second.holds(has); });
            RC_LOG() << text << '\n';
            RC_ASSERT(RandomWorld::matchesOf(world.registry, text) == rows);
            RC_ASSERT(RandomWorld::matchesOf(*world.registry.capture(), text) == rows);
        });
    }

    void nestedTypesAgreeWithANaiveEvaluator()
    {
        VERIFY_PROPERTY([](const std::vector<std::uint16_t>& choices, std::uint8_t storages) {
            RandomWorld world(choices, storages);
            world.check<Shape, Not<Xor<A, B, C>>>(
                [](const Holder& has) { return (has.shape || has.circle) && (has.a != has.b) == has.c; });
            world.check<Or<And<A, Not<Circle>>, Xor<B, Maybe<C>>>>(
                [](const Holder& has) { return (has.a && !has.circle) || !has.b; });
            world.check<A, And<B, Maybe<C>>, LessOrEqual<&A::value, &B::value>>(
                [](const Holder& has) { return has.a && has.b && has.value <= 2; });
            world.check<Xor<Majority<A, Not<B>, const Scores>, Exactly<A, C>>>([](const Holder& has) {
                return (has.a + !has.b + has.score >= 2) != (has.a && has.c && !has.b && !has.shape && !has.circle);
            });
        });
    }
};

ORRERY_SUITE(QueryPropertyTest)

} // namespace
} // namespace orrery::test

#include "QueryPropertyTest.moc"
