#include "ecs/record/GameRecorder.h"

namespace orrery {

GameRecorder::GameRecorder(Registry& registry, const Target& target) : Tape(target), m_recorder(registry)
{
    add(m_recorder.take());

    m_recorder.handTo([this](std::vector<MomentPtr> moments) { add(std::move(moments)); });
}

std::vector<MomentPtr> GameRecorder::latestChanges() const
{
    m_recorder.recordChanges();
    return {};
}

} // namespace orrery
