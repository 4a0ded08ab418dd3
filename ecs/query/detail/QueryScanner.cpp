#include "ecs/query/detail/QueryScanner.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonText.h"
#include "ecs/json/JsonWriter.h"

#include <algorithm>
#include <cmath>

namespace orrery::detail {
namespace {
constexpr std::string_view noBreakSpace = "\u00A0"; // Arrives with text pasted from web pages.

/// Where a double is too coarse to tell neighbouring integers apart, this keeps the comparison exact.
std::optional<Value> numberToCompare(std::string_view token)
{
    std::optional<Value> number = parseNumber(token);
    const double* real = number ? number->as<double>() : nullptr;
    if (!real || std::abs(*real) < 0x1p53)
        return number;
    const std::size_t point = token.find('.');
    if (point != std::string_view::npos && token.find_first_not_of('0', point + 1) == std::string_view::npos)
        return numberToCompare(token.substr(0, point));
    if (*real == -0x1p63 && token.find_first_of(".eE") == std::string_view::npos)
        return std::nextafter(*real, 2 * *real); // It did not fit an i64, so it lies below the lowest.
    return number;
}

} // namespace

QueryScanner::QueryScanner(std::string_view text) : m_text(text)
{
    const std::string spelled = withOddBytesSpelled(text);
    if (const auto odd = std::ranges::mismatch(text, spelled); odd.in1 != text.end())
        throw QueryError(static_cast<std::size_t>(odd.in1 - text.begin()), "the text is not valid UTF-8");
}

std::size_t QueryScanner::position()
{
    if (m_offset != m_blankEnd)
        m_blankStart = m_offset;
    while (!rest().empty()) {
        if (rest().starts_with(noBreakSpace))
            m_offset += noBreakSpace.size();
        else if (rest().starts_with("//"))
            m_offset = std::min(m_text.find('\n', m_offset), m_text.size());
        else if (rest().starts_with("/*") && rest().find("*/", 2) != std::string_view::npos)
            m_offset += rest().find("*/", 2) + 2;
        else if (trimmed(rest().substr(0, 1)).empty())
            ++m_offset;
        else
            break;
    }
    m_blankEnd = m_offset;
    return m_offset;
}

bool QueryScanner::take(std::string_view symbol)
{
    const bool seen = sees(symbol);
    m_offset += seen ? symbol.size() : 0;
    return seen;
}

bool QueryScanner::sees(std::string_view symbol)
{
    position();
    return rest().starts_with(symbol);
}

void QueryScanner::expect(std::string_view symbol)
{
    if (!take(symbol))
        failExpecting(inQuotes(symbol));
}

bool QueryScanner::takeKeyword(std::string_view keyword)
{
    const bool seen = seesKeyword(keyword);
    m_offset += seen ? keyword.size() : 0;
    return seen;
}

bool QueryScanner::seesKeyword(std::string_view keyword)
{
    position();
    return equalIgnoringCase(bareWord(), keyword) && !rest().substr(keyword.size()).starts_with('.');
}

bool QueryScanner::takeExactWord(std::string_view word)
{
    return seesKeyword(word) && take(word);
}

bool QueryScanner::seesNewLine()
{
    position();
    return m_text.substr(m_blankStart, m_offset - m_blankStart).find('\n') != std::string_view::npos;
}

std::string_view QueryScanner::takeTemplateArguments()
{
    const std::string_view text = rest();
    int depth = 0;
    for (std::size_t i = 0; text.starts_with('<') && i < text.size(); ++i) {
        depth += static_cast<int>(text[i] == '<') - static_cast<int>(text[i] == '>');
        if (depth == 0) {
            m_offset += i + 1;
            return text.substr(0, i + 1);
        }
    }
    return {};
}

FieldPath QueryScanner::takeWords()
{
    position();
    FieldPath words;
    for (std::optional<std::string> word = takeWord(); word;) {
        words.push_back(std::move(*word));
        word.reset();
        const bool bracket = rest().starts_with('[');
        if (bracket || rest().starts_with('.')) {
            ++m_offset;
            word = takeWord();
            if (!word)
                failExpecting(bracket ? "a position" : "a name after the dot");
            if (bracket)
                expect("]");
        }
    }
    return words;
}

std::optional<Value> QueryScanner::takeConstant()
{
    if (sees("\"") || sees("'"))
        return takeString();
    if (sees("“") || sees("‘"))
        throw QueryError(m_offset, "this is a typographic quote; write text in straight quotes");
    if (takeKeyword("true"))
        return Value(true);
    if (takeKeyword("false"))
        return Value(false);
    if (takeKeyword("null"))
        return Value();
    const std::string_view id = takeId();
    return id.empty() ? takeNumber() : Value(std::string(id));
}

std::string_view QueryScanner::takeId()
{
    position();
    const std::string_view text = rest();
    const auto afterDigits = [text](std::size_t start) {
        return std::min(text.find_first_not_of("0123456789", start), text.size());
    };
    const auto afterPart = [&](std::size_t start, char mark) {
        return text.substr(start).starts_with(mark) && afterDigits(start + 1) != start + 1 ? afterDigits(start + 1)
                                                                                           : start;
    };
    const std::size_t index = text.starts_with('#') ? afterPart(0, '#') : afterDigits(0);
    const std::size_t generation = index == 0 ? 0 : afterPart(index, 'v');
    const std::size_t end = generation == index ? index : afterPart(generation, '#');
    const bool isId = end != 0 && (text.starts_with('#') || generation != index);
    if (!isId || (end < text.size() && (isWordCharacter(text[end]) || text[end] == '.')))
        return {};
    m_offset += end;
    return text.substr(0, end);
}

std::optional<double> QueryScanner::takeSeconds()
{
    const std::size_t start = position();
    const std::size_t length = std::min(rest().find_first_not_of("0123456789.eE+-"), rest().size());
    const std::optional<double> seconds = parseExactly<double>(rest().substr(0, length));
    m_offset += length;
    if (seconds && takeKeyword("s"))
        return seconds;
    if (seconds && takeKeyword("ms"))
        return *seconds / 1000;
    m_offset = start;
    return std::nullopt;
}

void QueryScanner::Nesting::deepen()
{
    constexpr int deepest = 64;
    if (++m_scanner.m_depth > deepest)
        throw QueryError(m_scanner.position(), "a query can nest at most 64 levels deep");
}

void QueryScanner::failExpecting(std::string_view expected)
{
    std::string found = "the end of the query";
    if (!atEnd())
        found = inQuotes(bareWord().empty() ? rest().substr(0, 1) : bareWord());
    throw QueryError(m_offset, "expected " + std::string(expected) + ", found " + found);
}

std::string_view QueryScanner::bareWord() const
{
    const std::string_view text = rest();
    std::size_t length = 0;
    while (length < text.size() && !text.substr(length).starts_with(noBreakSpace)) {
        if (isWordCharacter(text[length]))
            ++length;
        else if (length != 0 && text.substr(length).starts_with("::"))
            length += 2;
        else
            break;
    }
    return text.substr(0, length);
}

std::optional<std::string> QueryScanner::takeWord()
{
    if (rest().starts_with('`'))
        return takeBackticked();
    const std::string_view word = bareWord();
    m_offset += word.size();
    return word.empty() ? std::nullopt : std::optional<std::string>(word);
}

std::string QueryScanner::takeBackticked()
{
    const std::size_t start = m_offset++;
    std::string word;
    while (!rest().starts_with('`') || rest().starts_with("``")) {
        if (rest().empty())
            throw QueryError(start, "this backtick is never closed");
        word += rest().front();
        m_offset += rest().starts_with('`') ? 2U : 1U;
    }
    ++m_offset;
    return word;
}

Value QueryScanner::takeString()
{
    const std::size_t start = m_offset;
    const char quote = m_text[m_offset++];
    std::string json = "\"";
    while (!rest().starts_with(quote)) {
        if (rest().empty())
            throw QueryError(start, "this quote is never closed");
        const std::string_view piece = rest().substr(0, rest().starts_with('\\') ? 2 : 1);
        if (piece == "\\'")
            json += '\'';
        else
            json += piece == "\"" ? "\\\"" : piece;
        m_offset += piece.size();
    }
    ++m_offset;
    try {
        return JsonText(json + '"').parse();
    } catch (const FileError& error) {
        throw QueryError(start, error.cause());
    }
}

std::optional<Value> QueryScanner::takeNumber()
{
    const std::string_view text = rest();
    std::size_t length = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
    const bool numeric = length < text.size() && (text[length] == '.' || (text[length] >= '0' && text[length] <= '9'));
    while (length < text.size() && !text.substr(length).starts_with(noBreakSpace)) {
        const bool exponentSign = numeric && length != 0 && (text[length] == '-' || text[length] == '+') &&
                                  equalIgnoringCase(text.substr(length - 1, 1), "e");
        if (!isWordCharacter(text[length]) && text[length] != '.' && !exponentSign)
            break;
        ++length;
    }
    const std::string_view token = text.substr(0, length);
    std::optional<Value> number = numberToCompare(token);
    if (numeric && !number)
        throw QueryError(m_offset, inQuotes(token) + " is not a number within range");
    m_offset += number ? length : 0;
    return number;
}

} // namespace orrery::detail
