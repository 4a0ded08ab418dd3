#pragma once

#include "ecs/world/Snapshot.h"

#include <span>

namespace orrery {

/// The value below which that share of them lie, interpolated. There must be one.
double quantileOf(std::span<const double> values, double share);

/// One setting, and its milliseconds in each round. It has none if it failed, or if time ran out first.
struct SweepPoint {
    std::uint32_t batchSize = 0; ///< 0 for one batch.
    unsigned threads = 1;
    std::size_t batches = 0; ///< In the first frame.
    std::vector<double> times = {};
    std::vector<double> frameTimes = {};
    std::string failure = {};
};

/// What a sweep measured, and what can be told from it.
struct SweepReport {
    /// With fewer, chance alone too often wins them all.
    static constexpr std::size_t fewestRounds = 7;

    SnapshotPtr world; ///< The one that was copied.
    std::string system;
    bool isSplit = true; ///< Otherwise only the threads vary, and the whole frame's time is compared.
    std::size_t rows = 0;
    std::uint64_t firstFrame = 0;
    std::size_t frames = 0; ///< In each run.
    std::vector<std::uint32_t> batchSizes;
    std::vector<unsigned> threadCounts;
    std::vector<SweepPoint> points; ///< By thread count, and then by batch size.

    [[nodiscard]] std::size_t rounds() const;
    [[nodiscard]] const std::vector<double>& comparedTimes(const SweepPoint& point) const
    {
        return isSplit ? point.times : point.frameTimes;
    }
    /// Null if that was not tried.
    [[nodiscard]] const SweepPoint* find(std::uint32_t batchSize, unsigned threads) const;

    /// Whether it is faster beyond the noise: in nearly every round, and by a twentieth in the median.
    [[nodiscard]] bool beats(const SweepPoint& one, const SweepPoint& other) const;
    /// The one with the lowest median, provided that it beats `current`, or without that any other. Otherwise null.
    [[nodiscard]] const SweepPoint* winnerOver(const SweepPoint* current) const;

    /// Whether that world has the systems and types that were measured, but for this system's batch size.
    [[nodiscard]] bool hasSameProgramAs(const Snapshot& other) const;
};

} // namespace orrery
