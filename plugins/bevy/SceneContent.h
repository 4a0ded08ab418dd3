#pragma once

#include "plugins/bevy/SceneLinks.h"

namespace bevy {

/// What a scene of a world is to hold, however it is laid out. Values are by their types' paths, as `ronValue` makes
/// them, with keys for references.
class SceneContent {
public:
    /// `original` is what the scene's own text reads as, where that text is to be kept.
    SceneContent(const orrery::Snapshot& world, const orrery::WorldView* original);

    [[nodiscard]] const orrery::Snapshot& world() const { return m_world; }

    /// Null for a world that is not from a scene.
    [[nodiscard]] const std::string& dialect() const { return m_dialect; }

    /// An entity that had none gets one whose index nothing else in the scene has.
    std::uint64_t keyOf(orrery::Entity entity);

    /// A null entity stands for the resources. Throws for what RON cannot spell.
    orrery::Value::Object valuesOf(orrery::Entity entity);
    [[nodiscard]] orrery::Value::Object originalValuesOf(orrery::Entity entity) const;

    orrery::Losses& losses() { return m_losses; }

private:
    [[nodiscard]] std::optional<std::uint64_t> keyInFile(orrery::Entity entity) const;
    [[nodiscard]] bool isWritten(orrery::Entity owner, orrery::TypeId type);

    const orrery::Snapshot& m_world;
    const orrery::WorldView* m_original;
    orrery::Losses m_losses;
    SceneLinks m_links;
    std::string m_dialect;
    std::set<std::uint32_t> m_takenIndices; // As the low halves of keys.
    std::map<orrery::Entity, std::uint64_t> m_madeKeys;
    std::uint32_t m_lastIndex = 0;
};

} // namespace bevy
