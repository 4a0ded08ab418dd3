#include "plugins/bevy/SceneWriter.h"

#include "ecs/BuiltIns.h"
#include "ecs/detail/Text.h"
#include "ecs/entity/EntityNames.h"
#include "ecs/entity/Imported.h"
#include "ecs/import/Losses.h"
#include "ecs/import/Mirrors.h"
#include "plugins/bevy/RonWriter.h"
#include "plugins/bevy/SceneReader.h"

#include <set>

namespace bevy {
namespace {

using namespace orrery;

class SceneWriter {
public:
    SceneWriter(const Snapshot& world, const TextSink& sink, std::stop_token stop)
        : m_world(world), m_schema(world.schema()), m_sink(sink), m_stop(std::move(stop)), m_losses(world),
          m_mirrors(m_schema),
          m_dialect(importedFact(world, "format") == Value(formatName) ? importedFact(world, "dialect") : Value())
    {
    }

    std::vector<std::string> write()
    {
        surveyKeys();
        if (m_dialect == Value(dialect::entityList))
            m_losses.add("the scene is older than Bevy 0.9, and is written as 0.11 and later lay one out");
        const Value attributes = importedFact(m_world, "attributes");
        for (const Value& attribute : attributes.as<Value::List>() ? *attributes.as<Value::List>() : Value::List())
            m_sink(attribute.as<std::string>() ? *attribute.as<std::string>() + '\n' : "");
        m_sink("(\n");
        writeResources();
        m_sink("  entities: {\n");
        m_world.forEachHolder(intrinsic::alive, [this](EntityIndex index) {
            throwIfStopped(m_stop);
            writeEntity(m_world.entityAt(index));
        });
        m_sink("  },\n)\n");
        return m_losses.sentences();
    }

private:
    static constexpr std::uint64_t firstGeneration = std::uint64_t{1} << 32U;

    [[nodiscard]] std::optional<std::uint64_t> keyInFile(Entity entity) const
    {
        if (m_dialect.isNull())
            return std::nullopt;
        return detail::parseExactly<std::uint64_t>(idText(m_world, entity).substr(entity.isUnresolved() ? 1 : 0));
    }

    void surveyKeys()
    {
        const auto take = [this](Entity entity) {
            if (const std::optional<std::uint64_t> key = keyInFile(entity))
                m_takenIndices.insert(*key % firstGeneration);
        };
        const Value destroyed = importedFact(m_world, "destroyedIds");
        for (const auto& entry : destroyed.as<Value::Object>() ? *destroyed.as<Value::Object>() : Value::Object())
            take(parseEntity(entry.first).value_or(Entity()));
        for (std::uint32_t i = 0; i < m_world.info().unresolvedReferences.size(); ++i)
            take({0, i + 1});
        m_world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            const Entity entity = m_world.entityAt(index);
            take(entity);
            for (const Entity child : m_mirrors.childrenOf(m_world, entity))
                m_listedChildren.emplace(entity, child);
        });
    }

    /// A generation of 1 and an index that is not 0 make a valid id in every version that has generations.
    std::string keyOf(Entity entity)
    {
        if (const std::optional<std::uint64_t> key = keyInFile(entity))
            return std::to_string(*key);
        std::uint64_t& made = m_madeKeys[entity];
        while (made == 0) {
            if (!m_takenIndices.contains(++m_lastIndex))
                made = m_lastIndex + (m_dialect == Value(dialect::withoutResources) ? 0 : firstGeneration);
        }
        return std::to_string(made);
    }

    void appendValue(std::string& out, Entity owner, TypeId type, std::size_t indent)
    {
        const TypeInfo& info = m_schema[type];
        if (info.type->kind == Kind::Opaque) {
            m_losses.add(info.name + " has no value to write, and is left out", owner);
            return;
        }
        if (info.name.find("::") == std::string::npos)
            m_losses.add("Bevy finds a type by its full Rust path, which " + info.name + " lacks", owner);
        const auto spell = [&](Entity target) {
            if (!m_world.isAlive(target) && !keyInFile(target))
                m_losses.add("references to no entity, or to a destroyed one, get an id that no entity has", owner);
            return keyOf(target);
        };
        out.append(indent, ' ').append(ronString(info.name)).append(": ");
        try {
            appendRon(out, {info.type.get(), m_world.valueAt(type, owner.index)}, indent, spell);
        } catch (const Error& error) {
            throw Error(info.name + (owner.isNull() ? "" : " of " + entityLabel(m_world, owner)) + ": " + error.what());
        }
        out += ",\n";
    }

    void writeResources()
    {
        const bool hasPlace = m_dialect != Value(dialect::withoutResources);
        std::string text;
        for (const TypeId type : m_schema.withRole(Role::Resource)) {
            if (m_world.hasAt(type, 0) && hasPlace && m_schema[type].origin != Origin::BuiltIn)
                appendValue(text, {}, type, 4);
            else if (m_world.hasAt(type, 0))
                m_losses.dropResource(type);
        }
        if (hasPlace)
            m_sink(text.empty() ? "  resources: {},\n" : "  resources: {\n" + text + "  },\n");
    }

    void writeEntity(Entity entity)
    {
        std::string text = "    " + keyOf(entity) + ": (\n      components: {\n";
        for (const TypeId type : m_world.componentsOf(entity))
            appendValue(text, entity, type, 8);
        appendUnmirrored(text, entity);
        m_sink(text + "      },\n    ),\n");
    }

    /// The first name or parent in a scene that had none. Their types moved in 0.16.
    void appendUnmirrored(std::string& out, Entity entity)
    {
        const std::string name(m_world.nameOf(entity));
        const Entity parent = m_world.parentOf(entity);
        const bool lacksName = name != m_mirrors.nameOf(m_world, entity);
        const bool lacksParent = m_world.isAlive(parent) && parent != m_mirrors.parentOf(m_world, entity) &&
                                 !m_listedChildren.contains({parent, entity});
        const bool isOld = m_dialect == Value(dialect::withoutResources) ||
                           std::ranges::any_of(m_schema.withRole(Role::Component), [this](TypeId type) {
                               return m_schema[type].name.starts_with("bevy_core::") ||
                                      m_schema[type].name.starts_with("bevy_hierarchy::");
                           });
        const auto add = [&](Meaning meaning, const std::string& what, const std::string& entry) {
            if (!typesMeaning(m_schema, meaning).empty() || (isOld && meaning == Meaning::Name) ||
                m_dialect == Value(dialect::withoutResources)) {
                m_losses.add(what + " that no component of the scene holds are left out", entity);
                return;
            }
            if (!isOld)
                m_losses.add(what + " are written with the types of Bevy 0.16 and later, as the scene had none",
                             entity);
            out += "        " + entry + ",\n";
        };
        if (lacksName)
            add(Meaning::Name, "names", "\"bevy_ecs::name::Name\": " + ronString(name));
        if (lacksParent)
            add(Meaning::Parent, "parents",
                ronString(isOld ? "bevy_hierarchy::components::parent::Parent" : "bevy_ecs::hierarchy::ChildOf") +
                    ": (" + keyOf(parent) + ')');
    }

    const Snapshot& m_world;
    const Schema& m_schema;
    const TextSink& m_sink;
    std::stop_token m_stop;
    Losses m_losses;
    Mirrors m_mirrors;
    Value m_dialect; // Null for a world that is not from a scene.
    std::set<std::uint64_t> m_takenIndices;
    std::set<std::pair<Entity, Entity>> m_listedChildren;
    std::map<Entity, std::uint64_t> m_madeKeys;
    std::uint64_t m_lastIndex = 0;
};

} // namespace

std::vector<std::string> writeScene(const Snapshot& world, const TextSink& sink, const std::stop_token& stop)
{
    return SceneWriter(world, sink, stop).write();
}

} // namespace bevy
