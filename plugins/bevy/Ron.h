#pragma once

#include "ecs/base/TextPlace.h"
#include "ecs/json/Tree.h"

/// RON values as trees. Nothing that bears on a value's meaning is lost, so they can be written back:
///
///   (x: 1)       {"x": 1}                  Red          a word
///   (1, 2)       {"0": 1, "1": 2}          Some(1)      {"enum": "Some", "0": 1}
///   [1]          [1]                       {k: v}       {"map entries": [{"key": k, "value": v}]}
///                                          Rest()       {"enum": "Rest", "()": {}}
///
/// What has no other form is kept as {"as written": "'x'"}: chars, byte strings, ranges and 128-bit integers.
namespace bevy {

inline constexpr std::string_view mapKey = "map entries";
inline constexpr std::string_view verbatimKey = "as written";
inline constexpr std::string_view emptyBracketsKey = "()";

bool isIdentifier(std::string_view text);

/// Reads RON piece by piece. Whatever is not RON throws OffsetError.
class RonParser {
public:
    static constexpr std::size_t maxDepth = 64;

    explicit RonParser(std::string_view text) : m_text(text) {}

    /// Over comments too. Returns the offset reached.
    std::size_t skipBlanks();
    void seek(std::size_t offset) { m_offset = offset; }

    /// These skip blanks first. At the end of the text the next symbol is 0.
    char next();
    bool atEnd() { return skipBlanks() >= m_text.size(); }
    bool accept(char symbol);
    void expect(char symbol);

    /// Empty if none comes next.
    std::string_view identifier();

    /// The `#![...]` attributes that a file may begin with, as written.
    std::vector<std::string> attributes();

    /// Adds one value to the tree.
    void value(orrery::Tree& tree) { value(tree, 0); }

    /// Goes by brackets alone to the comma or closing bracket that ends the item here. Returns the offset after the
    /// item's last symbol.
    std::size_t skipItem();

    /// Where a comment began that was found to take the rest of the text.
    [[nodiscard]] std::optional<std::size_t> unclosedComment() const { return m_unclosedComment; }

    [[noreturn]] void fail(const std::string& cause) const;

private:
    [[nodiscard]] std::string_view rest() const { return m_text.substr(m_offset); }
    void skipBlockComment();
    void value(orrery::Tree& tree, std::size_t depth);
    void named(orrery::Tree& tree, std::size_t depth);
    void parenthesised(orrery::Tree& tree, std::size_t depth, std::string_view name);
    void map(orrery::Tree& tree, std::size_t depth);
    bool hasAnotherItem(char closer, bool isFirst);
    [[nodiscard]] bool beginsQuoted() const;
    std::string quoted();
    void escape(std::string& text, bool isBytes);
    std::optional<orrery::Value> number();
    void numberOrRange(orrery::Tree& tree);
    void addVerbatim(orrery::Tree& tree, std::size_t start) const;
    void requireUtf8(std::string_view text, std::size_t start) const;

    std::string_view m_text;
    std::size_t m_offset = 0;
    std::optional<std::size_t> m_unclosedComment;
};

} // namespace bevy
