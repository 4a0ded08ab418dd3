#pragma once

#include "ecs/runtime/schedule/Parameters.h"
#include "ecs/runtime/schedule/ScriptSupport.h"
#include "plugins/lua/Plan.h"

#include <mutex>

namespace orrery::lua {

/// The value stays in the world's queue for the whole run.
struct RaisedEvent {
    Entity entity;
    TypeId type;
    const void* value;
    std::size_t number; ///< Among those of exactly its type.
};

struct RowShape {
    Entity row;
    DebugShape shape;
};

/// What the batches of one run of a script share.
struct Run {
    Run(SystemContext& given, const Plan& chosen, std::string handlerName);

    SystemContext& context;
    Registry& registry;
    const Plan& plan;
    std::string handler;
    Random random;
    double dt;
    bool isBatched;
    bool isFollowed;               ///< By the schedule's debugger.
    std::vector<RowRange> batches; ///< Only then.
    std::chrono::steady_clock::time_point start;

    std::atomic<bool> isAbandoned = false; ///< One batch has hit a limit, so the others need not.
    std::atomic<std::size_t> spawns = 0;
    std::atomic<std::size_t> queuedBytes = 0;

    /// Those of one entity, or all when that is null. Callable from any batch.
    const std::vector<RaisedEvent>& events(TypeId type, Entity entity);

    /// Callable from any batch.
    void addLog(std::vector<LogLine> lines, std::size_t printed);
    void addShapes(std::vector<RowShape> shapes, std::size_t drawn);

    /// Hands the first lines and shapes to the schedule, in row order.
    void finishOutput();

private:
    std::mutex m_mutex;
    std::map<std::pair<TypeId, Entity>, std::vector<RaisedEvent>> m_events;
    std::vector<LogLine> m_log;
    std::size_t m_printed = 0;
    std::vector<RowShape> m_shapes;
    std::size_t m_drawn = 0;
};

} // namespace orrery::lua
