#include "ecs/runtime/query/detail/TermPlan.h"

#include "ecs/base/Text.h"

namespace orrery {
namespace detail {
namespace {

void collectLeaves(const TermPlan& plan, bool isFetched, std::vector<TermLeaf>& leaves)
{
    if (plan.type)
        leaves.push_back({&plan, isFetched});
    for (const TermPlan& operand : plan.operands)
        collectLeaves(operand, isFetched && plan.fetches, leaves);
}

bool needsCode(const TermPlan& plan)
{
    if (plan.kind == TermKind::Compares) {
        return !plan.comparison || std::ranges::none_of(plan.operands, &TermPlan::type) ||
               std::ranges::any_of(plan.operands,
                                   [](const TermPlan& side) { return side.field.empty() && side.constant.isNull(); });
    }
    return plan.kind == TermKind::Source || plan.kind == TermKind::ExactSet || plan.kind == TermKind::CustomModifier ||
           std::ranges::any_of(plan.operands, needsCode);
}

class PlanSpeller {
public:
    explicit PlanSpeller(const std::function<std::string(const NativeType&)>& nameOf) : m_nameOf(nameOf) {}

    /// Valid query text, unless the term needs code.
    [[nodiscard]] std::string term(const TermPlan& plan) const
    {
        switch (plan.kind) {
        case TermKind::Component:
            return toText(TermSyntax::component(m_nameOf(*plan.type)));
        case TermKind::Source:
            return shortName(plan.type->name);
        case TermKind::Compares:
            return condition(plan);
        case TermKind::ExactSet:
            return call("Exactly", plan);
        case TermKind::Optionally:
            return call("Maybe", plan);
        case TermKind::Complement:
            return call("Not", plan);
        case TermKind::Every:
            return group("And", plan, "Entity");
        case TermKind::Some:
            return group("Or", plan, "Not(Entity)");
        case TermKind::Odd:
            return call("Xor", plan);
        case TermKind::CustomModifier:
            return call(bareName(*plan.name), plan);
        default:
            return "Entity";
        }
    }

private:
    static std::string bareName(const std::type_info& type)
    {
        const std::string name = sourceNameOf(type);
        return shortName(name.substr(0, name.find('<')));
    }

    [[nodiscard]] std::string call(const std::string& name, const TermPlan& plan) const
    {
        std::vector<std::string> operands;
        operands.reserve(plan.operands.size());
        for (const TermPlan& operand : plan.operands)
            operands.push_back(plan.kind == TermKind::Compares ? side(operand) : term(operand));
        return name + '(' + joined(operands, ", ") + ')';
    }

    [[nodiscard]] std::string group(const std::string& name, const TermPlan& plan, const char* ofNothing) const
    {
        if (plan.operands.empty())
            return ofNothing;
        return plan.operands.size() == 1 ? term(plan.operands.front()) : call(name, plan);
    }

    [[nodiscard]] std::string side(const TermPlan& plan) const
    {
        if (!plan.type)
            return plan.constant.isNull() ? "a constant" : toText(OperandSyntax{.constant = plan.constant});
        const std::string component = m_nameOf(*plan.type);
        return plan.field.empty() ? "a value of " + component : fieldText(component, {plan.field});
    }

    [[nodiscard]] std::string condition(const TermPlan& plan) const
    {
        if (!plan.comparison)
            return call(bareName(*plan.name), plan);
        return side(plan.operands[0]) + ' ' + std::string(toText(*plan.comparison)) + ' ' + side(plan.operands[1]);
    }

    const std::function<std::string(const NativeType&)>& m_nameOf;
};

/// Lifts the operands of And to the top, so that one which needs code does not take the others with it.
void collectConjuncts(const TermPlan& plan, std::vector<const TermPlan*>& conjuncts)
{
    for (const TermPlan& operand : plan.operands) {
        if (operand.kind == TermKind::Every)
            collectConjuncts(operand, conjuncts);
        else if (operand.kind != TermKind::Id)
            conjuncts.push_back(&operand);
    }
}

} // namespace

std::vector<TermLeaf> leavesOf(const TermPlan& plan)
{
    std::vector<TermLeaf> leaves;
    collectLeaves(plan, true, leaves);
    return leaves;
}

void keepOnlyIfUnambiguous(Value& constant)
{
    const std::optional<double> number = constant.toDouble();
    if (number && (static_cast<double>(static_cast<float>(*number)) != *number ||
                   parseNumber(numberText(constant)).value_or(Value()).toDouble() != number))
        constant = {};
}

PublishedQuery publish(const TermPlan& query, const std::function<std::string(const NativeType&)>& nameOf)
{
    std::vector<const TermPlan*> conjuncts;
    collectConjuncts(query, conjuncts);
    PublishedQuery published;
    std::vector<std::string> terms;
    std::vector<std::string> conditions;
    for (const TermPlan* part : conjuncts) {
        std::vector<std::string>& spelled = part->kind == TermKind::Compares ? conditions : terms;
        (needsCode(*part) ? published.needsCode : spelled).push_back(PlanSpeller(nameOf).term(*part));
    }
    published.text = joined(terms, ", ") + (conditions.empty() ? "" : " where ") + joined(conditions, " and ");
    return published;
}

} // namespace detail

std::string PublishedQuery::summary() const
{
    if (needsCode.empty())
        return text;
    return text + (text.empty() ? "" : "; ") + "in C++: " + detail::joined(needsCode, ", ");
}

} // namespace orrery
