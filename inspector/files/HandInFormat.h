#pragma once

#include "inspector/sdk/Format.h"

namespace orrery {

/// The format's name, and the key that holds its version.
inline constexpr std::string_view handInKey = "handIn";
inline constexpr int handInVersion = 1;

/// Opens the world in what a student has handed in. It cannot write, so Save never changes a hand-in.
std::unique_ptr<Format> makeHandInFormat();

} // namespace orrery
