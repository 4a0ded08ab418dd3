#include "plugins/bevy/SceneWriter.h"

#include "ecs/BuiltIns.h"
#include "ecs/Registry.h"
#include "ecs/entity/EntityNames.h"
#include "ecs/entity/Imported.h"
#include "ecs/import/SourceText.h"
#include "plugins/bevy/RonWriter.h"
#include "plugins/bevy/SceneReader.h"
#include "plugins/bevy/SceneSplice.h"

#include <filesystem>

namespace bevy {
namespace {

using namespace orrery;

void writeInFull(SceneContent& content, const TextSink& sink, const std::stop_token& stop)
{
    const Snapshot& world = content.world();
    if (content.dialect() == Value(dialect::entityList))
        content.losses().add("the scene is older than Bevy 0.9, and is written as 0.11 and later lay one out");
    if (content.dialect() == Value(dialect::json) || content.dialect() == Value(dialect::remoteReply))
        content.losses().add("JSON does not tell tuples from lists, or variants from text, so Bevy may refuse values");
    const Value attributes = importedFact(world, "attributes");
    for (const Value& attribute : attributes.as<Value::List>() ? *attributes.as<Value::List>() : Value::List())
        sink(attribute.as<std::string>() ? *attribute.as<std::string>() + '\n' : "");
    sink("(\n");
    const RonStyle field = RonStyle().inner();
    if (const Value::Object resources = content.valuesOf({}); content.dialect() != Value(dialect::withoutResources))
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

/// UTF-8 text, in the encoding of a file and with its byte-order mark.
std::string encodedLike(std::string_view file, const std::string& text)
{
    const bool hasWideMark = file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF");
    if (!hasWideMark && file.substr(0, 2).find('\0') == std::string_view::npos)
        return file.starts_with("\xEF\xBB\xBF") ? "\xEF\xBB\xBF" + text : text;
    const bool isBigEndian = file.starts_with('\xFE') || file.starts_with('\0');
    std::string bytes(file.substr(0, hasWideMark ? 2 : 0));
    for (const char16_t unit : std::filesystem::path(std::u8string(text.begin(), text.end())).u16string()) {
        bytes += static_cast<char>(isBigEndian ? unit >> 8U : unit);
        bytes += static_cast<char>(isBigEndian ? unit : unit >> 8U);
    }
    return bytes;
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
    const JsonText text(source.bytes);
    Registry original;
    readScene(text, original, {.stop = stop, .onDamage = [](const FileError& error) { throw FileError(error); }});
    if (!descendsFrom(world, original))
        throw OffsetError(0, "the world's entities are not those of the file");
    SceneContent content(world, &original);
    const std::string spliced = splicedScene(text.text(), original, content, stop);
    sink(spliced == text.text() ? *source.bytes : encodedLike(*source.bytes, spliced));
    return content.losses().sentences();
}

} // namespace

std::vector<std::string> writeScene(const Snapshot& world, const TextSink& sink, const std::stop_token& stop)
{
    const SourceText* source = world.info().source.get();
    const Value name = importedFact(world, "dialect");
    std::string obstacle;
    try {
        if (source && source->format == formatName &&
            (name == Value(dialect::current) || name == Value(dialect::withoutResources)))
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
