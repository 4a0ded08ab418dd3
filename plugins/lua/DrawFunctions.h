#pragma once

#include "plugins/lua/Sandbox.h"

namespace orrery::lua {

/// Pushes a table of the functions that draw debug shapes.
void pushDrawFunctions(lua_State* state);

} // namespace orrery::lua
