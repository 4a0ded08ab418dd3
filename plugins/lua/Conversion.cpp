// From Lua's values to the world's.

#include "ecs/json/JsonWriter.h"
#include "ecs/reflect/Convert.h"
#include "plugins/lua/Interpreter.h"
#include "plugins/lua/Library.h"
#include "plugins/lua/Limits.h"

#include <cmath>

namespace orrery::lua {
namespace {

void requireShallow(std::size_t depth)
{
    if (depth > limits::nesting)
        throw Error("the value is nested more than " + std::to_string(limits::nesting) +
                    " deep; does it contain itself?");
}

class ValueMaker {
public:
    ValueMaker(lua_State* state, Placeholders placeholders) : m_state(state), m_placeholders(placeholders) {}

    std::size_t bytes = 0;

    /// `type` says how to take an empty table, and may be null.
    Value at(int index, const Type* type, std::size_t depth)
    {
        requireShallow(depth);
        if (++m_parts > limits::partsOfAValue)
            Sandbox::of(m_state).abandon("it stored a value of more than " + std::to_string(limits::partsOfAValue) +
                                         " parts, which is the limit");
        switch (lua_type(m_state, index)) {
        case LUA_TNIL:
        case LUA_TNONE:
            return {};
        case LUA_TBOOLEAN:
            return type && type->isTag() && lua_toboolean(m_state, index) != 0
                       ? Value()
                       : Value(lua_toboolean(m_state, index) != 0);
        case LUA_TNUMBER:
            return number(index, type);
        case LUA_TSTRING:
            return text(index);
        case LUA_TLIGHTUSERDATA:
            return entity(index, type);
        case LUA_TUSERDATA:
            return counted(readWhole(m_state, *static_cast<View*>(lua_touserdata(m_state, index))).read(), depth);
        case LUA_TTABLE:
            return table(lua_absindex(m_state, index), type, depth);
        default:
            throw Error("a function cannot be stored in the world");
        }
    }

private:
    [[nodiscard]] Value number(int index, const Type* type) const
    {
        if (lua_isinteger(m_state, index) != 0)
            return lua_tointeger(m_state, index);
        const double real = lua_tonumber(m_state, index);
        // A world file cannot tell 2.0 from 2 in an `any` field, and a run that goes on from one must not differ.
        if ((!type || type->kind == Kind::Any) && real == std::trunc(real) && std::abs(real) < 0x1p53)
            return static_cast<std::int64_t>(real);
        // A number that is too small for a float becomes 0, as it would in C++.
        const bool isSingle = type && type->kind == Kind::F32 && std::abs(real) <= std::numeric_limits<float>::max();
        return isSingle ? Value(static_cast<float>(real)) : Value(real);
    }

    Value text(int index)
    {
        Value value = counted(std::string(textAt(m_state, index)));
        if (std::ranges::any_of(*value.as<std::string>(),
                                [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; }))
            toJson(value); // Throws unless it is UTF-8, which a world file needs.
        return value;
    }

    [[nodiscard]] Entity entity(int index, const Type* type) const
    {
        const Entity id = entityAt(m_state, index);
        if (id.isPlaceholder() && (m_placeholders == Placeholders::Refused || !type || type->kind != Kind::Entity))
            throw Error("a queued entity has no id yet; store it in an entity field, with world:add or world:spawn");
        return id;
    }

    Value counted(Value value, std::size_t depth = 0)
    {
        bytes += bytesIn(value, depth);
        if (bytes > limits::memory)
            Sandbox::of(m_state).abandon("it stored a value of more than " + std::to_string(limits::memory >> 20U) +
                                         " MiB, which is the limit");
        return value;
    }

    Value table(int index, const Type* type, std::size_t depth)
    {
        luaL_checkstack(m_state, 4, nullptr);
        std::vector<std::string> names;
        std::size_t numbered = 0;
        for (lua_pushnil(m_state); lua_next(m_state, index) != 0; lua_pop(m_state, 1)) {
            if (lua_type(m_state, -2) == LUA_TSTRING)
                names.push_back(*text(-2).as<std::string>());
            else
                ++numbered;
        }
        if (numbered != 0 && !names.empty())
            throw Error("a table that is stored has either names or positions, not both");
        if (numbered != 0 || (names.empty() && type && (type->isSequence() || type->kind == Kind::Flags)))
            return list(index, numbered, type && type->isSequence() ? type->element.get() : nullptr, depth);
        if (type && type->kind == Kind::Struct) {
            bytes += type->size;
            counted(type->trivial ? Value() : defaultValue(*type)); // What is left out takes room too.
        }
        std::ranges::sort(names);
        Value::Object members;
        for (std::string& name : names) {
            const Field* field = type ? type->field(name) : nullptr;
            pushText(m_state, name);
            lua_rawget(m_state, index);
            Value member = underPath(name, [&] { return at(-1, field ? field->type.get() : nullptr, depth + 1); });
            members.emplace_back(std::move(name), std::move(member));
            lua_pop(m_state, 1);
        }
        return members;
    }

    Value list(int index, std::size_t size, const Type* element, std::size_t depth)
    {
        Value::List elements;
        for (std::size_t position = 1; position <= size; ++position) {
            if (lua_rawgeti(m_state, index, static_cast<lua_Integer>(position)) == LUA_TNIL)
                throw Error("a list that is stored counts from 1 and has no holes");
            elements.push_back(at(-1, element, depth + 1));
            lua_pop(m_state, 1);
        }
        bytes += size * sizeof(Value);
        return elements;
    }

    lua_State* m_state;
    Placeholders m_placeholders;
    std::size_t m_parts = 0;
};

Value describeWithin(lua_State* state, int index, int& room, int depth)
{
    index = lua_absindex(state, index);
    if (lua_type(state, index) == LUA_TSTRING)
        return std::string(textAt(state, index));
    if (!lua_istable(state, index)) {
        try {
            return lua_isfunction(state, index)
                       ? Value("function")
                       : ValueMaker(state, Placeholders::Allowed).at(index, primitiveType(Kind::Entity).get(), 0);
        } catch (const Error& error) {
            return error.what();
        }
    }
    Value::Object members;
    luaL_checkstack(state, 4, nullptr);
    for (lua_pushnil(state); lua_next(state, index) != 0; lua_pop(state, 1)) {
        if (--room < 0 || depth > 4) {
            members.emplace_back("…", "and more");
            lua_pop(state, 2);
            break;
        }
        std::string key = displayText(state, -2);
        members.emplace_back(std::move(key), describeWithin(state, -1, room, depth + 1));
    }
    const auto order = [](const auto& member) {
        return std::pair(parseNumber(member.first).value_or(Value()).toDouble(), member.first);
    };
    std::ranges::sort(members, {}, order);
    return members;
}

} // namespace

Entity entityAt(lua_State* state, int index)
{
    if (!lua_isnoneornil(state, index) && !lua_islightuserdata(state, index))
        throw Error(std::string("expected an entity, found a ") + luaL_typename(state, index));
    return std::bit_cast<Entity>(lua_touserdata(state, index));
}

std::size_t bytesIn(const Value& value, std::size_t depth)
{
    requireShallow(depth);
    std::size_t bytes = value.as<std::string>() ? value.as<std::string>()->size() : 0;
    if (const auto* list = value.as<Value::List>()) {
        for (const Value& element : *list)
            bytes += sizeof(Value) + bytesIn(element, depth + 1);
    }
    if (const auto* object = value.as<Value::Object>()) {
        for (const auto& [name, member] : *object)
            bytes += sizeof(Value) + name.size() + bytesIn(member, depth + 1);
    }
    return bytes;
}

Box boxAt(lua_State* state, int index, const TypePtr& type, Placeholders placeholders, const Value* underneath)
{
    ValueMaker maker(state, placeholders);
    const Value value = maker.at(index, type.get(), 0);
    if (maker.bytes != 0)
        Interpreter::of(state).charge(maker.bytes);
    ConvertHooks hooks;
    hooks.entity = [](const Value& given) -> Entity {
        throw Error("expected an entity, found " + describeValue(given));
    };
    return makeBox(type, underneath ? overlaid(*underneath, value) : value, hooks);
}

Value describe(lua_State* state, int index)
{
    int room = 2000;
    return describeWithin(state, index, room, 0);
}

} // namespace orrery::lua
