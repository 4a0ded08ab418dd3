#pragma once

#include "ecs/stream/detail/Chunk.h"
#include "ecs/world/Timeline.h"

namespace orrery::detail {

/// Where a packed recording's chunks are: from its index, or else from a scan of its blocks.
class ChunkIndex {
public:
    struct Flaw {
        std::uint64_t offset = 0;
        std::string cause;
    };

    explicit ChunkIndex(std::shared_ptr<ByteSource> source);

    std::vector<Summary> chunks;
    std::vector<Mark> bookmarks;
    std::vector<Flaw> flaws; ///< What the scan could not read, in order.
    std::optional<std::uint64_t> indexOffset;
    bool hasEnded = false;
    bool endsWithinBlock = false;

    /// Goes on with the bytes that have been added. Of the chunks so far, only the last may change.
    void scan();

private:
    bool readIndex();
    void scanBlock(std::uint64_t& offset, Allowance& allowance);
    void scanChunk(std::uint64_t& offset, Allowance& allowance);
    /// The next block that needs none before it.
    [[nodiscard]] std::optional<std::uint64_t> findFooting(std::uint64_t from) const;

    std::shared_ptr<ByteSource> m_source;
    std::uint64_t m_bookmarksOffset = 0;
    std::uint64_t m_resumeAt = headerSize;
};

// The blocks that follow the chunks.

std::string indexBlock(const std::vector<Summary>& chunks);
std::string bookmarksBlock(const std::vector<Mark>& bookmarks);
/// An offset of 0 stands for no bookmarks.
std::string endBlock(std::uint64_t indexOffset, std::uint64_t bookmarksOffset);
bool hasEndBlock(ByteSource& source);

} // namespace orrery::detail
