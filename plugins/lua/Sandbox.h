#pragma once

#include "ecs/base/Error.h"

#include <lua.hpp>

#include <chrono>
#include <memory>
#include <optional>
#include <string>

namespace orrery::lua {

/// A Lua state with limits on its time and memory. It has no libraries until they are put in.
/// Lua's C++ build unwinds with exceptions, so destructors run.
class Sandbox {
public:
    Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    virtual ~Sandbox() = default;

    static Sandbox& of(lua_State* state) { return **static_cast<Sandbox**>(lua_getextraspace(state)); }

    [[nodiscard]] lua_State* state() const { return m_state.get(); }

    /// Pushes the chunk, or else a message. It takes text only, never bytecode.
    bool load(const std::string& source);

    /// Throws once the row has had its time, or the run is to end. Slow C++ functions call it as they go.
    void checkLimits();

    /// Fails in a way that the script's `pcall` cannot catch.
    [[noreturn]] void abandon(std::string reason);

    /// Why the script was stopped for good; empty for an ordinary error.
    [[nodiscard]] const std::string& abandonment() const { return m_abandonment; }

    /// Call with the status of a protected call that failed. Running out of memory or stack is for good too.
    void noteFailure(int status);

    /// Of the innermost function of the script, or where it was abandoned.
    [[nodiscard]] int currentLine() const;

protected:
    /// Counting instructions halves the speed, and code that cannot run for long needs none of it.
    void beginRun(bool countingInstructions, bool hookingLines);
    void beginRow() { m_checksInRow = 0; }

    virtual void checkRun() {}
    virtual void atLine(int /*line*/) {}

private:
    [[nodiscard]] bool checksOften() const;
    static void* allocate(void* self, void* block, std::size_t oldSize, std::size_t size);
    static void hook(lua_State* state, lua_Debug* event);

    std::size_t m_bytes = 0;
    bool m_refusedString = false;
    int m_refusedLine = 0;
    std::size_t m_checksInRow = 0;
    std::chrono::steady_clock::time_point m_rowStart;
    std::string m_abandonment;
    int m_abandonedLine = 0;
    std::unique_ptr<lua_State, decltype(&lua_close)> m_state{nullptr, lua_close};
};

/// Makes a function callable from Lua, with its exceptions as Lua errors.
template <int (*Function)(lua_State*)>
int callable(lua_State* state)
{
    try {
        return Function(state);
    } catch (const std::exception& error) {
        lua_pushstring(state, error.what());
    }
    return lua_error(state);
}

/// Takes any Lua string as it is. The value must be one.
inline std::string_view textAt(lua_State* state, int index)
{
    std::size_t size = 0;
    const char* bytes = luaL_checklstring(state, index, &size);
    return {bytes, size};
}

inline void pushText(lua_State* state, std::string_view text)
{
    lua_pushlstring(state, text.data(), text.size());
}

} // namespace orrery::lua
