#include "inspector/lessons/making/Solution.h"

#include "ecs/base/Named.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/serial/WorldFile.h"
#include "inspector/lessons/making/EntityActionFinder.h"

#include <ranges>

namespace orrery {
namespace {

const Value* entryNamed(const Value::List& entries, const Value* name)
{
    const auto found =
        std::ranges::find_if(entries, [name](const Value& one) { return name && *one.find("name") == *name; });
    return found == entries.end() ? nullptr : &*found;
}

/// The types or classes under a key of a world file, each after its base.
Value::List declaredIn(const Value& file, std::string_view key)
{
    const Value::List entries = file.find(key) ? *file.find(key)->as<Value::List>() : Value::List();
    Value::List sorted = entries;
    std::ranges::stable_sort(sorted, {}, [&entries](const Value& entry) {
        std::size_t depth = 0;
        for (const Value* base = &entry; base && depth <= entries.size();
             base = entryNamed(entries, base->find("base")))
            ++depth;
        return depth;
    });
    return sorted;
}

Value withKeysOf(Value action, const Value& entry, std::initializer_list<const char*> keys)
{
    for (const char* key : keys) {
        if (const Value* part = entry.find(key))
            action[key] = *part;
    }
    return action;
}

/// Works out the actions that give a rehearsal another world's types, classes, queries and systems.
class ProgramActions {
public:
    ProgramActions(Rehearsal& rehearsal, const ActionSink& add, const Snapshot& goal)
        : m_rehearsal(rehearsal), m_add(add), m_goal(goal), m_old(JsonText(worldText(*rehearsal.world())).parse()),
          m_new(JsonText(worldText(goal)).parse())
    {
    }

    void run()
    {
        for (const auto& [key, kind] : typeKeys)
            define(key, kind, {"base", "fields", "type", "of", "values", "count"});
        setStorages();
        define("classes", "class", {"base", "components"});
        define("queries", "saveQuery", {"text"});
        removeGone("queries", "query");
        removeGone("systems", "system");
        for (const SystemInfo& system : m_goal.schedule().systems) {
            provide(system);
            configure(system);
        }
        order();
        removeGone("classes", "class");
        for (const auto& [key, kind] : typeKeys)
            removeGone(key, kind);
    }

private:
    static constexpr std::array<std::pair<const char*, const char*>, 3> typeKeys{
        {{"components", "component"}, {"resourceTypes", "resource"}, {"eventTypes", "event"}}};

    void define(const char* key, const char* action, std::initializer_list<const char*> parts) const
    {
        const Value::List old = declaredIn(m_old, key);
        for (const Value& entry : declaredIn(m_new, key)) {
            const Value head = Value::Object{{action, *entry.find("name")}};
            const Value* known = entryNamed(old, entry.find("name"));
            if (!known || withKeysOf(head, *known, parts) != withKeysOf(head, entry, parts))
                m_add(withKeysOf(head, entry, parts));
        }
    }

    void removeGone(const char* key, const char* kind) const
    {
        const Value::List old = declaredIn(m_old, key);
        const Value::List kept = declaredIn(m_new, key);
        for (const Value& entry : std::views::reverse(old)) {
            if (!entryNamed(kept, entry.find("name")))
                m_add(Value::Object{{"remove", *entry.find("name")}, {"kind", kind}});
        }
    }

    void setStorages() const
    {
        const SnapshotPtr world = m_rehearsal.world();
        for (const TypeId type : m_goal.schema().withRole(Role::Component)) {
            const TypeInfo& wanted = m_goal.schema()[type];
            const std::string storage = wanted.storage.value_or(vectorStorage()).name;
            const std::optional<TypeId> own = world->schema().find(wanted.name);
            if (own && world->schema()[*own].storage.value_or(vectorStorage()).name != storage)
                m_add(Value::Object{{"storage", wanted.name}, {"to", storage}});
        }
    }

    void provide(const SystemInfo& wanted)
    {
        const SnapshotPtr world = m_rehearsal.world();
        const SystemInfo* own = world->schedule().find(wanted.name);
        own = std::ranges::count(m_names | std::views::values, wanted.name) == 0 ? own : nullptr;
        m_names[wanted.name] = wanted.name;
        if (wanted.definition.find("lua")) {
            const Value head = Value::Object{{"script", wanted.name}};
            const auto parts = {"query", "reads", "writes", "lua", "handlers"};
            if (!own || withKeysOf(head, own->definition, parts) != withKeysOf(head, wanted.definition, parts))
                m_add(withKeysOf(head, wanted.definition, parts));
        } else if (!own && wanted.isSync && !world->schedule().systems.empty()) {
            m_add(Value::Object{{"syncAfter", world->schedule().systems.back().name}});
            m_names[wanted.name] = m_rehearsal.world()->schedule().systems.back().name;
        } else if (!own) {
            throw Error("Show Me could not add the system " + wanted.name + ", which is not written in Lua.");
        }
    }

    void configure(const SystemInfo& system) const
    {
        const std::string& name = m_names.at(system.name);
        const SnapshotPtr world = m_rehearsal.world();
        const SystemInfo& own = detail::requireNamed(world->schedule().systems, name, "system");
        const SystemSettings& wanted = system.settings;
        Value action = Value::Object{{"configure", name}};
        if (wanted.enabled != own.settings.enabled && system.failure.empty())
            action["enabled"] = wanted.enabled;
        if (wanted.phase != own.settings.phase)
            action["phase"] = phaseName(wanted.phase);
        if (const Pace pace = wanted.pace.value_or(Pace());
            pace != own.settings.pace.value_or(Pace()) || wanted.once != own.settings.once)
            mergeMissing(action,
                         Value::Object{{"rate", pace.rate}, {"interval", pace.interval}, {"once", wanted.once}});
        if (action.as<Value::Object>()->size() > 1)
            m_add(action);
        if (wanted.batchSize && wanted.batchSize != own.settings.batchSize)
            m_add(Value::Object{{"batch", name}, {"to", *wanted.batchSize}});
    }

    /// Each has its phase by now, so no move takes one into another.
    void order() const
    {
        const std::vector<SystemInfo>& wanted = m_goal.schedule().systems;
        for (std::size_t position = 0; position < wanted.size(); ++position) {
            const std::string there = m_rehearsal.world()->schedule().systems.at(position).name;
            if (const std::string& name = m_names.at(wanted[position].name); name != there)
                m_add(Value::Object{{"move", name}, {"before", there}});
        }
    }

    Rehearsal& m_rehearsal;
    const ActionSink& m_add;
    const Snapshot& m_goal;
    Value m_old;
    Value m_new;
    std::map<std::string, std::string> m_names; // The goal's systems in the rehearsal: a new sync point names itself.
};

std::uint64_t framesEnded(const Snapshot& world)
{
    return world.schedule().frame - (world.schedule().inFrame ? 1 : 0);
}

} // namespace

Solution workOutSolution(Rehearsal& rehearsal, const std::vector<SnapshotPtr>& goals, const Catalog& catalog,
                         const std::stop_token& stop)
{
    Solution solution{{}, rehearsal.world(), {}, {}};
    // Through JSON, so that what is played is what the file will hold.
    const ActionSink add = [&](const Value& action) {
        rehearsal.play(solution.actions.emplace_back(JsonText(toJson(action)).parse()));
    };
    ProgramActions(rehearsal, add, *goals.front()).run();
    EntityActionFinder entities(rehearsal, add);
    for (SnapshotPtr goal : goals) {
        if (const SnapshotPtr now = rehearsal.world(); goal->schedule().frame > now->schedule().frame) {
            // Actions run only whole frames.
            if (goal->schedule().inFrame) {
                Rehearsal rest(catalog, worldText(*goal), stop);
                rest.play(Value::Object{{"frames", 1}});
                goal = rest.world();
            }
            constexpr std::uint64_t mostAtOnce = 10'000;
            for (std::uint64_t left = framesEnded(*goal) - framesEnded(*now); left != 0;
                 left -= std::min(left, mostAtOnce))
                add(Value::Object{{"frames", std::min(left, mostAtOnce)}});
        }
        const SnapshotPtr unedited = rehearsal.world();
        entities.reach(*goal);
        solution.edits.emplace_back(unedited, rehearsal.world());
    }
    solution.after = rehearsal.world();
    return solution;
}

} // namespace orrery
