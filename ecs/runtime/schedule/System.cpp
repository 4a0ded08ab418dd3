#include "ecs/runtime/schedule/System.h"

#include "ecs/runtime/detail/RegistryAccess.h"

#include <algorithm>

namespace orrery {

void SystemDeclaration::use(TypeId type, Use use)
{
    useTogether(std::array{std::pair(type, use)});
}

void SystemDeclaration::useTogether(std::span<const std::pair<TypeId, Use>> uses)
{
    const Schema& schema = m_registry.schema();
    Access& access = m_info.access;
    const auto refuseOverlap = [&](TypeId type, const std::vector<TypeId>& declared) {
        for (const TypeId other : declared) {
            if (!schema.overlap(type, other))
                continue;
            const std::string& name = schema[type].name;
            throw Error("Cannot add system " + m_info.name + ": it declares " +
                        (type == other ? name + " twice" : "both " + schema[other].name + " and the related " + name) +
                        ", once for writing. Keep the one that writes.");
        }
    };
    for (const auto& [type, use] : uses) {
        refuseOverlap(type, access.writes);
        if (use == Use::Write)
            refuseOverlap(type, access.reads);
    }
    for (const auto& [type, use] : uses) {
        std::vector<TypeId>& declared = use == Use::Write ? access.writes : access.reads;
        const bool isWritten = use == Use::Read && std::ranges::count(uses, std::pair(type, Use::Write)) != 0;
        if (!isWritten && std::ranges::count(declared, type) == 0)
            declared.push_back(type);
    }
}

TypeId SystemDeclaration::registerNative(const detail::NativeType& native, Role role)
{
    const TypeId type = detail::registerNative(m_registry, native, role);
    try {
        return detail::requireNative(m_registry, native, role);
    } catch (const Error& error) {
        m_info.problem = error.what();
        return type;
    }
}

void SystemDeclaration::finish()
{
    for (const auto& work : std::exchange(m_onceAdded, {}))
        work(m_registry);
}

} // namespace orrery
