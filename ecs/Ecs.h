#pragma once

// Everything that a game or a simulation plugin needs.

#include "ecs/Registry.h"
#include "ecs/entity/DeletionList.h"
#include "ecs/entity/EntityContainer.h"
#include "ecs/entity/EntityHandle.h"
#include "ecs/history/Snapshot.h"
#include "ecs/query/PersistentQuery.h"
#include "ecs/query/detail/Visitor.h"
#include "ecs/schedule/Awaitables.h"
#include "ecs/schedule/Events.h"
#include "ecs/schedule/Parameters.h"
#include "ecs/schedule/detail/FunctionSystem.h"
#include "ecs/storage/ComponentArray.h"
