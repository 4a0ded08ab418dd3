#include "app/commands/TablePrinter.h"

#include "ecs/base/Text.h"
#include "inspector/files/RowTables.h"

#include <utility>

namespace orrery::cli {

void TablePrinter::add(const WorldView& world, const QueryTable& table, std::optional<std::uint64_t> frame)
{
    const bool isFirst = !std::exchange(m_hasBegun, true);
    for (const QueryColumn& column : table.columns) {
        if ((frame && column.name == "frame") || (table.isOfEntities && column.name == "id"))
            throw Error("Each row has its own " + detail::inQuotes(column.name) +
                        R"(, so give that column another name with "as".)");
    }
    if (isFirst && m_form != Form::Json)
        addLine(tableHeadings(table, m_form == Form::Csv), frame ? "frame" : "");
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (m_form != Form::Json) {
            addLine(tableRow(world, table, row, m_form == Form::Csv), frame ? std::to_string(*frame) : "");
            continue;
        }
        Value::Object entry;
        if (frame)
            entry.emplace_back("frame", *frame);
        if (table.isOfEntities)
            entry.emplace_back("id", table.entities[row]);
        for (std::size_t column = 0; column < table.columns.size(); ++column)
            entry.emplace_back(table.columns[column].name, table.at(row, column));
        m_out << (std::exchange(m_hasRows, true) ? ",\n  " : "[\n  ") << valueJson(world, std::move(entry));
    }
}

void TablePrinter::addLine(std::vector<std::string> cells, const std::string& first)
{
    if (!first.empty())
        cells.insert(cells.begin(), first);
    if (m_form == Form::Csv)
        m_out << detail::joined(cells, ",") << '\n';
    else
        m_lines.push_back(std::move(cells));
}

void TablePrinter::finish()
{
    if (m_form == Form::Json)
        m_out << (m_hasRows ? "\n]\n" : "[]\n");
    printTable(m_out, m_lines);
}

} // namespace orrery::cli
