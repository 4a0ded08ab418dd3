#include "ecs/stream/detail/SequentialReader.h"
#include "ecs/stream/detail/StreamDecoder.h"

namespace orrery::detail {
namespace {

/// The header, and then messages as they are.
class PlainReader final : public SequentialReader {
public:
    explicit PlainReader(const std::shared_ptr<ByteSource>& source)
        : SequentialReader(source), m_window(source, 1U << 20U)
    {
    }

    [[nodiscard]] std::vector<Mark> bookmarks() const override { return {}; }

private:
    /// A row costs a copy of its page, so a game's bytes stand for more work than packed ones. Few moments are in
    /// memory at once, though, and those get far less.
    static constexpr std::size_t workPerByte = 4 * mostUnpacked;
    static constexpr std::size_t memoryPerByte = 256;
    static constexpr std::size_t usualMemory = std::size_t{64} << 20U;

    Outcome decode() override
    {
        const std::size_t spent = m_allowance.spent();
        for (const std::size_t known = m_stream.summary.count;
             m_stream.summary.count == known ||
             (!m_stream.isBetweenFrames() && m_allowance.spent() - spent < usualMemory);) {
            std::uint64_t tag = 0;
            const std::optional<std::string_view> payload = nextMessage(tag);
            if (!payload)
                return Outcome::CutShort;
            const std::size_t size = m_next - m_offset;
            m_work += size * workPerByte;
            const std::size_t memory = (2 * usualMemory) + (m_next * memoryPerByte);
            const std::size_t left = std::min(m_work, memory - std::min(memory, m_allowance.spent() - spent));
            m_allowance.setLeft(left);
            m_stream.decode(tag, *payload);
            m_work -= left - m_allowance.left();
            m_offset = m_next;
            if (tag == static_cast<std::uint64_t>(MessageTag::End))
                return Outcome::Ended;
        }
        return Outcome::More;
    }

    /// Empty if the bytes end first.
    std::optional<std::string_view> nextMessage(std::uint64_t& tag)
    {
        constexpr std::size_t longestStart = 20;
        const std::string_view start =
            m_window.at(m_offset, std::min<std::uint64_t>(longestStart, source().size() - m_offset));
        const auto endsNumber = [](char byte) { return static_cast<unsigned char>(byte) < 0x80U; };
        if (start.size() < longestStart && std::ranges::count_if(start, endsNumber) < 2)
            return std::nullopt;
        ByteReader in(start);
        tag = in.varint();
        const std::uint64_t size = in.varint();
        const std::uint64_t payload = m_offset + start.size() - in.left();
        if (size > source().size() - payload)
            return std::nullopt;
        m_next = payload + size;
        return m_window.at(payload, size);
    }

    std::vector<MomentPtr> take(bool /*isSound*/) override { return m_stream.take(); }
    [[nodiscard]] std::uint64_t offset() const override { return m_offset; }

    std::size_t m_work = usualMemory; // What is left.
    Allowance m_allowance;
    StreamDecoder m_stream{m_allowance, {}};
    std::uint64_t m_offset = headerSize;
    std::uint64_t m_next = headerSize;
    ByteWindow m_window;
};

} // namespace

std::unique_ptr<SequentialReader> makePlainReader(const std::shared_ptr<ByteSource>& source)
{
    return std::make_unique<PlainReader>(source);
}

} // namespace orrery::detail
