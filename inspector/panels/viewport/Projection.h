#pragma once

#include "ecs/query/FieldRef.h"

namespace orrery {

/// A part of a component that holds two or more numbers, and so may be a position.
struct VectorField {
    FieldRef field;
    std::vector<std::string> axes; ///< Its first two or three numbers.

    friend bool operator==(const VectorField&, const VectorField&) = default;
};

/// Those most likely to be positions come first. Untyped values are judged by the first entity that has one.
std::vector<VectorField> vectorFields(const WorldView& world);

/// Which two numbers place an entity in the viewport.
struct Projection {
    enum class Plane : std::uint8_t { XY, XZ, ZY };

    FieldRef across;
    FieldRef down;
    bool isFlipped = false; ///< The second number grows upwards.

    static Projection of(const VectorField& vector, Plane plane, bool isFlipped);

    /// One for each type called Position, or else one for the likeliest field, in the plane where it spreads most.
    static std::vector<Projection> automatic(const WorldView& world);

    friend bool operator==(const Projection&, const Projection&) = default;
};

} // namespace orrery
