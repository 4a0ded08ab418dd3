#include "ecs/detail/Named.h"
#include "ecs/detail/RegistryAccess.h"
#include "ecs/serial/detail/QueuesJson.h"
#include "ecs/serial/detail/ScheduleJson.h"
#include "ecs/serial/detail/TypeJson.h"

namespace orrery {
namespace {

/// Reads in two passes, because keys come in any order: first everything but the entities' contents, then those.
class WorldReader {
public:
    WorldReader(const JsonText& text, Registry& registry, const WorldHost& host)
        : m_text(text), m_registry(registry), m_host(host), m_values(registry, m_log)
    {
    }

    std::vector<std::string> read()
    {
        Record file(m_text.parse(
            {"entities", [this](std::size_t, Value entry) { noteId(std::move(entry)); }, true, m_host.stop}));
        checkVersion(file);
        readTypes(file);
        createEntities(file);
        readInfo(file);
        installPlugins();
        readSettingsOverPlugins(file);
        file.eachMember("resources", [this](const std::string& name, const Value& value) {
            const TypeId type = m_values.typeNamed(name, Role::Resource);
            Value extra;
            m_registry.setResource(type, m_values.read(type, value, &extra));
            detail::mergeExtra(m_registry.editInfo().resourceExtra, extra);
        });
        readClasses(file);
        detail::readSystems(file, m_registry, m_host, m_log);
        std::ignore = m_text.parse(
            {"entities",
             [this](std::size_t position, Value entry) { readEntity(m_ids[position], Record(std::move(entry))); },
             false, m_host.stop});
        detail::readQueues(file, m_registry, m_values);
        detail::readPersistentQueries(file, m_registry, m_values);
        m_registry.editInfo().extra =
            m_log.keep(file.rest(), "the file",
                       {"plugins", "components", "resources", "systems", "entities", "queries", "description"});
        return m_log.takeWarnings();
    }

private:
    /// A bad id is reported later, so that a file from a newer version is refused for its version.
    void noteId(Value entry)
    {
        try {
            const std::optional<Value> id = Record(std::move(entry)).take("id");
            m_ids.push_back(id ? underPath("id", [&] { return toEntity(*id); }) : Entity());
        } catch (const PathError& error) {
            FieldPath path{"entities", std::to_string(m_ids.size())};
            path.insert(path.end(), error.path().begin(), error.path().end());
            if (!m_badId)
                m_badId.emplace(std::move(path), error.cause());
        }
    }

    static void checkVersion(Record& file)
    {
        const auto version = file.require<std::int64_t>("orrery");
        if (version != worldFormatVersion) {
            throw PathError({"orrery"}, "the file has format version " + std::to_string(version) +
                                            ", but this Orrery reads version " + std::to_string(worldFormatVersion));
        }
    }

    void readTypes(Record& file)
    {
        for (const auto& [role, key] : detail::declarationKeys)
            detail::readTypeDeclarations(file, key, role, m_registry, m_log);
        // A file's own Time takes the built-in resource's place, even when it is declared among the components.
        const Schema& schema = m_registry.schema();
        if (const std::optional<TypeId> own = schema.find("Time");
            own && schema[schema.require("Time", Role::Resource)].origin == Origin::BuiltIn)
            m_registry.declareType({"Time", schema[*own].type, Role::Resource});
    }

    void createEntities(Record& file)
    {
        if (m_badId)
            throw PathError(m_badId->first, m_badId->second);
        file.eachElement("entities", {}); // Streaming left the list empty; this rejects anything that is not a list.
        for (std::size_t i = 0; i < m_ids.size(); ++i) {
            try {
                if (!m_ids[i].isNull())
                    m_registry.createAt(m_ids[i]);
            } catch (const Error& error) {
                throw PathError({"entities", std::to_string(i), "id"}, error.what());
            }
        }
        file.eachElement("destroyed", [this](const Value& id) {
            const Entity entity = toEntity(id);
            if (m_registry.isAlive(entity))
                throw Error("entity " + toText(entity) + " is listed both as destroyed and among the entities");
            m_registry.retire(entity);
        });
        for (std::size_t type = 0; type < m_registry.schema().size(); ++type)
            m_values.noteDefaults(*m_registry.schema()[static_cast<TypeId>(type)].type);
        for (Entity& id : m_ids) {
            if (id.isNull())
                id = m_values.createWithoutId();
        }
    }

    void readInfo(Record& file)
    {
        WorldInfo& info = m_registry.editInfo();
        info.description = file.take<std::string>("description").value_or("");
        info.plugins = file.take<std::vector<std::string>>("plugins").value_or(info.plugins);
        info.seed = file.take<std::uint64_t>("seed").value_or(0);
        info.defaultComponents =
            file.take<std::vector<std::string>>("defaultComponents").value_or(info.defaultComponents);
        file.eachElement("queries", [&](Value element) {
            Record entry(std::move(element));
            SavedQuery query{entry.require<std::string>("name"), entry.require<std::string>("text")};
            query.extra = m_log.keep(entry.rest(), "the query " + query.name);
            info.queries.push_back(std::move(query));
        });
    }

    void installPlugins()
    {
        const std::vector<std::string> plugins = m_registry.info().plugins;
        std::set<std::string> seen;
        for (const std::string& id : plugins) {
            if (!seen.insert(id).second)
                continue;
            try {
                if (!m_host.installPlugin || !m_host.installPlugin(id, m_registry))
                    m_log.warn("the plugin " + detail::inQuotes(id) + " is not installed; what belongs to it is kept");
            } catch (const std::exception& error) {
                m_log.warn("the plugin " + detail::inQuotes(id) + " failed to install: " + error.what());
            }
        }
    }

    void readSettingsOverPlugins(Record& file)
    {
        m_registry.editInfo().scene = file.take<std::string>("scene").value_or(m_registry.info().scene);
        file.eachMember("contexts", [this](const std::string& name, Value value) {
            m_registry.setContext(name, std::move(value));
        });
        file.eachElement("entityTypes", [this](Value element) {
            Record entry(std::move(element));
            EntityType type{entry.require<std::string>("name"), {}};
            type.components = entry.require<std::vector<std::string>>("components");
            entry.requireNothingLeft();
            for (const std::string& component : type.components)
                underPath("components", [&] { m_values.typeNamed(component, Role::Component); });
            m_registry.declareEntityType(std::move(type));
        });
    }

    void readClasses(Record& file)
    {
        file.eachElement("classes", [this](Value element) {
            Record entry(std::move(element));
            DataClass recipe{entry.require<std::string>("name"), entry.take<std::string>("base").value_or(""),
                             Value::Object()};
            entry.eachMember("components", [&](const std::string& name, const Value& value) {
                const TypeId type = m_values.typeNamed(name, Role::Component);
                recipe.components[m_registry.schema()[type].name] =
                    givenPartsOf(m_values.read(type, value).ref(), value);
            });
            entry.requireNothingLeft();
            if (detail::findNamed(m_registry.info().classes, recipe.name))
                throw Error("the class " + detail::inQuotes(recipe.name) + " is listed twice");
            m_registry.defineClass(std::move(recipe));
        });
    }

    void readEntity(Entity entity, Record entry)
    {
        entry.take("id");
        if (std::optional<std::string> name = entry.take<std::string>("name"))
            m_registry.setName(entity, std::move(*name));
        if (const std::optional<Value> source = entry.take("source"))
            underPath("source", [&] { set(entity, intrinsic::sourceId, *source); });
        if (const std::optional<Value> parent = entry.take("parent"))
            underPath("parent", [&] { linkParent(entity, m_values.reference(*parent)); });
        if (entry.take<bool>("definition").value_or(false))
            set(entity, intrinsic::definition, {});
        if (entry.take<bool>("pending").value_or(false))
            m_registry.queueDestroy(entity);
        Value unknownFields;
        entry.eachMember("components", [&](const std::string& name, const Value& value) {
            const TypeId type = m_values.typeNamed(name, Role::Component);
            m_registry.addValue(entity, type, m_values.read(type, value, &unknownFields));
        });
        Value extra = m_log.keep(entry.rest(), "an entity", {"id", "name", "parent", "components"});
        if (!unknownFields.isNull())
            extra["components"] = std::move(unknownFields);
        if (!extra.isNull())
            set(entity, intrinsic::extra, extra);
    }

    void linkParent(Entity child, Entity parent)
    {
        if (!m_registry.isAlive(parent)) {
            m_log.warn("missing parent", "the parent of entity " + toText(child) +
                                             " does not exist; entities with a missing parent are shown as roots");
        }
        try {
            m_registry.loadParent(child, parent);
        } catch (const Error&) {
            m_log.warn("entity " + toText(child) + " would be its own ancestor through its parent " + toText(parent) +
                       "; that link is kept as text, and the entity is shown as a root");
            m_registry.loadParent(child, m_values.unresolved(toText(parent)));
        }
    }

    void set(Entity entity, TypeId type, const Value& value)
    {
        m_registry.addValue(entity, type, m_values.read(type, value));
    }

    const JsonText& m_text;
    Registry& m_registry;
    const WorldHost& m_host;
    detail::ReadLog m_log;
    detail::ValueReader m_values;
    std::vector<Entity> m_ids; // By position in the file; null until an entity without an id is given one.
    std::optional<std::pair<FieldPath, std::string>> m_badId;
};

} // namespace

std::vector<std::string> readWorld(const JsonText& text, Registry& registry, const WorldHost& host)
{
    try {
        return WorldReader(text, registry, host).read();
    } catch (const PathError& error) {
        throw text.locate(error);
    }
}

} // namespace orrery
