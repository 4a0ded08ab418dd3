#include "inspector/models/EntityTree.h"

#include "ecs/BuiltIns.h"
#include "ecs/Error.h"
#include "ecs/entity/EntityNames.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {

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
        return search.isEmpty() || toQt(snapshot.nameOf(entity)).contains(search, Qt::CaseInsensitive) ||
               idText(snapshot, entity) == id;
    };
    const auto parentIndex = [&](EntityIndex index) -> EntityIndex {
        const Entity parent = snapshot.parentOf(snapshot.entityAt(index));
        return snapshot.isAlive(parent) && rows.contains(parent.index) ? parent.index : 0;
    };

    std::vector<bool> included(std::size_t{snapshot.pageCount()} * pageSize);
    std::vector<std::pair<EntityIndex, EntityIndex>> links; // (parent, child)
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
    std::ranges::sort(links);

    tree.nodeOfIndex.resize(included.size());
    tree.nodes.reserve(links.size() + 1);
    for (std::size_t position = 0; position < tree.nodes.size(); ++position) {
        const EntityIndex index = tree.nodes[position].entity.index;
        tree.nodes[position].firstChild = static_cast<int>(tree.nodes.size());
        for (auto link = std::ranges::lower_bound(links, std::pair(index, 0U));
             link != links.end() && link->first == index; ++link) {
            const Entity child = snapshot.entityAt(link->second);
            tree.nodeOfIndex[child.index] = static_cast<int>(tree.nodes.size());
            tree.nodes.push_back({.entity = child, .parent = static_cast<int>(position), .matches = matches(child)});
            ++tree.nodes[position].childCount;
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

} // namespace orrery
