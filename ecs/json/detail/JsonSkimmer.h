#pragma once

#include "ecs/json/JsonText.h"

namespace orrery::detail {

/// Whether a JSON string, with its quotes, reads as the key.
bool spellsKey(std::string_view quoted, std::string_view key);

/// Steps over JSON by its brackets and quotes alone. It never fails, and never reads past the text.
class JsonSkimmer {
public:
    enum class Trust : std::uint8_t {
        Brackets,
        Indentation, ///< For damaged text: an entry that begins a line ends before the next one at its level.
    };

    JsonSkimmer(std::string_view text, std::size_t offset, Trust trust = Trust::Brackets)
        : m_text(text), m_offset(offset), m_trust(trust)
    {
    }

    /// Over comments too. Returns the offset reached.
    std::size_t skipBlanks();

    TextSpan value();
    JsonParts parts(std::map<std::size_t, JsonParts>* innerLists = nullptr);

    /// Like `parts`, and nothing may follow.
    JsonParts document(std::map<std::size_t, JsonParts>& innerLists);

    /// Goes to the value of the named member or numbered element, and returns where that part begins.
    std::optional<std::size_t> enter(std::string_view step);

private:
    [[nodiscard]] char peek() const { return m_offset < m_text.size() ? m_text[m_offset] : '\0'; }
    [[nodiscard]] TextSpan spanFrom(std::size_t start) const;
    bool accept(char symbol);
    std::size_t commentLength(std::size_t offset);
    void skipContainer(std::size_t limit);
    void addPart(JsonParts& parts, std::map<std::size_t, JsonParts>* innerLists);

    std::string_view m_text;
    std::size_t m_offset;
    Trust m_trust;
    std::optional<std::size_t> m_unclosedComment;
};

} // namespace orrery::detail
