#include "ecs/query/detail/Lookup.h"

#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"

#include <algorithm>
#include <set>

namespace orrery::detail {
namespace {

/// Stops at the first target for which `accepts` is true.
template <class Accepts>
bool anyTarget(const WorldView& world, EntityIndex index, TypeId link, const Accepts& accepts)
{
    static const FieldPath targetField{"target"};
    const Ref pairs = Held{link, index}.in(world);
    for (std::size_t i = 0; pairs && i < pairs.childCount(); ++i) {
        const Ref target = link == intrinsic::parent ? pairs.child(i) : pairs.child(i).at(targetField);
        if (target && target.type->kind == Kind::Entity && accepts(*static_cast<const Entity*>(target.data)))
            return true;
    }
    return false;
}

/// An ancestor that is still to be looked at. One that was reached as a prefab leads only to its own prefabs.
struct Ancestor {
    EntityIndex index = 0;
    bool isPrefab = false;
    bool isOpen = false; ///< Those above it are being looked at.

    [[nodiscard]] std::uint64_t key() const { return (std::uint64_t{index} << 1U) | (isPrefab ? 1U : 0U); }
};

/// The first link's first target ends up on top.
void pushTargets(const WorldView& world, EntityIndex index, std::span<const TypeId> links, bool arePrefabs,
                 std::vector<Ancestor>& waiting)
{
    const auto before = std::ssize(waiting);
    for (const TypeId link : links) {
        anyTarget(world, index, link, [&](Entity target) {
            if (world.isAlive(target))
                waiting.push_back({target.index, arePrefabs});
            return false;
        });
    }
    std::reverse(waiting.begin() + before, waiting.end());
}

/// The parent, or the targets of a relationship, for each of the links.
std::vector<Entity> targetsOf(const WorldView& world, EntityIndex index, std::span<const TypeId> links)
{
    std::vector<Entity> targets;
    for (const TypeId link : links) {
        anyTarget(world, index, link, [&targets](Entity target) {
            if (!target.isNull())
                targets.push_back(target);
            return false;
        });
    }
    return targets;
}

} // namespace

std::vector<Entity> Lookup::ownTargets(const WorldView& world, EntityIndex index) const
{
    if (member.empty())
        return targetsOf(world, index, types);
    const std::optional<TypeId> actual = world.actualType(types.front(), index);
    const Ref target = actual ? Held{*actual, index}.in(world).at(member) : Ref();
    const Entity entity = target ? *static_cast<const Entity*>(target.data) : Entity();
    return entity.isNull() ? std::vector<Entity>() : std::vector{entity};
}

std::optional<Held> Lookup::own(const WorldView& world, EntityIndex index, Wanted wanted) const
{
    if (singleton && index == singletonOwner && world.hasAt(singleton->type, singleton->index))
        return singleton;
    for (const TypeId type : types) {
        std::size_t pair = 0;
        const auto isWanted = [&](Entity target) {
            const bool isIt = std::ranges::count(wanted, target) != 0;
            pair += isIt ? 0 : 1;
            return isIt;
        };
        const std::optional<TypeId> actual = world.actualType(type, index);
        if (!actual || (isExact && actual != type))
            continue;
        if (wanted.empty() || (member.empty() ? anyTarget(world, index, *actual, isWanted)
                                              : std::ranges::any_of(ownTargets(world, index), isWanted)))
            return Held{*actual, index, pair};
    }
    return std::nullopt;
}

/// Depth first, and without recursion, since a hierarchy may be very deep. A damaged file may have cycles.
std::optional<Held> Lookup::above(const WorldView& world, EntityIndex index, Wanted wanted, Memory& memory) const
{
    std::vector<Ancestor> waiting;
    pushTargets(world, index, along, false, waiting);
    std::optional<Held> found;
    while (!waiting.empty() && !found) {
        const Ancestor ancestor = waiting.back();
        const auto [known, isNew] = memory.try_emplace(ancestor.key());
        if (!isNew) {
            found = known->second;
            waiting.pop_back();
            continue;
        }
        waiting.back().isOpen = true;
        found = own(world, ancestor.index, wanted);
        pushTargets(world, ancestor.index, prefabs, true, waiting);
        if (!ancestor.isPrefab)
            pushTargets(world, ancestor.index, along, false, waiting);
    }
    for (const Ancestor& ancestor : waiting) {
        if (ancestor.isOpen)
            memory[ancestor.key()] = found;
    }
    return found;
}

std::optional<Held> Lookup::nearest(const WorldView& world, EntityIndex index, Wanted wanted, Memory* memory) const
{
    if (const std::optional<Held> held = self ? own(world, index, wanted) : std::nullopt)
        return held;
    if (!up || types.empty())
        return std::nullopt;
    Memory fresh;
    return above(world, index, wanted, memory ? *memory : fresh);
}

bool Lookup::isSwitchedOff(const WorldView& world, Held held) const
{
    const auto namesType = [&](Entity target) {
        const std::string path = target.isUnresolved() ? idText(world, target).substr(1) : entityPath(world, target);
        return path == world.schema()[held.type].name;
    };
    return switches && anyTarget(world, held.index, *switches, namesType);
}

std::optional<Held> Lookup::find(const WorldView& world, EntityIndex index, Wanted wanted, Memory* memory) const
{
    const std::optional<Held> held = nearest(world, index, wanted, memory);
    return held && !isSwitchedOff(world, *held) ? held : std::nullopt;
}

std::vector<Entity> Lookup::targets(const WorldView& world, EntityIndex index) const
{
    const std::optional<Held> held = find(world, index, {});
    std::vector<Entity> found = held ? ownTargets(world, held->index) : std::vector<Entity>();
    if (!isTransitive) {
        // An engine's search upwards ends at the first pair that it meets.
        if (found.size() > 1 && held && held->index != index)
            found.resize(1);
        return found;
    }
    std::set<Entity> seen(found.begin(), found.end());
    for (std::size_t i = 0; i < found.size(); ++i) {
        for (const Entity next :
             world.isAlive(found[i]) ? targetsOf(world, found[i].index, types) : std::vector<Entity>()) {
            if (seen.insert(next).second)
                found.push_back(next);
        }
    }
    return found;
}

std::int64_t Lookup::depthOf(const WorldView& world, EntityIndex index) const
{
    std::set<EntityIndex> seen;
    while (seen.insert(index).second) {
        const std::vector<Entity> next = targetsOf(world, index, along);
        if (next.empty() || !world.isAlive(next.front()))
            break;
        index = next.front().index;
    }
    return std::ssize(seen) - 1;
}

} // namespace orrery::detail
