#pragma once

#include "ecs/base/Error.h"
#include "ecs/stream/detail/Archive.h"
#include "ecs/world/Timeline.h"

/// The plain structs of a recording, part by part. The order is the file format: changing it needs a new version.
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

void listParts(auto& io, MaybeConst<SavedQuery> auto& query)
{
    io(query.name, query.text, query.extra);
}

void listParts(auto& io, MaybeConst<EntityType> auto& type)
{
    io(type.name, type.components);
}

void listParts(auto& io, MaybeConst<DataClass> auto& recipe)
{
    io(recipe.name, recipe.base, recipe.components);
}

void listParts(auto& io, MaybeConst<LogLine> auto& line)
{
    io(line.system, line.entity, line.text);
}

void listParts(auto& io, MaybeConst<WorldInfo> auto& info)
{
    Value extra = withProvenance(info.extra, info.provenance); // NOLINT(misc-const-correctness): reading fills it.
    io(info.description, info.plugins, info.seed, info.defaultComponents, info.queries, info.entityTypes, info.classes,
       info.contexts, info.scene, info.unresolvedReferences, extra, info.resourceExtra);
    if constexpr (std::same_as<decltype(io), InArchive&>) {
        info.provenance = takeProvenance(extra);
        info.extra = std::move(extra);
    }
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

void listParts(auto& io, MaybeConst<SystemInfo> auto& system)
{
    auto& settings = system.settings;
    io(system.name, settings.enabled, settings.phase, settings.batchSize, settings.pace, settings.once, settings.group);
    io(system.access.reads, system.access.writes, system.access.entityTypes, system.access.exclusive);
    io(system.queries, system.problem, system.failure, system.definition, system.isSync, system.wasOnce,
       system.hadGroup);
}

void listParts(auto& io, MaybeConst<Arrangement> auto& arrangement)
{
    io(arrangement.systems, arrangement.removed);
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

void listParts(auto& io, MaybeConst<RowRange> auto& range)
{
    io(range.first, range.last, range.count);
}

inline void listParts(OutArchive& out, const RowSet& rows)
{
    out(rows.pages().size());
    for (const RowSet::Page& page : rows.pages())
        out(page.index, page.mask);
}

inline void listParts(InArchive& in, RowSet& rows)
{
    rows = {};
    for (std::size_t left = in.length(); left != 0; --left) {
        const auto page = static_cast<PageIndex>(in.below(pageOf(maxEntityIndex) + 1));
        if (!rows.pages().empty() && page <= rows.pages().back().index)
            throw Error("its pages are out of order");
        rows.append(page, in.read<PageMask>());
    }
}

void listParts(auto& io, MaybeConst<Failure> auto& failure)
{
    io.choice(failure.source, Failure::Source::Task);
    io(failure.frame, failure.system, failure.message, failure.disabledSystem);
}

/// What a block of a recording holds, item by item.
enum class RecordedItem : std::uint8_t {
    Moment,
    Bookmarks,
    End,
    NotedMoment, ///< It begins with its `framesRewound` and `failures`, which a plain one has none of.
};

} // namespace orrery::detail
