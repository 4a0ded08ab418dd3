#pragma once

#include "inspector/panels/inspect/LastWrites.h"
#include "inspector/panels/inspect/ValueRows.h"
#include "inspector/sdk/Session.h"
#include "inspector/widgets/EditableValues.h"

#include <QAbstractItemModel>

namespace orrery {

/// The components of one entity, then those that it inherits, or the resources, down to their last field.
/// Each pair of a relationship has a row of its own, and a small variant has no rows under it.
/// Nodes are made when a view first asks for them, so a long list costs nothing until it is opened.
class ValueTreeModel final : public QAbstractItemModel, public EditableValues {
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        NameColumn,
        ValueColumn,
        WasColumn,
        TypeColumn,
        ActionColumn,
        SetByColumn,
        ColumnCount
    };
    enum class Action : std::uint8_t {
        Follow,
        GoToDeath,
        AppendElement,
        RemoveElement,
        RemoveComponent,
        Override,
        GoToPrefab,
        CorrectType,
        ShowHistory,
        ShowCauses,
        FindOrigin,
        Watch,
        Plot,
        PlotPresence
    };

    explicit ValueTreeModel(Session& session) : m_session(session) {}

    /// An empty `entity` stands for the resources. Rows stay in place while the subject stays the same.
    void show(const Moment& moment, std::optional<Entity> entity);
    void clear();

    /// They are shown while they are of the entity on show.
    void setLastWrites(std::shared_ptr<const LastWrites> writes) { m_writes = std::move(writes); }

    [[nodiscard]] bool isPair(const QModelIndex& index) const { return nodeAt(index).pair.has_value(); }
    [[nodiscard]] const Snapshot& world() const override { return *m_world; }
    [[nodiscard]] Ref refAt(const QModelIndex& index) const override { return nodeAt(index).ref; }
    [[nodiscard]] QString fieldName(const QModelIndex& index) const override;
    [[nodiscard]] bool reachesOthers(const QModelIndex& index) const override
    {
        return !othersFor(nodeAt(index)).empty();
    }
    void setValue(const QModelIndex& index, Value value) override;

    /// What can be done with a row besides editing it. The first is shown in the action column.
    [[nodiscard]] std::vector<Action> actionsAt(const QModelIndex& index) const;
    void perform(Action action, const QModelIndex& index);
    static QString actionText(Action action);
    static QIcon actionIcon(Action action);

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override { return ColumnCount; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    [[nodiscard]] QStringList mimeTypes() const override;
    [[nodiscard]] QMimeData* mimeData(const QModelIndexList& indexes) const override;

private:
    struct Node {
        Node* parent = nullptr;
        int row = 0;
        TypeId type = {};
        Ref ref = {};
        int childCount = 0;
        mutable std::map<int, std::unique_ptr<Node>> children = {};
        Entity prefab = {};                   ///< Null unless the value is inherited.
        std::optional<std::size_t> pair = {}; ///< For a top-level row that is one element of a relationship's list.
    };

    [[nodiscard]] const Node& nodeAt(const QModelIndex& index) const;
    [[nodiscard]] QModelIndex indexOfNode(const Node& node, int column = NameColumn) const;
    [[nodiscard]] bool isTopLevel(const Node& node) const { return node.parent == &m_root; }
    [[nodiscard]] FieldPath pathOf(const Node& node) const;
    [[nodiscard]] Subject subjectOf(const Node& node) const;

    /// Empty unless the last step changed the value.
    [[nodiscard]] std::optional<QString> oldText(const Node& node) const;
    [[nodiscard]] QVariant valueData(const Node& node, int role) const;
    [[nodiscard]] QVariant setByData(const Node& node, int role) const;

    /// The rest of the selection that has that field. Pairs differ from entity to entity, so they have none.
    [[nodiscard]] std::vector<Entity> othersFor(const Node& node) const;
    [[nodiscard]] QVariant actionData(const QModelIndex& index, int role) const;
    [[nodiscard]] QString fieldsHint(const Node& node) const;
    [[nodiscard]] QString toolTip(const Node& node) const;
    void removeTopLevel(int row);
    void insertTopLevel(int row, const ComponentRow& part);
    static Ref targetOf(const Node& pair);
    static Entity referenceAt(const Node& node);
    void editList(Action action, const Node& node);
    [[nodiscard]] QVariant typeData(const Node& node, int role) const;
    [[nodiscard]] QVariant nameData(const Node& node, int role) const;
    [[nodiscard]] bool isGuess(const Node& node) const;
    void renumberTopLevel();
    void rebind(Node& node, const Ref& ref);

    Session& m_session;
    SnapshotPtr m_world;
    MomentPtr m_before;
    MomentPtr m_recorded;
    std::shared_ptr<const ScriptPause> m_pause;
    std::shared_ptr<const LastWrites> m_writes;
    std::optional<Entity> m_entity;
    Node m_root;
    std::vector<std::unique_ptr<Node>> m_topLevel;
};

} // namespace orrery
