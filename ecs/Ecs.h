#pragma once

// Everything that a game or a simulation plugin needs.

#include "ecs/Registry.h"
#include "ecs/history/Snapshot.h"
#include "ecs/query/Query.h"
#include "ecs/schedule/Commands.h"
#include "ecs/schedule/Parameters.h"
#include "ecs/schedule/detail/FunctionSystem.h"
