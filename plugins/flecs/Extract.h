#pragma once

#include "ecs/json/JsonText.h"

namespace flecs {

/// The files that hold only a part of a world.
enum class Extract : std::uint8_t {
    QueryResult, ///< From `ecs_iter_to_json`.
    Entities,    ///< From `ecs_entity_to_json`: one, several in a row, or a list of them.
};

/// Other programs have a list called "results" too.
bool hasFlecsResults(const orrery::JsonText& text);

/// Empty for a whole dump, and for a text that is not from Flecs.
std::optional<Extract> extractIn(const orrery::JsonText& text);

struct ObjectRun {
    std::vector<orrery::TextSpan> objects;
    std::size_t end = 0; ///< Where the text ends, or something else follows.
};

/// The objects in a row, with or without commas and brackets.
ObjectRun objectsIn(const orrery::JsonText& json, std::size_t most = std::numeric_limits<std::size_t>::max());

} // namespace flecs
