// The Orrery probe for EnTT 3.4 to 3.16. It needs C++17, and neither RTTI nor exceptions. See games.md in the manual.
//
//     orrery_entt_attach(registry);   once
//     orrery_system("Move");          before each system
//     orrery_end_frame();             after the last
#ifndef ORRERY_ENTT_HPP
#define ORRERY_ENTT_HPP

#include "orrery_probe.h"

#ifdef ORRERY_OFF

#define ORRERY_ENTT_ENTITY(Entity) static_assert(true)

template <class Registry>
orrery_probe* orrery_entt_attach(const Registry& /*registry*/)
{
    return nullptr;
}

#else

// A game that has EnTT as a single header includes that first.
#ifndef ENTT_ENTITY_REGISTRY_HPP
#include <entt/entity/registry.hpp>
#endif
#if !defined(ENTT_VERSION_MAJOR) && __has_include(<entt/config/version.h>)
#include <entt/config/version.h>
#endif

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

#ifdef ENTT_VERSION_MAJOR
#define ORRERY_ENTT_VERSION ((ENTT_VERSION_MAJOR * 100) + ENTT_VERSION_MINOR)
#else
#define ORRERY_ENTT_VERSION 304 // Before 3.6, the single header does not say.
#endif

static_assert(ORRERY_ENTT_VERSION >= 304 && ORRERY_ENTT_VERSION <= 316, "The Orrery probe supports EnTT 3.4 to 3.16.");

namespace orrery_detail {

template <class Entity>
struct entt_handle : std::true_type {
    static uint64_t id_of(Entity entity)
    {
        uint64_t id = 0;
        std::memcpy(&id, &entity, sizeof entity);
        return id;
    }
};

template <class Entity>
struct entt_tag {};

/// Before 3.9 a registry does not list its storages. An explicit instantiation may name the private member that does.
template <class Entity, auto Pools>
struct entt_opener {
    friend auto entt_pools(entt_tag<Entity> /*tag*/) { return Pools; }
};

} // namespace orrery_detail

/// Declares an entity type other than entt::entity, outside any namespace. orrery_field needs it, and EnTT before 3.9.
#if ORRERY_ENTT_VERSION >= 309
#define ORRERY_ENTT_ENTITY(Entity)                                                                                     \
    template <>                                                                                                        \
    struct orrery_detail::handle<Entity> : orrery_detail::entt_handle<Entity> {}
#else
#define ORRERY_ENTT_ENTITY(Entity)                                                                                     \
    template <>                                                                                                        \
    struct orrery_detail::handle<Entity> : orrery_detail::entt_handle<Entity> {};                                      \
    namespace orrery_detail {                                                                                          \
    inline auto entt_pools(entt_tag<Entity>);                                                                          \
    }                                                                                                                  \
    template struct orrery_detail::entt_opener<Entity, &entt::basic_registry<Entity>::pools>
#endif

ORRERY_ENTT_ENTITY(entt::entity);

namespace orrery_detail {

/// What tells a storage from the others, also after the registry has been replaced with a new one.
struct entt_key {
    entt::id_type storage;
    entt::id_type type;

    bool operator==(const entt_key& other) const { return storage == other.storage && type == other.type; }
};

/// All that differs between the versions of EnTT.
template <class Registry>
struct entt_access {
    using entity = typename Registry::entity_type;

#if ORRERY_ENTT_VERSION >= 312
    using set = typename Registry::common_type;
#elif ORRERY_ENTT_VERSION >= 309
    using set = typename Registry::base_type;
#elif ORRERY_ENTT_VERSION >= 306
    using set = entt::basic_sparse_set<entity>;
#else
    using set = entt::sparse_set<entity>;
#endif

#if ORRERY_ENTT_VERSION >= 308
    static constexpr uint64_t index_mask = entt::entt_traits<entity>::to_entity(entt::null);
    static constexpr uint64_t version_mask = entt::entt_traits<entity>::to_version(entt::tombstone);
    static constexpr size_t usual_page = ENTT_PACKED_PAGE;

    static bool has_tombstones(const set& pool) { return pool.policy() == entt::deletion_policy::in_place; }
    static bool is_tombstone(entity id) { return id == entt::tombstone; }
#else
    using traits =
        entt::entt_traits<std::conditional_t<ORRERY_ENTT_VERSION == 304, std::underlying_type_t<entity>, entity>>;
    static constexpr uint64_t index_mask = traits::entity_mask;
    static constexpr uint64_t version_mask = traits::version_mask;
    static constexpr size_t usual_page = 1024; // All values lie together, so any length would do.

    static bool has_tombstones(const set& /*pool*/) { return false; }
    static bool is_tombstone(entity /*id*/) { return false; }
#endif

    /// Gives the visitor each storage of components, its key, and the name of its type if EnTT has one.
    template <class Visitor>
    static void each_pool(const Registry& registry, const Visitor& visit)
    {
#if ORRERY_ENTT_VERSION >= 309
        for (auto [id, pool] : registry.storage()) {
#if ORRERY_ENTT_VERSION >= 316
            const entt::type_info& type = pool.info();
#else
            const entt::type_info& type = pool.type();
#endif
            if (ORRERY_ENTT_VERSION < 312 || type.hash() != entt::type_hash<entity>::value())
                visit(pool, entt_key{id, type.hash()}, type.name());
        }
#else
        for (const auto& data : registry.*entt_pools(entt_tag<entity>())) {
            if (!data.pool)
                continue;
#if ORRERY_ENTT_VERSION >= 306
            const entt::type_info type = data.poly->value_type();
            visit(*data.pool, entt_key{type.hash(), type.hash()}, type.name());
#else
            visit(*data.pool, entt_key{data.type_id, data.type_id}, std::string_view());
#endif
        }
#endif
    }

#if ORRERY_ENTT_VERSION >= 309
    /// The row must be no tombstone.
    static const unsigned char* value_at(const set& pool, size_t row, size_t /*size*/)
    {
#if ORRERY_ENTT_VERSION >= 312
        return static_cast<const unsigned char*>(pool.value(pool.data()[row]));
#else
        return static_cast<const unsigned char*>(pool.get(pool.data()[row]));
#endif
    }

    /// The size of a value, if the storage shows it. `supposed` is what the probe has been told, or 0.
    static size_t measure(const set& pool, size_t supposed)
    {
        const size_t rows = std::min<size_t>(pool.size(), 64);
        for (size_t row = 0; row < rows; row += 2) {
            if (is_tombstone(pool.data()[row]))
                continue;
            const auto first = reinterpret_cast<uintptr_t>(value_at(pool, row, 0));
            if (first == 0)
                return 0;
            if (row + 1 == rows || is_tombstone(pool.data()[row + 1]))
                continue;
            // Only spare room by the usual page rules out pages of one value, whose distance is just an upper bound.
            const size_t distance = reinterpret_cast<uintptr_t>(value_at(pool, row + 1, 0)) - first;
            if (pool.capacity() % 1024 == 0 && pool.capacity() > pool.size())
                return distance;
            return supposed == 0 ? ORRERY_UNKNOWN_SIZE : std::min(distance, supposed);
        }
        return ORRERY_UNKNOWN_SIZE;
    }
#elif ORRERY_ENTT_VERSION == 308
    /// How a storage begins, whatever its type.
    struct paged : set {
        std::allocator<char> values;
        std::allocator<char*> table;
        const unsigned char* const* pages;
    };

    static const unsigned char* value_at(const set& pool, size_t row, size_t size)
    {
        const unsigned char* const* pages = nullptr;
        std::memcpy(&pages, reinterpret_cast<const char*>(&pool) + sizeof(paged) - sizeof pages, sizeof pages);
        return pages[row / usual_page] + (row % usual_page * size);
    }

    static size_t measure(const set& /*pool*/, size_t /*supposed*/) { return ORRERY_UNKNOWN_SIZE; }
#else
    /// Unless its type is empty, a storage is its set and then a vector.
    static const std::vector<unsigned char>& values_of(const set& pool)
    {
        return *reinterpret_cast<const std::vector<unsigned char>*>(&pool + 1);
    }

    static const unsigned char* value_at(const set& pool, size_t row, size_t size)
    {
        return values_of(pool).data() + (row * size);
    }

    static size_t measure(const set& pool, size_t supposed)
    {
        return supposed == 0 || pool.size() == 0 ? ORRERY_UNKNOWN_SIZE : values_of(pool).size() / pool.size();
    }
#endif
};

/// A copy of a list of ids, with null for those that are only links in a list of free places.
template <class Entity>
class entt_living {
public:
    template <class Test>
    const Entity* among(const Entity* ids, size_t count, const Test& is_free)
    {
        if (count != m_given.size() || (count != 0 && std::memcmp(ids, m_given.data(), count * sizeof(Entity)) != 0)) {
            m_given.assign(ids, ids + count);
            m_living.resize(count);
            for (size_t row = 0; row < count; ++row)
                m_living[row] = is_free(ids[row], row) ? static_cast<Entity>(entt::null) : ids[row];
        }
        return m_living.data();
    }

private:
    std::vector<Entity> m_given;
    std::vector<Entity> m_living;
};

/// One storage, as a type of the probe.
template <class Registry>
class entt_column {
    using access = entt_access<Registry>;
    using entity = typename access::entity;
    using set = typename access::set;

public:
    entt_column(entt_key key, std::string_view symbol) : m_key(key), m_symbol(symbol) {}

    [[nodiscard]] bool is_for(entt_key key) const { return key == m_key; }
    [[nodiscard]] bool follows(const set& pool) const { return &pool == m_pool; }

    /// Null for a storage that has gone.
    void follow(const set* pool)
    {
        m_pool = pool;
        m_checked_rows = 0;
    }

    /// A size that proves wrong, since it was that of a namesake, makes a new type. The old one keeps no rows.
    void declare(orrery_probe* probe)
    {
        if (m_is_measured)
            return;
        const size_t supposed = m_type ? orrery_size_of(m_type) : 0;
        const size_t size = m_symbol == "void" ? 0 : access::measure(*m_pool, supposed);
        m_is_measured = size != ORRERY_UNKNOWN_SIZE || (m_type && supposed == 0);
        if (!m_type) {
            add_type(probe, size);
            declare(probe);
        } else if (supposed != 0 && m_is_measured && size != supposed) {
            add_type(probe, size);
        }
    }

private:
    void add_type(orrery_probe* probe, size_t size)
    {
        char suffix[24] = "";
        if (m_key.storage != m_key.type)
            (void)std::snprintf(suffix, sizeof suffix, "_%08llx", static_cast<unsigned long long>(m_key.storage));
        const std::string name = m_symbol + suffix;
        orrery_type_desc desc{};
        desc.name = m_symbol.empty() ? nullptr : name.c_str();
        desc.symbol = m_symbol.c_str();
        desc.size = size;
        desc.context = this;
        desc.scan = [](orrery_type* type, void* self) { static_cast<entt_column*>(self)->scan(type); };
        if (ORRERY_ENTT_VERSION < 306) {
            std::memcpy(static_cast<void*>(&desc.vtable), static_cast<const void*>(m_pool), sizeof desc.vtable);
            desc.holder = "pool_handler";
        }
        m_type = orrery_add_type(probe, &desc);
    }

    void scan(orrery_type* type)
    {
        if (type != m_type || !m_pool)
            return;
        const size_t count = m_pool->size();
        const size_t size = orrery_size_of(type);
        const entity* ids = m_pool->data();
        if (access::has_tombstones(*m_pool))
            ids = m_living.among(ids, count, [](entity id, size_t) { return access::is_tombstone(id); });
        if (size == 0) {
            orrery_rows(type, ids, count, nullptr);
            return;
        }
        for (size_t start = 0; start < count;) {
            size_t first = start;
            size_t end = std::min(start + m_page, count);
            while (first < end && ids[first] == entt::null)
                ++first;
            while (first < end && ids[end - 1] == entt::null)
                --end;
            const unsigned char* values = first < end ? access::value_at(*m_pool, first, size) : nullptr;
            if (values && !lie_together(ids, first, end, values, size)) {
                m_page /= 2;
                continue;
            }
            orrery_rows(type, ids + first, end - first, values);
            start += m_page;
        }
        m_checked_rows = count;
    }

    /// A storage does not tell its page size, which is a power of two, and its pages may be neighbours by chance. So
    /// each row is checked when it is new, and the last one always.
    [[nodiscard]] bool lie_together(const entity* ids, size_t first, size_t end, const unsigned char* values,
                                    size_t size) const
    {
        for (size_t row = std::clamp(m_checked_rows, first, end - 1); row < end; ++row) {
            const uintptr_t expected = reinterpret_cast<uintptr_t>(values) + ((row - first) * size);
            if (ids[row] != entt::null && reinterpret_cast<uintptr_t>(access::value_at(*m_pool, row, size)) != expected)
                return false;
        }
        return true;
    }

    entt_key m_key;
    std::string m_symbol;
    const set* m_pool = nullptr;
    orrery_type* m_type = nullptr;
    bool m_is_measured = false;
    size_t m_page = access::usual_page;
    size_t m_checked_rows = 0;
    entt_living<entity> m_living;
};

/// Shows the probe a registry, which it only reads.
template <class Registry>
class entt_adapter {
    using access = entt_access<Registry>;
    using entity = typename access::entity;
    using column = entt_column<Registry>;

    static_assert(sizeof(entity) == 4 || sizeof(entity) == 8, "The Orrery probe needs entities of 32 or 64 bits.");

public:
    explicit entt_adapter(const Registry& registry) : m_registry(registry) {}

    [[nodiscard]] orrery_engine engine()
    {
        orrery_engine engine{};
        engine.id_size = sizeof(entity);
        engine.index_bits = bits_in(access::index_mask);
        engine.version_bits = bits_in(access::version_mask);
        engine.counts_from_zero = 1;
        engine.handles = m_handle.c_str();
        engine.context = this;
        engine.scan_entities = [](orrery_type* type, void* self) { static_cast<entt_adapter*>(self)->scan(type); };
        engine.discover = [](orrery_probe* probe, void* self) { static_cast<entt_adapter*>(self)->discover(probe); };
        return engine;
    }

private:
    static unsigned bits_in(uint64_t mask) { return mask == 0 ? 0 : 1 + bits_in(mask >> 1U); }

    void scan(orrery_type* type)
    {
#if ORRERY_ENTT_VERSION >= 312
        const auto& entities = *m_registry.template storage<entity>();
#if ORRERY_ENTT_VERSION >= 313
        orrery_rows(type, entities.data(), entities.free_list(), nullptr);
#else
        orrery_rows(type, entities.data(), entities.in_use(), nullptr);
#endif
#else
        const auto is_free = [](entity id, size_t row) {
            return (entt_handle<entity>::id_of(id) & access::index_mask) != row;
        };
        orrery_rows(type, m_living.among(m_registry.data(), m_registry.size(), is_free), m_registry.size(), nullptr);
#endif
    }

    /// Keeps the columns in the registry's order, so that usually none need be searched for.
    void discover(orrery_probe* probe)
    {
        size_t next = 0;
        access::each_pool(m_registry, [&](const typename access::set& pool, entt_key key, std::string_view symbol) {
            size_t place = next;
            while (place < m_columns.size() && !m_columns[place]->is_for(key))
                ++place;
            if (place == m_columns.size())
                m_columns.push_back(std::make_unique<column>(key, symbol));
            m_columns[next].swap(m_columns[place]);
            column& found = *m_columns[next++];
            if (!found.follows(pool))
                found.follow(&pool);
            found.declare(probe);
        });
        for (; next < m_columns.size(); ++next)
            m_columns[next]->follow(nullptr);
    }

    const Registry& m_registry;
    std::string m_handle = type_name<entity>();
    std::vector<std::unique_ptr<column>> m_columns;
    entt_living<entity> m_living;
};

} // namespace orrery_detail

/// Records the registry, if Orrery has started the game or ORRERY_RECORD names a file, and returns orrery_game. A
/// further call goes on with another registry. Call orrery_stop if marks may follow the registry's end.
template <class Registry>
orrery_probe* orrery_entt_attach(const Registry& registry)
{
    using adapter = orrery_detail::entt_adapter<Registry>;
    static adapter* current = nullptr; // It outlives every static object, whose destructor may set a mark.
    orrery_stop();
    delete current;
    current = new adapter(registry);
    const orrery_engine engine = current->engine();
    return orrery_start(&engine);
}

#endif

#endif
