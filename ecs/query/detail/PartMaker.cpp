#include "ecs/query/detail/PartMaker.h"

#include "ecs/query/detail/Reasons.h"

namespace orrery::detail {
namespace {

Filter holdersOf(std::span<const TypeId> types, bool isExact = false)
{
    std::vector<Filter> each;
    for (const TypeId type : types)
        each.push_back(isExact ? Filter::hasExactly(type) : Filter::has(type));
    return each.size() == 1 ? each.front() : Filter::of(Filter::Op::Any, std::move(each));
}

Filter both(Filter first, Filter second)
{
    return Filter::of(Filter::Op::All, {std::move(first), std::move(second)});
}

Filter ofParts(Filter::Op op, const std::vector<QueryPart>& parts)
{
    Filter filter{op};
    for (const QueryPart& part : parts)
        filter.operands.push_back(part.filter);
    return filter;
}

Filter modifierFilter(TermSyntax::Op modifier, const std::vector<QueryPart>& operands)
{
    constexpr std::array ops = {Filter::Op::Not, Filter::Op::All, Filter::Op::Any, Filter::Op::Odd};
    if (modifier == TermSyntax::Op::Maybe)
        return {};
    return ofParts(ops[static_cast<std::size_t>(modifier) - static_cast<std::size_t>(TermSyntax::Op::Not)], operands);
}

} // namespace

PartMaker::PartMaker(std::shared_ptr<const Steps> steps)
    : m_steps(std::move(steps)), m_order(inSearchOrder(m_steps->all))
{
}

QueryPart PartMaker::topLevel(const Step& step) const
{
    const StepList linked = linkedTo(m_order, step.variables);
    const Setting setting{linkedTo({m_order.begin(), std::ranges::find(m_order, &step)}, step.variables),
                          {linked, static_cast<std::size_t>(std::ranges::find(linked, &step) - linked.begin())}};
    return step.condition ? conditionPart(step, *step.condition, setting) : termPart(step, setting);
}

Fetch PartMaker::withSearch(Fetch fetch) const
{
    const Step* term = m_steps->terms[fetch.term];
    if (term->source.variable != matchVariable || term->target.variable) {
        fetch.search = [steps = m_steps, term, linked = linkedTo(m_order, term->variables)](
                           const WorldView& world, EntityIndex index, SearchMemory*) {
            Search search(world, *steps);
            std::optional<Held> held;
            search.solve(linked, index, [&] { return (held = search.heldBy(*term)).has_value(); });
            return held;
        };
    } else if (!term->lookup.isPlain() || term->lookup.types.size() > 1 || fetch.isOnePair) {
        fetch.search = [steps = m_steps, term](const WorldView& world, EntityIndex index, SearchMemory* memory) {
            return term->lookup.find(world, index, term->target.entities, memory);
        };
    }
    return fetch;
}

QueryPart PartMaker::termPart(const Step& step, const Setting& setting) const
{
    QueryPart part{.text = step.text, .filter = {}, .modifier = step.op};
    if (step.lookup.types.size() == 1)
        part.type = step.lookup.types.front();
    if (step.operands.empty())
        describe(part, step, setting);
    StepList earlier = setting.before;
    for (const Step& operand : step.operands) {
        part.operands.push_back(termPart(operand, {linkedTo(earlier, operand.variables), setting.guide, true}));
        if (step.op == TermSyntax::Op::And)
            earlier.push_back(&operand);
    }
    StepList all = setting.before;
    all.push_back(&step);
    if (!step.variables.empty())
        part.filter = searching(std::move(all), setting.guideForFilter());
    else
        part.filter = step.isModifier() ? modifierFilter(step.op, part.operands) : termFilter(step);
    return part;
}

QueryPart PartMaker::conditionPart(const Step& whole, const CompiledCondition& condition, const Setting& setting) const
{
    const auto step = std::make_shared<Step>();
    step->variables = whole.variables;
    step->condition = condition;
    QueryPart part{.text = condition.text, .filter = {}};
    describe(part, *step, setting, step);
    for (const CompiledCondition& operand : condition.operands)
        part.operands.push_back(conditionPart(whole, operand, {setting.before, setting.guide, true}));
    for (const QueryField& field : condition.fields) {
        if (const Step& term = *m_steps->terms[field.fetch.term]; term.variables.empty())
            part.among.operands.push_back(termFilter(term));
    }
    if (!whole.variables.empty()) {
        part.among.operands.push_back(searching(setting.before));
        StepList all = setting.before;
        all.push_back(step.get());
        part.filter = searching(std::move(all), setting.guideForFilter(), step);
    } else if (condition.operands.empty()) {
        part.filter = comparisonFilter(condition);
    } else if (condition.op == ConditionSyntax::Op::Not) {
        part.filter = ofParts(Filter::Op::Not, part.operands);
    } else {
        part.filter =
            ofParts(condition.op == ConditionSyntax::Op::And ? Filter::Op::All : Filter::Op::Any, part.operands);
    }
    return part;
}

Filter PartMaker::termFilter(const Step& step) const
{
    const Lookup& lookup = step.lookup;
    if (!step.namesType() || step.source.variable != matchVariable || step.target.variable || lookup.isReflexive ||
        lookup.singleton)
        return searching({&step});
    Filter own = holdersOf(lookup.self ? std::span(lookup.types) : std::span<const TypeId>(), lookup.isExact);
    Filter doubtful{Filter::Op::Any}; // The rows that their own masks do not decide.
    if (lookup.up)
        doubtful.operands.push_back(both(Filter::negation(own), holdersOf(lookup.along)));
    if (lookup.switches)
        doubtful.operands.push_back(Filter::has(*lookup.switches));
    if (!step.target.entities.empty()) {
        doubtful.operands.push_back(own);
        return both(doubtful, searching({&step}));
    }
    if (doubtful.operands.empty())
        return own;
    return Filter::of(Filter::Op::Any, {both(own, Filter::negation(doubtful)), both(doubtful, searching({&step}))});
}

Filter PartMaker::comparisonFilter(const CompiledCondition& condition) const
{
    std::vector<Fetch> fetches;
    fetches.reserve(condition.fields.size());
    for (const QueryField& field : condition.fields)
        fetches.push_back(withSearch(field.fetch));
    const auto testWith = [test = condition.test](std::vector<Fetch> used) {
        return [test, used = std::move(used)](const WorldView& world, EntityIndex index) {
            const auto read = [&](const QueryField& field) {
                return field.in(world, std::ranges::find(used, field.fetch.term, &Fetch::term)->at(world, index));
            };
            return test(std::cref(read));
        };
    };
    Filter filter = Filter::where(testWith(fetches));
    Filter quick = filter;
    if (std::ranges::any_of(fetches, [](const Fetch& fetch) { return fetch.search != nullptr; })) {
        filter.makeTest = [testWith, fetches](const WorldView&) {
            std::vector<Fetch> remembering = fetches;
            std::ranges::for_each(remembering, &Fetch::remember);
            return testWith(std::move(remembering));
        };
    }
    if (!condition.testPage || !fetches.front().prefersOwn)
        return filter;
    quick.testPage = condition.testPage;
    if (!fetches.front().search)
        return quick;
    const Filter owns = Filter::has(fetches.front().type);
    return Filter::of(Filter::Op::Any, {both(owns, quick), both(Filter::negation(owns), filter)});
}

Filter PartMaker::searching(StepList list, Search::Guide guide, Owner owner) const
{
    Filter filter{Filter::Op::Test};
    filter.makeTest = [steps = m_steps, list = std::move(list), guide = std::move(guide),
                       owner = std::move(owner)](const WorldView& world) {
        return [steps, list, guide, owner, search = std::make_shared<Search>(world, *steps)](const WorldView&,
                                                                                             EntityIndex index) {
            return search->solve(guide, list, index, [] { return true; });
        };
    };
    filter.test = [make = filter.makeTest](const WorldView& world, EntityIndex index) {
        return make(world)(world, index);
    };
    return filter;
}

void PartMaker::describe(QueryPart& part, const Step& step, Setting setting, Owner owner) const
{
    part.describe = [steps = m_steps, &step, setting = std::move(setting),
                     owner = std::move(owner)](const WorldView& world, Entity entity) {
        return reasonFor(world, entity, *steps, setting.guide, setting.before, step);
    };
}

} // namespace orrery::detail
