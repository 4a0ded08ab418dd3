#pragma once

#include "ecs/runtime/Registry.h"

namespace orrery {
namespace detail {

class AnyEntityContainer {
public:
    [[nodiscard]] const std::string& name() const { return m_type.name; }
    [[nodiscard]] bool contains(Entity entity) const;
    [[nodiscard]] std::vector<Entity> entities() const;

    /// Destroys the entity, with its descendants. A stale id is ignored, and an entity of another type throws.
    void remove(Entity entity) const;

protected:
    using Natives = std::initializer_list<const NativeType*>;

    AnyEntityContainer(Registry& registry, Natives components);

    static void declareFor(SystemDeclaration& declaration, Natives components);
    Entity build(EntityBuilder& builder) const;
    [[nodiscard]] Registry& registry() const { return *m_registry; }

private:
    Registry* m_registry;
    EntityType m_type;
};

} // namespace detail

/// The entities that have exactly these components, which must be a declared entity type.
template <Storable... Components>
class EntityContainer : public detail::AnyEntityContainer {
    static_assert(sizeof...(Components) != 0, "An entity type needs at least one component.");

public:
    explicit EntityContainer(Registry& world) : AnyEntityContainer(world, {&detail::nativeType<Components>()...}) {}
    explicit EntityContainer(SystemContext& context) : EntityContainer(context.registry) {}

    static void declare(SystemDeclaration& declaration)
    {
        declareFor(declaration, {&detail::nativeType<Components>()...});
    }

    Entity add(Components... components) const // NOLINT(modernize-use-nodiscard): the id is often not needed.
    {
        EntityBuilder builder(registry());
        (builder.with(std::move(components)), ...);
        return build(builder);
    }
};

/// As a system's parameter, lets it add and remove entities of one type at once rather than through the queue.
/// The system then runs alone.
template <Storable... Components>
using EntWrite = EntityContainer<Components...>;

} // namespace orrery
