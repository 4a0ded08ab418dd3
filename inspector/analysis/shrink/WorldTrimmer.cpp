#include "inspector/analysis/shrink/WorldTrimmer.h"

#include "ecs/reflect/References.h"
#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/serial/WorldFile.h"

#include <set>

namespace orrery {
namespace {

/// Returns whether a command that stays refers to a spawn that has gone, or one had to go that named a parent.
bool trimQueues(detail::Queues& queues, const std::set<WorldPart>& gone)
{
    bool breaksReferences = false;
    for (std::size_t group = 0; group < queues.commands.size(); ++group) {
        const auto isGone = [&](Entity entity) {
            return gone.contains({entity, entity.isPlaceholder() ? std::optional(group) : std::nullopt});
        };
        std::erase_if(queues.commands[group].commands, [&](const Command& command) {
            if (isGone(command.entity))
                return true;
            const bool refers = command.value && std::ranges::any_of(referencesIn(command.value->ref()), isGone);
            breaksReferences = breaksReferences || refers;
            return refers && command.type == intrinsic::parent;
        });
    }
    for (std::vector<Event>& events : queues.events)
        std::erase_if(events, [&gone](const Event& event) { return gone.contains({event.entity}); });
    return breaksReferences;
}

/// Those that a value, a command or an event refers to.
std::set<Entity> deadButReferredTo(Registry& registry)
{
    std::set<Entity> dead;
    const auto note = [&](const FieldPath& /*path*/, Entity entity) {
        if (entity.index != 0 && !entity.isPlaceholder() && !registry.isAlive(entity))
            dead.insert(entity);
    };
    for (std::size_t i = 0; i < registry.schema().size(); ++i) {
        const auto id = static_cast<TypeId>(i);
        if (const Type* type = registry.schema()[id].type.get(); holdsReferences(*type))
            registry.forEachHolder(
                id, [&](EntityIndex index) { forEachReference({type, registry.valueAt(id, index)}, note); });
    }
    const auto noteQueued = [&note](const auto& queued) {
        note({}, queued.entity);
        if (queued.value)
            forEachReference(queued.value->ref(), note);
    };
    const detail::Queues& queues = detail::RegistryAccess::queues(registry);
    for (const CommandGroup& group : queues.commands)
        std::ranges::for_each(group.commands, noteQueued);
    for (const std::vector<Event>& events : queues.events)
        std::ranges::for_each(events, noteQueued);
    return dead;
}

void forgetUnreferredIndices(Registry& registry, const std::set<Entity>& referredTo)
{
    detail::Column& generations = detail::RegistryAccess::tables(registry)[intrinsic::generation];
    for (const Entity next : registry.holdersOf(intrinsic::generation)) {
        if (!registry.isAlive(next))
            generations.erase(next.index);
    }
    for (const Entity entity : referredTo)
        registry.retire(entity);
}

} // namespace

std::vector<WorldPart> partsOf(const Snapshot& world)
{
    std::vector<WorldPart> parts;
    world.forEachHolder(intrinsic::alive, [&](EntityIndex index) { parts.push_back({world.entityAt(index)}); });
    for (std::size_t group = 0; group < world.queuedCommands().size(); ++group) {
        for (const Command& command : world.queuedCommands()[group].commands) {
            if (command.action == Command::Action::Spawn)
                parts.push_back({command.entity, group});
        }
    }
    return parts;
}

TrimmedWorld WorldTrimmer::without(const Snapshot& world, std::span<const WorldPart> parts, FreeIndices freeIndices)
{
    m_registry.restore(world);
    const std::set<WorldPart> gone(parts.begin(), parts.end());
    const auto isGone = [&gone](Entity entity) { return gone.contains({entity}); };
    bool breaksReferences = trimQueues(detail::RegistryAccess::queues(m_registry), gone);
    for (const Entity child : world.holdersOf(intrinsic::parent)) {
        if (isGone(world.parentOf(child))) {
            m_registry.setParent(child, {});
            breaksReferences = breaksReferences || !isGone(child);
        }
    }
    for (const WorldPart& part : parts) {
        if (part.group)
            continue;
        m_registry.destroy(part.entity);
        if (freeIndices == FreeIndices::Blocked)
            m_registry.retire({part.entity.index, std::numeric_limits<std::uint32_t>::max() - 1});
    }
    const std::set<Entity> referredTo = deadButReferredTo(m_registry);
    if (freeIndices == FreeIndices::Forgotten)
        forgetUnreferredIndices(m_registry, referredTo);
    return {m_registry.capture(), breaksReferences || std::ranges::any_of(referredTo, isGone)};
}

std::string WorldTrimmer::textOf(const Snapshot& world, const std::optional<std::string>& description)
{
    m_registry.restore(world);
    // Snapshots keep the empty groups, so that the others stay in their positions.
    std::erase_if(detail::RegistryAccess::queues(m_registry).commands,
                  [](const CommandGroup& group) { return group.commands.empty(); });
    if (description)
        m_registry.editInfo().description = *description;
    return worldText(*m_registry.capture());
}

} // namespace orrery
