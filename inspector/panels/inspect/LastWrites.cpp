#include "inspector/panels/inspect/LastWrites.h"

#include "ecs/base/Error.h"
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
    const RecordedMoment& now = *timeline[index];
    LastWrites writes{entity, timeline[index], {}, timeline.firstUnbroken() != 0};
    std::vector<Subject> open = subjectsOf(now, entity);
    const MomentPtr knownAt = known.entity == entity ? known.moment.lock() : nullptr;
    const bool isKnownRun = knownAt && timeline.at(knownAt->position) == knownAt;
    const auto takeKnown = [&](const Subject& subject) {
        const auto found = known.fields.find({subject.field.type, subject.field.path});
        const bool holds = found != known.fields.end() && (!found->second || found->second->position <= now.position);
        if (holds)
            writes.fields.insert(*found);
        return holds;
    };
    const std::size_t knownUpTo = isKnownRun ? std::min(timeline.indexAt(knownAt->position), index) : 0;
    for (; index > 0 && !open.empty(); --index) {
        throwIfStopped(stop);
        if (index == knownUpTo)
            std::erase_if(open, takeKnown);
        std::erase_if(open, [&](const Subject& subject) {
            const std::optional<Revision> revision = revisionBetween(*timeline[index - 1], *timeline[index], subject);
            if (revision)
                writes.fields[{subject.field.type, subject.field.path}] = revision;
            return revision.has_value();
        });
    }
    for (const Subject& subject : open)
        writes.fields[{subject.field.type, subject.field.path}];
    return writes;
}

} // namespace orrery
