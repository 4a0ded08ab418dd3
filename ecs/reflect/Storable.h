#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace orrery {

enum class Use : std::uint8_t { Read, Write };

/// Any C++ type can be a component, a resource or an event, with no base class.
template <class T>
concept Storable = std::is_object_v<T> && !std::is_array_v<T> && std::same_as<T, std::remove_cv_t<T>>;

/// A type that is only present or absent, with no value to write.
template <class T>
concept Tag = std::is_empty_v<T> && std::is_trivially_copyable_v<T>;

namespace detail {

/// What asking for T gives access to.
template <class T>
using Accessed = std::conditional_t<Tag<T>, const T, T>;

template <class T>
inline constexpr Use useOf = std::is_const_v<Accessed<T>> ? Use::Read : Use::Write;

} // namespace detail
} // namespace orrery
