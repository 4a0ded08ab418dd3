#include "inspector/analysis/desync/Partners.h"

#include "ecs/world/BuiltIns.h"
#include "ecs/world/detail/ChangedRows.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace orrery {

Partners::Partners(const DiffRules& rules) : m_rules(rules), m_readers{ContentReader(rules), ContentReader(rules)}
{
    if (rules.pairBy.kind == PairBy::Kind::Name || rules.pairBy.kind == PairBy::Kind::Field)
        m_idsFailAt = 0;
}

void Partners::advance(const Worlds& worlds, const std::stop_token& stop)
{
    ++m_step;
    const KeptWorlds earlier = std::exchange(
        m_worlds, {std::make_shared<const FrozenView>(*worlds[0]), std::make_shared<const FrozenView>(*worlds[1])});
    std::array<std::vector<Entity>, 2> born;
    for (const std::size_t side : {0U, 1U}) {
        const FrozenView& world = *worlds[side];
        const std::shared_ptr<const FrozenView>& before = earlier[side];
        born[side] = before ? detail::aliveOnlyIn(world, *before) : world.holdersOf(intrinsic::alive);
        for (const Entity dead : before ? detail::aliveOnlyIn(*before, world) : std::vector<Entity>())
            bury(side, dead, !born[side].empty());
    }
    for (const std::size_t side : {0U, 1U}) {
        std::erase_if(m_singles[side], [&](const Single& one) { return !worlds[side]->isAlive(one.entity); });
        m_slots[side].resize(std::max(m_slots[side].size(), std::size_t{worlds[side]->pageCount()} * pageSize));
        for (const Entity entity : born[side]) {
            m_slots[side][entity.index] = {entity, {}};
            m_singles[side].push_back({entity});
        }
    }
    if (!born[0].empty() || !born[1].empty()) {
        m_pairing.reset();
        pair(std::exchange(m_singles, {}), stop);
    }
}

void Partners::bury(std::size_t side, Entity dead, bool mayBeReborn)
{
    m_pairing.reset();
    const Entity partner = std::exchange(m_slots[side][dead.index], {}).partner;
    if (partner.isNull())
        return;
    // While the ids hold, they say who the partner was.
    if (m_idsFailAt || !m_worlds[1 - side] || m_worlds[1 - side]->isAlive(partner)) {
        m_buried[side][dead] = partner;
        m_buried[1 - side][partner] = dead;
    }
    if (Slot& other = m_slots[1 - side][partner.index]; other.entity == partner) {
        other.partner = {};
        m_singles[1 - side].push_back({partner, mayBeReborn ? Single::State::JustBereft : Single::State::Bereft});
    }
}

bool Partners::reconsider(const std::stop_token& stop)
{
    Singles singles = std::exchange(m_singles, {});
    // While the ids hold, it is a difference which of two like entities a system chose.
    if (m_idsFailAt)
        releaseTwins(singles);
    return pair(std::move(singles), stop);
}

void Partners::releaseTwins(Singles& singles)
{
    if (!m_settled[0] || !m_settled[1] || !m_worlds[0] || !m_worlds[1])
        return;
    const std::array<FrozenView, 2> settled{*m_settled[0], *m_settled[1]};
    const Worlds worlds{m_worlds[0].get(), m_worlds[1].get()};
    std::vector<EntityMatch> old;
    std::vector<Entity> lefts;
    for (const EntityMatch& twin : std::exchange(m_twins, {})) {
        if (partnerOf(0, twin.left) != twin.right || partnerOf(1, twin.right) != twin.left)
            continue;
        if (settled[0].isAlive(twin.left) && settled[1].isAlive(twin.right)) {
            old.push_back(twin);
            lefts.push_back(twin.left);
        } else if (worlds[0]->isAlive(twin.left) && worlds[1]->isAlive(twin.right)) {
            m_twins.push_back(twin);
        }
    }
    const std::vector<Contents> contents = m_readers[0].read(settled[0], lefts, ContentReader::Detail::Sums);
    const auto groupOf = [](const Contents& one) {
        return mixHashes(one.values, std::bit_cast<std::uint64_t>(one.sum));
    };
    std::unordered_map<std::uint64_t, std::size_t> sizes;
    for (const Contents& one : contents)
        ++sizes[groupOf(one)];
    for (std::size_t i = 0; i < old.size(); ++i) {
        const std::array pair{old[i].left, old[i].right};
        for (const std::size_t side : {0U, 1U}) {
            if (sizes[groupOf(contents[i])] < 2 || !worlds[side]->isAlive(pair[side]))
                continue;
            if (!worlds[1 - side]->isAlive(pair[1 - side]))
                std::erase_if(singles[side], [&](const Single& one) { return one.entity == pair[side]; });
            singles[side].push_back({pair[side], Single::State::Bereft, groupOf(contents[i]), pair[1 - side]});
        }
    }
    for (const std::size_t side : {0U, 1U}) {
        for (const Single& one : singles[side])
            m_slots[side][one.entity.index].partner = {};
    }
}

bool Partners::pair(Singles singles, const std::stop_token& stop)
{
    if (!m_worlds[0] || !m_worlds[1])
        return false;
    const Worlds worlds{m_worlds[0].get(), m_worlds[1].get()};
    const auto livingPartner = [&](std::size_t side, Entity entity) {
        return worlds[side]->isAlive(entity) ? m_slots[side][entity.index].partner : Entity();
    };
    std::map<Entity, Entity> formerly;
    for (const Single& one : singles[0]) {
        if (!one.preferred.isNull())
            formerly[one.entity] = one.preferred;
    }
    bool hasChanged = false;
    for (const EntityMatch& match : matchSingles(singles, {.worlds = worlds,
                                                           .readers = m_readers,
                                                           .by = m_rules.pairBy,
                                                           .tolerance = m_rules.tolerance,
                                                           .trustsIds = !m_idsFailAt,
                                                           .partnerOf = livingPartner,
                                                           .stop = stop})) {
        m_slots[0][match.left.index].partner = match.right;
        m_slots[1][match.right.index].partner = match.left;
        if (match.isArbitrary)
            m_twins.push_back(match);
        if (const auto former = formerly.find(match.left); former != formerly.end() && former->second == match.right)
            continue;
        hasChanged = true;
        m_pairs.push_back({m_step, match.left, match.right});
        if (idHash(*worlds[0], match.left) != idHash(*worlds[1], match.right)) {
            m_idsFailAt = m_idsFailAt.value_or(m_step);
            if (worlds[0]->nameOf(match.left).empty())
                m_namesFailAt = m_namesFailAt.value_or(m_step);
        }
    }
    for (const std::size_t side : {0U, 1U}) {
        for (const Single& one : singles[side]) {
            if (m_slots[side][one.entity.index].partner.isNull())
                m_singles[side].push_back(
                    {one.entity, one.state <= Single::State::Waiting ? Single::State::Waiting : Single::State::Bereft});
        }
    }
    if (hasChanged)
        m_pairing.reset();
    return hasChanged;
}

const std::shared_ptr<const Pairing>& Partners::pairing()
{
    if (m_pairing || !m_idsFailAt || !m_worlds[0] || !m_worlds[1])
        return m_pairing;
    std::vector<std::pair<Entity, Entity>> pairs;
    for (const Slot& slot : m_slots[0]) {
        if (!slot.partner.isNull())
            pairs.emplace_back(slot.entity, slot.partner);
    }
    return m_pairing =
               std::make_shared<const Pairing>(*m_worlds[0], *m_worlds[1], pairs, PairBy::parse(pairedBy(m_step)));
}

std::shared_ptr<const Pairing> Partners::pairingAt(std::size_t step, const Worlds& worlds) const
{
    if (!m_idsFailAt || step < *m_idsFailAt)
        return nullptr;
    std::array<std::vector<bool>, 2> isTaken{std::vector<bool>(m_slots[0].size()),
                                             std::vector<bool>(m_slots[1].size())};
    std::vector<std::pair<Entity, Entity>> pairs;
    for (auto pair = std::ranges::upper_bound(m_pairs, step, {}, &Pair::step); pair != m_pairs.begin();) {
        const auto& [since, left, right] = *--pair;
        if (!worlds[0]->isAlive(left) || !worlds[1]->isAlive(right) || isTaken[0][left.index] ||
            isTaken[1][right.index])
            continue;
        isTaken[0][left.index] = true;
        isTaken[1][right.index] = true;
        pairs.emplace_back(left, right);
    }
    return std::make_shared<const Pairing>(*worlds[0], *worlds[1], pairs, PairBy::parse(pairedBy(step)));
}

std::string Partners::pairedBy(std::size_t step) const
{
    if (m_rules.pairBy.kind != PairBy::Kind::Automatic)
        return m_rules.pairBy.text();
    if (!m_idsFailAt || step < *m_idsFailAt)
        return "id";
    return m_namesFailAt && step >= *m_namesFailAt ? "values" : "name";
}

Entity Partners::partnerOf(std::size_t side, Entity entity) const
{
    if (const std::vector<Slot>& slots = m_slots[side];
        entity.index < slots.size() && slots[entity.index].entity == entity && !slots[entity.index].partner.isNull())
        return slots[entity.index].partner;
    const auto buried = m_buried[side].find(entity);
    return buried == m_buried[side].end() ? Entity() : buried->second;
}

bool Partners::werePartners(Entity left, Entity right) const
{
    const Entity ofLeft = partnerOf(0, left);
    const Entity ofRight = partnerOf(1, right);
    return ofLeft == right || ofRight == left || (ofLeft.isNull() && ofRight.isNull());
}

} // namespace orrery
