#pragma once

#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/detail/Scope.h"

namespace orrery {
namespace detail {
template <class Signature>
struct SystemSignature;
} // namespace detail

/// Queues structural changes, which is legal anywhere: in systems, in batches and in `each`. They are applied at the
/// end of the frame or at a Sync, in system order and then row order. As a system's parameter it declares no access.
class Commands {
public:
    static constexpr bool outlivesTheFrame = true;

    explicit Commands(Registry& registry) : m_registry(&registry) {}
    explicit Commands(SystemContext& context) : m_registry(&context.registry) {}

    static void declare(SystemDeclaration& /*declaration*/) {}

    /// Queues an entity with just these components and entity classes, and returns its placeholder.
    template <Storable... Parts>
    Entity spawn(Parts... parts)
    {
        EntityBuilder entity(*m_registry);
        (entity.with(std::move(parts)), ...);
        return spawn(entity);
    }

    /// Queues what the builder holds, in place of `build`.
    Entity spawn(EntityBuilder& entity);
    Entity spawnByName(std::string_view className, const Value& arguments = {});

    /// `Name` and `Parent` can be added too.
    template <Storable T>
    void add(Entity entity, T value = {})
    {
        submit({Command::Action::Add, entity, {}, std::make_shared<Box>(Box::movedFrom(typeOf<T>(), &value))},
               detail::nativeType<T>());
    }

    template <Storable T>
    void remove(Entity entity)
    {
        submit({Command::Action::Remove, entity}, detail::nativeType<T>());
    }

    void destroy(Entity entity) { detail::Scope::submit(*m_registry, {Command::Action::Destroy, entity}); }

    void addValue(Entity entity, TypeId type, Box value)
    {
        detail::Scope::submit(*m_registry,
                              {Command::Action::Add, entity, type, std::make_shared<Box>(std::move(value))});
    }

    void removeType(Entity entity, TypeId type)
    {
        detail::Scope::submit(*m_registry, {Command::Action::Remove, entity, type});
    }

    /// Queues anything else, such as a scene switch or a new system. A world file cannot hold it.
    void run(WorldCommand command);

    /// Starts a coroutine at the end of the frame, or drops it if the launching system fails.
    /// The command that a `Task<WorldCommand>` returns is queued.
    template <class Result>
    void launch(std::string name, Task<Result> task)
    {
        detail::Scope::launch(*m_registry, {std::move(name), rootOf(std::move(task))});
    }

private:
    template <class>
    friend struct detail::SystemSignature;

    template <class Result>
    [[nodiscard]] std::shared_ptr<Task<>> rootOf(Task<Result> task) const
    {
        static_assert(std::is_void_v<Result> || std::same_as<Result, WorldCommand>,
                      "A launched task returns nothing or a WorldCommand; await any other from one that does.");
        if constexpr (std::is_void_v<Result>)
            return std::make_shared<Task<>>(std::move(task));
        else
            return std::make_shared<Task<>>(queueResult(*this, std::move(task)));
    }

    static Task<> queueResult(Commands commands, Task<WorldCommand> task);
    void submit(Command command, const detail::NativeType& type);

    Registry* m_registry;
};

} // namespace orrery
