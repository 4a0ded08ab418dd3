#include "inspector/session/RegistryDriver.h"

#include "ecs/runtime/Registry.h"
#include "ecs/world/Input.h"
#include "inspector/files/Histories.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/session/Source.h"

namespace orrery {

RegistryDriver::RegistryDriver(std::shared_ptr<Registry> registry, std::unique_ptr<Recorder> recorder, Budgets budgets,
                               const Catalog* catalog)
    : Driver(historyFrom(recorder->take().front(), budgets)), m_registry(std::move(registry)),
      m_recorder(std::move(recorder)), m_catalog(catalog), m_editor(playback, *m_registry, *m_recorder, catalog)
{
}

QString RegistryDriver::whyNot(Ability ability) const
{
    return ability == Ability::Detach ? tr("No game is attached.") : QString();
}

void RegistryDriver::interrupt()
{
    m_registry->schedule().setInterrupted(true);
}

void RegistryDriver::start(Source& source)
{
    m_stepper = ScriptStepper([this, &source] { source.serveWhilePaused(m_stepper); });
    m_registry->schedule().setScriptDebugger(&m_stepper);
    m_recorder->assumeNoWritesBetweenRuns();
}

void RegistryDriver::handle(const Request& request, const std::function<void()>& usual)
{
    if (!m_editor.mayCarryOut(request))
        return;
    Schedule& schedule = m_registry->schedule();
    const auto* step = std::get_if<request::StepScript>(&request);
    if (const auto* threads = std::get_if<request::SetThreads>(&request);
        threads && threads->count != schedule.executor().threadCount())
        schedule.setExecutor(makeExecutor(threads->count));
    else if (const auto* breakpoints = std::get_if<request::SetBreakpoints>(&request))
        m_stepper.setBreakpoints(breakpoints->breakpoints);
    else if (isAnyOf<request::Stop>(request))
        schedule.setInterrupted(false);
    else if (step)
        m_stepper.resume(step->depth);
    m_editor.handle(request);
    if (isAnyOf<request::Apply, request::Restart>(request))
        m_player.noteAbandoned(playback.history().abandoned());
    m_player.handle(request);
    usual();
    if (isAnyOf<request::SwapFutures>(request))
        m_player.swapTapes(playback.history().abandoned());
    if (step)
        m_stepper.resume(std::nullopt);
}

void RegistryDriver::prepareToRun()
{
    const bool mayFork = !playback.playhead.isAtEnd();
    m_editor.prepareToRun();
    if (mayFork)
        m_player.noteAbandoned(playback.history().abandoned());
}

bool RegistryDriver::takeInput()
{
    if (m_registry->schedule().state().inFrame || !findInput(m_registry->schema()))
        return false;
    if (!m_player.inputFor(m_recorder->latest()->frame() + 1).giveTo(*m_registry))
        return false;
    playback.append(m_recorder->takeEdit(std::string(inputArrived), Recorder::EditPart::Always));
    playback.playhead.followToEnd();
    return true;
}

bool RegistryDriver::advance(request::Stride stride)
{
    if (takeInput() && stride == request::Stride::Moment)
        return true;
    Schedule& schedule = m_registry->schedule();
    m_stepper.during([&] { stride == request::Stride::Frame ? schedule.runFrame() : schedule.step(); });
    // Play stops just after a script that fails, so that it can be mended there.
    std::optional<std::string> failedScript;
    for (const Failure& failure : m_editor.reportFailures()) {
        const SystemInfo* system = schedule.state().find(failure.system);
        if (!failedScript && failure.source == Failure::Source::System && system && m_catalog &&
            m_catalog->host({}).makeSystem(system->definition))
            failedScript = failure.system;
    }
    std::optional<std::uint64_t> failedAt;
    for (const MomentPtr& moment : m_recorder->take()) {
        if (!failedAt && moment->cause.system == failedScript)
            failedAt = moment->position;
        playback.append(moment);
    }
    playback.playhead.followToEnd();
    if (failedAt)
        playback.playhead.seek(*failedAt);
    return !failedAt;
}

void RegistryDriver::describe(SourceUpdate& update)
{
    update.status.threads = m_registry->schedule().executor().threadCount();
    update.status.lastFrameWithInput = m_player.tape().lastFrame();
    m_editor.describe(update);
    m_stepper.showPauseIn(update.moment);
}

QString HostedDriver::whyNot(Ability ability) const
{
    switch (ability) {
    case Ability::ChooseSpeed:
        return tr("The game's own loop sets the speed.");
    case Ability::StepScript:
        return tr("Stopping inside a script would stop the game's own loop.");
    case Ability::Restart:
        return tr("The game made this world, so only the game can start it again.");
    default:
        return {};
    }
}

void HostedDriver::beginTurn(bool hasRequests)
{
    if (hasRequests || !playback.status.playing)
        editor().recordOutsideChanges();
}

} // namespace orrery
