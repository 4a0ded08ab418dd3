#pragma once

#include "ecs/world/Queues.h"

namespace orrery::detail {

/// Commands queued inside `each` could not register their types there. Call this before reading the queue.
void registerQueuedTypes(Registry& registry);

/// Adds a finished system's commands to the registry's queue, registering the types that they introduce.
void enqueue(Registry& registry, CommandGroup group);

/// Applies every command that can be, while `goesOn`, and returns a message for each that cannot.
std::vector<std::string> applyCommands(Registry& registry, const CommandGroup& group,
                                       const std::function<bool()>& goesOn);

void flushDestroys(Registry& registry);

} // namespace orrery::detail
