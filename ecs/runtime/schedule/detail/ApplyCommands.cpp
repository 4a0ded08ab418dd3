#include "ecs/runtime/schedule/detail/ApplyCommands.h"

#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/detail/Observer.h"

namespace orrery::detail {
namespace {

class GroupApplier {
public:
    explicit GroupApplier(Registry& registry) : m_registry(registry) {}

    /// The entity and the type that a command which was applied has changed.
    [[nodiscard]] std::pair<Entity, TypeId> changedBy(const Command& command) const
    {
        if (command.action == Command::Action::Spawn)
            return {resolved(command.entity), intrinsic::alive};
        return {resolved(command.entity),
                command.action == Command::Action::Destroy ? intrinsic::pending : command.type};
    }

    [[nodiscard]] bool holds(const Command& command) const
    {
        return m_registry.hasType(resolved(command.entity), command.type);
    }

    void apply(const Command& command)
    {
        const Entity entity = resolved(command.entity);
        switch (command.action) {
        case Command::Action::Spawn:
            m_spawned[command.entity] = m_registry.createBare();
            break;
        case Command::Action::Destroy:
            if (m_registry.isAlive(entity))
                RegistryAccess::tables(m_registry)[intrinsic::pending].insertTag(entity.index);
            break;
        case Command::Action::Add:
            add(entity, command.type, *command.value);
            break;
        case Command::Action::Remove:
            m_registry.removeType(entity, command.type);
            break;
        case Command::Action::Run:
            (*command.function)(m_registry);
            break;
        }
    }

private:
    [[nodiscard]] Entity resolved(Entity entity) const
    {
        const auto spawned = entity.isPlaceholder() ? m_spawned.find(entity) : m_spawned.end();
        return spawned == m_spawned.end() ? entity : spawned->second;
    }

    void add(Entity entity, TypeId type, Box& queued)
    {
        // Snapshots share the queued value, so it is moved from only when there is no other way.
        Box value = queued.type()->copyable ? Box::copyOf(queued.type(), queued.data())
                                            : Box::movedFrom(queued.type(), queued.data());
        if (!m_spawned.empty())
            value.forEachEntity([this](Entity& reference) { reference = resolved(reference); });
        if (type == intrinsic::parent)
            m_registry.setParent(entity, static_cast<const Parent*>(value.data())->entity);
        else
            m_registry.addValue(entity, type, std::move(value));
    }

    Registry& m_registry;
    std::map<Entity, Entity> m_spawned;
};

void registerTypesOf(Registry& registry, CommandGroup& group)
{
    for (Command& command : group.commands) {
        if (const NativeType* native = std::exchange(command.unregistered, nullptr))
            command.type = registerNative(registry, *native, Role::Component);
    }
}

} // namespace

void registerQueuedTypes(Registry& registry)
{
    for (CommandGroup& group : RegistryAccess::queues(registry).commands)
        registerTypesOf(registry, group);
}

void enqueue(Registry& registry, CommandGroup group)
{
    registerTypesOf(registry, group);
    if (!group.commands.empty())
        RegistryAccess::queues(registry).commands.push_back(std::move(group));
}

std::vector<std::string> applyCommands(Registry& registry, const CommandGroup& group,
                                       const std::function<bool()>& goesOn)
{
    std::vector<std::string> failures;
    GroupApplier applier(registry);
    Observer* observer = registry.schedule().observer();
    const bool runsCode = observer && std::ranges::count(group.commands, Command::Action::Run, &Command::action) != 0;
    const ObservedCode observed(runsCode ? observer : nullptr, group.origin);
    for (const Command& command : group.commands) {
        if (!goesOn())
            break;
        const bool isNoted =
            observer && !runsCode && (command.action != Command::Action::Remove || applier.holds(command));
        if (std::string failure = failureOf([&] { applier.apply(command); }); !failure.empty()) {
            failures.push_back(std::move(failure));
        } else if (const auto [entity, type] = isNoted ? applier.changedBy(command) : std::pair<Entity, TypeId>();
                   registry.isAlive(entity)) {
            observer->noteCommand(group.origin, entity, type);
        }
    }
    return failures;
}

void flushDestroys(Registry& registry)
{
    for (const Entity entity : registry.holdersOf(intrinsic::pending)) {
        if (Observer* observer = registry.schedule().observer(); observer && registry.isAlive(entity))
            observer->beforeDestroy(entity);
        registry.destroy(entity);
    }
}

} // namespace orrery::detail
