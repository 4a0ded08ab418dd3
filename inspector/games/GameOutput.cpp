#include "inspector/games/GameOutput.h"

#include "ecs/base/Text.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/mman.h>

namespace orrery {
namespace {

constexpr std::uint64_t mostOutputAtOnce = std::uint64_t{1} << 20U;

/// Of the sequence for a terminal that the text begins with, from its escape on.
std::size_t escapeLength(std::string_view text)
{
    if (text.starts_with("\x1B]")) { // A link or a title, which a bell or another sequence ends.
        const std::size_t end = std::min(text.find_first_of("\a\x1B", 2), text.size());
        return text.substr(end).starts_with('\a') ? end + 1 : end;
    }
    const bool hasParameters = text.starts_with("\x1B[");
    std::size_t end = hasParameters ? 2 : 1;
    while (end < text.size() && text[end] >= ' ' && text[end] < (hasParameters ? '@' : '0'))
        ++end;
    return end < text.size() && text[end] >= '0' && text[end] <= '~' ? end + 1 : end;
}

std::string withoutEscapes(std::string_view text)
{
    std::string plain;
    for (std::size_t escape = 0; (escape = text.find('\x1B')) != std::string_view::npos;) {
        plain += text.substr(0, escape);
        text.remove_prefix(escape + escapeLength(text.substr(escape)));
    }
    return plain.append(text);
}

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
    for (std::string& line : lines)
        line = withoutEscapes(line);
    std::erase(lines, "");
    return lines;
}

std::string GameOutput::latestLine() const
{
    constexpr std::uint64_t reach = 4096;
    const std::uint64_t end = size();
    const std::string tail =
        withoutEscapes(read(std::max(m_freed, end - std::min(end, reach)), std::max(m_freed, end)));
    const std::string_view text = detail::trimmed(tail);
    return std::string(detail::trimmed(text.substr(text.find_last_of("\r\n") + 1)));
}

} // namespace orrery
