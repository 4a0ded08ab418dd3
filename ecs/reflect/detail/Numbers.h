#pragma once

#include "ecs/reflect/Type.h"

#include <cstring>

namespace orrery::detail {

/// Calls `use` with a zero of the C++ type behind a numeric kind.
template <class Use>
auto withNumberType(Kind kind, Use use)
{
    switch (kind) {
    case Kind::I8:
        return use(std::int8_t{});
    case Kind::I16:
        return use(std::int16_t{});
    case Kind::I32:
        return use(std::int32_t{});
    case Kind::I64:
        return use(std::int64_t{});
    case Kind::U8:
        return use(std::uint8_t{});
    case Kind::U16:
        return use(std::uint16_t{});
    case Kind::U32:
        return use(std::uint32_t{});
    case Kind::U64:
        return use(std::uint64_t{});
    case Kind::F32:
        return use(float{});
    default:
        return use(double{});
    }
}

/// Copies bytes, because the object may be an enum or another integer type of the same width.
template <class T>
T loadNumber(const void* source)
{
    T number{};
    std::memcpy(&number, source, sizeof number);
    return number;
}

template <class T>
void storeNumber(void* target, T number)
{
    std::memcpy(target, &number, sizeof number);
}

inline std::uint64_t integerBits(const Value& integer)
{
    const auto* small = integer.as<std::int64_t>();
    return small ? static_cast<std::uint64_t>(*small) : std::get<std::uint64_t>(integer.variant());
}

/// Drops the sign extension beyond the width of an integer type.
inline std::uint64_t withinWidth(const Type& type, std::uint64_t bits)
{
    return bits & (~std::uint64_t{0} >> (64 - (8 * type.size)));
}

} // namespace orrery::detail
