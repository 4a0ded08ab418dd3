#pragma once

#include "ecs/history/Problems.h"
#include "inspector/sdk/Session.h"

namespace orrery {

/// Whether the entity is dead at that moment, and died after its history began. It reads no history.
bool diedInHistory(const Moment& moment, Entity entity);

/// What a dangling reference leads to, if that died in the history. Otherwise null.
Entity deadTargetOf(const Moment& moment, const Problem& problem);

/// Selects it, shows its story, and goes to the moment after it was destroyed.
void goToDeath(Session& session, Entity entity);

} // namespace orrery
