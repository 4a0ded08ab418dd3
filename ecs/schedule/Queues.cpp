#include "ecs/schedule/Queues.h"

#include "ecs/reflect/Convert.h"

namespace orrery::detail {

std::size_t Queues::commandCount() const
{
    std::size_t total = 0;
    for (const CommandGroup& group : commands)
        total += group.commands.size();
    return total;
}

void Queues::convertEvents(TypeId type, const TypePtr& layout)
{
    if (eventsOf(type).empty())
        return;
    for (Event& event : events[indexOf(type)]) {
        if (event.value->type() != layout)
            event.value = std::make_shared<const Box>(makeBox(layout, event.value->ref().read()));
    }
}

} // namespace orrery::detail
