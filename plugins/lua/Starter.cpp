#include "plugins/lua/Starter.h"

#include "ecs/query/TextQuery.h"
#include "plugins/lua/Tokens.h"

#include <algorithm>

namespace orrery::lua {
namespace {

bool isPlaneVector(const TypeInfo* info)
{
    const auto isFloat = [info](const char* name) {
        const Field* field = info->type->field(name);
        return field && field->type->isNumber() && !field->type->isInteger();
    };
    return isFloat("x") && isFloat("y");
}

} // namespace

ScriptDefinition starterFor(const WorldView& world, const std::string& query)
{
    std::vector<const TypeInfo*> held;
    for (const Fetch& fetch : compileQuery(world, query).fetches) {
        const TypeInfo& info = world.schema()[fetch.type];
        if (fetch.isRequired && fetch.source.empty() && isIdentifier(info.name))
            held.push_back(&info);
    }
    ScriptDefinition script;
    script.query = query;
    script.body = "-- This runs once for each entity that matches.\n";
    const auto position = std::ranges::find(held, "Position", &TypeInfo::name);
    const auto speed = std::ranges::find_if(
        held, [](const TypeInfo* info) { return info->name != "Position" && isPlaneVector(info); });
    if (position != held.end() && isPlaneVector(*position) && speed != held.end()) {
        script.writes = {"Position"};
        script.body += "Position.x = Position.x + " + (*speed)->name + ".x * dt\n";
        script.body += "Position.y = Position.y + " + (*speed)->name + ".y * dt\n";
        return script;
    }
    for (const TypeInfo* info : held) {
        for (const Field& field : info->type->fields) {
            // An integer would overflow in the end, and stop the system.
            if (!field.type->isNumber() || field.type->isInteger() || !isIdentifier(field.name))
                continue;
            const std::string name = info->name + '.' + field.name;
            script.writes = {info->name};
            script.body.append(name).append(" = ").append(name).append(" + dt\n");
            return script;
        }
    }
    script.body += "print(entity.id)\n";
    return script;
}

} // namespace orrery::lua
