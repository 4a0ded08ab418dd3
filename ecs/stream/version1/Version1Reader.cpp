// After the signature and the version come blocks. Each is one zstd frame with a checksum, which holds the moments of
// one frame of the world and may refer to the block before it.

#include "ecs/stream/detail/Blocks.h"
#include "ecs/stream/detail/RecordedParts.h"
#include "ecs/stream/detail/SequentialReader.h"
#include "ecs/stream/version1/MomentDecoder.h"

#include <zstd.h>

namespace orrery::detail {
namespace {

class Version1Reader final : public SequentialReader {
public:
    explicit Version1Reader(const std::shared_ptr<ByteSource>& source)
        : SequentialReader(source), m_window(source, 1U << 20U)
    {
    }

    [[nodiscard]] std::vector<Mark> bookmarks() const override { return m_bookmarks; }

private:
    /// The most memory that the next frame may take, so that a small file cannot ask for much, or for long.
    [[nodiscard]] std::size_t frameAllowance() const
    {
        constexpr std::size_t least = std::size_t{512} << 20U;
        const std::size_t size = source().size();
        return std::min(least + (4000 * size), least + (size << 17U) - m_used);
    }

    Outcome decode() override
    {
        Allowance allowance(frameAllowance());
        const std::optional<std::uint64_t> end = unpackBlock(allowance.left());
        if (!end)
            return Outcome::CutShort;
        const std::size_t before = allowance.left();
        RecordedItem item{};
        for (InArchive in(m_block, allowance); !in.atEnd() && item != RecordedItem::End;) {
            in.choice(item, RecordedItem::NotedMoment);
            if (item == RecordedItem::Bookmarks)
                in(m_bookmarks);
            else if (item != RecordedItem::End)
                decodeMoment(in, item, m_moments);
        }
        m_used += std::max(before - allowance.left(), m_block.size());
        m_offset = *end;
        std::swap(m_block, m_previous);
        return item == RecordedItem::End ? Outcome::Ended : Outcome::More;
    }

    /// Returns where it ends. Empty if the file does first.
    std::optional<std::uint64_t> unpackBlock(std::size_t limit)
    {
        checkZstd(ZSTD_DCtx_reset(m_context.get(), ZSTD_reset_session_only));
        checkZstd(ZSTD_DCtx_refPrefix(m_context.get(), m_previous.data(), m_previous.size()));
        m_block.clear();
        std::uint64_t offset = m_offset;
        // Growing as bytes come out takes no damaged size at its word.
        for (std::size_t wanted = 1, used = 0; wanted != 0;) {
            if (used >= limit)
                throw Error("one frame unpacks to more than the limit for a file of this size");
            if (used == m_block.size())
                m_block.resize(std::min(used + std::max<std::size_t>(used, 4096), limit));
            const std::string_view packed =
                m_window.at(offset, std::min<std::uint64_t>(1U << 16U, source().size() - offset));
            ZSTD_inBuffer in{packed.data(), packed.size(), 0};
            ZSTD_outBuffer out{m_block.data(), m_block.size(), used};
            wanted = checkZstd(ZSTD_decompressStream(m_context.get(), &out, &in));
            used = out.pos;
            offset += in.pos;
            if (wanted == 0)
                m_block.resize(used);
            else if (offset == source().size() && used < out.size)
                return std::nullopt;
        }
        return offset;
    }

    std::vector<MomentPtr> take(bool isSound) override { return isSound ? m_moments.take() : std::vector<MomentPtr>(); }
    [[nodiscard]] std::uint64_t offset() const override { return m_offset; }

    ByteWindow m_window;
    std::uint64_t m_offset = recordingSignature.size() + sizeof(std::uint32_t);
    std::size_t m_used = 0;
    std::string m_block;
    std::string m_previous;
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> m_context{ZSTD_createDCtx(), ZSTD_freeDCtx};
    MomentBuilder m_moments;
    std::vector<Mark> m_bookmarks;
};

} // namespace

std::unique_ptr<SequentialReader> makeVersion1Reader(const std::shared_ptr<ByteSource>& source)
{
    return std::make_unique<Version1Reader>(source);
}

bool hasVersion1End(ByteSource& source)
{
    // The end is a block of its own.
    const std::string last = source.read(source.size() - std::min<std::uint64_t>(source.size(), 32), 32);
    const std::string_view block = std::string_view(last).substr(std::min(last.rfind(zstdMagic), last.size()));
    RecordedItem item{};
    return ZSTD_decompress(&item, 1, block.data(), block.size()) == 1 && item == RecordedItem::End;
}

} // namespace orrery::detail
