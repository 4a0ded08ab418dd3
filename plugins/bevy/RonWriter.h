#pragma once

#include "ecs/reflect/Value.h"

/// These take values as "plugins/bevy/RonValue.h" makes them, and throw for a name that RON cannot spell.
namespace bevy {

struct RonStyle {
    std::string indent = {}; ///< Of the line in which the value begins.
    std::string step = "  ";
    bool isInline = false;

    [[nodiscard]] RonStyle inner() const { return {indent + step, step, isInline}; }
};

std::string ronString(std::string_view text);
std::string ronText(const orrery::Value& value, const RonStyle& style);

/// A map from types' paths to their values.
std::string ronEntries(const orrery::Value::Object& values, const RonStyle& style);

/// What follows an entity's key.
std::string ronEntity(const orrery::Value::Object& components, const RonStyle& style);

} // namespace bevy
