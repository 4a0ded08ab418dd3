#pragma once

#include "ecs/query/Explain.h"
#include "ecs/world/Snapshot.h"
#include "inspector/widgets/Outline.h"

namespace orrery {

/// With its operands under it.
OutlineRow verdictRow(const Verdict& verdict);

/// Whether each system works on one entity. If one does not, its detail is the first reason.
struct SystemVerdicts {
    // In each, those that work on it come first, and those that cannot be told last.
    std::vector<Verdict> own;
    std::vector<Verdict> builtIn;

    /// None for an entity that is not alive.
    static SystemVerdicts of(const Snapshot& world, Entity entity, const std::stop_token& stop);

    /// A row for each of the game's own, and then the engine's in folded groups.
    [[nodiscard]] OutlineRow outline() const;
};

} // namespace orrery
