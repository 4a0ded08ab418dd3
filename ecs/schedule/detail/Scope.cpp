#include "ecs/schedule/detail/Scope.h"

#include "ecs/detail/RegistryAccess.h"

namespace orrery::detail {
namespace {

Scope*& scopeOfThisThread()
{
    thread_local Scope* scope = nullptr;
    return scope;
}

std::vector<Command>& commandsOutsideSystems(Registry& registry)
{
    std::vector<CommandGroup>& groups = RegistryAccess::queues(registry).commands;
    if (groups.empty() || !groups.back().origin.empty())
        groups.emplace_back();
    return groups.back().commands;
}

} // namespace

Scope::Entered::Entered(Scope& scope) : m_outer(std::exchange(scopeOfThisThread(), &scope)) {}

Scope::Entered::~Entered()
{
    scopeOfThisThread() = m_outer;
}

Scope* Scope::current(const Registry& registry)
{
    Scope* scope = scopeOfThisThread();
    return scope && scope->m_registry == &registry ? scope : nullptr;
}

Entity Scope::submit(Registry& registry, Command command)
{
    Scope* scope = current(registry);
    if (!scope && command.unregistered)
        command.type =
            RegistryAccess::requireNative(registry, *std::exchange(command.unregistered, nullptr), Role::Component);
    std::vector<Command>& commands = scope ? scope->m_commands : commandsOutsideSystems(registry);
    // A placeholder is its command's position, with the depth of the scope as its generation.
    if (command.action == Command::Action::Spawn)
        command.entity = {Entity::placeholderBit | static_cast<EntityIndex>(commands.size()),
                          scope ? scope->m_depth : 0};
    return commands.emplace_back(std::move(command)).entity;
}

void Scope::raise(Registry& registry, TypeId type, Event event)
{
    if (!registry.isAlive(event.entity))
        throw Error("Cannot raise " + registry.schema()[type].name + " on entity " + toText(event.entity) +
                    ": it is not alive.");
    if (Scope* scope = current(registry); scope && scope->m_depth != 0) {
        scope->m_events.emplace_back(type, std::move(event));
        return;
    }
    std::vector<std::vector<Event>>& logs = RegistryAccess::queues(registry).events;
    if (indexOf(type) >= logs.size())
        logs.resize(indexOf(type) + 1);
    logs[indexOf(type)].push_back(std::move(event));
}

void Scope::mergeOutwards()
{
    std::vector<Entity> renumbered(m_commands.size());
    bool spawned = false;
    const auto renumber = [&](Entity& entity) {
        const EntityIndex position = entity.index & ~Entity::placeholderBit;
        if (entity.isPlaceholder() && entity.generation == m_depth && position < renumbered.size())
            entity = renumbered[position];
    };
    for (std::size_t i = 0; i < m_commands.size(); ++i) {
        Command& command = m_commands[i];
        if (command.action == Command::Action::Spawn) {
            spawned = true;
        } else if (spawned) {
            renumber(command.entity);
            if (command.value)
                command.value->forEachEntity(renumber);
        }
        renumbered[i] = submit(*m_registry, std::move(command));
    }
    for (auto& [type, event] : m_events)
        raise(*m_registry, type, std::move(event));
}

void runInBatches(Registry& registry, const std::shared_ptr<const RowSet>& rows, std::optional<std::size_t> batchSize,
                  const std::function<void(RowRange)>& body)
{
    const Scope* outer = Scope::current(registry);
    SystemContext* system = outer ? outer->system() : nullptr;
    const std::uint32_t depth = outer ? outer->depth() + 1 : 1;
    const std::vector<RowRange> ranges =
        rows->split(batchSize.value_or(system ? system->info.settings.batchSize.value_or(0) : 0));

    std::vector<Scope> scopes(ranges.size(), Scope(registry, system, depth));
    std::vector<std::exception_ptr> errors(ranges.size());
    std::vector<TimeSpan> times(ranges.size());
    Executor& executor = registry.schedule().executor();
    const auto origin = system ? system->frameStart : std::chrono::steady_clock::time_point();
    {
        const StructureLock lock(registry);
        executor.runBatches(ranges.size(), [&](std::size_t batch) {
            times[batch] = timed(executor, origin, [&] {
                try {
                    const Scope::Entered entered(scopes[batch]);
                    body(ranges[batch]);
                } catch (...) {
                    errors[batch] = std::current_exception();
                }
            });
        });
    }

    for (std::size_t batch = 0; system && depth == 1 && batch < ranges.size(); ++batch)
        system->record.batches.push_back({times[batch], ranges[batch], rows});
    for (const std::exception_ptr& error : errors) {
        if (error)
            std::rethrow_exception(error);
    }
    for (Scope& scope : scopes)
        scope.mergeOutwards();
}

} // namespace orrery::detail
