#include "ecs/history/Blame.h"

#include "ecs/base/Text.h"
#include "ecs/history/Diff.h"
#include "ecs/world/BuiltIns.h"

namespace orrery {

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

std::optional<Revision> revisionBetween(const RecordedMoment& earlier, const RecordedMoment& later,
                                        const Subject& subject)
{
    if (earlier.sharedTables() == later.sharedTables())
        return std::nullopt;
    const Ref before = subject.in(earlier);
    const Ref after = subject.in(later);
    if (!valuesDiffer(before, after))
        return std::nullopt;
    const TypeId type =
        (after ? later : earlier).actualType(subject.field.type, subject.entity.index).value_or(subject.field.type);
    Revision revision{
        later.position, later.frame(), earlier.frame(), later.authorOf(earlier, subject.entity, type), {}, {}};
    if (before)
        revision.before = before.read();
    if (after)
        revision.after = after.read();
    return revision;
}

std::vector<Revision> blame(const Timeline& timeline, const Subject& subject, const std::stop_token& stop,
                            const std::function<void(double)>& progress)
{
    std::vector<Revision> revisions;
    for (std::size_t index = 1; index < timeline.size(); ++index) {
        throwIfStopped(stop);
        if (progress)
            progress(static_cast<double>(index) / static_cast<double>(timeline.size()));
        if (std::optional<Revision> revision = revisionBetween(*timeline[index - 1], *timeline[index], subject))
            revisions.push_back(std::move(*revision));
    }
    return revisions;
}

} // namespace orrery
