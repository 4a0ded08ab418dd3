#include "ecs/reflect/Box.h"

namespace orrery {
namespace {

void visitEntityFields(const Ref& ref, const std::function<void(Entity&)>& visit)
{
    if (ref.type->kind == Kind::Entity) {
        // The box owns this memory; Ref only lends its navigation.
        visit(*static_cast<Entity*>(const_cast<void*>(ref.data)));
    } else if (ref.type->kind != Kind::Any) {
        for (std::size_t i = 0; i < ref.childCount(); ++i)
            visitEntityFields(ref.child(i), visit);
    }
}

} // namespace

Box::Box(TypePtr type) : m_type(std::move(type)), m_bytes(detail::allocateValues(*m_type, 1))
{
    detail::constructValue(*m_type, m_bytes.get());
}

Box Box::copyOf(TypePtr type, const void* source)
{
    detail::AlignedBytes bytes = detail::allocateValues(*type, 1);
    detail::copyValues(*type, bytes.get(), source);
    return {std::move(type), std::move(bytes)};
}

Box Box::movedFrom(TypePtr type, void* source)
{
    detail::AlignedBytes bytes = detail::allocateValues(*type, 1);
    detail::moveValue(*type, bytes.get(), source);
    return {std::move(type), std::move(bytes)};
}

Box::~Box()
{
    if (m_bytes)
        detail::destroyValues(*m_type, m_bytes.get());
}

void Box::forEachEntity(const std::function<void(Entity&)>& visit)
{
    visitEntityFields({m_type.get(), data()}, visit);
}

} // namespace orrery
