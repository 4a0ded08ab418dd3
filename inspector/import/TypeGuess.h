#pragma once

#include "inspector/import/Shape.h"

#include <functional>

namespace orrery {

struct GuessRules {
    NumberStyle style = {};

    /// Whether the values of a field that nothing declares are references to entities.
    std::function<bool(const Shape&)> isReference = {};

    bool isNarrow = false; ///< The type's size is known, and leaves four bytes for each scalar.
};

struct TypeGuess {
    TypePtr type;     ///< It holds every value that was seen.
    TypePtr declared; ///< Null unless the file declares a type that does not, or most values show one.
    bool isGuess = false;
};

/// For the shape of an Importer's usage, the files that share guesses with this one count too.
TypeGuess guessType(const Shape& shape, const GuessRules& rules);

} // namespace orrery
