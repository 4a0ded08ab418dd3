#include "inspector/session/Playhead.h"

namespace orrery {

Playhead::Playhead(History history) : m_history(std::move(history))
{
    seek(0);
}

Moment Playhead::moment()
{
    if (!m_snapshot)
        m_snapshot = m_current->snapshot();
    const Timeline& timeline = m_history.timeline();
    const std::size_t since = timeline.indexAt(m_since->position);
    if (timeline.positionAt(since) != m_since->position)
        m_since = timeline[since]; // It has been thinned out.
    return {m_snapshot, m_current->trace(),    timeline,  timeline.indexAt(m_current->position),
            since,      m_history.abandoned(), m_current, m_since};
}

void Playhead::seek(std::uint64_t position, request::Stride stride)
{
    const Timeline timeline = m_history.timeline();
    MomentPtr moment = timeline.at(position);
    const std::size_t index = timeline.indexAt(moment->position);
    const bool wholeFrame = stride == request::Stride::Frame && !moment->cause.isOutsideSystems();
    m_since = timeline[wholeFrame ? timeline.frameBefore(index) : std::max<std::size_t>(index, 1) - 1];
    show(std::move(moment));
}

bool Playhead::move(Direction direction, request::Stride stride)
{
    const Timeline timeline = m_history.timeline();
    const std::size_t index = timeline.indexAt(m_current->position);
    const bool backwards = direction == Direction::Backwards;
    if (backwards ? index == 0 : isAtEnd())
        return false;
    std::size_t target = backwards ? index - 1 : index + 1;
    if (stride == request::Stride::Frame)
        target = backwards ? timeline.frameBefore(index) : timeline.frameAfter(index);
    while (stride == request::Stride::Moment && target != 0 && target + 1 != timeline.size() &&
           timeline[target]->isUneventful)
        target = backwards ? target - 1 : target + 1;
    seek(timeline.positionAt(target), stride);
    return true;
}

bool Playhead::advance()
{
    if (isAtEnd())
        return false;
    const Timeline& timeline = m_history.timeline();
    show(timeline[timeline.indexAt(m_current->position) + 1]);
    return true;
}

void Playhead::show(MomentPtr moment)
{
    m_current = std::move(moment);
    m_history.hold(m_current->position);
    m_snapshot.reset();
}

} // namespace orrery
