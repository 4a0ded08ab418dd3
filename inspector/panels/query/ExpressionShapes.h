#pragma once

#include "ecs/query/QuerySyntax.h"
#include "ecs/world/WorldView.h"

/// What kind of value an expression gives, and how the composer makes it fit where another kind is wanted.
namespace orrery {

/// A struct or an array of two to four numbers.
bool isVectorType(const Type& type);

/// Whether it is true or false by its form alone.
bool isTest(const ExpressionSyntax& expression);
bool holdsTotal(const ExpressionSyntax& expression);
bool selectsTotals(const QuerySyntax& query);

/// As a column of that query. Null if it has a mistake, or if that is known only row by row.
TypePtr expressionType(const WorldView& world, const QuerySyntax& query, const ExpressionSyntax& expression);

ExpressionSyntax constantExpression(Value value);

/// A vector's length, a list's size, and anything else as it is.
ExpressionSyntax asScalar(ExpressionSyntax value, const TypePtr& type);

/// A test as it is, and otherwise a first condition on the value for the user to adjust.
ExpressionSyntax asCondition(ExpressionSyntax value, const TypePtr& type);

} // namespace orrery
