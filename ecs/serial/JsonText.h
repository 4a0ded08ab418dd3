#pragma once

#include "ecs/Error.h"
#include "ecs/reflect/Ref.h"

#include <functional>

namespace orrery {

class PathError;

/// An error at a place in a file. Lines and columns count from 1, columns in characters.
class FileError : public Error {
public:
    FileError(std::size_t line, std::size_t column, const std::string& cause);

    /// The place is the end of `textBefore`.
    static FileError after(std::string_view textBefore, const std::string& cause);

    [[nodiscard]] std::size_t line() const { return m_line; }
    [[nodiscard]] std::size_t column() const { return m_column; }
    [[nodiscard]] std::string cause() const;

private:
    std::size_t m_line;
    std::size_t m_column;
};

/// JSON as people save it: with a byte-order mark or in UTF-16, with comments, trailing commas, and bare NaN or
/// Infinity, which read as the strings "NaN", "Inf" and "-Inf". Reading throws FileError.
class JsonText {
public:
    static constexpr std::size_t maxDepth = 200;

    enum class Escapes : std::uint8_t {
        Strict,
        AllowBackslashDot, ///< Reads `\.` in a string as those two characters.
    };

    explicit JsonText(std::string bytes, Escapes escapes = Escapes::Strict);

    /// Whether the text is an object with this key. Works on damaged text too, so a format can be told from it.
    [[nodiscard]] bool hasTopLevelKey(std::string_view key) const;

    [[nodiscard]] Value parse() const;

    struct Stream {
        std::string key; ///< Of a list in the top-level object.
        std::function<void(std::size_t position, Value element)> onElement;
        bool shallow = false; ///< Leaves the lists and objects inside each element empty.
        std::stop_token stop = {};
    };

    /// Hands over one list's elements one at a time, so that they are never all in memory, and returns the rest.
    /// An Error from `onElement` comes back as a FileError at that element, or at the part that a PathError names.
    [[nodiscard]] Value parse(const Stream& stream) const;

    /// Gives an error about the parsed tree its place in the text.
    [[nodiscard]] FileError locate(const PathError& error) const;

private:
    [[nodiscard]] FileError errorAt(std::size_t offset, const std::string& cause) const;

    std::string m_text;
    std::vector<std::size_t> m_addedBytes; // Where cleaning made the text longer; columns leave these out.
    std::vector<std::string> m_topLevelKeys;
};

} // namespace orrery
