#include "ecs/check/Notes.h"

#include "ecs/Registry.h"
#include "ecs/reflect/Convert.h"

namespace orrery {
namespace {

void changeExtra(Registry& registry, Entity entity, const std::function<void(Value&)>& change)
{
    if (entity.isNull()) {
        change(registry.editInfo().extra);
        return;
    }
    Box box(primitiveType(Kind::Any));
    Value& extra = *static_cast<Value*>(box.data()) = registry.valueOf(entity, intrinsic::extra).read();
    change(extra);
    if (extra.isNull() || extra == Value(Value::Object()))
        registry.removeType(entity, intrinsic::extra);
    else
        registry.addValue(entity, intrinsic::extra, std::move(box));
}

} // namespace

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

void addNotes(Registry& registry, Entity entity, const std::vector<Note>& notes)
{
    if (notes.empty())
        return;
    changeExtra(registry, entity, [&notes](Value& extra) {
        Value& entries = extra[notesKey];
        if (!entries.as<Value::List>())
            entries = Value::List();
        for (const Note& note : notes) {
            Value& entry = entries.as<Value::List>()->emplace_back(Value::Object{{"message", note.message}});
            entry["given"] = note.given;
            if (note.type.empty())
                continue;
            entry["type"] = note.type;
            entry["field"] = Value::List(note.field.begin(), note.field.end());
            entry["held"] = note.held;
        }
    });
}

void removeNote(Registry& registry, Entity entity, const Note& note)
{
    std::vector<Note> others = notesOf(registry, entity);
    std::erase(others, note);
    changeExtra(registry, entity, [](Value& extra) { extra.take(notesKey); });
    addNotes(registry, entity, others);
}

} // namespace orrery
