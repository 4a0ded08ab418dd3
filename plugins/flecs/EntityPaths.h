#pragma once

#include "ecs/serial/Reading.h"

namespace flecs {

/// Joins a path as Flecs 4 does, with each dot in the name escaped.
std::string childPath(std::string_view parentPath, std::string_view name);

/// Finds a dump's entities by the texts that refer to them: a path, or "#" and an id.
class EntityPaths {
public:
    /// False if the path already leads to another entity.
    bool addPath(std::string path, orrery::Entity entity)
    {
        return m_byPath.try_emplace(std::move(path), entity).second;
    }
    void addId(std::uint64_t id, orrery::Entity entity) { m_byId.emplace_back(id, entity); }

    /// Call once all are added. Returns an id that two entities have, if there is one.
    std::optional<std::uint64_t> seal();

    /// "#0" is the null entity.
    [[nodiscard]] std::optional<orrery::Entity> find(std::string_view text) const;

    /// The relationship and the target in a key such as "(Likes,Bob)". Names may hold commas themselves, so it takes
    /// the split of which most halves are known.
    [[nodiscard]] std::optional<std::pair<std::string_view, std::string_view>> splitPair(std::string_view key) const;

private:
    orrery::TextMap<orrery::Entity> m_byPath;
    std::vector<std::pair<std::uint64_t, orrery::Entity>> m_byId; // Far smaller than a map, at a million.
    bool m_isSealed = false;
};

} // namespace flecs
