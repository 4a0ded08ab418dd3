#pragma once

#include "ecs/reflect/Box.h"
#include "ecs/world/Schema.h"
#include "plugins/lua/Sandbox.h"

/// The world's values as scripts see them.
namespace orrery::lua {

/// One type, with its numeric fields ready to be found by the address of their interned names.
struct Layout {
    struct Number {
        const void* name = nullptr;
        std::size_t offset = 0;
        Kind kind = Kind::F32;
    };

    TypeId id = {};
    TypePtr type;
    std::vector<Number> numbers = {};
};

Layout makeLayout(lua_State* state, TypeId id, TypePtr type);

enum class Writing : std::uint8_t { Allowed, Undeclared, NotInBatches, Never, Replaced, Inherited };

/// A part of a live value. It holds the way there rather than an address, since a list may move its elements.
struct View {
    static constexpr std::size_t deepest = 12;

    const Layout* layout = nullptr;
    void* root = nullptr;
    Writing writing = Writing::Never;
    std::uint8_t depth = 0;
    std::array<std::uint32_t, deepest> steps{};
    std::size_t replacementsSeen = 0;
};

/// A struct or list that a script has overwritten or removed. Older views of it go on showing this, as they would a
/// table, so that swapping two elements works.
struct Replacement {
    View place;
    Value old;
};

/// Sets up the metatables of views and entities.
void registerValueTypes(lua_State* state);

View& pushView(lua_State* state, const View& view);

/// An id is a light userdata, so that equal ids are equal keys. A null one is nil.
inline void pushEntity(lua_State* state, Entity entity)
{
    static_assert(sizeof(void*) == sizeof(Entity));
    if (entity.isNull())
        lua_pushnil(state);
    else
        lua_pushlightuserdata(state, std::bit_cast<void*>(entity));
}

/// Takes nil as no entity, and throws for anything else that is not one.
Entity entityAt(lua_State* state, int index);

/// Whether a value may refer to entities that are only queued.
enum class Placeholders : std::uint8_t { Refused, Allowed };

/// Throws for whatever does not fit the type. Fields that are left out come from `underneath`, or take their defaults.
Box boxAt(lua_State* state, int index, const TypePtr& type, Placeholders placeholders,
          const Value* underneath = nullptr);

/// About what its strings and lists take. Throws if it is nested too deeply.
std::size_t bytesIn(const Value& value, std::size_t depth = 0);

/// Any value, for showing in a debugger. It never throws for the value's sake, and marks what it leaves out.
Value describe(lua_State* state, int index);

/// What a view leads to now. Throws if that has gone.
Ref resolve(lua_State* state, View& view);
/// Likewise, for a script that takes it whole.
Ref readWhole(lua_State* state, View& view);

} // namespace orrery::lua
