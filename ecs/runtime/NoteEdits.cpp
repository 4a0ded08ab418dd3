#include "ecs/runtime/NoteEdits.h"

#include "ecs/runtime/Registry.h"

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
