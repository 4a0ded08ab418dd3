#pragma once

#include "ecs/serial/Record.h"
#include "ecs/serial/detail/ValueReader.h"

/// What waits between the parts of a frame, as it stands in world files: commands, events and persistent queries' sets.
namespace orrery::detail {

void readQueues(Record& file, Registry& registry, ValueReader& values);
void readPersistentQueries(Record& file, Registry& registry, ValueReader& values);

Value::List writeCommands(const Snapshot& world);
Value::List writeEvents(const Snapshot& world);
Value::List writePersistentQueries(const Snapshot& world);

} // namespace orrery::detail
