#pragma once

#include "inspector/sdk/Catalog.h"

namespace orrery {

/// Adds Orrery's own panels and field editors, by the route that plugins use.
void addBuiltInPanels(Catalog& catalog);

} // namespace orrery
