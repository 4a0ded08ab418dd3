#include "ecs/history/Pairing.h"

#include "ecs/base/Error.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/query/FieldRef.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/RelationIndex.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace orrery {
namespace {

/// Each array has the old world's, and then the new one's.
class Pairer {
public:
    using Groups = std::array<std::vector<Entity>, 2>;

    Pairer(const WorldView& before, const WorldView& after, Groups& partners, std::stop_token stop)
        : m_worlds{&before, &after}, m_partners(partners), m_stop(std::move(stop))
    {
        for (const std::size_t side : sides) {
            const WorldView& world = *m_worlds[side];
            m_partners[side].assign(std::size_t{world.pageCount()} * pageSize, {});
            m_candidates[side] = world.holdersOf(intrinsic::alive);
        }
    }

    /// An engine that gives new ids at each load keeps the names. Its types may keep their ids, which says nothing.
    [[nodiscard]] bool namesFitBetter() const
    {
        if (m_worlds[0]->count(intrinsic::sourceId) == 0 || m_worlds[1]->count(intrinsic::sourceId) == 0)
            return false;
        if (!shareAny(idInFile))
            return shareAny([](const WorldView& world, Entity one) { return world.nameOf(one); });
        // A few ids may come again by chance.
        const std::size_t moved = namesWithAnotherId();
        return moved != 0 && moved > idsWithTheSameName();
    }

    void pairById()
    {
        match(m_candidates, Repeats::InOrder, [this, path = sourceVersionPath()](std::size_t side, Entity entity) {
            // An engine may give an id out again, and then counts that.
            const Value version = m_worlds[side]->valueOf(entity, intrinsic::extra).at(path).read();
            return idText(*m_worlds[side], entity) +
                   (version.isNull() || version == Value(0) ? "" : '\n' + describeValue(version));
        });
    }

    /// Those that have the field are no longer candidates afterwards, whether or not they found a partner.
    void pairByField(const std::string& text)
    {
        std::array<std::optional<FieldRef>, 2> fields;
        for (const std::size_t side : sides) {
            try {
                fields[side] = resolveField(m_worlds[side]->schema(), text);
            } catch (const Error&) {
                continue; // No entity of that world has it.
            }
        }
        const auto keyOf = [&](std::size_t side, Entity entity) {
            const WorldView& world = *m_worlds[side];
            const std::optional<FieldRef>& field = fields[side];
            const Ref value = field ? field->at(world, entity.index) : Ref();
            const auto spell = [&world](Entity target) { return sourceIdOf(world, target); };
            return value ? toJson(value.read(), spell, OddBytes::SpellOut) : "";
        };
        matchAlike(m_candidates, keyOf);
        for (const std::size_t side : sides)
            std::erase_if(m_candidates[side], [&](Entity entity) { return !keyOf(side, entity).empty(); });
    }

    void pairByName()
    {
        for (const std::size_t side : sides)
            m_children[side] = RelationIndex::ofParents(*m_worlds[side], m_candidates[side]);
        m_unvisited.emplace_back();
        pairChildren();
        // An entity that moved to another parent is still known by a name that no other has.
        match(m_candidates, Repeats::StayUnpaired,
              [this](std::size_t side, Entity entity) { return std::string(m_worlds[side]->nameOf(entity)); });
        pairChildren();
    }

private:
    enum class Repeats : std::uint8_t { InOrder, StayUnpaired };
    using KeyOf = std::function<std::string(std::size_t side, Entity)>;

    static constexpr std::array<std::size_t, 2> sides = {0, 1};

    static std::string_view idInFile(const WorldView& world, Entity entity)
    {
        const auto* id = static_cast<const std::string*>(world.valueOf(entity, intrinsic::sourceId).data);
        return id ? std::string_view(*id) : std::string_view();
    }

    /// Among the names that each world has once.
    [[nodiscard]] std::size_t namesWithAnotherId() const
    {
        std::unordered_map<std::string_view, std::array<std::vector<std::string_view>, 2>> ids;
        for (const std::size_t side : sides) {
            const WorldView& world = *m_worlds[side];
            world.forEachHolder(intrinsic::name, [&](EntityIndex index) {
                if (!world.hasAt(intrinsic::definition, index))
                    ids[world.nameOf(world.entityAt(index))][side].push_back(idInFile(world, world.entityAt(index)));
            });
        }
        return static_cast<std::size_t>(std::ranges::count_if(ids, [](const auto& entry) {
            const auto& [before, after] = entry.second;
            return before.size() == 1 && after.size() == 1 && before != after;
        }));
    }

    /// Having none in both counts too.
    [[nodiscard]] std::size_t idsWithTheSameName() const
    {
        std::unordered_map<std::string_view, std::string_view> names;
        for (const Entity entity : m_candidates[0])
            names.emplace(idInFile(*m_worlds[0], entity), m_worlds[0]->nameOf(entity));
        return static_cast<std::size_t>(std::ranges::count_if(m_candidates[1], [&](Entity entity) {
            const auto known = names.find(idInFile(*m_worlds[1], entity));
            return known != names.end() && known->second == m_worlds[1]->nameOf(entity) &&
                   !m_worlds[1]->hasType(entity, intrinsic::definition);
        }));
    }

    template <class TextOf>
    [[nodiscard]] bool shareAny(const TextOf& textOf) const
    {
        const auto counted = [&](std::size_t side, Entity entity) {
            return m_worlds[side]->hasType(entity, intrinsic::definition) ? "" : textOf(*m_worlds[side], entity);
        };
        // Two saves of one run mostly agree at once, which spares a table of a million ids.
        for (std::size_t i = 0; i < std::min(m_candidates[0].size(), m_candidates[1].size()); ++i) {
            if (const std::string_view text = counted(0, m_candidates[0][i]);
                !text.empty() && text == counted(1, m_candidates[1][i]))
                return true;
        }
        std::unordered_set<std::string_view> known;
        for (const Entity entity : m_candidates[0])
            known.insert(counted(0, entity));
        known.erase("");
        return std::ranges::any_of(m_candidates[1], [&](Entity entity) { return known.contains(counted(1, entity)); });
    }

    /// Pairs those that have no partner yet and the same key, unless that is empty.
    void match(const Groups& entities, Repeats repeats, const KeyOf& keyOf)
    {
        std::unordered_map<std::string, Groups> byKey;
        for (const std::size_t side : sides) {
            for (const Entity entity : entities[side]) {
                throwIfStopped(m_stop);
                if (std::string key = m_partners[side][entity.index].isNull() ? keyOf(side, entity) : ""; !key.empty())
                    byKey[std::move(key)][side].push_back(entity);
            }
        }
        for (const auto& [key, same] : byKey) {
            if (repeats == Repeats::StayUnpaired && (same[0].size() > 1 || same[1].size() > 1))
                continue;
            for (std::size_t i = 0; i < std::min(same[0].size(), same[1].size()); ++i) {
                m_partners[0][same[0][i].index] = same[1][i];
                m_partners[1][same[1][i].index] = same[0][i];
                m_unvisited.emplace_back(same[0][i], same[1][i]);
            }
        }
    }

    /// Where a key is repeated, those that did not change find each other first.
    void matchAlike(const Groups& entities, const KeyOf& keyOf)
    {
        match(entities, Repeats::StayUnpaired, keyOf);
        match(entities, Repeats::InOrder, [&](std::size_t side, Entity entity) {
            const std::string key = keyOf(side, entity);
            return key.empty() ? key : key + contentsOf(*m_worlds[side], entity, true);
        });
        match(entities, Repeats::InOrder, keyOf);
    }

    void pairChildren()
    {
        while (!m_unvisited.empty()) {
            const auto [before, after] = m_unvisited.back();
            m_unvisited.pop_back();
            const Groups children{m_children[0].sourcesOf(before), m_children[1].sourcesOf(after)};
            if (children[0].empty() || children[1].empty())
                continue;
            matchAlike(children, [this](std::size_t side, Entity entity) {
                const std::string_view name = m_worlds[side]->nameOf(entity);
                return name.empty() ? '\n' + contentsOf(*m_worlds[side], entity, false) : std::string(name);
            });
        }
    }

    /// The entity's types, and perhaps their values. A reference is only the name of its target, since ids differ.
    static std::string contentsOf(const WorldView& world, Entity entity, bool withValues)
    {
        const auto targetName = [&world](Entity target) { return std::string(world.nameOf(target)); };
        std::map<std::string_view, std::string> values;
        for (const TypeId type : world.componentsOf(entity))
            values[world.schema()[type].name] =
                withValues ? toJson(world.valueOf(entity, type).read(), targetName, OddBytes::SpellOut) : "";
        std::string text;
        for (const auto& [name, value] : values)
            text.append("\n").append(name).append(value);
        return text;
    }

    std::array<const WorldView*, 2> m_worlds;
    Groups& m_partners;
    std::stop_token m_stop;
    Groups m_candidates;
    std::array<RelationIndex, 2> m_children;
    std::vector<std::pair<Entity, Entity>> m_unvisited; // Partners whose children are yet to be paired.
};

} // namespace

PairBy PairBy::parse(std::string_view text)
{
    if (text.empty())
        return {};
    if (text == "id" || text == "name")
        return {text == "id" ? Kind::Id : Kind::Name};
    return {Kind::Field, std::string(text)};
}

std::string PairBy::text() const
{
    if (kind == Kind::Id || kind == Kind::Name)
        return kind == Kind::Id ? "id" : "name";
    return field;
}

Pairing::Pairing(const WorldView& before, const WorldView& after, const PairBy& by, const std::stop_token& stop)
    : m_by(by)
{
    Pairer pairer(before, after, m_partners, stop);
    const bool goesByName = by.kind == PairBy::Kind::Name || (by.kind != PairBy::Kind::Id && pairer.namesFitBetter());
    if (by.kind == PairBy::Kind::Field)
        pairer.pairByField(by.field);
    else
        m_by.kind = goesByName ? PairBy::Kind::Name : PairBy::Kind::Id;
    if (goesByName)
        pairer.pairByName();
    else
        pairer.pairById();
}

Pairing::Pairing(const WorldView& before, const WorldView& after, std::span<const std::pair<Entity, Entity>> pairs,
                 PairBy by)
    : m_by(std::move(by)), m_partners{std::vector<Entity>(std::size_t{before.pageCount()} * pageSize),
                                      std::vector<Entity>(std::size_t{after.pageCount()} * pageSize)}
{
    for (const auto& [ofBefore, ofAfter] : pairs) {
        m_partners[0].at(ofBefore.index) = ofAfter;
        m_partners[1].at(ofAfter.index) = ofBefore;
    }
}

} // namespace orrery
