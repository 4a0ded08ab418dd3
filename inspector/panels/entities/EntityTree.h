#pragma once

#include "ecs/query/Filter.h"
#include "ecs/world/Snapshot.h"

#include <QString>

namespace orrery {

/// The hierarchy of one snapshot, narrowed by a search. Built off the GUI thread.
struct EntityTree {
    /// A tree view lays out every row that is not folded away, so more siblings than this are put into groups, each
    /// for this many indices.
    static constexpr EntityIndex groupSize = 10'000;

    /// A tree view recurses once for each level. So all that lies below an entity at this depth is listed as its
    /// children.
    static constexpr int deepest = 100;

    struct Node {
        Entity entity; ///< Null for the root and for a group.
        int parent = 0;
        int firstChild = 0; ///< Siblings lie side by side.
        int childCount = 0;
        bool matches = true; ///< False for an ancestor that is only there to lead to a match.
    };

    SnapshotPtr world;
    std::vector<Node> nodes{Node()}; ///< The first is the invisible root.
    std::vector<int> nodeOfIndex;    ///< 0 for an entity that is not in the tree.
    std::vector<int> groups;
    std::string longestId;
    std::size_t total = 0;
    std::size_t matchCount = 0;

    /// The search is part of a name, in any letter case, or a whole id.
    static EntityTree build(SnapshotPtr world, const QString& search, Definitions definitions,
                            const std::stop_token& stop = {});

    /// Whether a tree built from `other` would be the same.
    static bool sameHierarchy(const Snapshot& world, const Snapshot& other);

    [[nodiscard]] const Node& node(int position) const { return nodes[static_cast<std::size_t>(position)]; }

    /// 0 when absent.
    [[nodiscard]] int find(Entity entity) const;

    /// The node for the same entity or group as one of another tree. 0 when absent.
    [[nodiscard]] int find(const EntityTree& other, int position) const;

    [[nodiscard]] bool isGroup(int position) const { return position != 0 && node(position).entity.isNull(); }

    /// The entity that a node stands for, or that its group lies under.
    [[nodiscard]] Entity ownerOf(int position) const
    {
        return node(isGroup(position) ? node(position).parent : position).entity;
    }

    [[nodiscard]] std::span<const Node> childrenOf(int position) const;
};

} // namespace orrery
