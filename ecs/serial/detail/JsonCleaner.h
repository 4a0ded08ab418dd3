#pragma once

#include <string>
#include <vector>

namespace orrery::detail {

/// Drops a byte-order mark, and converts UTF-16. Throws FileError for broken UTF-16.
std::string toUtf8(std::string bytes);

struct CleanJson {
    std::string text;
    std::vector<std::size_t> addedBytes; ///< Ascending offsets of the bytes that the original did not have.
    std::vector<std::string> topLevelKeys;
};

/// Rewrites the liberties that JsonText allows as strict JSON, keeping every token on its line. Anything else that is
/// wrong stays, for the parser to report.
CleanJson cleanJson(std::string_view text, bool allowBackslashDot);

/// The offset just past the string that opens at `start`, or the text's size if it never closes.
std::size_t endOfJsonString(std::string_view text, std::size_t start);

} // namespace orrery::detail
