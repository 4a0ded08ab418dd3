#include "inspector/panels/inspect/LastWrites.h"

#include "ecs/reflect/Ref.h"

#include <algorithm>

namespace orrery {
namespace {

/// Each component as a whole, and its first fields.
std::vector<Subject> subjectsOf(const RecordedMoment& moment, std::optional<Entity> entity)
{
    constexpr std::size_t mostFields = 64;
    std::vector<Subject> subjects;
    for (const TypeId type : moment.schema().withRole(entity ? Role::Component : Role::Resource)) {
        if (entity ? !moment.hasType(*entity, type) : !moment.hasAt(type, 0))
            continue;
        std::vector<FieldPath> paths = leafPaths(*moment.schema()[type].type);
        paths.resize(std::min(paths.size(), mostFields));
        paths.emplace_back();
        for (FieldPath& path : paths)
            subjects.push_back({entity.value_or(Entity()), {type, std::move(path)}});
    }
    return subjects;
}

} // namespace

LastWrites LastWrites::find(const Timeline& timeline, std::size_t index, std::optional<Entity> entity,
                            const LastWrites& known, const std::stop_token& stop)
{
    const MomentPtr now = timeline[index];
    LastWrites writes{entity, now->id(), {}, timeline.firstUnbroken() != 0};
    std::vector<Subject> open = subjectsOf(*now, entity);
    const bool isKnownRun = known.entity == entity && timeline.holds(known.moment);
    const auto takeKnown = [&](const Subject& subject) {
        const auto found = known.fields.find({subject.field.type, subject.field.path});
        const bool holds = found != known.fields.end() && (!found->second || found->second->position <= now->position);
        if (holds)
            writes.fields.insert(*found);
        return holds;
    };
    const auto searchBack = [&](std::size_t from, std::size_t downTo) {
        const auto visit = [&](const MomentPtr& earlier, const MomentPtr& moment) {
            std::erase_if(open, [&](const Subject& subject) {
                const std::optional<Revision> revision = revisionBetween(timeline, *earlier, *moment, subject);
                if (revision)
                    writes.fields[{subject.field.type, subject.field.path}] = revision;
                return revision.has_value();
            });
            return !open.empty();
        };
        if (!open.empty())
            timeline.scan({interestIn(open), downTo + 1, from + 1, Direction::Backwards, stop}, visit);
    };
    const std::size_t knownUpTo = isKnownRun ? std::min(timeline.indexAt(known.moment.position), index) : 0;
    // In growing steps, since the fewer fields are open, the more of the history can be skipped.
    for (std::size_t step = 256; index > 0 && !open.empty(); step *= 4) {
        if (index == knownUpTo)
            std::erase_if(open, takeKnown);
        const std::size_t downTo = std::max(index - std::min(index, step), index > knownUpTo ? knownUpTo : 0);
        searchBack(std::exchange(index, downTo), downTo);
    }
    for (const Subject& subject : open)
        writes.fields[{subject.field.type, subject.field.path}];
    return writes;
}

} // namespace orrery
