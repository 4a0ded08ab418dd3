#include "plugins/flecs/DumpWriter.h"

#include "ecs/BuiltIns.h"
#include "ecs/detail/Text.h"
#include "ecs/entity/EntityNames.h"
#include "ecs/entity/Imported.h"
#include "ecs/import/Losses.h"
#include "ecs/serial/JsonWriter.h"
#include "plugins/flecs/DumpReader.h"
#include "plugins/flecs/EntityPaths.h"
#include "plugins/flecs/ValueWriter.h"

#include <unordered_set>

namespace flecs {
namespace {

using namespace orrery;

class DumpWriter {
public:
    DumpWriter(const Snapshot& world, const TextSink& sink, std::stop_token stop)
        : m_world(world), m_schema(world.schema()), m_sink(sink), m_stop(std::move(stop)), m_losses(world),
          m_isFromFlecs(importedFact(world, "format") == Value(formatName))
    {
    }

    std::vector<std::string> write()
    {
        if (m_isFromFlecs && importedFact(m_world, "dialect") == Value(3))
            m_losses.add(
                "the dump is from Flecs 3 and is written as rows for Flecs 4, which spells its own types differently");
        if (!m_isFromFlecs)
            m_losses.add("the types are not defined in the dump; the game must register them, with reflection, before "
                         "loading it");
        survey();
        m_sink("{\"results\":[");
        const char* separator = "\n";
        m_world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            throwIfStopped(m_stop);
            m_sink(std::exchange(separator, ",\n") + row(m_world.entityAt(index)));
        });
        m_sink("\n]" + (m_isFromFlecs ? members(importedFact(m_world, "rest")) : "") + "}\n");
        for (const auto& [path, type] : m_singletons)
            m_losses.dropResource(type);
        return m_losses.sentences();
    }

private:
    struct Sections {
        std::vector<std::string> tags;
        std::vector<std::string> pairs;
        std::vector<std::string> components;
    };

    static std::string quoted(std::string text) { return toJson(std::move(text)); }

    static std::string members(const Value& object)
    {
        std::string text;
        for (const auto& [key, value] : object.as<Value::Object>() ? *object.as<Value::Object>() : Value::Object())
            text += ", " + quoted(key) + ':' + toJson(value);
        return text;
    }

    [[nodiscard]] std::optional<std::uint32_t> idInFile(Entity entity) const
    {
        return m_isFromFlecs ? detail::parseExactly<std::uint32_t>(idText(m_world, entity)) : std::nullopt;
    }

    /// Flecs would make one entity of two siblings with the same name, and take "#5" for an id.
    void survey()
    {
        std::set<std::pair<Entity, std::string_view>> names;
        m_world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            const Entity entity = m_world.entityAt(index);
            m_lastId = std::max<std::uint64_t>(m_lastId, idInFile(entity).value_or(0));
            const std::string_view name = m_world.nameOf(entity);
            if (!name.empty() && (name.starts_with('#') || !names.emplace(m_world.parentOf(entity), name).second)) {
                m_losses.add("names that a sibling already has, or that begin with #, are left out", entity);
                m_nameless.insert(index);
            }
        });
        for (const std::string& text : m_world.info().unresolvedReferences)
            m_lastId = std::max<std::uint64_t>(
                m_lastId, detail::parseExactly<std::uint32_t>(text.substr(text.starts_with('#') ? 1 : 0)).value_or(0));
        for (const TypeId type : m_schema.withRole(Role::Resource)) {
            if (m_world.hasAt(type, 0))
                m_singletons[m_schema[type].name] = type;
        }
    }

    [[nodiscard]] std::string_view nameOf(Entity entity) const
    {
        return m_nameless.contains(entity.index) ? std::string_view() : m_world.nameOf(entity);
    }

    std::string idOf(Entity entity)
    {
        const std::optional<std::uint32_t> id = idInFile(entity);
        return std::to_string(id ? *id : m_lastId + entity.index);
    }

    std::string pathOf(Entity entity, Entity owner)
    {
        std::vector<std::string_view> names;
        for (; m_world.isAlive(entity) && !nameOf(entity).empty(); entity = m_world.parentOf(entity))
            names.push_back(nameOf(entity));
        std::string path;
        if (entity.isUnresolved()) {
            path = idText(m_world, entity).substr(1);
            path.insert(0, detail::parseExactly<std::uint32_t>(path) ? "#" : "");
        } else if (m_world.isAlive(entity)) {
            path = '#' + idOf(entity);
        } else if (names.empty()) {
            if (!entity.isNull())
                m_losses.add("references to destroyed entities are cleared", owner);
            return "#0";
        }
        for (; !names.empty(); names.pop_back())
            path = childPath(path, names.back());
        return path;
    }

    std::string valueJson(const Ref& value, Entity owner)
    {
        return flecsJson(value, [this, owner](Entity entity) { return pathOf(entity, owner); });
    }

    void addPairs(Sections& sections, Entity entity, std::string_view relationship, const Ref& pairs)
    {
        std::vector<std::string> bare;
        for (std::size_t i = 0; i < pairs.childCount(); ++i) {
            const Ref data = pairs.child(i).at(FieldPath{"data"});
            const Value target = pairs.child(i).at(FieldPath{"target"}).read();
            const std::string path = target.as<Entity>() ? pathOf(*target.as<Entity>(), entity) : "#0";
            if (path == "#0")
                m_losses.add("pairs without a target are left out", entity);
            else if (std::ranges::count(idFlags, relationship) != 0)
                sections.tags.push_back(quoted(std::string(relationship) + '|' + path));
            else if (!data || (data.type->kind == Kind::Any && data.read().isNull()))
                bare.push_back(quoted(path));
            else
                sections.components.push_back(quoted('(' + std::string(relationship) + ',' + path + ')') + ':' +
                                              valueJson(data, entity));
        }
        if (!bare.empty())
            sections.pairs.push_back(quoted(std::string(relationship)) + ':' +
                                     (bare.size() == 1 ? bare.front() : '[' + detail::joined(bare, ", ") + ']'));
    }

    Sections sectionsOf(Entity entity)
    {
        Sections sections;
        for (const TypeId type : m_world.componentsOf(entity)) {
            const TypeInfo& info = m_schema[type];
            const Ref value = m_world.valueOf(entity, type);
            if (const std::string_view relationship = relationshipIn(info.name); !relationship.empty() && value)
                addPairs(sections, entity, relationship, value);
            else if (info.type->isTag())
                sections.tags.push_back(quoted(info.name));
            else
                sections.components.push_back(quoted(info.name) + ':' + (value ? valueJson(value, entity) : "null"));
        }
        if (const auto own = nameOf(entity).empty() ? m_singletons.end() : m_singletons.find(pathOf(entity, entity));
            own != m_singletons.end() && m_schema[own->second].origin != Origin::BuiltIn) {
            sections.components.push_back(quoted(own->first) + ':' + valueJson(m_world.resourceValue(own->second), {}));
            m_singletons.erase(own);
        }
        return sections;
    }

    /// Flecs takes the keys in this order only.
    std::string row(Entity entity)
    {
        std::string text = "{";
        if (const std::string parent = pathOf(m_world.parentOf(entity), entity); parent != "#0")
            text += "\"parent\":" + quoted(parent) + ", ";
        const std::string name(nameOf(entity));
        text += "\"name\":" + quoted(name.empty() ? '#' + idOf(entity) : name);
        // A named entity that came without an id is known by its path.
        if (name.empty() || idInFile(entity) || !m_isFromFlecs || !m_world.hasType(entity, intrinsic::sourceId)) {
            text += ", \"id\":" + idOf(entity);
            if (const Value version = importedFact(m_world, entity, "version"); idInFile(entity) && !version.isNull())
                text += ", \"version\":" + toJson(version);
        }
        Value rest =
            m_isFromFlecs ? m_world.valueOf(entity, intrinsic::extra).at(FieldPath{"imported"}).read() : Value();
        rest.take("version");
        text += members(rest);
        const auto add = [&text](const char* opening, const std::vector<std::string>& items, char closer) {
            if (!items.empty())
                text += opening + detail::joined(items, ", ") + closer;
        };
        const Sections sections = sectionsOf(entity);
        add(", \"tags\":[", sections.tags, ']');
        add(", \"pairs\":{", sections.pairs, '}');
        add(", \"components\":{", sections.components, '}');
        return text + '}';
    }

    const Snapshot& m_world;
    const Schema& m_schema;
    const TextSink& m_sink;
    std::stop_token m_stop;
    Losses m_losses;
    bool m_isFromFlecs;
    std::uint64_t m_lastId = 1000; // New ids lie above the file's, and above those of Flecs's own entities.
    std::unordered_set<EntityIndex> m_nameless;
    std::map<std::string, TypeId> m_singletons; // Those not yet written, by the path of their type's entity.
};

} // namespace

std::vector<std::string> writeDump(const Snapshot& world, const TextSink& sink, const std::stop_token& stop)
{
    return DumpWriter(world, sink, stop).write();
}

} // namespace flecs
