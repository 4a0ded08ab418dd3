#pragma once

#include "ecs/world/WorldView.h"

#include <QVariant>

namespace orrery {

/// How a value looks in any view: its summary, with NaN, infinity and dead references standing out.
QVariant valueRole(const WorldView& world, const Ref& value, int role);

} // namespace orrery
