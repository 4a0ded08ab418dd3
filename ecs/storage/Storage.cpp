#include "ecs/storage/Storage.h"

#include "ecs/base/Error.h"
#include "ecs/reflect/Lifetime.h"
#include "ecs/storage/HugePage.h"

#include <algorithm>
#include <list>
#include <span>
#include <unordered_map>

namespace orrery {
namespace {

class VectorStorage final : public Storage {
public:
    explicit VectorStorage(const Type& type) : m_type(type) {}

    void* allocate(EntityIndex index) override { return pageArray(pageOf(index)) + (slotOf(index) * m_type.size); }
    void release(EntityIndex /*index*/) noexcept override {}

    [[nodiscard]] void* find(EntityIndex index) const override
    {
        return m_pages[pageOf(index)] + (slotOf(index) * m_type.size);
    }

    std::byte* pageArray(PageIndex page) override
    {
        if (page >= m_pages.size())
            m_pages.resize(page + 1);
        if (!m_pages[page]) {
            if (m_room.empty())
                addSlab();
            m_pages[page] = m_room.data();
            m_room = m_room.subspan(m_type.size * pageSize);
            m_room = m_room.size() < m_type.size * pageSize ? std::span<std::byte>() : m_room;
        }
        return m_pages[page];
    }

    void expectPages(std::size_t count) override { m_expected = count; }

private:
    /// A large column gets huge pages, which spare it most page faults and misses of the address cache.
    void addSlab()
    {
        const std::size_t pageBytes = m_type.size * pageSize;
        if (m_expected * pageBytes < detail::HugePage::size / 2 || pageBytes > detail::HugePage::size / 8)
            m_room = {m_slabs.emplace_back(detail::allocateValues(m_type, pageSize)).get(), pageBytes};
        else
            m_room = m_hugePages.emplace_back().bytes();
    }

    const Type& m_type;
    std::vector<std::byte*> m_pages;
    std::vector<detail::AlignedBytes> m_slabs;
    std::list<detail::HugePage> m_hugePages;
    std::span<std::byte> m_room; // What is left of the last slab.
    std::size_t m_expected = 0;
};

class MapStorage final : public Storage {
public:
    explicit MapStorage(const Type& type) : m_type(type) {}

    void* allocate(EntityIndex index) override
    {
        if (m_vacant.empty())
            grow();
        void* address = m_vacant.back();
        m_addresses.emplace(index, address);
        m_vacant.pop_back();
        return address;
    }

    void release(EntityIndex index) noexcept override
    {
        const auto entry = m_addresses.find(index);
        m_vacant.push_back(entry->second); // grow() reserved the room.
        m_addresses.erase(entry);
    }

    [[nodiscard]] void* find(EntityIndex index) const override { return m_addresses.at(index); }

private:
    void grow()
    {
        const std::size_t added = std::max<std::size_t>(m_addresses.size(), 1);
        m_vacant.reserve(m_addresses.size() + added);
        std::byte* chunk = m_chunks.emplace_back(detail::allocateValues(m_type, added)).get();
        for (std::size_t i = added; i-- > 0;)
            m_vacant.push_back(chunk + (i * m_type.size));
    }

    const Type& m_type;
    std::unordered_map<EntityIndex, void*> m_addresses;
    std::vector<detail::AlignedBytes> m_chunks;
    std::vector<void*> m_vacant;
};

class MarkerStorage final : public Storage {
public:
    explicit MarkerStorage(const Type& type)
    {
        if (type.size != 0)
            throw Error("marker storage holds no data; use vector or map storage for a type with fields");
    }

    void* allocate(EntityIndex /*index*/) override { return &m_nothing; }
    void release(EntityIndex /*index*/) noexcept override {}
    [[nodiscard]] void* find(EntityIndex /*index*/) const override { return &m_nothing; }
    std::byte* pageArray(PageIndex /*page*/) override { return &m_nothing; }

private:
    mutable std::byte m_nothing{};
};

template <class Concrete>
std::unique_ptr<Storage> createStorage(const Type& type)
{
    return std::make_unique<Concrete>(type);
}

} // namespace

const StorageKind& vectorStorage()
{
    static const StorageKind kind{"vector", createStorage<VectorStorage>};
    return kind;
}

const StorageKind& mapStorage()
{
    static const StorageKind kind{"map", createStorage<MapStorage>};
    return kind;
}

const StorageKind& markerStorage()
{
    static const StorageKind kind{"marker", createStorage<MarkerStorage>};
    return kind;
}

} // namespace orrery
