#include "ecs/query/detail/PartMaker.h"

#include "ecs/query/detail/Arithmetic.h"
#include "ecs/query/detail/RangeTest.h"
#include "ecs/query/detail/Reasons.h"
#include "ecs/query/detail/WordEvaluator.h"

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

PartMaker::PartMaker(const Schema& schema, std::shared_ptr<const Steps> steps)
    : m_schema(schema), m_steps(std::move(steps)), m_order(inSearchOrder(m_steps->all))
{
}

QueryPart PartMaker::topLevel(const Step& step) const
{
    const StepList linked = linkedTo(m_order, step.variables);
    const Setting setting{linkedTo({m_order.begin(), std::ranges::find(m_order, &step)}, step.variables),
                          {linked, static_cast<std::size_t>(std::ranges::find(linked, &step) - linked.begin())}};
    return step.condition ? conditionPart(step, step.condition, setting) : termPart(step, setting);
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

QueryPart PartMaker::conditionPart(const Step& whole, const ExpressionPtr& condition, const Setting& setting) const
{
    const auto step = std::make_shared<Step>();
    step->variables = whole.variables;
    step->condition = condition;
    QueryPart part{.text = condition->text, .filter = {}};
    describe(part, *step, setting, step);
    for (const Expression& operand :
         condition->joinsConditions() ? std::span(condition->operands) : std::span<const Expression>())
        part.operands.push_back(conditionPart(whole, {condition, &operand}, {setting.before, setting.guide, true}));
    addHolders(*condition, part.among);
    if (!whole.variables.empty()) {
        part.among.operands.push_back(searching(setting.before));
        StepList all = setting.before;
        all.push_back(step.get());
        part.filter = searching(std::move(all), setting.guideForFilter(), step);
    } else if (part.operands.empty()) {
        part.filter = conditionFilter(step);
    } else if (condition->op == Expression::Op::Not) {
        part.filter = ofParts(Filter::Op::Not, part.operands);
    } else {
        part.filter = ofParts(condition->op == Expression::Op::And ? Filter::Op::All : Filter::Op::Any, part.operands);
    }
    return part;
}

void PartMaker::addHolders(const Expression& expression, Filter& among) const
{
    if (expression.source == Expression::Source::Term && expression.field.fetch.isRequired &&
        expression.variables.empty())
        among.operands.push_back(termFilter(*m_steps->terms[expression.field.fetch.term]));
    for (const Expression& operand : expression.operands)
        addHolders(operand, among);
}

Filter PartMaker::termFilter(const Step& step) const
{
    const Lookup& lookup = step.lookup;
    if (step.op == TermSyntax::Op::Is && step.source.variable == matchVariable && step.target.entities.size() == 1) {
        Filter filter = searching({&step});
        filter.testPage = [entity = step.target.entities.front()](const WorldView& world, PageIndex page,
                                                                  PageMask& rows) {
            const bool isAmong =
                page == pageOf(entity.index) && rows.test(slotOf(entity.index)) && world.isAlive(entity);
            rows = {};
            if (isAmong)
                rows.set(slotOf(entity.index));
            return true;
        };
        return filter;
    }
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

Filter PartMaker::conditionFilter(const std::shared_ptr<const Step>& step) const
{
    const Filter filter = searching({step.get()}, {}, step);
    Filter byWord = Filter::where(filter.test);
    byWord.makePageTest = [steps = m_steps, condition = step->condition](const WorldView& world) {
        const auto search = std::make_shared<Search>(world, *steps);
        return [steps, condition, search, test = wordTest(*search, *condition)](const WorldView&, PageIndex page,
                                                                                PageMask& rows) {
            forEachBit(rows.summary,
                       [&](std::uint32_t word) { rows.assign(word, test(page, word, rows.words[word])); });
            return true;
        };
    };
    // A field is compared with a constant more quickly still, in its own type.
    const std::vector<Expression>& sides = step->condition->operands;
    if (step->condition->op != Expression::Op::Compare || (!sides[0].isConstant() && !sides[1].isConstant()))
        return byWord;
    const bool isSwapped = sides[0].isConstant();
    const Expression& field = sides[isSwapped ? 1 : 0];
    if (field.source != Expression::Source::Term || !field.field.fetch.prefersOwn)
        return byWord;
    const Comparison comparison = step->condition->comparison;
    Filter quick = Filter::where(filter.test);
    quick.testPage = rangeTest(m_schema, field.field.own(), isSwapped ? mirrored(comparison) : comparison,
                               sides[isSwapped ? 0 : 1].constant);
    if (!quick.testPage)
        return byWord;
    if (!withSearch(field.field.fetch).search)
        return quick;
    const Filter owns = Filter::has(field.field.fetch.type);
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
