#pragma once

#include "ecs/base/Error.h"
#include "ecs/stream/ByteSource.h"

namespace orrery::detail {

/// Reads ahead, so that many small reads need few of the file.
class ByteWindow {
public:
    ByteWindow(std::shared_ptr<ByteSource> source, std::size_t readAhead)
        : m_source(std::move(source)), m_readAhead(readAhead)
    {
    }

    /// They must lie within the source's size. Valid until the next call.
    std::string_view at(std::uint64_t offset, std::size_t count)
    {
        if (offset < m_offset || offset + count > m_offset + m_bytes.size()) {
            m_offset = offset;
            m_bytes = m_source->read(offset, std::max(count, m_readAhead));
            if (m_bytes.size() < count)
                throw Error("the file has become shorter");
        }
        return std::string_view(m_bytes).substr(offset - m_offset, count);
    }

private:
    std::shared_ptr<ByteSource> m_source;
    std::size_t m_readAhead;
    std::uint64_t m_offset = 0;
    std::string m_bytes;
};

} // namespace orrery::detail
