#pragma once

#include <string>
#include <vector>

namespace orrery::detail {

struct CleanJson {
    std::string text;
    std::vector<std::size_t> addedBytes; ///< Ascending offsets of the bytes that the original did not have.
};

/// Rewrites the liberties that JsonText allows as strict JSON. Anything else that is wrong stays, for the parser to
/// report.
CleanJson cleanJson(std::string_view text, bool allowBackslashDot);

/// The length of the comment that the text begins with, or 0.
std::size_t jsonCommentLength(std::string_view text);
bool isOpenJsonComment(std::string_view comment);

/// The offset just past the string that opens at `start`. One that never closes ends with its line.
inline std::size_t endOfJsonString(std::string_view text, std::size_t start)
{
    for (std::size_t i = start + 1; i < text.size(); ++i) {
        if (text[i] == '"')
            return i + 1;
        if (text[i] == '\n')
            return i;
        if (text[i] == '\\')
            ++i;
    }
    return text.size();
}

} // namespace orrery::detail
