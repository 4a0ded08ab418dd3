#include "ecs/world/detail/Footprint.h"

#include "ecs/storage/FrozenColumn.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/detail/ChangedRows.h"
#include "ecs/world/detail/SkipReasons.h"

#include <algorithm>
#include <unordered_set>

namespace orrery::detail {
namespace {

/// A block's header and rounding, or a shared object's counts with those.
constexpr std::size_t blockOverhead = 32;
constexpr std::size_t treeNodeOverhead = 32 + blockOverhead;

constexpr std::size_t block(std::size_t bytes)
{
    return bytes == 0 ? 0 : bytes + blockOverhead;
}

template <class T>
std::size_t heapOf(const std::vector<T>& items)
{
    return block(items.capacity() * sizeof(T));
}

std::size_t heapOf(const std::string& text)
{
    return text.capacity() > std::string().capacity() ? block(text.capacity() + 1) : 0;
}

std::size_t heapOf(const Value& value)
{
    std::size_t bytes = 0;
    if (const auto* text = value.as<std::string>())
        bytes = heapOf(*text);
    if (const auto* list = value.as<Value::List>()) {
        bytes = heapOf(*list);
        for (const Value& element : *list)
            bytes += heapOf(element);
    }
    if (const auto* object = value.as<Value::Object>()) {
        bytes = heapOf(*object);
        for (const auto& [key, member] : *object)
            bytes += heapOf(key) + heapOf(member);
    }
    return bytes;
}

std::size_t bytesOf(const std::shared_ptr<const Box>& box)
{
    return box ? block(sizeof(Box)) + block(box->type()->size + 1) + heapOfValues(*box->type(), box->ref().data, 1) : 0;
}

template <class Part>
std::size_t bytesOfNew(const std::vector<std::shared_ptr<const Part>>& parts,
                       const std::vector<std::shared_ptr<const Part>>* earlier)
{
    std::size_t bytes = heapOf(parts);
    for (const std::shared_ptr<const Part>& part : parts) {
        if (!earlier || std::ranges::count(*earlier, part) == 0)
            bytes += footprintOf(*part);
    }
    return bytes;
}

std::size_t bytesOfValues(const RecordedMoment& moment, const RecordedMoment* earlier)
{
    const FrozenTables& tables = *moment.sharedTables();
    if (earlier && earlier->sharedTables().get() == &tables)
        return 0;
    std::size_t bytes = block(sizeof(tables)) + heapOf(tables.columns);
    if (!earlier || earlier->sharedTables()->types != tables.types)
        bytes += block(sizeof(BoundSchema)) + (tables.columns.size() * (sizeof(std::string) + (2 * treeNodeOverhead)));
    for (std::size_t i = 0; i < tables.columns.size(); ++i)
        bytes +=
            footprintOf(tables.columns[i].get(), earlier ? columnOrNull(*earlier, static_cast<TypeId>(i)) : nullptr);
    return bytes;
}

std::size_t bytesOfTrace(const RecordedMoment& moment, const RecordedMoment* earlier)
{
    const FrameTrace& trace = *moment.frameTrace;
    if (earlier && earlier->frameTrace.get() == &trace)
        return 0;
    std::unordered_set<const void*> counted{&moment.column(intrinsic::generation)};
    if (earlier) {
        counted.insert(&earlier->column(intrinsic::generation));
        for (const SystemRun& run : earlier->frameTrace->runs)
            counted.insert({run.generations.get(), run.batches.empty() ? nullptr : run.batches.front().rows.get()});
    }
    const auto isNew = [&counted](const void* part) { return counted.insert(part).second; };
    std::size_t bytes = block(sizeof(trace)) + heapOf(trace.runs);
    for (const SystemRun& run : trace.runs) {
        bytes += heapOf(run.name) + heapOf(run.failure) + heapOf(run.batches);
        if (isNew(run.generations.get()))
            bytes += footprintOf(run.generations.get(), &moment.column(intrinsic::generation));
        const RowSet* last = nullptr;
        for (const BatchRun& batch : run.batches) {
            if (std::exchange(last, batch.rows.get()) != batch.rows.get() && isNew(last))
                bytes += block(sizeof(RowSet)) + heapOf(last->pages());
        }
    }
    return bytes;
}

} // namespace

std::size_t heapOfValues(const Type& type, const void* values, std::size_t count)
{
    std::size_t bytes = 0;
    for (std::size_t i = 0; !type.trivial && i < count; ++i) {
        const void* value = offsetBy(values, i * type.size);
        if (type.kind == Kind::String) {
            bytes += heapOf(*static_cast<const std::string*>(value));
        } else if (type.kind == Kind::Any) {
            bytes += heapOf(*static_cast<const Value*>(value));
        } else if (type.kind == Kind::List) {
            const std::size_t size = type.list->size(value);
            bytes += block(size * type.element->size) + heapOfValues(*type.element, type.list->elements(value), size);
        } else if (type.kind == Kind::Array) {
            bytes += heapOfValues(*type.element, value, type.count);
        }
        for (const Field& field : type.fields)
            bytes += heapOfValues(*field.type, offsetBy(value, field.offset), 1);
    }
    return bytes;
}

std::size_t footprintOf(const FrozenColumn* column, const FrozenColumn* earlier)
{
    if (!column || column == earlier)
        return 0;
    std::size_t bytes = block(sizeof(FrozenColumn)) + heapOf(column->pages());
    for (PageIndex index = 0; index < column->pageCount(); ++index) {
        if (const FrozenPage* page = column->page(index); page && (!earlier || page != earlier->page(index))) {
            bytes += block(sizeof(FrozenPage)) + block((page->valueCount() * page->type()->size) + 1) +
                     heapOfValues(*page->type(), page->values(), page->valueCount());
            const FrozenPage* old = earlier ? earlier->page(index) : nullptr;
            bytes += old && old->layout() == page->layout() ? 0 : block(sizeof(PageLayout));
        }
    }
    return bytes;
}

std::size_t footprintOf(const CommandGroup& group)
{
    std::size_t bytes = block(sizeof(group)) + heapOf(group.origin) + heapOf(group.commands);
    for (const Command& command : group.commands)
        bytes += bytesOf(command.value);
    return bytes;
}

std::size_t footprintOf(const std::vector<Event>& log)
{
    std::size_t bytes = block(sizeof(std::vector<Event>)) + heapOf(log);
    for (const Event& event : log)
        bytes += bytesOf(event.value);
    return bytes;
}

std::size_t footprintOf(const PersistentState& query)
{
    std::size_t bytes = block(sizeof(query)) + heapOf(query.name) + heapOf(query.query.text) + heapOf(query.tracked) +
                        heapOf(query.queried);
    for (const TrackedType& tracked : query.tracked) {
        bytes += heapOf(tracked.holders.pages()) + heapOf(tracked.added) + heapOf(tracked.removed);
        for (const Departure& departure : tracked.removed)
            bytes += bytesOf(departure.lastValue);
        for (const auto& taken : tracked.takenSince)
            bytes += sizeof(taken) + treeNodeOverhead + bytesOf(taken.second.lastValue);
    }
    return bytes;
}

std::size_t footprintOf(const Arrangement& arrangement)
{
    std::size_t bytes = block(sizeof(arrangement)) + heapOf(arrangement.systems) +
                        (arrangement.removed.size() * (sizeof(std::string) + treeNodeOverhead));
    for (const SystemInfo& system : arrangement.systems) {
        bytes += heapOf(system.name) + heapOf(system.access.reads) + heapOf(system.access.writes) +
                 heapOf(system.queries) + heapOf(system.problem) + heapOf(system.failure) + heapOf(system.definition) +
                 heapOf(system.schedule) + heapOf(system.path);
        for (const PublishedQuery& query : system.queries)
            bytes += heapOf(query.text) + heapOf(query.needsCode);
    }
    return bytes;
}

std::size_t footprintOf(const WorldInfo& info)
{
    std::size_t bytes = block(sizeof(info)) + heapOf(info.description) + heapOf(info.plugins) +
                        heapOf(info.defaultComponents) + heapOf(info.queries) + heapOf(info.entityTypes) +
                        heapOf(info.contexts) + heapOf(info.entityClasses) + heapOf(info.scenes) +
                        heapOf(info.unresolvedReferences) + heapOf(info.extra) + heapOf(info.resourceExtra);
    for (const auto& [name, value] : info.contexts)
        bytes += heapOf(name) + heapOf(value);
    for (const SavedPlot& plot : info.plots)
        bytes += sizeof(plot) + heapOf(plot.queries);
    for (const DataClass& recipe : info.classes)
        bytes += sizeof(recipe) + heapOf(recipe.components);
    for (const std::string& text : info.unresolvedReferences)
        bytes += heapOf(text);
    return bytes;
}

std::size_t footprintOf(const RecordedMoment& moment, const RecordedMoment* earlier)
{
    constexpr std::size_t placeInHistory = treeNodeOverhead + (3 * sizeof(MomentPtr));
    const StoredSchedule& schedule = moment.state.schedule;
    const StoredState* old = earlier ? &earlier->state : nullptr;
    std::size_t bytes = block(sizeof(moment)) + placeInHistory + heapOf(moment.cause.system) +
                        heapOf(moment.cause.edit) + heapOf(schedule.passedLater) + heapOf(schedule.waited) +
                        heapOf(schedule.phases) + heapOf(schedule.tasks);
    bytes += bytesOfValues(moment, earlier) + bytesOfTrace(moment, earlier) +
             bytesOfNew(moment.state.queues.commands, old ? &old->queues.commands : nullptr) +
             bytesOfNew(moment.state.queues.events, old ? &old->queues.events : nullptr) +
             bytesOfNew(moment.state.persistent, old ? &old->persistent : nullptr);
    if (!old || old->schedule.arrangement != schedule.arrangement)
        bytes += footprintOf(*schedule.arrangement);
    if (!earlier || earlier->sharedInfo() != moment.sharedInfo())
        bytes += footprintOf(moment.info());
    bytes += heapOf(moment.log);
    for (const LogLine& line : moment.log)
        bytes += heapOf(line.system) + heapOf(line.text);
    bytes += heapOf(moment.shapes);
    for (const DebugShape& shape : moment.shapes)
        bytes += heapOf(shape.system) + heapOf(shape.text);
    if (moment.credits)
        bytes += block(sizeof(Credits)) + heapOf(moment.credits->origins) + heapOf(moment.credits->entries);
    bytes += heapOf(moment.places);
    for (const WritePlace& place : moment.places)
        bytes += heapOf(place.text) + heapOf(place.entities);
    if (const SkipReasons* before = old ? old->schedule.skips.get() : nullptr;
        schedule.skips && schedule.skips.get() != before)
        bytes += schedule.skips->bytesBeyond(before);
    return bytes;
}

} // namespace orrery::detail
