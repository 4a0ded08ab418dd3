#pragma once

#include "ecs/reflect/Value.h"

namespace orrery {

struct SavedQuery {
    std::string name;
    std::string text;
    Value extra = {};

    friend bool operator==(const SavedQuery&, const SavedQuery&) = default;
};

/// What a world holds besides its entities, types and systems.
struct WorldInfo {
    std::string description;
    std::vector<std::string> plugins;
    std::uint64_t seed = 0;
    std::vector<std::string> defaultComponents{"Position", "Rotation"};
    std::vector<SavedQuery> queries;
    std::vector<std::string> unresolvedReferences; ///< The text behind each unresolved Entity, by generation - 1.
    Value extra;                                   ///< Keys of a world file that were not understood.
    Value resourceExtra;                           ///< Likewise, the unknown fields of each resource.

    /// Keeps the text of a reference that leads nowhere, and returns the id that stands for it.
    Entity addUnresolved(std::string text)
    {
        unresolvedReferences.push_back(std::move(text));
        return {0, static_cast<std::uint32_t>(unresolvedReferences.size())};
    }

    friend bool operator==(const WorldInfo&, const WorldInfo&) = default;
};

} // namespace orrery
