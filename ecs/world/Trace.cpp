#include "ecs/world/Trace.h"

#include "ecs/base/Error.h"
#include "ecs/storage/FrozenColumn.h"

namespace orrery {

std::vector<Entity> SystemRun::entitiesOf(const BatchRun& batch) const
{
    if (!generations)
        throw Error("The entities of " + name + "'s batches were not traced; call setTracingEntities first.");
    std::vector<Entity> entities;
    batch.rows->forEach(batch.range, [&](EntityIndex index) {
        const auto* generation = static_cast<const std::uint32_t*>(generations->find(index));
        entities.push_back({index, generation ? *generation : 0});
    });
    return entities;
}

std::string Failure::text() const
{
    const std::string when = " in frame " + std::to_string(frame);
    if (source == Source::System && system.empty())
        return "The game failed" + when + ", outside its systems: " + message;
    if (disabledSystem || source == Source::System)
        return "System " + system + " failed" + when + (disabledSystem ? " and was disabled: " : ": ") + message;
    return (source == Source::Task ? "A task launched " : "A command queued ") +
           (system.empty() ? "outside a system" : "by " + system) + " failed" + when + ": " + message;
}

} // namespace orrery
