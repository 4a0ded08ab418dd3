#include "ecs/schedule/System.h"

#include "ecs/detail/RegistryAccess.h"

#include <algorithm>

namespace orrery {

void SystemDeclaration::use(TypeId type, Use use)
{
    Access& access = m_info.access;
    const bool isRead = std::ranges::count(access.reads, type) != 0;
    if (std::ranges::count(access.writes, type) != 0 || (isRead && use == Use::Write)) {
        throw Error("Cannot add system " + m_info.name + ": it declares " + m_registry.schema()[type].name +
                    " twice, once for writing. Keep the one that writes.");
    }
    if (!isRead)
        (use == Use::Write ? access.writes : access.reads).push_back(type);
}

TypeId SystemDeclaration::registerNative(const detail::NativeType& native, Role role)
{
    const TypeId type = detail::RegistryAccess::registerNative(m_registry, native, role);
    try {
        return detail::RegistryAccess::requireNative(m_registry, native, role);
    } catch (const Error& mismatch) {
        m_info.problem = mismatch.what();
        return type;
    }
}

} // namespace orrery
