#include "plugins/flecs/rest/GameSystems.h"

#include "ecs/world/SystemInfo.h"
#include "plugins/flecs/BuiltInModules.h"
#include "plugins/flecs/EntityPaths.h"

#include <algorithm>

namespace flecs {

using namespace orrery;

namespace {

/// Where a system stands in Flecs's pipeline.
struct SystemPlace {
    Phase phase{0}; ///< One of the game's own comes just after the one that it depends on.
    bool isInPipeline = false;
    std::string obstacle; ///< Why the pipeline leaves it out though it is enabled, if it does.

    static SystemPlace of(const GameRow& system, const GameRows& rows);
};

constexpr std::string_view pipelineModule = "flecs.pipeline.";

Value rowAtPath(const GameRows& rows, const std::string& path)
{
    const GameRow* row = rows.atPath(path);
    return row ? row->read() : Value();
}

/// All that can be reached by one relationship, nearest first.
template <class Targets>
std::vector<std::string> ancestorsOf(const GameRow& system, const GameRows& rows, const Targets& targetsOf)
{
    std::vector<std::string> paths = targetsOf(system.read());
    for (std::size_t i = 0; i < paths.size(); ++i) {
        for (std::string& path : targetsOf(rowAtPath(rows, paths[i]))) {
            if (std::ranges::count(paths, path) == 0)
                paths.push_back(std::move(path));
        }
    }
    return paths;
}

SystemPlace SystemPlace::of(const GameRow& system, const GameRows& rows)
{
    const std::vector<std::string> parents =
        ancestorsOf(system, rows, [](const Value& row) { return textsAt(&row, "parent"); });
    const std::vector<std::string> phases =
        ancestorsOf(system, rows, [](const Value& row) { return textsAt(row.find("pairs"), "flecs.core.DependsOn"); });
    const auto isDisabled = [&rows](const std::string& path) {
        return hasTag(rowAtPath(rows, path), "flecs.core.Disabled");
    };

    SystemPlace place;
    const auto builtIn =
        std::ranges::find_if(phases, [](const std::string& path) { return path.starts_with(pipelineModule); });
    const std::string name = builtIn == phases.end() ? "" : builtIn->substr(pipelineModule.size());
    const Phase base = name == "PostFrame" ? Phase{900} : parsePhase(name).value_or(Phase{0});
    place.phase = Phase{static_cast<std::int32_t>(base) + static_cast<std::int32_t>(builtIn - phases.begin())};
    place.isInPipeline = !name.empty() || std::ranges::any_of(phases, [&rows](const std::string& path) {
        return hasTag(rowAtPath(rows, path), "flecs.pipeline.Phase");
    });
    if (const auto parent = std::ranges::find_if(parents, isDisabled); parent != parents.end())
        place.obstacle = "It is in " + *parent + ", which is disabled.";
    else if (const auto phase = std::ranges::find_if(phases, isDisabled); phase != phases.end())
        place.obstacle = "It depends on " + *phase + ", which is disabled.";
    else if (name == "OnStart")
        place.obstacle = "It is in OnStart, which runs only in the game's first frame.";
    return place;
}

} // namespace

void GameSystems::refresh(const std::stop_token& stop)
{
    std::map<std::uint64_t, Entry> byId;
    for (const GameRow& row : m_pages.read({.terms = "flecs.system.System", .wantsValues = false}, stop)) {
        const Value value = row.read();
        // The path of an anonymous one does not show its module.
        if (!isBuiltIn(childPath(row.parent, row.name)) && !hasTag(value, "flecs.core.Prefab"))
            byId[row.id] = {row, !hasTag(value, "flecs.core.Disabled"), hasTag(value, pauseMark)};
    }
    m_systems.clear();
    for (auto& [id, system] : byId)
        m_systems.push_back(std::move(system));
}

void GameSystems::readQueries(const std::stop_token& stop)
{
    std::vector<std::string> paths;
    std::vector<Call> calls;
    for (const Entry& system : m_systems) {
        if (!m_queries.contains(system.row.path())) {
            paths.push_back(system.row.path());
            calls.push_back(
                {"GET", "query", {{"name", system.row.reference()}, {"query_info", "true"}, {"results", "false"}}});
        }
    }
    const std::vector<Reply> replies = m_client.sendAll(calls, stop);
    for (std::size_t i = 0; i < replies.size(); ++i) {
        if (replies[i].status == 200) // It may have gone since.
            m_queries.emplace(paths[i], SystemQuery(replies[i].json()["query_info"]));
    }
}

GameSystems::Listing GameSystems::list(const GameRows& rows) const
{
    Listing listing;
    for (const Entry& system : m_systems) {
        const SystemPlace place = SystemPlace::of(system.row, rows);
        SystemInfo& info = listing.systems.emplace_back();
        info.name = system.row.path();
        info.settings.enabled = system.enabled || system.isHeld();
        info.settings.phase = place.phase;
        info.access.exclusive = true;
        info.problem = place.obstacle;
        if (system.enabled && place.obstacle.empty())
            listing.running.push_back(system.row.path());
        if (system.isHeld() && !place.isInPipeline)
            listing.unsure.push_back(system.row.path());
    }
    std::ranges::stable_sort(listing.systems, {}, [](const SystemInfo& system) { return system.settings.phase; });
    return listing;
}

void GameSystems::describe(SystemInfo& system, const WorldView& world) const
{
    if (const auto query = m_queries.find(system.name); query != m_queries.end())
        query->second.describe(system, world);
}

bool GameSystems::isPaused() const
{
    return std::ranges::any_of(m_systems, &Entry::isHeld);
}

void GameSystems::pause(const std::stop_token& stop)
{
    refresh(stop);
    std::vector<std::uint64_t> running;
    for (const Entry& system : m_systems) {
        if (system.enabled)
            running.push_back(system.row.id);
    }
    if (running.empty() && !isPaused())
        throw Error("This game has no systems of its own that could be switched off to pause it.");
    // Marked first, so that none is ever off without it.
    m_client.send({"PUT", std::string("entity/") + pauseMark}, stop).requireSuccess();
    mark("PUT", running, stop);
    toggle(running, false, stop);
}

void GameSystems::resume(const std::stop_token& stop)
{
    refresh(stop);
    std::vector<std::uint64_t> held;
    for (const Entry& system : m_systems) {
        if (system.isHeld())
            held.push_back(system.row.id);
    }
    toggle(held, true, stop);
    deleteMark(stop);
}

void GameSystems::setEnabled(const std::string& name, bool enabled, const std::stop_token& stop)
{
    refresh(stop);
    const auto system = std::ranges::find(m_systems, name, [](const Entry& entry) { return entry.row.path(); });
    if (system == m_systems.end())
        throw Error("The game no longer has the system " + name + '.');
    const std::vector ids{system->row.id};
    if (isPaused() && !system->enabled) {
        mark(enabled ? "PUT" : "DELETE", ids, stop);
        return;
    }
    if (system->isMarked)
        mark("DELETE", ids, stop);
    toggle(ids, enabled, stop);
}

void GameSystems::toggle(const std::vector<std::uint64_t>& ids, bool enabled, const std::stop_token& stop)
{
    std::vector<Call> calls;
    calls.reserve(ids.size());
    for (const std::uint64_t id : ids)
        calls.push_back({"PUT", "toggle/#" + std::to_string(id), {{"enable", enabled ? "true" : "false"}}});
    for (const Reply& reply : m_client.sendAll(calls, stop))
        reply.requireSuccess();
}

void GameSystems::mark(const char* method, const std::vector<std::uint64_t>& ids, const std::stop_token& stop)
{
    std::vector<Call> calls;
    calls.reserve(ids.size());
    for (const std::uint64_t id : ids)
        calls.push_back({method, "component/#" + std::to_string(id), {{"component", pauseMark}}});
    for (const Reply& reply : m_client.sendAll(calls, stop))
        reply.requireSuccess();
}

/// Flecs takes a deleted tag off all that have it. A game that was restarted has none, and is left alone.
void GameSystems::deleteMark(const std::stop_token& stop)
{
    const std::string path = std::string("entity/") + pauseMark;
    if (m_client.send({"GET", path}, stop).status == 200)
        m_client.send({"DELETE", path}, stop).requireSuccess();
}

} // namespace flecs
