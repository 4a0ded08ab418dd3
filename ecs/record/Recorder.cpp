#include "ecs/history/Recorder.h"
#include "ecs/record/detail/RegistryObserver.h"

namespace orrery {

Recorder::Recorder(Registry& registry) : m_observer(std::make_unique<detail::RegistryObserver>(registry)) {}

Recorder::~Recorder() = default;

std::vector<MomentPtr> Recorder::take()
{
    return m_observer->take();
}

void Recorder::handTo(std::function<void(std::vector<MomentPtr>)> listener)
{
    m_observer->handTo(std::move(listener));
}

void Recorder::compareEverything()
{
    m_observer->compareEverything();
}

void Recorder::assumeNoWritesBetweenRuns()
{
    m_observer->assumeNoWritesBetweenRuns();
}

void Recorder::recordChanges()
{
    m_observer->recordChanges();
}

const MomentPtr& Recorder::latest() const
{
    return m_observer->latest();
}

MomentPtr Recorder::takeEdit(std::string words, EditPart part)
{
    return m_observer->takeEdit(std::move(words), part);
}

void Recorder::returnTo(const MomentPtr& moment)
{
    m_observer->returnTo(moment);
}

void Recorder::restoreAsEdit(const Snapshot& world)
{
    m_observer->restoreUnseen(world);
}

} // namespace orrery
