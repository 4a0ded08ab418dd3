#include "ecs/stream/detail/ChunkEncoder.h"

#include "ecs/stream/detail/Declarations.h"
#include "ecs/stream/detail/Documents.h"
#include "ecs/stream/detail/RecordedParts.h"
#include "ecs/stream/detail/SlotSet.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/detail/Footprint.h"
#include "ecs/world/detail/SkipReasons.h"

namespace orrery::detail {

template <class... Parts>
void ChunkEncoder::message(MessageTag tag, const Parts&... parts)
{
    OutArchive out; // NOLINT(misc-const-correctness): the call fills it.
    out(parts...);
    m_block.message(tag, out.bytes);
    summary.note(tag);
}

void ChunkEncoder::add(const MomentPtr& moment)
{
    if (const std::uint64_t skipped = moment->position - (m_last ? m_last->position + 1 : 0); skipped != 0)
        message(MessageTag::Skip, skipped);
    if (m_kept && (!m_last || m_last->lineage != moment->lineage))
        message(MessageTag::Kept, Kept::What::Lineage, moment->lineage);
    declarations(*moment);
    if (!m_last || m_last->sharedTables() != moment->sharedTables())
        columns(*moment);
    state(*moment);
    places(*moment);
    if (!m_last || m_last->frameTrace != moment->frameTrace) {
        message(MessageTag::Timings, *moment->frameTrace);
        batches(*moment);
    }
    for (const LogLine& line : moment->log)
        message(MessageTag::Log, line.system, line.text, line.entity);
    shapes(*moment);
    for (const Failure& failure : moment->failures)
        message(MessageTag::Failure, failure);
    const StoredSchedule& schedule = moment->state.schedule;
    message(MessageTag::Progress, schedule.frame, schedule.inFrame, moment->runCount, schedule.passedCount,
            schedule.passedLater, moment->state.queues.eventRuns, moment->revision, moment->framesRewound);
    message(MessageTag::Moment, moment->cause);
    summary.note(*moment);

    const std::size_t memory = footprintOf(*moment, m_last.get());
    m_blockMemory += memory;
    (m_last ? m_laterMemory : m_keyframeMemory) += memory;
    m_last = moment;
}

std::string ChunkEncoder::finishBlock()
{
    if (m_block.isEmpty())
        return {};
    std::string block = m_block.finish(m_blocks == 0 ? keyframeMark : frameMark, std::exchange(m_blockMemory, 0));
    if (m_blocks++ == 0)
        m_keyframeSize = block.size();
    summary.size += block.size();
    return block;
}

bool ChunkEncoder::isFull() const
{
    // A seek reads a chunk up to its goal, and damage costs the rest of one. Keyframes must stay a small share, though.
    constexpr std::size_t usualMemory = std::size_t{24} << 20U;
    constexpr std::size_t usualFrames = 256;
    return m_laterMemory >= std::max(usualMemory, 4 * m_keyframeMemory) ||
           (m_blocks > usualFrames && summary.size >= 8 * m_keyframeSize);
}

/// That of a keyframe is shared with the chunk before, and takes no more memory.
void ChunkEncoder::keep(Kept::What what, std::shared_ptr<const void> object, std::size_t bytes, TypeId type)
{
    message(MessageTag::Kept, what, m_kept->add(std::move(object), m_last ? bytes : 0), type);
}

void ChunkEncoder::declarations(const RecordedMoment& moment)
{
    const Schema& schema = moment.schema();
    if (m_kept && (!m_last || &m_last->schema() != &schema)) {
        keep(Kept::What::Types, moment.sharedTables()->types, schema.size() * 160);
        summary.note(MessageTag::Type);
    }
    for (std::size_t i = m_last ? m_last->schema().size() : 0; !m_kept && i < schema.size(); ++i) {
        OutArchive out;
        writeDeclaration(out, schema, static_cast<TypeId>(i));
        m_block.message(MessageTag::Type, out.bytes);
        summary.note(MessageTag::Type);
    }
    if (!m_last || (m_last->sharedInfo() != moment.sharedInfo() && m_last->info() != moment.info())) {
        if (m_kept)
            keep(Kept::What::World, moment.sharedInfo(), footprintOf(moment.info()));
        else
            message(MessageTag::World, documentOf(moment.info()));
        summary.note(MessageTag::World);
    }
    const std::shared_ptr<const Arrangement>& now = moment.state.schedule.arrangement;
    const Arrangement* old = m_last ? m_last->state.schedule.arrangement.get() : nullptr;
    if (!old || (old != now.get() && (old->systems != now->systems || old->removed != now->removed))) {
        if (m_kept)
            keep(Kept::What::Systems, now, footprintOf(*now));
        else
            message(MessageTag::Systems, documentOf(*now));
        summary.note(MessageTag::Systems);
    }
}

void ChunkEncoder::columns(const RecordedMoment& moment)
{
    const FrozenColumn none;
    RowSet reborn;
    if (m_last && !moment.sharesColumn(*m_last, intrinsic::generation)) {
        const ColumnDifference generations(m_last->column(intrinsic::generation), moment.column(intrinsic::generation),
                                           {});
        std::vector<EntityIndex> slots = generations.written.indices();
        std::ranges::copy(generations.removed.indices(), std::back_inserter(slots));
        reborn = RowSet::of(std::move(slots));
    }
    for (std::size_t i = 0; i < moment.schema().size(); ++i) {
        const auto type = static_cast<TypeId>(i);
        const FrozenColumn& old = m_last && m_last->knows(type) ? m_last->column(type) : none;
        if (&old != &moment.column(type) || (reborn.count() != 0 && reborn.within(moment, type).count() != 0))
            column(moment, type, old, reborn);
    }
}

void ChunkEncoder::column(const RecordedMoment& moment, TypeId type, const FrozenColumn& old, const RowSet& reborn)
{
    const TypePtr& layout = moment.schema()[type].type;
    const ColumnPtr& fresh = moment.sharedTables()->columns[indexOf(type)];
    if (old.count() == 0 && fresh->count() == 0)
        return;
    if (m_kept && !canBeRebuilt(*layout) && !canBeRefilled(*layout)) {
        keep(Kept::What::Column, fresh, footprintOf(fresh.get(), &old), type);
        summary.noteChange(indexOf(type), true);
        return;
    }
    const ColumnDifference difference(old, *fresh, reborn);
    if (difference.isEmpty())
        return;
    const Leaves& leaves = m_leaves.try_emplace(type, layout, m_kept != nullptr).first->second;
    // A keyframe's rows say nothing of how they go on.
    const std::size_t track =
        m_last ? m_trackNumbers.try_emplace(moment.cause.system, m_trackNumbers.size() + 1).first->second : 0;
    OutArchive rows;
    Track none;
    const bool mayBeNonFinite =
        writeRows(rows, &m_block, leaves, difference, track == 0 ? none : m_tracks[{type, track}]);
    OutArchive out;
    out(type, track, mayBeNonFinite);
    m_block.message(MessageTag::Changes, out.bytes + rows.bytes);
    summary.noteChange(indexOf(type), mayBeNonFinite);
}

template <class Entry>
void ChunkEncoder::queue(MessageTag tag, const Schema& schema, const SharedList<Entry>& list,
                         const SharedList<Entry>& old)
{
    if (list == old)
        return;
    OutArchive out;
    QueueEncoder{out, schema, m_kept}.write(list, old);
    m_block.messageApart(tag, out.bytes);
}

void ChunkEncoder::state(const RecordedMoment& moment)
{
    const StoredState nothing;
    const StoredState& old = m_last ? m_last->state : nothing;
    const StoredState& now = moment.state;
    if (std::tie(now.schedule.waited, now.schedule.phases, now.schedule.tasks) !=
        std::tie(old.schedule.waited, old.schedule.phases, old.schedule.tasks))
        message(MessageTag::Waits, now.schedule.waited, now.schedule.phases, now.schedule.tasks);
    if (now.schedule.skips != old.schedule.skips) {
        const SkipReasons none;
        (now.schedule.skips ? *now.schedule.skips : none)
            .forEachChange(old.schedule.skips.get(), [this](const std::string& system, const std::string& reason) {
                message(MessageTag::Skipped, system, reason);
            });
    }
    queue(MessageTag::Commands, moment.schema(), now.queues.commands, old.queues.commands);
    queue(MessageTag::Events, moment.schema(), now.queues.events, old.queues.events);
    queue(MessageTag::Persistent, moment.schema(), now.persistent, old.persistent);
    if (moment.credits) {
        OutArchive out;
        out(*moment.credits);
        m_block.messageApart(MessageTag::Credits, out.bytes);
    }
}

void ChunkEncoder::places(const RecordedMoment& moment)
{
    for (const WritePlace& place : moment.places) {
        OutArchive out;
        out(place.type, place.text);
        for (const Entity entity : place.entities) {
            out.fixed(entity.index);
            out.fixed(entity.generation);
        }
        m_block.messageApart(MessageTag::Places, out.bytes);
    }
}

void ChunkEncoder::shapes(const RecordedMoment& moment)
{
    for (auto shape = moment.shapes.begin(); shape != moment.shapes.end();) {
        const std::string& system = shape->system;
        OutArchive out;
        out(system);
        for (; shape != moment.shapes.end() && shape->system == system; ++shape) {
            out(shape->kind, shape->color ? (*shape->color & 0xFFFFFFU) + 1 : 0U);
            for (const DebugShape::Point& point : {shape->at, shape->extent})
                out(point[0], point[1], point[2]);
            out(shape->text);
        }
        m_block.message(MessageTag::Shapes, out.bytes);
        summary.note(MessageTag::Shapes);
    }
}

void ChunkEncoder::batches(const RecordedMoment& moment)
{
    const Leaves leaves(moment.schema()[intrinsic::generation].type, false);
    const FrozenColumn* generations = &moment.column(intrinsic::generation);
    const RowSet none;
    OutArchive out;
    for (const SystemRun& run : moment.frameTrace->runs) {
        const FrozenColumn* own = run.generations ? run.generations.get() : generations;
        const ColumnDifference difference(*std::exchange(generations, own), *own, {});
        out(!difference.isEmpty());
        if (!difference.isEmpty()) {
            OutArchive rows;
            Track track;
            writeRows(rows, nullptr, leaves, difference, track);
            out.text(rows.bytes);
        }
        out(run.batches.size());
        std::shared_ptr<const RowSet>& rows = m_batchRows[run.name];
        for (const BatchRun& batch : run.batches) {
            const bool hasOtherRows = batch.rows != rows || !rows;
            out(batch.time, batch.range, hasOtherRows);
            if (hasOtherRows)
                writeSlots(out, batch.rows ? *batch.rows : none, rows ? *rows : none);
            rows = batch.rows;
        }
    }
    m_block.messageApart(MessageTag::Batches, out.bytes);
}

} // namespace orrery::detail
