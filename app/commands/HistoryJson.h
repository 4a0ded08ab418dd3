#pragma once

#include "inspector/analysis/story/Death.h"

namespace orrery::cli {

/// An object with "frame" and "system", and whatever else there is to say of the author.
Value whenAndWho(std::uint64_t frame, std::uint64_t sinceFrame, const Author& author);

/// The same, with those that it "took" along. Spell it with the world in which they were last alive.
Value deathJson(const Death& death);

} // namespace orrery::cli
