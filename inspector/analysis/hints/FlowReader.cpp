#include "inspector/analysis/hints/FlowReader.h"

#include "ecs/history/Blame.h"
#include "ecs/history/Diff.h"
#include "ecs/record/ScriptReplay.h"
#include "ecs/world/detail/ChangedRows.h"
#include "inspector/sdk/Catalog.h"

#include <algorithm>

namespace orrery {

RowSet FlowStep::changedRows(TypeId type) const
{
    if (!mayChange(type))
        return {};
    return detail::changedRows(&before->column(type), &after->column(type)).within(*before, type).within(*after, type);
}

bool FlowStep::changes(Entity entity, const FieldRef& field) const
{
    const Subject subject{entity, field};
    const Ref old = subject.in(*before);
    const Ref fresh = subject.in(*after);
    return old && fresh && valuesDiffer(old, fresh);
}

bool FlowReader::Rows::mayTest(const Schema& schema, TypeId type) const
{
    const auto isInCondition = [&](TypeId fetched) {
        return schema.overlap(type, fetched) && std::ranges::any_of(query.parts, [&](const QueryPart& part) {
                   return part.filter.asksRows() &&
                          part.text.find(shortName(schema[fetched].name)) != std::string::npos;
               });
    };
    return std::ranges::any_of(query.consulted, [&](TypeId other) { return schema.overlap(type, other); }) ||
           std::ranges::any_of(query.fetched, isInCondition);
}

FlowReader::FlowReader(const Catalog& catalog, const RecordedMoment& moment, std::stop_token stop)
    : m_makeSystem(catalog.host({}).makeSystem), m_stop(std::move(stop)),
      m_arrangement(moment.state.schedule.arrangement), m_types(moment.sharedTables()->types),
      m_scripts(systems().size()), m_writes(systems().size())
{
    for (std::size_t i = 0; i < systems().size(); ++i) {
        const SystemInfo& system = systems()[i];
        m_positions[system.name] = i;
        if (!system.canRun())
            continue;
        if (const SystemKind* kind = catalog.scriptKindOf(system); kind && kind->key == "lua")
            m_scripts[i].emplace(ScriptDefinition::of(system.definition, kind->key));
        const ScriptReach* script = scriptOf(i);
        std::ranges::copy_if(system.access.writes, std::back_inserter(m_writes[i]), [&](TypeId type) {
            if (!script || schema()[type].role == Role::Event)
                return !script || script->mayRaise();
            return std::ranges::any_of(schema().familyOf(type), [&](TypeId member) {
                return script->mayAssign(shortName(schema()[member].name),
                                         [this](const std::string& name) { return isVariable(name); });
            });
        });
    }
}

bool FlowReader::fits(const RecordedMoment& moment) const
{
    const auto isSame = [](const SystemInfo& left, const SystemInfo& right) {
        return left.name == right.name && left.canRun() == right.canRun() && left.access == right.access &&
               left.definition == right.definition;
    };
    const auto& arrangement = moment.state.schedule.arrangement;
    return arrangement == m_arrangement || std::ranges::equal(arrangement->systems, systems(), isSame);
}

const std::vector<FieldPath>& FlowReader::leavesOf(TypeId type)
{
    const auto [place, isNew] = m_leaves.try_emplace(type);
    if (isNew)
        place->second = leafPaths(*schema()[type].type);
    return place->second;
}

const ScriptReach* FlowReader::scriptOf(std::size_t system) const
{
    const std::optional<ScriptReach>& script = m_scripts[system];
    return script ? &*script : nullptr;
}

/// A base stands for its subtypes, so an assignment to its name says nothing about those.
bool FlowReader::isVariable(const std::string& name) const
{
    const std::vector<TypeId> types = schema().candidates(name);
    const auto isAlone = [this](TypeId type) { return !schema()[type].base && schema().subtypesOf(type).empty(); };
    return types.empty() ? !schema().candidates(name, Role::Resource).empty() : std::ranges::all_of(types, isAlone);
}

bool FlowReader::mayWrite(std::size_t system, TypeId type) const
{
    return std::ranges::any_of(m_writes[system], [&](TypeId declared) { return schema().overlap(declared, type); });
}

bool FlowReader::mayWriteOthers(std::size_t system) const
{
    const ScriptReach* script = scriptOf(system);
    return !script || script->mayAssignOthers([this](const std::string& name) { return isVariable(name); });
}

bool FlowReader::mayRead(std::size_t system, TypeId type) const
{
    const Access& access = systems()[system].access;
    const auto overlaps = [&](TypeId declared) { return schema().overlap(declared, type); };
    return access.runsAlone() || std::ranges::any_of(access.reads, overlaps) ||
           std::ranges::any_of(access.writes, overlaps);
}

std::vector<TypeId> FlowReader::valuesWrittenBy(std::size_t system) const
{
    std::vector<TypeId> types;
    for (const TypeId declared : m_writes[system]) {
        if (const Role role = schema()[declared].role; role == Role::Component || role == Role::Resource)
            std::ranges::copy(schema().familyOf(declared), std::back_inserter(types));
    }
    return types;
}

void FlowReader::setFrame(const std::vector<MomentPtr>& moments)
{
    ++m_frameCount;
    m_steps.clear();
    m_stepsOf.assign(systems().size(), {});
    m_touches.clear();
    m_rows.clear();
    m_types = moments.back()->sharedTables()->types;
    for (std::size_t i = 1; i < moments.size(); ++i) {
        FlowStep step{moments[i - 1], moments[i], std::nullopt};
        const auto position = m_positions.find(step.after->cause.system);
        if (step.after->cause.kind == Cause::Kind::System && position != m_positions.end()) {
            step.system = position->second;
            m_stepsOf[position->second].push_back(m_steps.size());
        }
        m_steps.push_back(std::move(step));
    }
}

const std::vector<FlowStep::Touch>* FlowReader::touchesIn(std::size_t step)
{
    constexpr std::size_t mostRows = 20'000;
    constexpr std::size_t mostTouches = 1'000'000;
    constexpr std::size_t costOfRun = 400;
    constexpr std::size_t costOfAccess = 2;
    const auto [place, isNew] = m_touches.try_emplace(step);
    std::optional<std::vector<FlowStep::Touch>>& known = place->second;
    if (const FlowStep& way = m_steps[step]; isNew && way.system && scriptOf(*way.system)) {
        const Rows* rows = rowsOf(*way.system);
        const bool isSmall = !rows || rows->matches.count() <= mostRows;
        std::vector<FlowStep::Touch> touches;
        m_cost += isSmall ? costOfRun : 0;
        const auto listener = [&](const RowTrace& row) {
            m_cost += costOfAccess * (row.accesses.size() + 1);
            for (auto access = row.accesses.begin(); access != row.accesses.end() && touches.size() < mostTouches;
                 ++access)
                addTouches(*access, touches);
        };
        if (isSmall && traceScript(m_makeSystem, *way.before, *way.after, listener, m_stop) &&
            touches.size() < mostTouches)
            known = std::move(touches);
        else
            m_untraced.insert(systems()[*way.system].name);
    }
    return known ? &*known : nullptr;
}

void FlowReader::addTouches(const ScriptAccess& access, std::vector<FlowStep::Touch>& touches)
{
    const bool isWrite = access.kind == ScriptAccess::Kind::Write;
    if ((!isWrite && access.kind != ScriptAccess::Kind::Read) || schema()[access.type].role == Role::Event)
        return;
    const std::vector<FieldPath>& leaves = leavesOf(access.type);
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
        const auto [inLeaf, inAccess] = std::ranges::mismatch(leaves[leaf], access.path);
        const bool isWhole = inAccess == access.path.end();
        // Writing one element of a list keeps the rest, as reading it would.
        if (isWhole || inLeaf == leaves[leaf].end())
            touches.push_back({access.entity, access.type, leaf, isWrite && isWhole, access.line});
    }
}

const FlowReader::Rows* FlowReader::rowsOf(std::size_t system)
{
    const auto [place, isNew] = m_rows.try_emplace(system);
    std::optional<Rows>& known = place->second;
    const std::vector<PublishedQuery>& queries = systems()[system].queries;
    if (isNew && !queries.empty() && queries.front().needsCode.empty() && !m_stepsOf[system].empty()) {
        const RecordedMoment& world = *m_steps[m_stepsOf[system].front()].before;
        try {
            TextQuery query = compileQuery(world, queries.front().text, QueryUse::System);
            RowSet matches = selectRows(world, query.filter, Definitions::Hidden, m_stop);
            known = Rows{std::move(query), std::move(matches)};
        } catch (const Error&) {
            throwIfStopped(m_stop);
        }
    }
    return known ? &*known : nullptr;
}

} // namespace orrery
