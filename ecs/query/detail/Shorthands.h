#pragma once

#include "ecs/query/QuerySyntax.h"
#include "ecs/world/EngineRules.h"
#include "ecs/world/WorldView.h"

/// Terms that stand for others.
namespace orrery::detail {

/// `(A, #0)` is `Not((A, _))`, and a pair that stands for a name is the term for one. Empty for any other term.
std::optional<TermSyntax> withoutSpecialTarget(const TermSyntax& term, const Schema& schema, const EngineRules& rules);

/// `or|A` is Or of the components that `model`, the entity A, would hand on. `and|A` and `not|A` go likewise.
TermSyntax withoutPrefix(const TermSyntax& term, const WorldView& world, Entity model);

/// The terms that find `$ship.cockpit` for a term that has such variables: the child of `$ship` with that name.
std::vector<TermSyntax> childLookups(const TermSyntax& term);

} // namespace orrery::detail
