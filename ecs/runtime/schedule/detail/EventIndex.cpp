#include "ecs/runtime/schedule/detail/EventIndex.h"

namespace orrery::detail {

void EventIndex::collect(const std::vector<Event>& log, Entity owner, std::vector<Event>& found)
{
    if (log.empty())
        return;
    const std::scoped_lock lock(m_mutex);
    auto& [byOwner, last] = m_logs[log.front().type];
    if (!byOwner.empty() && (byOwner.size() > log.size() || log[byOwner.size() - 1].value != last))
        byOwner.clear();
    while (byOwner.size() < log.size())
        byOwner.emplace_hint(byOwner.end(), log[byOwner.size()].entity, byOwner.size());
    last = log.back().value;
    for (auto [entry, end] = byOwner.equal_range(owner); entry != end; ++entry)
        found.push_back(log[entry->second]);
}

} // namespace orrery::detail
