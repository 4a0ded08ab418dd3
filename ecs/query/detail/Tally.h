#pragma once

#include "ecs/query/detail/Arithmetic.h"
#include "ecs/query/detail/WordEvaluator.h"

namespace orrery::detail {

/// One total, for each group. Rows must come in ascending order, so that a sum rounds alike however it is found.
class Tally {
public:
    using Groups = std::array<std::uint32_t, wordBits>;

    /// With `byWord`, no expression of the table may read a variable.
    Tally(Search& search, const Expression& total, bool byWord);

    void addGroup();
    /// Of the row that the search is at.
    void addRow(std::uint32_t group);
    /// `groups` has that of each row.
    void addWord(PageIndex page, std::uint32_t word, std::uint64_t rows, const Groups& groups);

    /// For a group of so many rows. Null where there is none.
    [[nodiscard]] Value result(std::uint32_t group, std::uint64_t rows) const;

private:
    [[nodiscard]] Value extremeOf(std::uint32_t group) const;

    Search* m_search;
    const Expression* m_total;
    std::unique_ptr<WordNumbers> m_numbers;
    WordTest m_test;

    // By group.
    std::vector<std::uint64_t> m_skipped; // Rows that have no value, or for a count that fail.
    std::vector<double> m_reals;          // The sum, or from `m_numbers` the extreme.
    std::vector<WideInteger> m_wholes;
    std::vector<bool> m_hasReal;
    std::vector<Value> m_extremes;
};

/// Like `forEachBit`, and quicker for a full word.
template <class Visit>
void forEachLane(std::uint64_t rows, const Visit& visit)
{
    if (rows != ~std::uint64_t{0}) {
        forEachBit(rows, visit);
        return;
    }
#pragma GCC unroll 4
    for (std::uint32_t bit = 0; bit < wordBits; ++bit)
        visit(bit);
}

} // namespace orrery::detail
