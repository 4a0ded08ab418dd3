#include "inspector/panels/query/QueryResult.h"

#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/files/RowTables.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

namespace orrery {
namespace {

struct ResultWords {
    Q_DECLARE_TR_FUNCTIONS(QueryResult)
};

std::vector<QueryField> shownFields(const Schema& schema, const std::vector<Fetch>& fetches, std::size_t mostColumns)
{
    std::vector<QueryField> fields = leafFields(schema, fetches);
    for (const Fetch& fetch : fetches) {
        const auto isOfIt = [&fetch](const QueryField& field) { return field.fetch.type == fetch.type; };
        if (std::cmp_greater(std::ranges::count_if(fields, isOfIt), mostColumns)) {
            const auto first = std::ranges::find_if(fields, isOfIt);
            *first = {fetch, {}};
            fields.erase(std::remove_if(first + 1, fields.end(), isOfIt), fields.end());
        }
    }
    return fields;
}

void sortEntityRows(QueryResult& result, SortOrder direction, const std::stop_token& stop)
{
    const Snapshot& world = *result.world;
    if (const QueryField* field = result.fieldAt(result.sortColumn)) {
        sortRows(result.rows, world, *field, direction, stop);
    } else if (result.sortColumn == QueryResult::nameColumn) {
        sortRows(result.rows, world, FieldRef{intrinsic::name, {"value"}}, direction, stop);
    } else if (world.count(intrinsic::sourceId) != 0) {
        const auto shownId = [&world](EntityIndex index) {
            const std::string id = idText(world, world.entityAt(index));
            return world.hasAt(intrinsic::sourceId, index) ? std::optional(parseNumber(id).value_or(id)) : std::nullopt;
        };
        sortRows(result.rows, shownId, direction, stop);
    } else if (direction == SortOrder::Descending) {
        std::ranges::reverse(result.rows);
    }
}

void numberResultRows(QueryResult& result)
{
    result.rowOfIndex.assign(std::size_t{result.world->pageCount()} * pageSize, -1);
    for (std::size_t row = 0; row < result.rows.size(); ++row)
        result.rowOfIndex[result.rows[row]] = static_cast<int>(row);
}

/// Also gives the result its rows, in the same order.
void sortResultTable(QueryResult& result, QueryTable& table, SortOrder direction, const std::stop_token& stop)
{
    const std::optional<std::size_t> column = result.tableColumn(result.sortColumn);
    if (column)
        table.sort(*column, direction, stop);
    result.rows.resize(table.entities.size());
    std::ranges::transform(table.entities, result.rows.begin(), &Entity::index);
    if (column || !table.isOfEntities)
        return;
    numberResultRows(result);
    sortEntityRows(result, direction, stop);
    std::vector<std::uint32_t> order(result.rows.size());
    std::ranges::transform(result.rows, order.begin(), [&result](EntityIndex index) {
        return static_cast<std::uint32_t>(result.rowOfIndex[index]);
    });
    if (!std::ranges::is_sorted(order))
        table.reorder(order);
}

} // namespace

QueryResult QueryResult::build(SnapshotPtr world, const TextQuery& query, const Order& order, Definitions definitions,
                               const std::stop_token& stop, std::size_t mostColumns)
{
    QueryResult result;
    result.world = std::move(world);
    result.fetches = query.fetches;
    const Snapshot& snapshot = *result.world;
    const RowSet matches = selectRows(snapshot, query.filter, definitions, stop);
    result.matchCount = matches.count();
    const auto table = query.tabulate ? std::make_shared<QueryTable>(query.tabulate(snapshot, matches, stop)) : nullptr;
    result.table = table;

    if (result.listsEntities())
        result.headings = QStringList{ResultWords::tr("Entity"), ResultWords::tr("Id")};
    else
        result.sortColumn = -1;
    if (table) {
        for (const QueryColumn& column : table->columns)
            result.headings << toQt(printable(column.name));
    } else {
        result.fields = shownFields(snapshot.schema(), query.fetches, mostColumns);
        for (const QueryField& field : result.fields)
            result.headings << toQt(printable(field.text(snapshot.schema())));
    }
    if (result.headings.contains(order.column)) {
        const bool isInPlace = result.headings.value(order.section) == order.column;
        result.sortColumn = isInPlace ? order.section : static_cast<int>(result.headings.indexOf(order.column));
    }

    if (table) {
        sortResultTable(result, *table, order.direction, stop);
    } else {
        result.rows = matches.indices();
        sortEntityRows(result, order.direction, stop);
    }
    if (result.listsEntities())
        numberResultRows(result);
    return result;
}

const QueryField* QueryResult::fieldAt(int column) const
{
    const int field = column - firstFieldColumn;
    return field >= 0 && field < std::ssize(fields) ? &fields[static_cast<std::size_t>(field)] : nullptr;
}

std::optional<std::size_t> QueryResult::tableColumn(int column) const
{
    const int place = column - (listsEntities() ? firstFieldColumn : 0);
    if (!table || place < 0 || place >= std::ssize(table->columns))
        return std::nullopt;
    return static_cast<std::size_t>(place);
}

void QueryResult::writeCsv(const TextSink& sink) const
{
    if (table)
        writeTableAsCsv(*world, *table, sink);
    else
        writeFieldsAsCsv(*world, rows, fields, sink);
}

} // namespace orrery
