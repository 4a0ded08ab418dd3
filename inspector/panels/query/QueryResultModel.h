#pragma once

#include "inspector/panels/query/QueryResult.h"
#include "inspector/sdk/Session.h"
#include "inspector/widgets/EditableValues.h"
#include "inspector/widgets/EntityRows.h"

namespace orrery {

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

    [[nodiscard]] const QueryField* fieldAt(int column) const { return m_result.fieldAt(column); }

    /// With every digit and letter.
    [[nodiscard]] QString fullText(const QModelIndex& index) const;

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

    /// What plots the first of the cells. Null if nothing does.
    [[nodiscard]] QMimeData* mimeData(const QModelIndexList& indexes) const override;
    [[nodiscard]] QStringList mimeTypes() const override;

private:
    [[nodiscard]] QVariant computedData(const Value& value, int role) const;
    [[nodiscard]] QVariant background(TypeId type, bool isHeld, bool hasChanged) const;
    [[nodiscard]] QVariant fieldData(const QueryField& field, Entity entity, int role) const;

    Session& m_session;
    bool m_isTinted;
    QueryResult m_result;
    int m_rowCount = 0;
};

} // namespace orrery
