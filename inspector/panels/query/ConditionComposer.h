#pragma once

#include "ecs/query/FieldRef.h"

#include <QWidget>

class QMenu;

namespace orrery {

/// Shows conditions as rows, nested inside and, or and not. It changes the query in place, after which it is out of
/// date. The schema must outlive it.
class ConditionComposer final : public QWidget {
    Q_OBJECT

public:
    ConditionComposer(QuerySyntax& query, const Schema& schema);

Q_SIGNALS:
    void changed();

private:
    using Conditions = std::vector<ConditionSyntax>;

    QWidget* widgetFor(ConditionSyntax& condition, Conditions& siblings);
    QWidget* comparisonRow(ConditionSyntax& condition, Conditions& siblings);
    QWidget* addChip(Conditions& conditions, const QString& text);
    QWidget* valueEditor(OperandSyntax& operand);
    void addFieldChoices(QMenu& menu, const std::function<void(const FieldRef&)>& choose);
    void addStructureChoices(QMenu& menu, ConditionSyntax& condition, Conditions& siblings);
    void addChange(QMenu& menu, const QString& text, const std::function<void()>& change);
    [[nodiscard]] ConditionSyntax comparisonOn(const FieldRef& field) const;

    QuerySyntax& m_query;
    const Schema& m_schema;
};

} // namespace orrery
