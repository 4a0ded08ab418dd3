#pragma once

#include "ecs/entity/Entity.h"

#include <unordered_map>
#include <utility>

namespace flecs {

/// Finds a dump's entities by the paths and "#id" forms that it refers to them with.
class EntityPaths {
public:
    /// The path of a row. It restarts at an anonymous entity, and escapes the dots in a name.
    static std::string pathOf(const std::string& parentPath, const std::string& name);

    /// False if the key already leads to another entity, which it goes on doing.
    bool add(const std::string& key, orrery::Entity entity);

    /// "#0" is the null entity.
    [[nodiscard]] std::optional<orrery::Entity> find(const std::string& key) const;

    /// The halves of a key like "(Likes,Bob)". Names may hold commas, so it prefers the split whose halves both exist.
    [[nodiscard]] std::optional<std::pair<std::string, std::string>> splitPair(const std::string& key) const;

private:
    std::unordered_map<std::string, orrery::Entity> m_entities{{"#0", {}}};
};

} // namespace flecs
