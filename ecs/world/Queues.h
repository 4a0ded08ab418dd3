#pragma once

#include "ecs/reflect/Box.h"
#include "ecs/world/Schema.h"

namespace orrery {

class Registry;

namespace detail {
struct NativeType;
} // namespace detail

/// A queued change of any kind.
using WorldCommand = std::function<void(Registry&)>;

/// A structural change that waits for the end of the frame.
struct Command {
    enum class Action : std::uint8_t { Spawn, Destroy, Add, Remove, Run };

    Action action = Action::Spawn;
    Entity entity;
    TypeId type = {};
    std::shared_ptr<Box> value = {};                  ///< Shared with snapshots, so never changed once queued.
    const detail::NativeType* unregistered = nullptr; ///< Stands in for `type` until it can be registered.
    std::shared_ptr<const WorldCommand> function = {};

    friend bool operator==(const Command&, const Command&) = default;
};

/// The commands of one run of one system. Placeholders mean something only within their group.
struct CommandGroup {
    std::string origin; ///< The system, or empty for commands queued outside one.
    std::vector<Command> commands;

    friend bool operator==(const CommandGroup&, const CommandGroup&) = default;
};

struct Event {
    Entity entity;
    TypeId type = {};
    std::shared_ptr<const Box> value;
    std::uint64_t order = 0; ///< Ascends as a serial run would raise them, across types.

    friend bool operator==(const Event&, const Event&) = default;
};

namespace detail {

struct Queues {
    std::vector<CommandGroup> commands;
    std::vector<std::vector<Event>> events; ///< By TypeId; sized before systems run, so that they can share it.

    std::uint32_t eventRuns = 0;

    /// In the order they were raised.
    [[nodiscard]] std::vector<Event> eventsOf(std::span<const TypeId> types) const;

    /// The first of a run of numbers for `Event::order`, later than all before.
    std::uint64_t reserveEventOrders() { return std::uint64_t{++eventRuns} << 32U; }

    void addEvent(Event event);
    void dropEvents();

    [[nodiscard]] std::size_t commandCount() const;

    /// For when a type that a file declared has taken its C++ layout.
    void convertEvents(TypeId type, const TypePtr& layout);

    /// Replaces the values of a type in commands and events.
    void convertValues(TypeId type, const std::function<Box(const Ref&)>& convert);
    /// Drops the commands and events that have to do with a type.
    void dropValues(TypeId type);

    friend bool operator==(const Queues&, const Queues&) = default;
};

} // namespace detail
} // namespace orrery
