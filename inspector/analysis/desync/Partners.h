#pragma once

#include "inspector/analysis/desync/EntityMatcher.h"

#include <map>

namespace orrery {

/// Follows which entity of one run is which of another. An entity keeps its partner for as long as both live, except
/// that entities which nothing has told apart yet may still change places.
class Partners {
public:
    using Worlds = std::array<const FrozenView*, 2>;

    explicit Partners(const DiffRules& rules);

    /// Goes on to the next step, and pairs the entities that are new there.
    void advance(const Worlds& worlds, const std::stop_token& stop);
    /// For a step at which the worlds differ. Returns whether any entity has another partner now.
    bool reconsider(const std::stop_token& stop);
    /// Says that this step has been compared, so that entities which differ here are told apart from now on.
    void settle() { m_settled = m_worlds; }

    [[nodiscard]] std::size_t step() const { return m_step; }
    /// Null while every entity has its own id in the other run.
    [[nodiscard]] const std::shared_ptr<const Pairing>& pairing();
    /// As it was at an earlier step, whose worlds these are.
    [[nodiscard]] std::shared_ptr<const Pairing> pairingAt(std::size_t step, const Worlds& worlds) const;
    /// "id", "name", "values" or a field.
    [[nodiscard]] std::string pairedBy(std::size_t step) const;

    /// Null for an entity that never had one. Both may be dead.
    [[nodiscard]] Entity partnerOf(std::size_t side, Entity entity) const;
    /// For references to entities that are both dead. It is taken for granted if neither was ever seen with a partner.
    [[nodiscard]] bool werePartners(Entity left, Entity right) const;

private:
    struct Slot {
        Entity entity;
        Entity partner;
    };
    struct Pair {
        std::size_t step = 0;
        Entity left;
        Entity right;
    };
    using KeptWorlds = std::array<std::shared_ptr<const FrozenView>, 2>;
    using Singles = std::array<std::vector<Single>, 2>;

    void bury(std::size_t side, Entity dead, bool mayBeReborn);
    void releaseTwins(Singles& singles);
    bool pair(Singles singles, const std::stop_token& stop);

    DiffRules m_rules;
    std::array<ContentReader, 2> m_readers;
    KeptWorlds m_worlds;
    KeptWorlds m_settled;
    std::size_t m_step = 0;
    std::array<std::vector<Slot>, 2> m_slots;         // By index.
    std::array<std::map<Entity, Entity>, 2> m_buried; // The last partner of each dead entity.
    Singles m_singles;
    std::vector<EntityMatch> m_twins; // The arbitrary pairs.
    std::vector<Pair> m_pairs;        // All that there have been.
    std::optional<std::size_t> m_idsFailAt;
    std::optional<std::size_t> m_namesFailAt;
    std::shared_ptr<const Pairing> m_pairing;
};

} // namespace orrery
