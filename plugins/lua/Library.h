#pragma once

#include "plugins/lua/Sandbox.h"

namespace orrery::lua {

/// Pushes a table of the standard functions that are safe: they reach nothing outside, keep no state, give the same
/// answers everywhere, and can be interrupted.
void pushStandardLibrary(lua_State* state, lua_CFunction random);

/// Replaces the table on top with a view of it that cannot be written.
void makeReadOnly(lua_State* state);

/// As the script's `tostring`, which shows no addresses.
std::string displayText(lua_State* state, int index);

/// Says so if it leaves out the end.
std::string cutToLine(std::string text);

} // namespace orrery::lua
