#include "ecs/json/detail/JsonCleaner.h"

#include "ecs/reflect/Value.h"

#include <algorithm>

namespace orrery::detail {
namespace {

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

        if (next == '"')
            string();
        else if (followsValue || !quoteNonFinite(next))
            copy(1);

        m_previous = next;
    }

    void string()
    {
        std::size_t length = endOfJsonString(m_rest, 0);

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
        const std::size_t length = jsonCommentLength(m_rest);
        if (isOpenJsonComment(m_rest.substr(0, length))) {
            copy(length);
            return true;
        }
        m_clean.text.append(length, ' ');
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
};

} // namespace

CleanJson cleanJson(std::string_view text, bool allowBackslashDot)
{
    return JsonCleaner(text, allowBackslashDot).run();
}

std::size_t jsonCommentLength(std::string_view text)
{
    if (text.starts_with("//"))
        return std::min(text.find_first_of("\r\n"), text.size());
    // One that never closes takes the rest, so that no one looks for its end twice.
    return text.starts_with("/*") ? std::min(text.find("*/", 2), text.size() - 2) + 2 : 0;
}

bool isOpenJsonComment(std::string_view comment)
{
    return comment.starts_with("/*") && !comment.substr(2).ends_with("*/");
}

} // namespace orrery::detail
