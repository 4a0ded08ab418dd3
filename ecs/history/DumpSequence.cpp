#include "ecs/history/DumpSequence.h"

#include "ecs/detail/RegistryAccess.h"
#include "ecs/entity/Imported.h"
#include "ecs/history/Recorder.h"
#include "ecs/reflect/Convert.h"

namespace orrery {

MomentPtr DumpSequence::add(const WorldView& dump, std::string name)
{
    std::shared_ptr<RecordedMoment> moment = capture(dump, {}, {});
    if (moment->position != 0)
        moment->cause = {Cause::Kind::System, std::move(name)};
    return moment;
}

MomentPtr DumpSequence::addSample(const WorldView& dump, std::vector<SystemInfo> systems, FrameTrace timings,
                                  std::string after)
{
    std::shared_ptr<RecordedMoment> moment = capture(dump, std::move(timings), {PairBy::Kind::Id});
    moment->cause = {Cause::Kind::Sample, {}, std::move(after)};
    ScheduleState schedule;
    schedule.frame = moment->frame();
    schedule.systems = std::move(systems);
    moment->state.schedule = m_schedules.store(schedule);
    return moment;
}

std::shared_ptr<RecordedMoment> DumpSequence::capture(const WorldView& dump, FrameTrace trace, const PairBy& by)
{
    const detail::Tables& tables = detail::RegistryAccess::tables(m_registry);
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
    if (m_registry.info().extra != dump.info().extra)
        m_registry.editInfo().extra = dump.info().extra;
    if (m_count == 0) {
        m_registry.editInfo().defaultComponents = dump.info().defaultComponents;
        m_registry.editInfo().queries = dump.info().queries;
    }

    auto moment = std::make_shared<RecordedMoment>(*Recorder(m_registry).latest());
    m_previous.emplace(*moment);
    moment->position = moment->state.schedule.frame = m_count++;
    trace.frame = moment->position;
    moment->runCount = trace.runs.size();
    moment->frameTrace = std::make_shared<const FrameTrace>(std::move(trace));
    return moment;
}

void DumpSequence::matchEntities(const WorldView& dump, const PairBy& by)
{
    m_byIndex.assign(std::size_t{dump.pageCount()} * pageSize, {});
    if (m_previous) {
        const FrozenView& previous = *m_previous;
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
    const Schema& schema = m_registry.schema();
    const std::optional<TypeId> known = schema.find(info.name, info.role);
    const bool replacesBuiltIn = known && schema[*known].origin == Origin::BuiltIn && info.origin != Origin::BuiltIn;
    if (known && !replacesBuiltIn && sameShape(*schema[*known].type, *info.type))
        return *known;
    TypeInfo own = info;
    own.base.reset();
    if (own.origin == Origin::BuiltIn)
        own.origin = Origin::Declared;
    if (!known || replacesBuiltIn)
        return m_registry.declareType(std::move(own));
    detail::RegistryAccess::tables(m_registry).redefine(*known, std::move(own), {});
    return *known;
}

void DumpSequence::copyValues(const WorldView& dump, TypeId from, TypeId to)
{
    const TypeInfo& info = dump.schema()[from];
    const bool hasReferences = holdsReferences(*info.type);
    const auto copyAt = [&](EntityIndex index) {
        Box copy = Box::copyOf(info.type, dump.valueAt(from, index));
        if (hasReferences)
            copy.forEachEntity([&](Entity& reference) { reference = counterpart(dump, reference); });
        return copy;
    };
    if (info.role == Role::Resource)
        m_registry.setResource(to, copyAt(0));
    else
        dump.forEachHolder(from, [&](EntityIndex index) { m_registry.addValue(m_byIndex[index], to, copyAt(index)); });
}

Entity DumpSequence::counterpart(const WorldView& dump, Entity entity)
{
    if (entity.isNull() || dump.isAlive(entity))
        return entity.isNull() ? entity : m_byIndex[entity.index];
    const auto [entry, added] = m_unresolved.try_emplace(sourceIdOf(dump, entity));
    if (added)
        entry->second = m_registry.editInfo().addUnresolved(entry->first);
    return entry->second;
}

} // namespace orrery
