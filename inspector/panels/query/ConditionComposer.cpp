#include "inspector/panels/query/ConditionComposer.h"

#include "inspector/panels/query/Chips.h"
#include "inspector/panels/query/ExpressionComposer.h"
#include "inspector/panels/query/ExpressionShapes.h"
#include "inspector/panels/query/FlowLayout.h"
#include "inspector/widgets/Appearance.h"

#include <QBoxLayout>
#include <QFrame>
#include <QMenu>
#include <QToolButton>

namespace orrery {
namespace {

using ConditionOp = ExpressionSyntax::Op;

bool isGroup(const ExpressionSyntax& condition)
{
    return condition.op == ConditionOp::And || condition.op == ConditionOp::Or || condition.op == ConditionOp::Not;
}

/// Drops the groups that a removal left with too few operands.
void pruneGroups(std::vector<ExpressionSyntax>& conditions)
{
    for (ExpressionSyntax& condition : conditions) {
        if (!isGroup(condition))
            continue;
        pruneGroups(condition.operands);
        if (condition.op != ConditionOp::Not && condition.operands.size() == 1)
            condition = ExpressionSyntax(condition.operands.front());
    }
    std::erase_if(conditions,
                  [](const ExpressionSyntax& condition) { return isGroup(condition) && condition.operands.empty(); });
}

} // namespace

ConditionComposer::ConditionComposer(const Session& session, QuerySyntax& query)
    : m_session(session), m_query(query), m_fields(*this, session, query, FieldMenus::Use::Condition)
{
    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins(0, 0, 0, 0);
    rows->setSpacing(3);
    for (ExpressionSyntax& condition : query.conditions)
        rows->addWidget(widgetFor(condition, query.conditions));
}

QWidget* ConditionComposer::widgetFor(ExpressionSyntax& condition, Conditions& siblings)
{
    if (!isGroup(condition))
        return testRow(condition, siblings);
    const bool isNot = condition.op == ConditionOp::Not;
    const auto fill = [this, &condition, &siblings, isNot](QMenu& menu) {
        const ConditionOp other = condition.op == ConditionOp::And ? ConditionOp::Or : ConditionOp::And;
        if (isNot)
            addChange(menu, tr("Unwrap"), [&condition] { condition = ExpressionSyntax(condition.operands.front()); });
        else
            addChange(menu, operatorText(other), [&condition, other] { condition.op = other; });
        ExpressionMenus::addLogic(*this, menu, condition);
        addChange(menu, tr("Remove"), [this, &condition, &siblings] { remove(condition, siblings); });
    };
    QToolButton* keyword = makeChip("conditionGroup", operatorText(condition.op), fill);
    keyword->setAutoRaise(true);
    auto* operands = new QVBoxLayout;
    for (ExpressionSyntax& operand : condition.operands)
        operands->addWidget(widgetFor(operand, condition.operands));
    auto* row = new QHBoxLayout;
    row->addWidget(keyword);
    row->addLayout(operands, 1);
    if (!isNot)
        row->addWidget(addChip(condition.operands, {}));
    return makeGroupFrame(row, categoryColor(isNot ? 7 : 2));
}

QWidget* ConditionComposer::testRow(ExpressionSyntax& condition, Conditions& siblings)
{
    auto* row = new ExpressionComposer(m_session, m_query, {.self = &condition, .needsTest = true}, new FlowLayout);
    follow(*row);
    row->layout()->addWidget(
        makeRemoveChip("removeCondition", tr("Remove the condition"), [this, &condition, &siblings] {
            remove(condition, siblings);
            Q_EMIT changed();
        }));
    return row;
}

QWidget* ConditionComposer::addChip(Conditions& conditions, const QString& text)
{
    return makeAddChip("addCondition", text, tr("Add a condition"),
                       [this, &conditions](QMenu& menu) { fillAddMenu(menu, conditions); });
}

void ConditionComposer::fillAddMenu(QMenu& menu, Conditions& conditions)
{
    using Wanted = FieldMenus::Wanted;
    const auto add = [this, &conditions](const ExpressionSyntax& value) {
        conditions.push_back(asCondition(value, m_fields.typeOf(value)));
    };
    const auto addCalls = [&](const QString& title, ConditionOp call, Wanted wanted) {
        addLazyMenu(menu, title, [this, add, call, wanted](QMenu& fields) {
            m_fields.addAll(fields, wanted,
                            [add, call](const ExpressionSyntax& field) { add(ExpressionSyntax::of(call, {field})); });
        });
    };
    addLazyMenu(menu, tr("Distance"), [this, add](QMenu& vectors) { m_fields.addDistances(vectors, add); });
    addCalls(tr("Changed"), ConditionOp::Changed, Wanted::Anything);
    addCalls(tr("Has"), ConditionOp::Has, Wanted::Components);
    menu.addSeparator();
    m_fields.addAll(menu, Wanted::Values, add);
}

void ConditionComposer::remove(const ExpressionSyntax& condition, Conditions& siblings)
{
    siblings.erase(siblings.begin() + (&condition - siblings.data()));
    pruneGroups(m_query.conditions);
}

} // namespace orrery
