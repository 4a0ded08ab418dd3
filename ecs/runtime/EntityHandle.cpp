#include "ecs/runtime/EntityHandle.h"

#include "ecs/base/Named.h"
#include "ecs/runtime/detail/RegistryAccess.h"

namespace orrery {
namespace {

struct MethodOwner {
    std::string name;
    TypeId type = {};
    const detail::Method* method = nullptr;
    std::size_t offset = 0; ///< Of the class that has the method, which may be a base of the component.
};

std::vector<MethodOwner> ownersOf(Registry& registry, Entity entity, std::string_view method)
{
    std::vector<MethodOwner> owners;
    for (const TypeId type : registry.componentsOf(entity)) {
        std::size_t offset = 0;
        for (const auto* native = detail::RegistryAccess::tables(registry).nativeOf(type); native;
             native = native->base) {
            if (const detail::Method* found = detail::findNamed(native->methods, method)) {
                owners.push_back({registry.schema()[type].name, type, found, offset});
                break;
            }
            offset += native->baseOffset;
        }
    }
    return owners;
}

} // namespace

EntityHandle Registry::handle(Entity entity)
{
    return {*this, entity};
}

std::any EntityHandle::forward(std::string_view method, std::span<const detail::Argument> arguments,
                               const std::type_info& result) const
{
    const std::string refusal = "Cannot call " + std::string(method) + " on entity " + toText(m_entity) + ": ";
    if (!isAlive())
        throw Error(refusal + "it is not alive.");
    const std::vector<MethodOwner> owners = ownersOf(*m_registry, m_entity, method);
    if (owners.empty())
        throw Error(refusal + "none of its components has that method.");
    if (owners.size() > 1)
        throw Error(refusal + detail::joined(detail::namesOf(owners), " and ") + " each have that method.");
    const MethodOwner& owner = owners.front();
    owner.method->callable.check(owner.name + '.' + owner.method->name, arguments, result);
    detail::RegistryAccess::guard(*m_registry).check(owner.type, owner.method->isConst ? Use::Read : Use::Write);
    detail::Column& column = detail::RegistryAccess::tables(*m_registry)[owner.type];
    void* component = owner.method->isConst ? column.find(m_entity.index) : column.modify(m_entity.index);
    return owner.method->callable(detail::offsetBy(component, owner.offset), arguments);
}

} // namespace orrery
