#pragma once

#include "ecs/world/WorldView.h"

namespace orrery {

/// A class of data with all that it inherits.
struct ResolvedClass {
    std::string codeBase;               ///< The C++ class at its root, if any.
    Value components = Value::Object(); ///< By full name; fields that no class gives are left out.
};

/// Takes a C++ class too, which is then its own root. Throws for an unknown name or a cycle.
ResolvedClass resolveClass(const WorldView& world, std::string_view name);

/// Of both kinds, the C++ ones first.
std::vector<std::string> classNames(const WorldView& world);

/// A class that spawns copies of the entity's components. With a base it keeps only what differs from that.
/// Throws if the base gives a component that the entity lacks.
DataClass classFromEntity(const WorldView& world, Entity entity, std::string name, std::string base = {});

} // namespace orrery
