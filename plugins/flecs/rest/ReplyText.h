#pragma once

#include <cstdint>
#include <string>

namespace flecs {

inline constexpr std::string_view replacementCharacter = "\xEF\xBF\xBD";

enum class Names : std::uint8_t {
    Escaped,
    Raw, ///< Before 4.1.6 a row's name and parent are written as they are, quotes and backslashes included.
};

/// Makes JSON of what Flecs writes for it. A byte that is not UTF-8 becomes U+FFFD, and nothing else is lost.
std::string mendReply(std::string_view reply, Names names);

/// JSON as Flecs can read it, which knows no \u escape but takes control characters as they are.
std::string withoutUnicodeEscapes(std::string_view json);

} // namespace flecs
