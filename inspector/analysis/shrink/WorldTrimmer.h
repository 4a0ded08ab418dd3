#pragma once

#include "ecs/runtime/Registry.h"
#include "ecs/world/Snapshot.h"

namespace orrery {

/// An entity, or one that a queued command will spawn.
struct WorldPart {
    Entity entity;
    std::optional<std::size_t> group = {}; ///< For a placeholder, its position among the queued groups.

    friend auto operator<=>(const WorldPart&, const WorldPart&) = default;
};

std::vector<WorldPart> partsOf(const Snapshot& world);

enum class FreeIndices : std::uint8_t {
    Blocked,   ///< Those of the entities left out are never used again, so later spawns get the ids that they got.
    Forgotten, ///< All count as never used, unless something refers to them. The file is then shortest.
};

struct TrimmedWorld {
    SnapshotPtr world;
    bool breaksReferences = false; ///< What is left referred to a part that has gone, or was its child.
};

/// Leaves parts out of a registry's snapshots, and keeps the ids of the rest. The registry is its scratch space.
class WorldTrimmer {
public:
    explicit WorldTrimmer(Registry& registry) : m_registry(registry) {}

    /// Their commands and events go with them, and their children become roots.
    TrimmedWorld without(const Snapshot& world, std::span<const WorldPart> parts, FreeIndices freeIndices);

    /// As a world file, perhaps with another description.
    std::string textOf(const Snapshot& world, const std::optional<std::string>& description = {});

private:
    Registry& m_registry;
};

} // namespace orrery
