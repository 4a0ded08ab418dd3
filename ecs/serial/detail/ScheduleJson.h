#pragma once

#include "ecs/reflect/ObjectReader.h"
#include "ecs/serial/Reading.h"
#include "ecs/serial/WorldFile.h"
#include "ecs/world/SystemInfo.h"

/// The frame, phases and systems as they stand in world files.
namespace orrery::detail {

void readSystems(ObjectReader& file, Registry& registry, const WorldHost& host, Reading& reading);

Value::List writeSystems(const ScheduleState& schedule);
Value::List writePhases(const ScheduleState& schedule);

} // namespace orrery::detail
