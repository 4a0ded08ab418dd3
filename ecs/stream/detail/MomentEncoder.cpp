#include "ecs/storage/FrozenColumn.h"
#include "ecs/stream/detail/MomentCodec.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/detail/ChangedRows.h"
#include "ecs/world/detail/TypeDeclarations.h"

namespace orrery::detail {
namespace {

class MomentEncoder {
public:
    MomentEncoder(OutArchive& out, const RecordedMoment& moment, const RecordedMoment* earlier)
        : m_out(out), m_moment(moment), m_earlier(earlier)
    {
    }

    void encode()
    {
        const StoredState& state = m_moment.state;
        const StoredState nothing;
        const StoredState& old = m_earlier ? m_earlier->state : nothing;
        if (m_moment.framesRewound == 0 && m_moment.failures.empty())
            m_out(RecordedItem::Moment);
        else
            m_out(RecordedItem::NotedMoment, m_moment.framesRewound, m_moment.failures);
        m_out(m_moment.position, m_moment.revision, m_moment.cause);
        if (isNew(!m_earlier || m_earlier->sharedTables() != m_moment.sharedTables()))
            tables();
        if (isNew(!m_earlier || m_earlier->sharedInfo() != m_moment.sharedInfo()))
            m_out(m_moment.info());
        if (isNew(old.schedule.arrangement != state.schedule.arrangement))
            m_out(*state.schedule.arrangement);
        const StoredSchedule& schedule = state.schedule;
        m_out(schedule.frame, schedule.inFrame);
        // A list for each moment would grow with the square of the systems, so an empty one says that a count follows.
        if (constexpr std::size_t mostListed = 64;
            schedule.arrangement->systems.size() > mostListed && schedule.passedLater.empty())
            m_out(std::vector<bool>(), schedule.passedCount);
        else
            m_out(schedule.passed());
        m_out(schedule.waited, schedule.phases, schedule.tasks, state.queues.eventRuns);
        sharedList(state.queues.commands, old.queues.commands);
        sharedList(state.queues.events, old.queues.events);
        sharedList(state.persistent, old.persistent);
        if (isNew(m_moment.credits != nullptr))
            m_out(*m_moment.credits);
        if (isNew(!m_earlier || m_earlier->frameTrace != m_moment.frameTrace))
            trace(*m_moment.frameTrace);
        m_out(m_moment.runCount, m_moment.log);
    }

private:
    bool isNew(bool fresh)
    {
        m_out(fresh);
        return fresh;
    }

    template <class Part>
    void sharedList(const std::vector<std::shared_ptr<const Part>>& parts,
                    const std::vector<std::shared_ptr<const Part>>& old)
    {
        m_out(parts.size());
        for (const std::shared_ptr<const Part>& one : parts) {
            const auto known = std::ranges::find(old, one);
            m_out(known - old.begin());
            if (known == old.end())
                part(*one);
        }
    }

    void tables()
    {
        const Schema& schema = m_moment.schema();
        if (isNew(!m_earlier || &m_earlier->schema() != &schema))
            declarations();
        for (std::size_t i = 0; i < schema.size(); ++i) {
            const auto type = static_cast<TypeId>(i);
            const FrozenColumn* old = m_earlier ? columnOrNull(*m_earlier, type) : nullptr;
            const TypePtr& oldType = (old ? m_earlier->schema() : schema)[type].type;
            const bool isSameType = oldType == schema[type].type || (oldType->copyable == schema[type].type->copyable &&
                                                                     sameShape(*oldType, *schema[type].type));
            if (isNew(old != &m_moment.column(type) || !isSameType))
                column(m_moment.column(type), isSameType ? old : nullptr);
        }
    }

    void declarations()
    {
        const Schema& schema = m_moment.schema();
        m_out(schema.size());
        for (std::size_t i = 0; i < schema.size(); ++i) {
            const TypeInfo& info = schema[static_cast<TypeId>(i)];
            m_out(info.origin, info.role, info.base);
            if (info.origin == Origin::BuiltIn)
                continue;
            // Snapshots have only the presence of what cannot be copied.
            Value declaration = info.type->copyable ? writeTypeDeclaration(schema, static_cast<TypeId>(i))
                                                    : Value::Object{{"name", info.name}, {"type", "opaque"}};
            declaration.take("base");
            m_out(declaration);
        }
    }

    void column(const FrozenColumn& fresh, const FrozenColumn* old)
    {
        m_out(fresh.pageCount());
        for (PageIndex index = 0; index < fresh.pageCount(); ++index) {
            const FrozenPage* page = fresh.page(index);
            if (!isNew(!old || page != old->page(index)))
                continue;
            m_out(page ? page->mask() : PageMask());
            if (page && page->type()->copyable)
                m_out.values(*page->type(), page->values(), page->valueCount(), page->type()->size);
        }
    }

    void box(TypeId type, const Box* value)
    {
        if (isNew(value != nullptr) && m_moment.schema()[type].type->copyable) {
            if (!sameShape(*value->type(), *m_moment.schema()[type].type))
                throw Error("a queued " + m_moment.schema()[type].name + " is not of the world's type of that name");
            m_out.values(*value->type(), value->ref().data, 1, 0);
        }
    }

    void part(const CommandGroup& group)
    {
        m_out(group.origin, group.commands.size());
        for (const Command& command : group.commands) {
            m_out(command.action, command.entity, command.type);
            box(command.type, command.value.get());
        }
    }

    void part(const std::vector<Event>& log)
    {
        m_out(log.front().type, log.size());
        for (const Event& event : log) {
            m_out(event.entity, event.order);
            box(event.type, event.value.get());
        }
    }

    void part(const PersistentState& query)
    {
        m_out(query.name, query.query, query.problem, query.tracked.size());
        for (const TrackedType& tracked : query.tracked) {
            m_out(tracked.type, tracked.holders, tracked.added, tracked.removed.size(), tracked.takenSince.size());
            const auto write = [&](const Departure& departure) {
                m_out(departure.entity);
                box(tracked.type, departure.lastValue.get());
            };
            std::ranges::for_each(tracked.removed, write);
            for (const auto& [index, departure] : tracked.takenSince)
                write(departure);
        }
    }

    void trace(const FrameTrace& frame)
    {
        m_out(frame.frame, frame.threadCount, frame.stepped, frame.duration, frame.capture, frame.runs.size());
        const FrozenColumn* generations = m_earlier ? &m_earlier->column(intrinsic::generation) : nullptr;
        auto earlierRows = firstRowsIn(m_earlier);
        for (const SystemRun& run : frame.runs) {
            m_out(run.name, run.time, run.rows, run.failure, run.batches.size());
            const FrozenColumn* own = run.generations ? run.generations.get() : &m_moment.column(intrinsic::generation);
            if (isNew(own != generations))
                column(*own, std::exchange(generations, own));
            const RowSet* rows = earlierRows[run.name].get();
            for (const BatchRun& batch : run.batches) {
                m_out(batch.time, batch.range);
                if (isNew(std::exchange(rows, batch.rows.get()) != batch.rows.get()))
                    m_out(*rows);
            }
        }
    }

    OutArchive& m_out;
    const RecordedMoment& m_moment;
    const RecordedMoment* m_earlier;
};

} // namespace

void encodeMoment(OutArchive& out, const RecordedMoment& moment, const RecordedMoment* earlier)
{
    MomentEncoder(out, moment, earlier).encode();
}

} // namespace orrery::detail
