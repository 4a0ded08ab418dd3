#include "ecs/stream/detail/Blocks.h"

#include "ecs/stream/RecordingWriter.h"

#include <zstd.h>
#include <zstd_errors.h>

namespace orrery::detail {

std::size_t checkZstd(std::size_t result)
{
    if (ZSTD_getErrorCode(result) == ZSTD_error_checksum_wrong)
        throw Error("its checksum does not match");
    if (ZSTD_isError(result) != 0)
        throw Error(ZSTD_getErrorName(result));
    return result;
}

std::string packedHeader()
{
    ByteWriter header{std::string(recordingSignature)};
    header.fixed(recordingFormatVersion);
    header.fixed(Form::Packed);
    return header.bytes;
}

Form readHeader(ByteSource& source)
{
    const std::string bytes = source.read(0, headerSize);
    if (bytes.size() < headerSize && recordingSignature.starts_with(bytes.substr(0, recordingSignature.size())))
        throw Error("the recording ends before its first moment");
    if (!bytes.starts_with(recordingSignature))
        throw Error(isRecording(bytes) ? "the recording was changed as if it were text; copy it again in binary mode"
                                       : "this is not a recording");
    ByteReader in(std::string_view(bytes).substr(recordingSignature.size()));
    const auto version = in.fixed<std::uint32_t>();
    if (version == 1)
        return Form::Version1;
    if (version != recordingFormatVersion) {
        throw Error("the recording has format version " + std::to_string(version) +
                    ", but this Orrery reads up to version " + std::to_string(recordingFormatVersion));
    }
    const auto form = in.fixed<std::uint8_t>();
    if (form > 1)
        throw Error("byte 15 of the recording is " + std::to_string(form) + ", and not 0 for plain or 1 for packed");
    return static_cast<Form>(form);
}

BlockWriter::BlockWriter() : m_context(ZSTD_createCCtx(), ZSTD_freeCCtx)
{
    checkZstd(ZSTD_CCtx_setParameter(m_context.get(), ZSTD_c_checksumFlag, 1));
    // What is left after predicting has few repeats, so higher levels gain next to nothing.
    checkZstd(ZSTD_CCtx_setParameter(m_context.get(), ZSTD_c_compressionLevel, 1));
}

void BlockWriter::message(MessageTag tag, std::string_view payload)
{
    m_head(tag);
    m_head.text(payload);
}

void BlockWriter::messageApart(MessageTag tag, std::string_view payload)
{
    constexpr std::size_t longestInHead = 160;
    if (payload.size() <= longestInHead) {
        message(tag, payload);
        return;
    }
    OutArchive reference;
    reference(tag, addPart(payload));
    message(MessageTag::Part, reference.bytes);
}

std::size_t BlockWriter::addPart(std::string_view bytes)
{
    return pack(m_parts, bytes);
}

std::size_t BlockWriter::pack(std::string& target, std::string_view bytes)
{
    const std::size_t start = target.size();
    target.resize(start + ZSTD_compressBound(bytes.size()));
    const std::size_t size =
        checkZstd(ZSTD_compress2(m_context.get(), &target[start], target.size() - start, bytes.data(), bytes.size()));
    target.resize(start + size);
    m_unpackedSize += bytes.size();
    return size;
}

std::string BlockWriter::finish(std::string_view mark, std::size_t memory)
{
    std::string head;
    if (mark == frameMark)
        checkZstd(ZSTD_CCtx_refPrefix(m_context.get(), m_previousHead.data(), m_previousHead.size()));
    pack(head, m_head.bytes);
    if (!std::in_range<std::uint32_t>(head.size()))
        throw Error("one frame has more than 4 GiB of messages");
    // A reader counts a little otherwise, so this leaves it four times as much.
    const std::size_t least = (memory + (8 * std::exchange(m_unpackedSize, 0))) / (mostUnpacked / 4);
    if (const std::size_t size = blockHeaderSize + head.size() + m_parts.size(); size < least)
        m_parts.append(least - size, '\0');

    ByteWriter block{std::string(mark)};
    block.fixed(static_cast<std::uint32_t>(head.size()));
    block.fixed(std::uint64_t{m_parts.size()});
    block.bytes.append(head).append(m_parts);
    m_parts.clear();
    m_previousHead = std::exchange(m_head.bytes, {});
    return std::move(block.bytes);
}

BlockReader::BlockReader(std::shared_ptr<ByteSource> source, std::uint64_t offset, Allowance& allowance,
                         Appetite appetite)
    : limit(source->size()), m_window(std::move(source), appetite == Appetite::All ? 1U << 17U : 1U << 11U),
      m_allowance(allowance), m_context(ZSTD_createDCtx(), ZSTD_freeDCtx), m_offset(offset), m_next(offset)
{
}

std::string_view BlockReader::bytesAt(std::uint64_t offset, std::uint64_t count)
{
    if (offset > limit || count > limit - offset)
        throw CutShort();
    return m_window.at(offset, count);
}

std::string BlockReader::nextMark()
{
    return std::string(m_next >= limit ? "" : bytesAt(m_next, std::min<std::uint64_t>(endMark.size(), limit - m_next)));
}

std::string_view BlockReader::readHead()
{
    m_offset = m_next;
    ByteReader header(bytesAt(m_offset, blockHeaderSize));
    const bool continues = header.take(frameMark.size()) == frameMark;
    const auto headSize = header.fixed<std::uint32_t>();
    const auto partsSize = header.fixed<std::uint64_t>();
    requireSound(partsSize < std::uint64_t{1} << 48U, "sizes");
    const std::string_view packed = bytesAt(m_offset + blockHeaderSize, headSize);
    m_nextPart = m_offset + blockHeaderSize + headSize;
    m_next = m_nextPart + partsSize;
    m_allowance.grant((std::min(m_next, limit) - m_offset) * mostUnpacked);
    std::swap(m_head, m_previousHead);
    if (continues)
        checkZstd(ZSTD_DCtx_refPrefix(m_context.get(), m_previousHead.data(), m_previousHead.size()));
    unpack(packed, m_head);
    return m_head;
}

void BlockReader::unpack(std::string_view packed, std::string& target)
{
    constexpr std::size_t descriptor = 4;
    constexpr unsigned hasChecksum = 4;
    const unsigned long long size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (size >= ZSTD_CONTENTSIZE_ERROR || !packed.starts_with(zstdMagic) ||
        (static_cast<unsigned char>(packed[descriptor]) & hasChecksum) == 0)
        throw Error("this is no zstd frame with a size and a checksum");
    m_allowance.use(size);
    target.resize(size);
    const std::size_t result =
        ZSTD_decompressDCtx(m_context.get(), target.data(), target.size(), packed.data(), packed.size());
    if (ZSTD_isError(result) != 0 && ZSTD_getErrorCode(result) != ZSTD_error_checksum_wrong)
        throw Error("it cannot be unpacked");
    checkZstd(result);
}

void BlockReader::skipPart(std::uint64_t size)
{
    requireSound(size <= m_next - m_nextPart, "parts");
    m_nextPart += size;
    if (m_nextPart > limit)
        throw CutShort();
}

std::string_view BlockReader::readPart(std::uint64_t size)
{
    skipPart(size);
    unpack(bytesAt(m_nextPart - size, size), m_part);
    return m_part;
}

} // namespace orrery::detail
