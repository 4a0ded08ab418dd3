#include "inspector/models/EntityTree.h"

#include "ecs/BuiltIns.h"
#include "ecs/Error.h"
#include "ecs/entity/EntityNames.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {
namespace {

using Link = std::pair<EntityIndex, EntityIndex>; // A parent and its child.
using Links = std::span<const Link>;

/// By index and not by count, so that an entity stays in its group as others come and go.
EntityIndex groupOf(EntityIndex index)
{
    return (index - 1) / EntityTree::groupSize;
}

std::vector<Links> splitIntoGroups(Links siblings)
{
    std::vector<Links> groups;
    for (; !siblings.empty(); siblings = siblings.subspan(groups.back().size())) {
        const auto end = std::ranges::upper_bound(siblings, groupOf(siblings.front().second), {},
                                                  [](const Link& link) { return groupOf(link.second); });
        groups.emplace_back(siblings.begin(), end);
    }
    return groups;
}

/// Links each entity that lies too deep to its deepest ancestor that does not.
void flattenDeepLinks(std::vector<Link>& links, std::size_t indexCount)
{
    if (std::ranges::count_if(links, [](const Link& link) { return link.first != 0; }) < EntityTree::deepest)
        return;
    std::vector<EntityIndex> parents(indexCount);
    std::vector<int> depths(indexCount);
    for (const auto& [parent, child] : links)
        parents[child] = parent;
    std::vector<EntityIndex> chain;
    for (Link& link : links) {
        for (EntityIndex index = link.second; index != 0 && depths[index] == 0; index = parents[index]) {
            depths[index] = -1; // Ends the climb in a cycle.
            chain.push_back(index);
        }
        for (; !chain.empty(); chain.pop_back()) {
            EntityIndex& parent = parents[chain.back()];
            if (depths[parent] > EntityTree::deepest)
                parent = parents[parent];
            depths[chain.back()] = std::max(depths[parent], 0) + 1;
        }
        link.first = parents[link.second];
    }
}

} // namespace

EntityTree EntityTree::build(SnapshotPtr world, const QString& search, Definitions definitions,
                             const std::stop_token& stop)
{
    EntityTree tree;
    tree.world = std::move(world);
    const Snapshot& snapshot = *tree.world;
    const RowSet rows = selectRows(snapshot, {}, definitions, stop);
    tree.total = rows.count();

    const std::string id = search.mid(search.startsWith('#') ? 1 : 0).toStdString();
    const auto matches = [&](Entity entity) {
        // A hidden definition still stands above its other descendants, as an ancestor of a match does.
        return rows.contains(entity.index) &&
               (search.isEmpty() || toQt(snapshot.nameOf(entity)).contains(search, Qt::CaseInsensitive) ||
                hasId(snapshot, entity, id));
    };
    const auto parentIndex = [&](EntityIndex index) -> EntityIndex {
        if (!snapshot.hasAt(intrinsic::parent, index))
            return 0;
        const Entity parent = snapshot.parentOf(snapshot.entityAt(index));
        return snapshot.isAlive(parent) ? parent.index : 0;
    };

    std::vector<bool> included(std::size_t{snapshot.pageCount()} * pageSize);
    std::vector<Link> links;
    rows.forEach(rows.whole(), [&](EntityIndex index) {
        throwIfStopped(stop);
        if (!matches(snapshot.entityAt(index)))
            return;
        ++tree.matchCount;
        for (EntityIndex child = index; child != 0 && !included[child]; child = links.back().first) {
            included[child] = true;
            links.emplace_back(parentIndex(child), child);
        }
    });
    flattenDeepLinks(links, included.size());
    if (!std::ranges::is_sorted(links))
        std::ranges::sort(links);

    tree.nodeOfIndex.resize(included.size());
    tree.nodes.reserve(links.size() + (included.size() / groupSize) + 2);
    const auto addChildren = [&](int parent, Links children) {
        tree.nodes[static_cast<std::size_t>(parent)].firstChild = static_cast<int>(tree.nodes.size());
        tree.nodes[static_cast<std::size_t>(parent)].childCount = static_cast<int>(children.size());
        for (const auto& [above, index] : children) {
            const Entity child = snapshot.entityAt(index);
            tree.nodeOfIndex[index] = static_cast<int>(tree.nodes.size());
            tree.nodes.push_back({.entity = child, .parent = parent, .matches = matches(child)});
        }
    };
    for (int position = 0; position < std::ssize(tree.nodes); ++position) {
        const EntityIndex index = tree.node(position).entity.index;
        if (tree.isGroup(position) || links.empty() || index > links.back().first)
            continue;
        const Links children = std::ranges::equal_range(links, index, {}, &Link::first);
        if (children.size() <= groupSize) {
            addChildren(position, children);
            continue;
        }
        const std::vector<Links> groups = splitIntoGroups(children);
        int group = static_cast<int>(tree.nodes.size());
        tree.nodes[static_cast<std::size_t>(position)].firstChild = group;
        tree.nodes[static_cast<std::size_t>(position)].childCount = static_cast<int>(groups.size());
        tree.nodes.resize(tree.nodes.size() + groups.size(), {.entity = {}, .parent = position});
        for (const Links members : groups) {
            tree.groups.push_back(group);
            addChildren(group++, members);
        }
    }
    return tree;
}

bool EntityTree::sameHierarchy(const Snapshot& world, const Snapshot& other)
{
    return std::ranges::all_of(
        std::array{intrinsic::alive, intrinsic::generation, intrinsic::name, intrinsic::parent, intrinsic::pending},
        [&](TypeId type) { return world.sharesColumn(other, type); });
}

int EntityTree::find(Entity entity) const
{
    const int position = entity.index < nodeOfIndex.size() ? nodeOfIndex[entity.index] : 0;
    return node(position).entity == entity ? position : 0;
}

int EntityTree::find(const EntityTree& other, int position) const
{
    const Entity owner = other.ownerOf(position);
    const int found = find(owner);
    if (!other.isGroup(position))
        return found;
    const Node& parent = node(found);
    if (parent.entity != owner || parent.childCount == 0 || !isGroup(parent.firstChild))
        return 0;
    const EntityIndex wanted = groupOf(other.childrenOf(position).front().entity.index);
    for (int group = parent.firstChild; group < parent.firstChild + parent.childCount; ++group) {
        if (groupOf(childrenOf(group).front().entity.index) == wanted)
            return group;
    }
    return 0;
}

std::span<const EntityTree::Node> EntityTree::childrenOf(int position) const
{
    return std::span(nodes).subspan(static_cast<std::size_t>(node(position).firstChild),
                                    static_cast<std::size_t>(node(position).childCount));
}

} // namespace orrery
