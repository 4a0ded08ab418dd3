#include "ecs/runtime/schedule/SystemHandle.h"

#include "ecs/base/Error.h"
#include "ecs/runtime/schedule/Schedule.h"

namespace orrery {

bool SystemHandle::exists() const
{
    const SystemInfo* system = m_schedule->state().find(m_name);
    return system && system->lease == m_lease.lock();
}

const SystemInfo& SystemHandle::info() const
{
    if (!exists())
        throw Error("The system " + m_name + " was removed.");
    return m_schedule->require(m_name);
}

SystemHandle& SystemHandle::inPhase(Phase phase)
{
    return change([phase](SystemSettings& settings) { settings.phase = phase; });
}

SystemHandle& SystemHandle::inBatchesOf(std::uint32_t rows)
{
    return change([rows](SystemSettings& settings) { settings.batchSize = rows; });
}

SystemHandle& SystemHandle::inGroup(std::string group)
{
    return change([&group](SystemSettings& settings) { settings.group = std::move(group); });
}

SystemHandle& SystemHandle::atRate(std::uint32_t rate)
{
    return change(
        [rate](SystemSettings& settings) { settings.pace = {rate, settings.pace.value_or(Pace()).interval}; });
}

SystemHandle& SystemHandle::atInterval(double seconds)
{
    return change(
        [seconds](SystemSettings& settings) { settings.pace = {settings.pace.value_or(Pace()).rate, seconds}; });
}

SystemHandle& SystemHandle::once()
{
    return change([](SystemSettings& settings) { settings.once = true; });
}

SystemHandle& SystemHandle::setEnabled(bool enabled)
{
    return change([enabled](SystemSettings& settings) { settings.enabled = enabled; });
}

void SystemHandle::remove()
{
    if (exists())
        m_schedule->remove(m_name);
}

SystemHandle& SystemHandle::change(const std::function<void(SystemSettings&)>& edit)
{
    SystemSettings settings = info().settings;
    edit(settings);
    m_schedule->configure(m_name, settings);
    return *this;
}

SystemHandle& SystemHandle::setHandler(std::string_view handler, detail::Callable callable)
{
    m_schedule->setHandler(info(), std::string(handler), std::move(callable));
    return *this;
}

} // namespace orrery
