#pragma once

#include "ecs/entity/Entity.h"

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

    [[nodiscard]] bool full() const
    {
        std::uint64_t common = summary;
        for (const std::uint64_t word : words)
            common &= word;
        return common == ~std::uint64_t{0};
    }

    [[nodiscard]] bool test(std::uint32_t slot) const { return (words[slot / wordBits] & bit(slot)) != 0; }

    void set(std::uint32_t slot)
    {
        words[slot / wordBits] |= bit(slot);
        summary |= bit(slot / wordBits);
    }

    void reset(std::uint32_t slot)
    {
        words[slot / wordBits] &= ~bit(slot);
        if (words[slot / wordBits] == 0)
            summary &= ~bit(slot / wordBits);
    }

    /// Restores the summary after the words were changed directly.
    void summarise()
    {
        summary = 0;
        for (std::uint32_t word = 0; word < pageWords; ++word)
            summary |= words[word] != 0 ? bit(word) : 0;
    }

    template <class Operation>
    void combine(const PageMask& other, const Operation& operation)
    {
        std::uint64_t changed = 0;
        for (std::uint32_t word = 0; word < pageWords; ++word) {
            const std::uint64_t combined = operation(words[word], other.words[word]);
            changed |= combined ^ words[word];
            words[word] = combined;
        }
        // This loop is vectorised and that one is not, and among like entities most terms change nothing.
        if (changed != 0)
            summarise();
    }

    void subtract(const PageMask& other)
    {
        combine(other, [](std::uint64_t kept, std::uint64_t removed) { return kept & ~removed; });
    }

    [[nodiscard]] std::size_t count() const
    {
        if (summary == ~std::uint64_t{0} && full())
            return pageSize;
        std::size_t total = 0;
        forEachBit(summary, [&](std::uint32_t word) { total += static_cast<std::size_t>(std::popcount(words[word])); });
        return total;
    }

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
