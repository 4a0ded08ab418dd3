#pragma once

#include "inspector/panels/entities/EntityTree.h"
#include "inspector/sdk/Session.h"
#include "inspector/widgets/EntityRows.h"

namespace orrery {

/// Renaming and dropping only ask the session for an edit; the rows change when the next tree arrives.
class EntityTreeModel final : public QAbstractItemModel, public EntityRows {
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, IdColumn, ColumnCount };

    explicit EntityTreeModel(Session& session) : m_session(session) {}

    /// Rows follow their entities, so that what is expanded, current or being edited stays so.
    /// The caller is left with the old tree.
    void swapTree(EntityTree& tree);
    void clear();

    [[nodiscard]] const EntityTree& tree() const { return m_tree; }
    [[nodiscard]] Entity entityAt(const QModelIndex& index) const override { return nodeAt(index).entity; }
    [[nodiscard]] QModelIndex indexOfEntity(Entity entity) const override { return indexOfNode(m_tree.find(entity)); }
    [[nodiscard]] QModelIndex indexOfNode(int position, int column = NameColumn) const;
    void addEntitiesOf(const QItemSelectionRange& rows, std::vector<Entity>& entities) const override;

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override { return ColumnCount; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

    [[nodiscard]] Qt::DropActions supportedDropActions() const override { return Qt::MoveAction; }
    [[nodiscard]] QStringList mimeTypes() const override;
    [[nodiscard]] QMimeData* mimeData(const QModelIndexList& indexes) const override;
    bool dropMimeData(const QMimeData* data, Qt::DropAction action, int row, int column,
                      const QModelIndex& parent) override;

private:
    [[nodiscard]] const EntityTree::Node& nodeAt(const QModelIndex& index) const;

    [[nodiscard]] QString toolTip(Entity entity) const;
    [[nodiscard]] QVariant groupData(const QModelIndex& index, int role) const;

    Session& m_session;
    EntityTree m_tree;
};

} // namespace orrery
