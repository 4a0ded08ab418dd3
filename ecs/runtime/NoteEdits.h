#pragma once

#include "ecs/world/Notes.h"

namespace orrery {

/// A null entity stands for the resources.
void addNotes(Registry& registry, Entity entity, const std::vector<Note>& notes);
void removeNote(Registry& registry, Entity entity, const Note& note);

} // namespace orrery
