#pragma once

#include "inspector/import/Shape.h"

#include <map>

namespace flecs {

/// Whether an entity that has this built-in type is a member of a struct, or a constant of an enum or a bitmask.
bool marksPartOfType(std::string_view type);

/// What the entities that define types say of them. Each version of Flecs says it differently, and some say nothing.
class TypeDefinitions {
public:
    struct Owner {
        std::string_view path;
        std::string_view parentPath;
        std::string_view name;
    };

    /// Takes one of an entity's components or pairs whose type is built into Flecs.
    void note(const Owner& owner, std::string_view type, std::optional<std::string_view> target,
              const orrery::Node* value);

    /// Takes the "type_info" of a query's reply. It tells numbers, texts and entities apart, but gives no widths.
    void noteSchemas(orrery::Value schemas) { m_schemas = std::move(schemas); }

    /// Sets the declared parts of the shape of that type's values.
    void declareIn(orrery::Shape& shape, const std::string& path) const;

    /// In bytes; 0 for a tag, and when the dump does not say.
    [[nodiscard]] std::size_t sizeOf(const std::string& path) const { return definitionOf(path).size; }
    [[nodiscard]] bool isMarkedInherited(const std::string& path) const { return definitionOf(path).isInherited; }

    /// A field that is guessed to be text may be an enum, for which Flecs would not load an empty text.
    [[nodiscard]] orrery::TypePtr withConstantsAsDefaults(const orrery::TypePtr& type, orrery::Shape& shape) const;

private:
    struct Use {
        std::string type;
        std::size_t count = 0;
    };

    struct Definition {
        std::size_t size = 0;
        bool isInherited = false;
        std::map<std::string, Use> members;
        std::optional<Use> element;
        std::optional<orrery::Kind> constantsKind;
        orrery::Kind constantsInteger = orrery::Kind::I32;
        std::vector<orrery::Constant> constants;
    };

    static Use useIn(const orrery::Node& member);
    [[nodiscard]] const Definition& definitionOf(const std::string& path) const;
    void declareIn(orrery::Shape& shape, const Use& use) const;

    std::map<std::string, Definition> m_definitions;
    orrery::Value m_schemas;
};

} // namespace flecs
