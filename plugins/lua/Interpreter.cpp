#include "plugins/lua/Interpreter.h"

#include "ecs/world/EntityNames.h"
#include "ecs/world/Prefabs.h"
#include "plugins/lua/Diagnostics.h"
#include "plugins/lua/Limits.h"
#include "plugins/lua/WorldFunctions.h"

#include <clocale>

namespace orrery::lua {
namespace {

// The bottom of the stack while rows run. The variables' views follow.
constexpr int chunkIndex = 1;
constexpr int globalsIndex = 2;
constexpr int firstSlotIndex = 3;

/// Lua prints and compares by the locale, and a world must not depend on its user's.
class PlainLocale {
public:
    PlainLocale() : m_outer(uselocale(plain())) {}
    PlainLocale(const PlainLocale&) = delete;
    PlainLocale& operator=(const PlainLocale&) = delete;
    ~PlainLocale() { uselocale(m_outer); }

private:
    static locale_t plain()
    {
        static locale_t locale = newlocale(LC_ALL_MASK, "C", nullptr);
        return locale;
    }

    locale_t m_outer;
};

struct Rows {
    const RowSet* set;
    RowRange range;
};

int beginStatement(lua_State* state)
{
    Interpreter::of(state).tracer()->beginStatement(static_cast<std::size_t>(lua_tointeger(state, 1)));
    return lua_gettop(state) - 1;
}

int setUpState(lua_State* state)
{
    if (Interpreter::of(state).tracer())
        lua_register(state, "step", callable<beginStatement>);
    registerValueTypes(state);
    pushGlobals(state);
    lua_setfield(state, LUA_REGISTRYINDEX, "globals");
    return 0;
}

} // namespace

Interpreter::Interpreter(const RowListener& listener)
    : m_tracer(listener ? std::make_unique<Tracer>(listener) : nullptr)
{
    lua_pushcfunction(state(), callable<setUpState>);
    if (lua_pcall(state(), 0, 0, 0) != LUA_OK)
        throw Error("Lua could not be started: " + std::string(textAt(state(), -1)));
}

void Interpreter::runRows(Run& shared, const RowSet* rows, RowRange range)
{
    const PlainLocale locale;
    m_run = &shared;
    m_entity = {};
    m_failedLine = 0;
    m_yields = false;
    m_columns.clear();
    m_queries.clear();
    if (shared.isFollowed) {
        const auto batch = std::ranges::find(shared.batches, range.first, &RowRange::first) - shared.batches.begin();
        m_place = {shared.context.info.name,
                   0,
                   {},
                   shared.isBatched ? static_cast<std::size_t>(batch) : 0,
                   std::max<std::size_t>(shared.batches.size(), 1),
                   true,
                   true};
    }
    beginRun(shared.plan.mayRunLong, shared.isFollowed);
    Rows chosen{rows, range};
    lua_settop(state(), 0);
    lua_pushcfunction(state(), noteLine);
    lua_pushcfunction(state(), callable<runProtected>);
    lua_pushlightuserdata(state(), &chosen);
    const int status = lua_pcall(state(), 1, 0, 1);
    if (m_tracer)
        m_tracer->endRow();
    if (m_printed != 0)
        shared.addLog(std::exchange(m_log, {}), std::exchange(m_printed, 0));
    if (m_drawn != 0)
        shared.addShapes(std::exchange(m_shapes, {}), std::exchange(m_drawn, 0));
    if (status == LUA_OK || m_yields)
        return;

    noteFailure(status);
    ScriptProblem problem{abandonment()};
    if (!problem.message.empty())
        shared.isAbandoned = true;
    else if (lua_type(state(), -1) == LUA_TSTRING || lua_type(state(), -1) == LUA_TNUMBER)
        problem = problemFrom(std::string(textAt(state(), -1)));
    else
        problem.message = std::string("it raised a ") + luaL_typename(state(), -1) + " as an error";
    problem.line = currentLine() != 0 ? currentLine() : std::max(m_failedLine, problem.line);
    problem.handler = shared.handler;
    lua_settop(state(), 0);
    if (!abandonment().empty())
        lua_gc(state(), LUA_GCCOLLECT);
    // Another batch may be writing names just now.
    const bool readsNames = !declaresWrite(intrinsic::name);
    std::string label = m_entity.isNull() ? "" : '#' + idText(shared.registry, m_entity);
    if (readsNames && !shared.registry.nameOf(m_entity).empty())
        label = std::string(shared.registry.nameOf(m_entity)) + " (" + label + ')';
    throw Error(failureText(problem, label));
}

RandomStream& Interpreter::random()
{
    if (!m_random)
        m_random = m_run->random.stream(m_entity);
    return *m_random;
}

void Interpreter::print(std::string text)
{
    if (++m_printed <= limits::printedLines)
        m_log.push_back({m_run->context.info.name, m_entity, std::move(text)});
}

void Interpreter::draw(DebugShape shape)
{
    if (++m_drawn <= limits::drawnShapes)
        m_shapes.push_back({m_entity, std::move(shape)});
}

void Interpreter::charge(std::size_t bytes)
{
    if (m_run->queuedBytes.fetch_add(bytes) + bytes > limits::queuedBytes)
        abandon("it put more than " + std::to_string(limits::queuedBytes >> 20U) +
                " MiB into the world in one run, which is the limit");
    checkLimits();
}

void Interpreter::requireReadable(TypeId type, bool onOwnRow) const
{
    const Schema& schema = m_run->registry.schema();
    const Access& access = m_run->context.info.access;
    if (type != intrinsic::parent && !access.allows(schema, type, Use::Read))
        throw Error(declaredName(schema, type) + " is not named in the script, so it must be among the system's reads");
    const auto overlaps = [&](TypeId written) { return schema.overlap(type, written); };
    if (m_run->isBatched && !onOwnRow && schema[type].role != Role::Resource &&
        std::ranges::any_of(access.writes, overlaps)) {
        throw Error("other batches are writing " + schema.displayName(type) +
                    ", so only this row's can be read; set the batch size to 0");
    }
}

bool Interpreter::declaresWrite(TypeId type) const
{
    return std::ranges::any_of(m_run->plan.writes,
                               [&](TypeId written) { return m_run->registry.schema().isA(type, written); });
}

void Interpreter::pushValueOf(TypeId type, Entity owner)
{
    const Registry& world = m_run->registry;
    const bool onOwnRow = owner == m_entity && !owner.isNull();
    requireReadable(type, onOwnRow);
    if (world.schema()[type].role == Role::Resource || (world.isAlive(owner) && world.actualType(type, owner.index))) {
        pushHeld({type, owner.index}, onOwnRow, false);
        return;
    }
    const std::vector<InheritedComponent> inherited = world.schema()[type].meaning == Meaning::Inherited
                                                          ? inheritedComponents(world, owner)
                                                          : std::vector<InheritedComponent>();
    if (const auto found = std::ranges::find(inherited, type, &InheritedComponent::type); found != inherited.end())
        pushHeld({type, found->from.index}, false, true);
    else
        pushAbsent(type, owner);
}

void Interpreter::pushFetched(const Fetch& fetch, Entity match)
{
    if (const std::optional<Held> held = fetch.at(m_run->registry, match.index)) {
        const bool isAnothers = held->index != match.index && held->index != 0;
        pushHeld(*held, held->index == m_entity.index && held->index != 0, isAnothers && fetch.source.empty());
    } else {
        pushAbsent(fetch.type, match);
    }
}

void Interpreter::pushAbsent(TypeId type, Entity owner)
{
    lua_pushnil(state());
    if (m_tracer && currentLine() != 0 && (!owner.isNull() || m_run->registry.schema()[type].role == Role::Resource))
        m_tracer->test(owner, type, false, currentLine());
}

void Interpreter::pushHeld(Held held, bool onOwnRow, bool isInherited)
{
    requireReadable(held.type, onOwnRow);
    const Writing writing = isInherited ? Writing::Inherited : writingOf(held.type, onOwnRow);
    const Use use = writing == Writing::Allowed ? Use::Write : Use::Read;
    const ColumnAccess& values = m_columns.try_emplace({held.type, use}, m_run->registry, held.type, use).first->second;
    const ColumnAccess::Found found = values.find(held.index);
    if (!found.value) {
        pushAbsent(held.type, {});
        return;
    }
    pushView(state(), {&layoutOf(found.type), found.value, writing});
    if (!m_tracer)
        return;
    const Entity holder = held.index == 0 ? Entity() : m_run->registry.entityAt(held.index);
    m_tracer->noteRoot(found.value, holder, found.type);
    if (const int line = currentLine(); line != 0)
        m_tracer->test(holder, found.type, true, line);
}

void Interpreter::keepReplaced(Replacement replacement)
{
    m_replacedBytes += sizeof(Replacement) + bytesIn(replacement.old);
    if (m_replacedBytes > limits::memory)
        abandon("it overwrote more than " + std::to_string(limits::memory >> 20U) +
                " MiB of structs and lists in one row, which is the limit");
    m_replacements.push_back(std::move(replacement));
    if (m_tracer)
        m_tracer->noteReplaced(&m_replacements.back().old, m_replacements.back().place);
}

const Layout& Interpreter::layoutOf(TypeId type)
{
    Layout& layout = m_layouts[type];
    if (const TypePtr& current = m_run->registry.schema()[type].type; layout.type != current)
        layout = makeLayout(state(), type, current);
    return layout;
}

const TextQuery& Interpreter::compiled(std::string_view text)
{
    if (text.size() > limits::queryText)
        throw Error("a query in a script has at most " + std::to_string(limits::queryText) +
                    " bytes, since it cannot be interrupted");
    constexpr std::size_t mostKept = 64;
    if (const auto found = m_queries.find(text); found != m_queries.end())
        return found->second;
    if (m_queries.size() == mostKept)
        m_queries.clear();
    return m_queries.emplace(text, compileQuery(m_run->registry, text)).first->second;
}

void Interpreter::checkRun()
{
    if (m_run->isAbandoned.load(std::memory_order_relaxed)) {
        m_yields = true;
        abandon("another batch has failed");
    }
    const Schedule& schedule = m_run->registry.schedule();
    if (schedule.isInterrupted() && schedule.now() - m_run->start > limits::stopGrace)
        abandon("it was stopped");
}

void Interpreter::atLine(int line)
{
    if (line == 0)
        return;
    m_place.line = line;
    m_place.entity = m_entity;
    if (m_run->registry.schedule().scriptDebugger()->stopsAt(m_place)) {
        if (!pauseScript(m_run->context, m_place, locals()))
            abandon("it was stopped");
        beginRow(); // The pause was not the script's time.
    }
    m_place.beginsRow = false;
    m_place.beginsBatch = false;
}

int Interpreter::runProtected(lua_State* state)
{
    const Rows rows = *static_cast<const Rows*>(lua_touserdata(state, 1));
    lua_settop(state, 0);
    of(state).runEach(rows.set, rows.range);
    return 0;
}

int Interpreter::noteLine(lua_State* state)
{
    of(state).m_failedLine = of(state).currentLine();
    return 1;
}

void Interpreter::pushChunk()
{
    if (m_loadedSource != m_run->plan.source) {
        if (!load(m_run->plan.source))
            lua_error(state());
        lua_setfield(state(), LUA_REGISTRYINDEX, "chunk");
        m_loadedSource = m_run->plan.source;
    }
    lua_getfield(state(), LUA_REGISTRYINDEX, "chunk");
}

std::vector<Interpreter::Slot> Interpreter::pushSlots()
{
    const std::vector<Plan::Variable>& variables = m_run->plan.variables;
    luaL_checkstack(state(), (2 * static_cast<int>(variables.size())) + LUA_MINSTACK, nullptr);
    std::vector<Slot> slots;
    slots.reserve(variables.size());
    for (const Plan::Variable& variable : variables) {
        const bool isResource = m_run->registry.schema()[variable.type].role == Role::Resource;
        const Writing writing = writingOf(variable.type, !isResource);
        slots.push_back(
            {ColumnAccess(m_run->registry, variable.type, writing == Writing::Allowed ? Use::Write : Use::Read),
             &pushView(state(), {nullptr, nullptr, writing}), isResource,
             variable.elsewhere ? &*variable.elsewhere : nullptr});
    }
    return slots;
}

void Interpreter::runEach(const RowSet* rows, RowRange range)
{
    pushChunk();
    lua_getfield(state(), LUA_REGISTRYINDEX, "globals");
    std::vector<Slot> slots = pushSlots();
    const EntityTable& entities = m_run->registry.resource<EntityTable>();
    if (rows)
        rows->forEach(range, [&](EntityIndex index) { callRow(slots, entities.at(index)); });
    else
        callRow(slots, {});
}

void Interpreter::callRow(std::span<Slot> slots, Entity entity)
{
    lua_State* lua = state();
    m_entity = entity;
    m_random.reset();
    if (std::exchange(m_replacedBytes, 0) != 0)
        m_replacements.clear();
    m_place.beginsRow = true;
    beginRow();
    checkRun();
    if (m_tracer) {
        m_tracer->endRow();
        m_tracer->beginRow(m_run->registry, m_run->plan, entity);
    }
    lua_pushvalue(lua, chunkIndex);
    lua_pushvalue(lua, globalsIndex);
    pushEntity(lua, entity);
    lua_pushnumber(lua, m_run->dt);
    int index = firstSlotIndex;
    for (Slot& slot : slots) {
        if (slot.elsewhere) {
            pushFetched(*slot.elsewhere, entity);
            ++index;
            continue;
        }
        const ColumnAccess::Found found = slot.values.find(slot.isResource ? 0 : entity.index);
        if (found.value && slot.type != found.type) {
            slot.view->layout = &layoutOf(found.type);
            slot.type = found.type;
        }
        slot.view->root = found.value;
        if (m_tracer)
            m_tracer->noteRoot(found.value, slot.isResource ? Entity() : entity, found.type);
        if (found.value)
            lua_pushvalue(lua, index);
        else
            lua_pushnil(lua);
        ++index;
    }
    lua_call(lua, index, 0);
}

Writing Interpreter::writingOf(TypeId type, bool onOwnRow) const
{
    if (!declaresWrite(type))
        return Writing::Undeclared;
    return m_run->isBatched && !onOwnRow ? Writing::NotInBatches : Writing::Allowed;
}

Value::Object Interpreter::locals()
{
    // The innermost function's come first, and hide those of the same name further out.
    Value found = Value::Object();
    lua_Debug frame{};
    constexpr int deepest = 20;
    for (int level = 0; level < deepest && lua_getstack(state(), level, &frame) != 0; ++level) {
        Value own = Value::Object();
        for (int number = 1; const char* name = lua_getlocal(state(), &frame, number); ++number) {
            if (*name != '(' && std::string_view(name) != "_ENV" && !found.find(name))
                own[name] = describe(state(), -1);
            lua_pop(state(), 1);
        }
        std::ranges::move(*own.as<Value::Object>(), std::back_inserter(*found.as<Value::Object>()));
    }
    return std::move(*found.as<Value::Object>());
}

} // namespace orrery::lua
