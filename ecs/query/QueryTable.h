#pragma once

#include "ecs/query/FieldRef.h"

namespace orrery {

struct QueryColumn {
    std::string name;
    TypePtr type;       ///< A field's own type. A computed integer has `i64`, though it may be as large as a `u64`.
    bool isKey = false; ///< It follows `by`.
};

/// What `select` gives. The keys of groups come first.
struct QueryTable {
    std::vector<QueryColumn> columns;
    bool isOfEntities = false;    ///< Otherwise a row has totals, or values that are the same for every entity.
    std::vector<Entity> entities; ///< One for each row, if it is.
    Value::List cells;            ///< Row by row. An enum is its name, and what is not there is null.

    [[nodiscard]] std::size_t rowCount() const { return columns.empty() ? 0 : cells.size() / columns.size(); }
    [[nodiscard]] const Value& at(std::size_t row, std::size_t column) const
    {
        return cells[(row * columns.size()) + column];
    }

    /// Keeps these rows, in this order.
    void reorder(std::span<const std::uint32_t> rows);
    /// Stable, and in the order of `sortRows`.
    void sort(std::size_t column, SortOrder order, const std::stop_token& stop = {});
};

} // namespace orrery
