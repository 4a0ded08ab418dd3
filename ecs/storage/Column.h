#pragma once

#include "ecs/reflect/Storable.h"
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
    /// What a change leaves on its page.
    enum Marks : std::uint8_t {
        Dirty = 1, ///< Until the next freeze.
        Lent = 2,  ///< For good: C++ code has had a mutable reference into it, and may have kept that.
        DirtyAndLent = 3,
    };

    struct Page {
        std::byte* array = nullptr;
        std::atomic<std::uint8_t> marks = 0;
        bool isPlain = false; ///< Its values lie in the array, and need no destructor.
        PageMask mask;
    };

    /// `pagesAdded` is counted up for each page that the column gains.
    Column(TypePtr type, const StorageKind& storage, std::uint64_t& pagesAdded);
    Column(const Column&) = delete;
    Column& operator=(const Column&) = delete;
    ~Column();

    [[nodiscard]] const TypePtr& type() const { return m_type; }
    [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(m_inserted - m_erased); }
    [[nodiscard]] PageIndex pageCount() const { return m_pageCount; }

    /// Rises whenever an index gains or loses a value.
    [[nodiscard]] std::uint64_t presenceVersion() const { return m_inserted + m_erased; }

    /// Null until an index of the page has had a value. A page then lasts as long as the column.
    [[nodiscard]] Page* pageAt(PageIndex page) const { return page < m_pageCount ? m_pages[page].get() : nullptr; }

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

    /// Whoever writes through the result must also call `mark`.
    [[nodiscard]] void* find(EntityIndex index) const
    {
        return has(index) ? addressOf(*m_pages[pageOf(index)], index, m_valueSize) : nullptr;
    }

    void* modify(EntityIndex index, Marks marks = DirtyAndLent)
    {
        void* value = find(index);
        if (value)
            mark(pageOf(index), marks);
        return value;
    }

    /// `find` or `modify`, by whether T is const.
    template <class T, Marks Left = DirtyAndLent>
    [[nodiscard]] T* reach(EntityIndex index)
    {
        Page* page = pageAt(pageOf(index));
        if (!page || !page->mask.test(slotOf(index)))
            return nullptr;
        if constexpr (!std::is_const_v<T>)
            mark(*page, Left);
        return static_cast<T*>(addressOf(*page, index, valueSizeOf<T>));
    }

    void mark(PageIndex page, Marks marks)
    {
        if (Page* found = pageAt(page))
            mark(*found, marks);
    }

    /// Marks the lent pages dirty, so that the next freeze is exact even in what reflection cannot see.
    void suspectKeptWrites();
    /// Marks those dirty in which something that can be compared has changed. True if there was one.
    bool findKeptWrites();
    void markAllDirty();

    /// Inserts or replaces. `construct(address)` builds the new value in place.
    template <class Construct>
    void* emplace(EntityIndex index, const Construct& construct, Marks marks = Dirty)
    {
        Page& page = ensurePage(pageOf(index));
        if (page.mask.test(slotOf(index)))
            vacate(page, index);
        else if (!page.array)
            m_storage->allocate(index);
        void* address = addressOf(page, index, m_valueSize);
        mark(page, marks);
        try {
            construct(address);
        } catch (...) {
            release(page, index);
            throw;
        }
        page.mask.set(slotOf(index));
        ++m_inserted;
        return address;
    }

    /// Inserts or replaces. The column must be of that type.
    template <Marks Left = Dirty, class T>
    [[gnu::always_inline]] T* put(EntityIndex index, T value)
    {
        Page* page = pageAt(pageOf(index));
        if (!page || !page->array || page->mask.test(slotOf(index))) [[unlikely]]
            return putAnywhere(index, std::move(value), Left);
        void* address = page->array + (slotOf(index) * valueSizeOf<T>);
        if constexpr (!Tag<T>)
            new (address) T(std::move(value));
        page->mask.set(slotOf(index));
        ++m_inserted;
        mark(*page, Left);
        return static_cast<T*>(address);
    }

    /// Inserts or replaces, moving from a value of the column's type.
    void* insert(EntityIndex index, void* source);

    /// For a type without data.
    void insertTag(EntityIndex index) { put(index, std::monostate()); }

    [[gnu::always_inline]] void erase(EntityIndex index)
    {
        Page* page = pageAt(pageOf(index));
        if (!page || !page->mask.test(slotOf(index)))
            return;
        if (page->isPlain) [[likely]]
            erasePlain(*page, index);
        else
            eraseWithCare(*page, index);
    }

    /// The index has a value, on that page.
    [[gnu::always_inline]] void erasePlain(Page& page, EntityIndex index)
    {
        page.mask.reset(slotOf(index));
        ++m_erased;
        mark(page, Dirty);
    }

    /// Sets bits of one word, whose values the caller has put into the page's array. The page must be plain.
    void markInserted(Page& page, std::uint32_t word, std::uint64_t bits)
    {
        m_inserted += static_cast<std::uint64_t>(std::popcount(bits & ~page.mask.words[word]));
        page.mask.assign(word, page.mask.words[word] | bits);
        mark(page, Dirty);
    }

    /// Erases whichever values those bits of one word stand for. The page must be plain.
    void erasePlain(Page& page, std::uint32_t word, std::uint64_t bits)
    {
        if (const std::uint64_t held = bits & page.mask.words[word]; held != 0) {
            m_erased += static_cast<std::uint64_t>(std::popcount(held));
            page.mask.assign(word, page.mask.words[word] & ~held);
            mark(page, Dirty);
        }
    }

    Page& ensurePage(PageIndex page)
    {
        Page* found = pageAt(page);
        return found ? *found : addPage(page);
    }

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
    template <class T>
    static constexpr std::size_t valueSizeOf = Tag<T> ? 0 : sizeof(T);

    [[nodiscard]] void* addressOf(const Page& page, EntityIndex index, std::size_t valueSize) const
    {
        return page.array ? page.array + (slotOf(index) * valueSize) : findInStorage(index);
    }

    /// Pure, so that a loop of look-ups need not load the column's members anew for each.
    [[nodiscard, gnu::pure, gnu::noinline]] void* findInStorage(EntityIndex index) const noexcept;

    [[gnu::always_inline]] void mark(Page& page, Marks marks)
    {
        // Loading first keeps batches that share a page from fighting over its cache line.
        if ((page.marks.load(std::memory_order_relaxed) & marks) != marks) [[unlikely]] {
            page.marks.fetch_or(marks, std::memory_order_relaxed);
            m_marks.fetch_or(marks, std::memory_order_relaxed);
        }
    }

    /// Out of line, so that `put` stays small enough to be inlined.
    template <class T>
    [[gnu::noinline]] T* putAnywhere(EntityIndex index, T value, Marks marks)
    {
        const auto construct = [&]([[maybe_unused]] void* target) {
            if constexpr (!Tag<T>)
                new (target) T(std::move(value));
        };
        return static_cast<T*>(emplace(index, construct, marks));
    }

    Page& addPage(PageIndex page);
    void eraseWithCare(Page& page, EntityIndex index);
    void vacate(Page& page, EntityIndex index);
    void release(const Page& page, EntityIndex index);
    void clearPage(PageIndex page, const PageMask& spared = {});
    [[nodiscard]] bool mayHaveKeptWrites() const;
    void thawPage(PageIndex index, const FrozenPage* frozen);

    TypePtr m_type;
    std::size_t m_valueSize;
    std::unique_ptr<Storage> m_storage;
    std::vector<std::unique_ptr<Page>> m_pages;
    PageIndex m_pageCount = 0; // Their number, which the vector would have to work out.
    std::uint64_t m_inserted = 0;
    std::uint64_t m_erased = 0;
    std::uint64_t& m_pagesAdded;
    std::atomic<std::uint8_t> m_marks = 0; // Those of all the pages.
    std::shared_ptr<const FrozenColumn> m_frozen;
    std::shared_ptr<std::shared_mutex> m_mutex = std::make_shared<std::shared_mutex>();
};

} // namespace orrery::detail
