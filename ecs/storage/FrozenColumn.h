#pragma once

#include "ecs/reflect/Lifetime.h"
#include "ecs/storage/PageMask.h"

#include <functional>

namespace orrery::detail {

class Column;

/// Where a frozen page's values are. Most steps change values but not who has them, so pages share it.
struct PageLayout {
    explicit PageLayout(const PageMask& holders);

    PageMask mask;
    std::array<std::uint16_t, pageWords> valuesBeforeWord{};
    std::size_t count = 0;
};

/// An immutable copy of one page, with its values packed in index order whatever storage they came from.
/// Of a type that cannot be copied it keeps presence alone.
class FrozenPage {
public:
    using LayoutPtr = std::shared_ptr<const PageLayout>;

    /// Returns `earlier`, which may be null, if the page has not changed. Null for an empty page. Another thread
    /// may read the result only after `publishCopies`.
    static std::shared_ptr<const FrozenPage> of(const Column& column, PageIndex page,
                                                const std::shared_ptr<const FrozenPage>& earlier);

    FrozenPage(const Column& column, PageIndex page, LayoutPtr layout);

    /// `fill(values, count)` overwrites values that are already constructed.
    FrozenPage(TypePtr type, LayoutPtr layout, const std::function<void(void*, std::size_t)>& fill);

    FrozenPage(const FrozenPage&) = delete;
    FrozenPage& operator=(const FrozenPage&) = delete;
    ~FrozenPage();

    [[nodiscard]] const LayoutPtr& layout() const { return m_layout; }
    [[nodiscard]] const PageMask& mask() const { return m_layout->mask; }
    [[nodiscard]] const TypePtr& type() const { return m_type; }
    [[nodiscard]] const void* values() const { return m_values.get(); }
    [[nodiscard]] std::size_t valueCount() const { return m_count; }
    [[nodiscard]] const void* find(std::uint32_t slot) const;

    /// For a type that is copied as bytes: puts each value at its slot in a page's array.
    void spreadInto(std::byte* array) const;

    /// The column's page must have the same mask.
    [[nodiscard]] bool hasValuesOf(const Column& column, PageIndex page, Unseen unseen = Unseen::Differs) const;

private:
    TypePtr m_type;
    LayoutPtr m_layout;
    AlignedBytes m_values;
    std::size_t m_count = 0;
};

class FrozenColumn {
public:
    using Pages = std::vector<std::shared_ptr<const FrozenPage>>;

    FrozenColumn() = default;
    FrozenColumn(Pages pages, std::size_t count) : m_pages(std::move(pages)), m_count(count) {}
    FrozenColumn(const FrozenColumn&) = delete;
    FrozenColumn& operator=(const FrozenColumn&) = delete;
    ~FrozenColumn();

    [[nodiscard]] const Pages& pages() const { return m_pages; }
    [[nodiscard]] PageIndex pageCount() const { return static_cast<PageIndex>(m_pages.size()); }
    [[nodiscard]] std::size_t count() const { return m_count; }

    [[nodiscard]] const FrozenPage* page(PageIndex page) const
    {
        return page < m_pages.size() ? m_pages[page].get() : nullptr;
    }

    [[nodiscard]] const void* find(EntityIndex index) const
    {
        const FrozenPage* found = page(pageOf(index));
        return found ? found->find(slotOf(index)) : nullptr;
    }

private:
    Pages m_pages;
    std::size_t m_count = 0;
};

} // namespace orrery::detail
