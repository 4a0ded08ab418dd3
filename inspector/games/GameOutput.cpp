#include "inspector/games/GameOutput.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/mman.h>

namespace orrery {
namespace {

constexpr std::uint64_t mostOutputAtOnce = std::uint64_t{1} << 20U;

} // namespace

GameOutput::GameOutput(Echo echo)
    : m_file(memfd_create("orrery-output", MFD_CLOEXEC), "keep the game's output"), m_echo(std::move(echo))
{
    fcntl(file(), F_SETFL, O_APPEND);
}

std::uint64_t GameOutput::size() const
{
    return static_cast<std::uint64_t>(std::max<off_t>(lseek(file(), 0, SEEK_END), 0));
}

std::string GameOutput::read(std::uint64_t from, std::uint64_t to) const
{
    std::string bytes(to - from, '\0');
    const ssize_t count = pread(file(), bytes.data(), bytes.size(), static_cast<off_t>(from));
    bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    return bytes;
}

void GameOutput::echo()
{
    for (const std::uint64_t end = m_echo ? size() : 0; m_echoed < end;) {
        const std::uint64_t from = std::exchange(m_echoed, std::min(end, m_echoed + mostOutputAtOnce));
        m_echo(read(from, m_echoed));
    }
}

std::vector<std::string> GameOutput::takeLines(std::optional<std::uint64_t> upTo)
{
    const std::uint64_t end = std::max(m_taken, std::min(upTo.value_or(size()), size()));
    echo();
    std::vector<std::string> lines;
    if (end - m_taken > mostOutputAtOnce) {
        m_unfinished.clear();
        lines.push_back("(" + std::to_string(end - m_taken - mostOutputAtOnce) + " bytes of output are left out)");
        m_taken = end - mostOutputAtOnce;
    }
    for (const char byte : read(std::exchange(m_taken, end), end)) {
        constexpr std::size_t longestLine = 16'384;
        if (byte != '\n' && byte != '\r')
            m_unfinished += byte;
        if ((byte == '\n' && !m_unfinished.empty()) || m_unfinished.size() == longestLine)
            lines.push_back(std::exchange(m_unfinished, {}));
    }
    if (!upTo && !m_unfinished.empty())
        lines.push_back(std::exchange(m_unfinished, {}));
    if (m_taken - m_freed >= mostOutputAtOnce)
        fallocate(file(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(m_freed = m_taken));
    return lines;
}

} // namespace orrery
