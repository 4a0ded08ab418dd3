#pragma once

#include "plugins/entt/SnapshotSchema.h"

namespace enttreader {

/// What a snapshot's values must be tried for, since the archive does not say it.
struct SnapshotLayout {
    std::size_t headerLength = 0; ///< The game's own values before the entities.

    /// EnTT 3.12 and 3.13.0 write a value after a deleted slot too. Only for a bare number is that in doubt.
    bool holesHaveNumbers = false;

    /// The first under which the schema accounts for every value, or else the plainest.
    static SnapshotLayout find(const orrery::JsonText& text, std::span<const orrery::TextSpan> values,
                               const SnapshotSchema& schema);

    /// Whether the text after a deleted slot's id is that slot's value, and not the next id or count.
    [[nodiscard]] bool belongsToHole(std::string_view next, const orrery::Type& type) const;
};

} // namespace enttreader
