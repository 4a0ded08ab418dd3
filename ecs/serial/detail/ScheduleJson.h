#pragma once

#include "ecs/schedule/SystemInfo.h"
#include "ecs/serial/Record.h"
#include "ecs/serial/WorldFile.h"
#include "ecs/serial/detail/ReadLog.h"

/// The frame, phases and systems as they stand in world files.
namespace orrery::detail {

void readSystems(Record& file, Registry& registry, const WorldHost& host, ReadLog& log);

Value::List writeSystems(const ScheduleState& schedule);
Value::List writePhases(const ScheduleState& schedule);

} // namespace orrery::detail
