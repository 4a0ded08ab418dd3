#include "inspector/import/Mirrors.h"

#include "ecs/reflect/Convert.h"
#include "ecs/reflect/References.h"
#include "ecs/runtime/Registry.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Snapshot.h"
#include "ecs/world/detail/ChangedRows.h"

#include <set>

namespace orrery {
namespace {

/// The path to the last part of the type that is of this kind, not looking into lists. A struct's own name comes first.
std::optional<FieldPath> lastPartOfKind(const Type& type, Kind kind)
{
    std::optional<FieldPath> found = type.kind == kind ? std::optional(FieldPath()) : std::nullopt;
    for (const Field& field : type.fields) {
        if (std::optional<FieldPath> path = lastPartOfKind(*field.type, kind)) {
            path->insert(path->begin(), field.name);
            found = std::move(path);
        }
    }
    return found;
}

/// So that what still refers to it can show the id that users know. They are looked up one by one, so only some are.
void rememberId(const FrozenView& before, Registry& registry, Entity gone)
{
    constexpr std::size_t most = 1000;
    if (before.hasType(gone, intrinsic::sourceId) && registry.info().provenance.destroyedIds.size() < most)
        registry.editInfo().provenance.destroyedIds[toText(gone)] = idText(before, gone);
}

} // namespace

Mirrors::Mirrors(const Schema& schema)
{
    const auto partsFor = [&schema](Meaning meaning, Kind kind) {
        std::vector<Part> parts;
        for (const TypeId type : schema.withMeaning(meaning)) {
            if (std::optional<FieldPath> path = lastPartOfKind(*schema[type].type, kind))
                parts.push_back({type, std::move(*path)});
        }
        return parts;
    };
    m_names = partsFor(Meaning::Name, Kind::String);
    m_parents = partsFor(Meaning::Parent, Kind::Entity);
    m_children = partsFor(Meaning::Children, Kind::List);
}

std::string Mirrors::nameOf(const WorldView& world, Entity entity) const
{
    const Part* part = heldPart(world, m_names, entity);
    return part ? *static_cast<const std::string*>(world.valueOf(entity, part->type).at(part->path).data) : "";
}

Entity Mirrors::parentOf(const WorldView& world, Entity entity) const
{
    const Part* part = heldPart(world, m_parents, entity);
    return part ? *static_cast<const Entity*>(world.valueOf(entity, part->type).at(part->path).data) : Entity();
}

std::vector<Entity> Mirrors::childrenOf(const WorldView& world, Entity entity) const
{
    const Part* part = heldPart(world, m_children, entity);
    return part ? referencesIn(world.valueOf(entity, part->type)) : std::vector<Entity>();
}

void Mirrors::reconcile(const FrozenView& before, Registry& registry) const
{
    SnapshotPtr now = empty() && before.count(intrinsic::sourceId) == 0 ? nullptr : registry.capture();
    if (!now || &now->schema() != &before.schema())
        return;
    for (const Entity gone : detail::aliveOnlyIn(before, *now)) {
        listAsChild(registry, before.parentOf(gone), gone, false);
        rememberId(before, registry, gone);
    }
    if (empty())
        return;
    std::set<TypeId> watched{intrinsic::name, intrinsic::parent};
    for (const std::vector<Part>* parts : {&m_names, &m_parents}) {
        for (const Part& part : *parts)
            watched.insert(part.type);
    }
    for (const Part& part : m_children) {
        const RowSet rows = detail::changedRows(&before.column(part.type), &now->column(part.type));
        for (const Entity parent : rows.within(*now, intrinsic::alive).entities(*now))
            adoptListed(before, registry, parent);
    }
    now = registry.capture();
    std::set<Entity> changed;
    for (const TypeId type : watched) {
        const RowSet rows = detail::changedRows(&before.column(type), &now->column(type));
        std::ranges::copy(rows.within(*now, intrinsic::alive).entities(*now), std::inserter(changed, changed.end()));
    }
    for (const Entity entity : changed)
        reconcileEntity(before, registry, entity);
}

/// Follows an edit of the list itself.
void Mirrors::adoptListed(const FrozenView& before, Registry& registry, Entity parent) const
{
    const std::vector<Entity> listed = childrenOf(registry, parent);
    // A copy lists the children of its original, which stay where they are.
    if (!before.isAlive(parent)) {
        for (const Entity child : listed) {
            if (registry.parentOf(child) != parent)
                listAsChild(registry, parent, child, false);
        }
        return;
    }
    const std::vector<Entity> wereListed = childrenOf(before, parent);
    const std::set<Entity> old(wereListed.begin(), wereListed.end());
    const std::set<Entity> fresh(listed.begin(), listed.end());
    for (const Entity child : old) {
        if (!fresh.contains(child) && registry.isAlive(child) && registry.parentOf(child) == parent)
            registry.loadParent(child, {});
    }
    for (const Entity child : fresh) {
        if (!old.contains(child) && registry.isAlive(child))
            registry.loadParent(child, parent);
    }
}

void Mirrors::reconcileEntity(const FrozenView& before, Registry& registry, Entity entity) const
{
    if (const std::string name(registry.nameOf(entity)); name != before.nameOf(entity))
        mirror(registry, m_names, entity, name.empty() ? Value() : name, true);
    else if (nameOf(registry, entity) != nameOf(before, entity))
        registry.setName(entity, nameOf(registry, entity));
    if (const Part* part = heldPart(registry, m_names, entity);
        part && registry.schema()[part->type].type->fields.size() > 1 &&
        nameOf(registry, entity) !=
            nameOf(before, entity)) // The component holds more than the name, such as a hash of it.
        registry.editInfo().provenance.namesInFile.try_emplace(idText(registry, entity), nameOf(before, entity));

    const Entity oldParent = before.parentOf(entity);
    if (const Entity said = parentOf(registry, entity);
        registry.parentOf(entity) == oldParent && said != parentOf(before, entity))
        registry.loadParent(entity, said);
    const Entity parent = registry.parentOf(entity);
    if (parent == oldParent)
        return;
    // In some engines only some children have the component, and the others must not gain it.
    mirror(registry, m_parents, entity, parent.isNull() ? Value() : parent,
           !registry.info().provenance.parentIsOptional);
    listAsChild(registry, oldParent, entity, false);
    listAsChild(registry, parent, entity, true);
}

const Mirrors::Part* Mirrors::heldPart(const WorldView& world, const std::vector<Part>& parts, Entity entity)
{
    const auto held = std::ranges::find_if(parts, [&](const Part& part) { return world.hasType(entity, part.type); });
    return held == parts.end() ? nullptr : &*held;
}

/// A null value removes the component.
void Mirrors::mirror(Registry& registry, const std::vector<Part>& parts, Entity entity, const Value& value, bool mayAdd)
{
    const Part* part = heldPart(registry, parts, entity);
    if (!part && mayAdd && !parts.empty() && !value.isNull()) {
        part = parts.data();
        registry.addValue(entity, part->type, makeBox(registry.schema()[part->type].type));
    }
    if (part && value.isNull())
        registry.removeType(entity, part->type);
    else if (part)
        registry.setField(entity, part->type, part->path, value);
}

void Mirrors::listAsChild(Registry& registry, Entity parent, Entity child, bool listed) const
{
    const std::vector<Entity> children = childrenOf(registry, parent);
    if (m_children.empty() || !registry.isAlive(parent) || (std::ranges::count(children, child) != 0) == listed)
        return;
    const Part* held = heldPart(registry, m_children, parent);
    const Part& part = held ? *held : m_children.front();
    const TypePtr element = typeAt(*registry.schema()[part.type].type, part.path)->element;
    const std::optional<FieldPath> inner = lastPartOfKind(*element, Kind::Entity);
    const Ref old = registry.valueOf(parent, part.type).at(part.path);
    Value::List list;
    for (std::size_t i = 0; old && inner && i < old.childCount(); ++i) {
        if (old.child(i).at(*inner).read() != Value(child))
            list.push_back(old.child(i).read());
    }
    const auto append = [&](Entity one) {
        Box added = makeBox(element);
        assignPart(added, inner.value_or(FieldPath()), one);
        list.push_back(added.ref().read());
    };
    // A parent that had no list may have had children all the same.
    if (listed && inner && !held) {
        for (const Entity other : registry.childrenOf(parent)) {
            if (other != child)
                append(other);
        }
    }
    if (listed && inner)
        append(child);
    if (inner)
        mirror(registry, m_children, parent, list.empty() ? Value() : list, true);
}

} // namespace orrery
