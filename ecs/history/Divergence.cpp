#include "ecs/history/Divergence.h"

#include "ecs/history/detail/DivergenceFinder.h"

namespace orrery {

MomentSource momentsOf(Timeline timeline)
{
    return [timeline = std::move(timeline), next = std::size_t{0}, last = MomentPtr()]() mutable -> MomentPtr {
        while (next < timeline.size()) {
            // Where there is damage, the last sound moment comes again.
            if (MomentPtr moment = timeline[next++]; !last || moment->position > last->position)
                return last = std::move(moment);
        }
        return nullptr;
    };
}

std::optional<Divergence> firstDivergence(const MomentSource& left, const MomentSource& right, const DiffRules& rules,
                                          const std::stop_token& stop)
{
    const auto differ = [&](const RecordedMoment& one, const RecordedMoment& other) {
        return !Diff(one, other, rules, stop).empty();
    };
    return detail::DivergenceFinder(differ).find(left, right);
}

} // namespace orrery
