#include "plugins/lua/Run.h"

#include "plugins/lua/Limits.h"

namespace orrery::lua {
namespace {

/// Keeps the first so many, whichever batch ends first.
template <class Item>
void mergeInRowOrder(std::vector<Item>& all, std::vector<Item> batch, Entity Item::* row, std::size_t most)
{
    const auto added = all.insert(all.end(), std::move_iterator(batch.begin()), std::move_iterator(batch.end()));
    std::ranges::inplace_merge(all, added, {}, row);
    all.resize(std::min(all.size(), most));
}

} // namespace

Run::Run(SystemContext& given, const Plan& chosen, std::string handlerName)
    : context(given), registry(given.registry), plan(chosen), handler(std::move(handlerName)), random(given),
      dt(frameSeconds(registry)), isBatched(plan.query && given.info.settings.batchSize.value_or(0) != 0),
      isFollowed(handler.empty() && registry.schedule().scriptDebugger() &&
                 registry.schedule().scriptDebugger()->follows(given.info)),
      start(registry.schedule().now())
{
}

const std::vector<RaisedEvent>& Run::events(TypeId type, Entity entity)
{
    const std::scoped_lock lock(m_mutex);
    if (const auto [all, isNew] = m_events.try_emplace({type, Entity()}); isNew) {
        std::map<TypeId, std::size_t> counts;
        for (const Event& event : eventsOf(registry, type)) {
            all->second.push_back({event.entity, event.type, event.value->ref().data, counts[event.type]++});
            if (!event.entity.isNull())
                m_events[{type, event.entity}].push_back(all->second.back());
        }
    }
    return m_events[{type, entity}];
}

void Run::addLog(std::vector<LogLine> lines, std::size_t printed)
{
    const std::scoped_lock lock(m_mutex);
    m_printed += printed;
    mergeInRowOrder(m_log, std::move(lines), &LogLine::entity, limits::printedLines);
}

void Run::addShapes(std::vector<RowShape> shapes, std::size_t drawn)
{
    const std::scoped_lock lock(m_mutex);
    m_drawn += drawn;
    mergeInRowOrder(m_shapes, std::move(shapes), &RowShape::row, limits::drawnShapes);
}

void Run::finishOutput()
{
    const auto noteLeftOut = [this](std::size_t count, std::size_t most, const std::string& things) {
        if (count <= most)
            return;
        m_log.push_back(
            {context.info.name,
             {},
             std::to_string(count - most) + " more " + things + "; a run keeps its first " + std::to_string(most)});
    };
    noteLeftOut(m_printed, limits::printedLines, "lines");
    noteLeftOut(m_drawn, limits::drawnShapes, "shapes");
    context.log = std::move(m_log);
    context.shapes.reserve(m_shapes.size());
    for (RowShape& drawn : m_shapes)
        context.shapes.push_back(std::move(drawn.shape));
}

} // namespace orrery::lua
