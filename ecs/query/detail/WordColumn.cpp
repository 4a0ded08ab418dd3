#include "ecs/query/detail/WordColumn.h"

#include "ecs/base/Vectors.h"

namespace orrery::detail {
namespace {

constexpr std::uint64_t fullWord = ~std::uint64_t{0};

/// A stride that the compiler knows lets it use vector loads, so the likeliest one gets a loop of its own.
template <std::size_t likely, class Loop>
void withStride(std::size_t stride, const Loop& loop)
{
    if (stride == likely)
        vectorised([&loop] { loop(std::integral_constant<std::size_t, likely>()); });
    else
        loop(stride);
}

template <std::size_t parts>
void squaresOf(const void* first, std::size_t anyStride, std::span<const double> origin, Lanes& lanes)
{
    std::array<double, parts> point{};
    std::ranges::copy(origin.first(parts), point.begin());
    withStride<parts * sizeof(float)>(anyStride, [first, point, &lanes](auto stride) {
        for (std::size_t i = 0; i < wordBits; ++i) {
            const auto square = [&](std::size_t part) {
                const double apart =
                    static_cast<double>(loadNumber<float>(offsetBy(first, (i * stride) + (part * sizeof(float))))) -
                    point[part];
                return apart * apart;
            };
            lanes[i] = parts == 2 ? square(0) + square(1) : square(0) + square(1) + square(parts - 1);
        }
    });
}

} // namespace

std::optional<WordColumn> WordColumn::of(const Search& search, const WorldView& world, const Expression& field)
{
    if (!field.isField() || (field.source != Expression::Source::Term && field.source != Expression::Source::Match))
        return std::nullopt;
    const Lookup& lookup = *field.lookup;
    const TypeId type = field.field.fetch.type;
    const bool isOfMatch = field.source == Expression::Source::Match ||
                           search.term(field.field.fetch.term).source.variable == matchVariable;
    if (!isOfMatch || !lookup.self || lookup.switches || lookup.singleton || !lookup.member.empty() ||
        field.field.isPairData || lookup.types.empty() || lookup.types.front() != type ||
        indexOf(type) >= world.schema().size())
        return std::nullopt;
    std::optional<NumberColumn> column = NumberColumn::of(world.schema(), field.field.own());
    if (!column || column->kind() != (field.type->hasConstants() ? field.type->element->kind : field.type->kind))
        return std::nullopt;
    return WordColumn(world, std::move(*column));
}

std::optional<WordColumn> WordColumn::ofVector(const Search& search, const WorldView& world,
                                               std::span<const Expression> parts)
{
    std::optional<WordColumn> first =
        parts.size() == 2 || parts.size() == 3 ? of(search, world, parts.front()) : std::nullopt;
    for (std::size_t i = 0; first && i < parts.size(); ++i) {
        const std::optional<WordColumn> part = of(search, world, parts[i]);
        if (!part || part->m_column.kind() != Kind::F32 || part->m_column.type() != first->m_column.type() ||
            part->m_column.offset() != first->m_column.offset() + (i * sizeof(float)))
            return std::nullopt;
    }
    return first;
}

std::uint64_t WordColumn::turnTo(PageIndex page, std::uint32_t word)
{
    if (m_page != page) {
        m_page = page;
        m_holders = m_world->presence(m_column.type(), page);
        m_values = m_holders ? m_world->valuesOn(m_column.type(), page) : PageValues();
        vectorised([this] {
            for (std::uint32_t i = 1; m_holders && i < pageWords; ++i) {
                const int count = m_values.isPacked ? std::popcount(m_holders->words[i - 1]) : int{wordBits};
                m_before[i] = static_cast<std::uint16_t>(m_before[i - 1] + count);
            }
        });
    }
    return m_holders ? m_holders->words[word] : 0;
}

const void* WordColumn::firstOf(std::uint32_t word) const
{
    return m_values.first ? offsetBy(m_values.first, (m_before[word] * m_stride) + m_column.offset()) : nullptr;
}

std::uint64_t WordColumn::read(PageIndex page, std::uint32_t word, std::uint64_t rows, Lanes& lanes)
{
    const std::uint64_t held = turnTo(page, word);
    if ((held & rows) == 0)
        return 0;
    withNumberType(m_column.kind(), [&, first = firstOf(word)]<class T>(T) {
        if (first && held == fullWord) {
            withStride<sizeof(T)>(m_stride, [first, &lanes](auto stride) {
                for (std::size_t i = 0; i < wordBits; ++i)
                    lanes[i] = static_cast<double>(loadNumber<T>(offsetBy(first, i * stride)));
            });
            return;
        }
        std::size_t rank = 0;
        forEachBit(first && m_values.isPacked ? held : held & rows, [&](std::uint32_t bit) {
            const void* number =
                first ? offsetBy(first, (m_values.isPacked ? rank++ : bit) * m_stride)
                      : offsetBy(m_world->valueAt(m_column.type(), (page * pageSize) + (word * wordBits) + bit),
                                 m_column.offset());
            lanes[bit] = static_cast<double>(loadNumber<T>(number));
        });
    });
    return held & rows;
}

bool WordColumn::readSquares(PageIndex page, std::uint32_t word, std::span<const double> origin, Lanes& lanes)
{
    if (turnTo(page, word) != fullWord || !m_values.first)
        return false;
    (origin.size() == 2 ? squaresOf<2> : squaresOf<3>)(firstOf(word), m_stride, origin, lanes);
    return true;
}

} // namespace orrery::detail
