#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/EntityNames.h"
#include "inspector/files/RowTables.h"
#include "inspector/sdk/ValueText.h"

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

} // namespace

void query(CommandWorld& world, const QueryOptions& options, std::ostream& out)
{
    // Parsing first spares the user a long run that ends in a syntax error. Names may only exist after the run.
    const bool hasConditions = !withCaret(options.text, parseQuery).conditions.empty();
    world.runFrames();
    const Snapshot& snapshot = world.world();
    const TextQuery compiled =
        withCaret(options.text, [&](const std::string& text) { return compileQuery(snapshot, text); });
    std::optional<QueryField> sortField;
    if (options.sort)
        sortField = withCaret(*options.sort, [&](const std::string& text) {
            return resolveField(snapshot.schema(), compiled.fetches, parseOperand(text));
        });

    const RowSet matches = selectRows(snapshot, compiled.filter, world.definitions());
    if (hasConditions || !options.count)
        noteGuesses(snapshot.schema(), compiled.fetched);
    if (options.count) {
        out << matches.count() << '\n';
        return;
    }
    std::vector<EntityIndex> rows = matches.indices();
    if (sortField)
        sortRows(rows, snapshot, *sortField, options.descending ? SortOrder::Descending : SortOrder::Ascending);
    else if (options.descending)
        std::ranges::reverse(rows);
    if (options.limit && *options.limit < rows.size()) {
        report("note", "showing " + std::to_string(*options.limit) + " of " + std::to_string(rows.size()) + " matches");
        rows.resize(*options.limit);
    }
    if (world.options().json)
        writeRowsAsJson(snapshot, rows, [&out](std::string_view piece) { out << piece; });
    else
        printFieldRows(out, snapshot, rows, leafFields(snapshot.schema(), compiled.fetches), options.csv);
}

} // namespace orrery::cli
