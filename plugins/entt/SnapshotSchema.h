#pragma once

#include "ecs/reflect/Type.h"
#include "inspector/sdk/Format.h"

namespace enttreader {

/// What an EnTT snapshot leaves unsaid: its types, in the order that the game saved them.
struct SnapshotSchema {
    struct Component {
        std::string name;
        orrery::TypePtr type; ///< An `any` is to be guessed from the values.
    };

    unsigned indexBits = 20;
    std::optional<std::size_t> headerLength; ///< The game's own values before the entities, if the schema counts them.
    std::vector<Component> components;
    std::vector<std::string> warnings;

    [[nodiscard]] bool isNull(std::uint64_t id) const;

    /// A storage that deletes in place has these where an id would be: null, or an id with the highest version.
    [[nodiscard]] bool isHole(std::uint64_t id) const;

    /// Reads the one that the user chose, or else the one beside the file. Throws SchemaNeeded if there is none.
    static SnapshotSchema forFile(const orrery::FileContent& file);
};

} // namespace enttreader
