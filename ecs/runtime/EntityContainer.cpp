#include "ecs/runtime/EntityContainer.h"

#include "ecs/base/Text.h"
#include "ecs/query/EntityTypes.h"
#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/detail/Scope.h"

namespace orrery::detail {
namespace {

EntityType declaredTypeOf(Registry& registry, std::initializer_list<const NativeType*> components)
{
    std::vector<TypeId> types;
    std::vector<std::string> names;
    for (const NativeType* native : components) {
        names.push_back(native->name);
        if (const std::optional<TypeId> type =
                RegistryAccess::tables(registry).findForPresence(*native, Role::Component))
            types.push_back(*type);
    }
    if (const EntityType* type = types.size() == names.size() ? entityTypeOf(registry, types) : nullptr)
        return *type;
    throw Error("No entity type is {" + joined(names, ", ") + "}; call declareEntityType first.");
}

/// Lifts the running system's own structure lock, if it declared that it writes this entity type.
/// The locks of loops inside it stay.
AccessGuard::Lock permitChanging(Registry& registry, const std::string& type)
{
    const Scope* scope = Scope::current(registry);
    if (scope && scope->depth() != 0)
        throw Error("Cannot add or remove a " + type + " inside a batch; queue the change instead.");
    const Access* access = scope && scope->system() ? &scope->system()->info.access : nullptr;
    const bool isDeclared = access && !access->exclusive && std::ranges::count(access->entityTypes, type) != 0;
    return AccessGuard::Lock(RegistryAccess::guard(registry), isDeclared ? -1 : 0);
}

} // namespace

AnyEntityContainer::AnyEntityContainer(Registry& registry, Natives components)
    : m_registry(&registry), m_type(declaredTypeOf(registry, components))
{
}

bool AnyEntityContainer::contains(Entity entity) const
{
    const EntityType* type = entityTypeOf(*m_registry, entity);
    return type && type->name == m_type.name;
}

std::vector<Entity> AnyEntityContainer::entities() const
{
    return selectRows(*m_registry, filterOf(m_registry->schema(), m_type)).entities(*m_registry);
}

void AnyEntityContainer::remove(Entity entity) const
{
    if (m_registry->isAlive(entity) && !contains(entity))
        throw Error("Cannot remove entity " + toText(entity) + " from " + name() + ": it is of another type.");
    const AccessGuard::Lock permit = permitChanging(*m_registry, name());
    m_registry->destroy(entity);
}

void AnyEntityContainer::declareFor(SystemDeclaration& declaration, Natives components)
{
    for (const NativeType* native : components)
        declaration.registerNative(*native, Role::Component);
    declaration.writeEntities(declaredTypeOf(declaration.registry(), components).name);
}

Entity AnyEntityContainer::build(EntityBuilder& builder) const
{
    const AccessGuard::Lock permit = permitChanging(*m_registry, name());
    return builder.build();
}

} // namespace orrery::detail
