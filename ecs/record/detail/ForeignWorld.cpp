#include "ecs/record/detail/ForeignWorld.h"

#include "ecs/Registry.h"
#include "ecs/detail/Text.h"
#include "ecs/entity/BuiltInUse.h"
#include "ecs/history/Recorder.h"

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

ForeignWorld::ForeignWorld() : m_declarations(std::make_unique<Registry>())
{
    m_declarations->editInfo().defaultComponents.clear();
    m_declarations->editInfo().extra["imported"]["countsFromZero"] = true;
    removeBuiltInTime(*m_declarations);
}

ForeignWorld::~ForeignWorld() = default;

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
    const Schema& schema = m_declarations->schema();
    m_columns.try_emplace(intrinsic::alive, living, schema[intrinsic::alive].type, 0);
    m_columns.try_emplace(intrinsic::generation, reused, schema[intrinsic::generation].type, idSize, readVersion);
}

void ForeignWorld::followNames(ForeignColumn::Reader read, std::size_t stride, ForeignColumn::Converter readName)
{
    static_assert(sizeof(Name) == sizeof(std::string));
    m_columns.insert_or_assign(
        intrinsic::name,
        ForeignColumn(std::move(read), m_declarations->schema()[intrinsic::name].type, stride, std::move(readName)));
}

std::vector<MomentPtr> ForeignWorld::beginFrame()
{
    std::vector<MomentPtr> earlier = endFrame();
    for (MomentPtr& changed : unfinishedMoments())
        earlier.push_back(m_latest = std::move(changed));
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
    capture({Cause::Kind::System, run.name});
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
    if (m_frame.empty()) {
        m_frame.push_back(std::make_shared<RecordedMoment>(FrozenView(*m_latest)));
        m_frame.back()->position = m_latest->position + 1;
        m_frame.back()->cause = {Cause::Kind::FrameEnd};
        m_latest = m_frame.back();
    }
    m_frame.back()->state.schedule = m_schedules.store(m_schedule);
    const auto trace = std::make_shared<const FrameTrace>(std::move(m_trace));
    for (const std::shared_ptr<RecordedMoment>& moment : m_frame)
        moment->frameTrace = trace;
    std::vector<MomentPtr> moments(m_frame.begin(), m_frame.end());
    m_frame.clear();
    return moments;
}

void ForeignWorld::declareNewTypes()
{
    if (m_blank && m_declaredCount == m_types.size())
        return;
    for (; m_declaredCount < m_types.size(); ++m_declaredCount) {
        const ForeignType& type = m_types[m_declaredCount];
        const TypePtr recorded = recordedTypeOf(type);
        m_columns.emplace(m_declarations->declareType({type.name, recorded, type.role}),
                          ForeignColumn(type.read, recorded, type.size, converterOf(type, recorded)));
    }
    m_blank = Recorder(*m_declarations).latest();
}

std::shared_ptr<RecordedMoment> ForeignWorld::makeMoment(Cause cause)
{
    declareNewTypes();
    FrozenTables tables = *m_blank->sharedTables();
    for (auto& [type, column] : m_columns)
        tables.columns[indexOf(type)] = column.capture();
    auto moment = std::make_shared<RecordedMoment>(FrozenView(
        m_latest && tables == *m_latest->sharedTables() ? m_latest->sharedTables()
                                                        : std::make_shared<const FrozenTables>(std::move(tables)),
        m_blank->sharedInfo()));
    moment->position = m_latest ? m_latest->position + 1 : 0;
    moment->cause = std::move(cause);
    moment->state.schedule = m_schedules.store(m_schedule);
    moment->runCount = m_trace.runs.size();
    return moment;
}

void ForeignWorld::capture(Cause cause)
{
    m_latest = m_frame.emplace_back(makeMoment(std::move(cause)));
}

std::vector<MomentPtr> ForeignWorld::unfinishedMoments()
{
    if (!m_latest) {
        const std::shared_ptr<RecordedMoment> start = makeMoment({});
        start->frameTrace = std::make_shared<const FrameTrace>();
        return {start};
    }
    const auto trace = m_schedule.inFrame ? std::make_shared<const FrameTrace>(m_trace) : m_latest->frameTrace;
    std::vector<MomentPtr> moments;
    const auto add = [&](RecordedMoment moment) {
        moment.frameTrace = trace;
        moments.push_back(std::make_shared<const RecordedMoment>(std::move(moment)));
    };
    for (const std::shared_ptr<RecordedMoment>& moment : m_frame)
        add(*moment);
    const auto changed = makeMoment({Cause::Kind::Edit, {}, std::string(changedOutside)});
    changed->runCount = trace->runs.size();
    if (changed->sharedTables() != m_latest->sharedTables())
        add(*changed);
    return moments;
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
