#pragma once

#include "ecs/stream/detail/StreamDecoder.h"

namespace orrery::detail {

/// What comes before a message's payload.
struct MessageStart {
    static constexpr std::size_t longest = 20;

    std::uint64_t tag = 0;
    std::uint64_t payloadSize = 0;
    std::size_t size = 0;

    /// Empty if the bytes end within it.
    static std::optional<MessageStart> of(std::string_view bytes);
};

/// Holds a game's messages to the limits of the plain form.
class PlainDecoder {
    Allowance m_allowance;

public:
    StreamDecoder stream{m_allowance, {}};

    void decode(std::uint64_t tag, std::string_view payload);

    /// Memory is limited for the moments that are decoded in one go, since their reader then lets go of them.
    void beginPortion() { m_spentBefore = m_allowance.spent(); }
    [[nodiscard]] bool isPortionFull() const { return m_allowance.spent() - m_spentBefore >= usualMemory; }

private:
    static constexpr std::size_t usualMemory = std::size_t{64} << 20U;

    std::size_t m_work = usualMemory; // What is left.
    std::size_t m_bytes = 0;
    std::size_t m_spentBefore = 0;
};

} // namespace orrery::detail
