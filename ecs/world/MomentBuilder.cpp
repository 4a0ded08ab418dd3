#include "ecs/world/MomentBuilder.h"

#include <algorithm>

namespace orrery {

FrozenView MomentBuilder::values(detail::FrozenTables tables, std::shared_ptr<const WorldInfo> info) const
{
    const bool isSame = m_latest && tables == *m_latest->sharedTables();
    return {isSame ? m_latest->sharedTables() : std::make_shared<const detail::FrozenTables>(std::move(tables)),
            std::move(info)};
}

MomentBuilder::Draft MomentBuilder::draft(FrozenView values, Cause cause) const
{
    Draft moment = std::make_shared<RecordedMoment>(std::move(values));
    moment->position = m_nextPosition;
    moment->lineage = m_lineage;
    moment->cause = std::move(cause);
    moment->frameTrace = m_latest ? m_latest->frameTrace : std::make_shared<const FrameTrace>();
    if (m_latest) {
        moment->revision = m_latest->revision;
        moment->framesRewound = m_latest->framesRewound;
        moment->runCount = m_latest->runCount;
    }
    return moment;
}

void MomentBuilder::add(Draft moment)
{
    m_nextPosition = moment->position + 1;
    m_latest = m_untaken.emplace_back(std::move(moment));
}

void MomentBuilder::endRun(FrameTrace trace)
{
    const auto shared = std::make_shared<const FrameTrace>(std::move(trace));
    for (const Draft& moment : std::span(m_untaken).subspan(m_firstOfRun)) {
        moment->frameTrace = shared;
        moment->runCount = std::min(moment->runCount, shared->runs.size());
    }
}

RecordedMoment* MomentBuilder::lastOfRun() const
{
    return m_untaken.size() > m_firstOfRun && m_latest->position + 1 == m_nextPosition ? m_untaken.back().get()
                                                                                       : nullptr;
}

std::vector<MomentPtr> MomentBuilder::take()
{
    std::vector<MomentPtr> moments(m_untaken.begin(), m_untaken.end());
    m_untaken.clear();
    m_firstOfRun = 0;
    return moments;
}

void MomentBuilder::resumeFrom(const MomentPtr& moment)
{
    take();
    schedules.resumeFrom(moment->state.schedule);
    m_latest = moment;
    m_lineage = MomentId::newLineage();
    m_nextPosition = moment->position + 1;
}

} // namespace orrery
