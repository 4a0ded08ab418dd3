#include "ecs/query/TextQuery.h"

#include "ecs/query/detail/Evaluator.h"
#include "ecs/query/detail/PartMaker.h"
#include "ecs/query/detail/Tabulator.h"

namespace orrery {
namespace {

using detail::Step;
using detail::Steps;

void listTerms(const Step& step, std::vector<const Step*>& terms)
{
    terms.push_back(&step);
    for (const Step& operand : step.operands)
        listTerms(operand, terms);
}

QueryPart impliedPart(std::string text, Filter filter, std::string reason)
{
    QueryPart part{.text = std::move(text), .filter = std::move(filter), .isImplied = true};
    part.describe = [reason = std::move(reason)](const WorldView&, Entity) { return reason; };
    return part;
}

void addImpliedParts(const Schema& schema, const detail::TermResolver& resolver, std::vector<QueryPart>& parts)
{
    for (const auto& [type, skip] : resolver.skips()) {
        const std::string name = quotedName(schema.displayName(type));
        std::string reason = "left out because " + (skip.reason.empty() ? "it has " + name : skip.reason);
        reason.append("; the term ?").append(name).append(" lets those in");
        parts.push_back(
            impliedPart("Not(" + name + "), implied", Filter::negation(Filter::has(type)), std::move(reason)));
    }
    if (resolver.lacksSubject()) {
        parts.push_back(impliedPart("a term about $this, implied", Filter::of(Filter::Op::Any, {}),
                                    "left out because no term is about the entity itself"));
    }
}

std::vector<TypeId> typesInvolved(const detail::TermResolver& resolver, const Steps& steps)
{
    std::set<TypeId> types(resolver.consulted.begin(), resolver.consulted.end());
    for (const Step* term : steps.terms)
        types.insert(term->lookup.types.begin(), term->lookup.types.end());
    for (const auto& [type, skip] : resolver.skips())
        types.insert(type);
    return {types.begin(), types.end()};
}

/// So that whether it is an error does not depend on what matches.
void requireHistory(const WorldView& world, const Steps& steps, const detail::CompiledSelection& selection)
{
    const detail::Search search(world, steps);
    const detail::Evaluator evaluator(search);
    for (const Step& step : steps.all) {
        if (step.condition)
            evaluator.requireHistory(*step.condition);
    }
    for (const std::vector<detail::Expression>* list : {&selection.keys, &selection.totals, &selection.values}) {
        for (const detail::Expression& expression : *list)
            evaluator.requireHistory(expression);
    }
}

TextQuery compileParts(const WorldView& world, const QuerySyntax& syntax, const Asking& asking, bool requiresHistory)
{
    detail::TermResolver resolver(world, asking.use);
    const auto steps = std::make_shared<Steps>();
    steps->all.reserve(syntax.terms.size() + syntax.conditions.size());
    for (const TermSyntax& term : syntax.terms)
        listTerms(steps->all.emplace_back(resolver.resolve(term)), steps->terms);
    resolver.noteOpening(steps->all);
    steps->variables = resolver.variables;

    detail::PlaceResolver places(world, resolver, *steps);
    detail::ExpressionCompiler compiler(places, asking);
    for (const ExpressionSyntax& condition : syntax.conditions) {
        Step& step = steps->all.emplace_back();
        step.condition = std::make_shared<const detail::Expression>(compiler.condition(condition));
        step.variables = step.condition->variables;
    }
    const auto selection = std::make_shared<const detail::CompiledSelection>(
        syntax.columns.empty() ? detail::CompiledSelection() : compiler.selection(syntax));
    if (requiresHistory)
        requireHistory(world, *steps, *selection);

    const detail::PartMaker maker(world.schema(), steps);
    TextQuery query;
    query.columns = selection->columns;
    query.listsEntities = selection->listsEntities;
    if (!syntax.columns.empty()) {
        query.tabulate = [steps, selection](const WorldView& shown, const RowSet& rows, const std::stop_token& stop) {
            return detail::tabulate(*selection, *steps, shown, rows, stop);
        };
    }
    for (const Fetch& fetch : resolver.fetches) {
        query.fetches.push_back(maker.withSearch(fetch));
        if (world.schema()[fetch.type].role != Role::Resource && std::ranges::count(query.fetched, fetch.type) == 0)
            query.fetched.push_back(fetch.type);
    }
    query.consulted = resolver.consulted;
    query.involved = typesInvolved(resolver, *steps);
    query.named = resolver.entityNames;
    query.lacksSubject = resolver.lacksSubject();
    for (const Step& step : steps->all)
        query.parts.push_back(maker.topLevel(step));
    addImpliedParts(world.schema(), resolver, query.parts);
    for (const QueryPart& part : query.parts)
        query.filter.operands.push_back(part.filter);
    if (resolver.cascade) {
        query.turnOf = [steps, cascade = *resolver.cascade](const WorldView& shown, EntityIndex index) {
            return steps->terms[cascade.first]->lookup.depthOf(shown, index) * (cascade.second ? -1 : 1);
        };
    }
    return query;
}

} // namespace

std::vector<RowSet> TextQuery::inTurns(const WorldView& world, RowSet rows) const
{
    std::vector<RowSet> turns;
    if (!turnOf || rows.count() == 0) {
        turns.push_back(std::move(rows));
        return turns;
    }
    std::map<std::int64_t, std::vector<EntityIndex>> byTurn;
    for (const EntityIndex index : rows.indices())
        byTurn[turnOf(world, index)].push_back(index);
    turns.reserve(byTurn.size());
    for (auto& [turn, indices] : byTurn)
        turns.push_back(RowSet::of(std::move(indices)));
    return turns;
}

TextQuery compileQuery(const WorldView& world, const QuerySyntax& syntax, const Asking& asking)
{
    return compileParts(world, syntax, asking, asking.use != QueryUse::Search);
}

TextQuery compileQuery(const WorldView& world, std::string_view text, const Asking& asking)
{
    return compileQuery(world, parseQuery(text), asking);
}

TextQuery checkQuery(const WorldView& world, const QuerySyntax& syntax, QueryUse use)
{
    return compileParts(world, syntax, use, false);
}

} // namespace orrery
