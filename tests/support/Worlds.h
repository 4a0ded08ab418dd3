#pragma once

#include "ecs/Ecs.h"
#include "ecs/query/TextQuery.h"
#include "ecs/serial/WorldFile.h"
#include "tests/support/Suite.h"

namespace orrery::test {

struct A {
    int value = 0;
};
ORRERY_REFLECT(A, value)

struct B {
    int value = 0;
};
ORRERY_REFLECT(B, value)

struct C {};
ORRERY_REFLECT(C)

struct Link {
    Entity to;
    std::vector<std::string> notes;
};
ORRERY_REFLECT(Link, to, notes)

/// 1{} 2{A} 3{B} 4{A,B} 5{A,B,C} 6{}
inline void fillSixEntities(Registry& registry)
{
    for (int i = 0; i < 6; ++i)
        registry.createBare();
    for (const EntityIndex index : {2U, 4U, 5U})
        registry.add(Entity{index}, A{static_cast<int>(index)});
    for (const EntityIndex index : {3U, 4U, 5U})
        registry.add(Entity{index}, B{static_cast<int>(index) * 10});
    registry.add<C>(Entity{5});
}

/// The indices that match, as "2,4,5".
inline QString matching(const WorldView& world, const QString& query)
{
    QStringList indices;
    for (const EntityIndex index : selectRows(world, compileQuery(world, query.toStdString()).filter).indices())
        indices << QString::number(index);
    return indices.join(',');
}

/// Returns the warnings, one a line.
inline QString load(Registry& registry, const std::string& json, const WorldHost& host = {})
{
    QStringList warnings;
    for (const std::string& warning : readWorld(JsonText(json), registry, host))
        warnings << QString::fromStdString(warning);
    return warnings.join('\n');
}

inline QString saved(Registry& registry)
{
    return QString::fromStdString(worldText(*registry.capture()));
}

/// One field of one entity, such as "Position.x".
inline Value fieldOf(const WorldView& world, Entity entity, std::string_view field)
{
    return resolveField(world.schema(), field).at(world, entity.index).read();
}

/// A type with a field of every kind, for a world file's "components".
inline constexpr const char* everythingType = R"({"name": "Everything", "fields": [
    {"name": "flag", "type": "bool"}, {"name": "tiny", "type": "i8"}, {"name": "big", "type": "i64"},
    {"name": "huge", "type": "u64"}, {"name": "single", "type": "f32"}, {"name": "double", "type": "f64"},
    {"name": "text", "type": "string", "default": "hi"}, {"name": "other", "type": "entity"},
    {"name": "mood", "type": "enum", "values": ["Calm", "Angry"]},
    {"name": "layers", "type": "flags", "values": ["Ground", "Air"]},
    {"name": "inner", "fields": [{"name": "a", "type": "u8", "default": 7}, {"name": "b", "type": "f64"}]},
    {"name": "pair", "type": "array", "of": "i16", "count": 2},
    {"name": "names", "type": "list", "of": "string"}, {"name": "blob", "type": "any"}]})";

} // namespace orrery::test
