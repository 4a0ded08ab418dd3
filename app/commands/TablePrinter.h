#pragma once

#include "app/commands/Output.h"
#include "ecs/query/QueryTable.h"

namespace orrery::cli {

/// Prints what `select` gives, for one moment or for frame after frame.
class TablePrinter {
public:
    enum class Form : std::uint8_t { Text, Csv, Json };

    TablePrinter(std::ostream& out, Form form) : m_out(out), m_form(form) {}

    /// Throws if a column has a name that a row needs for itself.
    void add(const WorldView& world, const QueryTable& table, std::optional<std::uint64_t> frame = {});
    void finish();

private:
    void addLine(std::vector<std::string> cells, const std::string& first);

    std::ostream& m_out;
    Form m_form;
    Table m_lines; // Text is aligned at the end.
    bool m_hasBegun = false;
    bool m_hasRows = false;
};

inline TablePrinter::Form tableForm(bool json, bool csv)
{
    if (json)
        return TablePrinter::Form::Json;
    return csv ? TablePrinter::Form::Csv : TablePrinter::Form::Text;
}

} // namespace orrery::cli
