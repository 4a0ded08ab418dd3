#include "ecs/detail/Text.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace orrery::detail {
namespace {

char lowerCase(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool continuesCharacter(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

std::size_t editDistance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> costs(to.size() + 1);
    std::iota(costs.begin(), costs.end(), std::size_t{0});
    for (const char letter : from) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t i = 1; i <= to.size(); ++i) {
            const std::size_t replaced = diagonal + (lowerCase(letter) == lowerCase(to[i - 1]) ? 0 : 1);
            diagonal = std::exchange(costs[i], std::min({replaced, costs[i] + 1, costs[i - 1] + 1}));
        }
    }
    return costs.back();
}

} // namespace

std::string inQuotes(std::string_view text)
{
    return '"' + excerpt(text) + '"';
}

std::string joined(std::span<const std::string> parts, std::string_view separator)
{
    std::string text;
    for (const std::string& part : parts) {
        if (&part != parts.data())
            text += separator;
        text += part;
    }
    return text;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

bool equalIgnoringCase(std::string_view left, std::string_view right)
{
    return std::ranges::equal(left, right, {}, lowerCase, lowerCase);
}

std::size_t characterCount(std::string_view text)
{
    return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continuesCharacter));
}

std::string excerpt(std::string_view text)
{
    std::size_t length = 200;
    if (text.size() <= length)
        return std::string(text);
    while (length > 0 && continuesCharacter(text[length]))
        --length;
    return std::string(text.substr(0, length)) + "…";
}

std::string suggestion(std::string_view name, std::span<const std::string> candidates)
{
    constexpr std::size_t longestCompared = 200;
    if (name.size() > longestCompared)
        return {};
    const std::string* nearest = nullptr;
    std::size_t nearestDistance = ((name.size() + 1) / 3) + 1;
    for (const std::string& candidate : candidates) {
        if (const std::size_t distance = editDistance(name, candidate); distance < nearestDistance) {
            nearest = &candidate;
            nearestDistance = distance;
        }
    }
    return nearest ? "; did you mean " + inQuotes(*nearest) + "?" : std::string();
}

} // namespace orrery::detail
