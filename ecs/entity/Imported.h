#pragma once

#include "ecs/WorldView.h"

#include <unordered_map>

/// What importers know of a world beyond its values. It is kept under the key "imported", and so is saved with it.
namespace orrery {

/// What one of another engine's component types is for.
enum class Meaning : std::uint8_t {
    None,
    Name,        ///< It holds the entity's name.
    Parent,      ///< It refers to the entity's parent.
    Children,    ///< It lists the entity's children.
    Prefab,      ///< It refers to the entities that this one inherits from.
    Inherited,   ///< An entity without it sees that of its prefab.
    Inactive,    ///< Queries skip an entity that has it, unless they name it.
    SwitchedOff, ///< It refers to the types that the entity holds but that queries do not see.
};

Meaning meaningOf(const TypeInfo& type);
void setMeaning(TypeInfo& type, Meaning meaning);
std::vector<TypeId> typesMeaning(const Schema& schema, Meaning meaning);

/// One thing that the importer noted of the world, or of an entity. Null if it did not.
Value importedFact(const WorldView& world, std::string_view key);
Value importedFact(const WorldView& world, Entity entity, std::string_view key);

/// Whether an unresolved reference leads to something that such files never hold: a type, or an entity whose text
/// begins with one of the prefixes in the fact "outside".
bool isOutsideReference(const WorldView& world, Entity reference);

struct InheritedComponent {
    TypeId type = {};
    Entity from;
};

/// Those that the entity does not own, each from the nearest prefab that does. In order of registration.
std::vector<InheritedComponent> inheritedComponents(const WorldView& world, Entity entity);

/// The same for many entities, which share the work on their prefabs. The world must outlive it, and not change.
class Inheritance {
public:
    explicit Inheritance(const WorldView& world);

    [[nodiscard]] std::vector<InheritedComponent> of(Entity entity);

private:
    [[nodiscard]] std::vector<Entity> prefabsOf(Entity entity) const;
    [[nodiscard]] std::vector<InheritedComponent> offeredBy(Entity holder, const std::vector<Entity>& prefabs);

    const WorldView& m_world;
    std::vector<TypeId> m_links;
    std::vector<TypeId> m_inheritable;
    std::unordered_map<EntityIndex, std::vector<InheritedComponent>> m_offered; // Its own too. In order of type.
};

/// Whether a value of the type can have an `entity` field, at any depth.
bool holdsReferences(const Type& type);

/// Visits every `entity` field. An empty value has none.
void forEachReference(const Ref& value, const std::function<void(const FieldPath&, Entity)>& visit);
std::vector<Entity> referencesIn(const Ref& value);

/// What tells an entity from another across files: its id, and its version where the engine gives ids out again.
std::string identityOf(const WorldView& world, Entity entity);

} // namespace orrery
