#include "ecs/query/detail/Tally.h"

#include <limits>

namespace orrery::detail {

Tally::Tally(Search& search, const Expression& total, bool byWord) : m_search(&search), m_total(&total)
{
    if (!byWord || total.operands.empty())
        return;
    const Expression& operand = total.operands.front();
    if (total.op == Expression::Op::Count && operand.sort == Expression::Sort::Truth)
        m_test = wordTest(search, operand);
    else if (operand.fitsDouble())
        m_numbers = wordNumbers(search, operand);
}

void Tally::addGroup()
{
    using enum Expression::Op;
    constexpr double infinity = std::numeric_limits<double>::infinity();
    m_skipped.push_back(0);
    m_reals.push_back(m_total->op < Least ? 0 : std::copysign(infinity, m_total->op == Least ? 1 : -1));
    m_wholes.push_back(0);
    m_hasReal.push_back(m_total->sort == Expression::Sort::Real);
    m_extremes.emplace_back();
}

void Tally::addRow(std::uint32_t group)
{
    using enum Expression::Op;
    if (m_total->operands.empty())
        return;
    const Expression& operand = m_total->operands.front();
    const Evaluator evaluator(*m_search);
    if (m_total->op == Count) {
        m_skipped[group] += evaluator.shown(operand).value_or(false) == Value(false) ? 1U : 0U;
        return;
    }
    const std::optional<Value> number = asNumber(evaluator.value(operand));
    if (!number) {
        ++m_skipped[group];
    } else if (m_total->op >= Least) {
        Value& extreme = m_extremes[group];
        const std::partial_ordering order = compareValues(*number, extreme);
        if (extreme.isNull() || std::isnan(number->toDouble().value_or(0)) ||
            (m_total->op == Least ? std::is_lt(order) : std::is_gt(order)))
            extreme = *number;
    } else if (number->isInteger()) {
        m_wholes[group] += widened(*number);
    } else {
        m_reals[group] += number->toDouble().value_or(0);
        m_hasReal[group] = true;
    }
}

void Tally::addWord(PageIndex page, std::uint32_t word, std::uint64_t rows, const Groups& groups)
{
    using enum Expression::Op;
    if (m_total->operands.empty())
        return;
    if (!m_numbers && !m_test) {
        forEachBit(rows, [&](std::uint32_t bit) {
            m_search->turnTo((page * pageSize) + (word * wordBits) + bit);
            addRow(groups[bit]);
        });
        return;
    }
    const std::uint64_t found = m_test ? m_test(page, word, rows) : m_numbers->read(page, word, rows);
    forEachBit(rows & ~found, [&](std::uint32_t bit) { ++m_skipped[groups[bit]]; });
    if (m_total->op == Count)
        return;
    const Lanes& lanes = m_numbers->lanes;
    const std::span reals(m_reals);
    if (m_total->op == Least)
        forEachLane(
            found, [&](std::uint32_t bit) { reals[groups[bit]] = calculateReal<Min>(reals[groups[bit]], lanes[bit]); });
    else if (m_total->op == Greatest)
        forEachLane(
            found, [&](std::uint32_t bit) { reals[groups[bit]] = calculateReal<Max>(reals[groups[bit]], lanes[bit]); });
    else if (m_total->operands.front().sort == Expression::Sort::Real)
        forEachLane(found, [&](std::uint32_t bit) { reals[groups[bit]] += lanes[bit]; });
    else
        forEachLane(found, [&](std::uint32_t bit) { m_wholes[groups[bit]] += static_cast<std::int64_t>(lanes[bit]); });
}

Value Tally::extremeOf(std::uint32_t group) const
{
    if (!m_numbers)
        return m_extremes[group];
    if (m_total->sort == Expression::Sort::Integer)
        return static_cast<std::int64_t>(m_reals[group]);
    return m_total->type->kind == Kind::F32 ? Value(static_cast<float>(m_reals[group])) : Value(m_reals[group]);
}

Value Tally::result(std::uint32_t group, std::uint64_t rows) const
{
    using enum Expression::Op;
    const std::uint64_t count = rows - m_skipped[group];
    const double sum = m_reals[group] + static_cast<double>(m_wholes[group]);
    if (m_total->op == Count)
        return count;
    if (m_total->op != Sum && count == 0)
        return {};
    if (m_total->op != Sum)
        return m_total->op == Mean ? Value(sum / static_cast<double>(count)) : extremeOf(group);
    if (m_hasReal[group] && count != 0)
        return sum;
    std::optional<Value> whole = narrowed(m_wholes[group]);
    if (!whole)
        throw overflowOf(*m_total, "");
    return std::move(*whole);
}

} // namespace orrery::detail
