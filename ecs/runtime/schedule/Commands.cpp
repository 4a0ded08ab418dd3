#include "ecs/runtime/schedule/Commands.h"

namespace orrery {

Entity Commands::spawn(EntityBuilder& entity)
{
    entity.requireUnbuilt();
    entity.ownParts();
    entity.m_built = true;
    const Entity placeholder = detail::Scope::submit(*m_registry, {Command::Action::Spawn, {}});
    for (EntityBuilder::Part& part : std::exchange(entity.m_parts, {})) {
        Command add{Command::Action::Add, placeholder, part.id, std::move(part.value)};
        if (part.type)
            submit(std::move(add), *part.type);
        else
            detail::Scope::submit(*m_registry, std::move(add));
    }
    return placeholder;
}

Entity Commands::spawnByName(std::string_view className, const Value& arguments)
{
    EntityBuilder entity(*m_registry);
    return spawn(entity.withClass(className, arguments));
}

void Commands::run(WorldCommand command)
{
    if (command) {
        detail::Scope::submit(*m_registry, {.action = Command::Action::Run,
                                            .entity = {},
                                            .function = std::make_shared<const WorldCommand>(std::move(command))});
    }
}

Task<> Commands::queueResult(Commands commands, Task<WorldCommand> task)
{
    commands.run(co_await task);
}

void Commands::submit(Command command, const detail::NativeType& type)
{
    const detail::Tables& tables = detail::RegistryAccess::tables(*m_registry);
    if (const std::optional<TypeId> known =
            tables.isBound(type, Role::Component) ? tables.find(type, Role::Component) : std::nullopt)
        command.type = *known;
    else
        command.unregistered = &type;
    detail::Scope::submit(*m_registry, std::move(command));
}

} // namespace orrery
