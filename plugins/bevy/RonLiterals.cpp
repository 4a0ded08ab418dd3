// The part of RonParser that reads strings and numbers.

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "plugins/bevy/Ron.h"

#include <QString>

#include <algorithm>
#include <cmath>

namespace bevy {

using namespace orrery;

namespace {

constexpr std::string_view hexDigits = "0123456789abcdefABCDEF";

struct WholeNumber {
    bool isValid = false;
    std::optional<std::uint64_t> magnitude; ///< Empty beyond 64 bits.
};

WholeNumber parseWhole(std::string_view digits, int base)
{
    std::uint64_t magnitude = 0;
    const char* last = std::to_address(digits.end());
    const auto [end, status] = std::from_chars(std::to_address(digits.begin()), last, magnitude, base);
    return {end == last && !digits.empty(), status == std::errc() ? std::optional(magnitude) : std::nullopt};
}

/// Removes a suffix such as `u8`, and returns its letter.
char takeSuffix(std::string& digits, bool isHex)
{
    for (const std::string_view width : {"8", "16", "32", "64", "128"}) {
        const std::size_t start = digits.size() - std::min(digits.size(), width.size() + 1);
        const char letter = start != 0 && digits.ends_with(width) ? digits[start] : '\0';
        if (letter == 'i' || letter == 'u' || (letter == 'f' && !isHex && (width == "32" || width == "64"))) {
            digits.resize(start);
            return letter;
        }
    }
    return '\0';
}

int baseOf(std::string_view digits)
{
    if (digits.starts_with("0x"))
        return 16;
    if (digits.starts_with("0o"))
        return 8;
    return digits.starts_with("0b") ? 2 : 10;
}

bool continuesNumber(std::string_view digits, char symbol, int base)
{
    if (symbol == '-' || symbol == '+')
        return base == 10 && (digits.ends_with('e') || digits.ends_with('E'));
    return (symbol >= 'a' && symbol <= 'z') || (symbol >= 'A' && symbol <= 'Z') || symbol == '.' ||
           (symbol >= '0' && symbol <= '9');
}

} // namespace

bool RonParser::beginsQuoted() const
{
    std::string_view text = rest();
    if (text.starts_with('b'))
        text.remove_prefix(1);
    if (text.starts_with('r'))
        return text.substr(std::min(text.find_first_not_of('#', 1), text.size())).starts_with('"');
    return text.starts_with('"') || text.starts_with('\'');
}

std::string RonParser::quoted()
{
    const std::size_t start = m_offset;
    const bool isBytes = rest().starts_with('b');
    m_offset += isBytes ? 1 : 0;
    const bool isRaw = rest().starts_with('r');
    const std::size_t open = m_text.find_first_of("\"'", m_offset);
    const std::string closer = m_text[open] + std::string(isRaw ? open - m_offset - 1 : 0, '#');
    std::string text;
    for (m_offset = open + 1; !rest().starts_with(closer);) {
        if (rest().empty())
            fail({});
        if (m_text[m_offset] == '\\' && !isRaw)
            escape(text, isBytes);
        else
            text += m_text[m_offset++];
    }
    if (!isBytes)
        requireUtf8(text, start);
    if (closer == "'" && (isBytes ? text.size() : detail::characterCount(text)) != 1)
        throw OffsetError(start, "single quotes hold one character; text needs double quotes");
    if (isIdentifier(rest().substr(closer.size(), 1)))
        throw OffsetError(start, "this string lacks its closing quote, or has a quote inside that is not escaped");
    m_offset += closer.size();
    return text;
}

void RonParser::escape(std::string& text, bool isBytes)
{
    constexpr std::string_view letters = "'\"\\/nrtbf0";
    constexpr std::string_view meanings("'\"\\/\n\r\t\b\f\0", letters.size());
    ++m_offset;
    if (rest().empty())
        fail({});
    const char letter = m_text[m_offset];
    if (const std::size_t simple = letters.find(letter); simple != std::string_view::npos) {
        text += meanings[simple];
        ++m_offset;
        return;
    }
    if (letter == '\n' || letter == '\r') {
        m_offset = std::min(m_text.find_first_not_of(" \t\r\n", m_offset), m_text.size());
        return;
    }
    const bool isBraced = rest().starts_with("u{");
    std::string_view digits = rest().substr(isBraced ? 2 : 1, isBraced ? 6 : 4);
    digits = digits.substr(0, std::min(digits.find_first_not_of(hexDigits), letter == 'x' ? 2 : digits.size()));
    const std::size_t length = digits.size() + (isBraced ? 3 : 1);
    const bool isWhole =
        isBraced ? rest().substr(length - 1).starts_with('}') : digits.size() == (letter == 'x' ? 2U : 4U);
    const std::uint64_t code = parseWhole(digits, 16).magnitude.value_or(0xD800);
    if ((letter != 'x' && letter != 'u') || !isWhole || code > 0x10FFFF || (code & 0x1FF800U) == 0xD800)
        fail("this is not an escape that RON has; write a backslash as two");
    if (letter == 'x' || (isBytes && code < 0x80))
        text += static_cast<char>(code);
    else
        text += QStringView(QChar::fromUcs4(static_cast<char32_t>(code))).toUtf8().toStdString();
    m_offset += length;
}

void RonParser::numberOrRange(Tree& tree)
{
    const std::size_t start = m_offset;
    const std::optional<Value> first = rest().starts_with("..") ? std::nullopt : number();
    if (rest().starts_with("..")) {
        m_offset += rest().starts_with("..=") ? 3U : 2U;
        if (!rest().empty() && std::string_view("0123456789+-.i").find(rest().front()) != std::string_view::npos)
            number();
        addVerbatim(tree, start);
    } else if (first) {
        tree.addNumber(*first);
    } else {
        addVerbatim(tree, start);
    }
}

/// Empty for an integer beyond 64 bits.
std::optional<Value> RonParser::number()
{
    const std::size_t start = m_offset;
    const bool isNegative = rest().starts_with('-');
    m_offset += isNegative || rest().starts_with('+') ? 1U : 0U;
    const int base = baseOf(rest());
    std::string digits;
    for (m_offset += base == 10 ? 0 : 2; !rest().empty() && !rest().starts_with(".."); ++m_offset) {
        const char symbol = m_text[m_offset];
        if (continuesNumber(digits, symbol, base))
            digits += symbol;
        else if (symbol != '_')
            break;
    }
    const char suffix = takeSuffix(digits, base == 16);
    if (const WholeNumber whole = parseWhole(digits, base); whole.isValid && suffix != 'f') {
        constexpr std::uint64_t mostNegative = std::uint64_t{1} << 63U;
        if (!whole.magnitude || (isNegative && *whole.magnitude > mostNegative))
            return std::nullopt;
        return isNegative ? Value(static_cast<std::int64_t>(0 - *whole.magnitude)) : Value(*whole.magnitude);
    }
    const std::optional<double> real = detail::parseExactly<double>(digits);
    if (real && base == 10 && suffix != 'i' && suffix != 'u' &&
        (std::isfinite(*real) || digits == "inf" || digits == "NaN"))
        return isNegative ? -*real : *real;
    if (rest().empty())
        fail({});
    throw OffsetError(start, detail::inQuotes(m_text.substr(start, m_offset - start)) +
                                 " is not a number that 64 bits can hold");
}

void RonParser::requireUtf8(std::string_view text, std::size_t start) const
{
    try {
        if (std::ranges::any_of(text, [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; }))
            toJson(std::string(text));
    } catch (const Error&) {
        throw OffsetError(std::min(start, m_text.size()), "the text is not valid UTF-8; save the file as UTF-8");
    }
}

} // namespace bevy
