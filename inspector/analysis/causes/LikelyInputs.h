#pragma once

#include "inspector/analysis/causes/OpenInput.h"

namespace orrery {

/// What a system may have read for a change. Nothing tells whether it did.
/// `run` is the index of the moment after the system. That is earlier than the change where it was queued.
std::vector<OpenInput> likelyInputs(const Timeline& timeline, std::size_t run, const SystemInfo& system,
                                    const CausedValue& result);

inline constexpr std::size_t mostLikelyInputs = 24;

/// Sorts them too. They must have their changes by now.
void keepLikeliest(std::vector<OpenInput>& inputs);

/// The index of the moment after the system's last run before that index, if it is not far back.
std::optional<std::size_t> runBefore(const Timeline& timeline, std::size_t index, const std::string& system);

/// The same for a run at that index, or else the end of the frame before: since when a change is news to the system.
std::size_t lookBackFrom(const Timeline& timeline, std::size_t run, const std::string& system);

} // namespace orrery
