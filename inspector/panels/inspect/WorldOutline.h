#pragma once

#include "inspector/sdk/Session.h"
#include "inspector/widgets/Outline.h"

namespace orrery {

/// What the world declares: types with their storage and base, entity types, classes, scenes and contexts.
/// The columns are a name, a storage, a count and details.
OutlineRow worldOutline(Session& session);

} // namespace orrery
