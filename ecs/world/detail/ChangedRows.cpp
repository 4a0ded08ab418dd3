#include "ecs/world/detail/ChangedRows.h"

#include "ecs/storage/FrozenColumn.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/detail/Tables.h"

namespace orrery::detail {
namespace {

PageMask changedSlots(const FrozenPage& before, const FrozenPage& after)
{
    const Type& type = *after.type();
    PageMask changed = before.mask();
    if (!type.copyable || !before.type()->copyable) {
        changed.toggle(after.mask());
        return changed;
    }
    changed.unite(after.mask());
    if (before.type() != after.type() &&
        !(type.trivial && sameShape(*before.type(), type) && sameBytes(*before.type(), type)))
        return changed;
    if (before.mask() == after.mask() && identicalValues(type, before.values(), after.values(), after.valueCount()))
        return {};
    PageMask both = before.mask();
    both.intersect(after.mask());
    both.forEachSlot([&](std::uint32_t slot) {
        if (identicalValues(type, before.find(slot), after.find(slot)))
            changed.reset(slot);
    });
    return changed;
}

} // namespace

RowSet changedRows(const FrozenColumn* before, const FrozenColumn* after)
{
    RowSet rows;
    const PageIndex pages =
        before == after ? 0 : std::max(before ? before->pageCount() : 0, after ? after->pageCount() : 0);
    for (PageIndex page = 0; page < pages; ++page) {
        const FrozenPage* old = before ? before->page(page) : nullptr;
        const FrozenPage* fresh = after ? after->page(page) : nullptr;
        if (old != fresh)
            rows.append(page, old && fresh ? changedSlots(*old, *fresh) : (old ? old : fresh)->mask());
    }
    return rows;
}

std::vector<Entity> aliveOnlyIn(const FrozenView& world, const FrozenView& other)
{
    std::vector<Entity> entities;
    for (const TypeId type : {intrinsic::alive, intrinsic::generation}) {
        const RowSet rows = changedRows(&other.column(type), &world.column(type)).within(world, intrinsic::alive);
        std::ranges::copy_if(rows.entities(world), std::back_inserter(entities),
                             [&other](Entity entity) { return !other.isAlive(entity); });
    }
    std::ranges::sort(entities);
    entities.erase(std::ranges::unique(entities).begin(), entities.end());
    return entities;
}

} // namespace orrery::detail
