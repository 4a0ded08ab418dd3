#pragma once

#include "ecs/reflect/Ref.h"

/// Enums whose variants carry values, as Rust's do. Such a value is a struct, or an object in an `any`, whose first
/// part is `enum`, the variant's name. A struct has the fields of all its variants, and each field says whose it is.
namespace orrery {

/// Empty for any other kind of value.
std::optional<std::string> variantName(const Ref& value);

/// The positions of the parts that the value's variant carries.
std::vector<std::size_t> carriedParts(const Ref& value);

bool isCarriedBy(const Field& field, std::string_view variant);
std::optional<Kind> carriedKind(const Field& field, std::string_view variant);

const std::string& writtenName(const Field& field);
std::string writtenName(const Ref& whole, std::size_t position);

} // namespace orrery
