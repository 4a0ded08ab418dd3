#include "ecs/query/detail/Search.h"

#include "ecs/query/detail/Evaluator.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>
#include <utility>

namespace orrery::detail {
namespace {

/// What a variable has once an optional term has passed without finding it. Terms that use it are then skipped.
constexpr Entity unsetVariable{Entity::placeholderBit, 0};

bool nameHasPart(std::string_view name, std::string_view part, bool matchesCase)
{
    const auto fold = [matchesCase](char byte) {
        return !matchesCase && byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    };
    const bool isNegated = part.starts_with('!');
    part.remove_prefix(isNegated ? 1 : 0);
    const bool has = !name.empty() && (part.empty() || !std::ranges::search(name, part, {}, fold, fold).empty());
    return has != isNegated;
}

bool givesValues(const Step& step)
{
    using Op = TermSyntax::Op;
    return !step.condition && step.op != Op::Not && step.op != Op::Xor && step.op != Op::IsNot &&
           step.op != Op::NameHas;
}

/// Whether it can be tried without going through every entity, and will not be judged too early.
bool isReady(const Step& step, const std::set<std::size_t>& known, const std::set<std::size_t>& knowable)
{
    const auto isKnown = [&known](const StepEnd& end) { return !end.variable || known.contains(*end.variable); };
    if (!givesValues(step))
        return std::ranges::all_of(step.variables,
                                   [&](std::size_t v) { return known.contains(v) || !knowable.contains(v); });
    if (step.isModifier())
        return step.operands.empty() || isReady(step.operands.front(), known, knowable);
    return isKnown(step.source) || (isKnown(step.target) && (step.target.variable || step.op == TermSyntax::Op::Is));
}

} // namespace

bool Search::solve(std::span<const Step* const> steps, EntityIndex index, const Found& found)
{
    m_values.assign(m_steps.variables.size(), {});
    m_values[matchVariable] = m_world.entityAt(index);
    return solveAll(steps, found);
}

bool Search::solve(const Guide& guide, std::span<const Step* const> steps, EntityIndex index, const Found& found)
{
    std::vector<Entity> values;
    const auto keep = [&] {
        values = m_values;
        return true;
    };
    for (std::size_t count = guide.steps.size(); count > guide.explained; --count) {
        if (solve(std::span(guide.steps).first(count), index, keep)) {
            std::ranges::replace(values, unsetVariable, Entity());
            m_values = std::move(values);
            return solveAll(steps, found);
        }
    }
    return solve(steps, index, found);
}

Entity Search::valueOf(std::size_t variable) const
{
    return m_values[variable] == unsetVariable ? Entity() : m_values[variable];
}

Lookup::Wanted Search::entitiesAt(const StepEnd& end) const
{
    if (!end.variable)
        return end.entities;
    return std::span(m_values).subspan(*end.variable, valueOf(*end.variable).isNull() ? 0 : 1);
}

std::optional<Held> Search::heldBy(const Step& step) const
{
    const Lookup::Wanted sources = entitiesAt(step.source);
    if (sources.empty() || !(sources.front().isNull() || m_world.isAlive(sources.front())))
        return std::nullopt;
    return step.lookup.find(m_world, sources.front().index, entitiesAt(step.target), memoryFor(step));
}

Lookup::Memory* Search::memoryFor(const Step& step) const
{
    return step.target.variable || !step.lookup.up ? nullptr : &m_memories[&step];
}

bool Search::solveAll(std::span<const Step* const> steps, const Found& found)
{
    if (steps.empty())
        return found();
    const Step& step = *steps.front();
    const Found rest = [this, &steps, &found] { return solveAll(steps.subspan(1), found); };
    if (step.variables.empty() || !givesValues(step)) {
        const auto isUnset = [this](std::size_t variable) { return m_values[variable] == unsetVariable; };
        return !step.condition && std::ranges::any_of(step.variables, isUnset) ? rest() : solveOne(step, rest);
    }
    if (std::ranges::any_of(step.variables, [this](std::size_t v) { return m_values[v] == unsetVariable; }))
        return withRestUnset(step, rest);
    return solveOne(step, [&] { return withRestUnset(step, rest); });
}

bool Search::solveOne(const Step& step, const Found& found)
{
    using Op = TermSyntax::Op;
    if (step.condition)
        return Evaluator(*this).holds(*step.condition) && found();
    switch (step.op) {
    case Op::Component:
    case Op::Relationship:
        return solveSource(step, found);
    case Op::Is:
    case Op::IsNot:
    case Op::NameHas:
        return solveComparison(step, found);
    case Op::Maybe:
        return hasSolution(step.operands.front()) ? solveOne(step.operands.front(), found) : found();
    case Op::Not:
        return !hasSolution(step.operands.front()) && found();
    case Op::And:
        return solveOperands(step.operands, found);
    case Op::Or:
        return std::ranges::any_of(step.operands, [&](const Step& operand) { return solveOne(operand, found); });
    case Op::Xor:
        break;
    }
    return std::ranges::count_if(step.operands, [this](const Step& one) { return hasSolution(one); }) % 2 == 1 &&
           found();
}

bool Search::solveOperands(std::span<const Step> operands, const Found& found)
{
    return operands.empty() ? found()
                            : solveOne(operands.front(), [&] { return solveOperands(operands.subspan(1), found); });
}

bool Search::solveComparison(const Step& step, const Found& found)
{
    const std::size_t variable = step.source.variable.value_or(matchVariable);
    const Entity entity = valueOf(variable);
    if (step.op == TermSyntax::Op::NameHas)
        return (step.isWholeName ? m_world.nameOf(entity) == step.namePart
                                 : nameHasPart(m_world.nameOf(entity), step.namePart, step.matchesCase)) &&
               found();
    const Lookup::Wanted others = entitiesAt(step.target);
    const bool isSame = others.empty() || std::ranges::count(others, entity) != 0;
    if (step.op == TermSyntax::Op::IsNot)
        return !isSame && found();
    if (entity.isNull())
        return !others.empty() && !others.front().isNull() && with(variable, others.front(), found);
    return others.empty() && step.target.variable ? with(*step.target.variable, entity, found) : isSame && found();
}

bool Search::solveSource(const Step& step, const Found& found)
{
    if (const Lookup::Wanted known = entitiesAt(step.source); !known.empty() || !step.source.variable)
        return !known.empty() && solveTarget(step, known.front(), found);
    const auto tryAll = [&](std::span<const RelationIndex::Link> links) {
        Entity before; // Without a variable for the target, its pairs are all one to the search.
        return std::ranges::any_of(links, [&](const RelationIndex::Link& pair) {
            return std::exchange(before, pair.source) != pair.source &&
                   with(*step.source.variable, pair.source, [&] { return solveTarget(step, pair.source, found); });
        });
    };
    const RelationIndex& pairs = pairsOf(step);
    const Lookup::Wanted targets = entitiesAt(step.target);
    if (targets.empty())
        return tryAll(pairs.links());
    return std::ranges::any_of(targets, [&](Entity target) {
        return tryAll(pairs.linksTo(target)) ||
               (step.lookup.isReflexive && m_world.isAlive(target) && with(*step.source.variable, target, found));
    });
}

bool Search::solveTarget(const Step& step, Entity source, const Found& found)
{
    if (!source.isNull() && !m_world.isAlive(source))
        return false;
    const Lookup::Wanted wanted = entitiesAt(step.target);
    if (step.target.variable && wanted.empty()) {
        const auto tryTarget = [&](Entity target) { return with(*step.target.variable, target, found); };
        return (reflects(step, source) && tryTarget(source)) ||
               std::ranges::any_of(step.lookup.targets(m_world, source.index), tryTarget);
    }
    return (step.lookup.find(m_world, source.index, wanted, memoryFor(step)) ||
            (wanted.empty() ? reflects(step, source)
                            : step.lookup.isReflexive && std::ranges::count(wanted, source) != 0)) &&
           found();
}

bool Search::hasSolution(const Step& step)
{
    return solveOne(step, [] { return true; });
}

bool Search::with(std::size_t variable, Entity entity, const Found& found)
{
    m_values[variable] = entity;
    const bool stops = found();
    m_values[variable] = {};
    return stops;
}

bool Search::withRestUnset(const Step& step, const Found& found)
{
    const auto open = std::ranges::find_if(step.variables, [this](std::size_t v) { return m_values[v].isNull(); });
    return open == step.variables.end() ? found()
                                        : with(*open, unsetVariable, [&] { return withRestUnset(step, found); });
}

bool Search::reflects(const Step& step, Entity entity) const
{
    return step.lookup.isReflexive && (!step.needsOwnPair || step.lookup.find(m_world, entity.index, {}));
}

/// A component counts as a pair without a target.
const RelationIndex& Search::pairsOf(const Step& step)
{
    if (const auto known = m_pairs.find(&step); known != m_pairs.end())
        return known->second;
    std::vector<RelationIndex::Link> pairs;
    Lookup::Memory memory;
    m_world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        if (!step.lookup.find(m_world, index, {}, &memory))
            return;
        for (const Entity target : step.lookup.isPair ? step.lookup.targets(m_world, index) : std::vector{Entity()})
            pairs.push_back({target, m_world.entityAt(index)});
    });
    return m_pairs.emplace(&step, std::move(pairs)).first->second;
}

std::vector<const Step*> inSearchOrder(std::span<const Step> steps)
{
    std::vector<const Step*> waiting;
    std::set<std::size_t> knowable;
    for (const Step& step : steps) {
        if (!step.variables.empty())
            waiting.push_back(&step);
        if (givesValues(step))
            knowable.insert(step.variables.begin(), step.variables.end());
    }
    std::vector<const Step*> ordered;
    for (std::set<std::size_t> known{matchVariable}; !waiting.empty();) {
        auto next = std::ranges::find_if(waiting, [&](const Step* step) { return isReady(*step, known, knowable); });
        if (next == waiting.end())
            next = std::ranges::find_if(waiting, [](const Step* step) { return givesValues(*step); });
        if (givesValues(**next))
            known.insert((*next)->variables.begin(), (*next)->variables.end());
        ordered.push_back(*next);
        waiting.erase(next);
    }
    return ordered;
}

std::vector<const Step*> linkedTo(std::span<const Step* const> steps, std::set<std::size_t> variables)
{
    const auto isLinked = [&variables](const Step* step) {
        return std::ranges::any_of(step->variables, [&](std::size_t variable) { return variables.contains(variable); });
    };
    for (std::size_t before = 0; std::exchange(before, variables.size()) != variables.size();) {
        for (const Step* step : steps) {
            if (isLinked(step))
                variables.insert(step->variables.begin(), step->variables.end());
        }
    }
    std::vector<const Step*> linked;
    std::ranges::copy_if(steps, std::back_inserter(linked), isLinked);
    return linked;
}

} // namespace orrery::detail
