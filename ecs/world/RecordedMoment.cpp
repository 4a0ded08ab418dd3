#include "ecs/world/RecordedMoment.h"

#include "ecs/base/Named.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/Input.h"

#include <atomic>

namespace orrery {
namespace {

/// The entries are sorted by entity, and each entity's are in the order of the changes.
const detail::Credit* findCredit(const detail::Credits& credits, Entity entity, std::optional<TypeId> type)
{
    const detail::Credit* latest = nullptr;
    for (const detail::Credit& credit :
         std::ranges::equal_range(credits.entries, entity, {}, &detail::Credit::entity)) {
        // A spawn or a destroy changes all of the entity's types.
        if (!type || credit.type == type || credit.type == intrinsic::alive)
            latest = &credit;
    }
    return latest;
}

/// The one that names the entity, or else the one for all that were written. Null if there is neither.
const detail::WritePlace* findPlace(const RecordedMoment& moment, Entity entity, TypeId type)
{
    const bool isWritten =
        moment.knows(type) && (entity.isNull() || moment.isAlive(entity)) && moment.hasAt(type, entity.index);
    const detail::WritePlace* found = nullptr;
    for (const detail::WritePlace& place : moment.places) {
        if (place.type == type && std::ranges::binary_search(place.entities, entity))
            return &place;
        if (place.type == type && place.entities.empty() && isWritten)
            found = &place;
    }
    return found;
}

std::string placeOfChange(const RecordedMoment& earlier, const RecordedMoment& moment, Entity entity, TypeId type)
{
    if (moment.places.empty())
        return {};
    const detail::WritePlace* place = type == intrinsic::alive ? nullptr : findPlace(moment, entity, type);
    if (!place && earlier.isAlive(entity) != moment.isAlive(entity))
        place = findPlace(moment, entity, intrinsic::alive);
    return place ? place->text : "";
}

} // namespace

std::uint64_t MomentId::newLineage()
{
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

std::string Cause::text() const
{
    switch (kind) {
    case Kind::Start:
        return "Start";
    case Kind::System:
        return failed ? system + " (failed)" : system;
    case Kind::FrameEnd:
        return "End of frame";
    case Kind::Sample:
        return edit.empty() ? "Sample" : "Sample after " + edit;
    case Kind::Stray:
        return "one of " + edit;
    case Kind::Edit:
    case Kind::Jump:
        break;
    }
    return edit;
}

std::string Author::text() const
{
    switch (kind) {
    case Kind::Start:
        return "start";
    case Kind::Unknown:
        return among.empty() ? "unknown" : "one of " + among;
    case Kind::Jump:
        return "restore";
    case Kind::Sample:
        return "sample";
    default:
        return (kind == Kind::User && system.empty() ? "user" : system) + (queued ? " (queued)" : "");
    }
}

SnapshotPtr RecordedMoment::snapshot() const
{
    return std::make_shared<const Snapshot>(FrozenView(sharedTables(), sharedInfo()), state.schedule.whole(),
                                            state.queues.whole(), state.persistent);
}

std::shared_ptr<const FrameTrace> RecordedMoment::trace() const
{
    if (runCount == frameTrace->runs.size())
        return frameTrace;
    FrameTrace part = *frameTrace;
    part.runs.resize(runCount);
    part.duration = {};
    for (const SystemRun& run : part.runs)
        part.duration = std::max(part.duration, run.time.start + run.time.duration);
    return std::make_shared<const FrameTrace>(std::move(part));
}

const SystemInfo* RecordedMoment::system(std::string_view name) const
{
    return detail::findNamed(state.schedule.arrangement->systems, name);
}

const SystemInfo* RecordedMoment::systemSince(const RecordedMoment& earlier, std::string_view name) const
{
    const SystemInfo* found = system(name);
    return found ? found : earlier.system(name);
}

Author RecordedMoment::authorOf(const RecordedMoment& earlier, Entity entity, TypeId type) const
{
    if (directlyFollows(earlier) ? isInputMoment(*this) : entity.isNull() && knows(type) && isInputType(schema()[type]))
        return {.kind = Author::Kind::User, .system = "input"};
    if (!directlyFollows(earlier))
        return {};
    if (cause.kind == Cause::Kind::Sample)
        return {Author::Kind::Sample};
    if (cause.kind == Cause::Kind::Jump)
        return {Author::Kind::Jump};
    if (cause.kind == Cause::Kind::Stray)
        return {.among = cause.edit, .place = placeOfChange(earlier, *this, entity, type)};
    const auto named = [&](const std::string& name) {
        return Author{.kind = name.empty() ? Author::Kind::User : Author::Kind::System,
                      .system = name,
                      .place = placeOfChange(earlier, *this, entity, type)};
    };
    if (const detail::Credit* credit = credits ? findCredit(*credits, entity, type) : nullptr) {
        Author author = named(credits->origins[credit->origin]);
        author.queued = true;
        author.cascadeFrom = credit->cascadeFrom;
        return author;
    }
    const std::string* origin = credits ? credits->originOfAll() : nullptr;
    Author author = named(origin ? *origin : cause.system);
    author.queued = origin != nullptr;
    const auto died = [&](Entity other) { return earlier.isAlive(other) && !isAlive(other); };
    for (Entity above = earlier.parentOf(entity); died(entity) && died(above); above = earlier.parentOf(above))
        author.cascadeFrom = above;
    return author;
}

std::vector<std::string> RecordedMoment::failuresSince(const RecordedMoment* earlier) const
{
    std::vector<std::string> texts(failures.size());
    std::ranges::transform(failures, texts.begin(), &Failure::text);
    if (cause.kind == Cause::Kind::Jump ||
        (earlier && earlier->state.schedule.arrangement == state.schedule.arrangement))
        return texts;
    for (const SystemInfo& now : state.schedule.arrangement->systems) {
        if (now.failure.empty() || std::ranges::count(failures, now.name, &Failure::system) != 0)
            continue;
        if (const SystemInfo* before = earlier ? earlier->system(now.name) : nullptr;
            !before || before->failure.empty())
            texts.push_back("System " + now.name + " had failed by frame " + std::to_string(frame()) + ": " +
                            now.failure);
    }
    return texts;
}

const std::string& RecordedMoment::systemBehind(Entity entity) const
{
    if (const std::string* origin = credits ? credits->originOfAll() : nullptr)
        return *origin;
    const detail::Credit* credit = credits ? findCredit(*credits, entity, std::nullopt) : nullptr;
    return credit ? credits->origins[credit->origin] : cause.system;
}

} // namespace orrery
