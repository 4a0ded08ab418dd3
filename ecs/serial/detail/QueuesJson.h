#pragma once

#include "ecs/reflect/ObjectReader.h"
#include "ecs/serial/detail/ValueReader.h"

/// What waits between the parts of a frame, as it stands in world files: commands, events and persistent queries' sets.
namespace orrery::detail {

void readQueues(ObjectReader& file, Registry& registry, ValueReader& values);
void readPersistentQueries(ObjectReader& file, Registry& registry, ValueReader& values);

Value::List writeCommands(const Snapshot& world);
Value::List writeEvents(const Snapshot& world);
Value::List writePersistentQueries(const Snapshot& world);

} // namespace orrery::detail
