#include "plugins/flecs/rest/SystemPlace.h"

#include <algorithm>

namespace flecs {

using namespace orrery;

namespace {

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

} // namespace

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

} // namespace flecs
