#pragma once

#include "ecs/reflect/Value.h"

#include <optional>

namespace flecs {

/// One entity, as a running game wrote it. Most rows go into the sample without being parsed here.
struct GameRow {
    std::uint64_t id = 0;
    std::string parent; ///< A path, or empty.
    std::string name;   ///< "#507" for an anonymous entity.
    std::string text;
    bool lacksValues = false; ///< Its components are null until they are read in another way.

    [[nodiscard]] std::string path() const;
    [[nodiscard]] std::string reference() const { return '#' + std::to_string(id); }

    /// Null if the text is damaged.
    [[nodiscard]] orrery::Value read() const;
    void write(const orrery::Value& row);
};

/// The text at a key, or each one of a list there. The object may be null.
std::vector<std::string> textsAt(const orrery::Value* object, std::string_view key);

/// The first of those, or an empty one.
std::string textAt(const orrery::Value* object, std::string_view key);

bool hasTag(const orrery::Value& row, std::string_view tag);

/// Puts it in the list at the key, unless it is there. A single text there becomes a list.
void addText(orrery::Value& object, std::string_view key, const std::string& text);

} // namespace flecs
