#pragma once

#include "inspector/sdk/Placement.h"

#include <optional>

namespace orrery {

enum class Figure : std::uint8_t { Point, Box, Sphere, Cylinder, Capsule, Cone };

/// What the user has chosen for the viewport to draw. Fields are spelled as in a query, with the full names of their
/// types. An empty one leaves the matter to the viewport.
struct ViewChoice {
    /// Only its parts from the position to the family count. Empty to leave them to the viewport.
    std::optional<Placement> placement = {};

    std::optional<Figure> shape = {}; ///< For every entity.
    std::string shapeField = {};      ///< One that describes a shape, or any other: each of its values then gets one.
    std::string sizeField = {};       ///< A number, or one for each axis.
    double sizeFactor = 1;
    std::string colorField = {}; ///< A colour, a number, a tag, or anything else with a few values.
    std::string labelField = {};
    std::string arrowField = {}; ///< Two or three numbers, or a reference.
    double arrowFactor = 1;
    std::string lineField = {}; ///< A line goes to each entity that it refers to.
    bool hasParentLines = false;

    friend bool operator==(const ViewChoice&, const ViewChoice&) = default;
};

/// It leaves everything to the viewport.
inline const ViewChoice noChoice;

} // namespace orrery
