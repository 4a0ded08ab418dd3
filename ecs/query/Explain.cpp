#include "ecs/query/Explain.h"

#include "ecs/BuiltIns.h"
#include "ecs/detail/Text.h"
#include "ecs/entity/EntityNames.h"
#include "ecs/entity/Imported.h"
#include "ecs/query/TextQuery.h"
#include "ecs/query/detail/Conditions.h"
#include "ecs/serial/JsonWriter.h"

namespace orrery {
namespace {

Filter filterOfTerm(const WorldView& world, const TermSyntax& term)
{
    return compileQuery(world, QuerySyntax{{term}, {}}).filter;
}

/// The fields that a condition reads. Its other words are enum constants and names of entities.
void collectFields(const Schema& schema, const ConditionSyntax& condition, std::span<const TypeId> required,
                   std::vector<FieldRef>& fields)
{
    for (const OperandSyntax* operand : {&condition.left, &condition.right}) {
        try {
            FieldRef field = resolveField(schema, *operand);
            if (std::ranges::count(required, field.type) != 0 && std::ranges::count(fields, field) == 0)
                fields.push_back(std::move(field));
        } catch (const QueryError&) {
            continue;
        }
    }
    for (const ConditionSyntax& operand : condition.operands)
        collectFields(schema, operand, required, fields);
}

class Explainer {
public:
    Explainer(const WorldView& world, Entity entity, std::vector<TypeId> required)
        : m_world(world), m_entity(entity), m_required(std::move(required))
    {
    }

    [[nodiscard]] Verdict of(const TermSyntax& term) const
    {
        Verdict verdict{toText(term), passes(m_world, filterOfTerm(m_world, term), m_entity.index)};
        for (const TermSyntax& operand : term.operands)
            verdict.operands.push_back(of(operand));
        const auto passing = std::ranges::count(verdict.operands, true, &Verdict::passed);
        if (!term.isModifier())
            verdict.detail = presenceText(term);
        else if (term.op == TermSyntax::Op::Maybe)
            verdict.detail = "always passes; " + verdict.operands.front().detail;
        else if (term.op == TermSyntax::Op::Not)
            verdict.detail = verdict.operands.front().detail;
        else
            verdict.detail = std::to_string(passing) + " of " + std::to_string(term.operands.size()) +
                             " pass; it needs " + needText(term.op);
        return verdict;
    }

    [[nodiscard]] Verdict of(const ConditionSyntax& condition) const
    {
        std::vector<FieldRef> fields;
        collectFields(m_world.schema(), condition, m_required, fields);
        std::vector<std::string> values;
        bool hasComponents = true;
        for (const FieldRef& field : fields) {
            const Ref value = field.at(m_world, m_entity.index);
            if (!m_world.actualType(field.type, m_entity.index)) {
                hasComponents = false;
                values.push_back("has no " + m_world.schema().displayName(field.type));
            } else {
                values.push_back(field.text(m_world.schema()) + (value ? " is " + spelled(value) : " is not there"));
            }
        }
        values.erase(std::ranges::unique(values).begin(), values.end());
        const Filter filter = detail::compileCondition(m_world, condition, m_required);
        Verdict verdict{toText(condition), hasComponents && passes(m_world, filter, m_entity.index),
                        detail::joined(values, ", ")};
        for (const ConditionSyntax& operand : condition.operands)
            verdict.operands.push_back(of(operand));
        return verdict;
    }

private:
    static const char* needText(TermSyntax::Op op)
    {
        if (op == TermSyntax::Op::Xor)
            return "an odd number";
        return op == TermSyntax::Op::Or ? "one" : "all";
    }

    [[nodiscard]] std::string spelled(const Ref& value) const
    {
        const Value tree = value.read();
        if (tree.isNumber())
            return numberText(tree);
        return detail::excerpt(toJson(tree, [this](Entity entity) { return idText(m_world, entity); }));
    }

    [[nodiscard]] std::string presenceText(const TermSyntax& term) const
    {
        const std::vector<TypeId> fetched = compileQuery(m_world, QuerySyntax{{term}, {}}).fetched;
        if (fetched.empty())
            return "is alive";
        const Schema& schema = m_world.schema();
        const std::optional<TypeId> actual = m_world.actualType(fetched.front(), m_entity.index);
        if (!actual) {
            const std::vector<InheritedComponent> inherited = inheritedComponents(m_world, m_entity);
            const auto shared = std::ranges::find(inherited, fetched.front(), &InheritedComponent::type);
            return "has no " + schema.displayName(fetched.front()) +
                   (shared == inherited.end()
                        ? ""
                        : " of its own, but inherits one from " + entityLabel(m_world, shared->from));
        }
        const Ref value = m_world.valueOf(m_entity, *actual);
        const bool hasValue = value && value.type->size != 0 && value.type->kind != Kind::Opaque;
        return "has " + schema.displayName(*actual) + (hasValue ? ' ' + spelled(value) : "");
    }

    const WorldView& m_world;
    Entity m_entity;
    std::vector<TypeId> m_required;
};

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

} // namespace

std::optional<bool> Explanation::matches() const
{
    if (std::ranges::count(terms, false, &Verdict::passed) != 0)
        return false;
    return std::ranges::all_of(terms, [](const Verdict& term) { return term.passed.has_value(); }) ? std::optional(true)
                                                                                                   : std::nullopt;
}

Explanation explain(const WorldView& world, Entity entity, std::string_view query)
{
    const QuerySyntax syntax = parseQuery(query);
    const Explainer explainer(world, entity, compileQuery(world, syntax).required);
    if (!world.isAlive(entity))
        throw Error("Entity " + idText(world, entity) + " is not alive, so it matches nothing.");
    Explanation explanation;
    for (const TermSyntax& term : syntax.terms)
        explanation.terms.push_back(explainer.of(term));
    for (const ConditionSyntax& condition : syntax.conditions)
        explanation.terms.push_back(explainer.of(condition));
    return explanation;
}

Explanation explain(const WorldView& world, Entity entity, const ScheduleState& schedule, const SystemInfo& system)
{
    Explanation explanation;
    if (!entity.isNull() && system.queries.empty()) {
        explanation.terms.push_back({"its query", std::nullopt, "cannot be evaluated here: it has published none"});
    } else if (!entity.isNull()) {
        explanation = explain(world, entity, system.queries.front().text);
        for (const std::string& term : system.queries.front().needsCode)
            explanation.terms.push_back({term, std::nullopt, "cannot be evaluated here: it needs C++ code"});
    }
    if (!system.problem.empty())
        explanation.schedule.push_back({"able to run", false, system.problem});
    std::string reason =
        system.failure.empty() ? "it is disabled" : "it was disabled when it failed: " + system.failure;
    explanation.schedule.push_back(
        {"enabled", system.settings.enabled, system.settings.enabled ? "" : std::move(reason)});
    explanation.schedule.push_back(dueVerdict(schedule, system));
    return explanation;
}

std::vector<Elimination> eliminations(const WorldView& world, std::string_view query, Definitions definitions,
                                      const std::stop_token& stop)
{
    const QuerySyntax syntax = parseQuery(query);
    const TextQuery compiled = compileQuery(world, syntax);
    RowSet remaining = selectRows(world, {}, definitions, stop);
    std::vector<Elimination> steps;
    const auto add = [&](std::string text, Filter among) {
        // The compiled operands are the terms and then the conditions, in order.
        const Filter& part = compiled.filter.operands[steps.size()];
        const RowSet considered = selectRows(world, among, definitions, stop);
        among.operands.push_back(part);
        const RowSet failing = considered.without(selectRows(world, among, definitions, stop));
        remaining = remaining.without(failing);
        steps.push_back({std::move(text), failing.count(), remaining.count()});
    };
    for (const TermSyntax& term : syntax.terms)
        add(toText(term), {});
    for (const ConditionSyntax& condition : syntax.conditions) {
        std::vector<FieldRef> fields;
        collectFields(world.schema(), condition, compiled.required, fields);
        Filter holders;
        for (const FieldRef& field : fields)
            holders.operands.push_back(Filter::has(field.type));
        add(toText(condition), std::move(holders));
    }
    return steps;
}

} // namespace orrery
