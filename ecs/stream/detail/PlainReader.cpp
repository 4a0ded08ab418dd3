#include "ecs/stream/detail/PlainDecoder.h"
#include "ecs/stream/detail/SequentialReader.h"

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
    Outcome decode() override
    {
        const StreamDecoder& stream = m_decoder.stream;
        m_decoder.beginPortion();
        for (const std::size_t known = stream.summary.count;
             stream.summary.count == known || (!stream.isBetweenFrames() && !m_decoder.isPortionFull());) {
            const std::uint64_t left = source().size() - m_offset;
            const std::optional<MessageStart> start =
                MessageStart::of(m_window.at(m_offset, std::min<std::uint64_t>(MessageStart::longest, left)));
            if (!start || start->payloadSize > left - start->size)
                return Outcome::CutShort;
            m_decoder.decode(start->tag, m_window.at(m_offset + start->size, start->payloadSize));
            m_offset += start->size + start->payloadSize;
            if (start->tag == static_cast<std::uint64_t>(MessageTag::End))
                return Outcome::Ended;
        }
        return Outcome::More;
    }

    [[nodiscard]] std::string runningSystem() const override { return m_decoder.stream.runningSystem(); }
    std::vector<MomentPtr> take(bool /*isSound*/) override { return m_decoder.stream.take(); }
    [[nodiscard]] std::uint64_t offset() const override { return m_offset; }

    PlainDecoder m_decoder;
    std::uint64_t m_offset = headerSize;
    ByteWindow m_window;
};

} // namespace

std::unique_ptr<SequentialReader> makePlainReader(const std::shared_ptr<ByteSource>& source)
{
    return std::make_unique<PlainReader>(source);
}

} // namespace orrery::detail
