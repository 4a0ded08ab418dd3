#pragma once

#include "ecs/serial/Reading.h"

namespace flecs {

/// Joins a path as Flecs 4 does, with each dot in the name escaped.
std::string childPath(std::string_view parentPath, std::string_view name);

/// Empty for a root.
std::string_view parentPathOf(std::string_view path);

/// With its dots bare again.
std::string lastNameIn(std::string_view path);

/// Before 4.1.6 Flecs leaves a backslash in a name raw, so that "dir\file" reads as if it held a form feed. This spells
/// such characters as the backslash and letter that they were.
std::string withRawBackslashes(std::string_view text);

/// Finds a dump's entities by the texts that refer to them: a path, or "#" and an id.
class EntityPaths {
public:
    /// False if the path already leads to another entity.
    bool addPath(std::string_view path, orrery::Entity entity)
    {
        return m_byPath.try_emplace(withRawBackslashes(path), entity).second;
    }
    void addId(std::uint64_t id, orrery::Entity entity) { m_byId.emplace_back(id, entity); }

    /// Call once all are added. Returns an id that two entities have, if there is one.
    std::optional<std::uint64_t> seal();

    /// "#0" is the null entity.
    [[nodiscard]] std::optional<orrery::Entity> find(std::string_view text) const;

    /// The lowest and the highest id, or zeroes. Call it after `seal`.
    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> idRange() const;

    /// The relationship and the target in a key such as "(Likes,Bob)". Names may hold commas themselves, so it takes
    /// the split of which most halves are known.
    [[nodiscard]] std::optional<std::pair<std::string_view, std::string_view>> splitPair(std::string_view key) const;

private:
    orrery::TextMap<orrery::Entity> m_byPath;
    std::vector<std::pair<std::uint64_t, orrery::Entity>> m_byId; // Far smaller than a map, at a million.
    bool m_isSealed = false;
};

} // namespace flecs
