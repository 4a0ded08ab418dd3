#include "ecs/stream/version1/MomentDecoder.h"

#include "ecs/storage/FrozenColumn.h"
#include "ecs/stream/detail/ParentCycles.h"
#include "ecs/stream/detail/QueueCodec.h"
#include "ecs/stream/version1/Parts.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/detail/Tables.h"
#include "ecs/world/detail/TypeDeclarations.h"

namespace orrery::detail {
namespace {

/// Field by field across all the values.
void readFieldwise(InArchive& in, const Type& type, void* first, std::size_t count, std::size_t stride)
{
    for (const Field& field : type.fields)
        readFieldwise(in, *field.type, offsetBy(first, field.offset), count, stride);
    for (std::size_t i = 0; type.kind == Kind::Array && i < type.count; ++i)
        readFieldwise(in, *type.element, offsetBy(first, i * type.element->size), count, stride);
    for (std::size_t i = 0; type.kind != Kind::Struct && type.kind != Kind::Array && i < count; ++i) {
        if (type.kind == Kind::List) {
            const auto [elements, size] = in.resizeList(type, offsetBy(first, i * stride));
            readFieldwise(in, *type.element, elements, size, type.element->size);
        } else {
            in.value(type, offsetBy(first, i * stride));
        }
    }
}

PageMask readMask(InArchive& in)
{
    PageMask mask;
    forEachBit(in.bytes().varint(), [&](std::uint32_t word) { mask.words[word] = in.bytes().fixed<std::uint64_t>(); });
    mask.summarise();
    return mask;
}

RowSet readMasks(InArchive& in)
{
    RowSet rows;
    for (std::size_t left = in.length(sizeof(RowSet::Page)); left != 0; --left) {
        const auto page = static_cast<PageIndex>(in.below(pageOf(maxEntityIndex) + 1));
        requireSound(rows.pages().empty() || page > rows.pages().back().index, "pages");
        rows.append(page, readMask(in));
    }
    return rows;
}

class MomentDecoder {
public:
    MomentDecoder(InArchive& in, MomentBuilder& moments)
        : m_in(in), m_moments(moments), m_earlier(moments.latest().get()),
          m_tables(m_earlier ? m_earlier->sharedTables() : nullptr)
    {
    }

    void decode(RecordedItem item)
    {
        std::uint64_t framesRewound = 0;
        std::vector<Failure> failures;
        if (item == RecordedItem::NotedMoment)
            m_in(framesRewound, failures);
        const auto position = m_in.read<std::uint64_t>();
        const auto revision = m_in.read<std::uint64_t>();
        auto cause = m_in.read<Cause>();
        if (isNew())
            tables();
        m_in.typeCount = schema().size();
        const auto info = isNew() ? std::make_shared<const WorldInfo>(m_in.read<WorldInfo>()) : m_earlier->sharedInfo();
        const MomentBuilder::Draft moment = m_moments.draft({m_tables, info}, std::move(cause));
        moment->position = position;
        moment->revision = revision;
        moment->framesRewound = framesRewound;
        moment->failures = std::move(failures);

        state(moment->state);
        if (m_in.read<bool>())
            moment->credits = readCredits(m_in);
        if (isNew())
            moment->frameTrace = trace();
        moment->runCount = static_cast<std::size_t>(m_in.below(moment->frameTrace->runs.size() + 1));
        m_in(moment->log);
        m_in.allowance().spend(sizeof(RecordedMoment));
        requireSound(!m_earlier || (m_earlier->position < position && m_earlier->frame() <= moment->frame()),
                     "moments");
        requireNoParentCycle(*moment, m_earlier, m_in.allowance());
        m_moments.add(moment);
    }

private:
    [[nodiscard]] const Schema& schema() const { return m_tables->types->schema; }

    /// Throws if it refers to something earlier where there is nothing.
    bool isNew(bool hasEarlier)
    {
        const auto fresh = m_in.read<bool>();
        requireSound(fresh || hasEarlier, "moments");
        return fresh;
    }

    bool isNew() { return isNew(m_earlier != nullptr); }

    void state(StoredState& stored)
    {
        const StoredState nothing;
        const StoredState& old = m_earlier ? m_earlier->state : nothing;
        StoredSchedule& schedule = stored.schedule;
        schedule.arrangement =
            isNew() ? std::make_shared<const Arrangement>(m_in.read<Arrangement>()) : old.schedule.arrangement;
        const std::size_t systems = schedule.arrangement->systems.size();
        std::vector<bool> passed;
        m_in(schedule.frame, schedule.inFrame, passed);
        if (passed.empty() && systems != 0)
            m_in(schedule.passedCount);
        for (std::uint32_t i = 0; i < passed.size(); ++i) {
            if (passed[i])
                schedule.markPassed(i);
        }
        m_in(schedule.waited, schedule.phases, schedule.tasks, stored.queues.eventRuns);
        requireSound(
            (passed.empty() ? schedule.passedCount <= systems : passed.size() == systems) &&
                std::ranges::all_of(schedule.waited, [systems](const auto& one) { return one.first < systems; }),
            "systems");
        QueueDecoder queues{m_in, schema(),
                            [](InArchive& in, const Type& type, void* data) { readFieldwise(in, type, data, 1, 0); },
                            readMasks};
        stored.queues.commands = queues.read(old.queues.commands);
        stored.queues.events = queues.read(old.queues.events);
        stored.persistent = queues.read(old.persistent);
    }

    void tables()
    {
        FrozenTables fresh{isNew() ? declarations() : m_tables->types, {}};
        const Schema& types = fresh.types->schema;

        for (std::size_t i = 0; i < types.size(); ++i) {
            const auto type = static_cast<TypeId>(i);
            const bool isKnown = m_earlier && m_earlier->knows(type) &&
                                 (&schema() == &types || sameShape(*schema()[type].type, *types[type].type));
            const ColumnPtr old = isKnown ? m_tables->columns[i] : nullptr;
            fresh.columns.push_back(isNew(isKnown) ? column(types[type].type, old.get()) : old);
        }
        m_tables = std::make_shared<const FrozenTables>(std::move(fresh));
    }

    /// The first ids are those of an empty registry. A world's own type may have the place of a built-in one.
    std::shared_ptr<const BoundSchema> declarations()
    {
        Schema types = Tables().schema();
        std::vector<std::optional<TypeId>> bases(m_in.length(sizeof(TypeInfo)));
        m_in.typeCount = bases.size();
        requireSound(bases.size() >= types.size(), "types");
        for (std::size_t i = 0; i < bases.size(); ++i) {
            const auto type = static_cast<TypeId>(i);
            Origin origin{};
            Role role{};
            m_in.choice(origin, Origin::Undeclared);
            m_in.choice(role, Role::Intrinsic);
            m_in(bases[i]);
            const bool isNewId = i == types.size();
            requireSound(origin == Origin::BuiltIn ? !isNewId
                                                   : role != Role::Intrinsic && (isNewId || types[type].role == role),
                         "types");
            if (origin == Origin::BuiltIn)
                continue;
            TypeInfo info = readTypeDeclaration(m_in.read<Value>(), role,
                                                {.spend = [this](std::size_t bytes) { m_in.allowance().spend(bytes); }})
                                .info;
            requireSound(!types.find(info.name, role) || types.find(info.name, role) == type, "types");
            info.origin = origin;
            info.storage = info.storage.value_or(defaultStorage(info));
            if (isNewId)
                types.add(std::move(info));
            else
                types.replace(type, std::move(info));
        }
        for (std::size_t i = 0; i < bases.size(); ++i) {
            const auto type = static_cast<TypeId>(i);
            if (const std::optional<TypeId> base = bases[i]) {
                requireSound(!types[type].name.empty() && !types[*base].name.empty() && !types.isA(*base, type),
                             "bases");
                TypeInfo info = types[type];
                info.base = base;
                types.replace(type, std::move(info));
            }
        }
        return std::make_shared<const BoundSchema>(BoundSchema{std::move(types), {}});
    }

    ColumnPtr column(const TypePtr& type, const FrozenColumn* old)
    {
        FrozenColumn::Pages pages(static_cast<std::size_t>(m_in.below(pageOf(maxEntityIndex) + 2)));
        m_in.allowance().spend(pages.size() * sizeof(FrozenColumn::Pages::value_type));
        std::size_t count = 0;
        for (std::size_t index = 0; index < pages.size(); ++index) {
            if (!isNew(old != nullptr)) {
                pages[index] = index < old->pageCount() ? old->pages()[index] : nullptr;
            } else if (const auto mask = readMask(m_in); !mask.empty()) {
                m_in.allowance().spend(sizeof(PageLayout) + (mask.count() * type->size));
                const FrozenPage* before = old ? old->page(static_cast<PageIndex>(index)) : nullptr;
                pages[index] = std::make_shared<const FrozenPage>(
                    type,
                    before && before->mask() == mask ? before->layout() : std::make_shared<const PageLayout>(mask),
                    [&](void* values, std::size_t size) { readFieldwise(m_in, *type, values, size, type->size); });
            }
            count += pages[index] ? pages[index]->valueCount() : 0;
        }
        return std::make_shared<const FrozenColumn>(std::move(pages), count);
    }

    std::shared_ptr<const FrameTrace> trace()
    {
        FrameTrace frame;
        m_in(frame.frame, frame.threadCount, frame.stepped, frame.duration, frame.capture);
        requireSound(frame.threadCount >= 1 && frame.threadCount <= maxThreadCount, "threads");
        frame.runs.resize(m_in.length());
        ColumnPtr generations =
            m_earlier ? m_earlier->sharedTables()->columns[indexOf(intrinsic::generation)] : nullptr;
        // The rows of a system's first batch are most likely those of the frame before.
        std::map<std::string_view, std::shared_ptr<const RowSet>> earlierRows;
        for (const SystemRun& run : m_earlier ? std::span(m_earlier->frameTrace->runs) : std::span<const SystemRun>())
            earlierRows.try_emplace(run.name, run.batches.empty() ? nullptr : run.batches.front().rows);
        for (SystemRun& run : frame.runs) {
            m_in(run.name, run.time, run.rows, run.failure);
            run.batches.resize(m_in.length());
            if (isNew(generations != nullptr))
                generations = column(schema()[intrinsic::generation].type, generations.get());
            run.generations = generations;
            std::shared_ptr<const RowSet> rows = earlierRows[run.name];
            for (BatchRun& batch : run.batches) {
                m_in(batch.time, batch.range);
                if (isNew(rows != nullptr))
                    rows = std::make_shared<const RowSet>(readMasks(m_in));
                batch.rows = rows;
            }
        }
        return std::make_shared<const FrameTrace>(std::move(frame));
    }

    InArchive& m_in;
    MomentBuilder& m_moments;
    const RecordedMoment* m_earlier;
    std::shared_ptr<const FrozenTables> m_tables;
};

} // namespace

void decodeMoment(InArchive& in, RecordedItem item, MomentBuilder& moments)
{
    MomentDecoder(in, moments).decode(item);
}

} // namespace orrery::detail
