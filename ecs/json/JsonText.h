#pragma once

#include "ecs/base/TextPlace.h"
#include "ecs/json/Tree.h"

#include <functional>
#include <map>

namespace orrery {

class PathError;

struct TextSpan {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
};

/// Where the elements of a list, or the members of an object, lie. Finding them reads no value, and goes on past
/// damage.
struct JsonParts {
    enum class Form : std::uint8_t { Other, List, Object };

    Form form = Form::Other;
    std::vector<TextSpan> keys; ///< With their quotes. Empty for a list.
    std::vector<TextSpan> values;
    std::vector<OffsetError> flaws;
    std::size_t end = 0;
};

/// JSON as people save it: in UTF-8, with a byte-order mark, comments, trailing commas, and bare NaN or
/// Infinity, which read as the strings "NaN", "Inf" and "-Inf". One thread uses it at a time.
class JsonText {
public:
    static constexpr std::size_t maxSize = std::numeric_limits<std::uint32_t>::max();

    explicit JsonText(std::string bytes) : JsonText(std::make_shared<const std::string>(std::move(bytes))) {}
    explicit JsonText(std::shared_ptr<const std::string> bytes);

    /// Without the mark. Offsets count from its start.
    [[nodiscard]] std::string_view text() const { return m_text; }
    [[nodiscard]] std::string_view text(TextSpan span) const { return m_text.substr(span.offset, span.size); }

    /// The whole value. Throws FileError.
    [[nodiscard]] Value parse() const;

    /// The parts of the outermost value. Its flaws include those of the lists directly inside it.
    [[nodiscard]] const JsonParts& root() const;

    /// Whether the text is an object with this key. Works on damaged text too, so a format can be told from it.
    [[nodiscard]] bool hasTopLevelKey(std::string_view key) const { return memberOf(root(), key).has_value(); }

    /// Null unless the outermost object has a list at this key.
    [[nodiscard]] const JsonParts* topLevelList(std::string_view key) const;

    [[nodiscard]] JsonParts partsOf(TextSpan value) const;
    [[nodiscard]] std::optional<TextSpan> memberOf(const JsonParts& object, std::string_view key) const;

    /// Looks no further than it must.
    [[nodiscard]] std::optional<TextSpan> memberOf(TextSpan object, std::string_view key) const;

    /// The offset of the deepest member or element on the path that exists, starting from the value at `from`.
    [[nodiscard]] std::size_t offsetOf(const FieldPath& path, std::size_t from = 0) const;

    /// Gives an error about the value at `from` its place. The message names the path, with `prefix` before it.
    [[nodiscard]] OffsetError placed(const PathError& error, std::size_t from = 0, FieldPath prefix = {}) const;

    /// Gives an error about the whole value its line and column.
    [[nodiscard]] FileError locate(const PathError& error) const;

private:
    std::shared_ptr<const std::string> m_bytes;
    std::string_view m_text;
    mutable std::optional<JsonParts> m_root;
    mutable std::map<std::size_t, JsonParts> m_lists; // By offset.
};

/// Parses parts of a text one at a time, so that they are never all in memory.
class JsonReader {
public:
    enum class Escapes : std::uint8_t {
        Strict,
        AllowBackslashDot, ///< Reads `\.` in a string as those two characters.
    };

    /// A faster parser of strict JSON to try first. It returns false for whatever it cannot read exactly.
    using QuickParser = std::function<bool(std::string_view json, Tree& tree)>;

    explicit JsonReader(const JsonText& text, Tree tree = Tree(), QuickParser quick = {},
                        Escapes escapes = Escapes::Strict)
        : m_text(text), m_tree(std::move(tree)), m_quick(std::move(quick)), m_escapes(escapes)
    {
    }

    /// The result lasts until the next call. Throws OffsetError, or PathError for what is too large or too deep.
    const Node& read(TextSpan span);

private:
    bool parsesAsItIs(std::string_view json);

    const JsonText& m_text;
    Tree m_tree;
    QuickParser m_quick;
    Escapes m_escapes;
    bool m_needsCleaning = false; // Once one part has, the others are likely to.
};

} // namespace orrery
