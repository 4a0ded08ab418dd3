#pragma once

#include "ecs/runtime/schedule/System.h"
#include "inspector/sdk/Edit.h"

/// The edits that add types, scripts and whole ranges of values.
namespace orrery {

void defineType(Registry& registry, const TypeInfo& info);
void defineSystem(Registry& registry, const edit::DefineSystem& define, const SystemMaker& makeSystem);

/// The names in a script mean something else once the types have changed. Those that failed stay as they are.
void recompileScripts(Registry& registry, const SystemMaker& makeSystem);

/// Random values follow from the world's seed and the first entity's id.
void spreadValues(Registry& registry, const std::vector<Entity>& entities, const std::vector<edit::Spread>& spreads);

} // namespace orrery
