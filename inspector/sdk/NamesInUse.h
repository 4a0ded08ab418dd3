#pragma once

#include "ecs/runtime/Redefinition.h"
#include "inspector/sdk/Catalog.h"

/// What becomes of the queries and scripts that name a type, when that is edited. The catalog may be null.
namespace orrery {

/// With the new names, as far as its language can change them.
ScriptDefinition renamedScript(ScriptDefinition script, const SystemKind& kind, const Renaming& renaming);

/// A sentence for each place where an old name may be left, or a field is named that is gone.
QStringList namesLeftBehind(const Snapshot& world, const Redefinition& change, const Catalog* catalog);

/// A sentence for each query and script that would lose the type.
QStringList usesOf(const Snapshot& world, TypeId type, const Catalog* catalog);

} // namespace orrery
