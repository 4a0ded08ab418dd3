#pragma once

#include "ecs/serial/Record.h"
#include "ecs/serial/WorldFile.h"
#include "ecs/serial/detail/ValueReader.h"

/// The frame, systems, queued commands and events as they stand in world files.
namespace orrery::detail {

void readSystems(Record& file, Registry& registry, const WorldHost& host, ReadLog& log);
void readQueues(Record& file, Registry& registry, ValueReader& values);

Value::List writeSystems(const Snapshot& world);
Value::List writeCommands(const Snapshot& world);
Value::List writeEvents(const Snapshot& world);

} // namespace orrery::detail
