#pragma once

#include "ecs/query/Explain.h"
#include "ecs/query/TextQuery.h"
#include "ecs/serial/WorldFile.h"
#include "ecs/world/RecordedMoment.h"

#include <QStringList>

namespace orrery {

/// What a query gives in one snapshot, in order: every match, or its totals. Built off the GUI thread.
struct QueryResult {
    struct Order {
        QString column; ///< By its heading; any that the result lacks means by id, and leaves totals as they come.
        SortOrder direction = SortOrder::Ascending;
        int section = 0; ///< Decides between columns with the same heading.
    };

    // These are for a result that lists entities.
    static constexpr int nameColumn = 0;
    static constexpr int idColumn = 1;
    static constexpr int firstFieldColumn = 2;

    SnapshotPtr world;
    QuerySyntax syntax; ///< What its cells are plotted by.
    std::vector<Fetch> fetches;
    QStringList headings;
    MomentPtr before;                      ///< What changed values are told by; may be null.
    std::vector<Elimination> eliminations; ///< Only when nothing matches.
    std::size_t matchCount = 0;
    std::vector<QueryField> fields;          ///< Without `select`.
    std::shared_ptr<const QueryTable> table; ///< With `select`.
    std::vector<EntityIndex> rows;
    std::vector<int> rowOfIndex; ///< -1 for an entity that did not match.
    int sortColumn = idColumn;   ///< -1 for none.

    /// A component with more fields than `mostColumns` gets one column, which sums it up. Throws NoAnswer.
    static QueryResult build(SnapshotPtr world, const TextQuery& query, const Order& order, Definitions definitions,
                             const std::stop_token& stop = {}, std::size_t mostColumns = SIZE_MAX);

    [[nodiscard]] bool listsEntities() const { return !table || table->isOfEntities; }
    [[nodiscard]] std::size_t rowCount() const { return table ? table->rowCount() : rows.size(); }

    /// Null for a column of any other kind.
    [[nodiscard]] const QueryField* fieldAt(int column) const;

    /// The place in `table` of a column that has one.
    [[nodiscard]] std::optional<std::size_t> tableColumn(int column) const;

    /// Every row, with every digit.
    void writeCsv(const TextSink& sink) const;
};

} // namespace orrery
