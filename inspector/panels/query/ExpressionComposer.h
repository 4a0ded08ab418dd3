#pragma once

#include "inspector/panels/query/ComposerPart.h"
#include "inspector/panels/query/ExpressionMenus.h"

namespace orrery {

/// Shows one expression as it is written, with a chip for each field, operator and function.
class ExpressionComposer final : public ComposerPart {
    Q_OBJECT

public:
    /// It takes the layout, and puts the chips in it.
    ExpressionComposer(const Session& session, QuerySyntax& query, const ExpressionPlace& top, QLayout* chips);

private:
    void add(const ExpressionPlace& place);
    void addOperand(const ExpressionPlace& place);
    void addCall(const ExpressionPlace& place);
    void addOperation(const ExpressionPlace& place);
    void addTimeBack(ExpressionSyntax& call);
    QWidget* addChip(const QString& objectName, const QString& text, const ExpressionPlace& place);
    void addMark(const QString& text);

    const Session& m_session;
    FieldMenus m_fields;
};

} // namespace orrery
