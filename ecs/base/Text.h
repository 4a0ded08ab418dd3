#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace orrery::detail {

std::string inQuotes(std::string_view text);
std::string joined(std::span<const std::string> parts, std::string_view separator);
std::string_view trimmed(std::string_view text);
bool equalIgnoringCase(std::string_view left, std::string_view right);

/// Counts Unicode code points in UTF-8, which is how columns are reported.
std::size_t characterCount(std::string_view text);

/// Shortens text for a message, marking the cut with an ellipsis.
std::string excerpt(std::string_view text);

/// `; did you mean "X"?` for the candidate nearest to a mistyped name, or nothing when none is near.
std::string suggestion(std::string_view name, std::span<const std::string> candidates);

/// Empty unless the whole text is one number within range.
template <class Number>
std::optional<Number> parseExactly(std::string_view text)
{
    Number number{};
    const char* first = std::to_address(text.begin());
    const char* last = std::to_address(text.end());
    const auto [end, status] = std::from_chars(first, last, number);
    if (status != std::errc() || end != last)
        return std::nullopt;
    return number;
}

#ifdef __EMSCRIPTEN__
/// Its standard library has no floating-point `from_chars`.
template <>
std::optional<double> parseExactly<double>(std::string_view text);
#endif

} // namespace orrery::detail
