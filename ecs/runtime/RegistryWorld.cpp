// The part of Registry that treats the world as a whole: clearing, scenes, plugins and snapshots.

#include "ecs/base/Named.h"
#include "ecs/runtime/Registry.h"
#include "ecs/runtime/schedule/detail/ApplyCommands.h"
#include "ecs/runtime/schedule/detail/Observer.h"
#include "ecs/world/Snapshot.h"

namespace orrery {

void Registry::clearEntities()
{
    m_guard.beginChange("clear the entities");
    m_schedule.dropQueues();
    forEachHolder(intrinsic::alive, [this](EntityIndex index) { destroyAlone(m_entities.at(index)); });
}

void Registry::addScene(std::string name, std::function<void(Registry&)> load)
{
    if (name.empty() || !load)
        throw Error("A scene needs a name and a function that loads it.");
    if (detail::findNamed(info().scenes, name))
        throw Error("There is already a scene named " + detail::inQuotes(name) + '.');
    editInfo().scenes.push_back(
        {std::move(name), std::make_shared<const std::function<void(Registry&)>>(std::move(load))});
}

void Registry::switchScene(std::string_view name)
{
    m_guard.beginChange("switch scene");
    const SceneInfo scene = name.empty() ? SceneInfo() : detail::requireNamed(info().scenes, name, "scene");
    m_schedule.notify(sceneUnloaded, {});
    clearEntities();
    editInfo().scene = scene.name;
    if (scene.load)
        (*scene.load)(*this);
}

WorldInfo& Registry::editInfo()
{
    m_guard.beginChange("change the world's settings");
    return m_info.edit();
}

std::shared_ptr<const Snapshot> Registry::capture()
{
    m_guard.beginChange("capture the world");
    detail::registerQueuedTypes(*this);
    m_tables.suspectKeptWrites();
    return std::make_shared<const Snapshot>(
        FrozenView(std::make_shared<const detail::FrozenTables>(m_tables.freeze()), m_info.share()), m_schedule.state(),
        m_schedule.m_queues, m_queries.persistent.share());
}

std::string Registry::whyNotRestorable(const FrozenView& values)
{
    m_guard.beginChange("examine the world");
    return m_tables.whyNotThaw(*values.sharedTables());
}

void Registry::restore(const Snapshot& snapshot)
{
    m_guard.beginChange("restore the world");
    m_schedule.requireIdle("restore the world");
    detail::Observer* observer = m_schedule.m_observer;
    if (observer)
        observer->beforeRestore();
    returnTo(snapshot, 0);
    if (observer)
        observer->afterRestore();
}

void Registry::returnTo(const Snapshot& snapshot, std::uint64_t lastKeptTask)
{
    m_guard.beginChange("restore the world");
    m_schedule.requireIdle("restore the world");
    const detail::FrozenTables& tables = *snapshot.sharedTables();
    m_tables.suspectKeptWrites();
    const bool sameParents = m_tables[intrinsic::parent].freeze() == tables.columns[indexOf(intrinsic::parent)];
    m_tables.thaw(tables);
    m_entities.forgetFreeIndices();
    if (!sameParents)
        m_hierarchy.reindex();
    m_info.adopt(snapshot.sharedInfo());
    m_queries.persistent.adopt(snapshot.m_persistent);
    m_schedule.restore(snapshot.m_schedule, snapshot.m_queues, lastKeptTask);
}

void Registry::installOnce(const std::type_info& plugin, const std::function<void()>& install)
{
    if (std::ranges::count(info().installed, plugin.name()) != 0)
        return;
    m_schedule.requireIdle("install a plugin");
    const SnapshotPtr before = capture();
    editInfo().installed.emplace_back(plugin.name());
    try {
        install();
    } catch (...) {
        const std::vector<TaskInfo>& tasks = before->schedule().tasks;
        FrameTrace trace = m_schedule.trace();
        returnTo(*before, tasks.empty() ? 0 : tasks.back().id);
        m_schedule.resumeTrace(std::move(trace));
        throw;
    }
}

} // namespace orrery
