#pragma once

#include "ecs/world/Snapshot.h"

#include <QString>

#include <array>
#include <stop_token>

namespace orrery {

/// A field with its two values. It holds on to no world.
struct OutcomeDifference {
    Entity entity;      ///< Null for a resource or a failure. Its id is that of the first outcome that has it.
    QString entityText; ///< "hero (#3)"
    std::string field;  ///< Also an event's type, "alive" for an entity that only one has, or "failure".
    std::array<std::optional<Value>, 2> values;
    std::array<QString, 2> texts;
};

struct OutcomeDifferences {
    static constexpr std::size_t mostListed = 200;

    std::vector<OutcomeDifference> listed; ///< The first, by entity.
    bool hasMore = false;
    bool areOfNextFrame = false; ///< The frame itself only gave its spawns other ids.
};

/// Never blank: "absent" for no value, and "present" for a tag.
QString outcomeText(const WorldView& world, const Ref& value);

/// How two ends of one frame differ, in values, events and failed systems. The entities that were spawned since `start`
/// are paired by what they hold, so it is no difference that they got other ids, nor that events came in another order.
OutcomeDifferences compareOutcomes(const FrozenView& start, const Snapshot& one, const Snapshot& other,
                                   const std::stop_token& stop);

} // namespace orrery
