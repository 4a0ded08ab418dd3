#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/query/Filter.h"

#include <ostream>

namespace orrery::cli {
namespace {

Value::Object componentCounts(const WorldView& snapshot, Definitions definitions)
{
    Value::Object counts;
    for (const TypeId type : snapshot.schema().withRole(Role::Component)) {
        const TypeInfo& info = snapshot.schema()[type];
        const std::size_t count = selectRows(snapshot, Filter::hasExactly(type), definitions).count();
        // Built-in types that go unused, and those that only hidden entities have, would be noise.
        if (count != 0 || (snapshot.count(type) == 0 && info.origin != Origin::BuiltIn))
            counts.emplace_back(info.name, count);
    }
    return counts;
}

std::string stateOf(const SystemInfo& system)
{
    if (!system.problem.empty())
        return "cannot run";
    if (!system.skipReason.empty())
        return "did not run";
    return system.settings.enabled ? "" : "disabled";
}

void printSection(std::ostream& out, std::string_view title, const Table& rows)
{
    if (rows.empty())
        return;
    out << '\n' << title << '\n';
    printTable(out, rows, "  ");
}

} // namespace

void info(CommandWorld& world, std::ostream& out)
{
    world.runFrames();
    const Snapshot& snapshot = world.world();
    const std::size_t entities = selectRows(snapshot, {}, world.definitions()).count();
    const Value::Object components = componentCounts(snapshot, world.definitions());
    Value::List guessed;
    const auto markOf = [&guessed](const TypeInfo& type) {
        if (type.origin != Origin::Inferred)
            return "";
        if (std::ranges::count(guessed, Value(type.name)) == 0)
            guessed.emplace_back(type.name);
        return "field types guessed";
    };
    Table counts;
    for (const auto& [name, count] : components)
        counts.push_back(
            {name, numberText(count), markOf(snapshot.schema()[snapshot.schema().find(name).value_or(TypeId())])});
    Table resources;
    for (const TypeId type : snapshot.schema().withRole(Role::Resource)) {
        if (snapshot.hasAt(type, 0))
            resources.push_back({snapshot.schema()[type].name, markOf(snapshot.schema()[type])});
    }
    Table systems;
    for (const SystemInfo& system : snapshot.schedule().systems)
        systems.push_back({system.name, system.stage(), stateOf(system)});

    if (world.options().json) {
        const auto names = [](const Table& rows) {
            Value::List list;
            for (const std::vector<std::string>& row : rows)
                list.emplace_back(row.front());
            return list;
        };
        Value::List warnings(world.damage().begin(), world.damage().end());
        warnings.insert(warnings.end(), world.warnings().begin(), world.warnings().end());
        Value summary =
            Value::Object{{"format", world.format().name()}, {"entities", entities},      {"components", components},
                          {"resources", names(resources)},   {"systems", names(systems)}, {"warnings", warnings}};
        if (!guessed.empty())
            summary["guessed"] = guessed;
        out << valueJson(snapshot, summary) << '\n';
        return;
    }
    printTable(out, {{"Format", world.format().name()},
                     {"Frame", std::to_string(world.frame())},
                     {"Entities", std::to_string(entities)}});
    printSection(out, "Components", counts);
    printSection(out, "Resources", resources);
    printSection(out, "Systems", systems);
}

} // namespace orrery::cli
