#pragma once

#include "ecs/base/Caches.h"

#include <array>
#include <memory>
#include <string_view>
#include <vector>

namespace orrery::detail {

/// Bytes that a game's thread writes and does not read again, so they are kept out of its cache. Memory that is new
/// costs several times the copy into it, so theirs can be used again.
class ColdBytes {
public:
    /// Call `publishCopies` before another thread reads them.
    void add(std::string_view bytes);

    /// Keeps the memory.
    void clear() { m_size = 0; }

    /// Takes the memory that `other` does not use, in place of its own such.
    void takeSpareMemory(ColdBytes& other);

    [[nodiscard]] std::size_t size() const { return m_size; }

    /// All the bytes from that one on.
    [[nodiscard]] std::vector<std::string_view> pieces(std::size_t first = 0) const;

private:
    static constexpr std::size_t blockSize = std::size_t{64} << 10U;

    struct alignas(cacheLineSize) Block {
        std::array<char, blockSize> bytes;
    };

    [[nodiscard]] std::size_t usedBlocks() const { return (m_size + blockSize - 1) / blockSize; }

    std::vector<std::unique_ptr<Block>> m_blocks;
    std::size_t m_size = 0;
};

} // namespace orrery::detail
