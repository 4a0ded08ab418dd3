#pragma once

#include "ecs/world/WorldInfo.h"
#include "ecs/world/detail/Tables.h"

namespace orrery::detail {

// From C++ types to those of a registry.

/// Never adds a type, but binds to one that a file declared where that is safe.
std::optional<TypeId> lookUpNative(Registry& registry, const NativeType& native, Role role);
TypeId registerNative(Registry& registry, const NativeType& native, Role role, const TypeOptions& options = {});

/// Registers the type, and throws if it does not fit the world's.
TypeId requireNative(Registry& registry, const NativeType& native, Role role);

/// Throws when it is missing.
void* nativeResource(Registry& registry, const NativeType& native, Use use);

} // namespace orrery::detail
