#pragma once

#include "ecs/query/Fetch.h"
#include "inspector/panels/query/ComposerPart.h"

namespace orrery {

/// Shows conditions as rows, nested inside and, or and not. The schema must outlive it.
class ConditionComposer final : public ComposerPart {
    Q_OBJECT

public:
    ConditionComposer(QuerySyntax& query, const Schema& schema);

private:
    using Conditions = std::vector<ConditionSyntax>;

    QWidget* widgetFor(ConditionSyntax& condition, Conditions& siblings);
    QWidget* comparisonRow(ConditionSyntax& condition, Conditions& siblings);
    QWidget* addChip(Conditions& conditions, const QString& text);
    QWidget* valueEditor(OperandSyntax& operand);
    void addFieldChoices(QMenu& menu, const std::function<void(const QueryField&)>& choose);
    void addStructureChoices(QMenu& menu, ConditionSyntax& condition, Conditions& siblings);
    [[nodiscard]] ConditionSyntax comparisonOn(const QueryField& field) const;

    QuerySyntax& m_query;
    const Schema& m_schema;
};

} // namespace orrery
