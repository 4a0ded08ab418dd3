#include "ecs/json/Comments.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/json/detail/AnyText.h"
#include "ecs/reflect/Convert.h"
#include "ecs/serial/detail/PlotsJson.h"
#include "ecs/serial/detail/QueuesJson.h"
#include "ecs/serial/detail/ScheduleJson.h"
#include "ecs/world/ComponentLists.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Snapshot.h"
#include "ecs/world/detail/TypeDeclarations.h"

#include <algorithm>

namespace orrery {
namespace {

class WorldWriter {
public:
    WorldWriter(const Snapshot& world, const TextSink& sink, std::stop_token stop)
        : m_world(world), m_schema(world.schema()), m_sink(sink), m_stop(std::move(stop))
    {
    }

    void write()
    {
        m_sink("{\n  \"orrery\": " + std::to_string(worldFormatVersion));
        writeHeader();
        for (const auto& [role, key] : detail::declarationKeys) {
            std::vector<TypeId> declared;
            std::ranges::copy_if(m_schema.withRole(role), std::back_inserter(declared), [this](TypeId type) {
                return m_schema[type].origin != Origin::BuiltIn && m_schema[type].origin != Origin::Undeclared;
            });
            lines(key, declared, [this](TypeId type) { return detail::writeTypeDeclaration(m_schema, type); });
        }
        writeEntityTypes();
        writeClasses();
        writeResources();
        if (!m_world.info().contexts.empty())
            member("contexts", m_world.info().contexts);
        lines("phases", detail::writePhases(m_world.schedule()));
        lines("systems", detail::writeSystems(m_world.schedule()));
        if (const auto& removed = m_world.schedule().removed; !removed.empty())
            member("removedSystems", Value::List(removed.begin(), removed.end()));
        writeQueries();
        lines(detail::plotsKey(m_world.info()), detail::writePlots(m_world.info()));
        writeEntities();
        lines("commands", detail::writeCommands(m_world));
        lines("events", detail::writeEvents(m_world));
        lines("persistentQueries", detail::writePersistentQueries(m_world));
        const Value rest = withProvenance(m_world.info().extra, m_world.info().provenance);
        if (const auto* unknown = rest.as<Value::Object>()) {
            for (const auto& [key, value] : *unknown)
                member(key, value);
        }
        m_sink("\n}\n");
    }

private:
    [[nodiscard]] std::string json(const Value& value) const
    {
        return toJson(value, [this](Entity entity) -> Value {
            if (entity.isUnresolved())
                return idText(m_world, entity);
            return entity.generation == 0 && !entity.isPlaceholder() ? Value(entity.index) : Value(toText(entity));
        });
    }

    void beginMember(std::string_view key) { m_sink(",\n  " + json(std::string(key)) + ": "); }

    void member(std::string_view key, const Value& value)
    {
        beginMember(key);
        m_sink(json(value));
    }

    void line(bool first, const std::string& text)
    {
        throwIfStopped(m_stop);
        m_sink((first ? "\n    " : ",\n    ") + text);
    }

    template <class Element, class Describe = std::identity>
    void lines(std::string_view key, const std::vector<Element>& elements, Describe describe = {})
    {
        if (elements.empty())
            return;
        beginMember(key);
        m_sink("[");
        for (const Element& element : elements)
            line(&element == elements.data(), json(describe(element)));
        m_sink("\n  ]");
    }

    void writeHeader()
    {
        const WorldInfo& info = m_world.info();
        if (!info.description.empty())
            member("description", info.description);
        if (!info.plugins.empty())
            member("plugins", Value::List(info.plugins.begin(), info.plugins.end()));
        if (info.seed != 0)
            member("seed", info.seed);
        if (!info.scene.empty())
            member("scene", info.scene);
        if (m_world.schedule().frame != 0)
            member("frame", m_world.schedule().frame);
        if (m_world.schedule().inFrame)
            member("midFrame", true);
        if (info.defaultComponents != WorldInfo().defaultComponents)
            member("defaultComponents", Value::List(info.defaultComponents.begin(), info.defaultComponents.end()));
    }

    /// Undeclared types are numbered as they are met, so only their names give an order that survives a reload.
    [[nodiscard]] std::vector<TypeId> inStableOrder(Role role) const
    {
        std::vector<TypeId> types(m_schema.withRole(role).begin(), m_schema.withRole(role).end());
        std::ranges::stable_sort(types, {}, [this](TypeId type) {
            return m_schema[type].origin == Origin::Undeclared ? std::string_view(m_schema[type].name)
                                                               : std::string_view();
        });
        return types;
    }

    [[nodiscard]] Value withExtra(const Ref& ref, TypeId type, const Value* extras) const
    {
        Value value = ref.read();
        detail::escapeAnyTexts(*ref.type, value);
        if (const Value* extra = extras ? extras->find(m_schema[type].name) : nullptr)
            mergeMissing(value, *extra);
        return value;
    }

    void writeResources()
    {
        beginMember("resources");
        m_sink("{");
        bool first = true;
        for (const TypeId type : inStableOrder(Role::Resource)) {
            if (m_world.hasAt(type, 0)) {
                const Value value = withExtra(m_world.resourceValue(type), type, &m_world.info().resourceExtra);
                line(std::exchange(first, false), json(m_schema[type].name) + ": " + json(value));
            }
        }
        m_sink("\n  }");
    }

    void writeEntityTypes()
    {
        Value::List entries;
        for (const auto& [name, components] : m_world.info().entityTypes) {
            entries.emplace_back(
                Value::Object{{"name", name}, {"components", Value::List(components.begin(), components.end())}});
        }
        lines("entityTypes", entries);
    }

    void writeClasses()
    {
        Value::List entries;
        for (const DataClass& recipe : m_world.info().classes) {
            Value& entry = entries.emplace_back(Value::Object{{"name", recipe.name}});
            if (!recipe.base.empty())
                entry["base"] = recipe.base;
            entry["components"] = recipe.components;
        }
        lines("classes", entries);
    }

    void writeQueries()
    {
        Value::List entries;
        for (const SavedQuery& query : m_world.info().queries)
            mergeMissing(entries.emplace_back(Value::Object{{"name", query.name}, {"text", query.text}}), query.extra);
        lines("queries", entries);
    }

    void writeEntities()
    {
        ComponentLists lists(m_world, inStableOrder(Role::Component));
        beginMember("entities");
        m_sink("[");
        bool first = true;
        m_world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            std::string text;
            try {
                text = json(entityEntry(m_world.entityAt(index), lists.of(index)));
            } catch (const Error& error) {
                throw Error("entity " + idText(m_world, m_world.entityAt(index)) + ": " + error.what());
            }
            line(std::exchange(first, false), text);
        });
        m_sink(first ? "]" : "\n  ]");

        Value::List destroyed;
        m_world.forEachHolder(intrinsic::generation, [&](EntityIndex index) {
            if (!m_world.hasAt(intrinsic::alive, index))
                destroyed.emplace_back(Entity{index, m_world.entityAt(index).generation - 1});
        });
        if (!destroyed.empty())
            member("destroyed", destroyed);
    }

    [[nodiscard]] Value entityEntry(Entity entity, std::span<const TypeId> types) const
    {
        Value entry;
        entry["id"] = entity;
        if (const Ref source = m_world.valueOf(entity, intrinsic::sourceId))
            entry["source"] = source.read();
        if (const std::string_view name = m_world.nameOf(entity); !name.empty())
            entry["name"] = std::string(name);
        if (const Entity parent = m_world.parentOf(entity); !parent.isNull())
            entry["parent"] = parent;
        if (m_world.hasAt(intrinsic::definition, entity.index))
            entry["definition"] = true;
        if (m_world.hasAt(intrinsic::pending, entity.index))
            entry["pending"] = true;
        Value extra = m_world.valueOf(entity, intrinsic::extra).read();
        const Value unknownFields = extra.take("components").value_or(Value());
        Value::Object components;
        for (const TypeId type : types)
            components.emplace_back(m_schema[type].name,
                                    withExtra(m_world.valueOf(entity, type), type, &unknownFields));
        if (!components.empty())
            entry["components"] = std::move(components);
        mergeMissing(entry, extra);
        return entry;
    }

    const Snapshot& m_world;
    const Schema& m_schema;
    const TextSink& m_sink;
    std::stop_token m_stop;
};

/// Among events, commands and the last values that persistent queries keep.
std::set<TypeId> typesWithValuesInQueues(const Snapshot& world)
{
    std::set<TypeId> types;
    for (const Event& event : world.events())
        types.insert(event.type);
    for (const CommandGroup& group : world.queuedCommands()) {
        for (const Command& command : group.commands) {
            if (command.value)
                types.insert(command.type);
        }
    }
    for (const auto& query : world.persistentQueries()) {
        for (const TrackedType& tracked : query->tracked) {
            if (!tracked.removed.empty() || !tracked.takenSince.empty())
                types.insert(tracked.type);
        }
    }
    return types;
}

} // namespace

std::vector<std::string> writeWorld(const Snapshot& world, const TextSink& sink, const std::stop_token& stop)
{
    std::vector<std::string> warnings;
    const std::set<TypeId> queued = typesWithValuesInQueues(world);
    for (std::size_t i = 0; i < world.schema().size(); ++i) {
        const auto type = static_cast<TypeId>(i);
        const TypeInfo& info = world.schema()[type];
        if (world.count(type) != 0 && !info.type->copyable && info.type->kind != Kind::Opaque)
            throw Error(info.name + " cannot be copied, so a snapshot has no values of it to save.");
        if ((world.count(type) != 0 || queued.contains(type)) && !info.type->fullyVisible)
            warnings.push_back(info.name + " holds data that is not reflected, which is not saved");
    }
    for (const TaskInfo& task : world.schedule().tasks)
        warnings.push_back("the task " + task.name + " is still running, and is not saved");
    for (const CommandGroup& group : world.queuedCommands()) {
        if (std::ranges::count(group.commands, Command::Action::Run, &Command::action) != 0)
            warnings.push_back("a C++ function queued by " + (group.origin.empty() ? "the program" : group.origin) +
                               " is not saved");
    }
    if (const auto& comments = world.info().comments) {
        std::string text;
        const TextSink gather = [&text](std::string_view piece) { text += piece; };
        WorldWriter(world, gather, stop).write();
        sink(withComments(std::move(text), *comments));
    } else {
        WorldWriter(world, sink, stop).write();
    }
    return warnings;
}

std::string worldText(const Snapshot& world)
{
    std::string text;
    writeWorld(world, [&text](std::string_view piece) { text += piece; });
    return text;
}

} // namespace orrery
