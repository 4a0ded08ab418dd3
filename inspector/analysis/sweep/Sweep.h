#pragma once

#include "ecs/serial/WorldFile.h"
#include "ecs/world/Trace.h"
#include "inspector/analysis/sweep/SweepReport.h"

namespace orrery {

struct SweepQuestion {
    std::string system;
    unsigned threads = 1; ///< Those in use, which are tried too.
    unsigned cores = 1;
    Duration usualTime = std::chrono::seconds(3); ///< After this, it stops as soon as it has enough repeats.
    Duration mostTime = std::chrono::seconds(30); ///< After this, it begins no further run.
};

/// Round sizes below the number of rows and the current one, ascending, and then 0 for one batch.
std::vector<std::uint32_t> batchSizesToTry(std::size_t rows, std::uint32_t current);
/// Powers of two up to the cores, and always 1, 2, the cores and the current count. Ascending.
std::vector<unsigned> threadCountsToTry(unsigned cores, unsigned current);

/// Runs the same next frames of a copy of the world with each setting, over and over in shuffled rounds.
/// Throws an Error that says why, if the system cannot be timed here.
SweepReport sweepSettings(const SnapshotPtr& world, const WorldHost& host, const SweepQuestion& question,
                          const std::function<void(double)>& progress = {});

} // namespace orrery
