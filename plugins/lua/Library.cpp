#include "plugins/lua/Library.h"

#include "ecs/base/Text.h"
#include "plugins/lua/Limits.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

namespace orrery::lua {
namespace {

int refuseAssignment(lua_State* state)
{
    throw Error("cannot assign to " + detail::inQuotes(displayText(state, 2)) +
                ": a script keeps nothing between rows. Make it local, or use a resource");
}

int toString(lua_State* state)
{
    luaL_checkany(state, 1);
    pushText(state, displayText(state, 1));
    return 1;
}

int protectedCall(lua_State* state)
{
    luaL_checkany(state, 1);
    const int status = lua_pcall(state, lua_gettop(state) - 1, LUA_MULTRET, 0);
    if (status != LUA_OK) {
        Sandbox::of(state).noteFailure(status);
        Sandbox::of(state).checkLimits();
    }
    luaL_checkstack(state, 1, nullptr);
    lua_pushboolean(state, status == LUA_OK ? 1 : 0);
    lua_insert(state, 1);
    return lua_gettop(state);
}

/// Sorts positions 1 to `count` stably. A merge needs no consistent order to stay within bounds.
template <class Less>
std::vector<lua_Integer> sortedPositions(lua_State* state, lua_Integer count, const Less& less)
{
    std::vector<lua_Integer> order(static_cast<std::size_t>(count));
    std::iota(order.begin(), order.end(), 1);
    std::vector<lua_Integer> merged(order.size());
    std::size_t comparisons = 0;
    const auto checkedLess = [&](lua_Integer left, lua_Integer right) {
        if (++comparisons % 64 == 0)
            Sandbox::of(state).checkLimits();
        return less(left, right);
    };
    for (lua_Integer width = 1; width < count; width *= 2, order.swap(merged)) {
        for (lua_Integer first = 0; first < count; first += 2 * width) {
            const auto middle = order.begin() + std::min(first + width, count);
            std::merge(order.begin() + first, middle, middle, order.begin() + std::min(first + (2 * width), count),
                       merged.begin() + first, checkedLess);
        }
    }
    return order;
}

/// Numbers, then text, then Booleans, then entities.
bool keyIsLess(lua_State* state, int left, int right)
{
    constexpr std::array kinds{LUA_TNUMBER, LUA_TSTRING, LUA_TBOOLEAN, LUA_TLIGHTUSERDATA};
    if (lua_type(state, left) != lua_type(state, right))
        return std::ranges::find(kinds, lua_type(state, left)) < std::ranges::find(kinds, lua_type(state, right));
    if (lua_isboolean(state, left))
        return lua_toboolean(state, left) < lua_toboolean(state, right);
    return lua_compare(state, left, right, LUA_OPLT) != 0;
}

int nextSorted(lua_State* state)
{
    for (lua_Integer position = lua_tointeger(state, lua_upvalueindex(3)) + 1;
         lua_rawgeti(state, lua_upvalueindex(2), position) != LUA_TNIL; ++position) {
        lua_pushinteger(state, position);
        lua_replace(state, lua_upvalueindex(3));
        lua_pushvalue(state, -1);
        if (lua_gettable(state, lua_upvalueindex(1)) != LUA_TNIL)
            return 2;
        lua_pop(state, 2);
    }
    return 1;
}

int sortedPairs(lua_State* state)
{
    lua_settop(state, 1);
    if (lua_type(state, 1) == LUA_TUSERDATA && luaL_callmeta(state, 1, "__keys") != 0) {
        lua_pushinteger(state, 0);
        lua_pushcclosure(state, nextSorted, 3);
        return 1;
    }
    luaL_checktype(state, 1, LUA_TTABLE);
    Sandbox::of(state).checkLimits();
    lua_newtable(state);
    lua_Integer count = 0;
    for (lua_pushnil(state); lua_next(state, 1) != 0; lua_rawseti(state, 2, ++count)) {
        lua_pop(state, 1);
        if (lua_type(state, -1) >= LUA_TTABLE)
            throw Error(std::string("pairs cannot put a ") + luaL_typename(state, -1) + " key in order");
        lua_pushvalue(state, -1);
    }
    const std::vector<lua_Integer> order = sortedPositions(state, count, [state](lua_Integer left, lua_Integer right) {
        lua_rawgeti(state, 2, left);
        lua_rawgeti(state, 2, right);
        const bool isLess = keyIsLess(state, 3, 4);
        lua_pop(state, 2);
        return isLess;
    });
    lua_newtable(state);
    for (count = 0; const lua_Integer position : order) {
        lua_rawgeti(state, 2, position);
        lua_rawseti(state, 3, ++count);
    }
    lua_remove(state, 2);
    lua_pushinteger(state, 0);
    lua_pushcclosure(state, nextSorted, 3);
    return 1;
}

/// Lua's own picks its pivots by the clock, so equal elements would come out in any order.
int stableSort(lua_State* state)
{
    luaL_checktype(state, 1, LUA_TTABLE);
    lua_settop(state, 2);
    lua_newtable(state);
    const auto count = static_cast<lua_Integer>(lua_rawlen(state, 1));
    for (lua_Integer i = 1; i <= count; ++i) {
        if (lua_rawgeti(state, 1, i) == LUA_TNIL)
            throw Error("cannot sort a list that has holes");
        lua_rawseti(state, 3, i);
    }
    const std::vector<lua_Integer> order = sortedPositions(state, count, [state](lua_Integer left, lua_Integer right) {
        lua_pushvalue(state, 2);
        lua_rawgeti(state, 3, left);
        lua_rawgeti(state, 3, right);
        if (!lua_isnil(state, 2))
            lua_call(state, 2, 1);
        const bool isLess =
            (lua_isnil(state, 2) ? lua_compare(state, -2, -1, LUA_OPLT) : lua_toboolean(state, -1)) != 0;
        lua_settop(state, 3);
        return isLess;
    });
    for (lua_Integer target = 0; const lua_Integer position : order) {
        lua_rawgeti(state, 3, position);
        lua_rawseti(state, 1, ++target);
    }
    return 0;
}

/// Linear in the text's length, which Lua's own plain search is not.
int findPlain(lua_State* state)
{
    const std::string_view text = textAt(state, 1);
    const std::string_view wanted = textAt(state, 2);
    const auto size = static_cast<lua_Integer>(text.size());
    const lua_Integer given = std::max(luaL_optinteger(state, 3, 1), -size - 1);
    const lua_Integer start = std::max<lua_Integer>(given < 0 ? size + given + 1 : given, 1);
    const std::string_view rest = text.substr(static_cast<std::size_t>(std::min(start - 1, size)));
    const auto* found = start > size + 1
                            ? nullptr
                            : static_cast<const char*>(memmem(rest.data(), rest.size(), wanted.data(), wanted.size()));
    if (!found) {
        lua_pushnil(state);
        return 1;
    }
    lua_pushinteger(state, found - text.data() + 1);
    lua_pushinteger(state, found - text.data() + std::ssize(wanted));
    return 2;
}

int refusePatterns(lua_State* /*state*/)
{
    throw Error(
        "string patterns are not available, since they cannot be interrupted; string.find searches for plain text");
}

/// Calls the standard function that is the upvalue, after a look at the clock: one call can take milliseconds.
int callStandard(lua_State* state)
{
    Sandbox::of(state).checkLimits();
    return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

int repeatText(lua_State* state)
{
    const auto each =
        static_cast<double>(textAt(state, 1).size() + (lua_isnoneornil(state, 3) ? 0 : textAt(state, 3).size()));
    // Even repeating nothing takes a turn of the loop each time.
    if (std::max(each, 1.0) * static_cast<double>(luaL_checkinteger(state, 2)) > limits::stringSize)
        Sandbox::of(state).abandon("it made a string of more than " + std::to_string(limits::stringSize >> 20U) +
                                   " MiB, which is the limit");
    return callStandard(state);
}

int formatText(lua_State* state)
{
    const std::string_view format = textAt(state, 1);
    for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 1)) {
        at = std::min(format.find_first_not_of("-+ #0123456789.", at + 1), format.size());
        if (format.substr(at).starts_with('p'))
            throw Error("%p is not available, since addresses differ from run to run");
    }
    for (int argument = 2; argument <= lua_gettop(state); ++argument) {
        if (lua_istable(state, argument) || lua_isfunction(state, argument)) {
            pushText(state, displayText(state, argument));
            lua_replace(state, argument);
        }
    }
    return callStandard(state);
}

/// A table with a few far-apart keys can claim any length, which these functions would then walk.
int editList(lua_State* state)
{
    if (lua_istable(state, 1) && lua_rawlen(state, 1) > limits::memory)
        throw Error("that table has too many holes to be a list");
    return callStandard(state);
}

/// Copies the named parts of the library on top into a new table that takes its place.
void keepOnly(lua_State* state, std::initializer_list<const char*> names)
{
    lua_newtable(state);
    for (const char* name : names) {
        lua_getfield(state, -2, name);
        lua_setfield(state, -2, name);
    }
    lua_remove(state, -2);
}

void wrap(lua_State* state, std::initializer_list<const char*> names, lua_CFunction wrapper)
{
    for (const char* name : names) {
        lua_getfield(state, -1, name);
        lua_pushcclosure(state, wrapper, 1);
        lua_setfield(state, -2, name);
    }
}

void open(lua_State* state, lua_CFunction opener)
{
    lua_pushcfunction(state, opener);
    lua_call(state, 0, 1);
}

void install(lua_State* state, const char* name)
{
    makeReadOnly(state);
    lua_setfield(state, -2, name);
}

} // namespace

void pushStandardLibrary(lua_State* state, lua_CFunction random)
{
    open(state, luaopen_base);
    keepOnly(state, {"assert", "error", "ipairs", "select", "tonumber", "type"});
    wrap(state, {"pairs"}, callable<sortedPairs>);
    wrap(state, {"pcall"}, callable<protectedCall>);
    wrap(state, {"tostring"}, callable<toString>);
    wrap(state, {"random"}, random);

    open(state, luaopen_math);
    keepOnly(state, {"abs",  "acos", "asin", "atan", "ceil",       "cos",  "deg",        "exp",  "floor",
                     "fmod", "huge", "log",  "max",  "maxinteger", "min",  "mininteger", "modf", "pi",
                     "rad",  "sin",  "sqrt", "tan",  "tointeger",  "type", "ult"});
    wrap(state, {"random"}, random);
    install(state, "math");

    open(state, luaopen_table);
    keepOnly(state, {"concat", "insert", "pack", "remove", "unpack"});
    wrap(state, {"concat", "insert", "remove", "unpack"}, callable<editList>);
    wrap(state, {"sort"}, callable<stableSort>);
    install(state, "table");

    open(state, luaopen_utf8);
    keepOnly(state, {"char", "codepoint", "codes", "len", "offset"});
    wrap(state, {"codepoint", "len", "offset"}, callable<callStandard>);
    install(state, "utf8");

    open(state, luaopen_string);
    keepOnly(state, {"byte", "char", "format", "len", "lower", "rep", "reverse", "sub", "upper"});
    wrap(state, {"byte", "lower", "reverse", "upper"}, callable<callStandard>);
    wrap(state, {"find"}, callable<findPlain>);
    wrap(state, {"format"}, callable<formatText>);
    wrap(state, {"rep"}, callable<repeatText>);
    wrap(state, {"gmatch", "gsub", "match"}, callable<refusePatterns>);
    // The methods of strings must be these too.
    lua_pushstring(state, "");
    lua_getmetatable(state, -1);
    lua_pushvalue(state, -3);
    lua_setfield(state, -2, "__index");
    lua_pop(state, 2);
    install(state, "string");
}

void makeReadOnly(lua_State* state)
{
    lua_newtable(state);
    lua_newtable(state);
    lua_rotate(state, -3, -1);
    lua_setfield(state, -2, "__index");
    lua_pushcfunction(state, callable<refuseAssignment>);
    lua_setfield(state, -2, "__newindex");
    lua_setmetatable(state, -2);
}

std::string displayText(lua_State* state, int index)
{
    if (lua_istable(state, index) || lua_isfunction(state, index))
        return luaL_typename(state, index);
    luaL_tolstring(state, index, nullptr);
    std::string text(textAt(state, -1));
    lua_pop(state, 1);
    return text;
}

std::string cutToLine(std::string text)
{
    if (text.size() <= limits::lineSize)
        return text;
    return text.substr(0, limits::lineSize) + "… (cut at 1,000 bytes)";
}

} // namespace orrery::lua
