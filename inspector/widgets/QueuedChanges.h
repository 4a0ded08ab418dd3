#pragma once

#include "ecs/world/Snapshot.h"

#include <algorithm>

namespace orrery {

/// To a user, a spawn and the components that are queued for it are one change.
inline bool isPartOfSpawn(const Command& command)
{
    return command.action == Command::Action::Add && command.entity.isPlaceholder();
}

/// As many as Activity lists.
inline std::size_t listedChangeCount(const Snapshot& world)
{
    std::size_t count = world.queuedChangeCount();
    for (const CommandGroup& group : world.queuedCommands())
        count -= static_cast<std::size_t>(std::ranges::count_if(group.commands, isPartOfSpawn));
    return count;
}

} // namespace orrery
