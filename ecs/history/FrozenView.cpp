#include "ecs/history/FrozenView.h"

#include "ecs/BuiltIns.h"
#include "ecs/storage/FrozenColumn.h"

#include <algorithm>

namespace orrery {

bool FrozenView::sharesColumn(const FrozenView& other, TypeId type) const
{
    return knows(type) && other.knows(type) && &column(type) == &other.column(type);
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
