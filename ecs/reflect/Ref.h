#pragma once

#include "ecs/reflect/Type.h"

#include <span>

namespace orrery {

/// Field names and list positions, from a value down to one of its parts.
using FieldPath = std::vector<std::string>;

/// A read-only view of a typed value. It owns nothing, and is empty where there is no value.
struct Ref {
    const Type* type = nullptr;
    const void* data = nullptr;

    explicit operator bool() const { return data != nullptr; }

    /// The fields of a struct, the elements of an array or list, or the members of an `any`.
    [[nodiscard]] std::size_t childCount() const;
    [[nodiscard]] Ref child(std::size_t position) const;
    [[nodiscard]] std::string childName(std::size_t position) const;

    /// Empty when the path leads nowhere.
    [[nodiscard]] Ref at(std::span<const std::string> path) const;

    /// Null for an empty view or an opaque value. Enums read as their name, flags as "A|B".
    [[nodiscard]] Value read() const;

    /// Like `read`, but enums and flags read as their number.
    [[nodiscard]] Value readComparable() const;
};

/// The type of the part that a path leads to, or null. Every path into an `any` leads to an `any`.
const Type* typeAt(const Type& type, std::span<const std::string> path);

/// Paths to the parts of a type that fit a table cell: structs and short arrays are opened up, lists are not.
std::vector<FieldPath> leafPaths(const Type& type);

} // namespace orrery
