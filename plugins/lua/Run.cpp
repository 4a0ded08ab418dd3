#include "plugins/lua/Run.h"

#include "plugins/lua/Limits.h"

namespace orrery::lua {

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
        for (const Event& event : eventsOf(registry, type)) {
            all->second.push_back({event.entity, event.type, event.value->ref().data});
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
    const auto added = m_log.insert(m_log.end(), std::move_iterator(lines.begin()), std::move_iterator(lines.end()));
    std::ranges::inplace_merge(m_log, added, {}, &LogLine::entity);
    m_log.resize(std::min(m_log.size(), limits::printedLines));
}

void Run::finishLog()
{
    if (m_printed > m_log.size()) {
        m_log.push_back({context.info.name,
                         {},
                         std::to_string(m_printed - m_log.size()) + " more lines; a run keeps its first " +
                             std::to_string(limits::printedLines)});
    }
    context.log = std::move(m_log);
}

} // namespace orrery::lua
