#include "ecs/runtime/query/detail/SlotWalk.h"

#include "ecs/base/Vectors.h"

#include <cstring>

namespace orrery::detail {
namespace {

using EightSlots [[gnu::vector_size(16)]] = std::uint16_t;

/// The positions of each byte's set bits.
constexpr auto bitsOfByte = [] {
    std::array<std::array<std::uint16_t, 8>, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) {
        std::size_t found = 0;
        for (std::size_t bits = byte; bits != 0; bits &= bits - 1)
            table[byte][found++] = static_cast<std::uint16_t>(std::countr_zero(bits));
    }
    return table;
}();

} // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing the slots would cost more than listing them.
SlotWalk::SlotWalk(const PageMask& mask)
{
    std::uint64_t full = mask.fullWords();
    std::size_t listed = 0;
    for (std::uint64_t waiting = mask.summary; waiting != 0;) {
        const std::uint64_t before = (full - 1) & ~full;
        const std::uint64_t run = full & ~(full + before + 1);
        if (const std::uint64_t scattered = waiting & before; scattered != 0)
            listed = vectorised([&] { return list(mask, scattered, listed); });
        m_steps[m_stepCount++] = {static_cast<std::uint16_t>(listed), static_cast<std::uint8_t>(std::countr_zero(full)),
                                  static_cast<std::uint8_t>(std::popcount(run))};
        waiting &= ~(before | run);
        full &= ~run;
    }
}

/// Both ways write more slots than they keep, so that no branch depends on a single bit.
std::size_t SlotWalk::list(const PageMask& mask, std::uint64_t words, std::size_t listed)
{
    constexpr int few = 4;
    for (; words != 0; words &= words - 1) {
        const int word = std::countr_zero(words);
        const int first = word * static_cast<int>(wordBits);
        std::uint64_t bits = mask.words[static_cast<std::size_t>(word)];
        if (const int count = std::popcount(bits); count <= few) {
            for (std::size_t i = 0; i < few; ++i, bits &= bits - 1)
                m_slots[listed + i] = static_cast<std::uint16_t>(first + std::countr_zero(bits));
            listed += static_cast<std::size_t>(count);
            continue;
        }
        EightSlots base = EightSlots{} + static_cast<std::uint16_t>(first);
        for (int byte = 0; byte < 8; ++byte, bits >>= 8U, base += 8) {
            const auto slots = std::bit_cast<EightSlots>(bitsOfByte[bits & 0xFFU]) + base;
            std::memcpy(&m_slots[listed], &slots, sizeof slots);
            listed += static_cast<std::size_t>(std::popcount(bits & 0xFFU));
        }
    }
    return listed;
}

} // namespace orrery::detail
