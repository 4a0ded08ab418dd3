#pragma once

#include "ecs/reflect/Reflect.h"
#include "ecs/serial/SerialHooks.h"

#include <iterator>
#include <tuple>

/// The families of C++ types that a serializer tells apart.
namespace orrery::detail {

template <class T, template <class...> class Template>
inline constexpr bool isMadeFrom = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool isMadeFrom<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool isStdArray = false;
template <class Element, std::size_t Count>
inline constexpr bool isStdArray<std::array<Element, Count>> = true;

template <class T>
concept TupleShaped = isMadeFrom<T, std::pair> || isMadeFrom<T, std::tuple> || isStdArray<T>;

template <class T, class... Choices>
concept OneOfTypes = (std::same_as<T, Choices> || ...);

/// Reflection sees the value, and no hook overrides it.
template <class T>
concept ReflectionShaped =
    !HasHooks<T> && !TupleShaped<T> &&
    (std::integral<T> || std::is_enum_v<T> || OneOfTypes<T, float, double, std::string, Entity, Value> ||
     (std::is_empty_v<T> && std::is_trivially_copyable_v<T>) ||
     requires(TypeBuilder<T>& builder) { describe(builder); });

/// Owns its elements, unlike a span or a view.
template <class T>
concept ContainerShaped = std::forward_iterator<typename T::const_iterator> && requires { typename T::allocator_type; };

/// A format may write some value of the type as null, so null cannot also mean an empty optional of it.
template <class T>
concept MayEncodeAsNull = OneOfTypes<T, Entity, Value> || isMadeFrom<T, std::optional>;

template <class Container>
struct MovableElement {
    using Type = Container::value_type;
};

template <class Map>
    requires requires { typename Map::mapped_type; }
struct MovableElement<Map> {
    using Type = std::pair<typename Map::key_type, typename Map::mapped_type>;
};

} // namespace orrery::detail
