#include "ecs/query/Explain.h"

#include "ecs/base/Text.h"
#include "ecs/world/EntityNames.h"

namespace orrery {
namespace {

const char* needText(TermSyntax::Op modifier)
{
    if (modifier == TermSyntax::Op::Xor)
        return "an odd number";
    return modifier == TermSyntax::Op::Or ? "one" : "all";
}

Verdict verdictOn(const WorldView& world, Entity entity, const QueryPart& part)
try {
    Verdict verdict{part.text, passes(world, part.among, entity.index) && passes(world, part.filter, entity.index)};
    for (const QueryPart& operand : part.operands)
        verdict.operands.push_back(verdictOn(world, entity, operand));
    if (part.describe)
        verdict.detail = part.describe(world, entity);
    else if (part.modifier == TermSyntax::Op::Maybe)
        verdict.detail = "always passes; " + verdict.operands.front().detail;
    else if (part.modifier == TermSyntax::Op::Not)
        verdict.detail = verdict.operands.front().detail;
    else
        verdict.detail = std::to_string(std::ranges::count(verdict.operands, true, &Verdict::passed)) + " of " +
                         std::to_string(part.operands.size()) + " pass; it needs " + needText(part.modifier);
    return verdict;
} catch (const NoAnswer& error) {
    return {part.text, std::nullopt, error.what()};
}

std::string waitText(const char* subject, const Pace& pace, const std::optional<Waited>& waited)
{
    const Waited time = waited.value_or(Waited());
    if (time.turns < pace.rate)
        return subject + (" runs once in " + std::to_string(pace.rate) + " turns, and is due in ") +
               std::to_string(pace.rate - time.turns);
    return subject + (" waits " + numberText(pace.interval) + " s between runs, and has waited ") +
           numberText(time.seconds) + " s";
}

Verdict dueVerdict(const ScheduleState& schedule, const SystemInfo& system)
{
    Verdict verdict{schedule.inFrame ? "due in this frame" : "due in the next frame", true};
    const auto phase = schedule.phases.find(system.settings.phase);
    // Running resets its count, which the end of the frame moves on.
    const bool hasJustRun = system.passed && system.waited && system.waited->turns == 0;
    if (phase != schedule.phases.end() && !schedule.isDue(phase->first))
        verdict = {verdict.text, false, waitText("its phase", phase->second.pace, phase->second.waited)};
    else if (!hasJustRun && !schedule.isDue(system))
        verdict = {verdict.text, false, waitText("it", system.settings.pace.value_or(Pace()), system.waited)};
    else if (system.passed)
        verdict.detail = "it has had its turn";
    return verdict;
}

/// A game that has schedules decides for itself what is due, and tells only what it has skipped.
Verdict turnVerdict(const ScheduleState& schedule, const SystemInfo& system)
{
    if (!system.skipReason.empty())
        return {"ran at its last turn", false, system.skipReason};
    return system.schedule.empty() ? dueVerdict(schedule, system) : Verdict{"in the schedule " + system.schedule, true};
}

void requireAlive(const WorldView& world, Entity entity)
{
    if (!world.isAlive(entity))
        throw Error("Entity " + idText(world, entity) + " is not alive, so it matches nothing.");
}

Explanation explainPublished(const WorldView& world, Entity entity, const PublishedQuery& query)
{
    const Provenance& facts = world.info().provenance;
    const std::string obstacle =
        facts.isForeign() || facts.queries.hasNoMainQuery ? "only the game can test it" : "it needs C++ code";
    Explanation explanation = explain(world, entity, query.text, QueryUse::System);
    for (const std::string& term : query.needsCode)
        explanation.terms.push_back({term, std::nullopt, "cannot be evaluated here: " + obstacle});
    return explanation;
}

Verdict queryVerdict(const WorldView& world, Entity entity, const PublishedQuery& query)
{
    std::vector<std::string> parts(query.text.empty() ? 0 : 1, query.text);
    parts.insert(parts.end(), query.needsCode.begin(), query.needsCode.end());
    Verdict verdict{parts.empty() ? "any entity" : detail::joined(parts, ", "), std::nullopt};
    try {
        Explanation explanation = explainPublished(world, entity, query);
        verdict.passed = explanation.matches();
        verdict.operands = std::move(explanation.terms);
    } catch (const QueryError& error) {
        verdict.detail = std::string("cannot be evaluated here: ") + error.what(); // The others may still tell.
    }
    return verdict;
}

Explanation explainEqualQueries(const WorldView& world, Entity entity, const SystemInfo& system)
{
    requireAlive(world, entity);
    Explanation explanation{.terms = {}, .schedule = {}, .isOfEqualQueries = true};
    for (const PublishedQuery& query : system.queries)
        explanation.terms.push_back(queryVerdict(world, entity, query));
    if (system.queries.empty() && system.access.exclusive)
        explanation.terms.push_back({"its queries", std::nullopt, "they are not known, and it may touch anything"});
    else if (system.queries.empty())
        explanation.terms.push_back({"its queries", false, "it has no query"});
    return explanation;
}

RowSet rowsFailing(const WorldView& world, const QueryPart& part, const RowSet& remaining, Definitions definitions,
                   const std::stop_token& stop)
{
    Filter fails = Filter::of(Filter::Op::All, {part.among, Filter::negation(part.filter)});
    try {
        return selectRows(world, fails, definitions, stop);
    } catch (const NoAnswer&) {
        // The parts before it may be there to keep such rows out.
        fails.operands.insert(fails.operands.begin(), Filter::where([&remaining](const WorldView&, EntityIndex index) {
                                  return remaining.contains(index);
                              }));
        return selectRows(world, fails, definitions, stop);
    }
}

} // namespace

std::optional<bool> Explanation::matches() const
{
    const bool decisive = isOfEqualQueries;
    if (std::ranges::count(terms, decisive, &Verdict::passed) != 0)
        return decisive;
    const bool isKnown = std::ranges::all_of(terms, [](const Verdict& term) { return term.passed.has_value(); });
    return isKnown ? std::optional(!decisive) : std::nullopt;
}

Explanation explain(const WorldView& world, Entity entity, std::string_view query, const Asking& asking)
{
    const TextQuery compiled = compileQuery(world, query, asking);
    requireAlive(world, entity);
    Explanation explanation;
    for (const QueryPart& part : compiled.parts) {
        if (Verdict verdict = verdictOn(world, entity, part); !part.isImplied || verdict.passed == false)
            explanation.terms.push_back(std::move(verdict));
    }
    return explanation;
}

Explanation explain(const WorldView& world, Entity entity, const ScheduleState& schedule, const SystemInfo& system)
{
    Explanation explanation;
    if (!entity.isNull() && world.info().provenance.queries.hasNoMainQuery)
        explanation = explainEqualQueries(world, entity, system);
    else if (!entity.isNull() && system.queries.empty())
        explanation.terms.push_back({"its query", std::nullopt, "cannot be evaluated here: it has published none"});
    else if (!entity.isNull())
        explanation = explainPublished(world, entity, system.queries.front());
    if (!system.problem.empty())
        explanation.schedule.push_back({"able to run", false, system.problem});
    std::string reason =
        system.failure.empty() ? "it is disabled" : "it was disabled when it failed: " + system.failure;
    explanation.schedule.push_back(
        {"enabled", system.settings.enabled, system.settings.enabled ? "" : std::move(reason)});
    explanation.schedule.push_back(turnVerdict(schedule, system));
    return explanation;
}

std::vector<Elimination> eliminations(const WorldView& world, std::string_view query, Definitions definitions,
                                      const std::stop_token& stop, const Asking& asking)
{
    const TextQuery compiled = compileQuery(world, query, asking);
    RowSet remaining = selectRows(world, {}, definitions, stop);
    std::vector<Elimination> steps;
    for (const QueryPart& part : compiled.parts) {
        const RowSet failing = rowsFailing(world, part, remaining, definitions, stop);
        const std::size_t before = remaining.count();
        remaining = remaining.without(failing);
        if (!part.isImplied || remaining.count() != before)
            steps.push_back({part.text, failing.count(), remaining.count()});
    }
    return steps;
}

} // namespace orrery
