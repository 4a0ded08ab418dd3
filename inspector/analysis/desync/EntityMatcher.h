#pragma once

#include "inspector/analysis/desync/Contents.h"

namespace orrery {

/// An entity of one of two runs that needs a partner in the other.
struct Single {
    enum class State : std::uint8_t {
        New,
        Waiting,    ///< It found none at an earlier moment.
        JustBereft, ///< Its partner went while others came, as when a restore makes every entity anew.
        Bereft,     ///< Its partner is gone. It takes another only if that has its key, its name or its values.
    };

    Entity entity;
    State state = State::New;
    std::uint64_t group = 0; ///< It pairs only within that.
    Entity preferred = {};
};

struct EntityMatch {
    Entity left;
    Entity right;
    bool isArbitrary = false; ///< Others would have fitted just as well.
};

struct MatchSetting {
    std::array<const FrozenView*, 2> worlds;
    std::array<ContentReader, 2>& readers;
    PairBy by;
    double tolerance = 0;
    bool trustsIds = false; ///< All partners so far have had the same id.
    /// For an entity that is not among the singles. Null if it has none.
    std::function<Entity(std::size_t side, Entity)> partnerOf;
    std::stop_token stop = {};
};

/// Pairs singles by their key field, their names, their values, their references, their ids and last their types.
std::vector<EntityMatch> matchSingles(const std::array<std::vector<Single>, 2>& singles, const MatchSetting& setting);

/// Equal for entities of two worlds that have the same id in their engine.
std::uint64_t idHash(const WorldView& world, Entity entity);

} // namespace orrery
