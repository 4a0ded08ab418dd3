#include "app/commands/Subcommands.h"
#include "app/commands/TablePrinter.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/EntityNames.h"
#include "inspector/files/RowTables.h"
#include "inspector/sdk/ValueText.h"

#include <numeric>
#include <ostream>

namespace orrery::cli {
namespace {

void printFieldRows(std::ostream& out, const WorldView& world, const std::vector<EntityIndex>& rows,
                    const std::vector<QueryField>& fields, bool csv)
{
    if (csv) {
        writeFieldsAsCsv(world, rows, fields, [&out](std::string_view piece) { out << piece; });
        return;
    }
    Table table;
    forEachFieldRow(world, rows, fields, false,
                    [&table](std::vector<std::string> cells) { table.push_back(std::move(cells)); });
    printTable(out, table);
}

/// Puts the rows in the order that is asked for, and drops those beyond the limit.
void finishOrder(std::vector<std::uint32_t>& rows, const QueryOptions& options)
{
    if (!options.sort && options.descending)
        std::ranges::reverse(rows);
    if (options.limit && *options.limit < rows.size()) {
        report("note", "showing " + std::to_string(*options.limit) + " of " + std::to_string(rows.size()) + " matches");
        rows.resize(*options.limit);
    }
}

SortOrder orderOf(const QueryOptions& options)
{
    return options.descending ? SortOrder::Descending : SortOrder::Ascending;
}

/// The query's table with one more column, by which it is sorted.
QueryTable sortedByExpression(const Snapshot& world, QuerySyntax syntax, const RowSet& matches,
                              const QueryOptions& options, const Past& past)
{
    return withCaret(options.sort.value_or(""), [&](const std::string& text) {
        syntax.columns.push_back({parseExpression(text), "--sort"});
        QueryTable table = compileQuery(world, syntax, past).tabulate(world, matches, {});
        table.sort(table.columns.size() - 1, orderOf(options));
        return table;
    });
}

/// Those sort quickest, and a generic type's name needs no backticks there.
std::optional<QueryField> plainField(const Snapshot& world, const TextQuery& query, const std::string& text)
try {
    return resolveField(world.schema(), query.fetches, parseOperand(text));
} catch (const QueryError&) {
    return std::nullopt;
}

/// The one that has that heading, or that text.
std::optional<std::size_t> columnCalled(const QuerySyntax& syntax, const QueryTable& table, const std::string& text)
{
    std::string heading = text;
    for (const std::vector<ColumnSyntax>* columns : {&syntax.columns, &syntax.groups}) {
        for (const ColumnSyntax& column : *columns)
            heading = column.written == text ? column.heading() : heading;
    }
    const auto found = std::ranges::find(table.columns, heading, &QueryColumn::name);
    return found == table.columns.end() ? std::nullopt
                                        : std::optional(static_cast<std::size_t>(found - table.columns.begin()));
}

QueryTable withoutLastColumn(QueryTable table)
{
    std::size_t position = 0;
    std::erase_if(table.cells,
                  [&position, width = table.columns.size()](const Value&) { return ++position % width == 0; });
    table.columns.pop_back();
    return table;
}

} // namespace

void query(CommandWorld& world, const QueryOptions& options, std::ostream& out)
{
    // Parsing first spares the user a long run that ends in a syntax error. Names may only exist after the run.
    const QuerySyntax syntax = withCaret(options.text, parseQuery);
    QuerySyntax withSort = syntax;
    try {
        withSort.conditions.push_back(parseExpression(options.sort.value_or("0")));
    } catch (const QueryError&) {
        withSort = syntax; // It may be a column's name.
    }
    const Past past = world.runFramesKeeping(withSort.reach());
    const Snapshot& snapshot = world.world();
    const TextQuery compiled =
        withCaret(options.text, [&](const std::string&) { return compileQuery(snapshot, syntax, past); });
    const RowSet matches = withCaret(
        options.text, [&](const std::string&) { return selectRows(snapshot, compiled.filter, world.definitions()); });
    if (!syntax.conditions.empty() || !options.count)
        noteGuesses(snapshot.schema(),
                    syntax.conditions.empty() && syntax.columns.empty() ? compiled.fetched : compiled.involved);
    if (options.count) {
        out << matches.count() << '\n';
        return;
    }
    if (compiled.tabulate) {
        QueryTable table =
            withCaret(options.text, [&](const std::string&) { return compiled.tabulate(snapshot, matches, {}); });
        if (const std::optional<std::size_t> column =
                options.sort ? columnCalled(syntax, table, *options.sort) : std::nullopt)
            table.sort(*column, orderOf(options));
        else if (options.sort)
            table = withoutLastColumn(sortedByExpression(snapshot, syntax, matches, options, past));
        std::vector<std::uint32_t> order(table.rowCount());
        std::iota(order.begin(), order.end(), 0U);
        finishOrder(order, options);
        table.reorder(order);
        TablePrinter printer(out, tableForm(world.options().json, options.csv));
        printer.add(snapshot, table);
        printer.finish();
        return;
    }
    std::vector<EntityIndex> rows = matches.indices();
    if (const std::optional<QueryField> field =
            options.sort ? plainField(snapshot, compiled, *options.sort) : std::nullopt) {
        sortRows(rows, snapshot, *field, orderOf(options));
    } else if (options.sort) {
        const QueryTable sorted = sortedByExpression(snapshot, syntax, matches, options, past);
        if (!sorted.isOfEntities)
            throw Error("--sort " + *options.sort + " is not a value that each entity has.");
        std::ranges::transform(sorted.entities, rows.begin(), &Entity::index);
    }
    finishOrder(rows, options);
    if (world.options().json)
        writeRowsAsJson(snapshot, rows, [&out](std::string_view piece) { out << piece; });
    else
        printFieldRows(out, snapshot, rows, leafFields(snapshot.schema(), compiled.fetches), options.csv);
}

} // namespace orrery::cli
