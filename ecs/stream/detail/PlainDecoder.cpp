#include "ecs/stream/detail/PlainDecoder.h"

namespace orrery::detail {

std::optional<MessageStart> MessageStart::of(std::string_view bytes)
{
    const auto endsNumber = [](char byte) { return static_cast<unsigned char>(byte) < 0x80U; };
    if (bytes.size() < longest && std::ranges::count_if(bytes, endsNumber) < 2)
        return std::nullopt;
    ByteReader in(bytes);
    const std::uint64_t tag = in.varint();
    const std::uint64_t size = in.varint();
    return MessageStart{tag, size, bytes.size() - in.left()};
}

void PlainDecoder::decode(std::uint64_t tag, std::string_view payload)
{
    // A row costs a copy of its page, so a game's bytes stand for more work than packed ones. Few moments are in memory
    // at once, though, and those get far less.
    constexpr std::size_t workPerByte = 4 * mostUnpacked;
    constexpr std::size_t memoryPerByte = 256;
    const std::size_t size = payload.size() + 2;
    m_bytes += size;
    m_work += size * workPerByte;
    const std::size_t memory = (2 * usualMemory) + (m_bytes * memoryPerByte);
    const std::size_t left = std::min(m_work, memory - std::min(memory, m_allowance.spent() - m_spentBefore));
    m_allowance.setLeft(left);
    stream.decode(tag, payload);
    m_work -= left - m_allowance.left();
}

} // namespace orrery::detail
