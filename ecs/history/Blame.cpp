#include "ecs/history/Blame.h"

#include "ecs/base/Text.h"
#include "ecs/history/Diff.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/Input.h"

#include <algorithm>

namespace orrery {
namespace {

/// Whether several systems' commands were applied to the entity's component on the way to that moment.
bool hasSeveralOrigins(const RecordedMoment& moment, const Subject& subject)
{
    if (!moment.credits)
        return false;
    const auto own = std::ranges::equal_range(moment.credits->entries, subject.entity, {}, &detail::Credit::entity);
    return std::ranges::adjacent_find(own, std::not_equal_to(), &detail::Credit::origin) != own.end();
}

/// The last command for a component may have left this field as an earlier one made it. Null if the queue does not
/// lead to `after`.
const std::string* originOfField(const RecordedMoment& earlier, const Subject& subject, TypeId type, const Ref& after)
{
    const std::string* origin = nullptr;
    Ref now = subject.in(earlier);
    for (const auto& group : earlier.state.queues.commands) {
        for (const Command& command : group->commands) {
            const bool isOfValue = command.action == Command::Action::Add || command.action == Command::Action::Remove;
            if (!isOfValue || command.entity != subject.entity || command.type != type)
                continue;
            const Ref next = command.value ? command.value->ref().at(subject.field.path) : Ref();
            origin = valuesDiffer(std::exchange(now, next), next) ? &group->origin : origin;
        }
    }
    return valuesDiffer(now, after) ? nullptr : origin;
}

} // namespace

Subject Subject::named(const Schema& schema, Entity entity, std::string_view field)
{
    if (!entity.isNull())
        return {entity, resolveField(schema, field)};
    const OperandSyntax operand = parseOperand(field);
    const std::span words(operand.words);
    std::size_t typeWords = words.size();
    while (typeWords > 1 && schema.candidates(detail::joined(words.first(typeWords), "."), Role::Resource).empty())
        --typeWords;
    const TypeId type = schema.require(detail::joined(words.first(typeWords), "."), Role::Resource);
    const std::span path = words.subspan(typeWords);
    if (!typeAt(*schema[type].type, path)) {
        throw Error(schema[type].name + " has no field " + detail::inQuotes(detail::joined(path, ".")) +
                    "; its type is " + detail::excerpt(typeText(*schema[type].type)));
    }
    return {entity, {type, {path.begin(), path.end()}}};
}

Ref Subject::in(const FrozenView& world) const
{
    return world.knows(field.type) && (entity.isNull() || world.isAlive(entity)) ? field.at(world, entity.index)
                                                                                 : Ref();
}

Author authorBetween(const RecordedMoment& earlier, const RecordedMoment& later, const Subject& subject)
{
    const Ref after = subject.in(later);
    const RecordedMoment& holder = after ? later : earlier;
    const TypeId asked = subject.field.type;
    const TypeId type = holder.knows(asked) ? holder.actualType(asked, subject.entity.index).value_or(asked) : asked;
    Author author = later.authorOf(earlier, subject.entity, type);
    if (author.queued && later.isAlive(subject.entity) && hasSeveralOrigins(later, subject)) {
        if (const std::string* origin = originOfField(earlier, subject, type, after)) {
            author.system = *origin;
            author.kind = origin->empty() ? Author::Kind::User : Author::Kind::System;
        }
    }
    return author;
}

std::optional<Revision> revisionBetween(const RecordedMoment& earlier, const RecordedMoment& later,
                                        const Subject& subject)
{
    if (earlier.sharedTables() == later.sharedTables())
        return std::nullopt;
    const Ref before = subject.in(earlier);
    const Ref after = subject.in(later);
    if (!valuesDiffer(before, after))
        return std::nullopt;
    Revision revision{later.position, later.frame(), earlier.frame(), authorBetween(earlier, later, subject), {}, {}};
    if (isInputMoment(later))
        ++revision.frame;
    if (before)
        revision.before = before.read();
    if (after)
        revision.after = after.read();
    return revision;
}

Interest interestIn(std::span<const Subject> subjects)
{
    std::vector<TypeId> types;
    for (const Subject& subject : subjects)
        types.push_back(subject.field.type);
    const bool isOfOne = !subjects.empty() && std::ranges::all_of(subjects, [&](const Subject& subject) {
        return subject.entity.index == subjects.front().entity.index;
    });
    return Interest::inChangesOf(std::move(types),
                                 isOfOne ? std::optional(subjects.front().entity.index) : std::nullopt);
}

std::optional<Revision> revisionBetween(const Timeline& timeline, const RecordedMoment& earlier,
                                        const RecordedMoment& later, const Subject& subject)
{
    std::optional<Revision> revision = revisionBetween(earlier, later, subject);
    // An entity may have died with its ancestors, which only the whole moments show, as they do the queue.
    if (revision && !subject.entity.isNull() && (!later.isAlive(subject.entity) || hasSeveralOrigins(later, subject))) {
        const MomentPtr whole = timeline.at(later.position);
        if (whole->position == later.position)
            return revisionBetween(*timeline.at(earlier.position), *whole, subject);
    }
    return revision;
}

std::vector<Revision> blame(const Timeline& timeline, const Subject& subject, const std::stop_token& stop,
                            const std::function<void(double)>& progress)
{
    std::vector<Revision> revisions;
    timeline.scan({.interest = interestIn({&subject, 1}), .begin = 1, .stop = stop, .progress = progress},
                  [&](const MomentPtr& earlier, const MomentPtr& moment) {
                      if (std::optional<Revision> revision = revisionBetween(timeline, *earlier, *moment, subject))
                          revisions.push_back(std::move(*revision));
                      return true;
                  });
    return revisions;
}

} // namespace orrery
