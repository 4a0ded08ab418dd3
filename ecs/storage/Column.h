#pragma once

#include "ecs/reflect/Type.h"
#include "ecs/storage/Storage.h"

#include <atomic>
#include <shared_mutex>

namespace orrery::detail {

class FrozenColumn;
class FrozenPage;

/// The live values of one type: which indices have one, where it is, and which pages may have changed.
/// Values may be read and modified from several threads at once; adding and erasing may not.
class Column {
public:
    Column(TypePtr type, const StorageKind& storage);
    Column(const Column&) = delete;
    Column& operator=(const Column&) = delete;
    ~Column();

    [[nodiscard]] const TypePtr& type() const { return m_type; }
    [[nodiscard]] std::size_t count() const { return m_count; }
    [[nodiscard]] PageIndex pageCount() const { return static_cast<PageIndex>(m_pages.size()); }

    [[nodiscard]] const PageMask* presence(PageIndex page) const
    {
        const Page* found = pageAt(page);
        return found ? &found->mask : nullptr;
    }

    /// The page's values as one array, or null when the storage keeps them otherwise.
    [[nodiscard]] void* pageArray(PageIndex page) const
    {
        const Page* found = pageAt(page);
        return found ? found->array : nullptr;
    }

    [[nodiscard]] bool has(EntityIndex index) const
    {
        const Page* page = pageAt(pageOf(index));
        return page && page->mask.test(slotOf(index));
    }

    /// Whoever writes through the result must also call `markDirty`.
    [[nodiscard]] void* find(EntityIndex index) const
    {
        return has(index) ? addressOf(*m_pages[pageOf(index)], index) : nullptr;
    }

    void* modify(EntityIndex index)
    {
        void* value = find(index);
        if (value)
            markDirty(pageOf(index));
        return value;
    }

    void markDirty(PageIndex page)
    {
        // Loading first keeps batches that share a page from fighting over its cache line.
        if (Page* found = pageAt(page); found && !found->dirty.load(std::memory_order_relaxed)) {
            found->dirty.store(true, std::memory_order_relaxed);
            m_dirty.store(true, std::memory_order_relaxed);
        }
    }

    void markAllDirty();

    /// Inserts or replaces. `construct(address)` builds the new value in place.
    template <class Construct>
    void* emplace(EntityIndex index, const Construct& construct)
    {
        Page& page = ensurePage(pageOf(index));
        if (page.mask.test(slotOf(index)))
            vacate(page, index);
        else if (!page.array)
            m_storage->allocate(index);
        void* address = addressOf(page, index);
        markDirty(pageOf(index));
        try {
            construct(address);
        } catch (...) {
            release(page, index);
            throw;
        }
        page.mask.set(slotOf(index));
        ++m_count;
        return address;
    }

    /// Inserts or replaces, moving from a value of the column's type.
    void* insert(EntityIndex index, void* source);

    /// For a type without data.
    void insertTag(EntityIndex index)
    {
        emplace(index, [](void*) {});
    }

    void erase(EntityIndex index);
    void clear();

    /// The lowest index above this one that has a value, or 0.
    [[nodiscard]] EntityIndex nextAfter(EntityIndex index) const;

    template <class Visit>
    void forEachIndex(const Visit& visit) const
    {
        for (PageIndex page = 0; page < pageCount(); ++page) {
            if (const PageMask* mask = presence(page))
                mask->forEachSlot([&](std::uint32_t slot) { visit((page * pageSize) + slot); });
        }
    }

    /// What locking queries take. The column itself never does.
    [[nodiscard]] const std::shared_ptr<std::shared_mutex>& mutex() const { return m_mutex; }

    /// An immutable copy. It shares every unchanged page with the last one, and is the last one if nothing changed.
    const std::shared_ptr<const FrozenColumn>& freeze();

    /// Returns to a frozen state, copying only the pages that differ.
    void thaw(const std::shared_ptr<const FrozenColumn>& frozen);

private:
    struct Page {
        PageMask mask;
        std::byte* array = nullptr;
        std::atomic<bool> dirty = false;
    };

    [[nodiscard]] Page* pageAt(PageIndex page) const { return page < m_pages.size() ? m_pages[page].get() : nullptr; }

    [[nodiscard]] void* addressOf(const Page& page, EntityIndex index) const
    {
        return page.array ? page.array + (slotOf(index) * m_valueSize) : m_storage->find(index);
    }

    Page& ensurePage(PageIndex page)
    {
        Page* found = pageAt(page);
        return found ? *found : addPage(page);
    }

    Page& addPage(PageIndex page);
    void vacate(Page& page, EntityIndex index);
    void release(const Page& page, EntityIndex index);
    void clearPage(PageIndex page);
    void thawPage(PageIndex index, const FrozenPage* frozen);

    TypePtr m_type;
    std::size_t m_valueSize;
    std::unique_ptr<Storage> m_storage;
    std::vector<std::unique_ptr<Page>> m_pages;
    std::size_t m_count = 0;
    std::atomic<bool> m_dirty = false;
    std::shared_ptr<const FrozenColumn> m_frozen;
    std::shared_ptr<std::shared_mutex> m_mutex = std::make_shared<std::shared_mutex>();
};

} // namespace orrery::detail
