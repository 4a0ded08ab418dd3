#pragma once

#include "ecs/runtime/Registry.h"

namespace orrery {

/// What the Input resource holds in one frame. Each of `inputKeys` has a bit, by its position.
struct InputState {
    std::uint64_t held = 0;
    std::uint64_t pressed = 0;
    float x = 0;
    float y = 0;

    /// Nothing is held in a world that has no Input.
    static InputState of(const WorldView& world);
    /// From the resource's fields, of which any may be left out. Throws PathError.
    static InputState fromFields(const Value& fields);
    /// 0 for a name that is no key's.
    static std::uint64_t bitOf(std::string_view key);

    /// False if the world has no Input, or has this already.
    bool giveTo(Registry& registry) const; // NOLINT(modernize-use-nodiscard): few callers care.

    friend bool operator==(const InputState&, const InputState&) = default;
};

} // namespace orrery
