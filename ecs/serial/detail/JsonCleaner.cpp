#include "ecs/serial/detail/JsonCleaner.h"

#include "ecs/detail/Text.h"
#include "ecs/serial/JsonText.h"

#include <algorithm>
#include <array>

namespace orrery::detail {
namespace {

void appendUtf8(std::string& text, std::uint32_t codePoint)
{
    constexpr std::array<std::uint32_t, 3> limits = {0x80, 0x800, 0x10000};
    constexpr std::array<std::uint32_t, 4> leads = {0x00, 0xC0, 0xE0, 0xF0};
    const auto extra = static_cast<std::uint32_t>(std::ranges::upper_bound(limits, codePoint) - limits.begin());
    text += static_cast<char>(leads[extra] | (codePoint >> (6 * extra)));
    for (std::uint32_t i = extra; i-- > 0;)
        text += static_cast<char>(0x80U | ((codePoint >> (6 * i)) & 0x3FU));
}

std::string fromUtf16(std::string_view bytes, bool bigEndian)
{
    std::string text;
    const auto nextUnit = [&]() -> std::uint32_t {
        if (bytes.size() < 2)
            throw FileError::after(text, "the UTF-16 text ends in the middle of a character");
        const std::uint32_t first = static_cast<unsigned char>(bytes[0]);
        const std::uint32_t second = static_cast<unsigned char>(bytes[1]);
        bytes.remove_prefix(2);
        return bigEndian ? (first << 8U) | second : (second << 8U) | first;
    };
    while (!bytes.empty()) {
        std::uint32_t codePoint = nextUnit();
        if ((codePoint & 0xF800U) == 0xD800U) {
            const std::uint32_t low = codePoint < 0xDC00U ? nextUnit() : 0;
            if ((low & 0xFC00U) != 0xDC00U)
                throw FileError::after(text, "the UTF-16 text has half of a surrogate pair");
            codePoint = 0x10000U + ((codePoint & 0x3FFU) << 10U) + (low & 0x3FFU);
        }
        appendUtf8(text, codePoint);
    }
    return text;
}

class JsonCleaner {
public:
    JsonCleaner(std::string_view text, bool allowBackslashDot) : m_rest(text), m_allowBackslashDot(allowBackslashDot)
    {
        m_clean.text.reserve(text.size());
    }

    CleanJson run() &&
    {
        while (!m_rest.empty()) {
            const char next = m_rest.front();
            if (next == ' ' || next == '\n' || next == '\r' || next == '\t')
                copy(1);
            else if (next != '/' || !blankComment())
                token(next);
        }
        return std::move(m_clean);
    }

private:
    void copy(std::size_t length)
    {
        m_clean.text += m_rest.substr(0, length);
        m_rest.remove_prefix(length);
    }

    void token(char next)
    {
        const bool closes = next == '}' || next == ']';
        if (closes && m_trailingComma)
            m_clean.text[*m_trailingComma] = ' ';
        const bool followsValue = m_previous != '{' && m_previous != '[' && m_previous != ',' && m_previous != ':';
        m_trailingComma = next == ',' && followsValue ? std::optional(m_clean.text.size()) : std::nullopt;
        if (m_previous == '\0')
            m_isObject = next == '{';
        if (next == '"')
            string(m_isObject && m_depth == 1 && m_previous != ':');
        else if (followsValue || !quoteNonFinite(next))
            copy(1);
        m_depth += static_cast<int>(next == '{' || next == '[') - static_cast<int>(closes);
        m_previous = next;
    }

    void string(bool isTopLevelKey)
    {
        std::size_t length = endOfJsonString(m_rest, 0);
        if (isTopLevelKey && length >= 2)
            m_clean.topLevelKeys.emplace_back(m_rest.substr(1, length - 2));
        while (m_allowBackslashDot) {
            const std::size_t escape = m_rest.substr(0, length).find('\\');
            if (escape == std::string_view::npos || escape + 2 > length)
                break;
            copy(escape);
            if (m_rest[1] == '.') {
                m_clean.addedBytes.push_back(m_clean.text.size());
                m_clean.text += '\\';
            }
            copy(2);
            length -= escape + 2;
        }
        copy(length);
    }

    bool blankComment()
    {
        std::size_t length = 0;
        if (m_rest.starts_with("//"))
            length = std::min(m_rest.find_first_of("\r\n"), m_rest.size());
        else if (const std::size_t end = m_rest.find("*/", 2);
                 m_rest.starts_with("/*") && end != std::string_view::npos)
            length = end + 2;
        for (const char byte : m_rest.substr(0, length))
            m_clean.text.append(characterCount({&byte, 1}), byte == '\n' ? '\n' : ' ');
        m_rest.remove_prefix(length);
        return length != 0;
    }

    bool quoteNonFinite(char next)
    {
        if (std::string_view("NnIi-+").find(next) == std::string_view::npos)
            return false;
        const std::string_view word = m_rest.substr(0, m_rest.find_first_not_of("NnAaIiFfTtYy", 1));
        const std::optional<Value> number = word.size() >= 3 ? parseNumber(word) : std::nullopt;
        if (!number)
            return false;
        const std::string replacement = '"' + numberText(*number) + '"';
        for (std::size_t i = word.size(); i < replacement.size(); ++i)
            m_clean.addedBytes.push_back(m_clean.text.size() + i);
        m_clean.text += replacement;
        m_clean.text.append(word.size() - std::min(word.size(), replacement.size()), ' ');
        m_rest.remove_prefix(word.size());
        return true;
    }

    std::string_view m_rest;
    bool m_allowBackslashDot;
    CleanJson m_clean;
    std::optional<std::size_t> m_trailingComma;
    char m_previous = '\0';
    int m_depth = 0;
    bool m_isObject = false;
};

} // namespace

std::string toUtf8(std::string bytes)
{
    const std::string_view view = bytes;
    if (view.starts_with("\xFF\xFE") || view.starts_with("\xFE\xFF"))
        return fromUtf16(view.substr(2), view.starts_with('\xFE'));
    // JSON begins with an ASCII character, so a zero beside the first byte means UTF-16 without a mark.
    if (view.size() >= 2 && (view[0] == '\0') != (view[1] == '\0'))
        return fromUtf16(view, view[0] == '\0');
    if (view.starts_with("\xEF\xBB\xBF"))
        bytes.erase(0, 3);
    return bytes;
}

CleanJson cleanJson(std::string_view text, bool allowBackslashDot)
{
    return JsonCleaner(text, allowBackslashDot).run();
}

std::size_t endOfJsonString(std::string_view text, std::size_t start)
{
    for (std::size_t i = start + 1; i < text.size(); ++i) {
        if (text[i] == '"')
            return i + 1;
        if (text[i] == '\\')
            ++i;
    }
    return text.size();
}

} // namespace orrery::detail
