#pragma once

#include "ecs/reflect/Schema.h"
#include "plugins/flecs/Shape.h"

namespace flecs {

/// What a dump says of its own types. That differs between Flecs versions, and is often nothing.
class TypeDefinitions {
public:
    /// Takes note of one component of a row, in case it is part of a definition.
    void note(const std::string& path, const std::string& parentPath, const std::string& name,
              const std::string& component, const orrery::Value& value);

    /// The type for values of this shape: as defined where the definition fits them, and guessed elsewhere.
    [[nodiscard]] orrery::TypeInfo typeOf(const std::string& path, const Shape& shape) const;

private:
    struct Use {
        std::string type;
        std::size_t count = 0; ///< Above 1 for an inline array.
    };

    struct Definition {
        std::size_t size = 0;
        std::map<std::string, Use> members;
        std::optional<Use> element;
        std::optional<orrery::Kind> constantsKind;
        orrery::Kind constantsInteger = orrery::Kind::I32;
        std::vector<orrery::Constant> constants;
    };

    class Resolver;

    std::map<std::string, Definition> m_definitions;
};

} // namespace flecs
