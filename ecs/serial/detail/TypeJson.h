#pragma once

#include "ecs/reflect/Schema.h"
#include "ecs/serial/detail/ReadLog.h"

/// Type declarations as they stand in world files.
namespace orrery::detail {

TypeInfo readTypeDeclaration(Value declaration, Role role, ReadLog& log);
Value writeTypeDeclaration(const TypeInfo& info);

/// Adds the keys of `extra` that the object lacks, at any depth.
void mergeExtra(Value& value, const Value& extra);

/// The top-level key under which the types of a role are declared.
inline constexpr std::array<std::pair<Role, std::string_view>, 3> declarationKeys = {
    {{Role::Component, "components"}, {Role::Resource, "resourceTypes"}, {Role::Event, "eventTypes"}}};

} // namespace orrery::detail
