#include "plugins/flecs/QueryRules.h"

#include "ecs/Registry.h"

namespace flecs {

void declareQueryRules(orrery::Registry& registry)
{
    registry.editInfo().extra["imported"]["inactive"] = orrery::Value::List{"flecs.core.Prefab", "flecs.core.Disabled"};
}

} // namespace flecs
