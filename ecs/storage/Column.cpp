#include "ecs/storage/Column.h"

#include "ecs/base/Caches.h"
#include "ecs/storage/FrozenColumn.h"

#include <algorithm>

namespace orrery::detail {

namespace {

using AtomicMarks = std::atomic<std::uint8_t>;

bool isDirty(const AtomicMarks& marks)
{
    return (marks.load(std::memory_order_relaxed) & Column::Dirty) != 0;
}

void markClean(AtomicMarks& marks)
{
    marks.store(marks.load(std::memory_order_relaxed) & Column::Lent, std::memory_order_relaxed);
}

bool isCleanButLent(const Column::Page* page)
{
    return page && page->marks.load(std::memory_order_relaxed) == Column::Lent;
}

} // namespace

Column::Column(TypePtr type, const StorageKind& storage, std::uint64_t& pagesAdded)
    : m_type(std::move(type)), m_valueSize(m_type->size), m_storage(storage.create(*m_type)), m_pagesAdded(pagesAdded),
      m_frozen(std::make_shared<const FrozenColumn>())
{
}

Column::~Column()
{
    if (!m_type->trivial)
        forEachIndex([this](EntityIndex index) { destroyValues(*m_type, find(index)); });
}

void* Column::findInStorage(EntityIndex index) const noexcept
{
    return m_storage->find(index);
}

void Column::markAllDirty()
{
    for (PageIndex page = 0; page < pageCount(); ++page)
        mark(page, Dirty);
}

bool Column::mayHaveKeptWrites() const
{
    return (m_marks.load(std::memory_order_relaxed) & Lent) != 0 && m_type->copyable && m_valueSize != 0;
}

void Column::suspectKeptWrites()
{
    for (PageIndex page = 0; mayHaveKeptWrites() && page < pageCount(); ++page) {
        if (isCleanButLent(pageAt(page)))
            mark(page, Dirty);
    }
}

bool Column::findKeptWrites()
{
    bool found = false;
    for (PageIndex page = 0; mayHaveKeptWrites() && page < pageCount(); ++page) {
        const FrozenPage* frozen = isCleanButLent(pageAt(page)) ? m_frozen->page(page) : nullptr;
        if (frozen && !frozen->hasValuesOf(*this, page, Unseen::IsSame)) {
            mark(page, Dirty);
            found = true;
        }
    }
    return found;
}

void* Column::insert(EntityIndex index, void* source)
{
    return emplace(index, [&](void* target) { moveValue(*m_type, target, source); });
}

void Column::clear()
{
    for (PageIndex page = 0; page < pageCount(); ++page)
        clearPage(page);
}

EntityIndex Column::nextAfter(EntityIndex index) const
{
    for (++index; pageOf(index) < pageCount();) {
        const PageMask* mask = presence(pageOf(index));
        if (!mask || mask->empty())
            index = (pageOf(index) + 1) * pageSize;
        else if (const std::uint64_t bits = mask->words[slotOf(index) / wordBits] >> (index % wordBits); bits != 0)
            return index + static_cast<EntityIndex>(std::countr_zero(bits));
        else
            index += wordBits - (index % wordBits);
    }
    return 0;
}

const std::shared_ptr<const FrozenColumn>& Column::freeze()
{
    if (!isDirty(m_marks))
        return m_frozen;
    const FrozenColumn::Pages& old = m_frozen->pages();
    FrozenColumn::Pages pages(m_pages.size());
    bool changed = false;
    for (PageIndex index = 0; index < pageCount(); ++index) {
        static const std::shared_ptr<const FrozenPage> none;
        const std::shared_ptr<const FrozenPage>& earlier = index < old.size() ? old[index] : none;
        const Page* page = pageAt(index);
        pages[index] = page && isDirty(page->marks) ? FrozenPage::of(*this, index, earlier) : earlier;
        changed = changed || pages[index] != earlier;
    }
    publishCopies();
    if (changed)
        m_frozen = std::make_shared<const FrozenColumn>(std::move(pages), count());
    for (const auto& page : m_pages) {
        if (page)
            markClean(page->marks);
    }
    markClean(m_marks);
    return m_frozen;
}

void Column::thaw(const std::shared_ptr<const FrozenColumn>& frozen)
{
    if (freeze() == frozen)
        return;
    for (PageIndex index = 0; index < std::max(pageCount(), frozen->pageCount()); ++index) {
        const FrozenPage* page = frozen->page(index);
        if (page == m_frozen->page(index))
            continue;
        thawPage(index, page);
        if (Page* live = pageAt(index))
            markClean(live->marks);
    }
    markClean(m_marks);
    m_frozen = frozen;
}

void Column::thawPage(PageIndex index, const FrozenPage* frozen)
{
    if (Page* live = frozen && m_type->trivial && m_type->copyable ? &ensurePage(index) : nullptr;
        live && live->array) {
        m_erased += live->mask.count();
        m_inserted += frozen->valueCount();
        live->mask = frozen->mask();
        frozen->spreadInto(live->array);
        return;
    }
    // A value that stays is replaced where it lies, so that references to it stay good.
    clearPage(index, frozen ? frozen->mask() : PageMask());
    if (frozen) {
        frozen->mask().forEachSlot([&](std::uint32_t slot) {
            emplace((index * pageSize) + slot, [&](void* target) { copyValues(*m_type, target, frozen->find(slot)); });
        });
    }
}

Column::Page& Column::addPage(PageIndex page)
{
    if (page >= m_pages.size())
        m_pages.resize(page + 1);
    m_pageCount = static_cast<PageIndex>(m_pages.size());
    auto added = std::make_unique<Page>();
    // Only a column that is at least half full is worth memory ahead of need.
    m_storage->expectPages(count() >= std::size_t{page} * pageSize / 2 ? page : 0);
    added->array = m_storage->pageArray(page);
    added->isPlain = added->array && m_type->trivial;
    ++m_pagesAdded;
    m_pages[page] = std::move(added);
    return *m_pages[page];
}

[[gnu::noinline]] void Column::eraseWithCare(Page& page, EntityIndex index)
{
    vacate(page, index);
    release(page, index);
    mark(page, Dirty);
}

void Column::vacate(Page& page, EntityIndex index)
{
    destroyValues(*m_type, addressOf(page, index, m_valueSize));
    page.mask.reset(slotOf(index));
    ++m_erased;
}

void Column::release(const Page& page, EntityIndex index)
{
    if (!page.array)
        m_storage->release(index);
}

void Column::clearPage(PageIndex page, const PageMask& spared)
{
    if (const PageMask* mask = presence(page)) {
        PageMask(*mask).forEachSlot([&](std::uint32_t slot) {
            if (!spared.test(slot))
                erase((page * pageSize) + slot);
        });
    }
}

} // namespace orrery::detail
