#include "inspector/analysis/causes/LikelyInputs.h"

#include "ecs/history/Diff.h"
#include "ecs/history/Origin.h"
#include "ecs/reflect/References.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/Prefabs.h"
#include "ecs/world/detail/ChangedRows.h"

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

/// More entities than this, that bear on a change in one way, are a crowd in which none stands out.
constexpr std::size_t fewEntities = 4;

constexpr std::array<std::uint64_t, 3> calmFrames{2, 5, 17}; ///< How far back it looks for what changes anyway.

/// 0 and 1 are equal to too much by chance.
bool isTellingMatch(std::optional<double> number, std::optional<double> other, double scale)
{
    return number && other && *number != 0 && std::abs(*number) != 1 &&
           std::abs(std::abs(*number) - std::abs(*other)) <= std::min(1e-6 * scale, 1e-3 * std::abs(*number));
}

class InputGuesser {
public:
    InputGuesser(const Timeline& timeline, std::size_t run, const SystemInfo& system, const CausedValue& result)
        : m_system(system), m_result(result), m_entity(result.subject.entity), m_before(timeline[run - 1]),
          m_after(timeline.at(result.change.position)), m_schema(m_before->schema()),
          m_lastRun(timeline[lookBackFrom(timeline, run, system.name)])
    {
        for (const std::uint64_t frames : calmFrames) {
            const MomentPtr older = timeline[timeline.indexAtFrame(std::max(m_lastRun->frame(), frames) - frames)];
            // A field that is about to go is calm for as long as it is there.
            if (result.change.after ? valuesDiffer(result.subject.in(*older), result.subject.in(*m_before))
                                    : !result.subject.in(*older))
                break;
            m_calm.push_back(older);
        }
    }

    std::vector<OpenInput> guess()
    {
        const std::vector<TypeId> types = readable(Role::Component);
        addEntity(m_entity, types, 0);
        addEvents();
        for (const TypeId type : readable(Role::Resource))
            addValue({}, type, 1);
        std::vector<TypeId> elsewhere = types;
        if (m_before->isAlive(m_entity)) {
            for (const TypeId ofRows : rowTypesOf(*m_before, m_system))
                std::erase(elsewhere, ofRows);
        }
        for (const Entity other : linkedEntities(types))
            addEntity(other, types, 2);
        for (const TypeId type : elsewhere) {
            for (const Entity other : notableHolders(type))
                addValue(other, type, 3);
        }
        return std::move(m_found);
    }

private:
    [[nodiscard]] bool isDeclared(TypeId type) const
    {
        return Access{m_system.access.reads, m_system.access.writes, {}}.allows(m_schema, type, Use::Read);
    }

    [[nodiscard]] std::vector<TypeId> readable(Role role) const
    {
        std::vector<TypeId> types;
        std::ranges::copy_if(m_schema.withRole(role), std::back_inserter(types),
                             [this](TypeId type) { return m_system.access.exclusive || isDeclared(type); });
        return types;
    }

    /// Those that the entity refers to, and those that refer to it.
    [[nodiscard]] std::vector<Entity> linkedEntities(std::span<const TypeId> types) const
    {
        std::vector<Entity> linked;
        const auto addIfFew = [&linked](const std::vector<Entity>& some) {
            if (some.size() <= fewEntities)
                linked.insert(linked.end(), some.begin(), some.end());
        };
        const RecordedMoment& holder = m_before->isAlive(m_entity) ? *m_before : *m_after;
        linked.push_back(holder.parentOf(m_entity));
        for (const TypeId type : types) {
            if (m_entity.isNull() || !holder.knows(type) || !holdsReferences(*m_schema[type].type))
                continue;
            addIfFew(referencesIn(holder.valueOf(m_entity, type)));
            std::vector<Entity> referrers = m_before->holdersOf(type);
            std::erase_if(referrers, [&](Entity other) {
                return std::ranges::count(referencesIn(m_before->valueOf(other, type)), m_entity) == 0;
            });
            addIfFew(referrers);
        }
        return linked;
    }

    /// The few that have the type, or else the few in which it changed just before or in the same run.
    [[nodiscard]] std::vector<Entity> notableHolders(TypeId type) const
    {
        if (m_before->count(type) <= fewEntities)
            return m_before->holdersOf(type);
        std::vector<Entity> holders;
        for (const MomentPtr& other : {m_lastRun, m_after}) {
            const RowSet rows = detail::changedRows(detail::columnOrNull(*other, type), &m_before->column(type));
            if (rows.count() <= fewEntities)
                std::ranges::copy(rows.entities(*m_before), std::back_inserter(holders));
        }
        return holders;
    }

    void addEntity(Entity entity, std::span<const TypeId> types, int distance)
    {
        if (!m_before->isAlive(entity))
            return;
        for (const TypeId type : types)
            addValue(entity, type, distance);
        for (const auto& [type, prefab] : inheritedComponents(*m_before, entity)) {
            if (std::ranges::count(types, type) != 0)
                addValue(prefab, type, distance + 1);
        }
    }

    void addValue(Entity entity, TypeId type, int distance)
    {
        const bool isResource = m_schema[type].role == Role::Resource;
        if ((!isResource && !m_before->isAlive(entity)) || !m_seen.emplace(entity, type).second)
            return;
        const Subject whole{entity, {type, {}}};
        const bool isThere = m_before->hasAt(type, entity.index);
        const bool wasThere = static_cast<bool>(whole.in(*m_lastRun));
        const Type& layout = *m_schema[type].type;
        if (!isThere || layout.isTag() || layout.kind == Kind::Opaque) {
            if (distance == 0 && wasThere != static_cast<bool>(whole.in(*m_before)))
                m_found.push_back({whole, true, isThere, Clue::ChangedJustBefore});
            return;
        }
        for (FieldPath& path : leafPaths(layout)) {
            const Subject subject{entity, {type, std::move(path)}};
            const Ref now = subject.in(*m_before);
            const bool hasChanged = valuesDiffer(subject.in(*m_lastRun), now);
            const Value value = now.read();
            OpenInput input{subject, false, value, hasChanged ? Clue::ChangedJustBefore : Clue::Readable};
            // Among the many values of other entities, something always changes just before. Only a long calm tells.
            input.isRestless =
                subject == m_result.subject || (distance > 1 && std::ssize(m_calm) < distance) ||
                std::ranges::any_of(m_calm, [&](const MomentPtr& older) {
                    return subject.in(*older) && valuesDiffer(subject.in(*older), subject.in(*m_lastRun));
                });
            // A number that has just run out is what ends most things.
            if (distance == 0 && !m_result.change.after && value.toDouble().value_or(1) <= 0 &&
                subject.in(m_calm.empty() ? *m_lastRun : *m_calm.front()).read().toDouble().value_or(0) > 0) {
                input.isRestless = false;
                input.clue = Clue::ChangedJustBefore;
            }
            input.distance = distance;
            noteMatch(input);
            if (!value.isNull() && (input.clue != Clue::Readable || isDeclared(type) || !m_schema[type].isEngines))
                m_found.push_back(std::move(input));
        }
    }

    void addEvents()
    {
        if (!m_before->inFrame())
            return;
        for (const auto& log : m_before->state.queues.events) {
            const TypeId type = log->front().type;
            for (std::size_t number = 0; number < log->size() && m_system.access.allows(m_schema, type, Use::Read);
                 ++number) {
                const Event& event = (*log)[number];
                if (event.entity != m_entity && log->size() > fewEntities)
                    continue;
                const bool isTag = m_schema[type].type->isTag();
                for (const FieldPath& path : isTag ? std::vector<FieldPath>(1) : leafPaths(*m_schema[type].type)) {
                    m_found.push_back({{event.entity, {type, path}},
                                       isTag,
                                       isTag ? Value(true) : event.value->ref().at(path).read(),
                                       Clue::ChangedJustBefore});
                    m_found.back().event = number;
                    m_found.back().distance = event.entity == m_entity ? 0 : 3;
                    noteMatch(m_found.back());
                }
            }
        }
    }

    void noteMatch(OpenInput& input) const
    {
        const std::optional<double> old = m_result.change.before.value_or(Value()).toDouble();
        const std::optional<double> fresh = m_result.change.after.value_or(Value()).toDouble();
        const double scale = std::max(std::abs(old.value_or(0)), std::abs(fresh.value_or(0)));
        const Value value = input.value.value_or(Value());
        if (input.subject == m_result.subject || !value.isNumber())
            return;
        // The further away, the more values there are, and so the more digits must agree.
        std::string digits = numberText(value);
        std::erase(digits, '.');
        digits.erase(0, digits.find_first_not_of("-0"));
        if (std::ssize(digits) + (input.clue == Clue::Readable ? 0 : 1) < input.distance)
            return;
        if (isTellingMatch(value.toDouble(), fresh, scale))
            input.clue = Clue::SameValue;
        else if (old && fresh && isTellingMatch(value.toDouble(), *fresh - *old, scale))
            input.clue = Clue::SameAsChange;
    }

    const SystemInfo& m_system;
    const CausedValue& m_result;
    Entity m_entity;
    MomentPtr m_before;
    MomentPtr m_after;
    const Schema& m_schema;
    MomentPtr m_lastRun;
    std::vector<MomentPtr> m_calm; // From before that, with the result as it was until the change.
    std::set<std::pair<Entity, TypeId>> m_seen;
    std::vector<OpenInput> m_found;
};

} // namespace

std::vector<OpenInput> likelyInputs(const Timeline& timeline, std::size_t run, const SystemInfo& system,
                                    const CausedValue& result)
{
    std::vector<OpenInput> inputs = InputGuesser(timeline, run, system, result).guess();
    for (OpenInput& input : inputs) {
        input.asOf = timeline.positionAt(run - 1);
        input.findRaise(timeline, run);
    }
    return inputs;
}

void keepLikeliest(std::vector<OpenInput>& inputs)
{
    std::ranges::stable_sort(inputs, {}, [](const OpenInput& input) {
        const bool isMatch = input.clue <= Clue::SameAsChange;
        const bool isNews = input.clue == Clue::ChangedJustBefore && !input.isRestless;
        return std::tuple(!isMatch, !isNews, input.distance, ~(input.change ? input.change->position : 0));
    });
    // Of other entities, one value of each type comes first, so that a crowd leaves room for the rest.
    std::set<TypeId> shown;
    std::vector<OpenInput> alike;
    std::erase_if(inputs, [&](const OpenInput& input) {
        const bool isAlike =
            input.distance > 2 && input.clue > Clue::SameAsChange && !shown.insert(input.subject.field.type).second;
        if (isAlike)
            alike.push_back(input);
        return isAlike;
    });
    std::ranges::move(alike, std::back_inserter(inputs));
    // Those that have not changed have room of their own, since a wrong value may have been so for long.
    std::array<std::size_t, 2> counts{};
    std::erase_if(inputs, [&counts](const OpenInput& input) {
        return ++counts.at(input.clue == Clue::Readable ? 1 : 0) > mostLikelyInputs / 2;
    });
}

std::optional<std::size_t> runBefore(const Timeline& timeline, std::size_t index, const std::string& system)
{
    constexpr std::uint64_t mostFrames = 120;
    const std::uint64_t frame = timeline.factsAt(index)->frame();
    while (index-- > 1) {
        const MomentPtr moment = timeline.factsAt(index);
        if (moment->frame() + mostFrames < frame)
            break;
        if (moment->cause.system == system)
            return index;
    }
    return std::nullopt;
}

std::size_t lookBackFrom(const Timeline& timeline, std::size_t run, const std::string& system)
{
    const std::uint64_t frame = timeline.factsAt(run)->frame();
    return runBefore(timeline, run, system).value_or(timeline.indexAtFrame(std::max<std::uint64_t>(frame, 1) - 1));
}

} // namespace orrery
