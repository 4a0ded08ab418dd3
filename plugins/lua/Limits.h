#pragma once

#include <chrono>
#include <cstddef>

/// What one script may use. The manual lists these.
namespace orrery::lua::limits {

inline constexpr std::chrono::seconds rowTime{1};
inline constexpr std::size_t memory = std::size_t{64} << 20U; ///< On each thread.
inline constexpr std::size_t stringSize = std::size_t{1} << 20U;
inline constexpr std::size_t lineSize = 1000; ///< Printed or drawn.
inline constexpr std::size_t queryText = 500;
inline constexpr std::size_t nesting = 32;
inline constexpr std::size_t partsOfAValue = 250'000;
inline constexpr std::size_t tracedBytes = std::size_t{256} << 20U; ///< For one row.

// In one run of a system.
inline constexpr std::size_t spawns = 100'000;
inline constexpr std::size_t queuedBytes = std::size_t{512} << 20U;
inline constexpr std::size_t printedLines = 1000;
inline constexpr std::size_t drawnShapes = 10'000;

/// Stop spares a run that is shorter than this, so that on a healthy world it only pauses.
inline constexpr std::chrono::milliseconds stopGrace{200};

} // namespace orrery::lua::limits
