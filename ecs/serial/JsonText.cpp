#include "ecs/serial/JsonText.h"

#include "ecs/detail/Text.h"
#include "ecs/reflect/Convert.h"
#include "ecs/serial/detail/JsonCleaner.h"
#include "ecs/serial/detail/JsonTreeBuilder.h"

#include <algorithm>

namespace orrery {
namespace {

/// Steps through JSON that has already been parsed once, to find where a path leads.
class JsonLocator {
public:
    explicit JsonLocator(std::string_view text) : m_text(text) {}

    /// The offset of the deepest member or element on the path that exists.
    std::size_t find(const FieldPath& path)
    {
        skipBlanks();
        std::size_t found = m_offset;
        for (const std::string& step : path) {
            const std::optional<std::size_t> start = enter(step);
            if (!start)
                break;
            found = *start;
        }
        return found;
    }

private:
    [[nodiscard]] char peek() const { return m_offset < m_text.size() ? m_text[m_offset] : '\0'; }

    void skipBlanks() { m_offset = std::min(m_text.find_first_not_of(" \t\r\n:,", m_offset), m_text.size()); }

    void skipValue()
    {
        int depth = 0;
        do {
            const char next = peek();
            if (next == '"')
                m_offset = detail::endOfJsonString(m_text, m_offset);
            else if (depth == 0 && next != '{' && next != '[')
                m_offset = std::min(m_text.find_first_of(",]}", m_offset), m_text.size());
            else
                ++m_offset;
            depth += static_cast<int>(next == '{' || next == '[') - static_cast<int>(next == '}' || next == ']');
        } while (depth > 0 && m_offset < m_text.size());
    }

    std::optional<std::size_t> enter(const std::string& step)
    {
        const bool isObject = peek() == '{';
        if (!isObject && peek() != '[')
            return std::nullopt;
        ++m_offset;
        for (std::size_t position = 0;; ++position) {
            skipBlanks();
            const std::size_t start = m_offset;
            if (peek() == '}' || peek() == ']' || peek() == '\0')
                return std::nullopt;
            std::string name = std::to_string(position);
            if (isObject) {
                skipValue();
                name = m_text.substr(start + 1, m_offset - start - 2);
                skipBlanks();
            }
            if (name == step)
                return start;
            skipValue();
        }
    }

    std::string_view m_text;
    std::size_t m_offset = 0;
};

} // namespace

FileError::FileError(std::size_t line, std::size_t column, const std::string& cause)
    : Error("line " + std::to_string(line) + ", column " + std::to_string(column) + ": " + cause), m_line(line),
      m_column(column)
{
}

FileError FileError::after(std::string_view textBefore, const std::string& cause)
{
    return {static_cast<std::size_t>(std::ranges::count(textBefore, '\n')) + 1,
            detail::characterCount(textBefore.substr(textBefore.rfind('\n') + 1)) + 1, cause};
}

std::string FileError::cause() const
{
    const std::string message = what();
    return message.substr(message.find(": ") + 2);
}

JsonText::JsonText(std::string bytes, Escapes escapes)
{
    detail::CleanJson clean =
        detail::cleanJson(detail::toUtf8(std::move(bytes)), escapes == Escapes::AllowBackslashDot);
    m_text = std::move(clean.text);
    m_addedBytes = std::move(clean.addedBytes);
    m_topLevelKeys = std::move(clean.topLevelKeys);
}

bool JsonText::hasTopLevelKey(std::string_view key) const
{
    return std::ranges::find(m_topLevelKeys, key) != m_topLevelKeys.end();
}

Value JsonText::parse() const
{
    return parse({});
}

Value JsonText::parse(const Stream& stream) const
{
    try {
        return detail::buildJsonTree(m_text, stream);
    } catch (const detail::JsonSyntaxError& error) {
        throw errorAt(error.offset(), error.what());
    } catch (const PathError& error) {
        throw locate(error);
    }
}

FileError JsonText::locate(const PathError& error) const
{
    return errorAt(JsonLocator(m_text).find(error.path()),
                   error.path().empty() ? error.cause()
                                        : detail::excerpt(detail::joined(error.path(), ".")) + ": " + error.cause());
}

FileError JsonText::errorAt(std::size_t offset, const std::string& cause) const
{
    const std::string_view before = std::string_view(m_text).substr(0, offset);
    const FileError place = FileError::after(before, cause);
    const auto added = std::ranges::lower_bound(m_addedBytes, before.size()) -
                       std::ranges::lower_bound(m_addedBytes, before.rfind('\n') + 1);
    return {place.line(), place.column() - static_cast<std::size_t>(added), cause};
}

} // namespace orrery
