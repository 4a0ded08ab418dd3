#include "ecs/history/Series.h"
#include "tests/ecs/NaiveQueries.h"
#include "tests/support/Extensions.h"
#include "tests/support/Property.h"
#include "tests/support/Recorded.h"

namespace orrery::test {
namespace {

/// Five frames in which values change, components come and go, and entities die and have their indices used again.
class ChangingWorld {
public:
    static constexpr std::size_t reach = 3;

    explicit ChangingWorld(naive::Writer& dice)
        : m_dice(dice), m_isTame(dice.below(2) == 0), m_isDense(dice.below(2) == 0)
    {
        Registry& registry = m_recorded.registry;
        registry.registerComponent<naive::Numbers>(
            {{}, storageCalled(dice.oneOf({"vector", "vector", "map", "tree"}))});
        registry.registerComponent<naive::Aim>();
        for (int i = 0; i < 140; ++i)
            m_now[registry.createBare()] = {};
        m_now[{pageSize + 3}] = {};
        registry.createAt({pageSize + 3});
        registry.setName(naive::hero, "hero");
        shuffle(1);
        m_recorded.start();
        for (int frame = 0; frame < 4; ++frame) {
            m_recorded.run();
            m_recorded.edit([this] { shuffle(3); });
        }
    }

    std::vector<naive::Frame> frames;

    [[nodiscard]] Timeline timeline() const { return m_recorded.timeline(); }

    /// Its table as text, or "overflow".
    [[nodiscard]] std::string answer(const std::string& text) const
    try {
        const RecordedMoment& world = *timeline().back();
        const TextQuery query = compileQuery(world, text, Past(timeline(), world.frame()));
        return spelled(query.tabulate(world, selectRows(world, query.filter), {}));
    } catch (const MissingHistory&) {
        throw;
    } catch (const NoAnswer&) {
        return "overflow";
    }

    static std::string spelled(const QueryTable& table)
    {
        std::string text;
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            text += table.isOfEntities ? toText(table.entities[row]) + ": " : "";
            for (std::size_t column = 0; column < table.columns.size(); ++column) {
                const Value& cell = table.at(row, column);
                text += cell.isNull() ? "null"
                                      : numberText(cell.isInteger() ? cell : Value(cell.toDouble().value_or(0) + 0.0));
                text += ' ';
            }
            text += '\n';
        }
        return text;
    }

private:
    template <class T>
    T anyOf(std::initializer_list<T> extremes)
    {
        if (!m_isTame && m_dice.below(8) == 0)
            return m_dice.oneOf(extremes);
        return static_cast<T>(static_cast<int>(m_dice.below(7)) - (std::is_signed_v<T> ? 3 : 0));
    }

    template <class T>
    void set(Entity entity, std::optional<T>& known, const T& value)
    {
        if (std::exchange(known, std::nullopt))
            m_recorded.registry.remove<T>(entity);
        if (m_isDense || m_dice.below(4) != 0)
            m_recorded.registry.add(entity, known.emplace(value));
    }

    /// Changes one entity in so many.
    void shuffle(std::size_t oneIn)
    {
        Registry& registry = m_recorded.registry;
        const Entity victim = std::next(m_now.begin(), 1 + static_cast<int>(m_dice.below(m_now.size() - 1)))->first;
        registry.destroy(victim);
        m_now.erase(victim);
        m_now[registry.createBare()] = {};
        for (auto& [entity, thing] : m_now) {
            if (thing.numbers && m_dice.below(oneIn) != 0)
                continue;
            set(entity, thing.numbers,
                {anyOf<std::uint8_t>({255}), anyOf({INT32_MIN, INT32_MAX, 700}),
                 anyOf<std::int64_t>({INT64_MIN, INT64_MAX, 9007199254740993}),
                 anyOf<std::uint64_t>({UINT64_MAX, 1ULL << 63U}), anyOf({NAN, INFINITY, 0.1F, -0.0F}),
                 anyOf<double>({NAN, 0x1p53, 0x1p63, -1e300})});
            set(entity, thing.position, {anyOf({NAN, 4.0F, 0.1F}), anyOf({-INFINITY, 1e30F})});
            const Entity someone = std::next(m_now.begin(), static_cast<int>(m_dice.below(m_now.size())))->first;
            set(entity, thing.aim, {m_dice.oneOf({someone, someone, someone, victim, Entity()})});
        }
        frames.push_back(m_now);
    }

    naive::Writer& m_dice;
    bool m_isTame;
    bool m_isDense;
    Recorded m_recorded;
    naive::Frame m_now;
};

constexpr auto everyComponentIfAny = "?Numbers, ?Position, ?Aim ";

std::string orOverflow(const std::function<std::string()>& work)
try {
    return work();
} catch (const naive::Overflow&) {
    return "overflow";
}

std::vector<naive::Row> rowsWhere(std::span<const naive::Frame> frames, const naive::Written<bool>& condition)
{
    std::vector<naive::Row> rows;
    for (const auto& [entity, thing] : frames.back()) {
        if (condition.at({frames, entity}))
            rows.push_back({frames, entity});
    }
    return rows;
}

/// Its count, sum, mean, least and greatest.
std::string naiveTotals(std::vector<naive::Number> numbers)
{
    std::string text = std::to_string(numbers.size()) + ' ';
    std::erase(numbers, std::nullopt);
    if (numbers.empty())
        return text + "0 null null null \n";
    naive::Whole whole = 0;
    double real = 0;
    naive::Number least = numbers.front();
    naive::Number greatest = least;
    for (const naive::Number& number : numbers) {
        whole += naive::isWhole(number) ? std::get<naive::Whole>(number.value_or(0.0)) : 0;
        real += naive::nearest(number);
        least = naive::combined('<', least, number);
        greatest = naive::combined('>', greatest, number);
    }
    const bool isWhole = naive::isWhole(least);
    const double mean = (isWhole ? static_cast<double>(whole) : real) / static_cast<double>(numbers.size());
    for (const naive::Number& total : {isWhole ? naive::checked(whole) : real, naive::Number(mean), least, greatest})
        text += naive::spelled(total) + ' ';
    return text + '\n';
}

std::string naiveGroups(const std::vector<naive::Row>& rows, const naive::Written<naive::Number>& key,
                        const naive::Written<naive::Number>& value)
{
    // Numbers come first, then NaN, then what is not there.
    std::map<std::pair<int, long double>, std::pair<naive::Number, std::vector<naive::Number>>> groups;
    for (const naive::Row& row : rows) {
        const naive::Number found = key.at(row);
        const int rank = found ? static_cast<int>(std::isnan(naive::nearest(found))) : 2;
        auto& group = groups[{rank, rank == 0 ? naive::exactly(found) : 0}];
        group.first = found;
        group.second.push_back(value.at(row));
    }
    std::string text;
    for (const auto& [order, group] : groups)
        text += naive::spelled(group.first) + ' ' + naiveTotals(group.second);
    return text;
}

std::string totalsOf(const std::string& value)
{
    return " select count(), sum(" + value + "), mean(" + value + "), min(" + value + "), max(" + value + ')';
}

class ExpressionPropertyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void conditionsAndColumnsMeanWhatTheManualSays()
    {
        VERIFY_PROPERTY([](std::uint64_t seed) {
            naive::Writer writer(seed);
            const ChangingWorld world(writer);
            for (int i = 0; i < 8; ++i) {
                const auto condition = writer.condition(i % 4, ChangingWorld::reach);
                const auto value = writer.number(i % 3, ChangingWorld::reach);
                const std::string text = everyComponentIfAny + ("where " + condition.text + " select " + value.text);
                const std::string expected = orOverflow([&] {
                    std::string table;
                    for (const naive::Row& row : rowsWhere(world.frames, condition))
                        table += toText(row.entity) + ": " + naive::spelled(value.at(row)) + " \n";
                    return table;
                });
                RC_LOG() << text << '\n';
                RC_ASSERT(world.answer(text) == expected);
                RC_ASSERT(world.answer(toText(parseQuery(text))) == expected);
            }
        });
    }

    void soDoTotalsAndGroups()
    {
        VERIFY_PROPERTY([](std::uint64_t seed) {
            naive::Writer writer(seed);
            const ChangingWorld world(writer);
            for (int i = 0; i < 6; ++i) {
                const auto condition = writer.condition(1, ChangingWorld::reach);
                const auto value = writer.number(i % 3, ChangingWorld::reach);
                const auto key = writer.number(i % 2, ChangingWorld::reach);
                const std::string text =
                    everyComponentIfAny + ("where " + condition.text + totalsOf(value.text) + " by " + key.text);
                RC_LOG() << text << '\n';
                RC_ASSERT(world.answer(text) ==
                          orOverflow([&] { return naiveGroups(rowsWhere(world.frames, condition), key, value); }));
            }
        });
    }

    void aSeriesHasEachFramesOwnAnswerOrSaysThatItHasNone()
    {
        VERIFY_PROPERTY([](std::uint64_t seed) {
            naive::Writer writer(seed);
            const ChangingWorld world(writer);
            const auto value = writer.number(2, ChangingWorld::reach);
            const std::size_t reach = parseQuery("select " + value.text).reach().frames;
            const std::string text = everyComponentIfAny + totalsOf(value.text);
            const std::string expected = orOverflow([&] {
                std::string tables = reach == 0 ? "" : "none up to " + std::to_string(reach - 1) + '\n';
                for (std::size_t frame = reach; frame < world.frames.size(); ++frame) {
                    std::vector<naive::Number> numbers;
                    for (const auto& [entity, thing] : world.frames[frame])
                        numbers.push_back(value.at({std::span(world.frames).first(frame + 1), entity}));
                    tables += std::to_string(frame) + ": " + naiveTotals(numbers);
                }
                return tables;
            });
            RC_PRE(expected != "overflow");
            std::string found;
            const auto note = [&found](const MomentPtr& moment, const QueryTable& table) {
                found += std::to_string(moment->frame()) + ": " + ChangingWorld::spelled(table);
            };
            for (const Unanswered& gap : scanSeries(world.timeline(), text, {}, note))
                found.insert(0, "none up to " + std::to_string(gap.lastFrame) + '\n');
            RC_LOG() << text << '\n';
            RC_ASSERT(found == expected);
        });
    }
};

ORRERY_SUITE(ExpressionPropertyTest)

} // namespace
} // namespace orrery::test

#include "ExpressionPropertyTest.moc"
