#pragma once

#include "plugins/lua/Tokens.h"

namespace orrery::lua {

/// Leaves out the tokens that only name a type to queue: the keys of `world:spawn`'s table, and the type given to
/// `world:add` or `world:remove`. Queueing reads nothing. All stay if the script may work out the name of what it
/// reads.
std::vector<Token> withoutQueuedTypes(const std::vector<Token>& tokens);

} // namespace orrery::lua
