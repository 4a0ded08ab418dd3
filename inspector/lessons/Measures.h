#pragma once

#include "ecs/query/Past.h"
#include "ecs/reflect/ObjectReader.h"

namespace orrery {

/// A copy of a world, before and after it ran a check's frames.
struct Trial {
    SnapshotPtr before;
    SnapshotPtr after;
    FrameTrace lastFrame = {};
    Past past = {};                     ///< The frames that were run.
    std::vector<DebugShape> drawn = {}; ///< In the last of them.
};

/// Throws if the world lacks what it names.
using Measure = std::function<Value(const Trial&)>;

/// Takes the keys of a check that say what it measures. `asList` is whether a list is expected. Throws PathError.
Measure takeMeasure(ObjectReader& record, bool asList);

/// Throws if the world has none of that name.
const std::string& savedQueryText(const Snapshot& world, const std::string& name);

} // namespace orrery
