#pragma once

#include "ecs/world/EntityNames.h"
#include "inspector/import/Shape.h"

#include <unordered_map>

namespace bevy {

/// What a reference to `Entity::PLACEHOLDER` is kept as. It leads nowhere, and is meant to.
inline constexpr const char* placeholderText = "PLACEHOLDER";

/// Empty where the version does not tell.
std::optional<std::uint64_t> placeholderKey(orrery::IdPacking packing);

/// Whether the path is one that Bevy has had only since 0.16.
bool isRecentType(std::string_view path);

/// The keys of a scene's entities, and what they tell of the other numbers in it.
class SceneIds {
public:
    /// False if an earlier entity has the key.
    bool add(std::uint64_t key, orrery::Entity entity);

    /// Null unless an entity has just this key, generation and all.
    [[nodiscard]] orrery::Entity find(std::uint64_t key) const;

    /// A scene names no version, so its keys and its types' paths must agree on one.
    [[nodiscard]] orrery::IdPacking packing(const std::vector<std::string>& types) const;

    /// Whether a field's numbers are ids, some of which may lead nowhere. Its name counts where they cannot tell.
    [[nodiscard]] bool areReferences(const orrery::Shape& shape, std::string_view name,
                                     orrery::IdPacking packing) const;

private:
    [[nodiscard]] bool hasIndexOf(std::uint64_t number) const;

    std::unordered_map<std::uint64_t, orrery::Entity> m_entities;
    mutable std::vector<std::uint32_t> m_sortedIndices; // Made when first needed.
    std::size_t m_inverted = 0;
    std::size_t m_withoutGeneration = 0;
};

} // namespace bevy
