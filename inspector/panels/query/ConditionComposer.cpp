#include "inspector/panels/query/ConditionComposer.h"

#include "ecs/reflect/Convert.h"
#include "inspector/panels/query/Chips.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace orrery {
namespace {

using ConditionOp = ConditionSyntax::Op;

bool isGroup(const ConditionSyntax& condition)
{
    return condition.op != ConditionOp::Compare && condition.op != ConditionOp::Finite;
}

/// Drops the groups that a removal left with too few operands.
void pruneGroups(std::vector<ConditionSyntax>& conditions)
{
    for (ConditionSyntax& condition : conditions) {
        pruneGroups(condition.operands);
        if (condition.op != ConditionOp::Not && condition.operands.size() == 1)
            condition = ConditionSyntax(condition.operands.front());
    }
    std::erase_if(conditions,
                  [](const ConditionSyntax& condition) { return isGroup(condition) && condition.operands.empty(); });
}

/// The sources of the top-level terms for that type, as a condition spells them. A plain term's is empty.
std::vector<std::string> sourcesOf(const QuerySyntax& query, const Schema& schema, TypeId type)
{
    std::vector<std::string> sources;
    for (const TermSyntax& term : query.terms) {
        if (term.op == TermSyntax::Op::Component && schema.candidates(term.name) == std::vector{type})
            sources.push_back(term.source.up || term.source.entity ? toText(term.source) : "");
    }
    return sources;
}

} // namespace

ConditionComposer::ConditionComposer(QuerySyntax& query, const Schema& schema) : m_query(query), m_schema(schema)
{
    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins(0, 0, 0, 0);
    rows->setSpacing(3);
    for (ConditionSyntax& condition : query.conditions)
        rows->addWidget(widgetFor(condition, query.conditions));
    rows->addWidget(addChip(query.conditions, tr("Condition")));
}

QWidget* ConditionComposer::widgetFor(ConditionSyntax& condition, Conditions& siblings)
{
    if (!isGroup(condition))
        return comparisonRow(condition, siblings);
    const bool isNot = condition.op == ConditionOp::Not;
    const bool isAnd = condition.op == ConditionOp::And;
    const auto fill = [this, &condition, &siblings, isNot, isAnd](QMenu& menu) {
        if (isNot)
            addChange(menu, tr("Unwrap"), [&condition] { condition = ConditionSyntax(condition.operands.front()); });
        else
            addChange(menu, isAnd ? "or" : "and",
                      [&condition, isAnd] { condition.op = isAnd ? ConditionOp::Or : ConditionOp::And; });
        addStructureChoices(menu, condition, siblings);
    };
    const QString joiner = isAnd ? "and" : "or";
    QToolButton* keyword = makeChip("conditionGroup", isNot ? "not" : joiner, fill);
    keyword->setAutoRaise(true);
    auto* operands = new QVBoxLayout;
    for (ConditionSyntax& operand : condition.operands)
        operands->addWidget(widgetFor(operand, condition.operands));
    auto* row = new QHBoxLayout;
    row->addWidget(keyword);
    row->addLayout(operands, 1);
    if (!isNot)
        row->addWidget(addChip(condition.operands, {}));
    return makeGroupFrame(row, categoryColor(isNot ? 7 : 2));
}

QWidget* ConditionComposer::comparisonRow(ConditionSyntax& condition, Conditions& siblings)
{
    const auto fillField = [this, &condition, &siblings](QMenu& menu) {
        addStructureChoices(menu, condition, siblings);
        menu.addSeparator();
        addFieldChoices(menu,
                        [this, &condition](const QueryField& field) { condition.left = comparisonOn(field).left; });
    };
    const auto fillTest = [this, &condition](QMenu& menu) {
        for (const Comparison comparison : comparisons) {
            addChange(menu, toQt(toText(comparison)), [&condition, comparison] {
                if (std::exchange(condition.op, ConditionOp::Compare) == ConditionOp::Finite)
                    condition.right.constant = 0;
                condition.comparison = comparison;
            });
        }
        addChange(menu, tr("is finite"), [&condition] { condition.op = ConditionOp::Finite; });
    };
    const bool compares = condition.op == ConditionOp::Compare;
    auto* widget = new QWidget;
    auto* row = new QHBoxLayout(widget);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(3);
    row->addWidget(makeChip("conditionField", plainMenuText(toText(condition.left)), fillField));
    row->addWidget(
        makeChip("conditionTest", compares ? toQt(toText(condition.comparison)) : tr("is finite"), fillTest));
    if (compares)
        row->addWidget(valueEditor(condition.right), 1);
    else
        row->addStretch();
    return widget;
}

QWidget* ConditionComposer::addChip(Conditions& conditions, const QString& text)
{
    return makeAddChip("addCondition", text, tr("Add a condition"), [this, &conditions](QMenu& menu) {
        addFieldChoices(menu,
                        [this, &conditions](const QueryField& field) { conditions.push_back(comparisonOn(field)); });
    });
}

QWidget* ConditionComposer::valueEditor(OperandSyntax& operand)
{
    auto* line = new QLineEdit;
    line->setObjectName("conditionValue");
    line->setAccessibleName(tr("The value or field to compare with"));
    line->setMaxLength(std::numeric_limits<int>::max());
    line->setText(toQt(toText(operand)));
    connect(line, &QLineEdit::editingFinished, this, [this, line, &operand] {
        if (!line->isModified())
            return;
        line->setModified(false);
        try {
            operand = parseOperand(line->text().toStdString());
        } catch (const QueryError&) {
            // Whatever is no number and no field is text. If the field is not, the query then says so.
            operand = {.constant = line->text().toStdString()};
        }
        Q_EMIT changed();
    });
    return line;
}

void ConditionComposer::addFieldChoices(QMenu& menu, const std::function<void(const QueryField&)>& choose)
{
    std::vector<Fetch> named;
    std::vector<Fetch> others;
    for (const TypeId type : m_schema.withRole(Role::Component)) {
        const std::vector<std::string> sources = sourcesOf(m_query, m_schema, type);
        for (const std::string& source : sources)
            named.push_back({.type = type, .source = sources.size() > 1 ? source : "", .isRequired = true});
        if (sources.empty())
            others.push_back({.type = type});
    }
    named.insert(named.end(), others.begin(), others.end());
    for (const QueryField& field : leafFields(m_schema, named)) {
        const Type& type = field.type(m_schema);
        if (type.size == 0 || type.isSequence() || type.kind == Kind::Opaque)
            continue;
        addChange(menu, plainMenuText(field.text(m_schema)), [this, choose, field] {
            choose(field);
            if (!field.fetch.isRequired)
                m_query.terms.push_back(TermSyntax::component(m_schema.displayName(field.fetch.type)));
        });
    }
}

void ConditionComposer::addStructureChoices(QMenu& menu, ConditionSyntax& condition, Conditions& siblings)
{
    QMenu* wrappers = menu.addMenu(tr("Wrap In"));
    addChange(*wrappers, "not", [&condition] { condition = ConditionSyntax::group(ConditionOp::Not, {condition}); });
    addChange(*wrappers, "or",
              [&condition] { condition = ConditionSyntax::group(ConditionOp::Or, {condition, condition}); });
    addChange(*wrappers, "and",
              [&condition] { condition = ConditionSyntax::group(ConditionOp::And, {condition, condition}); });
    addChange(menu, tr("Remove"), [this, &condition, &siblings] {
        siblings.erase(siblings.begin() + (&condition - siblings.data()));
        pruneGroups(m_query.conditions);
    });
}

ConditionSyntax ConditionComposer::comparisonOn(const QueryField& field) const
{
    const Type& type = field.type(m_schema);
    return {.left = parseOperand(field.text(m_schema)),
            .comparison = type.isNumber() ? Comparison::Greater : Comparison::Equal,
            .right = {.constant = defaultValue(type)}};
}

} // namespace orrery
