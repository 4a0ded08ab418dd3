#pragma once

#include "ecs/json/Tree.h"
#include "ecs/world/Schema.h"

#include <map>

namespace bevy {

inline constexpr const char* disabledType = "bevy_ecs::entity_disabling::Disabled";

/// The paths of these types move between versions, and the earliest scenes have none.
orrery::Meaning meaningOfType(const std::string& path);

/// Keeps the values of Bevy's name and hierarchy types to one form each. One of another form would otherwise make
/// the whole type an `any`, and cost every entity its name or its parent.
class KnownTypes {
public:
    /// The value without the struct's optional name. It lasts until the next call.
    /// Throws PathError for one that Bevy could not read, or whose form differs from that of the first.
    const orrery::Node& checked(std::string_view type, const orrery::Node& value);

private:
    struct Known {
        orrery::Meaning meaning = orrery::Meaning::None;
        std::string form = {};
    };

    std::map<std::string, Known, std::less<>> m_types;
    orrery::Tree m_unnamed;
};

} // namespace bevy
