#pragma once

#include "ecs/world/WorldView.h"

namespace orrery {

inline constexpr std::string_view notesKey = "problems";

/// What a reader found wrong with an entity or a resource, where the world itself no longer shows it: a value that did
/// not fit its field, or an id that another entity already had. Notes are saved with the world.
struct Note {
    std::string message;
    std::string type = {}; ///< Empty for a repeated id.
    FieldPath field = {};
    Value given = {}; ///< What the file had.
    Value held = {};  ///< What the field held instead. Once it holds anything else, the note no longer applies.

    friend bool operator==(const Note&, const Note&) = default;
};

/// A null entity stands for the resources.
std::vector<Note> notesOf(const WorldView& world, Entity entity);
} // namespace orrery
