#pragma once

#include "ecs/probe/orrery_probe.h"
#include "ecs/reflect/Type.h"

#include <string>
#include <vector>

namespace orrery::debuginfo {

struct Member;

/// What is recorded of a type, and where that lies in the game's memory.
struct Shape {
    Kind kind = Kind::Struct;     ///< An enum has that of its integer.
    std::string declaration = {}; ///< As JSON members.
    std::vector<orrery_part> parts = {};
    std::vector<Member> members; ///< Of a struct.
    std::size_t extent = 0;      ///< Where its last part ends, in the game.
    std::size_t size = 0;        ///< In Orrery, which limits it.
    std::size_t alignment = 1;
    int depth = 0;
    bool isOneInteger = false; ///< However deeply it is wrapped.

    [[nodiscard]] bool isEmpty() const { return parts.empty(); }
    /// The declarations of the members, as in `TypeLayout`.
    [[nodiscard]] std::string fields() const;
    [[nodiscard]] std::size_t recordedBits() const;
};

struct Member {
    std::string name;
    std::size_t offset = 0;
    Shape shape;
    std::string base = {}; ///< The class that it is inherited from, if any.
};

// Each of these is empty where Orrery would refuse the type.

/// For `Bool` to `F64`.
Shape numberShape(Kind kind);
Shape integerShape(std::size_t size, bool isSigned);
Shape enumShape(const Shape& integer, const std::vector<Constant>& constants);
Shape entityShape(std::size_t offset, std::size_t size);
Shape textShape(std::size_t size);
Shape bitFieldShape(Shape whole, unsigned firstBit, std::size_t bitCount);
Shape arrayShape(const Shape& element, std::size_t count, std::size_t stride);
/// Gives the members distinct names, and leaves out those that are empty or do not fit.
Shape structShape(std::vector<Member> members);

} // namespace orrery::debuginfo
