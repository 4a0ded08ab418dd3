#pragma once

#include "ecs/Registry.h"
#include "inspector/sdk/Edit.h"

#include <QString>

namespace orrery {

struct EditOutcome {
    QString label; ///< For the undo menu: "Rename hero".
    std::vector<Entity> created = {};
};

/// May throw halfway; the caller restores its snapshot then.
EditOutcome applyEdit(Registry& registry, const Edit& edit);

} // namespace orrery
