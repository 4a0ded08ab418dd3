#include "ecs/history/NonFinite.h"

#include "ecs/reflect/Reals.h"
#include "ecs/reflect/detail/Numbers.h"
#include "ecs/world/detail/ChangedRows.h"

#include <cmath>

namespace orrery {
namespace {

void collectNonFinite(const Ref& value, FieldPath& path, std::vector<FieldPath>& paths)
{
    if (value.childCount() == 0)
        paths.push_back(path);
    for (std::size_t i = 0; i < value.childCount(); ++i) {
        if (!holdsNonFinite(value.child(i)))
            continue;
        path.push_back(value.childName(i));
        collectNonFinite(value.child(i), path, paths);
        path.pop_back();
    }
}

} // namespace

bool holdsNonFinite(const Ref& value)
{
    if (!value)
        return false;
    if (value.type->kind == Kind::F32)
        return !std::isfinite(detail::loadNumber<float>(value.data));
    if (value.type->kind == Kind::F64)
        return !std::isfinite(detail::loadNumber<double>(value.data));
    if (value.type->kind == Kind::Any)
        return containsNonFinite(*static_cast<const Value*>(value.data));
    const std::size_t count = value.type->isSequence() && !mayHoldReals(*value.type) ? 0 : value.childCount();
    for (std::size_t i = 0; i < count; ++i) {
        if (holdsNonFinite(value.child(i)))
            return true;
    }
    return false;
}

std::vector<FieldPath> nonFinitePaths(const Ref& value)
{
    std::vector<FieldPath> paths;
    if (FieldPath path; holdsNonFinite(value))
        collectNonFinite(value, path, paths);
    return paths;
}

std::vector<Subject> newNonFinite(const FrozenView* before, const FrozenView& after)
{
    std::vector<Subject> found;
    if (before && before->sharedTables() == after.sharedTables())
        return found;
    // An entity that reuses an index may bring the very same bits.
    const std::vector<Entity> spawned = before ? detail::aliveOnlyIn(after, *before) : std::vector<Entity>();
    for (std::size_t i = 0; i < after.schema().size(); ++i) {
        const auto type = static_cast<TypeId>(i);
        const TypeInfo& info = after.schema()[type];
        if (info.role == Role::Intrinsic || !mayHoldReals(*info.type))
            continue;
        const auto examine = [&](EntityIndex index) {
            for (FieldPath& path : nonFinitePaths({info.type.get(), after.valueAt(type, index)})) {
                Subject subject{index == 0 ? Entity() : after.entityAt(index), {type, std::move(path)}};
                if (!before || !holdsNonFinite(subject.in(*before)))
                    found.push_back(std::move(subject));
            }
        };
        const RowSet rows =
            detail::changedRows(before ? detail::columnOrNull(*before, type) : nullptr, &after.column(type));
        rows.forEach(rows.whole(), examine);
        for (const Entity entity : spawned) {
            if (!rows.contains(entity.index))
                examine(entity.index);
        }
    }
    std::ranges::stable_sort(found, {}, &Subject::entity);
    return found;
}

} // namespace orrery
