#pragma once

#include "ecs/reflect/Lifetime.h"
#include "ecs/storage/PageMask.h"

namespace orrery::detail {

class Column;

/// An immutable copy of one page, with its values packed in index order whatever storage they came from.
/// Of a type that cannot be copied it keeps presence alone.
class FrozenPage {
public:
    FrozenPage(const Column& column, PageIndex page);
    FrozenPage(const FrozenPage&) = delete;
    FrozenPage& operator=(const FrozenPage&) = delete;
    ~FrozenPage();

    [[nodiscard]] const PageMask& mask() const { return m_mask; }
    [[nodiscard]] const void* find(std::uint32_t slot) const;
    [[nodiscard]] bool matches(const Column& column, PageIndex page) const;

private:
    TypePtr m_type;
    PageMask m_mask;
    std::array<std::uint16_t, pageWords> m_valuesBeforeWord{};
    AlignedBytes m_values;
    std::size_t m_count = 0;
};

class FrozenColumn {
public:
    using Pages = std::vector<std::shared_ptr<const FrozenPage>>;

    FrozenColumn() = default;
    FrozenColumn(Pages pages, std::size_t count) : m_pages(std::move(pages)), m_count(count) {}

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
