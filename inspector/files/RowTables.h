#pragma once

#include "ecs/query/Fetch.h"
#include "ecs/query/QueryTable.h"
#include "ecs/serial/WorldFile.h"

class QAbstractItemModel;

/// Tables as text, for terminals and for CSV.
namespace orrery {

/// Quotes a cell as RFC 4180 asks, and puts an apostrophe before text that a spreadsheet would run as a formula.
std::string csvTextCell(const std::string& text);

/// Gives the headings, and then each entity's id, name, parent and fields, in full.
void forEachFieldRow(const WorldView& world, std::span<const EntityIndex> rows, std::span<const QueryField> fields,
                     bool asCsv, const std::function<void(std::vector<std::string>)>& visit);

void writeFieldsAsCsv(const WorldView& world, std::span<const EntityIndex> rows, std::span<const QueryField> fields,
                      const TextSink& sink);

/// The headings of what `select` gives. A row that is an entity begins with its id and its name.
std::vector<std::string> tableHeadings(const QueryTable& table, bool asCsv);
std::vector<std::string> tableRow(const WorldView& world, const QueryTable& table, std::size_t row, bool asCsv);
void writeTableAsCsv(const WorldView& world, const QueryTable& table, const TextSink& sink);

/// A list with each entity's id, name, parent and components, and those that it inherits.
void writeRowsAsJson(const WorldView& world, std::span<const EntityIndex> rows, const TextSink& sink);

/// The cells as a view shows them, also those of closed rows. A tree gets a first column with each row's depth.
void writeModelAsCsv(const QAbstractItemModel& model, const TextSink& sink);

} // namespace orrery
