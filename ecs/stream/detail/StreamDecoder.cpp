#include "ecs/stream/detail/StreamDecoder.h"

#include "ecs/stream/detail/Documents.h"
#include "ecs/stream/detail/ParentCycles.h"
#include "ecs/stream/detail/RecordedParts.h"
#include "ecs/stream/detail/SlotSet.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/detail/SkipReasons.h"

namespace orrery::detail {
namespace {

/// Positions and frames stay below it, so that no sum of them overflows.
constexpr std::uint64_t countLimit = std::uint64_t{1} << 53U;

const char* nameOf(MessageTag tag)
{
    constexpr std::array games = {"World", "Type",        "Systems",  "BeginFrame", "Rows",    "Remove",  "Destroy",
                                  "Batch", "EndSystem",   "EndFrame", "Moment",     "Log",     "Failure", "Skip",
                                  "End",   "BeginSystem", "Columns",  "Places",     "Skipped", "Shapes"};
    constexpr std::array own = {"Changes", "Part",     "Progress", "Timings",    "Batches",
                                "Waits",   "Commands", "Events",   "Persistent", "Credits"};
    if (tag >= MessageTag::World && tag <= MessageTag::Shapes)
        return games[static_cast<std::size_t>(tag) - static_cast<std::size_t>(MessageTag::World)];
    if (tag >= MessageTag::Changes && tag <= MessageTag::Credits)
        return own[static_cast<std::size_t>(tag) - static_cast<std::size_t>(MessageTag::Changes)];
    return tag == MessageTag::Kept ? "Kept" : nullptr;
}

} // namespace

bool StreamDecoder::Wanted::lists(const Schema& schema, TypeId type) const
{
    return !types || std::ranges::any_of(*types, [&](TypeId listed) { return schema.isA(type, listed); });
}

StreamDecoder::StreamDecoder(Allowance& allowance, Setup setup)
    : m_allowance(allowance), m_setup(std::move(setup)), m_types(m_setup.layouts)
{
    setSystems(std::make_shared<const Arrangement>());
}

bool StreamDecoder::wants(TypeId type) const
{
    const Wanted& wanted = m_setup.wanted;
    return wanted.lists(schema(), type) || (wanted.types && !wanted.types->empty() && type <= intrinsic::generation);
}

bool StreamDecoder::wants(MessageTag tag) const
{
    if (!m_setup.wanted.types)
        return true;
    if (tag == MessageTag::Credits || tag == MessageTag::Places)
        return !m_sharedTables && !m_setup.wanted.types->empty(); // They say who made this moment's changes.
    if (tag == MessageTag::Commands)                              // They go with the other queued changes.
        return std::ranges::count(*m_setup.wanted.types, intrinsic::pending) != 0;
    return tag != MessageTag::Batches && tag != MessageTag::Events && tag != MessageTag::Persistent;
}

void StreamDecoder::decode(std::uint64_t number, std::string_view payload)
{
    const auto tag = static_cast<MessageTag>(number);
    if (number > static_cast<std::uint64_t>(MessageTag::Kept) || !nameOf(tag) ||
        (tag == MessageTag::Kept && !m_setup.kept) || !wants(tag))
        return;
    try {
        InArchive in(payload, m_allowance);
        if (tag != MessageTag::Type)
            settleTypes();
        m_types.explainTo(in);
        if (tag < MessageTag::Changes)
            gameMessage(tag, in);
        else
            ownMessage(tag, in);
        summary.note(tag);
    } catch (const CutShort&) {
        throw;
    } catch (const Error& error) {
        throw Error(std::string(nameOf(tag)) + ": " + error.what());
    }
}

void StreamDecoder::settleTypes()
{
    const std::shared_ptr<const BoundSchema>& types = m_types.settle(m_allowance);
    if (types == m_tables.types)
        return;
    m_tables.types = types;
    m_tables.columns.resize(schema().size(), std::make_shared<const FrozenColumn>());
    m_sharedTables.reset();
}

void StreamDecoder::gameMessage(MessageTag tag, InArchive& in)
{
    switch (tag) {
    case MessageTag::World:
        m_info = std::make_shared<const WorldInfo>(readWorldInfo(in.read<Value>()));
        break;
    case MessageTag::Type:
        m_types.read(in);
        break;
    case MessageTag::Systems:
        setSystems(std::make_shared<const Arrangement>(readArrangement(in.read<Value>(), in)));
        break;
    case MessageTag::BeginFrame:
        beginFrame(in);
        break;
    case MessageTag::Rows:
        m_gameRows.readRows(in);
        break;
    case MessageTag::Columns:
        m_gameRows.readColumns(in);
        break;
    case MessageTag::Remove:
        m_gameRows.readRemovals(in);
        break;
    case MessageTag::Destroy:
        m_gameRows.readDestroyed(in);
        break;
    case MessageTag::Batch:
        m_trace.readBatch(in);
        break;
    case MessageTag::EndSystem:
        endSystem(in);
        break;
    case MessageTag::EndFrame:
        requireFrame(true, "no frame has begun");
        m_trace.endFrame(in);
        m_state.schedule.inFrame = false;
        m_state.schedule.passedCount = 0;
        addMoment({Cause::Kind::FrameEnd});
        break;
    case MessageTag::Moment: {
        Cause cause;
        in.choice(cause.kind, Cause::Kind::Stray, "kind");
        in.unlessAtEnd(cause.system, cause.edit, cause.failed);
        addMoment(std::move(cause));
        break;
    }
    case MessageTag::Log: {
        LogLine& line = m_log.emplace_back();
        in(line.system, line.text);
        in.unlessAtEnd(line.entity);
        break;
    }
    case MessageTag::Failure:
        m_failures.push_back(in.read<Failure>());
        break;
    case MessageTag::End:
        endStream();
        break;
    case MessageTag::BeginSystem:
        in(m_running);
        break;
    case MessageTag::Places:
        places(in);
        break;
    case MessageTag::Skipped:
        skipped(in);
        break;
    case MessageTag::Shapes:
        shapes(in);
        break;
    default:
        m_position += in.below(countLimit - std::min(m_position, countLimit));
    }
}

void StreamDecoder::ownMessage(MessageTag tag, InArchive& in)
{
    StoredSchedule& schedule = m_state.schedule;
    QueueDecoder queues{in, schema(), [](InArchive& from, const Type& type, void* data) { from.value(type, data); },
                        readSlots, m_setup.kept};
    switch (tag) {
    case MessageTag::Changes:
        changes(in);
        break;
    case MessageTag::Part:
        part(in);
        break;
    case MessageTag::Progress:
        schedule.frame = in.below(countLimit);
        in(schedule.inFrame, m_runCount, schedule.passedCount, schedule.passedLater, m_state.queues.eventRuns,
           m_revision);
        m_framesRewound = in.below(countLimit);
        break;
    case MessageTag::Timings:
        m_trace.readTimings(in);
        break;
    case MessageTag::Batches:
        m_trace.readBatches(in, m_tables.columns[indexOf(intrinsic::generation)]);
        break;
    case MessageTag::Waits:
        in(schedule.waited, schedule.phases, schedule.tasks);
        break;
    case MessageTag::Commands:
        m_state.queues.commands = queues.read(m_state.queues.commands);
        break;
    case MessageTag::Events:
        m_state.queues.events = queues.read(m_state.queues.events);
        break;
    case MessageTag::Persistent:
        m_state.persistent = queues.read(m_state.persistent);
        break;
    case MessageTag::Credits:
        m_credits = readCredits(in);
        break;
    default:
        kept(in);
    }
}

void StreamDecoder::requireFrame(bool isInFrame, const char* message) const
{
    if (m_state.schedule.inFrame != isInFrame)
        throw Error(message);
}

void StreamDecoder::setSystems(std::shared_ptr<const Arrangement> arrangement)
{
    m_positions.clear();
    m_state.schedule.arrangement = std::move(arrangement);
}

void StreamDecoder::beginFrame(InArchive& in)
{
    requireFrame(false, "the frame before has not ended");
    StoredSchedule& schedule = m_state.schedule;
    const std::uint64_t frame = in.below(countLimit);
    if (frame <= schedule.frame)
        throw Error("frame " + std::to_string(frame) + " cannot follow frame " + std::to_string(schedule.frame));
    if (summary.count == 0)
        schedule.frame = frame - 1;
    addOutsideChanges(); // No system may be blamed for what happened before it.
    schedule.frame = frame;
    schedule.inFrame = true;
    m_runCount = 0;
    m_trace.beginFrame(frame + m_framesRewound);
}

void StreamDecoder::addOutsideChanges()
{
    if (summary.count == 0)
        addMoment({Cause::Kind::Start});
    else if (applyRows())
        addMoment({Cause::Kind::Edit, {}, std::string(changedOutside)});
    m_places.clear(); // Those of rows that turned out to be no change must not pass to the next system.
}

void StreamDecoder::endStream()
{
    if (isBetweenFrames())
        addOutsideChanges();
    else if (!m_gameRows.isEmpty())
        throw Error("the last rows are followed by no EndSystem");
    if (isBetweenFrames() && !m_shapes.empty())
        addMoment({Cause::Kind::Edit, {}, "Drawn after the last frame"});
}

void StreamDecoder::endSystem(InArchive& in)
{
    requireFrame(true, "no frame has begun");
    const SystemRun& run = m_trace.endSystem(in, m_tables.columns[indexOf(intrinsic::generation)]);
    m_runCount = m_trace.trace()->runs.size();
    StoredSchedule& schedule = m_state.schedule;
    if (const std::optional<std::uint32_t> position = positionOf(run.name))
        schedule.passedCount = *position + 1;
    std::string origin;
    in.unlessAtEnd(origin);
    if (!origin.empty()) {
        m_allowance.spend(sizeof(Credits) + sizeof(std::string));
        m_credits = std::make_shared<const Credits>(Credits{{std::move(origin)}, {}});
    }
    if (!run.failure.empty())
        m_failures.push_back({schedule.frame + m_framesRewound, run.name, run.failure});
    addMoment({Cause::Kind::System, run.name, {}, !run.failure.empty()});
}

void StreamDecoder::places(InArchive& in)
{
    WritePlace place;
    in(place.type, place.text);
    m_allowance.spend(sizeof place + in.bytes().left());
    place.entities.reserve(in.bytes().left() / sizeof(Entity));
    while (!in.atEnd())
        place.entities.push_back(readId(in));
    std::ranges::sort(place.entities);
    m_places.push_back(std::move(place));
}

void StreamDecoder::skipped(InArchive& in)
{
    const auto system = in.read<std::string>();
    const auto reason = in.read<std::string>();
    if (system.empty())
        throw Error("a system needs a name");
    std::shared_ptr<const SkipReasons>& skips = m_state.schedule.skips;
    if ((skips ? skips->reasonOf(system) : "") == reason)
        return;
    if (!m_newSkips) {
        m_allowance.spend(sizeof(SkipReasons));
        skips = m_newSkips = std::make_shared<SkipReasons>(skips ? *skips : SkipReasons());
    }
    m_allowance.spend(m_newSkips->set(system, reason));
}

void StreamDecoder::shapes(InArchive& in)
{
    const auto system = in.read<std::string>();
    while (!in.atEnd()) {
        m_allowance.spend(sizeof(DebugShape) + system.size());
        DebugShape shape{.system = system};
        in.choice(shape.kind, DebugShape::Kind::Text, "kind");
        if (const std::uint64_t color = in.below(0x1000001, "colour"); color != 0)
            shape.color = static_cast<std::uint32_t>(color - 1);
        for (DebugShape::Point* point : {&shape.at, &shape.extent})
            in((*point)[0], (*point)[1], (*point)[2]);
        in(shape.text);
        m_shapes.push_back(std::move(shape));
    }
}

std::optional<std::uint32_t> StreamDecoder::positionOf(std::string_view system)
{
    if (m_positions.empty()) {
        for (std::uint32_t position = 0; const SystemInfo& listed : m_state.schedule.arrangement->systems)
            m_positions[listed.name] = position++;
    }
    const auto found = m_positions.find(system);
    return found == m_positions.end() ? std::nullopt : std::optional(found->second);
}

/// Of the moment that is about to end. Without all the values, nobody can tell.
bool StreamDecoder::isUneventful(const Cause& cause)
{
    if (!m_sharedTables || m_setup.wanted.types || cause.kind != Cause::Kind::System || cause.failed ||
        !m_log.empty() || !m_shapes.empty() || !m_failures.empty())
        return false;
    const std::string* origin = m_credits ? m_credits->originOfAll() : nullptr;
    const std::optional<std::uint32_t> position = positionOf(origin ? *origin : cause.system);
    return position && m_state.schedule.arrangement->systems[*position].isBuiltIn;
}

void StreamDecoder::changes(InArchive& in)
{
    const auto number = in.read<std::uint64_t>();
    const TypeId type = in.typeOf(number);
    const auto track = in.read<std::uint64_t>();
    summary.noteChange(number, in.read<bool>());
    if (!wants(type)) {
        skipRows(in, m_setup.block, m_setup.wanted.checksAll);
        return;
    }
    const auto [leaves, isNew] = m_leaves.try_emplace(type, schema()[type].type, m_setup.kept != nullptr);
    m_allowance.use(isNew ? leaves->second.numbers.size() * sizeof(Leaves::Number) : 0);
    Track none;
    ColumnPtr& column = m_tables.columns[indexOf(type)];
    const ColumnPtr fresh = readRows(in, m_setup.block, leaves->second, column,
                                     track == 0 ? none : m_tracks[{type, track}], m_setup.wanted.index);
    if (std::exchange(column, fresh) != fresh)
        m_sharedTables.reset();
}

void StreamDecoder::part(InArchive& in)
{
    const auto tag = in.read<std::uint64_t>();
    const auto size = in.read<std::uint64_t>();
    requireSound(m_setup.block && tag != static_cast<std::uint64_t>(MessageTag::Part) &&
                     tag != static_cast<std::uint64_t>(MessageTag::Changes),
                 "parts");
    if (m_setup.wanted.checksAll || wants(static_cast<MessageTag>(tag)))
        decode(tag, m_setup.block->readPart(size));
    else
        m_setup.block->skipPart(size);
}

void StreamDecoder::kept(InArchive& in)
{
    const auto what = in.read<Kept::What>();
    const auto number = in.read<std::uint64_t>();
    const Kept& objects = *m_setup.kept;
    switch (what) {
    case Kept::What::Lineage:
        m_setup.lineage = number;
        break;
    case Kept::What::Types:
        m_types.adopt(objects.get<BoundSchema>(number));
        break;
    case Kept::What::World:
        m_info = objects.get<WorldInfo>(number);
        break;
    case Kept::What::Systems:
        setSystems(objects.get<Arrangement>(number));
        break;
    case Kept::What::Column:
        m_tables.columns[indexOf(in.read<TypeId>())] = objects.get<FrozenColumn>(number);
        m_sharedTables.reset();
    }
}

bool StreamDecoder::applyRows()
{
    const bool hasChanged = m_gameRows.apply(m_allowance);
    if (hasChanged)
        m_sharedTables.reset();
    return hasChanged;
}

void StreamDecoder::addMoment(Cause cause)
{
    applyRows();
    m_running.clear();
    m_newSkips.reset();
    const bool isQuiet = isUneventful(cause);
    if (m_sharedTables) {
        m_places.clear();
    } else {
        m_allowance.spend(m_tables.columns.size() * sizeof(ColumnPtr));
        m_sharedTables = std::make_shared<const FrozenTables>(m_tables);
        if (const FrozenView world(m_sharedTables, m_info); !m_setup.kept && !m_setup.wanted.index) {
            requireNoParentCycle(world, m_checked ? &*m_checked : nullptr, m_allowance);
            m_checked = world;
        }
    }
    StoredSchedule& schedule = m_state.schedule;
    const std::size_t systems = schedule.arrangement->systems.size();
    schedule.passedCount = static_cast<std::uint32_t>(std::min<std::size_t>(schedule.passedCount, systems));
    const auto isSystem = [systems](std::uint32_t position) { return position < systems; };
    requireSound(std::ranges::all_of(schedule.passedLater, isSystem) &&
                     std::ranges::all_of(schedule.waited, isSystem, &std::pair<std::uint32_t, Waited>::first),
                 "systems");
    requireSound(m_runCount <= m_trace.trace()->runs.size(), "timings");
    requireSound(summary.count == 0 || summary.lastFrame <= schedule.frame + m_framesRewound, "frames");

    std::size_t bytes = (m_state.queues.commands.size() + m_state.queues.events.size() + m_state.persistent.size() +
                         schedule.passedLater.size() + (2 * schedule.waited.size()) + (3 * schedule.phases.size())) *
                        16;
    for (const TaskInfo& task : schedule.tasks)
        bytes += sizeof task + task.name.size() + task.system.size();
    m_allowance.spend(sizeof(RecordedMoment) + bytes + ((m_log.size() + m_failures.size()) * sizeof(Failure)));

    const auto moment = std::make_shared<RecordedMoment>(FrozenView(m_sharedTables, m_info));
    moment->position = m_position++;
    moment->revision = m_revision;
    moment->lineage = m_setup.lineage;
    moment->cause = std::move(cause);
    moment->log = std::exchange(m_log, {});
    m_shapes.shrink_to_fit();
    moment->shapes = std::exchange(m_shapes, {});
    moment->failures = std::exchange(m_failures, {});
    moment->framesRewound = m_framesRewound;
    moment->state = m_state;
    moment->credits = std::exchange(m_credits, nullptr);
    moment->places = std::exchange(m_places, {});
    moment->isUneventful = isQuiet;
    moment->frameTrace = m_trace.trace();
    moment->runCount = m_runCount;
    summary.note(*moment);
    m_moments.push_back(moment);
}

std::vector<MomentPtr> StreamDecoder::take()
{
    if (!m_moments.empty())
        freeze();
    return borrow();
}

} // namespace orrery::detail
