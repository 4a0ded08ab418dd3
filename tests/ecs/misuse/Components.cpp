#include "ecs/Ecs.h"

namespace orrery::test {
namespace {

struct Unrelated {};
ORRERY_BASE(Unrelated, Position)

struct Recipe {
    Position& where;

    void initialise(EntityBuilder& entity) const { entity.with(where); }
};

[[maybe_unused]] void changeComponents(Registry& registry)
{
    std::ignore = registry.find<const Parent>(registry.spawn(Parent{}));

#ifdef MISUSE_AddParent // expect: Change a parent with setParent
    registry.add(Entity{1}, Parent{});
#endif
#ifdef MISUSE_FindMutableParent // expect: Ask for const Parent
    std::ignore = registry.find<Parent>({1});
#endif
#ifdef MISUSE_ArrayOfMutableParents // expect: Ask for const Parent
    std::ignore = registry.array<Parent>();
#endif
#ifdef MISUSE_ReplaceEntityTable // expect: The entity table cannot be replaced
    registry.replaceResource(registry.resource<EntityTable>());
#endif
#ifdef MISUSE_EmptyEntityType // expect: needs at least one component
    registry.declareEntityType<>("Nothing");
#endif
#ifdef MISUSE_UnrelatedBase // expect: ORRERY_BASE needs a public, non-virtual base
    registry.registerComponent<Unrelated>();
#endif
#ifdef MISUSE_ClassWithoutDefaults // expect: spawned by name needs defaults
    registry.registerClass<Recipe>();
#endif
}

} // namespace
} // namespace orrery::test
