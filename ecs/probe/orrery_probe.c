/* The Orrery probe. It compares bytes and sends what has changed; Orrery does the rest. It is C99, and valid C++.
 * What it writes is described in recording-format.md, and how it talks to Orrery in probe.md. */
#if !defined(_WIN32) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): so that the game need set no flag. */
#endif
#if defined(_MSC_VER) && !defined(_CRT_SECURE_NO_WARNINGS)
#define _CRT_SECURE_NO_WARNINGS
#endif

#include "orrery_probe.h"

#ifndef ORRERY_OFF

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <time.h>
#include <unistd.h>
#endif

#ifdef __linux__
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The Orrery probe needs a little-endian machine."
#endif

#ifdef __GNUC__
#define SPECIALISED static inline __attribute__((always_inline))
#define TRY_LOCK(flag) (__sync_lock_test_and_set(flag, 1) == 0)
#define UNLOCK(flag) __sync_lock_release(flag)
#define LOAD(number) __atomic_load_n(number, __ATOMIC_ACQUIRE)
#define STORE(number, value) __atomic_store_n(number, value, __ATOMIC_RELEASE)
#else
#define SPECIALISED static __forceinline
#define TRY_LOCK(flag) (InterlockedExchange(flag, 1) == 0)
#define UNLOCK(flag) InterlockedExchange(flag, 0)
#define LOAD(number) (*(volatile const uint64_t*)(number))
#define STORE(number, value) (*(volatile uint64_t*)(number) = (value))
#endif

enum {
    TAG_WORLD = 1,
    TAG_TYPE,
    TAG_SYSTEMS,
    TAG_BEGIN_FRAME,
    TAG_ROWS,
    TAG_REMOVE,
    TAG_DESTROY,
    TAG_BATCH,
    TAG_END_SYSTEM,
    TAG_END_FRAME,
    TAG_MOMENT,
    TAG_LOG,
    TAG_FAILURE,
    TAG_END = 15,
    TAG_BEGIN_SYSTEM,
    TAG_COLUMNS,
    TAG_PLACES,
    TAG_SKIPPED,
    TAG_SHAPES,
    TAG_ASK = 32,
    TAG_WAITING,
    TAG_ANSWER,
    TAG_OUTPUT,
    TAG_NAME
};
enum { DO_RUN = 1, DO_STEP, DO_PAUSE, DO_EDIT, DO_LAYOUT, DO_TRAP, DO_STOP_AT };
enum { MOMENT_START, MOMENT_SYSTEM, MOMENT_EDIT = 3, MOMENT_RANGE = 6 };
enum { COUNTS_FROM_ZERO = 1, CONSECUTIVE = 2 };
enum { READS = 1, WRITES = 2, SEEN_WRITING = 4 };
enum {
    LINK_VERSION = 1,
    LAST_SLOT = (1 << 26) - 1,
    MOST_RUNS = 20000,
    MOST_FIRST_RUNS = 200,
    MOST_SHAPES = 100000,
    LONGEST_LINE = 1023,
    BLOCK_ROWS = 64,
    COLUMN_ROWS = 1024,
    FLUSH_BYTES = 1 << 15, /* So that they are still in the cache when they are copied out. */
    LONGEST_COMMAND = 1 << 24,
    RING_START = 4096,
    RING_WRITTEN = 0,
    RING_READ = 8,
    RING_COMMANDS = 16
};

static const char file_header[] = "\x89ORRERY\r\n\x1A\n\x02\0\0\0";

static const char file_end[] = {TAG_END, 0};

typedef unsigned char byte;

typedef struct buffer {
    byte* data;
    size_t size;
    size_t capacity;
} buffer;

#define ITEMS(list, Type) ((Type*)(list).data)
#define COUNT(list, Type) ((list).size / sizeof(Type))

/* A span as it was last seen. Values that own memory are kept as hashes, and among ticked rows with their bytes. */
typedef struct shadow {
    buffer ids;
    buffer values;
    size_t width;
    uint64_t stamp;
    int is_consecutive;
} shadow;

/* Shapes that wait for their moment, as a message has them. */
typedef struct drawing {
    buffer bytes;
    size_t count; /* With those beyond MOST_SHAPES, which are not kept. */
} drawing;

struct orrery_type {
    orrery_probe* probe;
    size_t number;
    buffer name;
    buffer symbol;
    buffer layout;
    buffer parts;
    size_t size;
    orrery_role role;
    orrery_scanner* scan;
    void* context;
    int is_plain;    /* It lies in memory as it is recorded. */
    buffer words;    /* If it has only numbers, but with gaps or in another order: where each four bytes of them lie. */
    int owns_memory; /* Its own bytes do not tell its value. */

    buffer shadows;
    size_t next_span;
    size_t next_position;
    size_t bytes;
    size_t since;        /* How many of the frame's runs it has been compared after. */
    uint64_t scanned_in; /* The mark. */
    int is_watched;      /* It is compared after every system, and whatever its ticks say. */
    int is_touched;
    int has_changed;
};

struct orrery_unit {
    orrery_probe* probe;
    buffer name;
    buffer description;
    buffer uses; /* A byte of flags for each type. */
    orrery_unit* successor;
    const orrery_unit* origin; /* Whose commands it applies. */
    int is_listed;
    uint64_t run_count;
    int compares_all;
    int precedes_credit; /* Something unannounced has followed it, whose changes must be told from the systems'. */
    drawing drawn;       /* While it ran beside others. */
};

typedef struct declared_field {
    struct declared_field* next;
    buffer symbol;
    buffer name;
    buffer layout;
    size_t type_size;
    orrery_part part;
} declared_field;

typedef struct edit_request {
    uint64_t id;
    const byte* value;
    size_t size;
    uint64_t engine_id;
    const char* problem;
} edit_request;

struct orrery_probe {
    orrery_engine engine;
    uint64_t index_mask;
    uint64_t version_mask;
    uint64_t null_index;
    const char* problem;

    orrery_sink* sink;
    void* sink_context;
    buffer out;
    size_t message_start;
    int is_in_rows;
    buffer declarations; /* With the next, what a keyframe repeats. */
    buffer world;

    buffer types; /* The first stands for the entities. */
    buffer parts_only;
    buffer units;
    buffer listed;
    buffer touched;
    int has_new_systems;

    uint64_t budget;
    uint64_t frame;
    uint64_t mark;
    int is_in_mark;
    int is_in_frame;
    int has_start;
    int has_gap; /* Code of no system may have run since the last mark. */
    int is_exact;
    int ends_frames; /* The game does not, so one ends when its first system comes round again. */
    int is_resending;
    int saved_errno;
    buffer runs; /* The units that have ended in this frame. */
    size_t discovered_at;
    size_t unblamed; /* How many of the last runs have not been compared after. */
    orrery_unit* running;
    int is_quiet;
    uint64_t rows;
    buffer failure;

    buffer departed;
    buffer arrived;
    buffer arrivals; /* A bit for each slot. All are 0 between two scans. */
    buffer gathered_ids;
    buffer gathered_values;

    buffer batch;
    unsigned batch_thread;
    uint64_t batch_start;
    uint64_t batch_end;
    int has_batch;

    uint64_t mark_start;
    uint64_t time_in_marks;
    uint64_t time_held;
    uint64_t frame_start;
    uint64_t unit_start;

    volatile long log_lock; /* It guards the drawings too. */
    buffer log;
    drawing drawn;

    int socket; /* -1 without Orrery. */
    int output;
    uint64_t output_size;
    uint64_t* ring;
    size_t ring_size;
    uint64_t commands; /* How many have been read. */
    buffer command;
    buffer answer;
    int is_paused;
    uint64_t stop_at; /* One more than the frame, or 0. */
    edit_request* edit;
};

orrery_probe* orrery_game;
static orrery_probe* started;
static buffer record_path;
static declared_field* declared_fields;

/* The machine */

static uint64_t clock_now(void)
{
#ifdef _WIN32
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)((double)ticks.QuadPart * 1e9 / (double)rate.QuadPart);
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((uint64_t)now.tv_sec * 1000000000U) + (uint64_t)now.tv_nsec;
#endif
}

static void hang_up(orrery_probe* probe);

static void fail(orrery_probe* probe, const char* problem)
{
    if (!probe || probe->problem)
        return;
    probe->problem = problem;
    if (probe == started && *problem)
        (void)fprintf(stderr, "orrery: the recording ends here, and the game goes on: %s\n", problem);
    if (probe == orrery_game)
        orrery_game = NULL;
    hang_up(probe);
}

/* Buffers. Once memory has run out they stay short, and the probe has stopped. */

/* Makes room for so many more bytes, and gives the first. */
static byte* reserve(orrery_probe* probe, buffer* list, size_t more)
{
    if (!list->data || more > list->capacity - list->size) {
        const size_t capacity = list->size + more + (list->size / 2) + 16;
        byte* data = capacity > more ? (byte*)realloc(list->data, capacity) : NULL;
        if (!data) {
            fail(probe, "there is no memory");
            return NULL;
        }
        list->data = data;
        list->capacity = capacity;
    }
    return list->data + list->size;
}

/* A zero follows, so that the buffer can be read as a text. */
static inline void add(orrery_probe* probe, buffer* list, const void* bytes, size_t size)
{
    byte* end = size < list->capacity - list->size ? list->data + list->size : reserve(probe, list, size + 1);
    if (!end)
        return;
    if (size)
        memcpy(end, bytes, size);
    end[size] = 0;
    list->size += size;
}

/* New bytes are zero. */
static int lengthen(orrery_probe* probe, buffer* list, size_t size)
{
    if (size <= list->size)
        return 1;
    if (!reserve(probe, list, size - list->size))
        return 0;
    memset(list->data + list->size, 0, size - list->size);
    list->size = size;
    return 1;
}

static const char* text_of(const buffer* text)
{
    return text->size ? (const char*)text->data : "";
}

static void add_text(orrery_probe* probe, buffer* list, const char* text)
{
    add(probe, list, text, text ? strlen(text) : 0);
}

static void add_decimal(orrery_probe* probe, buffer* list, size_t number)
{
    const char digit = (char)('0' + (number % 10));
    if (number >= 10)
        add_decimal(probe, list, number / 10);
    add(probe, list, &digit, 1);
}

static void add_quoted(orrery_probe* probe, buffer* list, const char* text)
{
    add_text(probe, list, "\"");
    for (; *text; ++text) {
        if (*text == '"' || *text == '\\')
            add_text(probe, list, "\\");
        add(probe, list, (byte)*text < ' ' ? " " : text, 1);
    }
    add_text(probe, list, "\"");
}

static void add_count(orrery_probe* probe, buffer* list, uint64_t count)
{
    byte bytes[10];
    size_t size = 0;
    for (; count >= 0x80; count >>= 7U)
        bytes[size++] = (byte)(count | 0x80U);
    bytes[size++] = (byte)count;
    add(probe, list, bytes, size);
}

static void* allocate(orrery_probe* probe, size_t size)
{
    void* memory = calloc(1, size);
    if (!memory)
        fail(probe, "there is no memory");
    return memory;
}

/* Messages */

void orrery_put_bytes(orrery_probe* probe, const void* bytes, size_t size)
{
    add(probe, &probe->out, bytes, size);
}

void orrery_put_count(orrery_probe* probe, uint64_t count)
{
    add_count(probe, &probe->out, count);
}

void orrery_put_text(orrery_probe* probe, const char* text, size_t size)
{
    orrery_put_count(probe, size);
    orrery_put_bytes(probe, text, size);
}

static void put_string(orrery_probe* probe, const char* text)
{
    orrery_put_text(probe, text, text ? strlen(text) : 0);
}

static void flush(orrery_probe* probe)
{
    if (!probe->problem && probe->out.size && !probe->sink(probe->out.data, probe->out.size, probe->sink_context))
        fail(probe, "it could not be written");
    probe->out.size = 0;
}

/* The length always takes four bytes, so that it can be filled in afterwards. */
static void open_message(orrery_probe* probe, int tag)
{
    const byte start[5] = {(byte)tag, 0, 0, 0, 0};
    orrery_put_bytes(probe, start, sizeof start);
    probe->message_start = probe->out.size;
}

/* So many more bytes of it will follow. */
static void close_start(orrery_probe* probe, size_t more)
{
    const size_t size = probe->out.size - probe->message_start + more;
    if (size >> 28U)
        fail(probe, "a value takes more than 256 MiB");
    for (unsigned i = 0; i < 4 && !probe->problem; ++i)
        probe->out.data[probe->message_start - 4 + i] = (byte)(((size >> (7 * i)) & 0x7FU) | (i < 3 ? 0x80U : 0));
}

static void close_message(orrery_probe* probe)
{
    close_start(probe, 0);
}

/* Many bytes go straight to the sink, which spares them a copy. */
static void put_many(orrery_probe* probe, const void* bytes, size_t size)
{
    if (size < 4096) {
        orrery_put_bytes(probe, bytes, size);
        return;
    }
    flush(probe);
    if (!probe->problem && !probe->sink(bytes, size, probe->sink_context))
        fail(probe, "it could not be written");
}

static void send_text(orrery_probe* probe, int tag, const char* text)
{
    open_message(probe, tag);
    put_string(probe, text);
    close_message(probe);
}

static void send_count(orrery_probe* probe, int tag, uint64_t count)
{
    open_message(probe, tag);
    orrery_put_count(probe, count);
    close_message(probe);
}

typedef struct reader {
    const byte* next;
    size_t left;
    int is_short;
} reader;

static uint64_t take_count(reader* in)
{
    uint64_t count = 0;
    for (unsigned shift = 0; in->left && shift < 64; shift += 7) {
        const byte next = *in->next++;
        --in->left;
        count |= (uint64_t)(next & 0x7FU) << shift;
        if (next < 0x80)
            return count;
    }
    in->is_short = 1;
    return 0;
}

static reader take_text(reader* in)
{
    const uint64_t size = take_count(in);
    reader text = {in->next, 0, 0};
    in->is_short |= size > in->left;
    text.left = in->is_short ? 0 : (size_t)size;
    in->next += text.left;
    in->left -= text.left;
    return text;
}

/* Ids and values */

SPECIALISED uint64_t number_at(const byte* bytes, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

/* As the recording has it, with 0 for none. */
static inline uint64_t recorded_id(const orrery_probe* probe, uint64_t id)
{
    const uint64_t index = id & probe->index_mask;
    const uint64_t version = (id >> probe->engine.index_bits) & probe->version_mask;
    return index == probe->null_index ? 0 : (index + (probe->null_index != 0)) | (version << 32U);
}

static uint64_t engine_id(const orrery_probe* probe, uint64_t id)
{
    const uint64_t index = (id & 0xFFFFFFFFU) - (probe->null_index != 0);
    if (id == 0)
        return probe->null_index == 0 ? 0 : probe->index_mask | (probe->version_mask << probe->engine.index_bits);
    return (index & probe->index_mask) | (((id >> 32U) & probe->version_mask) << probe->engine.index_bits);
}

void orrery_put_entity(orrery_probe* probe, uint64_t id)
{
    id = recorded_id(probe, id);
    orrery_put_bytes(probe, &id, sizeof id);
}

static int is_bit_field(const orrery_part* part)
{
    return part->kind == ORRERY_BITS || part->kind == ORRERY_SIGNED_BITS;
}

static uint64_t bits_of(const orrery_part* part, const byte* at)
{
    uint64_t number = 0;
    for (unsigned i = 0; i < 64; ++i) {
        const unsigned bit = part->first_bit + (i < part->bit_count ? i : part->bit_count - 1);
        if (i < part->bit_count || part->kind == ORRERY_SIGNED_BITS)
            number |= (uint64_t)((at[bit / 8] >> (bit % 8)) & 1) << i;
    }
    return number;
}

static void put_part(orrery_probe* probe, const orrery_part* part, const byte* value)
{
    const byte* at = value + part->offset;
    if (part->kind == ORRERY_ENTITY) {
        orrery_put_entity(probe, number_at(at, part->size));
    } else if (part->kind == ORRERY_CHARS) {
        const byte* end = (const byte*)memchr(at, 0, part->size);
        orrery_put_text(probe, (const char*)at, end ? (size_t)(end - at) : part->size);
    } else if (part->kind == ORRERY_STRING) {
        const char* text = NULL;
        memcpy((void*)&text, at, sizeof text);
        put_string(probe, text);
    } else if (part->kind == ORRERY_WRITTEN) {
        part->write(probe, at, part->context);
    } else if (is_bit_field(part)) {
        const uint64_t number = bits_of(part, at);
        orrery_put_bytes(probe, &number, part->size);
    } else {
        orrery_put_bytes(probe, at, part->size);
    }
}

void orrery_put_value(orrery_probe* probe, const orrery_type* type, const void* value)
{
    for (size_t i = 0; i < COUNT(type->parts, orrery_part); ++i)
        put_part(probe, &ITEMS(type->parts, orrery_part)[i], (const byte*)value);
}

/* Pointers and padding do not count. */
static int values_differ(const orrery_type* type, const byte* left, const byte* right)
{
    for (size_t i = 0; i < COUNT(type->parts, orrery_part); ++i) {
        const orrery_part* part = &ITEMS(type->parts, orrery_part)[i];
        const byte* one = left + part->offset;
        const byte* other = right + part->offset;
        if (is_bit_field(part)) {
            if (bits_of(part, one) != bits_of(part, other))
                return 1;
        } else if (part->kind == ORRERY_CHARS ? strncmp((const char*)one, (const char*)other, part->size) != 0
                                              : memcmp(one, other, part->size) != 0) {
            return 1;
        }
    }
    return 0;
}

static uint64_t hash_of(const byte* bytes, size_t size)
{
    uint64_t hash = size;
    for (size_t i = 0; i < size; i += 8) {
        hash = (hash ^ (size - i < 8 ? number_at(bytes + i, size - i) : number_at(bytes + i, 8))) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29U;
        hash *= 0xBF58476D1CE4E5B9U;
        hash ^= hash >> 32U;
    }
    return hash;
}

/* Comparing one type */

static void open_rows(orrery_type* type)
{
    orrery_probe* probe = type->probe;
    if (probe->is_in_rows)
        return;
    probe->is_in_rows = 1;
    open_message(probe, TAG_ROWS);
    orrery_put_count(probe, type->number);
}

static void close_rows(orrery_probe* probe)
{
    if (!probe->is_in_rows)
        return;
    probe->is_in_rows = 0;
    close_message(probe);
    if (probe->out.size >= FLUSH_BYTES)
        flush(probe);
}

static const byte* value_in(const orrery_span* span, size_t row)
{
    if (span->indirect)
        return (const byte*)((const void* const*)span->values)[row];
    return span->values ? (const byte*)span->values + (row * span->stride) : NULL;
}

static uint64_t id_in(const orrery_probe* probe, const void* ids, size_t row)
{
    const byte* bytes = (const byte*)ids;
    return probe->engine.id_size == 4 ? number_at(bytes + (row * 4), 4) : number_at(bytes + (row * 8), 8);
}

/* Sends the row if it is new or has changed, and keeps it. */
static void compare_row(orrery_type* type, const orrery_span* span, shadow* old, size_t row, int is_new)
{
    orrery_probe* probe = type->probe;
    uint64_t id = recorded_id(probe, id_in(probe, span->ids, row));
    byte* kept = old->values.data + (row * old->width);
    const byte* value = value_in(span, row);
    const int is_hashed = span->write_row || type->owns_memory;
    if (!is_hashed && old->width) {
        is_new = is_new || values_differ(type, kept, value);
        memcpy(kept, value, old->width);
    }
    if (id == 0 || (!is_new && !is_hashed))
        return;
    open_rows(type);
    const size_t start = probe->out.size;
    id = type->role == ORRERY_RESOURCE ? 0 : id;
    orrery_put_bytes(probe, &id, sizeof id);
    if (span->write_row)
        span->write_row(probe, row, span->context);
    else
        orrery_put_value(probe, type, value);
    if (is_hashed && !probe->problem) {
        const uint64_t hash = hash_of(probe->out.data + start, probe->out.size - start);
        is_new = is_new || number_at(kept, sizeof hash) != hash;
        memcpy(kept, &hash, sizeof hash);
        if (old->width > sizeof hash)
            memcpy(kept + sizeof hash, value, type->size);
    }
    if (!is_new)
        probe->out.size = start;
    type->has_changed |= is_new;
    if (probe->out.size >= FLUSH_BYTES)
        close_rows(probe);
}

SPECIALISED void note_id(orrery_probe* probe, buffer* list, uint64_t id)
{
    id = recorded_id(probe, id);
    if ((id & 0xFFFFFFFFU) > LAST_SLOT)
        fail(probe, "an entity's index is above 67,108,862");
    else if (id)
        add(probe, list, &id, sizeof id);
}

static void note_departures(orrery_probe* probe, shadow* old, size_t kept)
{
    for (size_t row = kept; row * probe->engine.id_size < old->ids.size; ++row)
        note_id(probe, &probe->departed, id_in(probe, old->ids.data, row));
    if (old->ids.size > kept * probe->engine.id_size)
        old->ids.size = kept * probe->engine.id_size;
}

SPECIALISED int are_same_32(const byte* left, const byte* right)
{
    uint64_t difference = 0;
    for (size_t at = 0; at < 32; at += 8)
        difference |= number_at(left + at, 8) ^ number_at(right + at, 8);
    return difference == 0;
}

SPECIALISED void copy_value(byte* target, const byte* value, size_t size)
{
    if (size == 8)
        memcpy(target, value, 8);
    else if (size == 16)
        memcpy(target, value, 16);
    else if (size)
        memcpy(target, value, size);
}

SPECIALISED void send_new_row(orrery_type* type, const orrery_span* span, shadow* old, size_t row, uint64_t id)
{
    orrery_probe* probe = type->probe;
    const size_t size = type->size;
    buffer* out = &probe->out;
    if (!type->is_plain || span->write_row || type->role == ORRERY_RESOURCE || !probe->is_in_rows || id == 0 ||
        out->size >= FLUSH_BYTES || out->capacity - out->size < 8 + size) {
        compare_row(type, span, old, row, 1);
        return;
    }
    memcpy(out->data + out->size, &id, 8);
    copy_value(out->data + out->size + 8, value_in(span, row), size);
    copy_value(old->values.data + (row * size), out->data + out->size + 8, size);
    out->size += 8 + size;
    type->has_changed = 1;
}

/* Every row whose id is new in its place is sent, so no entity need be looked up. */
SPECIALISED void compare_ids(orrery_type* type, const orrery_span* span, shadow* old, size_t id_size, int sends_rows)
{
    orrery_probe* probe = type->probe;
    const byte* ids = (const byte*)span->ids;
    const size_t count = span->count;
    note_departures(probe, old, count);
    const size_t known = old->ids.size / id_size;
    if (!lengthen(probe, &old->values, (count * old->width) + 1) || !lengthen(probe, &old->ids, count * id_size))
        return;
    byte* kept = old->ids.data;
    const size_t stretch = 32 / id_size;
    for (size_t row = 0; row < count; ++row) {
        while (row + stretch < known && are_same_32(kept + (row * id_size), ids + (row * id_size)))
            row += stretch;
        while (row + 1 < known && memcmp(kept + (row * id_size), ids + (row * id_size), id_size) == 0)
            ++row;
        const uint64_t id = number_at(ids + (row * id_size), id_size);
        const uint64_t before = number_at(kept + (row * id_size), id_size);
        if (row < known && id == before)
            continue;
        if (row < known)
            note_id(probe, &probe->departed, before);
        note_id(probe, &probe->arrived, id);
        memcpy(kept + (row * id_size), &id, id_size);
        if (sends_rows)
            send_new_row(type, span, old, row, recorded_id(probe, id));
    }
}

/* Every row is written, and an unchanged one is then overwritten, which is quicker than a branch. */
SPECIALISED byte* put_changed(const orrery_probe* probe, byte* out, const byte* ids, const byte* values, byte* kept,
                              size_t count, size_t id_size, size_t size)
{
    const uint64_t index_mask = probe->index_mask;
    const uint64_t version_mask = probe->version_mask;
    const uint64_t null_index = probe->null_index;
    const uint64_t first_slot = null_index != 0;
    const unsigned index_bits = probe->engine.index_bits;
    for (size_t row = 0; row < count; ++row, ids += id_size, values += size, kept += size) {
        const uint64_t id = number_at(ids, id_size);
        const uint64_t recorded = ((id & index_mask) + first_slot) | (((id >> index_bits) & version_mask) << 32U);
        const size_t is_sent = (size_t)(memcmp(values, kept, size) != 0) & (size_t)((id & index_mask) != null_index);
        memcpy(out, &recorded, 8);
        memcpy(out + 8, values, size);
        memcpy(kept, values, size);
        out += is_sent * (8 + size);
    }
    return out;
}

SPECIALISED byte* put_changed_of_size(const orrery_probe* probe, byte* out, const byte* ids, const byte* values,
                                      byte* kept, size_t count, size_t id_size, size_t size)
{
    switch (size) {
    case 4:
        return put_changed(probe, out, ids, values, kept, count, id_size, 4);
    case 8:
        return put_changed(probe, out, ids, values, kept, count, id_size, 8);
    case 12:
        return put_changed(probe, out, ids, values, kept, count, id_size, 12);
    case 16:
        return put_changed(probe, out, ids, values, kept, count, id_size, 16);
    default:
        return put_changed(probe, out, ids, values, kept, count, id_size, size);
    }
}

static void compare_plain_block(orrery_type* type, const orrery_span* span, shadow* old, size_t first, size_t count)
{
    orrery_probe* probe = type->probe;
    const size_t size = type->size;
    const byte* ids = (const byte*)span->ids + (first * probe->engine.id_size);
    const byte* values = value_in(span, first);
    byte* kept = old->values.data + (first * size);
    open_rows(type);
    byte* start = reserve(probe, &probe->out, count * (8 + size));
    if (!start)
        return;
    const byte* end = probe->engine.id_size == 4 ? put_changed_of_size(probe, start, ids, values, kept, count, 4, size)
                                                 : put_changed_of_size(probe, start, ids, values, kept, count, 8, size);
    probe->out.size += (size_t)(end - start);
    type->has_changed |= end != start;
    if (probe->out.size >= FLUSH_BYTES)
        close_rows(probe);
}

static void compare_words_block(orrery_type* type, const orrery_span* span, shadow* old, size_t first, size_t count)
{
    orrery_probe* probe = type->probe;
    const size_t size = type->size;
    const size_t* offsets = ITEMS(type->words, size_t);
    const size_t word_count = COUNT(type->words, size_t);
    const byte* values = value_in(span, first);
    byte* kept = old->values.data + (first * size);
    open_rows(type);
    byte* start = reserve(probe, &probe->out, count * (8 + (4 * word_count)));
    byte* out = start;
    for (size_t row = 0; start && row < count; ++row) {
        const uint64_t id = recorded_id(probe, id_in(probe, span->ids, first + row));
        uint64_t difference = 0;
        memcpy(out, &id, 8);
        for (size_t word = 0; word < word_count; ++word) {
            const uint64_t number = number_at(values + (row * size) + offsets[word], 4);
            difference |= number ^ number_at(kept + (row * size) + offsets[word], 4);
            memcpy(out + 8 + (4 * word), &number, 4);
        }
        out += difference && id ? 8 + (4 * word_count) : 0;
    }
    memcpy(kept, values, count * size);
    probe->out.size += (size_t)(out - start);
    type->has_changed |= out != start;
    if (probe->out.size >= FLUSH_BYTES)
        close_rows(probe);
}

static int is_packed(const orrery_type* type, const orrery_span* span)
{
    return !span->write_row && !type->owns_memory && span->stride == type->size;
}

static int fits_columns(const orrery_type* type, const orrery_span* span)
{
    return type->size && type->is_plain && type->role != ORRERY_RESOURCE && is_packed(type, span);
}

static int has_mostly_changed(const orrery_type* type, const orrery_span* span, const shadow* old, size_t first,
                              size_t count)
{
    if (count < 8 || !fits_columns(type, span))
        return 0;
    for (size_t sample = 0; sample < 3; ++sample) {
        const size_t row = first + ((count - 1) * sample / 2);
        if (memcmp(value_in(span, row), old->values.data + (row * type->size), type->size) == 0)
            return 0;
    }
    return 1;
}

/* The rows go as they lie, and Orrery finds out which have changed. */
static void send_as_columns(orrery_type* type, const orrery_span* span, shadow* old, size_t first, size_t count)
{
    orrery_probe* probe = type->probe;
    const size_t size = type->size;
    const size_t id_size = probe->engine.id_size;
    const byte* values = value_in(span, first);
    byte* kept = old->values.data + (first * size);
    close_rows(probe);
    const size_t id_bytes = old->is_consecutive ? id_size : count * id_size;
    const byte shape[] = {(byte)id_size, (byte)probe->engine.index_bits, (byte)probe->engine.version_bits,
                          (byte)((probe->null_index ? COUNTS_FROM_ZERO : 0) | (old->is_consecutive ? CONSECUTIVE : 0))};
    open_message(probe, TAG_COLUMNS);
    orrery_put_count(probe, type->number);
    orrery_put_bytes(probe, shape, sizeof shape);
    orrery_put_count(probe, count);
    close_start(probe, id_bytes + (count * size));
    put_many(probe, (const byte*)span->ids + (first * id_size), id_bytes);
    put_many(probe, values, count * size);
    if (probe->out.size >= FLUSH_BYTES)
        flush(probe);
    memcpy(kept, values, count * size);
    type->has_changed = 1;
}

static void compare_packed(orrery_type* type, const orrery_span* span, shadow* old, size_t start, size_t end)
{
    const size_t size = type->size;
    const int goes_by_rows = type->role == ORRERY_RESOURCE || (!type->is_plain && !type->words.size);
    if (memcmp(value_in(span, start), old->values.data + (start * size), (end - start) * size) == 0)
        return;
    if (has_mostly_changed(type, span, old, start, end - start)) {
        send_as_columns(type, span, old, start, end - start);
        return;
    }
    for (size_t first = start; first < end; first += BLOCK_ROWS) {
        const size_t count = end - first < BLOCK_ROWS ? end - first : (size_t)BLOCK_ROWS;
        if (memcmp(value_in(span, first), old->values.data + (first * size), count * size) == 0)
            continue;
        if (!goes_by_rows)
            (type->is_plain ? compare_plain_block : compare_words_block)(type, span, old, first, count);
        for (size_t row = first; goes_by_rows && row < first + count; ++row)
            compare_row(type, span, old, row, 0);
    }
}

static void compare_values(orrery_type* type, const orrery_span* span, shadow* old)
{
    const size_t count = span->count;
    const int goes_in_pieces = is_packed(type, span);
    for (size_t row = 0; row < count && !type->probe->problem; row += goes_in_pieces ? COLUMN_ROWS : 1) {
        if (goes_in_pieces)
            compare_packed(type, span, old, row, count - row < COLUMN_ROWS ? count : row + COLUMN_ROWS);
        else
            compare_row(type, span, old, row, 0);
    }
}

/* Gives the span ids, with none for a row that is not there, and where it can, puts its values side by side. */
static orrery_span gathered(orrery_type* type, const orrery_span* given)
{
    orrery_probe* probe = type->probe;
    orrery_span span = *given;
    const int copies = span.indirect && !span.write_row && !type->owns_memory && !probe->edit;
    const uint64_t first = type->role == ORRERY_RESOURCE ? 1 : type->next_position;
    probe->gathered_ids.size = probe->gathered_values.size = 0;
    if (copies && !lengthen(probe, &probe->gathered_values, (span.count * type->size) + 1))
        return span;
    for (size_t row = 0; row < span.count; ++row) {
        const int is_missing = span.indirect && !value_in(given, row);
        uint64_t id = given->ids && type->role != ORRERY_RESOURCE ? id_in(probe, given->ids, row) : first + row;
        id = is_missing ? probe->null_index : id;
        add(probe, &probe->gathered_ids, &id, probe->engine.id_size);
        if (copies && !is_missing)
            memcpy(probe->gathered_values.data + (row * type->size), value_in(given, row), type->size);
    }
    span.ids = probe->gathered_ids.data;
    if (copies) {
        span.values = probe->gathered_values.data;
        span.stride = type->size;
        span.indirect = 0;
    }
    return span;
}

static void edit_within(orrery_type* type, const orrery_span* span);

static void compare_span(orrery_type* type, const orrery_span* given, int is_consecutive)
{
    orrery_probe* probe = type->probe;
    if (given->count == 0 || probe->problem)
        return;
    if (type->size && !given->values && !given->write_row) {
        fail(probe, "a type that has fields was given rows with no values");
        return;
    }
    const int is_whole = given->ids && !given->indirect && type->role != ORRERY_RESOURCE;
    const orrery_span span = is_whole ? *given : gathered(type, given);
    type->next_position += span.count;
    if (probe->problem || !lengthen(probe, &type->shadows, (type->next_span + 1) * sizeof(shadow)))
        return;
    if (probe->edit) {
        edit_within(type, &span);
        return;
    }
    shadow* old = &ITEMS(type->shadows, shadow)[type->next_span++];
    const size_t width = span.write_row || type->owns_memory ? sizeof(uint64_t) : type->size;
    const size_t id_bytes = span.count * probe->engine.id_size;
    const int may_go_whole = span.count <= COLUMN_ROWS && fits_columns(type, &span);
    if (old->width != width || (probe->is_resending && !may_go_whole))
        note_departures(probe, old, 0);
    old->width = width;
    type->bytes += id_bytes + (span.count * (type->owns_memory ? 8 * type->size : width));
    const size_t telling_bytes = is_consecutive && old->is_consecutive ? probe->engine.id_size : id_bytes;
    const int has_other_ids = old->ids.size != id_bytes || memcmp(old->ids.data, span.ids, telling_bytes) != 0;
    old->is_consecutive = is_consecutive;
    const int goes_whole =
        may_go_whole && (probe->is_resending || (has_other_ids && old->ids.size == id_bytes &&
                                                 has_mostly_changed(type, &span, old, 0, span.count)));
    if (has_other_ids && probe->engine.id_size == 4)
        compare_ids(type, &span, old, 4, !goes_whole);
    else if (has_other_ids)
        compare_ids(type, &span, old, 8, !goes_whole);
    if (probe->problem)
        return;
    if (goes_whole)
        send_as_columns(type, &span, old, 0, span.count);
    else if (width && (span.stamp == 0 || span.stamp != old->stamp))
        compare_values(type, &span, old);
    old->stamp = span.stamp;
}

void orrery_span_of(orrery_type* type, const orrery_span* given)
{
    compare_span(type, given, 0);
}

void orrery_rows(orrery_type* type, const void* ids, size_t count, const void* values)
{
    const orrery_span span = {ids, count, values, type->size, 0, NULL, NULL, 0};
    compare_span(type, &span, 0);
}

void orrery_consecutive_rows(orrery_type* type, const void* ids, size_t count, const void* values)
{
    const orrery_span span = {ids, count, values, type->size, 0, NULL, NULL, 0};
    compare_span(type, &span, 1);
}

static inline uint32_t is_recent(uint32_t tick, uint32_t since)
{
    return 1 - ((tick - since) >> 31U);
}

static size_t count_recent(const uint32_t* ticks, size_t count, uint32_t since)
{
    uint32_t recent = 0;
    for (size_t row = 0; row < count; ++row)
        recent += is_recent(ticks[row], since);
    return recent;
}

static void compare_ticked_row(orrery_type* type, const orrery_span* span, const orrery_ticked* rows, shadow* old,
                               size_t row)
{
    const int may_hide_change =
        !rows->is_flat && (rows->doubts_bytes || type->is_watched || is_recent(rows->ticks[row], rows->since));
    if (!type->owns_memory || may_hide_change ||
        memcmp(old->values.data + (row * old->width) + sizeof(uint64_t), value_in(span, row), type->size) != 0)
        compare_row(type, span, old, row, 0);
}

static void compare_ticked(orrery_type* type, const orrery_span* span, const orrery_ticked* rows, shadow* old)
{
    const int trusts = span->count > ORRERY_FEW_ROWS && !rows->doubts_ticks && !type->is_watched;
    for (size_t first = 0; first < span->count && !type->probe->problem; first += COLUMN_ROWS) {
        const size_t end = span->count - first < COLUMN_ROWS ? span->count : first + COLUMN_ROWS;
        const size_t wanted = trusts ? count_recent(rows->ticks + first, end - first, rows->since) : end - first;
        if (wanted == end - first && is_packed(type, span)) {
            compare_packed(type, span, old, first, end);
            continue;
        }
        for (size_t row = first; wanted && row < end; ++row) {
            if (!trusts || is_recent(rows->ticks[row], rows->since))
                compare_ticked_row(type, span, rows, old, row);
        }
    }
}

int orrery_ticked_rows(orrery_type* type, const orrery_ticked* rows)
{
    orrery_probe* probe = type->probe;
    const size_t stride = rows->indirect ? 0 : type->size;
    const orrery_span span = {rows->ids, rows->count, rows->values, stride, rows->indirect, NULL, NULL, 0};
    const int had_changed = type->has_changed;
    if (probe->problem || !lengthen(probe, &type->shadows, (type->next_span + 1) * sizeof(shadow)))
        return 0;
    shadow* old = &ITEMS(type->shadows, shadow)[type->next_span++];
    old->width = type->size + (type->owns_memory ? sizeof(uint64_t) : 0);
    old->is_consecutive = type->has_changed = 0;
    if (!rows->has_same_ids)
        compare_ids(type, &span, old, probe->engine.id_size, 1);
    if (rows->ticks && type->size && !probe->problem)
        compare_ticked(type, &span, rows, old);
    const int has_changed = type->has_changed;
    type->has_changed |= had_changed;
    return has_changed;
}

void orrery_place(orrery_type* type, const char* place, const void* ids, size_t count)
{
    orrery_probe* probe = type->probe;
    close_rows(probe);
    open_message(probe, TAG_PLACES);
    orrery_put_count(probe, type->number);
    put_string(probe, place);
    for (size_t row = 0; row < count; ++row)
        orrery_put_entity(probe, id_in(probe, ids, row));
    close_message(probe);
}

/* Those whose slot has left one place and come to no other. A new version in a slot takes the old one's place anyway.
 */
static void send_removals(orrery_type* type)
{
    orrery_probe* probe = type->probe;
    buffer* arrivals = &probe->arrivals;
    const uint64_t* arrived = ITEMS(probe->arrived, uint64_t);
    const size_t arrived_count = COUNT(probe->arrived, uint64_t);
    if (!probe->departed.size)
        return;
    for (size_t i = 0; i < arrived_count; ++i) {
        const size_t slot = (uint32_t)arrived[i];
        if (slot / 8 < arrivals->size || lengthen(probe, arrivals, (slot / 8) + 1))
            arrivals->data[slot / 8] |= (byte)(1U << (slot % 8));
    }
    open_message(probe, type->number == 0 ? TAG_DESTROY : TAG_REMOVE);
    if (type->number != 0)
        orrery_put_count(probe, type->number);
    for (size_t i = 0; i < COUNT(probe->departed, uint64_t); ++i) {
        const uint64_t id = ITEMS(probe->departed, uint64_t)[i];
        const uint64_t sent = type->role == ORRERY_RESOURCE ? 0 : id;
        const size_t slot = (uint32_t)id;
        if (slot / 8 >= arrivals->size || !((arrivals->data[slot / 8] >> (slot % 8)) & 1)) {
            add(probe, &probe->out, &sent, sizeof sent);
            type->has_changed = 1;
        }
    }
    close_message(probe);
    for (size_t i = 0; i < arrived_count && !probe->problem; ++i)
        arrivals->data[(uint32_t)arrived[i] / 8] = 0;
}

static void forget_spans(orrery_type* type, size_t first)
{
    for (size_t i = first; i < COUNT(type->shadows, shadow); ++i) {
        free(ITEMS(type->shadows, shadow)[i].ids.data);
        free(ITEMS(type->shadows, shadow)[i].values.data);
    }
    type->shadows.size = first * sizeof(shadow);
}

/* Sends what has changed, and says whether anything has. */
static int compare_type(orrery_type* type)
{
    orrery_probe* probe = type->probe;
    type->next_span = type->next_position = type->bytes = 0;
    type->has_changed = 0;
    type->since = COUNT(probe->runs, orrery_unit*);
    type->scanned_in = probe->mark;
    probe->departed.size = probe->arrived.size = 0;
    if (type->scan && !probe->problem)
        type->scan(type, type->context);
    close_rows(probe);
    for (size_t i = type->next_span; i < COUNT(type->shadows, shadow); ++i)
        note_departures(probe, &ITEMS(type->shadows, shadow)[i], 0);
    forget_spans(type, type->next_span);
    send_removals(type);
    return type->has_changed;
}

/* Systems */

#define EACH_TYPE(probe, type)                                                                                         \
    for (size_t number_ = 0; number_ < COUNT((probe)->types, orrery_type*); ++number_)                                 \
        for (orrery_type* type = ITEMS((probe)->types, orrery_type*)[number_]; type; type = NULL)

static orrery_unit* last_run(const orrery_probe* probe)
{
    const size_t count = COUNT(probe->runs, orrery_unit*);
    return count ? ITEMS(probe->runs, orrery_unit*)[count - 1] : NULL;
}

static orrery_unit* new_unit(orrery_probe* probe, const char* name)
{
    orrery_unit* unit = (orrery_unit*)allocate(probe, sizeof(orrery_unit));
    if (unit) {
        unit->probe = probe;
        add_text(probe, &unit->name, name);
        add(probe, &probe->units, (const void*)&unit, sizeof(orrery_unit*));
    }
    return unit;
}

orrery_unit* orrery_unit_named(orrery_probe* probe, const char* name)
{
    if (!probe || probe->problem)
        return NULL;
    name = name && *name ? name : "unnamed";
    const orrery_unit* before = probe->running ? probe->running : last_run(probe);
    if (before && before->successor && strcmp(text_of(&before->successor->name), name) == 0)
        return before->successor;
    for (size_t i = 0; i < COUNT(probe->units, orrery_unit*); ++i) {
        if (strcmp(text_of(&ITEMS(probe->units, orrery_unit*)[i]->name), name) == 0)
            return ITEMS(probe->units, orrery_unit*)[i];
    }
    return new_unit(probe, name);
}

orrery_unit* orrery_commands_of(orrery_unit* unit)
{
    orrery_unit* commands = unit ? new_unit(unit->probe, "commands of ") : NULL;
    if (commands) {
        add_text(unit->probe, &commands->name, text_of(&unit->name));
        commands->origin = unit;
    }
    return commands;
}

void orrery_describe_unit(orrery_unit* unit, const char* json)
{
    if (!unit || strcmp(text_of(&unit->description), json) == 0)
        return;
    unit->description.size = 0;
    add_text(unit->probe, &unit->description, json);
    unit->probe->has_new_systems |= unit->is_listed;
}

static int uses(const orrery_unit* unit, size_t type, unsigned how)
{
    return unit && type < unit->uses.size && (unit->uses.data[type] & how) != 0;
}

static void note_use(orrery_unit* unit, const orrery_type* type, unsigned how)
{
    if (lengthen(unit->probe, &unit->uses, type->number + 1))
        unit->uses.data[type->number] |= (byte)how;
}

void orrery_unit_uses(orrery_unit* unit, orrery_type* type, int writes)
{
    if (!unit || !type || type->number == 0 || uses(unit, type->number, writes ? WRITES : READS))
        return;
    note_use(unit, type, writes ? WRITES : READS);
    unit->probe->has_new_systems |= unit->is_listed;
}

void orrery_unit_compares_all(orrery_unit* unit)
{
    if (unit)
        unit->compares_all = 1;
}

void orrery_place_units(orrery_probe* probe, orrery_unit* const* units, size_t count)
{
    const size_t size = count * sizeof(orrery_unit*);
    if (probe->problem ||
        (size == probe->listed.size && (!size || memcmp(probe->listed.data, (const void*)units, size) == 0)))
        return;
    for (size_t i = 0; i < COUNT(probe->listed, orrery_unit*); ++i)
        ITEMS(probe->listed, orrery_unit*)[i]->is_listed = 0;
    probe->listed.size = 0;
    for (size_t i = 0; i < count; ++i) {
        if (units[i] && !units[i]->is_listed) {
            units[i]->is_listed = 1;
            add(probe, &probe->listed, (const void*)&units[i], sizeof(orrery_unit*));
        }
    }
    probe->has_new_systems = 1;
}

static void list_unit(orrery_probe* probe, orrery_unit* unit)
{
    orrery_unit* before = last_run(probe);
    if (before)
        before->successor = unit;
    if (unit->is_listed || unit->origin)
        return;
    add(probe, &probe->listed, (const void*)&unit, sizeof(orrery_unit*));
    if (probe->problem)
        return;
    orrery_unit** listed = ITEMS(probe->listed, orrery_unit*);
    size_t place = COUNT(probe->listed, orrery_unit*) - 1;
    for (; place > 0 && listed[place - 1] != before; --place)
        listed[place] = listed[place - 1];
    listed[place] = unit;
    unit->is_listed = probe->has_new_systems = 1;
}

static void add_uses(buffer* json, const orrery_unit* unit, const char* key, unsigned how)
{
    const char* comma = "";
    add_text(unit->probe, json, key);
    for (size_t type = 0; type < unit->uses.size; ++type) {
        if (uses(unit, type, how) && (how == WRITES || !uses(unit, type, WRITES))) {
            add_text(unit->probe, json, comma);
            add_decimal(unit->probe, json, type);
            comma = ",";
        }
    }
    add_text(unit->probe, json, "]");
}

static void send_systems(orrery_probe* probe)
{
    buffer json = {NULL, 0, 0};
    add_text(probe, &json, "{\"systems\":[");
    for (size_t i = 0; i < COUNT(probe->listed, orrery_unit*); ++i) {
        const orrery_unit* unit = ITEMS(probe->listed, orrery_unit*)[i];
        add_text(probe, &json, i ? ",{\"name\":" : "{\"name\":");
        add_quoted(probe, &json, text_of(&unit->name));
        add_uses(&json, unit, ",\"reads\":[", READS);
        add_uses(&json, unit, ",\"writes\":[", WRITES);
        add_text(probe, &json, ",");
        add_text(probe, &json, unit->description.size ? text_of(&unit->description) : "\"exclusive\":true");
        add_text(probe, &json, "}");
    }
    add_text(probe, &json, "]}");
    send_text(probe, TAG_SYSTEMS, text_of(&json));
    free(json.data);
    probe->has_new_systems = 0;
}

void orrery_describe_world(orrery_probe* probe, const char* json)
{
    if (probe->problem || strcmp(text_of(&probe->world), json) == 0)
        return;
    probe->world.size = 0;
    add_text(probe, &probe->world, json);
    send_text(probe, TAG_WORLD, json);
}

static void send_batch(orrery_probe* probe)
{
    if (!probe->has_batch)
        return;
    open_message(probe, TAG_BATCH);
    orrery_put_count(probe, probe->batch_start > probe->frame_start ? probe->batch_start - probe->frame_start : 0);
    orrery_put_count(probe, probe->batch_end > probe->batch_start ? probe->batch_end - probe->batch_start : 0);
    orrery_put_count(probe, probe->batch_thread < 255 ? probe->batch_thread : 255);
    orrery_put_bytes(probe, probe->batch.data, probe->batch.size);
    close_message(probe);
    probe->batch.size = 0;
    probe->has_batch = 0;
}

void orrery_batch(orrery_probe* probe, unsigned thread, uint64_t start, uint64_t end, const void* ids, size_t count)
{
    if (probe->problem)
        return;
    if (thread != probe->batch_thread)
        send_batch(probe);
    if (!probe->has_batch)
        probe->batch_start = start;
    probe->has_batch = 1;
    probe->batch_thread = thread;
    probe->batch_end = end;
    for (size_t row = 0; row < count; ++row)
        note_id(probe, &probe->batch, id_in(probe, ids, row));
}

void orrery_skip(orrery_unit* unit, const char* reason)
{
    if (!unit)
        return;
    open_message(unit->probe, TAG_SKIPPED);
    put_string(unit->probe, text_of(&unit->name));
    put_string(unit->probe, reason);
    close_message(unit->probe);
}

void orrery_hush(orrery_probe* probe)
{
    probe->is_quiet = 1;
}

void orrery_fail(orrery_probe* probe, const char* failure)
{
    probe->failure.size = 0;
    add_text(probe, &probe->failure, failure);
}

static void send_shapes_of(orrery_probe* probe, orrery_unit* unit);

void orrery_fail_now(orrery_probe* probe, const char* failure)
{
    send_shapes_of(probe, probe->running);
    open_message(probe, TAG_FAILURE);
    orrery_put_count(probe, 0);
    orrery_put_count(probe, probe->frame);
    put_string(probe, probe->running ? text_of(&probe->running->name) : "");
    put_string(probe, failure);
    orrery_put_count(probe, 0);
    close_message(probe);
    flush(probe);
}

void orrery_count_rows(orrery_probe* probe, uint64_t rows)
{
    probe->rows += rows;
}

/* Log lines */

static void lock_log(orrery_probe* probe)
{
    while (!TRY_LOCK(&probe->log_lock)) {
    }
}

void orrery_log_line(orrery_probe* probe, const char* format, ...)
{
    char line[LONGEST_LINE + 1];
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (!probe || size < 0)
        return;
    lock_log(probe);
    add(NULL, &probe->log, line, strlen(line) + 1);
    UNLOCK(&probe->log_lock);
}

static void note_output(orrery_probe* probe);

/* They belong to the moment that ends next. */
static void send_lines(orrery_probe* probe, const orrery_unit* unit)
{
    note_output(probe);
    lock_log(probe);
    for (size_t at = 0; at < probe->log.size; at += strlen((const char*)probe->log.data + at) + 1) {
        open_message(probe, TAG_LOG);
        put_string(probe, unit ? text_of(&unit->name) : "");
        put_string(probe, (const char*)probe->log.data + at);
        close_message(probe);
    }
    probe->log.size = 0;
    UNLOCK(&probe->log_lock);
}

/* Shapes */

void orrery_add_shape(orrery_probe* probe, orrery_unit* unit, const orrery_shape* shape)
{
    if (!probe || (unsigned)shape->kind > ORRERY_SHAPE_TEXT)
        return;
    drawing* drawn = unit ? &unit->drawn : &probe->drawn;
    size_t length = 0;
    while (shape->text && length < LONGEST_LINE && shape->text[length])
        ++length;
    lock_log(probe);
    /* With room for all of it, no shape is left half written. */
    if (++drawn->count <= MOST_SHAPES && reserve(NULL, &drawn->bytes, sizeof *shape + length + 16)) {
        add_count(NULL, &drawn->bytes, (uint64_t)shape->kind);
        add_count(NULL, &drawn->bytes, shape->color == ORRERY_SYSTEM_COLOR ? 0 : (shape->color & 0xFFFFFFU) + 1);
        add(NULL, &drawn->bytes, shape->at, sizeof shape->at);
        add(NULL, &drawn->bytes, shape->extent, sizeof shape->extent);
        add_count(NULL, &drawn->bytes, length);
        add(NULL, &drawn->bytes, shape->text, length);
    }
    UNLOCK(&probe->log_lock);
}

void orrery_add_pair(orrery_probe* probe, orrery_shape_kind kind, double x, double y, double z, double extent_x,
                     double extent_y, double extent_z, uint32_t color)
{
    const orrery_shape shape = {kind, color, {x, y, z}, {extent_x, extent_y, extent_z}, NULL};
    orrery_add_shape(probe, NULL, &shape);
}

void orrery_add_sphere(orrery_probe* probe, double x, double y, double z, double radius, uint32_t color)
{
    orrery_add_pair(probe, ORRERY_SHAPE_SPHERE, x, y, z, radius, 0, 0, color);
}

void orrery_add_label(orrery_probe* probe, double x, double y, double z, uint32_t color, const char* format, ...)
{
    char text[LONGEST_LINE + 1];
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const orrery_shape shape = {ORRERY_SHAPE_TEXT, color, {x, y, z}, {0, 0, 0}, text};
    if (size >= 0)
        orrery_add_shape(probe, NULL, &shape);
}

static int has_shapes(orrery_probe* probe)
{
    lock_log(probe);
    const size_t count = probe->drawn.count;
    UNLOCK(&probe->log_lock);
    return count != 0;
}

static void send_drawing(orrery_probe* probe, drawing* drawn, const orrery_unit* unit)
{
    const char* system = unit ? text_of(&unit->name) : "";
    lock_log(probe);
    const size_t count = drawn->count;
    if (count) {
        open_message(probe, TAG_SHAPES);
        put_string(probe, system);
        orrery_put_bytes(probe, drawn->bytes.data, drawn->bytes.size);
        close_message(probe);
    }
    drawn->bytes.size = drawn->count = 0;
    UNLOCK(&probe->log_lock);
    if (count > MOST_SHAPES) {
        char line[80];
        (void)snprintf(line, sizeof line, "%lu more shapes; a run keeps its first %d",
                       (unsigned long)(count - MOST_SHAPES), MOST_SHAPES);
        open_message(probe, TAG_LOG);
        put_string(probe, system);
        put_string(probe, line);
        close_message(probe);
    }
}

/* All since the last call count as this unit's, or with null as nobody's. They belong to the moment that ends next. */
static void send_shapes_of(orrery_probe* probe, orrery_unit* unit)
{
    if (unit)
        send_drawing(probe, &unit->drawn, unit);
    send_drawing(probe, &probe->drawn, unit);
}

/* Blame */

static void send_moment(orrery_probe* probe, int kind, const char* system, const char* words)
{
    open_message(probe, TAG_MOMENT);
    orrery_put_count(probe, (uint64_t)kind);
    put_string(probe, system);
    put_string(probe, words);
    close_message(probe);
}

static int is_wanted(const orrery_type* type, const orrery_unit* unit, int all)
{
    return all || type->is_watched || type->scanned_in == 0 || uses(unit, type->number, WRITES | SEEN_WRITING);
}

static void discover(orrery_probe* probe)
{
    if (probe->engine.discover)
        probe->engine.discover(probe, probe->engine.context);
    probe->discovered_at = COUNT(probe->runs, orrery_unit*);
}

void orrery_touch(orrery_type* type)
{
    if (!type->is_touched)
        add(type->probe, &type->probe->touched, (const void*)&type, sizeof(orrery_type*));
    type->is_touched = 1;
}

static int compare_touched(orrery_probe* probe, int learns)
{
    int has_changed = 0;
    discover(probe);
    for (size_t i = 0; i < COUNT(probe->touched, orrery_type*); ++i) {
        orrery_type* type = ITEMS(probe->touched, orrery_type*)[i];
        type->is_touched = 0;
        has_changed |= compare_type(type);
        type->is_watched |= learns && type->has_changed;
    }
    probe->touched.size = 0;
    return has_changed;
}

/* Ends a moment that is blamed on the frame's runs from that one on. */
static void blame_runs(orrery_probe* probe, size_t since)
{
    const orrery_unit* first = ITEMS(probe->runs, orrery_unit*)[since];
    buffer range = {NULL, 0, 0};
    if (since + 1 == COUNT(probe->runs, orrery_unit*)) {
        send_moment(probe, MOMENT_SYSTEM, text_of(&first->name), "");
        return;
    }
    add_text(probe, &range, text_of(&first->name));
    add_text(probe, &range, " to ");
    add_text(probe, &range, text_of(&last_run(probe)->name));
    send_moment(probe, MOMENT_RANGE, "", text_of(&range));
    free(range.data);
}

/* Compares the wanted types that some runs have passed by. A change goes to all the runs that could have made it. */
static void compare_late(orrery_probe* probe, const orrery_unit* unit, int all, int learns)
{
    const size_t count = COUNT(probe->runs, orrery_unit*);
    while (!probe->problem && !probe->engine.touches) {
        size_t since = count;
        int has_changed = 0;
        EACH_TYPE(probe, type)
        {
            if (type->since < since && is_wanted(type, unit, all))
                since = type->since;
        }
        if (since == count)
            return;
        orrery_unit* first = ITEMS(probe->runs, orrery_unit*)[since];
        EACH_TYPE(probe, type)
        {
            if (type->since != since || !is_wanted(type, unit, all) || !compare_type(type))
                continue;
            has_changed = 1;
            if (since + 1 == count)
                note_use(first, type, SEEN_WRITING);
            else
                type->is_watched |= learns;
        }
        if (has_changed)
            blame_runs(probe, since);
    }
}

/* A unit's own changes are those of the types that were compared before it. Returns whether all were wanted. */
static int compare_after(orrery_probe* probe, orrery_unit* unit, int all, int was_announced)
{
    const size_t before = COUNT(probe->runs, orrery_unit*) - 1;
    discover(probe);
    all = all || probe->is_exact || probe->is_paused || unit->compares_all || unit->precedes_credit || !unit->run_count;
    EACH_TYPE(probe, type)
    {
        const int is_entities = type->number == 0 && !probe->engine.defers;
        /* A value implies its entity, which an earlier run may have made. So the late changes must come first. */
        if (!was_announced && type->number == 0 && type->since != before)
            return all;
        if (type->since != before || !(is_entities || is_wanted(type, unit, all)) || !compare_type(type))
            continue;
        note_use(unit, type, SEEN_WRITING);
        if (is_entities)
            all = unit->compares_all = 1;
    }
    return all;
}

static void note_run(orrery_probe* probe, orrery_unit* unit)
{
    if (COUNT(probe->runs, orrery_unit*) == MOST_RUNS)
        fail(probe, "a frame has run 20,000 systems; call orrery_end_frame after the last of each frame");
    list_unit(probe, unit);
    add(probe, &probe->runs, (const void*)&unit, sizeof(orrery_unit*));
}

static void send_run(orrery_probe* probe, orrery_unit* unit, unsigned thread, uint64_t start, uint64_t end)
{
    ++unit->run_count;
    if (probe->has_new_systems)
        send_systems(probe);
    send_batch(probe);
    send_lines(probe, unit);
    open_message(probe, TAG_END_SYSTEM);
    put_string(probe, text_of(&unit->name));
    orrery_put_count(probe, start - probe->frame_start);
    orrery_put_count(probe, end - start);
    orrery_put_count(probe, thread < 255 ? thread : 255);
    orrery_put_count(probe, probe->rows);
    if (probe->failure.size || unit->origin) {
        put_string(probe, text_of(&probe->failure));
        put_string(probe, unit->origin ? text_of(&unit->origin->name) : "");
    }
    close_message(probe);
    probe->rows = probe->failure.size = 0;
}

/* Makes the moment of a unit that has just run. False if it was quiet, and has left none. */
static int finish_run(orrery_probe* probe, orrery_unit* unit, int all, int was_announced)
{
    const uint64_t end = probe->mark_start - probe->time_in_marks;
    const int has_changed = probe->engine.touches && compare_touched(probe, 0);
    probe->running = NULL;
    if (probe->is_quiet && !has_changed && !probe->failure.size && !has_shapes(probe)) {
        send_lines(probe, unit);
        send_text(probe, TAG_BEGIN_SYSTEM, "");
        probe->rows = 0;
        return 0;
    }
    note_run(probe, unit);
    send_shapes_of(probe, unit);
    if (!probe->engine.touches)
        all = compare_after(probe, unit, all, was_announced);
    send_run(probe, unit, 0, probe->unit_start, end);
    probe->unit_start = end;
    compare_late(probe, unit, all, was_announced);
    return 1;
}

/* Sends what no system has changed, and says whether there was any. */
static int compare_outside(orrery_probe* probe)
{
    int has_changed = 0;
    if (probe->engine.touches) {
        has_changed = compare_touched(probe, 0);
    } else {
        discover(probe);
        compare_late(probe, NULL, 1, 1);
        EACH_TYPE(probe, type)
        {
            if (type->scanned_in != probe->mark)
                has_changed |= compare_type(type);
        }
    }
    probe->has_gap = 0;
    if (probe->has_new_systems)
        send_systems(probe);
    send_lines(probe, NULL);
    return has_changed;
}

static void end_outside(orrery_probe* probe)
{
    if (probe->has_start)
        send_moment(probe, MOMENT_EDIT, "", "Changed outside the systems");
    else
        send_moment(probe, MOMENT_START, "", "");
    probe->has_start = 1;
}

/* Edits */

/* False if the field cannot hold the number. */
static int set_bits(const orrery_part* part, byte* at, const byte* number)
{
    for (unsigned k = 0; k < part->bit_count; ++k) {
        const unsigned bit = part->first_bit + k;
        const unsigned others = at[bit / 8] & ~(1U << (bit % 8));
        at[bit / 8] = (byte)(others | ((unsigned)((number_at(number, part->size) >> k) & 1U) << (bit % 8)));
    }
    const uint64_t held = bits_of(part, at);
    return memcmp(&held, number, part->size) == 0;
}

/* Goes through the parts and the new value together. Returns why that cannot be done, or null. */
static const char* assign(orrery_type* type, byte* value, int writes)
{
    orrery_probe* probe = type->probe;
    const byte* next = probe->edit->value;
    size_t left = probe->edit->size;
    for (size_t i = 0; i < COUNT(type->parts, orrery_part); ++i) {
        const orrery_part* part = &ITEMS(type->parts, orrery_part)[i];
        byte* at = value + part->offset;
        const size_t start = probe->out.size;
        put_part(probe, part, value);
        size_t size = probe->out.size - start;
        const int is_same = !probe->problem && size <= left && memcmp(probe->out.data + start, next, size) == 0;
        probe->out.size = start;
        if (is_same) {
            /* Nothing is written, so what the recording does not hold of it stays. */
        } else if (part->kind == ORRERY_CHARS) {
            reader in = {next, left, 0};
            const reader text = take_text(&in);
            if (in.is_short || text.left >= part->size)
                return "the text is too long for its array";
            size = left - in.left;
            if (writes)
                *((byte*)memcpy(at, text.next, text.left) + text.left) = 0;
        } else if (part->kind == ORRERY_STRING || part->kind == ORRERY_WRITTEN || size > left) {
            return "only the game can change a field that owns memory or is computed";
        } else if (is_bit_field(part)) {
            byte bits[9] = {0};
            if (!set_bits(part, writes ? at : bits, next))
                return "the number is too large for its bit field";
        } else if (writes) {
            const uint64_t id = part->kind == ORRERY_ENTITY ? engine_id(probe, number_at(next, 8)) : 0;
            memcpy(at, part->kind == ORRERY_ENTITY ? (const byte*)&id : next, part->size);
        }
        next += size;
        left -= size;
    }
    return left ? "the value does not fit the type" : NULL;
}

static void edit_within(orrery_type* type, const orrery_span* span)
{
    orrery_probe* probe = type->probe;
    edit_request* edit = probe->edit;
    for (size_t row = 0; row < span->count; ++row) {
        const uint64_t id = id_in(probe, span->ids, row);
        if (!recorded_id(probe, id) || (type->role != ORRERY_RESOURCE && recorded_id(probe, id) != edit->id))
            continue;
        byte* value = (byte*)(uintptr_t)value_in(span, row); /* NOLINT(performance-no-int-to-ptr): drops const. */
        edit->engine_id = type->role == ORRERY_RESOURCE ? 0 : id;
        edit->problem = "the probe computes this value, so it has no place in the game's memory";
        if (!span->write_row && span->stamp == 0 && (span->stride || span->indirect || span->count == 1))
            edit->problem = assign(type, value, 0);
        if (!edit->problem)
            assign(type, value, 1);
        return;
    }
}

static void apply_edit(orrery_probe* probe, reader* in)
{
    const uint64_t number = take_count(in);
    edit_request edit = {0, NULL, 0, 0, "the game no longer has that value"};
    edit.id = take_count(in);
    const reader value = take_text(in);
    const reader said = take_text(in);
    orrery_type* type = number < COUNT(probe->types, orrery_type*) ? ITEMS(probe->types, orrery_type*)[number] : NULL;
    edit.value = value.next;
    edit.size = value.left;
    const int is_editable = type && type->scan && type->role <= ORRERY_RESOURCE && type->size && !in->is_short;
    if (is_editable && probe->engine.assign) {
        edit.problem =
            probe->engine.assign(type, engine_id(probe, edit.id), edit.value, edit.size, probe->engine.context);
    } else if (is_editable) {
        probe->edit = &edit;
        type->next_span = type->next_position = 0;
        type->scan(type, type->context);
        probe->edit = NULL;
    }
    if (type && !edit.problem) {
        buffer words = {NULL, 0, 0};
        add(probe, &words, said.next, said.left);
        if (probe->engine.edited)
            probe->engine.edited(type, edit.engine_id, probe->engine.context);
        ++probe->mark;
        compare_outside(probe);
        send_moment(probe, MOMENT_EDIT, "", text_of(&words));
        free(words.data);
    }
    send_text(probe, TAG_ANSWER, edit.problem);
}

/* The link to Orrery */

#ifdef __linux__

static void hang_up(orrery_probe* probe)
{
    struct stat ours;
    struct stat theirs;
    if (probe->socket < 0)
        return;
    close(probe->socket);
    probe->socket = -1;
    probe->is_paused = 0;
    if (probe->problem && *probe->problem)
        return;
    /* Nobody reads the output any more, and it would fill the memory. */
    const int nowhere = probe->output < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    for (int stream = 1; stream <= 2 && nowhere >= 0 && fstat(probe->output, &ours) == 0; ++stream) {
        if (fstat(stream, &theirs) == 0 && theirs.st_ino == ours.st_ino && theirs.st_dev == ours.st_dev)
            dup2(nowhere, stream);
    }
    if (nowhere >= 0)
        close(nowhere);
}

static void wake_orrery(orrery_probe* probe)
{
    if (probe->socket >= 0 && send(probe->socket, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL) < 0 && errno != EAGAIN &&
        errno != EINTR)
        fail(probe, "");
}

static void note_held(orrery_probe* probe, uint64_t start)
{
    STORE(&probe->time_held, probe->time_held + clock_now() - start);
}

/* Orrery shares this memory, so what is written here outlives a crash, and costs no system call. */
static int write_to_ring(const void* bytes, size_t size, void* context)
{
    orrery_probe* probe = (orrery_probe*)context;
    const byte* next = (const byte*)bytes;
    while (size && !probe->problem) {
        const uint64_t written = LOAD(&probe->ring[RING_WRITTEN]);
        const uint64_t unread = written - LOAD(&probe->ring[RING_READ]);
        const size_t at = (size_t)(written % probe->ring_size);
        if (unread > probe->ring_size)
            return 0;
        size_t part = probe->ring_size - (at > unread ? at : (size_t)unread);
        part = part < size ? part : size;
        memcpy((byte*)probe->ring + RING_START + at, next, part);
        STORE(&probe->ring[RING_WRITTEN], written + part);
        next += part;
        size -= part;
        if (part == 0) {
            const uint64_t start = clock_now();
            wake_orrery(probe);
            poll(NULL, 0, 1);
            note_held(probe, start);
        }
    }
    return 1;
}

static int receive(orrery_probe* probe, byte* bytes, size_t size)
{
    while (size && !probe->problem) {
        const ssize_t count = recv(probe->socket, bytes, size, 0);
        if (count > 0) {
            bytes += count;
            size -= (size_t)count;
        } else if (count == 0 || errno != EINTR) {
            fail(probe, "");
        }
    }
    return !probe->problem;
}

/* Waits for one. Returns its tag, or 0 once Orrery has gone. */
static int next_command(orrery_probe* probe, reader* in)
{
    byte head[5] = {0};
    const uint64_t start = clock_now();
    const size_t size = receive(probe, head, sizeof head) ? (size_t)number_at(head + 1, 4) : 0;
    probe->command.size = 0;
    if (size > LONGEST_COMMAND)
        fail(probe, "Orrery sent nonsense");
    if (!probe->problem && reserve(probe, &probe->command, size))
        receive(probe, probe->command.data, size);
    note_held(probe, start);
    ++probe->commands;
    in->next = probe->command.data;
    in->left = probe->problem ? 0 : size;
    in->is_short = 0;
    return probe->problem ? 0 : head[0];
}

static int has_commands(const orrery_probe* probe)
{
    return probe->socket >= 0 && LOAD(&probe->ring[RING_COMMANDS]) > probe->commands;
}

/* The output is a file, so its size tells which system printed what. */
static void note_output(orrery_probe* probe)
{
    if (probe->socket < 0 || probe->output < 0)
        return;
    (void)fflush(stdout);
    const off_t size = lseek(probe->output, 0, SEEK_END);
    if (size > 0 && (uint64_t)size != probe->output_size) {
        probe->output_size = (uint64_t)size;
        send_count(probe, TAG_OUTPUT, probe->output_size);
    }
}

/* A debugger hears of a signal that is ignored, and without one nothing happens. */
static void trap(void)
{
    struct sigaction ignoring;
    struct sigaction usual;
    memset(&ignoring, 0, sizeof ignoring);
    ignoring.sa_handler = SIG_IGN;
    sigaction(SIGTRAP, &ignoring, &usual);
    (void)raise(SIGTRAP); /* A breakpoint of Orrery's has been hit. The game's own code is further up the stack. */
    sigaction(SIGTRAP, &usual, NULL);
}

/* Orrery's first byte is its version, and comes with the ring and the file of the output. */
static const char* take_greeting(orrery_probe* probe)
{
    union {
        struct cmsghdr alignment;
        char bytes[CMSG_SPACE(2 * sizeof(int))];
    } control;
    byte version = 0;
    struct iovec content = {&version, 1};
    struct msghdr greeting;
    struct stat ring;
    int files[2];
    ssize_t count = 0;
    memset(&greeting, 0, sizeof greeting);
    greeting.msg_iov = &content;
    greeting.msg_iovlen = 1;
    greeting.msg_control = control.bytes;
    greeting.msg_controllen = sizeof control.bytes;
    while ((count = recvmsg(probe->socket, &greeting, MSG_CMSG_CLOEXEC)) < 0 && errno == EINTR) {
    }
    const struct cmsghdr* attached = count == 1 ? CMSG_FIRSTHDR(&greeting) : NULL;
    if (!attached || attached->cmsg_type != SCM_RIGHTS || attached->cmsg_len != CMSG_LEN(sizeof files))
        return "Orrery did not answer";
    memcpy(files, CMSG_DATA(attached), sizeof files);
    probe->output = files[1];
    /* Memory that could shrink would crash the game. */
    const int seals = fcntl(files[0], F_GET_SEALS);
    void* memory =
        seals > 0 && (seals & F_SEAL_SHRINK) && fstat(files[0], &ring) == 0 && ring.st_size > RING_START
            ? mmap(NULL, (size_t)ring.st_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, files[0], 0)
            : MAP_FAILED;
    close(files[0]);
    if (version != LINK_VERSION)
        return "this probe is of another version of Orrery; copy its files anew";
    if (memory == MAP_FAILED)
        return "the memory that Orrery shares cannot be used";
    /* As in a terminal, so that a crash does not take the last lines with it. */
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    (void)fflush(stdout);
    probe->ring = (uint64_t*)memory;
    probe->ring_size = (size_t)ring.st_size - RING_START;
    return NULL;
}

static const char* connect_to(orrery_probe* probe, const char* name)
{
    struct sockaddr_un address;
    struct ucred peer;
    socklen_t peer_size = sizeof peer;
    const size_t length = strlen(name);
    memset(&address, 0, sizeof address);
    address.sun_family = AF_UNIX;
    probe->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe->socket < 0 || length >= sizeof address.sun_path)
        return "Orrery cannot be reached";
    memcpy(address.sun_path + 1, name, length);
    if (connect(probe->socket, (struct sockaddr*)&address,
                (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length)) != 0)
        return "Orrery cannot be reached";
    if (getsockopt(probe->socket, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size) != 0 || peer.uid != geteuid())
        return "that Orrery is another user's";
    probe->sink = write_to_ring;
    probe->sink_context = probe;
    return take_greeting(probe);
}

#else

static void hang_up(orrery_probe* probe)
{
    (void)probe;
}

#define wake_orrery(probe) ((void)(probe))
#define next_command(probe, in) ((void)(probe), (void)(in), 0)
#define has_commands(probe) 0
#define trap() ((void)0)

static void note_output(orrery_probe* probe)
{
    (void)probe;
}

#endif

/* Those that need no answer. True if the game is to go on. */
static int obey(orrery_probe* probe, int tag, reader* in)
{
    if (tag == DO_RUN || tag == DO_PAUSE)
        probe->is_paused = tag == DO_PAUSE;
    else if (tag == DO_STOP_AT)
        probe->stop_at = take_count(in) + 1;
    else if (tag == DO_TRAP)
        trap();
    else if (tag == DO_EDIT)
        send_text(probe, TAG_ANSWER, "the game is running");
    return tag == 0 || tag == DO_RUN || tag == DO_STEP;
}

/* Where the game can be held: after a moment, or before a unit begins. */
static void checkpoint(orrery_probe* probe, const orrery_unit* next)
{
    reader in = {NULL, 0, 0};
    while (!probe->is_paused && has_commands(probe))
        obey(probe, next_command(probe, &in), &in);
    if (probe->stop_at && probe->frame + 1 >= probe->stop_at && !probe->is_in_frame && probe->socket >= 0) {
        probe->stop_at = 0;
        probe->is_paused = 1;
    }
    if (!probe->is_paused)
        return;
    compare_late(probe, NULL, 1, 1);
    for (int goes_on = 0; !goes_on;) {
        open_message(probe, TAG_WAITING);
        orrery_put_count(probe, probe->commands);
        put_string(probe, next ? text_of(&next->name) : "");
        close_message(probe);
        flush(probe);
        wake_orrery(probe);
        const int tag = next_command(probe, &in);
        if (tag == DO_EDIT)
            apply_edit(probe, &in);
        else
            goes_on = obey(probe, tag, &in);
    }
}

/* Types */

/* Passes over what compilers spell differently, or leave out. */
static const char* past_spelling(const char* symbol)
{
    static const char* const words[] = {"struct ", "class ", "{anonymous}::", "(anonymous namespace)::"};
    for (size_t i = 0; i < sizeof words / sizeof(char*); ++i) {
        if (strncmp(symbol, words[i], strlen(words[i])) == 0)
            return past_spelling(symbol + strlen(words[i]));
    }
    return symbol;
}

/* Dots and double colons count as the same. */
static int is_same_symbol(const char* left, const char* right)
{
    for (; *(left = past_spelling(left)) && *(right = past_spelling(right)); ++left, ++right) {
        if (*left == '.' && strncmp(right, "::", 2) == 0)
            ++right;
        else if (*right == '.' && strncmp(left, "::", 2) == 0)
            ++left;
        else if (*left != *right)
            return 0;
    }
    return *left == *right;
}

void orrery_declare_field(const char* symbol, size_t type_size, const char* name, const char* layout,
                          const orrery_part* part)
{
    declared_field** end = &declared_fields;
    for (; *end; end = &(*end)->next) {
        if (is_same_symbol(text_of(&(*end)->symbol), symbol) && strcmp(text_of(&(*end)->name), name ? name : "") == 0)
            return;
    }
    for (size_t i = 0; orrery_game && i < COUNT(orrery_game->types, orrery_type*); ++i) {
        if (is_same_symbol(text_of(&ITEMS(orrery_game->types, orrery_type*)[i]->symbol), symbol))
            (void)fprintf(stderr, "orrery: a field of %s is left out: declare it before the first mark\n", symbol);
    }
    declared_field* field = (declared_field*)allocate(NULL, sizeof(declared_field));
    if (!field)
        return;
    add_text(NULL, &field->symbol, symbol);
    add_text(NULL, &field->name, name);
    add_text(NULL, &field->layout, layout);
    field->type_size = type_size;
    if (part)
        field->part = *part;
    *end = field;
}

void orrery_declare_plain(const char* symbol, size_t type_size, const char* name, orrery_kind kind, size_t offset,
                          size_t size)
{
    static const char* const names[] = {"bool", "i8",  "i16", "i32", "i64",    "u8",     "u16",
                                        "u32",  "u64", "f32", "f64", "entity", "string", "string"};
    static const size_t sizes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8};
    const orrery_part part = {kind, offset, size, 0, 0, NULL, NULL};
    buffer layout = {NULL, 0, 0};
    if (kind > ORRERY_STRING || (kind < ORRERY_ENTITY && size % sizes[kind] != 0) ||
        (kind == ORRERY_ENTITY && size != 4 && size != 8) || (kind == ORRERY_STRING && size != sizeof(char*))) {
        (void)fprintf(stderr, "orrery: %s.%s is left out: its size does not fit its kind\n", symbol, name);
        return;
    }
    if (kind < ORRERY_ENTITY && size != sizes[kind]) {
        add_text(NULL, &layout, "\"type\":\"array\",\"count\":");
        add_decimal(NULL, &layout, size / sizes[kind]);
        add_text(NULL, &layout, ",\"of\":");
    } else {
        add_text(NULL, &layout, "\"type\":");
    }
    add_quoted(NULL, &layout, names[kind]);
    orrery_declare_field(symbol, type_size, name, text_of(&layout), &part);
    free(layout.data);
}

static const declared_field* next_field_of(const declared_field* field, const buffer* symbol)
{
    while (field && !is_same_symbol(text_of(&field->symbol), text_of(symbol)))
        field = field->next;
    return field;
}

static int lies_within(const orrery_part* part, size_t size)
{
    const size_t extent = is_bit_field(part) ? (part->first_bit + part->bit_count + 7) / 8 : part->size;
    if (is_bit_field(part) && (part->first_bit > 7 || part->size > 8 || part->bit_count - 1 >= part->size * 8))
        return 0;
    return (part->kind != ORRERY_ENTITY || part->size <= 8) && part->offset <= size && extent <= size - part->offset;
}

/* Ends a message that asks, and waits for the answer. */
static reader await_answer(orrery_probe* probe)
{
    reader in = {NULL, 0, 0};
    int tag = 0;
    close_message(probe);
    flush(probe);
    wake_orrery(probe);
    while ((tag = next_command(probe, &in)) != DO_LAYOUT && tag != 0)
        obey(probe, tag, &in);
    return in;
}

const char* orrery_function_at(orrery_probe* probe, const void* address)
{
    if (probe->socket < 0 || probe->problem)
        return "";
    open_message(probe, TAG_NAME);
    orrery_put_count(probe, (uintptr_t)address);
    reader in = await_answer(probe);
    const reader name = take_text(&in);
    probe->answer.size = 0;
    add(probe, &probe->answer, name.next, name.left);
    return text_of(&probe->answer);
}

/* Orrery reads the fields from the debug info. The answer may also tell the type's name and size. */
static void ask_for_fields(orrery_type* type, const orrery_type_desc* desc, buffer* symbol, buffer* fields)
{
    orrery_probe* probe = type->probe;
    open_message(probe, TAG_ASK);
    put_string(probe, text_of(symbol));
    orrery_put_count(probe, type->size + 1);
    orrery_put_count(probe, (uintptr_t)desc->vtable);
    put_string(probe, desc->holder);
    put_string(probe, probe->engine.handles);
    orrery_put_count(probe, probe->engine.id_size);
    for (const declared_field* own = declared_fields; (own = next_field_of(own, symbol)) != NULL; own = own->next)
        put_string(probe, text_of(&own->name));

    reader in = await_answer(probe);
    const reader name = take_text(&in);
    const size_t size = (size_t)take_count(&in) - 1;
    const reader declarations = take_text(&in);
    type->size = type->size == ORRERY_UNKNOWN_SIZE ? size : type->size;
    type->parts.size = fields->size = 0;
    if (name.left && desc->vtable) {
        symbol->size = 0;
        add(probe, symbol, name.next, name.left);
    }
    add(probe, fields, declarations.next, declarations.left);
    while (in.left && !in.is_short) {
        const uint64_t kind = take_count(&in);
        orrery_part part = {kind < ORRERY_WRITTEN ? (orrery_kind)kind : ORRERY_STRING, 0, 0, 0, 0, NULL, NULL};
        part.offset = (size_t)take_count(&in);
        part.size = (size_t)take_count(&in);
        part.first_bit = (unsigned)take_count(&in);
        part.bit_count = (unsigned)take_count(&in);
        in.is_short |=
            part.kind == ORRERY_STRING || type->size == ORRERY_UNKNOWN_SIZE || !lies_within(&part, type->size);
        add(probe, &type->parts, &part, sizeof part);
    }
    if (in.is_short)
        fail(probe, "Orrery sent nonsense");
}

static void find_layout(orrery_type* type, const orrery_type_desc* desc, buffer* symbol)
{
    orrery_probe* probe = type->probe;
    buffer fields = {NULL, 0, 0};
    for (int asks = desc->vtable ? 2 : 1; asks > 0; --asks) {
        const declared_field* own = next_field_of(declared_fields, symbol);
        if (own && type->size == ORRERY_UNKNOWN_SIZE)
            type->size = own->type_size;
        /* The fields that the game declares are known only once the name is. */
        if (probe->socket >= 0 && type->size != 0 && (own || asks == 2 || !desc->vtable))
            ask_for_fields(type, desc, symbol, &fields);
    }
    for (const declared_field* own = declared_fields; (own = next_field_of(own, symbol)) != NULL; own = own->next) {
        if (!own->name.size || own->type_size != type->size)
            continue;
        add_text(probe, &fields, fields.size ? ",{\"name\":" : "{\"name\":");
        add_quoted(probe, &fields, text_of(&own->name));
        add_text(probe, &fields, ",");
        add_text(probe, &fields, text_of(&own->layout));
        add_text(probe, &fields, "}");
        add(probe, &type->parts, &own->part, sizeof own->part);
    }
    if (fields.size || type->size == 0) {
        add_text(probe, &type->layout, "\"fields\":[");
        add_text(probe, &type->layout, text_of(&fields));
        add_text(probe, &type->layout, "]");
    } else {
        add_text(probe, &type->layout, "\"type\":\"opaque\"");
    }
    free(fields.data);
}

static int lies_as_recorded(const orrery_part* part)
{
    return part->kind < ORRERY_ENTITY || part->kind == ORRERY_BYTES;
}

static void list_words(orrery_type* type)
{
    for (size_t i = 0; i < COUNT(type->parts, orrery_part); ++i) {
        const orrery_part* part = &ITEMS(type->parts, orrery_part)[i];
        if (!lies_as_recorded(part) || part->size % 4 != 0) {
            type->words.size = 0;
            return;
        }
        for (size_t offset = part->offset; offset < part->offset + part->size; offset += 4)
            add(type->probe, &type->words, &offset, sizeof offset);
    }
}

static void judge_parts(orrery_type* type)
{
    size_t end = 0;
    type->is_plain = 1;
    for (size_t i = 0; i < COUNT(type->parts, orrery_part); ++i) {
        const orrery_part* part = &ITEMS(type->parts, orrery_part)[i];
        type->is_plain &= part->offset == end && lies_as_recorded(part);
        type->owns_memory |= part->kind == ORRERY_STRING || part->kind == ORRERY_WRITTEN;
        end = part->offset + part->size;
        if (!lies_within(part, type->size))
            fail(type->probe, "a field lies outside its type");
    }
    if (!type->parts.size)
        type->size = 0;
    type->is_plain &= end == type->size;
    if (!type->is_plain && !type->probe->problem)
        list_words(type);
}

void orrery_set_parts(orrery_type* type, size_t size, const orrery_part* parts, size_t count)
{
    type->size = size;
    add(type->probe, &type->parts, parts, count * sizeof(orrery_part));
    judge_parts(type);
}

static void free_type(orrery_type* type)
{
    forget_spans(type, 0);
    free(type->shadows.data);
    free(type->name.data);
    free(type->symbol.data);
    free(type->layout.data);
    free(type->parts.data);
    free(type->words.data);
    free(type);
}

static orrery_type* namesake_of(const orrery_type* fresh)
{
    EACH_TYPE(fresh->probe, type)
    {
        if (type->role == fresh->role && strcmp(text_of(&type->name), text_of(&fresh->name)) == 0)
            return type;
    }
    return NULL;
}

static void declare(orrery_type* type, const char* extra)
{
    orrery_probe* probe = type->probe;
    buffer json = {NULL, 0, 0};
    const size_t start = probe->out.size;
    add_text(probe, &json, "{\"name\":");
    add_quoted(probe, &json, text_of(&type->name));
    add_text(probe, &json, type->role == ORRERY_BUILT_IN ? "" : ",");
    add_text(probe, &json, type->role == ORRERY_BUILT_IN ? "" : text_of(&type->layout));
    add_text(probe, &json, extra && *extra ? "," : "");
    add_text(probe, &json, extra);
    add_text(probe, &json, "}");
    open_message(probe, TAG_TYPE);
    orrery_put_count(probe, type->number);
    orrery_put_count(probe, (uint64_t)type->role);
    put_string(probe, text_of(&json));
    close_message(probe);
    free(json.data);
    if (!probe->problem)
        add(probe, &probe->declarations, probe->out.data + start, probe->out.size - start);
}

/* It takes over from the same type of an earlier world. Any other namesake makes it Position_2, say. */
static void record_type(orrery_type* type, const char* extra)
{
    orrery_probe* probe = type->probe;
    const size_t length = type->name.size;
    orrery_type* namesake = NULL;
    for (size_t copy = 2; !probe->problem && (namesake = namesake_of(type)) != NULL; ++copy) {
        if (!namesake->scan && strcmp(text_of(&namesake->layout), text_of(&type->layout)) == 0) {
            type->number = namesake->number;
            ITEMS(probe->types, orrery_type*)[type->number] = type;
            add(probe, &probe->parts_only, (const void*)&namesake, sizeof(orrery_type*));
            return;
        }
        type->name.size = length;
        add_text(probe, &type->name, "_");
        add_decimal(probe, &type->name, copy);
    }
    type->number = COUNT(probe->types, orrery_type*);
    add(probe, &probe->types, (const void*)&type, sizeof(orrery_type*));
    declare(type, extra);
}

orrery_type* orrery_add_type(orrery_probe* probe, const orrery_type_desc* desc)
{
    static orrery_type unrecorded;
    orrery_type* type = probe ? (orrery_type*)allocate(probe, sizeof(orrery_type)) : NULL;
    buffer symbol = {NULL, 0, 0};
    if (!type) {
        unrecorded.probe = probe;
        return probe ? &unrecorded : NULL;
    }
    type->probe = probe;
    type->size = desc->size;
    type->role = desc->role;
    type->scan = desc->scan;
    type->context = desc->context;
    type->since = probe->discovered_at;
    add_text(probe, &symbol, desc->symbol ? desc->symbol : desc->name);
    if (desc->layout || desc->role == ORRERY_BUILT_IN) {
        add_text(probe, &type->layout, desc->layout);
        add(probe, &type->parts, desc->parts, desc->part_count * sizeof(orrery_part));
    } else {
        find_layout(type, desc, &symbol);
    }
    judge_parts(type);
    add_text(probe, &type->name, desc->name ? desc->name : text_of(&symbol));
    add_text(probe, &type->name, type->name.size ? "" : "Unnamed");
    type->symbol = symbol;
    if (desc->scan && probe->engine.touches)
        orrery_touch(type);
    if (desc->scan)
        record_type(type, desc->extra);
    else
        add(probe, &probe->parts_only, (const void*)&type, sizeof(orrery_type*));
    return type;
}

static void scan_variable(orrery_type* type, void* address)
{
    orrery_rows(type, NULL, 1, address);
}

static void add_simple_type(orrery_probe* probe, orrery_role role, const char* name, const char* symbol, size_t size,
                            orrery_scanner* scan, void* context)
{
    const orrery_type_desc desc = {name, size, scan, context, role, symbol, NULL, NULL, NULL, NULL, 0, NULL};
    orrery_add_type(probe, &desc);
}

void orrery_watch_memory(orrery_probe* probe, const char* name, const char* symbol, void* address, size_t size)
{
    for (size_t i = 0; probe && i < COUNT(probe->types, orrery_type*); ++i) {
        const orrery_type* type = ITEMS(probe->types, orrery_type*)[i];
        if (type->scan == scan_variable && type->context == address && strcmp(text_of(&type->name), name) == 0)
            return;
    }
    if (probe || orrery_is_attached(name))
        add_simple_type(probe, ORRERY_RESOURCE, name, symbol, size, scan_variable, address);
}

size_t orrery_size_of(const orrery_type* type)
{
    return type->size;
}

const char* orrery_layout_of(const orrery_type* type)
{
    return text_of(&type->layout);
}

void* orrery_context_of(const orrery_type* type)
{
    return type->context;
}

/* Marks */

static int enter_mark(orrery_probe* probe)
{
    if (!probe || probe->problem || probe->is_in_mark)
        return 0;
    probe->is_in_mark = 1;
    probe->saved_errno = errno;
    probe->mark_start = clock_now();
    ++probe->mark;
    return 1;
}

static void leave_mark(orrery_probe* probe)
{
    flush(probe);
    probe->time_in_marks += clock_now() - probe->mark_start;
    probe->is_in_mark = 0;
    errno = probe->saved_errno;
}

static void open_frame(orrery_probe* probe)
{
    uint64_t bytes = 0;
    /* Otherwise BeginFrame makes that moment. */
    if ((compare_outside(probe) && probe->is_paused) || !probe->has_start) {
        end_outside(probe);
        checkpoint(probe, NULL);
    }
    EACH_TYPE(probe, type)
    {
        bytes += type->bytes;
    }
    /* The first frame shows who writes what. */
    probe->is_exact = probe->frame == 0 || bytes * COUNT(probe->listed, orrery_unit*) <= probe->budget;
    probe->is_in_frame = 1;
    probe->frame_start = probe->unit_start = probe->mark_start - probe->time_in_marks;
    send_count(probe, TAG_BEGIN_FRAME, ++probe->frame);
    /* Only now, so that what was drawn between two frames is part of the second, and is seen at its end. */
    send_shapes_of(probe, NULL);
}

static void end_frame(orrery_probe* probe)
{
    send_lines(probe, NULL);
    send_shapes_of(probe, NULL);
    send_count(probe, TAG_END_FRAME, probe->mark_start - probe->time_in_marks - probe->frame_start);
    probe->is_in_frame = 0;
    probe->runs.size = probe->discovered_at = 0;
    EACH_TYPE(probe, type)
    {
        type->since = 0;
    }
}

/* Ends what has run up to this mark. */
static void end_stretch(orrery_probe* probe, int all)
{
    if (probe->running) {
        if (finish_run(probe, probe->running, all, 1))
            checkpoint(probe, NULL);
    } else if (probe->has_gap && compare_outside(probe)) {
        end_outside(probe);
        checkpoint(probe, NULL);
    }
}

static void close_frame(orrery_probe* probe)
{
    if (!probe->is_in_frame)
        open_frame(probe);
    end_stretch(probe, 1);
    compare_late(probe, NULL, 1, 1);
    end_frame(probe);
    checkpoint(probe, NULL);
    flush(probe);
    wake_orrery(probe);
}

void orrery_open_frame(orrery_probe* probe)
{
    if (!enter_mark(probe))
        return;
    if (probe->is_in_frame) {
        close_frame(probe);
        ++probe->mark;
    }
    open_frame(probe);
    leave_mark(probe);
}

static int comes_round(orrery_probe* probe, const orrery_unit* unit)
{
    if (!probe->runs.size ? unit != probe->running : unit != ITEMS(probe->runs, orrery_unit*)[0])
        return 0;
    if (probe->frame == 1 && unit->run_count >= MOST_FIRST_RUNS && !probe->engine.defers) {
        probe->ends_frames = 1;
        (void)fprintf(stderr, "orrery: orrery_end_frame() has not been called, so frames now end before %s\n",
                      text_of(&unit->name));
    }
    return probe->ends_frames;
}

static void begin(orrery_probe* probe, orrery_unit* unit, int is_quiet)
{
    if (!unit || !enter_mark(probe))
        return;
    if (probe->is_in_frame && comes_round(probe, unit))
        close_frame(probe);
    if (!probe->is_in_frame)
        open_frame(probe);
    end_stretch(probe, 0);
    compare_late(probe, unit, probe->is_exact || unit->compares_all || !unit->run_count, 1);
    if (!is_quiet)
        checkpoint(probe, unit);
    send_shapes_of(probe, NULL);
    send_text(probe, TAG_BEGIN_SYSTEM, text_of(&unit->name));
    probe->running = unit;
    probe->is_quiet = is_quiet;
    probe->unit_start = probe->mark_start - probe->time_in_marks;
    leave_mark(probe);
}

void orrery_begin(orrery_probe* probe, orrery_unit* unit)
{
    begin(probe, unit, 0);
}

void orrery_begin_quietly(orrery_probe* probe, orrery_unit* unit)
{
    begin(probe, unit, 1);
}

void orrery_ran(orrery_probe* probe, orrery_unit* unit, unsigned thread, uint64_t start, uint64_t end)
{
    if (!unit || !enter_mark(probe))
        return;
    note_run(probe, unit);
    send_shapes_of(probe, NULL);
    send_drawing(probe, &unit->drawn, unit);
    send_run(probe, unit, thread, start, end);
    ++probe->unblamed;
    leave_mark(probe);
}

void orrery_blame(orrery_probe* probe, const char* words)
{
    if (!enter_mark(probe))
        return;
    const size_t unblamed = probe->unblamed;
    const int has_changed = compare_touched(probe, words != NULL);
    probe->unblamed = 0;
    if (has_changed && words)
        send_moment(probe, MOMENT_RANGE, "", words);
    else if (has_changed && unblamed && !probe->problem)
        blame_runs(probe, COUNT(probe->runs, orrery_unit*) - unblamed);
    if (has_changed || unblamed)
        checkpoint(probe, NULL);
    leave_mark(probe);
}

void orrery_end(orrery_probe* probe)
{
    if (!probe || !probe->running || !enter_mark(probe))
        return;
    end_stretch(probe, !probe->engine.defers);
    probe->has_gap = !probe->engine.defers;
    leave_mark(probe);
}

void orrery_credit(orrery_probe* probe, orrery_unit* unit)
{
    if (!unit || !enter_mark(probe))
        return;
    if (!probe->is_in_frame)
        open_frame(probe);
    if (probe->running)
        end_stretch(probe, 1);
    if (last_run(probe))
        last_run(probe)->precedes_credit = 1;
    probe->has_gap = 0;
    finish_run(probe, unit, 1, 0);
    checkpoint(probe, NULL);
    leave_mark(probe);
}

void orrery_close_frame(orrery_probe* probe)
{
    if (!enter_mark(probe))
        return;
    probe->ends_frames = 0;
    close_frame(probe);
    leave_mark(probe);
}

void orrery_catch_up(orrery_probe* probe)
{
    if (!probe || probe->running || !enter_mark(probe))
        return;
    if (compare_outside(probe) || !probe->has_start)
        end_outside(probe);
    leave_mark(probe);
}

uint64_t orrery_now(const orrery_probe* probe)
{
    return clock_now() - probe->time_in_marks;
}

uint64_t orrery_time_held(const orrery_probe* probe)
{
    return LOAD(&probe->time_held);
}

void orrery_set_budget(orrery_probe* probe, uint64_t bytes)
{
    if (probe)
        probe->budget = bytes;
}

void orrery_write_keyframe(orrery_probe* probe, orrery_sink* sink, void* context)
{
    if (!enter_mark(probe))
        return;
    orrery_sink* usual_sink = probe->sink;
    void* usual_context = probe->sink_context;
    flush(probe);
    probe->sink = sink;
    probe->sink_context = context;
    orrery_put_bytes(probe, file_header, sizeof file_header);
    send_text(probe, TAG_WORLD, text_of(&probe->world));
    orrery_put_bytes(probe, probe->declarations.data, probe->declarations.size);
    send_systems(probe);
    probe->is_resending = 1;
    EACH_TYPE(probe, type)
    {
        compare_type(type);
    }
    probe->is_resending = 0;
    send_count(probe, TAG_BEGIN_FRAME, probe->frame);
    leave_mark(probe);
    probe->sink = usual_sink;
    probe->sink_context = usual_context;
}

/* Starting and stopping */

static orrery_probe* new_probe(void)
{
    orrery_probe* probe = (orrery_probe*)calloc(1, sizeof(orrery_probe));
    if (!probe)
        return NULL;
    probe->budget = (uint64_t)16 << 20U;
    probe->socket = probe->output = -1;
    orrery_put_bytes(probe, file_header, sizeof file_header);
    return probe;
}

static void follow(orrery_probe* probe, const orrery_engine* engine)
{
    if ((engine->id_size != 4 && engine->id_size != 8) || engine->index_bits - 1 > 31 || engine->version_bits > 32 ||
        !engine->scan_entities) {
        fail(probe, "the engine needs scan_entities, an id_size of 4 or 8, and 1 to 32 index_bits");
        return;
    }
    probe->engine = *engine;
    probe->index_mask = ((uint64_t)1 << engine->index_bits) - 1;
    probe->version_mask = ((uint64_t)1 << engine->version_bits) - 1;
    probe->null_index = engine->counts_from_zero ? probe->index_mask : 0;
    orrery_describe_world(probe, engine->counts_from_zero
                                     ? "{\"defaultComponents\":[],\"imported\":{\"countsFromZero\":true}}"
                                     : "{\"defaultComponents\":[]}");
    add_simple_type(probe, ORRERY_BUILT_IN, "orrery.Entity", NULL, 0, engine->scan_entities, engine->context);
}

orrery_probe* orrery_open(const orrery_engine* engine, orrery_sink* sink, void* context)
{
    orrery_probe* probe = new_probe();
    if (probe) {
        probe->sink = sink;
        probe->sink_context = context;
        follow(probe, engine);
    }
    return probe;
}

void orrery_free(orrery_probe* probe)
{
    if (!probe)
        return;
    const buffer* const lists[] = {&probe->out,     &probe->declarations, &probe->world,        &probe->types,
                                   &probe->units,   &probe->parts_only,   &probe->listed,       &probe->runs,
                                   &probe->arrived, &probe->departed,     &probe->gathered_ids, &probe->gathered_values,
                                   &probe->batch,   &probe->log,          &probe->command,      &probe->arrivals,
                                   &probe->touched, &probe->failure,      &probe->answer,       &probe->drawn.bytes};
    EACH_TYPE(probe, type)
    {
        free_type(type);
    }
    for (size_t i = 0; i < COUNT(probe->parts_only, orrery_type*); ++i)
        free_type(ITEMS(probe->parts_only, orrery_type*)[i]);
    for (size_t i = 0; i < COUNT(probe->units, orrery_unit*); ++i) {
        orrery_unit* unit = ITEMS(probe->units, orrery_unit*)[i];
        free(unit->name.data);
        free(unit->description.data);
        free(unit->uses.data);
        free(unit->drawn.bytes.data);
        free(unit);
    }
    for (size_t i = 0; i < sizeof lists / sizeof(buffer*); ++i)
        free(lists[i]->data);
    free(probe);
}

const char* orrery_problem(const orrery_probe* probe)
{
    return probe->problem;
}

static int write_to_file(const void* bytes, size_t size, void* file)
{
    return fwrite(bytes, 1, size, (FILE*)file) == size && fflush((FILE*)file) == 0;
}

enum { FILE_REPLACEABLE, FILE_UNFINISHED, FILE_OTHER };

static int judge_file(const char* path)
{
    const size_t mark_size = 11;
    char start[sizeof file_header] = {0};
    char end[sizeof file_end];
    int verdict = FILE_REPLACEABLE;
    FILE* file = fopen(path, "r+b"); /* For writing too, so that a pipe does not wait for a writer. */
    if (!file)
        return verdict;
    if (fseek(file, -(long)sizeof end, SEEK_END) == 0 && fread(end, sizeof end, 1, file) == 1 &&
        fseek(file, 0, SEEK_SET) == 0) {
        if (fread(start, 1, sizeof start, file) < mark_size || memcmp(start, file_header, mark_size) != 0)
            verdict = FILE_OTHER;
        else if (memcmp(start, file_header, sizeof start) == 0 && memcmp(end, file_end, sizeof end) != 0)
            verdict = FILE_UNFINISHED;
    }
    (void)fclose(file);
    return verdict;
}

/* The recording of a crash must outlive the next start, so it gets another name: game.crash-1.orrery. */
static int keep_crash(const char* path)
{
    const size_t length = strlen(path);
    const size_t stem = length > 7 && strcmp(path + length - 7, ".orrery") == 0 ? length - 7 : length;
    buffer name = {NULL, 0, 0};
    FILE* taken = NULL;
    size_t number = 0;
    do {
        if (taken)
            (void)fclose(taken);
        name.size = 0;
        add(NULL, &name, path, stem);
        add_text(NULL, &name, ".crash-");
        add_decimal(NULL, &name, ++number);
        add_text(NULL, &name, path + stem);
    } while ((taken = fopen(text_of(&name), "rb")) != NULL);
    const int is_kept = rename(path, text_of(&name)) == 0;
    free(name.data);
    return is_kept;
}

static const char* open_file(orrery_probe* probe, const char* path)
{
    const int verdict = judge_file(path);
    if (verdict == FILE_OTHER)
        return "that file is no recording, so it is not replaced";
    probe->sink = write_to_file;
    probe->sink_context = verdict != FILE_UNFINISHED || keep_crash(path) ? fopen(path, "wb") : NULL;
    return probe->sink_context ? NULL : strerror(errno); /* NOLINT(concurrency-mt-unsafe): it is printed at once. */
}

static long process_id(void)
{
#ifdef _WIN32
    return (long)GetCurrentProcessId();
#else
    return (long)getpid();
#endif
}

static long started_by;

static void end_recording(void)
{
    if (process_id() != started_by || !enter_mark(started)) /* A child that was forked has a copy of the probe. */
        return;
    if (started->has_start) { /* Otherwise the end would make an empty world of it. */
        send_lines(started, started->running);
        send_shapes_of(started, started->running);
        orrery_put_bytes(started, file_end, sizeof file_end);
    }
    leave_mark(started);
    orrery_game = NULL;
    started->problem = "";
}

/* NOLINTBEGIN(concurrency-mt-unsafe): the environment is read once, as the game starts. */
int orrery_is_attached(const char* name)
{
    if (!started && (record_path.size || getenv("ORRERY_PROBE") || getenv("ORRERY_RECORD")))
        (void)fprintf(stderr, "orrery: %s is left out: declare it after the line that attaches the probe\n", name);
    return orrery_game != NULL;
}

static void start_recording(void)
{
    const char* link = getenv("ORRERY_PROBE");
    const char* path = record_path.size ? text_of(&record_path) : getenv("ORRERY_RECORD");
    const char* problem = NULL;
#ifndef __linux__
    link = NULL;
#endif
    started = link || (path && *path) ? new_probe() : NULL;
    if (!started)
        return;
#ifdef __linux__
    if (link) {
        problem = connect_to(started, link);
        unsetenv("ORRERY_PROBE"); /* It is not for the programs that the game starts. */
    }
#endif
    if (!link)
        problem = open_file(started, path);
    if (problem) {
        (void)fprintf(stderr, "orrery: nothing is recorded: %s%s%s\n", link ? "" : path, link ? "" : ": ", problem);
        fail(started, "");
    }
    started_by = process_id();
    (void)atexit(end_recording);
}
/* NOLINTEND(concurrency-mt-unsafe) */

orrery_probe* orrery_start(const orrery_engine* engine)
{
    const int saved_errno = errno;
    orrery_stop();
    if (!started)
        start_recording();
    errno = saved_errno;
    if (!enter_mark(started))
        return NULL;
    if (started->is_in_frame)
        end_frame(started);
    /* With no scanners left, this removes all of the earlier world. */
    EACH_TYPE(started, type)
    {
        compare_type(type);
    }
    follow(started, engine);
    leave_mark(started);
    orrery_game = started->problem ? NULL : started;
    return orrery_game;
}

void orrery_record_to(const char* path)
{
    record_path.size = 0;
    add_text(NULL, &record_path, path);
}

void orrery_stop(void)
{
    orrery_game = NULL;
    if (!started)
        return;
    started->running = NULL;
    started->has_gap = started->is_quiet = 0;
    started->touched.size = started->unblamed = 0;
    started->engine.discover = NULL;
    EACH_TYPE(started, type)
    {
        type->scan = NULL;
    }
}

#else

typedef int orrery_is_off; /* C wants a file to declare something. */

#endif
