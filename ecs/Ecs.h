#pragma once

// Everything that a game or a simulation plugin needs.

#include "ecs/runtime/ComponentArray.h"
#include "ecs/runtime/DeletionList.h"
#include "ecs/runtime/EntityContainer.h"
#include "ecs/runtime/EntityHandle.h"
#include "ecs/runtime/Registry.h"
#include "ecs/runtime/query/PersistentQuery.h"
#include "ecs/runtime/query/detail/Visitor.h"
#include "ecs/runtime/schedule/Awaitables.h"
#include "ecs/runtime/schedule/Events.h"
#include "ecs/runtime/schedule/Parameters.h"
#include "ecs/runtime/schedule/detail/FunctionSystem.h"
#include "ecs/world/Snapshot.h"
