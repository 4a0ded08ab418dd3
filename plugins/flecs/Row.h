#pragma once

#include "ecs/reflect/Value.h"
#include "plugins/flecs/EntityPaths.h"

namespace flecs {

/// One entity of a Flecs 4 dump.
struct Row {
    /// A component, a tag, or one pair of a relationship.
    struct Item {
        std::string key; ///< As the file has it.
        std::string type;
        std::optional<std::string> target;
        std::optional<orrery::Value> value; ///< Empty for a tag or a pair without data.
    };

    std::string name;
    std::optional<std::uint64_t> id;
    std::string parent;
    std::string path;
    std::vector<Item> items;
    orrery::Value rest; ///< Keys with no place in an Orrery world, such as the generation.

    /// Throws PathError. Pair keys are split with the help of `paths`.
    static Row read(orrery::Value entry, const EntityPaths& paths);

    [[nodiscard]] bool isAnonymous() const { return name.starts_with('#'); }
};

} // namespace flecs
