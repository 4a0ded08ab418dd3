#include "ecs/world/FrozenView.h"

#include "ecs/storage/FrozenColumn.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>

namespace orrery {

bool FrozenView::sharesColumn(const FrozenView& other, TypeId type) const
{
    return knows(type) && other.knows(type) && &column(type) == &other.column(type);
}

FrozenView FrozenView::copyablePart() const
{
    detail::FrozenTables none{m_tables->types, {}};
    none.columns.assign(schema().size(), std::make_shared<const detail::FrozenColumn>());
    return withUncopyableOf({std::make_shared<const detail::FrozenTables>(std::move(none)), m_info});
}

FrozenView FrozenView::withUncopyableOf(const FrozenView& other) const
{
    detail::FrozenTables tables = *m_tables;
    for (std::size_t i = 0; i < std::min(schema().size(), other.schema().size()); ++i) {
        if (!schema()[static_cast<TypeId>(i)].type->copyable)
            tables.columns[i] = other.m_tables->columns[i];
    }
    return {std::make_shared<const detail::FrozenTables>(std::move(tables)), m_info};
}

PageIndex FrozenView::pageCount() const
{
    return std::max(column(intrinsic::alive).pageCount(), column(intrinsic::generation).pageCount());
}

const PageMask* FrozenView::presence(TypeId type, PageIndex page) const
{
    const detail::FrozenPage* found = column(type).page(page);
    return found ? &found->mask() : nullptr;
}

const void* FrozenView::valueAt(TypeId type, EntityIndex index) const
{
    return column(type).find(index);
}

PageValues FrozenView::valuesOn(TypeId type, PageIndex page) const
{
    const detail::FrozenPage* found = column(type).page(page);
    return {found ? found->values() : nullptr, true};
}

std::size_t FrozenView::count(TypeId type) const
{
    return column(type).count();
}

} // namespace orrery
