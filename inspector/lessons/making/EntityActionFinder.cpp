#include "inspector/lessons/making/EntityActionFinder.h"

#include "ecs/json/JsonWriter.h"
#include "ecs/query/FieldRef.h"
#include "ecs/runtime/CopyEntities.h"
#include "ecs/serial/WorldFile.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"

#include <ranges>
#include <set>

namespace orrery {
namespace {

constexpr std::size_t mostOneByOne = 20;
constexpr std::size_t mostSeparateChanges = 2'000;

Value withEntitiesMapped(Value value, const std::function<Value(Entity)>& map)
{
    if (const auto* entity = value.as<Entity>())
        return map(*entity);
    if (auto* elements = value.as<Value::List>()) {
        for (Value& element : *elements)
            element = withEntitiesMapped(std::move(element), map);
    } else if (auto* members = value.as<Value::Object>()) {
        for (auto& member : *members)
            member.second = withEntitiesMapped(std::move(member.second), map);
    }
    return value;
}

Value withLessonNames(const Snapshot& world, Value value)
{
    return withEntitiesMapped(std::move(value), [&world](Entity entity) {
        return world.isAlive(entity) ? Value(lessonNameOf(world, entity)) : Value();
    });
}

} // namespace

std::string lessonNameOf(const WorldView& world, Entity entity)
{
    for (const std::string& name : {std::string(world.nameOf(entity)), entityPath(world, entity)}) {
        if (!name.empty() && !name.starts_with('#') && entityIfAny(world, name) == entity)
            return name;
    }
    return '#' + idText(world, entity);
}

void EntityActionFinder::reach(const Snapshot& goal)
{
    pairAndDestroy(goal);
    spawn(goal);
    setNamesAndParents(goal);
    setComponents(goal);
    const SnapshotPtr world = m_rehearsal.world();
    for (const TypeId type : goal.schema().withRole(Role::Resource))
        setValues(goal, type, {}, *world, {});
    for (const auto& [wanted, own] : m_own) {
        for (const TypeId type : goal.componentsOf(wanted))
            setValues(goal, type, wanted, *world, own);
    }
    playGathered();
}

void EntityActionFinder::pairAndDestroy(const Snapshot& goal)
{
    const SnapshotPtr world = m_rehearsal.world();
    std::erase_if(m_own, [&](const auto& pair) { return !goal.isAlive(pair.first) || !world->isAlive(pair.second); });
    const auto paired = m_own | std::views::values;
    std::set<Entity> kept(paired.begin(), paired.end());
    for (const Entity entity : goal.holdersOf(intrinsic::alive)) {
        if (!m_own.contains(entity) && world->isAlive(entity) && kept.insert(entity).second)
            m_own[entity] = entity;
    }
    // Or they would go with their parents.
    for (const Entity entity : kept) {
        if (const Entity parent = world->parentOf(entity); world->isAlive(parent) && !kept.contains(parent))
            gather(Value::Object(), "reparent", entity);
    }
    playGathered();
    for (const Entity entity : world->holdersOf(intrinsic::alive)) {
        if (!kept.contains(entity))
            gather(Value::Object(), "destroy", entity);
    }
    playGathered();
}

void EntityActionFinder::spawn(const Snapshot& goal)
{
    std::vector<Entity> missing = goal.holdersOf(intrinsic::alive);
    std::erase_if(missing, [this](Entity entity) { return m_own.contains(entity); });
    if (missing.size() > mostOneByOne) {
        Registry fragment;
        copyEntities(goal, missing, fragment, [](Entity) { return Entity(); });
        pairNewcomers(missing, Value::Object{{"paste", JsonText(worldText(*fragment.capture())).parse()}});
        return;
    }
    for (const Entity entity : missing) {
        Value::Object components;
        for (const TypeId type : goal.componentsOf(entity))
            components.emplace_back(goal.schema()[type].name, translated(goal.valueOf(entity, type).read()));
        pairNewcomers({entity}, Value::Object{{"spawn", std::string(goal.nameOf(entity))},
                                              {"components", withLessonNames(*m_rehearsal.world(), components)}});
    }
}

void EntityActionFinder::pairNewcomers(const std::vector<Entity>& originals, const Value& action)
{
    const SnapshotPtr before = m_rehearsal.world();
    m_add(action);
    std::vector<Entity> made = m_rehearsal.world()->holdersOf(intrinsic::alive);
    std::erase_if(made, [&before](Entity entity) { return before->isAlive(entity); });
    for (std::size_t i = 0; i < originals.size(); ++i)
        m_own[originals[i]] = made.at(i);
}

void EntityActionFinder::setNamesAndParents(const Snapshot& goal)
{
    const SnapshotPtr world = m_rehearsal.world();
    const auto parentFor = [&](Entity wanted) {
        const auto found = m_own.find(goal.parentOf(wanted));
        return found == m_own.end() ? Entity() : found->second;
    };
    std::vector<std::pair<Entity, Entity>> moved;
    for (const auto& [wanted, own] : m_own) {
        if (goal.nameOf(wanted) != world->nameOf(own)) {
            m_add(Value::Object{{"rename", lessonNameOf(*m_rehearsal.world(), own)},
                                {"to", std::string(goal.nameOf(wanted))}});
        }
        if (const Entity parent = world->parentOf(own);
            parentFor(wanted) != (world->isAlive(parent) ? parent : Entity()))
            moved.emplace_back(own, parentFor(wanted));
    }
    // Each is made a root first, so that no cycle can form on the way.
    for (const auto& [child, parent] : moved) {
        if (!world->parentOf(child).isNull() && (moved.size() > 1 || parent.isNull()))
            m_add(Value::Object{{"reparent", lessonNameOf(*m_rehearsal.world(), child)}});
    }
    for (const auto& [child, parent] : moved) {
        if (!parent.isNull())
            gather(Value::Object{{"to", parent}}, "reparent", child);
    }
    playGathered();
}

void EntityActionFinder::setComponents(const Snapshot& goal)
{
    const SnapshotPtr world = m_rehearsal.world();
    for (const TypeId type : world->schema().withRole(Role::Component)) {
        const std::string& name = world->schema()[type].name;
        const std::optional<TypeId> counterpart = goal.schema().find(name);
        for (const auto& [wanted, own] : m_own) {
            const bool isWanted = counterpart && goal.hasType(wanted, *counterpart);
            if (isWanted != world->hasType(own, type))
                gather(Value::Object{{isWanted ? "attach" : "detach", name}}, isWanted ? "to" : "from", own);
        }
    }
    playGathered();
}

void EntityActionFinder::setValues(const Snapshot& goal, TypeId type, Entity wanted, const Snapshot& world, Entity own)
{
    const TypeInfo& info = goal.schema()[type];
    const std::optional<TypeId> ownType = world.schema().find(info.name, info.role);
    if (!ownType)
        return;
    const Ref value = own.isNull() ? goal.resourceValue(type) : goal.valueOf(wanted, type);
    const Ref ownValue = own.isNull() ? world.resourceValue(*ownType) : world.valueOf(own, *ownType);
    if (!value || !ownValue)
        return;
    // A reference to an entity that is gone can only stay as it is.
    const auto living = [&world](Entity entity) { return Value(world.isAlive(entity) ? entity : Entity()); };
    for (const FieldPath& path : leafPaths(*info.type)) {
        const Value part = translated(value.at(path).read());
        if (part == withEntitiesMapped(ownValue.at(path).read(), living))
            continue;
        gather(Value::Object{{"set", FieldRef{*ownType, path}.text(world.schema())}, {"to", part}},
               own.isNull() ? nullptr : "of", own);
    }
}

Value EntityActionFinder::translated(Value value) const
{
    return withEntitiesMapped(std::move(value), [this](Entity entity) {
        const auto found = m_own.find(entity);
        return Value(found == m_own.end() ? Entity() : found->second);
    });
}

void EntityActionFinder::gather(const Value& action, const char* key, Entity entity)
{
    const auto [found, isNew] = m_groupsByAction.emplace(toJson(action), m_groups.size());
    if (isNew)
        m_groups.push_back({action, key});
    m_groups[found->second].entities.push_back(entity);
    if (m_groups.size() > mostSeparateChanges) {
        throw Error("Too many values differ from the world that the task began with. If you edited entities after "
                    "playing, start the task again, and make those edits before you play.");
    }
}

void EntityActionFinder::playGathered()
{
    m_groupsByAction.clear();
    for (const Group& group : std::exchange(m_groups, {})) {
        const SnapshotPtr world = m_rehearsal.world();
        Value action = withLessonNames(*world, group.action);
        if (group.key) {
            Value::List names(group.entities.size());
            std::ranges::transform(group.entities, names.begin(), [&](Entity entity) {
                // Making sure of a name goes through all the others.
                return names.size() > mostOneByOne ? '#' + idText(*world, entity) : lessonNameOf(*world, entity);
            });
            action[group.key] = names.size() == 1 ? names.front() : Value(names);
        }
        m_add(action);
    }
}

} // namespace orrery
