#include "plugins/lua/DrawFunctions.h"

#include "ecs/base/Text.h"
#include "plugins/lua/Interpreter.h"
#include "plugins/lua/Library.h"

#include <array>
#include <charconv>

namespace orrery::lua {
namespace {

using ShapeKind = DebugShape::Kind;

/// Each of x, y and z, or null where it is left out.
using Coordinates = std::array<Value, 3>;

constexpr std::array axisNames{"x", "y", "z"};

std::string argumentText(lua_State* state, int index)
{
    if (lua_isnone(state, index))
        return "missing";
    if (lua_islightuserdata(state, index))
        return "an entity";
    const std::string text = cutToLine(displayText(state, index));
    if (lua_istable(state, index) || lua_isfunction(state, index))
        return "a " + text;
    return lua_type(state, index) == LUA_TSTRING ? detail::inQuotes(text) : text;
}

[[noreturn]] void refuseArgument(lua_State* state, int index, const std::string& expected,
                                 const std::string& found = {})
{
    throw Error("draw." + std::string(textAt(state, lua_upvalueindex(1))) + ": argument " + std::to_string(index) +
                " must be " + expected + ", but is " + (found.empty() ? argumentText(state, index) : found));
}

Coordinates coordinatesInTable(lua_State* state, int index)
{
    Coordinates coordinates;
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
        lua_pushstring(state, axisNames[axis]);
        if (lua_rawget(state, index) == LUA_TNIL) {
            lua_pop(state, 1);
            lua_rawgeti(state, index, static_cast<lua_Integer>(axis) + 1);
        }
        if (lua_type(state, -1) == LUA_TNUMBER)
            coordinates[axis] = lua_tonumber(state, -1);
        else if (!lua_isnil(state, -1))
            coordinates[axis] = std::string(); // No number.
        lua_pop(state, 1);
    }
    return coordinates;
}

Coordinates coordinatesInValue(const Ref& value)
{
    const bool isList = value.type->isSequence() ||
                        (value.type->kind == Kind::Any && static_cast<const Value*>(value.data)->as<Value::List>());
    Coordinates coordinates;
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
        const std::array<std::string, 1> name{axisNames[axis]};
        if (!isList)
            coordinates[axis] = value.at(name).read();
        else if (axis < value.childCount())
            coordinates[axis] = value.child(axis).read();
    }
    return coordinates;
}

DebugShape::Point pointAt(lua_State* state, int index)
{
    constexpr const char* expected = "a point, such as {x = 1, y = 2} or {1, 2, 3}";
    if (!lua_istable(state, index) && lua_type(state, index) != LUA_TUSERDATA)
        refuseArgument(state, index, expected);
    // The only userdata that a script can hold are views.
    const Coordinates coordinates =
        lua_istable(state, index)
            ? coordinatesInTable(state, index)
            : coordinatesInValue(readWhole(state, *static_cast<View*>(lua_touserdata(state, index))));
    DebugShape::Point point{};
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
        if (const std::optional<double> number = coordinates[axis].toDouble())
            point[axis] = *number;
        else if (axis != 2 || !coordinates[axis].isNull())
            refuseArgument(state, index, expected, std::string("without a number for ") + axisNames[axis]);
    }
    return point;
}

std::optional<std::uint32_t> colorAt(lua_State* state, int index)
{
    if (lua_isnoneornil(state, index))
        return std::nullopt;
    if (lua_type(state, index) == LUA_TNUMBER) {
        int isWhole = 0;
        if (const lua_Integer number = lua_tointegerx(state, index, &isWhole);
            isWhole != 0 && number >= 0 && number <= 0xFFFFFF)
            return static_cast<std::uint32_t>(number);
    } else if (lua_type(state, index) == LUA_TSTRING) {
        const std::string_view text = textAt(state, index);
        const char* end = std::to_address(text.end());
        std::uint32_t color = 0;
        if (text.size() == 7 && text.front() == '#' && std::from_chars(&text[1], end, color, 16).ptr == end)
            return color;
    }
    refuseArgument(state, index, R"(a colour, such as 0xff8800 or "#ff8800")");
}

/// Its upvalues are its name and its kind.
int drawShape(lua_State* state)
{
    if (lua_istable(state, 1) && lua_getmetatable(state, 1) != 0)
        throw Error("call it with a dot, as in draw.line(a, b)");
    DebugShape shape{.kind = static_cast<ShapeKind>(lua_tointeger(state, lua_upvalueindex(2))),
                     .at = pointAt(state, 1)};
    if (shape.kind == ShapeKind::Sphere) {
        if (lua_type(state, 2) != LUA_TNUMBER)
            refuseArgument(state, 2, "a number");
        shape.extent[0] = lua_tonumber(state, 2);
    } else if (shape.kind == ShapeKind::Text) {
        if (lua_isnone(state, 2))
            refuseArgument(state, 2, "a text");
        Sandbox::of(state).checkLimits();
        shape.text = cutToLine(displayText(state, 2));
    } else {
        shape.extent = pointAt(state, 2);
    }
    shape.color = colorAt(state, 3);
    Interpreter::of(state).draw(std::move(shape));
    return 0;
}

} // namespace

void pushDrawFunctions(lua_State* state)
{
    lua_newtable(state);
    for (const auto& [name, kind] :
         {std::pair("line", ShapeKind::Line), std::pair("arrow", ShapeKind::Arrow), std::pair("box", ShapeKind::Box),
          std::pair("sphere", ShapeKind::Sphere), std::pair("text", ShapeKind::Text)}) {
        lua_pushstring(state, name);
        lua_pushinteger(state, static_cast<lua_Integer>(kind));
        lua_pushcclosure(state, callable<drawShape>, 2);
        lua_setfield(state, -2, name);
    }
}

} // namespace orrery::lua
