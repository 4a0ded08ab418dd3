#include "ecs/Ecs.h"

namespace orrery::test {
namespace {

class WithoutUpdate : public System {};

[[maybe_unused]] void addSystems(Registry& registry)
{
    registry.addSystem("Fine", [](ResRead<Time>) {});

#ifdef MISUSE_IntParameter // expect: A system's parameters must be
    registry.addSystem("Counter", [](int) {});
#endif
#ifdef MISUSE_AutoParameter // expect: must be spelled out, not auto
    registry.addSystem("Generic", [](auto) {});
#endif
#ifdef MISUSE_ClassWithoutUpdate // expect: needs one public update function
    registry.addSystem<WithoutUpdate>();
#endif
#ifdef MISUSE_WriteEntityTable // expect: The entity table is read-only
    registry.addSystem("Writer", [](ResWrite<EntityTable>) {});
#endif
#ifdef MISUSE_CoroutineWithAccess // expect: An asynchronous system takes only
    registry.addSystem("Slow", [](Read<Position>) -> Task<> { co_return; });
#endif
#ifdef MISUSE_LaunchedResult // expect: A launched task returns nothing or a WorldCommand
    registry.commands().launch("Job", []() -> Task<int> { co_return 1; }());
#endif
#ifdef MISUSE_OwningLambdaInsideAwait // expect: destroys the captures of a lambda twice
    static_assert(detail::awaitDestroysLambdasTwice, "Only GCC 12 destroys the captures of a lambda twice.");
    std::ignore = inBackground([text = std::string()] { return text.size(); });
#endif
#ifdef MISUSE_HandlerTakingRvalue // expect: by value or by lvalue reference
    registry.addSystem("Listener", [] {}).on("hit", [](int&&) {});
#endif
}

} // namespace
} // namespace orrery::test
