#pragma once

#include "ecs/reflect/Ref.h"

#include <array>
#include <set>

namespace flecs {

/// A tag, a component or a pair, as a row of Flecs 4 has it.
struct SpelledItem {
    /// In the order that Flecs requires.
    enum class Section : std::uint8_t { Tags, Pairs, Components };

    Section section = Section::Tags;
    std::string type;           ///< Or the relationship, or the flag.
    orrery::Entity target = {}; ///< Null unless it is a pair or a flag.
    std::string targetPath = {};
    orrery::Ref value = {}; ///< Empty for a component that is not reflected.
    std::string json = {};  ///< The value's, in the section Components.

    /// What names it in its section: the tag, the target, or the key.
    [[nodiscard]] std::string label() const;

    /// The label in quotes, with the value if it has one.
    [[nodiscard]] std::string text() const;
};

inline constexpr std::array<std::string_view, 3> sectionKeys = {"tags", "pairs", "components"};

struct SpelledRow {
    orrery::Value::Object head; ///< The keys before the sections.
    std::vector<SpelledItem> items;
    std::set<std::string> losses;

    [[nodiscard]] std::string text() const;
};

/// The key and the value of a section with those items.
std::string sectionText(SpelledItem::Section section, std::span<const SpelledItem* const> items);

/// The members of "pairs" for those items.
std::vector<std::string> pairMembers(std::span<const SpelledItem* const> items);

} // namespace flecs
