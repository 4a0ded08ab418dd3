#pragma once

#include "ecs/serial/Reading.h"
#include "ecs/world/WorldInfo.h"

/// The plots of a world file. Files from before there were any may use their key for something else, which stays an
/// unknown key; the plots then go under another.
namespace orrery::detail {

/// Takes them out of the keys that nothing else has read.
std::vector<SavedPlot> takePlots(Value& rest, Reading& reading);

std::string_view plotsKey(const WorldInfo& info);
Value::List writePlots(const WorldInfo& info);

} // namespace orrery::detail
