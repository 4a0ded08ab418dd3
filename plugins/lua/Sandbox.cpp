#include "plugins/lua/Sandbox.h"

#include "plugins/lua/Limits.h"

#include <cstdlib>

namespace orrery::lua {
namespace {

constexpr int instructionsPerCheck = 200;

/// One instruction can take milliseconds on a string beyond this size, so a state that has made one checks more often.
constexpr std::size_t slowStringSize = 4096;
constexpr int instructionsPerCheckWithSlowStrings = 10;

} // namespace

Sandbox::Sandbox()
{
    m_state.reset(lua_newstate(allocate, this));
    if (!m_state)
        throw std::bad_alloc();
    *static_cast<Sandbox**>(lua_getextraspace(state())) = this;
}

bool Sandbox::load(const std::string& source) // NOLINT(readability-make-member-function-const): it changes the state.
{
    return luaL_loadbufferx(state(), source.data(), source.size(), "=script", "t") == LUA_OK;
}

void Sandbox::checkLimits()
{
    if (!m_abandonment.empty())
        throw Error(m_abandonment);
    checkRun();
    // Most rows end before their first check, and so never read the clock.
    if (++m_checksInRow == 1)
        m_rowStart = std::chrono::steady_clock::now();
    else if (std::chrono::steady_clock::now() - m_rowStart > limits::rowTime)
        abandon("it ran for more than " + std::to_string(limits::rowTime.count()) +
                " second on one row, which is the limit");
}

void Sandbox::abandon(std::string reason)
{
    m_abandonedLine = currentLine();
    m_abandonment = std::move(reason);
    throw Error(m_abandonment);
}

void Sandbox::noteFailure(int status)
{
    if (!m_abandonment.empty())
        return;
    const std::string_view message = lua_type(state(), -1) == LUA_TSTRING ? textAt(state(), -1) : "";
    if (status == LUA_ERRMEM || (message == "not enough memory" && m_refusedLine != 0)) {
        m_abandonment = m_refusedString ? "it made a string of more than " + std::to_string(limits::stringSize >> 20U) +
                                              " MiB, which is the limit"
                                        : "it needed more than " + std::to_string(limits::memory >> 20U) +
                                              " MiB, which is the limit";
        m_abandonedLine = m_refusedLine;
    } else if (status == LUA_ERRERR || message.find("stack overflow") != std::string_view::npos) {
        m_abandonment = "its calls went deeper than Lua's stack allows, which is the limit";
    }
}

int Sandbox::currentLine() const
{
    if (m_abandonedLine != 0)
        return m_abandonedLine;
    lua_Debug frame{};
    for (int level = 0; m_state && lua_getstack(state(), level, &frame) != 0; ++level) {
        if (lua_getinfo(state(), "l", &frame) != 0 && frame.currentline > 0)
            return frame.currentline - 1;
    }
    return 0;
}

void Sandbox::beginRun(bool countingInstructions, bool hookingLines)
{
    m_abandonment.clear();
    m_abandonedLine = 0;
    m_refusedLine = 0;
    lua_sethook(state(), hook, (countingInstructions ? LUA_MASKCOUNT : 0) + (hookingLines ? LUA_MASKLINE : 0),
                instructionsPerCheck);
}

bool Sandbox::checksOften() const
{
    return lua_gethookcount(state()) == instructionsPerCheckWithSlowStrings;
}

void* Sandbox::allocate(void* self, void* block, std::size_t oldSize, std::size_t size)
{
    auto& sandbox = *static_cast<Sandbox*>(self);
    // For a new block, Lua passes the kind of object in place of the old size.
    constexpr std::size_t stringHeader = 32;
    const bool isLongString = !block && oldSize == LUA_TSTRING && size > limits::stringSize + stringHeader;
    const std::size_t held = block ? oldSize : 0;
    if (isLongString || (size > held && sandbox.m_bytes + (size - held) > limits::memory)) {
        sandbox.m_refusedString = isLongString;
        sandbox.m_refusedLine = sandbox.currentLine();
        return nullptr;
    }
    if (!block && oldSize == LUA_TSTRING && size > slowStringSize && sandbox.m_state && !sandbox.checksOften())
        lua_sethook(sandbox.state(), hook, lua_gethookmask(sandbox.state()) | LUA_MASKCOUNT,
                    instructionsPerCheckWithSlowStrings);
    void* result = nullptr;
    if (size == 0)
        std::free(block);
    else if (result = std::realloc(block, size); !result)
        return nullptr;
    sandbox.m_bytes = sandbox.m_bytes - held + size;
    return result;
}

void Sandbox::hook(lua_State* state, lua_Debug* event)
{
    try {
        if (event->event == LUA_HOOKLINE)
            of(state).atLine(event->currentline - 1);
        else
            of(state).checkLimits();
        return;
    } catch (const std::exception& error) {
        lua_pushstring(state, error.what());
    }
    lua_error(state);
}

} // namespace orrery::lua
