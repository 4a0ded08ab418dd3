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
