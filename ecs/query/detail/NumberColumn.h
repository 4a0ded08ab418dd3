#pragma once

#include "ecs/query/FieldRef.h"
#include "ecs/reflect/Lifetime.h"
#include "ecs/reflect/detail/Numbers.h"

#include <limits>

namespace orrery::detail {

/// A number at the same offset in every value of one type, which can therefore be read a page at a time.
class NumberColumn {
public:
    /// Empty for what is no number, lies in a list or an `any`, or may come from a subtype. An enum is its number.
    static std::optional<NumberColumn> of(const Schema& schema, const FieldRef& field);

    /// Whether it still describes the field in this world.
    [[nodiscard]] bool fits(const Schema& schema) const;

    [[nodiscard]] TypeId type() const { return m_type; }
    [[nodiscard]] Kind kind() const { return m_kind; }
    [[nodiscard]] std::size_t offset() const { return m_offset; }
    [[nodiscard]] std::size_t stride() const { return m_layout->size; }

    /// Goes through the rows that have the component. Where all 64 entities of a word have it, side by side, it calls
    /// `visit(word, rowBits, firstAddress)`. Elsewhere, or if that returns false, it calls `visitOne(slot, address)`.
    template <class Visit, class VisitOne>
    void walk(const WorldView& world, PageIndex page, const PageMask& rows, const Visit& visit,
              const VisitOne& visitOne) const
    {
        const PageMask* holders = world.presence(m_type, page);
        if (!holders || (holders->summary & rows.summary) == 0)
            return;
        const PageValues values = world.valuesOn(m_type, page);
        const std::size_t step = stride();
        std::size_t before = 0;
        forEachBit(holders->summary, [&](std::uint32_t word) {
            const std::uint64_t held = holders->words[word];
            const std::size_t start = values.isPacked ? before : std::size_t{word} * wordBits;
            const std::uint64_t bits = held & rows.words[word];
            before += static_cast<std::size_t>(std::popcount(held));
            if (bits == 0 || (values.first && held == ~std::uint64_t{0} &&
                              visit(word, bits, offsetBy(values.first, (start * step) + m_offset))))
                return;
            forEachBit(bits, [&](std::uint32_t position) {
                const std::uint32_t slot = (word * wordBits) + position;
                const auto rank = static_cast<std::size_t>(std::popcount(held & (PageMask::bit(position) - 1)));
                const void* value = values.first
                                        ? offsetBy(values.first, (start + (values.isPacked ? rank : position)) * step)
                                        : world.valueAt(m_type, (page * pageSize) + slot);
                visitOne(slot, offsetBy(value, m_offset));
            });
        });
    }

    /// Sets `numbers` at the slot of each row that has the component, and perhaps at others.
    void read(const WorldView& world, PageIndex page, const PageMask& rows, std::span<double, pageSize> numbers) const;

private:
    TypeId m_type = {};
    TypePtr m_layout;
    Kind m_kind = Kind::F32;
    std::size_t m_offset = 0;
};

template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == sizeof(std::uint32_t), std::uint32_t, std::uint64_t>;

/// Rises with the number, by one from each value of its type to the next. -0 comes just before 0, and NaN has none.
template <class T>
std::uint64_t ordinalOf(T number)
{
    constexpr std::uint64_t sign = std::uint64_t{1} << ((8 * sizeof(T)) - 1);
    if constexpr (std::floating_point<T>) {
        const auto bits = std::bit_cast<BitsOf<T>>(number);
        return (bits & sign) != 0 ? BitsOf<T>{~bits} : bits | sign;
    } else {
        return static_cast<std::make_unsigned_t<T>>(number) ^ (std::is_signed_v<T> ? sign : 0);
    }
}

template <class T>
T numberWithOrdinal(std::uint64_t ordinal)
{
    constexpr std::uint64_t sign = std::uint64_t{1} << ((8 * sizeof(T)) - 1);
    if constexpr (std::floating_point<T>)
        return std::bit_cast<T>(static_cast<BitsOf<T>>((ordinal & sign) != 0 ? ordinal ^ sign : ~ordinal));
    else
        return static_cast<T>(ordinal ^ (std::is_signed_v<T> ? sign : 0));
}

} // namespace orrery::detail
