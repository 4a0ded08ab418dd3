#include "inspector/files/RowTables.h"

#include "ecs/base/Text.h"
#include "ecs/world/ComponentLists.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Prefabs.h"
#include "inspector/sdk/ValueText.h"

#include <QAbstractItemModel>

namespace orrery {
namespace {

std::string csvCell(const std::string& text)
{
    if (text.find_first_of(",\"\r\n") == std::string::npos)
        return text;
    std::string cell = "\"";
    for (const char byte : text)
        cell.append(byte == '"' ? 2 : 1, byte);
    return cell + '"';
}

std::string cellText(const WorldView& world, const QueryField& field, EntityIndex row)
{
    if (world.schema()[field.fetch.type].type->size == 0)
        return field.fetch.at(world, row) ? "true" : "false";
    return valueText(world, field.at(world, row));
}

std::string shownAsCsv(const QVariant& shown)
{
    const std::string text = shown.toString().toStdString();
    return parseNumber(text) ? text : csvTextCell(text);
}

void writeRowsUnder(const QAbstractItemModel& model, const QModelIndex& parent, std::optional<int> depth,
                    const TextSink& sink)
{
    for (int row = 0; row < model.rowCount(parent); ++row) {
        std::vector<std::string> cells(depth ? 1 : 0, std::to_string(depth.value_or(0)));
        for (int column = 0; column < model.columnCount(parent); ++column)
            cells.push_back(shownAsCsv(model.index(row, column, parent).data()));
        sink(detail::joined(cells, ",") + '\n');
        if (depth)
            writeRowsUnder(model, model.index(row, 0, parent), *depth + 1, sink);
    }
}

} // namespace

std::string csvTextCell(const std::string& text)
{
    // Line breaks are data that CSV can carry; other control characters could steer a terminal.
    std::string safe;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        safe.append(start == 0 ? "" : "\n").append(printable(std::string_view(text).substr(start, end - start)));
        start = end + 1;
    }
    const std::string_view visible = detail::trimmed(safe);
    const bool looksLikeFormula =
        !visible.empty() && std::string_view("=+-@").find(visible.front()) != std::string_view::npos;
    return csvCell(looksLikeFormula ? '\'' + safe : safe);
}

void forEachFieldRow(const WorldView& world, std::span<const EntityIndex> rows, std::span<const QueryField> fields,
                     bool asCsv, const std::function<void(std::vector<std::string>)>& visit)
{
    const auto text = [asCsv](const std::string& cell) { return asCsv ? csvTextCell(cell) : cell; };
    const auto spell = asCsv ? idText : shownId; // Programs get the file's own ids, as in JSON.
    std::vector<std::string> headings{"id", "name", "parent"};
    for (const QueryField& field : fields)
        headings.push_back(text(field.text(world.schema())));
    visit(std::move(headings));
    std::vector<QueryField> remembering(fields.begin(), fields.end());
    for (QueryField& field : remembering)
        field.fetch.remember();
    for (const EntityIndex row : rows) {
        const Entity entity = world.entityAt(row);
        const Entity parent = world.parentOf(entity);
        std::vector<std::string> cells{text(spell(world, entity)), text(std::string(world.nameOf(entity))),
                                       parent.isNull() ? "" : text(spell(world, parent))};
        for (const QueryField& field : remembering) {
            const Ref value = field.at(world, row);
            const bool isReference = value && value.type->kind == Kind::Entity;
            const std::string cell =
                isReference ? spell(world, *static_cast<const Entity*>(value.data)) : cellText(world, field, row);
            const bool isNumber = value && value.type->kind != Kind::String && parseNumber(cell);
            cells.push_back(isNumber ? cell : text(cell));
        }
        visit(std::move(cells));
    }
}

void writeFieldsAsCsv(const WorldView& world, std::span<const EntityIndex> rows, std::span<const QueryField> fields,
                      const TextSink& sink)
{
    forEachFieldRow(world, rows, fields, true,
                    [&sink](const std::vector<std::string>& cells) { sink(detail::joined(cells, ",") + '\n'); });
}

std::vector<std::string> tableHeadings(const QueryTable& table, bool asCsv)
{
    std::vector<std::string> headings;
    if (table.isOfEntities)
        headings = {"id", "name"};
    for (const QueryColumn& column : table.columns)
        headings.push_back(asCsv ? csvTextCell(column.name) : column.name);
    return headings;
}

std::vector<std::string> tableRow(const WorldView& world, const QueryTable& table, std::size_t row, bool asCsv)
{
    const auto cellOf = [&](const Value& value) {
        if (value.isNumber() || value.isNull())
            return value.isNull() ? std::string() : numberText(value);
        std::string text;
        if (const auto* entity = value.as<Entity>())
            text = asCsv ? idText(world, *entity) : referenceText(world, *entity).toStdString();
        else
            text = value.as<std::string>() ? *value.as<std::string>() : valueJson(world, value);
        return asCsv ? csvTextCell(text) : text;
    };
    std::vector<std::string> cells;
    if (table.isOfEntities)
        cells = {cellOf((asCsv ? idText : shownId)(world, table.entities[row])),
                 cellOf(std::string(world.nameOf(table.entities[row])))};
    for (std::size_t column = 0; column < table.columns.size(); ++column)
        cells.push_back(cellOf(table.at(row, column)));
    return cells;
}

void writeTableAsCsv(const WorldView& world, const QueryTable& table, const TextSink& sink)
{
    sink(detail::joined(tableHeadings(table, true), ",") + '\n');
    for (std::size_t row = 0; row < table.rowCount(); ++row)
        sink(detail::joined(tableRow(world, table, row, true), ",") + '\n');
}

void writeRowsAsJson(const WorldView& world, std::span<const EntityIndex> rows, const TextSink& sink)
{
    ComponentLists lists(world);
    Inheritance inheritance(world);
    sink("[");
    for (const EntityIndex& row : rows) {
        const Entity entity = world.entityAt(row);
        Value::Object components;
        for (const TypeId type : lists.of(row))
            components.emplace_back(world.schema()[type].name, world.valueOf(entity, type).read());
        const std::string name(world.nameOf(entity));
        Value entry = Value::Object{{"id", entity},
                                    {"name", name.empty() ? Value() : Value(name)},
                                    {"parent", world.parentOf(entity)},
                                    {"components", std::move(components)}};
        for (const auto& [type, prefab] : inheritance.of(entity))
            entry["inherited"][world.schema()[type].name] = world.valueOf(prefab, type).read();
        sink((&row == rows.data() ? "\n  " : ",\n  ") + valueJson(world, entry));
    }
    sink(rows.empty() ? "]\n" : "\n]\n");
}

void writeModelAsCsv(const QAbstractItemModel& model, const TextSink& sink)
{
    bool isTree = false;
    for (int row = 0; row < model.rowCount() && !isTree; ++row)
        isTree = model.hasChildren(model.index(row, 0));
    std::vector<std::string> headings(isTree ? 1 : 0, "depth");
    for (int column = 0; column < model.columnCount(); ++column)
        headings.push_back(shownAsCsv(model.headerData(column, Qt::Horizontal)));
    sink(detail::joined(headings, ",") + '\n');
    writeRowsUnder(model, {}, isTree ? std::optional(0) : std::nullopt, sink);
}

} // namespace orrery
