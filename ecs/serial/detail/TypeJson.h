#pragma once

#include "ecs/Registry.h"
#include "ecs/serial/Reading.h"
#include "ecs/serial/Record.h"

/// Type declarations as they stand in world files.
namespace orrery::detail {

/// Declares the types listed under a key, in that order. A base may come after its subtypes.
void readTypeDeclarations(Record& file, std::string_view key, Role role, Reading& reading);

/// One by itself, without its base.
TypeInfo readTypeDeclaration(Value declaration, Role role, Reading& reading);
Value writeTypeDeclaration(const Schema& schema, TypeId type);

/// Adds the keys of `extra` that the object lacks, at any depth.
void mergeExtra(Value& value, const Value& extra);

/// The top-level key under which the types of a role are declared.
inline constexpr std::array<std::pair<Role, std::string_view>, 3> declarationKeys = {
    {{Role::Component, "components"}, {Role::Resource, "resourceTypes"}, {Role::Event, "eventTypes"}}};

} // namespace orrery::detail
