#include "ecs/json/detail/JsonSkimmer.h"

#include "ecs/base/Text.h"
#include "ecs/json/detail/JsonCleaner.h"

#include <algorithm>
#include <array>

namespace orrery::detail {
namespace {

constexpr std::array<bool, 256> bearsOnNesting = [] {
    std::array<bool, 256> table{};
    for (const char symbol : std::string_view("\"/{}[]"))
        table[static_cast<unsigned char>(symbol)] = true;
    return table;
}();

bool beginsJsonEntry(char first)
{
    return first == '{';
}

bool beginsJsonMember(char first)
{
    return first == '"';
}

} // namespace

bool spellsKey(std::string_view quoted, std::string_view key)
{
    if (quoted.find('\\') == std::string_view::npos)
        return quoted.size() == key.size() + 2 && quoted.substr(1, key.size()) == key;
    try {
        return JsonText(std::string(quoted)).parse() == Value(std::string(key));
    } catch (const FileError&) {
        return false;
    }
}

std::size_t JsonSkimmer::skipBlanks()
{
    for (;;) {
        const char next = peek();
        if (next == ' ' || next == '\n' || next == '\r' || next == '\t')
            ++m_offset;
        else if (const std::size_t length = next == '/' ? commentLength(m_offset) : 0; length != 0)
            m_offset += length;
        else
            return m_offset;
    }
}

TextSpan JsonSkimmer::value()
{
    const std::size_t start = skipBlanks();
    if (peek() == '"')
        m_offset = endOfJsonString(m_text, start);
    else if (peek() == '{' || peek() == '[')
        skipContainer(m_text.size());
    else
        m_offset = std::min(m_text.find_first_of(",]}/ \t\r\n", start + 1), m_text.size());
    return spanFrom(start);
}

JsonParts JsonSkimmer::parts(std::map<std::size_t, JsonParts>* innerLists)
{
    constexpr std::size_t mostFlaws = 1000;
    JsonParts found;
    if (accept('{'))
        found.form = JsonParts::Form::Object;
    else if (accept('['))
        found.form = JsonParts::Form::List;
    else
        return found;
    const char closer = found.form == JsonParts::Form::Object ? '}' : ']';
    for (bool separated = true; !accept(closer);) {
        if (m_offset >= m_text.size() || found.flaws.size() >= mostFlaws) {
            found.flaws.emplace_back(m_offset, m_offset >= m_text.size() ? endsTooEarly : "the rest is not JSON");
            m_offset = m_text.size();
            break;
        }
        if (const char next = peek(); next == ',' || next == ']' || next == '}') {
            if (next != ',' || separated)
                found.flaws.emplace_back(m_offset, std::string("unexpected '") + next + '\'');
            separated = true;
            ++m_offset;
            continue;
        }
        if (!separated)
            found.flaws.emplace_back(m_offset, std::string("expected a comma or '") + closer + '\'');
        addPart(found, innerLists);
        // An entry that was ended by its indentation has taken its comma along.
        separated = trimmed(m_text.substr(0, m_offset)).ends_with(',');
    }
    found.end = m_offset;
    return found;
}

JsonParts JsonSkimmer::document(std::map<std::size_t, JsonParts>& innerLists)
{
    JsonParts found = parts(&innerLists);
    if (found.form != JsonParts::Form::Other && skipBlanks() < m_text.size())
        found.flaws.emplace_back(m_offset, "there is more text after the end of the JSON value");
    if (m_unclosedComment && !found.flaws.empty())
        found.flaws.emplace(found.flaws.begin(), *m_unclosedComment, unclosedComment);
    return found;
}

std::optional<std::size_t> JsonSkimmer::enter(std::string_view step)
{
    const bool isObject = accept('{');
    const std::optional<std::size_t> wanted = parseExactly<std::size_t>(step);
    if (!isObject && !accept('['))
        return std::nullopt;
    for (std::size_t position = 0;; ++position) {
        const std::size_t start = skipBlanks();
        if (peek() == '}' || peek() == ']' || peek() == '\0')
            return std::nullopt;
        if (isObject) {
            const TextSpan key = value();
            if (accept(':') && spellsKey(m_text.substr(key.offset, key.size), step))
                return start;
        } else if (position == wanted) {
            return start;
        }
        value();
        accept(',');
    }
}

TextSpan JsonSkimmer::spanFrom(std::size_t start) const
{
    return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(m_offset - start)};
}

bool JsonSkimmer::accept(char symbol)
{
    skipBlanks();
    const bool found = peek() == symbol;
    m_offset += found ? 1 : 0;
    return found;
}

void JsonSkimmer::skipContainer(std::size_t limit)
{
    const std::string_view text = m_text.substr(0, limit);
    std::size_t offset = m_offset;
    std::size_t depth = 0;
    do {
        const char next = text[offset];
        if (!bearsOnNesting[static_cast<unsigned char>(next)]) {
            ++offset;
        } else if (next == '"') {
            offset = endOfJsonString(text, offset);
        } else if (next == '/') {
            offset += std::max<std::size_t>(commentLength(offset), 1);
        } else {
            depth += next == '{' || next == '[' ? 1 : 0;
            depth -= next == '}' || next == ']' ? 1 : 0;
            ++offset;
        }
    } while (depth != 0 && offset < limit);
    m_offset = std::min(offset, limit);
}

std::size_t JsonSkimmer::commentLength(std::size_t offset)
{
    const std::string_view comment = m_text.substr(offset, jsonCommentLength(m_text.substr(offset)));
    if (comment.starts_with("/*") && !comment.substr(2).ends_with("*/"))
        m_unclosedComment = offset;
    return comment.size();
}

void JsonSkimmer::addPart(JsonParts& parts, std::map<std::size_t, JsonParts>* innerLists)
{
    const std::size_t begin = m_offset;
    const bool isMember = parts.form == JsonParts::Form::Object;
    if (isMember) {
        const bool isQuoted = peek() == '"';
        const TextSpan key = value();
        if (!isQuoted || !accept(':')) {
            if (!isQuoted || m_offset < m_text.size())
                parts.flaws.emplace_back(isQuoted ? m_offset : begin,
                                         isQuoted ? "expected ':' after the key" : "expected a key in double quotes");
            return;
        }
        parts.keys.push_back(key);
    }
    const std::size_t start = skipBlanks();
    if (innerLists && isMember && peek() == '[') {
        JsonParts& list = (*innerLists)[start] = this->parts();
        std::ranges::move(std::exchange(list.flaws, {}), std::back_inserter(parts.flaws));
    } else if (m_trust == Trust::Indentation && (peek() == '{' || peek() == '[')) {
        const std::size_t limit = nextLineAtItsLevel(m_text, begin, isMember ? beginsJsonMember : beginsJsonEntry);
        skipContainer(limit > start ? std::min(limit, m_text.size()) : m_text.size());
    } else {
        value();
    }
    parts.values.push_back(spanFrom(start));
}

} // namespace orrery::detail
