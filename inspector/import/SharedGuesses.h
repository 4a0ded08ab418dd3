#pragma once

#include "inspector/import/TypeGuess.h"

#include <map>

namespace orrery {

/// What several files of one game show of their types, so that each file is read with the same guess.
/// Give it to `WorldHost::guesses`, survey each file, and then read each. One thread uses it at a time.
class SharedGuesses {
public:
    /// While this is set, a reader may throw Cancelled as soon as it has seen all of a file's values.
    bool isSurveying = false;

    /// Takes in one file's values of a type, and the type that they alone suggest.
    /// Returns the guess for them in the light of every file so far.
    TypeGuess share(const std::string& name, const Shape& own, const Type& ownType, const NumberStyle& style);

private:
    std::map<std::pair<NumberStyle::Quoting, std::string>, Shape> m_shapes;
};

} // namespace orrery
