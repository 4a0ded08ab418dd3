#pragma once

// What a system needs when its types and its code are known only at run time.

#include "ecs/runtime/Registry.h"
#include "ecs/world/ScriptPlace.h"

namespace orrery {

/// The values of one type and its subtypes, each in its own layout. Valid until the world's types change.
class ColumnAccess {
public:
    /// Throws unless the running system has declared that use.
    ColumnAccess(Registry& registry, TypeId type, Use use);

    struct Found {
        TypeId type = {};
        void* value = nullptr; ///< Null when absent. A resource is at index 0.
    };

    [[nodiscard]] Found find(EntityIndex index) const
    {
        for (const auto& [type, column] : m_columns) {
            if (void* value = m_use == Use::Write ? column->modify(index, detail::Column::Dirty) : column->find(index))
                return {type, value};
        }
        return {};
    }

private:
    std::vector<std::pair<TypeId, detail::Column*>> m_columns;
    Use m_use;
};

/// These throw unless the running system has declared the type.
void raiseEvent(Registry& registry, Entity entity, TypeId type, Box value);
std::vector<Event> eventsOf(Registry& registry, TypeId type);

/// For a handler, which is given only the registry. Throws outside systems and handlers.
SystemContext& runningSystem(Registry& registry);

enum class BatchOrder : std::uint8_t { Concurrent, Serial };

/// Makes these the system's main rows, and calls `body` for each batch of its batch size. With a size of 0 the one
/// batch is the system itself, and so may write resources. The order never changes the result.
void forEachBatch(SystemContext& context, const std::shared_ptr<const RowSet>& rows, BatchOrder order,
                  const std::function<void(RowRange)>& body);

/// Steps through scripts. A script that it follows runs its batches one after another, and asks it at every line.
class ScriptDebugger {
public:
    virtual ~ScriptDebugger() = default;

    [[nodiscard]] virtual bool follows(const SystemInfo& system) const = 0;
    [[nodiscard]] virtual bool stopsAt(const ScriptPlace& place) const = 0;

    /// Returns when the script is to go on, or false if it is to fail. `world` has what it has written so far.
    virtual bool pause(const ScriptPlace& place, Value::Object locals, std::shared_ptr<const Snapshot> world) = 0;
};

/// Lets the schedule's debugger pause the running system, which must be the only one. The time does not count as its
/// own.
bool pauseScript(SystemContext& context, const ScriptPlace& place, Value::Object locals);

} // namespace orrery
