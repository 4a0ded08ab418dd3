#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace orrery {

using EntityIndex = std::uint32_t;

inline constexpr EntityIndex maxEntityIndex = (1U << 26U) - 1;

/// An index, counted from 1, and the number of times that index was freed before.
struct Entity {
    static constexpr EntityIndex placeholderBit = 1U << 31U;

    EntityIndex index = 0;
    std::uint32_t generation = 0;

    [[nodiscard]] constexpr bool isNull() const { return index == 0 && generation == 0; }

    /// Stands for a queued spawn. It is replaced by the real id in the commands queued with it, and nowhere else.
    [[nodiscard]] constexpr bool isPlaceholder() const { return (index & placeholderBit) != 0; }

    /// Stands for a reference in a file that led nowhere. WorldInfo keeps its original text.
    [[nodiscard]] constexpr bool isUnresolved() const { return index == 0 && generation != 0; }

    friend constexpr auto operator<=>(const Entity&, const Entity&) = default;
};

/// "12", "12v3", "new0" for a placeholder, or "null".
std::string toText(Entity entity);

/// Reads an id or a placeholder as `toText` writes it.
std::optional<Entity> parseEntity(std::string_view text);

} // namespace orrery
