#pragma once

#include "ecs/history/Pairing.h"
#include "ecs/runtime/Registry.h"
#include "ecs/world/MomentBuilder.h"

#include <unordered_map>

namespace orrery {

/// Makes one history of worlds that were saved from the same game. Entities are matched as a Diff pairs them, and
/// types by name, so that each keeps its number from moment to moment and what did not change is shared.
class DumpSequence {
public:
    /// The first is frame 0, and each later one is a frame, credited to `name`. Only entities and resources carry over.
    MomentPtr add(const WorldView& dump, std::string name);

    /// Likewise for a look at a running game, whose ids hold, and for which no system is credited. `after` is the edit
    /// that it follows.
    MomentPtr addSample(const WorldView& dump, std::vector<SystemInfo> systems, FrameTrace timings,
                        std::string after = {});

    /// Whether the last world had other ids than the one before, so that names had to serve.
    [[nodiscard]] bool pairedByName() const { return m_pairedByName; }

private:
    MomentPtr capture(const WorldView& dump, const PairBy& by, Cause cause, ScheduleState schedule, FrameTrace trace);
    void matchEntities(const WorldView& dump, const PairBy& by);
    TypeId matchType(const TypeInfo& info);
    void copyValues(const WorldView& dump, TypeId from, TypeId to);
    Entity counterpart(const WorldView& dump, Entity entity);

    Registry m_registry;
    MomentBuilder m_moments;
    bool m_pairedByName = false;
    std::unordered_map<std::string, Entity> m_unresolved;
    std::vector<Entity> m_byIndex; // In the dump being added.
};

} // namespace orrery
