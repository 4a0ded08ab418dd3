/* The Orrery probe: what a game compiles in, with orrery_probe.c. See games.md and probe.md in the manual.
 * Define ORRERY_OFF, and all of it compiles away. One thread at a time may call it, except where it says otherwise. */
#ifndef ORRERY_PROBE_H
#define ORRERY_PROBE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct orrery_probe orrery_probe;
typedef struct orrery_type orrery_type;
typedef struct orrery_unit orrery_unit; /* A system, or whatever else is blamed as one, such as a merge. */

/* Fields */

typedef enum orrery_kind {
    ORRERY_BOOL,
    ORRERY_I8,
    ORRERY_I16,
    ORRERY_I32,
    ORRERY_I64,
    ORRERY_U8,
    ORRERY_U16,
    ORRERY_U32,
    ORRERY_U64,
    ORRERY_F32,
    ORRERY_F64,
    ORRERY_ENTITY,      /* One of the engine's ids. */
    ORRERY_CHARS,       /* An array of char, up to its first zero. */
    ORRERY_STRING,      /* A char pointer, which may be null. */
    ORRERY_BYTES,       /* `size` bytes that lie as the recording has them. */
    ORRERY_BITS,        /* A bit field, recorded as an integer of `size` bytes. */
    ORRERY_SIGNED_BITS, /* The same, with a sign. */
    ORRERY_WRITTEN      /* Whatever `write` puts. */
} orrery_kind;

/* Records the value at that address by the orrery_put functions. */
typedef void orrery_writer(orrery_probe* probe, const void* value, const void* context);

/* A piece of a value in the game's memory. A value is recorded as its parts, in order. */
typedef struct orrery_part {
    orrery_kind kind;
    size_t offset;
    size_t size;
    unsigned first_bit; /* From the lowest of the byte at `offset`; below 8. */
    unsigned bit_count;
    orrery_writer* write;
    const void* context;
} orrery_part;

/* Types and their rows */

typedef enum orrery_role { ORRERY_COMPONENT, ORRERY_RESOURCE, ORRERY_EVENT, ORRERY_BUILT_IN } orrery_role;

/* Gives all of the type's rows, by any number of calls of orrery_rows or orrery_span_of. It must change nothing. */
typedef void orrery_scanner(orrery_type* type, void* context);

typedef struct orrery_type_desc {
    const char* name;     /* If null, that of the symbol. For ORRERY_BUILT_IN, one such as "orrery.Name". */
    size_t size;          /* 0 for a tag, or ORRERY_UNKNOWN_SIZE. */
    orrery_scanner* scan; /* Null for a type that is only a part of others, for orrery_put_value. It is not recorded. */
    void* context;
    orrery_role role;

    /* Where the fields come from. Those of orrery_declare_field join these, or take their place. */
    const char* symbol; /* Its name in the debug info, with dots or colons. If null, `name`. */
    const void* vtable; /* Or it is the first argument of the template `holder` in the class with this vtable. */
    const char* holder;
    const char* layout; /* Or JSON members that give the recorded type, as "\"fields\":[...]", and its parts. */
    const orrery_part* parts;
    size_t part_count;

    const char* extra; /* Further JSON members of its declaration. */
} orrery_type_desc;

#define ORRERY_UNKNOWN_SIZE ((size_t)-1)

/* Rows that lie together. Spans are compared with those of the last scan in the order of the calls, so a steady order
 * is quickest, and any order is right. */
typedef struct orrery_span {
    const void* ids; /* Null for a resource's one row, or where a row's position is its id. */
    size_t count;
    const void* values;
    size_t stride; /* Between two values. With 0, every row has the first. */
    int indirect;  /* `values` leads to a pointer to each. A null one stands for no row. */

    /* If it is set, this records each row in place of the type's parts. Such values cannot be edited. */
    void (*write_row)(orrery_probe* probe, size_t row, const void* context);
    const void* context;
    uint64_t stamp; /* Unless it is 0, the rows' values are taken to stay for as long as it does. */
} orrery_span;

/* Rows of an engine that notes in a tick when each was last written. */
typedef struct orrery_ticked {
    const void* ids; /* A resource's one row has any id that is not none. */
    size_t count;
    const void* values;
    const uint32_t* ticks; /* Null if no value can have changed in its place. */
    uint32_t since;        /* A row with an earlier tick has not been written since the last mark. */
    int indirect;
    int has_same_ids;
    int is_flat;      /* A value's own bytes tell whether it has changed, even where a writer records it. */
    int doubts_ticks; /* The values' own bytes are compared, whatever their ticks say. */
    int doubts_bytes; /* So is the memory that they own. */
} orrery_ticked;

/* The ticks of a span of no more rows than this are always doubted. */
enum { ORRERY_FEW_ROWS = 256 };

/* The engine */

typedef struct orrery_engine {
    /* An id has 4 or 8 bytes: its index in the lowest bits, and then its version. */
    unsigned id_size;
    unsigned index_bits;
    unsigned version_bits;
    int counts_from_zero; /* The highest index then stands for no entity. Otherwise 0 does. */

    orrery_scanner* scan_entities; /* Gives the ids of the living, with no values. */
    void* context;

    const char* handles; /* The names of the types that hold an id, with a semicolon between two. */
    int defers;          /* No entity comes or goes within a system, unless the system is told to compare everything. */

    /* Each may be null. */
    void (*discover)(orrery_probe* probe, void* context); /* Adds new types. It comes before each comparison. */
    void (*edited)(orrery_type* type, uint64_t id, void* context);
    /* Makes an edit in place of the probe, from the value as the recording has it. Returns why it cannot, or null. */
    const char* (*assign)(orrery_type* type, uint64_t id, const void* value, size_t size, void* context);

    int touches; /* It knows what may have changed, so only the types given to orrery_touch are compared. */
} orrery_engine;

/* Takes bytes of a plain recording, and returns 0 if it cannot. */
typedef int orrery_sink(const void* bytes, size_t size, void* context);

/* Shapes */

typedef enum orrery_shape_kind {
    ORRERY_SHAPE_LINE,
    ORRERY_SHAPE_ARROW,
    ORRERY_SHAPE_BOX,
    ORRERY_SHAPE_SPHERE,
    ORRERY_SHAPE_TEXT
} orrery_shape_kind;

/* A colour is 0xRRGGBB, or this for that of the system that draws. */
#define ORRERY_SYSTEM_COLOR 0xFFFFFFFFU

typedef struct orrery_shape {
    orrery_shape_kind kind;
    uint32_t color;
    double at[3];     /* Where a line or an arrow starts; the centre of any other. */
    double extent[3]; /* Where a line or an arrow ends; the whole size of a box; and first, the radius of a sphere. */
    const char* text; /* It may be null. */
} orrery_shape;

#ifndef ORRERY_OFF

/* The probe of the game's marks. Null unless the game is being recorded. */
extern orrery_probe* orrery_game;

/* Connects to the Orrery that started the game, or else opens the file that ORRERY_RECORD or orrery_record_to names.
 * Returns orrery_game, which is null if there is neither. A further call goes on with another world. */
orrery_probe* orrery_start(const orrery_engine* engine);
void orrery_record_to(const char* path);

/* Lets go of the world, without another look at it. The recording ends when the game does. */
void orrery_stop(void);

/* Whatever the game changes from here to the next mark is this system's. The first one begins a frame. */
#define orrery_system(name) (orrery_game ? orrery_begin(orrery_game, orrery_unit_named(orrery_game, name)) : (void)0)
#define orrery_end_system() (orrery_game ? orrery_end(orrery_game) : (void)0)
#define orrery_end_frame() (orrery_game ? orrery_close_frame(orrery_game) : (void)0)

/* A line on the timeline, as by printf. Any thread may send one. */
#define orrery_log(...) (orrery_game ? orrery_log_line(orrery_game, __VA_ARGS__) : (void)0)

/* Shapes for the viewport, in the world's coordinates. A flat game gives 0 for z. Any thread may draw.
 *
 *     orrery_draw_line(x, y, z, to_x, to_y, to_z, color)
 *     orrery_draw_arrow(x, y, z, to_x, to_y, to_z, color)
 *     orrery_draw_box(x, y, z, size_x, size_y, size_z, color)   around its centre
 *     orrery_draw_sphere(x, y, z, radius, color)
 *     orrery_draw_text(x, y, z, color, format, ...)             as by printf */
#define orrery_draw_line(...) (orrery_game ? orrery_add_pair(orrery_game, ORRERY_SHAPE_LINE, __VA_ARGS__) : (void)0)
#define orrery_draw_arrow(...) (orrery_game ? orrery_add_pair(orrery_game, ORRERY_SHAPE_ARROW, __VA_ARGS__) : (void)0)
#define orrery_draw_box(...) (orrery_game ? orrery_add_pair(orrery_game, ORRERY_SHAPE_BOX, __VA_ARGS__) : (void)0)
#define orrery_draw_sphere(...) (orrery_game ? orrery_add_sphere(orrery_game, __VA_ARGS__) : (void)0)
#define orrery_draw_text(...) (orrery_game ? orrery_add_label(orrery_game, __VA_ARGS__) : (void)0)

/* Gives a type one field, before the first mark that sees the type. It may be an array of that kind. */
#define ORRERY_FIELD(Type, member, kind)                                                                               \
    orrery_declare_plain(#Type, sizeof(Type), #member, kind, offsetof(Type, member), sizeof(((Type*)0)->member))

/* Records a variable as a resource. Its type's name gives the fields. */
#define ORRERY_WATCH(name, Type, address) orrery_watch_memory(orrery_game, name, #Type, address, sizeof(Type))

/* Never null, unless the probe is. */
orrery_type* orrery_add_type(orrery_probe* probe, const orrery_type_desc* desc);
/* Values side by side, or null for a tag. */
void orrery_rows(orrery_type* type, const void* ids, size_t count, const void* values);
/* The same, where the caller knows that each id is one more than the last. Only the first is compared and sent. */
void orrery_consecutive_rows(orrery_type* type, const void* ids, size_t count, const void* values);
void orrery_span_of(orrery_type* type, const orrery_span* given);

/* While the world's bytes, times the systems of a frame, come to no more than this, everything is compared after each
 * system. It is 16 MiB at first. */
void orrery_set_budget(orrery_probe* probe, uint64_t bytes);

/* The rest is for adapters. A probe that has lost its recording does nothing, and stays valid. */

/* A probe of one's own, apart from orrery_game. Null if there is no memory. */
orrery_probe* orrery_open(const orrery_engine* engine, orrery_sink* sink, void* context);
void orrery_free(orrery_probe* probe);
/* Why it has stopped recording, or null if it has not. */
const char* orrery_problem(const orrery_probe* probe);

void orrery_declare_plain(const char* symbol, size_t type_size, const char* name, orrery_kind kind, size_t offset,
                          size_t size);
/* `layout` is as in orrery_type_desc. Without a name, this only tells the type's size. */
void orrery_declare_field(const char* symbol, size_t type_size, const char* name, const char* layout,
                          const orrery_part* part);
/* Warns if the game is to be recorded, and this comes too early for it. */
int orrery_is_attached(const char* name);
void orrery_watch_memory(orrery_probe* probe, const char* name, const char* symbol, void* address, size_t size);

/* For a type that was added with a layout but no parts, before its first rows. */
void orrery_set_parts(orrery_type* type, size_t size, const orrery_part* parts, size_t count);
/* The name of the function at that address in the debug info, or an empty one. It holds until the next call. */
const char* orrery_function_at(orrery_probe* probe, const void* address);

/* The bytes of one value, or 0 if they are not known or none is recorded. */
size_t orrery_size_of(const orrery_type* type);
/* JSON members, as in orrery_type_desc. */
const char* orrery_layout_of(const orrery_type* type);
void* orrery_context_of(const orrery_type* type);
/* JSON for the World message. It is sent if it is new. */
void orrery_describe_world(orrery_probe* probe, const char* json);

void orrery_put_bytes(orrery_probe* probe, const void* bytes, size_t size);
void orrery_put_count(orrery_probe* probe, uint64_t count);
void orrery_put_text(orrery_probe* probe, const char* text, size_t size);
void orrery_put_entity(orrery_probe* probe, uint64_t id);
void orrery_put_value(orrery_probe* probe, const orrery_type* type, const void* value);

/* It is listed once it has run or been placed. Null only if the probe has stopped, which every function accepts. */
orrery_unit* orrery_unit_named(orrery_probe* probe, const char* name);
/* JSON members of its entry in the Systems message, but for its name, reads and writes. */
void orrery_describe_unit(orrery_unit* unit, const char* json);
void orrery_unit_uses(orrery_unit* unit, orrery_type* type, int writes);
/* For one that may change anything: all is compared before and after it. */
void orrery_unit_compares_all(orrery_unit* unit);
/* These take the place of the list. Any other joins it when it runs, after the one that ran last. */
void orrery_place_units(orrery_probe* probe, orrery_unit* const* units, size_t count);

/* Each of these is a mark: it compares, and the game may be made to wait in it. */
void orrery_open_frame(orrery_probe* probe);
void orrery_begin(orrery_probe* probe, orrery_unit* unit);
void orrery_end(orrery_probe* probe);
/* For a unit that has run unannounced, since the last mark. */
void orrery_credit(orrery_probe* probe, orrery_unit* unit);
void orrery_close_frame(orrery_probe* probe);
/* Makes a moment of what has changed outside the systems, if anything has. */
void orrery_catch_up(orrery_probe* probe);

/* For an engine that touches. */

void orrery_touch(orrery_type* type);
/* A scanner gives all its spans in the same order each time, even empty ones. Returns whether any value was sent. */
int orrery_ticked_rows(orrery_type* type, const orrery_ticked* rows);
/* Where in the source these rows were written. With no ids, all that have changed. */
void orrery_place(orrery_type* type, const char* place, const void* ids, size_t count);
/* The unit that applies what this one has queued. It is never listed. */
orrery_unit* orrery_commands_of(orrery_unit* unit);
/* A mark as orrery_begin is, but with no wait before it, and no moment unless something is changed or drawn. */
void orrery_begin_quietly(orrery_probe* probe, orrery_unit* unit);
/* The unit that has begun leaves no moment either, unless it changes or draws something. */
void orrery_hush(orrery_probe* probe);
/* Why it did not run at its last turn, or an empty text if it did. */
void orrery_skip(orrery_unit* unit, const char* reason);
/* What the unit that has begun has failed with. */
void orrery_fail(orrery_probe* probe, const char* failure);
/* The same, for one that will never end. */
void orrery_fail_now(orrery_probe* probe, const char* failure);
/* A unit that has run beside others since the last mark. The next mark must be orrery_blame. */
void orrery_ran(orrery_probe* probe, orrery_unit* unit, unsigned thread, uint64_t start, uint64_t end);
/* A mark that blames what has changed on those units. With words, on one of what they describe instead; and the ticks
 * of the types that have changed are not trusted again. */
void orrery_blame(orrery_probe* probe, const char* words);

/* A part of the work of the unit that has begun. Calls in a row for one thread make one batch. */
void orrery_batch(orrery_probe* probe, unsigned thread, uint64_t start, uint64_t end, const void* ids, size_t count);
void orrery_count_rows(orrery_probe* probe, uint64_t rows);
void orrery_log_line(orrery_probe* probe, const char* format, ...);

/* Any thread may call these. The unit is one that runs beside others, for orrery_ran; null stands for whichever has
 * begun. */
void orrery_add_shape(orrery_probe* probe, orrery_unit* unit, const orrery_shape* shape);
void orrery_add_pair(orrery_probe* probe, orrery_shape_kind kind, double x, double y, double z, double extent_x,
                     double extent_y, double extent_z, uint32_t color);
void orrery_add_sphere(orrery_probe* probe, double x, double y, double z, double radius, uint32_t color);
void orrery_add_label(orrery_probe* probe, double x, double y, double z, uint32_t color, const char* format, ...);

/* Nanoseconds, on a clock that stands still within marks. Any thread may ask, while none is in a mark. */
uint64_t orrery_now(const orrery_probe* probe);
/* For how many the game has been held. Any thread may ask at any time. */
uint64_t orrery_time_held(const orrery_probe* probe);

/* Right after orrery_open_frame: the start of a recording that this frame's bytes can follow, in place of all before.
 */
void orrery_write_keyframe(orrery_probe* probe, orrery_sink* sink, void* context);

#else

#define orrery_game ((orrery_probe*)0)
#define orrery_start(...) (0 ? (void)(__VA_ARGS__) : (void)0, orrery_game)
#define orrery_record_to(path) ((void)0)
#define orrery_stop() ((void)0)
#define orrery_system(name) ((void)0)
#define orrery_end_system() ((void)0)
#define orrery_end_frame() ((void)0)
#define orrery_log(...) ((void)0)
#define orrery_draw_line(...) ((void)0)
#define orrery_draw_arrow(...) ((void)0)
#define orrery_draw_box(...) ((void)0)
#define orrery_draw_sphere(...) ((void)0)
#define orrery_draw_text(...) ((void)0)
#define ORRERY_FIELD(Type, member, kind) ((void)0)
#define ORRERY_WATCH(name, Type, address) ((void)0)
#define orrery_add_type(probe, ...) (0 ? (void)(probe), (void)(__VA_ARGS__) : (void)0)
#define orrery_rows(type, ids, count, values) (0 ? (void)(type), (void)(ids), (void)(count), (void)(values) : (void)0)
#define orrery_consecutive_rows orrery_rows
#define orrery_span_of(type, ...) (0 ? (void)(type), (void)(__VA_ARGS__) : (void)0)
#define orrery_set_budget(probe, bytes) ((void)0)

#endif

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && (__cplusplus >= 201703L || (defined(_MSVC_LANG) && _MSVC_LANG >= 201703L))
#ifndef ORRERY_OFF

#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>

namespace orrery_detail {

/* As the compiler spells it. It needs no RTTI. */
template <class T>
std::string type_name()
{
#ifdef _MSC_VER
    const std::string_view text = __FUNCSIG__;
    const size_t start = text.find("type_name<") + 10;
    return std::string(text.substr(start, text.rfind(">(") - start));
#else
    const std::string_view text = __PRETTY_FUNCTION__;
    const size_t start = text.find("T = ") + 4;
    const size_t end = text.find(';', start);
    return std::string(text.substr(start, (end == std::string_view::npos ? text.size() - 1 : end) - start));
#endif
}

template <class T>
inline constexpr bool is_text = std::is_convertible_v<const T&, std::string_view>;

/* An adapter sets it for its engine's ids, with `id_of` to read one. */
template <class T, class = void>
struct handle : std::false_type {};

template <class T, class = void>
struct is_range : std::false_type {};
template <class T>
struct is_range<T, std::void_t<decltype(std::begin(std::declval<const T&>()))>> : std::true_type {};

/* A struct at the bottom of it gets its fields as a type of its own, which is `inner`. */
template <class T>
std::string layout_of(const orrery_type*& inner)
{
    if constexpr (handle<T>::value) {
        return R"("type":"entity")";
    } else if constexpr (is_text<T>) {
        return R"("type":"string")";
    } else if constexpr (std::is_enum_v<T>) {
        return layout_of<std::underlying_type_t<T>>(inner);
    } else if constexpr (std::is_same_v<T, bool>) {
        return R"("type":"bool")";
    } else if constexpr (std::is_arithmetic_v<T>) {
        static_assert(sizeof(T) <= 8, "A recorded number has at most 64 bits.");
        const char* sign = std::is_signed_v<T> ? "i" : "u";
        return std::string("\"type\":\"") + (std::is_integral_v<T> ? sign : "f") + std::to_string(8 * sizeof(T)) + "\"";
    } else if constexpr (is_range<T>::value) {
        using element = std::remove_cv_t<std::remove_reference_t<decltype(*std::begin(std::declval<const T&>()))>>;
        return R"("type":"list","of":{)" + layout_of<element>(inner) + '}';
    } else {
        static_assert(std::is_class_v<T>, "A pointer cannot be recorded, unless it is a text.");
        const std::string symbol = type_name<T>();
        orrery_type_desc desc{};
        desc.symbol = symbol.c_str();
        desc.size = sizeof(T);
        inner = orrery_add_type(orrery_game, &desc);
        return orrery_layout_of(inner);
    }
}

template <class T>
void put(orrery_probe* probe, const T& value, const orrery_type* element)
{
    if constexpr (handle<T>::value) {
        orrery_put_entity(probe, handle<T>::id_of(value));
    } else if constexpr (std::is_pointer_v<T>) {
        put(probe, std::string_view(value ? value : ""), element);
    } else if constexpr (is_text<T>) {
        orrery_put_text(probe, std::string_view(value).data(), std::string_view(value).size());
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        orrery_put_bytes(probe, &value, sizeof value);
    } else if constexpr (is_range<T>::value) {
        orrery_put_count(probe, static_cast<uint64_t>(std::distance(std::begin(value), std::end(value))));
        for (const auto& item : value)
            put(probe, item, element);
    } else {
        orrery_put_value(probe, element, &value);
    }
}

template <class Member>
void declare(const std::string& symbol, size_t type_size, const char* name, size_t offset)
{
    const orrery_type* inner = nullptr;
    const std::string layout = layout_of<Member>(inner);
    orrery_part part{ORRERY_WRITTEN, offset, sizeof(Member), 0, 0, nullptr, inner};
    part.write = [](orrery_probe* probe, const void* value, const void* context) {
        put(probe, *static_cast<const Member*>(value), static_cast<const orrery_type*>(context));
    };
    /* These lie in the value itself, so they are quick to compare, and can be edited. */
    if constexpr (handle<Member>::value)
        part.kind = std::is_enum_v<Member> ? ORRERY_ENTITY : ORRERY_WRITTEN;
    else if constexpr (std::is_arithmetic_v<Member> || std::is_enum_v<Member>)
        part.kind = ORRERY_BYTES;
    else if constexpr (std::is_array_v<Member> && is_text<Member>)
        part.kind = ORRERY_CHARS;
    orrery_declare_field(symbol.c_str(), type_size, name, layout.c_str(), &part);
}

} // namespace orrery_detail

/* Gives a type one field: a number, a text, an entity, a struct, or a container of those. It comes after attaching, and
 * before the first mark that sees the type. */
template <class Type, class Member>
void orrery_field(const char* name, Member Type::* member)
{
    if (!orrery_is_attached(name))
        return;
    alignas(Type) static const unsigned char room[sizeof(Type)] = {};
    const auto* place = reinterpret_cast<const unsigned char*>(&(reinterpret_cast<const Type*>(room)->*member));
    orrery_detail::declare<std::remove_cv_t<Member>>(orrery_detail::type_name<Type>(), sizeof(Type), name,
                                                     static_cast<size_t>(place - room));
}

/* Records a variable as a resource, after attaching. It must live for as long as the game sets marks. */
template <class T>
void orrery_watch(const char* name, T& variable)
{
    static_assert(!std::is_const_v<T>, "An edit writes to the variable, so it cannot be const.");
    if (!orrery_is_attached(name))
        return;
    const std::string symbol = orrery_detail::type_name<T>();
    if constexpr (std::is_arithmetic_v<T> || orrery_detail::is_text<T> || orrery_detail::is_range<T>::value)
        orrery_detail::declare<T>(symbol, sizeof(T), "value", 0);
    orrery_watch_memory(orrery_game, name, symbol.c_str(), &variable, sizeof(T));
}

#else

#define orrery_field(...) ((void)0)
#define orrery_watch(...) ((void)0)

#endif
#endif

#endif
