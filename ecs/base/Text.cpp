#include "ecs/base/Text.h"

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

/// Two letters that are swapped count as one slip.
std::size_t editDistance(std::string_view from, std::string_view to)
{
    const auto isSame = [&](std::size_t i, std::size_t j) { return lowerCase(from[i - 1]) == lowerCase(to[j - 1]); };
    std::vector<std::size_t> costs(to.size() + 1);
    std::iota(costs.begin(), costs.end(), std::size_t{0});
    std::vector<std::size_t> last;
    for (std::size_t i = 1; i <= from.size(); ++i) {
        const std::vector<std::size_t> lastButOne = std::exchange(last, costs);
        costs[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            costs[j] = std::min({last[j - 1] + (isSame(i, j) ? 0 : 1), last[j] + 1, costs[j - 1] + 1});
            if (i > 1 && j > 1 && isSame(i, j - 1) && isSame(i - 1, j))
                costs[j] = std::min(costs[j], lastButOne[j - 2] + 1);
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
