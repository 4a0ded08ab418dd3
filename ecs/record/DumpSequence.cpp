#include "ecs/record/DumpSequence.h"

#include "ecs/reflect/Convert.h"
#include "ecs/runtime/CopyEntities.h"
#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/world/EntityNames.h"

namespace orrery {

MomentPtr DumpSequence::add(const WorldView& dump, std::string name)
{
    return capture(dump, {}, m_moments.latest() ? Cause{Cause::Kind::System, std::move(name)} : Cause(), {}, {});
}

MomentPtr DumpSequence::addSample(const WorldView& dump, std::vector<SystemInfo> systems, FrameTrace timings,
                                  std::string after)
{
    ScheduleState schedule;
    schedule.systems = std::move(systems);
    return capture(dump, {PairBy::Kind::Id}, {Cause::Kind::Sample, {}, std::move(after)}, std::move(schedule),
                   std::move(timings));
}

MomentPtr DumpSequence::capture(const WorldView& dump, const PairBy& by, Cause cause, ScheduleState schedule,
                                FrameTrace trace)
{
    detail::Tables& tables = detail::RegistryAccess::tables(m_registry);
    // Starting afresh keeps a destroyed parent from taking its children along. Pages that end up as they were are
    // shared.
    m_registry.forEachHolder(intrinsic::alive,
                             [this](EntityIndex index) { m_registry.loadParent(m_registry.entityAt(index), {}); });
    for (std::size_t type = indexOf(intrinsic::name); type < m_registry.schema().size(); ++type) {
        if (static_cast<TypeId>(type) != intrinsic::sourceId)
            tables[static_cast<TypeId>(type)].clear();
    }
    matchEntities(dump, by);
    for (const TypeId type : {intrinsic::name, intrinsic::parent, intrinsic::definition, intrinsic::extra})
        copyValues(dump, type, type);
    for (const Role role : {Role::Component, Role::Resource}) {
        for (const TypeId type : dump.schema().withRole(role)) {
            if (dump.count(type) != 0)
                copyValues(dump, type, matchType(dump.schema()[type]));
        }
    }
    if (m_registry.info().extra != dump.info().extra || m_registry.info().provenance != dump.info().provenance) {
        m_registry.editInfo().extra = dump.info().extra;
        m_registry.editInfo().provenance = dump.info().provenance;
    }
    if (!m_moments.latest()) {
        m_registry.editInfo().defaultComponents = dump.info().defaultComponents;
        m_registry.editInfo().queries = dump.info().queries;
        m_registry.editInfo().plots = dump.info().plots;
    }

    const MomentBuilder::Draft moment =
        m_moments.draft(m_moments.values(tables.freeze(), m_registry.sharedInfo()), std::move(cause));
    schedule.frame = trace.frame = moment->position;
    moment->state.schedule = m_moments.schedules.store(schedule);
    moment->runCount = trace.runs.size();
    m_moments.add(moment);
    m_moments.endRun(std::move(trace));
    return m_moments.take().front();
}

void DumpSequence::matchEntities(const WorldView& dump, const PairBy& by)
{
    m_byIndex.assign(std::size_t{dump.pageCount()} * pageSize, {});
    if (m_moments.latest()) {
        const FrozenView& previous = *m_moments.latest();
        const Pairing pairing(previous, dump, by);
        m_pairedByName = pairing.by().kind == PairBy::Kind::Name;
        previous.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            const Entity entity = previous.entityAt(index);
            if (const Entity partner = pairing.inAfter(entity); partner.isNull())
                m_registry.destroy(entity);
            else
                m_byIndex[partner.index] = entity;
        });
    }
    dump.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        Entity& entity = m_byIndex[index];
        if (entity.isNull())
            entity = m_registry.createBare();
        else if (!m_pairedByName)
            return;
        m_registry.addValue(entity, intrinsic::sourceId,
                            makeBox(primitiveType(Kind::String), sourceIdOf(dump, dump.entityAt(index))));
    });
}

TypeId DumpSequence::matchType(const TypeInfo& info)
{
    const TypeId type = matchingType(m_registry, info);
    if (!sameShape(*m_registry.schema()[type].type, *info.type)) {
        TypeInfo own = info;
        own.base.reset();
        own.origin = own.origin == Origin::BuiltIn ? Origin::Declared : own.origin;
        detail::RegistryAccess::tables(m_registry).redefine(type, std::move(own), {});
    }
    return type;
}

void DumpSequence::copyValues(const WorldView& dump, TypeId from, TypeId to)
{
    const TypeInfo& info = dump.schema()[from];
    const EntityMap map = [&](Entity reference) { return counterpart(dump, reference); };
    if (info.role == Role::Resource)
        copyValue(info.type, dump.valueAt(from, 0), m_registry, {}, to, map);
    else
        dump.forEachHolder(from, [&](EntityIndex index) {
            copyValue(info.type, dump.valueAt(from, index), m_registry, m_byIndex[index], to, map);
        });
}

Entity DumpSequence::counterpart(const WorldView& dump, Entity entity)
{
    if (dump.isAlive(entity))
        return m_byIndex[entity.index];
    const auto [entry, added] = m_unresolved.try_emplace(sourceIdOf(dump, entity));
    if (added)
        entry->second = m_registry.editInfo().addUnresolved(entry->first);
    return entry->second;
}

} // namespace orrery
