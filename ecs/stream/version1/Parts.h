#pragma once

#include "ecs/stream/detail/RecordedParts.h"

/// The structs that only version 1 holds part by part. The order is in people's files.
namespace orrery::detail {

inline void listParts(InArchive& in, SavedQuery& query)
{
    in(query.name, query.text, query.extra);
}

inline void listParts(InArchive& in, EntityType& type)
{
    in(type.name, type.components);
}

inline void listParts(InArchive& in, DataClass& recipe)
{
    in(recipe.name, recipe.base, recipe.components);
}

inline void listParts(InArchive& in, LogLine& line)
{
    in(line.system, line.entity, line.text);
}

inline void listParts(InArchive& in, WorldInfo& info)
{
    Value extra;
    in(info.description, info.plugins, info.seed, info.defaultComponents, info.queries, info.entityTypes, info.classes,
       info.contexts, info.scene, info.unresolvedReferences, extra, info.resourceExtra);
    info.provenance = takeProvenance(extra);
    info.extra = std::move(extra);
}

inline void listParts(InArchive& in, SystemInfo& system)
{
    auto& settings = system.settings;
    in(system.name, settings.enabled, settings.phase, settings.batchSize, settings.pace, settings.once, settings.group);
    in(system.access.reads, system.access.writes, system.access.entityTypes, system.access.exclusive);
    in(system.queries, system.problem, system.failure, system.definition, system.isSync, system.wasOnce,
       system.hadGroup);
}

inline void listParts(InArchive& in, Arrangement& arrangement)
{
    in(arrangement.systems, arrangement.removed);
}

} // namespace orrery::detail
