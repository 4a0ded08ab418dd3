#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace orrery {

/// Something that a system drew, in the coordinates of the world. A flat game leaves z at 0.
struct DebugShape {
    /// These numbers are in people's files.
    enum class Kind : std::uint8_t { Line, Arrow, Box, Sphere, Text };
    using Point = std::array<double, 3>;

    Kind kind = Kind::Line;
    Point at = {};     ///< Where a line or an arrow starts; the centre of any other.
    Point extent = {}; ///< Where a line or an arrow ends; the whole size of a box; and first, the radius of a sphere.
    std::optional<std::uint32_t> color = {}; ///< 0xRRGGBB. Without one, it has its system's.
    std::string text = {};
    std::string system = {}; ///< Filled in when its system ends.

    friend bool operator==(const DebugShape&, const DebugShape&) = default;
};

} // namespace orrery
