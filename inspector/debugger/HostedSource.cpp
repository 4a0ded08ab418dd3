#include "inspector/debugger/HostedSource.h"

namespace orrery {

HostedSource::HostedSource(Registry& registry, std::size_t budget, const Catalog& catalog)
    : m_world(std::shared_ptr<Registry>(std::shared_ptr<void>(), &registry), budget, &catalog)
{

    m_world.handle(request::SetPlaying{true});
    publish(m_world.takeUpdate());
}

QString HostedSource::whyNot(Ability ability) const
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

void HostedSource::takeTurn()
{
    const std::size_t waiting = waitingCount();
    if (waiting != 0 || !m_world.isPlaying())
        m_world.recordHostChanges();
    for (std::size_t i = 0; i < waiting; ++i) {
        if (const std::optional<Request> request = takeRequest())
            m_world.handle(*request);
    }
    if (m_world.isPlaying())
        m_world.playFrame();
    m_world.showInRegistry();
    publish(m_world.takeUpdate());
}

} // namespace orrery
