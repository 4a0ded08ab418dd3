#pragma once

#include "ecs/Registry.h"
#include "ecs/serial/detail/ReadLog.h"

namespace orrery::detail {

/// Turns the values of a world file into typed ones, once its entities exist and its types are known.
class ValueReader {
public:
    ValueReader(Registry& registry, ReadLog& log) : m_registry(registry), m_log(log) {}

    /// A name that nothing declares becomes a type that holds anything, with a warning.
    TypeId typeNamed(const std::string& name, Role role);

    /// Unknown fields go under the type's name in `extra`; without one they are errors.
    Box read(TypeId type, const Value& value, Value* extra = nullptr);

    /// A reference that is dead stays dead, whatever is spawned later.
    Entity reference(const Value& id);

    /// Does the same for the references among a type's defaults.
    void noteDefaults(const Type& type);

    /// Creates an entity that the file gave no id.
    Entity createWithoutId();

    Entity unresolved(const std::string& text);

private:
    void noteReferences(const Value& value);

    Registry& m_registry;
    ReadLog& m_log;
    std::map<std::string, Entity> m_unresolved;
    std::vector<Entity> m_withoutId; // Ascending.
};

} // namespace orrery::detail
