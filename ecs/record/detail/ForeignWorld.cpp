#include "ecs/record/detail/ForeignWorld.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"
#include "ecs/base/Vectors.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/probe/orrery_probe.h"
#include "ecs/record/detail/ColdBytes.h"
#include "ecs/record/detail/StreamLoop.h"
#include "ecs/reflect/Box.h"
#include "ecs/stream/LiveStream.h"
#include "ecs/stream/detail/Archive.h"
#include "ecs/world/detail/TypeDeclarations.h"

#include <algorithm>
#include <cstring>
#include <mutex>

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

/// As the probe takes it: the members of a declaration, but for its name.
std::string layoutText(const ForeignType& type)
{
    Schema schema;
    Value declaration = writeTypeDeclaration(schema, schema.add({type.name, recordedTypeOf(type), type.role}));
    declaration.take("name");
    declaration.take("storage");
    const std::string json = toJson(declaration);
    return declaration == Value(Value::Object()) || declaration.isNull() ? R"("fields":[])"
                                                                         : json.substr(1, json.size() - 2);
}

/// Whether each id is one more than the last, as those of entities that were made together are.
template <class Id>
bool countsUp(const void* ids, std::size_t count)
{
    const auto idAt = [ids](std::size_t row) {
        Id id = 0;
        std::memcpy(&id, static_cast<const std::byte*>(ids) + (row * sizeof id), sizeof id);
        return id;
    };
    if (!ids || count < 2 || idAt(count - 1) - idAt(0) != count - 1)
        return false;
    return vectorised([&] {
        Id difference = 0;
        Id expected = idAt(0);
#pragma GCC unroll 4
        for (std::size_t row = 0; row < count; ++row)
            difference |= idAt(row) ^ expected++;
        return difference == 0;
    });
}

} // namespace

class ForeignWorld::State {
public:
    State(ForeignWorld& tape, const Target& target, ForeignIds ids, ForeignScan scanEntities)
        : m_tape(tape), m_idSize(ids.size), m_entities{this, {.name = {}, .scan = std::move(scanEntities)}}
    {
        if (const auto* limits = std::get_if<KeepLast>(&target))
            loop.emplace(*limits);
        const orrery_engine engine{ids.size, ids.indexBits, ids.versionBits, 1,       scan, &m_entities, nullptr,
                                   0,        nullptr,       nullptr,         nullptr, 0};
        m_probe.reset(orrery_open(&engine, keep, this));
        if (!m_probe)
            throw std::bad_alloc();
    }

    std::vector<ForeignType> types;
    std::size_t declaredCount = 0;
    std::optional<StreamLoop> loop;
    bool isInFrame = false;

    /// What the game's own functions throw waits until the probe, which is C, has returned.
    void mark(const std::function<void(orrery_probe*)>& call)
    {
        for (; declaredCount < types.size(); ++declaredCount)
            declare(types[declaredCount]);
        call(m_probe.get());
        publishCopies();
        if (m_thrown)
            std::rethrow_exception(std::exchange(m_thrown, nullptr));
        if (const char* problem = orrery_problem(m_probe.get()))
            throw Error(std::string("Cannot record the game: ") + problem + '.');
    }

    void noteFrameStart()
    {
        if (loop)
            loop->beginFrame([this] { orrery_write_keyframe(m_probe.get(), keep, this); });
    }

    void handOver()
    {
        if (!loop)
            m_tape.addLater([decoder = m_decoder, frame = std::exchange(m_frame, m_decoder->emptyFrame())] {
                return decoder->decode(frame);
            });
    }

private:
    /// Takes frames from the game's thread to the one that writes the file, and brings their memory back.
    struct FrameDecoder {
        std::mutex mutex;
        std::vector<std::shared_ptr<ColdBytes>> spare;
        LiveStream stream;

        std::shared_ptr<ColdBytes> emptyFrame()
        {
            const std::scoped_lock lock(mutex);
            if (spare.empty())
                return std::make_shared<ColdBytes>();
            std::shared_ptr<ColdBytes> frame = std::move(spare.back());
            spare.pop_back();
            return frame;
        }

        std::vector<MomentPtr> decode(const std::shared_ptr<ColdBytes>& frame)
        {
            for (const std::string_view piece : frame->pieces())
                stream.add(piece);
            frame->clear();
            const std::scoped_lock lock(mutex);
            spare.push_back(frame);
            return stream.take();
        }
    };

    struct Scanned {
        State* state;
        ForeignType type;
    };

    struct Converted {
        State* state;
        ForeignField field;
        mutable Box value;
    };

    void guarded(const std::function<void()>& work) noexcept
    {
        try {
            work();
        } catch (...) {
            m_thrown = std::current_exception();
        }
    }

    static int keep(const void* bytes, std::size_t size, void* context)
    {
        State& state = *static_cast<State*>(context);
        const std::string_view piece(static_cast<const char*>(bytes), size);
        try {
            state.loop ? state.loop->add(piece) : state.m_frame->add(piece);
            return 1;
        } catch (const std::bad_alloc&) {
            return 0;
        }
    }

    static void scan(orrery_type* type, void* context)
    {
        const Scanned& scanned = *static_cast<Scanned*>(context);
        scanned.state->guarded([&] {
            scanned.type.scan([&](const void* ids, std::size_t count, const void* values) {
                const bool isConsecutive = scanned.state->m_idSize == 4 ? countsUp<std::uint32_t>(ids, count)
                                                                        : countsUp<std::uint64_t>(ids, count);
                (isConsecutive ? orrery_consecutive_rows : orrery_rows)(type, ids, count, values);
            });
        });
    }

    static void writeField(orrery_probe* probe, const void* component, const void* context)
    {
        const Converted& converted = *static_cast<const Converted*>(context);
        OutArchive& out = converted.state->m_field;
        out.bytes.clear();
        converted.state->guarded([&] { converted.field.convert(component, converted.value.data()); });
        converted.state->guarded([&] { out.value(*converted.field.type, converted.value.data()); });
        orrery_put_bytes(probe, out.bytes.data(), out.bytes.size());
    }

    void declare(const ForeignType& type)
    {
        std::vector<orrery_part> parts;
        for (const ForeignField& field : type.fields) {
            if (field.offset && liesFlat(*field.type)) {
                parts.push_back({ORRERY_BYTES, *field.offset, field.type->size, 0, 0, nullptr, nullptr});
            } else {
                m_converted.push_back({this, field, Box(field.type)});
                parts.push_back({ORRERY_WRITTEN, 0, 0, 0, 0, writeField, &m_converted.back()});
            }
        }
        const bool isName = type.role == Role::Intrinsic;
        const std::string layout = isName ? "" : layoutText(type);
        m_scanned.push_back({this, type});
        orrery_type_desc description{};
        description.name = type.name.c_str();
        description.size = type.size;
        description.scan = scan;
        description.context = &m_scanned.back();
        description.role = static_cast<orrery_role>(type.role);
        description.layout = layout.c_str();
        description.parts = parts.data();
        description.part_count = parts.size();
        orrery_add_type(m_probe.get(), &description);
    }

    ForeignWorld& m_tape;
    unsigned m_idSize;
    Scanned m_entities;
    std::deque<Scanned> m_scanned;
    std::deque<Converted> m_converted;
    OutArchive m_field;
    std::exception_ptr m_thrown;
    std::shared_ptr<ColdBytes> m_frame = std::make_shared<ColdBytes>();
    std::shared_ptr<FrameDecoder> m_decoder = std::make_shared<FrameDecoder>();
    std::unique_ptr<orrery_probe, void (*)(orrery_probe*)> m_probe{nullptr, orrery_free};
};

ForeignWorld::ForeignWorld(const Target& target, ForeignIds ids, ForeignScan scanEntities)
    : Tape(target), m_state(std::make_unique<State>(*this, target, ids, std::move(scanEntities)))
{
}

ForeignWorld::~ForeignWorld()
{
    close();
}

std::size_t ForeignWorld::addType(ForeignType type)
{
    if (type.name.empty())
        throw Error("A recorded " + roleName(type.role) + " needs a name.");
    if (std::ranges::any_of(m_state->types, [&](const ForeignType& known) {
            return known.name == type.name && known.role == type.role;
        }))
        throw Error("There is already a recorded " + roleName(type.role) + " named " + inQuotes(type.name) + '.');
    m_state->types.push_back(std::move(type));
    return m_state->types.size() - 1;
}

void ForeignWorld::addField(std::size_t type, ForeignField field)
{
    ForeignType grown = m_state->types.at(type);
    const std::string refusal = "Cannot record " + grown.name + '.' + field.name + ": ";
    if (type < m_state->declaredCount)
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
    m_state->types[type] = std::move(grown);
}

void ForeignWorld::followNames(ForeignType type)
{
    type.name = "orrery.Name";
    type.role = Role::Intrinsic;
    const auto known = std::ranges::find(m_state->types, Role::Intrinsic, &ForeignType::role);
    if (known == m_state->types.end())
        m_state->types.push_back(std::move(type));
    else if (std::cmp_greater_equal(known - m_state->types.begin(), m_state->declaredCount))
        *known = std::move(type);
    else
        throw Error("Cannot take names from another component: the first one has been recorded.");
}

void ForeignWorld::beginFrame()
{
    endFrame();
    if (isFinished())
        return;
    m_state->isInFrame = true;
    m_state->mark([this](orrery_probe* probe) {
        orrery_open_frame(probe);
        m_state->noteFrameStart();
    });
}

void ForeignWorld::endSystem(std::string_view name)
{
    if (isFinished())
        return;
    if (!m_state->isInFrame)
        throw Error("Cannot end the system " + inQuotes(name) + " outside a frame; call beginFrame first.");
    if (name.empty())
        throw Error("A recorded system needs a name.");
    m_state->mark(
        [name](orrery_probe* probe) { orrery_credit(probe, orrery_unit_named(probe, std::string(name).c_str())); });
}

void ForeignWorld::endFrame()
{
    if (!std::exchange(m_state->isInFrame, false) || isFinished())
        return;
    m_state->mark(orrery_close_frame);
    m_state->handOver();
}

std::vector<MomentPtr> ForeignWorld::latestChanges() const
{
    m_state->mark(orrery_catch_up);
    m_state->handOver();
    return {};
}

std::vector<std::string> ForeignWorld::saveKept(const std::filesystem::path& path) const
{
    // Within a frame, what has changed since the last mark is still to be credited to a system.
    if (!m_state->isInFrame && !isFinished())
        m_state->mark(orrery_catch_up);
    return m_state->loop->save(path); // NOLINT(bugprone-unchecked-optional-access): only KeepLast comes here.
}

} // namespace orrery::detail
