#include "plugins/flecs/Mends.h"

#include "ecs/json/JsonWriter.h"
#include "ecs/json/detail/JsonCleaner.h"
#include "ecs/json/detail/JsonSkimmer.h"

#include <QString>

#include <algorithm>

namespace flecs {
namespace {

using namespace orrery;

constexpr std::size_t longestMend = 4096;
constexpr std::string_view garbledLowestInteger = "-'..--).0-*(+,))+(0(";

bool isAmong(char symbol, std::string_view symbols)
{
    return symbols.find(symbol) != std::string_view::npos;
}

bool readsAsJson(std::string_view text)
{
    try {
        const JsonText json{std::string(text)};
        JsonReader(json, Tree(), {}, JsonReader::Escapes::AllowBackslashDot)
            .read({0, static_cast<std::uint32_t>(json.text().size())});
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// Whether it is a number or a word that needs no closer look.
bool isPlainScalar(std::string_view token)
{
    if (token == "true" || token == "false" || token == "null")
        return true;
    token.remove_prefix(token.starts_with('-') ? 1 : 0);
    const std::size_t point = std::min(token.find('.'), token.size());
    return point != 0 && point + 1 != token.size() && (point == 1 || token.front() != '0') &&
           token.find_first_not_of("0123456789.") == std::string_view::npos && std::ranges::count(token, '.') <= 1;
}

/// Latin-1 gives each byte a character of its own, so names that differ still do.
std::string asUtf8(std::string_view bytes)
{
    const QByteArrayView view(bytes);
    return view.isValidUtf8() ? std::string(bytes) : QString::fromLatin1(view).toStdString();
}

/// Undoes the escapes of C. Empty if the text has a backslash that begins none.
std::optional<std::string> withoutCEscapes(std::string_view text)
{
    constexpr std::string_view letters = "abfnrtv\\\"/";
    constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\\"/";
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\\' || text.substr(i).starts_with("\\.")) {
            plain += text[i];
            continue;
        }
        const std::size_t letter = ++i < text.size() ? letters.find(text[i]) : std::string_view::npos;
        if (letter == std::string_view::npos)
            return std::nullopt;
        plain += meanings[letter];
    }
    return plain;
}

/// Follows the grammar of JSON only as far as it must to tell where each odd part ends.
class MendFinder {
public:
    MendFinder(std::string_view text, std::size_t from) : m_text(text), m_offset(from) {}

    std::vector<Mend> run() &&
    {
        while ((m_offset = skipBlanks(m_text, m_offset)) < m_text.size()) {
            const std::size_t known = m_mends.size();
            if (at(m_offset) != '{')
                ++m_offset;
            else if (!container(0))
                m_mends.resize(known);
        }
        return std::move(m_mends);
    }

private:
    /// What ends the place that a string or value stands in.
    enum class Place : char { Key = ':', Member = '}', Element = ']' };

    [[nodiscard]] char at(std::size_t offset) const { return offset < m_text.size() ? m_text[offset] : '\0'; }
    [[nodiscard]] char nextFrom(std::size_t offset) const { return at(skipBlanks(m_text, offset)); }

    bool accept(char symbol)
    {
        m_offset = skipBlanks(m_text, m_offset);
        const bool found = at(m_offset) == symbol;
        m_offset += found ? 1 : 0;
        return found;
    }

    [[nodiscard]] bool mayEndAt(std::size_t offset, Place place) const
    {
        const char next = nextFrom(offset);
        return next == static_cast<char>(place) || (next == ',' && place != Place::Key);
    }

    /// Looks one step further, for a quote that may as well be part of a name.
    [[nodiscard]] bool surelyEndsAt(std::size_t offset, Place place) const
    {
        if (!mayEndAt(offset, place))
            return false;
        const std::size_t mark = skipBlanks(m_text, offset);
        const char next = nextFrom(mark + 1);
        if (at(mark) == ',')
            return isAmong(next, place == Place::Element ? "\"]0123456789" : "\"}");
        return at(mark) == ':' || next == '\0' || isAmong(next, ",]}{");
    }

    void add(Mend::Cause cause, std::size_t start, std::string json)
    {
        m_mends.push_back({cause, spanBetween(start, m_offset), std::move(json)});
    }

    bool container(std::size_t depth)
    {
        const Place place = at(m_offset++) == '{' ? Place::Member : Place::Element;
        while (!accept(static_cast<char>(place))) {
            const std::string_view rest = m_text.substr(m_offset);
            const bool isName = rest.starts_with("\"name\"") || rest.starts_with("\"parent\"");
            if (place == Place::Member && !key(depth))
                return false;
            if (!value(place, depth, isName && depth == 0) || !mayEndAt(m_offset, place))
                return false;
            accept(',');
        }
        return true;
    }

    /// The keys of a row's sections are paths. Those inside a value are never raw.
    bool key(std::size_t depth)
    {
        if (at(m_offset) != '"' || (depth > 1 && !mayEndAt(detail::endOfJsonString(m_text, m_offset), Place::Key)))
            return false;
        return string(Place::Key, true) && accept(':');
    }

    bool value(Place place, std::size_t depth, bool isName)
    {
        const std::size_t start = m_offset = skipBlanks(m_text, m_offset);
        const std::size_t known = m_mends.size();
        if (isAmong(at(start), "{[")) {
            // A row's own sections are too much to give up as one value.
            if (depth < Value::maxDepth && container(depth + 1))
                return true;
            if (depth == 0 || at(m_offset) == '{' || !skipBrackets(start))
                return false;
        } else if (at(start) == '"' ? string(place, isName) : scalar(place)) {
            return true;
        } else if (!skipToEndOfValue(start)) {
            return false;
        }
        m_mends.resize(known);
        add(Mend::Cause::Broken, start, "null");
        return true;
    }

    bool scalar(Place place)
    {
        const std::size_t start = m_offset;
        if (m_text.substr(start).starts_with(garbledLowestInteger)) {
            m_offset += garbledLowestInteger.size();
            add(Mend::Cause::LowestInteger, start, std::to_string(std::numeric_limits<std::int64_t>::min()));
            return true;
        }
        m_offset = std::min(m_text.find_first_of(",{}[]\"/ \t\r\n", start), m_text.size());
        const std::string_view token = m_text.substr(start, m_offset - start);
        return !token.empty() && mayEndAt(m_offset, place) &&
               (isPlainScalar(token) || readsAsJson('[' + std::string(token) + ']'));
    }

    bool string(Place place, bool isName)
    {
        const std::size_t start = m_offset;
        m_offset = detail::endOfJsonString(m_text, start);
        if (m_offset < start + 2 || at(m_offset - 1) != '"' || !mayEndAt(m_offset, place))
            return rawName(start, place);
        if (isName && !surelyEndsAt(m_offset, place) && rawName(start, place))
            return true;
        const std::string_view inner = m_text.substr(start + 1, m_offset - start - 2);
        const auto isPlain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '\\'; };
        if (std::ranges::all_of(inner, isPlain) || readsAsJson(m_text.substr(start, m_offset - start)))
            return true;
        const std::string text = asUtf8(inner);
        const Mend::Cause cause = text == inner ? Mend::Cause::RawEscape : Mend::Cause::NotUtf8;
        if (const std::string quoted = '"' + text + '"'; readsAsJson(quoted))
            add(cause, start, quoted);
        else
            add(cause, start, toJson(isName ? text : withoutCEscapes(text).value_or(text)));
        return true;
    }

    /// A name that holds a quote, or ends in a backslash.
    bool rawName(std::size_t start, Place place)
    {
        const std::string_view near = m_text.substr(start + 1, longestMend);
        for (std::size_t i = 0; i < near.size() && near[i] != '\n'; ++i) {
            if (near[i] != '"')
                continue;
            if (surelyEndsAt(start + i + 2, place)) {
                m_offset = start + i + 2;
                add(Mend::Cause::RawQuote, start, toJson(asUtf8(near.substr(0, i))));
                return true;
            }
            // That is a key, or a comma is missing.
            if (near.substr(i).starts_with("\":") || near.substr(i).starts_with("\" \""))
                break;
        }
        return false;
    }

    bool skipToEndOfValue(std::size_t start)
    {
        for (std::size_t i = start; i < m_text.size() && i - start < longestMend && !isAmong(at(i), "{[");) {
            if (isAmong(at(i), ",]}\r\n")) {
                m_offset = i;
                return true;
            }
            i = at(i) == '"' ? detail::endOfJsonString(m_text, i) : i + 1;
        }
        return false;
    }

    bool skipBrackets(std::size_t start)
    {
        std::string closers;
        bool isMismatched = false;
        for (std::size_t i = start; i < m_text.size() && i - start < longestMend;) {
            const char symbol = at(i);
            i = symbol == '"' ? detail::endOfJsonString(m_text, i) : i + 1;
            if (isAmong(symbol, "{["))
                closers += symbol == '{' ? '}' : ']';
            if (!isAmong(symbol, "}]"))
                continue;
            isMismatched = isMismatched || !closers.ends_with(symbol);
            closers.pop_back();
            if (!closers.empty())
                continue;
            // A bracket that is never closed must not take other entities along.
            if (isMismatched && m_text.substr(start, i - start).find("\"name\"") != std::string_view::npos)
                break;
            m_offset = i;
            return true;
        }
        return false;
    }

    std::string_view m_text;
    std::size_t m_offset;
    std::vector<Mend> m_mends;
};

} // namespace

std::vector<Mend> findMends(std::string_view text, std::size_t from)
{
    return MendFinder(text, from).run();
}

std::size_t skipBlanks(std::string_view text, std::size_t offset)
{
    return detail::JsonSkimmer(text, offset).skipBlanks();
}

} // namespace flecs
