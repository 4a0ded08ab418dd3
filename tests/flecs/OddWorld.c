#include "Game.h"

typedef struct {
    char* text;
    char letter;
    int64_t large;
} Label;

static void count(ecs_iter_t* rows)
{
    int32_t* numbers = ecs_field_w_size(rows, sizeof(int32_t), 0);
    for (int i = 0; i < rows->count; ++i)
        ++numbers[i];
}

static void ignore(ecs_iter_t* rows)
{
    (void)rows;
}

static ecs_entity_t makeSystem(ecs_world_t* world, const char* path, ecs_entity_t phase, const char* query,
                               ecs_iter_action_t action)
{
    const ecs_entity_t system = makeEntity(world, path);
    if (phase)
        ecs_add_pair(world, system, EcsDependsOn, phase);
    return ecs_system(world, {.entity = system, .query.expr = query, .callback = action});
}

static ecs_entity_t makeModule(ecs_world_t* world, const char* path)
{
    const ecs_entity_t module = makeEntity(world, path);
    ecs_add_id(world, module, EcsModule);
    return module;
}

static void makeSystems(ecs_world_t* world)
{
    makeModule(world, "flecs.components.clock");
    makeModule(world, "flecs.systems.clock");
    const ecs_entity_t ticks = makeComponent(world, "flecs.components.clock.Ticks");
    const ecs_entity_t armor = makeComponent(world, "Armor");
    ecs_add_pair(world, armor, EcsOnInstantiate, EcsInherit);
    const ecs_entity_t frozen = makeEntity(world, "Frozen");
    makeEntity(world, "Likes");
    const ecs_entity_t rules = makeComponent(world, "Rules");
    setNumber(world, rules, rules, 1);
    setNumber(world, makeEntity(world, "watch"), ticks, 0);
    setNumber(world, makeEntity(world, "watch"), armor, 2);
    setNumber(world, makeEntity(world, "stopped"), ticks, 0);
    ecs_add_id(world, makeEntity(world, "stopped"), frozen);
    ecs_add_id(world, makeEntity(world, "watch"), makeEntity(world, "Disabled"));

    makeSystem(world, "flecs.systems.clock.Tick", EcsOnUpdate, "flecs.components.clock.Ticks, [in] ?Armor, !Frozen",
               count);
    makeSystem(world, "Wide", EcsOnUpdate,
               "Armor(self), Armor(up), ?Armor(cascade), Rules(Rules), [out] Frozen(), (Likes, $x), Armor($x), "
               "Frozen || Disabled, $this != watch, $this ~= \"ck\", (Likes, *)",
               ignore);
    makeSystem(world, "Task", EcsOnUpdate, NULL, ignore);
    makeSystem(world, "ByHand", 0, "Armor", ignore);
    ecs_enable(world, makeSystem(world, "Cheat", EcsOnUpdate, "Armor", ignore), false);

    const ecs_entity_t tools = makeModule(world, "tools");
    makeSystem(world, "tools.Probe", EcsOnUpdate, "Armor", ignore);
    ecs_enable(world, tools, false);
    const ecs_entity_t early = makeEntity(world, "Early");
    const ecs_entity_t late = makeEntity(world, "Late");
    ecs_add_id(world, early, EcsPhase);
    ecs_add_id(world, late, EcsPhase);
    ecs_add_pair(world, early, EcsDependsOn, EcsOnUpdate);
    ecs_add_pair(world, late, EcsDependsOn, early);
    makeSystem(world, "Tidy", late, "Armor", ignore);
    ecs_enable(world, early, false);
}

static void makeOddValues(ecs_world_t* world)
{
    const ecs_entity_t hp = makeComponent(world, "Hp");
    const ecs_entity_t mood =
        ecs_enum(world, {.entity = makeEntity(world, "Mood"),
                         .constants = {{.name = "Calm", .value = 1}, {.name = "Angry", .value = 2}}});
    const ecs_entity_t mind =
        ecs_struct(world, {.entity = makeEntity(world, "Mind"), .members = {{.name = "mood", .type = mood}}});
    for (int i = 0; i < 1500; ++i) {
        const ecs_entity_t grunt = ecs_new(world);
        ecs_set_name(world, grunt, i == 700 ? "confused" : NULL);
        setNumber(world, grunt, hp, i);
        setNumber(world, grunt, mind, i == 700 ? 7 : 1);
    }

    const ecs_entity_t label = ecs_struct(world, {.entity = makeEntity(world, "Label"),
                                                  .members = {{.name = "text", .type = ecs_id(ecs_string_t)},
                                                              {.name = "letter", .type = ecs_id(ecs_char_t)},
                                                              {.name = "large", .type = ecs_id(ecs_i64_t)}}});
    const char* names[] = {"say \"hi\"", "C:\\new", "caf\xE9", "sign"};
    const Label labels[] = {{"bell\a", 'a', 1}, {"caf\xE9", 0, 2}, {"\x01", '\v', INT64_MIN}, {"plain", 'b', 4}};
    for (int i = 0; i < 4; ++i) {
        const ecs_entity_t entity = ecs_new(world);
        ecs_set_name(world, entity, names[i]);
        ecs_set_id(world, entity, label, sizeof(Label), &labels[i]);
        setNumber(world, entity, hp, 2000 + i);
        setNumber(world, ecs_entity(world, {.name = "tail", .parent = entity}), hp, 3000 + i);
    }

    const ecs_entity_t shield = makeComponent(world, "Shield");
    ecs_add_id(world, shield, EcsCanToggle);
    for (int i = 0; i < 2; ++i) {
        const ecs_entity_t entity = makeEntity(world, i ? "shielded" : "exposed");
        setNumber(world, entity, shield, 5);
        ecs_enable_id(world, entity, shield, i);
    }
}

static void makeNewerThings(ecs_world_t* world)
{
    (void)world;
#if FLECS_IS_AT_LEAST(1, 1)
    // In one table, so that Flecs would write the number as the text.
    const ecs_entity_t motto = ecs_struct(
        world, {.entity = makeEntity(world, "Motto"), .members = {{.name = "text", .type = ecs_id(ecs_string_t)}}});
    const ecs_entity_t heat = makeComponent(world, "Heat");
    const ecs_entity_t near = makeComponent(world, "Near");
    ecs_add_id(world, motto, EcsDontFragment);
    ecs_add_id(world, heat, EcsDontFragment);
    ecs_add_id(world, near, EcsDontFragment);
    const ecs_entity_t proud = makeEntity(world, "camp.proud");
    const ecs_entity_t warm = makeEntity(world, "camp.warm");
    const char* text = "onward";
    ecs_set_id(world, proud, motto, sizeof(ecs_string_t), (const void*)&text);
    setNumber(world, warm, heat, 451);
    setNumber(world, warm, ecs_pair(near, proud), 3);

    const ecs_entity_t watched = makeComponent(world, "Watched");
    ecs_type_hooks_t hooks = *ecs_get_hooks_id(world, watched);
    hooks.on_replace = ignore;
    ecs_set_hooks_id(world, watched, &hooks);
    setNumber(world, makeEntity(world, "sign"), watched, 1);
#endif
#if FLECS_IS_AT_LEAST(1, 5)
    const ecs_entity_t leaf = makeEntity(world, "Leaf");
    const ecs_entity_t tree = makeEntity(world, "tree");
    for (int i = 0; i < 2500; ++i)
        ecs_set(world, ecs_new_w_id(world, leaf), EcsParent, {tree});
#endif
}

void makeOddWorld(ecs_world_t* world)
{
    makeSystems(world);
    makeOddValues(world);
    makeNewerThings(world);
}
