#include "inspector/analysis/desync/FrameCounter.h"

#include "ecs/base/Error.h"
#include "ecs/history/Blame.h"
#include "inspector/analysis/desync/Contents.h"
#include "inspector/sdk/ValueText.h"

#include <algorithm>

namespace orrery {
namespace {

std::optional<FieldRef> counterFieldIn(const Schema& schema, const std::string& text)
{
    for (const Entity holder : {Entity(), Entity{1}}) {
        try {
            FieldRef field = Subject::named(schema, holder, text).field;
            if (const Type* type = typeAt(*schema[field.type].type, field.path); type && type->isInteger())
                return field;
        } catch (const Error&) {
            continue;
        }
    }
    return std::nullopt;
}

/// Follows one field through a run, and breaks the run wherever that does not rise by one.
class CounterFollower {
public:
    CounterFollower(Timeline timeline, FieldRef field) : m_timeline(std::move(timeline)), m_field(std::move(field)) {}

    std::optional<GameRun> run;
    std::size_t rises = 0;
    std::size_t waits = 0;
    std::size_t rollbacks = 0; ///< Not those where it may have wrapped or started over.
    bool isErratic = false;
    std::optional<std::int64_t> firstRestored;

    [[nodiscard]] TypeId type() const { return m_field.type; }

    /// How far the recording's count of frames is ahead of it at the start.
    [[nodiscard]] std::int64_t lag() const
    {
        return static_cast<std::int64_t>(m_timeline.front()->frame()) - (run ? run->firstFrame() : 0);
    }

    void pass(const RecordedMoment& moment)
    {
        if (moment.cause.isOutsideSystems() && !moment.inFrame()) {
            m_outsideFrom = m_outsideFrom.value_or(moment.position);
            m_before = valueAt(moment);
            return;
        }
        m_frameFrom = m_frameFrom.value_or(moment.position);
        if (!moment.endsFrame())
            return;
        const std::optional<std::int64_t> value = valueAt(moment);
        if (value && !run && moment.position != m_timeline.front()->position)
            run.emplace(m_timeline, *value - static_cast<std::int64_t>(moment.frame() - m_timeline.front()->frame()));
        else if (value && run)
            endFrame(moment, *value);
        if (value) {
            m_last = *value;
            m_lastFrame = moment.frame();
        }
        m_before = value;
        m_outsideFrom = m_frameFrom = std::nullopt;
    }

    /// The recording may end just after a restore, or in the first frame that follows one.
    void finish()
    {
        if (!run || !m_outsideFrom || !m_before || *m_before >= m_last + (m_risesOutside ? 1 : 0))
            return;
        run->breakAt(*m_outsideFrom, m_lastFrame, *m_before - (m_risesOutside ? 1 : 0), GameRun::Entry::Restore);
        rollbacks += *m_before > 1 ? 1U : 0U;
        firstRestored = firstRestored.value_or(*m_before - 1);
    }

    /// Whether the rest of the world went back with it, which tells a count of frames from a timer that was set.
    [[nodiscard]] bool tookTheWorldBack() const
    {
        if (!run || !firstRestored)
            return true;
        bool isUndecided = false;
        GameRun::Reader reader(*run, *firstRestored);
        while (const std::optional<GameFrame> frame = reader.next()) {
            const auto end = std::ranges::find_if(frame->steps, &RecordedMoment::endsFrame, &GameFrame::Step::moment);
            if (!frame->isRestored || frame->steps.end() - end < 2)
                continue;
            ContentReader contents{DiffRules()};
            const WorldDigest restored = contents.digest(*frame->steps.back().moment);
            const MomentPtr givenUp = m_timeline.at(std::next(end)->moment->position - 1);
            const std::size_t toEarlier = restored.distanceTo(contents.digest(*end->moment));
            const std::size_t toGivenUp = restored.distanceTo(contents.digest(*givenUp));
            if (toEarlier == 0 || toEarlier != toGivenUp)
                return toEarlier <= toGivenUp;
            isUndecided = true;
        }
        return !isUndecided;
    }

private:
    [[nodiscard]] std::optional<std::int64_t> valueAt(const RecordedMoment& moment) const
    {
        if (!moment.knows(m_field.type) || moment.count(m_field.type) != 1)
            return std::nullopt;
        EntityIndex holder = 0;
        moment.forEachHolder(m_field.type, [&holder](EntityIndex index) { holder = index; });
        constexpr std::int64_t furthest = std::int64_t{1} << 60U;
        const Value value = m_field.at(moment, holder).read();
        const auto* number = value.as<std::int64_t>();
        return number && *number > -furthest && *number < furthest ? std::optional(*number) : std::nullopt;
    }

    void endFrame(const RecordedMoment& end, std::int64_t value)
    {
        if (!run)
            return;
        GameRun& counted = *run;
        const std::uint64_t outsideFrom = m_outsideFrom.value_or(0);
        const bool isNext = value - m_last == static_cast<std::int64_t>(end.frame() - m_lastFrame);
        const bool wasSetOutside = m_outsideFrom && (m_before == value - 1 || (m_risesOutside && m_before == value));
        const std::uint64_t frameFrom = m_frameFrom.value_or(end.position);
        const bool waited = std::exchange(m_isWaiting, false);
        if (isNext) {
            ++rises;
            if (m_leftForStart && value > *m_leftForStart) {
                ++rollbacks;
                m_leftForStart.reset();
            }
            m_risesOutside = m_before == value;
            if (waited && m_outsideFrom)
                counted.breakAt(outsideFrom, end.frame() - 1, value - 1, GameRun::Entry::Restore);
            else if (waited)
                counted.breakAt(frameFrom, end.frame(), value, GameRun::Entry::Gap);
        } else if (value <= m_last && (wasSetOutside || (rises == 0 && m_outsideFrom && m_before == value))) {
            // Back at its start, it is a rollback if that was soon, and it then gets further than a timer that wraps.
            constexpr std::int64_t deepestRollback = 30;
            rollbacks += value > 1 ? 1U : 0U;
            if (value <= 1 && m_last <= deepestRollback && rises <= deepestRollback)
                m_leftForStart = std::max(m_last, m_leftForStart.value_or(m_last));
            firstRestored = firstRestored.value_or(value - 1);
            counted.breakAt(outsideFrom, end.frame() - 1, value - 1, GameRun::Entry::Restore);
        } else if (value == m_last) {
            ++waits;
            m_isWaiting = true;
            counted.leaveOutFrom(frameFrom, value);
        } else {
            isErratic = true;
            counted.breakAt(frameFrom, end.frame(), value, GameRun::Entry::RestoreInFrame);
        }
    }

    Timeline m_timeline;
    FieldRef m_field;
    std::int64_t m_last = 0; // At the end of the frame before.
    std::uint64_t m_lastFrame = 0;
    std::optional<std::int64_t> m_before; // Just before the frame at hand.
    std::optional<std::uint64_t> m_outsideFrom;
    std::optional<std::uint64_t> m_frameFrom;
    std::optional<std::int64_t> m_leftForStart; // The value from which it was set back to its start.
    bool m_risesOutside = false;                // The game counts between its frames, and not in a system.
    bool m_isWaiting = false;
};

void followCounters(const Timeline& timeline, std::vector<CounterFollower>& followers, bool givesUp,
                    const std::stop_token& stop)
{
    const auto typesAt = [&followers](const RecordedMoment& moment) {
        std::vector<TypeId> types;
        for (const CounterFollower& follower : followers) {
            if (moment.knows(follower.type()))
                types.push_back(follower.type());
        }
        return Interest::Types(std::move(types));
    };
    timeline.scan({.interest = {.typesAt = typesAt}, .stop = stop}, [&](const MomentPtr&, const MomentPtr& moment) {
        constexpr std::size_t longestWait = 600;
        bool goesOn = false;
        for (CounterFollower& follower : followers) {
            follower.isErratic = follower.isErratic || follower.waits > follower.rises + longestWait;
            if (givesUp && follower.isErratic)
                continue;
            follower.pass(*moment);
            goesOn = true;
        }
        return goesOn;
    });
    std::ranges::for_each(followers, &CounterFollower::finish);
}

bool soundsLikeFrameCount(const std::string& field)
{
    return std::ranges::any_of(std::array{"tick", "frame", "step", "turn"}, [name = toQt(field)](const char* word) {
        return name.contains(word, Qt::CaseInsensitive);
    });
}

/// The likeliest come first.
std::vector<std::string> possibleCounters(const RecordedMoment& world)
{
    std::vector<std::string> fields;
    const Schema& schema = world.schema();
    for (const Role role : {Role::Resource, Role::Component}) {
        for (const TypeId type : schema.withRole(role)) {
            if (world.count(type) != 1 || schema[type].isEngines)
                continue;
            for (const FieldPath& path : leafPaths(*schema[type].type)) {
                if (const Type* leaf = typeAt(*schema[type].type, path); leaf && leaf->isInteger())
                    fields.push_back(FieldRef{type, path}.text(schema));
            }
        }
    }
    std::ranges::stable_partition(fields, soundsLikeFrameCount);
    return fields;
}

} // namespace

CountedRuns runsCountedBy(const std::array<Timeline, 2>& timelines, const std::string& field,
                          const std::stop_token& stop)
{
    const auto runOf = [&](const Timeline& timeline) {
        std::vector<CounterFollower> followers;
        if (const std::optional<FieldRef> found = counterFieldIn(timeline.back()->schema(), field)) {
            followers.emplace_back(timeline, *found);
            followCounters(timeline, followers, false, stop);
            if (const std::optional<GameRun>& run = followers.front().run)
                return *run;
        }
        throw Error("cannot count frames by " + field +
                    ": both runs need it as an integer, in a resource or in a component that one entity has");
    };
    return {field, {runOf(timelines[0]), runOf(timelines[1])}};
}

std::optional<CountedRuns> findCountedRuns(const std::array<Timeline, 2>& timelines, bool mayBeShifted,
                                           const std::stop_token& stop)
{
    std::vector<std::string> fields;
    std::array<std::vector<CounterFollower>, 2> followers;
    for (const std::string& field : possibleCounters(*timelines[0].back())) {
        const std::optional<FieldRef> left = counterFieldIn(timelines[0].back()->schema(), field);
        const std::optional<FieldRef> right = counterFieldIn(timelines[1].back()->schema(), field);
        if (!left || !right)
            continue;
        fields.push_back(field);
        followers[0].emplace_back(timelines[0], *left);
        followers[1].emplace_back(timelines[1], *right);
    }
    if (fields.empty())
        return std::nullopt;
    followCounters(timelines[0], followers[0], true, stop);
    followCounters(timelines[1], followers[1], true, stop);
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const CounterFollower& left = followers[0][i];
        const CounterFollower& right = followers[1][i];
        if (!left.run || !right.run || left.isErratic || right.isErratic || left.rises <= left.waits ||
            right.rises <= right.waits)
            continue;
        // A score stands still at times too.
        const bool hasWaits = left.waits + right.waits != 0;
        const bool hasRollbacks = left.rollbacks + right.rollbacks != 0;
        const bool isShifted = mayBeShifted && left.lag() != right.lag();
        if (((hasRollbacks && !hasWaits) || ((hasWaits || isShifted) && soundsLikeFrameCount(fields[i]))) &&
            left.tookTheWorldBack() && right.tookTheWorldBack())
            return CountedRuns{fields[i], {*left.run, *right.run}};
    }
    return std::nullopt;
}

} // namespace orrery
