#include "plugins/bevy/SceneWriter.h"

#include "ecs/runtime/Registry.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/SourceText.h"
#include "inspector/sdk/TextEncoding.h"
#include "plugins/bevy/Ron.h"
#include "plugins/bevy/RonWriter.h"
#include "plugins/bevy/SceneContent.h"
#include "plugins/bevy/SceneReader.h"
#include "plugins/bevy/ValueSplice.h"

#include <algorithm>
#include <stop_token>

namespace bevy {
namespace {

using namespace orrery;

class SceneSplicer {
public:
    SceneSplicer(std::string_view text, const WorldView& original, SceneContent& content, std::stop_token stop)
        : m_editor(text), m_parser(text), m_original(original), m_content(content), m_stop(std::move(stop))
    {
    }

    std::string splice()
    {
        m_parser.attributes();
        const RonItems scene = m_editor.itemsAt(m_parser.skipBlanks());
        const Value::Object resources = m_content.valuesOf({});
        if (const RonItem* field = fieldOf(scene, "resources"))
            values(mapAt(*field), {}, resources);
        if (const RonItem* field = fieldOf(scene, "entities"))
            entities(mapAt(*field));
        else if (m_content.world().count(intrinsic::alive) != 0)
            throw OffsetError(scene.opener, "it has no field \"entities\"");
        return m_editor.result();
    }

private:
    const RonItem* fieldOf(const RonItems& fields, std::string_view name)
    {
        const RonItem* found = nullptr;
        for (const RonItem& field : fields.all) {
            m_parser.seek(field.start);
            if (m_parser.identifier() == name && std::exchange(found, &field))
                throw OffsetError(field.start, "it has the field \"" + std::string(name) + "\" twice");
        }
        return found;
    }

    [[nodiscard]] RonItems mapAt(const RonItem& field) const
    {
        if (m_editor.text()[field.valueStart] != '{')
            throw OffsetError(field.valueStart, "it has a list where Bevy now has a map");
        return m_editor.itemsAt(field.valueStart);
    }

    /// The entities of the original are numbered in the order of its text.
    void entities(const RonItems& items)
    {
        const Snapshot& world = m_content.world();
        std::vector<RonEditor::Step> steps;
        for (std::size_t i = 0; i < items.all.size(); ++i) {
            throwIfStopped(m_stop);
            if (const Entity entity{static_cast<EntityIndex>(i + 1)}; world.isAlive(entity)) {
                keptEntity(items.all[i], entity);
                steps.emplace_back(i);
            }
        }
        world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            if (const Entity entity = world.entityAt(index); !m_original.isAlive(entity)) {
                steps.emplace_back([this, entity](const RonStyle& style) {
                    throwIfStopped(m_stop);
                    const std::string key = std::to_string(m_content.keyOf(entity));
                    return key + ": " + ronEntity(m_content.valuesOf(entity), style);
                });
            }
        });
        m_editor.arrange(items, steps);
    }

    void keptEntity(const RonItem& item, Entity entity)
    {
        const Value::Object components = m_content.valuesOf(entity);
        if (components == m_content.originalValuesOf(entity))
            return;
        const RonItems fields = m_editor.itemsAt(item.valueStart);
        if (const RonItem* field = fieldOf(fields, "components"))
            values(mapAt(*field), entity, components);
        else
            m_editor.replace(item.valueStart, item.end,
                             [&](const RonStyle& style) { return ronEntity(components, style); });
    }

    void values(const RonItems& items, Entity owner, const Value::Object& wanted)
    {
        const Value original = m_content.originalValuesOf(owner);
        std::set<std::string> kept;
        std::vector<RonEditor::Step> steps;
        for (std::size_t i = 0; i < items.all.size(); ++i) {
            Tree key;
            m_parser.seek(items.all[i].start);
            m_parser.value(key);
            const auto found = std::ranges::find(wanted, key.root().text, &Value::Object::value_type::first);
            if (found == wanted.end())
                continue;
            kept.insert(found->first);
            steps.emplace_back(i);
            if (const Value* old = original.find(found->first); !old || *old != found->second)
                spliceValue(m_editor, items.all[i], found->second);
        }
        for (const auto& entry : wanted) {
            if (!kept.contains(entry.first)) {
                steps.emplace_back([&entry](const RonStyle& style) {
                    return ronString(entry.first) + ": " + ronText(entry.second, style);
                });
            }
        }
        m_editor.arrange(items, steps);
    }

    RonEditor m_editor;
    RonParser m_parser;
    const WorldView& m_original;
    SceneContent& m_content;
    std::stop_token m_stop;
};

/// The text that `original` was read from, with what differs in the content changed and nothing else.
/// Throws OffsetError for a text that is not laid out as Bevy 0.9 and later do.
std::string splicedScene(std::string_view text, const WorldView& original, SceneContent& content,
                         const std::stop_token& stop)
{
    return SceneSplicer(text, original, content, stop).splice();
}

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
