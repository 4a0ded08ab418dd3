#include "ecs/world/Queues.h"

#include "ecs/reflect/Convert.h"

#include <algorithm>

namespace orrery::detail {

std::vector<Event> Queues::eventsOf(std::span<const TypeId> types) const
{
    std::vector<Event> merged;
    for (const TypeId type : types) {
        if (indexOf(type) < events.size()) {
            const auto added = merged.insert(merged.end(), events[indexOf(type)].begin(), events[indexOf(type)].end());
            std::ranges::inplace_merge(merged, added, {}, &Event::order);
        }
    }
    return merged;
}

void Queues::addEvent(Event event)
{
    if (indexOf(event.type) >= events.size())
        events.resize(indexOf(event.type) + 1);
    events[indexOf(event.type)].push_back(std::move(event));
}

void Queues::dropEvents()
{
    for (std::vector<Event>& log : events)
        log.clear();
    eventRuns = 0;
}

std::size_t Queues::commandCount() const
{
    std::size_t total = 0;
    for (const CommandGroup& group : commands)
        total += group.commands.size();
    return total;
}

void Queues::convertEvents(TypeId type, const TypePtr& layout)
{
    if (indexOf(type) >= events.size())
        return;
    for (Event& event : events[indexOf(type)]) {
        if (event.value->type() != layout)
            event.value = std::make_shared<const Box>(makeBox(layout, event.value->ref().read()));
    }
}

void Queues::convertValues(TypeId type, const std::function<Box(const Ref&)>& convert)
{
    for (CommandGroup& group : commands) {
        for (Command& command : group.commands) {
            if (command.value && command.type == type)
                command.value = std::make_shared<Box>(convert(command.value->ref()));
        }
    }
    for (Event& event : indexOf(type) < events.size() ? std::span(events[indexOf(type)]) : std::span<Event>())
        event.value = std::make_shared<const Box>(convert(event.value->ref()));
}

void Queues::dropValues(TypeId type)
{
    for (CommandGroup& group : commands)
        std::erase_if(group.commands, [type](const Command& command) { return command.type == type; });
    std::erase_if(commands, [](const CommandGroup& group) { return group.commands.empty(); });
    if (indexOf(type) < events.size())
        events[indexOf(type)].clear();
}

} // namespace orrery::detail
