#include "inspector/analysis/hints/FlowRule.h"

#include "ecs/history/Blame.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {

QString FlowRule::nameOf(std::size_t system) const
{
    return toQt(m_flow.systems()[system].name);
}

QString FlowRule::nameOf(TypeId type) const
{
    return toQt(m_flow.schema().displayName(type));
}

QString FlowRule::nameAt(std::size_t system, int line) const
{
    return line == 0 ? nameOf(system) : tr("%1, line %2,").arg(nameOf(system), QString::number(line));
}

QString FlowRule::fieldsText(TypeId type, const std::set<std::size_t>& leaves) const
{
    if (leaves.size() > 1 && leaves.size() == m_flow.leavesOf(type).size())
        return nameOf(type);
    QStringList names;
    for (const std::size_t leaf : leaves)
        names << toQt(FieldRef{type, m_flow.leavesOf(type)[leaf]}.text(m_flow.schema()));
    const QString last = names.takeLast();
    return names.isEmpty() ? last : tr("%1 and %2").arg(names.join(", "), last);
}

FieldRef FlowRule::fieldOf(TypeId type, const std::set<std::size_t>& leaves) const
{
    return {type, leaves.size() == 1 ? m_flow.leavesOf(type)[*leaves.begin()] : FieldPath()};
}

Problem::Evidence FlowRule::evidenceOf(const FlowStep& step, const QString& form, const QString& who, Entity entity,
                                       const FieldRef& field, const FrozenView& world)
{
    const Subject subject{entity, field};
    return {step.after->position, step.after->frame(),
            form.arg(who, subjectText(world, subject), valueSummary(world, subject.in(world))).toStdString(), entity};
}

} // namespace orrery
