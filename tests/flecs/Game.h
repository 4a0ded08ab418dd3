#pragma once

#include <flecs.h>

#define FLECS_IS_AT_LEAST(minor, patch) ((FLECS_VERSION_MINOR * 100) + FLECS_VERSION_PATCH >= ((minor) * 100) + (patch))

/// A component with one member, the integer `v`.
ecs_entity_t makeComponent(ecs_world_t* world, const char* path);
ecs_entity_t makeEntity(ecs_world_t* world, const char* path);
void setNumber(ecs_world_t* world, ecs_entity_t entity, ecs_id_t component, int32_t number);

/// Prints the names that queries may use, each after its kind. Returns how the world must be dumped to be whole.
ecs_world_to_json_desc_t makeRandomWorld(ecs_world_t* world, unsigned seed);

/// Has each thing that makes a real game hard to attach to.
void makeOddWorld(ecs_world_t* world);
