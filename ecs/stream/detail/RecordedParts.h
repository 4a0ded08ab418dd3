#pragma once

#include "ecs/base/Error.h"
#include "ecs/stream/detail/Archive.h"
#include "ecs/world/Timeline.h"

/// Small structs, part by part. The order is that of resources/docs/recording-format.md, and of version 1.
namespace orrery::detail {

void listParts(auto& io, MaybeConst<Mark> auto& mark)
{
    io(mark.position, mark.label);
}

void listParts(auto& io, MaybeConst<Cause> auto& cause)
{
    io.choice(cause.kind, Cause::Kind::Stray);
    io(cause.system, cause.edit, cause.failed);
}

void listParts(auto& io, MaybeConst<Pace> auto& pace)
{
    io(pace.rate, pace.interval);
}

void listParts(auto& io, MaybeConst<Waited> auto& waited)
{
    io(waited.turns, waited.seconds);
}

void listParts(auto& io, MaybeConst<PhaseState> auto& phase)
{
    io(phase.pace, phase.waited);
}

void listParts(auto& io, MaybeConst<PublishedQuery> auto& query)
{
    io(query.text, query.needsCode);
}

void listParts(auto& io, MaybeConst<TaskInfo> auto& task)
{
    io.choice(task.awaits, TaskInfo::Awaits::Grant);
    io(task.id, task.name, task.system, task.frame, task.remaining);
}

void listParts(auto& io, MaybeConst<Credit> auto& credit)
{
    io(credit.entity, credit.type, credit.origin, credit.cascadeFrom);
}

void listParts(auto& io, MaybeConst<Credits> auto& credits)
{
    io(credits.origins, credits.entries);
}

void listParts(auto& io, MaybeConst<TimeSpan> auto& time)
{
    io(time.thread, time.start, time.duration);
}

/// Without its batches.
void listParts(auto& io, MaybeConst<SystemRun> auto& run)
{
    io(run.name, run.time, run.rows, run.failure);
}

void listParts(auto& io, MaybeConst<FrameTrace> auto& trace)
{
    io(trace.frame, trace.threadCount, trace.stepped, trace.duration, trace.capture, trace.runs);
}

void listParts(auto& io, MaybeConst<RowRange> auto& range)
{
    io(range.first, range.last, range.count);
}

void listParts(auto& io, MaybeConst<Failure> auto& failure)
{
    io.choice(failure.source, Failure::Source::Task);
    io(failure.frame, failure.system, failure.message, failure.disabledSystem);
}

} // namespace orrery::detail
