#pragma once

#include "ecs/query/Past.h"
#include "inspector/panels/viewport/Scene.h"

namespace orrery {

/// Sorts the entities into points and solids. A scale of colours takes in that of the scene before, which may be null,
/// so that it stays steady.
Scene buildScene(SnapshotPtr world, SceneSettings settings, const std::stop_token& stop, const Past& past,
                 const Scene* before);

} // namespace orrery
