#pragma once

#include "ecs/Registry.h"
#include "inspector/sdk/Edit.h"

#include <QString>

namespace orrery {

struct EditOutcome {
    QString label; ///< For the undo menu: "Rename hero".
    std::vector<Entity> created = {};
};

/// Compiles a system's entry in a world file, or returns null if no plugin knows its kind.
using SystemMaker = std::function<std::shared_ptr<System>(const Value& definition)>;

/// May throw halfway; the caller restores its snapshot then.
EditOutcome applyEdit(Registry& registry, const Edit& edit, const SystemMaker& makeSystem);

} // namespace orrery
