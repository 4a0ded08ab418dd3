#pragma once

#include "ecs/query/detail/PlaceResolver.h"

namespace orrery::detail {

/// What `select` asks for, with its names looked up.
struct CompiledSelection {
    std::vector<Expression> keys;
    std::vector<Expression> totals;
    /// The table's columns. With totals, they read a group's keys and then its totals as slots.
    std::vector<Expression> values;
    std::vector<QueryColumn> columns;
    bool listsEntities = true;
};

/// Checks expressions against a world's types. Throws QueryError.
class ExpressionCompiler {
public:
    ExpressionCompiler(PlaceResolver& places, Asking asking) : m_places(places), m_asking(std::move(asking)) {}

    Expression condition(const ExpressionSyntax& syntax);
    CompiledSelection selection(const QuerySyntax& query);

private:
    using Op = ExpressionSyntax::Op;
    using Sort = Expression::Sort;

    Expression compile(const ExpressionSyntax& syntax);
    Expression number(const ExpressionSyntax& syntax);
    Expression vector(const ExpressionSyntax& syntax);
    Expression comparable(const ExpressionSyntax& syntax);
    Expression against(const ExpressionSyntax& syntax, const Expression& other);
    [[nodiscard]] bool isLoneWord(const ExpressionSyntax& syntax) const;
    Value constantFor(const Type& type, const Value& constant, std::size_t offset);

    // These fill in an expression from the operands of its syntax.
    void compare(const ExpressionSyntax& syntax, Expression& whole);
    void calculate(const ExpressionSyntax& syntax, Expression& whole);
    void measure(const ExpressionSyntax& syntax, Expression& whole);
    void inspect(const ExpressionSyntax& syntax, Expression& whole);
    void lookBack(const ExpressionSyntax& syntax, Expression& whole);
    void total(const ExpressionSyntax& syntax, Expression& whole);

    PlaceResolver& m_places;
    Asking m_asking;
    bool m_needsTerm = true;
    CompiledSelection* m_grouped = nullptr; // While a column is read, outside its totals.
    std::string m_whyNoTotal = R"(a total goes after "select", and cannot be a condition)";
};

} // namespace orrery::detail
