#pragma once

#include "ecs/storage/PageMask.h"

#include <span>

namespace orrery::detail {

/// A page's rows as counted loops, which neither mispredict at each word nor keep the compiler from vectorising: lists
/// of scattered slots, and between them runs of full words.
class SlotWalk {
public:
    explicit SlotWalk(const PageMask& mask);

    /// In ascending order.
    template <class Visit>
    [[gnu::always_inline]] void forEach(const Visit& visit) const
    {
        std::size_t listed = 0;
        for (const Step& step : std::span(m_steps.data(), m_stepCount)) {
            for (const std::size_t end = step.listEnd; listed < end; ++listed)
                visit(std::size_t{m_slots[listed]});
            const std::size_t first = std::size_t{step.firstWord} * wordBits;
            for (std::size_t slot = first, end = first + (std::size_t{step.wordCount} * wordBits); slot < end; ++slot)
                visit(slot);
        }
    }

private:
    struct Step {
        std::uint16_t listEnd;
        std::uint8_t firstWord;
        std::uint8_t wordCount;
    };

    std::size_t list(const PageMask& mask, std::uint64_t words, std::size_t listed);

    std::array<Step, (pageWords / 2) + 1> m_steps;
    std::size_t m_stepCount = 0;
    std::array<std::uint16_t, pageSize + 8> m_slots; // Listing writes up to eight at a time.
};

} // namespace orrery::detail
