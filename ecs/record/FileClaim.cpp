#include "ecs/record/FileClaim.h"

#include "ecs/Error.h"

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

} // namespace orrery
