#pragma once

#include "ecs/json/Tree.h"

namespace bevy {

/// The name of the variant that a parsed value is, or else nothing.
std::string_view variantOf(const orrery::Node& value);

struct Variant {
    std::string name;
    orrery::TypePtr carried; ///< A struct, unless its values differ in shape.
};

/// One type for all the variants. Null if a plain enum will do.
orrery::TypePtr enumLayout(std::vector<Variant> variants);

/// Adds a variant as a value of that type. `addPart` adds each thing that it carries.
void addVariant(const orrery::Type& layout, const orrery::Node& value, orrery::Tree& out,
                void (*addPart)(const orrery::Type&, const orrery::Node&, orrery::Tree&));

/// Whether a variant of that type carries nothing, but is written with brackets all the same.
bool hasEmptyBrackets(const orrery::Type& layout, const std::string& variant);

} // namespace bevy
