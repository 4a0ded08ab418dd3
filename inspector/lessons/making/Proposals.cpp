#include "inspector/lessons/making/Proposals.h"

#include "ecs/base/Named.h"
#include "ecs/json/JsonText.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/query/QuerySyntax.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/lessons/Trial.h"
#include "inspector/lessons/making/BehaviourProposals.h"
#include "inspector/lessons/making/CheckWords.h"
#include "inspector/lessons/making/EntityActionFinder.h"
#include "inspector/lessons/making/FieldSurvey.h"

namespace orrery {
namespace {

/// Names where there are few matches and each has one, and otherwise their number; or the values that it selects.
Value expectingMatches(const Value& rule, const Trial& trial)
{
    constexpr std::size_t mostNames = 12;
    const Value single = probeOf(rule).measure(trial);
    const Value all = probeOf(rule, Value::List()).measure(trial);
    const Value::List& items = *all.as<Value::List>();
    const auto isName = [](const Value& one) {
        return one.as<std::string>() && !one.as<std::string>()->starts_with('#');
    };
    if (!items.empty() && items.size() <= mostNames && std::ranges::all_of(items, isName))
        return CheckRule{{"is", all}};
    return expectingAbout(single, 0);
}

class Proposer {
public:
    explicit Proposer(ProposalList& list)
        : m_list(list), m_solution(list.solution), m_before(*m_solution.before), m_after(*m_solution.after)
    {
    }

    void run(std::uint32_t frames)
    {
        proposeTypes();
        proposeQueries();
        for (const auto& [from, to] : m_solution.edits)
            proposeEdits(*from, *to);
        const bool hasEdits = !m_list.isEmpty();
        const bool behavesAnew = changesSystems() && proposeBehaviour(m_list, frames);
        proposeSystems(behavesAnew);
        if (hasEdits && !behavesAnew)
            proposeMotion(m_list, frames);
        if (m_list.isEmpty())
            proposeEdits(m_before, m_after); // Frames that merely ran.
    }

private:
    /// If it measures something else after the task than before.
    void proposeIfChanged(const Value& rule, bool isChosen = true)
    {
        const auto measured = [probe = probeOf(rule)](const SnapshotPtr& world) {
            try {
                return probe.measure({world, world});
            } catch (const Error&) {
                return Value();
            }
        };
        if (const Value now = measured(m_solution.after); now != measured(m_solution.before))
            m_list.add(rule, CheckRule{{"is", now}}, isChosen);
    }

    void proposeTypes()
    {
        for (const Snapshot* world : {&m_after, &m_before}) {
            const Schema& schema = world->schema();
            for (const Role role : {Role::Component, Role::Resource, Role::Event}) {
                for (const TypeId type : schema.withRole(role))
                    proposeIfChanged(CheckRule{{"fieldsOf", schema[type].name}});
            }
            for (const DataClass& recipe : world->info().classes)
                proposeIfChanged(CheckRule{{"componentsOf", recipe.name}});
        }
        for (const TypeId type : m_after.schema().withRole(Role::Component)) {
            const TypeInfo& info = m_after.schema()[type];
            const bool isUnusual = info.storage.value_or(vectorStorage()).name == mapStorage().name;
            if (m_before.schema().find(info.name) || isUnusual)
                proposeIfChanged(CheckRule{{"storageOf", info.name}});
        }
    }

    /// False if the query finds nothing among the rule's entities, since any wrong one might do that too.
    bool proposeMatches(const Value& rule)
    {
        try {
            const Trial trial =
                trialFor(probeOf(rule), m_list.catalog, m_solution.after, m_list.startJson, m_list.stop);
            const Value found = probeOf(rule).measure(trial);
            return !found.isNull() && found != Value(0) && m_list.add(rule, expectingMatches(rule, trial));
        } catch (const Error&) {
            throwIfStopped(m_list.stop);
            return false;
        }
    }

    void proposeQueries()
    {
        for (const SavedQuery& query : m_after.info().queries) {
            const SavedQuery* old = detail::findNamed(m_before.info().queries, query.name);
            if (old && old->text == query.text)
                continue;
            const Value rule = CheckRule{{"savedQuery", query.name}};
            // On fixed entities, so that neither playing nor another task can undo it. The start's give nothing away.
            if (!proposeMatches(joinedRule(rule, CheckRule{{"entities", "start"}})) &&
                !proposeMatches(
                    joinedRule(rule, CheckRule{{"entities", JsonText(worldText(m_after)).parse()["entities"]}})))
                m_list.add(rule, expectingMatches(rule, {m_solution.after, m_solution.after}));
        }
    }

    /// False if some of the entities could not be given checks of their own.
    bool proposeForEach(const std::vector<Entity>& entities, const Snapshot& world,
                        const std::function<void(Entity, const std::string&)>& proposeFor)
    {
        const std::vector<Entity> samples = samplesAmong(entities, world, m_before, 2 * mostSamples);
        for (const Entity entity : samples)
            proposeFor(entity, lessonNameOf(world, entity));
        return samples.size() == entities.size();
    }

    void proposeEdits(const Snapshot& from, const Snapshot& to)
    {
        const auto among = [](const Snapshot& world, const auto& isWanted) {
            std::vector<Entity> entities = world.holdersOf(intrinsic::alive);
            std::erase_if(entities, std::not_fn(isWanted));
            return entities;
        };
        const auto isNew = [&](Entity one) { return !from.isAlive(one) || from.nameOf(one) != to.nameOf(one); };
        bool namesAll = proposeForEach(among(to, isNew), to, [this](Entity, const std::string& name) {
            m_list.add(CheckRule{{"exists", name}}, CheckRule{{"is", true}});
        });
        namesAll &= proposeForEach(among(from, [&](Entity one) { return !to.isAlive(one); }), from,
                                   [this](Entity, const std::string& name) {
                                       m_list.add(CheckRule{{"exists", name}}, CheckRule{{"is", false}});
                                   });
        for (const TypeId type : to.schema().withRole(Role::Component)) {
            const TypeInfo& info = to.schema()[type];
            const auto differs = [&](Entity one) {
                const std::optional<TypeId> old = from.schema().find(info.name);
                return to.hasType(one, type) != (old && from.hasType(one, *old));
            };
            namesAll &= proposeForEach(among(to, differs), to, [&](Entity entity, const std::string& name) {
                m_list.add(CheckRule{{"has", to.schema().displayName(type)}, {"of", name}},
                           CheckRule{{"is", to.hasType(entity, type)}},
                           from.isAlive(entity) || std::ranges::count(to.info().defaultComponents, info.name) == 0);
            });
        }
        proposeForEach(among(to, [&](Entity one) { return to.parentOf(one) != from.parentOf(one); }), to,
                       [&](Entity entity, const std::string& name) {
                           m_list.add(CheckRule{{"field", "Parent.entity"}, {"of", name}},
                                      CheckRule{{"is", asMeasured(to, to.parentOf(entity))}});
                       });
        m_list.addCounts(to, from, {}, !namesAll);
        for (const FieldSurvey& survey : surveyFields(to, from)) {
            for (const Entity entity : samplesAmong(survey.differing, to, m_before))
                m_list.add(survey.ruleFor("field", to, entity),
                           CheckRule{{"is", asMeasured(to, survey.in(to, entity))}});
        }
    }

    [[nodiscard]] bool changesSystems() const
    {
        const auto isSame = [](const SystemInfo& left, const SystemInfo& right) {
            return left.name == right.name && left.settings == right.settings && left.definition == right.definition;
        };
        return !std::ranges::equal(m_before.schedule().systems, m_after.schedule().systems, isSame);
    }

    /// What a student may name or arrange otherwise is chosen only if the behaviour does not tell.
    void proposeSystems(bool behavesAnew)
    {
        const std::vector<SystemInfo>& systems = m_after.schedule().systems;
        for (const SystemInfo& old : m_before.schedule().systems) {
            if (!m_after.schedule().find(old.name))
                proposeIfChanged(CheckRule{{"setting", "enabled"}, {"of", old.name}}, !behavesAnew);
        }
        for (const SystemInfo& system : systems) {
            const SystemInfo* old = m_before.schedule().find(system.name);
            proposeIfChanged(CheckRule{{"setting", "enabled"}, {"of", system.name}}, !behavesAnew);
            if (old || system.settings.batchSize.value_or(0) != 0)
                proposeIfChanged(CheckRule{{"setting", "batch"}, {"of", system.name}}, old != nullptr);
            if (!old)
                continue;
            for (const char* setting : {"phase", "rate", "interval", "once"})
                proposeIfChanged(CheckRule{{"setting", setting}, {"of", system.name}});
            for (const SystemInfo& later : std::span(&system + 1, systems.data() + systems.size())) {
                if (const SystemInfo* other = m_before.schedule().find(later.name); other && other < old)
                    m_list.add(CheckRule{{"earlier", system.name}, {"than", later.name}}, CheckRule{{"is", true}},
                               !behavesAnew);
            }
        }
    }

    ProposalList& m_list;
    const Solution& m_solution;
    const Snapshot& m_before;
    const Snapshot& m_after;
};

} // namespace

std::vector<DraftCheck> proposeChecks(const Solution& solution, const std::string& startJson, std::uint32_t frames,
                                      const Catalog& catalog, const std::stop_token& stop)
{
    ProposalList list(solution, startJson, catalog, stop);
    Proposer(list).run(frames);
    return list.take();
}

DraftCheck checkFromQuery(const std::string& query, const SnapshotPtr& world)
{
    parseQuery(query);
    const Value rule = CheckRule{{"query", query}};
    DraftCheck check{JsonText(toJson(joinedRule(rule, expectingMatches(rule, {world, world})))).parse()};
    check.hint = CheckWords::hintFor(check.rule);
    return check;
}

} // namespace orrery
