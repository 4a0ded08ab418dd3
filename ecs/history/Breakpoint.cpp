#include "ecs/history/Breakpoint.h"

#include "ecs/base/Named.h"
#include "ecs/history/NonFinite.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/detail/ChangedRows.h"

namespace orrery {
namespace {

using Finding = std::optional<std::pair<Entity, std::string>>;

std::string subjectText(const FrozenView& world, const Subject& subject)
{
    return subject.field.text(world.schema()) +
           (subject.entity.isNull() ? "" : " of " + entityLabel(world, subject.entity));
}

/// Asks breakpoints' queries, and takes note of where the history is not there for them.
struct Matcher {
    const Past& past;
    std::optional<Unanswered>& untested;

    /// Matches nothing where the query names what the world does not have. Throws NoAnswer for an overflow.
    [[nodiscard]] RowSet matches(const RecordedMoment& moment, const std::string& query) const
    {
        try {
            return selectRows(moment,
                              compileQuery(moment, query, {past.from(moment.frame()), QueryUse::Search}).filter);
        } catch (const MissingHistory& error) {
            const std::uint64_t frame = moment.frame();
            if (!untested || frame < untested->firstFrame)
                untested = {frame, untested ? untested->lastFrame : frame, error.what()};
            untested->lastFrame = std::max(untested->lastFrame, frame);
        } catch (const NoAnswer&) {
            throw;
        } catch (const QueryError&) {
            return {};
        }
        return {};
    }

    [[nodiscard]] Finding findNewMatch(const std::string& query, const RecordedMoment* earlier,
                                       const RecordedMoment& moment) const
    {
        const RowSet found = matches(moment, query);
        std::optional<Unanswered> ignored; // What matches at the first moment that has an answer starts to.
        RowSet old = earlier && found.count() != 0 ? Matcher{past, ignored}.matches(*earlier, query) : RowSet();
        if (old.count() != 0) {
            for (const Entity destroyed : detail::aliveOnlyIn(*earlier, moment))
                old.erase(destroyed.index);
        }
        const std::vector<Entity> fresh = found.without(old).entities(moment);
        if (fresh.empty())
            return std::nullopt;
        return {{fresh.front(), entityLabel(moment, fresh.front()) + " started to match " + query}};
    }

    [[nodiscard]] Finding findOnlyIn(const RecordedMoment& world, const FrozenView& other, const std::string& query,
                                     const char* verb) const
    {
        const std::vector<Entity> entities = detail::aliveOnlyIn(world, other);
        const RowSet rows = entities.empty() ? RowSet() : matches(world, query);
        const auto found = std::ranges::find_if(entities, [&](Entity entity) { return rows.contains(entity.index); });
        return found == entities.end() ? std::nullopt : Finding({*found, entityLabel(world, *found) + verb});
    }
};

bool hasQuery(const Breakpoint& breakpoint)
{
    using enum Breakpoint::Kind;
    return breakpoint.kind == StartsMatching || breakpoint.kind == Spawn || breakpoint.kind == Destroy;
}

TimeBack reachOfAll(std::span<const Breakpoint> breakpoints)
{
    TimeBack reach;
    for (const Breakpoint& breakpoint : breakpoints) {
        try {
            const TimeBack own =
                breakpoint.enabled && hasQuery(breakpoint) ? parseQuery(breakpoint.text).reach() : TimeBack();
            reach = {std::max(reach.frames, own.frames), std::max(reach.seconds, own.seconds)};
        } catch (const QueryError&) {
            continue; // It is passed over.
        }
    }
    return reach;
}

Finding findChange(const Breakpoint& breakpoint, const RecordedMoment& earlier, const RecordedMoment& moment)
{
    try {
        const Subject subject = Subject::named(moment.schema(), breakpoint.entity, breakpoint.text);
        if (revisionBetween(earlier, moment, subject))
            return {{subject.entity, subjectText(subject.in(moment) ? moment : earlier, subject) + " changed"}};
    } catch (const Error&) {
        return std::nullopt;
    }
    return std::nullopt;
}

/// A game with schedules skips and repeats systems as it likes, so the frame's timings tell better where they go on.
std::optional<std::string_view> nextSystemOf(const RecordedMoment& moment)
{
    const std::vector<SystemInfo>& systems = moment.state.schedule.arrangement->systems;
    if (!systems.empty() && !systems.front().schedule.empty() && moment.runCount < moment.frameTrace->runs.size())
        return moment.frameTrace->runs[moment.runCount].name;
    const SystemInfo* next = moment.state.schedule.next();
    return next ? std::optional<std::string_view>(next->name) : std::nullopt;
}

Finding findAtSystem(const Breakpoint& breakpoint, const RecordedMoment& moment)
{
    if (breakpoint.kind == Breakpoint::Kind::AfterSystem)
        return moment.cause.system == breakpoint.text ? Finding({{}, breakpoint.text + " has run"}) : std::nullopt;
    return nextSystemOf(moment) == breakpoint.text ? Finding({{}, breakpoint.text + " is about to run"}) : std::nullopt;
}

Finding findBreak(const Breakpoint& breakpoint, const RecordedMoment* earlier, const RecordedMoment& moment,
                  const Matcher& matcher)
try {
    using enum Breakpoint::Kind;
    if (breakpoint.kind == BeforeSystem || breakpoint.kind == AfterSystem)
        return findAtSystem(breakpoint, moment);
    // What a query looks back at moves on with each frame.
    if (breakpoint.kind == AtLine || (earlier && earlier->sharedTables() == moment.sharedTables() &&
                                      (matcher.past.empty() || earlier->frame() == moment.frame())))
        return std::nullopt;
    if (breakpoint.kind == StartsMatching)
        return matcher.findNewMatch(breakpoint.text, earlier, moment);
    if (breakpoint.kind == NonFinite) {
        const std::vector<Subject> found = newNonFinite(earlier, moment);
        if (found.empty())
            return std::nullopt;
        const Value value = found.front().in(moment).read();
        return {{found.front().entity, subjectText(moment, found.front()) + " became " +
                                           (value.isNumber() ? numberText(value) : describeValue(value))}};
    }
    if (!earlier)
        return std::nullopt;
    if (breakpoint.kind == FieldChanges)
        return findChange(breakpoint, *earlier, moment);
    return breakpoint.kind == Spawn ? matcher.findOnlyIn(moment, *earlier, breakpoint.text, " was spawned")
                                    : matcher.findOnlyIn(*earlier, moment, breakpoint.text, " was destroyed");
} catch (const NoAnswer& error) {
    return {{{}, "A breakpoint has no answer: " + std::string(error.what())}};
}

std::optional<BreakpointHit> firstHit(std::span<const Breakpoint> breakpoints, const RecordedMoment* earlier,
                                      const RecordedMoment& moment, const Matcher& matcher)
{
    for (std::size_t i = 0; i < breakpoints.size(); ++i) {
        if (Finding found =
                breakpoints[i].enabled ? findBreak(breakpoints[i], earlier, moment, matcher) : std::nullopt) {
            const bool needsNoEarlier = breakpoints[i].kind <= Breakpoint::Kind::AfterSystem;
            return {{i, moment.position, found->first, std::move(found->second),
                     needsNoEarlier || !earlier || moment.directlyFollows(*earlier)}};
        }
    }
    return std::nullopt;
}

/// Adds the types whose values decide it. False if those cannot be told from a moment's facts.
bool addTypesOf(const Breakpoint& breakpoint, const RecordedMoment& facts, std::vector<TypeId>& types)
try {
    using enum Breakpoint::Kind;
    if (breakpoint.kind == FieldChanges) {
        types.push_back(Subject::named(facts.schema(), breakpoint.entity, breakpoint.text).field.type);
    } else if (hasQuery(breakpoint)) {
        const Interest::Types own = typesToAnswer(parseQuery(breakpoint.text), facts);
        if (!own)
            return false;
        types.insert(types.end(), own->begin(), own->end());
    }
    return breakpoint.kind != NonFinite;
} catch (const Error&) {
    return false;
}

Interest interestIn(std::span<const Breakpoint> breakpoints)
{
    using enum Breakpoint::Kind;
    std::vector<Breakpoint> tested;
    std::ranges::copy_if(breakpoints, std::back_inserter(tested),
                         [](const Breakpoint& breakpoint) { return breakpoint.enabled && breakpoint.kind != AtLine; });
    Interest interest{Interest::Sign::Change};
    if (std::ranges::any_of(tested, [](const Breakpoint& breakpoint) { return breakpoint.kind <= AfterSystem; }) ||
        !reachOfAll(tested).empty())
        interest.sign = Interest::Sign::Any;
    else if (std::ranges::count(tested, NonFinite, &Breakpoint::kind) == std::ssize(tested))
        interest.sign = Interest::Sign::NonFinite;
    if (tested.size() == 1 && tested.front().kind == FieldChanges)
        interest.index = tested.front().entity.index;
    interest.typesAt = [tested](const RecordedMoment& facts) {
        std::vector<TypeId> types;
        const bool isKnown = std::ranges::all_of(
            tested, [&](const Breakpoint& breakpoint) { return addTypesOf(breakpoint, facts, types); });
        return isKnown ? Interest::Types(std::move(types)) : std::nullopt;
    };
    return interest;
}

} // namespace

void Breakpoint::check(const Snapshot& world) const
{
    if (kind == Kind::BeforeSystem || kind == Kind::AfterSystem || kind == Kind::AtLine)
        detail::requireNamed(world.schedule().systems, text, "system");
    else if (kind == Kind::FieldChanges)
        Subject::named(world.schema(), entity, text);
    else if (kind != Kind::NonFinite)
        checkQuery(world, parseQuery(text));
}

std::optional<BreakpointHit> BreakpointTester::test(std::span<const Breakpoint> breakpoints, const MomentPtr& earlier,
                                                    const MomentPtr& moment, const std::function<Timeline()>& timeline)
{
    const TimeBack reach = reachOfAll(breakpoints);
    const std::uint64_t frames = reach.empty() ? 0 : framesIn(reach, *moment).value_or(reach.frames);
    const bool goesOn = earlier && earlier->id() == m_last && frames <= m_framesKept;
    if (frames == 0)
        m_past = {};
    else if (!goesOn)
        m_past = Past(timeline ? timeline() : Timeline(), moment->frame());
    if (frames != 0)
        m_past.follow(earlier, moment, reach);
    if (!goesOn)
        m_untested.reset();
    m_last = moment->id();
    m_framesKept = frames;
    return firstHit(breakpoints, earlier.get(), *moment, {m_past, m_untested});
}

std::string untestedText(const Unanswered& untested)
{
    return "A breakpoint cannot be tested until it has history enough: " + untested.cause + '.';
}

BreakpointSearch searchBreakpoints(std::span<const Breakpoint> breakpoints, const Timeline& timeline,
                                   std::optional<std::size_t> index, Direction direction, const std::stop_token& stop,
                                   const std::function<void(double)>& progress)
{
    const bool isBackwards = direction == Direction::Backwards;
    const TimeBack reach = reachOfAll(breakpoints);
    const auto wholePast = [&] { return reach.empty() ? Past() : Past(timeline, 0); };
    Past past = wholePast();
    BreakpointSearch search;
    const auto testWhole = [&](const MomentPtr& earlier, const MomentPtr& moment) {
        search.hit = firstHit(breakpoints, earlier.get(), *moment, {wholePast(), search.untested});
    };
    if (!index)
        testWhole(nullptr, timeline.front());
    const std::size_t from = index.value_or(0);
    if (search.hit)
        return search;
    timeline.scan({interestIn(breakpoints), isBackwards ? 0 : from + 1, isBackwards ? from : timeline.size(), direction,
                   stop, progress},
                  [&](const MomentPtr& earlier, const MomentPtr& moment) {
                      if (!reach.empty())
                          past.follow(earlier, moment, reach);
                      // Only the whole moments have the names for its words.
                      if (firstHit(breakpoints, earlier.get(), *moment, {past, search.untested}))
                          testWhole(earlier ? timeline.at(earlier->position) : nullptr, timeline.at(moment->position));
                      return !search.hit;
                  });
    return search;
}

} // namespace orrery
