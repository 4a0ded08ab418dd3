#include "ecs/stream/detail/TraceDecoder.h"

#include "ecs/stream/detail/ColumnCodec.h"
#include "ecs/stream/detail/GameRows.h"
#include "ecs/stream/detail/RecordedParts.h"
#include "ecs/stream/detail/SlotSet.h"

namespace orrery::detail {
namespace {

std::shared_ptr<const RowSet> sharedRows(RowSet rows, Allowance& allowance)
{
    allowance.spend(rows.pages().size() * sizeof(RowSet::Page));
    return std::make_shared<const RowSet>(std::move(rows));
}

void makeRoomFor(const TimeSpan& time, FrameTrace& trace)
{
    if (time.thread >= maxThreadCount)
        throw Error("threads are numbered from 0 to " + std::to_string(maxThreadCount - 1));
    trace.threadCount = std::max(trace.threadCount, time.thread + 1);
    trace.duration = std::max(trace.duration, time.start + time.duration);
}

} // namespace

FrameTrace& TraceDecoder::edit(Allowance& allowance)
{
    if (std::exchange(m_isFrozen, false)) {
        allowance.spend(m_bytes);
        m_trace = std::make_shared<FrameTrace>(*m_trace);
    }
    return *m_trace;
}

void TraceDecoder::beginFrame(std::uint64_t frame)
{
    // A thread that has no work in some frame is still there.
    const unsigned threadCount = m_trace->threadCount;
    m_trace = std::make_shared<FrameTrace>();
    m_trace->frame = frame;
    m_trace->threadCount = threadCount;
    m_isFrozen = false;
    m_bytes = 0;
}

void TraceDecoder::readBatch(InArchive& in)
{
    BatchRun batch;
    in(batch.time.start, batch.time.duration, batch.time.thread);
    std::vector<EntityIndex> slots;
    while (!in.atEnd())
        slots.push_back(readId(in).index);
    batch.rows = sharedRows(RowSet::of(std::move(slots)), in.allowance());
    batch.range = batch.rows->count() == 0 ? RowRange() : batch.rows->split(0).front();
    m_batches.push_back(std::move(batch));
}

const SystemRun& TraceDecoder::endSystem(InArchive& in, const ColumnPtr& generations)
{
    SystemRun run;
    in(run.name);
    if (run.name.empty())
        throw Error("a system needs a name");
    in.unlessAtEnd(run.time.start, run.time.duration, run.time.thread, run.rows, run.failure);
    run.generations = generations;
    run.batches = std::exchange(m_batches, {});
    FrameTrace& trace = edit(in.allowance());
    makeRoomFor(run.time, trace);
    for (const BatchRun& batch : run.batches)
        makeRoomFor(batch.time, trace);
    const std::size_t bytes =
        sizeof run + run.name.size() + run.failure.size() + (run.batches.size() * sizeof(BatchRun));
    in.allowance().spend(bytes);
    m_bytes += bytes;
    return trace.runs.emplace_back(std::move(run));
}

void TraceDecoder::endFrame(InArchive& in)
{
    Duration duration{};
    in.unlessAtEnd(duration);
    FrameTrace& trace = edit(in.allowance());
    trace.duration = std::max(trace.duration, duration);
}

void TraceDecoder::readTimings(InArchive& in)
{
    beginFrame(0);
    const std::size_t size = in.bytes().left();
    in(*m_trace);
    requireSound(m_trace->threadCount >= 1 && m_trace->threadCount <= maxThreadCount, "threads");
    m_bytes = size + (m_trace->runs.size() * sizeof(SystemRun));
}

void TraceDecoder::readBatches(InArchive& in, ColumnPtr generations)
{
    static const Leaves leaves(primitiveType(Kind::U32), false);
    for (SystemRun& run : edit(in.allowance()).runs) {
        if (in.read<bool>()) {
            InArchive rows(in.bytes().text(), in.allowance());
            Track track;
            generations = readRows(rows, nullptr, leaves, generations, track);
        }
        run.generations = generations;
        run.batches.resize(in.length());
        m_bytes += run.batches.size() * sizeof(BatchRun);
        std::shared_ptr<const RowSet>& rows = m_batchRows[run.name];
        for (BatchRun& batch : run.batches) {
            in(batch.time, batch.range);
            if (in.read<bool>())
                rows = sharedRows(rows ? readSlots(in, *rows) : readSlots(in), in.allowance());
            requireSound(rows != nullptr, "batches");
            batch.rows = rows;
        }
    }
}

} // namespace orrery::detail
