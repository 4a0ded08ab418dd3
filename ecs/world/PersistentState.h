#pragma once

#include "ecs/reflect/Box.h"
#include "ecs/world/PublishedQuery.h"
#include "ecs/world/RowSet.h"

namespace orrery {

class Registry;

/// A component that left a persistent query.
struct Departure {
    Entity entity;
    std::shared_ptr<const Box> lastValue; ///< Null for the entity itself, and for a value that could not be kept.

    friend bool operator==(const Departure&, const Departure&) = default;
};

/// Which of a persistent query's entities had one exact type at the last refresh, and how that refresh changed them.
struct TrackedType {
    TypeId type = {};
    RowSet holders = {};
    std::vector<Entity> added = {};
    std::vector<Departure> removed = {};
    std::map<EntityIndex, Departure> takenSince = {}; ///< From those holders, for the next refresh to report.

    friend bool operator==(const TrackedType&, const TrackedType&) = default;
};

struct PersistentState {
    std::string name;
    PublishedQuery query;
    std::vector<TrackedType> tracked = {}; ///< The first is `intrinsic::alive`: the entities themselves.
    std::string problem = {};              ///< Why the last refresh could not evaluate it, and left it as it was.

    RowSet (*select)(Registry&) = nullptr; ///< Null for a query made from text.
    std::vector<TypeId> queried = {};      ///< The components of a typed query.

    /// As of the last refresh, so some may be stale.
    [[nodiscard]] std::vector<Entity> entities(const WorldView& world) const;
};

} // namespace orrery
