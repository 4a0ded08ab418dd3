#include "ecs/query/Past.h"

#include "ecs/world/Input.h"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace orrery {

struct Past::Ends {
    /// It is the last moment of every frame from its own up to the one that it is filed under.
    using Known = std::map<std::uint64_t, MomentPtr>;

    Timeline timeline;
    std::mutex mutex;
    Known known;
    std::optional<std::uint64_t> firstFollowed;

    void note(const MomentPtr& moment, const RecordedMoment* next)
    {
        if (isInputMoment(*moment)) // It has the next frame's input already.
            known.try_emplace(moment->frame(), moment);
        else if (next && next->frame() > moment->frame() && next->directlyFollows(*moment))
            known[next->frame() - 1] = moment;
        else if (!moment->inFrame())
            known[moment->frame()] = moment;
    }

    [[nodiscard]] MomentPtr find(std::uint64_t frame) const
    {
        const auto found = known.lower_bound(frame);
        return found != known.end() && found->second->frame() <= frame ? found->second : nullptr;
    }
};

Past::Past(Timeline timeline, std::uint64_t frame) : m_ends(std::make_shared<Ends>()), m_frame(frame)
{
    m_ends->timeline = std::move(timeline);
}

Past Past::from(std::uint64_t frame) const
{
    Past moved = *this;
    moved.m_frame = frame;
    return moved;
}

void Past::follow(const MomentPtr& earlier, const MomentPtr& moment, const TimeBack& reach)
{
    if (!m_ends)
        m_ends = std::make_shared<Ends>();
    m_frame = moment->frame();
    if (earlier && earlier->frame() == m_frame && !isInputMoment(*moment))
        return;
    const std::scoped_lock lock(m_ends->mutex);
    m_ends->firstFollowed = m_ends->firstFollowed.value_or(earlier ? earlier->frame() : m_frame);
    if (!earlier)
        return;
    m_ends->note(earlier, moment.get());
    if (earlier->frame() == m_frame)
        return;
    // The earlier moment may be asked too.
    const std::uint64_t frames = framesIn(reach, *moment).value_or(reach.frames);
    const std::uint64_t oldest = earlier->frame() - std::min(frames, earlier->frame());
    m_ends->known.erase(m_ends->known.begin(), m_ends->known.lower_bound(oldest));
    m_ends->known.erase(m_ends->known.upper_bound(m_frame), m_ends->known.end());
    // A timeline keeps alive what its history has given up since, so it is let go once it has nothing within reach.
    if (m_ends->timeline.size() != 0 && m_ends->timeline.back()->frame() < oldest)
        m_ends->timeline = {};
}

MomentPtr Past::endOf(std::uint64_t frame) const
{
    if (!m_ends)
        return nullptr;
    const std::scoped_lock lock(m_ends->mutex);
    const Timeline& timeline = m_ends->timeline;
    if (MomentPtr known = m_ends->find(frame); known || timeline.size() == 0 || timeline.front()->frame() > frame)
        return known;
    const std::size_t index = timeline.indexAtFrame(frame);
    // A damaged moment has an earlier one stand in for it.
    if (const MomentPtr moment = timeline[index]; moment->position == timeline.positionAt(index))
        m_ends->note(moment, index + 1 < timeline.size() ? timeline.factsAt(index + 1).get() : nullptr);
    return m_ends->find(frame);
}

std::uint64_t Past::firstFrame() const
{
    if (!m_ends)
        return m_frame;
    const std::scoped_lock lock(m_ends->mutex);
    return m_ends->timeline.size() != 0 ? m_ends->timeline.front()->frame() : m_ends->firstFollowed.value_or(m_frame);
}

std::optional<std::uint64_t> framesIn(const TimeBack& span, const WorldView& world)
{
    if (span.seconds == 0)
        return std::max<std::uint64_t>(span.frames, 1);
    // Another engine's frames take as long as they like, and frameSeconds would only guess.
    const std::optional<TypeId> time = world.schema().find("Time", Role::Resource);
    const double dt = time && world.resourceValue(*time).at(FieldPath{"dt"}) ? frameSeconds(world) : 0;
    if (dt == 0)
        return std::nullopt;
    constexpr double furthest = 1e15;
    return span.frames + static_cast<std::uint64_t>(std::clamp(std::round(span.seconds / dt), 1.0, furthest));
}

} // namespace orrery
