#pragma once

#include "inspector/lessons/making/Rehearsal.h"

namespace orrery {

/// Notes an action, and plays it.
using ActionSink = std::function<void(const Value&)>;

/// What actions and checks call an entity: its name, or where that would not find it, its path or id.
std::string lessonNameOf(const WorldView& world, Entity entity);

/// Works out the actions that give a rehearsal the entities and resources of a world with the same types.
class EntityActionFinder {
public:
    EntityActionFinder(Rehearsal& rehearsal, ActionSink add) : m_rehearsal(rehearsal), m_add(std::move(add)) {}

    /// Each goal must have come from the one before, and the first from the rehearsal's world.
    void reach(const Snapshot& goal);

private:
    /// Actions that differ only in their entities become one, which has them under `key`.
    struct Group {
        Value action;
        const char* key = nullptr;
        std::vector<Entity> entities = {};
    };

    void pairAndDestroy(const Snapshot& goal);
    void spawn(const Snapshot& goal);
    void pairNewcomers(const std::vector<Entity>& originals, const Value& action);
    void setNamesAndParents(const Snapshot& goal);
    void setComponents(const Snapshot& goal);
    void setValues(const Snapshot& goal, TypeId type, Entity wanted, const Snapshot& world, Entity own);

    /// With the rehearsal's entities in place of the goal's, and null for those that it lacks.
    [[nodiscard]] Value translated(Value value) const;
    void gather(const Value& action, const char* key, Entity entity);
    void playGathered();

    Rehearsal& m_rehearsal;
    ActionSink m_add;
    std::map<Entity, Entity> m_own; // By the goal's.
    std::vector<Group> m_groups;
    std::map<std::string, std::size_t> m_groupsByAction;
};

} // namespace orrery
