#include "ecs/base/FileClaim.h"

#include "ecs/base/Error.h"

#if __has_include(<sys/file.h>)
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

namespace orrery {

#if __has_include(<sys/file.h>)

FileClaim::FileClaim(const std::filesystem::path& path, IfMissing ifMissing)
{
    if (std::error_code ignored; std::filesystem::is_other(path, ignored))
        return; // Any number may write to /dev/null.
    m_descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | (ifMissing == IfMissing::Create ? O_CREAT : 0), 0666);
    // Any other failure is for the writing to report, or is that of a file system without locks.
    if (m_descriptor != -1 && flock(m_descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(m_descriptor);
        throw Error("another recorder is writing it");
    }
}

FileClaim::~FileClaim()
{
    if (m_descriptor != -1)
        close(m_descriptor);
}

#else

FileClaim::FileClaim(const std::filesystem::path& /*path*/, IfMissing /*ifMissing*/) {}

FileClaim::~FileClaim() = default;

#endif

GrowingFile::GrowingFile(std::filesystem::path path) : m_path(std::move(path))
{
    try {
        m_claim.emplace(m_path, FileClaim::IfMissing::Create);
    } catch (const Error& error) {
        throw Error("Cannot write " + m_path.string() + ": " + error.what());
    }
    m_stream.open(m_path, std::ios::binary | std::ios::app);
    require(m_stream);
}

void GrowingFile::startAnew()
{
    if (std::filesystem::is_regular_file(m_path))
        std::filesystem::resize_file(m_path, 0);
}

void GrowingFile::require(const std::ostream& stream) const
{
    if (const int cause = errno; stream.fail())
        throw Error("Cannot write " + m_path.string() + ": " + std::generic_category().message(cause));
}

} // namespace orrery
