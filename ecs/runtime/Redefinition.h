#pragma once

#include "ecs/reflect/Migration.h"
#include "ecs/world/Schema.h"

#include <stop_token>

namespace orrery {

class Renaming;
class Snapshot;

/// A new definition for a type that was made at run time. Its subtypes follow it in the fields that they inherit.
struct Redefinition {
    TypeId type = {};
    TypePtr layout; ///< With all of the base's fields.
    Migration::Sources sources = {};
    std::optional<StorageKind> storage = {}; ///< Chosen by role and size when left empty.
    std::optional<TypeId> base = {};
    std::string name = {}; ///< Empty to keep the one that it has.
};

/// Why the type cannot be redefined, such as that C++ code uses it. Empty if it can.
std::string whyNotRedefine(const Snapshot& world, TypeId type);
std::string whyNotDelete(const Snapshot& world, TypeId type);

/// Throws if the redefinition would be refused.
Renaming renamingOf(const Snapshot& world, const Redefinition& change);

/// A sentence for each field that would lose data, in entities, resources, classes and queues.
/// Throws if the redefinition would be refused.
std::vector<std::string> lossesOf(const Snapshot& world, const Redefinition& change, const std::stop_token& stop = {});

namespace detail {

struct TypeMigration {
    TypeId type = {};
    TypeInfo info;
    Migration migration;
};

/// The type itself, then its subtypes. Throws for a redefinition that is not allowed.
std::vector<TypeMigration> planMigrations(const Snapshot& world, const Redefinition& change);

} // namespace detail
} // namespace orrery
