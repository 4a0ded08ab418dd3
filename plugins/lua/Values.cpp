// Views of live values, and entities.

#include "plugins/lua/Values.h"

#include "ecs/base/Named.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/reflect/Convert.h"
#include "ecs/world/EntityNames.h"
#include "plugins/lua/Diagnostics.h"
#include "plugins/lua/Interpreter.h"
#include "plugins/lua/Library.h"
#include "plugins/lua/Limits.h"

#include <cmath>

namespace orrery::lua {
namespace {

constexpr const char* viewMetatable = "component";

View& viewAt(lua_State* state)
{
    return *static_cast<View*>(lua_touserdata(state, 1));
}

const Value* treeIn(const Ref& value)
{
    return value.type->kind == Kind::Any ? static_cast<const Value*>(value.data) : nullptr;
}

bool isList(const Ref& value)
{
    return value.type->isSequence() || (treeIn(value) && treeIn(value)->as<Value::List>());
}

bool hasParts(const Ref& value)
{
    return value.type->kind == Kind::Struct || isList(value) || (treeIn(value) && treeIn(value)->as<Value::Object>());
}

/// Views lead only to values that are not const.
void* writable(const Ref& value)
{
    return const_cast<void*>(value.data);
}

/// As the script would spell it.
std::string nameOf(lua_State* state, const View& view, bool withKey)
{
    std::string name = Interpreter::of(state).run().registry.schema().displayName(view.layout->id);
    Ref part{view.layout->type.get(), view.root};
    for (const std::uint32_t step : std::span(view.steps).first(view.depth)) {
        name += isList(part) ? '[' + std::to_string(step + 1) + ']' : '.' + part.childName(step);
        part = part.child(step);
    }
    if (!withKey)
        return name;
    return lua_type(state, 2) == LUA_TSTRING ? name + '.' + displayText(state, 2)
                                             : name + '[' + displayText(state, 2) + ']';
}

/// Of the part that the key names. Throws for a struct's missing field, which is always a mistake.
std::optional<std::size_t> positionOfKey(lua_State* state, const View& view, const Ref& whole)
{
    if (isList(whole)) {
        const lua_Integer position = lua_type(state, 2) == LUA_TNUMBER ? lua_tointeger(state, 2) : 0;
        return position >= 1 && std::cmp_less_equal(position, whole.childCount())
                   ? std::optional(static_cast<std::size_t>(position - 1))
                   : std::nullopt;
    }
    const std::string key = displayText(state, 2);
    for (std::size_t i = 0; i < whole.childCount(); ++i) {
        if (whole.childName(i) == key)
            return i;
    }
    if (treeIn(whole))
        return std::nullopt;
    throw Error(nameOf(state, view, false) + " has no field " + detail::inQuotes(key) +
                detail::suggestion(key, detail::namesOf(whole.type->fields)));
}

void pushLeaf(lua_State* state, const Value& value)
{
    if (const auto* integer = value.as<std::int64_t>())
        lua_pushinteger(state, *integer);
    else if (value.isInteger())
        throw Error(numberText(value) + " is larger than Lua's integers");
    else if (const std::optional<double> real = value.toDouble())
        lua_pushnumber(state, *real);
    else if (const auto* truth = value.as<bool>())
        lua_pushboolean(state, *truth ? 1 : 0);
    else if (const auto* text = value.as<std::string>())
        pushText(state, *text);
    else
        pushEntity(state, value.as<Entity>() ? *value.as<Entity>() : Entity());
}

void followReplacements(lua_State* state, View& view)
{
    static const Layout tree{{}, primitiveType(Kind::Any)};
    std::deque<Replacement>& replacements = Interpreter::of(state).replacements();
    while (view.depth != 0 && view.replacementsSeen < replacements.size()) {
        auto& [place, old] = replacements[view.replacementsSeen++];
        if (place.root != view.root || place.depth > view.depth ||
            !std::equal(place.steps.begin(), place.steps.begin() + place.depth, view.steps.begin()))
            continue;
        std::ranges::rotate(view.steps, view.steps.begin() + place.depth);
        view = {&tree,
                &old,
                Writing::Replaced,
                static_cast<std::uint8_t>(view.depth - place.depth),
                view.steps,
                replacements.size()};
    }
}

int getPart(lua_State* state)
{
    const Ref whole = resolve(state, viewAt(state));
    View view = viewAt(state);
    const std::optional<std::size_t> position = positionOfKey(state, view, whole);
    if (!position || !hasParts(whole.child(*position))) {
        if (Tracer* tracer = Interpreter::of(state).tracer())
            tracer->read(view, position, Sandbox::of(state).currentLine());
        pushLeaf(state, position ? whole.child(*position).read() : Value());
        return 1;
    }
    if (view.depth == View::deepest)
        throw Error(nameOf(state, view, true) + " lies more than " + std::to_string(View::deepest) + " levels deep");
    view.steps[view.depth++] = static_cast<std::uint32_t>(*position);
    view.replacementsSeen = Interpreter::of(state).replacements().size();
    pushView(state, view);
    return 1;
}

void replaceValue(const Ref& target, Box value)
{
    detail::destroyValues(*target.type, writable(target));
    detail::moveValue(*target.type, writable(target), value.data());
}

/// A list grows by one at its end, and shrinks there when given nil.
void resize(lua_State* state, const Ref& list, bool grows)
{
    const std::size_t size = list.childCount();
    if (list.type->kind == Kind::Array || lua_tointeger(state, 2) != static_cast<lua_Integer>(size) + (grows ? 1 : 0))
        throw Error("there is no such element; it has " + std::to_string(size));
    if (size >= limits::partsOfAValue)
        Sandbox::of(state).abandon("it made a list of more than " + std::to_string(limits::partsOfAValue) +
                                   " elements, which is the limit");
    Interpreter::of(state).charge(grows ? sizeof(Value) + (treeIn(list) ? 0 : list.type->element->size) : 0);
    Value whole = list.read();
    Value::List& elements = *whole.as<Value::List>();
    if (grows)
        elements.push_back(
            boxAt(state, 3, treeIn(list) ? primitiveType(Kind::Any) : list.type->element, Placeholders::Refused)
                .ref()
                .read());
    else
        elements.pop_back();
    replaceValue(list, makeBox(std::make_shared<const Type>(*list.type), whole));
}

void assign(lua_State* state, const Ref& whole, std::optional<std::size_t> position)
{
    const bool isNil = lua_isnil(state, 3);
    if (isList(whole) &&
        (!position || (isNil && *position + 1 == whole.childCount() && whole.type->kind != Kind::Array))) {
        if (position || !isNil)
            resize(state, whole, !position);
    } else if (treeIn(whole)) {
        Value fresh = boxAt(state, 3, primitiveType(Kind::Any), Placeholders::Refused).ref().read();
        const Box key = boxAt(state, 2, primitiveType(position ? Kind::Any : Kind::String), Placeholders::Refused);
        auto& tree = *static_cast<Value*>(writable(position ? whole.child(*position) : whole));
        (position ? tree : tree[*key.ref().read().as<std::string>()]) = std::move(fresh);
    } else if (position) {
        const TypePtr& type = isList(whole) ? whole.type->element : whole.type->fields[*position].type;
        replaceValue(whole.child(*position), boxAt(state, 3, type, Placeholders::Refused));
    }
}

int setPart(lua_State* state)
{
    View& view = viewAt(state);
    const Ref whole = resolve(state, view);
    if (view.writing == Writing::Replaced)
        throw Error("that value has been replaced or removed, so writing to it would change nothing");
    const Schema& schema = Interpreter::of(state).run().registry.schema();
    const std::optional<std::size_t> position = positionOfKey(state, view, whole);
    const std::string name = nameOf(state, view, true);
    if (view.writing == Writing::Undeclared)
        throw Error("cannot write " + name + ": " + undeclaredWriteText(declaredName(schema, view.layout->id)));
    if (view.writing == Writing::NotInBatches)
        throw Error("cannot write " + name +
                    " from a batch, which has only its own rows; set the batch size to 0, or raise an event");
    if (view.writing == Writing::Inherited)
        throw Error("cannot write " + name + ": it is inherited, so that would change every instance; " +
                    "world:add gives this entity one of its own");
    if (view.writing == Writing::Never)
        throw Error("cannot write " + name + ": an event stays as it was raised");
    const bool replacesParts = position && view.depth < View::deepest && hasParts(whole.child(*position));
    Replacement replacement{view, replacesParts ? whole.child(*position).read() : Value()};
    // An element that comes or goes is a write of its list.
    Tracer* tracer = Interpreter::of(state).tracer();
    const auto noteWrite =
        tracer ? tracer->beginWrite(view, isList(whole) && lua_isnil(state, 3) ? std::nullopt : position,
                                    Sandbox::of(state).currentLine())
               : nullptr;
    underPath(name, [&] { assign(state, whole, position); });
    if (noteWrite)
        noteWrite();
    if (replacesParts) {
        replacement.place.steps[replacement.place.depth++] = static_cast<std::uint32_t>(*position);
        Interpreter::of(state).keepReplaced(std::move(replacement));
    }
    return 0;
}

const Layout::Number* numberNamed(lua_State* state, const View& view)
{
    const void* key = view.depth == 0 ? lua_topointer(state, 2) : nullptr;
    const auto found = std::ranges::find(view.layout->numbers, key, &Layout::Number::name);
    return found == view.layout->numbers.end() ? nullptr : &*found;
}

template <class T>
T& numberIn(const View& view, const Layout::Number& field)
{
    return *static_cast<T*>(detail::offsetBy(view.root, field.offset));
}

// These two are nearly all that a typical script does, so the commonest fields have a short way.

int getField(lua_State* state)
{
    const View& view = viewAt(state);
    const Layout::Number* field = numberNamed(state, view);
    if (!field)
        return callable<getPart>(state);
    if (field->kind == Kind::I32)
        lua_pushinteger(state, numberIn<std::int32_t>(view, *field));
    else
        lua_pushnumber(state,
                       field->kind == Kind::F32 ? numberIn<float>(view, *field) : numberIn<double>(view, *field));
    return 1;
}

int setField(lua_State* state)
{
    const View& view = viewAt(state);
    const Layout::Number* field =
        view.writing == Writing::Allowed && lua_type(state, 3) == LUA_TNUMBER ? numberNamed(state, view) : nullptr;
    const double number = lua_tonumber(state, 3);
    if (field && field->kind == Kind::F64)
        numberIn<double>(view, *field) = number;
    else if (field && field->kind == Kind::F32 && std::abs(number) <= std::numeric_limits<float>::max())
        numberIn<float>(view, *field) = static_cast<float>(number);
    else if (field && field->kind == Kind::I32 && std::abs(number) <= std::numeric_limits<std::int32_t>::max() &&
             number == std::trunc(number))
        numberIn<std::int32_t>(view, *field) = static_cast<std::int32_t>(number);
    else
        return callable<setPart>(state);
    return 0;
}

int countParts(lua_State* state)
{
    lua_pushinteger(state, static_cast<lua_Integer>(readWhole(state, viewAt(state)).childCount()));
    return 1;
}

int listKeys(lua_State* state)
{
    const Ref whole = readWhole(state, viewAt(state));
    Sandbox::of(state).checkLimits();
    std::vector<std::string> names;
    for (std::size_t i = 0; !isList(whole) && i < whole.childCount(); ++i)
        names.push_back(whole.childName(i));
    std::ranges::sort(names);
    lua_newtable(state);
    for (lua_Integer key = 1; std::cmp_less_equal(key, whole.childCount()); ++key) {
        if (names.empty())
            lua_pushinteger(state, key);
        else
            pushText(state, names[static_cast<std::size_t>(key - 1)]);
        lua_rawseti(state, -2, key);
    }
    return 1;
}

int viewText(lua_State* state)
{
    Sandbox::of(state).checkLimits();
    const WorldView& world = Interpreter::of(state).run().registry;
    const auto spell = [&world](Entity entity) { return idText(world, entity); };
    pushText(state, toJson(readWhole(state, viewAt(state)).read(), spell, OddBytes::SpellOut));
    return 1;
}

int entityProperty(lua_State* state)
{
    const Interpreter& interpreter = Interpreter::of(state);
    const Registry& world = interpreter.run().registry;
    const Entity entity = entityAt(state, 1);
    const std::string key = displayText(state, 2);
    if (key == "name")
        interpreter.requireReadable(intrinsic::name, entity == interpreter.entity());
    if (key == "id")
        pushLeaf(state, idText(world, entity));
    else if (key == "name")
        pushLeaf(state, world.nameOf(entity).empty() ? Value() : Value(std::string(world.nameOf(entity))));
    else if (key == "parent")
        pushLeaf(state, world.parentOf(entity));
    else if (key == "alive")
        pushLeaf(state, world.isAlive(entity));
    else
        throw Error("an entity has an id, a name, a parent and alive, but no " + detail::inQuotes(key) +
                    "; for a component, use world:get");
    if (Tracer* tracer = interpreter.tracer(); tracer && key == "alive") {
        tracer->test(entity, intrinsic::alive, world.isAlive(entity), interpreter.currentLine());
    } else if (tracer && key != "id") {
        const TypeId type = key == "name" ? intrinsic::name : intrinsic::parent;
        const FieldPath path{world.schema()[type].type->fields.front().name};
        tracer->add({.entity = entity,
                     .type = type,
                     .path = path,
                     .value = world.valueOf(entity, type).at(path).read(),
                     .line = interpreter.currentLine()});
    }
    return 1;
}

int entityText(lua_State* state)
{
    pushText(state, '#' + idText(Interpreter::of(state).run().registry, entityAt(state, 1)));
    return 1;
}

int entityIsLess(lua_State* state)
{
    lua_pushboolean(state, entityAt(state, 1) < entityAt(state, 2) ? 1 : 0);
    return 1;
}

} // namespace

Layout makeLayout(lua_State* state, TypeId id, TypePtr type)
{
    Layout layout{id, std::move(type)};
    if (Interpreter::of(state).tracer())
        return layout; // The short way tells nobody.
    for (const Field& field : layout.type->fields) {
        if (!field.type->isReal() && field.type->kind != Kind::I32)
            continue;
        // As a key of the registry the string stays, so its address keeps meaning this name.
        lua_getfield(state, LUA_REGISTRYINDEX, "fieldNames");
        pushText(state, field.name);
        lua_pushvalue(state, -1);
        if (lua_rawget(state, -3) == LUA_TNIL) {
            lua_copy(state, -2, -1);
            lua_pushvalue(state, -1);
            lua_pushvalue(state, -1);
            lua_rawset(state, -5);
        }
        layout.numbers.push_back({lua_topointer(state, -1), field.offset, field.type->kind});
        lua_pop(state, 3);
    }
    return layout;
}

void registerValueTypes(lua_State* state)
{
    static constexpr auto ofViews = std::to_array<luaL_Reg>({{"__index", getField},
                                                             {"__newindex", setField},
                                                             {"__len", callable<countParts>},
                                                             {"__keys", callable<listKeys>},
                                                             {"__tostring", callable<viewText>},
                                                             {nullptr, nullptr}});
    static constexpr auto ofEntities = std::to_array<luaL_Reg>({{"__index", callable<entityProperty>},
                                                                {"__tostring", callable<entityText>},
                                                                {"__lt", callable<entityIsLess>},
                                                                {nullptr, nullptr}});
    luaL_newmetatable(state, viewMetatable);
    luaL_setfuncs(state, ofViews.data(), 0);
    lua_pushlightuserdata(state, nullptr);
    luaL_newmetatable(state, "entity");
    luaL_setfuncs(state, ofEntities.data(), 0);
    lua_setmetatable(state, -2);
    lua_newtable(state);
    lua_setfield(state, LUA_REGISTRYINDEX, "fieldNames");
    lua_pop(state, 2);
}

View& pushView(lua_State* state, const View& view)
{
    auto* pushed = new (lua_newuserdatauv(state, sizeof(View), 0)) View(view);
    luaL_setmetatable(state, viewMetatable);
    return *pushed;
}

Ref resolve(lua_State* state, View& view)
{
    followReplacements(state, view);
    Ref part{view.layout->type.get(), view.root};
    for (const std::uint32_t step : std::span(view.steps).first(view.depth)) {
        if (step >= part.childCount() || !hasParts(part.child(step)))
            throw Error("that element has been removed or replaced");
        part = part.child(step);
    }
    return part;
}

Ref readWhole(lua_State* state, View& view)
{
    const Ref whole = resolve(state, view);
    if (Tracer* tracer = Interpreter::of(state).tracer())
        tracer->read(view, std::nullopt, Sandbox::of(state).currentLine());
    return whole;
}

} // namespace orrery::lua
