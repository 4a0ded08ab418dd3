#include "inspector/analysis/causes/OpenInput.h"

namespace orrery {

void OpenInput::setChange(const Timeline& timeline, std::size_t index)
{
    const MomentPtr moment = timeline[index];
    const MomentPtr earlier = timeline[std::max<std::size_t>(index, 1) - 1];
    Revision made{moment->position, moment->frame(), earlier->frame(), {Author::Kind::Start}, {}, {}};
    if (index != 0)
        made.author = authorBetween(*earlier, *moment, subject);
    change = std::move(made);
}

void OpenInput::findRaise(const Timeline& timeline, std::size_t run)
{
    if (!event)
        return;
    const std::size_t number = *event;
    const auto countAt = [&, frame = timeline[run]->frame()](std::size_t index) {
        const MomentPtr moment = timeline[index];
        for (const auto& log : moment->state.queues.events) {
            if (moment->frame() == frame && log->front().type == subject.field.type)
                return log->size();
        }
        return std::size_t{0};
    };
    while (run != 0 && countAt(run - 1) > number)
        --run;
    eventInRun = number - (run == 0 ? 0 : countAt(run - 1));
    setChange(timeline, run);
}

} // namespace orrery
