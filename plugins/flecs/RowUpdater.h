#pragma once

#include "plugins/flecs/ValueUpdater.h"

namespace flecs {

/// Edits the text of a row where its entity differs from what the text read as.
class RowUpdater {
public:
    RowUpdater(MendedJson& json, JsonEdits& edits, RowSpeller& before, RowSpeller& after)
        : m_json(json), m_edits(edits), m_values(json, edits, before, after)
    {
    }

    void update(orrery::TextSpan span, const SpelledRow& old, const SpelledRow& now);

private:
    using Section = SpelledItem::Section;

    /// Where an item is written.
    struct Entry {
        Section section = Section::Tags;
        std::string identity; ///< The same in whichever section it stands.
        std::size_t member = 0;
        std::optional<std::size_t> element = {}; ///< In a relationship's list of targets.
        orrery::TextSpan label = {};
        orrery::TextSpan value = {};
        bool isRemoved = false;
    };

    /// What has become of an item: nothing is left if `now` is null, and it is new if `old` is.
    struct Change {
        const SpelledItem* old = nullptr;
        const SpelledItem* now = nullptr;
    };

    static std::vector<Change> changesBetween(const SpelledRow& old, const SpelledRow& now);
    void findEntries(Section section, orrery::TextSpan span);

    /// False if the item is not written as it would be today, and so cannot be found.
    bool apply(const Change& change);
    void updateHead(const SpelledRow& old, const SpelledRow& now, PartChanges& changes);
    void updateSection(Section section, PartChanges& rowChanges);
    void updateTargets(std::size_t member, const orrery::JsonParts& pairs, PartChanges& changes);

    [[nodiscard]] std::optional<std::size_t> positionOf(std::string_view key) const;

    /// Where a key that the row lacks belongs.
    [[nodiscard]] std::size_t placeFor(std::string_view key) const;
    [[nodiscard]] std::string textAt(orrery::TextSpan span) { return std::string(m_json.read(span).text); }

    MendedJson& m_json;
    JsonEdits& m_edits;
    ValueUpdater m_values;

    orrery::JsonParts m_row;
    std::vector<std::string> m_keys;
    std::vector<Entry> m_entries;
    std::array<std::vector<const SpelledItem*>, sectionKeys.size()> m_added;
};

} // namespace flecs
