#include "inspector/lessons/making/BehaviourProposals.h"

#include "ecs/json/JsonWriter.h"
#include "ecs/reflect/Convert.h"
#include "ecs/serial/WorldFile.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/Input.h"
#include "inspector/lessons/making/FieldSurvey.h"

#include <QRegularExpression>

#include <set>

namespace orrery {
namespace {

class BehaviourProposer {
public:
    BehaviourProposer(ProposalList& list, std::uint32_t frames)
        : m_list(list), m_solution(list.solution), m_before(*m_solution.before), m_after(*m_solution.after),
          m_frames(frames)
    {
    }

    bool proposeBehaviour()
    {
        constexpr std::size_t mostListed = 500;
        constexpr std::uint32_t longRun = 180;
        Value::List beginnings{"start"};
        // The entities that the systems work on may have come with this task, or an earlier one.
        if (m_after.count(intrinsic::alive) <= mostListed)
            beginnings.push_back(JsonText(worldText(m_after)).parse()["entities"]);
        for (const std::uint32_t frames : std::set{m_frames, std::max(m_frames, longRun)}) {
            for (const Value& entities : beginnings) {
                if (proposeBehaviourIn(
                        joinedRule(CheckRule{{"entities", entities}, {"frames", frames}}, fixedResources())))
                    return true;
            }
        }
        return false;
    }

    void proposeMotion()
    {
        const Value circumstances = CheckRule{{"frames", m_frames}};
        const Trial trial = trialOf(m_solution.after, circumstances);
        const Trial old = trialOf(m_solution.before, circumstances);
        if (!trial.after || !old.after)
            return;
        for (const FieldSurvey& survey : surveyFields(*trial.after, *old.after)) {
            const auto changesIn = [&survey](const Trial& run, Entity one) {
                return survey.in(*run.before, one) != survey.in(*run.after, one);
            };
            std::vector<Entity> entities = survey.differing;
            std::erase_if(entities, [&](Entity one) { return changesIn(trial, one) == changesIn(old, one); });
            for (const Entity entity : samplesAmong(entities, m_after, m_before)) {
                m_list.add(joinedRule(survey.ruleFor("changes", m_after, entity), circumstances),
                           CheckRule{{"is", changesIn(trial, entity)}});
            }
        }
    }

private:
    /// Its worlds are null if it could not be run, and `failure` then says why.
    Trial trialOf(const SnapshotPtr& world, const Value& circumstances, std::string* failure = nullptr) const
    {
        Trial trial;
        LessonCheck probe = probeOf(joinedRule(CheckRule{{"query", ""}}, circumstances));
        probe.measure = [&trial](const Trial& run) {
            trial = run;
            return Value(0);
        };
        const std::string hint = hintAfter(probe, m_list.catalog, world, m_list.startJson, m_list.stop);
        if (failure)
            *failure = hint.substr(std::min(hint.size(), probe.hint.size() + 1));
        return trial;
    }

    bool proposeBehaviourIn(const Value& circumstances)
    {
        std::string failure;
        const Trial trial = trialOf(m_solution.after, circumstances, &failure);
        if (!trial.after && circumstances.find("entities")->as<Value::List>())
            throw Error("The world as you left it does not run. " + failure);
        if (!trial.after)
            return false;
        const Trial oldTrial = trialOf(m_solution.before, circumstances);
        bool tellsApart = proposeDifferences(trial, oldTrial.after ? *oldTrial.after : *trial.before, circumstances);
        for (const std::string& key : keysInNewScripts()) {
            const Value withKey = joinedRule(circumstances, CheckRule{{"input", CheckRule{{key, true}}}});
            if (const Trial held = trialOf(m_solution.after, withKey); held.after)
                tellsApart |= proposeDifferences(held, *trial.after, withKey);
        }
        return tellsApart;
    }

    bool proposeDifferences(const Trial& trial, const Snapshot& old, const Value& circumstances)
    {
        const Snapshot& end = *trial.after;
        const Trial reseeded = trialOf(withAnotherSeed(), circumstances);
        const Snapshot& byChance = reseeded.after ? *reseeded.after : end;

        bool tellsApart = m_list.addCounts(end, old, circumstances, true);
        for (const FieldSurvey& survey : surveyFields(end, old))
            tellsApart |= proposeOutcomes(survey, trial, byChance, circumstances);
        return tellsApart;
    }

    bool proposeOutcomes(const FieldSurvey& survey, const Trial& trial, const Snapshot& byChance,
                         const Value& circumstances)
    {
        const Snapshot& end = *trial.after;
        const auto isThere = [&](Entity one) { return one.isNull() || trial.before->isAlive(one); };
        const auto isCertain = [&](Entity one) { return survey.in(end, one) == survey.in(byChance, one); };
        std::vector<Entity> samples = survey.differing;
        std::erase_if(samples, std::not_fn(isThere));
        samples = samplesAmong(samples, end, *trial.before);
        const bool hasMore = samples.size() < survey.differing.size();
        // These catch a system that reaches too far.
        std::ranges::copy_if(samplesAmong(survey.same, end, *trial.before, 2), std::back_inserter(samples), isThere);
        bool tellsApart = false;
        for (const Entity entity : samples) {
            const Value origin = survey.in(*trial.before, entity);
            const Value value = survey.in(end, entity);
            tellsApart |= isCertain(entity)
                              ? m_list.add(joinedRule(survey.ruleFor("field", end, entity), circumstances),
                                           expectingAbout(asMeasured(end, value), origin.toDouble().value_or(0)))
                              : m_list.add(joinedRule(survey.ruleFor("changes", end, entity), circumstances),
                                           CheckRule{{"is", value != origin}});
        }
        if (hasMore && survey.in(end, survey.differing.front()).isNumber() &&
            std::ranges::all_of(survey.differing, isCertain)) {
            const Value total = CheckRule{{"query", "select sum(" + survey.text + ')'}};
            const LessonCheck probe = probeOf(total);
            const double origin = probe.measure({trial.before, trial.before}).toDouble().value_or(0);
            tellsApart |= m_list.add(joinedRule(total, circumstances), expectingAbout(probe.measure(trial), origin));
        }
        return tellsApart;
    }

    /// A check puts back the resources that the lesson's start has. Where there are more, it must give them all.
    [[nodiscard]] Value fixedResources() const
    {
        const Value start = JsonText(m_list.startJson).parse()["resources"];
        const Value own = JsonText(worldText(m_after)).parse()["resources"];
        CheckRule values;
        bool hasMore = false;
        for (const TypeId type : m_after.schema().withRole(Role::Resource)) {
            const TypeInfo& info = m_after.schema()[type];
            if (info.origin != Origin::Declared || isInputType(info) || !own.find(info.name))
                continue;
            hasMore = hasMore || !start.find(info.name);
            if (m_after.resourceValue(type).read() != defaultValue(*info.type))
                values.emplace_back(info.name, *own.find(info.name));
        }
        return hasMore ? CheckRule{{"resources", values}} : CheckRule();
    }

    [[nodiscard]] std::vector<std::string> keysInNewScripts() const
    {
        QString code;
        for (const SystemInfo& system : m_after.schedule().systems) {
            if (const SystemInfo* old = m_before.schedule().find(system.name);
                !old || old->definition != system.definition)
                code += QString::fromStdString(toJson(system.definition));
        }
        const std::optional<TypeId> input = findInput(m_after.schema());
        if (!input)
            return {};
        const QString resource = QRegularExpression::escape(QString::fromStdString(m_after.schema()[*input].name));
        std::vector<std::string> keys = inputKeys();
        std::erase_if(keys, [&](const std::string& key) {
            return !code.contains(
                QRegularExpression(resource + R"(\.(pressed\.)?)" + QString::fromStdString(key) + R"(\b)"));
        });
        return keys;
    }

    /// What differs with it follows from random numbers, which another right script would draw otherwise.
    [[nodiscard]] SnapshotPtr withAnotherSeed() const
    {
        Registry registry;
        readWorld(JsonText(worldText(m_after)), registry, m_list.catalog.host(m_list.stop));
        ++registry.editInfo().seed;
        return registry.capture();
    }

    ProposalList& m_list;
    const Solution& m_solution;
    const Snapshot& m_before;
    const Snapshot& m_after;
    std::uint32_t m_frames;
};

} // namespace

bool proposeBehaviour(ProposalList& list, std::uint32_t frames)
{
    return BehaviourProposer(list, frames).proposeBehaviour();
}

void proposeMotion(ProposalList& list, std::uint32_t frames)
{
    BehaviourProposer(list, frames).proposeMotion();
}

} // namespace orrery
