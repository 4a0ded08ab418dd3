#pragma once

#include "ecs/reflect/Ref.h"

#include <functional>

namespace orrery {

/// Whether a value of the type can have an `entity` field, at any depth.
bool holdsReferences(const Type& type);

/// Visits every `entity` field. An empty value has none.
void forEachReference(const Ref& value, const std::function<void(const FieldPath&, Entity)>& visit);
std::vector<Entity> referencesIn(const Ref& value);

} // namespace orrery
