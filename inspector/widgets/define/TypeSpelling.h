#pragma once

#include "ecs/reflect/Type.h"

#include <QString>

/// A field's type as it is typed: "f32", "list of entity", "array of 3 struct", "enum of u8 (Red, Blue = 4)".
namespace orrery {

QString spellType(const Type& type);

/// `fields` are those of the struct that the text ends in. Throws for text that spells no type.
TypePtr parseTypeSpelling(const QString& text, std::vector<Field> fields);

/// What is left of a type without the lists and arrays around it.
const Type& innermostType(const Type& type);

} // namespace orrery
