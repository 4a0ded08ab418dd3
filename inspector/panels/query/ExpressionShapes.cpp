#include "inspector/panels/query/ExpressionShapes.h"

#include "ecs/query/TextQuery.h"
#include "ecs/reflect/Convert.h"

#include <algorithm>

namespace orrery {

bool isVectorType(const Type& type)
{
    if (type.kind == Kind::Array)
        return type.count >= 2 && type.count <= 4 && type.element->isNumber();
    return type.fields.size() >= 2 && type.fields.size() <= 4 &&
           std::ranges::all_of(type.fields, [](const Field& field) { return field.type->isNumber(); });
}

bool isTest(const ExpressionSyntax& expression)
{
    using enum ExpressionSyntax::Op;
    constexpr std::array tests = {Or, And, Not, Compare, Contains, Finite, Has, Changed, Ever};
    return std::ranges::count(tests, expression.op) != 0;
}

bool holdsTotal(const ExpressionSyntax& expression)
{
    return expression.isTotal() || std::ranges::any_of(expression.operands, holdsTotal);
}

bool selectsTotals(const QuerySyntax& query)
{
    return std::ranges::any_of(query.columns, holdsTotal, &ColumnSyntax::value);
}

TypePtr expressionType(const WorldView& world, const QuerySyntax& query, const ExpressionSyntax& expression)
{
    QuerySyntax probe;
    probe.terms = query.terms;
    probe.columns.emplace_back().value = expression;
    try {
        const TypePtr type = checkQuery(world, probe).columns.at(0).type;
        return type && type->kind != Kind::Any ? type : nullptr;
    } catch (const QueryError&) {
        return nullptr; // The panel shows the mistake.
    }
}

ExpressionSyntax constantExpression(Value value)
{
    OperandSyntax operand;
    operand.constant = std::move(value);
    return ExpressionSyntax::of(std::move(operand));
}

ExpressionSyntax asScalar(ExpressionSyntax value, const TypePtr& type)
{
    if (type && isVectorType(*type))
        return ExpressionSyntax::of(ExpressionSyntax::Op::Length, {std::move(value)});
    if (type && type->isSequence())
        return ExpressionSyntax::of(ExpressionSyntax::Op::Size, {std::move(value)});
    return value;
}

ExpressionSyntax asCondition(ExpressionSyntax value, const TypePtr& type)
{
    if (isTest(value))
        return value;
    if (value.op == ExpressionSyntax::Op::Distance)
        return ExpressionSyntax::comparing(std::move(value), Comparison::Less, constantExpression(10));
    if (!type)
        return ExpressionSyntax::comparing(std::move(value), Comparison::Equal, constantExpression(0));
    if (type->isNumber() || type->isSequence() || isVectorType(*type))
        return ExpressionSyntax::comparing(asScalar(std::move(value), type), Comparison::Greater,
                                           constantExpression(0));
    if (type->kind == Kind::Struct || type->kind == Kind::Opaque)
        return ExpressionSyntax::of(type->size == 0 ? ExpressionSyntax::Op::Has : ExpressionSyntax::Op::Changed,
                                    {std::move(value)});
    return ExpressionSyntax::comparing(std::move(value), Comparison::Equal, constantExpression(defaultValue(*type)));
}

} // namespace orrery
