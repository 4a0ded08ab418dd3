#include "ecs/history/Diff.h"

#include "ecs/base/Error.h"
#include "ecs/history/NonFinite.h"
#include "ecs/history/detail/ValueComparer.h"
#include "ecs/query/QuerySyntax.h"
#include "ecs/reflect/Lifetime.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/detail/ChangedRows.h"
#include "ecs/world/detail/Tables.h"

#include <algorithm>

namespace orrery {
namespace {

/// The field, as a component's and as a resource's, where the schema has it.
std::vector<FieldRef> fieldsCalled(const Schema& schema, const std::string& text)
{
    std::vector<FieldRef> fields;
    for (const Entity holder : {Entity{1}, Entity()}) {
        try {
            fields.push_back(Subject::named(schema, holder, text).field);
        } catch (const Error&) {
            continue;
        }
    }
    return fields;
}

/// An engine's count of how often an id was given out tells entities apart, and is no value of theirs.
Ref withoutMereVersion(const Ref& extra)
{
    const bool hasOnePart = extra && extra.childCount() == 1 && extra.child(0).childCount() == 1;
    return hasOnePart && extra.at(sourceVersionPath()) ? Ref() : extra;
}

/// Whether finite values differ just when their bits do.
bool holdsOnlyNumbers(const Type& type)
{
    if (type.kind == Kind::Struct && type.fullyVisible)
        return std::ranges::all_of(type.fields, [](const Field& field) { return holdsOnlyNumbers(*field.type); });
    return type.isNumber() || (type.kind == Kind::Array && holdsOnlyNumbers(*type.element));
}

using EntityPairs = std::vector<std::pair<Entity, Entity>>;

/// Leaves out those of which neither has the type, and those that have the same numbers in it, bit for bit.
EntityPairs pairsThatMayDiffer(const FrozenView& before, const FrozenView& after,
                               const std::array<std::optional<TypeId>, 2>& types, const EntityPairs& pairs)
{
    if (pairs.empty())
        return {};
    const auto holders = [](const FrozenView& world, std::optional<TypeId> type) {
        std::vector<bool> holds(std::size_t{world.pageCount()} * pageSize);
        if (type)
            world.forEachHolder(*type, [&holds](EntityIndex index) { holds[index] = true; });
        return holds;
    };
    const auto& [typeBefore, type] = types;
    const std::vector<bool> old = holders(before, typeBefore);
    const std::vector<bool> fresh = holders(after, type);
    const Type* oldLayout = typeBefore ? before.schema()[*typeBefore].type.get() : nullptr;
    const Type* layout = type ? after.schema()[*type].type.get() : nullptr;
    const bool bitsDecide = oldLayout && layout && layout->trivial && layout->copyable && oldLayout->copyable &&
                            layout->size != 0 && holdsOnlyNumbers(*layout) && sameShape(*oldLayout, *layout) &&
                            detail::sameBytes(*oldLayout, *layout);
    EntityPairs kept;
    std::ranges::copy_if(pairs, std::back_inserter(kept), [&](const std::pair<Entity, Entity>& pair) {
        if (!bitsDecide || !old[pair.first.index] || !fresh[pair.second.index])
            return old[pair.first.index] || fresh[pair.second.index];
        return !detail::identicalValues(*layout, before.valueAt(types[0].value_or(TypeId()), pair.first.index),
                                        after.valueAt(types[1].value_or(TypeId()), pair.second.index));
    });
    return kept;
}

bool hasOwnIds(const FrozenView& world)
{
    return world.count(intrinsic::sourceId) != 0 || !world.info().unresolvedReferences.empty();
}

/// A value that snapshots cannot copy reads as present, with nothing in it.
Ref valueIn(const FrozenView& world, std::optional<TypeId> type, Entity entity)
{
    if (!type || !world.hasAt(*type, entity.index))
        return {};
    const void* value = world.valueAt(*type, entity.index);
    return value ? Ref{world.schema()[*type].type.get(), value} : Ref{primitiveType(Kind::Opaque).get(), &world};
}

} // namespace

void DiffRules::requireKnownFields(const Schema& before, const Schema& after) const
{
    std::vector<std::string> fields = ignored;
    if (pairBy.kind == PairBy::Kind::Field)
        fields.push_back(pairBy.field);
    for (const std::string& field : fields) {
        try {
            if (fieldsCalled(before, field).empty() && fieldsCalled(after, field).empty())
                resolveField(after, field);
        } catch (const Error& error) {
            throw Error((field == pairBy.field ? "cannot pair by " : "cannot ignore ") + field + ": " + error.what());
        }
    }
}

Diff::Diff(const FrozenView& before, const FrozenView& after, double tolerance, const std::stop_token& stop)
    : Diff(before, after, DiffRules{tolerance}, stop)
{
}

Diff::Diff(const FrozenView& before, const FrozenView& after, const DiffRules& rules, const std::stop_token& stop)
    : Diff(before, after, rules, std::nullopt, stop)
{
}

Diff::Diff(const FrozenView& before, const FrozenView& after, const DiffRules& rules, std::optional<Pairing> pairing,
           const std::stop_token& stop)
    : m_before(&before), m_after(&after), m_tolerance(rules.tolerance), m_pairing(std::move(pairing))
{
    for (const Schema* schema : {&before.schema(), &after.schema()}) {
        for (const std::string& text : rules.ignored) {
            for (const FieldRef& field : fieldsCalled(*schema, text))
                m_ignored[{(*schema)[field.type].role, (*schema)[field.type].name}].push_back(field.path);
        }
    }
    m_ignored[{Role::Intrinsic, after.schema()[intrinsic::extra].name}].push_back(sourceVersionPath());
    // Within one world, and between worlds without source ids, an id means the same index on both sides.
    const bool goesById = rules.pairBy.kind == PairBy::Kind::Automatic || rules.pairBy.kind == PairBy::Kind::Id;
    const bool sameIndices = !m_pairing && goesById &&
                             ((!hasOwnIds(before) && !hasOwnIds(after)) || before.sharedInfo() == after.sharedInfo());
    std::vector<std::pair<Entity, Entity>> pairs;
    if (sameIndices) {
        m_added = detail::aliveOnlyIn(after, before);
        m_removed = detail::aliveOnlyIn(before, after);
    } else {
        pairs = pairEntities(rules.pairBy, stop);
    }
    for (const auto& [typeBefore, type] : pairTypes()) {
        throwIfStopped(stop);
        if ((type ? after.schema()[*type] : before.schema()[typeBefore.value_or(TypeId())]).role == Role::Resource) {
            consider({{}, {}, typeBefore, type});
            continue;
        }
        if ((!typeBefore || before.count(*typeBefore) == 0) && (!type || after.count(*type) == 0))
            continue;
        for (const auto& [entityBefore, entity] : pairsThatMayDiffer(before, after, {typeBefore, type}, pairs))
            consider({entityBefore, entity, typeBefore, type});
        if (sameIndices)
            considerChangedRows({typeBefore, type}, stop);
    }
}

void Diff::considerChangedRows(const TypePair& types, const std::stop_token& stop)
{
    const auto& [typeBefore, type] = types;
    const RowSet rows = detail::changedRows(typeBefore ? &m_before->column(*typeBefore) : nullptr,
                                            type ? &m_after->column(*type) : nullptr)
                            .within(*m_after, intrinsic::alive);
    const Type* layout = type ? m_after->schema()[*type].type.get() : nullptr;
    const bool bitsDecide = m_tolerance == 0 && layout && typeBefore &&
                            !m_ignored.contains({Role::Component, m_after->schema()[type.value_or(TypeId())].name}) &&
                            m_before->schema()[*typeBefore].type.get() == layout && holdsOnlyNumbers(*layout);
    rows.forEach(rows.whole(), [&](EntityIndex index) {
        throwIfStopped(stop);
        const Entity entity = m_after->entityAt(index);
        if (!m_before->hasAt(intrinsic::alive, index) || m_before->entityAt(index) != entity)
            return;
        const Entry entry{entity, entity, types.first, types.second};
        if (bitsDecide && !holdsNonFinite(valueIn(*m_after, types.second, entity)))
            m_changed.push_back(entry);
        else
            consider(entry);
    });
}

void Diff::sortByEntity()
{
    std::ranges::stable_sort(m_changed, {}, &Entry::entity);
}

std::vector<FieldChange> Diff::fieldsOf(const Entry& entry) const
{
    std::vector<FieldChange> changes;
    compare(entry, [&changes](const FieldChange& change) {
        changes.push_back(change);
        return true;
    });
    return changes;
}

std::string Diff::fieldName(const Entry& entry, const FieldPath& path) const
{
    return fieldText(entry.type ? m_after->schema().displayName(*entry.type)
                                : m_before->schema().displayName(entry.typeBefore.value_or(TypeId())),
                     path);
}

bool Diff::isGuessed(const Entry& entry) const
{
    return (entry.type && m_after->schema()[*entry.type].origin == Origin::Inferred) ||
           (entry.typeBefore && m_before->schema()[*entry.typeBefore].origin == Origin::Inferred);
}

std::vector<Diff::TypePair> Diff::pairTypes() const
{
    std::vector<TypePair> pairs;
    for (const TypeId type : {intrinsic::name, intrinsic::parent, intrinsic::pending, intrinsic::extra})
        pairs.emplace_back(type, type);
    const Schema& old = m_before->schema();
    const Schema& fresh = m_after->schema();
    for (const Role role : {Role::Component, Role::Resource}) {
        for (const TypeId type : fresh.withRole(role))
            pairs.emplace_back(&old == &fresh ? type : old.find(fresh[type].name, role), type);
        for (const TypeId type : old.withRole(role)) {
            if (&old != &fresh && !fresh.find(old[type].name, role))
                pairs.emplace_back(type, std::nullopt);
        }
    }
    return pairs;
}

std::vector<std::pair<Entity, Entity>> Diff::pairEntities(const PairBy& by, const std::stop_token& stop)
{
    const Pairing& pairing = m_pairing ? *m_pairing : m_pairing.emplace(*m_before, *m_after, by, stop);
    std::vector<std::pair<Entity, Entity>> pairs;
    m_after->forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        if (const Entity entity = m_after->entityAt(index); pairing.inBefore(entity).isNull())
            m_added.push_back(entity);
        else
            pairs.emplace_back(pairing.inBefore(entity), entity);
    });
    m_before->forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        if (const Entity entity = m_before->entityAt(index); pairing.inAfter(entity).isNull())
            m_removed.push_back(entity);
    });
    return pairs;
}

void Diff::consider(const Entry& entry)
{
    compare(entry, [&](const FieldChange&) {
        m_changed.push_back(entry);
        return false;
    });
}

void Diff::compare(const Entry& entry, const std::function<bool(const FieldChange&)>& found) const
{
    const Ref before = valueIn(*m_before, entry.typeBefore, entry.entityBefore);
    const Ref after = valueIn(*m_after, entry.type, entry.entity);
    if (!before && !after)
        return;
    const TypeInfo& info =
        entry.type ? m_after->schema()[*entry.type] : m_before->schema()[entry.typeBefore.value_or(TypeId())];
    const auto ignored = m_ignored.size() == 1 && info.role != Role::Intrinsic ? m_ignored.end()
                                                                               : m_ignored.find({info.role, info.name});
    detail::ValueComparer comparer(
        found, {.tolerance = m_tolerance,
                .isGuessed = isGuessed(entry),
                .before = m_before,
                .after = m_after,
                .pairing = m_pairing ? &*m_pairing : nullptr,
                .ignored = ignored == m_ignored.end() ? std::span<const FieldPath>() : ignored->second});
    if (entry.type == intrinsic::extra)
        comparer.compare(withoutMereVersion(before), withoutMereVersion(after));
    else if (relationshipIn(info.name).empty())
        comparer.compare(before, after);
    else
        comparer.comparePairs(before, after);
}

bool valuesDiffer(const Ref& before, const Ref& after)
{
    if (before.data == after.data && (!before || before.type == after.type))
        return false;
    const detail::ValueComparer::Found stop = [](const FieldChange&) { return false; };
    return !detail::ValueComparer(stop, {.isGuessed = before.type != after.type}).compare(before, after);
}

} // namespace orrery
