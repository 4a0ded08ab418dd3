#include "plugins/bevy/SceneWriter.h"

#include "ecs/runtime/Registry.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/SourceText.h"
#include "inspector/sdk/TextEncoding.h"
#include "plugins/bevy/RonWriter.h"
#include "plugins/bevy/SceneReader.h"
#include "plugins/bevy/SceneSplice.h"

namespace bevy {
namespace {

using namespace orrery;

void writeInFull(SceneContent& content, const TextSink& sink, const std::stop_token& stop)
{
    const Snapshot& world = content.world();
    if (content.dialect() == dialect::entityList)
        content.losses().add("the scene is older than Bevy 0.9, and is written as 0.11 and later lay one out");
    if (content.dialect() == dialect::json || content.dialect() == dialect::remoteReply)
        content.losses().add("JSON does not tell tuples from lists, or variants from text, so Bevy may refuse values");
    const Value attributes = world.info().provenance.fromPlugin("attributes");
    for (const Value& attribute : attributes.as<Value::List>() ? *attributes.as<Value::List>() : Value::List())
        sink(attribute.as<std::string>() ? *attribute.as<std::string>() + '\n' : "");
    sink("(\n");
    const RonStyle field = RonStyle().inner();
    if (const Value::Object resources = content.valuesOf({}); content.dialect() != dialect::withoutResources)
        sink("  resources: " + ronEntries(resources, field) + ",\n");
    sink("  entities: {\n");
    world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        throwIfStopped(stop);
        const Entity entity = world.entityAt(index);
        const std::string key = std::to_string(content.keyOf(entity));
        sink("    " + key + ": " + ronEntity(content.valuesOf(entity), field.inner()) + ",\n");
    });
    sink("  },\n)\n");
}

/// Whether the world still numbers its entities as reading the text does.
bool descendsFrom(const Snapshot& world, const WorldView& original)
{
    bool agrees = true;
    world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        const Entity entity = world.entityAt(index);
        agrees = agrees && (!original.isAlive(entity) || idText(world, entity) == idText(original, entity));
    });
    return agrees;
}

/// Throws OffsetError or FileError, before it writes anything, if the text cannot be kept.
std::vector<std::string> writeOverSource(const Snapshot& world, const SourceText& source, const TextSink& sink,
                                         const std::stop_token& stop)
{
    const JsonText text = decodedText(source.bytes);
    Registry original;
    readScene(text, original, {.stop = stop, .onDamage = [](const FileError& error) { throw FileError(error); }});
    if (!descendsFrom(world, original))
        throw OffsetError(0, "the world's entities are not those of the file");
    SceneContent content(world, &original);
    const std::string spliced = splicedScene(text.text(), original, content, stop);
    encodingLike(*source.bytes, sink)(spliced);
    return content.losses().sentences();
}

} // namespace

std::vector<std::string> writeScene(const Snapshot& world, const TextSink& sink, const std::stop_token& stop)
{
    const SourceText* source = world.info().source.get();
    const std::string& name = world.info().provenance.dialect;
    std::string obstacle;
    try {
        if (source && source->format == formatName && (name == dialect::current || name == dialect::withoutResources))
            return writeOverSource(world, *source, sink, stop);
    } catch (const FileError&) {
        obstacle = "it is damaged";
    } catch (const OffsetError& error) {
        obstacle = error.what();
    }
    SceneContent content(world, nullptr);
    if (!obstacle.empty())
        content.losses().add("the file's comments and layout are left out, since " + obstacle);
    writeInFull(content, sink, stop);
    return content.losses().sentences();
}

} // namespace bevy
