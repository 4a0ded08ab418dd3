#pragma once

#include "ecs/reflect/Ref.h"

/// Enums whose variants carry values, as Rust's do. Such a value is a struct, or an object in an `any`, whose first
/// part is `enum`, the variant's name. A struct has the fields of all its variants, and each field says whose it is.
namespace orrery {

/// Empty for any other kind of value.
std::optional<std::string> variantName(const Ref& value);

/// The positions of the parts that the value's variant carries.
std::vector<std::size_t> carriedParts(const Ref& value);

/// `writtenName` is what those variants call the field, which need not be its name in the struct.
void setCarriers(Field& field, const std::vector<std::string>& variants, const std::string& writtenName);

/// A field that names no variants belongs to all.
bool isCarriedBy(const Field& field, std::string_view variant);

/// A field that some variants lack is an `any`. This says which kind of single value one variant has in it.
void setCarriedKind(Field& field, const std::string& variant, Kind kind);
std::optional<Kind> carriedKind(const Field& field, std::string_view variant);

/// Where a field has another name than its engine writes, such as `x` for a tuple's `0`.
void setWrittenName(Field& field, const std::string& name);
const std::string& writtenName(const Field& field);
std::string writtenName(const Ref& whole, std::size_t position);

} // namespace orrery
