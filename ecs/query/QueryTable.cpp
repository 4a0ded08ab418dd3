#include "ecs/query/QueryTable.h"

#include <algorithm>
#include <numeric>

namespace orrery {

void QueryTable::reorder(std::span<const std::uint32_t> rows)
{
    Value::List keptCells;
    std::vector<Entity> keptEntities;
    keptCells.reserve(rows.size() * columns.size());
    keptEntities.reserve(isOfEntities ? rows.size() : 0);
    for (const std::uint32_t row : rows) {
        std::ranges::copy(std::span(cells).subspan(row * columns.size(), columns.size()),
                          std::back_inserter(keptCells));
        if (isOfEntities)
            keptEntities.push_back(entities[row]);
    }
    cells = std::move(keptCells);
    entities = std::move(keptEntities);
}

void QueryTable::sort(std::size_t column, SortOrder order, const std::stop_token& stop)
{
    const std::vector<Constant>& constants = columns[column].type->constants;
    const auto keyOf = [&](std::uint32_t row) -> std::optional<Value> {
        const Value& cell = at(row, column);
        const auto* name = cell.as<std::string>();
        if (const auto constant = name ? std::ranges::find(constants, *name, &Constant::name) : constants.end();
            constant != constants.end())
            return constant->value;
        return cell.isNull() ? std::nullopt : std::optional(cell);
    };
    std::vector<std::uint32_t> rows(rowCount());
    std::iota(rows.begin(), rows.end(), 0U);
    sortRows(rows, keyOf, order, stop);
    reorder(rows);
}

} // namespace orrery
