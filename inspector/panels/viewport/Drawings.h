#pragma once

#include "ecs/world/Timeline.h"
#include "inspector/panels/viewport/Canvas.h"
#include "inspector/panels/viewport/Legend.h"

namespace orrery {

/// What the systems have drawn in the frame of that moment, up to it.
std::vector<DebugShape> drawnSoFar(const Timeline& timeline, std::size_t index, const std::stop_token& stop = {});

/// The position of the nearest moment with a drawing that is not on show yet, leaving out those of hidden systems.
std::optional<std::uint64_t> nearestDrawing(const Timeline& timeline, std::size_t index, Direction direction,
                                            const std::vector<std::string>& hidden, const std::stop_token& stop);

void addToBounds(std::span<const DebugShape> shapes, Bounds& bounds);

/// Those of the look, over everything else. Returns a line for each system.
Legend paintDrawings(Canvas& canvas, const ScheduleState& schedule);

} // namespace orrery
