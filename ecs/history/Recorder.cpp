#include "ecs/history/Recorder.h"

#include "ecs/history/detail/MomentMaker.h"

namespace orrery {

Recorder::Recorder(Registry& registry) : m_maker(std::make_unique<detail::MomentMaker>(registry)) {}

Recorder::~Recorder() = default;

std::vector<MomentPtr> Recorder::take()
{
    return m_maker->take();
}

void Recorder::handTo(std::function<void(std::vector<MomentPtr>)> listener)
{
    m_maker->handTo(std::move(listener));
}

void Recorder::compareEverything()
{
    m_maker->compareEverything();
}

void Recorder::assumeNoWritesBetweenRuns()
{
    m_maker->assumeNoWritesBetweenRuns();
}

void Recorder::recordChanges()
{
    m_maker->recordChanges();
}

const MomentPtr& Recorder::latest() const
{
    return m_maker->latest();
}

MomentPtr Recorder::takeEdit(std::string words, EditPart part)
{
    return m_maker->takeEdit(std::move(words), part);
}

void Recorder::returnTo(const MomentPtr& moment)
{
    m_maker->returnTo(moment);
}

} // namespace orrery
