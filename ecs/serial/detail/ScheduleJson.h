#pragma once

#include "ecs/schedule/SystemInfo.h"
#include "ecs/serial/Reading.h"
#include "ecs/serial/Record.h"
#include "ecs/serial/WorldFile.h"

/// The frame, phases and systems as they stand in world files.
namespace orrery::detail {

void readSystems(Record& file, Registry& registry, const WorldHost& host, Reading& reading);

Value::List writeSystems(const ScheduleState& schedule);
Value::List writePhases(const ScheduleState& schedule);

} // namespace orrery::detail
