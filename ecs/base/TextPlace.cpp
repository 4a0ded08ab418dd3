#include "ecs/base/TextPlace.h"

#include "ecs/base/Text.h"

#include <algorithm>

namespace orrery {

TextPlace LineCounter::placeAt(std::size_t offset)
{
    offset = std::min(offset, m_text.size());
    if (offset < m_offset) {
        const std::string_view back = m_text.substr(offset, m_offset - offset);
        const auto lines = static_cast<std::size_t>(std::ranges::count(back, '\n'));
        if (lines == 0) {
            m_place.column -= detail::characterCount(back);
            m_offset = offset;
        } else {
            m_place = {m_place.line - lines, 1};
            m_offset = m_text.substr(0, offset).rfind('\n') + 1;
        }
    }
    std::string_view passed = m_text.substr(m_offset, offset - m_offset);
    if (const auto lines = static_cast<std::size_t>(std::ranges::count(passed, '\n')); lines != 0) {
        m_place = {m_place.line + lines, 1};
        passed.remove_prefix(passed.rfind('\n') + 1);
    }
    m_place.column += detail::characterCount(passed);
    m_offset = offset;
    return m_place;
}

FileError::FileError(TextPlace place, const std::string& cause)
    : PlacedError("line " + std::to_string(place.line) + ", column " + std::to_string(place.column) + ": " + cause),
      m_place(place)
{
}

FileError FileError::after(std::string_view textBefore, const std::string& cause)
{
    return {LineCounter(textBefore).placeAt(textBefore.size()), cause};
}

std::string FileError::cause() const
{
    const std::string message = what();
    return message.substr(message.find(": ") + 2);
}

std::size_t nextLineAtItsLevel(std::string_view text, std::size_t item, bool (*beginsSibling)(char))
{
    constexpr std::size_t none = std::string_view::npos;
    const std::size_t before = text.substr(0, item).find_last_not_of(" \t");
    if (before == none || text[before] != '\n')
        return none;
    const std::size_t indent = item - before;
    for (std::size_t line = text.find('\n', item); line != none; line = text.find('\n', line + 1)) {
        const std::size_t first = text.find_first_not_of(" \t", line + 1);
        if (first == none || first - line > indent)
            continue;
        const bool closes = std::string_view(")]}").find(text[first]) != none;
        if (closes ? first - line < indent : beginsSibling(text[first]))
            return first;
    }
    return none;
}

} // namespace orrery
