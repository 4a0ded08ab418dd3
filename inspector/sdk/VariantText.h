#pragma once

#include "ecs/world/WorldView.h"

/// The variants of "ecs/reflect/Variants.h" as users see and type them: `None`, `Some(3)`, `Rgb(red: 0.5)`.
namespace orrery {

/// `spell` gives the text of each reference.
std::string variantText(const Ref& value, const std::function<std::string(Entity)>& spell);

/// Whether the value is a variant that carries no more than a line has room for.
bool isSmallVariant(const Ref& value);

/// A value of the type, which is a struct of variants or an `any`. References go by name or id. Throws.
Value parseVariant(const WorldView& world, const Type& type, std::string_view text);

} // namespace orrery
