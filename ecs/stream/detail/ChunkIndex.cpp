#include "ecs/stream/detail/ChunkIndex.h"

#include "ecs/stream/detail/RecordedParts.h"

namespace orrery::detail {
namespace {

template <class Content>
std::string blockOf(std::string_view mark, const Content& content)
{
    BlockWriter block;
    block.head()(content);
    return block.finish(mark);
}

/// Moves the offset past the block.
template <class Content>
Content readBlock(const std::shared_ptr<ByteSource>& source, std::uint64_t& offset, std::string_view mark)
{
    Allowance allowance;
    BlockReader block(source, offset, allowance, BlockReader::Appetite::Heads);
    requireSound(block.nextMark() == mark, "blocks");
    auto content = InArchive(block.readHead(), allowance).read<Content>();
    if (block.nextOffset() > block.limit)
        throw CutShort();
    offset = block.nextOffset();
    return content;
}

bool isPlausible(const Summary& chunk, std::uint64_t from, std::uint64_t to)
{
    const bool hasSecond = chunk.count > 1;
    return chunk.offset >= from && chunk.offset < to && chunk.size <= to - chunk.offset &&
           chunk.size > blockHeaderSize && chunk.count != 0 &&
           chunk.count <= chunk.size * mostUnpacked / sizeof(RecordedMoment) &&
           std::max(chunk.lastPosition, chunk.lastFrame) < std::uint64_t{1} << 55U &&
           (hasSecond ? chunk.firstPosition < chunk.secondPosition && chunk.secondPosition <= chunk.lastPosition &&
                            chunk.count - 2 <= chunk.lastPosition - chunk.secondPosition
                      : chunk.firstPosition == chunk.lastPosition);
}

bool follows(const Summary& chunk, const std::vector<Summary>& earlier)
{
    return earlier.empty() ||
           (chunk.firstPosition >= earlier.back().lastPosition && chunk.lastFrame >= earlier.back().lastFrame);
}

} // namespace

std::string indexBlock(const std::vector<Summary>& chunks)
{
    return blockOf(indexMark, chunks);
}

std::string bookmarksBlock(const std::vector<Mark>& bookmarks)
{
    return blockOf(bookmarksMark, bookmarks);
}

std::string endBlock(std::uint64_t indexOffset, std::uint64_t bookmarksOffset)
{
    ByteWriter block{std::string(endMark)};
    block.fixed(indexOffset);
    block.fixed(bookmarksOffset);
    return block.bytes;
}

bool hasEndBlock(ByteSource& source)
{
    return source.size() >= headerSize + endSize && source.read(source.size() - endSize, endMark.size()) == endMark;
}

ChunkIndex::ChunkIndex(std::shared_ptr<ByteSource> source) : m_source(std::move(source))
{
    if (!readIndex())
        scan();
}

bool ChunkIndex::readIndex()
try {
    if (!hasEndBlock(*m_source))
        return false;
    const std::string end = m_source->read(m_source->size() - endSize + endMark.size(), endSize - endMark.size());
    ByteReader in(end);
    const auto start = in.fixed<std::uint64_t>();
    std::uint64_t offset = start;
    std::vector<Summary> listed;
    for (Summary& chunk : readBlock<std::vector<Summary>>(m_source, offset, indexMark)) {
        const std::uint64_t from = listed.empty() ? headerSize : listed.back().offset + listed.back().size;
        requireSound(isPlausible(chunk, from, start) && follows(chunk, listed), "chunks");
        listed.push_back(std::move(chunk));
    }
    offset = in.fixed<std::uint64_t>();
    requireSound(offset != 0 || m_source->read(headerSize, bookmarksMark.size()) != bookmarksMark, "bookmarks");
    if (offset != 0)
        bookmarks = readBlock<std::vector<Mark>>(m_source, offset, bookmarksMark);
    chunks = std::move(listed);
    indexOffset = start;
    hasEnded = true;
    m_resumeAt = m_source->size();
    return true;
} catch (const Error&) {
    return false; // The scan finds out what is wrong.
}

void ChunkIndex::scan()
{
    std::erase_if(chunks, [this](const Summary& chunk) { return chunk.offset >= m_resumeAt; });
    std::erase_if(flaws, [this](const Flaw& flaw) { return flaw.offset >= m_resumeAt; });
    endsWithinBlock = false;
    Allowance allowance;
    // A damaged size may claim the rest of the file, so the same bytes can be read more than once.
    for (std::uint64_t offset = m_resumeAt; offset < m_source->size();) {
        const std::size_t known = chunks.size();
        try {
            scanBlock(offset, allowance);
            continue;
        } catch (const CutShort&) {
            endsWithinBlock = true;
            flaws.push_back({offset, "a block is longer than the rest of the file"});
        } catch (const Error& error) {
            flaws.push_back({offset, error.what()});
        }
        const std::uint64_t work = allowance.granted() / mostUnpacked;
        const std::optional<std::uint64_t> footing =
            work > 8 * m_source->size() ? std::nullopt : findFooting(offset + 1);
        offset = footing.value_or(m_source->size());
        if (chunks.size() != known)
            chunks.back().size = offset - chunks.back().offset;
        if (endsWithinBlock && !footing && !hasEndBlock(*m_source))
            flaws.pop_back();
        else
            endsWithinBlock = false;
    }
    hasEnded =
        hasEnded || hasEndBlock(*m_source) || (indexOffset && !flaws.empty() && flaws.back().offset > *indexOffset);
}

void ChunkIndex::scanBlock(std::uint64_t& offset, Allowance& allowance)
{
    const std::string mark = m_source->read(offset, endMark.size());
    const std::uint64_t start = offset;
    if (mark == keyframeMark) {
        m_resumeAt = offset;
        scanChunk(offset, allowance);
    } else if (mark == bookmarksMark) {
        bookmarks = readBlock<std::vector<Mark>>(m_source, offset, mark);
        m_bookmarksOffset = start;
    } else if (mark == indexMark) {
        readBlock<std::vector<Summary>>(m_source, offset, mark);
        indexOffset = start;
    } else if (mark == endMark ? m_source->size() - offset < endSize : mark.size() < endMark.size()) {
        throw CutShort();
    } else if (mark == endMark) {
        if (m_source->read(offset, endSize) != endBlock(indexOffset.value_or(0), m_bookmarksOffset) && flaws.empty())
            throw Error("its end does not point to its index and bookmarks");
        offset += endSize;
        hasEnded = true;
    } else {
        throw Error("no block begins there");
    }
}

void ChunkIndex::scanChunk(std::uint64_t& offset, Allowance& allowance)
{
    const std::uint64_t start = offset;
    ChunkDecoder decoder(m_source, start, allowance, {.wanted = {Interest::Types(std::in_place)}});
    const auto keep = [&] {
        Summary& found = decoder.stream.summary;
        found.offset = start;
        found.size = offset - start;
        const bool isInOrder = found.count == 0 || follows(found, chunks);
        if (isInOrder && found.count != 0)
            chunks.push_back(found);
        return isInOrder;
    };
    try {
        do {
            decoder.decodeBlock();
            std::ignore = decoder.stream.take();
            if (decoder.blocks.nextOffset() > decoder.blocks.limit)
                throw CutShort();
            offset = decoder.blocks.nextOffset();
        } while (decoder.blocks.nextMark() == frameMark);
    } catch (const Error&) {
        keep();
        throw;
    }
    if (!keep()) {
        offset = start;
        throw Error("its moments are out of order");
    }
}

std::optional<std::uint64_t> ChunkIndex::findFooting(std::uint64_t from) const
{
    constexpr std::size_t step = std::size_t{16} << 10U;
    for (; from < m_source->size(); from += step) {
        const std::string bytes = m_source->read(from, step + blockHeaderSize + zstdMagic.size());
        for (std::size_t head = bytes.find(zstdMagic, blockHeaderSize); head != std::string::npos;
             head = bytes.find(zstdMagic, head + 1)) {
            const std::string_view mark = std::string_view(bytes).substr(head - blockHeaderSize, endMark.size());
            if (mark == keyframeMark || mark == indexMark || mark == bookmarksMark)
                return from + head - blockHeaderSize;
        }
    }
    return std::nullopt;
}

} // namespace orrery::detail
