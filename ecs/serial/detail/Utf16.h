#pragma once

#include <optional>
#include <string>

namespace orrery::detail {

void appendUtf8(std::string& text, std::uint32_t codePoint);

/// The text in UTF-8, or nothing unless it is in UTF-16. Throws FileError for broken UTF-16.
std::optional<std::string> fromUtf16(std::string_view bytes);

} // namespace orrery::detail
