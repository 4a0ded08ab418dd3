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

/// Matches nothing where the query names what the world does not have.
RowSet matchesOrNone(const FrozenView& world, const std::string& query)
{
    try {
        return selectRows(world, compileQuery(world, query).filter);
    } catch (const QueryError&) {
        return {};
    }
}

Finding findNewMatch(const std::string& query, const RecordedMoment* earlier, const RecordedMoment& moment)
{
    const RowSet matches = matchesOrNone(moment, query);
    RowSet old = earlier && matches.count() != 0 ? matchesOrNone(*earlier, query) : RowSet();
    if (old.count() != 0) {
        for (const Entity destroyed : detail::aliveOnlyIn(*earlier, moment))
            old.erase(destroyed.index);
    }
    const std::vector<Entity> fresh = matches.without(old).entities(moment);
    if (fresh.empty())
        return std::nullopt;
    return {{fresh.front(), entityLabel(moment, fresh.front()) + " started to match " + query}};
}

Finding findOnlyIn(const FrozenView& world, const FrozenView& other, const std::string& query, const char* verb)
{
    const std::vector<Entity> entities = detail::aliveOnlyIn(world, other);
    const RowSet matches = entities.empty() ? RowSet() : matchesOrNone(world, query);
    const auto found = std::ranges::find_if(entities, [&](Entity entity) { return matches.contains(entity.index); });
    return found == entities.end() ? std::nullopt : Finding({*found, entityLabel(world, *found) + verb});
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

Finding findBreak(const Breakpoint& breakpoint, const RecordedMoment* earlier, const RecordedMoment& moment)
{
    using enum Breakpoint::Kind;
    if (breakpoint.kind == BeforeSystem || breakpoint.kind == AfterSystem)
        return findAtSystem(breakpoint, moment);
    if (breakpoint.kind == AtLine || (earlier && earlier->sharedTables() == moment.sharedTables()))
        return std::nullopt;
    if (breakpoint.kind == StartsMatching)
        return findNewMatch(breakpoint.text, earlier, moment);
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
    return breakpoint.kind == Spawn ? findOnlyIn(moment, *earlier, breakpoint.text, " was spawned")
                                    : findOnlyIn(*earlier, moment, breakpoint.text, " was destroyed");
}

void addTypesIn(const Filter& filter, std::vector<TypeId>& types)
{
    if (filter.op == Filter::Op::Has || filter.op == Filter::Op::HasExactly)
        types.push_back(filter.type);
    for (const Filter& operand : filter.operands)
        addTypesIn(operand, types);
}

/// Adds the types whose values decide it. False if those cannot be told from a moment's facts.
bool addTypesOf(const Breakpoint& breakpoint, const RecordedMoment& facts, std::vector<TypeId>& types)
try {
    using enum Breakpoint::Kind;
    if (breakpoint.kind == FieldChanges) {
        types.push_back(Subject::named(facts.schema(), breakpoint.entity, breakpoint.text).field.type);
    } else if (breakpoint.kind == StartsMatching || breakpoint.kind == Spawn || breakpoint.kind == Destroy) {
        // An engine's rules, and terms about other entities, may look at any type.
        const TextQuery query = compileQuery(facts, breakpoint.text);
        if (facts.info().provenance != Provenance() || !query.consulted.empty())
            return false;
        addTypesIn(query.filter, types);
        types.insert(types.end(), query.fetched.begin(), query.fetched.end());
        const std::span intrinsics = facts.schema().withRole(Role::Intrinsic);
        types.insert(types.end(), intrinsics.begin(), intrinsics.end());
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
    if (std::ranges::any_of(tested, [](const Breakpoint& breakpoint) { return breakpoint.kind <= AfterSystem; }))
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
        compileQuery(world, text);
}

std::optional<BreakpointHit> testBreakpoints(std::span<const Breakpoint> breakpoints, const RecordedMoment* earlier,
                                             const RecordedMoment& moment)
{
    for (std::size_t i = 0; i < breakpoints.size(); ++i) {
        if (Finding found = breakpoints[i].enabled ? findBreak(breakpoints[i], earlier, moment) : std::nullopt) {
            const bool needsNoEarlier = breakpoints[i].kind <= Breakpoint::Kind::AfterSystem;
            return {{i, moment.position, found->first, std::move(found->second),
                     needsNoEarlier || !earlier || moment.directlyFollows(*earlier)}};
        }
    }
    return std::nullopt;
}

std::optional<BreakpointHit> searchBreakpoints(std::span<const Breakpoint> breakpoints, const Timeline& timeline,
                                               std::size_t index, Direction direction, const std::stop_token& stop,
                                               const std::function<void(double)>& progress)
{
    const bool isBackwards = direction == Direction::Backwards;
    std::optional<BreakpointHit> hit;
    timeline.scan({interestIn(breakpoints), isBackwards ? 0 : index + 1, isBackwards ? index : timeline.size(),
                   direction, stop, progress},
                  [&](const MomentPtr& earlier, const MomentPtr& moment) {
                      // Only the whole moments have the names for its words.
                      if (testBreakpoints(breakpoints, earlier.get(), *moment))
                          hit = testBreakpoints(breakpoints, earlier ? timeline.at(earlier->position).get() : nullptr,
                                                *timeline.at(moment->position));
                      return !hit;
                  });
    return hit;
}

} // namespace orrery
