#include "inspector/analysis/order/SpawnPairing.h"

#include "ecs/base/Error.h"
#include "ecs/reflect/References.h"
#include "ecs/runtime/schedule/RandomStream.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/detail/ChangedRows.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace orrery {
namespace {

/// A hash for each spawned entity that does not depend on the ids of the spawned.
class SpawnHashes {
public:
    SpawnHashes(const FrozenView& start, const FrozenView& world, std::stop_token stop)
        : m_world(world), m_stop(std::move(stop)), m_spawned(detail::aliveOnlyIn(world, start)),
          m_hashes(m_spawned.size()), m_types{intrinsic::name, intrinsic::parent}
    {
        for (const Role role : {Role::Component, Role::Resource})
            std::ranges::copy(world.schema().withRole(role), std::back_inserter(m_types));
        for (const TypeId type : m_types) {
            if (!holdsReferences(*world.schema()[type].type))
                continue;
            const RowSet rows = detail::changedRows(detail::columnOrNull(start, type), &world.column(type));
            rows.forEach(rows.whole(), [&](EntityIndex index) { noteLinks(type, index); });
        }
    }

    [[nodiscard]] const std::vector<Entity>& spawned() const { return m_spawned; }
    [[nodiscard]] bool hasLinks() const { return !m_links.empty(); }

    /// Of which components each has.
    [[nodiscard]] std::vector<std::uint64_t> ofTypes() const
    {
        return summed([this](TypeId type, const Ref&) { return hashOfName(type); });
    }

    /// Of their values. Each further call also takes in the entities that are one more reference away.
    const std::vector<std::uint64_t>& refine()
    {
        std::vector<std::uint64_t> next = summed([this](TypeId type, const Ref& value) {
            return RandomStream::mixed(hashOfName(type), hash(value.read()));
        });
        for (const Link& link : m_links)
            next[link.target] += RandomStream::mixed(link.field, hash(link.source));
        return m_hashes = std::move(next);
    }

private:
    struct Link {
        Entity source;
        std::uint64_t field = 0;
        std::size_t target = 0;
    };

    [[nodiscard]] std::optional<std::size_t> placeOf(Entity entity) const
    {
        const auto found = std::ranges::lower_bound(m_spawned, entity);
        if (found == m_spawned.end() || *found != entity)
            return std::nullopt;
        return static_cast<std::size_t>(found - m_spawned.begin());
    }

    [[nodiscard]] Ref valueAt(TypeId type, EntityIndex index) const
    {
        return {m_world.schema()[type].type.get(), m_world.valueAt(type, index)};
    }

    [[nodiscard]] std::uint64_t hashOfName(TypeId type, const FieldPath& path = {}) const
    {
        std::uint64_t sum = std::hash<std::string>()(m_world.schema()[type].name);
        for (const std::string& step : path)
            sum = RandomStream::mixed(sum, std::hash<std::string>()(step));
        return sum;
    }

    void noteLinks(TypeId type, EntityIndex index)
    {
        forEachReference(valueAt(type, index), [&](const FieldPath& path, Entity target) {
            if (const std::optional<std::size_t> place = placeOf(target))
                m_links.push_back({index == 0 ? Entity() : m_world.entityAt(index), hashOfName(type, path), *place});
        });
    }

    template <class Hash>
    [[nodiscard]] std::vector<std::uint64_t> summed(const Hash& hashOf) const
    {
        std::vector<std::uint64_t> sums(m_spawned.size());
        for (const TypeId type : m_types) {
            throwIfStopped(m_stop);
            for (std::size_t i = 0; i < sums.size() && m_world.count(type) != 0; ++i) {
                if (m_world.hasAt(type, m_spawned[i].index))
                    sums[i] += hashOf(type, valueAt(type, m_spawned[i].index));
            }
        }
        return sums;
    }

    [[nodiscard]] std::uint64_t hash(const Value& value) const
    {
        std::uint64_t sum = value.variant().index();
        const auto add = [&sum](std::uint64_t part) { sum = RandomStream::mixed(sum, part); };
        if (const auto* entity = value.as<Entity>()) {
            const std::optional<std::size_t> place = placeOf(*entity);
            add(place ? m_hashes[*place] : RandomStream::mixed(entity->index, entity->generation));
        } else if (const auto* list = value.as<Value::List>()) {
            for (const Value& element : *list)
                add(hash(element));
        } else if (const auto* object = value.as<Value::Object>()) {
            for (const auto& member : *object)
                add(hash(member.second));
        } else if (const auto* text = value.as<std::string>()) {
            add(std::hash<std::string>()(*text));
        } else if (const auto* truth = value.as<bool>()) {
            add(*truth ? 1U : 0U);
        } else if (const auto* whole = value.as<std::int64_t>()) {
            add(static_cast<std::uint64_t>(*whole));
        } else {
            add(std::bit_cast<std::uint64_t>(value.toDouble().value_or(0)));
        }
        return sum;
    }

    const FrozenView& m_world;
    std::stop_token m_stop;
    std::vector<Entity> m_spawned;
    std::vector<std::uint64_t> m_hashes;
    std::vector<TypeId> m_types;
    std::vector<Link> m_links;
};

using SpawnKeys = std::array<std::vector<std::uint64_t>, 2>;

/// Pairs those with equal keys that have no partner yet, in the order of their ids.
void pairByKeys(const SpawnKeys& keys, std::array<std::vector<Entity>, 2>& unpaired,
                std::vector<std::pair<Entity, Entity>>& pairs)
{
    std::array<std::vector<std::pair<std::uint64_t, std::size_t>>, 2> sorted;
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t i = 0; i < keys[side].size(); ++i) {
            if (!unpaired[side][i].isNull())
                sorted[side].emplace_back(keys[side][i], i);
        }
        std::ranges::sort(sorted[side]);
    }
    auto right = sorted[1].begin();
    for (const auto& [key, left] : sorted[0]) {
        while (right != sorted[1].end() && right->first < key)
            ++right;
        if (right != sorted[1].end() && right->first == key)
            pairs.emplace_back(std::exchange(unpaired[0][left], {}), std::exchange(unpaired[1][(right++)->second], {}));
    }
}

} // namespace

std::optional<Pairing> pairSpawned(const FrozenView& start, const FrozenView& one, const FrozenView& other,
                                   const std::stop_token& stop)
{
    constexpr int longestChain = 8;
    SpawnHashes left(start, one, stop);
    SpawnHashes right(start, other, stop);
    if (left.spawned().empty() || right.spawned().empty())
        return std::nullopt;
    std::vector<SpawnKeys> rounds{{left.ofTypes(), right.ofTypes()}};
    const int count = left.hasLinks() || right.hasLinks() ? longestChain : 1;
    rounds.reserve(longestChain + 1);
    for (int round = 0; round < count; ++round)
        rounds.push_back({left.refine(), right.refine()});

    // What has no equal goes with the most alike, so that the difference shows as a field.
    std::array unpaired{left.spawned(), right.spawned()};
    std::vector<std::pair<Entity, Entity>> pairs;
    for (const auto& keys : std::views::reverse(rounds))
        pairByKeys(keys, unpaired, pairs);
    if (pairs.size() == std::min(left.spawned().size(), right.spawned().size()) &&
        std::ranges::all_of(pairs, [](const auto& pair) { return pair.first == pair.second; }))
        return std::nullopt;
    start.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        if (const Entity entity = start.entityAt(index); one.isAlive(entity) && other.isAlive(entity))
            pairs.emplace_back(entity, entity);
    });
    return Pairing(one, other, pairs, {PairBy::Kind::Name});
}

} // namespace orrery
