#include "inspector/widgets/DeathLink.h"

#include "ecs/reflect/References.h"
#include "inspector/analysis/story/Death.h"

namespace orrery {

bool diedInHistory(const Moment& moment, Entity entity)
{
    return hasDied(*moment.world, entity) && !hasDied(*moment.timeline.front(), entity);
}

Entity deadTargetOf(const Moment& moment, const Problem& problem)
{
    if (problem.kind != Problem::Kind::DanglingReference || !problem.field)
        return {};
    const std::vector<Entity> targets = referencesIn(Subject{problem.entity, *problem.field}.in(*moment.world));
    return !targets.empty() && diedInHistory(moment, targets.front()) ? targets.front() : Entity();
}

void goToDeath(Session& session, Entity entity)
{
    session.select({entity});
    session.show({.panel = "story", .findsOrigin = true});
}

} // namespace orrery
