#pragma once

#include "ecs/serial/detail/ValueReader.h"

namespace orrery::detail {

/// Reads the "entities" of a world file one at a time: first their ids, since references point both ways.
class EntityList {
public:
    EntityList(Reading& reading, ValueReader& values);

    void createThoseWithIds();
    void createTheRest();
    void fill();

    /// In the order of the file.
    [[nodiscard]] std::span<const Entity> ids() const { return m_ids; }

private:
    [[nodiscard]] FieldPath pathOfEntry() const { return {"entities", std::to_string(m_position)}; }
    void create(TextSpan entry);
    void fillEntity(Entity entity, const Node& entry);
    void fillComponents(Entity entity, const Node& components, Value& unknownFields);
    void fillRest(Entity entity, Value::Object members);

    Reading& m_reading;
    Registry& m_registry;
    ValueReader& m_values;
    JsonReader m_reader;
    std::span<const TextSpan> m_entries;
    std::vector<Entity> m_ids;                // By position; null until an entity without an id is given one.
    std::map<std::size_t, Entity> m_repeated; // The ids that were already taken, by position.
    std::set<std::size_t> m_leftOut;
    std::size_t m_position = 0;
    std::string_view m_component;
};

} // namespace orrery::detail
