#pragma once

#include "inspector/lessons/making/Solution.h"

namespace orrery {

/// Checks that hold after the solution, from what it changed and from how the world then behaves over `frames`. Those
/// are chosen that together tell it from the world before, and that another right solution would pass too.
std::vector<DraftCheck> proposeChecks(const Solution& solution, const std::string& startJson, std::uint32_t frames,
                                      const Catalog& catalog, const std::stop_token& stop);

/// Expects what the query gives in that world. Throws for a query that is wrong.
DraftCheck checkFromQuery(const std::string& query, const SnapshotPtr& world);

} // namespace orrery
