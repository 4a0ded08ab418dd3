#include "ecs/query/detail/Reasons.h"

#include "ecs/base/Text.h"
#include "ecs/query/detail/ValueReasons.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Prefabs.h"

#include <algorithm>

namespace orrery::detail {
namespace {

/// Describes a step while a search has entities for its variables.
class Reasons {
public:
    Reasons(const Search& search, const Steps& steps) : m_search(search), m_steps(steps), m_world(search.world()) {}

    [[nodiscard]] std::string of(const Step& step) const
    {
        if (step.condition)
            return reasonFor(m_search, *step.condition);
        if (step.isModifier())
            return "always passes; it names no entity";
        const Lookup::Wanted sources = m_search.entitiesAt(step.source);
        if (sources.empty())
            return step.namesType() ? "no entity has " + wantedText(step) : "the variable has no entity";
        const Entity source = sources.front();
        if (source.isNull())
            return (m_search.heldBy(step) ? "the world has the resource " : "the world has no resource ") +
                   step.lookup.name;
        const std::string subject = step.source.variable == matchVariable ? "" : labelOf(source) + ' ';
        if (!m_world.isAlive(source))
            return subject + "is not in this world";
        if (step.op == TermSyntax::Op::NameHas)
            return subject +
                   (m_world.nameOf(source).empty() ? "has no name" : "is named " + inQuotes(m_world.nameOf(source)));
        if (!step.namesType())
            return '$' + m_steps.variables[step.source.variable.value_or(matchVariable)] + " is " + labelOf(source);
        return subject + ofType(step, source);
    }

private:
    [[nodiscard]] std::string labelOf(Entity entity) const { return reasonLabel(m_world, entity); }

    [[nodiscard]] std::string labelAt(EntityIndex index) const { return labelOf(m_world.entityAt(index)); }

    [[nodiscard]] std::string pairText(const Step& step, Lookup::Wanted targets) const
    {
        std::vector<std::string> labels(targets.size());
        std::ranges::transform(targets, labels.begin(), [this](Entity target) { return labelOf(target); });
        return '(' + step.lookup.name + ", " + (labels.empty() ? "*" : excerpt(joined(labels, " and "))) + ')';
    }

    [[nodiscard]] std::string wantedText(const Step& step) const
    {
        const Lookup& lookup = step.lookup;
        if (lookup.isPair)
            return pairText(step, m_search.entitiesAt(step.target));
        return lookup.types.empty() || lookup.name == "*" ? lookup.name
                                                          : m_world.schema().displayName(lookup.types.front());
    }

    [[nodiscard]] std::string heldText(const Step& step, Held held) const
    {
        if (step.lookup.isPair) {
            const Lookup::Wanted wanted = m_search.entitiesAt(step.target);
            return wanted.empty() ? pairText(step, step.lookup.ownTargets(m_world, held.index)) : wantedText(step);
        }
        const Ref value = held.in(m_world);
        const bool hasValue = value && value.type->size != 0 && value.type->kind != Kind::Opaque;
        return m_world.schema().displayName(held.type) + (hasValue ? ' ' + reasonValue(m_world, value.read()) : "");
    }

    [[nodiscard]] std::string ofType(const Step& step, Entity source) const
    {
        const Lookup& lookup = step.lookup;
        const Lookup::Wanted wanted = m_search.entitiesAt(step.target);
        if (lookup.isReflexive && std::ranges::count(wanted, source) != 0)
            return "is the target itself, which counts for " + lookup.name;
        const std::optional<Held> held = lookup.nearest(m_world, source.index, wanted);
        if (!held)
            return ofAbsence(step, source);
        if (held->type == intrinsic::alive)
            return "is alive";
        const std::string text = heldText(step, *held);
        const std::string off = lookup.isSwitchedOff(m_world, *held) ? ", but it is switched off" : "";
        if (held->index == source.index || held->index == 0)
            return "has " + text + off;
        if (lookup.isTransitive)
            return "has " + text + " through " + labelAt(held->index);
        if (lookup.isInheriting)
            return "has " + text + ", inherited from " + labelAt(held->index) + off;
        return "gets " + text + " from " + labelAt(held->index) + ", above it" + alongText(lookup) + off;
    }

    static std::string alongText(const Lookup& lookup)
    {
        return lookup.alongName.empty() ? "" : " by " + lookup.alongName;
    }

    [[nodiscard]] std::string ofAbsence(const Step& step, Entity source) const
    {
        const Lookup& lookup = step.lookup;
        const std::string wanted = wantedText(step);
        if (lookup.isReflexive && m_search.entitiesAt(step.target).empty())
            return "has no " + wanted +
                   ", though an entity can count as its own target; _ in place of * leaves that out";
        if (!lookup.self)
            return "has no ancestor" + alongText(lookup) + " with " + wanted;
        if (const std::vector<Entity> others =
                lookup.isPair ? lookup.ownTargets(m_world, source.index) : std::vector<Entity>();
            !others.empty())
            return "has " + pairText(step, others) + ", but no " + wanted;
        if (lookup.up && !lookup.isInheriting && !lookup.isTransitive)
            return "has no " + wanted + ", nor has an ancestor" + alongText(lookup);
        for (const InheritedComponent& inherited : inheritedComponents(m_world, source)) {
            if (!lookup.up && std::ranges::count(lookup.types, inherited.type) != 0)
                return "has no " + wanted + " of its own, but inherits one from " + labelOf(inherited.from);
        }
        return "has no " + wanted;
    }

    const Search& m_search;
    const Steps& m_steps;
    const WorldView& m_world;
};

} // namespace

std::string reasonFor(const WorldView& world, Entity entity, const Steps& steps, const Search::Guide& guide,
                      std::span<const Step* const> before, const Step& step)
{
    Search search(world, steps);
    const Reasons reasons(search, steps);
    std::vector<const Step*> all(before.begin(), before.end());
    all.push_back(&step);
    std::vector<std::string> texts;
    const auto describe = [&] {
        constexpr std::size_t mostTries = 4;
        if (std::string text = reasons.of(step); std::ranges::count(texts, text) == 0)
            texts.push_back(texts.size() == mostTries ? "…" : std::move(text));
        return texts.size() > mostTries;
    };
    // One solution shows why it passes. That it fails takes every entity that its variables could have.
    if (!search.solve(guide, all, entity.index, [&] { return !describe(); }))
        search.solve(guide, before, entity.index, describe);
    return texts.empty() ? "the terms before it find no entity for its variables" : joined(texts, "; ");
}

} // namespace orrery::detail
