#include "ecs/world/Notes.h"

#include "ecs/world/BuiltIns.h"

#include <algorithm>

namespace orrery {

std::vector<Note> notesOf(const WorldView& world, Entity entity)
{
    const auto* extra =
        entity.isNull() ? &world.info().extra : static_cast<const Value*>(world.valueOf(entity, intrinsic::extra).data);
    const Value* entries = extra ? extra->find(notesKey) : nullptr;
    std::vector<Note> notes;
    if (!entries || !entries->as<Value::List>())
        return notes;
    const auto textOf = [](const Value& value) {
        return value.as<std::string>() ? *value.as<std::string>() : std::string();
    };
    for (Value entry : *entries->as<Value::List>()) {
        Note& note = notes.emplace_back(Note{textOf(entry["message"])});
        note.type = textOf(entry["type"]);
        if (const auto* steps = entry["field"].as<Value::List>())
            std::ranges::transform(*steps, std::back_inserter(note.field), textOf);
        note.given = entry["given"];
        note.held = entry["held"];
    }
    return notes;
}

} // namespace orrery
