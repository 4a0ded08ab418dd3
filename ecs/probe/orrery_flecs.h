/* The Orrery probe for Flecs 4, in C or C++. Include it after flecs.h, compile orrery_probe.c too, and call
 * orrery_flecs_attach(world) once, anywhere before the game's loop. See games.md in the manual.
 *
 * The game must compute the same when it is recorded. So this makes no entity, id, observer or query, and iterates only
 * what Flecs gives a system: even ecs_each can change the order of tables. */
#ifndef ORRERY_FLECS_H
#define ORRERY_FLECS_H

#include "orrery_probe.h"

#ifdef ORRERY_OFF
#define orrery_flecs_attach(world) ((void)sizeof(world))
#elif !defined(FLECS_VERSION_MAJOR) || FLECS_VERSION_MAJOR != 4 || FLECS_VERSION_MINOR > 1
#error "orrery_flecs.h goes after flecs.h, and is for Flecs 4.0 and 4.1."
#elif !defined(FLECS_PIPELINE)
#error "orrery_flecs.h needs the pipeline addon of Flecs."
#else

#include <stdlib.h>
#include <string.h>

#define ORRERY_FLECS_SINCE(minor, patch)                                                                               \
    ((FLECS_VERSION_MINOR * 100) + FLECS_VERSION_PATCH >= ((minor) * 100) + (patch))
#define ORRERY_FLECS_AT(list, Type, index) (((Type*)(list).array)[index])
#define ORRERY_FLECS_PUSH(list, Type) (*(Type*)orrery_flecs_push(&(list), ECS_SIZEOF(Type)))
#define ORRERY_FLECS_GET(state, entity, Type) ((const Type*)orrery_flecs_get(state, entity, ecs_id(Type)))

/* What a recorded type shows of the Flecs id that it stands for. */
typedef enum orrery_flecs_view {
    ORRERY_FLECS_COMPONENT,
    ORRERY_FLECS_SINGLETON,
    ORRERY_FLECS_PAIRS, /* Those of a relationship, or the ids that have a flag. */
    ORRERY_FLECS_TOGGLED_OFF,
    ORRERY_FLECS_NAME,
    ORRERY_FLECS_PARENT,
    ORRERY_FLECS_DEFINITION,
    ORRERY_FLECS_PART, /* It is only found inside others. */
    ORRERY_FLECS_VIEWS
} orrery_flecs_view;

typedef struct orrery_flecs orrery_flecs;

typedef struct orrery_flecs_table {
    ecs_table_t* table;
    int is_seen;
    ecs_vec_t ids; /* Only for 4.0.0, which cannot be asked. */
} orrery_flecs_table;

/* The ids of one table that make up a recorded type. Columns move, so they are asked for at each scan. */
typedef struct orrery_flecs_holding {
    const orrery_flecs_table* table;
    const ecs_id_t* ids;
    int32_t id_count;
    int32_t column; /* Or -1. */
    uint64_t stamp; /* Not 0 if the table alone tells the value. */
    int is_mixed;   /* Only some of its entities may have a row. */
} orrery_flecs_holding;

typedef struct orrery_flecs_type {
    orrery_flecs* state;
    orrery_flecs_view view;
    ecs_id_t id;
    ecs_entity_t entity; /* The component or relationship, if it is about one. */
    orrery_type* recorded;
    const struct orrery_flecs_type* data; /* That of a relationship's pairs. */
    int is_loose;                         /* It is DontFragment, so no table tells who has it. */
    ecs_vec_t holdings;
} orrery_flecs_type;

typedef struct orrery_flecs_system {
    ecs_entity_t entity;
    ecs_run_action_t run; /* The game's own, if it has one. */
    int is_built_in;
    orrery_unit* unit;
    orrery_unit* merge; /* Once one has followed it. */
    uint64_t merge_frame;
    int32_t phase;
    int64_t rank; /* In the pipeline. */
    uint64_t first_run;
    uint64_t frame; /* The last in which it ran. */
} orrery_flecs_system;

typedef struct orrery_flecs_worker {
    int is_running;
    uint64_t start;
    uint64_t end;
    ecs_vec_t ids;
} orrery_flecs_worker;

struct orrery_flecs {
    orrery_flecs* next;
    ecs_world_t* world;
    const ecs_world_info_t* info;
    orrery_probe* probe; /* Null once another world is recorded. */

    ecs_vec_t tables; /* In a steady order, which the probe compares fastest. */
    ecs_map_t table_at;
    ecs_vec_t bare;  /* Before 4.1, an entity that has nothing is in no table. */
    ecs_vec_t loose; /* The entities that may have something that is DontFragment. */
    int knows_loose;
    int64_t tables_deleted;
    int64_t checked_at; /* Tells that the tables have stayed since they were checked. */
    ecs_vec_t types;
    ecs_map_t type_of[ORRERY_FLECS_VIEWS];
    int32_t types_described;
    ecs_vec_t scratch;
    ecs_vec_t edits; /* Entities and ids in turn, that Flecs has yet to be told of. */

    ecs_vec_t systems;
    ecs_map_t system_of;
    int64_t pipeline_builds; /* When the systems were described, or -1. */
    uint64_t runs;
    uint64_t frame;
    int is_in_frame;
    int awaits_frame_end;
    double time_at_frame_end; /* With the next, it tells early versions' frames. */
    int64_t flecs_frames;
    int is_running;
    int is_by_hand;            /* The last system was not run by a pipeline. */
    orrery_flecs_system* last; /* The one that a merge would follow. */
    int64_t merges;
    int64_t commands;

    ecs_os_mutex_t mutex;
    ecs_os_cond_t all_arrived;
    int32_t arrivals;
    uint64_t meetings;
    ecs_vec_t workers;
    int64_t workers_woken; /* The count of merges when a pipeline last woke them, or -1. */
    int has_unseen_runs;
};

/* The hooks that have no context find their world here. */
static struct {
    orrery_flecs* worlds;
    orrery_probe* clock;
    ecs_os_api_now_t now;
    ecs_os_api_get_time_t get_time;
    ecs_os_api_cond_broadcast_t broadcast;
} orrery_flecs_hooks;

/* Small tools */

/* The new item is zero. */
static inline void* orrery_flecs_push(ecs_vec_t* list, ecs_size_t size)
{
    ecs_vec_init_if(list, size);
    return memset(ecs_vec_append(NULL, list, size), 0, (size_t)size);
}

static inline void* orrery_flecs_find(const ecs_map_t* map, uint64_t key)
{
    return ecs_map_get_deref_(map, key);
}

static inline orrery_flecs* orrery_flecs_of(const ecs_world_t* world)
{
    orrery_flecs* state = orrery_flecs_hooks.worlds;
    while (state && state->world != world)
        state = state->next;
    return state;
}

/* A world need not have imported the addon that the component belongs to. */
static inline const void* orrery_flecs_get(const orrery_flecs* state, ecs_entity_t entity, ecs_entity_t component)
{
    return ecs_is_alive(state->world, component) ? ecs_get_id(state->world, entity, component) : NULL;
}

static inline ecs_entity_t orrery_flecs_alive(const orrery_flecs* state, ecs_id_t id)
{
    return (uint32_t)id ? ecs_get_alive(state->world, (uint32_t)id) : 0;
}

static inline int orrery_flecs_is_pair(ecs_id_t id)
{
    return (id & ECS_ID_FLAGS_MASK) == ECS_PAIR;
}

/* The table of such a pair does not tell its target. */
static inline int orrery_flecs_is_union(ecs_id_t id)
{
#if ORRERY_FLECS_SINCE(1, 0)
    (void)id;
    return 0;
#else
    return (uint32_t)id == EcsUnion;
#endif
}

/* Other modules under "flecs", such as flecs.components, are the game's. */
static inline int orrery_flecs_is_built_in(const ecs_world_t* world, ecs_entity_t entity)
{
    static const char* const modules[] = {"core", "meta",   "doc",   "alerts", "metrics", "pipeline",
                                          "rest", "script", "stats", "system", "timer",   "units"};
    while (entity && ecs_get_parent(world, entity) != EcsFlecs)
        entity = ecs_get_parent(world, entity);
    const char* name = entity ? ecs_get_name(world, entity) : NULL;
    for (size_t i = 0; name && i < sizeof modules / sizeof *modules; ++i) {
        if (strcmp(name, modules[i]) == 0)
            return 1;
    }
    return 0;
}

static inline int orrery_flecs_is_inherited(const ecs_world_t* world, ecs_entity_t type)
{
    return type && ecs_has_pair(world, type, EcsOnInstantiate, EcsInherit);
}

static inline char* orrery_flecs_path(const ecs_world_t* world, ecs_entity_t entity)
{
    return ecs_get_path_w_sep(world, 0, entity, ".", "");
}

/* Never null. */
static inline char* orrery_flecs_take(ecs_strbuf_t* text)
{
    char* taken = ecs_strbuf_get(text);
    return taken ? taken : ecs_os_strdup("");
}

static inline void orrery_flecs_quote(ecs_strbuf_t* json, const char* text)
{
    ecs_strbuf_appendch(json, '"');
    for (; *text; ++text) {
        if (*text == '"' || *text == '\\')
            ecs_strbuf_appendch(json, '\\');
        ecs_strbuf_appendstrn(json, (unsigned char)*text < ' ' ? " " : text, 1);
    }
    ecs_strbuf_appendch(json, '"');
}

static inline void orrery_flecs_quote_and_free(ecs_strbuf_t* json, char* text)
{
    orrery_flecs_quote(json, text);
    ecs_os_free(text);
}

/* Fields, from Flecs's reflection */

typedef struct orrery_flecs_layout {
    ecs_strbuf_t json;
    ecs_vec_t parts;
} orrery_flecs_layout;

static inline orrery_part* orrery_flecs_add_part(orrery_flecs_layout* layout, orrery_kind kind, size_t offset,
                                                 size_t size)
{
    orrery_part* part = &ORRERY_FLECS_PUSH(layout->parts, orrery_part);
    part->kind = kind;
    part->offset = offset;
    part->size = size;
    return part;
}

static inline size_t orrery_flecs_size(const orrery_flecs* state, ecs_entity_t type)
{
    const EcsComponent* component = ORRERY_FLECS_GET(state, type, EcsComponent);
    return component ? (size_t)component->size : 0;
}

static inline orrery_flecs_type* orrery_flecs_type_for(orrery_flecs* state, orrery_flecs_view view, ecs_id_t id);

#ifdef FLECS_META

static inline void orrery_flecs_lay_out(orrery_flecs* state, orrery_flecs_layout* layout, ecs_entity_t type,
                                        int32_t count, size_t offset);

static inline void orrery_flecs_lay_out_primitive(orrery_flecs_layout* layout, ecs_primitive_kind_t primitive,
                                                  size_t offset, size_t size)
{
    const unsigned bits = (unsigned)size * 8;
    orrery_kind kind = ORRERY_BYTES;
    if (primitive == EcsChar || primitive == EcsString) {
        kind = primitive == EcsChar ? ORRERY_CHARS : ORRERY_STRING;
        ecs_strbuf_appendstr(&layout->json, "\"type\":\"string\"");
    } else if (primitive == EcsBool || primitive == EcsEntity) {
        kind = primitive == EcsBool ? ORRERY_BOOL : ORRERY_ENTITY;
        ecs_strbuf_append(&layout->json, "\"type\":\"%s\"", primitive == EcsBool ? "bool" : "entity");
    } else if (primitive == EcsF32 || primitive == EcsF64) {
        ecs_strbuf_append(&layout->json, "\"type\":\"f%u\"", bits);
    } else {
        const int is_signed = (primitive >= EcsI8 && primitive <= EcsI64) || primitive == EcsIPtr;
        ecs_strbuf_append(&layout->json, "\"type\":\"%c%u\"", is_signed ? 'i' : 'u', bits);
    }
    orrery_flecs_add_part(layout, kind, offset, size);
}

typedef struct orrery_flecs_constant {
    int64_t value;
    const char* name;
} orrery_flecs_constant;

static inline int orrery_flecs_by_value(const void* left, const void* right)
{
    const int64_t one = ((const orrery_flecs_constant*)left)->value;
    const int64_t other = ((const orrery_flecs_constant*)right)->value;
    return (one > other) - (one < other);
}

static inline void orrery_flecs_lay_out_constants(const orrery_flecs* state, orrery_flecs_layout* layout,
                                                  ecs_entity_t type, int is_enum, size_t offset)
{
#if ORRERY_FLECS_SINCE(1, 1)
    const EcsConstants* known = ORRERY_FLECS_GET(state, type, EcsConstants);
    const ecs_map_t* map = known ? known->constants : NULL;
#else
    const ecs_map_t* map = is_enum ? &ORRERY_FLECS_GET(state, type, EcsEnum)->constants
                                   : &ORRERY_FLECS_GET(state, type, EcsBitmask)->constants;
#endif
    const size_t size = orrery_flecs_size(state, type);
    const uint64_t sign = (uint64_t)1 << ((size * 8) - 1);
    const size_t count = map ? (size_t)ecs_map_count(map) : 0;
    orrery_flecs_constant* constants = ecs_os_calloc_n(orrery_flecs_constant, (int32_t)count + 1);
    int is_signed = is_enum || size == 8;
    if (count) {
        ecs_map_iter_t each = ecs_map_iter(map);
        for (size_t i = 0; ecs_map_next(&each); ++i) {
            constants[i].value = (int64_t)ecs_map_key(&each);
            constants[i].name = *(const char* const*)orrery_flecs_find(map, ecs_map_key(&each));
            if (!is_enum && size < 8)
                constants[i].value &= (int64_t)(sign | (sign - 1));
            is_signed &= size == 8 || constants[i].value < (int64_t)sign;
        }
    }
    qsort(constants, count, sizeof *constants, orrery_flecs_by_value);
    ecs_strbuf_append(&layout->json, "\"type\":\"%s\",\"of\":\"%c%u\",\"values\":{", is_enum ? "enum" : "flags",
                      is_signed ? 'i' : 'u', (unsigned)size * 8);
    for (size_t i = 0; i < count; ++i) {
        ecs_strbuf_appendstr(&layout->json, i ? "," : "");
        orrery_flecs_quote(&layout->json, constants[i].name);
        ecs_strbuf_append(&layout->json, ":%lld", (long long)constants[i].value);
    }
    ecs_strbuf_appendch(&layout->json, '}');
    ecs_os_free(constants);
    orrery_flecs_add_part(layout, ORRERY_BYTES, offset, size);
}

static inline void orrery_flecs_lay_out_array(orrery_flecs* state, orrery_flecs_layout* layout, ecs_entity_t element,
                                              int32_t count, size_t offset)
{
    const size_t size = orrery_flecs_size(state, element);
    if (element == ecs_id(ecs_char_t)) {
        orrery_flecs_lay_out_primitive(layout, EcsChar, offset, (size_t)count);
        return;
    }
    const int32_t first = layout->parts.count;
    ecs_strbuf_append(&layout->json, "\"type\":\"array\",\"count\":%d,\"of\":{", count);
    orrery_flecs_lay_out(state, layout, element, 1, offset);
    ecs_strbuf_appendch(&layout->json, '}');
    const int32_t each = layout->parts.count - first;
    for (int32_t i = 0; i < (count - 1) * each; ++i) {
        orrery_part part = ORRERY_FLECS_AT(layout->parts, orrery_part, first + i);
        part.offset += size;
        ORRERY_FLECS_PUSH(layout->parts, orrery_part) = part;
    }
}

static inline void orrery_flecs_write_vector(orrery_probe* probe, const void* value, const void* context)
{
    const orrery_flecs_type* element = (const orrery_flecs_type*)context;
    const ecs_vec_t* vector = (const ecs_vec_t*)value;
    const size_t size = orrery_flecs_size(element->state, element->entity);
    orrery_put_count(probe, (uint64_t)vector->count);
    for (size_t i = 0; i < (size_t)vector->count; ++i)
        orrery_put_value(probe, element->recorded, (const char*)vector->array + (i * size));
}

/* The serializer of an opaque type gives its content, and this puts the first so many values of the expected type. */
typedef struct orrery_flecs_content {
    const orrery_flecs_type* element;
    orrery_probe* probe;
    size_t wanted;
    size_t count;
} orrery_flecs_content;

static inline int orrery_flecs_take_value(const ecs_serializer_t* serializer, ecs_entity_t type, const void* value)
{
    orrery_flecs_content* content = (orrery_flecs_content*)serializer->ctx;
    if (type == content->element->entity && content->count++ < content->wanted)
        orrery_put_value(content->probe, content->element->recorded, value);
    return 0;
}

static inline int orrery_flecs_take_member(const ecs_serializer_t* serializer, const char* name)
{
    (void)serializer;
    (void)name;
    return 0;
}

static inline void orrery_flecs_write_opaque(orrery_probe* probe, const void* value, const void* context)
{
    static const uint64_t zero = 0;
    const orrery_flecs_type* type = (const orrery_flecs_type*)context;
    const EcsOpaque* opaque = ORRERY_FLECS_GET(type->state, type->entity, EcsOpaque);
    const int is_list = opaque->as_type != type->data->entity;
    orrery_flecs_content content = {type->data, probe, !is_list, 0};
    const ecs_serializer_t serializer = {orrery_flecs_take_value, orrery_flecs_take_member, type->state->world,
                                         &content};
    opaque->serialize(&serializer, value);
    if (is_list) {
        orrery_put_count(probe, content.count);
        content.wanted = content.count;
        content.count = 0;
        opaque->serialize(&serializer, value);
    } else if (content.count == 0) {
        orrery_put_value(probe, type->data->recorded, &zero);
    }
}

/* A vector, or an opaque type that acts as a vector or a primitive. */
static inline void orrery_flecs_lay_out_owner(orrery_flecs* state, orrery_flecs_layout* layout, ecs_entity_t type,
                                              size_t offset)
{
    const EcsOpaque* opaque = ORRERY_FLECS_GET(state, type, EcsOpaque);
    const ecs_entity_t acts_as = opaque ? opaque->as_type : type;
    const EcsVector* vector = ORRERY_FLECS_GET(state, acts_as, EcsVector);
    const orrery_flecs_type* element = NULL;
    if ((!opaque || opaque->serialize) && (vector || ORRERY_FLECS_GET(state, acts_as, EcsPrimitive)))
        element = orrery_flecs_type_for(state, ORRERY_FLECS_PART, vector ? vector->type : acts_as);
    if (!element || !element->recorded) { /* Or it is a part of itself. */
        ecs_strbuf_appendstr(&layout->json, "\"type\":\"opaque\"");
        return;
    }
    ecs_strbuf_append(&layout->json, "%s%s%s", vector ? "\"type\":\"list\",\"of\":{" : "",
                      orrery_layout_of(element->recorded), vector ? "}" : "");
    orrery_flecs_type* owner = opaque ? orrery_flecs_type_for(state, ORRERY_FLECS_PART, type) : NULL;
    if (owner)
        owner->data = element;
    orrery_part* part = orrery_flecs_add_part(layout, ORRERY_WRITTEN, offset, orrery_flecs_size(state, type));
    part->write = owner ? orrery_flecs_write_opaque : orrery_flecs_write_vector;
    part->context = owner ? owner : element;
}

static inline void orrery_flecs_lay_out(orrery_flecs* state, orrery_flecs_layout* layout, ecs_entity_t type,
                                        int32_t count, size_t offset)
{
    const EcsType* meta = ORRERY_FLECS_GET(state, type, EcsType);
    if (!meta) {
        ecs_strbuf_appendstr(&layout->json, "\"type\":\"opaque\"");
    } else if (count > 1) {
        orrery_flecs_lay_out_array(state, layout, type, count, offset);
    } else if (meta->kind == EcsPrimitiveType) {
        orrery_flecs_lay_out_primitive(layout, ORRERY_FLECS_GET(state, type, EcsPrimitive)->kind, offset,
                                       orrery_flecs_size(state, type));
    } else if (meta->kind == EcsEnumType || meta->kind == EcsBitmaskType) {
        orrery_flecs_lay_out_constants(state, layout, type, meta->kind == EcsEnumType, offset);
    } else if (meta->kind == EcsArrayType) {
        const EcsArray* array = ORRERY_FLECS_GET(state, type, EcsArray);
        orrery_flecs_lay_out_array(state, layout, array->type, array->count, offset);
    } else if (meta->kind == EcsStructType) {
        const ecs_vec_t members = ORRERY_FLECS_GET(state, type, EcsStruct)->members;
        ecs_strbuf_appendstr(&layout->json, "\"fields\":[");
        for (int32_t i = 0; i < members.count; ++i) {
            const ecs_member_t* member = &ORRERY_FLECS_AT(members, ecs_member_t, i);
            ecs_strbuf_appendstr(&layout->json, i ? ",{\"name\":" : "{\"name\":");
            orrery_flecs_quote(&layout->json, member->name);
            ecs_strbuf_appendch(&layout->json, ',');
            orrery_flecs_lay_out(state, layout, member->type, member->count, offset + (size_t)member->offset);
            ecs_strbuf_appendch(&layout->json, '}');
        }
        ecs_strbuf_appendch(&layout->json, ']');
    } else {
        orrery_flecs_lay_out_owner(state, layout, type, offset);
    }
}

/* Games often reflect only a type's first members. But only reflection knows every string, vector and entity. */
static inline int orrery_flecs_debug_info_knows_more(const orrery_flecs* state, ecs_entity_t type,
                                                     const orrery_flecs_layout* layout, const orrery_type_desc* desc)
{
    if (layout->parts.count == 0)
        return 1;
    for (int32_t i = 0; i < layout->parts.count; ++i) {
        const orrery_kind kind = ORRERY_FLECS_AT(layout->parts, orrery_part, i).kind;
        if (kind == ORRERY_STRING || kind == ORRERY_WRITTEN || kind == ORRERY_ENTITY)
            return 0;
    }
    return ORRERY_FLECS_GET(state, type, EcsType)->partial && desc->symbol &&
           orrery_size_of(orrery_add_type(state->probe, desc)) != 0;
}

#endif

/* The type of the id's values, if they are recorded. Those of Flecs's own types are its private affair. */
static inline ecs_entity_t orrery_flecs_value_type(const orrery_flecs* state, ecs_entity_t type)
{
#ifdef FLECS_META
    if (type && ORRERY_FLECS_GET(state, type, EcsPrimitive))
        return type;
#endif
    return type && orrery_flecs_size(state, type) && !orrery_flecs_is_built_in(state->world, type) ? type : 0;
}

/* Rows */

static inline int32_t orrery_flecs_rows_of(const orrery_flecs_table* table, const ecs_entity_t** ids)
{
    const int32_t count = ecs_table_count(table->table);
#if ORRERY_FLECS_SINCE(0, 1)
    *ids = ecs_table_entities(table->table);
    return count;
#else
    *ids = (const ecs_entity_t*)table->ids.array;
    return count < table->ids.count ? count : table->ids.count;
#endif
}

typedef struct orrery_flecs_rows {
    const orrery_flecs_type* type;
    const orrery_flecs_holding* holding; /* Null for what is in no table. */
    const ecs_entity_t* ids;
    const void* column;
} orrery_flecs_rows;

/* Leaves them in the scratch list, and says how many there are. */
static inline int32_t orrery_flecs_targets(const orrery_flecs_rows* rows, ecs_entity_t entity)
{
    const orrery_flecs_type* type = rows->type;
    orrery_flecs* state = type->state;
    const int must_ask = !rows->holding || orrery_flecs_is_union(rows->holding->ids[0]);
    state->scratch.count = 0;
    for (int32_t i = 0; must_ask || i < rows->holding->id_count; ++i) {
        const ecs_entity_t target = must_ask ? ecs_get_target(state->world, entity, type->entity, i)
                                             : orrery_flecs_alive(state, rows->holding->ids[i]);
        if (must_ask && !target)
            break;
        if (!target || (!rows->holding && !ecs_owns_id(state->world, entity, ecs_pair(type->entity, target))) ||
            (type->view == ORRERY_FLECS_TOGGLED_OFF && ecs_is_enabled_id(state->world, entity, target)))
            continue;
        ORRERY_FLECS_PUSH(state->scratch, ecs_entity_t) = target;
    }
    return state->scratch.count;
}

static inline void orrery_flecs_write_row(orrery_probe* probe, size_t row, const void* context)
{
    const orrery_flecs_rows* rows = (const orrery_flecs_rows*)context;
    const orrery_flecs_type* type = rows->type;
    const orrery_flecs* state = type->state;
    const ecs_entity_t entity = rows->ids[row];
    if (type->view == ORRERY_FLECS_NAME) {
        const char* name = ((const EcsIdentifier*)rows->column)[row].value;
        orrery_put_text(probe, name, name ? strlen(name) : 0);
    } else if (type->view == ORRERY_FLECS_PARENT) {
        orrery_put_entity(probe, rows->column ? ((const ecs_entity_t*)rows->column)[row] : rows->holding->stamp);
    } else {
        const int32_t count = orrery_flecs_targets(rows, entity);
        orrery_put_count(probe, (uint64_t)count);
        for (int32_t i = 0; i < count; ++i) {
            const ecs_entity_t target = ORRERY_FLECS_AT(state->scratch, ecs_entity_t, i);
            orrery_put_entity(probe, target);
            if (type->data)
                orrery_put_value(probe, type->data->recorded,
                                 ecs_get_id(state->world, entity, ecs_pair(type->entity, target)));
        }
    }
}

static inline int orrery_flecs_has_row(const orrery_flecs_rows* rows, ecs_entity_t entity)
{
    const orrery_flecs_type* type = rows->type;
    const ecs_world_t* world = type->state->world;
    if (type->view == ORRERY_FLECS_DEFINITION)
        return entity == EcsFlecs || orrery_flecs_is_built_in(world, entity);
    if (!rows->holding && !ecs_is_alive(world, entity))
        return 0;
    if (type->view != ORRERY_FLECS_COMPONENT)
        return orrery_flecs_targets(rows, entity) != 0;
    /* What a component holds of itself is the singleton. */
    return (entity != type->id || !orrery_size_of(type->recorded)) &&
           (rows->holding || ecs_owns_id(world, entity, type->id));
}

static inline void orrery_flecs_give(const orrery_flecs_rows* rows, int32_t count)
{
    const orrery_flecs_type* type = rows->type;
    orrery_flecs* state = type->state;
    orrery_span span = {rows->ids, (size_t)count, rows->column, orrery_size_of(type->recorded), 0, NULL, rows, 0};
    if (type->view != ORRERY_FLECS_COMPONENT && type->view != ORRERY_FLECS_DEFINITION) {
        span.write_row = orrery_flecs_write_row;
        span.stamp = rows->holding ? rows->holding->stamp : 0;
    } else if (span.stride && !rows->column) { /* It is sparse. */
        const void** values = ecs_os_malloc_n(const void*, count);
        for (int32_t row = 0; row < count; ++row)
            values[row] = ecs_get_id(state->world, rows->ids[row], type->id);
        span.values = (const void*)values;
        span.stride = sizeof *values;
        span.indirect = 1;
        orrery_span_of(type->recorded, &span);
        ecs_os_free((void*)values);
        return;
    }
    orrery_span_of(type->recorded, &span);
}

/* Gives those of the entities that have a row, as one span. */
static inline void orrery_flecs_give_some(orrery_flecs_rows rows, int32_t count)
{
    ecs_entity_t* ids = ecs_os_malloc_n(ecs_entity_t, count);
    int32_t kept = 0;
    for (int32_t row = 0; row < count; ++row) {
        if (orrery_flecs_has_row(&rows, rows.ids[row]))
            ids[kept++] = rows.ids[row];
    }
    rows.ids = ids;
    rows.column = NULL;
    if (kept)
        orrery_flecs_give(&rows, kept);
    ecs_os_free(ids);
}

/* Flecs flags those that have any such type, so one pass through all entities serves every type. Before 4.1.2 an
 * entity that is deleted with its table leaves its values to the next at its index, which gets no flag. */
static inline void orrery_flecs_find_loose_holders(orrery_flecs* state)
{
    const ecs_entities_t entities = ecs_get_entities(state->world);
    state->loose.count = 0;
    for (int32_t i = 0; i < entities.alive_count; ++i) {
#if ORRERY_FLECS_SINCE(1, 2)
        if (!(ecs_record_find(state->world, entities.ids[i])->row & EcsEntityHasDontFragment))
            continue;
#endif
        ORRERY_FLECS_PUSH(state->loose, ecs_entity_t) = entities.ids[i];
    }
    state->knows_loose = 1;
}

static inline void orrery_flecs_scan(orrery_type* recorded, void* context)
{
    const orrery_flecs_type* type = (const orrery_flecs_type*)context;
    const ecs_world_t* world = type->state->world;
    orrery_flecs_rows rows = {type, NULL, NULL, NULL};
    if (type->entity && !ecs_is_alive(world, type->entity))
        return;
    if (type->view == ORRERY_FLECS_SINGLETON) {
        if (ecs_owns_id(world, type->id, type->id))
            orrery_rows(recorded, NULL, 1, ecs_get_id(world, type->id, type->id));
        return;
    }
    if (type->is_loose) {
        if (!type->state->knows_loose)
            orrery_flecs_find_loose_holders(type->state);
        rows.ids = (const ecs_entity_t*)type->state->loose.array;
        if (type->state->loose.count)
            orrery_flecs_give_some(rows, type->state->loose.count);
        return;
    }
    for (int32_t i = 0; i < type->holdings.count; ++i) {
        const orrery_flecs_holding* holding = &ORRERY_FLECS_AT(type->holdings, orrery_flecs_holding, i);
        const int32_t count = orrery_flecs_rows_of(holding->table, &rows.ids);
        if (count == 0)
            continue;
        rows.holding = holding;
        rows.column = holding->column < 0 ? NULL : ecs_table_get_column(holding->table->table, holding->column, 0);
        if (holding->is_mixed)
            orrery_flecs_give_some(rows, count);
        else
            orrery_flecs_give(&rows, count);
    }
}

static inline void orrery_flecs_scan_entities(orrery_type* recorded, void* context)
{
    const ecs_entities_t entities = ecs_get_entities(((const orrery_flecs*)context)->world);
    orrery_rows(recorded, entities.ids, (size_t)entities.alive_count, NULL);
}

/* Types */

static inline char* orrery_flecs_name_of(const orrery_flecs_type* type)
{
    const ecs_world_t* world = type->state->world;
    ecs_strbuf_t name;
    ecs_os_zeromem(&name);
    if (type->view == ORRERY_FLECS_NAME || type->view == ORRERY_FLECS_PARENT)
        return ecs_os_strdup(type->view == ORRERY_FLECS_NAME ? "orrery.Name" : "orrery.Parent");
    if (type->view == ORRERY_FLECS_DEFINITION || type->view == ORRERY_FLECS_TOGGLED_OFF)
        return ecs_os_strdup(type->view == ORRERY_FLECS_DEFINITION ? "orrery.Definition" : "(toggled_off,*)");
    if (!type->entity)
        return ecs_os_strdup(type->id == ECS_TOGGLE ? "(toggle,*)" : "(auto_override,*)");
    char* path = orrery_flecs_path(world, type->entity);
    if (type->view != ORRERY_FLECS_PAIRS && type->id == type->entity)
        return path;
    char* target = type->id == type->entity ? NULL : orrery_flecs_path(world, ecs_pair_second(world, type->id));
    ecs_strbuf_append(&name, "(%s,%s)", path, target ? target : "*");
    ecs_os_free(path);
    ecs_os_free(target);
    return orrery_flecs_take(&name);
}

static inline const char* orrery_flecs_meaning_of(const orrery_flecs_type* type)
{
    if (type->view == ORRERY_FLECS_TOGGLED_OFF)
        return "\"imported\":{\"meaning\":\"switchedOff\"}";
    if (type->view != ORRERY_FLECS_COMPONENT && type->view != ORRERY_FLECS_PAIRS)
        return NULL;
    if (type->id == EcsPrefab || type->id == EcsDisabled)
        return "\"imported\":{\"meaning\":\"inactive\"}";
    if (type->id == EcsIsA)
        return "\"imported\":{\"meaning\":\"prefab\"}";
    return orrery_flecs_is_inherited(type->state->world, type->entity) ? "\"imported\":{\"meaning\":\"inherited\"}"
                                                                       : NULL;
}

static inline void orrery_flecs_lay_out_pairs(orrery_flecs_type* type, orrery_flecs_layout* layout)
{
    orrery_flecs* state = type->state;
    if (orrery_flecs_value_type(state, type->entity) && !ecs_has_id(state->world, type->entity, EcsPairIsTag))
        type->data = orrery_flecs_type_for(state, ORRERY_FLECS_PART, type->entity);
    ecs_strbuf_appendstr(&layout->json,
                         "\"type\":\"list\",\"of\":{\"fields\":[{\"name\":\"target\",\"type\":\"entity\"}");
    if (type->data)
        ecs_strbuf_append(&layout->json, ",{\"name\":\"data\",%s}", orrery_layout_of(type->data->recorded));
    ecs_strbuf_appendstr(&layout->json, "]}");
    if (type->data && !orrery_size_of(type->data->recorded))
        type->data = NULL;
}

static inline void orrery_flecs_declare(orrery_flecs_type* type)
{
    orrery_flecs* state = type->state;
    orrery_flecs_layout layout;
    orrery_type_desc desc;
    ecs_os_zeromem(&layout);
    ecs_os_zeromem(&desc);
    if (type->view == ORRERY_FLECS_PAIRS || type->view == ORRERY_FLECS_TOGGLED_OFF) {
        orrery_flecs_lay_out_pairs(type, &layout);
    } else if (!type->entity) {
        desc.role = ORRERY_BUILT_IN;
    } else {
        const ecs_entity_t value_type = type->view == ORRERY_FLECS_PART
                                            ? type->id
                                            : orrery_flecs_value_type(state, orrery_flecs_alive(state, type->id));
        desc.role = type->view == ORRERY_FLECS_SINGLETON ? ORRERY_RESOURCE : ORRERY_COMPONENT;
        desc.size = value_type ? orrery_flecs_size(state, value_type) : 0;
        desc.symbol = value_type ? ecs_get_symbol(state->world, value_type) : NULL;
#ifdef FLECS_META
        if (value_type)
            orrery_flecs_lay_out(state, &layout, value_type, 1, 0);
        if (value_type && orrery_flecs_debug_info_knows_more(state, value_type, &layout, &desc)) {
            ecs_strbuf_reset(&layout.json);
            layout.parts.count = 0;
        }
#endif
    }
    char* name = orrery_flecs_name_of(type);
    char* json = ecs_strbuf_get(&layout.json);
    desc.name = name;
    desc.scan = type->view == ORRERY_FLECS_PART ? NULL : orrery_flecs_scan;
    desc.context = type;
    desc.layout = json;
    desc.parts = (const orrery_part*)layout.parts.array;
    desc.part_count = (size_t)layout.parts.count;
    desc.extra = orrery_flecs_meaning_of(type);
    type->recorded = orrery_add_type(state->probe, &desc);
    ecs_os_free(name);
    ecs_os_free(json);
    ecs_os_free(layout.parts.array);
}

/* The id is an entity, a flag, a pair whose target is the type of its value, or 0 where the view says all. */
static inline orrery_flecs_type* orrery_flecs_type_for(orrery_flecs* state, orrery_flecs_view view, ecs_id_t id)
{
    orrery_flecs_type* type = (orrery_flecs_type*)orrery_flecs_find(&state->type_of[view], id);
    if (type && (type->id == type->entity || !type->entity || ecs_is_alive(state->world, type->entity)))
        return type;
    type = ecs_os_calloc_t(orrery_flecs_type);
    type->state = state;
    type->view = view;
    type->id = id;
    type->entity = orrery_flecs_is_pair(id) ? ecs_pair_first(state->world, id) : id & ECS_COMPONENT_MASK;
#if ORRERY_FLECS_SINCE(1, 0)
    type->is_loose = type->entity && ecs_has_id(state->world, type->entity, EcsDontFragment);
#endif
    *ecs_map_ensure(&state->type_of[view], id) = (uintptr_t)type;
    ORRERY_FLECS_PUSH(state->types, orrery_flecs_type*) = type;
    orrery_flecs_declare(type);
    return type;
}

/* Tables */

static inline orrery_flecs_holding* orrery_flecs_hold(orrery_flecs_type* type, const orrery_flecs_table* table,
                                                      int32_t index)
{
    ecs_vec_t* holdings = &type->holdings;
    if (holdings->count == 0 || ORRERY_FLECS_AT(*holdings, orrery_flecs_holding, holdings->count - 1).table != table) {
        orrery_flecs_holding* fresh = &ORRERY_FLECS_PUSH(*holdings, orrery_flecs_holding);
        fresh->table = table;
        fresh->ids = ecs_table_get_type(table->table)->array + index;
        fresh->column = ecs_table_type_to_column_index(table->table, index);
    }
    orrery_flecs_holding* holding = &ORRERY_FLECS_AT(*holdings, orrery_flecs_holding, holdings->count - 1);
    ++holding->id_count;
    return holding;
}

static inline void orrery_flecs_list_pair(orrery_flecs* state, const orrery_flecs_table* table, int32_t index,
                                          ecs_id_t id)
{
    const ecs_entity_t first =
        orrery_flecs_is_pair(id) ? orrery_flecs_alive(state, ECS_PAIR_FIRST(id)) : id & ECS_ID_FLAGS_MASK;
    const ecs_entity_t target = orrery_flecs_alive(state, id);
    if (!first || !target || first == ecs_id(EcsIdentifier) || first == ecs_id(EcsPoly) || first == EcsChildOf)
        return;
    orrery_flecs_type* type = orrery_flecs_type_for(state, ORRERY_FLECS_PAIRS, first);
    orrery_flecs_holding* holding = orrery_flecs_hold(type, table, index);
    if (!type->data && !orrery_flecs_is_union(id))
        holding->stamp = ((holding->stamp + target) * 0x9E3779B97F4A7C15U) | ECS_PAIR;
    if (first == ECS_TOGGLE)
        orrery_flecs_hold(orrery_flecs_type_for(state, ORRERY_FLECS_TOGGLED_OFF, 0), table, index)->is_mixed = 1;
    else if (type->entity && orrery_flecs_value_type(state, target) && ecs_get_typeid(state->world, id) == target &&
             target != first)
        orrery_flecs_hold(orrery_flecs_type_for(state, ORRERY_FLECS_COMPONENT, id), table, index);
}

static inline void orrery_flecs_list_component(orrery_flecs* state, const orrery_flecs_table* table, int32_t index,
                                               ecs_entity_t id, int has_types)
{
    const int holds_itself = has_types && ecs_get_table(state->world, id) == table->table;
    if (holds_itself && ecs_has_id(state->world, id, EcsModule) && orrery_flecs_size(state, id) == 1)
        return; /* The empty struct of a C++ module. */
    orrery_flecs_hold(orrery_flecs_type_for(state, ORRERY_FLECS_COMPONENT, id), table, index)->is_mixed = has_types;
    if (holds_itself && orrery_flecs_value_type(state, id))
        orrery_flecs_type_for(state, ORRERY_FLECS_SINGLETON, id);
}

/* Notes which recorded types have rows in the table. Flecs's own entities have only a name and a parent, so that
 * references to them lead somewhere, and are hidden as definitions. */
static inline void orrery_flecs_list_table(orrery_flecs* state, const orrery_flecs_table* table)
{
    const ecs_type_t* ids = ecs_table_get_type(table->table);
    ecs_entity_t parent = 0;
    int has_types = 0;
    int has_parts = 0;
    int has_modules = 0;
    for (int32_t i = 0; i < ids->count; ++i) {
        const ecs_id_t id = ids->array[i];
        if (orrery_flecs_is_pair(id) && ECS_PAIR_FIRST(id) == EcsChildOf)
            parent = orrery_flecs_alive(state, id);
        has_types |= id == ecs_id(EcsComponent);
        has_modules |= id == EcsModule;
#ifdef FLECS_META
        has_parts |= id == ecs_id(EcsMember) || id == EcsConstant ||
                     (orrery_flecs_is_pair(id) && ECS_PAIR_FIRST(id) == EcsConstant);
#endif
    }
    const int is_built_in = orrery_flecs_is_built_in(state->world, parent);
    const int defines =
        is_built_in || has_types || (has_parts && parent && ecs_has(state->world, parent, EcsComponent));
    if (defines || has_modules)
        orrery_flecs_hold(orrery_flecs_type_for(state, ORRERY_FLECS_DEFINITION, 0), table, 0)->is_mixed = !defines;
    for (int32_t i = 0; i < ids->count; ++i) {
        const ecs_id_t id = ids->array[i];
        const ecs_id_t flags = id & ECS_ID_FLAGS_MASK;
        if (id == ecs_pair(ecs_id(EcsIdentifier), EcsName)) {
            orrery_flecs_hold(orrery_flecs_type_for(state, ORRERY_FLECS_NAME, 0), table, i)->stamp = !!is_built_in;
        } else if (parent && id == ecs_pair(EcsChildOf, parent)) {
            orrery_flecs_hold(orrery_flecs_type_for(state, ORRERY_FLECS_PARENT, 0), table, i)->stamp = parent;
        } else if (is_built_in || id == EcsEmpty) {
            continue;
        } else if (flags == ECS_PAIR || flags == ECS_TOGGLE || flags == ECS_AUTO_OVERRIDE) {
            orrery_flecs_list_pair(state, table, i, id);
        } else if (flags == 0 && ecs_is_alive(state->world, id)) {
            orrery_flecs_list_component(state, table, i, id, has_types);
        }
#if ORRERY_FLECS_SINCE(1, 5)
        if (id == ecs_id(EcsParent))
            orrery_flecs_hold(orrery_flecs_type_for(state, ORRERY_FLECS_PARENT, 0), table, i);
#endif
    }
}

static inline int32_t orrery_flecs_count_known(const orrery_flecs* state)
{
    int32_t count = 0;
    for (int32_t i = 0; i < state->tables.count; ++i)
        count += ecs_table_count(ORRERY_FLECS_AT(state->tables, orrery_flecs_table*, i)->table);
    for (int32_t i = 0; i < state->bare.count; ++i) {
        const ecs_entity_t entity = ORRERY_FLECS_AT(state->bare, ecs_entity_t, i);
        count += ecs_is_alive(state->world, entity) && !ecs_get_table(state->world, entity);
    }
    return count;
}

/* Goes through all entities for their tables, and says whether any is new. */
static inline int orrery_flecs_find_tables(orrery_flecs* state)
{
    const ecs_entities_t entities = ecs_get_entities(state->world);
    const int32_t known = state->tables.count;
    orrery_flecs_table* entry = NULL;
    for (int32_t i = 0; i < known; ++i)
        ORRERY_FLECS_AT(state->tables, orrery_flecs_table*, i)->is_seen = 0;
    state->bare.count = 0;
    for (int32_t i = 0; i < entities.alive_count; ++i) {
        const ecs_record_t* record = ecs_record_find(state->world, entities.ids[i]);
        if (!record->table) {
            ORRERY_FLECS_PUSH(state->bare, ecs_entity_t) = entities.ids[i];
            continue;
        }
        if (!entry || entry->table != record->table)
            entry = (orrery_flecs_table*)orrery_flecs_find(&state->table_at, (uintptr_t)record->table);
        if (!entry) {
            entry = ecs_os_calloc_t(orrery_flecs_table);
            entry->table = record->table;
            ecs_map_insert(&state->table_at, (uintptr_t)record->table, (uintptr_t)entry);
            ORRERY_FLECS_PUSH(state->tables, orrery_flecs_table*) = entry;
        }
        entry->is_seen = 1;
#if !ORRERY_FLECS_SINCE(0, 1)
        while (entry->ids.count <= ECS_RECORD_TO_ROW(record->row))
            orrery_flecs_push(&entry->ids, ECS_SIZEOF(ecs_entity_t));
        ORRERY_FLECS_AT(entry->ids, ecs_entity_t, ECS_RECORD_TO_ROW(record->row)) = entities.ids[i];
#endif
    }
    return state->tables.count != known;
}

static inline void orrery_flecs_find_loose_types(orrery_flecs* state, const orrery_flecs_table* table)
{
#if ORRERY_FLECS_SINCE(1, 0)
    const ecs_entity_t* types = NULL;
    const int32_t count = orrery_flecs_rows_of(table, &types);
    if (!ecs_table_has_id(state->world, table->table, EcsDontFragment))
        return;
    for (int32_t i = 0; i < count; ++i) {
        if (orrery_flecs_find(&state->type_of[ORRERY_FLECS_PAIRS], types[i]) ||
            orrery_flecs_is_built_in(state->world, types[i]))
            continue;
        /* Nothing tells in advance which of the two it will be used as. */
        orrery_flecs_type_for(state, ORRERY_FLECS_COMPONENT, types[i]);
        orrery_flecs_type_for(state, ORRERY_FLECS_PAIRS, types[i]);
        if (orrery_flecs_value_type(state, types[i]))
            orrery_flecs_type_for(state, ORRERY_FLECS_SINGLETON, types[i]);
    }
#else
    (void)state;
    (void)table;
#endif
}

static inline void orrery_flecs_list_tables(orrery_flecs* state, int some_are_deleted)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < state->types.count; ++i)
        ORRERY_FLECS_AT(state->types, orrery_flecs_type*, i)->holdings.count = 0;
    for (int32_t i = 0; i < state->tables.count; ++i) {
        orrery_flecs_table* table = ORRERY_FLECS_AT(state->tables, orrery_flecs_table*, i);
        if (table->is_seen || !some_are_deleted) {
            ORRERY_FLECS_AT(state->tables, orrery_flecs_table*, kept++) = table;
            orrery_flecs_list_table(state, table);
            orrery_flecs_find_loose_types(state, table);
        } else {
            ecs_map_remove(&state->table_at, (uintptr_t)table->table);
            ecs_os_free(table->ids.array);
            ecs_os_free(table);
        }
    }
    state->tables.count = kept;
}

/* How queries match */

static inline int orrery_flecs_is_a(const ecs_world_t* world, ecs_entity_t type, ecs_entity_t base)
{
    ecs_entity_t next = 0;
    for (int32_t i = 0; (next = ecs_get_target(world, type, EcsIsA, i)) != 0; ++i) {
        if (next == base || orrery_flecs_is_a(world, next, base))
            return 1;
    }
    return 0;
}

/* Lists the types that have the trait, or else that are a kind of the base. */
static inline void orrery_flecs_list_types(const orrery_flecs* state, ecs_strbuf_t* json, ecs_entity_t trait,
                                           ecs_entity_t base)
{
    ecs_strbuf_list_push(json, "[", ",");
    for (int32_t i = 0; i < state->types.count; ++i) {
        const ecs_entity_t type = ORRERY_FLECS_AT(state->types, orrery_flecs_type*, i)->entity;
        if (type && ecs_is_alive(state->world, type) &&
            (trait ? ecs_has_id(state->world, type, trait) : orrery_flecs_is_a(state->world, type, base))) {
            ecs_strbuf_list_next(json);
            orrery_flecs_quote_and_free(json, orrery_flecs_path(state->world, type));
        }
    }
    ecs_strbuf_list_pop(json, "]");
}

static inline void orrery_flecs_describe_world(orrery_flecs* state)
{
    ecs_strbuf_t json;
    ecs_os_zeromem(&json);
    ecs_strbuf_appendstr(
        &json,
        "{\"defaultComponents\":[],\"imported\":{\"format\":\"flecs\",\"dialect\":\"4\",\"parentIsOptional\":true,"
        "\"queries\":{\"typesAreEntities\":true,\"namePairs\":[\"Identifier,Name\"],\"skips\":["
        "{\"type\":\"flecs.core.Prefab\",\"reason\":\"it is a prefab\"},"
        "{\"type\":\"flecs.core.Disabled\",\"reason\":\"it is disabled\",\"needsOwnTerm\":true}],"
        "\"builtIn\":[\"flecs.core.Prefab\",\"flecs.core.Disabled\",\"flecs.core.IsA\",\"flecs.core.DependsOn\","
        "\"flecs.core.SlotOf\",\"toggle\",\"auto_override\"],");
    ecs_strbuf_append(&json,
                      "\"%s\":true,\"transitive\":", ORRERY_FLECS_SINCE(1, 5) ? "listsAllChildren" : "namesMatchCase");
    orrery_flecs_list_types(state, &json, EcsTransitive, 0);
    ecs_strbuf_appendstr(&json, ",\"reflexive\":");
    orrery_flecs_list_types(state, &json, EcsReflexive, 0);
#if ORRERY_FLECS_SINCE(1, 1)
    ecs_strbuf_appendstr(&json, ",\"singletons\":");
    orrery_flecs_list_types(state, &json, EcsSingleton, 0);
#endif
    ecs_strbuf_list_push(&json, ",\"subtypes\":{", ",");
    for (int32_t i = 0; i < state->types.count; ++i) {
        const orrery_flecs_type* type = ORRERY_FLECS_AT(state->types, orrery_flecs_type*, i);
        const int is_first =
            type->view == ORRERY_FLECS_COMPONENT ||
            (type->view == ORRERY_FLECS_PAIRS && !orrery_flecs_find(&state->type_of[ORRERY_FLECS_COMPONENT], type->id));
        if (is_first && type->id == type->entity && ecs_is_alive(state->world, type->id) &&
            ecs_id_in_use(state->world, ecs_pair(EcsIsA, type->id))) {
            ecs_strbuf_list_next(&json);
            orrery_flecs_quote_and_free(&json, orrery_flecs_path(state->world, type->id));
            ecs_strbuf_appendch(&json, ':');
            orrery_flecs_list_types(state, &json, 0, type->id);
        }
    }
    ecs_strbuf_list_pop(&json, "}}}}");
    char* text = orrery_flecs_take(&json);
    orrery_describe_world(state->probe, text);
    ecs_os_free(text);
    state->types_described = state->types.count;
}

/* The tables are known if they hold all entities, so a steady game pays for no search. */
static inline void orrery_flecs_discover(orrery_probe* probe, void* context)
{
    orrery_flecs* state = (orrery_flecs*)context;
    const ecs_world_info_t* info = state->info;
    const int32_t alive = ecs_get_entities(state->world).alive_count;
    const int some_are_deleted = info->table_delete_total != state->tables_deleted;
    /* While it is read-only, Flecs moves entities only to name them or to register a type. */
    const int64_t now =
        ecs_stage_is_readonly(state->world) ? (info->merge_count_total << 32) + info->table_create_total + alive : -1;
    (void)probe;
    if (now < 0 || now != state->checked_at || some_are_deleted) {
        const int is_unsure = some_are_deleted || !ORRERY_FLECS_SINCE(0, 1) || orrery_flecs_count_known(state) != alive;
        if (is_unsure && (orrery_flecs_find_tables(state) || some_are_deleted))
            orrery_flecs_list_tables(state, some_are_deleted);
        state->tables_deleted = info->table_delete_total;
        state->checked_at = now;
        state->knows_loose = 0;
    }
    if (state->types_described != state->types.count)
        orrery_flecs_describe_world(state);
}

/* Observers may change the world, so while they would run at once they wait until the probe has returned. */
static inline void orrery_flecs_edited(orrery_type* recorded, uint64_t entity, void* context)
{
    orrery_flecs* state = (orrery_flecs*)context;
    const ecs_id_t id = ((const orrery_flecs_type*)orrery_context_of(recorded))->id;
    ecs_world_t* stage = ecs_get_stage(state->world, 0);
    if (ecs_is_deferred(stage)) {
        ecs_modified_id(stage, entity ? entity : id, id);
    } else {
        ORRERY_FLECS_PUSH(state->edits, ecs_id_t) = entity ? entity : id;
        ORRERY_FLECS_PUSH(state->edits, ecs_id_t) = id;
    }
}

static inline void orrery_flecs_announce_edits(orrery_flecs* state)
{
    for (int32_t i = 0; i < state->edits.count; i += 2) {
        const ecs_id_t* edit = &ORRERY_FLECS_AT(state->edits, ecs_id_t, i);
        if (ecs_is_alive(state->world, edit[0]) && ecs_owns_id(state->world, edit[0], edit[1]))
            ecs_modified_id(ecs_get_stage(state->world, 0), edit[0], edit[1]);
    }
    state->edits.count = 0;
}

/* A system's query, in Orrery's query text */

static inline ecs_entity_t orrery_flecs_fixed(const ecs_world_t* world, const ecs_term_ref_t* ref)
{
    const ecs_entity_t entity = ref->id & EcsIsEntity ? ECS_TERM_REF_ID(ref) : 0;
    return entity && ecs_is_alive(world, entity) ? entity : 0;
}

static inline void orrery_flecs_spell_entity(const ecs_world_t* world, ecs_strbuf_t* text, ecs_entity_t entity)
{
    char* path = orrery_flecs_path(world, entity);
    const size_t plain = strspn(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.");
    ecs_strbuf_append(text, path[plain] ? "`%s`" : "%s", path);
    ecs_os_free(path);
}

static inline void orrery_flecs_spell_ref(const ecs_world_t* world, ecs_strbuf_t* text, const ecs_term_ref_t* ref)
{
    const ecs_entity_t id = ECS_TERM_REF_ID(ref);
    const ecs_entity_t entity = orrery_flecs_fixed(world, ref);
    if (id == EcsWildcard || id == EcsAny)
        ecs_strbuf_appendch(text, id == EcsAny ? '_' : '*');
    else if (ref->id & EcsIsVariable)
        ecs_strbuf_append(text, "$%s", id == EcsThis || !ref->name ? "this" : ref->name);
    else if (entity && (ecs_get_name(world, entity) || !ECS_GENERATION(entity)))
        orrery_flecs_spell_entity(world, text, entity);
    else if (entity)
        ecs_strbuf_append(text, "#%uv%u", (unsigned)(uint32_t)entity, (unsigned)ECS_GENERATION(entity));
    else if (ref->name)
        ecs_strbuf_append(text, "\"%s\"", ref->name);
    else
        ecs_strbuf_appendstr(text, "#0");
}

static inline int orrery_flecs_is_singleton(const ecs_world_t* world, const ecs_term_t* term)
{
    const ecs_entity_t source = orrery_flecs_fixed(world, &term->src);
    return source && source == term->id && ecs_get_typeid(world, source);
}

/* Such as "self|up Rel", without what Flecs assumes anyway. Empty for a plain term. */
static inline char* orrery_flecs_spell_source(const ecs_world_t* world, const ecs_term_t* term)
{
    const ecs_flags64_t reach = term->src.id & EcsTraverseFlags;
    const int is_assumed = orrery_flecs_is_inherited(world, orrery_flecs_fixed(world, &term->first))
                               ? reach == (EcsSelf | EcsUp) && term->trav == EcsIsA
                               : reach == EcsSelf;
    ecs_strbuf_t text;
    ecs_os_zeromem(&text);
    if (orrery_flecs_is_singleton(world, term))
        return ecs_os_strdup("$");
    ecs_strbuf_list_push(&text, "", "|");
    if (!ecs_term_match_this(term)) {
        ecs_strbuf_list_next(&text);
        orrery_flecs_spell_ref(world, &text, &term->src);
    }
    if (!is_assumed && !ecs_term_match_0(term)) {
        if (reach & EcsSelf)
            ecs_strbuf_list_appendstr(&text, "self");
        if (reach & (EcsUp | EcsCascade))
            ecs_strbuf_list_appendstr(&text, reach & EcsCascade ? "cascade" : "up");
        if (reach & EcsDesc)
            ecs_strbuf_list_appendstr(&text, "desc");
        if ((reach & (EcsUp | EcsCascade)) && term->trav && term->trav != EcsChildOf) {
            ecs_strbuf_appendch(&text, ' ');
            orrery_flecs_spell_entity(world, &text, term->trav);
        }
    }
    ecs_strbuf_list_pop(&text, "");
    return orrery_flecs_take(&text);
}

static inline void orrery_flecs_spell_id(const ecs_world_t* world, ecs_strbuf_t* text, const ecs_term_t* term)
{
    const int is_pair = ecs_term_ref_is_set(&term->second);
    char* source = orrery_flecs_spell_source(world, term);
    ecs_strbuf_appendstr(text, is_pair && !*source ? "(" : "");
    orrery_flecs_spell_ref(world, text, &term->first);
    if (*source)
        ecs_strbuf_append(text, "(%s", is_pair || !ecs_term_match_0(term) ? source : "");
    if (is_pair) {
        ecs_strbuf_appendstr(text, ", ");
        orrery_flecs_spell_ref(world, text, &term->second);
    }
    ecs_strbuf_appendstr(text, is_pair || *source ? ")" : "");
    ecs_os_free(source);
}

static inline void orrery_flecs_spell_term(const ecs_world_t* world, ecs_strbuf_t* text, const ecs_term_t* term,
                                           int starts_chain)
{
    static const char* const signs[] = {"", "", "!", "?", "and|", "or|", "not|"};
    const ecs_entity_t first = orrery_flecs_fixed(world, &term->first);
    const int is_negated = term->oper == EcsNot;
    if (first == EcsScopeOpen || first == EcsScopeClose) {
        ecs_strbuf_append(text, "%s%c", is_negated ? "!" : "", first == EcsScopeOpen ? '{' : '}');
    } else if (first == EcsPredMatch) {
        orrery_flecs_spell_ref(world, text, &term->src);
        ecs_strbuf_append(text, " ~= \"%s%s\"", is_negated ? "!" : "", term->second.name);
    } else if (first == EcsPredEq) {
        orrery_flecs_spell_ref(world, text, &term->src);
        ecs_strbuf_appendstr(text, is_negated ? " != " : " == ");
        orrery_flecs_spell_ref(world, text, &term->second);
    } else if (term->id == ecs_pair(EcsChildOf, 0) && term->oper == EcsAnd && starts_chain) {
        ecs_strbuf_appendstr(text, "!flecs.core.ChildOf("); /* Flecs keeps !(ChildOf, *) in that form. */
        orrery_flecs_spell_ref(world, text, &term->src);
        ecs_strbuf_appendstr(text, ", _)");
    } else {
        if (starts_chain && (term->inout == EcsIn || term->inout == EcsOut))
            ecs_strbuf_appendstr(text, term->inout == EcsIn ? "[in] " : "[out] ");
        ecs_strbuf_appendstr(text, starts_chain && term->inout == EcsInOut ? "[inout] " : "");
        ecs_strbuf_appendstr(text, signs[term->oper]);
        orrery_flecs_spell_id(world, text, term);
    }
}

/* Declares the term's type, and says whether query text can take the term. */
static inline int orrery_flecs_note_term(orrery_flecs* state, orrery_unit* unit, const ecs_query_t* query,
                                         const ecs_term_t* term)
{
    const ecs_world_t* world = state->world;
    const ecs_entity_t first = orrery_flecs_fixed(world, &term->first);
    const ecs_entity_t second = orrery_flecs_fixed(world, &term->second);
    if (ECS_TERM_REF_ID(&term->first) == EcsWildcard || ECS_TERM_REF_ID(&term->first) == EcsAny ||
        first == EcsScopeOpen || first == EcsScopeClose || first == EcsPredEq || first == EcsPredMatch ||
        first == EcsChildOf || term->id == ecs_pair(ecs_id(EcsIdentifier), EcsName) || term->oper >= EcsAndFrom)
        return 1;
    if (!first || first == EcsPredLookup || first == ecs_id(EcsIdentifier) || first == ecs_id(EcsPoly) ||
        (term->flags_ & EcsTermIsMember) || ((term->id & ECS_ID_FLAGS_MASK) && !orrery_flecs_is_pair(term->id)))
        return 0;
    if (term->trav && term->trav != EcsChildOf)
        orrery_flecs_type_for(state, ORRERY_FLECS_PAIRS, term->trav);
    orrery_flecs_view view = ecs_term_ref_is_set(&term->second) ? ORRERY_FLECS_PAIRS : ORRERY_FLECS_COMPONENT;
    view = orrery_flecs_is_singleton(world, term) ? ORRERY_FLECS_SINGLETON : view;
    const orrery_flecs_type* type = orrery_flecs_type_for(state, view, first);
    if (second != first && orrery_flecs_value_type(state, second) && ecs_get_typeid(world, term->id) == second)
        type = orrery_flecs_type_for(state, ORRERY_FLECS_COMPONENT, term->id);

    /* As Flecs's pipeline reads it: unless it says, a term writes the entity's own value, and reads anyone else's. */
    const int is_implied =
        term->inout == EcsInOutDefault && term->oper != EcsNot && (query->data_fields >> term->field_index & 1U);
    const int is_own = ecs_term_match_this(term) && (term->src.id & EcsSelf);
    if (term->inout == EcsInOut || term->inout == EcsOut || (is_implied && is_own))
        orrery_unit_uses(unit, type->recorded, 1);
    else if (is_implied || (term->inout == EcsIn && term->oper != EcsNot))
        orrery_unit_uses(unit, type->recorded, 0);
    return 1;
}

static inline void orrery_flecs_describe_query(orrery_flecs* state, ecs_strbuf_t* json, orrery_unit* unit,
                                               const ecs_query_t* query)
{
    ecs_strbuf_t text;
    int names_prefab = 0;
    int names_disabled = 0;
    ecs_os_zeromem(&text);
    ecs_strbuf_list_push(&text, "", ", ");
    ecs_strbuf_list_push(json, ",\"queries\":[{\"needsCode\":[", ",");
    for (int32_t i = 0; i < query->term_count;) {
        /* A chain or a scope is taken or left as a whole. */
        ecs_strbuf_t whole;
        int is_taken = 1;
        int scopes = 0;
        int is_chained = 0;
        ecs_os_zeromem(&whole);
        for (const char* joint = ""; joint && i < query->term_count; ++i) {
            const ecs_term_t* term = &query->terms[i];
            const ecs_entity_t first = ECS_TERM_REF_ID(&term->first);
            ecs_strbuf_appendstr(&whole, first == EcsScopeClose ? "" : joint);
            orrery_flecs_spell_term(state->world, &whole, term, !is_chained);
            is_taken &= orrery_flecs_note_term(state, unit, query, term);
            names_prefab |= term->id == EcsPrefab;
            names_disabled |= term->id == EcsDisabled;
            scopes += (first == EcsScopeOpen) - (first == EcsScopeClose);
            is_chained = term->oper == EcsOr;
            joint = first == EcsScopeOpen ? "" : ", ";
            joint = is_chained ? " || " : joint;
            joint = is_chained || scopes ? joint : NULL;
        }
        char* spelled = orrery_flecs_take(&whole);
        ecs_strbuf_list_next(is_taken ? &text : json);
        if (is_taken)
            ecs_strbuf_appendstr(&text, spelled);
        else
            orrery_flecs_quote(json, spelled);
        ecs_os_free(spelled);
    }
    if ((query->flags & EcsQueryMatchPrefab) && !names_prefab)
        ecs_strbuf_list_appendstr(&text, "?flecs.core.Prefab");
    if ((query->flags & EcsQueryMatchDisabled) && !names_disabled)
        ecs_strbuf_list_appendstr(&text, "?flecs.core.Disabled");
    ecs_strbuf_list_pop(&text, "");
    ecs_strbuf_list_pop(json, "],\"text\":");
    orrery_flecs_quote_and_free(json, orrery_flecs_take(&text));
    ecs_strbuf_appendstr(json, "}]");
}

/* The list of systems */

static inline ecs_system_t* orrery_flecs_system_at(const ecs_world_t* world, ecs_entity_t entity)
{
    const EcsPoly* poly = ecs_is_alive(world, entity) ? ecs_get_pair(world, entity, EcsPoly, EcsSystem) : NULL;
    return poly ? (ecs_system_t*)poly->poly : NULL;
}

/* A phase of the game's own comes just after the one that it depends on. */
static inline void orrery_flecs_find_phase(const orrery_flecs* state, orrery_flecs_system* system)
{
    const ecs_entity_t phases[] = {EcsPreFrame,   EcsOnLoad,     EcsPostLoad, EcsPreUpdate, EcsOnUpdate,
                                   EcsOnValidate, EcsPostUpdate, EcsPreStore, EcsOnStore,   EcsPostFrame};
    int32_t depth = 0;
    system->phase = -1;
    for (ecs_entity_t phase = system->entity; (phase = ecs_get_target(state->world, phase, EcsDependsOn, 0)) != 0;) {
        for (int32_t i = 0; i < 10 && system->phase < 0; ++i)
            system->phase = phase == phases[i] ? (i * 100) + depth : -1;
        depth += phase != EcsOnStart;
    }
    /* Those that no phase holds come last, in the order in which they first ran. */
    const int has_phase = ecs_has_pair(state->world, system->entity, EcsDependsOn, EcsWildcard);
    system->rank = has_phase ? depth : INT32_MAX + (int64_t)(system->first_run ? system->first_run : UINT32_MAX);
    system->phase = system->phase < 0 ? 0 : system->phase;
}

static inline int orrery_flecs_by_rank(const void* left, const void* right)
{
    const orrery_flecs_system* one = *(const orrery_flecs_system* const*)left;
    const orrery_flecs_system* other = *(const orrery_flecs_system* const*)right;
    if (one->rank != other->rank)
        return one->rank < other->rank ? -1 : 1;
    return (one->entity > other->entity) - (one->entity < other->entity);
}

/* Says why the pipeline leaves the system out though it is enabled, if something along the relationship does that. */
static inline int orrery_flecs_describe_obstacle(const ecs_world_t* world, ecs_strbuf_t* json, ecs_entity_t entity,
                                                 ecs_entity_t along)
{
    while ((entity = ecs_get_target(world, entity, along, 0)) != 0 && !ecs_has_id(world, entity, EcsDisabled)) {
    }
    if (!entity)
        return 0;
    ecs_strbuf_t text;
    char* path = orrery_flecs_path(world, entity);
    ecs_os_zeromem(&text);
    ecs_strbuf_append(&text, "It %s %s, which is disabled.", along == EcsChildOf ? "is in" : "depends on", path);
    ecs_os_free(path);
    ecs_strbuf_appendstr(json, ",\"problem\":");
    orrery_flecs_quote_and_free(json, orrery_flecs_take(&text));
    return 1;
}

static inline orrery_unit* orrery_flecs_unit(const orrery_flecs* state, const orrery_flecs_system* system,
                                             const char* prefix)
{
    ecs_strbuf_t text;
    char* path = system->is_built_in || !ecs_is_alive(state->world, system->entity)
                     ? NULL
                     : orrery_flecs_path(state->world, system->entity);
    ecs_os_zeromem(&text);
    const char* nameless = system->is_built_in ? "Flecs's own" : "a deleted system";
    ecs_strbuf_append(&text, "%s%s", prefix, path ? path : nameless);
    char* name = orrery_flecs_take(&text);
    orrery_unit* unit = orrery_unit_named(state->probe, name);
    ecs_os_free(path);
    ecs_os_free(name);
    return unit;
}

static inline void orrery_flecs_describe_system(orrery_flecs* state, orrery_flecs_system* system)
{
    const ecs_world_t* world = state->world;
    const ecs_system_t* own = orrery_flecs_system_at(world, system->entity);
    ecs_strbuf_t json;
    ecs_os_zeromem(&json);
    system->unit = orrery_flecs_unit(state, system, "");
    if (own->immediate)
        orrery_unit_compares_all(system->unit);
    if (system->is_built_in)
        return;
    ecs_strbuf_append(&json, "\"exclusive\":true,\"phase\":%d,\"enabled\":%s", system->phase,
                      ecs_has_id(world, system->entity, EcsDisabled) ? "false" : "true");
    if (!orrery_flecs_describe_obstacle(world, &json, system->entity, EcsChildOf))
        orrery_flecs_describe_obstacle(world, &json, system->entity, EcsDependsOn);
    if (ecs_has_pair(world, system->entity, EcsDependsOn, EcsOnStart))
        ecs_strbuf_appendstr(&json, ",\"once\":true");
    if (own->query->term_count)
        orrery_flecs_describe_query(state, &json, system->unit, own->query);
    char* text = orrery_flecs_take(&json);
    orrery_describe_unit(system->unit, text);
    ecs_os_free(text);
}

static inline void orrery_flecs_describe_systems(orrery_flecs* state)
{
    ecs_vec_t units;
    int32_t kept = 0;
    ecs_os_zeromem(&units);
    for (int32_t i = 0; i < state->systems.count; ++i) {
        orrery_flecs_system* system = ORRERY_FLECS_AT(state->systems, orrery_flecs_system*, i);
        const int exists = orrery_flecs_system_at(state->world, system->entity) != NULL;
        if (exists)
            orrery_flecs_find_phase(state, system);
        if (exists || system == state->last) {
            ORRERY_FLECS_AT(state->systems, orrery_flecs_system*, kept++) = system;
        } else {
            ecs_map_remove(&state->system_of, system->entity);
            ecs_os_free(system);
        }
    }
    state->systems.count = kept;
    qsort(state->systems.array, (size_t)kept, sizeof(orrery_flecs_system*), orrery_flecs_by_rank);
    for (int32_t i = 0; i < kept; ++i) {
        orrery_flecs_system* system = ORRERY_FLECS_AT(state->systems, orrery_flecs_system*, i);
        const ecs_system_t* own = orrery_flecs_system_at(state->world, system->entity);
        if (!own)
            continue;
        orrery_flecs_describe_system(state, system);
        if (!system->is_built_in || (own->immediate && system->first_run))
            ORRERY_FLECS_PUSH(units, orrery_unit*) = system->unit;
        if (system->merge && system->merge_frame + 1 >= state->frame)
            ORRERY_FLECS_PUSH(units, orrery_unit*) = system->merge;
    }
    orrery_place_units(state->probe, (orrery_unit* const*)units.array, (size_t)units.count);
    ecs_os_free(units.array);
    state->pipeline_builds = state->info->pipeline_build_count_total;
}

/* Marks */

static inline int64_t orrery_flecs_commands(const ecs_world_info_t* info)
{
    return info->cmd.add_count + info->cmd.remove_count + info->cmd.delete_count + info->cmd.clear_count +
           info->cmd.set_count + info->cmd.ensure_count + info->cmd.modified_count + info->cmd.event_count +
           info->cmd.other_count + info->cmd.batched_command_count;
}

/* Flecs has no hook at a merge, so it is found out afterwards. */
static inline void orrery_flecs_credit_merge(orrery_flecs* state)
{
    orrery_flecs_system* last = state->last;
    if (state->has_unseen_runs) {
        if (state->pipeline_builds < 0)
            orrery_flecs_describe_systems(state);
        orrery_credit(state->probe, orrery_unit_named(state->probe, "systems on the game's own threads"));
    } else if (last && (state->info->merge_count_total != state->merges ||
                        orrery_flecs_commands(state->info) != state->commands)) {
        if (!last->merge) {
            char json[64];
            ecs_os_snprintf(json, sizeof json, "\"sync\":true,\"exclusive\":true,\"phase\":%d", last->phase);
            last->merge = orrery_flecs_unit(state, last, "merge after ");
            orrery_describe_unit(last->merge, json);
        }
        last->merge_frame = state->frame;
        orrery_credit(state->probe, last->merge);
    } else {
        return;
    }
    state->has_unseen_runs = 0;
    state->last = NULL;
}

static inline void orrery_flecs_close_frame(orrery_flecs* state)
{
    orrery_flecs_credit_merge(state);
    orrery_close_frame(state->probe);
    state->last = NULL;
    state->is_in_frame = 0;
    if (++state->frame == 4) /* The merges of the start leave the list. */
        state->pipeline_builds = -1;
}

static inline void orrery_flecs_after_frame(ecs_world_t* world, void* context)
{
    orrery_flecs* state = (orrery_flecs*)context;
    (void)world;
    state->awaits_frame_end = 0;
    state->time_at_frame_end = state->info->world_time_total;
    state->flecs_frames = state->info->frame_count_total;
    if (state->probe) {
        orrery_flecs_close_frame(state);
        orrery_flecs_announce_edits(state);
    }
}

/* False if Flecs has begun no frame. */
static inline int orrery_flecs_await_frame_end(orrery_flecs* state, ecs_world_t* stage, int is_by_hand)
{
#if ORRERY_FLECS_SINCE(0, 3)
    const int has_frame = (ecs_world_get_flags(state->world) & EcsWorldFrameInProgress) != 0;
    (void)is_by_hand;
#else
    const int has_frame = state->info->world_time_total > state->time_at_frame_end
                              ? !is_by_hand || state->info->frame_count_total == state->flecs_frames
                              : !is_by_hand && state->info->time_scale <= 0;
#endif
    if (has_frame && !state->awaits_frame_end)
        ecs_run_post_frame(stage, orrery_flecs_after_frame, state);
    state->awaits_frame_end |= has_frame;
    return has_frame;
}

/* Flecs's own systems change nothing that is recorded, unless they are immediate, as that of the REST server is. */
static inline int orrery_flecs_is_marked(const orrery_flecs_system* system, const ecs_system_t* own)
{
    return !system->is_built_in || own->immediate;
}

static inline void orrery_flecs_begin(orrery_flecs* state, orrery_flecs_system* system, const ecs_system_t* own)
{
    const int is_by_hand = own->last_frame != state->info->frame_count_total + 1 ||
                           !(own->immediate || ecs_stage_is_readonly(state->world));
    /* Without Flecs's frames, one ends when a system comes round again. */
    if (!orrery_flecs_await_frame_end(state, ecs_get_stage(state->world, 0), is_by_hand) && state->is_in_frame &&
        system->frame == state->frame)
        orrery_flecs_close_frame(state);
    orrery_flecs_credit_merge(state);
    if (state->is_in_frame && (is_by_hand || state->is_by_hand))
        orrery_catch_up(state->probe);
    if (!system->first_run) {
        system->first_run = ++state->runs;
        state->pipeline_builds = system->rank > INT32_MAX ? -1 : state->pipeline_builds;
    }
    if (state->pipeline_builds != state->info->pipeline_build_count_total)
        orrery_flecs_describe_systems(state);
    if (!state->is_in_frame)
        orrery_open_frame(state->probe);
    state->is_in_frame = 1;
    state->is_by_hand = is_by_hand;
    system->frame = state->frame;
    if (is_by_hand) /* The game's own code may follow it. */
        orrery_unit_compares_all(system->unit);
    if (orrery_flecs_is_marked(system, own))
        orrery_begin(state->probe, system->unit);
    orrery_flecs_announce_edits(state);
}

static inline void orrery_flecs_end(orrery_flecs* state, orrery_flecs_system* system, int is_marked)
{
    if (is_marked)
        orrery_end(state->probe);
    if (is_marked || !state->last)
        state->last = system;
    state->merges = state->info->merge_count_total;
    state->commands = orrery_flecs_commands(state->info);
}

/* Running a system */

static inline void orrery_flecs_note_rows(orrery_flecs_worker* worker, const ecs_iter_t* it)
{
    for (int32_t i = 0; worker && i < it->count; ++i)
        ORRERY_FLECS_PUSH(worker->ids, ecs_entity_t) = it->entities[i];
}

static inline bool orrery_flecs_next_for_worker(ecs_iter_t* it)
{
    const orrery_flecs* state = orrery_flecs_of(it->real_world);
    it->next = ecs_worker_next; /* It checks that. */
    const bool has_more = ecs_worker_next(it);
    it->next = orrery_flecs_next_for_worker;
    if (has_more)
        orrery_flecs_note_rows(&ORRERY_FLECS_AT(state->workers, orrery_flecs_worker, ecs_stage_get_id(it->world)), it);
    return has_more;
}

/* Does what Flecs would have done without the wrapper. Returns the rows, or tells them to the worker. */
static inline uint64_t orrery_flecs_run_plainly(ecs_iter_t* it, ecs_run_action_t run, orrery_flecs_worker* worker)
{
    ecs_iter_t* query = it->chain_it ? it->chain_it : it;
    const ecs_iter_action_t action = it->callback;
    uint64_t rows = 0;
    if (run) {
        /* A C++ delegate goes through `next`, but C may call Flecs's function by its name. */
        if (worker && it->run_ctx && it->next == ecs_worker_next)
            it->next = orrery_flecs_next_for_worker;
        run(it);
        return (uint64_t)it->frame_offset;
    }
    it->next = it == query ? ecs_query_next : ecs_worker_next; /* Flecs gives a `run` another. */
    if (query->query->term_count == 0) {
        action(query);
        return 0;
    }
    while (it->next(it)) {
        rows += (uint64_t)it->count;
        orrery_flecs_note_rows(worker, it);
        action(it);
    }
    /* After a `run` whose query matches nothing, Flecs would finish the iterator a second time. */
    query->fini = NULL;
    query->world = NULL;
    return rows;
}

static inline void orrery_flecs_meet(orrery_flecs* state)
{
    ecs_os_mutex_lock(state->mutex);
    const uint64_t meeting = state->meetings;
    if (++state->arrivals == ecs_get_stage_count(state->world)) {
        state->arrivals = 0;
        ++state->meetings;
        orrery_flecs_hooks.broadcast(state->all_arrived);
    }
    while (state->meetings == meeting)
        ecs_os_cond_wait(state->all_arrived, state->mutex);
    ecs_os_mutex_unlock(state->mutex);
}

/* Workers would run on into the next system, so they wait while the main thread compares. */
static inline void orrery_flecs_run_together(orrery_flecs* state, orrery_flecs_system* system, ecs_iter_t* it,
                                             int32_t stage)
{
    orrery_flecs_worker* workers = (orrery_flecs_worker*)state->workers.array;
    orrery_flecs_worker* worker = &workers[stage];
    const ecs_system_t* own = orrery_flecs_system_at(state->world, system->entity);
    const int is_marked = orrery_flecs_is_marked(system, own);
    if (stage == 0)
        orrery_flecs_begin(state, system, own);
    orrery_flecs_meet(state);
    worker->is_running = 1;
    worker->ids.count = 0;
    worker->start = orrery_now(state->probe);
    orrery_flecs_run_plainly(it, system->run, worker);
    worker->end = orrery_now(state->probe);
    worker->is_running = 0;
    orrery_flecs_meet(state);
    if (stage != 0)
        return;
    for (int32_t i = 0; is_marked && i < ecs_get_stage_count(state->world); ++i) {
        const size_t count = (size_t)workers[i].ids.count;
        orrery_batch(state->probe, (unsigned)i, workers[i].start, workers[i].end, workers[i].ids.array, count);
        orrery_count_rows(state->probe, count);
    }
    orrery_flecs_end(state, system, is_marked);
}

/* The world cannot be compared while threads that the game runs by itself may be writing to it. */
static inline int orrery_flecs_is_on_own_thread(const orrery_flecs* state, const ecs_iter_t* it, int32_t stage)
{
#if ORRERY_FLECS_SINCE(0, 3)
    if (ecs_world_get_flags(state->world) & EcsWorldMultiThreaded)
        return 1;
#endif
    return state->mutex && (stage != 0 || it->chain_it);
}

/* Takes the place of each system's `run`. One that runs within another is a part of that. */
static inline void orrery_flecs_run(ecs_iter_t* it)
{
    orrery_flecs* state = orrery_flecs_of(it->real_world);
    orrery_flecs_system* system = (orrery_flecs_system*)orrery_flecs_find(&state->system_of, it->system);
    const int32_t stage = ecs_stage_get_id(it->world);
    const int has_workers = stage >= 0 && state->workers_woken == state->info->merge_count_total;
    const int is_nested =
        state->is_running || (has_workers && ORRERY_FLECS_AT(state->workers, orrery_flecs_worker, stage).is_running);
    if (has_workers && it->chain_it && !is_nested) { /* They must all meet, even if the recording has just ended. */
        orrery_flecs_run_together(state, system, it, stage);
    } else if (is_nested || !state->probe || !orrery_game) {
        orrery_flecs_run_plainly(it, system->run, NULL);
    } else if (orrery_flecs_is_on_own_thread(state, it, stage)) {
        ecs_os_mutex_lock(state->mutex);
        state->has_unseen_runs = 1;
        orrery_flecs_await_frame_end(state, it->world, 1);
        ecs_os_mutex_unlock(state->mutex);
        orrery_flecs_run_plainly(it, system->run, NULL);
    } else {
        const ecs_system_t* own = orrery_flecs_system_at(state->world, system->entity);
        const int is_marked = orrery_flecs_is_marked(system, own);
        state->is_running = 1;
        orrery_flecs_begin(state, system, own);
        const uint64_t rows = orrery_flecs_run_plainly(it, system->run, NULL);
        orrery_count_rows(state->probe, is_marked ? rows : 0);
        orrery_flecs_end(state, system, is_marked);
        state->is_running = 0;
    }
}

/* Hooks */

static inline void orrery_flecs_wrap(orrery_flecs* state, ecs_entity_t entity)
{
    ecs_system_t* own = orrery_flecs_system_at(state->world, entity);
    if (!own || !own->query)
        return;
    orrery_flecs_system* system = (orrery_flecs_system*)orrery_flecs_find(&state->system_of, entity);
    if (!system) {
        system = ecs_os_calloc_t(orrery_flecs_system);
        system->entity = entity;
        system->is_built_in = orrery_flecs_is_built_in(state->world, entity);
        ecs_map_insert(&state->system_of, entity, (uintptr_t)system);
        ORRERY_FLECS_PUSH(state->systems, orrery_flecs_system*) = system;
    }
    if (own->run != orrery_flecs_run)
        system->run = own->run;
    own->run = orrery_flecs_run;
    state->pipeline_builds = -1;
}

/* Flecs calls this when it has made or changed a system. An observer would do, but is an entity. */
static inline void orrery_flecs_on_poly(ecs_iter_t* it)
{
    orrery_flecs* state = orrery_flecs_of(it->real_world);
    for (int32_t i = 0; state && state->probe && i < it->count; ++i)
        orrery_flecs_wrap(state, it->entities[i]);
}

/* Only this tells a pipeline's workers, which all run each system, from the game's own threads, which need not. */
static inline void orrery_flecs_broadcast(ecs_os_cond_t condition)
{
    orrery_flecs* state = orrery_flecs_hooks.worlds;
    if (state && state->probe && orrery_game && !state->is_running && ecs_stage_is_readonly(state->world) &&
        state->workers_woken != state->info->merge_count_total && ecs_get_stage_count(state->world) > 1) {
        while (state->workers.count < ecs_get_stage_count(state->world))
            orrery_flecs_push(&state->workers, ECS_SIZEOF(orrery_flecs_worker));
        state->workers_woken = state->info->merge_count_total;
    }
    orrery_flecs_hooks.broadcast(condition);
}

/* Flecs's clock stands still while Orrery holds the game, so that a pause gives no huge delta_time. */
static inline uint64_t orrery_flecs_now(void)
{
    return orrery_flecs_hooks.now() - orrery_time_held(orrery_flecs_hooks.clock);
}

static inline void orrery_flecs_get_time(ecs_time_t* time)
{
    orrery_flecs_hooks.get_time(time);
    const uint64_t now =
        ((uint64_t)time->sec * 1000000000U) + time->nanosec - orrery_time_held(orrery_flecs_hooks.clock);
    time->sec = (uint32_t)(now / 1000000000U);
    time->nanosec = (uint32_t)(now % 1000000000U);
}

static inline uint64_t orrery_flecs_notice_now(void)
{
    orrery_flecs_hooks.get_time = NULL;
    return orrery_flecs_hooks.now();
}

static inline void orrery_flecs_hook_os(orrery_probe* probe)
{
    ecs_time_t time;
    if (orrery_flecs_hooks.clock)
        return;
    orrery_flecs_hooks.clock = probe;
    orrery_flecs_hooks.now = ecs_os_api.now_;
    orrery_flecs_hooks.get_time = ecs_os_api.get_time_;
    orrery_flecs_hooks.broadcast = ecs_os_api.cond_broadcast_;
    if (ecs_os_api.now_) {
        /* The usual get_time asks `now`, and must not take the time off twice. */
        ecs_os_api.now_ = orrery_flecs_notice_now;
        if (ecs_os_api.get_time_)
            ecs_os_api.get_time_(&time);
        ecs_os_api.now_ = orrery_flecs_now;
    }
    if (orrery_flecs_hooks.get_time)
        ecs_os_api.get_time_ = orrery_flecs_get_time;
    if (orrery_flecs_hooks.broadcast)
        ecs_os_api.cond_broadcast_ = orrery_flecs_broadcast;
}

/* Flecs has deleted most entities by now, so the world is not looked at. */
static inline void orrery_flecs_detach(ecs_world_t* world, void* context)
{
    orrery_flecs* state = (orrery_flecs*)context;
    orrery_flecs** link = &orrery_flecs_hooks.worlds;
    if (state->probe)
        orrery_stop();
    while (*link != state)
        link = &(*link)->next;
    *link = state->next;
    for (int32_t i = 0; i < state->systems.count; ++i) {
        orrery_flecs_system* system = ORRERY_FLECS_AT(state->systems, orrery_flecs_system*, i);
        ecs_system_t* own = orrery_flecs_system_at(world, system->entity);
        if (own && own->run == orrery_flecs_run)
            own->run = system->run;
        ecs_os_free(system);
    }
    for (int32_t i = 0; i < state->tables.count; ++i) {
        ecs_os_free(ORRERY_FLECS_AT(state->tables, orrery_flecs_table*, i)->ids.array);
        ecs_os_free(ORRERY_FLECS_AT(state->tables, orrery_flecs_table*, i));
    }
    for (int32_t i = 0; i < state->types.count; ++i) {
        ecs_os_free(ORRERY_FLECS_AT(state->types, orrery_flecs_type*, i)->holdings.array);
        ecs_os_free(ORRERY_FLECS_AT(state->types, orrery_flecs_type*, i));
    }
    for (int32_t i = 0; i < state->workers.count; ++i)
        ecs_os_free(ORRERY_FLECS_AT(state->workers, orrery_flecs_worker, i).ids.array);
    const ecs_vec_t lists[] = {state->systems, state->tables, state->types, state->workers,
                               state->scratch, state->edits,  state->bare,  state->loose};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; ++i)
        ecs_os_free(lists[i].array);
    for (int view = 0; view < ORRERY_FLECS_VIEWS; ++view)
        ecs_map_fini(&state->type_of[view]);
    ecs_map_fini(&state->table_at);
    ecs_map_fini(&state->system_of);
    if (state->mutex) {
        ecs_os_mutex_free(state->mutex);
        ecs_os_cond_free(state->all_arrived);
    }
    ecs_os_free(state);
}

/* Records this world, if Orrery started the game or ORRERY_RECORD names a file. Otherwise it does nothing. */
static inline void orrery_flecs_attach(ecs_world_t* world)
{
    if (orrery_flecs_of(world))
        return;
    orrery_flecs* state = ecs_os_calloc_t(orrery_flecs);
    orrery_engine engine;
    ecs_os_zeromem(&engine);
    engine.id_size = sizeof(ecs_entity_t);
    engine.index_bits = 32;
    engine.version_bits = 16;
    engine.scan_entities = orrery_flecs_scan_entities;
    engine.context = state;
    engine.handles = "ecs_entity_t;flecs::entity_t;flecs::entity;flecs::entity_view";
    engine.defers = 1;
    engine.discover = orrery_flecs_discover;
    engine.edited = orrery_flecs_edited;
    state->probe = orrery_start(&engine);
    if (!state->probe) {
        ecs_os_free(state);
        return;
    }
    state->world = world;
    state->info = ecs_get_world_info(world);
    state->frame = 1;
    state->time_at_frame_end = state->info->world_time_total;
    state->flecs_frames = state->info->frame_count_total;
    state->checked_at = state->pipeline_builds = state->workers_woken = -1;
    for (int view = 0; view < ORRERY_FLECS_VIEWS; ++view)
        ecs_map_init(&state->type_of[view], NULL);
    ecs_map_init(&state->table_at, NULL);
    ecs_map_init(&state->system_of, NULL);
    if (ecs_os_has_threading() || ecs_os_has_task_support()) {
        state->mutex = ecs_os_mutex_new();
        state->all_arrived = ecs_os_cond_new();
    }
    if (orrery_flecs_hooks.worlds)
        orrery_flecs_hooks.worlds->probe = NULL;
    state->next = orrery_flecs_hooks.worlds;
    orrery_flecs_hooks.worlds = state;
    orrery_flecs_hook_os(state->probe);
    ecs_atfini(world, orrery_flecs_detach, state);

    /* Queries need these whether or not anything has them. */
    orrery_flecs_type_for(state, ORRERY_FLECS_COMPONENT, EcsPrefab);
    orrery_flecs_type_for(state, ORRERY_FLECS_COMPONENT, EcsDisabled);
    orrery_flecs_type_for(state, ORRERY_FLECS_PAIRS, EcsIsA);

    /* ecs_set_hooks refuses a component that is in use. */
    ECS_CONST_CAST(ecs_type_info_t*, ecs_get_type_info(world, ecs_id(EcsPoly)))->hooks.on_set = orrery_flecs_on_poly;
    const ecs_entities_t entities = ecs_get_entities(world);
    for (int32_t i = 0; i < entities.alive_count; ++i)
        orrery_flecs_wrap(state, entities.ids[i]);
}

#endif

#endif
