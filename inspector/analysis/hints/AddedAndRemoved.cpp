#include "inspector/analysis/hints/FlowRule.h"
#include "inspector/sdk/ValueText.h"

#include <algorithm>

namespace orrery {
namespace {

/// In each frame, some entity loses a component that it gained in that frame or the one before, or the other way round.
class AddedAndRemovedRule final : public FlowRule {
public:
    using FlowRule::FlowRule;

    void look() override
    {
        for (; m_typeCount < flow().schema().size(); ++m_typeCount) {
            const auto type = static_cast<TypeId>(m_typeCount);
            if (flow().schema()[type].role == Role::Component && !flow().schema()[type].isEngines)
                m_candidates.try_emplace(type);
        }
        for (auto candidate = m_candidates.begin(); candidate != m_candidates.end();)
            candidate =
                holds(candidate->first, candidate->second) ? std::next(candidate) : m_candidates.erase(candidate);
    }

    [[nodiscard]] bool hasCandidates() const override { return !m_candidates.empty(); }

    void addHints(const QString& frames, std::vector<Problem>& hints) const override
    {
        for (const auto& [type, candidate] : m_candidates) {
            if (candidate.frames < fewestFrames)
                continue;
            const QString message =
                tr("In %1, %2 came and went on one entity in every frame from frame %3 on. A field or "
                   "an event would spare the changes of structure.")
                    .arg(frames, nameOf(type), QString::number(candidate.evidence.front().frame));
            hints.push_back({.kind = Problem::Kind::AddedAndRemoved,
                             .message = message.toStdString(),
                             .field = FieldRef{type, {}},
                             .system = candidate.adder,
                             .evidence = candidate.evidence});
        }
    }

private:
    struct Change {
        Entity entity;
        bool isAdded = false;
        std::string system;
        std::uint64_t position = 0;
        std::uint64_t frame = 0;
    };

    struct Candidate {
        std::size_t frames = 0;
        std::map<Entity, Change> latest = {}; ///< Of the last frame.
        std::string adder = {};
        std::vector<Problem::Evidence> evidence = {};
    };

    bool holds(TypeId type, Candidate& candidate) const
    {
        std::map<Entity, Change> latest;
        bool isUndone = false;
        for (const FlowStep& step : flow().steps()) {
            if (step.before->sharedTables() == step.after->sharedTables() && step.before->state.queues.commands.empty())
                continue;
            for (Change& change : changesIn(step, type)) {
                const std::map<Entity, Change>& known = latest.contains(change.entity) ? latest : candidate.latest;
                if (const auto earlier = known.find(change.entity);
                    earlier != known.end() && earlier->second.isAdded != change.isAdded) {
                    isUndone = true;
                    if (candidate.evidence.empty()) {
                        candidate.adder = (change.isAdded ? change : earlier->second).system;
                        candidate.evidence = {evidenceFor(earlier->second, step, type),
                                              evidenceFor(change, step, type)};
                    }
                }
                Change& kept = latest[change.entity];
                kept = std::move(change);
            }
        }
        candidate.latest = std::move(latest);
        candidate.frames += isUndone ? 1 : 0;
        return isUndone || candidate.frames == 0;
    }

    [[nodiscard]] Problem::Evidence evidenceFor(const Change& change, const FlowStep& step, TypeId type) const
    {
        const QString text = (change.isAdded ? tr("%1 adds %2 to %3.") : tr("%1 removes %2 from %3."))
                                 .arg(change.system.empty() ? tr("Something") : toQt(change.system), nameOf(type),
                                      referenceText(*step.before, change.entity));
        return {change.position, change.frame, text.toStdString(), change.entity};
    }

    /// On entities that live through the step. Commands that undo each other show only in the queue.
    static std::vector<Change> changesIn(const FlowStep& step, TypeId type)
    {
        std::vector<Change> changes;
        if (!step.before->knows(type) || step.after->cause.isOutsideSystems())
            return changes;
        std::map<Entity, bool> queued; // Whether it has the type by now.
        const auto note = [&](Entity entity, bool isAdded, std::string system) {
            changes.push_back({entity, isAdded, std::move(system), step.after->position, step.after->frame()});
        };
        if (step.after->state.queues.commands.empty()) {
            for (const auto& group : step.before->state.queues.commands) {
                for (const Command& command : group->commands) {
                    const bool adds = command.action == Command::Action::Add;
                    if (command.type != type || (!adds && command.action != Command::Action::Remove) ||
                        !livesThrough(step, command.entity))
                        continue;
                    bool& has = queued.try_emplace(command.entity, step.before->hasAt(type, command.entity.index))
                                    .first->second;
                    if (std::exchange(has, adds) != adds)
                        note(command.entity, adds, group->origin);
                }
            }
        }
        for (const Entity entity : gainersAndLosers(step, type)) {
            if (!queued.contains(entity))
                note(entity, step.after->hasAt(type, entity.index),
                     step.after->authorOf(*step.before, entity, type).system);
        }
        return changes;
    }

    static bool livesThrough(const FlowStep& step, Entity entity)
    {
        return !entity.isPlaceholder() && step.before->isAlive(entity) && step.after->isAlive(entity);
    }

    static std::vector<Entity> gainersAndLosers(const FlowStep& step, TypeId type)
    {
        std::vector<Entity> entities;
        for (PageIndex page = 0; step.mayChange(type) && page < step.before->pageCount(); ++page) {
            PageMask toggled;
            for (const MomentPtr& world : {step.before, step.after}) {
                if (const PageMask* mask = world->presence(type, page))
                    toggled.toggle(*mask);
            }
            toggled.forEachSlot([&](std::uint32_t slot) {
                if (const Entity entity = step.before->entityAt((page * pageSize) + slot); livesThrough(step, entity))
                    entities.push_back(entity);
            });
        }
        return entities;
    }

    std::map<TypeId, Candidate> m_candidates;
    std::size_t m_typeCount = 0; // Of those that it has met.
};

} // namespace

std::unique_ptr<FlowRule> makeAddedAndRemovedRule(FlowReader& flow)
{
    return std::make_unique<AddedAndRemovedRule>(flow);
}

} // namespace orrery
