#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <variant>

namespace orrery {

/// Whether snapshots and duplicates may copy a T. A class with a member such as `std::vector<std::unique_ptr<X>>`
/// claims to be copyable, and then fails to compile when copied. Make it move-only or, if it is not yours, specialise
/// this:
///
///     template <>
///     inline constexpr bool orrery::isCopyable<Mesh> = false;
template <class T>
inline constexpr bool isCopyable = std::is_copy_constructible_v<T>;

namespace detail {

template <class Holder, class... Parts>
concept HoldsCopiesOf = requires { typename Holder::allocator_type; } || requires {
    typename Holder::container_type;
} || std::same_as<Holder, std::tuple<Parts...>> || std::same_as<Holder, std::variant<Parts...>>;

} // namespace detail

// The standard's containers make the same claim whatever they hold, so their elements are asked too.

template <template <class...> class Holder, class... Parts>
    requires detail::HoldsCopiesOf<Holder<Parts...>, Parts...>
inline constexpr bool isCopyable<Holder<Parts...>> =
    std::is_copy_constructible_v<Holder<Parts...>> && (isCopyable<std::remove_const_t<Parts>> && ...);

template <class First, class Second>
inline constexpr bool isCopyable<std::pair<First, Second>> = isCopyable<std::tuple<First, Second>>;

template <class T>
inline constexpr bool isCopyable<std::optional<T>> = isCopyable<T>;

template <class T, std::size_t Count>
inline constexpr bool isCopyable<std::array<T, Count>> = isCopyable<T>;

} // namespace orrery
