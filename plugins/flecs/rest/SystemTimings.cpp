#include "plugins/flecs/rest/SystemTimings.h"

#include <algorithm>
#include <cmath>

namespace flecs {

using namespace orrery;

namespace {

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

std::optional<FrameTrace> readTimings(RestClient& client, const GameSystems::Listing& listing,
                                      const std::stop_token& stop)
{
    // Asking a game for statistics that it lacks crashes it. It may have been restarted without them at any time, so an
    // earlier answer does not count.
    const Reply module = client.send({"GET", "entity/flecs/stats"}, stop);
    if (module.status != 200)
        return std::nullopt;
    if (const Value row = module.json(); textAt(&row, "name") != "stats")
        module.throwUnexpected();
    const Reply reply = client.send({"GET", "stats/pipeline"}, stop);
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
    for (const SystemInfo& system : listing.systems) {
        if (const auto found = byName.find(system.name);
            found != byName.end() && std::ranges::count(listing.running, system.name) != 0) {
            SystemRun& run = trace.runs.emplace_back();
            run.name = system.name;
            run.time = {0, start, timeOf(*found->second)};
            run.rows = static_cast<std::size_t>(std::llround(recentMean(*found->second, "matched_entity_count", 1)));
            start += run.time.duration;
        }
    }
    return trace;
}

} // namespace flecs
