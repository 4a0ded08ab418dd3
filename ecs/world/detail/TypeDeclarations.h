#pragma once

#include "ecs/world/Schema.h"

#include <functional>

namespace orrery::detail {

// Types as world files and recordings declare them.

struct DeclarationHooks {
    /// Hears of memory that is about to be taken, and may throw.
    std::function<void(std::size_t bytes)> spend;
    std::function<void(const std::string&)> warn = [](const std::string&) {};

    /// Hears of the keys that were not understood, and of those that might have been meant.
    std::function<void(const Value& rest, const std::string& owner, const std::vector<std::string>& known)> unknown =
        {};
};

struct Declaration {
    TypeInfo info;
    std::optional<std::string> base;
};

Declaration readTypeDeclaration(Value declaration, Role role, const DeclarationHooks& hooks);
Value writeTypeDeclaration(const Schema& schema, TypeId type);

/// The top-level key under which the types of a role are declared.
inline constexpr std::array<std::pair<Role, std::string_view>, 3> declarationKeys = {
    {{Role::Component, "components"}, {Role::Resource, "resourceTypes"}, {Role::Event, "eventTypes"}}};

} // namespace orrery::detail
