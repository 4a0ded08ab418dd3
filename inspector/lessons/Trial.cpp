#include "inspector/lessons/Trial.h"

#include "ecs/json/JsonWriter.h"
#include "ecs/query/TextQuery.h"
#include "ecs/reflect/Convert.h"
#include "ecs/runtime/Registry.h"
#include "ecs/world/Input.h"

namespace orrery {
namespace {

/// The learner's types and systems with other entities, at the start of their first frame.
std::string withEntities(const Snapshot& world, const Value& entities, const std::string& startJson)
{
    Value own = JsonText(worldText(world)).parse();
    for (const char* key : {"frame", "midFrame", "entities", "destroyed", "commands", "events", "persistentQueries"})
        own.take(key);
    if (auto* systems = own["systems"].as<Value::List>()) {
        for (Value& system : *systems) {
            system.take("passed");
            system.take("waited");
        }
    }
    const Value start = JsonText(startJson).parse();
    if (const Value* resources = start.find("resources"))
        own["resources"] = overlaid(own["resources"], *resources);
    if (const Value* chosen = entities.as<Value::List>() ? &entities : start.find("entities"))
        own["entities"] = *chosen;
    return toJson(own);
}

/// Whatever was held when the world was saved, the check alone says what is held now.
void prepareTrial(Registry& registry, const LessonCheck& check)
{
    if (check.input && !findInput(registry.schema()))
        throw Error("This world takes no input; choose Define > Add Keys and Pointer.");
    InputState().giveTo(registry);
    if (!check.resources)
        return;
    for (const TypeId type : registry.schema().withRole(Role::Resource)) {
        if (const TypeInfo& info = registry.schema()[type]; info.origin == Origin::Declared && registry.hasAt(type, 0))
            registry.setResource(type, makeBox(info.type));
    }
    for (const auto& [name, fields] : *check.resources->as<Value::Object>()) {
        const TypeId type = registry.schema().require(name, Role::Resource);
        const TypePtr& layout = registry.schema()[type].type;
        registry.setResource(type, underPath(name, [&] { return makeBox(layout, fields); }));
    }
}

MomentPtr frameEndOf(const Snapshot& world)
{
    const auto moment = std::make_shared<RecordedMoment>(world);
    moment->position = moment->state.schedule.frame = world.schedule().frame;
    return moment;
}

bool queryLooksBack(const LessonCheck& check, const Snapshot& world)
{
    const std::string& text = check.savedQuery.empty() ? check.query : savedQueryText(world, check.savedQuery);
    return !parseQuery(text).reach().empty();
}

/// Throws if a system fails, or if the entities multiply beyond what a lesson could want.
void runCheckedFrame(Registry& registry, std::size_t entitiesBefore, const std::stop_token& stop)
{
    constexpr std::size_t mostNewEntities = 500'000;
    constexpr std::chrono::seconds scriptLimit{1};
    const auto start = std::chrono::steady_clock::now();
    registry.schedule().runFrame();
    const std::vector<Failure> failures = registry.schedule().takeFailures();
    throwIfStopped(stop);
    if (!failures.empty()) {
        const std::string text = failures.front().system + " fails: " + failures.front().message;
        if (std::chrono::steady_clock::now() - start >= scriptLimit)
            throw EndlessWorld(text);
        throw Error(text);
    }
    if (registry.count(intrinsic::alive) > entitiesBefore + mostNewEntities)
        throw EndlessWorld("The entities multiply without end.");
}

Trial runTrial(const std::string& json, const LessonCheck& check, bool looksBack, const Catalog& catalog,
               const std::stop_token& stop)
{
    Registry registry;
    try {
        readWorld(JsonText(json), registry, catalog.host(stop));
    } catch (const FileError& error) {
        throw Error("The check's entities do not fit this world's types: " + error.cause());
    }
    const std::stop_callback interruption(stop, [&registry] { registry.schedule().setInterrupted(true); });
    const std::size_t entities = registry.count(intrinsic::alive);
    prepareTrial(registry, check);
    if (registry.schedule().state().inFrame && check.frames != 0)
        runCheckedFrame(registry, entities, stop);
    const SnapshotPtr before = registry.capture();
    std::vector<MomentPtr> ends{frameEndOf(*before)};
    for (std::uint32_t frame = 0; frame < check.frames; ++frame) {
        InputState input = check.input.value_or(InputState());
        input.pressed = frame == 0 ? input.held : 0;
        input.giveTo(registry);
        runCheckedFrame(registry, entities, stop);
        if (looksBack)
            ends.push_back(frameEndOf(*registry.capture()));
    }
    return {before, registry.capture(), registry.schedule().trace(),
            Past(Timeline(ends), registry.schedule().state().frame), registry.schedule().takeShapes()};
}

} // namespace

Trial trialFor(const LessonCheck& check, const Catalog& catalog, const SnapshotPtr& world, const std::string& startJson,
               const std::stop_token& stop)
{
    if (!check.entities && check.frames == 0 && !check.resources && !check.input && !findInput(world->schema()))
        return {world, world};
    return runTrial(check.entities ? withEntities(*world, *check.entities, startJson) : worldText(*world), check,
                    queryLooksBack(check, *world), catalog, stop);
}

} // namespace orrery
