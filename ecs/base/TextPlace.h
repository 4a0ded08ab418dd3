#pragma once

#include "ecs/base/Error.h"

#include <string>
#include <string_view>

namespace orrery {

/// Lines and columns count from 1, columns in characters.
struct TextPlace {
    std::size_t line = 1;
    std::size_t column = 1;

    friend bool operator==(const TextPlace&, const TextPlace&) = default;
};

inline constexpr const char* endsTooEarly = "the text ends too early; the file may have been cut short";
inline constexpr const char* unclosedComment = "this comment is never closed";

/// Turns offsets into places. Asking in ascending order costs one pass over the text in all.
class LineCounter {
public:
    explicit LineCounter(std::string_view text) : m_text(text) {}

    TextPlace placeAt(std::size_t offset);

private:
    std::string_view m_text;
    std::size_t m_offset = 0;
    TextPlace m_place;
};

/// An error at a place in a file.
class FileError : public PlacedError {
public:
    FileError(TextPlace place, const std::string& cause);

    /// The place is the end of `textBefore`.
    static FileError after(std::string_view textBefore, const std::string& cause);

    [[nodiscard]] TextPlace place() const { return m_place; }
    [[nodiscard]] std::string cause() const;

private:
    TextPlace m_place;
};

/// An error at an offset in a text, whose line has yet to be counted.
class OffsetError : public PlacedError {
public:
    OffsetError(std::size_t offset, const std::string& cause) : PlacedError(cause), m_offset(offset) {}

    [[nodiscard]] std::size_t offset() const { return m_offset; }

private:
    std::size_t m_offset;
};

/// Where brackets cannot be trusted, indentation still tells where an item ends. For an item that begins its line, this
/// gives the start of the next line that is indented no deeper and begins as a sibling might, or that is indented less
/// and closes a bracket. `npos` if there is none, or the item does not begin its line.
std::size_t nextLineAtItsLevel(std::string_view text, std::size_t item, bool (*beginsSibling)(char));

} // namespace orrery
