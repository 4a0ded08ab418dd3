#pragma once

#include "inspector/panels/query/ComposerPart.h"
#include "inspector/panels/query/FieldMenus.h"

namespace orrery {

/// Shows conditions as rows, nested inside and, or and not.
class ConditionComposer final : public ComposerPart {
    Q_OBJECT

public:
    ConditionComposer(const Session& session, QuerySyntax& query);

    /// The chip that adds a condition, for the caller to place.
    QWidget* makeAdder() { return addChip(m_query.conditions, tr("Condition")); }

private:
    using Conditions = std::vector<ExpressionSyntax>;

    QWidget* widgetFor(ExpressionSyntax& condition, Conditions& siblings);
    QWidget* testRow(ExpressionSyntax& condition, Conditions& siblings);
    QWidget* addChip(Conditions& conditions, const QString& text);
    void fillAddMenu(QMenu& menu, Conditions& conditions);
    void remove(const ExpressionSyntax& condition, Conditions& siblings);

    const Session& m_session;
    QuerySyntax& m_query;
    FieldMenus m_fields;
};

} // namespace orrery
