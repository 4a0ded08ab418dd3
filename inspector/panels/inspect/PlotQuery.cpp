#include "inspector/panels/inspect/PlotQuery.h"

#include "ecs/query/QuerySyntax.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Snapshot.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {
namespace {

bool isOnlyOneNamed(const WorldView& world, Entity entity, std::string_view name)
{
    std::size_t count = 0;
    world.forEachHolder(intrinsic::name,
                        [&](EntityIndex index) { count += world.nameOf(world.entityAt(index)) == name ? 1U : 0U; });
    return count == 1 && entityIfAny(world, name) == entity;
}

/// A name is looked up anew in each frame. One that the entity has not had from the start may have been another's.
std::string lastingName(const Moment& moment, Entity entity)
{
    const std::string_view name = moment.world->nameOf(entity);
    const RecordedMoment& last = *moment.timeline.back();
    const bool lasts = !name.empty() && isOnlyOneNamed(*moment.world, entity, name) &&
                       isOnlyOneNamed(*moment.timeline.start(), entity, name) &&
                       (last.isAlive(entity) ? isOnlyOneNamed(last, entity, name) : !entityIfAny(last, name));
    return lasts ? std::string(name) : '#' + shownId(*moment.world, entity);
}

QString operandFor(const Moment& moment, const Subject& subject)
{
    OperandSyntax operand;
    operand.namesEntity = !subject.entity.isNull();
    if (operand.namesEntity)
        operand.words.push_back(lastingName(moment, subject.entity));
    operand.words.push_back(moment.world->schema().displayName(subject.field.type));
    operand.words.insert(operand.words.end(), subject.field.path.begin(), subject.field.path.end());
    return toQt(toText(operand));
}

} // namespace

QString plotQueryFor(const Moment& moment, const Subject& subject)
{
    const Ref value = subject.in(*moment.world);
    const bool isBare = value && (value.type->isTag() || value.type->kind == Kind::Opaque);
    return isBare ? presenceQueryFor(moment, subject) : "select " + operandFor(moment, subject);
}

QString presenceQueryFor(const Moment& moment, const Subject& subject)
{
    return "select has(" + operandFor(moment, subject) + ')';
}

} // namespace orrery
