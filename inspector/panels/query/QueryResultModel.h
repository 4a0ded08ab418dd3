#pragma once

#include "ecs/query/Explain.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/RecordedMoment.h"
#include "inspector/sdk/Session.h"
#include "inspector/widgets/EditableValues.h"
#include "inspector/widgets/EntityRows.h"

namespace orrery {

/// Every match of a query in one snapshot, in order. Built off the GUI thread.
struct QueryResult {
    struct Order {
        QString column; ///< By its heading; any that the result lacks means by id.
        SortOrder direction = SortOrder::Ascending;
    };

    static constexpr int nameColumn = 0;
    static constexpr int idColumn = 1;
    static constexpr int firstFieldColumn = 2;

    SnapshotPtr world;
    QStringList headings;
    MomentPtr before;                      ///< What changed values are told by; may be null.
    std::vector<Elimination> eliminations; ///< Only when nothing matches.
    std::vector<QueryField> fields;
    std::vector<EntityIndex> rows;
    std::vector<int> rowOfIndex; ///< -1 for an entity that did not match.
    int sortColumn = idColumn;

    /// A component with more fields than `mostColumns` gets one column, which sums it up.
    static QueryResult build(SnapshotPtr world, const TextQuery& query, const Order& order, Definitions definitions,
                             const std::stop_token& stop = {}, std::size_t mostColumns = SIZE_MAX);
};

/// A field that an entity itself holds can be edited in its cell.
class QueryResultModel final : public QAbstractTableModel, public EntityRows, public EditableValues {
    Q_OBJECT

public:
    /// A tinted one gives each component that is there its colour, and its heading two lines.
    QueryResultModel(Session& session, bool isTinted) : m_session(session), m_isTinted(isTinted) {}

    /// While the columns stay the same, so does the view's scroll position. The caller is left with the old result.
    void swapResult(QueryResult& result);
    void clear();

    [[nodiscard]] const QueryResult& result() const { return m_result; }
    [[nodiscard]] bool holdsNumbers(int column) const;
    [[nodiscard]] Entity entityAt(const QModelIndex& index) const override;
    [[nodiscard]] QModelIndex indexOfEntity(Entity entity) const override;
    void addEntitiesOf(const QItemSelectionRange& rows, std::vector<Entity>& entities) const override;

    /// Null in the columns of names and ids.
    [[nodiscard]] const QueryField* fieldAt(int column) const;

    /// Where the cell's value lies, if its entity holds it itself.
    [[nodiscard]] std::optional<FieldRef> ownFieldAt(const QModelIndex& index) const;

    [[nodiscard]] const Snapshot& world() const override { return *m_result.world; }
    [[nodiscard]] Ref refAt(const QModelIndex& index) const override;
    [[nodiscard]] QString fieldName(const QModelIndex& index) const override;
    [[nodiscard]] bool reachesOthers(const QModelIndex& index) const override;
    void setValue(const QModelIndex& index, Value value) override;

    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QVariant background(TypeId type, bool isHeld, bool hasChanged) const;
    [[nodiscard]] QVariant fieldData(const QueryField& field, Entity entity, int role) const;

    Session& m_session;
    bool m_isTinted;
    QueryResult m_result;
    int m_rowCount = 0;
};

} // namespace orrery
