#pragma once

#include "inspector/panels/query/FieldMenus.h"

namespace orrery {

/// Where a part of an expression stands, which decides what it may become.
struct ExpressionPlace {
    ExpressionSyntax* self = nullptr;
    ExpressionSyntax* owner = nullptr; ///< Null at the top.
    bool needsTest = false;
    bool allowsTotals = false;

    [[nodiscard]] ExpressionPlace inner(std::size_t operand) const;
    [[nodiscard]] bool isSide(std::size_t side) const;
};

/// Fills the menu of one chip of an expression with the ways to change that part.
class ExpressionMenus {
    Q_DECLARE_TR_FUNCTIONS(orrery::ExpressionMenus)

public:
    ExpressionMenus(ComposerPart& part, const FieldMenus& fields, const ExpressionPlace& place);

    void fill(QMenu& menu) const;

    /// A submenu that wraps a condition in not, or, and, or ever.
    static void addLogic(ComposerPart& part, QMenu& menu, ExpressionSyntax& condition);

    /// "sum(X)", and beside it what that gives.
    static QString titleOf(const QueryFunction& function);

private:
    void addOperators(QMenu& menu) const;
    void addFunctions(QMenu& menu, const TypePtr& type) const;
    void addArithmetic(QMenu& menu) const;
    void addTotals(QMenu& menu, const TypePtr& type) const;
    void addCounterparts(QMenu& menu) const;
    void addReplacements(QMenu& menu, const TypePtr& type) const;
    void addChoice(QMenu& menu, const QString& title, const ExpressionSyntax& result) const;

    [[nodiscard]] FieldMenus::Wanted wanted() const;
    [[nodiscard]] bool suits(ExpressionSyntax::Op call, const TypePtr& type) const;
    [[nodiscard]] FieldMenus::Choose putter() const;

    /// Also adjusts it, or the comparison that it leads, so that the whole still makes sense.
    void put(ExpressionSyntax value) const;

    ComposerPart& m_part;
    FieldMenus m_fields;
    ExpressionPlace m_place;
};

/// "+" or "and". Empty for what is written in another way.
QString operatorText(ExpressionSyntax::Op op);

} // namespace orrery
