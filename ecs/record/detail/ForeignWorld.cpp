#include "ecs/record/detail/ForeignWorld.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"

#include <algorithm>

namespace orrery::detail {
namespace {

TypePtr recordedTypeOf(const ForeignType& type)
{
    if (type.fields.empty() && type.size != 0)
        return primitiveType(Kind::Opaque);
    std::vector<Field> fields;
    fields.reserve(type.fields.size());
    for (const ForeignField& field : type.fields)
        fields.push_back({field.name, field.type});
    return structType(std::move(fields));
}

/// Empty where the values can be copied as bytes.
ForeignColumn::Converter converterOf(const ForeignType& type, const TypePtr& recorded)
{
    if (recorded->trivial && recorded->size == type.size &&
        std::ranges::equal(type.fields, recorded->fields, {}, &ForeignField::offset, &Field::offset))
        return {};
    return [fields = type.fields, recorded](const void* source, void* target) {
        for (std::size_t i = 0; i < fields.size(); ++i)
            fields[i].convert(source, offsetBy(target, recorded->fields[i].offset));
    };
}

} // namespace

ForeignWorld::ForeignWorld()
{
    WorldInfo info;
    info.defaultComponents.clear();
    info.provenance.countsFromZero = true;
    m_info = std::make_shared<const WorldInfo>(std::move(info));
}

std::size_t ForeignWorld::addType(ForeignType type)
{
    if (type.name.empty())
        throw Error("A recorded " + roleName(type.role) + " needs a name.");
    if (std::ranges::any_of(
            m_types, [&](const ForeignType& known) { return known.name == type.name && known.role == type.role; }))
        throw Error("There is already a recorded " + roleName(type.role) + " named " + inQuotes(type.name) + '.');
    m_types.push_back(std::move(type));
    return m_types.size() - 1;
}

void ForeignWorld::addField(std::size_t type, ForeignField field)
{
    ForeignType grown = m_types.at(type);
    const std::string refusal = "Cannot record " + grown.name + '.' + field.name + ": ";
    if (type < m_declaredCount)
        throw Error(refusal + "its type has been recorded without it; name all the fields at once.");
    if (grown.size == 0)
        throw Error(refusal + "its type is empty, or its storage keeps no values.");
    if (!field.type->fullyVisible || field.type->kind == Kind::Opaque)
        throw Error(refusal + "describe its type with ORRERY_REFLECT, or give a function for each of its parts.");
    grown.fields.push_back(std::move(field));
    try {
        recordedTypeOf(grown);
    } catch (const Error& error) {
        throw Error(refusal + error.what());
    }
    m_types[type] = std::move(grown);
}

void ForeignWorld::followEntities(const ForeignColumn::Reader& living, const ForeignColumn::Reader& reused,
                                  std::size_t idSize, const ForeignColumn::Converter& readVersion)
{
    const Schema& schema = m_declarations.schema();
    m_columns.try_emplace(intrinsic::alive, living, schema[intrinsic::alive].type, 0);
    m_columns.try_emplace(intrinsic::generation, reused, schema[intrinsic::generation].type, idSize, readVersion);
}

void ForeignWorld::followNames(ForeignColumn::Reader read, std::size_t stride, ForeignColumn::Converter readName)
{
    static_assert(sizeof(Name) == sizeof(std::string));
    m_columns.insert_or_assign(
        intrinsic::name,
        ForeignColumn(std::move(read), m_declarations.schema()[intrinsic::name].type, stride, std::move(readName)));
}

std::vector<MomentPtr> ForeignWorld::beginFrame()
{
    std::vector<MomentPtr> earlier = endFrame();
    addOutsideChanges(m_moments);
    std::ranges::move(m_moments.take(), std::back_inserter(earlier));
    m_schedule.inFrame = true;
    m_trace = {};
    m_trace.frame = ++m_schedule.frame;
    m_nextSystem = 0;
    m_frameStart = m_lastMark = Clock::now();
    return earlier;
}

void ForeignWorld::endSystem(std::string_view name)
{
    const Clock::time_point end = Clock::now();
    if (!m_schedule.inFrame)
        throw Error("Cannot end the system " + inQuotes(name) + " outside a frame; call beginFrame first.");
    if (name.empty())
        throw Error("A recorded system needs a name.");
    markPassed(name);
    SystemRun& run = m_trace.runs.emplace_back();
    run.name = name;
    run.time = {0, m_lastMark - m_frameStart, end - m_lastMark};
    MomentBuilder::Draft moment = draft(m_moments, {Cause::Kind::System, run.name});
    moment->runCount = m_trace.runs.size();
    m_moments.add(std::move(moment));
    m_lastMark = Clock::now();
    m_trace.capture += m_lastMark - end;
}

std::vector<MomentPtr> ForeignWorld::endFrame()
{
    if (!m_schedule.inFrame)
        return {};
    m_trace.duration = Clock::now() - m_frameStart;
    m_schedule.inFrame = false;
    for (SystemInfo& system : m_schedule.systems)
        system.passed = false;
    // What has changed since the last mark is found when the next frame begins.
    if (!m_moments.lastOfRun())
        m_moments.add(m_moments.draft(FrozenView(*m_moments.latest()), {Cause::Kind::FrameEnd}));
    m_moments.lastOfRun()->state.schedule = m_moments.schedules.store(m_schedule);
    m_moments.endRun(std::move(m_trace));
    return m_moments.take();
}

MomentBuilder::Draft ForeignWorld::draft(MomentBuilder& moments, Cause cause)
{
    for (; m_declaredCount < m_types.size(); ++m_declaredCount) {
        const ForeignType& type = m_types[m_declaredCount];
        const TypePtr recorded = recordedTypeOf(type);
        m_columns.emplace(m_declarations.declare({type.name, recorded, type.role}),
                          ForeignColumn(type.read, recorded, type.size, converterOf(type, recorded)));
    }
    FrozenTables tables = m_declarations.freeze();
    for (auto& [type, column] : m_columns)
        tables.columns[indexOf(type)] = column.capture();
    MomentBuilder::Draft moment = moments.draft(moments.values(std::move(tables), m_info), std::move(cause));
    moment->state.schedule = moments.schedules.store(m_schedule);
    return moment;
}

void ForeignWorld::addOutsideChanges(MomentBuilder& moments)
{
    const MomentPtr latest = moments.latest();
    MomentBuilder::Draft moment =
        draft(moments, latest ? Cause{Cause::Kind::Edit, {}, std::string(changedOutside)} : Cause());
    if (!latest || moment->sharedTables() != latest->sharedTables())
        moments.add(std::move(moment));
}

std::vector<MomentPtr> ForeignWorld::unfinishedMoments()
{
    MomentBuilder ahead = m_moments;
    addOutsideChanges(ahead);
    if (m_schedule.inFrame)
        ahead.endRun(m_trace);
    return ahead.take();
}

void ForeignWorld::markPassed(std::string_view name)
{
    std::vector<SystemInfo>& systems = m_schedule.systems;
    auto system = std::ranges::find(systems, name, &SystemInfo::name);
    if (system == systems.end()) {
        system = systems.insert(systems.begin() + static_cast<std::ptrdiff_t>(m_nextSystem), {std::string(name)});
        system->access.exclusive = true;
    }
    system->passed = true;
    m_nextSystem = static_cast<std::size_t>(system - systems.begin()) + 1;
}

} // namespace orrery::detail
