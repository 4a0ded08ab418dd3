#pragma once

#include "ecs/base/Entity.h"

#include <QAbstractItemModel>
#include <QIcon>

#include <functional>
#include <map>
#include <memory>

namespace orrery {

/// A row of a read-only tree. Children are made when a view first asks, so a long list costs nothing until opened.
struct OutlineRow {
    enum class Tone : std::uint8_t { Plain, Heading, Muted, Good, Warning, Bad };
    using Action = std::pair<QString, std::function<void()>>;

    QStringList cells = {}; ///< Plain text. A single cell spans all columns.
    Tone tone = Tone::Plain;
    Entity entity = {};                 ///< Clicking the row selects it.
    std::function<void()> onClick = {}; ///< Runs after that.
    std::vector<Action> actions = {};   ///< For the context menu.
    QIcon icon = {};

    std::size_t childCount = 0;
    std::function<OutlineRow(std::size_t)> childAt = {};

    /// Very many children are put in numbered groups, since a view lays out every row that it could show.
    /// Their numbers count on from `before`.
    OutlineRow& withChildren(std::size_t count, std::function<OutlineRow(std::size_t)> make, std::size_t before = 0);
    OutlineRow& withChildren(std::vector<OutlineRow> rows);

    /// One child for each item, made by `make(item)`.
    template <class Item, class Make>
    OutlineRow& withChildrenOf(std::vector<Item> items, Make make)
    {
        const auto kept = std::make_shared<const std::vector<Item>>(std::move(items));
        return withChildren(kept->size(), [kept, make = std::move(make)](std::size_t i) { return make((*kept)[i]); });
    }

    /// How many of that many children each of the topmost groups has; 1 if there are no groups.
    static std::size_t groupSizeFor(std::size_t count);

    /// "Events (3)".
    static OutlineRow heading(const QString& title, std::size_t count);
};

/// Shows the children of one row. Rows keep their places from one outline to the next, and so stay expanded.
class OutlineModel final : public QAbstractItemModel {
    Q_OBJECT

public:
    explicit OutlineModel(QStringList headings) : m_headings(std::move(headings)) {}

    void show(OutlineRow root);
    [[nodiscard]] const OutlineRow& rowAt(const QModelIndex& index) const { return nodeAt(index).content; }

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override
    {
        return static_cast<int>(m_headings.size());
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    bool setHeaderData(int section, Qt::Orientation orientation, const QVariant& value, int role) override;

private:
    struct Node {
        const Node* parent = nullptr;
        int row = 0;
        OutlineRow content = {};
        int childCount = 0;
        mutable std::map<int, std::unique_ptr<Node>> children = {};
    };

    [[nodiscard]] const Node& nodeAt(const QModelIndex& index) const;
    [[nodiscard]] QModelIndex indexOfNode(const Node& node) const;
    /// Whether the row must be painted again. Most stay the same from frame to frame.
    bool rebind(Node& node, OutlineRow content);

    QStringList m_headings;
    Node m_root;
};

} // namespace orrery
