#include "ecs/serial/detail/Utf16.h"

#include "ecs/serial/TextPlace.h"

#include <algorithm>
#include <array>

namespace orrery::detail {

void appendUtf8(std::string& text, std::uint32_t codePoint)
{
    constexpr std::array<std::uint32_t, 3> limits = {0x80, 0x800, 0x10000};
    constexpr std::array<std::uint32_t, 4> leads = {0x00, 0xC0, 0xE0, 0xF0};
    const auto extra = static_cast<std::uint32_t>(std::ranges::upper_bound(limits, codePoint) - limits.begin());
    text += static_cast<char>(leads[extra] | (codePoint >> (6 * extra)));
    for (std::uint32_t i = extra; i-- > 0;)
        text += static_cast<char>(0x80U | ((codePoint >> (6 * i)) & 0x3FU));
}

std::optional<std::string> fromUtf16(std::string_view bytes)
{
    const bool bigEndian = bytes.starts_with('\xFE') || bytes.starts_with('\0');
    // A world begins with two ASCII characters, so zeroes beside them mean UTF-16 without a mark.
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        bytes.remove_prefix(2);
    else if (bytes.size() < 2 || (bytes[0] == '\0') == (bytes[1] == '\0'))
        return std::nullopt;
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

} // namespace orrery::detail
