#include "ecs/base/Named.h"
#include "ecs/json/Comments.h"
#include "ecs/reflect/Convert.h"
#include "ecs/serial/detail/EntityList.h"
#include "ecs/serial/detail/PlotsJson.h"
#include "ecs/serial/detail/QueuesJson.h"
#include "ecs/serial/detail/ScheduleJson.h"
#include "ecs/world/Notes.h"
#include "ecs/world/detail/TypeDeclarations.h"

namespace orrery {
namespace {

/// Keys come in any order, so the parts of a file are read in the order that they need each other.
class WorldReader {
public:
    WorldReader(const JsonText& text, Registry& registry, const WorldHost& host)
        : m_text(text), m_registry(registry), m_host(host), m_reading(text, registry, host), m_values(m_reading),
          m_entities(m_reading, m_values)
    {
    }

    std::vector<std::string> read()
    {
        // The parser explains a flaw better than the search for parts can.
        if (m_text.root().form != JsonParts::Form::Object ||
            (!m_text.root().flaws.empty() && !m_reading.goesPastDamage()))
            std::ignore = ObjectReader(m_text.parse());
        JsonReader members(m_text, m_reading.makeTree());
        ObjectReader file =
            m_reading.readMembersExcept("entities", m_text, std::bind_front(&JsonReader::read, &members));
        checkVersion(file);
        file.onFailedVisit = [this](const PathError& error, const FieldPath& leftOut) {
            m_reading.reportDamage(m_text.placed(error), detail::excerpt(detail::joined(leftOut, ".")));
        };
        Value facts = Value::Object{{std::string(provenanceKey), file.take(provenanceKey).value_or(Value())}};
        m_registry.editInfo().provenance = takeProvenance(facts);
        readTypes(file);
        createEntities(file);
        readInfo(file);
        installPlugins();
        readSettingsOverPlugins(file);
        if (std::optional<Value> notes = file.take(notesKey))
            m_registry.editInfo().extra[notesKey] = std::move(*notes);
        readResources(file);
        readClasses(file);
        detail::readSystems(file, m_registry, m_host, m_reading);
        m_entities.fill();
        detail::readQueues(file, m_registry, m_values);
        detail::readPersistentQueries(file, m_registry, m_values);
        Value rest = file.rest();
        m_registry.editInfo().plots = detail::takePlots(rest, m_reading);
        mergeMissing(m_registry.editInfo().extra, m_reading.keep(std::move(rest), "the file",
                                                                 {"plugins", "components", "resources", "systems",
                                                                  "entities", "queries", "description"}));
        if (std::vector<Comment> comments = commentsIn(m_text, m_entities.ids()); !comments.empty())
            m_registry.editInfo().comments = std::make_shared<const std::vector<Comment>>(std::move(comments));
        m_reading.reportFlaws();
        return m_reading.finish();
    }

private:
    static void checkVersion(ObjectReader& file)
    {
        const auto version = file.require<std::int64_t>("orrery");
        if (version != worldFormatVersion) {
            throw PathError({"orrery"}, "the file has format version " + std::to_string(version) +
                                            ", but this Orrery reads version " + std::to_string(worldFormatVersion));
        }
    }

    void readTypes(ObjectReader& file)
    {
        for (const auto& [role, key] : detail::declarationKeys)
            m_reading.declareAll(file, key, role);
        // Another engine's world has a Time only if the file gives it one.
        if (m_registry.info().provenance.isForeign()) {
            m_reading.removeBuiltInTime();
            return;
        }
        // A file's own Time takes the built-in resource's place, even when it is declared among the components.
        const Schema& schema = m_registry.schema();
        if (const std::optional<TypeId> own = schema.find("Time");
            own && schema[schema.require("Time", Role::Resource)].origin == Origin::BuiltIn)
            m_registry.declareType({"Time", schema[*own].type, Role::Resource});
    }

    void createEntities(ObjectReader& file)
    {
        file.eachElement("entities", {}); // A list was left in the text; this rejects anything else.
        m_entities.createThoseWithIds();
        file.eachElement("destroyed", [this](const Value& id) {
            const Entity entity = toEntity(id);
            if (m_registry.isAlive(entity))
                throw Error("entity " + toText(entity) + " is listed both as destroyed and among the entities");
            m_registry.retire(entity);
        });
        for (std::size_t type = 0; type < m_registry.schema().size(); ++type)
            m_values.noteDefaults(*m_registry.schema()[static_cast<TypeId>(type)].type);
        m_entities.createTheRest();
    }

    void readResources(ObjectReader& file)
    {
        JsonReader reader(m_text, m_reading.makeTree());
        const TextSpan all = m_text.memberOf(m_text.root(), "resources").value_or(TextSpan());
        const JsonParts parts = m_text.partsOf(all);
        std::size_t position = 0;
        file.eachMember("resources", [&](const std::string& name, const Value&) {
            const TextSpan span = parts.values.at(position++);
            const TypeId type = m_values.typeNamed(name, Role::Resource);
            Value extra;
            m_values.store({}, type, reader.read(span), extra);
            mergeMissing(m_registry.editInfo().resourceExtra, extra);
            m_reading.place({}, type, span.offset);
        });
    }

    void readInfo(ObjectReader& file)
    {
        WorldInfo& info = m_registry.editInfo();
        info.description = file.take<std::string>("description").value_or("");
        info.plugins = file.take<std::vector<std::string>>("plugins").value_or(info.plugins);
        info.seed = file.take<std::uint64_t>("seed").value_or(0);
        info.defaultComponents =
            file.take<std::vector<std::string>>("defaultComponents").value_or(info.defaultComponents);
        file.eachElement("queries", [&](Value element) {
            ObjectReader entry(std::move(element));
            SavedQuery query{entry.require<std::string>("name"), entry.require<std::string>("text")};
            query.extra = m_reading.keep(entry.rest(), "the query " + query.name);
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
                    m_reading.warn("the plugin " + detail::inQuotes(id) +
                                   " is not installed; what belongs to it is kept");
            } catch (const std::exception& error) {
                m_reading.warn("the plugin " + detail::inQuotes(id) + " failed to install: " + error.what());
            }
        }
    }

    void readSettingsOverPlugins(ObjectReader& file)
    {
        m_registry.editInfo().scene = file.take<std::string>("scene").value_or(m_registry.info().scene);
        file.eachMember("contexts", [this](const std::string& name, Value value) {
            m_registry.setContext(name, std::move(value));
        });
        file.eachElement("entityTypes", [this](Value element) {
            ObjectReader entry(std::move(element));
            EntityType type{entry.require<std::string>("name"), {}};
            type.components = entry.require<std::vector<std::string>>("components");
            entry.requireNothingLeft();
            for (const std::string& component : type.components)
                underPath("components", [&] { m_values.typeNamed(component, Role::Component); });
            m_registry.declareEntityType(std::move(type));
        });
    }

    void readClasses(ObjectReader& file)
    {
        file.eachElement("classes", [this](Value element) {
            ObjectReader entry(std::move(element));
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

    const JsonText& m_text;
    Registry& m_registry;
    const WorldHost& m_host;
    Reading m_reading;
    detail::ValueReader m_values;
    detail::EntityList m_entities;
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
