#pragma once

#include "ecs/serial/detail/Codec.h"
#include "ecs/world/Schema.h"

namespace orrery {

class Registry;
class WorldView;

/// What loading does with a parent or an entity field that leads outside the entities being loaded.
enum class OutsideLinks : std::uint8_t {
    Keep,  ///< For the world they were saved from. An id that this world has never given out becomes null.
    Clear, ///< For another world, where the same ids mean other entities.
};

/// Entities as trees, in the form that world files give them. Decoding changes the world only once all is read.
namespace detail {

/// The names of the components to save; no list at all stands for every serializable one.
using ComponentChoice = std::optional<std::vector<std::string>>;

/// The name under which the world knows a C++ type. Throws if it does not.
std::string registeredName(const WorldView& world, const Type& type, const std::string& nativeName);

Value encodeEntity(const Codec& codec, const WorldView& world, Entity entity, const ComponentChoice& choice);
Value encodeEntities(const Codec& codec, const WorldView& world, std::span<const Entity> entities,
                     const ComponentChoice& choice);

Entity decodeEntity(const Codec& codec, Registry& registry, const Value& tree, OutsideLinks links);
std::vector<Entity> decodeEntities(const Codec& codec, Registry& registry, const Value& tree, OutsideLinks links);
void decodeEntityInto(const Codec& codec, Registry& registry, Entity target, const Value& tree, OutsideLinks links);

/// Throws unless the entity is alive.
void requireLiving(const WorldView& world, Entity entity);

} // namespace detail
} // namespace orrery
