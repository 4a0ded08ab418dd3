#pragma once

#include "ecs/reflect/Copyable.h"
#include "ecs/reflect/Type.h"

#include <new>

/// Constructing, copying, comparing and destroying values that are known only by their Type.
namespace orrery::detail {

struct AlignedDelete {
    std::size_t alignment = 1;
    void operator()(std::byte* bytes) const { ::operator delete(bytes, std::align_val_t(alignment)); }
};
using AlignedBytes = std::unique_ptr<std::byte, AlignedDelete>;

/// Uninitialised room for `count` values.
AlignedBytes allocateValues(const Type& type, std::size_t count);

void constructValue(const Type& type, void* target);
void destroyValues(const Type& type, void* first, std::size_t count = 1) noexcept;
void copyValues(const Type& type, void* target, const void* source, std::size_t count = 1);
void moveValue(const Type& type, void* target, void* source);

/// What to make of a part that is not reflected, and cannot be compared as bytes.
enum class Unseen : std::uint8_t {
    Differs,
    IsSame,
    NeedsProof, ///< It is the same, and so are bytes that may be padding.
};

/// Bit for bit.
bool identicalValues(const Type& type, const void* left, const void* right, std::size_t count = 1,
                     Unseen unseen = Unseen::Differs);

inline void* offsetBy(void* base, std::size_t bytes)
{
    return static_cast<std::byte*>(base) + bytes;
}

inline const void* offsetBy(const void* base, std::size_t bytes)
{
    return static_cast<const std::byte*>(base) + bytes;
}

/// How a list is held when no C++ type stands behind it.
struct RuntimeList {
    AlignedBytes elements;
    std::size_t size = 0;
};
const ListAccess& runtimeListAccess();

template <class T>
inline constexpr NativeLifetime nativeLifetime = [] {
    NativeLifetime lifetime;
    if constexpr (std::is_default_constructible_v<T>)
        lifetime.construct = [](void* target) { new (target) T(); };
    if constexpr (isCopyable<T>)
        lifetime.copy = [](void* target, const void* source) { new (target) T(*static_cast<const T*>(source)); };
    if constexpr (std::is_move_constructible_v<T>)
        lifetime.move = [](void* target, void* source) { new (target) T(std::move(*static_cast<T*>(source))); };
    if constexpr (!std::is_abstract_v<T>)
        lifetime.destroy = [](void* target) { std::destroy_at(static_cast<T*>(target)); };
    return lifetime;
}();

} // namespace orrery::detail
