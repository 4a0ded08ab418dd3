#include "inspector/session/ScriptStepper.h"

#include <QScopeGuard>

namespace orrery {
namespace {

bool isAtLineOf(const Breakpoint& breakpoint, const std::string& system)
{
    return breakpoint.enabled && breakpoint.kind == Breakpoint::Kind::AtLine && breakpoint.text == system;
}

} // namespace

void ScriptStepper::during(const std::function<void()>& running)
{
    m_mayPause = true;
    const auto end = qScopeGuard([this] { finish(); });
    running();
}

void ScriptStepper::showPauseIn(Moment& moment) const
{
    if (m_pause) {
        moment.pause = m_pause;
        moment.world = m_world;
    }
}

void ScriptStepper::resume(std::optional<Depth> depth)
{
    m_depth = depth;
    m_pause.reset();
    m_world.reset();
}

void ScriptStepper::finish()
{
    resume(std::nullopt);
    m_mayPause = false;
}

void ScriptStepper::abort()
{
    finish();
    m_aborted = true;
}

bool ScriptStepper::follows(const SystemInfo& system) const
{
    return m_mayPause && (m_depth || std::ranges::any_of(m_breakpoints, [&system](const Breakpoint& breakpoint) {
                              return isAtLineOf(breakpoint, system.name);
                          }));
}

bool ScriptStepper::stopsAt(const ScriptPlace& place) const
{
    const auto isHere = [&place](const Breakpoint& breakpoint) {
        return isAtLineOf(breakpoint, place.system) && breakpoint.line == place.line &&
               (breakpoint.entity.isNull() || breakpoint.entity == place.entity);
    };
    const bool endsStep = m_depth == Depth::Line || (m_depth == Depth::Entity && place.beginsRow) ||
                          (m_depth == Depth::Batch && place.beginsBatch);
    return m_mayPause && (endsStep || std::ranges::any_of(m_breakpoints, isHere));
}

bool ScriptStepper::pause(const ScriptPlace& place, Value::Object locals, SnapshotPtr world)
{
    m_pause = std::make_shared<const ScriptPause>(ScriptPause{place, std::move(locals)});
    m_world = std::move(world);
    m_whilePaused();
    if (isPaused())
        abort();
    return !std::exchange(m_aborted, false);
}

} // namespace orrery
