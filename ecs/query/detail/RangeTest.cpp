#include "ecs/query/detail/RangeTest.h"

#include "ecs/base/Vectors.h"
#include "ecs/query/detail/NumberColumn.h"

#include <cmath>

namespace orrery::detail {
namespace {

/// Every comparison with a constant accepts one range of the field's own type, or all but one.
template <class T>
struct NumberRange {
    using Limits = std::numeric_limits<T>;

    static constexpr T lowest = Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest();
    static constexpr T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();

    T low = highest;
    T high = lowest;
    bool isInverted = false;

    [[nodiscard]] bool holds(T number) const
    {
        return (static_cast<int>(low <= number) & static_cast<int>(number <= high)) != 0;
    }
};

/// The ordinal of the lowest number for which a test that rises with the number is true.
template <class T, class Test>
std::optional<std::uint64_t> firstOrdinalWhere(const Test& test)
{
    if (!test(NumberRange<T>::highest))
        return std::nullopt;
    std::uint64_t low = ordinalOf(NumberRange<T>::lowest);
    for (std::uint64_t high = ordinalOf(NumberRange<T>::highest); low != high;) {
        const std::uint64_t middle = low + ((high - low) / 2);
        if (test(numberWithOrdinal<T>(middle)))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/// Searching with `compareValues` itself leaves no second set of rules for mixed signs, widths and fractions.
template <class T>
NumberRange<T> rangeFor(Comparison comparison, const Value& constant)
{
    const auto atLeast = firstOrdinalWhere<T>([&](T number) { return std::is_gteq(compareValues(number, constant)); });
    const auto above = firstOrdinalWhere<T>([&](T number) { return std::is_gt(compareValues(number, constant)); });
    std::optional<std::uint64_t> first = comparison == Comparison::Greater ? above : atLeast;
    std::optional<std::uint64_t> end = comparison == Comparison::Less ? atLeast : above;
    if (comparison == Comparison::Less || comparison == Comparison::LessOrEqual)
        first = ordinalOf(NumberRange<T>::lowest);
    if (comparison == Comparison::Greater || comparison == Comparison::GreaterOrEqual)
        end.reset();
    const bool isInverted = comparison == Comparison::NotEqual;
    if (!first || first == end)
        return {.isInverted = isInverted};
    return {numberWithOrdinal<T>(*first), end ? numberWithOrdinal<T>(*end - 1) : NumberRange<T>::highest, isInverted};
}

/// A stride that the compiler knows lets it use vector loads.
template <class T, class Stride>
std::uint64_t testWord(const void* first, Stride stride, NumberRange<T> range)
{
    std::uint64_t bits = 0;
    for (std::uint32_t half = 0; half < 2; ++half) {
        const void* start = offsetBy(first, std::size_t{half} * 32 * stride);
        std::uint32_t found = 0;
        for (std::uint32_t i = 0; i < 32; ++i)
            found |= std::uint32_t{range.holds(loadNumber<T>(offsetBy(start, std::size_t{i} * stride)))} << i;
        bits |= std::uint64_t{found} << (32 * half);
    }
    return bits;
}

template <class T>
std::uint64_t testWordOfAnyStride(const void* first, std::size_t stride, NumberRange<T> range)
{
    if constexpr (sizeof(T) == sizeof(std::uint32_t)) {
        if (stride == 4)
            return testWord(first, std::integral_constant<std::size_t, 4>(), range);
        if (stride == 8)
            return testWord(first, std::integral_constant<std::size_t, 8>(), range);
        if (stride == 12)
            return testWord(first, std::integral_constant<std::size_t, 12>(), range);
        if (stride == 16)
            return testWord(first, std::integral_constant<std::size_t, 16>(), range);
    }
    return testWord(first, stride, range);
}

template <class T>
Filter::PageTest pageTestFor(const NumberColumn& column, NumberRange<T> range)
{
    return [column, range](const WorldView& world, PageIndex page, PageMask& rows) {
        if (!column.fits(world.schema()))
            return false;
        PageMask passed;
        const auto testAll = [&](std::uint32_t word, std::uint64_t bits, const void* first) {
            constexpr int fewRows = 6;
            if (std::popcount(bits) <= fewRows)
                return false;
            const std::uint64_t inside = testWordOfAnyStride(first, column.stride(), range);
            passed.words[word] = bits & (range.isInverted ? ~inside : inside);
            return true;
        };
        const auto testOne = [&](std::uint32_t slot, const void* number) {
            const bool passes = range.holds(loadNumber<T>(number)) != range.isInverted;
            passed.words[slot / wordBits] |= std::uint64_t{passes} << (slot % wordBits);
        };
        vectorised([&] { column.walk(world, page, rows, testAll, testOne); });
        passed.summarise();
        rows = passed;
        return true;
    };
}

} // namespace

Filter::PageTest rangeTest(const Schema& schema, const FieldRef& field, Comparison comparison, const Value& constant)
{
    const std::optional<NumberColumn> column = NumberColumn::of(schema, field);
    if (!column || std::isnan(constant.toDouble().value_or(NAN)))
        return {};
    return withNumberType(column->kind(),
                          [&]<class T>(T) { return pageTestFor(*column, rangeFor<T>(comparison, constant)); });
}

} // namespace orrery::detail
