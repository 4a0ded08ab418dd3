#include "plugins/flecs/DumpReader.h"

#include "ecs/serial/Record.h"
#include "plugins/flecs/Row.h"
#include "plugins/flecs/TypeDefinitions.h"

namespace flecs {
namespace {

using namespace orrery;

/// References point both ways and types must be guessed from all their values, so the rows are read three times:
/// for their paths, for the shapes of their values, and for the values.
class DumpReader {
public:
    DumpReader(const JsonText& text, Registry& registry, std::stop_token stop)
        : m_text(text), m_registry(registry), m_stop(std::move(stop))
    {
    }

    std::vector<std::string> read()
    {
        Record file(eachRow(&DumpReader::createEntity, true));
        file.eachElement("results", {}); // Streaming left the list empty; this rejects anything that is not a list.
        if (const Value rest = file.rest(); !rest.isNull())
            m_registry.editInfo().extra["imported"] = rest;
        eachRow(&DumpReader::survey, false);
        declareTypes();
        eachRow(&DumpReader::fill, false);
        markDefinitions();
        for (const auto& [problem, paths] : m_problems)
            m_warnings.push_back(problem + ": " + paths.front() +
                                 (paths.size() > 1 ? " and " + std::to_string(paths.size() - 1) + " more" : ""));
        return std::move(m_warnings);
    }

private:
    struct Usage {
        Shape shape;
        std::size_t holders = 0;
        bool hasData = false;
        bool isResource = false;
    };

    Value eachRow(void (DumpReader::*visit)(Entity, const Row&), bool shallow)
    {
        const auto onElement = [&](std::size_t position, Value entry) {
            (this->*visit)({static_cast<EntityIndex>(position + 1)}, Row::read(std::move(entry), m_paths));
        };
        return m_text.parse({"results", onElement, shallow, m_stop});
    }

    void set(Entity entity, TypeId type, const Value& value)
    {
        m_registry.addValue(entity, type, makeBox(m_registry.schema()[type].type, value, m_hooks));
    }

    void createEntity(Entity entity, const Row& row)
    {
        m_registry.createAt(entity);
        set(entity, intrinsic::sourceId, row.id ? std::to_string(*row.id) : row.path);
        if (!row.isAnonymous())
            m_registry.setName(entity, row.name);
        const bool newPath = m_paths.add(row.path, entity);
        const bool newId = !row.id || m_paths.add('#' + std::to_string(*row.id), entity);
        if (!newPath || !newId)
            m_problems["entities repeat an id or path, and references lead to the first that has it"].push_back(
                row.path);
    }

    void survey(Entity entity, const Row& row)
    {
        for (const Row::Item& item : row.items) {
            Usage& usage = (item.target ? m_relationships : m_components)[item.type];
            usage.shape.observe(valueOf(item), m_paths);
            ++usage.holders;
            usage.hasData = usage.hasData || item.value.has_value();
            usage.isResource = usage.isResource || isSingleton(row, item);
            if (item.value)
                m_definitions.note(row.path, row.parent, row.name, item.key, *item.value);
            if (item.key == "flecs.core.Component")
                m_typeRows.push_back(entity);
        }
    }

    void declareTypes()
    {
        for (const auto& [name, usage] : m_components) {
            const TypeInfo info =
                underPath(name, [&, &path = name, &shape = usage.shape] { return m_definitions.typeOf(path, shape); });
            declare(info, usage);
            if (usage.isResource)
                m_registry.declareType(
                    {.name = name, .type = info.type, .role = Role::Resource, .origin = info.origin});
        }
        for (const auto& [name, usage] : m_relationships) {
            const TypeInfo data = usage.hasData ? m_definitions.typeOf(name, usage.shape) : TypeInfo();
            declare({.name = relationshipTypeName(name), .type = relationshipType(data.type), .origin = data.origin},
                    usage);
        }
    }

    void declare(TypeInfo info, const Usage& usage)
    {
        // An array for each page would be mostly holes for a rare type.
        constexpr std::size_t rarity = 32;
        if (info.type->size != 0 && usage.holders * rarity < m_registry.count(intrinsic::alive))
            info.storage = mapStorage();
        m_registry.declareType(std::move(info));
    }

    void fill(Entity entity, const Row& row)
    {
        const Schema& schema = m_registry.schema();
        std::map<std::string, Value::List> pairs;
        for (const Row::Item& item : row.items) {
            if (item.target) {
                Value& pair = pairs[item.type].emplace_back(Value::Object{{"target", *item.target}});
                if (m_relationships.at(item.type).hasData)
                    pair["data"] = valueOf(item);
                continue;
            }
            underPath("components", [&] {
                underPath(item.key, [&] {
                    const TypeId type =
                        schema.require(item.type, isSingleton(row, item) ? Role::Resource : Role::Component);
                    if (isSingleton(row, item))
                        m_registry.setResource(type, makeBox(schema[type].type, valueOf(item), m_hooks));
                    else
                        set(entity, type, valueOf(item));
                });
            });
        }
        for (auto& [relationship, list] : pairs)
            set(entity, schema.require(relationshipTypeName(relationship)), std::move(list));
        if (!row.rest.isNull())
            set(entity, intrinsic::extra, Value::Object{{"imported", row.rest}});
        if (!row.parent.empty())
            linkParent(entity, row);
    }

    void linkParent(Entity entity, const Row& row)
    {
        const Entity parent = reference(row.parent);
        if (parent.isUnresolved())
            m_problems["entities have a parent that is not in the file, and are shown as roots"].push_back(row.path);
        try {
            m_registry.loadParent(entity, parent);
        } catch (const Error&) {
            m_problems["entities would be their own ancestors, and are shown as roots"].push_back(row.path);
            m_registry.loadParent(entity, m_registry.editInfo().addUnresolved(row.parent));
        }
    }

    void markDefinitions()
    {
        for (std::vector<Entity> waiting = std::move(m_typeRows); !waiting.empty();) {
            const Entity entity = waiting.back();
            waiting.pop_back();
            if (m_registry.hasType(entity, intrinsic::definition))
                continue;
            set(entity, intrinsic::definition, {});
            std::ranges::copy(m_registry.childrenOf(entity), std::back_inserter(waiting));
        }
    }

    /// Anything in a module is left out of a dump, so a path that leads nowhere is kept as text.
    Entity reference(const std::string& path)
    {
        if (const std::optional<Entity> entity = m_paths.find(path))
            return *entity;
        const auto [entry, added] = m_unresolved.try_emplace(path);
        if (added)
            entry->second = m_registry.editInfo().addUnresolved(path);
        return entry->second;
    }

    static Value valueOf(const Row::Item& item) { return item.value.value_or(item.target ? Value() : Value::Object()); }
    static bool isSingleton(const Row& row, const Row::Item& item)
    {
        return !item.target && item.value && item.type == row.path;
    }

    const JsonText& m_text;
    Registry& m_registry;
    std::stop_token m_stop;
    const ConvertHooks m_hooks{
        .entity = [this](const Value& path) { return reference(Record::convert<std::string>(path)); }};
    EntityPaths m_paths;
    TypeDefinitions m_definitions;
    std::map<std::string, Usage> m_components;
    std::map<std::string, Usage> m_relationships;
    std::map<std::string, Entity> m_unresolved;
    std::vector<Entity> m_typeRows;
    std::map<std::string, std::vector<std::string>> m_problems;
    std::vector<std::string> m_warnings;
};

} // namespace

std::vector<std::string> readDump(const JsonText& text, Registry& registry, const std::stop_token& stop)
{
    try {
        return DumpReader(text, registry, stop).read();
    } catch (const PathError& error) {
        throw text.locate(error);
    }
}

} // namespace flecs
