#include "ecs/Ecs.h"

namespace orrery::test {
namespace {

[[maybe_unused]] void addSystems(Registry& registry)
{
    registry.addSystem("Fine", [](ResRead<Time>) {});

#ifdef MISUSE_IntParameter // expect: A system's parameters must be
    registry.addSystem("Counter", [](int) {});
#endif
}

} // namespace
} // namespace orrery::test
