#include "plugins/lua/WorldFunctions.h"

#include "ecs/base/Text.h"
#include "ecs/reflect/Convert.h"
#include "ecs/runtime/schedule/Commands.h"
#include "ecs/world/DataClasses.h"
#include "plugins/lua/Diagnostics.h"
#include "plugins/lua/DrawFunctions.h"
#include "plugins/lua/Interpreter.h"
#include "plugins/lua/Library.h"
#include "plugins/lua/Limits.h"

namespace orrery::lua {
namespace {

/// About what a queued command or an event takes besides its value.
constexpr std::size_t entryBytes = 192;

Registry& registryOf(lua_State* state)
{
    return Interpreter::of(state).run().registry;
}

/// Makes a method of `world`, whose arguments then start at 1.
template <int (*Function)(lua_State*)>
int method(lua_State* state)
{
    if (!lua_istable(state, 1) || lua_getmetatable(state, 1) == 0)
        throw Error("call it with a colon, as in world:spawn{...}");
    lua_pop(state, 1);
    lua_remove(state, 1);
    return Function(state);
}

TypeId componentNamed(lua_State* state, std::string_view name)
{
    const TypeId type = resolveComponent(registryOf(state).schema(), name);
    if (type <= intrinsic::extra && type != intrinsic::name && type != intrinsic::parent)
        throw Error(std::string(name) + " is not a component");
    return type;
}

Entity requiredEntity(lua_State* state, int index)
{
    const Entity entity = entityAt(state, index);
    if (entity.isNull())
        throw Error("expected an entity, found nil");
    return entity;
}

/// A name or a parent may be given as it is, without the table around it.
Box queuedValue(lua_State* state, int index, TypeId type, Placeholders placeholders, const Value* underneath = nullptr)
{
    const Schema& schema = registryOf(state).schema();
    const TypePtr& layout = schema[type].type;
    Interpreter::of(state).charge(entryBytes + layout->size +
                                  (layout->trivial || lua_istable(state, index) ? 0 : bytesIn(defaultValue(*layout))));
    return underPath(schema.displayName(type), [&] {
        if (lua_isnoneornil(state, index))
            return makeBox(layout);
        if (schema[type].role != Role::Intrinsic || lua_type(state, index) >= LUA_TTABLE)
            return boxAt(state, index, layout, placeholders, underneath);
        const Field& only = layout->fields.front();
        return makeBox(layout, Value::Object{{only.name, boxAt(state, index, only.type, placeholders).ref().read()}});
    });
}

void trace(lua_State* state, ScriptAccess::Kind kind, Entity entity, TypeId type, const Ref& value = {})
{
    const Interpreter& interpreter = Interpreter::of(state);
    if (Tracer* tracer = interpreter.tracer())
        tracer->add(
            {.kind = kind, .entity = entity, .type = type, .value = value.read(), .line = interpreter.currentLine()});
}

int spawnEntity(lua_State* state)
{
    const bool hasClass = lua_type(state, 1) == LUA_TSTRING;
    const int given = hasClass ? 2 : 1;
    lua_settop(state, given);
    std::set<std::string> names;
    if (!lua_isnil(state, given))
        luaL_checktype(state, given, LUA_TTABLE);
    for (lua_pushnil(state); lua_istable(state, given) && lua_next(state, given) != 0; lua_pop(state, 1))
        names.insert(displayText(state, -2));
    const Schema& schema = registryOf(state).schema();
    const Value ofClass =
        hasClass ? resolveClass(registryOf(state), textAt(state, 1)).components : Value(Value::Object());
    for (const auto& [name, fields] : *ofClass.as<Value::Object>()) {
        const Type& layout = *schema[schema.require(name)].type;
        Interpreter::of(state).charge(entryBytes + layout.size + bytesIn(fields) +
                                      (layout.trivial ? 0 : bytesIn(defaultValue(layout))));
    }
    std::vector<std::pair<TypeId, Box>> parts;
    for (const std::string& name : names) {
        const TypeId type = componentNamed(state, name);
        lua_getfield(state, given, name.c_str());
        parts.emplace_back(
            type, queuedValue(state, lua_gettop(state), type, Placeholders::Allowed, ofClass.find(schema[type].name)));
        lua_pop(state, 1);
    }
    Interpreter& interpreter = Interpreter::of(state);
    if (++interpreter.run().spawns > limits::spawns)
        interpreter.abandon("it spawned more than " + std::to_string(limits::spawns) +
                            " entities in one run, which is the limit");
    interpreter.charge(entryBytes);
    Commands commands(registryOf(state));
    const Entity entity = hasClass ? commands.spawnByName(textAt(state, 1)) : commands.spawn();
    trace(state, ScriptAccess::Kind::Spawn, entity, intrinsic::alive);
    for (auto& [type, value] : parts) {
        trace(state, ScriptAccess::Kind::Add, entity, type, value.ref());
        commands.addValue(entity, type, std::move(value));
    }
    pushEntity(state, entity);
    return 1;
}

int destroyEntity(lua_State* state)
{
    const Entity entity = requiredEntity(state, 1);
    Interpreter::of(state).charge(entryBytes);
    trace(state, ScriptAccess::Kind::Destroy, entity, intrinsic::alive);
    Commands(registryOf(state)).destroy(entity);
    return 0;
}

int addComponent(lua_State* state)
{
    const Entity entity = requiredEntity(state, 1);
    const TypeId type = componentNamed(state, textAt(state, 2));
    Box value = queuedValue(state, 3, type, Placeholders::Allowed);
    trace(state, ScriptAccess::Kind::Add, entity, type, value.ref());
    Commands(registryOf(state)).addValue(entity, type, std::move(value));
    return 0;
}

int removeComponent(lua_State* state)
{
    const Entity entity = requiredEntity(state, 1);
    const TypeId type = componentNamed(state, textAt(state, 2));
    Interpreter::of(state).charge(entryBytes);
    trace(state, ScriptAccess::Kind::Remove, entity, type);
    Commands(registryOf(state)).removeType(entity, type);
    return 0;
}

int getComponent(lua_State* state)
{
    const Entity entity = entityAt(state, 1);
    Interpreter::of(state).pushValueOf(componentNamed(state, textAt(state, 2)), entity);
    return 1;
}

int getResource(lua_State* state)
{
    Interpreter::of(state).pushValueOf(registryOf(state).schema().require(textAt(state, 1), Role::Resource), {});
    return 1;
}

/// Pushes a copy that Lua owns, so that it counts towards the memory limit.
template <class Item>
void pushArray(lua_State* state, const std::vector<Item>& items)
{
    std::ranges::uninitialized_copy(
        items, std::span(static_cast<Item*>(lua_newuserdatauv(state, items.size() * sizeof(Item), 0)), items.size()));
}

template <class Item>
std::span<const Item> arrayInUpvalue(lua_State* state, int number)
{
    return {static_cast<const Item*>(lua_touserdata(state, lua_upvalueindex(number))),
            lua_rawlen(state, lua_upvalueindex(number)) / sizeof(Item)};
}

/// For an iterator whose upvalues begin with how far it has come, and its items. Null at the end.
template <class Item>
const Item* takeItem(lua_State* state)
{
    const lua_Integer done = lua_tointeger(state, lua_upvalueindex(1));
    const std::span<const Item> items = arrayInUpvalue<Item>(state, 2);
    lua_pushinteger(state, done + 1);
    lua_replace(state, lua_upvalueindex(1));
    return done < std::ssize(items) ? &items[static_cast<std::size_t>(done)] : nullptr;
}

int nextMatch(lua_State* state)
{
    const auto* index = takeItem<EntityIndex>(state);
    if (!index)
        return 0;
    Interpreter& interpreter = Interpreter::of(state);
    const std::string_view text = textAt(state, lua_upvalueindex(3));
    const TextQuery& query = interpreter.compiled(text);
    const std::vector<Fetch>& fetches = query.fetches;
    const Entity entity = registryOf(state).entityAt(*index);
    if (Tracer* tracer = interpreter.tracer(); tracer && query.filter.asksRows())
        tracer->readConditions(fieldsInConditions(registryOf(state).schema(), text, query), entity,
                               interpreter.currentLine());
    luaL_checkstack(state, static_cast<int>(fetches.size()) + LUA_MINSTACK, nullptr);
    pushEntity(state, entity);
    for (const Fetch& fetch : fetches)
        interpreter.pushFetched(fetch, entity);
    return static_cast<int>(fetches.size()) + 1;
}

int loopOverQuery(lua_State* state)
{
    Interpreter& interpreter = Interpreter::of(state);
    interpreter.checkLimits();
    const Registry& world = registryOf(state);
    const TextQuery& query = interpreter.compiled(textAt(state, 1));
    for (const std::vector<TypeId>* types : {&query.fetched, &query.consulted}) {
        for (const TypeId type : *types)
            interpreter.requireReadable(type, false);
    }
    if (Tracer* tracer = interpreter.tracer())
        tracer->add({.kind = ScriptAccess::Kind::Query,
                     .entity = {},
                     .value = std::string(textAt(state, 1)),
                     .line = interpreter.currentLine()});
    std::vector<EntityIndex> rows;
    for (const RowSet& turn : query.inTurns(world, selectRows(world, query.filter)))
        std::ranges::copy(turn.indices(), std::back_inserter(rows));
    lua_pushinteger(state, 0);
    pushArray(state, rows);
    lua_pushvalue(state, 1);
    lua_pushcclosure(state, callable<nextMatch>, 3);
    return 1;
}

int raise(lua_State* state)
{
    const Entity entity = requiredEntity(state, 1);
    Registry& registry = registryOf(state);
    const TypeId type = registry.schema().require(textAt(state, 2), Role::Event);
    if (!Interpreter::of(state).declaresWrite(type))
        throw Error("cannot raise it: " + undeclaredWriteText(declaredName(registry.schema(), type)));
    Box value = queuedValue(state, 3, type, Placeholders::Refused);
    trace(state, ScriptAccess::Kind::Raise, entity, type, value.ref());
    raiseEvent(registry, entity, type, std::move(value));
    return 0;
}

int nextEvent(lua_State* state)
{
    const auto* event = takeItem<RaisedEvent>(state);
    if (!event)
        return 0;
    if (Tracer* tracer = Interpreter::of(state).tracer()) {
        tracer->noteRoot(event->value, event->entity, event->type, event->number);
        tracer->add({.kind = ScriptAccess::Kind::Test,
                     .entity = event->entity,
                     .type = event->type,
                     .value = true,
                     .event = event->number,
                     .line = Sandbox::of(state).currentLine()});
    }
    pushEntity(state, event->entity);
    // The view refuses to write.
    pushView(state, {&Interpreter::of(state).layoutOf(event->type), const_cast<void*>(event->value), Writing::Never});
    return 2;
}

int loopOverEvents(lua_State* state)
{
    Interpreter& interpreter = Interpreter::of(state);
    interpreter.checkLimits();
    const TypeId type = registryOf(state).schema().require(textAt(state, 1), Role::Event);
    const Entity only = entityAt(state, 2);
    interpreter.requireReadable(type, false);
    lua_pushinteger(state, 0);
    pushArray(state, interpreter.run().events(type, only));
    lua_pushcclosure(state, callable<nextEvent>, 2);
    return 1;
}

int getOfRow(lua_State* state)
{
    Interpreter& interpreter = Interpreter::of(state);
    const std::string_view name = textAt(state, 2);
    const Schema& schema = registryOf(state).schema();
    const std::optional<TextQuery>& query = interpreter.run().plan.query;
    // A term with a source goes by its text, as in row["Position(up)"].
    for (const Fetch& fetch : query ? std::span(query->fetches) : std::span<const Fetch>()) {
        if (!fetch.source.empty() && name == fieldText(schema.displayName(fetch.type), {}, fetch.source)) {
            interpreter.pushFetched(fetch, interpreter.entity());
            return 1;
        }
    }
    interpreter.pushValueOf(componentNamed(state, name), interpreter.entity());
    return 1;
}

int randomNumber(lua_State* state)
{
    RandomStream& stream = Interpreter::of(state).random();
    if (lua_gettop(state) == 0) {
        lua_pushnumber(state, RandomStream::fractionOf(stream.next()));
        return 1;
    }
    const lua_Integer low = lua_gettop(state) == 1 ? 1 : luaL_checkinteger(state, 1);
    const lua_Integer high = luaL_checkinteger(state, std::min(lua_gettop(state), 2));
    if (low > high)
        throw Error("random has no number from " + std::to_string(low) + " to " + std::to_string(high));
    const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    const std::uint64_t mask = span == 0 ? 0 : ~std::uint64_t{0} >> static_cast<unsigned>(std::countl_zero(span));
    std::uint64_t offset = stream.next() & mask;
    while (offset > span)
        offset = stream.next() & mask;
    offset += static_cast<std::uint64_t>(low);
    lua_pushinteger(state, static_cast<lua_Integer>(offset));
    return 1;
}

int printLine(lua_State* state)
{
    Sandbox::of(state).checkLimits();
    std::string line;
    for (int argument = 1; argument <= lua_gettop(state) && line.size() <= limits::lineSize; ++argument)
        line.append(argument == 1 ? "" : " ").append(displayText(state, argument));
    Interpreter::of(state).print(cutToLine(std::move(line)));
    return 0;
}

int unknownName(lua_State* state)
{
    const std::string name = displayText(state, 2);
    const Run& run = Interpreter::of(state).run();
    if (name == "frame") {
        lua_pushinteger(state, static_cast<lua_Integer>(run.context.frame));
        return 1;
    }
    const Schema& schema = run.registry.schema();
    if (!schema.candidates(name).empty())
        throw Error(name + " is not in the system's query; add it there, or use world:get");
    std::vector<std::string> known{"entity", "dt",     "frame", "world", "random", "print",
                                   "math",   "string", "table", "pairs", "ipairs", "draw"};
    for (const TypeId type : run.plan.reads)
        known.push_back(schema.displayName(type));
    throw Error("there is nothing named " + detail::inQuotes(name) + detail::suggestion(name, known));
}

int unknownDrawFunction(lua_State* state)
{
    throw Error("draw has line, arrow, box, sphere and text, but no " + detail::inQuotes(displayText(state, 2)));
}

void setFallback(lua_State* state, lua_CFunction index)
{
    lua_newtable(state);
    lua_pushcfunction(state, index);
    lua_setfield(state, -2, "__index");
    lua_setmetatable(state, -2);
}

} // namespace

void pushGlobals(lua_State* state)
{
    static constexpr auto methods = std::to_array<luaL_Reg>({{"spawn", callable<method<spawnEntity>>},
                                                             {"destroy", callable<method<destroyEntity>>},
                                                             {"add", callable<method<addComponent>>},
                                                             {"remove", callable<method<removeComponent>>},
                                                             {"get", callable<method<getComponent>>},
                                                             {"resource", callable<method<getResource>>},
                                                             {"query", callable<method<loopOverQuery>>},
                                                             {"raise", callable<method<raise>>},
                                                             {"events", callable<method<loopOverEvents>>},
                                                             {nullptr, nullptr}});
    pushStandardLibrary(state, callable<randomNumber>);
    lua_pushcfunction(state, callable<printLine>);
    lua_setfield(state, -2, "print");
    lua_newtable(state);
    luaL_setfuncs(state, methods.data(), 0);
    makeReadOnly(state);
    lua_setfield(state, -2, "world");
    pushDrawFunctions(state);
    setFallback(state, callable<unknownDrawFunction>);
    makeReadOnly(state);
    lua_setfield(state, -2, "draw");
    lua_newtable(state);
    setFallback(state, callable<getOfRow>);
    makeReadOnly(state);
    lua_setfield(state, -2, "row");
    setFallback(state, callable<unknownName>);
    makeReadOnly(state);
}

} // namespace orrery::lua
