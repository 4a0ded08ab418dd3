#include "ecs/runtime/detail/AccessGuard.h"

#include "ecs/runtime/Registry.h"
#include "ecs/runtime/schedule/detail/Scope.h"

namespace orrery::detail {

void AccessGuard::requireDeclared(TypeId type, Use use) const
{
    const Scope* scope = Scope::current(m_registry);
    if (!scope)
        return;
    const TypeInfo& info = m_registry.schema()[type];
    if (use == Use::Write && info.role == Role::Resource && scope->depth() != 0)
        throw Error("Cannot write the " + info.name + " resource inside a batch; raise an event instead.");
    // Parents change only where nothing else runs.
    if (const SystemContext* system = scope->system();
        system && type != intrinsic::parent && !system->info.access.allows(m_registry.schema(), type, use)) {
        throw Error(system->info.name + (use == Use::Write ? " writes the " : " reads the ") + roleName(info.role) +
                    ' ' + m_registry.schema().displayName(type) + " without declaring it.");
    }
}

[[gnu::noinline]] void AccessGuard::throwLocked(std::string_view action)
{
    throw Error("Cannot " + std::string(action) +
                " inside each(), a batch or a system that declares its access; queue the change instead.");
}

} // namespace orrery::detail
