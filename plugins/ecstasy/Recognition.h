#pragma once

#include "ecs/json/JsonText.h"

namespace ecstasy {

/// Whether a text is a list of objects from C++ type names to those types' values, with no ids. Nothing else marks an
/// ecstasy save, and many programs write lists of records.
bool looksLikeEntities(const orrery::JsonText& text);

} // namespace ecstasy
