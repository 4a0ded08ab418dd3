#include "ecs/stream/ByteSource.h"

#include "ecs/base/Error.h"

#include <utility>

namespace orrery {
namespace {

std::string readFrom(std::filebuf& file, std::uint64_t offset, std::size_t count)
{
    std::string bytes(count, '\0');
    if (file.pubseekpos(static_cast<std::streamoff>(offset)) == -1)
        return {};
    try {
        bytes.resize(static_cast<std::size_t>(file.sgetn(bytes.data(), static_cast<std::streamsize>(count))));
    } catch (const std::ios::failure& error) {
        throw Error(error.code().message());
    }
    return bytes;
}

} // namespace

std::shared_ptr<ByteSource> ByteSource::inMemory(std::shared_ptr<const std::string> bytes)
{
    auto source = std::make_shared<ByteSource>();
    source->m_size = bytes->size();
    source->m_bytes = std::move(bytes);
    return source;
}

std::shared_ptr<ByteSource> ByteSource::inMemory(std::string bytes)
{
    return inMemory(std::make_shared<const std::string>(std::move(bytes)));
}

std::shared_ptr<ByteSource> ByteSource::inFile(const std::filesystem::path& path)
{
    auto source = std::make_shared<ByteSource>();
    source->m_path = absolute(path);
    source->m_file.pubsetbuf(nullptr, 0); // Readers ask for just what they need.
    if (!source->m_file.open(path, std::ios::in | std::ios::binary))
        throw Error(std::generic_category().message(errno));
    source->grow();
    return source;
}

bool ByteSource::grow()
{
    const std::scoped_lock lock(m_mutex);
    const std::streamoff size = m_bytes ? -1 : static_cast<std::streamoff>(m_file.pubseekoff(0, std::ios::end));
    if (std::cmp_less_equal(size, m_size.load()))
        return false;
    m_size = static_cast<std::uint64_t>(size);
    const std::size_t length = std::min<std::size_t>(m_size, 64);
    m_tail = readFrom(m_file, m_size - length, length);
    return true;
}

bool ByteSource::isReplaced()
{
    const std::scoped_lock lock(m_mutex);
    std::filebuf now;
    // A game that starts anew may have removed it first.
    return !m_bytes && now.open(m_path, std::ios::in | std::ios::binary) &&
           readFrom(now, m_size - m_tail.size(), m_tail.size()) != m_tail;
}

std::string ByteSource::read(std::uint64_t offset, std::size_t count)
{
    const std::uint64_t size = m_size;
    if (offset >= size)
        return {};
    count = std::min<std::size_t>(count, size - offset);
    if (m_bytes)
        return m_bytes->substr(offset, count);
    const std::scoped_lock lock(m_mutex);
    return readFrom(m_file, offset, count);
}

} // namespace orrery
