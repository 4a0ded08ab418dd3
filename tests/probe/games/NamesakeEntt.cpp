// Two types have one name, and only the one that is no component has debug info. This file is compiled for each.

#ifdef OTHER_TYPE

namespace {
struct Thing {
    double large[8];
};
const Thing thing = {};
} // namespace

extern const void* const otherThing = &thing;

#else

#include "orrery_entt.hpp"

#include <entt/entity/registry.hpp>

namespace {
struct Thing {
    short small;
};
} // namespace

int main()
{
    entt::registry registry;
    orrery_entt_attach(registry);
    for (int frame = 1; frame <= 3; ++frame) {
        orrery_system("Spawn");
        registry.emplace<Thing>(registry.create());
        orrery_end_frame();
    }
    const auto storages = registry.storage();
    return std::distance(storages.begin(), storages.end()) == 1 ? 0 : 1; // The probe has created none.
}

#endif
