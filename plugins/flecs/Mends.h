#pragma once

#include "ecs/json/JsonText.h"

namespace flecs {

/// A part of a text that is not JSON, and the JSON to read in its place.
struct Mend {
    enum class Cause : std::uint8_t {
        RawQuote,      ///< Before 4.1.6 Flecs escapes nothing in a name.
        RawEscape,     ///< A backslash in a name, or a control character written as C would.
        NotUtf8,       ///< Flecs writes a text's bytes as they are.
        LowestInteger, ///< Before 4.1 it comes out as punctuation.
        Broken,        ///< Nothing that Flecs writes. It reads as null.
    };

    Cause cause = Cause::Broken;
    orrery::TextSpan span;
    std::string json;
};

/// Goes through the objects that follow `from`, and returns their mends in order. An object whose end cannot be
/// told gets none.
std::vector<Mend> findMends(std::string_view text, std::size_t from);

inline orrery::TextSpan spanBetween(std::size_t begin, std::size_t end)
{
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end - begin)};
}

/// The offset of the next byte that is neither white space nor part of a comment.
std::size_t skipBlanks(std::string_view text, std::size_t offset);

} // namespace flecs
