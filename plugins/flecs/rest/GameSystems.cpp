#include "plugins/flecs/rest/GameSystems.h"

#include "plugins/flecs/EntityPaths.h"

#include <algorithm>
#include <cmath>

namespace flecs {

using namespace orrery;

namespace {

std::string textAt(const Value* object, std::string_view key)
{
    const Value* member = object ? object->find(key) : nullptr;
    // A relationship with several targets is a list.
    if (const Value::List* several = member ? member->as<Value::List>() : nullptr; several && !several->empty())
        member = &several->front();
    return member && member->as<std::string>() ? *member->as<std::string>() : std::string();
}

std::string dependencyOf(const Value& row)
{
    return textAt(row.find("pairs"), "flecs.core.DependsOn");
}

bool isDisabled(const Value& row)
{
    const Value* tags = row.find("tags");
    return tags && tags->as<Value::List>() &&
           std::ranges::count(*tags->as<Value::List>(), Value("flecs.core.Disabled")) != 0;
}

/// A statistic lists the last second in 60 parts, the newest last.
double recentMean(const Value& system, std::string_view statistic, std::size_t parts)
{
    const Value* gauge = system.find(statistic);
    const Value* means = gauge ? gauge->find("avg") : nullptr;
    if (!means || !means->as<Value::List>() || means->as<Value::List>()->size() < parts)
        return 0;
    double sum = 0;
    for (const Value& part : std::span(*means->as<Value::List>()).last(parts)) {
        const auto* text = part.as<std::string>(); // Round numbers come as texts such as "1e5".
        sum += (text ? parseNumber(*text).value_or(Value()) : part).toDouble().value_or(0);
    }
    constexpr double implausible = 1e9;
    return sum >= 0 && sum < implausible ? sum / static_cast<double>(parts) : 0;
}

} // namespace

void GameSystems::refresh(const std::stop_token& stop)
{
    const Reply reply = m_client.send({"GET",
                                       "query",
                                       {{"expr", "flecs.system.System, ?Disabled, !ChildOf(up, flecs)"},
                                        {"table", "true"},
                                        {"entity_ids", "true"},
                                        {"limit", "0"}}},
                                      stop);
    const Value answer = reply.json();
    const Value* rows = answer.find("results");
    if (!rows || !rows->as<Value::List>())
        reply.throwUnexpected();
    std::vector<Entry> systems;
    for (const Value& row : *rows->as<Value::List>()) {
        const Value* id = row.find("id");
        const std::string name = textAt(&row, "name");
        if (!id || !id->as<std::int64_t>() || name.empty())
            reply.throwUnexpected();
        const std::string path = name.starts_with('#') ? name : childPath(textAt(&row, "parent"), name);
        if (!path.starts_with("flecs."))
            systems.push_back({phaseNamed(dependencyOf(row), stop), static_cast<std::uint64_t>(*id->as<std::int64_t>()),
                               path, !isDisabled(row)});
    }
    std::ranges::sort(systems, {}, [](const Entry& system) { return std::pair(system.phase, system.id); });
    m_systems = std::move(systems);
    // One that runs again was enabled by someone else. If half do, the game has been restarted, and any that are off
    // are so by its own choice.
    const std::size_t again = std::erase_if(m_held, [this](std::uint64_t id) {
        const auto system = std::ranges::find(m_systems, id, &Entry::id);
        return system == m_systems.end() || system->enabled;
    });
    if (again >= m_held.size())
        m_held.clear();
}

/// A phase of the game's own comes just after the one that it depends on.
Phase GameSystems::phaseNamed(const std::string& path, const std::stop_token& stop, int depth)
{
    constexpr std::string_view builtIn = "flecs.pipeline.";
    constexpr int deepest = 32;
    if (path.empty() || depth == deepest)
        return Phase{0};
    if (path.starts_with(builtIn))
        return path.ends_with("PostFrame") ? Phase{900} : parsePhase(path.substr(builtIn.size())).value_or(Phase{0});
    if (const auto known = m_customPhases.find(path); known != m_customPhases.end())
        return known->second;
    std::string inUrl = path;
    std::ranges::replace(inUrl, '.', '/');
    const Reply phase = m_client.send({"GET", "entity/" + inUrl}, stop);
    const Phase before = phaseNamed(phase.status == 200 ? dependencyOf(phase.json()) : "", stop, depth + 1);
    return m_customPhases[path] = Phase{static_cast<std::int32_t>(before) + 1};
}

std::vector<SystemInfo> GameSystems::list() const
{
    std::vector<SystemInfo> systems;
    systems.reserve(m_systems.size());
    for (const Entry& system : m_systems)
        systems.push_back({system.name,
                           {system.enabled || m_held.contains(system.id), system.phase},
                           {.reads = {}, .writes = {}, .entityTypes = {}, .exclusive = true}});
    return systems;
}

std::optional<FrameTrace> GameSystems::readTimings(const std::stop_token& stop)
{
    // Asking a game for statistics that it lacks crashes it. It may have been restarted without them at any time, so an
    // earlier answer does not count.
    const Reply module = m_client.send({"GET", "entity/flecs/stats"}, stop);
    if (module.status != 200)
        return std::nullopt;
    if (const Value row = module.json(); textAt(&row, "name") != "stats")
        module.throwUnexpected();
    const Reply reply = m_client.send({"GET", "stats/pipeline"}, stop);
    const Value answer = reply.json();
    if (!answer.as<Value::List>())
        reply.throwUnexpected();
    const auto timeOf = [](const Value& system) {
        return std::chrono::round<Duration>(std::chrono::duration<double>(recentMean(system, "time_spent", 12)));
    };
    FrameTrace trace;
    std::map<std::string, const Value*> byName;
    for (const Value& system : *answer.as<Value::List>()) {
        byName[textAt(&system, "name")] = &system;
        trace.duration += timeOf(system);
    }
    Duration start{};
    for (const Entry& system : m_systems) {
        if (const auto found = byName.find(system.name); found != byName.end() && system.enabled) {
            SystemRun& run = trace.runs.emplace_back();
            run.name = system.name;
            run.time = {0, start, timeOf(*found->second)};
            run.rows = static_cast<std::size_t>(std::llround(recentMean(*found->second, "matched_entity_count", 1)));
            start += run.time.duration;
        }
    }
    return trace;
}

void GameSystems::pause(const std::stop_token& stop)
{
    refresh(stop);
    std::vector<std::uint64_t> running;
    for (const Entry& system : m_systems) {
        if (system.enabled)
            running.push_back(system.id);
    }
    if (running.empty() && !isPaused())
        throw Error("This game has no systems of its own that could be switched off to pause it.");
    // Before sending, since a request that gets no answer may still be carried out.
    m_held.insert(running.begin(), running.end());
    toggle(running, false, stop);
}

void GameSystems::resume(const std::stop_token& stop)
{
    if (isPaused())
        refresh(stop);
    toggle({m_held.begin(), m_held.end()}, true, stop);
    m_held.clear();
}

void GameSystems::setEnabled(const std::string& name, bool enabled, const std::stop_token& stop)
{
    refresh(stop);
    const auto system = std::ranges::find(m_systems, name, &Entry::name);
    if (system == m_systems.end())
        throw Error("The game no longer has the system " + name + '.');
    if (!isPaused() || system->enabled)
        toggle({system->id}, enabled, stop);
    else if (enabled)
        m_held.insert(system->id);
    else
        m_held.erase(system->id);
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

} // namespace flecs
