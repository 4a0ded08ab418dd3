#include "ecs/stream/detail/ParentCycles.h"

#include "ecs/world/BuiltIns.h"
#include "ecs/world/detail/ChangedRows.h"

namespace orrery::detail {

void requireNoParentCycle(const FrozenView& world, const FrozenView* earlier, Allowance& allowance)
{
    const std::size_t children = world.count(intrinsic::parent);
    std::map<PageIndex, PageMask> sound;
    const auto isOpen = [&](Entity entity) {
        return world.isAlive(entity) && !sound[pageOf(entity.index)].test(slotOf(entity.index));
    };
    const auto walkUpFrom = [&](EntityIndex index) {
        std::size_t steps = 0;
        for (Entity above = world.entityAt(index); isOpen(above); above = world.parentOf(above)) {
            if (steps++ > children)
                throw Error("entity " + toText(above) + " would be its own ancestor");
        }
        allowance.use(steps * 32);
        for (Entity above = world.entityAt(index); isOpen(above); above = world.parentOf(above))
            sound[pageOf(above.index)].set(slotOf(above.index));
    };
    // A new cycle passes through an entity that has a new parent, or has just come alive.
    for (const TypeId type : {intrinsic::parent, intrinsic::alive, intrinsic::generation}) {
        if (children == 0)
            return;
        const RowSet rows = changedRows(earlier ? &earlier->column(type) : nullptr, &world.column(type))
                                .within(world, intrinsic::parent);
        rows.forEach(rows.whole(), walkUpFrom);
    }
}

} // namespace orrery::detail
