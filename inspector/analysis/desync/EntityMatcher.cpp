#include "inspector/analysis/desync/EntityMatcher.h"

#include "ecs/base/Error.h"
#include "ecs/query/FieldRef.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/sdk/ValueText.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace orrery {
namespace {

std::uint64_t bitsOfEntity(Entity entity)
{
    return (std::uint64_t{entity.generation} << 32U) | entity.index;
}

class SinglesMatcher {
public:
    SinglesMatcher(const std::array<std::vector<Single>, 2>& singles, const MatchSetting& setting) : m_setting(setting)
    {
        for (const std::size_t side : sides) {
            m_all[side].reserve(singles[side].size());
            for (const Single& single : singles[side])
                m_all[side].push_back({.single = single, .id = idHash(world(side), single.entity)});
        }
    }

    std::vector<EntityMatch> run()
    {
        if (m_setting.by.kind == PairBy::Kind::Id) {
            pairByIds();
            return m_matches;
        }
        readContents(ContentReader::Detail::Sums);
        std::optional<std::size_t> faultsById;
        if (m_setting.trustsIds) {
            pairByIds();
            const bool namesStay = std::ranges::all_of(m_all[0], [](const Candidate& one) {
                return !one.partner || one.partner->contents.name == one.contents.name;
            });
            faultsById = namesStay ? std::optional(countFaults()) : std::nullopt;
            if (faultsById == 0)
                return m_matches;
        }
        const std::vector<EntityMatch> byId = std::exchange(m_matches, {});
        pairByContents();
        // Values that differ may fit another entity by chance, which is no reason to give the ids up.
        return faultsById && countFaults() * 2 >= *faultsById && !leavesOnlyExtras() ? byId : m_matches;
    }

private:
    struct Candidate {
        Single single;
        std::uint64_t id = 0;
        Contents contents = {};
        std::vector<Contents::Link> referrers = {};
        Candidate* partner = nullptr;
        bool isExcluded = false;
    };
    using Members = std::array<std::vector<Candidate*>, 2>;
    /// 0 keeps a candidate out.
    using KeyOf = std::function<std::uint64_t(std::size_t side, const Candidate&)>;
    enum class Repeats : std::uint8_t { Wait, Nearest };

    static constexpr std::array<std::size_t, 2> sides{0, 1};

    [[nodiscard]] const FrozenView& world(std::size_t side) const { return *m_setting.worlds[side]; }

    void readContents(ContentReader::Detail detail)
    {
        for (const std::size_t side : sides) {
            std::vector<Entity> entities(m_all[side].size());
            std::ranges::transform(m_all[side], entities.begin(),
                                   [](const Candidate& one) { return one.single.entity; });
            std::vector<Contents> contents = m_setting.readers[side].read(world(side), entities, detail);
            for (std::size_t i = 0; i < contents.size(); ++i)
                m_all[side][i].contents = std::move(contents[i]);
        }
    }

    void pairByIds()
    {
        match([](std::size_t, const Candidate& one) { return one.id; }, Repeats::Wait);
    }

    void pairByContents()
    {
        readContents(ContentReader::Detail::Fields);
        for (const std::size_t side : sides) {
            for (Candidate& one : m_all[side]) {
                one.partner = nullptr;
                m_byEntity[side][bitsOfEntity(one.single.entity)] = &one;
            }
        }
        if (m_setting.by.kind == PairBy::Kind::Field)
            pairByField();
        const auto name = [](std::size_t, const Candidate& one) { return one.contents.name; };
        const auto nameAndParent = [this](std::size_t side, const Candidate& one) {
            const Entity parent = world(side).parentOf(one.single.entity);
            const std::uint64_t above = parent.isNull() ? 1 : pairHash(side, parent);
            return one.contents.name == 0 || above == 0 ? 0 : mixHashes(one.contents.name, above);
        };
        do {
            while (match(nameAndParent, Repeats::Wait)) {
            }
        } while (match(name, Repeats::Wait));
        match(nameAndParent, Repeats::Wait);

        const auto values = [](std::size_t, const Candidate& one) { return one.contents.values; };
        match(values, Repeats::Wait);
        pairByLinks();
        match(values, Repeats::Nearest);
        match(nameAndParent, Repeats::Nearest);
        match(name, Repeats::Nearest);
        match([](std::size_t, const Candidate& one) { return one.single.group; }, Repeats::Nearest);
        if (m_setting.trustsIds && std::ranges::all_of(m_all[0], [](const Candidate& one) {
                return !one.partner || one.partner->id == one.id;
            }))
            pairByIds();
        for (const Single::State latest : {Single::State::New, Single::State::Waiting, Single::State::JustBereft}) {
            match([latest](std::size_t,
                           const Candidate& one) { return one.single.state <= latest ? one.contents.shape + 1 : 0; },
                  Repeats::Nearest);
        }
    }

    /// Those that have the field pair by nothing else.
    void pairByField()
    {
        std::array<std::optional<FieldRef>, 2> fields;
        for (const std::size_t side : sides) {
            try {
                fields[side] = resolveField(world(side).schema(), m_setting.by.field);
            } catch (const Error&) {
                continue; // No entity of that world has it.
            }
        }
        const auto keyOf = [&](std::size_t side, const Candidate& one) -> std::uint64_t {
            const std::optional<FieldRef>& field = fields[side];
            const Ref value = field ? field->at(world(side), one.single.entity.index) : Ref();
            return value ? std::hash<std::string>()(valueJson(world(side), value.read())) : 0;
        };
        match(keyOf, Repeats::Nearest);
        for (const std::size_t side : sides) {
            for (Candidate& one : m_all[side])
                one.isExcluded = keyOf(side, one) != 0;
        }
    }

    /// Tells those with equal values apart by what they refer to, and by what refers to them.
    void pairByLinks()
    {
        const auto key = [this](std::size_t side, const Candidate& one) {
            return mixHashes(mixHashes(one.contents.values, linkHash(side, one.contents.links)),
                             linkHash(side, one.referrers));
        };
        if (groupsBy([](std::size_t, const Candidate& one) { return one.contents.values; }).empty())
            return;
        for (const std::size_t side : sides) {
            m_setting.readers[side].forEachLink(world(side), [&](Entity source, const Contents::Link& link) {
                if (Candidate* target = candidateFor(side, link.target))
                    target->referrers.push_back({link.field, source});
            });
        }
        constexpr int mostRounds = 256;
        for (int round = 0; round < mostRounds; ++round) {
            if (!match(key, Repeats::Wait) && !breakTies(groupsBy(key)))
                return;
        }
        match(key, Repeats::Nearest);
    }

    /// Of groups that refer to each other it pairs only one, since that decides the others. False if there are none.
    bool breakTies(const std::vector<Members>& groups)
    {
        bool hasPairedLinked = false;
        for (const Members& group : groups) {
            const Candidate& first = *group[0].front();
            bool isLinked = false;
            bool isLinkedWithin = false;
            for (const auto* links : {&first.contents.links, &first.referrers}) {
                for (const Contents::Link& link : *links) {
                    const Candidate* other = candidateFor(0, link.target);
                    isLinked = isLinked || (other && !other->partner);
                    isLinkedWithin = isLinkedWithin || (other && std::ranges::count(group[0], other) != 0);
                }
            }
            if (!isLinked || !std::exchange(hasPairedLinked, true))
                pairNearest(group, isLinkedWithin ? 1 : group[0].size());
        }
        return !groups.empty();
    }

    [[nodiscard]] Candidate* candidateFor(std::size_t side, Entity entity) const
    {
        const auto found = m_byEntity[side].find(bitsOfEntity(entity));
        return found == m_byEntity[side].end() ? nullptr : found->second;
    }

    /// The same for two partners, and 0 for an entity that has none.
    [[nodiscard]] std::uint64_t pairHash(std::size_t side, Entity entity) const
    {
        const Candidate* own = candidateFor(side, entity);
        if (own && !own->partner)
            return 0;
        const Entity partner = own ? own->partner->single.entity : m_setting.partnerOf(side, entity);
        return partner.isNull() ? 0 : bitsOfEntity(side == 0 ? entity : partner);
    }

    [[nodiscard]] std::uint64_t linkHash(std::size_t side, std::span<const Contents::Link> links) const
    {
        std::uint64_t hash = 0;
        for (const Contents::Link& link : links) {
            const Candidate* other = candidateFor(side, link.target);
            hash +=
                mixHashes(link.field, other && !other->partner ? other->contents.values : pairHash(side, link.target));
        }
        return hash;
    }

    /// Only those with members on both sides, in order of their first.
    std::vector<Members> groupsBy(const KeyOf& keyOf)
    {
        throwIfStopped(m_setting.stop);
        std::unordered_map<std::uint64_t, std::size_t> places;
        std::vector<Members> groups;
        for (const std::size_t side : sides) {
            for (Candidate& one : m_all[side]) {
                const std::uint64_t key = one.partner || one.isExcluded ? 0 : keyOf(side, one);
                if (key == 0)
                    continue;
                const auto [place, isNew] = places.emplace(mixHashes(key, one.single.group), groups.size());
                (isNew ? groups.emplace_back() : groups[place->second])[side].push_back(&one);
            }
        }
        std::erase_if(groups, [](const Members& group) { return group[0].empty() || group[1].empty(); });
        return groups;
    }

    /// Returns whether it paired any.
    bool match(const KeyOf& keyOf, Repeats repeats)
    {
        const std::size_t known = m_matches.size();
        for (const Members& group : groupsBy(keyOf)) {
            if (group[0].size() == 1 && group[1].size() == 1)
                pair(*group[0].front(), *group[1].front(), false);
            else if (repeats == Repeats::Nearest)
                pairNearest(group, group[0].size());
        }
        return m_matches.size() != known;
    }

    [[nodiscard]] static auto distance(const Candidate& left, const Candidate& right)
    {
        const auto isOwn = [&](std::uint64_t field) {
            return !std::ranges::binary_search(right.contents.fields, field);
        };
        return std::tuple(
            std::ranges::count_if(left.contents.fields, isOwn), std::abs(left.contents.sum - right.contents.sum),
            left.single.preferred != right.single.entity, left.single.state != right.single.state, left.id != right.id);
    }

    void pairNearest(Members group, std::size_t most)
    {
        throwIfStopped(m_setting.stop);
        std::vector<std::pair<Candidate*, Candidate*>> choices;
        if (constexpr std::size_t mostChoices = 20'000; group[0].size() * group[1].size() <= mostChoices) {
            using Ranked = std::pair<decltype(distance(*group[0][0], *group[1][0])), std::pair<Candidate*, Candidate*>>;
            std::vector<Ranked> ranked;
            ranked.reserve(group[0].size() * group[1].size());
            for (Candidate* left : group[0]) {
                for (Candidate* right : group[1])
                    ranked.push_back({distance(*left, *right), {left, right}});
            }
            std::ranges::sort(ranked);
            std::ranges::transform(ranked, std::back_inserter(choices), &Ranked::second);
        } else {
            for (const std::size_t side : sides)
                std::ranges::stable_sort(group[side], {}, [](const Candidate* one) { return one->contents.sum; });
            std::ranges::transform(group[0], group[1], std::back_inserter(choices),
                                   [](Candidate* left, Candidate* right) { return std::pair(left, right); });
        }
        for (const auto& [left, right] : choices) {
            if (most != 0 && !left->partner && !right->partner) {
                pair(*left, *right, true);
                --most;
            }
        }
    }

    void pair(Candidate& left, Candidate& right, bool isArbitrary)
    {
        left.partner = &right;
        right.partner = &left;
        m_matches.push_back({left.single.entity, right.single.entity, isArbitrary});
    }

    /// Whether two partners would show as different. By id, references are compared by id too.
    [[nodiscard]] bool isFaulty(const Candidate& left) const
    {
        const Contents& own = left.contents;
        const Contents& other = left.partner->contents;
        if (own.values != other.values)
            return true;
        if (!m_byEntity[0].empty())
            return linkHash(0, own.links) != linkHash(1, other.links) || isFar(own, other);
        const auto byId = [this](std::size_t side, const Contents& contents) {
            std::uint64_t hash = 0;
            for (const Contents::Link& link : contents.links)
                hash += mixHashes(link.field, idHash(world(side), link.target));
            return hash;
        };
        return byId(0, own) != byId(1, other) || isFar(own, other);
    }

    [[nodiscard]] bool isFar(const Contents& left, const Contents& right) const
    {
        return std::abs(left.sum - right.sum) > m_setting.tolerance / 128;
    }

    /// The pairs that differ, and the new entities that are left over.
    [[nodiscard]] std::size_t countFaults() const
    {
        const auto isLeftOver = [](const Candidate& one) {
            return !one.partner && one.single.state == Single::State::New;
        };
        const auto isInFaultyPair = [this](const Candidate& one) { return one.partner && isFaulty(one); };
        return static_cast<std::size_t>(
            std::ranges::count_if(m_all[0], isInFaultyPair) +
            std::max(std::ranges::count_if(m_all[0], isLeftOver), std::ranges::count_if(m_all[1], isLeftOver)));
    }

    [[nodiscard]] bool leavesOnlyExtras() const
    {
        return !m_matches.empty() &&
               std::ranges::none_of(m_all[0], [this](const Candidate& one) { return one.partner && isFaulty(one); });
    }

    const MatchSetting& m_setting;
    std::array<std::vector<Candidate>, 2> m_all;
    std::array<std::unordered_map<std::uint64_t, Candidate*>, 2> m_byEntity;
    std::vector<EntityMatch> m_matches;
};

} // namespace

std::vector<EntityMatch> matchSingles(const std::array<std::vector<Single>, 2>& singles, const MatchSetting& setting)
{
    return singles[0].empty() || singles[1].empty() ? std::vector<EntityMatch>()
                                                    : SinglesMatcher(singles, setting).run();
}

std::uint64_t idHash(const WorldView& world, Entity entity)
{
    if (world.count(intrinsic::sourceId) == 0)
        return bitsOfEntity(entity);
    const Value version = world.valueOf(entity, intrinsic::extra).at(sourceVersionPath()).read();
    return std::hash<std::string>()(idText(world, entity) +
                                    (version.isNull() || version == Value(0) ? "" : '\n' + describeValue(version)));
}

} // namespace orrery
