#include "inspector/analysis/order/SharedWrites.h"

#include "ecs/history/Blame.h"
#include "ecs/history/Diff.h"
#include "ecs/world/detail/ChangedRows.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {

void SharedWrites::add(const MomentPtr& earlier, const MomentPtr& moment)
{
    if (std::exchange(m_frame, moment->frame()) != moment->frame())
        m_writes.clear();
    const Cause::Kind kind = moment->cause.kind;
    if (!moment->directlyFollows(*earlier) || kind == Cause::Kind::Stray || kind == Cause::Kind::Sample) {
        m_firstUnattributed = m_firstUnattributed.value_or(m_frame);
        return;
    }
    if (kind != Cause::Kind::System && kind != Cause::Kind::FrameEnd)
        return;
    for (const Role role : {Role::Component, Role::Resource}) {
        for (const TypeId type : moment->schema().withRole(role)) {
            if (!earlier->knows(type) || moment->sharesColumn(*earlier, type))
                continue;
            Write write{moment->cause.system, earlier, moment};
            if (!moment->credits) {
                addWrite(type, std::move(write));
                continue;
            }
            std::map<std::string, std::vector<EntityIndex>> byAuthor;
            for (const EntityIndex index : rowsOf(write, type).indices()) {
                const Entity entity = index == 0 ? Entity() : moment->entityAt(index);
                byAuthor[moment->authorOf(*earlier, entity, type).system].push_back(index);
            }
            for (auto& [system, rows] : byAuthor)
                addWrite(type, {system, earlier, moment, RowSet::of(std::move(rows)), true});
        }
    }
}

const RowSet& SharedWrites::rowsOf(Write& write, TypeId type)
{
    if (!std::exchange(write.hasRows, true)) {
        write.rows = detail::changedRows(&write.before->column(type), &write.after->column(type))
                         .within(*write.before, type)
                         .within(*write.after, type);
    }
    return write.rows;
}

void SharedWrites::addWrite(TypeId type, Write write)
{
    if (write.system.empty())
        return;
    std::vector<Write>& writes = m_writes[type];
    for (Write& first : writes) {
        if (first.system != write.system && !m_found.contains(std::minmax(first.system, write.system)) &&
            (m_system.empty() || m_system == first.system || m_system == write.system))
            compare(type, first, write);
    }
    writes.push_back(std::move(write));
}

void SharedWrites::compare(TypeId type, Write& first, Write& second)
{
    const RowSet& rows = rowsOf(first, type);
    const RecordedMoment& world = *second.after;
    const std::vector<FieldPath> leaves = leafPaths(*world.schema()[type].type);
    for (const EntityIndex index : rows.without(rows.without(rowsOf(second, type))).indices()) {
        const Entity entity = index == 0 ? Entity() : world.entityAt(index);
        for (const FieldPath& path : leaves) {
            const Subject subject{entity, {type, path}};
            const auto changes = [&subject](const Write& write) {
                const Ref before = subject.in(*write.before);
                return before && valuesDiffer(before, subject.in(*write.after));
            };
            if (!changes(first) || !changes(second))
                continue;
            const Ref left = subject.in(*first.after);
            const Ref right = subject.in(world);
            const OutcomeDifference field{entity,
                                          entity.isNull() ? QString() : referenceText(world, entity),
                                          subject.field.text(world.schema()),
                                          {left.read(), right.read()},
                                          {outcomeText(*first.after, left), outcomeText(world, right)}};
            m_found.insert(std::minmax(first.system, second.system));
            m_pairs.push_back(
                {first.system, second.system, OrderPair::Verdict::BothWrote, m_frame, world.position, {{field}}});
            return;
        }
    }
}

} // namespace orrery
