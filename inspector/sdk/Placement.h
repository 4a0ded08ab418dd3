#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace orrery {

/// Where a game keeps the places of its entities. Fields are spelled as in a query, such as "Transform.scale". It
/// serves every world that has the position; any other field may be empty, or missing from a world.
struct Placement {
    /// What a place is relative to.
    enum class Space : std::uint8_t {
        World,
        Parent,   ///< Under a parent that has no place, the engine works none out.
        Ancestor, ///< The nearest that has a place.
    };
    enum class Up : std::uint8_t { MinusY, Y, Z };

    /// One field with two or three numbers, or a matrix of 12 or 16 by columns; or else a field for each axis.
    std::vector<std::string> position;
    /// An angle from x towards y; angles about x, y and z, of which z is applied first; or a quaternion.
    std::string rotation = {};
    std::string scale = {}; ///< One number, or one for each axis.
    Space space = Space::World;
    Up up = Up::Y;
    bool inDegrees = false;

    /// Refers to the entity's parent, or lists its children, where the world's own hierarchy says nothing.
    std::string family = {};
    /// The matrix that the engine works out. It counts where the parent is missing, and for holders of `manual`.
    std::string global = {};
    std::string manual = {};

    /// Fields that give an entity its extent, read by the names of their parts. The first that it has counts.
    std::vector<std::string> shapes = {};
    std::vector<std::string> colors = {};
    bool colorsAreLinear = false;
    /// Components that only a flat game has, in which z orders the layers.
    std::vector<std::string> flatSigns = {};

    friend bool operator==(const Placement&, const Placement&) = default;
};

} // namespace orrery
