#include "ecs/runtime/schedule/detail/Scope.h"

#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/detail/TaskRunner.h"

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
    if (!scope && command.unregistered && !RegistryAccess::guard(registry).isLocked())
        command.type = requireNative(registry, *std::exchange(command.unregistered, nullptr), Role::Component);
    std::vector<Command>& commands = scope ? scope->m_output.commands : commandsOutsideSystems(registry);
    // A placeholder is its command's position, with the depth of the scope as its generation.
    if (command.action == Command::Action::Spawn)
        command.entity = {Entity::placeholderBit | static_cast<EntityIndex>(commands.size()),
                          scope ? scope->m_depth : 0};
    return commands.emplace_back(std::move(command)).entity;
}

void Scope::raise(Registry& registry, Event event, const NativeType* unregistered)
{
    Scope* scope = current(registry);
    const bool isInBatch = scope && scope->m_depth != 0;
    if (unregistered && !isInBatch)
        event.type = requireNative(registry, *std::exchange(unregistered, nullptr), Role::Event);
    if (!registry.isAlive(event.entity)) {
        throw Error("Cannot raise " + (unregistered ? unregistered->name : registry.schema()[event.type].name) +
                    " on entity " + toText(event.entity) + ": it is not alive.");
    }
    if (!unregistered)
        RegistryAccess::guard(registry).check(event.type, Use::Write);
    if (isInBatch) {
        scope->m_events.emplace_back(std::move(event), unregistered);
        return;
    }
    // An undeclared system may notify others in between, so it takes each number afresh.
    Queues& queues = RegistryAccess::queues(registry);
    event.order = scope && !scope->m_system->info.access.exclusive ? scope->m_nextEvent++ : queues.reserveEventOrders();
    queues.addEvent(std::move(event));
}

void Scope::launch(Registry& registry, Launch task)
{
    if (Scope* scope = current(registry))
        scope->m_output.launches.push_back(std::move(task));
    else
        registry.schedule().m_tasks->add(std::move(task), nullptr);
}

bool Scope::isRunningBodyOf(const SystemContext& system)
{
    return system.registry.schedule().m_tasks->isRunningBodyOf(system.info);
}

void Scope::mergeOutwards()
{
    std::vector<Entity> renumbered(m_output.commands.size());
    bool spawned = false;
    const auto renumber = [&](Entity& entity) {
        const EntityIndex position = entity.index & ~Entity::placeholderBit;
        if (entity.isPlaceholder() && entity.generation == m_depth && position < renumbered.size())
            entity = renumbered[position];
    };
    for (std::size_t i = 0; i < m_output.commands.size(); ++i) {
        Command& command = m_output.commands[i];
        if (command.action == Command::Action::Spawn) {
            spawned = true;
        } else if (spawned) {
            renumber(command.entity);
            if (command.value)
                command.value->forEachEntity(renumber);
        }
        renumbered[i] = submit(*m_registry, std::move(command));
    }
    for (auto& [event, unregistered] : m_events)
        raise(*m_registry, std::move(event), unregistered);
    for (Launch& task : m_output.launches)
        launch(*m_registry, std::move(task));
}

std::string failureOf(const std::function<void()>& work)
{
    try {
        work();
        return {};
    } catch (const std::exception& error) {
        return *error.what() == '\0' ? "It threw an exception without a message." : error.what();
    } catch (...) {
        return "It threw something that is not a std::exception.";
    }
}

void runInBatches(Registry& registry, const std::shared_ptr<const RowSet>& rows, std::optional<std::size_t> batchSize,
                  const std::function<void(RowRange)>& body, bool serially)
{
    const Scope* outer = Scope::current(registry);
    SystemContext* system = outer ? outer->system() : nullptr;
    const std::uint32_t depth = outer ? outer->depth() + 1 : 1;
    const std::vector<RowRange> ranges =
        rows->split(batchSize.value_or(system ? system->info.settings.batchSize.value_or(0) : 0));

    std::vector<Scope> scopes(ranges.size(), Scope(registry, system, depth));
    std::vector<std::exception_ptr> errors(ranges.size());
    std::vector<TimeSpan> times(ranges.size());

    const auto origin = system ? system->frameStart : std::chrono::steady_clock::time_point();
    {
        const AccessGuard::Lock lock(RegistryAccess::guard(registry));
        const auto run = [&](std::size_t batch) {
            times[batch] = timed(registry.schedule(), origin, [&] {
                try {
                    const Scope::Entered entered(scopes[batch]);
                    body(ranges[batch]);
                } catch (...) {
                    errors[batch] = std::current_exception();
                }
            });
        };
        for (std::size_t batch = 0; serially && batch < ranges.size(); ++batch)
            run(batch);
        if (!serially)
            registry.schedule().executor().runBatches(ranges.size(), run);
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
