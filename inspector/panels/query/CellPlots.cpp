#include "inspector/panels/query/CellPlots.h"

#include "ecs/base/Text.h"
#include "ecs/world/EntityNames.h"
#include "inspector/panels/query/EntityWord.h"

namespace orrery {
namespace {

enum class OperandOwner : std::uint8_t {
    Nobody, ///< It is the same for every match.
    Match,
    Terms, ///< Only they can say where it lies.
};

OperandOwner ownerOfOperand(const QueryResult& result, const OperandSyntax& operand, Entity entity)
{
    if (operand.namesEntity)
        return OperandOwner::Nobody;
    const Schema& schema = result.world->schema();
    for (std::span words(operand.words); !words.empty(); words = words.first(words.size() - 1)) {
        const std::string name = detail::joined(words, ".");
        if (const std::vector<TypeId> types = schema.candidates(name); !types.empty()) {
            const Fetch* fetch = fetchOf(result.fetches, types.front(), operand.source);
            const std::optional<Held> held = fetch ? fetch->at(*result.world, entity.index) : std::nullopt;
            const bool isElsewhere = (fetch && !fetch->source.empty()) || (held && held->index != entity.index);
            return isElsewhere ? OperandOwner::Terms : OperandOwner::Match;
        }
        if (!schema.candidates(relationshipTypeName(name)).empty() || !schema.candidates(name, Role::Intrinsic).empty())
            return OperandOwner::Terms;
    }
    return OperandOwner::Nobody;
}

/// Makes each field of the match one of that entity. False if the expression cannot do without the terms.
bool pinToEntity(const QueryResult& result, ExpressionSyntax& expression, Entity entity, const std::string& word)
{
    OperandSyntax& operand = expression.operand;
    const OperandOwner owner = ownerOfOperand(result, operand, entity);
    if (owner == OperandOwner::Match) {
        operand.words.insert(operand.words.begin(), word);
        operand.namesEntity = true;
        operand.source.clear();
    }
    return owner != OperandOwner::Terms && std::ranges::all_of(expression.operands, [&](ExpressionSyntax& part) {
               // One word beside a comparison may be an enum's constant that is called like a component.
               const bool isDoubtful = expression.op == ExpressionSyntax::Op::Compare &&
                                       part.operand.words.size() == 1 &&
                                       ownerOfOperand(result, part.operand, entity) != OperandOwner::Nobody;
               return !isDoubtful && pinToEntity(result, part, entity, word);
           });
}

ColumnSyntax plottedColumn(const QueryResult& result, int column)
{
    ColumnSyntax plotted;
    if (const std::optional<std::size_t> place = result.tableColumn(column)) {
        plotted = *std::ranges::find(result.syntax.columns, result.table->columns[*place].name, &ColumnSyntax::heading);
        plotted.written.clear();
        return plotted;
    }
    const Schema& schema = result.world->schema();
    const QueryField& field = *result.fieldAt(column);
    plotted.value = parseExpression(field.text(schema));
    if (const Type& type = field.type(schema); type.size == 0 || type.kind == Kind::Opaque)
        plotted.value = ExpressionSyntax::of(ExpressionSyntax::Op::Has, {plotted.value});
    return plotted;
}

} // namespace

bool canPlotColumn(const QueryResult& result, int column)
{
    const std::optional<std::size_t> place = result.tableColumn(column);
    return place ? !result.table->columns[*place].isKey : result.fieldAt(column) != nullptr;
}

std::string cellPlotQuery(const QueryResult& result, int column, Entity entity)
{
    if (!canPlotColumn(result, column) || (result.listsEntities() && !result.world->isAlive(entity)))
        return {};
    QuerySyntax query = result.syntax;
    query.columns = {plottedColumn(result, column)};
    if (!result.listsEntities())
        return toText(query);

    const std::string word = entityWord(*result.world, entity);
    ColumnSyntax& plotted = query.columns.front();
    if (!plotted.name.empty())
        plotted.name = entityLabel(*result.world, entity) + ' ' + plotted.name;
    query.conditions.clear();
    if (ExpressionSyntax pinned = plotted.value; pinToEntity(result, pinned, entity, word)) {
        plotted.value = std::move(pinned);
        query.terms.clear();
    } else {
        TermSyntax& term = query.terms.emplace_back();
        term.op = TermSyntax::Op::Is;
        term.source.entity = EntitySyntax::match();
        term.target = {EntitySyntax::Kind::Named, word};
    }
    return toText(query);
}

} // namespace orrery
