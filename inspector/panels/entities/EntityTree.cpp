#include "inspector/panels/entities/EntityTree.h"

#include "ecs/base/Error.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/RelationIndex.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {
namespace {

using Link = RelationIndex::Link;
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
        const auto end = std::ranges::upper_bound(siblings, groupOf(siblings.front().source.index), {},
                                                  [](const Link& link) { return groupOf(link.source.index); });
        groups.emplace_back(siblings.begin(), end);
    }
    return groups;
}

/// Links each entity that lies too deep to its deepest ancestor that does not.
void flattenDeepLinks(std::vector<Link>& links, const WorldView& world, std::size_t indexCount)
{
    if (std::ranges::count_if(links, [](const Link& link) { return !link.target.isNull(); }) < EntityTree::deepest)
        return;
    std::vector<EntityIndex> parents(indexCount);
    std::vector<int> depths(indexCount);
    for (const auto& [parent, child] : links)
        parents[child.index] = parent.index;
    std::vector<EntityIndex> chain;
    for (Link& link : links) {
        for (EntityIndex index = link.source.index; index != 0 && depths[index] == 0; index = parents[index]) {
            depths[index] = -1; // Ends the climb in a cycle.
            chain.push_back(index);
        }
        for (; !chain.empty(); chain.pop_back()) {
            EntityIndex& parent = parents[chain.back()];
            if (depths[parent] > EntityTree::deepest)
                parent = parents[parent];
            depths[chain.back()] = std::max(depths[parent], 0) + 1;
        }
        link.target = world.entityAt(parents[link.source.index]);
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
    const auto livingParent = [&](EntityIndex index) {
        const Entity parent =
            snapshot.hasAt(intrinsic::parent, index) ? snapshot.parentOf(snapshot.entityAt(index)) : Entity();
        return parent.isNull() || snapshot.isAlive(parent) ? parent : Entity();
    };
    std::vector<bool> included(std::size_t{snapshot.pageCount()} * pageSize);
    std::vector<Link> links;
    rows.forEach(rows.whole(), [&](EntityIndex index) {
        throwIfStopped(stop);
        if (!matches(snapshot.entityAt(index)))
            return;
        ++tree.matchCount;
        for (EntityIndex child = index; child != 0 && !included[child]; child = links.back().target.index) {
            included[child] = true;
            links.push_back({livingParent(child), snapshot.entityAt(child)});
        }
    });
    flattenDeepLinks(links, snapshot, included.size());
    const RelationIndex family(std::move(links));

    tree.nodeOfIndex.resize(included.size());
    tree.nodes.reserve(family.links().size() + (included.size() / groupSize) + 2);
    const auto addChildren = [&](int parent, Links children) {
        tree.nodes[static_cast<std::size_t>(parent)].firstChild = static_cast<int>(tree.nodes.size());
        tree.nodes[static_cast<std::size_t>(parent)].childCount = static_cast<int>(children.size());
        for (const auto& [above, child] : children) {
            if (std::string shown = shownId(snapshot, child); shown.size() > tree.longestId.size())
                tree.longestId = std::move(shown);
            tree.nodeOfIndex[child.index] = static_cast<int>(tree.nodes.size());
            tree.nodes.push_back({.entity = child, .parent = parent, .matches = matches(child)});
        }
    };
    for (int position = 0; position < std::ssize(tree.nodes); ++position) {
        const Entity entity = tree.node(position).entity;
        if (tree.isGroup(position) || family.links().empty() || entity > family.links().back().target)
            continue;
        const Links children = family.linksTo(entity);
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
