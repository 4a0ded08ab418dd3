#include "ecs/query/detail/Tabulator.h"

#include "ecs/base/Vectors.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/query/detail/Tally.h"

#include <algorithm>

namespace orrery::detail {
namespace {

/// Any strict order will do, so long as equal numbers, and all NaNs, are one key.
bool isKeyBefore(const Value& left, const Value& right)
{
    const auto classOf = [](const Value& key) {
        return key.isNumber() ? -1 - static_cast<int>(std::isnan(key.toDouble().value_or(0)))
                              : static_cast<int>(key.variant().index());
    };
    if (classOf(left) != classOf(right))
        return classOf(left) < classOf(right);
    if (!left.as<Value::List>() && !left.as<Value::Object>())
        return std::is_lt(compareValues(left, right));
    const auto spell = [](Entity entity) { return toText(entity); };
    return toJson(left, spell, OddBytes::SpellOut) < toJson(right, spell, OddBytes::SpellOut);
}

/// Sorts rows into groups, and keeps each group's totals.
class Grouper {
public:
    Grouper(const CompiledSelection& selection, Search& search, bool byWord) : m_selection(selection), m_search(search)
    {
        m_tallies.reserve(selection.totals.size());
        for (const Expression& total : selection.totals)
            m_tallies.emplace_back(search, total, byWord);
        if (selection.keys.empty()) {
            groupOfRow();
        } else if (byWord && selection.keys.size() == 1 && selection.keys.front().fitsDouble()) {
            m_key = wordNumbers(search, selection.keys.front());
            m_groupOfSmall.assign(smallKeys + 1, unknown);
        }
    }

    /// Of the row that the search is at.
    void addRow()
    {
        const std::uint32_t group = groupOfRow();
        ++m_sizes[group];
        for (Tally& tally : m_tallies)
            tally.addRow(group);
    }

    void addWord(PageIndex page, std::uint32_t word, std::uint64_t rows)
    {
        if (m_selection.keys.empty())
            m_sizes.front() += static_cast<std::uint64_t>(std::popcount(rows));
        else
            findGroups(page, word, rows);
        for (Tally& tally : m_tallies)
            tally.addWord(page, word, rows, m_groups);
    }

    void fill(QueryTable& table) const
    {
        for (const auto& [keys, group] : m_known) {
            Value::List slots = keys;
            for (const Tally& tally : m_tallies)
                slots.push_back(tally.result(group, m_sizes[group]));
            for (const Expression& column : m_selection.values) {
                const bool isKey = column.source == Expression::Source::Slot && column.slot < keys.size();
                table.cells.push_back(isKey ? m_shownKeys[group][column.slot]
                                            : Evaluator(m_search, slots).shown(column).value_or(Value()));
            }
        }
        for (std::size_t key = m_selection.keys.size(); key != 0; --key)
            table.sort(key - 1, SortOrder::Ascending);
    }

private:
    static constexpr std::uint32_t unknown = ~std::uint32_t{0};
    static constexpr int smallKeys = 512; ///< Whole numbers around 0, whose groups are looked up in a list.

    struct KeysBefore {
        bool operator()(const Value::List& left, const Value::List& right) const
        {
            return std::ranges::lexicographical_compare(left, right, isKeyBefore);
        }
    };

    std::uint32_t groupOfRow()
    {
        const Evaluator evaluator(m_search);
        m_rowKeys.clear();
        for (const Expression& key : m_selection.keys)
            m_rowKeys.push_back((key.sort == Expression::Sort::Compound ? evaluator.shown(key) : evaluator.value(key))
                                    .value_or(Value()));
        const auto [known, isNew] = m_known.try_emplace(m_rowKeys, static_cast<std::uint32_t>(m_sizes.size()));
        if (isNew) {
            m_sizes.push_back(0);
            Value::List& shown = m_shownKeys.emplace_back();
            for (const Expression& key : m_selection.keys)
                shown.push_back(evaluator.shown(key).value_or(Value()));
            std::ranges::for_each(m_tallies, &Tally::addGroup);
        }
        return known->second;
    }

    /// Sets `m_groups` to each key's place in the list, or to its end.
    void placeSmallKeys()
    {
        vectorised([&places = m_groups, &keys = m_key->lanes] {
            for (std::size_t i = 0; i < wordBits; ++i) {
                // Adding this leaves a whole number in the low bits, without the branches of a conversion.
                constexpr double shift = 0x1.8p52 + (smallKeys / 2.0);
                const double shifted = keys[i] + shift;
                const std::uint64_t place =
                    std::bit_cast<std::uint64_t>(shifted) - std::bit_cast<std::uint64_t>(0x1.8p52);
                const bool isSmall =
                    (static_cast<int>(shifted - shift == keys[i]) & static_cast<int>(place < smallKeys)) != 0;
                places[i] = static_cast<std::uint32_t>(isSmall ? place : smallKeys);
            }
        });
    }

    void findGroups(PageIndex page, std::uint32_t word, std::uint64_t rows)
    {
        const auto ask = [&](std::uint32_t bit) {
            m_search.turnTo((page * pageSize) + (word * wordBits) + bit);
            return groupOfRow();
        };
        const std::uint64_t numbered = m_key ? m_key->read(page, word, rows) : 0;
        if (numbered != 0)
            placeSmallKeys();
        std::uint64_t open = rows & ~numbered;
        forEachLane(numbered, [&, known = std::span(m_groupOfSmall), sizes = std::span(m_sizes)](std::uint32_t bit) {
            if (const std::uint32_t group = known[m_groups[bit]]; group != unknown) [[likely]]
                ++sizes[m_groups[bit] = group];
            else
                open |= PageMask::bit(bit);
        });
        forEachBit(open, [&](std::uint32_t bit) {
            const std::uint32_t place = (numbered & PageMask::bit(bit)) != 0 ? m_groups[bit] : smallKeys;
            const std::uint32_t group =
                place != smallKeys && m_groupOfSmall[place] != unknown ? m_groupOfSmall[place] : ask(bit);
            if (place != smallKeys)
                m_groupOfSmall[place] = group;
            ++m_sizes[m_groups[bit] = group];
        });
    }

    const CompiledSelection& m_selection;
    Search& m_search;
    std::vector<Tally> m_tallies;
    std::map<Value::List, std::uint32_t, KeysBefore> m_known;
    std::vector<Value::List> m_shownKeys; // These two are by group.
    std::vector<std::uint64_t> m_sizes;
    Value::List m_rowKeys;
    std::unique_ptr<WordNumbers> m_key;
    std::vector<std::uint32_t> m_groupOfSmall;
    Tally::Groups m_groups{}; // Of the word's rows.
};

/// The steps that give entities to the variables that the table reads.
std::vector<const Step*> stepsBehind(const CompiledSelection& selection, const Steps& steps)
{
    std::set<std::size_t> variables;
    for (const std::vector<Expression>* list : {&selection.keys, &selection.totals, &selection.values}) {
        for (const Expression& expression : *list)
            variables.insert(expression.variables.begin(), expression.variables.end());
    }
    return linkedTo(inSearchOrder(steps.all), variables);
}

} // namespace

QueryTable tabulate(const CompiledSelection& selection, const Steps& steps, const WorldView& world, const RowSet& rows,
                    const std::stop_token& stop)
{
    QueryTable table{selection.columns, selection.listsEntities, {}, {}};
    Search search(world, steps);
    const std::vector<const Step*> solved = stepsBehind(selection, steps);
    const auto forEachRow = [&](const std::function<void()>& visit) {
        const Search::Found found = [&visit] {
            visit();
            return true;
        };
        rows.forEach(rows.whole(), [&](EntityIndex index) {
            throwIfStopped(stop);
            search.solve(solved, index, found);
        });
    };
    const auto addCells = [&] {
        for (const Expression& column : selection.values)
            table.cells.push_back(Evaluator(search).shown(column).value_or(Value()));
    };
    if (selection.listsEntities) {
        table.entities = rows.entities(world);
        table.cells.reserve(rows.count() * selection.values.size());
        forEachRow(addCells);
    } else if (selection.totals.empty()) {
        addCells();
    } else {
        Grouper grouper(selection, search, solved.empty());
        if (!solved.empty())
            forEachRow([&grouper] { grouper.addRow(); });
        for (const RowSet::Page& page : solved.empty() ? std::span(rows.pages()) : std::span<const RowSet::Page>()) {
            throwIfStopped(stop);
            forEachBit(page.mask.summary,
                       [&](std::uint32_t word) { grouper.addWord(page.index, word, page.mask.words[word]); });
        }
        grouper.fill(table);
    }
    return table;
}

} // namespace orrery::detail
