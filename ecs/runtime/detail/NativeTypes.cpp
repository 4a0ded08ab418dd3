#include "ecs/runtime/detail/NativeTypes.h"

#include "ecs/reflect/Convert.h"
#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/detail/Scope.h"

namespace orrery::detail {

std::optional<TypeId> lookUpNative(Registry& registry, const NativeType& native, Role role)
{
    const Tables& tables = RegistryAccess::tables(registry);
    if (!tables.isBound(native, role) && !RegistryAccess::guard(registry).isLocked() &&
        tables.schema().find(native.name, role))
        registerNative(registry, native, role);
    return tables.find(native, role);
}

TypeId registerNative(Registry& registry, const NativeType& native, Role role, const TypeOptions& options)
{
    Tables& tables = RegistryAccess::tables(registry);
    if (tables.isBound(native, role))
        return tables.bind(native, role, options);
    // Raising is legal inside each(), whose loop no event type can disturb. It takes another thread to be in the way.
    const Scope* scope = Scope::current(registry);
    if (role == Role::Event && (!scope || (scope->depth() == 0 && scope->system()->info.access.exclusive)))
        RegistryAccess::guard(registry).noteChange();
    else
        RegistryAccess::guard(registry).beginChange("register a type");
    const TypeId type = tables.orUnregister([&] {
        if (native.base && role != Role::Resource)
            registerNative(registry, *native.base, role);
        return tables.bind(native, role, options);
    });
    RegistryAccess::queues(registry).convertEvents(type, tables.schema()[type].type);
    return type;
}

TypeId requireNative(Registry& registry, const NativeType& native, Role role)
{
    const TypeId type = registerNative(registry, native, role);
    return RegistryAccess::tables(registry).find(native, role).value_or(type);
}

void* nativeResource(Registry& registry, const NativeType& native, Use use)
{
    const Tables& tables = RegistryAccess::tables(registry);
    const std::optional<TypeId> type = lookUpNative(registry, native, Role::Resource);
    // Another engine's world has no Time of ours until code asks for it.
    if (type && !tables[*type].has(0) && tables.schema()[*type].origin == Origin::BuiltIn && !Scope::current(registry))
        registry.setResource(*type, makeBox(tables.schema()[*type].type));
    if (!type || !tables[*type].has(0))
        throw Error("The world has no " + native.name + " resource; add it first.");
    RegistryAccess::guard(registry).check(*type, use);
    return use == Use::Write ? tables[*type].modify(0) : tables[*type].find(0);
}

} // namespace orrery::detail
