#pragma once

#include "ecs/base/Entity.h"

#include <array>
#include <bit>
#include <cstddef>

namespace orrery {

using PageIndex = std::uint32_t;

inline constexpr std::uint32_t wordBits = 64;
inline constexpr std::uint32_t pageWords = 64;
inline constexpr std::uint32_t pageSize = wordBits * pageWords;

constexpr PageIndex pageOf(EntityIndex index)
{
    return index / pageSize;
}

constexpr std::uint32_t slotOf(EntityIndex index)
{
    return index % pageSize;
}

/// Calls `visit(position)` for each set bit, lowest first.
template <class Visit>
void forEachBit(std::uint64_t bits, const Visit& visit)
{
    for (; bits != 0; bits &= bits - 1)
        visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
}

/// One bit for each index of a page, under a summary that says which words have any.
struct PageMask {
    std::uint64_t summary = 0;
    std::array<std::uint64_t, pageWords> words{};

    static constexpr std::uint64_t bit(std::uint32_t position) { return std::uint64_t{1} << (position % wordBits); }

    [[nodiscard]] bool empty() const { return summary == 0; }

    [[nodiscard]] bool full() const { return summary == ~std::uint64_t{0} && fullWords() == summary; }
    [[nodiscard]] std::size_t count() const;

    /// A bit for each word that has all of its own.
    [[nodiscard]] std::uint64_t fullWords() const;

    [[nodiscard]] bool test(std::uint32_t slot) const
    {
        return ((words[slot / wordBits] >> (slot % wordBits)) & 1U) != 0;
    }

    void set(std::uint32_t slot)
    {
        std::uint64_t& word = words[slot / wordBits];
        if (word == 0)
            summary |= bit(slot / wordBits);
        word |= bit(slot);
    }

    void reset(std::uint32_t slot)
    {
        words[slot / wordBits] &= ~bit(slot);
        if (words[slot / wordBits] == 0)
            summary &= ~bit(slot / wordBits);
    }

    void assign(std::uint32_t word, std::uint64_t bits)
    {
        words[word] = bits;
        summary = bits == 0 ? summary & ~bit(word) : summary | bit(word);
    }

    /// Restores the summary after the words were changed directly.
    void summarise();

    void intersect(const PageMask& other);
    void unite(const PageMask& other);
    void toggle(const PageMask& other);
    void subtract(const PageMask& other);

    template <class Visit>
    void forEachSlot(const Visit& visit) const
    {
        forEachBit(summary, [&](std::uint32_t word) {
            forEachBit(words[word], [&](std::uint32_t position) { visit((word * wordBits) + position); });
        });
    }

    friend bool operator==(const PageMask&, const PageMask&) = default;
};

} // namespace orrery
