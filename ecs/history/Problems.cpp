#include "ecs/history/Problems.h"

#include "ecs/base/Text.h"
#include "ecs/history/NonFinite.h"
#include "ecs/history/detail/UntypedReferences.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/query/TextQuery.h"
#include "ecs/reflect/References.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Snapshot.h"

#include <set>
#include <unordered_map>

namespace orrery {
namespace {

constexpr std::array<std::string_view, 13> problemKindNames = {
    "unreadable",         "duplicate-id", "parent-cycle",     "missing-parent", "children-disagree",
    "dangling-reference", "unfit-value",  "non-finite",       "idle-system",    "overwritten-write",
    "late-read",          "unused-write", "added-and-removed"};

/// Infinity is the usual way to say "no limit" or "never". Where a thing is, and how it moves, it is a fault.
bool mustBeFinite(const TypeInfo& type, const FieldPath& path)
{
    std::string name = shortName(type.name) + '.' + detail::joined(path, ".");
    std::ranges::transform(name, name.begin(),
                           [](unsigned char byte) { return static_cast<char>(std::tolower(byte)); });
    const auto mentions = [&name](std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(words,
                                   [&name](std::string_view word) { return name.find(word) != std::string::npos; });
    };
    return mentions({"position", "translation", "rotation", "transform", "velocity"}) &&
           !mentions({"max", "min", "limit", "bound"});
}

class ProblemFinder {
public:
    ProblemFinder(const Snapshot& world, Definitions definitions, std::stop_token stop)
        : m_world(world), m_schema(world.schema()), m_definitions(definitions), m_stop(std::move(stop)),
          m_isForeign(world.info().provenance.isForeign())
    {
    }

    std::vector<Problem> find()
    {
        checkIds();
        forEachShown(intrinsic::parent, [this](Entity child) { checkParent(child); });
        forEachShown(intrinsic::extra, [this](Entity entity) { checkNotes(entity); });
        checkNotes({});
        for (const TypeId type : m_schema.withRole(Role::Component)) {
            if (holdsReferences(*m_schema[type].type))
                forEachShown(type, [&](Entity entity) { checkReferences(entity, type); });
            if (listsChildren(m_schema[type]))
                checkChildren(type);
            checkUntypedReferences(type);
        }
        for (const TypeId type : m_schema.withRole(Role::Resource)) {
            checkReferences({}, type);
            checkUntypedReferences(type);
        }
        checkNumbers();
        std::ranges::for_each(m_world.schedule().systems, [this](const SystemInfo& system) { checkSystem(system); });
        std::ranges::stable_sort(m_found, {},
                                 [](const Problem& one) { return std::tuple(one.kind, one.level, one.entity); });
        return std::move(m_found);
    }

private:
    using Kind = Problem::Kind;

    void add(Problem problem, bool isHint)
    {
        problem.level = isHint ? Problem::Level::Hint : Problem::Level::Error;
        m_found.push_back(std::move(problem));
    }

    static bool listsChildren(const TypeInfo& info)
    {
        return info.meaning == Meaning::Children || (shortName(info.name) == "Children" && holdsReferences(*info.type));
    }

    [[nodiscard]] bool isShown(Entity entity) const
    {
        return m_definitions == Definitions::Shown || !m_world.hasType(entity, intrinsic::definition);
    }

    template <class Visit>
    void forEachShown(TypeId type, const Visit& visit) const
    {
        m_world.forEachHolder(type, [&](EntityIndex index) {
            throwIfStopped(m_stop);
            if (const Entity entity = m_world.entityAt(index); isShown(entity))
                visit(entity);
        });
    }

    [[nodiscard]] Ref valueOf(Entity entity, TypeId type) const
    {
        return entity.isNull() ? m_world.resourceValue(type) : m_world.valueOf(entity, type);
    }

    /// As the file spelled it.
    [[nodiscard]] std::string spelled(Entity entity) const
    {
        return idText(m_world, entity).substr(entity.isUnresolved() ? 1 : 0);
    }

    [[nodiscard]] std::string whyGone(Entity entity) const
    {
        return spelled(entity) + (entity.isUnresolved() ? " is not in the world" : " is not alive");
    }

    void checkIds()
    {
        m_bySourceId.reserve(m_world.count(intrinsic::sourceId));
        m_world.forEachHolder(intrinsic::sourceId, [this](EntityIndex index) {
            throwIfStopped(m_stop);
            const auto& id = *static_cast<const std::string*>(m_world.valueAt(intrinsic::sourceId, index));
            if (!m_bySourceId.try_emplace(id, m_world.entityAt(index)).second)
                m_found.push_back({Kind::DuplicateId,
                                   "an earlier entity has the id " + id + " too, and references lead to that one",
                                   m_world.entityAt(index)});
        });
    }

    /// A reader keeps a link that would close a cycle as the text of the parent's id.
    [[nodiscard]] Entity behindText(Entity reference) const
    {
        if (!reference.isUnresolved())
            return reference;
        const std::string text = spelled(reference);
        if (const auto found = m_bySourceId.find(text); found != m_bySourceId.end())
            return found->second;
        return m_bySourceId.empty() ? parseEntity(text).value_or(reference) : reference;
    }

    void checkParent(Entity child)
    {
        const Entity parent = m_world.parentOf(child);
        if (m_world.isAlive(parent) || isOutsideReference(m_world, parent))
            return;
        Entity above = behindText(parent);
        while (m_world.isAlive(above) && above != child)
            above = m_world.parentOf(above);
        if (above == child)
            m_found.push_back(
                {Kind::ParentCycle, "it would be its own ancestor through its parent " + spelled(parent), child});
        else if (m_world.isAlive(behindText(parent)))
            m_found.push_back({Kind::MissingParent,
                               "the link to its parent " + spelled(parent) + " was cut to break a cycle", child});
        else
            add({Kind::MissingParent, "its parent " + whyGone(parent), child}, m_isForeign && parent.isUnresolved());
    }

    void checkNotes(Entity entity)
    {
        for (const Note& note : notesOf(m_world, entity)) {
            if (note.type.empty()) {
                m_found.push_back({Kind::DuplicateId, note.message, entity, {}, {}, note});
                continue;
            }
            const std::optional<TypeId> type =
                m_schema.find(note.type, entity.isNull() ? Role::Resource : Role::Component);
            const Ref now = type ? valueOf(entity, *type).at(note.field) : Ref();
            if (type && now && toJson(now.read(), {}, OddBytes::SpellOut) == toJson(note.held, {}, OddBytes::SpellOut))
                m_found.push_back({Kind::UnfitValue, note.message, entity, FieldRef{*type, note.field}, {}, note});
        }
    }

    void checkReferences(Entity entity, TypeId type)
    {
        const bool mirrorsParent = m_schema[type].meaning == Meaning::Parent;
        forEachReference(valueOf(entity, type), [&](const FieldPath& path, Entity target) {
            if (target.isNull() || m_world.isAlive(target) || isOutsideReference(m_world, target) ||
                (mirrorsParent && target == m_world.parentOf(entity)))
                return;
            // Editors keep lists of their own, such as ChildrenPrefab.
            const bool isChild =
                listsChildren(m_schema[type]) || shortName(m_schema[type].name).starts_with("Children");
            add({Kind::DanglingReference, "entity " + whyGone(target), entity, FieldRef{type, path}},
                m_isForeign && target.isUnresolved() && isChild);
        });
    }

    void checkUntypedReferences(TypeId type)
    {
        const auto isSourceId = [this](std::string_view id) { return m_bySourceId.contains(id); };
        for (const auto& [holder, path, target] : danglingInAny(m_world, type, isSourceId, m_stop)) {
            if (isShown(holder))
                m_found.push_back({Kind::DanglingReference, "entity " + target + " is not in the world", holder,
                                   FieldRef{type, path}});
        }
    }

    void checkChildren(TypeId type)
    {
        std::set<std::pair<Entity, Entity>> listed;
        forEachShown(type, [&](Entity holder) {
            forEachReference(m_world.valueOf(holder, type), [&](const FieldPath& path, Entity child) {
                listed.emplace(holder, child);
                const Entity parent = m_world.parentOf(child);
                if (!m_world.isAlive(child) || behindText(parent) == holder)
                    return;
                add({Kind::ChildrenDisagree,
                     "it lists " + spelled(child) + " as a child, but that entity " +
                         (parent.isNull() ? "has no parent" : "has the parent " + spelled(parent)),
                     holder, FieldRef{type, path}},
                    m_isForeign && parent.isNull());
            });
        });
        forEachShown(intrinsic::parent, [&](Entity child) {
            if (const Entity parent = m_world.parentOf(child);
                m_world.hasType(parent, type) && !listed.contains({parent, child}))
                add({Kind::ChildrenDisagree,
                     "its parent " + spelled(parent) + " does not list it in " + m_schema.displayName(type), child},
                    m_isForeign);
        });
    }

    void checkNumbers()
    {
        for (const Subject& subject : newNonFinite(nullptr, m_world)) {
            if (m_schema[subject.field.type].role == Role::Event || !isShown(subject.entity))
                continue;
            const Value value = subject.in(m_world).read();
            const std::string text = value.as<std::string>() ? *value.as<std::string>() : numberText(value);
            add({Kind::NonFinite, "it is " + text, subject.entity, subject.field},
                text != "NaN" && !mustBeFinite(m_schema[subject.field.type], subject.field.path));
        }
    }

    void checkSystem(const SystemInfo& system)
    {
        if (!system.failure.empty() || (system.settings.enabled && !system.problem.empty())) {
            add({Kind::IdleSystem,
                 "the system " + system.name +
                     (system.failure.empty() ? " cannot run: " + system.problem : " has failed: " + system.failure),
                 {},
                 {},
                 system.name},
                m_isForeign && system.failure.empty());
            return;
        }
        // Most of an engine's own systems are idle in any one game.
        if (system.queries.empty() || system.isBuiltIn || !system.skipReason.empty())
            return;
        std::string cause;
        bool isHint = true;
        try {
            for (const PublishedQuery& query : system.mainQueries(m_world.info().provenance.queries)) {
                TextQuery compiled = compileQuery(m_world, query.text, QueryUse::System);
                if (compiled.lacksSubject && system.definition.isNull())
                    compiled.filter.operands.pop_back(); // A game's system runs if its other terms pass.
                if (selectRows(m_world, compiled.filter, Definitions::Hidden, m_stop).count() != 0)
                    return;
                cause += cause.empty() ? "no entity matches " : "; or ";
                cause += query.text.empty() ? "its query" : query.text;
            }
        } catch (const QueryError& error) {
            cause = error.what();
            isHint = m_isForeign; // A game's query may name what Orrery cannot see.
        }
        add({Kind::IdleSystem, "the system " + system.name + " matches nothing: " + cause, {}, {}, system.name},
            isHint);
    }

    const Snapshot& m_world;
    const Schema& m_schema;
    Definitions m_definitions;
    std::stop_token m_stop;
    bool m_isForeign; // An engine saves only a part of its world, and often only one side of its hierarchy.
    std::unordered_map<std::string_view, Entity> m_bySourceId;
    std::vector<Problem> m_found;
};

} // namespace

std::string_view kindName(Problem::Kind kind)
{
    return problemKindNames[static_cast<std::size_t>(kind)];
}

Problem::Kind problemKindNamed(std::string_view name)
{
    const auto position = std::ranges::find(problemKindNames, name) - problemKindNames.begin();
    if (position == std::ssize(problemKindNames)) {
        const std::vector<std::string> names(problemKindNames.begin(), problemKindNames.end());
        throw Error("unknown kind of problem " + detail::inQuotes(name) + "; the kinds are " +
                    detail::joined(names, ", "));
    }
    return static_cast<Problem::Kind>(position);
}

std::string_view levelName(Problem::Level level)
{
    return level == Problem::Level::Error ? "error" : "hint";
}

std::vector<Problem> findProblems(const Snapshot& world, Definitions definitions, const std::stop_token& stop)
{
    return ProblemFinder(world, definitions, stop).find();
}

} // namespace orrery
