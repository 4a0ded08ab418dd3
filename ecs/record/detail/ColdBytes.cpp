#include "ecs/record/detail/ColdBytes.h"

#include <algorithm>
#include <span>

namespace orrery::detail {

void ColdBytes::add(std::string_view bytes)
{
    while (!bytes.empty()) {
        if (m_size == m_blocks.size() * blockSize)
            m_blocks.push_back(std::make_unique_for_overwrite<Block>());
        const std::size_t count = std::min(bytes.size(), blockSize - (m_size % blockSize));
        copyPastTheCache(&m_blocks[m_size / blockSize]->bytes[m_size % blockSize], bytes.data(), count);
        m_size += count;
        bytes.remove_prefix(count);
    }
}

void ColdBytes::takeSpareMemory(ColdBytes& other)
{
    m_blocks.resize(usedBlocks());
    std::ranges::move(std::span(other.m_blocks).subspan(other.usedBlocks()), std::back_inserter(m_blocks));
    other.m_blocks.resize(other.usedBlocks());
}

std::vector<std::string_view> ColdBytes::pieces(std::size_t first) const
{
    std::vector<std::string_view> found;
    for (std::size_t at = first; at < m_size; at += found.back().size())
        found.emplace_back(&m_blocks[at / blockSize]->bytes[at % blockSize],
                           std::min(m_size - at, blockSize - (at % blockSize)));
    return found;
}

} // namespace orrery::detail
