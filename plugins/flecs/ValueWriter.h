#pragma once

#include "ecs/reflect/Ref.h"

#include <functional>

namespace flecs {

/// The text that a number in the named field must be written as, if there is one.
using NumberText = std::function<std::optional<std::string>(std::string_view field, const orrery::Value& number)>;

/// JSON that Flecs reads back as the same value. `pathOf` spells an entity, and `field` is the one that holds the
/// value.
std::string flecsJson(const orrery::Ref& value, const std::function<std::string(orrery::Entity)>& pathOf,
                      const NumberText& textOf = {}, std::string_view field = {});

/// Whether it is written as an object, or as a list.
bool isJsonObject(const orrery::Ref& value);
bool isJsonList(const orrery::Ref& value);

/// Whether the two are equal, or one is the 32-bit float that is nearest to the other.
bool isSameNumber(const orrery::Value& left, const orrery::Value& right);

/// Flecs takes none of the escapes that JSON has for control characters other than tabs and line breaks.
bool hasEscapeUnknownToFlecs(std::string_view json);
inline constexpr const char* controlCharacterLoss = "Flecs cannot load the control characters in a text";

} // namespace flecs
