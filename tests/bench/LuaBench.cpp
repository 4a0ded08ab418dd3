// A Lua system against a bare Lua loop that does the same to the same kind of userdata.

#include "ecs/Ecs.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/sdk/Catalog.h"
#include "tests/bench/Targets.h"

#include <lauxlib.h>
#include <lua.h>

#include <thread>

namespace orrery::bench {
namespace {

constexpr std::size_t scriptedRows = 200'000;
constexpr const char* movement = "Position.x = Position.x + Speed.x * dt  Position.y = Position.y + Speed.y * dt";

struct Speed {
    float x = 0;
    float y = 0;
};
ORRERY_REFLECT(Speed, x, y)

/// No limits, no checks and no world: the userdata are made beforehand and wait in two tables.
class BareLua {
public:
    explicit BareLua(std::size_t rows) : m_state(luaL_newstate(), lua_close)
    {
        lua_State* state = m_state.get();
        luaL_newmetatable(state, "pair");
        lua_pushcfunction(state, readField);
        lua_setfield(state, -2, "__index");
        lua_pushcfunction(state, writeField);
        lua_setfield(state, -2, "__newindex");
        lua_settop(state, 0);
        const std::string loop = std::string("local positions, speeds, dt = ...  for i = 1, #positions do local "
                                             "Position, Speed = positions[i], speeds[i] ") +
                                 movement + " end";
        if (luaL_loadstring(state, loop.c_str()) != LUA_OK)
            throw Error(lua_tostring(state, -1));
        pushPairs(rows, {0, 0});
        pushPairs(rows, {1, 2});
    }

    void runFrame()
    {
        for (const int index : {1, 2, 3})
            lua_pushvalue(m_state.get(), index);
        lua_pushnumber(m_state.get(), Time().dt);
        lua_call(m_state.get(), 3, 0);
    }

    [[nodiscard]] float lastY() const
    {
        lua_rawgeti(m_state.get(), 2, static_cast<lua_Integer>(lua_rawlen(m_state.get(), 2)));
        const float y = static_cast<const Speed*>(lua_touserdata(m_state.get(), -1))->y;
        lua_pop(m_state.get(), 1);
        return y;
    }

private:
    static float& field(lua_State* state)
    {
        auto& pair = *static_cast<Speed*>(lua_touserdata(state, 1));
        return *lua_tostring(state, 2) == 'x' ? pair.x : pair.y;
    }

    static int readField(lua_State* state)
    {
        lua_pushnumber(state, field(state));
        return 1;
    }

    static int writeField(lua_State* state)
    {
        field(state) = static_cast<float>(lua_tonumber(state, 3));
        return 0;
    }

    void pushPairs(std::size_t rows, Speed value)
    {
        lua_createtable(m_state.get(), static_cast<int>(rows), 0);
        for (std::size_t i = 1; i <= rows; ++i) {
            new (lua_newuserdatauv(m_state.get(), sizeof(Speed), 0)) Speed(value);
            luaL_setmetatable(m_state.get(), "pair");
            lua_rawseti(m_state.get(), -2, static_cast<lua_Integer>(i));
        }
    }

    std::unique_ptr<lua_State, void (*)(lua_State*)> m_state;
};

std::unique_ptr<Registry> scriptedMovers(unsigned threads)
{
    Catalog catalog;
    fillCatalog(catalog);
    auto registry = std::make_unique<Registry>();
    registry->schedule().setExecutor(makeExecutor(threads));
    for (std::size_t i = 0; i < scriptedRows; ++i)
        registry->spawn(Position(), Speed{1, 2});
    ScriptDefinition script;
    script.query = "Position, Speed";
    script.writes = {"Position"};
    script.body = movement;
    registry->schedule().add("Move", catalog.host({}).makeSystem(script.entry("lua"))).inBatchesOf(5000);
    return registry;
}

double secondsFor(const std::function<void()>& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void luaMovement(benchmark::State& state)
{
    const std::unique_ptr<Registry> oneThread = scriptedMovers(1);
    const std::unique_ptr<Registry> twoThreads = scriptedMovers(2);
    BareLua whole(scriptedRows);
    BareLua firstHalf(scriptedRows / 2);
    BareLua secondHalf(scriptedRows / 2);
    std::array<double, 4> seconds{};
    while (state.KeepRunning()) {
        seconds[0] += secondsFor([&] { oneThread->schedule().runFrame(); });
        seconds[1] += secondsFor([&] { twoThreads->schedule().runFrame(); });
        seconds[2] += secondsFor([&] { whole.runFrame(); });
        seconds[3] += secondsFor([&] {
            const std::jthread other([&] { firstHalf.runFrame(); });
            secondHalf.runFrame();
        });
    }
    for (Registry* registry : {oneThread.get(), twoThreads.get()}) {
        for (auto [position] : registry->query<const Position>()) {
            if (position.y != whole.lastY() || position.y != firstHalf.lastY())
                throw Error("The Lua system and the bare loop disagree.");
        }
    }
    state.counters["toBare"] = seconds[0] / seconds[2];
    state.counters["speedUpShare"] = (seconds[0] / seconds[1]) / (seconds[2] / seconds[3]);
}
BENCHMARK(luaMovement)->Iterations(8)->Repetitions(9);

std::vector<Target> luaTargets()
{
    return {{"Lua movement system, to a bare Lua loop", "luaMovement.toBare", {}, 1.5},
            {"Its speed-up on two threads, to that of two bare Lua states",
             "luaMovement.speedUpShare",
             {},
             0.85,
             Target::Bound::AtLeast}};
}

const Section luaSection(6, "Scripts", luaTargets);

} // namespace
} // namespace orrery::bench
