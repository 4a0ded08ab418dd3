#include "plugins/lua/Tokens.h"

#include <algorithm>
#include <array>

namespace orrery::lua {
namespace {

bool isWordByte(char byte)
{
    return byte == '_' || (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/// The length of a `[[...]]` or `[==[...]==]` that the text starts with, and of its opening; 0 if there is none.
std::pair<std::size_t, std::size_t> longBracket(std::string_view text)
{
    const std::size_t second = text.starts_with('[') ? text.find_first_not_of('=', 1) : std::string_view::npos;
    if (second == std::string_view::npos || text[second] != '[')
        return {0, 0};
    const std::size_t end = text.find(']' + std::string(second - 1, '=') + ']', second);
    return {end == std::string_view::npos ? text.size() : end + second + 1, second + 1};
}

std::size_t quotedLength(std::string_view text)
{
    std::size_t end = 1;
    while (end < text.size() && text[end] != text.front())
        end += text[end] == '\\' ? 2U : 1U;
    return std::min(end + 1, text.size());
}

} // namespace

std::vector<Token> tokensOf(std::string_view code)
{
    std::vector<Token> tokens;
    for (int line = 1; !code.empty();) {
        std::size_t length = 1;
        if (code.starts_with("--")) {
            const std::size_t block = longBracket(code.substr(2)).first;
            length = block != 0 ? block + 2 : std::min(code.find_first_of("\r\n"), code.size());
        } else if (const auto [whole, opening] = longBracket(code); whole != 0) {
            length = whole;
            tokens.push_back(
                {Token::Kind::Text, code.substr(opening, std::max(whole, 2 * opening) - (2 * opening)), line});
        } else if (code.starts_with('"') || code.starts_with('\'')) {
            length = quotedLength(code);
            tokens.push_back({Token::Kind::Text, code.substr(1, std::max<std::size_t>(length, 2) - 2), line});
        } else if (isWordByte(code.front())) {
            length = static_cast<std::size_t>(std::ranges::find_if_not(code, isWordByte) - code.begin());
            tokens.push_back({Token::Kind::Word, code.substr(0, length), line});
        } else if (static_cast<unsigned char>(code.front()) > ' ') {
            length =
                code.substr(1).starts_with('=') && std::string_view("=~<>").find(code.front()) != std::string_view::npos
                    ? 2
                    : 1;
            tokens.push_back({Token::Kind::Symbol, code.substr(0, length), line});
        }
        // Lua also ends a line at a carriage return that stands alone.
        for (std::size_t at = 0; at < length; ++at)
            line += code[at] == '\n' || (code[at] == '\r' && !code.substr(at + 1).starts_with('\n')) ? 1 : 0;
        code.remove_prefix(length);
    }
    return tokens;
}

bool isIdentifier(std::string_view name)
{
    constexpr auto reserved = std::to_array<std::string_view>(
        {"and",   "break", "do",    "else",   "elseif", "end",   "false",  "for",    "function", "goto",
         "if",    "in",    "local", "nil",    "not",    "or",    "repeat", "return", "then",     "true",
         "until", "while", "_ENV",  "entity", "dt",     "frame", "world",  "row"});
    return !name.empty() && std::ranges::all_of(name, isWordByte) && name.front() > '9' &&
           std::ranges::count(reserved, name) == 0;
}

} // namespace orrery::lua
