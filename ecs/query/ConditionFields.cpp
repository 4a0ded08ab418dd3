#include "ecs/query/TextQuery.h"

namespace orrery {
namespace {

void noteConditionFields(const Schema& schema, const TextQuery& query, const ExpressionSyntax& expression,
                         std::vector<QueryField>& fields)
{
    for (const ExpressionSyntax& part : expression.operands)
        noteConditionFields(schema, query, part, fields);
    const FieldPath& words = expression.operand.words;
    if (words.empty() || expression.operand.namesEntity)
        return;
    try {
        if (const std::vector<TypeId> resources = schema.candidates(words.front(), Role::Resource);
            resources.size() == 1 && schema.candidates(words.front()).empty())
            fields.push_back({{resources.front()}, {words.begin() + 1, words.end()}});
        else
            fields.push_back(resolveField(schema, query.fetches, expression.operand));
    } catch (const QueryError&) {
        return; // It is an enum's constant, or lies beyond a reference.
    }
}

} // namespace

std::vector<QueryField> fieldsInConditions(const Schema& schema, std::string_view text, const TextQuery& query)
{
    std::vector<QueryField> fields;
    for (const ExpressionSyntax& condition : parseQuery(text).conditions)
        noteConditionFields(schema, query, condition, fields);
    return fields;
}

} // namespace orrery
