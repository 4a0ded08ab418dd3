#include "app/commands/Subcommands.h"

#include "app/commands/Output.h"
#include "ecs/detail/Text.h"
#include "ecs/entity/EntityNames.h"
#include "ecs/entity/Imported.h"
#include "ecs/query/TextQuery.h"
#include "inspector/sdk/ValueText.h"

#include <ostream>

namespace orrery::cli {
namespace {

void printJsonRows(std::ostream& out, const WorldView& world, const std::vector<EntityIndex>& rows)
{
    out << '[';
    for (const EntityIndex& row : rows) {
        const Entity entity = world.entityAt(row);
        Value::Object components;
        for (const TypeId type : world.componentsOf(entity))
            components.emplace_back(world.schema()[type].name, world.valueOf(entity, type).read());
        const std::string name(world.nameOf(entity));
        Value entry = Value::Object{{"id", entity},
                                    {"name", name.empty() ? Value() : Value(name)},
                                    {"parent", world.parentOf(entity)},
                                    {"components", std::move(components)}};
        for (const auto& [type, prefab] : inheritedComponents(world, entity))
            entry["inherited"][world.schema()[type].name] = world.valueOf(prefab, type).read();
        out << (&row == rows.data() ? "\n  " : ",\n  ") << valueJson(world, entry);
    }
    out << (rows.empty() ? "]\n" : "\n]\n");
}

std::string cellText(const WorldView& world, const FieldRef& field, EntityIndex row)
{
    if (world.schema()[field.type].type->size == 0)
        return world.actualType(field.type, row) ? "true" : "false";
    return valueText(world, field.at(world, row));
}

void printFieldRows(std::ostream& out, const WorldView& world, const std::vector<EntityIndex>& rows,
                    const std::vector<FieldRef>& fields, bool csv)
{
    const auto text = [csv](const std::string& cell) { return csv ? csvTextCell(cell) : cell; };
    Table table{{"id", "name", "parent"}};
    for (const FieldRef& field : fields)
        table.front().push_back(text(field.text(world.schema())));
    for (const EntityIndex row : rows) {
        const Entity entity = world.entityAt(row);
        const Entity parent = world.parentOf(entity);
        table.push_back({text(idText(world, entity)), text(std::string(world.nameOf(entity))),
                         parent.isNull() ? "" : text(idText(world, parent))});
        for (const FieldRef& field : fields) {
            const std::string cell = cellText(world, field, row);
            const Ref value = field.at(world, row);
            const bool isNumber = value && value.type->kind != Kind::String && parseNumber(cell);
            table.back().push_back(isNumber ? cell : text(cell));
        }
    }
    if (!csv) {
        printTable(out, table);
        return;
    }
    for (const std::vector<std::string>& line : table)
        out << detail::joined(line, ",") << '\n';
}

} // namespace

void query(CommandWorld& world, const QueryOptions& options, std::ostream& out)
{
    // Parsing first spares the user a long run that ends in a syntax error. Names may only exist after the run.
    withCaret(options.text, parseQuery);
    world.runFrames();
    const Snapshot& snapshot = world.world();
    const TextQuery compiled =
        withCaret(options.text, [&](const std::string& text) { return compileQuery(snapshot, text); });
    std::optional<FieldRef> sortField;
    if (options.sort)
        sortField =
            withCaret(*options.sort, [&](const std::string& text) { return resolveField(snapshot.schema(), text); });

    const RowSet matches = selectRows(snapshot, compiled.filter, world.definitions());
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
        printJsonRows(out, snapshot, rows);
    else
        printFieldRows(out, snapshot, rows, leafFields(snapshot.schema(), compiled.fetched), options.csv);
}

} // namespace orrery::cli
