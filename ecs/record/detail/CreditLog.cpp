#include "ecs/record/detail/CreditLog.h"

#include "ecs/runtime/Registry.h"
#include "ecs/world/detail/ChangedRows.h"

namespace orrery::detail {

void CreditLog::credit(const std::string& origin, Entity entity, TypeId type)
{
    if (type == intrinsic::pending)
        m_doomedBy.try_emplace(entity.index, origin);
    const Credit added{entity, type, numberOf(origin)};
    // The components that come with a spawn need no entries of their own.
    if (const Credit* last = m_credits.entries.empty() ? nullptr : &m_credits.entries.back();
        !last || last->entity != entity || last->type != intrinsic::alive || last->origin != added.origin)
        m_credits.entries.push_back(added);
}

void CreditLog::creditAll(const std::string& origin, const FrozenView& before, const FrozenView& after)
{
    for (const Entity entity : aliveOnlyIn(before, after)) {
        Entity root;
        for (Entity above = before.parentOf(entity); before.isAlive(above) && !after.isAlive(above);
             above = before.parentOf(above))
            root = above;
        m_credits.entries.push_back({entity, intrinsic::alive, numberOf(origin), root});
    }
    for (const Entity entity : aliveOnlyIn(after, before))
        credit(origin, entity, intrinsic::alive);
    for (std::size_t i = indexOf(intrinsic::name); i < after.schema().size(); ++i) {
        const auto type = static_cast<TypeId>(i);
        for (const Entity entity : changedRows(columnOrNull(before, type), &after.column(type)).entities(after)) {
            if (entity.isNull() || after.isAlive(entity))
                credit(origin, entity, type);
        }
    }
}

void CreditLog::creditDestroy(const Registry& registry, Entity entity)
{
    const auto originOf = [this](Entity doomed) {
        const auto found = m_doomedBy.find(doomed.index);
        return numberOf(found == m_doomedBy.end() ? std::string() : found->second);
    };
    // Each with the nearest entity at or above it that was itself queued.
    std::vector<std::pair<Entity, Entity>> open{{entity, entity}};
    while (!open.empty()) {
        const auto [next, root] = open.back();
        open.pop_back();
        m_credits.entries.push_back({next, intrinsic::alive, originOf(root), next == root ? Entity() : root});
        for (const Entity child : registry.childrenOf(next))
            open.emplace_back(child, registry.hasAt(intrinsic::pending, child.index) ? child : root);
    }
}

std::shared_ptr<const Credits> CreditLog::take()
{
    m_doomedBy.clear();
    if (m_credits.entries.empty())
        return nullptr;
    std::ranges::stable_sort(m_credits.entries, {}, &Credit::entity);
    m_credits.entries.shrink_to_fit();
    return std::make_shared<const Credits>(std::exchange(m_credits, {}));
}

std::uint32_t CreditLog::numberOf(const std::string& origin)
{
    std::vector<std::string>& origins = m_credits.origins;
    const auto number = static_cast<std::uint32_t>(std::ranges::find(origins, origin) - origins.begin());
    if (number == origins.size())
        origins.push_back(origin);
    return number;
}

} // namespace orrery::detail
