#pragma once

#include "inspector/sdk/Catalog.h"

namespace orrery {

/// Editors for numbers, text, references, enums, flags and `any`. Booleans are check boxes, and need none.
void addBuiltInFieldEditors(Catalog& catalog);

} // namespace orrery
