#pragma once

#include "plugins/lua/Sandbox.h"

namespace orrery::lua {

/// Pushes all that a script can reach by name, as a table that it cannot change.
void pushGlobals(lua_State* state);

} // namespace orrery::lua
