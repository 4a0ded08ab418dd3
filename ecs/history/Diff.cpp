#include "ecs/history/Diff.h"

#include "ecs/BuiltIns.h"
#include "ecs/Error.h"
#include "ecs/entity/EntityNames.h"
#include "ecs/entity/Imported.h"
#include "ecs/history/NonFinite.h"
#include "ecs/history/detail/ChangedRows.h"
#include "ecs/query/QuerySyntax.h"

#include <cmath>
#include <unordered_map>

namespace orrery {
namespace {

/// Walks two values side by side, which may be of different types.
class ValueComparer {
public:
    using Found = std::function<bool(const FieldChange&)>;

    /// With worlds given, references are the same when they lead to the same id as users see it.
    ValueComparer(const Found& found, double tolerance, const WorldView* before, const WorldView* after)
        : m_found(found), m_tolerance(tolerance), m_before(before), m_after(after)
    {
    }

    /// False once `found` has said to stop.
    bool compare(const Ref& before, const Ref& after)
    {
        if (!before && !after)
            return true;
        if (!before || !after || shapeOf(before) != shapeOf(after))
            return m_found({m_path, before, after});
        if (shapeOf(after) == Shape::Leaf)
            return sameLeaves(before.read(), after.read()) || m_found({m_path, before, after});
        const bool byName = shapeOf(after) == Shape::Named;
        for (std::size_t i = 0; i < after.childCount(); ++i) {
            m_path.push_back(after.childName(i));
            if (!compare(partOf(before, i, byName), after.child(i)))
                return false;
            m_path.pop_back();
        }
        for (std::size_t i = 0; i < before.childCount(); ++i) {
            m_path.push_back(before.childName(i));
            if (!partOf(after, i, byName) && !m_found({m_path, before.child(i), {}}))
                return false;
            m_path.pop_back();
        }
        return true;
    }

private:
    enum class Shape : std::uint8_t { Leaf, Named, Numbered };

    static Shape shapeOf(const Ref& value)
    {
        const auto* tree = value.type->kind == Kind::Any ? static_cast<const Value*>(value.data) : nullptr;
        if (value.type->kind == Kind::Struct || (tree && tree->as<Value::Object>()))
            return Shape::Named;
        return value.type->isSequence() || (tree && tree->as<Value::List>()) ? Shape::Numbered : Shape::Leaf;
    }

    /// The part that corresponds to the last step of the path.
    [[nodiscard]] Ref partOf(const Ref& whole, std::size_t position, bool byName) const
    {
        if (byName)
            return whole.at(std::span(m_path).last(1));
        return position < whole.childCount() ? whole.child(position) : Ref();
    }

    [[nodiscard]] bool sameLeaves(const Value& before, const Value& after) const
    {
        const auto* left = before.as<Entity>();
        const auto* right = after.as<Entity>();
        if (left && right && m_before) {
            // A reference has not changed just because its entity died and took its source id along.
            const bool oneDied = *left == *right && m_before->isAlive(*left) != m_after->isAlive(*right);
            return oneDied || idText(*m_before, *left) == idText(*m_after, *right);
        }
        const std::optional<double> old = before.toDouble();
        const std::optional<double> fresh = after.toDouble();
        if (!old || !fresh || (before.isInteger() && after.isInteger()))
            return before == after;
        if (std::isnan(*old) || std::isnan(*fresh))
            return std::isnan(*old) && std::isnan(*fresh);
        if (m_tolerance > 0)
            return *old == *fresh || std::abs(*old - *fresh) <= m_tolerance;
        // An importer may take one file's 0.1 for an f32, and another's for an f64.
        if (before.as<float>() && after.as<double>() && *old != *fresh)
            return readsBackAs(*before.as<float>(), *fresh);
        if (after.as<float>() && before.as<double>() && *old != *fresh)
            return readsBackAs(*after.as<float>(), *old);
        return std::is_eq(compareValues(before, after)) && std::signbit(*old) == std::signbit(*fresh);
    }

    const Found& m_found;
    double m_tolerance;
    const WorldView* m_before;
    const WorldView* m_after;
    FieldPath m_path;
};

/// Whether finite values differ just when their bits do.
bool holdsOnlyNumbers(const Type& type)
{
    if (type.kind == Kind::Struct && type.fullyVisible)
        return std::ranges::all_of(type.fields, [](const Field& field) { return holdsOnlyNumbers(*field.type); });
    return type.isNumber() || (type.kind == Kind::Array && holdsOnlyNumbers(*type.element));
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

Diff::Diff(const FrozenView& before, const FrozenView& after, double tolerance, const std::stop_token& stop)
    : m_before(&before), m_after(&after), m_tolerance(tolerance)
{
    // Within one world, and between worlds without source ids, an id means the same index on both sides.
    const bool sameIndices = (!hasOwnIds(before) && !hasOwnIds(after)) || before.sharedInfo() == after.sharedInfo();
    std::vector<std::pair<Entity, Entity>> pairs;
    if (sameIndices) {
        m_added = detail::aliveOnlyIn(after, before);
        m_removed = detail::aliveOnlyIn(before, after);
    } else {
        pairs = pairEntitiesById();
    }
    for (const auto& [typeBefore, type] : pairTypes()) {
        throwIfStopped(stop);
        if ((type ? after.schema()[*type] : before.schema()[typeBefore.value_or(TypeId())]).role == Role::Resource) {
            consider({{}, {}, typeBefore, type});
            continue;
        }
        for (const auto& [entityBefore, entity] : pairs)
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

std::vector<std::pair<Entity, Entity>> Diff::pairEntitiesById()
{
    // Entities that share an id are paired in order.
    std::unordered_map<std::string, std::vector<Entity>> unpaired;
    m_before->forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        std::vector<Entity>& same = unpaired[identityOf(*m_before, m_before->entityAt(index))];
        same.insert(same.begin(), m_before->entityAt(index));
    });
    std::vector<std::pair<Entity, Entity>> pairs;
    m_after->forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        const Entity entity = m_after->entityAt(index);
        if (std::vector<Entity>& same = unpaired[identityOf(*m_after, entity)]; same.empty()) {
            m_added.push_back(entity);
        } else {
            pairs.emplace_back(same.back(), entity);
            same.pop_back();
        }
    });
    for (const auto& [id, left] : unpaired)
        m_removed.insert(m_removed.end(), left.begin(), left.end());
    std::ranges::sort(m_removed);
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
    const bool byIds = hasOwnIds(*m_before) || hasOwnIds(*m_after);
    ValueComparer(found, m_tolerance, byIds ? m_before : nullptr, m_after)
        .compare(valueIn(*m_before, entry.typeBefore, entry.entityBefore), valueIn(*m_after, entry.type, entry.entity));
}

bool valuesDiffer(const Ref& before, const Ref& after)
{
    if (before.data == after.data && (!before || before.type == after.type))
        return false;
    const ValueComparer::Found stop = [](const FieldChange&) { return false; };
    return !ValueComparer(stop, 0, nullptr, nullptr).compare(before, after);
}

} // namespace orrery
