#pragma once

#include "ecs/runtime/Registry.h"
#include "ecs/serial/Reading.h"

namespace orrery::detail {

/// Turns the values of a world file into typed ones, once its entities exist and its types are known.
class ValueReader {
public:
    explicit ValueReader(Reading& reading);
    ValueReader(const ValueReader&) = delete;
    ValueReader& operator=(const ValueReader&) = delete;

    /// A name that nothing declares becomes a type that holds anything, with a warning.
    TypeId typeNamed(std::string_view name, Role role);

    /// An unknown field, or a part that does not fit, is an error.
    Box read(TypeId type, const Value& value);

    /// As `Reading::store`. Unknown fields go under the type's name in `extra`.
    void store(Entity entity, TypeId type, const Node& value, Value& extra);

    /// A reference that is dead stays dead, whatever is spawned later.
    Entity reference(const Value& id);

    /// Does the same for the references among a type's defaults.
    void noteDefaults(const Type& type);

    /// Creates an entity that the file gave no id.
    Entity createWithoutId();

private:
    TypeId findOrDeclare(const std::string& name, Role role);
    void keepUnknownField(const FieldPath& path, const Value& member);
    void noteReferences(const Value& value);

    Reading& m_reading;
    Registry& m_registry;
    TextMap<TypeId> m_components;
    TypeId m_current = {};
    Value* m_extra = nullptr;
    std::vector<Entity> m_withoutId; // Ascending.
};

/// Names a field without list positions, so that a long list gives one warning.
std::string fieldSubject(std::string name, const FieldPath& path);

} // namespace orrery::detail
