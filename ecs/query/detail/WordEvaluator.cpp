#include "ecs/query/detail/WordEvaluator.h"

#include "ecs/base/Vectors.h"
#include "ecs/query/detail/Arithmetic.h"
#include "ecs/query/detail/WordColumn.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>

namespace orrery::detail {
namespace {

using NumbersPtr = std::unique_ptr<WordNumbers>;

constexpr EntityIndex firstIndexOf(PageIndex page, std::uint32_t word)
{
    return (page * pageSize) + (word * wordBits);
}

template <class Holds>
std::uint64_t bitsWhere(const Holds& holds)
{
    return vectorised([&holds] {
        std::uint64_t bits = 0;
        for (std::uint64_t i = 0; i < wordBits; ++i)
            bits |= std::uint64_t{holds(i)} << i;
        return bits;
    });
}

/// Of rows that are alive now: those that were the same entities then.
std::uint64_t aliveThen(const WorldView& now, const WorldView& then, PageIndex page, std::uint32_t word,
                        std::uint64_t rows)
{
    rows &= wordOf(then, intrinsic::alive, page, word);
    forEachBit(rows &
                   (wordOf(now, intrinsic::generation, page, word) | wordOf(then, intrinsic::generation, page, word)),
               [&](std::uint32_t bit) {
                   const EntityIndex index = firstIndexOf(page, word) + bit;
                   rows &= now.entityAt(index) == then.entityAt(index) ? ~std::uint64_t{0} : ~PageMask::bit(bit);
               });
    return rows;
}

class SameForAll final : public WordNumbers {
public:
    explicit SameForAll(std::optional<double> number) : m_isThere(number.has_value())
    {
        lanes.fill(number.value_or(0));
    }

    std::uint64_t read(PageIndex /*page*/, std::uint32_t /*word*/, std::uint64_t rows) override
    {
        return m_isThere ? rows : 0;
    }

private:
    bool m_isThere;
};

/// Reads a field's column where the entity itself holds it, and asks the Evaluator about the other rows.
class RowByRow final : public WordNumbers {
public:
    RowByRow(Search& search, Evaluator evaluator, const Expression& number)
        : m_search(search), m_evaluator(std::move(evaluator)), m_number(number),
          m_column(WordColumn::of(search, m_evaluator.world(), number))
    {
    }

    std::uint64_t read(PageIndex page, std::uint32_t word, std::uint64_t rows) override
    {
        std::uint64_t found = m_column ? m_column->read(page, word, rows, lanes) : 0;
        if (found == rows || (m_column && m_number.lookup->isPlain() && m_number.lookup->types.size() == 1))
            return found;
        forEachBit(rows & ~found, [&](std::uint32_t bit) {
            m_search.turnTo(firstIndexOf(page, word) + bit);
            if (const std::optional<Value> number = asNumber(m_evaluator.value(m_number))) {
                lanes[bit] = number->toDouble().value_or(0);
                found |= PageMask::bit(bit);
            }
        });
        return found;
    }

private:
    Search& m_search;
    Evaluator m_evaluator;
    const Expression& m_number;
    std::optional<WordColumn> m_column;
};

class InThePast final : public WordNumbers {
public:
    InThePast(const WorldView& now, MomentPtr then, NumbersPtr number)
        : m_now(now), m_then(std::move(then)), m_number(std::move(number))
    {
    }

    std::uint64_t read(PageIndex page, std::uint32_t word, std::uint64_t rows) override
    {
        rows = m_number->read(page, word, aliveThen(m_now, *m_then, page, word, rows));
        lanes = m_number->lanes;
        return rows;
    }

private:
    const WorldView& m_now;
    MomentPtr m_then;
    NumbersPtr m_number;
};

template <Expression::Op op>
class Calculation final : public WordNumbers {
public:
    /// `right` is null for an operator with one operand.
    Calculation(NumbersPtr left, NumbersPtr right, bool isWhole)
        : m_left(std::move(left)), m_right(std::move(right)), m_zero(isWhole ? 0.0 : -0.0)
    {
    }

    std::uint64_t read(PageIndex page, std::uint32_t word, std::uint64_t rows) override
    {
        const std::uint64_t found = m_left->read(page, word, rows) & (m_right ? m_right->read(page, word, rows) : rows);
        vectorised([this, &left = m_left->lanes, &right = (m_right ? m_right : m_left)->lanes, zero = m_zero] {
            for (std::size_t i = 0; i < wordBits; ++i)
                lanes[i] = calculateReal<op>(left[i], right[i]) + zero;
        });
        return found;
    }

private:
    NumbersPtr m_left;
    NumbersPtr m_right;
    double m_zero; // An integer has no -0, which adding 0 takes away. Adding -0 changes nothing.
};

/// The square of a distance.
class Squares final : public WordNumbers {
public:
    std::uint64_t read(PageIndex page, std::uint32_t word, std::uint64_t rows) override
    {
        if (column && column->readSquares(page, word, origin, lanes))
            return rows;
        lanes.fill(0);
        std::uint64_t found = rows;
        for (const auto& [from, to] : parts) {
            found &= from->read(page, word, rows) & to->read(page, word, rows);
            vectorised([this, &left = from->lanes, &right = to->lanes] {
                for (std::size_t i = 0; i < wordBits; ++i)
                    lanes[i] += (left[i] - right[i]) * (left[i] - right[i]);
            });
        }
        return found;
    }

    std::vector<std::pair<NumbersPtr, NumbersPtr>> parts;
    /// Where the parts of one vector lie side by side, and the other is the same for all, one pass does it.
    std::optional<WordColumn> column;
    std::vector<double> origin;
};

/// Builds the nodes for one world, which may be a past one.
class WordBinder {
public:
    WordBinder(Search& search, Evaluator evaluator) : m_search(search), m_evaluator(std::move(evaluator)) {}

    [[nodiscard]] NumbersPtr numbers(const Expression& number) const
    {
        using enum Expression::Op;
        if (!number.readsRow && !mayFail(number))
            return std::make_unique<SameForAll>(asNumber(m_evaluator.value(number)).value_or(Value()).toDouble());
        if (number.op == Was && number.readsRow) {
            const WordBinder then = earlier(number, m_evaluator.framesOf(number));
            return std::make_unique<InThePast>(m_search.world(), then.m_evaluator.moment(),
                                               then.numbers(number.operands.front()));
        }
        if (isMeasure(number))
            return std::make_unique<Calculation<Sqrt>>(squares(number), nullptr, false);
        if (number.op < Add || number.op > Max || !number.fitsDouble() || dividesWholeNumbers(number))
            return std::make_unique<RowByRow>(m_search, m_evaluator, number);
        NumbersPtr left = numbers(number.operands.front());
        NumbersPtr right = number.operands.size() == 1 ? nullptr : numbers(number.operands.back());
        return withOperator(number.op, [&]<Expression::Op op>() -> NumbersPtr {
            return std::make_unique<Calculation<op>>(std::move(left), std::move(right),
                                                     number.sort == Expression::Sort::Integer);
        });
    }

    [[nodiscard]] WordTest test(const Expression& condition) const
    {
        using enum Expression::Op;
        if (condition.op == Compare && std::ranges::all_of(condition.operands, &Expression::fitsDouble))
            return comparison(condition);
        if (condition.op == Changed && condition.readsRow && condition.operands.front().fitsDouble() &&
            isOfSameTypes(condition))
            return change(condition);
        std::vector<WordTest> tests;
        if (condition.op == Ever && condition.readsRow)
            tests = inEachFrame(condition);
        for (const Expression& operand :
             condition.joinsConditions() ? std::span(condition.operands) : std::span<const Expression>())
            tests.push_back(test(operand));
        if (tests.empty())
            return rowByRow(condition);
        return [op = condition.op, tests = std::move(tests)](PageIndex page, std::uint32_t word, std::uint64_t rows) {
            std::uint64_t open = rows; // Those that no operand has decided yet.
            for (auto operand = tests.begin(); operand != tests.end() && open != 0; ++operand)
                open &= op == And ? (*operand)(page, word, open) : ~(*operand)(page, word, open);
            return op == And || op == Not ? open : rows & ~open;
        };
    }

private:
    static bool isMeasure(const Expression& number)
    {
        using enum Expression::Op;
        return (number.op == Length || number.op == Distance) && number.operands.front().op == Tuple &&
               number.operands.back().op == Tuple;
    }

    /// By what may be zero.
    static bool dividesWholeNumbers(const Expression& number)
    {
        return number.op == Expression::Op::Remainder && number.sort != Expression::Sort::Real &&
               (!number.operands.back().isConstant() || number.operands.back().bits == 0);
    }

    /// Such a number is worked out only if a row gets as far as to need it.
    static bool mayFail(const Expression& number)
    {
        const bool calculates = number.op >= Expression::Op::Add && number.op <= Expression::Op::Max;
        return (calculates && (!number.fitsDouble() || dividesWholeNumbers(number))) ||
               std::ranges::any_of(number.operands, mayFail);
    }

    [[nodiscard]] WordBinder earlier(const Expression& looker, std::uint64_t frames) const
    {
        return {m_search, m_evaluator.earlier(looker, frames)};
    }

    /// A number that has changed its type may not have changed, as it does when a file is read another way.
    [[nodiscard]] bool isOfSameTypes(const Expression& change) const
    {
        const Expression& field = change.operands.front();
        return WordColumn::of(m_search, m_evaluator.world(), field) &&
               WordColumn::of(m_search, earlier(change, m_evaluator.framesOf(change)).m_evaluator.world(), field);
    }

    [[nodiscard]] NumbersPtr squares(const Expression& measure) const
    {
        const bool isSwapped = !measure.operands.front().readsRow;
        const Expression& from = isSwapped ? measure.operands.back() : measure.operands.front();
        const Expression& to = isSwapped ? measure.operands.front() : measure.operands.back();
        auto result = std::make_unique<Squares>();
        bool isFromOnePoint = true;
        for (std::size_t i = 0; i < from.operands.size(); ++i) {
            NumbersPtr other =
                measure.op == Expression::Op::Length ? std::make_unique<SameForAll>(0) : numbers(to.operands[i]);
            isFromOnePoint = isFromOnePoint && dynamic_cast<SameForAll*>(other.get()) && other->read(0, 0, 1) != 0;
            result->origin.push_back(other->lanes.front());
            result->parts.emplace_back(numbers(from.operands[i]), std::move(other));
        }
        if (isFromOnePoint)
            result->column = WordColumn::ofVector(m_search, m_evaluator.world(), from.operands);
        return result;
    }

    [[nodiscard]] WordTest rowByRow(const Expression& condition) const
    {
        return [&search = m_search, evaluator = m_evaluator, &condition](PageIndex page, std::uint32_t word,
                                                                         std::uint64_t rows) {
            std::uint64_t passed = 0;
            forEachBit(rows, [&](std::uint32_t bit) {
                search.turnTo(firstIndexOf(page, word) + bit);
                passed |= std::uint64_t{evaluator.holds(condition)} << bit;
            });
            return passed;
        };
    }

    [[nodiscard]] std::vector<WordTest> inEachFrame(const Expression& ever) const
    {
        std::vector<WordTest> tests{test(ever.operands.front())};
        for (std::uint64_t back = 1, frames = m_evaluator.framesOf(ever); back <= frames; ++back) {
            const WordBinder then = earlier(ever, back);
            tests.emplace_back(
                [&now = m_search.world(), moment = then.m_evaluator.moment(),
                 inner = then.test(ever.operands.front())](PageIndex page, std::uint32_t word, std::uint64_t rows) {
                    return inner(page, word, aliveThen(now, *moment, page, word, rows));
                });
        }
        return tests;
    }

    [[nodiscard]] WordTest change(const Expression& changed) const
    {
        const Expression& number = changed.operands.front();
        const WordBinder then = earlier(changed, m_evaluator.framesOf(changed));
        return [fresh = std::shared_ptr<WordNumbers>(numbers(number)),
                old = std::make_shared<InThePast>(m_search.world(), then.m_evaluator.moment(), then.numbers(number))](
                   PageIndex page, std::uint32_t word, std::uint64_t rows) {
            const std::uint64_t isThere = fresh->read(page, word, rows);
            const std::uint64_t wasThere = old->read(page, word, rows);
            const std::uint64_t differ = bitsWhere([&left = fresh->lanes, &right = old->lanes](std::size_t i) {
                return left[i] != right[i] && !(std::isnan(left[i]) && std::isnan(right[i]));
            });
            return (isThere ^ wasThere) | (isThere & differ);
        };
    }

    /// The least square whose root is not below the limit, or with `isAbove` is above it. Roots are rounded, so the
    /// limit's own square could be off by a little.
    static double leastSquare(double limit, bool isAbove)
    {
        const auto reaches = [=](double square) {
            return isAbove ? std::sqrt(square) > limit : std::sqrt(square) >= limit;
        };
        double square = limit * limit;
        while (reaches(square))
            square = std::nextafter(square, 0);
        while (!reaches(square))
            square = std::nextafter(square, INFINITY);
        return square;
    }

    [[nodiscard]] WordTest comparison(const Expression& condition) const
    {
        const bool isSwapped = !condition.operands.front().readsRow;
        const Expression& left = isSwapped ? condition.operands.back() : condition.operands.front();
        std::shared_ptr<WordNumbers> right =
            numbers(isSwapped ? condition.operands.front() : condition.operands.back());
        const Comparison comparison = isSwapped ? mirrored(condition.comparison) : condition.comparison;
        const double limit = dynamic_cast<SameForAll*>(right.get()) ? right->lanes.front() : 0;
        // A distance is compared without taking its root.
        constexpr double widest = 1e100;
        if (isMeasure(left) && left.readsRow && comparison >= Comparison::Less && limit > 1 / widest &&
            limit < widest) {
            right = std::make_unique<SameForAll>(
                leastSquare(limit, comparison == Comparison::LessOrEqual || comparison == Comparison::Greater));
            return comparison <= Comparison::LessOrEqual ? comparing(squares(left), right, std::less())
                                                         : comparing(squares(left), right, std::greater_equal());
        }
        switch (comparison) {
        case Comparison::Equal:
            return comparing(numbers(left), right, std::equal_to());
        case Comparison::NotEqual:
            return comparing(numbers(left), right, std::not_equal_to());
        case Comparison::Less:
            return comparing(numbers(left), right, std::less());
        case Comparison::LessOrEqual:
            return comparing(right, numbers(left), std::greater_equal());
        case Comparison::Greater:
            return comparing(right, numbers(left), std::less());
        case Comparison::GreaterOrEqual:
            break;
        }
        return comparing(numbers(left), right, std::greater_equal());
    }

    template <class Compare>
    static WordTest comparing(std::shared_ptr<WordNumbers> left, std::shared_ptr<WordNumbers> right, Compare compare)
    {
        return [left = std::move(left), right = std::move(right), compare](PageIndex page, std::uint32_t word,
                                                                           std::uint64_t rows) {
            const std::uint64_t found = left->read(page, word, rows) & right->read(page, word, rows);
            return found & bitsWhere([&first = left->lanes, &second = right->lanes, compare](std::size_t i) {
                       return compare(first[i], second[i]);
                   });
        };
    }

    Search& m_search;
    Evaluator m_evaluator;
};

} // namespace

std::unique_ptr<WordNumbers> wordNumbers(Search& search, const Expression& number)
{
    return WordBinder(search, Evaluator(search)).numbers(number);
}

WordTest wordTest(Search& search, const Expression& condition)
{
    return WordBinder(search, Evaluator(search)).test(condition);
}

} // namespace orrery::detail
